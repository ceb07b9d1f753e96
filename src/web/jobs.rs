//! Runs each question on a thread of its own, and streams its answers as lines of JSON.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value as Json, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::problem::problem_json;
use crate::api::{CancelToken, Job, Progress, Result};

/// A job beyond these limits is refused, so nothing ever waits in a queue.
const MOST_BRIEF_JOBS: usize = 8;
/// Each job holds a connection, and a browser opens six to one host, in all its tabs together. This
/// leaves one free.
const MOST_LASTING_JOBS: usize = 5;
const BUSY: &str =
    "Waiting for other jobs to end, in this tab or in others. Stop one to make room.\n";
const PROGRESS_EVERY: Duration = Duration::from_millis(150);
/// That of a main thread, which the parsers' limits on nesting assume.
const STACK_BYTES: usize = 8 << 20;

pub(super) type Refusal = (StatusCode, String);

/// How long a job may hold its connection.
#[derive(Clone, Copy)]
pub(super) enum Length {
    /// It ends within seconds, whatever the settings are.
    Brief,
    /// It plays the scenario's games for a screen that is on show.
    Live,
    /// The user started it, and it may take hours. It leaves room for one live job.
    Task,
}

pub(super) struct Jobs {
    brief: Arc<Semaphore>,
    lasting: Arc<Semaphore>,
}

/// The way back to the page that asked.
pub(super) struct Reply {
    lines: mpsc::Sender<String>,
    pub cancel: CancelToken,
}

/// The response holds one. It is dropped when the page stops listening: a newer question, or a
/// closed tab.
struct CancelOnDrop(CancelToken);

impl Jobs {
    pub fn new() -> Self {
        Self {
            brief: Arc::new(Semaphore::new(MOST_BRIEF_JOBS)),
            lasting: Arc::new(Semaphore::new(MOST_LASTING_JOBS)),
        }
    }

    pub fn running(&self) -> usize {
        MOST_BRIEF_JOBS + MOST_LASTING_JOBS
            - self.brief.available_permits()
            - self.lasting.available_permits()
    }

    fn admit(&self, length: Length) -> Option<OwnedSemaphorePermit> {
        let room = match length {
            Length::Brief => &self.brief,
            Length::Task if self.lasting.available_permits() <= 1 => return None,
            Length::Task | Length::Live => &self.lasting,
        };
        room.clone().try_acquire_owned().ok()
    }

    pub fn start(
        &self,
        length: Length,
        work: impl FnOnce(&Reply) -> Result<()> + Send + 'static,
    ) -> Result<Response, Refusal> {
        let permit = self
            .admit(length)
            .ok_or((StatusCode::TOO_MANY_REQUESTS, BUSY.into()))?;
        // With room for only two lines, a page that reads slowly holds the job back, and nothing
        // piles up.
        let (lines, sent) = mpsc::channel(2);
        let reply = Reply {
            lines,
            cancel: CancelToken::new(),
        };
        let listener = CancelOnDrop(reply.cancel.clone());
        let job = move || {
            work(&reply)
                .unwrap_or_else(|error| reply.send(&json!({"problem": problem_json(&error)})));
            drop(permit);
        };
        let started = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(job);
        started.map_err(|error| {
            (
                StatusCode::SERVICE_UNAVAILABLE,
                format!("The job cannot start: {error}.\n"),
            )
        })?;
        let body =
            Body::from_stream(ReceiverStream::new(sent).map(move |line| listener.pass(line)));
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
    }
}

impl Reply {
    pub fn answer(&self, answer: Json) {
        self.send(&Json::from_iter([("answer", answer)]));
    }

    /// The job, telling the page how far it is.
    pub fn with_progress(&self, job: Job) -> Job {
        let (lines, told) = (self.lines.clone(), Mutex::new(Instant::now()));
        job.cancel_with(&self.cancel)
            .observe(move |progress: &Progress| {
                let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
                if told.elapsed() >= PROGRESS_EVERY {
                    *told = Instant::now();
                    let progress =
                        json!({"played": progress.played(), "expected": progress.expected()});
                    // The games do not wait for this one.
                    _ = lines.try_send(format!("{}\n", json!({"progress": progress})));
                }
            })
    }

    fn send(&self, message: &Json) {
        // It fails only if the page has gone, which has cancelled the job.
        _ = self.lines.blocking_send(format!("{message}\n"));
    }
}

impl CancelOnDrop {
    #[expect(clippy::unnecessary_wraps, reason = "a body is a stream of results")]
    fn pass(&self, line: String) -> Result<String, Infallible> {
        Ok(line)
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
