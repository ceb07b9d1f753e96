//! Runs each question on a thread of its own, and streams its answers as lines of JSON.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value as Json, json};
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use crate::api::{CancelToken, Error, Job, Progress, Result};

/// One more is refused, so nothing ever waits in a queue.
const MOST_JOBS: usize = 8;
const PROGRESS_EVERY: Duration = Duration::from_millis(150);
/// That of a main thread, which the parsers' limits on nesting assume.
const STACK_BYTES: usize = 8 << 20;

pub(super) type Refusal = (StatusCode, String);

pub(super) struct Jobs {
    free: Arc<Semaphore>,
    flag_prefix: &'static str,
}

/// The way back to the page that asked.
pub(super) struct Reply {
    lines: mpsc::Sender<String>,
    pub cancel: CancelToken,
}

/// The response holds one. It is dropped when the page stops listening: a newer question, or a closed tab.
struct CancelOnDrop(CancelToken);

impl Jobs {
    pub fn new(flag_prefix: &'static str) -> Self {
        Self { free: Arc::new(Semaphore::new(MOST_JOBS)), flag_prefix }
    }

    pub fn running(&self) -> usize {
        MOST_JOBS - self.free.available_permits()
    }

    pub fn start(&self, work: impl FnOnce(&Reply) -> Result<()> + Send + 'static) -> Result<Response, Refusal> {
        let busy =
            format!("The workbench runs at most {MOST_JOBS} jobs at once. Wait for one, or close another tab.\n");
        let permit = self.free.clone().try_acquire_owned().map_err(|_| (StatusCode::TOO_MANY_REQUESTS, busy))?;
        // With room for only two lines, a page that reads slowly holds the job back, and nothing piles up.
        let ((lines, sent), prefix) = (mpsc::channel(2), self.flag_prefix);
        let reply = Reply { lines, cancel: CancelToken::new() };
        let listener = CancelOnDrop(reply.cancel.clone());
        let job = move || {
            work(&reply).unwrap_or_else(|error| reply.send(&json!({"problem": problem(&error, prefix)})));
            drop(permit);
        };
        let started = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(job);
        started.map_err(|error| (StatusCode::SERVICE_UNAVAILABLE, format!("The job cannot start: {error}.\n")))?;
        let body = Body::from_stream(ReceiverStream::new(sent).map(move |line| listener.pass(line)));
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
        job.cancel_with(&self.cancel).observe(move |progress: &Progress| {
            let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
            if told.elapsed() >= PROGRESS_EVERY {
                *told = Instant::now();
                let progress = json!({"played": progress.played(), "expected": progress.expected()});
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

/// The terminal's text, and where it points. A span counts UTF-16 units, as a browser does.
fn problem(error: &Error, flag_prefix: &str) -> Json {
    let place = error.place().map(|place| {
        let (source, units) = (&place.source, |end: usize| place.source.text[..end].encode_utf16().count());
        let span = [units(place.span.start), units(place.span.end)];
        match source.is_argument {
            true => json!({"argument": source.name, "text": source.text}),
            false => json!({"file": source.name, "span": span}),
        }
    });
    json!({"text": error.render(flag_prefix), "message": error.message(), "place": place})
}
