//! Two things that a GM can change: the cards' difficulties, and the GM's bonus dice.

use serde_json::Value as Json;

use super::terms::{CHARACTER_GAP, COMEBACKS};
use crate::experiment::{Sweep, Swept, Wanted};
use crate::report::prelude::*;
use crate::request::Options;

const FLAIR_CHANCES: [f64; 6] = [0.0, 0.1, 0.25, 0.5, 0.75, 1.0];

pub(super) fn difficulties(context: &Context<'_>, _: &mut Notes) -> Result<Section> {
    let table = &context.focus.table;
    let axis = |label, key: &str, step: i64| {
        let values = (-2..=2).map(|steps| table.integer(key) + steps * step);
        let values: Vec<i64> = values.filter(|value| changed(table, [(key, value)]).is_some()).collect();
        let now = values.iter().position(|&value| value == table.integer(key)).unwrap_or(0);
        GridAxis { label, steps: values.iter().map(i64::to_string).collect(), now }
    };
    let down = axis("added to a card's value", "difficulty.offset", 1);
    let grid = HeatGrid { name: "difficulty", across: axis("difficulty of the aces", "difficulty.ace", 4), down };
    let aces = &grid.across.steps;
    let swept = sweep(context, [("difficulty.offset", &grid.down.steps), ("difficulty.ace", aces)])?;
    let cell = |metric: &str, row: usize, column: usize| {
        swept.point(row * aces.len() + column).map_or(Estimate::UNDEFINED, |point| swept.get(point, metric))
    };

    let charts = [
        ("How do the difficulties change the length?", LENGTH, Unit::Number),
        ("How do the difficulties change the gap between seats?", SEAT_GAP, Unit::Gap),
        ("How do the difficulties change the gap between characters?", CHARACTER_GAP, Unit::Gap),
        ("How do the difficulties change the comebacks?", COMEBACKS, Unit::Rate),
    ];
    let is_shown =
        |metric: &str| metric == LENGTH.metric || (context.has_rivals() && context.focus.get(metric).value > 0.0);
    let text = "A card's difficulty is its value plus a fixed number, and the aces have their own. Each grid shows one \
                figure as those two change; the outlined cell is the game as it is now. Strategies are held fixed.";
    let mut blocks = vec![Block::Text(text.into())];
    for (title, headline, unit) in charts.into_iter().filter(|(_, headline, _)| is_shown(headline.metric)) {
        blocks.push(grid.chart(title, headline, unit, |row, column| cell(headline.metric, row, column)));
    }
    let takes = |column| length(cell("rounds", grid.down.now, column), cell("unfinished_rate", grid.down.now, column));
    let [(easy, short), (hard, long)] = [0, aces.len() - 1].map(|column| (&aces[column], takes(column)));
    let heading = format!("With aces of {easy} a game takes {short} rounds, and with aces of {hard} it takes {long}.");
    Ok(Section::answer("What do the difficulties change?", heading, blocks))
}

/// Plays every combination of the keys' values, which rise.
fn sweep(context: &Context<'_>, keys: [(&str, &[String]); 2]) -> Result<Swept> {
    let (table, runner) = (&context.focus.table, context.runner);
    let hardest = changed(table, keys.map(|(key, values)| (key, &values[values.len() - 1])));
    let points = keys.iter().map(|(_, values)| values.len()).product();
    let table = table.with_games(runner.games(120_000, &[table, hardest.as_ref().unwrap_or(table)], points)?);
    let vary = keys.iter().map(|(key, values)| Vary::parse("vary", &format!("{key}={}", values.join(","))));
    let wanted = Wanted::named(context.definition.metrics());
    let sweep = Sweep::prepare(&table, vary.collect::<Result<_>>()?, &Options::default(), wanted, &runner.base)?;
    runner.finished(sweep.measure(&runner.base))
}

pub(super) fn favour(context: &Context<'_>, _: &mut Notes) -> Result<Section> {
    let question = "What is the GM's favour worth?";
    if !context.has_rivals() {
        return Ok(context.without_rivals(question, "nobody can be favoured"));
    }
    let metric = format!("win_rate.seat{}", context.players());
    let wins = |kind: &PlayerKind| -> Result<Series> {
        let tables = FLAIR_CHANCES.iter().map(|&chance| favouring_last(&kind.table, chance));
        let tables: Vec<Scenario> = tables.collect::<Result<_>>()?;
        let results = context.runner.diff(&tables[0], &tables[1..], [&metric], 100_000)?;
        Ok(Series::new(kind.name, results.all_sides().map(|side| side.get(&metric))))
    };
    let series: Vec<Series> = context.kinds().into_iter().map(wins).collect::<Result<_>>()?;
    let [never, sometimes, always] = [0, 2, 5].map(|step| percent(series[0].values[step]));
    let text = format!(
        "The GM may grant a bonus die for a good description. Here only that chance changes, and only for the last \
         seat. With the die on every roll, that player wins {always} of games. The rules allow up to four bonus dice."
    );
    let (x, y) = (Axis::rate("rolls on which the player gets a bonus die"), Axis::rate("games won"));
    let plot = Plot::Lines { x: FLAIR_CHANCES.into(), series };
    let chart = Chart::new("favour", "What are bonus dice for one player worth?", x, y, plot);
    let blocks = vec![Block::Text(text), Block::Chart(chart.marked(Mark::fair(context.fair_share)))];
    let heading = format!("One bonus die on every fourth roll takes a player from {never} of the wins to {sometimes}.");
    Ok(Section::answer(question, heading, blocks))
}

fn favouring_last(table: &Scenario, chance: f64) -> Result<Scenario> {
    let mut by_seat = match table.value("gm.flair_chance") {
        Json::Array(by_seat) => by_seat,
        everyone => vec![everyone; table.player_names().len()],
    };
    by_seat.pop();
    by_seat.push(chance.into());
    table.with_set("gm.flair_chance", toml_text(&by_seat.into()))
}
