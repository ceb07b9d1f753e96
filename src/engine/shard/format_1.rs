//! Reads shards of format 1, which release 0.1.0 wrote. That format stores a tally's sums without
//! names, in the order in which the release tracked its metrics. This file repeats that order, so
//! its lists must stay as they are when the games' metrics change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::packed::PackedTally;
use crate::engine::design::Design;
use crate::error::Result;
use crate::model::Metric;
use crate::request::{
    Command, CompareRequest, Request, RunRequest, StoredRequest, StudyOptions, SweepRequest,
};
use crate::scenario::StoredScenario;
use crate::stats::{Tally, TallyNames};

/// The names of the metrics that release 0.1.0 counted, in its order. Each game had only some of
/// them. `FORMAT_1_RUN_METRICS` lists the further metrics that only `run` counted.
const FORMAT_1_METRICS: &str = "rounds rounds.p10 rounds.p50 rounds.p90 rounds.p99 unfinished_rate \
                       win_rate.seatN win_rate.STRATEGY seat_gap win_rate.shape.SHAPE \
                       character_gap duels sidesteps leaps auto_advances comeback_rate death_rate \
                       death_rate.seatN death_rate.STRATEGY pass_rate pass_rate.seatN \
                       pass_rate.STRATEGY concede_rate concede_rate.seatN concede_rate.STRATEGY \
                       points rounds_out no_winner_rate first_pass_round roll_rate walkover_rate";
const FORMAT_1_RUN_METRICS: &str = "share.shape.SHAPE placeP.seatN";
/// In release 0.1.0, the groupings in the tally of a `run` were a prefix of `GROUPINGS`, and its
/// example games a prefix of `EXAMPLES`.
const GROUPINGS: [&str; 2] = ["deaths_by_square", "deaths"];
const EXAMPLES: [&str; 4] = ["shortest", "longest", "unfinished", "no winner"];
const COMPARED_STRATEGY_NAME: &str = "the/newcomer";

#[derive(Deserialize)]
pub(super) struct Format1 {
    pub job: Format1Job,
    pub tallies: BTreeMap<usize, PackedTally>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Format1Job {
    question: Format1Question,
    check: bool,
    scenarios: Vec<StoredScenario>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format1Question {
    Run {
        explain: bool,
    },
    Compare {
        strategies: Vec<String>,
        against: Option<String>,
        by: String,
    },
    Diff {},
    Sweep {
        vary: Vec<String>,
        show: Vec<String>,
    },
}

impl From<Format1Job> for StoredRequest {
    fn from(
        Format1Job {
            question,
            check,
            scenarios,
        }: Format1Job,
    ) -> Self {
        let command = match question {
            Format1Question::Run { explain } => Command::Run(RunRequest { explain }),
            Format1Question::Compare {
                strategies,
                against,
                by,
            } => Command::Compare(CompareRequest {
                strategies,
                against,
                by: vec![by],
            }),
            Format1Question::Diff {} => Command::Diff,
            Format1Question::Sweep { vary, show } => Command::Sweep(SweepRequest { vary, show }),
        };
        let options = StudyOptions {
            check,
            ..StudyOptions::default()
        };
        Self {
            command,
            scenarios,
            options,
        }
    }
}

/// Reconstructs the names of the sums in `tally`, which a shard of format 1 stores without names.
/// The tally was counted for `design`, as a part of `request`.
pub(super) fn format_1_names(
    request: &Request,
    design: &Design,
    tally: &Tally,
) -> Result<TallyNames> {
    let mut design = design.copy_without_metrics()?;
    if let Command::Compare(compare) = &request.command
        && let [by] = &compare.by[..]
    {
        design.track(&format!("win_rate.{COMPARED_STRATEGY_NAME}"))?;
        design
            .track_average(&format!("{by}.{COMPARED_STRATEGY_NAME}"))
            .or_else(|_| design.track_average(by))?;
        return Ok(design.names());
    }
    design.track_custom_metrics(|row_schema| {
        in_released_order(FORMAT_1_METRICS, &row_schema.metrics)
    });
    if let Command::Run(_) = request.command {
        design.track_custom_metrics(|row_schema| {
            in_released_order(FORMAT_1_RUN_METRICS, &row_schema.details)
        });
    }
    design.track_goals(&request.scenarios[0].goals);
    let [_, _, groupings, examples, _] = tally.list_lengths();
    let mut names = design.names();
    names.groupings = GROUPINGS
        .into_iter()
        .take(groupings)
        .map(String::from)
        .collect();
    names.examples = EXAMPLES
        .into_iter()
        .take(examples)
        .map(String::from)
        .collect();
    Ok(names)
}

/// The metrics whose name pattern, such as `win_rate.seatN`, is in the space-separated list
/// `patterns`, in the order of that list.
fn in_released_order(patterns: &str, metrics: &[Metric]) -> Vec<Metric> {
    let mut ordered = Vec::new();
    for pattern in patterns.split(' ') {
        ordered.extend(
            metrics
                .iter()
                .filter(|metric| metric.kind.pattern == pattern)
                .cloned(),
        );
    }
    ordered
}
