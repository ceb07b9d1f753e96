//! An error as the page shows it: its words and its place, without the terminal's excerpt, flags or
//! commands.

use serde_json::{Value as Json, json};

use crate::api::Error;

pub(super) fn problem_json(error: &Error) -> Json {
    json!({
        "message": error.message(),
        "help": error.plain_help(),
        "place": place_json(error),
        "missing_file": error.missing_file(),
    })
}

/// A span counts UTF-16 units, as a browser does, and a line counts from 1.
fn place_json(error: &Error) -> Option<Json> {
    let place = error.place()?;
    let source = &place.source;
    if source.is_argument {
        return Some(json!({"argument": source.name, "text": source.text}));
    }
    let span =
        [place.span.start, place.span.end].map(|end| source.text[..end].encode_utf16().count());
    let lines_before = source.text[..place.span.start].matches('\n').count();
    let line_text = source.text.lines().nth(lines_before).unwrap_or_default();
    Some(json!({
        "file": source.name,
        "span": span,
        "line": lines_before + 1,
        "line_text": line_text,
    }))
}
