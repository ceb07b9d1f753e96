//! The server's few addresses, all under the secret.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde_json::{Value as Json, json};

use super::files::{INDEX, page_files};
use super::games::Games;
use super::guard::{Secret, admit};
use super::jobs::{Jobs, Length, Refusal};
use super::question::Question;
use crate::api::{Result, Scenario, text_of};

/// Room for a few files of the largest size that a scenario may name.
const MOST_MEBIBYTES: usize = 4;

struct Workbench {
    games: Games,
    /// The settings of the scenario that the command named.
    settings: Option<Json>,
    /// By path: a content type and a text.
    files: HashMap<String, (&'static str, &'static str)>,
    jobs: Jobs,
}

type Shared = State<Arc<Workbench>>;
type Upload = Result<Bytes, BytesRejection>;

pub(super) fn router(secret: Secret, scenario: Option<&Scenario>) -> Result<Router> {
    let games = Games::new()?;
    let settings = scenario.map(|scenario| games.open(scenario)).transpose()?;
    let workbench = Workbench {
        games,
        settings,
        files: page_files(),
        jobs: Jobs::new(),
    };
    // It is relative, so that it also holds behind a proxy that puts a prefix before the path.
    let home = format!("{secret}/");
    Ok(Router::new()
        .route("/{secret}", get(async move || Redirect::to(&home)))
        .route(
            "/{secret}/",
            get(async |workbench: Shared| file(&workbench, INDEX)),
        )
        .route("/{secret}/start", get(start))
        .route(
            "/{secret}/jobs",
            get(async |workbench: Shared| json_line(&json!({"running": workbench.jobs.running()}))),
        )
        .route("/{secret}/ask", post(ask))
        .route("/{secret}/text/{name}", post(text))
        .route(
            "/{secret}/{*path}",
            get(
                async |workbench: Shared, Path((_, path)): Path<(String, String)>| {
                    file(&workbench, &path)
                },
            ),
        )
        .layer(DefaultBodyLimit::max(MOST_MEBIBYTES << 20))
        .layer(from_fn_with_state(secret, admit))
        .with_state(Arc::new(workbench)))
}

fn file(workbench: &Workbench, path: &str) -> Response {
    match workbench.files.get(path) {
        Some(&(content_type, text)) => {
            ([(header::CONTENT_TYPE, content_type)], text).into_response()
        }
        None => (StatusCode::NOT_FOUND, "The workbench has no such page.\n").into_response(),
    }
}

async fn start(workbench: Shared) -> Response {
    json_line(&json!({"games": workbench.games.catalogue(), "settings": workbench.settings}))
}

async fn ask(workbench: Shared, body: Upload) -> Result<Response, Refusal> {
    let unreadable = |error| {
        (
            StatusCode::BAD_REQUEST,
            format!("The workbench cannot read this question: {error}.\n"),
        )
    };
    let question: Question =
        serde_json::from_slice(&body.map_err(too_large)?).map_err(unreadable)?;
    let for_job = workbench.0.clone();
    workbench.jobs.start(question.length(), move |reply| {
        question.answer(&for_job.games, reply)
    })
}

/// A dropped file's text, read as the command line would read it. Its name is only for errors.
async fn text(
    workbench: Shared,
    Path((_, name)): Path<(String, String)>,
    body: Upload,
) -> Result<Response, Refusal> {
    let bytes = body.map_err(too_large)?;
    workbench.jobs.start(Length::Brief, move |reply| {
        text_of(&name, &bytes).map(|text| reply.answer(text.into()))
    })
}

fn too_large(rejection: BytesRejection) -> Refusal {
    match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => (
            rejection.status(),
            format!("A request, with all its files, may have at most {MOST_MEBIBYTES} MiB.\n"),
        ),
        status => (status, rejection.body_text()),
    }
}

fn json_line(value: &Json) -> Response {
    (
        [(header::CONTENT_TYPE, "application/json")],
        value.to_string(),
    )
        .into_response()
}
