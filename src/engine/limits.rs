//! What ends a search that is running, and who is told of its progress.

use super::Report;
use super::reporter::Reporter;
use crate::control::Control;

/// A request whose clock is running.
pub(crate) struct Limits<'a> {
    pub(super) control: Control,
    /// If there is this later end, the end of `control` is only a target, which the search shortens
    /// or stretches.
    pub(super) stretched: Option<Control>,
    pub(super) simulations: u64,
    /// End as soon as the limits leave no other move a chance to catch up with the best.
    pub(super) only_best_move: bool,
    /// End when the tree is full.
    pub(super) until_full: bool,
    pub(super) reporter: Reporter<'a, Report>,
}

impl Limits<'_> {
    /// A search that goes on until one of these ends it, with nobody watching.
    pub fn new(control: Control, simulations: u64) -> Self {
        let (only_best_move, until_full, reporter) = (false, false, Reporter::new(None, None));
        Self { control, stretched: None, simulations, only_best_move, until_full, reporter }
    }

    /// What ends the search at the latest.
    pub(super) fn hard_limit(&self) -> &Control {
        self.stretched.as_ref().unwrap_or(&self.control)
    }

    /// If the solver has used up the target, a share of the hard limit takes its place.
    pub(super) fn renew_spent_target(&mut self) {
        if let Some(stretched) = self.stretched.as_ref().filter(|_| self.control.should_stop()) {
            self.control = stretched.share(0.25);
        }
    }
}
