//! Is the start fair? By seat, and by the square that a player starts on.

use super::terms::rules_of;
use crate::games::raptor::exact::rusher_figures;
use crate::games::raptor::map::Map;
use crate::report::prelude::*;
use crate::stats::{FOLDS, quarter_rates};

/// Of more map files than this, only the first are drawn.
const MOST_MAPS: usize = 4;

/// The first places from one start square, by fold.
type Folds = [GroupSums; FOLDS];

pub(super) fn section(context: &Context<'_>, _: &mut Notes) -> Result<Section> {
    let (table, rules) = (&context.focus.table, rules_of(&context.focus.table)?);
    let (maps, names, squares) = (rules.sample_maps(), table.value("map.files"), rules.start[0] * rules.start[1]);
    let (by_square, deals) = first_places(context, maps.len(), rules.start)?;
    let (verdict, evidence) = verdict(context, &by_square, squares);

    let mut blocks = Vec::from_iter(context.has_rivals().then(|| Block::Chart(seats(context))));
    blocks.extend(evidence.map(Block::Text));
    for (index, (map, by_square)) in maps.iter().zip(by_square.chunks(squares)).take(MOST_MAPS).enumerate() {
        let file = names[index].as_str().map(|name| (name, map));
        blocks.push(Block::Chart(map_chart(index, file, by_square, deals, rules.start)));
    }
    if !names.is_null() {
        let key = "On the map, * is a one-off resource, + a shared one, V a village, farm or person, and M a monster.";
        let rest =
            if maps.len() > MOST_MAPS { format!(" Only the first {MOST_MAPS} maps are drawn.") } else { String::new() };
        blocks.push(Block::Text(format!("{key}{rest}")));
    }
    blocks.extend(rushers(context)?);
    let heading = format!("{} {verdict}", seat_heading(context, ["Not between seats", "Yes, between seats"]));
    Ok(Section::answer("Is the start fair?", heading, blocks))
}

/// By map, start square and fold; and the deals.
fn first_places(context: &Context<'_>, maps: usize, [width, height]: [usize; 2]) -> Result<(Vec<Folds>, u64)> {
    let (table, squares) = (&context.focus.table, width * height);
    let (grouped, deals) = context.runner.group(table, 400_000, ["start_x", "start_y", "place"], |player, seats| {
        let [x, y, place] = seats[player.seat];
        ([(player.id.deal % (maps * FOLDS) as u64) as u32, x - 1, y - 1], u32::from(place == 1))
    })?;
    let mut sums = vec![Folds::default(); maps * squares];
    for group in grouped.groups {
        let [remainder, x, y] = [0, 1, 2].map(|key: usize| group.keys[key] as usize);
        sums[remainder % maps * squares + y * width + x][remainder / maps] = group.sums[0];
    }
    Ok((sums, deals))
}

fn verdict(context: &Context<'_>, by_square: &[Folds], squares: usize) -> (&'static str, Option<String>) {
    if squares == 1 {
        return ("Everyone starts on the same square.", None);
    }
    let maps = by_square.len() / squares;
    let counts = |remainder: usize, square: usize| {
        let GroupSums { x, n, .. } = by_square[remainder % maps * squares + square][remainder / maps];
        [x as u64, n as u64]
    };
    let [best, worst] = quarter_rates([squares, maps], context.focus.table.games_per_deal(), counts);
    let verdict = match Trend::of(best.less_at_worst(&worst), NOTICEABLE_SEAT_GAP * context.fair_share.min(0.5)) {
        Trend::Up => "The start square matters.",
        Trend::Level => "The start square hardly matters.",
        Trend::Down | Trend::Unclear => return ("More games are needed to judge the start squares.", None),
    };
    let evidence = format!(
        "From the best quarter of the start squares a player comes first in {} of games, and from the worst quarter in {}. \
         Other games picked those squares, so luck does not widen the difference.",
        percent(best),
        percent(worst)
    );
    (verdict, Some(evidence))
}

fn seats(context: &Context<'_>) -> Chart {
    let series = context.kinds().into_iter().map(|kind| Series::new(kind.name, seat_rates(kind)));
    let plot = Plot::bars(1..=context.players(), series.collect());
    let (x, y) = (Axis::plain("seat, in order of play"), Axis::rate("games in which it is first"));
    let even = seat_rates(&context.focus).map(|rate| rate.value).sum::<f64>() / context.players() as f64;
    Chart::new("seats", "Which seat comes first?", x, y, plot)
        .marked(Mark::Level { label: format!("fair for {}", context.focus.name), value: even })
}

/// A map file is drawn whole, with its things; of a scattered map, only the starting area.
fn map_chart(index: usize, file: Option<(&str, &Map)>, by_square: &[Folds], deals: u64, area: [usize; 2]) -> Chart {
    let [width, height] = file.map_or(area, |(_, map)| [map.width, map.height]);
    let total = |squares: &[Folds]| squares.iter().flatten().fold(GroupSums::default(), |sum, fold| sum + *fold);
    let cell = |row: usize, x: usize| match height - 1 - row {
        y if x < area[0] && y < area[1] => total(&by_square[y * area[0] + x..][..1]).rate(deals),
        _ => Estimate::UNDEFINED,
    };
    let rows = (1..=height).rev().map(|y| y.to_string()).collect();
    let columns = (1..=width).map(|x| x.to_string()).collect();
    let mut map = HeatMap::new(rows, columns, Axis::rate("games in which the player is first"), cell);
    let things = file.iter().flat_map(|(_, map)| &map.things);
    map.symbols = things.map(|(at, thing)| (height - 1 - usize::from(at.y), at.x.into(), thing.symbol())).collect();
    map.centre = Some(total(by_square).rate(deals).value.max(0.0));
    let place = file.map_or(String::new(), |(name, _)| format!(" on {name}"));
    let name = if index == 0 { "start_squares".into() } else { format!("start_squares_{}", index + 1) };
    let (x, y) = (Axis::plain("squares from the west"), Axis::plain("squares from the south"));
    Chart::new(name, format!("Which start squares{place} come first?"), x, y, Plot::HeatMap(map))
}

fn rushers(context: &Context<'_>) -> Result<Vec<Block>> {
    let played = context.runner.run("rushers", context.table_of("rusher")?, 200_000)?;
    let solved = rusher_figures(&rules_of(&played.table)?);
    let seats =
        (1..=context.players()).map(|seat| (format!("win_rate.seat{seat}"), format!("seat {seat} comes first")));
    let others = [("no_winner_rate", "nobody passes"), ("death_rate", "players eaten"), ("rounds", "rounds in a game")];
    let row = |(metric, label): (String, String)| {
        let exact = solved.find(&metric)?;
        let [exact, simulated] = [exact.estimate, played.get(&metric)].map(|figure| Cell::Measure(figure, exact.unit));
        Some(vec![label.into(), exact, simulated])
    };
    let columns = vec![
        Column::named("figure"),
        Column::number("exact", "exact").with_named_bounds(),
        Column::number("simulated", "simulated"),
    ];
    let rows = seats.chain(others.map(|(metric, label)| (metric.into(), label.into()))).filter_map(row);
    let text = "If everyone rolls from the first turn, the map plays no part and the odds can be worked out exactly. \
                That also checks the simulator.";
    Ok(vec![Block::Text(text.into()), Block::Table(Table::new("rushers", "", columns).with_rows(rows))])
}
