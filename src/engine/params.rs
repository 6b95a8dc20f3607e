//! The parameters of the engine's own parts. The core's are declared in its modules.

use std::time::Duration;

use super::level::FULL_STRENGTH;
use crate::net::KernelChoice;
use crate::params::{choice, params};
use crate::search::network::NetworkParams;
use crate::search::playout::PlayoutParams;
use crate::search::{EmbeddedSolverParams, TreeProver};
use crate::solver::Dfpn;

/// The most threads that a setting or a flag may ask for.
pub const MAX_THREADS: u64 = 256;

choice! {
    /// The search that chooses moves.
    Player {
        /// Monte Carlo tree search, the strong player
        Mcts = "mcts",
        /// The classical player: alpha-beta search
        AlphaBeta = "alphabeta",
    }
}

choice! {
    /// What values a leaf of the search tree.
    Evaluator {
        Network = "network",
        Playouts = "playouts",
    }
}

params! {
    /// The rules of the game, and who plays it.
    GameParams {
        allow_swap: bool = false, (), "Play by the swap rule: swap when it is better, and open with an even move.";
        game_time: f64 = 1800.0, 0.0..=1e9, "Seconds on each clock at the start of a game.";
        on_little_golem: bool = false, (), "Spell the engine's swap `swap`, not `swap-pieces`.";
        player: Player = Player::Mcts, (), "The search that chooses moves. For `alphabeta`, `max_games` counts the positions analysed.";
    }
}

params! {
    /// When a move is taken from the book.
    BookParams {
        use_book: bool = true, (), "Play from the opening book.";
        book_margin: f64 = 0.01, 0.0..=1.0, "Book moves within this win rate of the best are chosen at random.";
        book_work_per_second: f64 = 1000.0, 0.0..=1e9, "The simulations that a book estimate must rest on, for each second and thread of the search that it replaces.";
    }
}

params! {
    /// What the engine does with its searches.
    PlayParams {
        level: u64 = FULL_STRENGTH, 1..=FULL_STRENGTH, "The strength of play, from nearly random to full. Analysis is always at full strength.";
        ponder: bool = false, (), "Think on the opponent's time, after each `genmove`.";
        use_livegfx: bool = false, (), "Send live graphics to HexGui during a search.";
        resign_threshold: f64 = 0.0, 0.0..=0.5, "Resign when the win rate falls below this; 0 plays on until a chain is complete.";
    }
}

params! {
    /// The limits of a search whose request sets none.
    LimitParams {
        max_time: f64 = 10.0, 0.0..=1e9, "Seconds for a move, the whole command included.";
        max_games: u64 = 99_999_999, 1..=u64::MAX, "Simulations for a move.";
    }
}

params! {
    /// How a move's time is taken from the clock.
    ClockParams {
        use_time_management: bool = false, (), "Take each move's time from the clock, not from `max_time`.";
        lag: f64 = 0.005, 0.0..=1e3, "The least seconds that a move costs on the clock beyond the engine's own time. A higher cost is learned.";
        split_time_evenly: bool = false, (), "Give each move an equal share of the clock, whatever the position.";
    }
}

params! {
    /// Which tree is searched, and how it is kept.
    TreeParams {
        evaluator: Evaluator = Evaluator::Network, (), "What values a leaf of the tree.";
        max_memory: u64 = 2_000_000_000, 1 << 20..=1 << 36, "Bytes for the tree and the network's cache. They are reserved only as they are needed.";
        reuse_subtree: bool = true, (), "Start from what the last search learned about the position.";
        virtual_loss: bool = true, (), "Count simulations in flight as losses, so that threads spread out.";
    }
}

params! {
    /// What a search takes of the processor.
    CpuParams {
        num_threads: u64 = 1, 1..=MAX_THREADS, "Search threads.";
        use_parallel_solver: bool = false, (), "Give the root a solver thread beside the search threads.";
        kernel: KernelChoice = KernelChoice::Fastest, (), "The instructions that run the networks, in the solver too. All give the same results; `no-amx` leaves the state of the process alone.";
    }
}

params! {
    /// How a whole solve is run.
    SolveParams {
        timelimit: f64 = 0.0, 0.0..=1e9, "Seconds for a solve; 0 sets no limit.";
        use_guifx: bool = false, (), "Send live graphics to HexGui during a solve.";
        threads: u64 = 1, 1..=MAX_THREADS, "Solver threads.";
    }
}

/// All that a tree search depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchParams {
    pub tree: TreeParams,
    pub cpu: CpuParams,
    pub network: NetworkParams,
    pub playout: PlayoutParams,
    pub solver: EmbeddedSolverParams,
}

impl SearchParams {
    /// As in MoHex, a `knowledge_threshold` of 0 turns knowledge off, and the solver with it.
    pub fn uses_knowledge(&self) -> bool {
        self.playout.knowledge_threshold > 0
    }

    pub fn prover<'a>(&'a self, solver: &'a Dfpn) -> TreeProver<'a> {
        if self.uses_knowledge() {
            TreeProver::Solver(solver, &self.solver)
        } else {
            TreeProver::Minimax
        }
    }

    /// The same search when it is for a move, and not for an analysis.
    pub fn in_play(mut self) -> Self {
        self.solver.solver_share = self.solver.solver_share_in_play;
        self
    }

    /// The same search without knowledge, the solver or the last tree.
    pub fn without_proofs(mut self) -> Self {
        (self.playout.knowledge_threshold, self.tree.reuse_subtree) = (0, false);
        self
    }

    /// The threads of a search, with the root's solver thread if there is one.
    pub fn threads(&self) -> usize {
        self.cpu.num_threads as usize + usize::from(self.cpu.use_parallel_solver)
    }
}

impl SolveParams {
    /// The time that a solve may take.
    pub fn time(&self) -> Duration {
        if self.timelimit > 0.0 { Duration::from_secs_f64(self.timelimit) } else { Duration::MAX }
    }
}
