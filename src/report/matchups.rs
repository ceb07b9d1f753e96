//! Every strategy as the one newcomer at a table of every other.

use super::study::Study;
use super::words::listed;
use crate::document::{Axis, Block, Chart, Plot, Unit};
use crate::error::Result;
use crate::experiment::{CompareOptions, Standings};
use crate::stats::Estimate;

pub(super) const HOW_TO_READ: &str = "In the grid, one newcomer (the row) takes each seat in turn, and everyone else \
                                      plays one strategy (the column). The last section says how each strategy plays.";

/// The bundled strategies that do not search, then the user's own.
pub(super) fn strategies(study: &Study<'_>) -> Result<Vec<String>> {
    let mut names = study.seated.table.plain_bundled_strategies()?;
    for name in study.seated.table.player_names() {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    Ok(names)
}

/// The standings by each of these measures.
pub(super) fn standings(study: &Study<'_>, by: &[&str], usual: u64) -> Result<Vec<Standings>> {
    let strategies = strategies(study)?;
    let tables = strategies.iter().map(|name| study.table_of(name)).collect::<Result<Vec<_>>>()?;
    let strategies = strategies.iter().map(|name| tables[0].argument_for(name)).collect();
    let options = CompareOptions { strategies, by: by.iter().map(|&name| name.into()).collect(), ..Default::default() };
    Ok(study.lab.compare(&tables, options, usual)?.standings)
}

/// How `newcomer` does at a table of `rivals`, or alone.
pub(super) fn result(standings: &Standings, newcomer: &str, rivals: &str) -> Estimate {
    let table = standings.tables.iter().position(|table| table == rivals).unwrap_or(0);
    standings.newcomer(newcomer).map_or(Estimate::UNDEFINED, |newcomer| newcomer.against[table])
}

/// The heat map, or a ranking for a lone player. `measure` labels the figures.
pub(super) fn chart(standings: &Standings, name: &str, title: &str, measure: &str, unit: Unit) -> Block {
    let mut chart = if standings.tables.is_empty() { standings.ranking_chart(name) } else { standings.heat_map(name) };
    match &mut chart.plot {
        Plot::HeatMap { value, .. } => *value = Axis::new(measure, unit),
        _ => chart.x = Axis::new(measure, unit),
    }
    Block::Chart(Chart { title: title.into(), ..chart })
}

/// A sentence on the tables that no newcomer beats.
pub(super) fn unbeaten(standings: &Standings) -> String {
    let names: Vec<String> = standings.unbeaten().iter().map(|name| format!("`{name}`")).collect();
    match &names[..] {
        [] => "Every table is beaten by some newcomer, so the best way to play depends on the others.".into(),
        [name] => format!("Only at a table of {name} does no newcomer clearly do better."),
        _ => format!("No newcomer clearly does better at the tables of {}.", listed(&names)),
    }
}
