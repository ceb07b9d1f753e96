//! What every command's result says about its input, its goals and why it stopped.

use serde_json::Value as Json;

use super::command_line::PRECISION_FLAG;
use crate::document::{Document, InputFile};
use crate::model::RANDOM_STRATEGY;
use crate::random::drew_other_games;
use crate::request::{Command, Request};
use crate::scenario::{MAX_GAMES, Scenario};
use crate::stats::{Margin, Summary};
use crate::text::counted;

/// Warnings about a job's input files: results from a release with different random numbers, and
/// problems in files that the rules name, such as maps. When shards are merged, `shard_release` is
/// the version of evenodds that played them.
pub(crate) fn input_warnings(request: &Request, shard_release: Option<&str>) -> Vec<String> {
    let results = request
        .scenarios
        .iter()
        .filter_map(Scenario::earlier_result);
    let mut sources =
        Vec::from_iter(results.map(|(name, release)| (format!("`{name}` was"), release)));
    sources.extend(shard_release.map(|release| ("the shards were".into(), release)));
    let mut warnings = Vec::new();
    for (source, release) in sources {
        if drew_other_games(release) {
            warnings.push(format!(
                "{source} played by release {release}, which drew other random numbers: game N is \
                 now another game, and figures differ by chance"
            ));
        }
    }
    for file in request.rule_files() {
        match &file.reading {
            Ok(reading) => warnings.extend(reading.warnings.clone()),
            Err(error) => warnings.push(format!(
                "no game uses the {} `{}`, which cannot be read: {}",
                file.noun,
                file.source.file_name(),
                error.message()
            )),
        }
    }
    warnings.dedup();
    warnings
}

/// Adds the warnings that any command can give to `summary`. Those about the input (`of_input`) go
/// first. Those about goals that depend on unfinished games, and about an interrupted job, go last.
pub(crate) fn add_warnings(summary: &mut Summary, of_input: Vec<String>, was_cancelled: bool) {
    summary.warnings.splice(..0, of_input);
    for judged in summary
        .goals
        .iter()
        .filter(|judged| judged.hangs_on_unfinished)
    {
        let advice = "raise `max_rounds`, or find out why those games stall";
        let warning = format!(
            "`{}` is unclear: it might not hold if the unfinished games were played out",
            judged.goal
        );
        summary.warnings.push(format!("{warning}; {advice}"));
    }
    if summary.is_partial && was_cancelled {
        let games = counted(summary.games, "game");
        summary.warnings.push(format!(
            "the job was interrupted, so this result is incomplete: it covers {games}"
        ));
    }
}

/// Gives `document` the job's final `summary`, a note on each file that the rules name (such as a
/// map), and a note on the precision reached. When shards are merged, `shard_release` is the
/// version of evenodds that played them.
pub(crate) fn with_notes(
    mut document: Document,
    summary: &Summary,
    request: &Request,
    shard_release: Option<String>,
) -> Document {
    document.summary = summary.clone();
    document.played_with = shard_release.filter(|release| release != env!("CARGO_PKG_VERSION"));
    document.notes.extend(random_players_note(request));
    for file in request.rule_files() {
        let Ok(reading) = &file.reading else { continue };
        let noun = &file.noun;
        let name = file.source.file_name().to_owned();
        document
            .notes
            .push(format!("The {noun} `{name}` is {}.", reading.description));
        let figures = reading
            .figures
            .iter()
            .map(|(figure, count)| (figure.clone(), Json::from(*count)))
            .collect();
        document
            .inputs
            .entry(format!("{noun}s"))
            .or_default()
            .push(InputFile { name, figures });
    }
    let precision = request
        .scenarios
        .first()
        .and_then(|scenario| scenario.precision);
    if let (Some(precision), Some(widest), false) = (precision, &summary.widest, summary.is_partial)
    {
        document
            .notes
            .push(precision_note(precision, widest, summary.games));
    }
    document
}

/// Says what a result shows if its players choose at random for lack of strategies.
fn random_players_note(request: &Request) -> Option<String> {
    match &request.command {
        Command::Compare(compare) if compare.strategies.is_empty() => {}
        // These commands seat the strategies that they are asked about, or play no game.
        Command::Compare(_) | Command::Train(_) | Command::Rules => return None,
        _ => {}
    }
    let scenarios = request.tables();
    let scenario = scenarios.iter().find(|one| has_only_random_players(one))?;
    if matches!(request.command, Command::Report) {
        // A report brings its own players, and only the goals are judged among the scenario's.
        return (!scenario.goals.is_empty()).then(|| {
            format!(
                "{} names no strategies, so your goals are judged among players who choose at \
                 random. To judge them among trained ones, seat `learner`.",
                scenario.game_name()
            )
        });
    }
    Some(format!(
        "{} names no strategies, so its players choose at random: this shows how it goes when \
         nobody tries to win. To see real play, seat `learner`, or name a strategy file in \
         `game(strategies=[…])`. `evenodds init` writes one to start from.",
        scenario.game_name()
    ))
}

/// Whether the game has decisions but no strategies, and at some table nobody else has a seat.
fn has_only_random_players(scenario: &Scenario) -> bool {
    let schema = scenario.schema();
    if !schema.lacks_strategies() || schema.vocabulary.decisions.is_empty() {
        return false;
    }
    let tables = scenario.table_scenarios().unwrap_or_default();
    tables.iter().any(|table| {
        let mut names = table.player_names().iter();
        names.all(|name| name == RANDOM_STRATEGY)
    })
}

fn precision_note(precision: f64, Margin { of, size }: &Margin, games: u64) -> String {
    let why = if *size <= precision {
        "every rate that it watches is within"
    } else if games >= MAX_GAMES {
        "10^12 games do not reach"
    } else {
        "the trainings differ too much for any number of games to reach"
    };
    // Print the margin to two decimal places beyond the first significant digit of `precision`, so
    // a precision of 0.01 gives four decimals.
    let decimals = (2.0 - precision.log10().floor()) as usize;
    let widest = format!("The widest is {of}, at ±{size:.decimals$}");
    format!("`{PRECISION_FLAG}` stopped the games because {why} ±{precision}. {widest}.")
}
