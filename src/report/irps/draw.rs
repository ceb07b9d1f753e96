//! Is the draw fair? Wins by the shape of the character.

use super::CHARACTER_GAP;
use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Section, Series, Table, Unit};
use crate::error::Result;
use crate::games::irps::SHAPES;
use crate::report::questions::{Bar, Probe};
use crate::report::study::{Notes, Party, Study};
use crate::report::words::{TOO_FEW, Trend, capitalised, extremes, percent};
use crate::stats::Estimate;

/// The least gap that players would notice, as a share of a fair share. A seat's is smaller, since a
/// player meets the same seat far more often than the same character.
const NOTICEABLE_GAP: f64 = 0.2;

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    let question = "Is the draw fair?";
    if !study.has_rivals() {
        return Ok(Section::answer(question, format!("{}, so no character can beat another.", study.why_no_rivals())));
    }
    let Some([(best, _), (worst, _)]) = extremes(rates(&study.focus)) else {
        return Ok(Section::answer(
            question,
            "Every character has its pips spread alike, so there is nothing to compare.",
        ));
    };
    let least = NOTICEABLE_GAP * study.fair_share;
    let (topic, fault) = ("characters", "The draw is not fair");
    notes
        .answers
        .extend(Probe { topic, headline: CHARACTER_GAP, bar: Bar::Gap(least), fault, figures: &figures }.answer(study));

    let table = study.table_of("straight")?;
    let straight = Party { name: "players who go straight", outcome: study.lab.run(&table, 500_000)?, table };
    let mut parties = study.parties();
    parties.extend(parties.iter().all(|party| !party.is(&straight)).then_some(&straight));
    let heading = match Trend::of(study.focus.get("character_gap"), least) {
        Trend::Up => format!("No: a character with {} beats one with {}.", described(best), described(worst)),
        Trend::Unclear => TOO_FEW.into(),
        _ => "Yes: no kind of character wins noticeably more than another.".into(),
    };
    let mut text = "A character's three pieces may share a colour. Its pips by colour give it one of five shapes: \
                    6 has all three pieces in one colour, and 3+2+1 has three colours."
        .to_owned();
    for party in &parties[1..] {
        if let Some([(own_best, _), (own_worst, _)]) = extremes(rates(party))
            && party.get("character_gap").low > 0.0
        {
            let (own_best, own_worst) = (label(own_best), label(own_worst));
            text += &format!(" Among {}, {own_best} does best and {own_worst} worst.", party.name);
        }
    }
    let blocks = vec![Block::Text(text), Block::Chart(chart(study, &parties)), Block::Table(frequencies(&study.focus))];
    Ok(Section { question: question.into(), heading, blocks })
}

fn rates(party: &Party) -> impl Iterator<Item = (&'static str, Estimate)> {
    SHAPES.into_iter().map(|shape| (shape, party.get(&format!("win_rate.shape.{shape}"))))
}

fn figures(party: &Party) -> Option<String> {
    let [(best, most), (worst, least)] = extremes(rates(party))?;
    let (best, worst, most, least) = (described(best), described(worst), percent(most), percent(least));
    Some(format!("a character with {best} wins {most} of its games and one with {worst} wins {least}"))
}

fn label(shape: &str) -> String {
    shape.replace('_', "+")
}

fn described(shape: &str) -> String {
    match shape.split('_').count() {
        1 => "all its pieces in one colour".into(),
        2 => format!("two colours ({})", label(shape)),
        _ => "three different colours".into(),
    }
}

fn chart(study: &Study<'_>, parties: &[&Party]) -> Chart {
    let is_seen: Vec<bool> = rates(&study.focus).map(|(_, rate)| !rate.value.is_nan()).collect();
    let seen = |party: &Party| -> Vec<_> {
        rates(party).zip(&is_seen).filter(|(_, is_seen)| **is_seen).map(|(rate, _)| rate).collect()
    };
    let plot = Plot::Bars {
        categories: seen(&study.focus).iter().map(|(shape, _)| label(shape)).collect(),
        series: parties
            .iter()
            .map(|party| Series::new(party.name, seen(party).iter().map(|(_, rate)| *rate)))
            .collect(),
    };
    let (x, y) = (Axis::plain("pips by colour"), Axis::new("games won", Unit::Rate));
    Chart::new("characters", "Which characters win?", x, y, plot).marked(Mark::fair(study.fair_share))
}

fn frequencies(party: &Party) -> Table {
    let columns = vec![
        Column::plain("shape", "pips by colour"),
        Column::estimate("win_rate", "games won", Unit::Rate),
        Column::estimate("share", "how often it is drawn", Unit::Rate),
    ];
    let row = |cells: &Vec<Cell>| match &cells[..] {
        [Cell::Text(shape), rest @ ..] => [label(shape).into()].into_iter().chain(rest.iter().cloned()).collect(),
        _ => cells.clone(),
    };
    let rows = party.outcome.table("characters").into_iter().flat_map(|table| &table.rows);
    Table::new("characters", capitalised(party.name), columns).with_rows(rows.map(row))
}
