//! The cost of a fixed amount of work, for catching regressions.

use criterion::{Criterion, Throughput};
use toluene::board::{Board, Color};
use toluene::engine::{Engine, Request, Settings};

fn simulations(criterion: &mut Criterion, evaluator: &str, count: u64) {
    let mut group = criterion.benchmark_group(evaluator);
    group.throughput(Throughput::Elements(count)).sample_size(20);
    for size in ["11", "13", "19"] {
        let mut settings = Settings::default();
        settings.set("param_mohex", "max_games", &count.to_string()).unwrap();
        settings.set("param_mohex", "evaluator", evaluator).unwrap();
        let board = Board::new(size.parse().unwrap());
        group.bench_function(board.size().to_string(), |bencher| {
            bencher.iter(|| {
                // A new engine, because an old one would find every evaluation in its cache.
                Engine::new(settings.clone(), 1).analyze(&board, Color::Black, Request::new())
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    simulations(&mut criterion, "network", 500);
    simulations(&mut criterion, "playouts", 20_000);
    criterion.final_summary();
}
