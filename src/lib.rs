//! A fast balance simulator for tabletop games.

mod document;
mod error;
mod render;
mod script;
mod stats;
