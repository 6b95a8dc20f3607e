//! How a module declares its parameters.
//!
//! Each module has a small struct of its own, made by [`params!`] with one line for each field. That
//! line gives the field, its default, its range and its description. `engine::Settings` holds all
//! the structs, and shows each field to GTP under the field's name.

mod choice;
mod value;

pub(crate) use choice::choice;
pub use value::ParamValue;

/// What the manual and GTP say about one parameter.
pub struct Param {
    pub key: &'static str,
    pub doc: &'static str,
    /// HexGui's name for the control that edits it: `bool`, `string` or `list/a/b`.
    pub widget: &'static str,
    /// The values that it takes, in words.
    pub expected: fn() -> String,
}

/// A struct of parameters, read and written as text.
pub trait Params {
    fn list(&self) -> &'static [Param];

    /// None if there is no such key.
    fn get(&self, key: &str) -> Option<String>;

    /// None, with nothing changed, if there is no such key or it does not take `word`.
    fn set(&mut self, key: &str, word: &str) -> Option<()>;
}

/// Declares a struct of parameters. Each line is `key: type = default, range, "description";`.
macro_rules! params {
    ($(#[$about:meta])* $name:ident {
        $($key:ident: $kind:ty = $default:expr, $range:expr, $doc:literal;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(clippy::struct_field_names, reason = "the fields have their GTP names")]
        pub struct $name {
            $(#[doc = $doc] pub $key: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $crate::params::Params for $name {
            fn list(&self) -> &'static [$crate::params::Param] {
                use $crate::params::{Param, ParamValue};
                const LIST: &[Param] = &[$(Param {
                    key: stringify!($key),
                    doc: $doc,
                    widget: <$kind>::WIDGET,
                    expected: || <$kind>::expected(&$range),
                },)*];
                LIST
            }

            fn get(&self, key: &str) -> Option<String> {
                match key {
                    $(stringify!($key) => Some($crate::params::ParamValue::show(&self.$key)),)*
                    _ => None,
                }
            }

            fn set(&mut self, key: &str, word: &str) -> Option<()> {
                match key {
                    $(stringify!($key) => self.$key = $crate::params::ParamValue::read(word, &$range)?,)*
                    _ => return None,
                }
                Some(())
            }
        }
    };
}

pub(crate) use params;
