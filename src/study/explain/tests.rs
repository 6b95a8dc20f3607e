//! Every claim of an explanation is held to exhaustive search, and every exported strategy is
//! played against every reply.

use std::collections::HashSet;

use regex::Regex;

use super::alternatives::alternatives;
use super::*;
use crate::board::exhaustive::{
    Exhaustive, board, random_board, random_open_board, seeded, setting,
};
use crate::control::Control;
use crate::engine::Settings;
use crate::knowledge::connect::Rule;
use crate::knowledge::connect::link_game::LinkGame;
use crate::knowledge::inferior::End;
use crate::record::Record;
use crate::solver::{SolveRequest, Solver};

fn explained(
    solver: &mut Solver,
    board: &Board,
    mover: Color,
    max_moves: usize,
) -> (Explanation, Strategy) {
    let winner = solver.solve(board, mover, SolveRequest::new()).winner.unwrap();
    let mut prover = Prover::new(solver, winner, Control::default());
    let explanation = Explanation::build(&mut prover, board, mover, 3).unwrap();
    let strategy = explanation.build_strategy(&mut prover, max_moves);
    (explanation, strategy)
}

/// Whether one cell of each pair, chosen in every way, makes `wins` true.
fn every_choice(pairs: &[[Cell; 2]], wins: impl Fn(CellSet) -> bool) -> bool {
    let cells: CellSet = pairs.as_flattened().iter().copied().collect();
    let choice = |bits: usize| (0..pairs.len()).map(|pair| pairs[pair][bits >> pair & 1]).collect();
    cells.len() == 2 * pairs.len() && (0..1 << pairs.len()).map(choice).all(wins)
}

/// Checks a link and its parts, with the winner's `stones` on the board, and notes their rules.
fn check_link(it: &Explanation, link: &Link, stones: CellSet, seen: &mut Vec<Rule>) {
    let (size, key) = (it.board.size(), CellSet::from_iter(link.key));
    let (mut own, carrier) = (stones | key, link.carrier - key);
    let ends = link.ends.map(|end| match end {
        End::Edge(edge) => size.edges(it.winner)[edge],
        End::Stone(cell) => {
            own.insert(cell);
            cell.into()
        }
    });
    let context = format!("{:?}\n{link:?}", it.board);
    assert!(link.carrier.is_subset(it.board.empty_cells()), "{context}");
    let joins = |cells| ends[0].flooded(own | cells).intersects(ends[1]);
    // A link may pass through the owner's edges.
    let edges = size.edges(it.winner);
    let widened = ends.map(|end| {
        let touched = edges.into_iter().filter(|&edge| end.flooded(own).intersects(edge));
        touched.fold(end, |end, edge| end | edge)
    });
    let mut game = LinkGame::new(size, carrier, own, widened);
    for edge in edges {
        game.link_along(edge);
    }
    let on_one_edge = |edge: CellSet| ends.iter().all(|end| end.flooded(own).intersects(edge));
    let is_joined = joins(CellSet::EMPTY) || edges.into_iter().any(on_one_edge);
    assert!(is_joined || game.owner_wins(false), "{context}");
    if let Some(pairs) = &link.pairs {
        assert!(pairs.as_flattened().iter().all(|&cell| carrier.contains(cell)), "{context}");
        assert!(every_choice(pairs, joins), "{context}");
    }
    if link.rule == Rule::Or && !link.parts.is_empty() {
        let overlap = link.parts.iter().fold(carrier, |overlap, part| overlap & part.carrier);
        assert_eq!(overlap, link.captured, "{context}");
        let mut unanswered = carrier - overlap;
        for (tries, part) in alternatives(link) {
            assert!(!tries.is_empty() && tries.is_subset(unanswered), "{context}");
            assert!(!tries.intersects(part.carrier), "{context}");
            unanswered -= tries;
        }
        assert!(unanswered.is_empty() || alternatives(link).count() == 0, "{context}");
    }
    seen.push(link.rule);
    // The parts of a case that the solver found are derived with its key on the board.
    let mut stones = stones | key;
    if link.rule == Rule::Captured {
        stones |= link.captured;
    }
    link.parts.iter().for_each(|part| check_link(it, part, stones, seen));
}

fn check_facts(it: &Explanation, start: &Board, mover: Color) {
    let (board, winner, loser) = (&it.board, it.winner, !it.winner);
    let mut plain = Exhaustive::new(start);
    assert_eq!(plain.winner(start, mover), winner, "{start:?}");
    let conceded = board.with(loser, board.empty_cells() - it.link.carrier);
    assert_eq!(plain.winner(&conceded, loser), winner, "{start:?}");
    if let Some((keys, must_play)) = it.danger {
        assert!(keys.is_subset(plain.winning_moves(start, loser)), "{start:?}");
        assert!(plain.winning_moves(start, winner).is_subset(must_play), "{start:?}");
    }
    for cell in it.threats {
        assert_eq!(plain.winner(&board.with(loser, cell), loser), loser, "{start:?}");
    }
    assert_eq!(it.answers.len(), (it.threats | it.must_play).len(), "{start:?}");
    for &[cell, reply] in &it.answers {
        let answered = board.with(loser, cell).with(winner, reply);
        assert_eq!(plain.winner(&answered, loser), winner, "{start:?}");
    }
}

/// A node of an exported tree, as a reader of the file sees it.
#[derive(Default)]
struct Node {
    cell: Option<Cell>,
    labels: Vec<(Cell, String)>,
    children: Vec<usize>,
}

fn read_tree(sgf: &str) -> Vec<Node> {
    let token = Regex::new(r"[();]|([A-Z]+)((?:\[[^\]]*\])+)").unwrap();
    let (mut nodes, mut forks, mut current) = (Vec::<Node>::new(), Vec::new(), None);
    for found in token.captures_iter(sgf) {
        match (&found[0], found.get(1).map(|name| name.as_str())) {
            ("(", _) => forks.push(current),
            (")", _) => current = forks.pop().unwrap(),
            (";", _) => {
                let node = nodes.len();
                current.replace(node).inspect(|&parent| nodes[parent].children.push(node));
                nodes.push(Node::default());
            }
            (_, Some("B" | "W")) => {
                nodes[current.unwrap()].cell = found[2].trim_matches(['[', ']']).parse().ok();
            }
            (_, Some("LB")) => {
                let labels = found[2].split(['[', ']']).filter_map(|label| label.split_once(':'));
                let labels = labels.map(|(cell, text)| (cell.parse().unwrap(), text.to_owned()));
                nodes[current.unwrap()].labels = labels.collect();
            }
            _ => {}
        }
    }
    nodes
}

/// Follows the tree from `node`, with the loser to move on `board`, against every reply.
fn play_out(
    tree: &[Node],
    node: usize,
    board: Board,
    winner: Color,
    done: &mut HashSet<(Board, usize)>,
) {
    let Node { labels, children, .. } = &tree[node];
    if board.connects(winner) || !done.insert((board, node)) {
        return;
    }
    assert!(labels.iter().all(|label| board.empty_cells().contains(label.0)), "{board:?}");
    if children.is_empty() {
        assert!(labels.chunks(2).all(|pair| pair[0].1 == pair[1].1 && pair[0].1 != "*"));
        let pairs: Vec<_> = labels.chunks(2).map(|pair| [pair[0].0, pair[1].0]).collect();
        return assert!(
            every_choice(&pairs, |own| board.with(winner, own).connects(winner)),
            "{board:?}"
        );
    }
    for cell in board.empty_cells() {
        let listed = children.iter().find(|&&child| tree[child].cell == Some(cell));
        let answer = tree[*listed.unwrap_or(&children[0])].children[0];
        let mut next = board.with(!winner, cell);
        next.place(winner, tree[answer].cell.unwrap()).unwrap();
        play_out(tree, answer, next, winner, done);
    }
}

fn check_strategy(it: &Explanation, strategy: &Strategy, start: &Board, mover: Color) {
    let game = Record::from_sgf(&strategy.sgf).unwrap().game;
    assert_eq!((game.setup(), game.first_mover(), strategy.open_lines), (start, mover, 0));
    let tree = read_tree(&strategy.sgf);
    let first = usize::from(mover == it.winner);
    let board = start.with(mover, CellSet::from_iter(tree[first].cell));
    play_out(&tree, first, board, it.winner, &mut HashSet::new());
}

#[test]
fn explanations_are_true_and_strategies_beat_every_reply() {
    let (mut rng, mut solver) =
        (seeded(setting("TOLUENE_SEED", 1)), Solver::new(&Settings::default()));
    let (mut rules, mut paired) = (Vec::new(), [0; 2]);
    for _ in 0..setting("TOLUENE_POSITIONS", 150) {
        let board = random_open_board(&mut rng, 6, 13);
        for mover in Color::BOTH {
            let (it, strategy) = explained(&mut solver, &board, mover, usize::MAX);
            check_facts(&it, &board, mover);
            check_link(&it, &it.link, it.board.stones(it.winner), &mut rules);
            check_strategy(&it, &strategy, &board, mover);
            paired[usize::from(it.link.pairs.is_some())] += 1;
        }
    }
    assert!([Rule::And, Rule::Or, Rule::Template].iter().all(|rule| rules.contains(rule)));
    assert!(paired.iter().all(|&count| count > 0), "{paired:?}");
}

/// Sparse boards are where fill-in and the solver are needed.
#[test]
fn links_on_open_boards_are_true() {
    let (mut rng, mut solver) =
        (seeded(setting("TOLUENE_SEED", 1)), Solver::new(&Settings::default()));
    let mut rules = Vec::new();
    for _ in 0..setting("TOLUENE_POSITIONS", 150) / 3 {
        let board = random_board(&mut rng, "5".parse().unwrap(), 20);
        for mover in Color::BOTH.into_iter().filter(|_| board.winner().is_none()) {
            let (it, _) = explained(&mut solver, &board, mover, 1);
            check_link(&it, &it.link, it.board.stones(it.winner), &mut rules);
        }
    }
    assert!(rules.contains(&Rule::Captured) && rules.contains(&Rule::Ladder));
}

#[test]
fn a_strategy_keeps_to_its_limit_and_says_where_it_stops() {
    let empty = board("5", "a5", "");
    let (_, strategy) = explained(&mut Solver::new(&Settings::default()), &empty, Color::White, 60);
    assert!((2..=60).contains(&strategy.moves));
    assert_eq!(read_tree(&strategy.sgf).len(), strategy.moves + 1);
    assert_eq!(strategy.sgf.matches("the tree stops here").count(), strategy.open_lines);
    assert!(strategy.open_lines > 0);
}

#[test]
fn two_bridges_are_told_as_pairs() {
    let (it, _) =
        explained(&mut Solver::new(&Settings::default()), &board("3", "b2", ""), Color::White, 1);
    let text = it.text(false).to_string();
    let parts = "  north to south: each of these\n    north to b2: bridge b1-c1\n    b2 to south: bridge a3-b3\n";
    assert!(text.contains("Pairs      b1-c1 a3-b3\n") && text.ends_with(parts), "{text}");
}

#[test]
fn alternatives_with_one_key_are_told_apart_in_text_and_picture() {
    let mut solver = Solver::new(&Settings::default());
    let (it, _) = explained(&mut solver, &board("5", "b3", "c3 d1"), Color::Black, 1);
    let (text, picture) = (it.text(false).to_string(), it.svg());
    let heading = Regex::new(r"(?m)^    (\d+)\. against ([^,]+), play (\w+):").unwrap();
    let listed: Vec<_> = heading.captures_iter(&text).map(|found| found.extract::<3>().1).collect();
    let distinct = |part: usize| listed.iter().map(|it| it[part]).collect::<HashSet<_>>().len();
    assert!(distinct(2) < listed.len(), "no key is repeated in\n{text}");
    assert_eq!([distinct(0), distinct(1)], [listed.len(); 2], "{text}");
    for [number, _, key] in listed {
        assert!(picture.contains(&format!("Alternative {number}: answer these at {key}")));
    }
}
