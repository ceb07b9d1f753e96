//! Is the start fair? By seat, and by the square that a player starts on.

use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Scale, Section, Series, Table, Unit};
use crate::error::Result;
use crate::experiment::solve;
use crate::games::raptor::{MapSketch, sketch_maps};
use crate::report::overview::{NOTICEABLE_SEAT_GAP, seat_heading, seat_rates};
use crate::report::study::{Notes, Study, whole};
use crate::report::words::{Trend, percent, share};
use crate::stats::Estimate;

/// Of more map files than this, only the first are drawn.
const MOST_MAPS: usize = 4;

/// The starts on one square of one map: how many they were and how many came first, in even and in odd deals.
type Starts = [[u64; 2]; 2];

pub(super) fn section(study: &Study<'_>, _: &mut Notes) -> Result<Section> {
    let maps = sketch_maps(&study.focus.table.resolve()?.table)?;
    let width = whole(&study.focus.table, "start.x") as usize;
    let starts = count_starts(study, maps.len(), width)?;
    let (verdict, evidence) = squares_verdict(&starts, study.fair_share);

    let mut blocks = Vec::from_iter(study.has_rivals().then(|| Block::Chart(seats(study))));
    blocks.extend(evidence.map(Block::Text));
    let drawn = maps.iter().zip(&starts).take(MOST_MAPS).enumerate();
    blocks.extend(drawn.map(|(index, (map, starts))| Block::Chart(map_chart(index, map, starts, width))));
    if maps[0].name.is_some() {
        let key = "On the map, * is a one-off resource, + a shared one, V a village, farm or person, and M a monster.";
        let rest =
            if maps.len() > MOST_MAPS { format!(" Only the first {MOST_MAPS} maps are drawn.") } else { String::new() };
        blocks.push(Block::Text(format!("{key}{rest}")));
    }
    blocks.extend(rushers(study)?);
    let heading = format!("{} {verdict}", seat_heading(study, ["Not between seats", "Yes, between seats"]));
    Ok(Section { question: "Is the start fair?".into(), heading, blocks })
}

/// By map, then by square of the starting area, row by row from the south.
fn count_starts(study: &Study<'_>, maps: usize, width: usize) -> Result<Vec<Vec<Starts>>> {
    let table = &study.focus.table;
    let mut starts = vec![vec![Starts::default(); width * whole(table, "start.y") as usize]; maps];
    let [xs, ys, places] = ["start_x", "start_y", "place"].map(|name| study.seat_columns(name));
    study.lab.observe(table, 400_000, |first_deal, rows| {
        for seat in 0..places.len() {
            let [x, y, place] = [&xs, &ys, &places].map(|columns| rows.column(columns[seat]));
            for (row, deal) in (0..rows.len()).zip(first_deal as usize..) {
                let square = (y[row] as usize - 1) * width + x[row] as usize - 1;
                let [count, firsts] = &mut starts[deal % maps][square][deal / maps % 2];
                (*count, *firsts) = (*count + 1, *firsts + u64::from(place[row] == 1));
            }
        }
    })?;
    Ok(starts)
}

/// Each half of the deals picks the best and the worst squares, and the other half measures them.
fn squares_verdict(starts: &[Vec<Starts>], fair_share: f64) -> (&'static str, Option<String>) {
    let quarter = starts[0].len().div_ceil(4);
    if starts[0].len() == 1 {
        return ("Everyone starts on the same square.", None);
    }
    let mut ends = [[0; 2]; 2];
    for (squares, half) in starts.iter().flat_map(|squares| [(squares, 0), (squares, 1)]) {
        let rate = |square: &Starts| square[half][1] as f64 / square[half][0].max(1) as f64;
        let mut ranked = squares.clone();
        ranked.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
        for (end, squares) in ends.iter_mut().zip([&ranked[..quarter], &ranked[ranked.len() - quarter..]]) {
            squares.iter().for_each(|square| *end = [0, 1].map(|sum| end[sum] + square[1 - half][sum]));
        }
    }
    let [best, worst] = ends.map(|[count, firsts]| share(firsts, count, count));
    let difference = crate::report::words::difference(best, worst);
    let verdict = match Trend::of(difference, NOTICEABLE_SEAT_GAP * fair_share.min(0.5)) {
        Trend::Up => "The start square matters.",
        Trend::Level => "The start square hardly matters.",
        Trend::Down | Trend::Unclear => return ("More games are needed to judge the start squares.", None),
    };
    let evidence = format!(
        "From the best quarter of the start squares a player comes first in {} of games, and from the worst quarter \
         in {}. Other games picked those squares, so luck does not widen the difference.",
        percent(best),
        percent(worst)
    );
    (verdict, Some(evidence))
}

fn seats(study: &Study<'_>) -> Chart {
    let series =
        study.parties().into_iter().map(|party| Series::new(party.name, seat_rates(party).map(|(_, rate)| rate)));
    let plot = Plot::Bars {
        categories: (1..=study.players()).map(|seat| seat.to_string()).collect(),
        series: series.collect(),
    };
    let (x, y) = (Axis::plain("seat, in order of play"), Axis::new("games in which it is first", Unit::Rate));
    let even = seat_rates(&study.focus).map(|(_, rate)| rate.value).sum::<f64>() / study.players() as f64;
    Chart::new("seats", "Which seat comes first?", x, y, plot)
        .marked(Mark::Level { label: format!("fair for {}", study.focus.name), value: even })
}

/// A map file is drawn whole, with its things; of a scattered map, only the starting area.
fn map_chart(index: usize, map: &MapSketch, starts: &[Starts], start_width: usize) -> Chart {
    let start_height = starts.len() / start_width;
    let (width, height) = if map.name.is_some() { (map.width, map.height) } else { (start_width, start_height) };
    let total = |squares: &[Starts], sum: usize| squares.iter().flatten().map(|half| half[sum]).sum::<u64>();
    let rate = |squares: &[Starts]| share(total(squares, 1), total(squares, 0), total(squares, 0));
    let cell = |x: usize, y: usize| match x < start_width && y < start_height {
        true => rate(&starts[y * start_width + x..][..1]),
        false => Estimate::UNDEFINED,
    };
    let symbols = map.things.iter().filter_map(|&(square, symbol)| square.map(|[x, y]| (height - 1 - y, x, symbol)));
    let plot = Plot::HeatMap {
        columns: (1..=width).map(|x| x.to_string()).collect(),
        rows: (1..=height).rev().map(|y| y.to_string()).collect(),
        cells: (0..height).rev().map(|y| (0..width).map(|x| cell(x, y)).collect()).collect(),
        value: Axis::new("games in which the player is first", Unit::Rate),
        scale: Scale::Around(rate(starts).value.max(0.0)),
        outlined: None,
        symbols: symbols.collect(),
    };
    let place = map.name.as_ref().map_or(String::new(), |name| format!(" on {name}"));
    let name = if index == 0 { "start_squares".into() } else { format!("start_squares_{}", index + 1) };
    let (x, y) = (Axis::plain("squares from the west"), Axis::plain("squares from the south"));
    Chart::new(name, format!("Which start squares{place} come first?"), x, y, plot)
}

fn rushers(study: &Study<'_>) -> Result<Vec<Block>> {
    let table = study.table_of("rusher")?;
    let (played, solved) = (study.lab.run(&table, 200_000)?, solve(&table, 0)?);
    let seats = (1..=study.players()).map(|seat| (format!("win_rate.seat{seat}"), format!("seat {seat} comes first")));
    let others = [("no_winner_rate", "nobody passes"), ("death_rate", "players eaten"), ("rounds", "rounds in a game")];
    let row = |(metric, label): (String, String)| {
        let exact = solved.metric(&metric)?;
        Some(vec![
            label.into(),
            Cell::Measure(exact.estimate, exact.unit),
            Cell::Measure(played.get(&metric), exact.unit),
        ])
    };
    let columns = vec![
        Column::plain("figure", "figure"),
        Column::estimate("exact", "exact", Unit::Number).with_named_bounds(),
        Column::estimate("simulated", "simulated", Unit::Number),
    ];
    let rows = seats.chain(others.map(|(metric, label)| (metric.into(), label.into()))).filter_map(row);
    let text = "If everyone rolls from the first turn, the map plays no part and the odds can be worked out exactly. \
                That also checks the simulator.";
    Ok(vec![Block::Text(text.into()), Block::Table(Table::new("rushers", "", columns).with_rows(rows))])
}
