//! What `effects` found.

use crate::experiment::habit::Habit;
use crate::model::RuleValue;
use crate::scenario::{Direction, Override, Scenario};
use crate::stats::Summary;
use crate::study::{Cells, Change};

pub(crate) struct Effects {
    /// The scenario, with the number of games that each step played.
    pub scenario: Scenario,
    /// The figures of the game as it is.
    pub baseline: Cells,
    pub summary: Summary,
    /// The metrics whose changes were measured.
    pub metrics: Vec<String>,
    /// In the order of the game's keys.
    pub keys: Vec<KeyEffects>,
}

pub(crate) struct KeyEffects {
    /// `KEY`, or `KEY.seatN`.
    pub name: String,
    pub value: RuleValue,
    /// The steps that the rules allow.
    pub steps: Vec<StepEffects>,
    /// Why the key shows no effect, if it shows none.
    pub no_effect: Option<NoEffect>,
}

pub(crate) enum NoEffect {
    /// Its steps change no figure, or none beyond noise.
    Idle,
    /// It changes nothing by itself, but does after any of these changes to other keys.
    Needs(Vec<Override>),
    /// The game ignores it while this other key is set.
    OverriddenBy(String),
    /// It has no step to take, as with a list of cards, or the rules allow none.
    Untried,
}

pub(crate) struct StepEffects {
    pub set: Override,
    pub direction: Direction,
    /// The part of the game that the step takes away.
    pub loss: Option<&'static str>,
    /// One for each metric at each table.
    pub effects: Vec<Effect>,
    /// If a game file fails in play after this step: the error's message.
    pub failure: Option<String>,
}

pub(crate) struct Effect {
    pub table: usize,
    /// Its `is_real` allows for all the steps and metrics that were looked at.
    pub change: Change,
    /// The players' threshold that the effect is due to, if a test found one.
    pub habit: Option<Habit>,
}

impl KeyEffects {
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.steps.iter().flat_map(|step| &step.effects)
    }

    /// Whether no step of the key changed any figure at all.
    pub fn is_nil(&self) -> bool {
        self.effects().all(|effect| effect.change.is_nil())
    }
}

impl StepEffects {
    /// The step's effect on `metric` at the table where it is largest. An effect that is beyond
    /// noise goes before any that is not.
    pub fn largest_effect_on(&self, metric: &str) -> Option<&Effect> {
        let mut on_metric = Vec::from_iter(&self.effects);
        on_metric.retain(|effect| effect.change.name == metric);
        on_metric.into_iter().max_by(|a, b| {
            let by_reality = a.change.is_real.cmp(&b.change.is_real);
            by_reality.then(a.magnitude().total_cmp(&b.magnitude()))
        })
    }
}

impl Effect {
    /// How far the metric moves, in its own unit. It is 0 if that is undefined.
    pub fn magnitude(&self) -> f64 {
        self.change.change.value.abs().max(0.0)
    }
}
