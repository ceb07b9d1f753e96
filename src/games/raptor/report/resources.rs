//! Thresholds and resources: what they do to length and deaths, and where the points come from.

use super::fixes::scaled_thresholds;
use super::reach;
use super::terms::{DEATHS, rules_of, thresholds};
use crate::games::raptor::map::{Map, Thing};
use crate::report::prelude::*;

/// The steps of both axes, in per cent of what the scenario has.
const THRESHOLD_SIZES: [i64; 4] = [125, 100, 75, 50];
const RESOURCE_SIZES: [i64; 4] = [50, 100, 150, 200];

pub(super) fn section(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    let maps = rules_of(&context.focus.table)?.sample_maps();
    let mut blocks = Vec::new();
    if !reach::in_use(&context.casual.table).is_empty() {
        blocks.extend(notes.picture("thresholds", || reach::chart(context.runner, &[&context.casual]))?);
    }
    let (heading, grids) = grids(context)?;
    blocks.extend(grids);
    notes.claims.extend([reach::claim(context)?, played_twice(context)?, shared_resources(context, &maps)?]);
    Ok(Section::answer(question, heading, blocks))
}

type Changes = Vec<(&'static str, i64)>;

fn grids(context: &Context<'_>) -> Result<(String, Vec<Block>)> {
    let table = &context.focus.table;
    let has_files = !table.value("map.files").is_unset();
    let top = |table: &Scenario| thresholds(table).iter().map(|key| table.integer(key)).max().unwrap_or(0).to_string();
    let (down, rows) = axis("highest threshold", table, &THRESHOLD_SIZES, |size| scaled_thresholds(table, size), top);
    let keys = ["map.caches", "map.springs"];
    let scaled = |size: i64| keys.map(|key| (key, (table.integer(key) * size + 50) / 100)).into();
    let total = |table: &Scenario| match has_files {
        true => "as on your map".into(),
        false => keys.iter().map(|key| table.integer(key)).sum::<i64>().to_string(),
    };
    let (across, columns) = axis("resource squares", table, &RESOURCE_SIZES, scaled, total);
    let grid = HeatGrid::play(context, "thresholds", [down, across], &[DEATHS.metric], |row, column| {
        changed(table, [&rows[row][..], &columns[column]].concat())
    })?;
    let text = "In the grids all the thresholds move together, in proportion, and so do both kinds of resource. The outlined \
                cell is the game as it is now. Strategies are held fixed, and a cell is blank if many of its games were stopped.";
    let fixed = if has_files { " Your map fixes its resources, so only the thresholds move." } else { "" };
    let mut blocks = vec![Block::Text(format!("{text}{fixed}"))];
    for (what, headline, unit) in [("length", LENGTH, Unit::Number), ("deaths", DEATHS, Unit::Rate)] {
        let title = format!("How do thresholds and resources change the {what}?");
        blocks.push(grid.chart(&title, headline, unit));
    }
    let [now, lowest] = [grid.down.now, rows.len() - 1]
        .map(|row| [LENGTH, DEATHS].map(|headline| grid.get(headline.metric, row, grid.across.now)));
    let heading = match grid.down.now + 1 < rows.len() {
        _ if lowest[0].value.is_nan() => unjudged("with lower thresholds, many games were stopped"),
        true => format!(
            "With thresholds up to {} instead of {}, a game goes from {} to {}, and the eaten from {} to {}.",
            grid.down.steps[rows.len() - 1],
            grid.down.steps[grid.down.now],
            rounds(now[0]),
            number(lowest[0]),
            percent(now[1]),
            percent(lowest[1])
        ),
        false => "The thresholds are already as low as they go.".into(),
    };
    Ok((heading, blocks))
}

/// The sizes that the rules allow and that `name` tells apart, with the changes of each.
fn axis(
    label: &'static str,
    table: &Scenario,
    sizes: &[i64],
    overrides: impl Fn(i64) -> Changes,
    name: impl Fn(&Scenario) -> String,
) -> (GridAxis, Vec<Changes>) {
    let (mut axis, mut all) = (GridAxis { label, steps: Vec::new(), now: 0 }, Vec::new());
    for &size in sizes {
        let Some(step) = changed(table, overrides(size)).map(|table| name(&table)) else { continue };
        if size == 100 {
            axis.now = all.len();
        } else if step == name(table) || axis.steps.contains(&step) {
            continue;
        }
        axis.steps.push(step);
        all.push(overrides(size));
    }
    (axis, all)
}

/// The author gives no reason, so the figures can only say what changes.
fn played_twice(context: &Context<'_>) -> Result<Claim> {
    let says = "The next game should not be on the same map";
    let play = |is_known| context.runner.sketch(&context.focus, context.focus.table.with_set("map.known", is_known)?);
    let (fresh, known) = (play(false)?, play(true)?);
    if fresh.lacks(Needs::SomeWinners).or_else(|| known.lacks(Needs::SomeWinners)).is_some() {
        return Ok(Claim::untested(says, "Many games were stopped, or had no winner."));
    }
    let is_told = |change: &Change| [LENGTH.metric, SEAT_GAP.metric].contains(&change.name.as_str());
    let effect = context.definition.effect([&fresh, &known], is_told);
    let evidence = format!(
        "On a known map there is nothing to discover, which a simulation cannot put a price on. As for balance, {}.",
        effect.unwrap_or_else(|| "neither the length nor the seats clearly change".into())
    );
    Ok(Claim { says, ruling: Ruling::Taste, evidence })
}

fn shared_resources(context: &Context<'_>, maps: &[Map]) -> Result<Claim> {
    let says = "Shared resources draw the players";
    let count = |thing: Thing| maps.iter().map(|map| map.count(thing)).sum::<usize>() as f64;
    let springs = count(Thing::Spring);
    if springs == 0.0 || context.players() == 1 {
        let why = if springs == 0.0 { "The map has none." } else { "There is only one player." };
        return Ok(Claim::untested(says, why));
    }
    let rules = rules_of(&context.focus.table)?;
    if rules.track.escape_cost > 0 || rules.start_points.iter().any(|&points| points > 0) {
        return Ok(Claim::untested(
            says,
            "Under these rules the points that players hold are not those that they gathered.",
        ));
    }
    let supplied = context.focus.get("springs");
    if supplied.value.is_nan() {
        return Ok(Claim::untested(says, "These players gather no points."));
    }
    let squares = springs / (springs + count(Thing::Cache) + count(Thing::Site));
    let evidence = format!(
        "They are {} of the places that can give a point, and supply {} of all the points that players gather. That \
         shows their pull on players who head for the nearest point; it is a count, not an experiment.",
        round_percent((squares * 100.0).round() / 100.0),
        percent(supplied)
    );
    Ok(Claim { says, ruling: Ruling::of(Trend::of(supplied.rescaled(1.0, -squares), 0.05)), evidence })
}
