//! Plays a few games at random, to find out what the learner can read in each decision and how
//! large those numbers are.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};

use super::lesson::{Setback, coached_table};
use super::scores::{Input, Scorer, dot};
use crate::engine::Runner;
use crate::model::{Coach, DecisionPoint, GameBatch, Observation, TableConfig};
use crate::random::GameId;
use crate::script::{DecisionKind, NameScope, OPTION_NAME, Type, Vocabulary};
use crate::stats::Rows;
use crate::vector::Engine;

/// We judge that this many games meet every decision that matters.
const PILOT_GAMES: u64 = 256;
/// The most values of one input that are kept, which bounds the memory in a long game.
const MOST_VALUES: usize = 20_000;
/// The most inputs of the state that a decision reads, and the most of an option. With these and
/// the names, a score stays within the levels that an expression may have.
const MOST_INPUTS: usize = 12;
/// The most names of one decision that get a worth of their own: those offered most often.
const MOST_NAMES: usize = 40;
/// An input is left out if earlier inputs explain all but this share of its variance, as `score`
/// explains `needed`.
const LEAST_NEW_VARIANCE: f64 = 1e-6;

/// An input, with the values that it has had.
struct Column {
    input: Input,
    values: Vec<f64>,
}

/// What has been seen of one decision.
struct Sightings {
    of_state: Vec<Column>,
    of_option: Vec<Column>,
    /// How often each name was offered. The last count is of options without a name.
    offers: Vec<u64>,
    times: u64,
}

/// Chooses at random, and notes all that it could have read.
struct Scout {
    by_decision: Mutex<Vec<Sightings>>,
    /// The first feature that failed or was no finite number.
    unreadable: Mutex<Option<usize>>,
}

/// An untrained scorer for each decision, which reads none of the features `unreadable`.
pub(super) fn untrained_scorers(
    table: &TableConfig,
    unreadable: &[usize],
    seed: u64,
    runner: &Runner,
) -> Result<Vec<Scorer>, Setback> {
    let vocabulary = &table.game.schema().vocabulary;
    let decisions = vocabulary.decisions.iter();
    let sightings = decisions.map(|decision| Sightings::new(vocabulary, decision, unreadable));
    let scout = Arc::new(Scout {
        by_decision: Mutex::new(sightings.collect()),
        unreadable: Mutex::default(),
    });
    let table = coached_table(table, 0..table.players.len(), scout.clone());
    let simulation = table.game.prepare(&table, 0, Engine::Reference)?;
    let games = GameBatch::of_deals(seed, 0..PILOT_GAMES);
    let played = runner.play_rows(simulation.as_ref(), &games, &mut Rows::default());
    if let Some(feature) = *scout
        .unreadable
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
    {
        return Err(Setback::Unreadable(feature));
    }
    played?;

    let by_decision = scout
        .by_decision
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let pairs = by_decision.iter().zip(&vocabulary.decisions);
    Ok(pairs
        .map(|(seen, decision)| seen.scorer(decision))
        .collect())
}

impl Sightings {
    fn new(vocabulary: &Vocabulary, decision: &DecisionKind, unreadable: &[usize]) -> Self {
        let mut features = Vec::from_iter(vocabulary.features.iter().enumerate());
        features.retain(|(index, kind)| {
            let is_name = kind.name == OPTION_NAME && decision.has_name_feature;
            // A learner that knew the seats apart could make a fair game look unfair.
            let is_seat = ["seat", "my_seat"].contains(&kind.name.as_str());
            let is_here = vocabulary.own_feature(&kind.name, decision) == Some(*index);
            // The learner's parameters would hide features of the same names.
            let is_hidden = ["whim", "slips", "lessons"].contains(&kind.name.as_str());
            is_here && !is_hidden && !is_name && !is_seat && !unreadable.contains(index)
        });
        // Of inputs that say the same, the first is kept. A player's later features tend to follow
        // the rules, as `needed` follows the goal, so they go before its earlier ones.
        features.sort_by_key(|(index, kind)| {
            let of_player = (kind.scope == NameScope::Player).then_some(Reverse(*index));
            (kind.name.starts_with("my_"), of_player)
        });

        let mut sightings = Self {
            of_state: Vec::new(),
            of_option: Vec::new(),
            offers: vec![0; decision.options.len() + 1],
            times: 0,
        };
        for (index, kind) in features {
            let column = Column::new(&kind.name, Some(index), kind.kind);
            if kind.scope != NameScope::Option {
                sightings.of_state.push(column);
            } else if !decision.is_yes_no() {
                sightings.of_option.push(column);
            }
        }
        if vocabulary.own_feature("round", decision).is_none() {
            let round = Column::new("round", None, Type::Number);
            sightings.of_state.push(round);
        }
        sightings
    }

    fn scorer(&self, decision: &DecisionKind) -> Scorer {
        if self.times == 0 {
            return Scorer::default();
        }
        let of_state = independent_inputs(&self.of_state);
        let mut scorer = if decision.is_yes_no() {
            Scorer::for_yes_or_no(of_state)
        } else {
            let mut names = Vec::from_iter(0..decision.options.len());
            names.retain(|&name| decision.has_name_feature && self.offers[name] > 0);
            names.sort_by_key(|&name| Reverse(self.offers[name]));
            names.truncate(MOST_NAMES);
            names.sort();
            Scorer::for_choice(of_state, independent_inputs(&self.of_option), &names)
        };
        scorer.mean_options = self.offers.iter().sum::<u64>() as f64 / self.times as f64;
        scorer
    }
}

impl Column {
    fn new(name: &str, feature: Option<usize>, kind: Type) -> Self {
        let input = Input {
            name: name.into(),
            feature,
            is_truth: kind == Type::Truth,
            mean: 0.0,
            spread: 1.0,
        };
        Self {
            input,
            values: Vec::new(),
        }
    }
}

/// The inputs of `columns` that vary, and that say something which earlier ones do not. Each gets
/// its mean and spread.
fn independent_inputs(columns: &[Column]) -> Vec<Input> {
    let mut inputs = Vec::new();
    // For each input that is kept, the part of its values that earlier ones do not explain.
    let mut directions: Vec<Vec<f64>> = Vec::new();
    for Column { input, values } in columns {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let mut rest = Vec::from_iter(values.iter().map(|value| value - mean));
        let squares = dot(&rest, &rest);
        for direction in &directions {
            let share = dot(&rest, direction) / dot(direction, direction);
            for (own, theirs) in rest.iter_mut().zip(direction) {
                *own -= share * theirs;
            }
        }
        let varies = values.iter().any(|&value| value != values[0]);
        if varies && dot(&rest, &rest) > LEAST_NEW_VARIANCE * squares {
            directions.push(rest);
            inputs.push(Input {
                mean,
                spread: (squares / count).sqrt(),
                ..input.clone()
            });
        }
    }
    inputs.truncate(MOST_INPUTS);
    inputs
}

impl Scout {
    fn note(
        &self,
        columns: &mut [Column],
        seen: &dyn Observation,
        point: &DecisionPoint,
        option: usize,
    ) {
        for column in columns
            .iter_mut()
            .filter(|one| one.values.len() < MOST_VALUES)
        {
            let value = column.input.read(seen, point, option);
            column.values.push(value);
            if !value.is_finite() {
                let mut first = self
                    .unreadable
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                *first = first.or(column.input.feature);
            }
        }
    }
}

impl Coach for Scout {
    fn review(
        &self,
        seen: &dyn Observation,
        point: &DecisionPoint,
        id: GameId,
        _: Option<usize>,
    ) -> Option<usize> {
        let mut by_decision = self
            .by_decision
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let sightings = &mut by_decision[point.decision];
        sightings.times += 1;
        self.note(&mut sightings.of_state, seen, point, 0);
        for option in point.offered.iter() {
            sightings.offers[seen.name_of_option(option)] += 1;
            self.note(&mut sightings.of_option, seen, point, option);
        }
        let count = point.offered.iter().count() as f64;
        let place = id.random(point.moment, 0, 0) * count;
        point.offered.iter().nth(place as usize)
    }
}
