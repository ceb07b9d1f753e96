//! Thresholds and resources: what they do to length and deaths, and where the points come from.

use super::fixes::scaled_thresholds;
use super::{DEATHS, THRESHOLDS, reach};
use crate::document::{Block, Section, Unit};
use crate::error::Result;
use crate::experiment::{Change, Wanted};
use crate::games::raptor::{MapSketch, sketch_maps};
use crate::games::{Layout, Metric};
use crate::report::claims::{Claim, Ruling};
use crate::report::grid::{Dial, Grid};
use crate::report::guide::{LENGTH, NOTICEABLE, relative_size, yardstick};
use crate::report::study::{Notes, Study, changed, value, whole};
use crate::report::words::{Trend, listed, number, percent, rescaled, round_percent};
use crate::scenario::Scenario;
use crate::stats::{Estimate, Ratio, Signal, Statistic};

/// The steps of both dials, in per cent of what the scenario has.
const THRESHOLD_SIZES: [i64; 5] = [150, 125, 100, 75, 50];
const RESOURCE_SIZES: [i64; 5] = [50, 100, 150, 200, 300];

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    let maps = sketch_maps(&study.focus.table.resolve()?.table)?;
    let mut blocks = reach::blocks(study, &maps, notes)?;
    let (heading, grids) = grids(study)?;
    blocks.extend(grids);
    notes.claims.extend([played_twice(study)?, shared_resources(study, &maps)?]);
    Ok(Section { question: "Thresholds and resources".into(), heading, blocks })
}

type Settings = Vec<(&'static str, i64)>;

fn grids(study: &Study<'_>) -> Result<(String, Vec<Block>)> {
    let table = &study.focus.table;
    let has_files = !value(table, "map.files").is_null();
    let top = |table: &Scenario| THRESHOLDS.map(|key| whole(table, key)).into_iter().max().unwrap_or(0).to_string();
    let (down, rows) = dial("highest threshold", table, &THRESHOLD_SIZES, |size| scaled_thresholds(table, size), top);
    let keys = ["map.caches", "map.springs"];
    let scaled = |size: i64| keys.map(|key| (key, (whole(table, key) * size + 50) / 100)).into();
    let total = |table: &Scenario| match has_files {
        true => "as on your map".into(),
        false => keys.iter().map(|key| whole(table, key)).sum::<i64>().to_string(),
    };
    let (across, columns) = dial("resource squares", table, &RESOURCE_SIZES, scaled, total);
    let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| [&row[..], column].concat()));
    let tables: Vec<Scenario> = cells.filter_map(|settings| changed(table, &settings)).collect();
    let results = study.lab.diff(table, &tables, Wanted::named([LENGTH.metric, DEATHS.metric]), 15_000)?.results;
    let cell = |metric: &str, row: usize, column: usize| {
        results
            .variants
            .get(row * columns.len() + column)
            .map_or(Estimate::UNDEFINED, |variant| variant.side.get(metric))
    };

    let grid = Grid { name: "thresholds", across, down };
    let mut text =
        "Now all six thresholds move together, in proportion, and so do both kinds of resource. The outlined \
                    cell is the game as it is now. Strategies are held fixed."
            .to_owned();
    if has_files {
        text += " Your map fixes its resources, so only the thresholds move.";
    }
    let blocks = vec![
        Block::Text(text),
        grid.chart("How do thresholds and resources change the length?", LENGTH, Unit::Number, |row, column| {
            cell(LENGTH.metric, row, column)
        }),
        grid.chart("How do thresholds and resources change the deaths?", DEATHS, Unit::Rate, |row, column| {
            cell(DEATHS.metric, row, column)
        }),
    ];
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

/// The sizes that the rules allow and that `name` tells apart, with the settings of each.
fn dial(
    label: &'static str,
    table: &Scenario,
    sizes: &[i64],
    settings: impl Fn(i64) -> Settings,
    name: impl Fn(&Scenario) -> String,
) -> (Dial, Vec<Settings>) {
    let (mut dial, mut all) = (Dial { label, steps: Vec::new(), now: 0 }, Vec::new());
    for &size in sizes {
        let Some(step) = changed(table, &settings(size)).map(|table| name(&table)) else { continue };
        if size == 100 {
            dial.now = all.len();
        } else if step == name(table) || dial.steps.contains(&step) {
            continue;
        }
        dial.steps.push(step);
        all.push(settings(size));
    }
    (dial, all)
}

fn played_twice(study: &Study<'_>) -> Result<Claim> {
    let [fresh, known] = ["false", "true"].map(|is_known| study.focus.table.with_set("map.known", is_known));
    let results = study.lab.diff(&fresh?, &[known?], Wanted::named([LENGTH.metric, DEATHS.metric]), 30_000)?.results;
    let changes = &results.variants[0].changes;
    let moved = study.guide.moved(&results.variants[0]);
    let is_settled = |change: &Change| change.change.margin() < NOTICEABLE * yardstick(change);
    let ruling = match moved.first() {
        Some((_, change)) if relative_size(change) >= 2.0 * NOTICEABLE => Ruling::Holds,
        Some((_, change)) if relative_size(change) >= NOTICEABLE => Ruling::Partly,
        _ if changes.iter().all(is_settled) => Ruling::Fails,
        _ => Ruling::Unclear,
    };
    let moves: Vec<String> = moved.iter().map(|(headline, change)| headline.moves(change)).collect();
    let effect =
        if moves.is_empty() { "neither the length nor the deaths clearly change".into() } else { listed(&moves) };
    Ok(Claim {
        says: "A map should not be played twice",
        ruling,
        evidence: format!("When players already know the map, {effect}."),
    })
}

fn shared_resources(study: &Study<'_>, maps: &[MapSketch]) -> Result<Claim> {
    let says = "Shared resources draw the players";
    let count = |symbols: &str| {
        maps.iter().flat_map(|map| symbols.chars().map(|symbol| map.count(symbol))).sum::<usize>() as f64
    };
    if count("+") == 0.0 || study.players() == 1 {
        return Ok(Claim::untested(
            says,
            if count("+") == 0.0 { "The map has none." } else { "There is only one player." },
        ));
    }
    let points = study.seat_columns("points");
    let define = move |layout: &Layout| {
        let all: Signal = points.iter().map(|&column| Signal::column(column)).sum();
        let from_springs = layout.column("spring_points").map(|column| Ratio::new(Signal::column(column), all));
        Vec::from_iter(from_springs.map(|ratio| Metric::detail("springs", Statistic::Rate(ratio))))
    };
    let supplied =
        study.lab.diff(&study.focus.table, &[], Wanted::own(define), 30_000)?.results.baseline.get("springs");
    if supplied.value.is_nan() {
        return Ok(Claim::untested(says, "These players gather no points."));
    }
    let squares = count("+") / count("+*V");
    let evidence = format!(
        "They are {} of the places that can give a point, and supply {} of all the points that players gather. That \
         shows their pull on players who head for the nearest point; it is a count, not an experiment.",
        round_percent((squares * 100.0).round() / 100.0),
        percent(supplied)
    );
    Ok(Claim { says, ruling: Ruling::of(Trend::of(rescaled(supplied, 1.0, -squares), 0.05)), evidence })
}
