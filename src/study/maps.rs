//! When a scenario plays several maps in turn, their pooled games can meet a goal that one map
//! alone misses. This file lets a study count each map's games separately too, and warn of that.

use super::cell::StudyCell;
use crate::engine::Design;
use crate::scenario::Scenario;
use crate::stats::Verdict;
use crate::text::listed_names;

/// The most maps that get separate figures. Every batch of games holds a tally for each map, so
/// this limit bounds the memory.
const MOST_MAPS: usize = 100;

/// Has `design` keep a tally for each of the maps, or other files, that the scenario's rules name.
pub(super) fn track_each_map_separately(design: &mut Design, scenario: &Scenario) {
    if let count @ 2..=MOST_MAPS = scenario.rule_files().count() {
        design.track_strata(count);
    }
}

/// Returns a warning for each goal that the pooled games of all the cell's maps meet, but that at
/// least one map misses on its own.
pub(super) fn missed_on_one_map_warnings(scenario: &Scenario, cell: &StudyCell) -> Vec<String> {
    let Some(first) = scenario.rule_files().next() else {
        return Vec::new();
    };
    let noun = &first.noun;
    if scenario.rule_files().count() > MOST_MAPS {
        return vec![format!(
            "with more than {MOST_MAPS} {noun}s, there are no figures for each one alone"
        )];
    }
    let mut warnings = Vec::new();
    for (index, together) in cell.goals.iter().enumerate() {
        let missing = cell
            .by_map
            .iter()
            .filter(|(_, alone)| alone.goals[index].verdict == Verdict::Missed);
        let names = listed_names(missing.map(|(file, _)| file.source.file_name()), "and");
        if together.verdict == Verdict::Met && !names.is_empty() {
            warnings.push(format!(
                "`{}` is met by the {noun}s together, but missed on {names}",
                together.goal
            ));
        }
    }
    warnings
}
