//! Writes what the report says of the author's own goals.

use crate::document::Finding;
use crate::present::tables_section;
use crate::report::prelude::*;
use crate::study::Cells;

/// The topic of a finding on a missed goal.
pub(super) const TOPIC: &str = "goal";

/// A finding for each goal that is missed, at the table where it fares worst.
pub(super) fn findings(own_tables: &Cells) -> Vec<Finding> {
    let study = &own_tables.study;
    let scenario = study.baseline();
    let mut findings = Vec::new();
    for (index, goal) in scenario.goals.iter().enumerate() {
        let table = own_tables.worst_table_for(index);
        let summary = &own_tables.summaries[table];
        let judged = &summary.goals[index];
        if judged.verdict != Verdict::Missed {
            continue;
        }
        let mut place = "at your table".to_owned();
        if study.has_several_tables() {
            place = format!("at `{}`", study.table_label(table));
        }
        let figure = judged.unit.format_value(&judged.estimate);
        findings.push(Finding {
            topic: TOPIC,
            text: format!(
                "Your goal `{}` is missed: {place}, the figure is {figure}.",
                goal.text
            ),
            command: CommandLine::run(scenario, &scenario.goals, summary.games).to_string(),
            notes: vec![("Holds for", "Your players.".into())],
            ..Finding::default()
        });
    }
    findings
}

/// The goals and the main figures at each table, if the scenario has several.
pub(super) fn section(own_tables: &Cells) -> Option<Section> {
    let section = own_tables
        .study
        .has_several_tables()
        .then(|| tables_section(own_tables))?;
    let heading = format!(
        "Your players, at each of {}.",
        counted(own_tables.summaries.len() as u64, "table")
    );
    Some(Section::answer("Does it work at every table?", heading, section.blocks).folded())
}
