//! Connections against a search that knows nothing of the AND and OR rules.

use super::link_game::LinkGame;
use super::*;
use crate::board::Size;
use crate::board::exhaustive::{board, cells, random_board, random_open_board, seeded};
use crate::stop::Never;

/// Boards with an even number of empty cells get one effort, and the rest the other.
fn built(board: &Board, color: Color, inferior: &Inferior) -> Connections {
    let effort = [Effort::Quick, Effort::Thorough][board.empty_cells().len() % 2];
    let mut connections = Connections::new(color, TEMPLATES.len());
    connections.build(board, inferior, Until::Everything, effort, &Never).unwrap();
    connections
}

/// Whether `ends` can be joined inside `carrier`, moving second, once `key` is played.
fn can_join(
    board: &Board,
    owner: &Connections,
    ends: [Point; 2],
    carrier: CellSet,
    key: CellSet,
) -> bool {
    let (size, points) = (board.size(), owner.points());
    let [first, second] = ends.map(|end| points.cells(end));
    let stones = board.stones(owner.color) | first | second | key;
    // Stones on an edge are joined by it, and captured cells rely on that.
    let through_edges = |cells: CellSet| {
        let edges = size.edges(owner.color).into_iter();
        let reached = edges.filter(|edge| edge.intersects(cells.flooded(stones)));
        reached.fold(cells, |cells, edge| cells | edge)
    };
    let touching = ends.map(|end| match points.edges().iter().position(|&edge| edge == end) {
        Some(edge) => through_edges(size.edges(owner.color)[edge]),
        None => through_edges(points.cells(end).grown(size.cells())),
    });
    let mut game = LinkGame::new(size, carrier - key, stones, touching);
    size.edges(owner.color).into_iter().for_each(|edge| game.link_along(edge));
    touching[0].flooded(stones).intersects(touching[1]) || game.owner_wins(false)
}

/// Checks the connections of at most `max_carrier` cells, and returns their number.
fn check_connections(board: &Board, side: &Connections, max_carrier: usize) -> usize {
    let mut checked = 0;
    for ends in (0..side.points().count()).flat_map(|y| (0..y).map(move |x| [x, y])) {
        let mut check = |carrier: CellSet, key: CellSet| {
            let names = ends.map(|end| side.points().cells(end));
            assert!(key.is_subset(carrier) && carrier.is_subset(board.empty_cells()));
            if carrier.len() <= max_carrier {
                let holds = can_join(board, side, ends, carrier, key);
                assert!(
                    holds,
                    "{} {ends:?} {names:?} {carrier:?} {key:?} on {board:?}",
                    side.color
                );
                checked += 1;
            }
        };
        side.each_full(ends, |carrier| check(carrier, CellSet::EMPTY));
        side.each_semi(ends, |semi| check(semi.carrier, semi.key.into()));
    }
    checked
}

#[test]
fn every_connection_can_be_made_inside_its_carrier() {
    let (mut rng, inferior, mut checked) = (seeded(1), Inferior::builtin(), 0);
    for _ in 0..100 {
        let board = random_open_board(&mut rng, 7, 20);
        for color in Color::BOTH {
            checked += check_connections(&board, &built(&board, color, &inferior), 14);
        }
    }
    assert!(checked > 10_000, "{checked}");
}

#[test]
fn carriers_of_every_width_hold() {
    let (mut rng, inferior) = (seeded(2), Inferior::builtin());
    for (side, empty) in [(9, 64), (9, 65), (13, 129), (16, 200)] {
        let board = random_board(&mut rng, Size::square(side).unwrap(), empty);
        assert!(check_connections(&board, &built(&board, Color::White, &inferior), 4) > 100);
    }
}

#[test]
fn every_width_finds_the_same_connections() {
    let (mut rng, inferior) = (seeded(4), Inferior::builtin());
    for empty in 40..52 {
        let board = random_board(&mut rng, Size::square(8).unwrap(), empty);
        let Connections { points, seeds, mut searches, .. } =
            built(&board, Color::Black, &inferior);
        let found = searches.each_mut().map(|search| {
            search.run(&points, &seeds, Until::Everything, &Never).unwrap();
            let mut fulls = Vec::new();
            search.each_connected_pair(&mut |ends, _| {
                search.each_full(&points, ends, &mut |full| fulls.push((ends, full)));
            });
            fulls
        });
        assert!(!found[0].is_empty() && found.iter().all(|fulls| *fulls == found[0]), "{board:?}");
    }
}

fn check_templates(max_cells: usize) {
    let boards = TEMPLATES.iter().map(templates::Template::as_board);
    for board in boards.filter(|board| board.empty_cells().len() <= max_cells) {
        assert_eq!(LinkGame::winner(&board, Color::White), Color::Black, "{board:?}");
    }
}

/// The tests of `knowledge` prove the larger ones too, with the help of H-search.
#[test]
fn small_templates_hold() {
    check_templates(15);
}

#[test]
#[ignore = "takes minutes, and 2 GB"]
fn all_templates_hold() {
    check_templates(usize::MAX);
}

#[test]
fn templates_match_in_every_orientation() {
    let mut rng = seeded(3);
    let matches = |board: &Board, color, image: &dyn Fn(Cell) -> Cell| {
        let mut found = Vec::new();
        templates::each_match(TEMPLATES.len(), board, color, |place| {
            let (apex, carrier) = place.apex_and_carrier();
            assert_eq!(place.turned().apex_and_carrier().1, board.size().rotate_set(carrier));
            found.push((image(apex), carrier.map(image)));
        });
        found.sort();
        found
    };
    for (width, height) in [(19, 19), (9, 4), (3, 12)] {
        let size = Size::new(width, height).unwrap();
        let board = random_board(&mut rng, size, size.area() * 4 / 5);
        let upright = matches(&board, Color::Black, &|cell| cell);
        assert!(!upright.is_empty());
        assert_eq!(upright, matches(&board.rotated(), Color::Black, &|cell| size.rotate(cell)));
        assert_eq!(upright, matches(&board.transposed(), Color::White, &Cell::transposed));
    }
}

#[test]
fn the_reference_refutes_a_broken_template() {
    let size = Size::new(4, 3).unwrap();
    let ends = [cells("b2 c2 d1"), size.edges(Color::Black)[1]];
    let ziggurat = cells("d1 b2 c2 d2 a3 b3 c3 d3");
    assert!(LinkGame::new(size, ziggurat, CellSet::EMPTY, ends).owner_wins(false));
    for cell in ziggurat {
        assert!(
            !LinkGame::new(size, ziggurat - cell.into(), CellSet::EMPTY, ends).owner_wins(false)
        );
    }
}

#[test]
fn a_fourth_row_stone_reaches_both_edges() {
    for (color, size, stone) in [(Color::Black, "9x7", "e4"), (Color::White, "7x9", "d5")] {
        let position = board(size, "", "").with(color, cells(stone));
        let side = built(&position, color, &Inferior::builtin());
        let centre = side.points().at(stone.parse().unwrap()).unwrap();
        for edge in side.points().edges() {
            let mut sizes = Vec::new();
            side.each_full([centre, edge], |carrier| sizes.push(carrier.len()));
            assert!(sizes.contains(&19), "{sizes:?}");
        }
    }
}

#[test]
fn the_opponent_must_play_inside_every_threat() {
    let position = board("3", "b1 b3", "a2 c2");
    let threats =
        built(&position, Color::Black, &Inferior::builtin()).threats(position.empty_cells());
    assert_eq!((threats.must_play, threats.carrier), (cells("b2"), cells("b2")));
}
