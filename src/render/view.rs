//! A document as data for the workbench's page: figures in words, charts drawn, and the whole as
//! HTML.

use serde_json::{Value as Json, json};

use super::chart::{self, Size};
use super::files::{FileOptions, result_json};
use super::html;
use super::json::ResultJson;
use super::readable::Printed;
use crate::document::{Chart, Document, Plot};
use crate::stats::{Estimate, Figure, JudgedGoal, Unit};

/// How much of a document a page shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Figures and goals alone.
    Figures,
    /// Also each chart at a phone's width, which is quick enough for many times a second.
    SmallCharts,
    /// Also each chart at its full width.
    Charts,
    /// Figures and goals, the document as HTML, and its own files.
    Whole,
}

pub(crate) fn view(document: &Document, detail: Detail) -> Json {
    let mut charts = Vec::new();
    if let Detail::SmallCharts | Detail::Charts = detail {
        for chart in document.charts().filter(|chart| !is_one_bar(chart)) {
            let (small, ends) = chart::svg_with_line_x_range(chart, Size::Narrow);
            let full = (detail == Detail::Charts).then(|| chart::svg(chart, Size::Wide));
            charts.push(json!({
                "name": chart.name,
                "title": chart.title,
                "small": small,
                "ends": ends,
                "full": full,
            }));
        }
    }
    // Listing the files means making each, which is too slow for the stages of a live run.
    let listed = matches!(detail, Detail::Charts | Detail::Whole)
        .then(|| result_json(document, FileOptions::default()));
    let is_whole = detail == Detail::Whole;
    json!({
        "figures": Json::from_iter(document.summary.metrics.iter().map(figure)),
        "goals": Json::from_iter(document.summary.goals.iter().map(goal)),
        "charts": charts,
        "result": listed.and_then(Result::ok).unwrap_or(ResultJson { document, list: None }),
        "html": is_whole.then(|| html::body(document, &[]).into_string()),
        "files": is_whole.then(|| downloads(document)),
    })
}

fn is_one_bar(chart: &Chart) -> bool {
    matches!(&chart.plot, Plot::Bars { categories, .. } if categories.len() == 1)
}

/// The files that the page offers to download: texts by name.
fn downloads(document: &Document) -> Json {
    let page = document.has_page.then(|| {
        (
            format!("{}-report.html", document.game),
            html::page(document, &[]),
        )
    });
    page.into_iter()
        .chain(document.attachments.iter().cloned())
        .collect()
}

fn figure(
    Figure {
        name,
        meaning,
        unit,
        estimate,
    }: &Figure,
) -> Json {
    json!({"name": name, "meaning": &**meaning, "reading": reading(estimate, *unit)})
}

fn goal(
    JudgedGoal {
        goal,
        verdict,
        estimate,
        unit,
        ..
    }: &JudgedGoal,
) -> Json {
    json!({"goal": goal, "verdict": verdict.word(), "reading": reading(estimate, *unit)})
}

pub(crate) fn reading(estimate: &Estimate, unit: Unit) -> Json {
    let Printed { value, interval } = Printed::of(estimate, unit);
    json!({"value": value, "interval": interval, "estimate": estimate})
}
