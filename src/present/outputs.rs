//! The names that each command's tables and charts can have. Which of them a result has depends on its games.

use super::tune::TUNED_STEM;
use crate::model::{Outputs, Schema};
use crate::scenario::Scenario;

pub(crate) const EDITION_STEM: &str = "edition";

const OUTPUTS: &[Outputs] = &[
    Outputs {
        command: "run",
        tables: "overview seats places strategies percentiles lengths examples explain across across_metrics by_map \
                 by_map_metrics adapted trained",
        charts: "METRIC_by_seat METRIC_by_strategy length across_goalN across_METRIC by_map_goalN by_map_METRIC",
    },
    Outputs { command: "compare", tables: "ranking matchups matrix beaten", charts: "ranking matchups" },
    Outputs {
        command: "diff",
        tables: "adapted trained changes real_changes detailed_changes other_metrics verdicts rule_changes versions across \
                 across_metrics across_changes",
        charts: "changes other_changes versions_METRIC across_goalN across_METRIC",
    },
    Outputs { command: "sweep", tables: "points overview skipped first_skipped adapted trained", charts: "METRIC" },
    Outputs {
        command: "tune",
        tables: "runners_up changes effects side_effects keys other_strategies rule_changes across across_metrics",
        charts: "changes goalN across_goalN across_METRIC",
    },
    Outputs { command: "train", tables: "parameters challengers overview", charts: "challengers learning parameters" },
    Outputs { command: "breakdown", tables: "groups overview", charts: "breakdown breakdown_N" },
    Outputs { command: "rules", tables: "paragraphs rule_changes", charts: "" },
    Outputs { command: "replay", tables: "events", charts: "" },
    Outputs {
        command: "report",
        tables: "verdict headlines claims fixes readings readings_ranked examples questions strategies edition edition_sizes \
                 rule_changes",
        charts: "length readings seats finding_N edition",
    },
];

#[derive(Clone, Copy)]
pub(crate) enum Output {
    Table,
    Chart,
}

/// Whether this command can give this game a table, or a chart, whose files have this stem.
pub(crate) fn can_have(command: &str, schema: &Schema, kind: Output, stem: &str) -> bool {
    let is_metric =
        |name: &str| schema.all_metrics().any(|(metric, _)| metric.split('.').next() == name.split('.').next());
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    let matches = |pattern: &str| {
        let middle = |placeholder| {
            pattern.split_once(placeholder).and_then(|(start, end)| stem.strip_prefix(start)?.strip_suffix(end))
        };
        pattern == stem || middle("METRIC").is_some_and(is_metric) || middle("N").is_some_and(is_number)
    };
    let own = OUTPUTS.iter().chain(schema.outputs).filter(|outputs| outputs.command == command);
    match kind {
        Output::Table => stem == "metrics" || own.flat_map(|outputs| outputs.tables.split_whitespace()).any(matches),
        Output::Chart => own.flat_map(|outputs| outputs.charts.split_whitespace()).any(matches),
    }
}

/// The paths of the files that `tune` writes if this scenario is its answer.
pub(crate) fn tuned_names(scenario: &Scenario) -> impl Iterator<Item = String> + use<> {
    scenario.to_toml(TUNED_STEM).into_iter().map(|(name, _)| name)
}

/// Likewise for the edition of a report on it.
pub(crate) fn edition_names(scenario: &Scenario) -> impl Iterator<Item = String> + use<> {
    scenario.to_toml(EDITION_STEM).into_iter().map(|(name, _)| name)
}
