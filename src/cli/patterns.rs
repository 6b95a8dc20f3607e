//! `toluene patterns`: generates and proves inferior-cell patterns.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::outputs;
use crate::files::{FileKind, write_as};
use crate::knowledge::inferior::{
    BUILTIN_FILES, Effort, file_texts, generate, load_patterns, proved_patterns,
};
use crate::knowledge::pattern::Pattern;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  toluene patterns check mine.txt
  toluene patterns generate patterns")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Prove every pattern of the files, or with no file the built-in ones (the default)
    Check {
        /// Pattern files, as described in docs/patterns.md
        files: Vec<PathBuf>,
    },
    /// Find the built-in patterns afresh, which takes about a minute
    Generate {
        /// Where to write fill.txt and prune.txt
        directory: PathBuf,
    },
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    match &args.action {
        Some(Action::Generate { directory }) => write_generated(directory),
        Some(Action::Check { files }) if !files.is_empty() => files.iter().try_for_each(|path| {
            let name = path.display().to_string();
            report(&name, &load_patterns(path).context(name.clone())?)
        }),
        _ => BUILTIN_FILES
            .into_iter()
            .try_for_each(|(name, text)| report(name, &proved_patterns(text).context(name)?)),
    }
}

fn write_generated(directory: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(directory).with_context(|| outputs::cannot_write(directory))?;
    for (name, _) in file_texts(&[]) {
        outputs::check(&directory.join(name), FileKind::Patterns, &[])?;
    }
    let mut saved = Vec::new();
    for (name, text) in file_texts(&generate(Effort::SHIPPED)) {
        let patterns = proved_patterns(&text).context(name)?;
        let path = directory.join(name);
        write_as(FileKind::Patterns, &path, text).with_context(|| outputs::cannot_write(&path))?;
        saved.push((path, patterns));
    }
    saved.iter().try_for_each(|(path, patterns)| report(&path.display().to_string(), patterns))
}

fn report(name: &str, patterns: &[Pattern]) -> anyhow::Result<()> {
    let mut claims: Vec<_> = patterns.iter().map(Pattern::claim).collect();
    claims.sort_unstable();
    let counts =
        claims.chunk_by(PartialEq::eq).map(|same| format!("{} {}", same.len(), same[0].name()));
    let counts = counts.reduce(|list, count| format!("{list}, {count}"));
    let summary = counts.map_or("no patterns".to_owned(), |counts| format!("proved {counts}"));
    Ok(writeln!(std::io::stdout(), "{name}: {summary}")?)
}
