//! `toluene-check < FILE`: the checker alone, for those who would rather not build the engine.

use std::io::{self, Write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::args_os().len() > 1 {
        return Err("the certificate comes on standard input: toluene-check < FILE".into());
    }
    Ok(write!(io::stdout(), "{}", toluene_checker::check(io::stdin().lock())?)?)
}
