//! Two things that a GM can change: the cards' difficulties, and the GM's bonus dice.

use super::terms::{CHARACTER_GAP, COMEBACKS};
use crate::report::prelude::*;
use crate::scenario::Override;

const FLAIR_CHANCES: [f64; 6] = [0.0, 0.1, 0.25, 0.5, 0.75, 1.0];

pub(super) fn difficulties(context: &Context<'_>, question: &str, _: &mut Notes) -> Result<Section> {
    let table = &context.focus.table;
    let axis = |label, key: &str, step: i64| {
        let values = (-2..=2).map(|steps| table.integer(key) + steps * step);
        let values: Vec<i64> = values.filter(|value| changed(table, [(key, value)]).is_some()).collect();
        let now = values.iter().position(|&value| value == table.integer(key)).unwrap_or(0);
        GridAxis { label, steps: values.iter().map(i64::to_string).collect(), now }
    };
    let down = axis("added to a card's value", "difficulty.offset", 1);
    let across = axis("difficulty of the aces", "difficulty.ace", 4);
    let (offsets, aces) = (down.steps.clone(), across.steps.clone());
    let grid = HeatGrid::play(context, "difficulty", [down, across], &[], |row, column| {
        changed(table, [("difficulty.offset", &offsets[row]), ("difficulty.ace", &aces[column])])
    })?;

    let charts = [
        ("How do the difficulties change the length?", LENGTH, Unit::Number),
        ("How do the difficulties change the gap between seats?", SEAT_GAP, Unit::Gap),
        ("How do the difficulties change the gap between characters?", CHARACTER_GAP, Unit::Gap),
        ("How do the difficulties change the comebacks?", COMEBACKS, Unit::Rate),
    ];
    let is_shown =
        |metric: &str| metric == LENGTH.metric || (context.has_rivals() && context.focus.get(metric).value > 0.0);
    let text = "A card's difficulty is its value plus a fixed number, and the aces have their own. Each grid shows one \
                figure as those two change; the outlined cell is the game as it is now. Strategies are held fixed. \
                A cell is blank if many of its games were stopped.";
    let mut blocks = vec![Block::Text(text.into())];
    for (title, headline, unit) in charts.into_iter().filter(|(_, headline, _)| is_shown(headline.metric)) {
        blocks.push(grid.chart(title, headline, unit));
    }
    let ended = (0..aces.len()).map(|column| (&aces[column], grid.get("rounds", grid.down.now, column)));
    let heading = match &Vec::from_iter(ended.filter(|(_, length)| length.value.is_finite()))[..] {
        [(easy, short), .., (hard, long)] => {
            format!(
                "With aces of {easy} a game takes {}, and with aces of {hard} it takes {}.",
                rounds(*short),
                number(*long)
            )
        }
        _ => unjudged("with other aces, many games were stopped"),
    };
    Ok(Section::answer(question, heading, blocks))
}

pub(super) fn favour(context: &Context<'_>, question: &str, _: &mut Notes) -> Result<Section> {
    if !context.has_rivals() {
        return Ok(context.without_rivals(question, "nobody can be favoured"));
    }
    let metric = format!("win_rate.seat{}", context.players());
    let wins = |kind: &PlayerKind| -> Result<Series> {
        let play = |&chance: &f64| {
            Ok(context.runner.sketch(kind, favouring_last(&kind.table, chance)?)?.get_if_ended(&metric))
        };
        Ok(kind.series(FLAIR_CHANCES.iter().map(play).collect::<Result<Vec<_>>>()?))
    };
    let series = vec![wins(&context.focus)?];
    let [never, sometimes, always] = [0, 2, 5].map(|step| percent(series[0].values[step]));
    let text = format!(
        "The GM may grant a bonus die for a good description. Here only that chance changes, and only for the last \
         seat. With the die on every roll, that player wins {always} of games. The rules allow up to four bonus dice."
    );
    let (x, y) = (Axis::rate("rolls on which the player gets a bonus die"), Axis::rate("games won"));
    let plot = Plot::Lines { x: FLAIR_CHANCES.into(), series };
    let chart = Chart::new("favour", "What are bonus dice for one player worth?", x, y, plot);
    let blocks = vec![Block::Text(text), Block::Chart(chart.marked(Mark::fair(context.fair_share())))];
    let heading = format!("One bonus die on every fourth roll takes a player from {never} of the wins to {sometimes}.");
    Ok(Section::answer(question, heading, blocks))
}

fn favouring_last(table: &Scenario, chance: f64) -> Result<Scenario> {
    let mut by_seat = match table.value("gm.flair_chance") {
        RuleValue::List(by_seat) => by_seat,
        everyone => vec![everyone; table.player_names().len()],
    };
    let last = &mut by_seat[table.player_names().len() - 1];
    if last.as_f64() == Some(chance) {
        return Ok(table.clone());
    }
    *last = chance.into();
    table.with(&Override::of("gm.flair_chance", RuleValue::List(by_seat)))
}
