//! The pattern file: a version line, then each claim's name above its diagram.

use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{one_of, space0, space1, u32 as number};
use nom::combinator::all_consuming;
use nom::multi::many1;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::{Claim, Mark, Offset, Pattern};
use crate::format_version;

const VERSION: u32 = 1;
/// The most rows of a diagram, and the most characters in one of them.
const MAX_ROWS: usize = 16;
const MAX_COLUMNS: usize = 60;

/// Why a pattern file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PatternError {
    pub line: usize,
    pub cause: String,
}

/// The patterns of a file, each with the line of its name. They are well formed, but not proved.
pub fn read_patterns(text: &str) -> Result<Vec<(usize, Pattern)>, PatternError> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let content = lines.map(|line| line.split('#').next().unwrap_or(line).trim_end());
    let mut lines = (1..).zip(content).filter(|(_, text)| !text.is_empty()).peekable();

    let (line, first) = lines.next().unwrap_or((1, ""));
    check_version(first).map_err(|cause| PatternError { line, cause })?;

    let mut patterns = Vec::new();
    while let Some((line, name)) = lines.next() {
        let claim = claim(name).ok_or_else(|| PatternError { line, cause: unknown_claim(name) })?;
        let mut diagram = Diagram::default();
        while let Some((line, row)) = lines.next_if(|(_, text)| !is_word(text)) {
            diagram.add_row(row).map_err(|cause| PatternError { line, cause })?;
        }
        let pattern = Pattern::new(claim, diagram.cells);
        check_marks(&pattern).map_err(|cause| PatternError { line, cause })?;
        patterns.push((line, pattern));
    }
    Ok(patterns)
}

fn check_version(line: &str) -> Result<(), String> {
    let words = (space0, tag_no_case("toluene"), space1, tag_no_case("patterns"), space1);
    let version: IResult<_, _> = all_consuming(preceded(words, number)).parse(line);
    match version {
        Ok((_, VERSION)) => Ok(()),
        Ok((_, other)) => Err(format_version::refusal(other, VERSION)),
        Err(_) => Err(format!("a pattern file starts with 'toluene patterns {VERSION}'")),
    }
}

/// Symbols never touch in a diagram, so three letters together begin a name.
fn is_word(line: &str) -> bool {
    line.trim_start().chars().take_while(char::is_ascii_alphabetic).count() >= 3
}

fn claim(name: &str) -> Option<Claim> {
    Claim::ALL.into_iter().find(|claim| claim.name().eq_ignore_ascii_case(name.trim_start()))
}

fn unknown_claim(name: &str) -> String {
    let names = Claim::ALL.map(Claim::name).join(", ");
    format!("'{:.30}' is not one of {names}", name.trim_start())
}

#[derive(Default)]
struct Diagram {
    cells: Vec<(Offset, Mark)>,
    rows: usize,
    /// Whether the first symbol stood at an odd position, which fixes the grid for the rest.
    parity: Option<usize>,
}

impl Diagram {
    fn add_row(&mut self, text: &str) -> Result<(), String> {
        if self.rows == MAX_ROWS || text.len() > MAX_COLUMNS {
            return Err(format!(
                "a diagram has at most {MAX_ROWS} rows of {MAX_COLUMNS} characters"
            ));
        }
        let row: IResult<_, _> = many1((take_while(|c| c == ' '), one_of("BWbw*!.?"))).parse(text);
        let (rest, symbols) = row.unwrap_or((text, Vec::new()));
        if let Some(symbol) = rest.trim_start_matches(' ').chars().next() {
            return Err(format!("{symbol:?} is not a space or one of B W * ! . ?"));
        }
        // The position is counted in half-cells from the left, less one for each row, which undoes
        // the slant of the diagram.
        let mut position = MAX_ROWS - self.rows;
        for (gap, symbol) in symbols {
            position += gap.len() + 1;
            if *self.parity.get_or_insert(position % 2) != position % 2 {
                return Err(format!(
                    "'{symbol}' is off the grid: cells are two characters apart, \
                     and each row is shifted by one"
                ));
            }
            let at = Offset::new((position / 2) as i8, self.rows as i8);
            let mark = Mark::ALL.into_iter().find(|m| m.symbol() == symbol.to_ascii_uppercase());
            self.cells.extend(mark.map(|mark| (at, mark)));
        }
        self.rows += 1;
        Ok(())
    }
}

fn check_marks(pattern: &Pattern) -> Result<(), String> {
    let name = pattern.claim().name();
    let count = |mark| pattern.marked(mark).count();
    if count(Mark::Subject) == 0 {
        Err(format!("this {name} pattern marks no cell with '*'"))
    } else if pattern.claim().fills() && count(Mark::Reply) > 0 {
        Err(format!("a {name} pattern has no '!'"))
    } else if !pattern.claim().fills() && count(Mark::Reply) != 1 {
        Err(format!("a {name} pattern has exactly one '!'"))
    } else if matches!(pattern.claim(), Claim::Dead | Claim::Captured) && count(Mark::Carrier) > 0 {
        Err(format!("a {name} pattern has no '.': mark every empty cell with '*'"))
    } else if pattern.empty_cells().any(|at| pattern.reach(at) > Pattern::MAX_REACH) {
        Err(format!("a cell is more than {} steps from an empty cell", Pattern::MAX_REACH))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "toluene patterns 1\n\ncaptured\n   ? B ?\n  ? * * ?\n   B B B\n";

    fn only(text: &str) -> Pattern {
        let [(_, pattern)] = &read_patterns(text).unwrap()[..] else { panic!("{text}") };
        pattern.canonical()
    }

    #[test]
    fn a_diagram_prints_as_it_was_read() {
        let (line, pattern) = read_patterns(CLEAN).unwrap().remove(0);
        assert_eq!((line, format!("toluene patterns 1\n\n{pattern}")), (3, CLEAN.to_owned()));
    }

    #[test]
    fn the_way_a_file_was_saved_does_not_matter() {
        for text in [
            format!("\u{feff}{CLEAN}"),
            CLEAN.replace('\n', " \r\n\r\n"),
            CLEAN.replace('\n', " # note\n"),
            CLEAN.replace('?', " "),
            CLEAN.to_uppercase(),
            CLEAN.to_lowercase().trim_end().to_owned(),
        ] {
            assert_eq!(only(&text), only(CLEAN), "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (from, to, expected) in [
            ("toluene patterns 1", "", "line 3: a pattern file starts with"),
            ("patterns 1", "patterns 2", "line 1: the file has format 2"),
            ("captured", "caught", "line 3: 'caught' is not one of dead, captured"),
            ("captured", "dominated", "line 3: a dominated pattern has exactly one '!'"),
            ("* *", "* x", "line 5: 'x' is not a space"),
            ("   B B B", "\tB B B", "line 6: '\\t' is not a space"),
            ("   B B B", "  B B B", "line 6: 'B' is off the grid"),
            ("* *", "? ?", "line 3: this captured pattern marks no cell"),
            ("* *", "* .", "line 3: a captured pattern has no '.'"),
            ("B B B", "B B B B B B B B B", "line 3: a cell is more than 6 steps"),
            ("B B B", &"B ".repeat(40), "line 6: a diagram has at most"),
        ] {
            let error = read_patterns(&CLEAN.replace(from, to)).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
