//! Checks a certificate of who wins a Hex position.
//!
//! A certificate names a position and its winner, and then derives *links*, one in each step. Its
//! last link must join the winner's edges in that position. `rules.rs` has the argument for each
//! rule, and `docs/certificates.md` has the format. This crate shares no code with the engine.
//!
//! ```
//! let text = "toluene-certificate 1\nsize 2x2\nblack b1\nwhite\nto-move white\nwinner black\n\
//!             steps 3\n1 join north south b1 a2\n2 join north south b1 b2\n3 or a2:1 b2:2\n";
//! assert_eq!(toluene_checker::check(text.as_bytes())?.winner, "black");
//! assert!(toluene_checker::check(text.replace("b2:2", "").as_bytes()).is_err());
//! # Ok::<(), String>(())
//! ```

#![forbid(unsafe_code)]

mod board;
mod lines;
mod rules;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::BufRead;

use board::{Board, MAX_SIDE, Set};
use lines::Lines;
use rules::{Link, require};

/// The most steps in a certificate. Each takes 144 bytes of memory.
pub const MAX_STEPS: usize = 30_000_000;

/// What a certificate proves. Cells are listed row by row, with spaces between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theorem {
    /// The columns and the rows.
    pub size: [usize; 2],
    /// Black's stones.
    pub black: String,
    /// White's stones.
    pub white: String,
    /// `black` or `white`.
    pub to_move: String,
    /// `black` or `white`. There is no swap rule.
    pub winner: String,
    /// The winner's first move. If it is empty, the winner would also win by moving second.
    pub winning_move: String,
    /// The number of steps.
    pub steps: usize,
}

/// Reads a certificate to its end.
///
/// # Errors
/// The message names the first bad line, its step and the cause.
pub fn check(input: impl BufRead) -> Result<Theorem, String> {
    let mut lines = Lines::new(input);
    check_lines(&mut lines).map_err(|cause| format!("line {}: {cause}", lines.number))
}

fn check_lines(lines: &mut Lines<impl BufRead>) -> Result<Theorem, String> {
    let version = lines.field("toluene-certificate")?;
    require(version == "1", || format!("this checker reads version 1, and not {version:?}"))?;
    let size = lines.field("size")?;
    let (width, height) = size.split_once('x').ok_or("a size such as 9x9 was expected")?;
    let size = [number(width, MAX_SIDE)?, number(height, MAX_SIDE)?];
    let any_view = Board::new(size[0], size[1], true);
    let black = cells(&any_view, lines.field("black")?.split_whitespace())?;
    let white = cells(&any_view, lines.field("white")?.split_whitespace())?;
    require((black & white).is_empty(), || "a cell has stones of both colours".into())?;
    let to_move = color(lines.field("to-move")?)?;
    let winner = color(lines.field("winner")?)?;
    let steps = number(&lines.field("steps")?, MAX_STEPS)?;

    let board = Board::new(size[0], size[1], winner == "black");
    let mut links = Vec::new();
    for step in 1..=steps {
        let link = lines.field(&step.to_string()).and_then(|text| derive(&board, &text, &links));
        links.try_reserve(1).map_err(|_| format!("step {step}: there is not enough memory"))?;
        links.push(link.map_err(|cause| format!("step {step}: {cause}"))?);
    }
    let stones = if winner == "black" { [black, white] } else { [white, black] };
    let key = conclude(&board, links[steps - 1], stones, to_move == winner)
        .map_err(|cause| format!("step {steps} does not prove the claim: {cause}"))?;
    require(lines.next()?.is_none(), || "there is more after the last step".into())?;
    let [black, white, winning_move] = [black, white, key].map(|set| board.names(set));
    Ok(Theorem { size, black, white, to_move, winner, winning_move, steps })
}

/// The link that one step makes from the `earlier` ones. `text` starts with the rule's name.
fn derive(board: &Board, text: &str, earlier: &[Link]) -> Result<Link, String> {
    let link = |word: &str| match word.parse::<usize>() {
        Ok(step) if (1..=earlier.len()).contains(&step) => Ok(earlier[step - 1]),
        _ => Err(format!("{word:?} is not the number of an earlier step")),
    };
    let is_number = |word: &&str| word.starts_with(|first: char| first.is_ascii_digit());
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["join", start, end, ref rest @ ..] => {
            let (parts, extra): (Vec<_>, Vec<_>) = rest.iter().copied().partition(is_number);
            let parts = parts.into_iter().map(link).collect::<Result<Vec<_>, _>>()?;
            let ends = [board.vertex(start)?, board.vertex(end)?];
            rules::join(board, ends, &parts, cells(board, extra)?)
        }
        ["or", ref rest @ ..] => {
            let threat = |(key, step)| Ok((board.cell(key)?, link(step)?));
            let threats = rest.iter().filter_map(|word| word.split_once(':')).map(threat);
            let extra = rest.iter().copied().filter(|word| !word.contains(':'));
            rules::or(board, &threats.collect::<Result<Vec<_>, String>>()?, cells(board, extra)?)
        }
        ["capture", step, ref rest @ ..] => {
            rules::capture(board, link(step)?, cells(board, rest.iter().copied())?)
        }
        ["concede", step, ref rest @ ..] => {
            rules::concede(board, link(step)?, cells(board, rest.iter().copied())?)
        }
        ["turn", step] => Ok(rules::turn(board, link(step)?)),
        _ => Err("a rule was expected: join, or, capture, concede or turn".into()),
    }
}

/// Checks that `link` wins the position, and returns the one stone that it still lacks, if any.
///
/// Once the winner has played that stone, the position is the link's game, or a better one for the
/// winner. The loser cannot finish first, since two chains between opposite edges would cross.
fn conclude(
    board: &Board,
    link: Link,
    [own, enemy]: [Set; 2],
    moves_first: bool,
) -> Result<Set, String> {
    require(link.ends == board.edges(), || "its ends are not the winner's edges".into())?;
    let blocked = (link.stones | link.carrier) & enemy;
    require(blocked.is_empty(), || format!("the loser has {}", board.names(blocked)))?;
    let missing = link.stones - own;
    let is_in_time = missing.iter().count() <= usize::from(moves_first);
    require(is_in_time, || format!("the winner does not have {}", board.names(missing)))?;
    Ok(missing)
}

fn number(word: &str, most: usize) -> Result<usize, String> {
    let number = word.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| format!("{word:?} is not a number from 1 to {most}"))
}

fn color(word: String) -> Result<String, String> {
    require(word == "black" || word == "white", || format!("{word:?} is not black or white"))?;
    Ok(word)
}

fn cells<'a>(board: &Board, names: impl IntoIterator<Item = &'a str>) -> Result<Set, String> {
    names.into_iter().try_fold(Set::default(), |set, name| Ok(set | Set::of([board.cell(name)?])))
}

/// A line for each fact.
impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = [
            ("Size", &format!("{}x{}", self.size[0], self.size[1])),
            ("Black", &self.black),
            ("White", &self.white),
            ("To move", &self.to_move),
            ("Winner", &self.winner),
            ("Winning move", &self.winning_move),
            ("Steps", &self.steps.to_string()),
        ];
        let mut known = facts.iter().filter(|(_, value)| !value.is_empty());
        known.try_for_each(|(name, value)| writeln!(f, "{name:<14}{value}"))
    }
}
