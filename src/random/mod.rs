//! Streams, dice and shuffles. Every sampled probability is within 2^-32 of exact.

mod stream;
mod streams;
#[cfg(test)]
mod tests;

pub(crate) use stream::{Chance, GameId, KeyedRng, Purpose, Stream, scaled};
pub(crate) use streams::{Draws, Streams};
