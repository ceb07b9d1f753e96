//! Writes the section that introduces the casual, strong and user's players, with the game's main
//! figures for each.

use crate::report::panel::StrongTraining;
use crate::report::prelude::*;

const HOW_TO_READ: &str = "A gap is the best one's share of wins less the worst one's, in \
                           percentage points: 28% against 22% is a gap of 6 points. The true \
                           figure very likely lies within the range in brackets.";

pub(super) fn section(survey: &Survey) -> Section {
    let Survey {
        definition,
        casual,
        strong,
        seated,
        focus,
        ..
    } = survey;
    let mut kinds = vec![casual, strong];
    let mut columns = vec![
        Column::named("figure"),
        Column::number("casual", "casual"),
        Column::number("expert", "strong"),
    ];
    let mut who = format!(
        "Casual players (`{}`) {}. Strong players (`{EXPERT}`) were {}",
        definition.casual,
        definition.casual_habits,
        training_words(&survey.training)
    );
    if kinds.iter().all(|kind| kind.table != seated.table) {
        kinds.push(seated);
        columns.push(Column::number("main_table", "main table"));
        let runs = seated.table.player_names().chunk_by(|a, b| a == b);
        let line_up: Vec<String> = runs
            .map(|run| format!("{} `{}`", run.len(), run[0]))
            .collect();
        who += &format!(" The main table is {}.", listed(&line_up, "and"));
        if focus.table.rotate && !seated.table.rotate {
            who += " Its players keep their seats, so its gaps include any gap between the \
                    players themselves.";
        }
    }
    who += &format!(
        " Unless it says otherwise, the rest of this page is about {}.",
        focus.name
    );

    let mut table = Table::new(
        "headlines",
        "",
        columns.into_iter().map(Column::with_named_bounds).collect(),
    );
    for headline in definition.headlines {
        let mut row = vec![headline.caption().into()];
        let mut ever_happens = false;
        for kind in &kinds {
            let figure = kind.get_if_ended(headline.metric);
            ever_happens |= figure.value > 0.0;
            row.push(if figure.value.is_nan() {
                Cell::Empty
            } else {
                Cell::Measure(figure, headline.unit)
            });
        }
        if ever_happens {
            table.rows.push(row);
        }
    }
    let heading = match casual
        .why_inconclusive(RequiredEndings::SomeWinners)
        .or_else(|| strong.why_inconclusive(RequiredEndings::SomeWinners))
    {
        Some(why) => cannot_judge_heading(&why),
        None => format!(
            "Casual players take {}, and strong players {}.",
            casual.value_in_words(LENGTH),
            strong.value_in_words(LENGTH)
        ),
    };
    let blocks = vec![
        Block::Text(who),
        Block::Table(table),
        Block::Text(HOW_TO_READ.into()),
    ];
    Section::answer("What is a game like?", heading, blocks)
}

/// Describes how the strong players were trained. The text finishes a sentence that starts with
/// "Strong players were", and may add a second sentence.
pub(super) fn training_words(training: &StrongTraining) -> String {
    let Some(exploitability) = training.exploitability else {
        return "not trained, since wins cannot tell better play from worse here.".into();
    };
    let games = games(training.games);
    let gain = SEAT_GAP.in_full(exploitability);
    if training.is_too_short {
        return format!(
            "trained for these rules in only {games}. That is too short to find strong play, or \
             to trust their exploitability of {gain}."
        );
    }
    format!(
        "trained for these rules in {games}. Their exploitability is {gain} (at most {}): that is \
         what the best challenger that we found gains over their share of wins.",
        Unit::Gap.format_without_suffix(exploitability.high, 1)
    )
}
