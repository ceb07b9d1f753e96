//! What a game's folder hands to the registry.

use std::marker::PhantomData;

use crate::engine::Registered;
use crate::model::{AnyGame, Game};

pub(crate) struct Entry {
    pub game: &'static dyn AnyGame,
    #[cfg(feature = "report")]
    pub report: Option<&'static crate::report::GameReport>,
    /// The files of its folder `page/`, which draws its board in the workbench, as `(name, text)`.
    pub page: &'static [(&'static str, &'static str)],
}

impl Entry {
    pub(super) const fn of<G: Game>() -> Self {
        Self {
            game: &Registered::<G>(PhantomData),
            #[cfg(feature = "report")]
            report: None,
            page: &[],
        }
    }
}

/// Embeds these files of the folder `page/` beside the calling file.
macro_rules! page {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}
pub(super) use page;
