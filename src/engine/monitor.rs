//! Counts the games that a job has played, and reports them to the job's progress callback (its
//! `Observer`).

use std::sync::{Mutex, PoisonError};

use crate::request::{Observer, Progress};
use crate::vector::Engine;

/// Holds a job's progress and cost, and its progress callback. All the clones of the job's `Runner`
/// share one monitor.
pub(super) struct Monitor {
    pub observer: Option<Observer>,
    state: Mutex<(Progress, Usage)>,
}

/// The computing that a job has used: its games, its threads and its engine.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Usage {
    pub games: u64,
    /// The games that strategies simulated to their end while searching ahead for a decision.
    pub playouts: u64,
    pub threads: usize,
    /// The engine that played the job's first games, or `None` before any game is played.
    pub engine: Option<Engine>,
    /// Whether the games are those of a game file, whose compiled code takes the place of an
    /// engine.
    pub plays_game_file: bool,
}

impl Monitor {
    pub fn new(observer: Option<Observer>, threads: usize) -> Self {
        Self {
            observer,
            state: Mutex::new((
                Progress::default(),
                Usage {
                    threads,
                    ..Usage::default()
                },
            )),
        }
    }

    pub fn usage(&self) -> Usage {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).1
    }

    /// Applies `change` to the job's progress and usage, and then calls the progress callback. The
    /// lock is held during the call, so that the callback sees the changes in order.
    pub fn update(&self, change: impl FnOnce(&mut Progress, &mut Usage)) {
        let (progress, usage) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        change(progress, usage);
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }
}
