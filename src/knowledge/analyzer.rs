//! The analysis of one position, from its fill-in to its verdict.

use super::resistance::Circuit;
use super::symmetry::needless_moves;
use super::{Analysis, Choices, Proof, Verdict};
use crate::board::{Board, Cell, CellSet, Color};
use crate::knowledge::connect::{Connections, Effort, Point, TEMPLATES, Threats, Until};
use crate::knowledge::inferior::{
    Decomposition, End, FillIn, FillKind, Inferior, Pruned, Pruning, star_dominations,
};
use crate::stop::Stop;

/// Analyses positions one after another, reusing its memory. Each thread has its own.
pub struct Analyzer {
    inferior: Inferior,
    connections: [Connections; 2],
    circuits: [Circuit; 2],
    stars: Vec<Pruned>,
    pruning: Pruning,
    /// The moves that the last open analysis dropped for symmetry.
    symmetric: CellSet,
    /// The empty cells of that position. An argument by symmetry relies on all of them.
    empty: CellSet,
}

impl Analyzer {
    pub fn new(inferior: Inferior) -> Self {
        Self::with_templates(inferior, TEMPLATES.len())
    }

    pub(super) fn with_templates(inferior: Inferior, templates: usize) -> Self {
        Self {
            inferior,
            connections: Color::BOTH.map(|color| Connections::new(color, templates)),
            circuits: Default::default(),
            stars: Vec::new(),
            pruning: Pruning::default(),
            symmetric: CellSet::EMPTY,
            empty: CellSet::EMPTY,
        }
    }

    pub fn inferior(&self) -> &Inferior {
        &self.inferior
    }

    /// Fills `board` in, decompositions included, and analyses it with [`Effort::Thorough`].
    /// Returns None if `stop` ended the work.
    pub fn analyze_board(
        &mut self,
        board: &Board,
        mover: Color,
        kind: FillKind,
        stop: &dyn Stop,
    ) -> Option<Analysis> {
        let mut fill = self.inferior.filled(board, kind);
        let both = &[!mover, mover];
        loop {
            if let Some(proof) = self.connect(&fill, mover, both, Effort::Thorough, stop).ok()? {
                return Some(Analysis { fill, verdict: Verdict::Proved(proof) });
            }
            let carrier = |part: &Decomposition| full_inside(&self.connections[part.color], part);
            if !self.inferior.fill_decompositions(&mut fill, kind, carrier) {
                return Some(Analysis { fill, verdict: self.choose(&fill, mover, both) });
            }
        }
    }

    /// Analyses a board that is already filled to a fixed point, with [`Effort::Quick`]. It fills
    /// nothing more. Returns None if `stop` ended the work.
    pub fn analyze(&mut self, fill: &FillIn, mover: Color, stop: &dyn Stop) -> Option<Analysis> {
        self.analyze_quickly(fill, mover, &[!mover, mover], stop)
    }

    /// Like [`Self::analyze`], but builds only the connections of `color`, or none.
    ///
    /// The verdict is true whichever colour is given. A colour that is left out keeps the
    /// connections of some earlier position, so neither they nor the resistances may be read
    /// afterwards.
    pub fn analyze_with(
        &mut self,
        fill: &FillIn,
        mover: Color,
        color: Option<Color>,
        stop: &dyn Stop,
    ) -> Option<Analysis> {
        self.analyze_quickly(fill, mover, color.as_slice(), stop)
    }

    fn analyze_quickly(
        &mut self,
        fill: &FillIn,
        mover: Color,
        colors: &[Color],
        stop: &dyn Stop,
    ) -> Option<Analysis> {
        let proof = self.connect(fill, mover, colors, Effort::Quick, stop).ok()?;
        let verdict = proof.map_or_else(|| self.choose(fill, mover, colors), Verdict::Proved);
        Some(Analysis { fill: *fill, verdict })
    }

    /// Builds the connections of each of `colors` in turn, and returns a proof as soon as some
    /// connection between the edges wins. A semi is enough for the mover; the opponent needs a
    /// full.
    fn connect(
        &mut self,
        fill: &FillIn,
        mover: Color,
        colors: &[Color],
        effort: Effort,
        stop: &dyn Stop,
    ) -> Result<Option<Proof>, Stopped> {
        if let Some(winner) = fill.board.winner() {
            return Ok(Some(Proof::new(fill, winner, CellSet::EMPTY, None)));
        }
        for &color in colors {
            let until = if color == mover { Until::Semi } else { Until::Full };
            let connections = &mut self.connections[color];
            connections.build(&fill.board, &self.inferior, until, effort, stop).ok_or(Stopped)?;
            if until == Until::Semi
                && let Some(semi) = connections.winning_semi()
            {
                return Ok(Some(Proof::new(fill, color, semi.carrier, Some(semi.key))));
            }
            if let Some(carrier) = connections.winning_full() {
                return Ok(Some(Proof::new(fill, color, carrier, None)));
            }
        }
        Ok(None)
    }

    /// Prunes the moves of a position that the connections of `colors` have left open.
    fn choose(&mut self, fill: &FillIn, mover: Color, colors: &[Color]) -> Verdict {
        let Self { inferior, connections, stars, pruning, .. } = self;
        let board = &fill.board;
        self.empty = board.empty_cells();
        let Threats { must_play, carrier } = if colors.contains(&!mover) {
            connections[!mover].threats(self.empty)
        } else {
            Threats { must_play: self.empty, carrier: CellSet::EMPTY }
        };
        stars.clear();
        if colors.contains(&mover) {
            star_dominations(board, mover, |star| semi_inside(&connections[mover], star), stars);
        }
        inferior.prune_with(board, mover, must_play, stars, pruning);
        self.symmetric = needless_moves(board, mover, pruning.kept());
        let consider = pruning.kept() - self.symmetric;
        if consider.is_empty() {
            let carrier = carrier | must_play | self.pruning_carrier(must_play);
            return Verdict::Proved(Proof::new(fill, !mover, carrier, None));
        }
        Verdict::Open(Choices { consider, must_play, threat_carrier: carrier })
    }

    /// The moves inside the must-play that the last open analysis pruned as inferior.
    pub fn pruned(&self) -> &[Pruned] {
        self.pruning.pruned()
    }

    /// The empty cells of the filled board on which the last open analysis relied to skip the moves
    /// in `unrefuted`.
    ///
    /// Those moves get no refutation of their own. So if the position turns out to be lost, the
    /// winner's proof set must include these cells, or the pruning might not hold in it.
    pub fn pruning_carrier(&self, unrefuted: CellSet) -> CellSet {
        if self.symmetric.is_empty() { self.pruning.carrier(unrefuted) } else { self.empty }
    }

    /// Builds all connections of both colours on `board` as it is, decided or not.
    pub fn survey(&mut self, board: &Board, stop: &dyn Stop) -> Option<()> {
        let build = |connections: &mut Connections| {
            connections.build(board, &self.inferior, Until::Everything, Effort::Quick, stop)
        };
        self.connections.iter_mut().try_for_each(build)
    }

    /// The connections of the last survey or open analysis.
    pub fn connections(&self, color: Color) -> &Connections {
        &self.connections[color]
    }

    /// Each colour's resistance from edge to edge. Call it after a survey or an open analysis.
    pub fn resistances(&mut self) -> [f32; 2] {
        Color::BOTH.map(|color| self.circuits[color].solve(&self.connections[color]))
    }

    /// Ranks the empty `cells` by the current through them in both colours' circuits, and returns
    /// the resistances. `out` is replaced by the cells and their currents, the highest first. Call
    /// it after a survey or an open analysis.
    pub fn rank(&mut self, cells: CellSet, out: &mut Vec<(Cell, f32)>) -> [f32; 2] {
        let resistances = self.resistances();
        let points = self.connections[Color::Black].points();
        let current = |point| self.circuits.iter().map(|circuit| circuit.current(point)).sum();
        out.clear();
        out.extend(cells.iter().map(|cell| (cell, points.at(cell).map_or(0.0, current))));
        out.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        resistances
    }
}

/// `stop` ended the work.
struct Stopped;

fn ends(connections: &Connections, part: &Decomposition) -> [Point; 2] {
    part.ends.map(|end| match end {
        End::Edge(edge) => connections.points().edges()[edge],
        End::Stone(stone) => {
            connections.points().at(stone).expect("an end is a group of this colour")
        }
    })
}

fn full_inside(connections: &Connections, part: &Decomposition) -> Option<CellSet> {
    connections.smallest_full(ends(connections, part), part.region)
}

fn semi_inside(connections: &Connections, part: &Decomposition) -> Option<(Cell, CellSet)> {
    connections
        .smallest_semi(ends(connections, part), part.region)
        .map(|semi| (semi.key, semi.carrier))
}
