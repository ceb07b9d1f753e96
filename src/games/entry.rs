//! What a game's folder hands to the registry.

use std::sync::Arc;

use crate::engine::Registered;
use crate::model::{AnyGame, Game, Schema};

pub(crate) struct GameEntry {
    pub game: Arc<dyn AnyGame>,
    #[cfg(feature = "report")]
    pub report: Option<&'static crate::report::GameReport>,
    /// The files of its folder `page/`, which draws its board in the workbench, as `(name, text)`.
    pub page: &'static [(&'static str, &'static str)],
}

impl GameEntry {
    pub(super) fn of<G: Game<Definition = ()>>(schema: &Arc<Schema>) -> Self {
        Self {
            game: Arc::new(Registered::<G> {
                schema: schema.clone(),
                definition: (),
            }),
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
