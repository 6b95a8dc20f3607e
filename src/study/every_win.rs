//! All the winning moves of a position that is already proved to be won.

use super::analysis::by_result;
use crate::board::{Board, CellSet};
use crate::control::Control;
use crate::engine::{Candidate, Engine, Report, Value};

/// The positions that each move gets in the first round. Each later round gives four times as many,
/// so one hard move does not hold up the easy ones.
const FIRST_BUDGET: u64 = 16;

/// Proves the other moves of a `report` whose value is a win, until all are known or `control` ends
/// the work. `found` sees the report after each proof. Any other report is returned as it is.
pub(crate) fn find_every_win(
    engine: &mut Engine,
    board: &Board,
    mut report: Report,
    control: &Control,
    found: &mut dyn FnMut(&Report),
) -> Report {
    if report.value != Value::Win || board.winner().is_some() {
        return report;
    }
    // A search's estimates for the other moves would now be stale, and would stay so.
    report.candidates.retain(|one| one.value.is_proved());
    let (mover, mut priors) = (report.mover, Vec::new());
    let mut open = board.empty_cells() - report.candidates.iter().map(|one| one.cell).collect();
    engine.evaluate(board, mover, false).priors(board.empty_cells(), 1.0, &mut priors);
    priors.sort_by(|a, b| b.1.total_cmp(&a.1));
    let solver = engine.solver_mut();
    let (mut workspace, mut budget) = (solver.new_workspace(), FIRST_BUDGET);
    while !open.is_empty() && !control.should_stop() {
        for &(cell, _) in &priors {
            if !open.contains(cell) || control.should_stop() {
                continue;
            }
            let after = board.with(mover, cell);
            let proof = solver.dfpn().prove(&mut workspace, &after, !mover, budget, control);
            let Some(proof) = proof else { continue };
            // The opponent's proof also refutes every move outside its carrier.
            let refuted =
                if proof.winner() == mover { CellSet::EMPTY } else { open - proof.carrier() };
            let (settled, value) = (refuted | cell.into(), Value::proved(proof.winner(), mover));
            open -= settled;
            for &(cell, prior) in priors.iter().filter(|one| settled.contains(one.0)) {
                let replies = solver.dfpn().main_line(&board.with(mover, cell), !mover);
                let line = [cell].into_iter().chain(replies).collect();
                report.candidates.push(Candidate { cell, value, visits: 0, prior, line });
            }
            report.candidates.sort_by(by_result);
            found(&report);
        }
        budget = budget.saturating_mul(4);
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Color;
    use crate::board::exhaustive::{Exhaustive, random_open_board, seeded};
    use crate::engine::{Request, Settings};

    #[test]
    fn every_move_gets_the_result_of_plain_exhaustive_search() {
        let (mut rng, mut won) = (seeded(5), 0);
        let mut engine = Engine::new(Settings::default(), 1);
        for mover in Color::BOTH.into_iter().cycle().take(120) {
            let board = random_open_board(&mut rng, 6, 12);
            let report = engine.analyze(&board, mover, Request::new().simulations(3000));
            let report =
                find_every_win(&mut engine, &board, report, &Control::default(), &mut |_| ());
            if report.value == Value::Win {
                let with = |value| -> CellSet {
                    let moves = report.candidates.iter().filter(|one| one.value == value);
                    moves.map(|one| one.cell).collect()
                };
                let winning = Exhaustive::new(&board).winning_moves(&board, mover);
                assert_eq!(with(Value::Win), winning, "{board:?}");
                assert_eq!(with(Value::Loss), board.empty_cells() - winning, "{board:?}");
                won += 1;
            }
        }
        assert!(won > 30);
    }
}
