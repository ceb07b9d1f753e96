//! What does safety cost? The length of a game against the chance to pass.

use serde_json::Value as Json;

use crate::report::prelude::*;

pub(super) fn section(context: &Context<'_>, _: &mut Notes) -> Result<Section> {
    let mut labels = matchups::strategies(context)?;
    let mut tables = labels.iter().map(|name| context.table_of(name)).collect::<Result<Vec<_>>>()?;
    // The odds have three steps, so only these risks play differently. Where they differ by square, these are the last one's.
    let casual = &context.casual.table;
    let limits = ["odds.best", "odds.better", "odds.base"].map(|key| match casual.value(key) {
        Json::Array(by_square) => by_square.last().and_then(Json::as_i64).unwrap_or(0),
        _ => casual.integer(key),
    });
    let key = format!("{}.risk", context.definition.casual.0);
    for risk in [0].into_iter().chain(limits.map(|limit| 100 - limit)) {
        if let Some(table) = changed(casual, [(key.as_str(), risk as f64 / 100.0)]) {
            labels.push(format!("risk {risk}%"));
            tables.push(table);
        }
    }
    let results = context.runner.diff(&tables[0], &tables[1..], ["rounds", "pass_rate", "unfinished_rate"], 20_000)?;
    let is_cut_short = results.all_sides().any(|side| side.get("unfinished_rate").value >= MANY_STOPPED);
    let mut points: Vec<Point> = Vec::new();
    for (label, side) in labels.into_iter().zip(results.all_sides()) {
        let (x, y) = (side.get("rounds"), side.get("pass_rate"));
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

    let mut frontier: Vec<&Point> = points.iter().filter(|point| point.on_frontier).collect();
    frontier.sort_by(|a, b| a.x.value.total_cmp(&b.x.value));
    let heading = match frontier[..] {
        _ if is_cut_short => "It is hard to say: many games were stopped before they ended.".into(),
        [quick, .., safe] => format!(
            "Raising the chance to pass from {} to {} takes a game from {} rounds to {}.",
            percent(quick.y),
            percent(safe.y),
            number(quick.x),
            number(safe.x)
        ),
        _ => "Nothing: the quickest way to play is also the safest.".into(),
    };
    let text = "Each dot is a table at which everyone plays alike. “Risk” is the highest chance of being eaten at which \
                a casual player rolls before the map is used up. The line joins the best bargains: nothing tried is both \
                quicker and safer.";
    let (x, y) = (Axis::plain("length of a game, in rounds"), Axis::rate("players who pass"));
    let chart = Chart::new("safety", "How much longer does a safer game take?", x, y, Plot::Scatter(points));
    Ok(Section::answer("What does safety cost?", heading, vec![Block::Text(text.into()), Block::Chart(chart)]))
}
