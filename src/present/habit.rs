//! Why `tune` does not count a change that works only through a habit of the players.

use serde::Serialize;
use serde_json::Value as Json;

use super::command_line::CommandLine;
use super::parts::{findings, goal_metric_label, overrides_json};
use crate::document::Finding;
use crate::error::Result;
use crate::experiment::habit::Habit;
use crate::experiment::tune::Tuned;
use crate::stats::Estimate;
use crate::study::overrides_text;

#[derive(Serialize)]
pub(super) struct HabitJson<'a> {
    set: Json,
    table: Json,
    goal: &'a str,
    onset: Json,
    nudge: Json,
    before: Estimate,
    after: Estimate,
    nudged: Estimate,
}

/// The finding that explains why a change that works through `habit` does not count. It comes with
/// a command that replays the change with the players' parameter nudged.
pub(super) fn finding(tuned: &Tuned, habit: &Habit) -> Result<Vec<Finding>> {
    let Habit {
        change,
        table,
        nudge,
        onset,
        goal,
        before,
        after,
        nudged,
    } = habit;
    let scenario = &tuned.tune.scenario;
    let metric = goal_metric_label(&scenario.goals[*goal]);
    let [before, after, nudged] =
        [before, after, nudged].map(|figure| tuned.summary.goals[*goal].unit.format_value(figure));
    let place = if table.is_empty() {
        String::new()
    } else {
        format!(" at `{}`", overrides_text(table))
    };
    let subject = if onset.is_empty() {
        "It".into()
    } else {
        format!("On the way to it, `{}`", overrides_text(onset))
    };
    let text = format!(
        "`{}` does not count. {subject} takes `{metric}`{place} from about {before} to {after}, \
         but with `{}` it gives {nudged}. A change that loses over half its effect when a \
         parameter moves by a fifth is the players' doing, not the game's.",
        overrides_text(change),
        overrides_text(nudge)
    );
    let with_nudge = scenario
        .with_all(change)?
        .with_all(onset)?
        .with_all(nudge)?;
    let command = CommandLine::run(&with_nudge, &scenario.goals, tuned.checked_games());
    Ok(findings([("habit", text)], command))
}

pub(super) fn json<'a>(tuned: &'a Tuned, habit: &Habit) -> HabitJson<'a> {
    HabitJson {
        set: overrides_json(&habit.change),
        table: overrides_json(&habit.table),
        goal: &tuned.tune.scenario.goals[habit.goal].text,
        onset: overrides_json(&habit.onset),
        nudge: overrides_json(&habit.nudge),
        before: habit.before,
        after: habit.after,
        nudged: habit.nudged,
    }
}
