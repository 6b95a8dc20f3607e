//! The five rules, each of which makes a true link from true links.
//!
//! "The winner" is the player whom the certificate claims to win. Two facts about Hex are used
//! throughout: an extra stone never hurts its owner, and so neither does an extra move. So a
//! strategy still works if the other player passes or plays elsewhere.

use crate::board::{Board, Set, Vertex};

/// The most empty cells in a local game. It is searched in full, so this bounds a step's time.
const MAX_LOCAL_CELLS: usize = 5;

/// A claim that the winner can join the two `ends`.
///
/// The winner has the `stones` and both edges. The `carrier` is empty, and the loser has all other
/// cells. Until the carrier is full, the loser takes one of its cells, and the winner takes another
/// or passes. The link is *true* if the winner can always end with a chain between the ends. The
/// chain may pass through an edge.
///
/// Each rule keeps the carrier apart from the stones, and the ends among the stones and the edges.
#[derive(Clone, Copy)]
pub struct Link {
    pub ends: Set,
    pub stones: Set,
    pub carrier: Set,
}

/// Links in series. With no parts, this is a plain chain.
///
/// The winner answers each move inside the carrier in which it was made. No cell is in two of them,
/// so every part comes true. A cell that counts as a stone here leaves the carriers: it is an extra
/// stone for the part that had it.
pub fn join(board: &Board, ends: [Vertex; 2], parts: &[Link], extra: Set) -> Result<Link, String> {
    let [start, end] = ends;
    let own = extra | (Set::of(ends) - board.edges());
    let stones = parts.iter().fold(own, |stones, part| stones | part.stones);
    let mut carrier = Set::default();
    for part in parts {
        let shared = carrier & part.carrier;
        require(shared.is_empty(), || format!("two parts need {}", board.names(shared)))?;
        carrier = carrier | (part.carrier - stones);
    }
    let (mut reached, mut new) = (Set::default(), Set::of([start]));
    while !new.is_empty() {
        reached = reached | board.flood(new, (stones | board.edges()) - reached);
        let met = parts.iter().filter(|part| !(part.ends & reached).is_empty());
        new = met.fold(Set::default(), |ends, part| ends | part.ends) - reached;
    }
    require(reached.contains(end), || "the stones and parts do not join the ends".into())?;
    Ok(Link { ends: Set::of(ends), stones, carrier })
}

/// Threats that no single move stops. Each is a link that lacks one stone, its key.
///
/// Wherever the loser plays, some threat has its key and its carrier still free. The winner plays
/// that key, and follows that link from then on. Other cells no longer matter.
pub fn or(board: &Board, threats: &[(Vertex, Link)], extra: Set) -> Result<Link, String> {
    let ends = threats.first().ok_or("there is no threat")?.1.ends;
    let mut stones = extra;
    for &(key, link) in threats {
        require(link.ends == ends, || "the threats have different ends".into())?;
        require(!ends.contains(key), || "a key is an end".into())?;
        stones = stones | (link.stones - Set::of([key]));
    }
    let needs = || threats.iter().map(|&(key, link)| (link.carrier | Set::of([key])) - stones);
    let carrier = needs().fold(Set::default(), |all, cells| all | cells);
    let weak = needs().fold(carrier, |common, cells| common & cells);
    require(weak.is_empty(), || format!("every threat needs {}", board.names(weak)))?;
    Ok(Link { ends, stones, carrier })
}

/// Turns `cells` from stones into empty cells, since the winner has captured them.
///
/// The winner follows `link` as if they were stones. A move among them is answered among them, so
/// that whatever the loser gets there is useless.
pub fn capture(board: &Board, link: Link, cells: Set) -> Result<Link, String> {
    require((cells & link.ends).is_empty(), || "an end cannot be captured".into())?;
    // Those that the link does not have as stones are extra stones to it.
    let (stones, carrier) = (link.stones | cells, link.carrier - cells);
    let is_harmless = |lost| is_useless(board, lost, stones - lost, carrier);
    let holds = second_player_holds(Set::default(), cells, &is_harmless);
    require(holds, || format!("the winner does not capture {}", board.names(cells)))?;
    Ok(Link { ends: link.ends, stones: stones - cells, carrier: carrier | cells })
}

/// Gives `cells` to the loser, since the winner could get nothing from them.
///
/// The winner follows `link`, and only imagines each move among these cells, with the loser's
/// answer there, to which `link` gives the next reply. Cells that are open at the end are imagined
/// to be played out, which gives the loser's local strategy at worst an extra move. What the winner
/// then has there is useless, so the real chain does without it.
pub fn concede(board: &Board, link: Link, cells: Set) -> Result<Link, String> {
    require((cells & link.ends).is_empty(), || "an end cannot be conceded".into())?;
    let (stones, carrier) = (link.stones - cells, link.carrier - cells);
    let is_harmless = |imagined| is_useless(board, imagined, stones, carrier);
    let holds = second_player_holds(cells & link.stones, cells & link.carrier, &is_harmless);
    require(holds, || format!("the winner may need {}", board.names(cells)))?;
    Ok(Link { ends: link.ends, stones, carrier })
}

/// A half turn maps the board onto itself, and the winner's edges onto each other.
pub fn turn(board: &Board, link: Link) -> Link {
    let [ends, stones, carrier] = [link.ends, link.stones, link.carrier].map(|it| board.turned(it));
    Link { ends, stones, carrier }
}

/// A local game on the `open` cells, in which the first player has `taken` some already. This tells
/// whether the second player can see to it that all the first player gets `is_harmless`.
///
/// Any part of a useless set is useless. So no search is needed if all the cells together are.
fn second_player_holds(taken: Set, open: Set, is_harmless: &impl Fn(Set) -> bool) -> bool {
    let has_answer = |first: Vertex| {
        let (taken, open) = (taken | Set::of([first]), open - Set::of([first]));
        open.iter().any(|answer| second_player_holds(taken, open - Set::of([answer]), is_harmless))
    };
    is_harmless(taken | open)
        || (2..=MAX_LOCAL_CELLS).contains(&open.iter().count()) && open.iter().all(has_answer)
}

/// Whether any chain of the winner could go round `cells`, given the `stones`, and whichever cells
/// of `carrier` the winner has. The chain's ends are not among `cells`.
///
/// A chain enters a connected part of `cells` from one neighbour, and leaves it to another. That
/// stretch can be replaced if those two touch, or if stones and edges join them.
fn is_useless(board: &Board, mut cells: Set, stones: Set, carrier: Set) -> bool {
    let solid = stones | board.edges();
    while let Some(first) = cells.first() {
        let part = board.flood(Set::of([first]), cells);
        let neighbours = board.around(part) & (solid | carrier);
        let mut unchecked = neighbours;
        while let Some(from) = unchecked.first() {
            let group = board.flood(Set::of([from]), solid);
            if !(neighbours - board.around(group)).is_empty() {
                return false;
            }
            // From one stone of a group, the flood is the same as from any other.
            unchecked = unchecked - if solid.contains(from) { group } else { Set::of([from]) };
        }
        cells = cells - part;
    }
    true
}

pub fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}
