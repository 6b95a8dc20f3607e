//! An explanation in words.

use std::fmt;

use super::Explanation;
use super::alternatives::{alternatives, opened_parts};
use crate::board::{Cell, CellSet, Color};
use crate::knowledge::connect::{Link, Rule};
use crate::knowledge::inferior::End;
use crate::study::TextBoard;
use crate::study::wording::{name, spaced, strings};

const INDENT: &str = "  ";

pub fn pair_list(pairs: &[[Cell; 2]]) -> String {
    spaced(pairs.iter().map(|[first, second]| format!("{first}-{second}")))
}

/// The cells, with three or more in a row as `a1..d1`.
fn ranges(cells: CellSet) -> String {
    let cells: Vec<_> = cells.iter().collect();
    spaced(cells.chunk_by(|a, b| a.offset((1, 0)) == Some(*b)).map(|run| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => spaced(run),
    }))
}

/// Numbers alternatives 1, 2, 3, and those inside the second 2.1, 2.2.
#[derive(Default)]
struct Numbering {
    prefix: String,
    count: usize,
}

impl Numbering {
    /// Counts an alternative, and returns the numbering inside it, whose prefix is its number.
    fn next_alternative(&mut self) -> Self {
        self.count += 1;
        Self { prefix: format!("{}{}.", self.prefix, self.count), count: 0 }
    }
}

impl Explanation {
    pub(super) fn headline(&self) -> String {
        let (winner, loser) = (name(self.winner), name(!self.winner));
        match self.key {
            Some(key) => format!("{winner}, to move, wins with {key}."),
            None => format!("{winner} wins, though {loser} is to move."),
        }
    }

    /// What `toluene explain` prints. With `colored`, the board has a terminal's colours.
    pub fn text(&self, colored: bool) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            writeln!(f, "{}\n", self.headline())?;
            self.write_board(f, colored)?;
            self.write_facts(f)?;
            if !self.link.carrier.is_empty() {
                write!(f, "\nThe connection:\n{INDENT}")?;
                self.write_link(f, &self.link, 1, &mut Numbering::default())?;
            }
            if self.is_cut_short {
                writeln!(f, "\nTime ran out, so some detail is missing.")?;
            }
            Ok(())
        })
    }

    fn write_board(&self, f: &mut fmt::Formatter<'_>, colored: bool) -> fmt::Result {
        let mut drawn = TextBoard::new(&self.board).colored(colored).last_move(self.key);
        let mut legend = Vec::from_iter(self.key.map(|_| "( ) key".to_owned()));
        let mut marked = CellSet::EMPTY;
        for (&cell, place) in self.link.pairs.iter().flatten().flatten().zip(0..) {
            drawn = drawn.mark(cell, place / 2 + 1);
            marked.insert(cell);
        }
        legend.extend(marked.first().map(|_| "1 1 pair".to_owned()));
        let layers = [
            (self.must_play, "!", "must-play"),
            (self.link.carrier, "*", "carrier"),
            (self.fill.captured[Color::Black], "b", "captured by Black"),
            (self.fill.captured[Color::White], "w", "captured by White"),
            (self.fill.dead, "x", "dead"),
        ];
        for (cells, mark, meaning) in layers {
            drawn = (cells - marked).iter().fold(drawn, |drawn, cell| drawn.mark(cell, mark));
            legend.extend((cells - marked).first().map(|_| format!("{mark} {meaning}")));
            marked |= cells;
        }
        writeln!(f, "{drawn}\n  {}\n", legend.join("   "))
    }

    fn write_facts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (winner, loser) = (name(self.winner), name(!self.winner));
        let mut fact = |title: &str, text: String| writeln!(f, "{title:<11}{text}");
        if let Some((keys, must_play)) = self.danger {
            let keys = strings(keys).join(" or ");
            fact("Danger", format!("{loser} threatened to win with {keys}"))?;
            fact("", format!("so {winner} had to play in {}", ranges(must_play)))?;
        }
        if self.link.carrier.is_empty() {
            return fact("Carrier", format!("none: {winner}'s chain is complete"));
        }
        fact("Carrier", ranges(self.link.carrier))?;
        if self.link.carrier != self.board.empty_cells() {
            fact("", format!("{winner} wins even if {loser} gets every other empty cell"))?;
        }
        if let Some(pairs) = &self.link.pairs {
            fact("Pairs", pair_list(pairs))?;
            fact("", format!("{winner} wins by answering each of these cells on its partner"))?;
        }
        for color in Color::BOTH.into_iter().filter(|&c| !self.fill.captured[c].is_empty()) {
            fact("Captured", format!("by {}: {}", name(color), ranges(self.fill.captured[color])))?;
        }
        if !self.fill.dead.is_empty() {
            fact("Dead", ranges(self.fill.dead))?;
        }
        let answered = |cells: CellSet| {
            let shown = |cell| match self.answers.iter().find(|answer| answer[0] == cell) {
                Some([_, reply]) => format!("{cell}>{reply}"),
                None => cell.to_string(),
            };
            spaced(cells.iter().map(shown))
        };
        if self.must_play.is_empty() {
            fact("Must-play", format!("none: no move of {loser} stops {winner}'s connections"))?;
        } else {
            fact("Must-play", answered(self.must_play))?;
            fact("", format!("{loser}'s only tries, each with its answer"))?;
        }
        if !self.threats.is_empty() {
            fact("Threats", answered(self.threats))?;
            fact("", format!("{loser}'s moves that win if ignored, each with its answer"))?;
        }
        Ok(())
    }

    /// One name for a group, whichever of its stones a link ends on.
    fn group_name(&self, cell: Cell) -> Cell {
        CellSet::from(cell).flooded(self.board.stones(self.winner)).first().unwrap_or(cell)
    }

    /// The caller has written the indent of the first line.
    fn write_link(
        &self,
        f: &mut fmt::Formatter<'_>,
        link: &Link,
        level: usize,
        numbering: &mut Numbering,
    ) -> fmt::Result {
        let [from, to] = link.ends.map(|end| match end {
            End::Edge(edge) => self.winner.edge_names()[edge].to_owned(),
            End::Stone(cell) => self.group_name(cell).to_string(),
        });
        match link.key {
            Some(key) => write!(f, "play {key}: ")?,
            None => write!(f, "{from} to {to}: ")?,
        }
        let carrier = link.carrier - CellSet::from_iter(link.key);
        let cells = match &link.pairs {
            Some(pairs) => format!("with the pairs {}", pair_list(pairs)),
            None => format!("in {}", ranges(carrier)),
        };
        let size = self.board.size();
        let parts = match (link.rule, link.pairs.as_deref()) {
            (_, pairs) if carrier.is_empty() || pairs == Some(&[]) => return writeln!(f, "joined"),
            (_, Some(pair @ &[[first, second]])) => {
                let kind = if size.neighbours(first).contains(second) { "bridge" } else { "pair" };
                return writeln!(f, "{kind} {}", pair_list(pair));
            }
            (Rule::Or, _) if link.parts.is_empty() => return writeln!(f, "several ways, {cells}"),
            (Rule::Template, _) => return writeln!(f, "edge template, {cells}"),
            (Rule::Mirror, _) => {
                return writeln!(f, "mirror each move across the rectangle, {cells}");
            }
            (Rule::Ladder, _) => return writeln!(f, "directly or along an edge, {cells}"),
            (Rule::Adjacent | Rule::Search, _) => return writeln!(f, "proved by search, {cells}"),
            (Rule::And, _) if opened_parts(link).count() == 1 => "all that is needed is".to_owned(),
            (Rule::And, _) => "each of these".to_owned(),
            (Rule::Or, _) => "one of these, since no move stops them all".to_owned(),
            (Rule::Captured, _) => {
                format!("counting the captured {} as stones", ranges(link.captured))
            }
        };
        if link.captured.is_empty() || link.rule == Rule::Captured {
            writeln!(f, "{parts}")?;
        } else {
            writeln!(f, "{parts}; they share {}, which will be captured", ranges(link.captured))?;
        }
        let indent = INDENT.repeat(level + 1);
        if link.rule == Rule::Or {
            alternatives(link).try_for_each(|(tries, part)| {
                let mut inner = numbering.next_alternative();
                write!(f, "{indent}{} against {}, ", inner.prefix, ranges(tries))?;
                self.write_link(f, part, level + 1, &mut inner)
            })
        } else {
            opened_parts(link).try_for_each(|part| {
                f.write_str(&indent)?;
                self.write_link(f, part, level + 1, numbering)
            })
        }
    }
}
