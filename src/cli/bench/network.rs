//! The time of one evaluation, inputs included, on each kernel that this processor has.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::board::{Board, Color, Size};
use crate::cli::network::NetworkArg;
use crate::net::{Inference, Kernel};

const POSITIONS: usize = 50;
const TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// The boards to time
    #[arg(long, value_name = "SIZES", default_value = "8,11,13,19", value_delimiter = ',')]
    sizes: Vec<Size>,
    #[command(flatten)]
    network: NetworkArg,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let network = args.network.load()?;
    let (channels, blocks) = network.shape();
    writeln!(
        io::stdout(),
        "{channels} channels, {blocks} blocks; microseconds for an evaluation, as a median"
    )?;
    for &size in &args.sizes {
        let boards = quarter_full_boards(size);
        for kernel in Kernel::available() {
            let mut inference = Inference::new(kernel);
            let (started, mut times) = (Instant::now(), Vec::new());
            for board in boards.iter().cycle().take_while(|_| started.elapsed() < TIME) {
                let before = Instant::now();
                black_box(inference.evaluate(&network, board, Color::Black, false));
                times.push(before.elapsed().as_secs_f64());
            }
            let median = super::median(times) * 1e6;
            writeln!(io::stdout(), "{:>5} {:<12} {median:8.1}", size.to_string(), kernel.name())?;
        }
    }
    Ok(())
}

fn quarter_full_boards(size: Size) -> Vec<Board> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut add = |board: Board, &color: &Color| {
        board.empty_cells().iter().choose(&mut rng).map_or(board, |cell| board.with(color, cell))
    };
    let colors = Color::BOTH.iter().cycle().take(size.area() / 4);
    (0..POSITIONS).map(|_| colors.clone().fold(Board::new(size), &mut add)).collect()
}
