//! A winning strategy as an SGF tree.
//!
//! After each move of the winner, the tree holds every try inside the carrier, with its answer.
//! Invariant: the answer wins even if the loser owns all cells outside that carrier, so a move out
//! there may be met as if it were any one of the tries. A line ends where pairs finish the game.

use std::collections::{HashMap, VecDeque};

use super::text::pair_list;
use super::{Explanation, Prover, partner};
use crate::board::{Board, Cell, CellSet, Game};
use crate::knowledge::Pairing;
use crate::knowledge::connect::Semi;
use crate::record::{Record, Tree};
use crate::study::wording::name;

/// The tests of connection spent on the pairing of one position. There are thousands of those.
const PAIRING_BUDGET: usize = 5_000;

/// The winner's answer to every try of the loser. See [`ExplainRequest`](super::ExplainRequest).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strategy {
    /// The tree of variations.
    pub sgf: String,
    /// The moves in the tree.
    pub moves: usize,
    /// The lines that stop short for lack of room or time.
    pub open_lines: usize,
}

/// A position that the winner has moved in.
#[derive(Clone)]
struct AfterWinnersMove {
    /// The loser has every cell outside the carrier, so the empty cells are the tries.
    board: Board,
    pairs: Option<Vec<[Cell; 2]>>,
}

impl Explanation {
    /// The strategy in at most `max_moves` moves, which must be at least one. Short lines come first.
    pub(super) fn build_strategy(&self, prover: &mut Prover<'_>, max_moves: usize) -> Strategy {
        let (winner, loser) = (name(self.winner), name(!self.winner));
        let mut start = self.board;
        self.key.inspect(|&key| start.erase(key));
        let mover = if self.key.is_some() { self.winner } else { !self.winner };
        let mut tree = Record::new(Game::from_setup(start, mover)).merged().tree;
        let first = self.key.map_or(Tree::ROOT, |key| tree.play(Tree::ROOT, self.winner, key));
        let position = prover.after_move(&self.board, self.link.carrier, self.link.pairs.clone());
        let (mut queue, mut known) = (VecDeque::from([(first, position)]), HashMap::new());
        let mut open_lines = 0;
        while let Some((node, position)) = queue.pop_front() {
            let tries = position.board.empty_cells();
            // The first node is opened even if it has pairs, so that there is something to browse.
            let is_wanted = position.pairs.is_none() || node == first;
            let fits = tree.descendants() + 2 * tries.len() <= max_moves;
            let answers =
                (is_wanted && fits).then(|| prover.answers(&position, &mut known)).flatten();
            let comment = match (&position.pairs, &answers) {
                _ if tries.is_empty() => format!("{winner} has joined the edges."),
                (Some(pairs), _) => format!(
                    "{winner} wins by answering each of these cells on its partner: {}.",
                    pair_list(pairs)
                ),
                (None, Some(_)) => format!(
                    "{winner} wins inside the marked cells. Each try there has a variation. \
                     If {loser} plays elsewhere, answer as for any one of them."
                ),
                (None, None) => {
                    open_lines += 1;
                    format!("{winner} wins inside the marked cells, but the tree stops here.")
                }
            };
            tree[node].comment(&comment);
            tree[node].set("LB", position.labels());
            for (cell, reply, next) in answers.into_iter().flatten() {
                let tried = tree.play(node, !self.winner, cell);
                queue.push_back((tree.play(tried, self.winner, reply), next));
            }
        }
        Strategy { moves: tree.descendants(), sgf: tree.into_sgf(), open_lines }
    }
}

impl AfterWinnersMove {
    fn labels(&self) -> Vec<String> {
        let Some(pairs) = &self.pairs else {
            return self.board.empty_cells().iter().map(|cell| format!("{cell}:*")).collect();
        };
        let numbered = pairs.iter().zip(1..);
        numbered.flat_map(|(pair, number)| pair.map(|cell| format!("{cell}:{number}"))).collect()
    }
}

impl Prover<'_> {
    fn after_move(
        &self,
        board: &Board,
        carrier: CellSet,
        pairs: Option<Vec<[Cell; 2]>>,
    ) -> AfterWinnersMove {
        let pairs = if board.connects(self.winner) { Some(Vec::new()) } else { pairs };
        let paired = pairs.as_ref().map(|pairs| pairs.as_flattened().iter().copied().collect());
        AfterWinnersMove { board: self.concede(board, paired.unwrap_or(carrier)), pairs }
    }

    /// Each try with its reply and what follows. None if time ran out.
    fn answers(
        &mut self,
        position: &AfterWinnersMove,
        known: &mut HashMap<Board, (Cell, AfterWinnersMove)>,
    ) -> Option<Vec<(Cell, Cell, AfterWinnersMove)>> {
        let answer = |cell| {
            let board = position.board.with(!self.winner, cell);
            let (reply, next) = match (&position.pairs, known.get(&board)) {
                (Some(pairs), _) => {
                    let reply = partner(pairs, cell)?;
                    let rest = pairs.iter().copied().filter(|pair| !pair.contains(&cell)).collect();
                    (
                        reply,
                        self.after_move(
                            &board.with(self.winner, reply),
                            CellSet::EMPTY,
                            Some(rest),
                        ),
                    )
                }
                (None, Some(answer)) => answer.clone(),
                (None, None) => {
                    let answer = self.search_answer(&board)?;
                    known.insert(board, answer.clone());
                    answer
                }
            };
            Some((cell, reply, next))
        };
        position.board.empty_cells().iter().map(answer).collect()
    }

    fn search_answer(&mut self, board: &Board) -> Option<(Cell, AfterWinnersMove)> {
        let Semi { carrier, key } = self.winning_move(board)?;
        let (board, carrier) = (board.with(self.winner, key), carrier - key.into());
        let (ends, stones) = (board.size().edges(self.winner), board.stones(self.winner));
        let pairs = Pairing { ends, stones, carrier, budget: PAIRING_BUDGET }.extend(Vec::new());
        Some((key, self.after_move(&board, carrier, pairs)))
    }
}
