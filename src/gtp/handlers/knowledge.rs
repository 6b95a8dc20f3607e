//! Commands that show inferior cells, connections and evaluations. Each works on the current board.

use crate::board::{Cell, CellSet, Color};
use crate::control::Control;
use crate::gtp::Session;
use crate::gtp::call::{Call, Reply, list};
use crate::knowledge::connect::{Connections, Point};
use crate::knowledge::inferior::{FillIn, FillKind, Pruned, Pruning, Reason};
use crate::knowledge::{Analysis, Analyzer, Verdict, two_distances};

/// A cell, and the code by which HexGui draws it.
type Mark = (Cell, String);

fn show(mut marks: Vec<Mark>) -> Reply {
    marks.sort();
    Ok(list(marks.iter().map(|(cell, code)| format!("{cell} {code}"))))
}

fn fill_marks(fill: &FillIn) -> Vec<Mark> {
    let mut marks = Vec::new();
    for color in Color::BOTH {
        let (dead, letter) = (fill.dead & fill.board.stones(color), ['b', 'w'][color]);
        let classes = [dead, fill.captured[color], fill.permanently_inferior[color]];
        for (class, cells) in ['d', 'c', 'p'].into_iter().zip(classes) {
            marks.extend(cells.iter().map(|cell| (cell, format!("f{class}{letter}"))));
        }
    }
    marks
}

fn pruned_mark(pruned: &Pruned) -> Mark {
    let class = match pruned.reason {
        Reason::Vulnerable => 'v',
        Reason::Reversible => 'r',
        Reason::Dominated => 'd',
    };
    (pruned.cell, format!("i{class}[{}]", pruned.by))
}

fn ruled_out(cells: CellSet) -> impl Iterator<Item = Mark> {
    cells.iter().map(|cell| (cell, "x".to_owned()))
}

/// `compute-inferior`, or the part of it whose codes begin with `prefix`.
pub fn inferior_cells(session: &mut Session, call: &Call<'_>, prefix: &str) -> Reply {
    let (mover, board) = (call.arg(0)?, *session.game().board());
    let inferior = session.engine.analyzer().inferior();
    let (fill, mut pruning) = (inferior.filled(&board, FillKind::All), Pruning::default());
    inferior.prune(&fill.board, mover, fill.board.empty_cells(), &mut pruning);
    let marks = fill_marks(&fill).into_iter().chain(pruning.pruned().iter().map(pruned_mark));
    show(marks.filter(|(_, code)| code.starts_with(prefix)).collect())
}

fn analyze(session: &mut Session, call: &Call<'_>, kind: FillKind) -> Reply<(Analysis, CellSet)> {
    let (mover, board) = (call.arg(0)?, *session.game().board());
    let control = Control::default().or_flag(&call.signals.interrupted);
    let analysis = session.engine.analyzer().analyze_board(&board, mover, kind, &control);
    let analysis = analysis.ok_or("interrupted")?;
    let empty = analysis.fill.board.empty_cells();
    let losing = match analysis.verdict {
        Verdict::Open(choices) => empty - choices.must_play,
        Verdict::Proved(proof) if proof.winner() == mover => CellSet::EMPTY,
        Verdict::Proved(_) => empty,
    };
    Ok((analysis, losing))
}

pub fn build(session: &mut Session, call: &Call<'_>) -> Reply {
    let (Analysis { fill, verdict }, mut needless) = analyze(session, call, FillKind::All)?;
    let mut marks = fill_marks(&fill);
    if let Verdict::Open(choices) = verdict {
        let pruned = session.engine.analyzer().pruned();
        marks.extend(pruned.iter().map(pruned_mark));
        needless |= choices.must_play - choices.consider - pruned.iter().map(|p| p.cell).collect();
    }
    marks.extend(ruled_out(needless));
    show(marks)
}

pub fn must_play(session: &mut Session, call: &Call<'_>) -> Reply {
    let (analysis, losing) = analyze(session, call, FillKind::Lasting)?;
    show(fill_marks(&analysis.fill).into_iter().chain(ruled_out(losing)).collect())
}

/// The analyzer, with all connections of the board as it stands.
fn survey<'a>(session: &'a mut Session, call: &Call<'_>) -> Reply<&'a mut Analyzer> {
    let board = *session.game().board();
    let analyzer = session.engine.analyzer();
    let control = Control::default().or_flag(&call.signals.interrupted);
    analyzer.survey(&board, &control).ok_or("interrupted")?;
    Ok(analyzer)
}

fn point(side: &Connections, color: Color, word: &str) -> Reply<Point> {
    let [first, second] = color.edge_names();
    let edge = color.edge_names().iter().position(|name| name.eq_ignore_ascii_case(word));
    let cell = || side.points().at(word.parse().ok()?);
    let point = edge.map(|edge| side.points().edges()[edge]).or_else(cell);
    Ok(point
        .ok_or(format!("'{word}' is not {first}, {second}, an empty cell or a {color} stone"))?)
}

#[derive(Clone, Copy)]
pub enum Kind {
    Full,
    Semi,
}

/// The carriers that hold no other, smallest first, with their keys.
fn minimal(side: &Connections, ends: [Point; 2], kind: Kind) -> Vec<(CellSet, Option<Cell>)> {
    let mut all = Vec::new();
    match kind {
        Kind::Full => side.each_full(ends, |carrier| all.push((carrier, None))),
        Kind::Semi => side.each_semi(ends, |semi| all.push((semi.carrier, Some(semi.key)))),
    }
    all.sort_by_key(|&(carrier, key)| (carrier.len(), carrier, key));
    let is_minimal = |&index: &usize| !all[..index].iter().any(|one| one.0.is_subset(all[index].0));
    (0..all.len()).filter(is_minimal).map(|index| all[index]).collect()
}

pub fn between(session: &mut Session, call: &Call<'_>, kind: Kind) -> Reply {
    let color = call.arg(0)?;
    let side = survey(session, call)?.connections(color);
    let ends = [point(side, color, &call.args[1])?, point(side, color, &call.args[2])?];
    let names = call.args[1..].join(" ").to_ascii_lowercase();
    let line = |(carrier, key): (CellSet, Option<Cell>)| {
        let rule = match kind {
            Kind::Semi => "semi and",
            Kind::Full if carrier.is_empty() => "full base",
            Kind::Full => "full derived",
        };
        format!("\n{color} {names} {rule} [{} ] [ ]{}", list(carrier), list(key))
    };
    Ok(minimal(side, ends, kind).into_iter().map(line).collect())
}

pub fn connected_to(session: &mut Session, call: &Call<'_>, kind: Kind) -> Reply {
    let color = call.arg(0)?;
    let side = survey(session, call)?.connections(color);
    let (from, points) = (point(side, color, &call.args[1])?, side.points());
    let is_connected = |to| !minimal(side, [from, to], kind).is_empty();
    let edges = points.edges().into_iter().zip(color.edge_names());
    let edges = edges.filter(|&(edge, _)| is_connected(edge)).map(|(_, name)| name);
    let cells = points.covered().iter().filter(|&cell| points.at(cell).is_some_and(is_connected));
    Ok(list(edges) + &list(cells))
}

pub fn two_distance(session: &mut Session, call: &Call<'_>) -> Reply {
    let distances = two_distances(session.game().board(), call.arg(0)?);
    Ok(list(distances.iter().map(|(cell, distance)| format!("{cell} {distance}"))))
}

pub fn resistance(session: &mut Session, call: &Call<'_>) -> Reply {
    call.optional::<Color>(0)?;
    let resistances = match session.game().board().winner() {
        Some(winner) => Color::BOTH.map(|color| if color == winner { 0.0 } else { f32::INFINITY }),
        None => survey(session, call)?.resistances(),
    };
    let [black, white] = resistances.map(|resistance| libm::logf(resistance).clamp(-99.0, 99.0));
    Ok(format!(" res {:.3} rew {white:.3} reb {black:.3}", white - black))
}

pub fn currents(session: &mut Session, call: &Call<'_>) -> Reply {
    call.optional::<Color>(0)?;
    let (empty, mut ranked) = (session.game().board().empty_cells(), Vec::new());
    survey(session, call)?.rank(empty, &mut ranked);
    show(ranked.iter().map(|&(cell, current)| (cell, format!("{current:.2}"))).collect())
}
