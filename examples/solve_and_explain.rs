//! Proves every first move of 5x5, and explains why the centre wins.

use std::error::Error;

use toluene::board::{Board, Color, Size};
use toluene::engine::Settings;
use toluene::solver::{SolveRequest, Solver};
use toluene::study::{ExplainRequest, Explanation};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut solver, mut board) = (Solver::new(&Settings::default()), Board::new(Size::square(5)?));
    let moves = solver.winning_moves(&board, Color::Black, SolveRequest::new());
    println!("Black wins by {}\n", moves.winning);

    board.place(Color::Black, "c3".parse()?)?;
    let why = Explanation::new(&mut solver, &board, Color::White, &ExplainRequest::new())?;
    print!("{}", why.text(false));
    Ok(())
}
