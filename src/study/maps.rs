//! Several maps that are played in turn can meet a goal together that one of them misses. So a
//! study can count each map's games apart too.

use super::cell::StudyCell;
use crate::engine::Design;
use crate::scenario::Scenario;
use crate::stats::Verdict;
use crate::text::listed_names;

/// Every batch of games holds a tally for each map, so this bounds the memory.
const MOST_MAPS: usize = 100;

/// Has `design` keep a tally for each of the maps, or other files, that the scenario's rules name.
pub(super) fn count_apart(design: &mut Design, scenario: &Scenario) {
    if let count @ 2..=MOST_MAPS = scenario.rule_files().count() {
        design.track_strata(count);
    }
}

/// A warning for each goal that the cell's maps meet together and that some of them miss.
pub(super) fn warnings(scenario: &Scenario, cell: &StudyCell) -> Vec<String> {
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
