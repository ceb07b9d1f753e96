//! Runs `effects` for the report, and turns the strongest steps into fixes.

use super::check::Answer;
use super::definition::ReportDefinition;
use super::fix::Fix;
use super::lab::Lab;
use super::played::{PlayedTable, RequiredEndings, SampleSize};
use crate::error::Result;
use crate::experiment::EffectsPlan;
use crate::experiment::effects::{Effects, StepEffects};
use crate::request::EffectsRequest;
use crate::study::without_duplicates;

/// Each step plays the games of an ordinary table if the game has at most this many keys, and
/// fewer in proportion if it has more.
const KEYS_WITH_FULL_SAMPLES: u64 = 12;
/// With fewer games than this for each step, `effects` could show nothing, and is left out.
const FEWEST_GAMES_PER_STEP: u64 = 400;
/// How many steps are tried as fixes for one fault.
const MOST_STEPS_AS_FIXES: usize = 5;

/// What a step of each rule does to the metrics `in_question` and to the headlines, among
/// `players`. It is `None` if their games support no conclusion, or are too few.
pub(super) fn measure_effects(
    lab: &Lab,
    definition: &ReportDefinition,
    players: &PlayedTable,
    in_question: Vec<String>,
) -> Result<Option<Effects>> {
    let keys = players.table.schema().keys.len() as u64;
    let full = lab.games_at(&players.table, SampleSize::Full)?;
    let games = full * KEYS_WITH_FULL_SAMPLES / keys.max(KEYS_WITH_FULL_SAMPLES);
    if games < FEWEST_GAMES_PER_STEP || !players.meets(RequiredEndings::Endings) {
        return Ok(None);
    }
    let mut metrics = in_question;
    for headline in definition.headlines.iter() {
        if players.get(headline.metric).value > 0.0 {
            metrics.push(headline.metric.into());
        }
    }
    metrics.retain(|name| players.sample().row_schema().metric(name).is_some());
    let request = EffectsRequest {
        show: without_duplicates(metrics),
    };
    let plan = EffectsPlan::new(&players.table.with_games(games), &request, &lab.runner)?;
    lab.unless_cancelled(plan.measure(&lab.runner)).map(Some)
}

/// The steps that take the figure of `fault` furthest towards its bar.
pub(super) fn steps_against(effects: &Effects, fault: &Answer) -> Vec<Fix> {
    // The length of the longest games follows the mean.
    let metric = fault.goal.metric.trim_end_matches(".p99");
    let sign = if fault.limit_is_minimum() { 1.0 } else { -1.0 };
    let mut gains: Vec<(f64, &StepEffects)> = Vec::new();
    for step in effects.keys.iter().flat_map(|key| &key.steps) {
        if let Some(effect) = step.largest_effect_on(metric)
            && sign * effect.change.change.value > 0.0
        {
            gains.push((effect.magnitude(), step));
        }
    }
    gains.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let largest = gains.iter().take(MOST_STEPS_AS_FIXES);
    largest
        .map(|(_, step)| Fix::of_override(&step.set))
        .collect()
}

/// The largest effect of a step of `key` on any figure, relative to that figure. It is infinite for
/// a key that took no step of its own, such as one seat's entry of a list.
pub(super) fn strength_of(effects: &Effects, key: &str) -> f64 {
    let Some(own) = effects.keys.iter().find(|own| own.name == key) else {
        return f64::INFINITY;
    };
    own.effects()
        .map(|effect| effect.change.size())
        .fold(0.0, f64::max)
}
