//! Parameters whose value is one of a few words.

/// Declares an enum that is both a parameter and a command-line value.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$help:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        pub enum $name {
            $($(#[$help])* #[cfg_attr(feature = "cli", value(name = $word))] $variant,)*
        }

        impl $crate::params::ParamValue for $name {
            type Range = ();
            const WIDGET: &'static str = concat!("list", $("/", $word),*);

            fn read(word: &str, (): &()) -> Option<Self> {
                match word.to_ascii_lowercase().as_str() {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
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

pub(crate) use choice;
