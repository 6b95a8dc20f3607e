//! Settings whose value is one of a few words.

use super::value::Value;

/// An enum that is both a setting and a command-line value.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$help:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
        pub enum $name {
            $($(#[$help])* #[value(name = $word)] $variant,)*
        }

        impl Value for $name {
            type Range = ();
            const WIDGET: &'static str = concat!("list", $("/", $word),*);

            fn read(word: &str, (): &()) -> Option<Self> {
                clap::ValueEnum::from_str(word, true).ok()
            }

            fn show(&self) -> String {
                match self { $(Self::$variant => $word,)* }.to_owned()
            }

            fn expected((): &()) -> String {
                [$($word),*].join(" or ")
            }
        }
    };
}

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
    /// What the classical player makes of a position.
    Evaluation {
        /// Electrical resistance over virtual connections, as in Hexy, Six and Wolve
        Resistance = "resistance",
        /// Distance to the edges by second-best neighbours, as in Queenbee
        TwoDistance = "two-distance",
    }
}

choice! {
    /// What values a leaf of the search tree.
    Evaluator {
        Network = "network",
        Playouts = "playouts",
    }
}

choice! {
    /// What orders the solver's moves.
    MoveOrder {
        Network = "network",
        Resistance = "resistance",
    }
}
