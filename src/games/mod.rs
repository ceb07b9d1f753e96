//! The games. Each is a folder, and a line in [`GAMES`].

mod entry;
mod irps;
mod pig;
mod prelude;
mod raptor;

pub(crate) use self::entry::Entry;
use crate::model::Registry;

#[rustfmt::skip]
pub(crate) const GAMES: &[Entry] = &[
    irps::ENTRY,
    raptor::ENTRY,
    pig::ENTRY,
];

pub(crate) const REGISTRY: Registry = Registry(|| GAMES.iter().map(|entry| entry.game).collect());

#[cfg(test)]
pub(crate) fn load(name: &str) -> crate::error::Result<crate::scenario::Scenario> {
    crate::scenario::Scenario::load(name, crate::scenario::Loader::on_disk(REGISTRY))
}
