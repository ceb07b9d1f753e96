//! Thresholds and resources: what they do to length and deaths, and where the points come from.

use super::fixes::scaled_thresholds;
use super::reach;
use super::terms::{DEATHS, rules_of, thresholds};
use crate::engine::Design;
use crate::games::raptor::map::{Map, Thing};
use crate::games::raptor::row::SPRING_POINTS;
use crate::model::Metric;
use crate::report::prelude::*;
use crate::stats::{Ratio, Signal, Statistic};

/// The steps of both axes, in per cent of what the scenario has.
const THRESHOLD_SIZES: [i64; 5] = [150, 125, 100, 75, 50];
const RESOURCE_SIZES: [i64; 5] = [50, 100, 150, 200, 300];

pub(super) fn section(context: &Context<'_>, notes: &mut Notes) -> Result<Section> {
    let maps = rules_of(&context.focus.table)?.sample_maps();
    let mut blocks = reach::blocks(context, &maps, notes)?;
    let (heading, grids) = grids(context)?;
    blocks.extend(grids);
    notes.claims.extend([played_twice(context)?, shared_resources(context, &maps)?]);
    Ok(Section::answer("Thresholds and resources", heading, blocks))
}

type Changes = Vec<(&'static str, i64)>;

fn grids(context: &Context<'_>) -> Result<(String, Vec<Block>)> {
    let table = &context.focus.table;
    let has_files = !table.value("map.files").is_null();
    let top = |table: &Scenario| thresholds(table).iter().map(|key| table.integer(key)).max().unwrap_or(0).to_string();
    let (down, rows) = axis("highest threshold", table, &THRESHOLD_SIZES, |size| scaled_thresholds(table, size), top);
    let keys = ["map.caches", "map.springs"];
    let scaled = |size: i64| keys.map(|key| (key, (table.integer(key) * size + 50) / 100)).into();
    let total = |table: &Scenario| match has_files {
        true => "as on your map".into(),
        false => keys.iter().map(|key| table.integer(key)).sum::<i64>().to_string(),
    };
    let (across, columns) = axis("resource squares", table, &RESOURCE_SIZES, scaled, total);
    let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| [&row[..], column].concat()));
    let tables: Vec<Scenario> = cells.filter_map(|overrides| changed(table, overrides)).collect();
    let results = context.runner.diff(table, &tables, [LENGTH.metric, DEATHS.metric], 15_000)?;
    let cell = |metric: &str, row: usize, column: usize| {
        let variant = results.variants.get(row * columns.len() + column);
        variant.map_or(Estimate::UNDEFINED, |variant| variant.side.get(metric))
    };

    let grid = HeatGrid { name: "thresholds", across, down };
    let text = "Now all the thresholds move together, in proportion, and so do both kinds of resource. The outlined \
                cell is the game as it is now. Strategies are held fixed.";
    let fixed = if has_files { " Your map fixes its resources, so only the thresholds move." } else { "" };
    let mut blocks = vec![Block::Text(format!("{text}{fixed}"))];
    for (what, headline, unit) in [("length", LENGTH, Unit::Number), ("deaths", DEATHS, Unit::Rate)] {
        let title = format!("How do thresholds and resources change the {what}?");
        blocks.push(grid.chart(&title, headline, unit, |row, column| cell(headline.metric, row, column)));
    }
    let [now, lowest] = [grid.down.now, rows.len() - 1]
        .map(|row| [LENGTH, DEATHS].map(|headline| cell(headline.metric, row, grid.across.now)));
    let heading = match grid.down.now + 1 < rows.len() {
        true => format!(
            "With thresholds up to {} instead of {}, a game goes from {} rounds to {}, and the eaten from {} to {}.",
            grid.down.steps[rows.len() - 1],
            grid.down.steps[grid.down.now],
            number(now[0]),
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

fn played_twice(context: &Context<'_>) -> Result<Claim> {
    let [fresh, known] = ["false", "true"].map(|is_known| context.focus.table.with_set("map.known", is_known));
    let results = context.runner.diff(&fresh?, &[known?], [LENGTH.metric, DEATHS.metric], 30_000)?;
    let difference = &results.variants[0];
    let is_settled = |change: &Change| change.change.margin() < NOTICEABLE * yardstick(change);
    let ruling = match context.definition.moved(difference).first() {
        Some((_, change)) if relative_size(change) >= 2.0 * NOTICEABLE => Ruling::Holds,
        Some((_, change)) if relative_size(change) >= NOTICEABLE => Ruling::Partly,
        _ if difference.changes.iter().all(is_settled) => Ruling::Fails,
        _ => Ruling::Unclear,
    };
    let effect = context.definition.effect(difference, "neither the length nor the deaths clearly change");
    let evidence = format!("When players already know the map, {effect}.");
    Ok(Claim { says: "A map should not be played twice", ruling, evidence })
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
    let (table, mut design) = (&context.focus.table, Design::of(&context.focus.table, context.runner.base.engine)?);
    let points: Signal = context.seat_columns("points").into_iter().map(Signal::column).sum();
    let from_springs = Statistic::Rate(Ratio::new(Signal::column(SPRING_POINTS), points));
    design.track_own(|_| vec![Metric::detail("springs", "springs".into(), from_springs.clone())]);
    let tally = context.runner.base.tally(&design, context.runner.games(30_000, &[table], 1)?, None)?;
    let supplied = design.sample(&tally, 0).get("springs");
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
