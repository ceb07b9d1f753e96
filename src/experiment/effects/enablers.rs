//! Finds the keys that matter only under another, such as a rule for teams in a game without them.
//!
//! A key whose steps change nothing at all is stepped again after each step of the other keys. Any
//! difference then shows that it matters there, so a few games are enough.

use super::outcome::{KeyEffects, NoEffect};
use super::paired::play_each_change;
use crate::engine::Runner;
use crate::error::Result;
use crate::scenario::{Direction, Override, Scenario};

/// The games of each trial. They show a rule that comes into play in one game in a hundred, 99
/// times in 100.
const GAMES_PER_TRIAL: u64 = 512;
/// The most trials, each of one step of an idle key after one step of another key. We chose this
/// value by judgement: it is enough to try all pairs in the built-in games.
const MOST_TRIALS: usize = 2000;

/// Marks each of `keys` that does nothing by itself, but something after another key's step.
pub(super) fn find_keys_that_need_others(
    scenario: &Scenario,
    keys: &mut [KeyEffects],
    metrics: &[String],
    runner: &Runner,
) -> Result<()> {
    let mut nil_steps = Vec::new();
    let mut other_steps = Vec::new();
    for key in keys.iter() {
        let is_nil = key.is_nil();
        for step in key.steps.iter().filter(|step| step.failure.is_none()) {
            if is_nil {
                nil_steps.push(step.set.clone());
            }
            other_steps.push((is_nil, step));
        }
    }
    if nil_steps.is_empty() {
        return Ok(());
    }
    // A step that does something itself is the likeliest to bring a rule into play, and among those
    // a switch or a word.
    other_steps.sort_by_key(|(is_nil, step)| (*is_nil, step.direction != Direction::Aside));
    other_steps.truncate(MOST_TRIALS / nil_steps.len());
    let others = Vec::from_iter(other_steps.iter().map(|(_, step)| step.set.clone()));

    let games = scenario.games.unwrap_or(u64::MAX).min(GAMES_PER_TRIAL);
    let brief = scenario.without_retraining().with_games(games);
    let woken = runner.try_each_in_round(others.len(), |index, runner| {
        keys_that_matter_after(&brief, &others[index], &nil_steps, metrics, runner)
    })?;
    for key in keys {
        let mut enablers = Vec::new();
        for (other, woken) in others.iter().zip(&woken) {
            if woken.contains(&key.name) {
                enablers.push(other.clone());
            }
        }
        if !enablers.is_empty() {
            key.no_effect = Some(NoEffect::Needs(enablers));
        }
    }
    Ok(())
}

/// The keys of those `steps` that change a metric once `other` has been set.
fn keys_that_matter_after(
    scenario: &Scenario,
    other: &Override,
    steps: &[Override],
    metrics: &[String],
    runner: &Runner,
) -> Result<Vec<String>> {
    let baseline = scenario.with(other)?;
    let schema = scenario.schema();
    let rule_of = |step: &Override| schema.rule_set_by(step.key()).map(|rule| &rule.name);
    let mut allowed = Vec::new();
    for step in steps {
        if rule_of(step) != rule_of(other) && baseline.with(step)?.check_tables().is_ok() {
            allowed.push(step.clone());
        }
    }
    let outcomes = play_each_change(&baseline, &allowed, metrics, runner)?;
    let mut keys = Vec::new();
    for (step, outcome) in allowed.iter().zip(outcomes) {
        let changes = outcome.unwrap_or_default();
        if changes.iter().any(|(_, change)| !change.is_nil()) {
            keys.push(step.key().into());
        }
    }
    Ok(keys)
}
