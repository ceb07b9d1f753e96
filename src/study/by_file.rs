//! Several maps that are played in turn can meet a goal together that one of them misses. So each is counted alone too.

use std::sync::Arc;

use crate::engine::Design;
use crate::model::{RuleFile, TableConfig};
use crate::scenario::Goal;
use crate::stats::{Figures, JudgedGoal, Tally, Verdict};
use crate::text::listed_names;

/// Each has a tally in every batch, so with more the memory would grow too far.
const MOST_FILES: usize = 100;

/// The games on one of the files that a table's rules name.
pub(crate) struct OnFile {
    /// What the game calls such a file.
    pub noun: String,
    pub name: String,
    pub games: u64,
    pub metrics: Figures,
    pub goals: Vec<JudgedGoal>,
}

/// Has `design` keep the deals of each of `table`'s files apart.
pub(crate) fn split(design: &mut Design, table: &TableConfig) {
    if let count @ 2..=MOST_FILES = table.rules.files().count() {
        design.track_strata(count);
    }
}

/// `variant` plays `table`. Empty if the tally was not split.
pub(crate) fn results(
    design: &Design,
    tally: &Tally,
    (variant, table): (usize, &TableConfig),
    goals: &[Goal],
) -> Vec<OnFile> {
    let result = |(file, tally): (&Arc<RuleFile>, &Tally)| {
        let sample = design.sample(tally, variant);
        let (noun, name) = (file.noun.clone(), file.source.file_name().into());
        let goals = sample.judge_all(goals);
        OnFile { noun, name, games: sample.games(), metrics: sample.figures(), goals }
    };
    table.rules.files().zip(&tally.strata).map(result).collect()
}

/// `pooled` are the goals as all the files together meet them.
pub(crate) fn warnings(table: &TableConfig, pooled: &[JudgedGoal], results: &[OnFile]) -> Vec<String> {
    let Some(noun) = table.rules.files().next().map(|file| &file.noun) else { return Vec::new() };
    if table.rules.files().count() > MOST_FILES {
        return vec![format!("with more than {MOST_FILES} {noun}s, there are no figures for each one alone")];
    }
    let warning = |(index, goal): (usize, &JudgedGoal)| {
        let missing = results.iter().filter(|one| one.goals[index].verdict == Verdict::Missed);
        let names = listed_names(missing.map(|one| &one.name), "and");
        (goal.verdict == Verdict::Met && !names.is_empty())
            .then(|| format!("`{}` is met by the {noun}s together, but missed on {names}", goal.goal))
    };
    pooled.iter().enumerate().filter_map(warning).collect()
}
