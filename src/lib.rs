//! A fast balance simulator for tabletop games.

mod document;
mod error;
mod script;
mod stats;
