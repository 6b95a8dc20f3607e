//! Moves for positions whose winner is known.

use super::{Analyzer, Proof, Verdict, completing_cells};
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::inferior::FillKind;
use crate::stop::Stop;

/// A winning move on the unfinished `board`. `proof` must show that the player to move wins, and
/// must rest on lasting fills only.
///
/// A proof with no key holds whoever moves, so any move keeps the win. The move is then taken from
/// the shortest chain, which brings the game to an end.
pub fn finishing_move(board: &Board, proof: &Proof) -> Option<Cell> {
    let winner = proof.winner();
    let on_chain = |cells| next_on_shortest_chain(board, winner, cells);
    let completing = completing_cells(board, winner).first();
    completing
        .or(proof.key())
        .or_else(|| on_chain(proof.carrier()))
        .or_else(|| on_chain(board.empty_cells()))
}

/// A cell of the shortest chain that `color` can complete with new stones on `cells` alone. The
/// shortest chain is the one that needs the fewest new stones.
pub fn next_on_shortest_chain(board: &Board, color: Color, cells: CellSet) -> Option<Cell> {
    let (stones, [start, end]) = (board.stones(color), board.size().edges(color));
    let mut reached = start.flooded(stones);
    loop {
        let front = (reached.grown(cells) | start & cells) - reached;
        let finishing = front & (end | end.flooded(stones).grown(cells));
        if front.is_empty() || !finishing.is_empty() {
            return finishing.first();
        }
        reached |= front.flooded(front | stones);
    }
}

impl Analyzer {
    /// The loser's move that leaves the winner the most to prove.
    ///
    /// The best move is one after which knowledge sees no win. The next best leaves a win with the
    /// largest carrier. Only cells that the winner needs are tried, since a move elsewhere leaves
    /// the same win standing.
    pub fn stubborn_move(&mut self, board: &Board, proof: &Proof, stop: &dyn Stop) -> Option<Cell> {
        let winner = proof.winner();
        if let Some(threat) = completing_cells(board, winner).first() {
            return Some(threat);
        }
        // The proof set includes every captured cell, so a connection on the unfilled board usually
        // leaves fewer moves to try.
        let bare = self.survey(board, stop).and_then(|()| self.connections(winner).winning_full());
        let carrier = bare.unwrap_or(proof.carrier());
        let difficulty = |cell| {
            let after = board.with(!winner, cell);
            Some(match self.analyze_board(&after, winner, FillKind::Lasting, stop)?.verdict {
                Verdict::Proved(proof) => (proof.carrier().len(), cell),
                Verdict::Open(choices) => (Cell::INDICES + choices.consider.len(), cell),
            })
        };
        let in_time = carrier.iter().take_while(|_| !stop.should_stop());
        let hardest = in_time.map_while(difficulty).max().map(|(_, cell)| cell);
        hardest.or_else(|| next_on_shortest_chain(board, winner, board.empty_cells()))
    }
}
