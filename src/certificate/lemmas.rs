//! The links of finished positions, kept to settle other positions.

use std::collections::HashMap;

use super::local::Holding;
use super::steps::{Id, Steps};
use crate::board::{Cell, CellSet};
use crate::solver::{Digest, Position};

/// The newest links, which are tried on every position.
const RECENT: usize = 1 << 15;

/// A link that fits a position, and the one stone that it lacks there, if any.
#[derive(Clone, Copy)]
pub struct Fit {
    pub link: Id,
    pub key: Option<Cell>,
    /// The empty cells that it needs, the key included.
    pub cells: CellSet,
}

impl Fit {
    pub fn of(steps: &Steps, link: Id, position: Holding) -> Option<Self> {
        let Holding { stones, carrier } = steps.holding(link);
        let (missing, cells) = (stones - position.stones, (stones | carrier) - position.stones);
        let fits = missing.len() <= 1 && cells.is_subset(position.carrier);
        fits.then(|| Self { link, key: missing.first(), cells })
    }
}

#[derive(Default)]
pub struct Lemmas {
    /// The links' digests, kept apart so that they are quick to scan.
    digests: Vec<Digest>,
    links: Vec<Id>,
    /// Every link, by the solver's key of the position that it was made for.
    by_position: HashMap<u128, Id>,
}

impl Lemmas {
    pub fn learn(&mut self, steps: &Steps, position: &Position, link: Id) {
        self.digests.push(digest(steps, steps.holding(link)));
        self.links.push(link);
        self.by_position.insert(position.key, link);
    }

    /// The link of an earlier position with the same key, which may have been a half turn away.
    pub fn recall(&self, steps: &mut Steps, position: &Position, holding: Holding) -> Option<Fit> {
        let link = *self.by_position.get(&position.key)?;
        let [stones, carrier] =
            [holding.stones, holding.carrier].map(|it| steps.view.size.rotate_set(it));
        Fit::of(steps, link, holding).or_else(|| {
            Fit::of(steps, link, Holding { stones, carrier })?;
            let turned = steps.turn(link);
            Fit::of(steps, turned, holding)
        })
    }

    pub fn fitting(&self, steps: &Steps, position: Holding) -> Vec<Fit> {
        let (offered, first) = (digest(steps, position), self.links.len().saturating_sub(RECENT));
        let recent = self.digests[first..].iter().zip(&self.links[first..]);
        let likely = recent.filter(|(needed, _)| needed.may_fit_with_one_more_stone(offered));
        likely.filter_map(|(_, &link)| Fit::of(steps, link, position)).collect()
    }
}

fn digest(steps: &Steps, Holding { stones, carrier }: Holding) -> Digest {
    Digest::new(steps.view.size, stones, stones | carrier)
}
