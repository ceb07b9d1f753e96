//! The games. Each built-in one is a folder, and a line in [`GAMES`]. The folder `file` makes a
//! game of a game file.

mod entry;
#[cfg(feature = "python")]
mod file;
mod irps;
mod pig;
mod prelude;
mod raptor;

use std::sync::LazyLock;

pub(crate) use self::entry::GameEntry;
use crate::model::Registry;

#[rustfmt::skip]
pub(crate) static GAMES: LazyLock<Vec<GameEntry>> = LazyLock::new(|| vec![
    irps::entry(),
    raptor::entry(),
    pig::entry(),
]);

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let built_in = GAMES.iter().map(|entry| entry.game.clone()).collect();
    #[cfg(feature = "python")]
    return Registry::new(built_in, Some(file::load));
    #[cfg(not(feature = "python"))]
    Registry::new(built_in, None)
});

#[cfg(test)]
pub(crate) fn load(name: &str) -> crate::error::Result<crate::scenario::Scenario> {
    crate::scenario::Scenario::load(name, crate::scenario::Loader::on_disk(&REGISTRY))
}
