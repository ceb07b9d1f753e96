//! Every strategy as the one newcomer at a table of every other.

use super::context::Context;
use super::kind::Effort;
use crate::document::{Axis, Block};
use crate::error::Result;
use crate::experiment::{Compare, Standings};
use crate::request::Options;
use crate::stats::Estimate;
use crate::study::totals::distinct;
use crate::text::listed_names;

pub(crate) const HOW_TO_READ: &str = "In the grid, one newcomer (the row) takes each seat in turn, and everyone else \
                                      plays one strategy (the column). `expert` is the strong player, and “The method” says how the others play.";

/// The bundled strategies that do not search, then the user's own.
pub(crate) fn strategies(context: &Context<'_>) -> Result<Vec<String>> {
    let table = &context.seated.table;
    Ok(distinct([table.plain_bundled_strategies()?, table.player_names().to_vec()].concat()))
}

/// The standings by each of these measures.
pub(crate) fn standings(context: &Context<'_>, by: &[&str]) -> Result<Vec<Standings>> {
    let strategies = strategies(context)?;
    let tables = strategies.iter().map(|name| context.table_of(name)).collect::<Result<Vec<_>>>()?;
    let strategies: Vec<String> = strategies.iter().map(|name| tables[0].name_or_path_of(name)).collect();
    let options = Options { by: by.iter().map(|&name| name.into()).collect(), ..Options::default() };
    let runner = context.runner;
    let games = runner.affordable(runner.games(Effort::MatchUp), &Vec::from_iter(&tables))?;
    let compare = Compare::prepare(&tables[0].with_games(games), &strategies, &options, &runner.base)?;
    let mut all = runner.finished(compare.measure(&runner.base))?.standings;
    // A strategy against itself is a table that the page quotes elsewhere, so it takes that table's figure.
    for table in tables {
        let (name, kind) = (table.player_names()[0].clone(), runner.sketch(&context.casual, table)?);
        for (standings, measure) in all.iter_mut().zip(by) {
            let own = [format!("{measure}.{name}"), (*measure).into()].map(|metric| kind.get(&metric));
            if let Some(figure) = own.into_iter().find(|figure| figure.value.is_finite()) {
                set_result(standings, &name, &name, figure);
            }
        }
    }
    Ok(all)
}

/// Replaces one measured match-up, if there is such a one. The newcomer's `overall` stays as it was measured.
pub(crate) fn set_result(standings: &mut Standings, newcomer: &str, rivals: &str, figure: Estimate) {
    if let Some(table) = standings.tables.iter().position(|table| table == rivals)
        && let Some(newcomer) = standings.newcomers.iter_mut().find(|one| one.name == newcomer)
    {
        newcomer.against[table] = figure;
    }
}

/// How `newcomer` does at a table of `rivals`, or alone.
pub(crate) fn result(standings: &Standings, newcomer: &str, rivals: &str) -> Estimate {
    let table = standings.tables.iter().position(|table| table == rivals).unwrap_or(0);
    standings.newcomer(newcomer).map_or(Estimate::UNDEFINED, |newcomer| newcomer.against[table])
}

/// The heat map, or a ranking for a lone player. `measure` labels the figures.
pub(crate) fn chart(standings: &Standings, name: &str, title: &str, measure: Axis) -> Block {
    let draw = if standings.tables.is_empty() { Standings::ranking_chart } else { Standings::heat_map };
    Block::Chart(draw(standings, name, title, measure))
}

/// A sentence on the tables that no newcomer beats.
pub(crate) fn unbeaten(standings: &Standings) -> String {
    match &standings.unbeaten()[..] {
        [] => "Every table is beaten by some newcomer, so the best way to play depends on the others.".into(),
        [name] => format!("Only at a table of `{name}` does no newcomer clearly do better."),
        names => format!("No newcomer clearly does better at the tables of {}.", listed_names(names, "and")),
    }
}
