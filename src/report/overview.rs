//! Who plays, and their headline figures.

use super::context::Context;
use super::headline::Headline;
use super::kind::{Needs, PlayerKind, Role};
use super::panel::{EXPERT, Training};
use super::words::{self, rounds};
use crate::document::{Block, Cell, Column, Section, Table};
use crate::stats::Unit;
use crate::text::listed;

pub(crate) fn length_heading(kind: &PlayerKind) -> String {
    let [short, long] = ["rounds.p10", "rounds.p90"].map(|name| words::amount(Unit::Whole, kind.get(name)));
    format!(
        "Among {}, a game lasts {} on average; eight in ten last from {short} to {long}.",
        kind.name,
        rounds(kind.get("rounds"))
    )
}

/// A sentence or two, to follow "strong players were".
pub(super) fn training_words(training: &Training) -> String {
    let Some(exploitability) = training.exploitability else {
        return "not trained, since wins cannot tell better play from worse here.".into();
    };
    let (games, gain) = (words::games(training.games), words::amount(Unit::Gap, exploitability));
    let most = Unit::Gap.bare(exploitability.high, 1);
    match training.is_too_short {
        true => format!(
            "trained for these rules in only {games}. That is too short to find strong play, or to trust their \
             exploitability of {gain}."
        ),
        false => format!(
            "trained for these rules in {games}. Their exploitability is {gain} (at most {most}): that is what the best \
             challenger that we found gains over their share of wins."
        ),
    }
}

pub(super) fn section(context: &Context<'_>) -> Section {
    let mut kinds = vec![("casual", "casual", &context.casual), ("expert", "strong", &context.strong)];
    if kinds.iter().all(|(.., kind)| kind.table != context.seated.table) {
        kinds.push(("main_table", "main table", &context.seated));
    }
    let mut columns = vec![Column::named("figure")];
    columns.extend(kinds.iter().map(|(name, heading, _)| Column::number(*name, *heading)));
    let is_shown = |headline: &&Headline| kinds.iter().any(|(.., kind)| kind.get_if_ended(headline.metric).value > 0.0);
    let row = |headline: &Headline| {
        let cell = |kind: &PlayerKind| match kind.get_if_ended(headline.metric) {
            figure if figure.value.is_nan() => Cell::Empty,
            figure => Cell::Measure(figure, kind.unit(headline.metric)),
        };
        [headline.caption().into()].into_iter().chain(kinds.iter().map(|(.., kind)| cell(kind))).collect()
    };
    let table = Table::new("headlines", "", columns.into_iter().map(Column::with_named_bounds).collect())
        .with_rows(context.definition.headlines.iter().filter(is_shown).map(row));

    let (casual, habit) = context.definition.casual;
    let training = training_words(&context.panel.training);
    let mut who = format!("Casual players (`{casual}`) {habit}. Strong players (`{EXPERT}`) were {training}");
    if kinds.len() > 2 {
        let runs = context.seated.table.player_names().chunk_by(|a, b| a == b);
        let line_up: Vec<String> = runs.map(|run| format!("{} `{}`", run.len(), run[0])).collect();
        who += &format!(" The main table is {}.", listed(&line_up, "and"));
        if context.focus.table.rotate && !context.seated.table.rotate {
            who += " Its players keep their seats, so its gaps include any gap between the players themselves.";
        }
    }
    let focus = if context.focus.role == Role::Own { "your players" } else { "casual players" };
    who += &format!(" Unless it says otherwise, the rest of this page is about {focus}.");
    let gaps = "A gap is the best one's share of wins less the worst one's, in percentage points: 28% against 22% is \
                a gap of 6 points. The true figure very likely lies within the range in brackets.";
    let [casual, strong] = [&context.casual, &context.strong];
    let heading = match casual.lacks(Needs::SomeWinners).or_else(|| strong.lacks(Needs::SomeWinners)) {
        Some(why) => words::unjudged(&why),
        None => {
            let [casual, strong] = [casual, strong].map(|kind| rounds(kind.get("rounds")));
            format!("Casual players take {casual}, and strong players {strong}.")
        }
    };
    Section::answer(
        "What is a game like?",
        heading,
        vec![Block::Text(who), Block::Table(table), Block::Text(gaps.into())],
    )
}
