//! Who wins from where: the win rate by start square, as a table and as a heat map.

use super::map::Map;
use super::rules::{Maps, Rules};
use crate::games::prelude::*;
use crate::stats::{highest_and_lowest, is_significant};

/// Of more map files than this, only the first are drawn.
pub(super) const MOST_MAPS: usize = 4;

/// Only a run on map files counts its start squares.
pub(super) fn section(rules: &Rules, estimates: &dyn Estimates) -> Option<Section> {
    let Maps::Files(maps) = &rules.maps else {
        return None;
    };
    estimates.get("start_gap").value.is_finite().then_some(())?;
    let [width, height] = rules.start;
    let seats =
        (1..=rules.players).map(|seat| estimates.get(&format!("win_rate.seat{seat}")).value);
    let mean = seats.sum::<f64>() / rules.players as f64;
    let columns = ["map", "x", "y"]
        .map(Column::named)
        .into_iter()
        .chain([Column::rate("win_rate", "first")]);
    let (mut table, mut charts) = (
        Table::new("start_squares", "", columns.collect()),
        Vec::new(),
    );
    for (index, (map, name)) in maps
        .iter()
        .zip(&rules.map_names)
        .enumerate()
        .take(MOST_MAPS)
    {
        let rates = Vec::from_iter(
            (0..width * height).map(|square| estimates.group("start_gap", index, square)),
        );
        table
            .rows
            .extend(rates.iter().enumerate().map(|(square, &rate)| {
                vec![
                    name.as_str().into(),
                    (square % width + 1).into(),
                    (square / width + 1).into(),
                    rate.into(),
                ]
            }));
        charts.push(Block::Chart(chart(
            index,
            Some((name, map)),
            (&rates, mean),
            rules.start,
        )));
    }
    Some(Section::new(
        "Start squares",
        [Block::Data(table)].into_iter().chain(charts).collect(),
    ))
}

/// Says how far the start squares of the scenario's maps differ, if they clearly do.
pub(super) fn remark(estimates: &dyn Estimates) -> Option<SizedRemark> {
    let gap = estimates.get("start_gap");
    let text = format!(
        "The best quarter of the start squares comes first {} more often than the worst. The \
         command `map` mends that.",
        Unit::Gap.format_value(&gap)
    );
    (gap.low > 0.0).then_some((gap.value, ("start_squares", text)))
}

/// A map file is drawn whole, with its things; of a scattered map, only the starting `area`.
/// `rates` run row by row from the south.
pub(super) fn chart(
    index: usize,
    file: Option<(&str, &Map)>,
    (rates, mean): (&[Estimate], f64),
    area: [usize; 2],
) -> Chart {
    let [width, height] = file.map_or(area, |(_, map)| [map.width, map.height]);
    let cell = |row: usize, x: usize| match height - 1 - row {
        y if x < area[0] && y < area[1] => rates[y * area[0] + x],
        _ => Estimate::UNDEFINED,
    };
    let rows = (1..=height).rev().map(|y| y.to_string()).collect();
    let columns = (1..=width).map(|x| x.to_string()).collect();
    let mut map = HeatMap::new(
        rows,
        columns,
        Axis::rate("games in which the player is first"),
        cell,
    );
    let things = file.iter().flat_map(|(_, map)| &map.things);
    map.symbols = things
        .map(|(at, thing)| (height - 1 - usize::from(at.y), at.x.into(), thing.symbol()))
        .collect();
    map.centre = Some(mean.max(0.0));
    let place = file.map_or(String::new(), |(name, _)| format!(" on {name}"));
    let name = if index == 0 {
        "start_squares".into()
    } else {
        format!("start_squares_{}", index + 1)
    };
    let key = file.map_or(
        "",
        |_| " (* one-off resource, + shared one, V people, M monster)",
    );
    let (x, y) = (
        Axis::plain(format!("squares from the west{key}")),
        Axis::plain("squares from the south"),
    );
    Chart::new(
        name,
        format!("Which start squares{place} come first? {}", range(rates)),
        x,
        y,
        Plot::HeatMap(map),
    )
}

fn range(rates: &[Estimate]) -> String {
    match highest_and_lowest(rates.iter().map(|&rate| ((), rate))) {
        Some([((), best), ((), worst)])
            if is_significant(&best.minus_independent(&worst), rates.len().pow(2)) =>
        {
            let [low, high] = [worst, best].map(|rate| {
                Unit::Rate.format_rounded(rate.value, Unit::Rate.decimals_to_show(&rate).min(1))
            });
            format!("From {low} to {high}")
        }
        _ => "No two clearly differ".into(),
    }
}
