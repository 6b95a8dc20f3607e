//! The `toluene` binary.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    let program: Vec<_> = env::current_exe().map(Into::into).into_iter().collect();
    toluene::cli::main(&program, env::args_os().skip(1).collect()).into()
}
