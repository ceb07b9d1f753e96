//! What a game's folder hands to the registry.

use std::marker::PhantomData;

use crate::engine::Registered;
use crate::model::{AnyGame, Game};

pub(crate) struct Entry {
    pub game: &'static dyn AnyGame,
    #[cfg(feature = "report")]
    pub report: Option<&'static crate::report::GameReport>,
}

impl Entry {
    pub(super) const fn of<G: Game>() -> Self {
        Self {
            game: &Registered::<G>(PhantomData),
            #[cfg(feature = "report")]
            report: None,
        }
    }
}
