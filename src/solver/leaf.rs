//! What the solver makes of a position that it meets for the first time.

use std::ops::Range;

use super::entry::Entry;
use super::position::Position;
use super::ranking::Ranking;
use super::{Dfpn, MoveOrder};
use crate::board::{Cell, Color};
use crate::knowledge::Verdict;
use crate::knowledge::inferior::FillIn;
use crate::stop::Stop;
use crate::workspace::Workspace;

/// Below this range of the mover's win rate, only the opponent's connections are worth their time,
/// and above it only the mover's. Inside it a win is likely but far, and neither's are.
const DISTANT_WIN: Range<f32> = 0.75..0.92;

impl Dfpn {
    /// What the lemmas alone say about a position.
    pub(super) fn entry_by_lemmas(&self, position: &Position) -> Entry {
        let mut entry = Entry::unanalysed(position.board.empty_cells());
        self.apply_lemmas(position, &mut entry);
        entry
    }

    /// Analyses a position that the lemmas have left open, and counts it as one node. `by_lemmas`
    /// is what they found, and `scored` is a buffer. Returns None if `stop` ended the analysis.
    pub(super) fn analyze(
        &self,
        position: &Position,
        by_lemmas: &Entry,
        workspace: &mut Workspace,
        scored: &mut Vec<(Cell, f32)>,
        stop: &dyn Stop,
    ) -> Option<Entry> {
        let Workspace { analyzer, inference } = workspace;
        let (fill, mover) = (FillIn::new(position.board), position.mover);
        let evaluation = (self.params.move_order == MoveOrder::Network)
            .then(|| inference.evaluate(&self.network, &position.board, mover, false));
        let analysis = match evaluation {
            Some(evaluation) => {
                analyzer.analyze_with(&fill, mover, likely_winner(mover, evaluation.win_rate), stop)
            }
            None => analyzer.analyze(&fill, mover, stop),
        }?;
        assert!(
            analysis.fill.board == position.board,
            "an entry must describe the board of its key"
        );
        self.count_node();
        let mut entry = match analysis.verdict {
            Verdict::Proved(proof) => {
                Entry::solved(position.side(proof.winner()), proof.key(), proof.carrier(), 1)
            }
            Verdict::Open(choices) => {
                let moves = choices.consider;
                let ranking = match evaluation {
                    Some(evaluation) => {
                        let live = (moves & by_lemmas.live).len();
                        Ranking::by_network(moves, live, evaluation, scored)
                    }
                    None => Ranking::by_resistance(moves, analyzer, scored),
                };
                let carrier = choices.threat_carrier | analyzer.pruning_carrier(choices.must_play);
                Entry::open(moves, ranking, carrier)
            }
        };
        entry.refute_outside(by_lemmas.live, by_lemmas.carrier);
        self.shrink_proof(position, &mut entry);
        self.learn(position, &entry);
        Some(entry)
    }
}

/// The colour whose connections are worth building. A proof uses only the winner's connections, so
/// the likely loser's are skipped. A wrong guess costs nodes, and never the result.
fn likely_winner(mover: Color, win_rate: f32) -> Option<Color> {
    let likelier = if win_rate < DISTANT_WIN.start { !mover } else { mover };
    (!DISTANT_WIN.contains(&win_rate)).then_some(likelier)
}
