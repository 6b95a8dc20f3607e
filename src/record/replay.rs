//! From a tree to a game: its main line is played, and so checked.

use std::sync::Arc;

use super::Record;
use super::fault::Fault;
use super::merge::{Source, comment_property};
use super::read::{Parsed, Reading};
use super::tree::{Node, Tree};
use crate::board::{Board, Color, Game, IllegalMove, Move, Size};

/// Plays the whole line, and keeps the game as it stood after `wanted` moves, or at the cursor.
pub fn main_line<'a>(
    parsed: Parsed<'_>,
    text: &'a str,
    wanted: Option<usize>,
) -> Result<Reading, Fault<'a>> {
    let Parsed { tree, cursor, is_sgf, .. } = parsed;
    let moves: Vec<_> = tree.main_line().filter(|&node| tree[node].action.is_some()).collect();
    let (mut replay, mut played, mut kept) = (Replay::new(tree.size), 0, None);
    for number in tree.main_line() {
        let node = &tree[number];
        if let Some((color, action)) = node.action {
            if wanted.or(cursor) == Some(played) {
                kept = Some(replay.clone().before(color, action));
            }
            played += 1;
        }
        replay.enter(&tree, number, is_sgf).map_err(|why| {
            let illegal = if is_sgf { "" } else { "illegal " };
            let which = node.action.map(|_| format!("{illegal}move {played}: "));
            Fault::at(&text[node.place..], format!("{}{why}", which.unwrap_or_default()))
        })?;
    }
    replay.settle_turn();
    let folded = played - replay.game.moves().len();
    if folded > 0 {
        log::warn!("a later node sets up the position, so the {folded} moves before it are stones");
    }
    if let (None, Some(cursor), true) = (wanted, cursor, kept.is_some()) {
        log::warn!("the link is read to its cursor, after move {cursor} of {played}");
    }
    let result = if kept.is_some() { String::new() } else { result(&tree, moves.last().copied()) };
    let (root, Replay { game, start, .. }) = (&tree[Tree::ROOT], kept.unwrap_or(replay));
    let [black, white, comment] = ["PB", "PW", comment_property(root)].map(|name| root.text(name));
    let source = Source { tree, start, game: game.clone(), result: result.clone(), part_of: None };
    let record = Record { game, black, white, result, comment, source: Some(Arc::new(source)) };
    Ok(Reading { record, moves: played, left_out: None })
}

fn result(tree: &Tree, last_move: Option<usize>) -> String {
    let mut result = tree[Tree::ROOT].text("RE");
    if let "B" | "W" = result.as_str() {
        result.push('+');
    }
    if let Some(&Node { action: Some((loser, _)), is_forfeit: true, .. }) =
        last_move.map(|node| &tree[node])
    {
        add_reason(&mut result, loser, "Forfeit");
    }
    result
}

/// Completes a result that says less than the last move does. Any other is kept.
pub fn add_reason(result: &mut String, loser: Color, reason: &str) {
    let bare = format!("{}+", (!loser).letter());
    if ["", "?", &bare].contains(&result.as_str()) {
        *result = bare + reason;
    }
}

/// A game that follows one line of a tree, node by node.
#[derive(Clone)]
pub struct Replay {
    pub game: Game,
    /// The node that has the game's starting position.
    start: usize,
    /// A node since the last move that names the player to move. A later move makes it moot.
    turn: Option<(usize, Color)>,
    has_just_swapped: bool,
    /// Who makes the next move on this line, once that has been looked up. It is kept so that a long
    /// run of set-up nodes is searched only once.
    #[expect(clippy::option_option, reason = "the line may have no move left")]
    next_move: Option<Option<Color>>,
}

impl Replay {
    pub fn new(size: Size) -> Self {
        let game = Game::new(size);
        Self { game, start: Tree::ROOT, turn: None, has_just_swapped: false, next_move: None }
    }

    /// Goes on to the node `number`, which is a child of the last.
    pub fn enter(&mut self, tree: &Tree, number: usize, is_sgf: bool) -> Result<(), IllegalMove> {
        let node = &tree[number];
        if tree[node.parent].children.first() != Some(&number) {
            self.next_move = None;
        }
        if !node.stones.is_empty() {
            let find =
                || tree.line_from(number).find_map(|later| tree[later].action).map(|it| it.0);
            let next_mover = *self.next_move.get_or_insert_with(find);
            self.set_up(number, node, next_mover)?;
            self.has_just_swapped = false;
        }
        if let Some((color, action)) = node.action {
            self.play(number, color, action, is_sgf && !self.has_just_swapped)?;
            (self.has_just_swapped, self.next_move) = (action.is_swap(), None);
        }
        if let Some(color) = node.turn {
            self.give_turn(number, color);
        }
        Ok(())
    }

    pub fn to_move(&self) -> Color {
        self.turn.map_or(self.game.to_move(), |(_, color)| color)
    }

    /// A `Game` has only moves after its start, so any other change begins a new one.
    fn restart(&mut self, start: usize, board: Board, mover: Color) {
        (self.game, self.start, self.turn) = (Game::from_setup(board, mover), start, None);
    }

    fn set_up(
        &mut self,
        number: usize,
        node: &Node,
        next_mover: Option<Color>,
    ) -> Result<(), IllegalMove> {
        let mut board = *self.game.board();
        for &(cell, color) in &node.stones {
            if !board.size().contains(cell) {
                return Err(IllegalMove::OffBoard(cell, board.size()));
            }
            board.erase(cell);
            board = color.map_or(board, |color| board.with(color, cell));
        }
        let unchanged = (board == *self.game.board()).then(|| self.game.to_move());
        self.restart(number, board, unchanged.or(next_mover).unwrap_or(board.next_by_count()));
        Ok(())
    }

    /// With `may_swap_freely`, either colour may swap a lone stone, as in HexGui.
    fn play(
        &mut self,
        number: usize,
        color: Color,
        action: Move,
        may_swap_freely: bool,
    ) -> Result<(), IllegalMove> {
        if action == Move::Resign {
            self.settle_turn();
        }
        self.turn = None;
        let board = *self.game.board();
        let is_free = may_swap_freely && board.occupied().len() == 1 && !self.game.can_swap(color);
        match action {
            Move::SwapPieces if is_free => self.restart(number, board.transposed(), !color),
            Move::SwapSides if is_free => self.restart(number, board, color),
            _ => self.game.play(color, action)?,
        }
        Ok(())
    }

    fn give_turn(&mut self, number: usize, color: Color) {
        self.turn = Some((number, color));
        // After a swap of pieces, `Game` would take a second move for a sign of the other swap.
        if let None | Some((_, Move::SwapPieces)) = self.game.moves().last() {
            self.settle_turn();
        }
    }

    pub fn settle_turn(&mut self) {
        if let Some((number, color)) = self.turn.filter(|turn| turn.1 != self.game.to_move()) {
            self.restart(number, *self.game.board(), color);
        }
    }

    /// The game as it stands before this move.
    fn before(mut self, color: Color, action: Move) -> Self {
        if self.game.moves().is_empty() && action != Move::Resign {
            self.restart(self.start, *self.game.board(), color);
        }
        self.settle_turn();
        self
    }
}
