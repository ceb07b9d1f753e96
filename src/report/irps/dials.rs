//! Two dials: the cards' difficulties, and the GM's bonus dice.

use serde_json::Value as Json;

use super::{CHARACTER_GAP, COMEBACKS};
use crate::document::{Axis, Block, Chart, Mark, Plot, Section, Series, Unit};
use crate::error::Result;
use crate::experiment::Wanted;
use crate::report::grid::{Dial, Grid};
use crate::report::guide::{LENGTH, SEAT_GAP};
use crate::report::study::{Notes, Party, Study, changed, value, whole};
use crate::report::words::{length, percent};
use crate::scenario::{Scenario, Vary, toml_text};
use crate::stats::Estimate;

const FLAIR_CHANCES: [f64; 6] = [0.0, 0.1, 0.25, 0.5, 0.75, 1.0];

pub(super) fn difficulties(study: &Study<'_>, _: &mut Notes) -> Result<Section> {
    let table = &study.focus.table;
    let keys = [("difficulty.offset", 1), ("difficulty.ace", 4)];
    let [offsets, aces] = keys.map(|(key, step)| -> Vec<i64> {
        let values = (-2..=2).map(|steps| whole(table, key) + steps * step);
        values.filter(|value| changed(table, &[(key, value)]).is_some()).collect()
    });
    let dial = |label, key: &str, values: &[i64]| Dial {
        label,
        steps: values.iter().map(i64::to_string).collect(),
        now: values.iter().position(|&value| value == whole(table, key)).unwrap_or(0),
    };
    let down = dial("added to a card's value", keys[0].0, &offsets);
    let grid = Grid { name: "difficulty", across: dial("difficulty of the aces", keys[1].0, &aces), down };
    let varied = [(keys[0].0, &grid.down), (keys[1].0, &grid.across)];
    let hardest = changed(table, &varied.map(|(key, dial)| (key, &dial.steps[dial.steps.len() - 1])));
    let vary = varied
        .iter()
        .map(|(key, dial)| Vary::parse(&format!("{key}={}", dial.steps.join(","))))
        .collect::<Result<_>>()?;
    let swept = study.lab.sweep(
        table,
        vary,
        hardest.as_ref().unwrap_or(table),
        Wanted::named(study.guide.metrics()),
        120_000,
    )?;
    let cell = |metric: &str, row: usize, column: usize| {
        let is_here =
            |number| swept.grid.settings(number).iter().map(|setting| setting.value()).eq([offsets[row], aces[column]]);
        swept
            .points
            .iter()
            .find(|point| is_here(point.number))
            .map_or(Estimate::UNDEFINED, |point| swept.get(point, metric))
    };

    let charts = [
        ("How do the difficulties change the length?", LENGTH, Unit::Number),
        ("How do the difficulties change the gap between seats?", SEAT_GAP, Unit::Gap),
        ("How do the difficulties change the gap between characters?", CHARACTER_GAP, Unit::Gap),
        ("How do the difficulties change the comebacks?", COMEBACKS, Unit::Rate),
    ];
    let is_shown =
        |metric: &str| metric == LENGTH.metric || (study.has_rivals() && study.focus.get(metric).value > 0.0);
    let text = "A card's difficulty is its value plus a fixed number, and the aces have their own. Each grid shows one \
                figure as those two change; the outlined cell is the game as it is now. Strategies are held fixed.";
    let mut blocks = vec![Block::Text(text.into())];
    for (title, headline, unit) in charts.into_iter().filter(|(_, headline, _)| is_shown(headline.metric)) {
        blocks.push(grid.chart(title, headline, unit, |row, column| cell(headline.metric, row, column)));
    }
    let takes = |column| length(cell("rounds", grid.down.now, column), cell("unfinished_rate", grid.down.now, column));
    let [easy, hard] = [0, aces.len() - 1].map(|column| (aces[column], takes(column)));
    let heading = format!(
        "With aces of {} a game takes {} rounds, and with aces of {} it takes {}.",
        easy.0, easy.1, hard.0, hard.1
    );
    Ok(Section { question: "What do the difficulties change?".into(), heading, blocks })
}

pub(super) fn favour(study: &Study<'_>, _: &mut Notes) -> Result<Section> {
    let question = "What is the GM's favour worth?";
    if !study.has_rivals() {
        return Ok(Section::answer(question, format!("{}, so nobody can be favoured.", study.why_no_rivals())));
    }
    let seat = study.players();
    let metric = format!("win_rate.seat{seat}");
    let wins = |party: &Party| -> Result<Series> {
        let tables =
            FLAIR_CHANCES.map(|chance| favouring_last(&party.table, chance)).into_iter().collect::<Result<Vec<_>>>()?;
        let results = study.lab.diff(&tables[0], &tables[1..], Wanted::named([&metric]), 100_000)?.results;
        let favoured = results.variants.iter().map(|variant| variant.side.get(&metric));
        Ok(Series::new(party.name, [results.baseline.get(&metric)].into_iter().chain(favoured)))
    };
    let series: Vec<Series> = study.parties().into_iter().map(wins).collect::<Result<_>>()?;
    let [never, sometimes, always] = [0, 2, 5].map(|step| percent(series[0].values[step]));
    let text = format!(
        "The GM may grant a bonus die for a good description. Here only that chance changes, and only for the last \
         seat. With the die on every roll, that player wins {always} of games. The rules allow up to four bonus dice."
    );
    let (x, y) =
        (Axis::new("rolls on which the player gets a bonus die", Unit::Rate), Axis::new("games won", Unit::Rate));
    let chart = Chart::new(
        "favour",
        "What are bonus dice for one player worth?",
        x,
        y,
        Plot::Lines { x: FLAIR_CHANCES.into(), series },
    );
    Ok(Section {
        question: question.into(),
        heading: format!("One bonus die on every fourth roll takes a player from {never} of the wins to {sometimes}."),
        blocks: vec![Block::Text(text), Block::Chart(chart.marked(Mark::fair(study.fair_share)))],
    })
}

fn favouring_last(table: &Scenario, chance: f64) -> Result<Scenario> {
    let mut by_seat = match value(table, "gm.flair_chance") {
        Json::Array(by_seat) => by_seat,
        everyone => vec![everyone; table.player_names().len()],
    };
    by_seat.pop();
    by_seat.push(chance.into());
    table.with_set("gm.flair_chance", &toml_text(&by_seat.into()))
}
