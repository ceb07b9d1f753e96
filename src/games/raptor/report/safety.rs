//! What does safety cost? The length of a game against the chance to pass.

use super::terms::{PASSES, careful};
use crate::report::prelude::*;

pub(super) fn section(context: &Context<'_>, question: &str, _: &mut Notes) -> Result<Section> {
    let mut labels = matchups::strategies(context)?;
    let mut tables = labels.iter().map(|name| context.table_of(name)).collect::<Result<Vec<_>>>()?;
    // The odds have three steps, so only these risks play differently. Where they differ by square, these are the last one's.
    let casual = &context.casual.table;
    let limits = ["odds.best", "odds.better", "odds.base"].map(|key| match casual.value(key) {
        RuleValue::List(by_square) => by_square.last().and_then(RuleValue::as_i64).unwrap_or(0),
        _ => casual.integer(key),
    });
    let key = format!("{}.risk", context.definition.casual.0);
    let usual = |key: &str| tables.iter().find_map(|table| table.value(key).as_f64());
    let known = [key.as_str(), "cautious.risk"].map(usual);
    for risk in [0].into_iter().chain(limits.map(|limit| 100 - limit)) {
        // Their own risk, and the one that makes them cautious, have their dots already.
        let is_known = known.contains(&Some(risk as f64 / 100.0));
        if !is_known && let Some(table) = changed(casual, [(key.as_str(), risk as f64 / 100.0)]) {
            labels.push(format!("risk {risk}%"));
            tables.push(table);
        }
    }
    let mut points: Vec<Point> = Vec::new();
    for (label, table) in labels.into_iter().zip(tables) {
        let kind = context.runner.sketch(&context.casual, table)?;
        let (x, y) = (kind.get_if_ended("rounds"), kind.get_if_ended(PASSES.metric));
        if x.value.is_nan() {
            continue;
        }
        match points.iter_mut().find(|point| (point.x.value, point.y.value) == (x.value, y.value)) {
            Some(twin) if !twin.label.contains(',') => twin.label += &format!(", {label}"),
            Some(_) => {}
            None => points.push(Point { label, x, y, on_frontier: false }),
        }
    }
    let places: Vec<(f64, f64)> = points.iter().map(|point| (point.x.value, point.y.value)).collect();
    for (point, &own) in points.iter_mut().zip(&places) {
        point.on_frontier = !places.iter().any(|&other| other != own && other.0 <= own.0 && other.1 >= own.1);
    }

    let careful = careful(casual).map(|table| context.runner.sketch(&context.casual, table)).transpose()?;
    let changes = careful.and_then(|careful| {
        Some([context.casual.change_to(&careful, PASSES.metric)?, context.casual.change_to(&careful, LENGTH.metric)?])
    });
    let heading = changes.map_or_else(
        || unjudged("many games of careful players were stopped"),
        |[passes, length]| {
            format!(
                "If casual players wait for the best odds, {}, and {}.",
                PASSES.moves(&passes),
                LENGTH.moves(&length)
            )
        },
    );
    let text = "Each dot is a table at which everyone plays alike. “Risk” is the highest chance of being eaten at which \
                a casual player rolls before the map is used up. The line joins the best bargains: nothing tried is both \
                quicker and safer. A table at which many games were stopped is left out.";
    let (x, y) = (Axis::plain("length of a game, in rounds"), Axis::rate("players who pass"));
    let chart = Chart::new("safety", "How much longer does a safer game take?", x, y, Plot::Scatter(points));
    Ok(Section::answer(question, heading, vec![Block::Text(text.into()), Block::Chart(chart)]))
}
