//! All parameters under the names that GTP gives them.
//!
//! Groups and keys keep MoHex's names where the meaning is the same.

use super::params::{
    BookParams, ClockParams, GameParams, LimitParams, PlayParams, SearchParams, SolveParams,
};
use crate::params::{Param, Params};
use crate::search::alphabeta::AlphaBetaParams;
use crate::solver::DfpnParams;

/// The engine's settings, under the names that GTP's `param_*` commands use.
///
/// ```
/// let mut settings = toluene::engine::Settings::default();
/// settings.set("param_mohex", "max_time", "0.5")?;
/// assert_eq!(settings.get("param_mohex", "max_time")?, "0.5");
/// # Ok::<(), toluene::engine::SettingError>(())
/// ```
///
/// The AMX kernel asks the system for larger signal stacks, in the whole process. A program that
/// does not want that says so before its first search or solve:
///
/// ```
/// use toluene::engine::{Engine, Settings};
///
/// let mut settings = Settings::default();
/// settings.set("param_mohex", "kernel", "no-amx")?;
/// let engine = Engine::new(settings, 1);
/// # Ok::<(), toluene::engine::SettingError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub(crate) game: GameParams,
    pub(crate) alphabeta: AlphaBetaParams,
    pub(crate) book: BookParams,
    pub(crate) play: PlayParams,
    pub(crate) limits: LimitParams,
    pub(crate) clock: ClockParams,
    pub(crate) search: SearchParams,
    pub(crate) solve: SolveParams,
    pub(crate) dfpn: DfpnParams,
}

/// Says which structs make up each GTP group.
macro_rules! groups {
    ($($group:ident: $($($field:ident).+),+;)*) => {
        impl Settings {
            fn parts(&self) -> Vec<(&'static str, &dyn Params)> {
                vec![$($((stringify!($group), &self.$($field).+),)+)*]
            }

            fn parts_mut(&mut self) -> Vec<(&'static str, &mut dyn Params)> {
                vec![$($((stringify!($group), &mut self.$($field).+),)+)*]
            }
        }
    };
}

groups! {
    param_game: game;
    param_alphabeta: alphabeta;
    param_book: book;
    param_mohex: play, limits, clock, search.tree, search.cpu, search.network, search.playout, search.solver;
    param_dfpn: solve, dfpn;
}

/// One setting, as GTP and the manual list it.
pub(crate) struct Setting {
    pub group: &'static str,
    pub param: &'static Param,
    pub value: String,
}

/// Why a setting was refused.
///
/// ```
/// let error = toluene::engine::Settings::default().set("param_mohex", "ponder", "2").unwrap_err();
/// assert_eq!(error.to_string(), "ponder must be 0 or 1, not '2'");
/// ```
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

impl Settings {
    /// The value of a setting, as GTP lists it.
    ///
    /// # Errors
    /// There is no such setting.
    pub fn get(&self, group: &str, key: &str) -> Result<String, SettingError> {
        let mut parts = self.parts().into_iter().filter(|part| part.0 == group);
        parts.find_map(|(_, params)| params.get(key)).ok_or_else(|| unknown(group, key))
    }

    /// Changes a setting.
    ///
    /// # Errors
    /// There is no such setting, or it does not take `value`. Nothing is changed.
    pub fn set(&mut self, group: &str, key: &str, value: &str) -> Result<(), SettingError> {
        for (_, params) in self.parts_mut().into_iter().filter(|part| part.0 == group) {
            if let Some(param) = params.list().iter().find(|param| param.key == key) {
                return params.set(key, value).ok_or_else(|| SettingError::BadValue {
                    key: key.to_owned(),
                    value: value.to_owned(),
                    expected: (param.expected)(),
                });
            }
        }
        Err(unknown(group, key))
    }

    /// The group of the setting with this key. No two groups share a key.
    ///
    /// ```
    /// assert_eq!(toluene::engine::Settings::group_of("allow_swap"), Some("param_game"));
    /// ```
    pub fn group_of(key: &str) -> Option<&'static str> {
        Self::default().list().find(|setting| setting.param.key == key).map(|setting| setting.group)
    }

    /// Every setting, group by group.
    pub(crate) fn list(&self) -> impl Iterator<Item = Setting> {
        self.parts().into_iter().flat_map(|(group, params)| {
            let setting = move |param: &'static Param| {
                Some(Setting { group, param, value: params.get(param.key)? })
            };
            params.list().iter().filter_map(setting)
        })
    }

    /// These settings with some changed. `words` are keys of any group, each followed by its value.
    #[cfg(test)]
    pub(crate) fn with(mut self, words: &str) -> Self {
        for [key, value] in words.split_whitespace().collect::<Vec<_>>().as_chunks().0 {
            self.set(Self::group_of(key).unwrap(), key, value).unwrap();
        }
        self
    }
}

fn unknown(group: &str, key: &str) -> SettingError {
    SettingError::Unknown { group: group.to_owned(), key: key.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_accepted_as_it_is_listed_and_no_key_is_used_twice() {
        let (mut settings, mut keys) = (Settings::default(), std::collections::HashSet::new());
        for Setting { group, param, value } in Settings::default().list() {
            settings.set(group, param.key, &value).unwrap();
            assert_eq!(settings.get(group, param.key), Ok(value));
            assert!(keys.insert(param.key), "{}", param.key);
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
