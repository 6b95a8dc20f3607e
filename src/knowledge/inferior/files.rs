//! Pattern files on disk: the built-in ones, and a user's own.

use std::io;
use std::path::Path;

use super::Inferior;
use super::proof::prove;
use crate::files::read_text;
use crate::knowledge::pattern::{Pattern, PatternError, read_patterns};

/// The name and text of each file in `patterns/` that this module embeds.
pub const BUILTIN_FILES: [(&str, &str); 2] = [
    ("fill.txt", include_str!("../../../patterns/fill.txt")),
    ("prune.txt", include_str!("../../../patterns/prune.txt")),
];

const MAX_BYTES: u64 = 1 << 20;
const MAX_PATTERNS: usize = 2000;

/// Why a user's pattern file was refused.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

impl Inferior {
    /// The analysis with the built-in patterns and those of a file, each of which must prove.
    pub fn with_file(path: &Path) -> Result<Self, LoadError> {
        Ok(Self::new([builtin_patterns(), load_patterns(path)?].concat()))
    }
}

pub(super) fn builtin_patterns() -> Vec<Pattern> {
    let read = |(_, text)| read_patterns(text).expect("a test proves the built-in files");
    BUILTIN_FILES.into_iter().flat_map(read).map(|(_, pattern)| pattern).collect()
}

/// The patterns of a file, all proved.
pub fn load_patterns(path: &Path) -> Result<Vec<Pattern>, LoadError> {
    Ok(proved_patterns(&read_text(path, MAX_BYTES)?)?)
}

/// The patterns in the text of a file, all proved.
pub fn proved_patterns(text: &str) -> Result<Vec<Pattern>, PatternError> {
    let patterns = read_patterns(text)?;
    if let Some(&(line, _)) = patterns.get(MAX_PATTERNS) {
        let cause = format!("a file has at most {MAX_PATTERNS} patterns");
        return Err(PatternError { line, cause });
    }
    let proved = |(line, pattern): (usize, Pattern)| match prove(&pattern) {
        Ok(()) => Ok(pattern),
        Err(why) => Err(PatternError {
            line,
            cause: format!("this {} pattern {why}", pattern.claim().name()),
        }),
    };
    patterns.into_iter().map(proved).collect()
}

/// The name and text of each built-in file, if they were to hold `patterns`.
pub fn file_texts(patterns: &[Pattern]) -> [(&'static str, String); 2] {
    let text = |fills| {
        let chosen = patterns.iter().filter(|pattern| pattern.claim().fills() == fills);
        let diagrams: Vec<_> = chosen.map(Pattern::to_string).collect();
        format!("{HEADER}\n{}", diagrams.join("\n"))
    };
    [(BUILTIN_FILES[0].0, text(true)), (BUILTIN_FILES[1].0, text(false))]
}

const HEADER: &str = "\
toluene patterns 1
# Written by `toluene patterns generate`; see docs/patterns.md. Each claim is made for Black.
# B W  stones or edges      *  the empty cells that the claim is about
# ?    anything             !  White's answer, or Black's better move
# .    empty
";

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Color;
    use crate::board::exhaustive::board;
    use crate::knowledge::inferior::tests::{check_fill, check_pruning, for_positions};
    use crate::knowledge::inferior::{FillKind, Pruning};
    use crate::knowledge::pattern::{Claim, Mark};

    const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/patterns-1.txt");

    #[test]
    fn every_built_in_pattern_proves() {
        for (name, text) in BUILTIN_FILES {
            assert!(proved_patterns(text).expect(name).len() > 10);
        }
    }

    /// Alters the built-in patterns slightly, which makes most of them false. Those that the prover
    /// still accepts are checked against exhaustive search.
    #[test]
    fn the_prover_passes_only_true_patterns() {
        let mut altered = Vec::new();
        for pattern in builtin_patterns().iter().filter(|p| p.empty_cells().count() <= 3) {
            let cells = || pattern.cells().iter().copied();
            for stone in cells().filter(|cell| !cell.1.is_empty()) {
                let rest = || cells().filter(|&cell| cell != stone);
                assert!(prove(&Pattern::new(pattern.claim(), rest())).is_err(), "{pattern}");
                let flipped = if stone.1 == Mark::Black { Mark::White } else { Mark::Black };
                altered.push(Pattern::new(pattern.claim(), rest().chain([(stone.0, flipped)])));
            }
            let alike = Claim::ALL.into_iter().filter(|c| !c.fills() && !pattern.claim().fills());
            altered.extend(alike.map(|claim| Pattern::new(claim, cells())));
        }
        altered.retain(|pattern| prove(pattern).is_ok());
        let (inferior, mut pruning) = (Inferior::new(altered), Pruning::default());
        for_positions(100, |board, search, rng| {
            let fill = inferior.filled(board, FillKind::All);
            check_fill(board, &fill, search, rng);
            inferior.prune(board, Color::Black, board.empty_cells(), &mut pruning);
            check_pruning(board, Color::Black, &pruning, search, rng);
            pruning.pruned().len()
        });
    }

    #[test]
    fn a_users_patterns_are_added_to_the_built_in_ones() {
        let board = board("9", "d3 e3 f3 g3 h3 b6 c6 d6 e6", "c4 h4 b5 f5 g5");
        let captured = |inferior: Inferior| {
            let fill = inferior.filled(&board, FillKind::Lasting);
            fill.captured[Color::Black].len()
        };
        let extended = Inferior::with_file(Path::new(FIXTURE)).unwrap();
        assert!(captured(extended) > captured(Inferior::builtin()));
    }

    #[test]
    fn a_false_or_oversized_file_is_refused_with_its_line() {
        let refusal = |body: &str| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, format!("toluene patterns 1\n{body}")).unwrap();
            Inferior::with_file(file.path()).err().unwrap().to_string()
        };
        let dead = "dead\n B B\nB * B\n";
        for (body, expected) in [
            (&*format!("{dead}dead\n B B\nB *\n"), "line 5: this dead pattern does not prove"),
            ("captured\n* * * * * *\n", "line 2: this captured pattern is too large"),
            (&dead.repeat(2001), "line 6002: a file has at most 2000 patterns"),
            (&" ".repeat(1 << 20), "the file is larger than 1048576 bytes"),
        ] {
            assert!(refusal(body).starts_with(expected), "{}", refusal(body));
        }
    }
}
