//! A document as data for the workbench's page: figures in words, charts drawn, and the whole as HTML.

use serde_json::{Value as Json, json};

use super::chart::{self, Size};
use super::files::{FileOptions, result_json};
use super::html;
use super::json::ResultJson;
use super::readable::Reading;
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
    let chart = |chart: &Chart| {
        let (small, ends) = chart::svg_with_ends(chart, Size::Narrow);
        let full = (detail == Detail::Charts).then(|| chart::svg(chart, Size::Wide));
        json!({"name": chart.name, "title": chart.title, "small": small, "ends": ends, "full": full})
    };
    let is_one_bar = |chart: &Chart| matches!(&chart.plot, Plot::Bars { categories, .. } if categories.len() == 1);
    let has_charts = matches!(detail, Detail::SmallCharts | Detail::Charts);
    let charts = document.charts().filter(|chart| has_charts && !is_one_bar(chart));
    // Listing the files means making each, which is too slow for the stages of a live run.
    let listed =
        matches!(detail, Detail::Charts | Detail::Whole).then(|| result_json(document, FileOptions::default()));
    let result = listed.and_then(Result::ok).unwrap_or(ResultJson { document, list: None });
    let mut view = json!({
        "figures": Json::from_iter(document.summary.metrics.iter().map(figure)),
        "goals": Json::from_iter(document.summary.goals.iter().map(goal)),
        "charts": Json::from_iter(charts.map(chart)),
        "result": result,
    });
    if detail == Detail::Whole {
        let page = document.has_page.then(|| (format!("{}-report.html", document.game), html::page(document, &[])));
        view["html"] = html::body(document, &[]).into_string().into();
        view["files"] = page.into_iter().chain(document.attachments.iter().cloned()).collect();
    }
    view
}

fn figure(Figure { name, meaning, unit, estimate }: &Figure) -> Json {
    json!({"name": name, "meaning": &**meaning, "reading": reading(estimate, *unit)})
}

fn goal(JudgedGoal { goal, verdict, estimate, unit, .. }: &JudgedGoal) -> Json {
    json!({"goal": goal, "verdict": verdict.word(), "reading": reading(estimate, *unit)})
}

pub(crate) fn reading(estimate: &Estimate, unit: Unit) -> Json {
    let Reading { value, interval } = Reading::of(estimate, unit);
    json!({"value": value, "interval": interval, "estimate": estimate})
}
