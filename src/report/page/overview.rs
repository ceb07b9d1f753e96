//! Writes the section that introduces the casual, strong and user's players, with the game's main
//! figures for each.

use crate::model::LEARNER;
use crate::report::cast::{CASUAL_SLIPS, StrongTraining};
use crate::report::prelude::*;
use crate::text::grouped;

const STRONG_PLAYER_STEM: &str = "strong";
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
    let mut who = players_words(survey);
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
    for headline in definition.headlines.iter() {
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
        // Among rivals, the share of players who win only repeats their number.
        let is_obvious = headline.metric == "win_rate" && survey.has_rivals();
        let is_moot = headline.metric == "report.ties" && !survey.has_rivals();
        if ever_happens && !is_obvious && !is_moot {
            table.rows.push(row);
        }
    }
    let heading = match casual
        .why_inconclusive(RequiredEndings::SomeWinners)
        .or_else(|| strong.why_inconclusive(RequiredEndings::SomeWinners))
    {
        Some(why) => cannot_judge_heading(&why),
        None if casual.get(LENGTH.metric).value == 0.0 => "It counts no rounds.".into(),
        None if casual.value_in_words(LENGTH) == strong.value_in_words(LENGTH) => {
            format!("It takes {}.", casual.value_in_words(LENGTH))
        }
        None => format!(
            "Casual players take {}, and strong players {}.",
            casual.value_in_words(LENGTH),
            strong.value_in_words(LENGTH)
        ),
    };
    let mut blocks = vec![
        Block::Text(who),
        Block::Table(table),
        Block::Text(HOW_TO_READ.into()),
    ];
    if !definition.glossary.is_empty() {
        blocks.push(Block::Text(definition.glossary.into()));
    }
    Section::answer("What is a game like?", heading, blocks)
}

/// Introduces the casual and the strong players.
fn players_words(survey: &Survey) -> String {
    let Survey { cast, training, .. } = survey;
    if survey.scenario.schema().vocabulary.decisions.is_empty() {
        return "The game has no decisions, so casual and strong players are the same.".into();
    }
    let habits = match survey.definition.players {
        Some(players) => players.casual_habits.into(),
        None if cast.casual == LEARNER => format!(
            "know what the strong ones know, but make {} of their decisions at random",
            whole_percent(CASUAL_SLIPS)
        ),
        None => "are the game's default".into(),
    };
    let mut words = format!(
        "Casual players (`{}`) {habits}. Strong players (`{}`) were {}",
        cast.casual,
        cast.strong,
        training_words(training)
    );
    if training.trained.learned.is_some() {
        words += &format!(
            " They started from nothing, and `{STRONG_PLAYER_STEM}.toml`, beside this page, is the \
             strategy that they learned."
        );
    } else if survey.definition.players.is_none() {
        words += " They are the game's own, which beat a player that was trained from nothing.";
    }
    words
}

/// What the learner has learned as a strategy file, if it is the strong player.
pub(super) fn strong_player_file(survey: &Survey) -> Vec<(String, String)> {
    if survey.training.trained.learned.is_none() {
        return Vec::new();
    }
    survey
        .strong
        .table
        .strategy_files(LEARNER, STRONG_PLAYER_STEM)
}

/// Says that the game got fewer games than usual because it is slow, if it did.
pub(super) fn slow_game_note(survey: &Survey) -> Option<String> {
    let played = survey.strong.games();
    (played < survey.usual_games).then(|| {
        format!(
            "These games are slow to play, so the report plays fewer: {} for strong players, where \
             a quick game gets {}. That is the same on any machine.",
            games(played),
            grouped(survey.usual_games)
        )
    })
}

/// Describes how the strong players were trained. The text finishes a sentence that starts with
/// "Strong players were", and may add a second sentence.
pub(super) fn training_words(training: &StrongTraining) -> String {
    let Some(exploitability) = training.exploitability else {
        return "not trained, since they have no numbers to train, or wins cannot tell better play from worse here.".into();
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
