//! Commands that show the network's first impression of the board.

use crate::gtp::Session;
use crate::gtp::call::{Call, Reply, list};

pub fn value(session: &mut Session, call: &Call<'_>) -> Reply {
    let board = *session.game().board();
    Ok(format!("{:.4}", session.engine.evaluate(&board, call.arg(0)?, false).win_rate))
}

pub fn policy(session: &mut Session, call: &Call<'_>) -> Reply {
    let (board, mut priors) = (*session.game().board(), Vec::new());
    let evaluation = session.engine.evaluate(&board, call.arg(0)?, false);
    evaluation.priors(board.empty_cells(), 1.0, &mut priors);
    Ok(list(priors.iter().map(|(cell, prior)| format!("{cell} {prior:.3}"))))
}
