//! Random steps against exhaustive search, and inputs that must be refused.

use std::collections::HashMap;
use std::io::{BufReader, Read, repeat};

use super::*;

const GOOD: &str = "toluene-certificate 1\nsize 2x2\nblack b1\nwhite\nto-move white\nwinner black\n\
                    steps 3\n1 join north south b1 a2\n2 join north south b1 b2\n3 or a2:1 b2:2\n";

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % end
    }

    fn pick(&mut self, set: Set) -> Set {
        Set::of(set.iter().nth(self.below(set.iter().count().max(1))))
    }

    /// A few cells of `set`, which mostly touch each other.
    fn cluster(&mut self, board: &Board, set: Set, most: usize) -> Set {
        let mut cells = self.pick(set);
        for _ in 0..self.below(most) {
            let near = if self.below(8) == 0 { set } else { board.around(cells) & set };
            cells = cells | self.pick(near - cells);
        }
        cells
    }
}

/// Plays out the game that defines a link.
fn is_true(board: &Board, link: Link, known: &mut HashMap<[u64; 2], bool>) -> bool {
    let joins = |stones: Set| {
        (link.ends - board.flood(Set::of(link.ends.first()), stones | board.edges())).is_empty()
    };
    if joins(link.stones) || !joins(link.stones | link.carrier) {
        return joins(link.stones);
    }
    let key = [link.stones, link.carrier].map(|set| set.iter().map(|cell| 1 << cell).sum());
    if let Some(&result) = known.get(&key) {
        return result;
    }
    let result = link.carrier.iter().all(|taken| {
        let carrier = link.carrier - Set::of([taken]);
        carrier.iter().map(|answer| Set::of([answer])).any(|answer| {
            let after = Link { stones: link.stones | answer, carrier: carrier - answer, ..link };
            is_true(board, after, known)
        })
    });
    known.insert(key, result);
    result
}

/// A step that has a fair chance to be accepted, and as fair a chance to be wrong.
fn random_step(board: &Board, cells: Set, links: &[Link], random: &mut Random) -> String {
    let index = random.below(links.len());
    let (link, step) = (links[index], index + 1);
    let mut others = |fits: &dyn Fn(&Link) -> bool, count: usize| {
        let found: Vec<_> = (0..links.len()).filter(|&it| fits(&links[it])).collect();
        (0..count).map(|_| found[random.below(found.len())]).collect::<Vec<_>>()
    };
    let parallel = others(&|it| it.ends == link.ends, 2);
    let next = others(&|it| !(it.ends & board.around(link.ends)).is_empty(), 1)[0];
    let extra = if random.below(3) == 0 { random.cluster(board, cells, 2) } else { Set::default() };
    let extra = board.names(extra);
    match random.below(12) {
        0 | 1 => {
            let ends = [link.ends, links[next].ends | random.pick(cells | board.edges())];
            let [start, end] = ends.map(|ends| board.names(random.pick(ends)));
            format!("join {start} {end} {step} {} {extra}", next + 1)
        }
        2 => {
            let stones = random.cluster(board, cells, 5);
            let near = board.around(stones);
            let [start, end] = [near, near].map(|near| board.names(random.pick(near)));
            format!("join {start} {end} {}", board.names(stones))
        }
        3..=6 => {
            let threats = [index].into_iter().chain(parallel).take(2 + random.below(2));
            let mut threat =
                |it: usize| format!("{}:{}", board.names(random.pick(links[it].stones)), it + 1);
            format!("or {} {extra}", threats.map(&mut threat).collect::<Vec<_>>().join(" "))
        }
        7 | 8 => {
            let among = if random.below(2) == 0 { cells } else { link.stones };
            format!("capture {step} {}", board.names(random.cluster(board, among, 5)))
        }
        9 | 10 => {
            let conceded = random.cluster(board, link.stones | link.carrier, 4);
            format!("concede {step} {}", board.names(conceded))
        }
        _ => format!("turn {step}"),
    }
}

#[test]
fn every_link_that_is_accepted_is_true() {
    let (mut random, mut counts) = (Random(1), HashMap::<_, usize>::new());
    let rounds = std::env::var("TOLUENE_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let (width, height) = (1 + random.below(4), 1 + random.below(4));
        let (board, cells) =
            (Board::new(width, height, random.below(2) == 0), Set::of(0..width * height));
        let whole = format!("join {} {}", board.names(board.edges()), board.names(cells));
        let mut links = vec![derive(&board, &whole, &[]).unwrap()];
        for _ in 0..3000 {
            let text = random_step(&board, cells, &links, &mut random);
            let Ok(link) = derive(&board, &text, &links) else { continue };
            let parts = |it: &Link| [it.ends, it.stones, it.carrier];
            if links.iter().any(|known| parts(known) == parts(&link)) {
                continue;
            }
            let shown = parts(&link).map(|set| board.names(set));
            assert!((link.stones & link.carrier).is_empty(), "{text}: {shown:?}");
            assert!((link.ends - link.stones - board.edges()).is_empty(), "{text}: {shown:?}");
            assert!(is_true(&board, link, &mut HashMap::new()), "{text}: {shown:?}");
            let rule = text.split(' ').next().unwrap().to_owned();
            *counts.entry(rule).or_default() += usize::from(!link.carrier.is_empty());
            links.push(link);
        }
    }
    assert!(counts.len() == 5 && counts.values().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn cells_touch_as_on_a_hex_board() {
    let near = |black_wins, name| {
        let board = Board::new(4, 3, black_wins);
        board.names(board.around(Set::of([board.vertex(name).unwrap()])))
    };
    assert_eq!(near(true, "b2"), "b1 c1 a2 b2 c2 a3 b3");
    assert_eq!(near(true, "d1"), "c1 d1 c2 d2 north");
    assert_eq!(near(true, "south"), "a3 b3 c3 d3 south");
    assert_eq!(near(false, "a3"), "a2 b2 a3 b3 west");
    assert_eq!(near(false, "east"), "d1 d2 d3 east");
}

#[test]
fn an_error_names_the_line_the_step_and_the_cause() {
    let cases = [
        ("certificate 1", "certificate 2", "line 1: this checker reads version 1"),
        ("2x2", "2x20", "line 2: \"20\" is not a number from 1 to 19"),
        ("\nwhite\n", "\nwhite b1\n", "line 4: a cell has stones of both colours"),
        ("steps 3", "steps 30000001", "line 7: \"30000001\" is not a number from 1 to"),
        ("b1 b2\n", "a1 b2\n", "line 9: step 2: the stones and parts do not join"),
        ("b1 b2\n", "b1 c2\n", "line 9: step 2: \"c2\" is not a cell"),
        ("b2:2", "b2:3", "line 10: step 3: \"3\" is not the number of an earlier step"),
        (" b2:2", "", "line 10: step 3: every threat needs a2"),
        ("\nwhite\n", "\nwhite a2\n", "step 3 does not prove the claim: the loser has a2"),
        ("black b1", "black", "step 3 does not prove the claim: the winner does not have b1"),
        ("winner black", "winner white", "line 8: step 1: \"north\" is not a cell"),
        ("steps 3", "steps 4", "line 11: step 4: a line that starts with '4' was expected"),
        ("b2:2\n", "b2:2\n4 turn 3\n", "line 11: there is more after the last step"),
    ];
    for (good, bad, expected) in cases {
        let error = check(GOOD.replace(good, bad).as_bytes()).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_winner_may_lack_one_stone_only_when_it_is_to_move() {
    let text = GOOD.replace("black b1", "black").replace("to-move white", "to-move black");
    assert_eq!(check(text.as_bytes()).unwrap().winning_move, "b1");
}

#[test]
fn a_file_as_an_editor_saves_it_proves_the_same() {
    let saved = format!("\u{feff}# A bridge\n\n{}\n\n", GOOD.to_uppercase().replace(' ', " \t"));
    assert_eq!(check(saved.replace('\n', " \r\n").as_bytes()), check(GOOD.as_bytes()));
    assert!(check(GOOD.trim_end().as_bytes()).is_ok());
}

#[test]
fn an_endless_input_is_refused() {
    for start in [0, GOOD.len() / 2, GOOD.len()] {
        for byte in [b'\n', b' ', b'#', b'1', 0, 0xff] {
            assert!(check(BufReader::new(GOOD.as_bytes()[..start].chain(repeat(byte)))).is_err());
        }
    }
}
