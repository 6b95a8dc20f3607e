//! `toluene db`: merges, exports and describes files of solved positions.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::outputs;
use crate::database::{Database, FORMAT, Source};
use crate::files::{FileKind, without_links};

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  toluene db info 8x8.db
  toluene db merge all.db 8x8.db laptop.db
  toluene db export all.db all.proofs")]
pub(super) enum Command {
    /// Add the proofs in databases or exports to a database, all or none
    #[command(visible_alias = "import")]
    Merge {
        /// The database to add to; it is created if it is missing
        database: PathBuf,
        /// The files to add, which are only read
        #[arg(required = true)]
        sources: Vec<PathBuf>,
    },
    /// Write the proofs in a database to a compact sorted file
    Export {
        /// The database, which is only read
        database: PathBuf,
        /// The file to write
        file: PathBuf,
    },
    /// Verify a database or an export, and count its positions
    Info {
        /// The file, which is only read
        file: PathBuf,
    },
}

pub(super) fn run(command: &Command) -> anyhow::Result<()> {
    let report = match command {
        Command::Merge { database, sources } => {
            format!("New positions in {}: {}", database.display(), merge(database, sources)?)
        }
        Command::Export { database, file } => {
            outputs::check(file, FileKind::Export, &[database])?;
            format!("Positions in {}: {}", file.display(), Source::open(database)?.export(file)?)
        }
        Command::Info { file } => info(file)?,
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}

fn merge(path: &Path, sources: &[PathBuf]) -> anyhow::Result<u64> {
    let existed = path.exists();
    let added = Database::open(path)?.merge(sources);
    if added.is_err() && !existed {
        fs::remove_file(without_links(path)?)?;
    }
    Ok(added?)
}

fn info(path: &Path) -> anyhow::Result<String> {
    let source = Source::open(path)?;
    let counts = source.counts()?;
    let kind = if source.is_export() { "export" } else { "database" };
    let positions: u64 = counts.values().map(|counts| counts.wins + counts.losses).sum();
    let bytes = fs::metadata(path)?.len();
    let mut lines = vec![
        format!("{}: {kind}, format {FORMAT}, {bytes} bytes, verified", path.display()),
        format!("Positions: {positions}"),
    ];
    lines.extend(counts.iter().map(|(size, counts)| {
        format!("{size:>7}: {} won and {} lost by the player to move", counts.wins, counts.losses)
    }));
    Ok(lines.join("\n"))
}
