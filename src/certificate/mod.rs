//! Writes out a win as a certificate, which `checker/` can verify without trusting this program.
//!
//! The search records no reasons, so they are found afterwards. A [`Walk`] follows the winner's
//! strategy, with the solver as its guide, and derives a *link* for each position. Nothing that the
//! solver or a pattern claims is taken on trust: what the rules cannot show is searched instead.
//!
//! `docs/certificates.md` has the format and the rules.

mod connections;
mod fills;
mod lemmas;
mod local;
mod steps;
#[cfg(test)]
mod tests;
mod walk;

use std::fmt::Write;

use crate::board::{Board, Color};
use crate::solver::Dfpn;
use crate::stop::Stop;
use crate::workspace::Workspace;
use walk::Walk;

/// Why there is no certificate.
///
/// ```
/// use toluene::board::{Board, Color, Size};
/// use toluene::engine::Settings;
/// use toluene::solver::{CertifyError, SolveRequest, Solver};
///
/// let (board, request) = (Board::new(Size::square(9)?), SolveRequest::new().nodes(10));
/// let outcome = Solver::new(&Settings::default()).certify(&board, Color::Black, request);
/// assert_eq!(outcome, Err(CertifyError::Stopped));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CertifyError {
    /// A limit of the request was met, or its flag was raised.
    #[error("the work was stopped before the certificate was complete")]
    Stopped,
    /// Deriving it took more steps than the checker reads.
    #[error("the derivation has passed the limit of {} steps", toluene_checker::MAX_STEPS)]
    TooLarge,
    /// The position is won by the pairing of a rectangle, and a short search finds no other proof.
    #[error("this rectangle is won by a pairing strategy, for which a certificate has no rule")]
    Pairing,
}

/// The solver, and the limits on what it may do for a certificate.
pub(crate) struct Guide<'a> {
    pub dfpn: &'a Dfpn,
    pub workspace: &'a mut Workspace,
    /// The solver's count of nodes at which the work ends.
    pub last_node: u64,
    pub stop: &'a dyn Stop,
}

/// The certificate that `winner` wins `board`, which the solver must have shown.
pub(crate) fn write(
    guide: Guide<'_>,
    (board, mover): (&Board, Color),
    winner: Color,
) -> Result<String, CertifyError> {
    let mut walk = Walk::new(guide, board.size(), winner);
    let last = walk.prove(board, mover)?;
    let mut text = format!("toluene-certificate 1\nsize {}\n", board.size());
    for color in Color::BOTH {
        text += format!("{color} {}", board.stones(color)).trim_end();
        text.push('\n');
    }
    writeln!(text, "to-move {mover}\nwinner {winner}").expect("a string grows");
    walk.steps.write(last, &mut text).expect("a string grows");
    Ok(text)
}
