//! Every setting, one line each. The line gives the field, the GTP view and the manual's row.
//!
//! Groups and keys keep MoHex's names where the meaning is the same.

mod choice;
mod ignored;
mod value;

use std::time::Duration;

pub use choice::{Evaluation, Evaluator, MoveOrder, Player};
pub use ignored::{IGNORED, is_ignored};
use value::Value;

/// The highest `level`.
pub(crate) const FULL_STRENGTH: u64 = 10;
/// The most threads that a setting or a flag may ask for.
pub(crate) const MAX_THREADS: u64 = 256;

/// Why a setting was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// No setting has this group and key.
    #[error("unknown parameter '{key}' in {group}")]
    Unknown {
        /// The group, such as `param_mohex`.
        group: String,
        /// The key that was not found.
        key: String,
    },
    /// The value is of the wrong kind or out of range.
    #[error("{key} must be {expected}, not '{value}'")]
    BadValue {
        /// The setting's key.
        key: String,
        /// The value as it was given.
        value: String,
        /// What the setting accepts.
        expected: String,
    },
}

/// One row of the table of settings.
pub(crate) struct Param {
    pub group: &'static str,
    pub key: &'static str,
    pub doc: &'static str,
    /// HexGui's name for the control that edits it: `bool`, `string` or `list/a/b`.
    pub widget: &'static str,
    pub expected: fn() -> String,
    pub get: fn(&Settings) -> String,
    set: fn(&mut Settings, &str) -> Option<()>,
}

macro_rules! settings {
    ($($group:ident { $($key:ident: $kind:ty = $default:expr, $range:expr, $doc:literal;)* })*) => {
        /// The engine's settings, under the names that GTP's `param_*` commands use.
        ///
        /// ```
        /// let mut settings = toluene::engine::Settings::default();
        /// settings.set("param_mohex", "max_time", "0.5")?;
        /// assert_eq!(settings.get("param_mohex", "max_time")?, "0.5");
        /// # Ok::<(), toluene::engine::SettingError>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $($(pub(crate) $key: $kind,)*)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($key: $default,)*)* }
            }
        }

        pub(crate) static PARAMS: &[Param] = &[$($(Param {
            group: stringify!($group),
            key: stringify!($key),
            doc: $doc,
            widget: <$kind>::WIDGET,
            expected: || <$kind>::expected(&$range),
            get: |settings| settings.$key.show(),
            set: |settings, word| {
                settings.$key = <$kind>::read(word, &$range)?;
                Some(())
            },
        },)*)*];
    };
}

#[rustfmt::skip]
settings! {
    param_game {
        allow_swap: bool = false, (), "Play by the swap rule: swap when it is better, and open with an even move.";
        game_time: f64 = 1800.0, 0.0..=1e9, "Seconds on each clock at the start of a game.";
        on_little_golem: bool = false, (), "Spell the engine's swap `swap`, not `swap-pieces`.";
        player: Player = Player::Mcts, (), "The search that chooses moves. For `alphabeta`, `max_games` counts the positions analysed.";
    }
    param_alphabeta {
        evaluation: Evaluation = Evaluation::Resistance, (), "What the classical player makes of a position.";
        max_depth: u64 = 361, 1..=361, "The most moves that it looks ahead.";
        ply_width: u64 = 12, 1..=361, "The moves that it tries in a position, not counting those proved to lose.";
    }
    param_book {
        use_book: bool = true, (), "Play from the opening book.";
        book_margin: f64 = 0.01, 0.0..=1.0, "Book moves within this win rate of the best are chosen at random.";
        book_work_per_second: f64 = 1000.0, 0.0..=1e9, "The simulations that a book estimate must rest on, for each second and thread of the search that it replaces.";
    }
    param_mohex {
        level: u64 = FULL_STRENGTH, 1..=FULL_STRENGTH, "The strength of play, from nearly random to full. Analysis is always at full strength.";
        evaluator: Evaluator = Evaluator::Network, (), "What values a leaf of the tree.";
        max_time: f64 = 10.0, 0.0..=1e9, "Seconds for a move, the whole command included.";
        max_games: u64 = 99_999_999, 1..=u64::MAX, "Simulations for a move.";
        use_time_management: bool = false, (), "Take each move's time from the clock, not from `max_time`.";
        lag: f64 = 0.005, 0.0..=1e3, "The least seconds that a move costs on the clock beyond the engine's own time. A higher cost is learned.";
        split_time_evenly: bool = false, (), "Give each move an equal share of the clock, whatever the position.";
        ponder: bool = false, (), "Think on the opponent's time, after each `genmove`.";
        max_memory: u64 = 2_000_000_000, 1 << 20..=1 << 36, "Bytes for the tree and the network's cache. They are committed only as they are used.";
        num_threads: u64 = 1, 1..=MAX_THREADS, "Search threads.";
        reuse_subtree: bool = true, (), "Start from what the last search learned about the position.";
        use_livegfx: bool = false, (), "Send live graphics to HexGui during a search.";
        resign_threshold: f64 = 0.0, 0.0..=0.5, "Resign when the win rate falls below this; 0 plays on until a chain is complete.";
        puct_constant: f64 = 0.45, 0.0..=10.0, "Network: weight of exploration.";
        puct_growth: f64 = 0.2, 0.0..=10.0, "Network: what that weight gains with the logarithm of a node's visits.";
        first_play_penalty: f64 = 0.06, 0.0..=1.0, "Network: how far below its parent's win rate an untried move starts.";
        policy_temperature: f64 = 1.0, 0.1..=10.0, "Network: above 1 flattens the priors.";
        root_temperature: f64 = 1.5, 0.1..=10.0, "Network: multiplies that temperature at the root, where a missed move costs most.";
        value_focus: f64 = 3.0, 0.0..=20.0, "Network: how much more a node's mean heeds its better moves; 0 goes by visits alone.";
        analysis_threshold: u64 = 500, 1..=u64::MAX, "Network: visits at which a node is analysed, and gets every move worth considering.";
        use_rave: bool = true, (), "Playouts: blend all-moves-as-first (AMAF) statistics into selection.";
        use_bridge_reply: bool = true, (), "Playouts: answer intrusions into bridges.";
        virtual_loss: bool = true, (), "Count simulations in flight as losses, so that threads spread out.";
        expand_threshold: u64 = 12, 0..=u64::MAX, "Playouts: visits at which a leaf gets children; 0 counts as 1.";
        uct_bias_constant: f64 = 0.18, 0.0..=10.0, "Playouts: weight of exploration.";
        progressive_bias: f64 = 1.3, 0.0..=100.0, "Playouts: weight of the prior, which fades with the root of a move's visits.";
        rave_weight_initial: f64 = 0.7, 0.001..=1000.0, "Playouts: the visits that one AMAF playout is worth at first.";
        rave_weight_final: f64 = 1100.0, 1.0..=1e9, "Playouts: the most visits that all AMAF playouts together are worth.";
        knowledge_threshold: u64 = 250, 0..=u64::MAX, "Playouts: visits at which a node is analysed. Under either evaluator, 0 turns knowledge and the solver off.";
        solver_threshold: u64 = 2000, 0..=u64::MAX, "Visits at which the solver first tries a node, as it does again at each doubling; 0 turns that off.";
        solver_budget: u64 = 3, 1..=u64::MAX, "Positions that the solver may analyse on its first try at a node; doubled at each later one.";
        use_parallel_solver: bool = false, (), "Give the root a solver thread beside the search threads.";
        solver_max_moves: u64 = 12, 1..=361, "The solver tries a node only if knowledge leaves it at most this many moves.";
    }
    param_dfpn {
        timelimit: f64 = 0.0, 0.0..=1e9, "Seconds for a solve; 0 sets no limit.";
        use_guifx: bool = false, (), "Send live graphics to HexGui during a solve.";
        threads: u64 = 1, 1..=MAX_THREADS, "Solver threads.";
        tt_size: u64 = 1 << 21, 16..=1 << 32, "The most entries in the solver's table. Memory is taken as it fills.";
        move_order: MoveOrder = MoveOrder::Network, (), "What orders the moves. It changes the effort, never the result.";
        epsilon: f64 = 0.25, 0.0..=100.0, "How far past the second-best move's number the search stays with the best.";
        widening_base: u64 = 1, 1..=361, "Moves that the search is always focused on.";
        widening_factor: f64 = 0.25, 0.0..=1.0, "Resistance: the share of the live moves that is added to them.";
        network_widening: f64 = 0.5, 0.0..=1.0, "Network: the same share, or twice the win rate if that is less.";
        lemmas: u64 = 8192, 0..=1 << 16, "Recent proofs of each player that are tried as patterns on new positions.";
        thread_work: u64 = 200, 1..=1 << 32, "Positions that a thread analyses before it looks for a new job.";
    }
}

impl Settings {
    /// The value of a setting, as GTP lists it.
    ///
    /// # Errors
    /// There is no such setting.
    pub fn get(&self, group: &str, key: &str) -> Result<String, SettingError> {
        Ok((find(group, key)?.get)(self))
    }

    pub(crate) fn uses_knowledge(&self) -> bool {
        self.knowledge_threshold > 0
    }

    /// The time that a solve may take.
    pub(crate) fn solve_time(&self) -> Duration {
        if self.timelimit > 0.0 { Duration::from_secs_f64(self.timelimit) } else { Duration::MAX }
    }

    /// Changes a setting.
    ///
    /// # Errors
    /// There is no such setting, or it does not take `value`. Nothing is changed.
    pub fn set(&mut self, group: &str, key: &str, value: &str) -> Result<(), SettingError> {
        let param = find(group, key)?;
        (param.set)(self, value).ok_or_else(|| SettingError::BadValue {
            key: key.to_owned(),
            value: value.to_owned(),
            expected: (param.expected)(),
        })
    }
}

fn find(group: &str, key: &str) -> Result<&'static Param, SettingError> {
    let param = PARAMS.iter().find(|param| param.group == group && param.key == key);
    param.ok_or_else(|| SettingError::Unknown { group: group.to_owned(), key: key.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_accepted_as_it_is_listed() {
        let mut settings = Settings::default();
        for param in PARAMS {
            let listed = (param.get)(&settings);
            settings.set(param.group, param.key, &listed).unwrap();
            assert!(!ignored::is_ignored(param.group, param.key), "{}", param.key);
        }
        assert_eq!(settings, Settings::default());
    }

    #[test]
    fn a_bad_value_is_quoted_and_changes_nothing() {
        let mut settings = Settings::default();
        for (key, value) in [("max_time", "-1"), ("max_time", "nan"), ("use_rave", "2")] {
            let error = settings.set("param_mohex", key, value).unwrap_err().to_string();
            assert!(error.contains(&format!("'{value}'")), "{error}");
        }
        assert_eq!(settings, Settings::default());
    }
}
