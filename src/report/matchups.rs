//! Compares strategies in pairs: one player of a strategy (the newcomer) sits at a table where
//! everyone else plays another strategy.

use super::lab::Lab;
use super::played::SampleSize;
use super::survey::Survey;
use crate::document::{Axis, Chart};
use crate::error::Result;
use crate::experiment::{ComparePlan, Standings};
use crate::request::CompareRequest;
use crate::stats::Estimate;
use crate::study::without_duplicates;
use crate::text::{listed_names, strings};

pub(crate) const HOW_TO_READ: &str = "In the grid, one newcomer (the row) takes each seat in \
                                      turn, and everyone else plays one strategy (the column). \
                                      `expert` is the strong player, and “The method” says how \
                                      the others play.";

/// Lists the strategies to compare: those that come with the game, except the slow ones that search
/// ahead, and then the user's own.
pub(crate) fn strategies(survey: &Survey) -> Result<Vec<String>> {
    let rules = survey.baseline_scenario();
    Ok(without_duplicates(
        [
            rules.plain_bundled_strategies()?,
            rules.player_names().to_vec(),
        ]
        .concat(),
    ))
}

/// Plays every strategy against every other, and returns one ranking of them for each metric in
/// `measures`.
pub(crate) fn standings(lab: &Lab, survey: &Survey, measures: &[&str]) -> Result<Vec<Standings>> {
    let names = strategies(survey)?;
    let tables = names
        .iter()
        .map(|name| survey.table_all_playing(name))
        .collect::<Result<Vec<_>>>()?;
    let strategies = names
        .iter()
        .map(|name| tables[0].name_or_path_of(name))
        .collect();
    let request = CompareRequest {
        strategies,
        against: None,
        by: strings(measures),
    };
    let games = lab.affordable_games(lab.games(SampleSize::Quarter), &Vec::from_iter(&tables))?;
    let compare = ComparePlan::new(&tables[0].with_games(games), &request, &lab.runner)?;
    let mut all = lab
        .unless_cancelled(compare.measure(&lab.runner))?
        .standings
        .remove(0);
    // Other sections of the page also quote tables where everyone plays one strategy. Their figures
    // replace the grid's diagonal, so that the page agrees with itself.
    for table in tables {
        let played = lab.play_variation(&survey.casual, table)?;
        let name = &played.table.player_names()[0];
        for (standings, measure) in all.iter_mut().zip(measures) {
            let figures = [
                played.get(&format!("{measure}.{name}")),
                played.get(measure),
            ];
            if let Some(figure) = figures.into_iter().find(|figure| figure.value.is_finite()) {
                set_result(standings, name, name, figure);
            }
        }
    }
    Ok(all)
}

/// Replaces the figure for one `newcomer` at a table of `rivals`, if that pairing was played. The
/// newcomer's average over all tables is not updated.
pub(crate) fn set_result(
    standings: &mut Standings,
    newcomer: &str,
    rivals: &str,
    figure: Estimate,
) {
    if let Some(table) = standings.tables.iter().position(|table| table == rivals)
        && let Some(newcomer) = standings
            .newcomers
            .iter_mut()
            .find(|one| one.name == newcomer)
    {
        newcomer.against[table] = figure;
    }
}

/// Returns how `newcomer` does at a table of `rivals`, or how it does alone in a solo game.
pub(crate) fn newcomer_estimate(standings: &Standings, newcomer: &str, rivals: &str) -> Estimate {
    let table = standings
        .tables
        .iter()
        .position(|table| table == rivals)
        .unwrap_or(0);
    standings
        .newcomer(newcomer)
        .map_or(Estimate::UNDEFINED, |newcomer| newcomer.against[table])
}

/// Draws a heat map of the match-ups, or a ranking in a solo game.
pub(crate) fn chart(standings: &Standings, name: &str, title: &str, measure: Axis) -> Chart {
    let draw = if standings.tables.is_empty() {
        Standings::ranking_chart
    } else {
        Standings::heat_map
    };
    draw(standings, name, title, measure)
}

/// Writes a sentence that names each strategy which, when the whole table plays it, no single
/// player can clearly beat by switching to another.
pub(crate) fn unbeaten_sentence(standings: &Standings) -> String {
    match &standings.unbeaten_rivals()[..] {
        [] => "Every table is beaten by some newcomer, so the best way to play depends on the \
               others."
            .into(),
        [name] => format!("Only at a table of `{name}` does no newcomer clearly do better."),
        names => format!(
            "No newcomer clearly does better at the tables of {}.",
            listed_names(names, "and")
        ),
    }
}
