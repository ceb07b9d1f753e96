//! Says that a change works only through a habit of the players, and why `tune` does not count it.

use serde::Serialize;
use serde_json::Value as Json;

use super::command_line::CommandLine;
use super::parts::{findings, goal_metric_label, overrides_json};
use crate::document::Finding;
use crate::error::Result;
use crate::experiment::habit::Habit;
use crate::experiment::tune::Tuned;
use crate::stats::{Estimate, Unit};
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
        nudge,
        onset,
        goal,
        ..
    } = habit;
    let scenario = &tuned.tune.scenario;
    let metric = goal_metric_label(&scenario.goals[*goal]);
    let text = format!(
        "`{}` does not count. {} A change that loses over half its effect when a parameter moves \
         by a fifth is the players' doing, not the game's.",
        overrides_text(change),
        loss_of_effect_text(habit, &metric, tuned.summary.goals[*goal].unit)
    );
    let with_nudge = scenario
        .with_all(change)?
        .with_all(onset)?
        .with_all(nudge)?;
    let command = CommandLine::run(&with_nudge, &scenario.goals, tuned.checked_games());
    Ok(findings([("habit", text)], command))
}

/// A sentence on what the change does to `metric`, and what is left of that after the nudge.
pub(super) fn loss_of_effect_text(habit: &Habit, metric: &str, unit: Unit) -> String {
    let [before, after, nudged] =
        [habit.before, habit.after, habit.nudged].map(|figure| unit.format_value(&figure));
    let place = if habit.table.is_empty() {
        String::new()
    } else {
        format!(" at `{}`", overrides_text(&habit.table))
    };
    let subject = if habit.onset.is_empty() {
        "It".into()
    } else {
        format!("On the way to it, `{}`", overrides_text(&habit.onset))
    };
    format!(
        "{subject} takes `{metric}`{place} from about {before} to {after}, but with `{}` it gives \
         {nudged}.",
        overrides_text(&habit.nudge)
    )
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
