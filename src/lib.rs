//! A fast balance simulator for tabletop games.

mod document;
mod error;
mod experiment;
mod games;
mod random;
mod render;
mod scenario;
mod script;
mod stats;
mod vector;
