//! Counts what a job has played, and tells its observer.

use std::sync::{Mutex, PoisonError};

use crate::request::{Observer, Progress};
use crate::vector::Engine;

/// All the runners of one job share a monitor.
pub(super) struct Monitor {
    pub observer: Option<Observer>,
    state: Mutex<(Progress, Usage)>,
}

/// What a job has cost.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Usage {
    pub games: u64,
    /// The games that strategies played out in their searches.
    pub playouts: u64,
    pub threads: usize,
    /// The engine that played, once any has.
    pub engine: Option<Engine>,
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

    /// The observer is called under the lock, so that it hears of changes in their order.
    pub fn update(&self, change: impl FnOnce(&mut Progress, &mut Usage)) {
        let (progress, usage) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        change(progress, usage);
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }
}
