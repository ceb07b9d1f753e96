//! Counts what a job has played, and tells its observer.

use std::sync::{Arc, Mutex, PoisonError};

use crate::request::{Observer, Progress};
use crate::stats::{Figure, Figures};
use crate::vector::Engine;

pub(super) struct Monitor {
    observer: Option<Observer>,
    state: Mutex<(Progress, Usage)>,
}

/// What a job has cost.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Usage {
    pub games: u64,
    /// Those of strategies that search.
    pub playouts: u64,
    pub threads: usize,
    /// The engine that played, once any has.
    pub engine: Option<Engine>,
}

impl Monitor {
    pub fn new(observer: Option<Observer>, threads: usize) -> Self {
        Self { observer, state: Mutex::new((Progress::default(), Usage { threads, ..Usage::default() })) }
    }

    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    pub fn usage(&self) -> Usage {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).1
    }

    pub fn played(&self, games: u64, playouts: u64, engine: Engine) {
        self.update(|progress, usage| {
            (usage.games, usage.playouts) = (usage.games + games, usage.playouts + playouts);
            usage.engine.get_or_insert(engine);
            progress.played += games;
        });
    }

    pub fn skip(&self, games: u64) {
        self.update(|progress, _| progress.played += games);
    }

    /// `games` more will be played from now. An outer experiment's larger estimate stands.
    pub fn announce_games(&self, games: u64) {
        self.update(|progress, _| progress.expected = progress.expected.max(progress.played.saturating_add(games)));
    }

    /// Earlier estimates of the same subject stay unless these replace them, so that parts of a job can add their own.
    pub fn publish(&self, subject: String, figures: Figures) {
        self.update(|progress, _| {
            let is_kept = |figure: &&Figure| *progress.subject == subject && figures.find(&figure.name).is_none();
            let kept: Vec<Figure> = progress.estimates.iter().filter(is_kept).cloned().collect();
            (progress.subject, progress.estimates) =
                (subject.into(), Arc::new(kept.into_iter().chain(figures.0).collect()));
        });
    }

    /// The observer is called under the lock, so that it hears of changes in their order.
    fn update(&self, change: impl FnOnce(&mut Progress, &mut Usage)) {
        let (progress, usage) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        change(progress, usage);
        self.observer.iter().for_each(|observer| observer(progress));
    }
}
