//! Who may ask: only a page that has the secret, under a loopback name.

use std::fmt;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use constant_time_eq::constant_time_eq;

use crate::api::{Error, Result};

/// A site that points its own name at this machine still sends that name as the host.
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const NO_SECRET: &str = "This is not the workbench's address. It changes each time that the \
                         workbench starts.\nOpen the address that `evenodds serve` printed last. \
                         Your work is kept in this browser, and will be there.\n";

/// Styles may be inline, since each chart carries its own. No style can reach another origin.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' \
                      'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The first part of every path. A cookie would also go to other ports of this machine.
#[derive(Clone)]
pub(super) struct Secret(String);

impl Secret {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::failure(format!("cannot draw a secret: {error}")))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) async fn admit(State(secret): State<Secret>, request: Request, next: Next) -> Response {
    let given = request.uri().path().split('/').nth(1).unwrap_or("");
    let mut response = if !is_own_site(request.headers()) {
        (
            StatusCode::FORBIDDEN,
            "The workbench answers only its own page, on this machine.\n",
        )
            .into_response()
    } else if !constant_time_eq(given.as_bytes(), secret.0.as_bytes()) {
        (StatusCode::FORBIDDEN, NO_SECRET).into_response()
    } else {
        next.run(request).await
    };
    let headers = HEADERS.map(|(name, value)| {
        (
            HeaderName::from_static(name),
            HeaderValue::from_static(value),
        )
    });
    response.headers_mut().extend(headers);
    response
}

fn is_own_site(headers: &HeaderMap) -> bool {
    let host = headers
        .get(header::HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.is_some_and(|host| {
        LOOPBACK_NAMES.contains(&host.host())
            && headers
                .get(header::ORIGIN)
                .is_none_or(|origin| *origin == format!("http://{host}"))
    })
}
