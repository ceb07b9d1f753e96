//! The page's files, embedded in the binary. Each is served under its path from `src/`, so imports
//! work unchanged.

use std::collections::HashMap;

use crate::api::{PAGE_STYLE, game_page_files};

pub(super) const INDEX: &str = "web/page/index.html";

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        [$((concat!("web/page/", $name), include_str!(concat!("page/", $name)))),*]
    };
}

/// By path: a content type and a text.
pub(super) fn page_files() -> HashMap<String, (&'static str, &'static str)> {
    let own = embedded![
        "core/dom.js",
        "core/game.js",
        "core/inquiry.js",
        "core/patch.js",
        "core/redraw.js",
        "core/server.js",
        "core/storage.js",
        "core/versions.js",
        "core/visit.js",
        "core/words.js",
        "core/work.js",
        "index.html",
        "main.js",
        "parts/charts.js",
        "parts/controls.js",
        "parts/files.js",
        "parts/game-page.js",
        "parts/history.js",
        "parts/live.js",
        "parts/problems.js",
        "parts/rule-control.js",
        "parts/seats.js",
        "parts/tabletop.js",
        "parts/task.js",
        "play/catch-up.js",
        "play/decision.js",
        "play/match.js",
        "play/saved-match.js",
        "play/screen.js",
        "settings/address.js",
        "settings/files.js",
        "settings/packing.js",
        "settings/seating.js",
        "settings/sliders.js",
        "settings/store.js",
        "settings/typed.js",
        "settings/values.js",
        "strategies/code-editor.js",
        "strategies/reference.js",
        "strategies/screen.js",
        "strategies/trials.js",
        "style/controls.css",
        "style/frame.css",
        "style/results.css",
        "style/tabletop.css",
        "take-away/finding.js",
        "take-away/open.js",
        "take-away/screen.js",
        "tune/figures.js",
        "tune/goals.js",
        "tune/players.js",
        "tune/questions.js",
        "tune/rules.js",
        "tune/screen.js",
        "tune/search.js",
        "tune/varied.js",
        "tune/verdicts.js",
        "watch/chances.js",
        "watch/screen.js",
        "watch/transport.js"
    ];
    let files = own
        .into_iter()
        .chain([("render/page.css", PAGE_STYLE)])
        .map(|(path, text)| (path.to_owned(), text));
    let typed = |(path, text): (String, _)| {
        let content_type = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            _ => "text/javascript; charset=utf-8",
        };
        (path, (content_type, text))
    };
    files.chain(game_page_files()).map(typed).collect()
}
