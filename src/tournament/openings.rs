//! The moves that games start from.

use std::path::Path;

use super::MatchError;
use super::input::{content_lines, read_text};
use super::sequence::Sequence;
use crate::board::{Board, Cell, Size};

const HEADINGS: [&str; 4] = ["opening", "openings", "move", "moves"];

/// Stones that the referee places. With none, Black chooses the first move.
pub(super) type Opening = Sequence<Cell>;

/// Reads one opening a line. Each is legal on `size` and leaves the game undecided.
pub(super) fn read_openings(path: &Path, size: Size) -> Result<Vec<Opening>, MatchError> {
    let mut openings = Vec::new();
    for (number, line) in content_lines(&read_text(path)?) {
        let words = words(line).map_err(|why| MatchError::line(path, number, why.to_string()))?;
        if openings.is_empty() && is_heading(&words) {
            continue;
        }
        let opening =
            checked(&words, size).map_err(|cause| MatchError::line(path, number, cause))?;
        if !opening.0.is_empty() {
            openings.push(opening);
        }
    }
    if openings.is_empty() {
        return Err(MatchError::content(path, "the file holds no opening"));
    }
    Ok(openings)
}

/// The words of a line up to any comment. A spreadsheet may have saved it as a row of a table.
fn words(line: &str) -> csv::Result<Vec<String>> {
    let mut row = csv::StringRecord::new();
    csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(line.as_bytes())
        .read_record(&mut row)?;
    let text = row.iter().collect::<Vec<_>>().join(" ");
    let content = text.split('#').next().unwrap_or_default().replace([',', ';'], " ");
    Ok(content.split_whitespace().map(str::to_owned).collect())
}

fn is_heading(words: &[String]) -> bool {
    let is_known = |word: &String| HEADINGS.iter().any(|known| word.eq_ignore_ascii_case(known));
    words.iter().all(is_known)
}

/// `word` without a leading number such as `1.`.
fn unnumbered(word: &str) -> &str {
    let rest = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    rest.strip_prefix(['.', ')']).filter(|_| rest != word).unwrap_or(word)
}

fn checked(words: &[String], size: Size) -> Result<Opening, String> {
    let cells = words
        .iter()
        .map(|word| unnumbered(word))
        .filter(|word| !word.is_empty())
        .map(str::parse::<Cell>);
    let opening = Sequence(cells.collect::<Result<_, _>>().map_err(|error| error.to_string())?);
    let mut board = Board::new(size);
    for (color, cell) in opening.turns() {
        board.place(color, cell).map_err(|error| error.to_string())?;
    }
    board.winner().map_or(Ok(opening), |winner| Err(format!("{winner} has already won")))
}

/// Every first move up to a half turn of the board.
///
/// They are ordered by multiples of the golden ratio, so that a short match samples the whole
/// board and not just its first row.
pub(super) fn distinct_first_moves(size: Size) -> Vec<Opening> {
    const GOLDEN_FRACTION: u32 = 0x9e37_79b9;
    let mut cells: Vec<(u32, Cell)> = (1..).zip(size.distinct_openings()).collect();
    cells.sort_by_key(|(rank, _)| rank.wrapping_mul(GOLDEN_FRACTION));
    cells.into_iter().map(|(_, cell)| Sequence(vec![cell])).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::CellSet;

    fn read(bytes: &[u8]) -> Result<Vec<String>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let openings = read_openings(file.path(), Size::square(3).unwrap());
        Ok(openings.map_err(|error| error.to_string())?.iter().map(Opening::to_string).collect())
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        for bytes in [
            &b"a1\nb2 c3\n"[..],
            b"\xef\xbb\xbfA1\r\n\r\n  B2,\tC3",
            b"# caf\xe9\ra1; # corner\r,,\rb2;c3\r",
            b"\"Opening\",\n\"# a, b\",\n\"a1\",\"\"\n\"b2 c3\"#note\n",
            b"1. a1\n1.b2 2.c3\n",
        ] {
            assert_eq!(read(bytes).unwrap(), ["a1", "b2 c3"]);
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_its_line_and_cause() {
        for (bytes, cause) in [
            (&b"a1\r\n\r\nd1"[..], "line 3: d1 is off the 3x3 board"),
            (b"a1 a1", "line 1: a1 is occupied"),
            (b"a1 swap", "line 1: 'swap' is not a cell"),
            (b"a1 b1 a2 b2 a3", "line 1: black has already won"),
            (b"# nothing", "holds no opening"),
            (b"a\x001\x00", "line 1: "),
            (&vec![b'\n'; 5 << 20], "larger than"),
        ] {
            let error = read(bytes).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn the_default_covers_each_first_move_once() {
        for size in ["1", "2", "7x4", "11", "19"].map(|size| size.parse::<Size>().unwrap()) {
            let openings = distinct_first_moves(size);
            let cells: CellSet = openings.iter().map(|opening| opening.0[0]).collect();
            assert_eq!(openings.len(), size.area().div_ceil(2));
            assert_eq!(cells | size.rotate_set(cells), size.cells());
        }
    }

    #[test]
    fn the_shipped_sets_hold_no_opening_twice() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("gtp-scripts/openings");
        for size in [9, 11, 13].map(|side| Size::square(side).unwrap()) {
            let even = read_openings(&folder.join(format!("{size}-near-even.txt")), size).unwrap();
            let cells: CellSet = even.iter().map(|opening| opening.0[0]).collect();
            assert_eq!((cells | size.rotate_set(cells)).len(), 2 * even.len());
        }
        for size in [11, 13, 14, 19].map(|side| Size::square(side).unwrap()) {
            let even = read_openings(&folder.join(format!("{size}-even.txt")), size).unwrap();
            let distinct: HashSet<_> = even.iter().map(Opening::to_string).collect();
            assert_eq!((distinct.len(), even.len()), (500, 500));
        }
    }
}
