//! The page's files, embedded in the binary. Each is served under its path from `src/`, so imports work unchanged.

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
        "core/address.js",
        "core/dom.js",
        "core/game.js",
        "core/problems.js",
        "core/screen.js",
        "core/server.js",
        "core/settings.js",
        "core/storage.js",
        "core/versions.js",
        "core/words.js",
        "core/work.js",
        "index.html",
        "main.js",
        "parts/code-editor.js",
        "parts/controls.js",
        "parts/files.js",
        "parts/game-page.js",
        "parts/history.js",
        "parts/live.js",
        "parts/rule-control.js",
        "parts/saved-match.js",
        "parts/seats.js",
        "parts/tabletop.js",
        "parts/task.js",
        "screens/play.js",
        "screens/strategies.js",
        "screens/take-away.js",
        "screens/watch.js",
        "style/controls.css",
        "style/frame.css",
        "style/results.css",
        "style/tabletop.css",
        "tune/figures.js",
        "tune/goals.js",
        "tune/players.js",
        "tune/questions.js",
        "tune/rules.js",
        "tune/screen.js"
    ];
    let files = own.into_iter().chain([("render/page.css", PAGE_STYLE)]).map(|(path, text)| (path.to_owned(), text));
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
