//! Opening books: `toluene book` as a user runs it, and the player's use of the shipped ones.

mod commands;
mod playing;
