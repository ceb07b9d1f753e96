//! The seats' strategies, compiled once for a table, and what each needs to have ready.

use std::sync::Arc;

use super::classes::ClassOdds;
use super::lane_chance::LaneChance;
use crate::games::irps::cards::MAX_PIPS;
use crate::games::irps::rounded::TURN;
use crate::games::irps::schema::{ADVANCE, ATTEMPT, FORWARD, Feature, LEAP, PATH, SCHEMA};
use crate::games::irps::tables::Tables;
use crate::script::{ColumnProgram, Form, Forms, Input, Program};

/// How a seat makes one decision.
pub(super) enum Way {
    Default,
    /// By the lowest `turns_left` alone. That is fixed for each card, so it is worked out with the
    /// deal.
    Quickest,
    Program(ColumnProgram),
}

pub(super) struct SeatPolicy {
    /// By decision.
    pub ways: [Way; 3],
    pub odds: ClassOdds,
    pub lane_chance: LaneChance,
    pub reads_random: bool,
    /// By decision: whether its program reads `turns_left`.
    pub reads_turns_left: [bool; 3],
    pub is_rounded: bool,
}

impl SeatPolicy {
    /// Seats that play alike share one.
    pub fn of_seats(tables: &Tables, seats: &[Vec<Program>]) -> Vec<Arc<Self>> {
        let mut policies: Vec<Arc<Self>> = Vec::new();
        for (seat, programs) in seats.iter().enumerate() {
            let is_alike = |&other: &usize| {
                seats[other] == *programs
                    && tables.roll_model_of[other] == tables.roll_model_of[seat]
                    && tables.rules.head_start[other] == tables.rules.head_start[seat]
            };
            let twin = (0..seat).find(is_alike).map(|twin| policies[twin].clone());
            policies.push(twin.unwrap_or_else(|| Self::new(tables, seat, programs).into()));
        }
        policies
    }

    fn new(tables: &Tables, seat: usize, programs: &[Program]) -> Self {
        let turns_left = Input::Feature(Feature::TurnsLeft as usize);
        let plans = programs.iter().any(|program| program.reads(turns_left));
        let (odds, rounded) = (
            ClassOdds::new(tables, seat),
            plans.then(|| tables.rounded_solver(seat)).flatten(),
        );
        let lane_chance = LaneChance::new(tables, seat);
        let turns = rounded.map_or(Form::Float, |solver| Form::Scaled {
            unit: 1.0 / f64::from(TURN),
            most: solver.most,
            error: 0.0,
        });
        let way = |decision: usize| {
            let (program, options) = (
                &programs[decision],
                SCHEMA.vocabulary.decisions[decision].options.len(),
            );
            let (default, has_a_choice) = match decision {
                PATH => (None, !program.rules.is_empty()),
                ATTEMPT => (Some(FORWARD), tables.rules.sideways),
                _ => (Some(LEAP), tables.rules.leaps),
            };
            if !has_a_choice || default.is_some_and(|default| program.always_defaults_to(default)) {
                Way::Default
            } else if decision != PATH
                && rounded.is_some()
                && program.takes_the_lowest(turns_left, options)
            {
                Way::Quickest
            } else {
                let form_of = |&feature: &Feature| {
                    form(tables, decision, feature, &odds, &lane_chance, &turns)
                };
                let features = Feature::ALL.iter().map(form_of).collect();
                let forms = Forms {
                    vocabulary: SCHEMA.vocabulary.clone(),
                    features,
                    max_rounds: tables.rules.max_rounds,
                };
                Way::Program(ColumnProgram::new(program, default, &forms.into()))
            }
        };
        let ways = [PATH, ATTEMPT, ADVANCE].map(way);
        Self {
            reads_random: programs.iter().any(|program| {
                program.reads_any(|input| matches!(input, Input::Random(_) | Input::Temper))
            }),
            reads_turns_left: [PATH, ATTEMPT, ADVANCE].map(|decision| {
                matches!(ways[decision], Way::Program(_)) && programs[decision].reads(turns_left)
            }),
            is_rounded: rounded.is_some(),
            ways,
            odds,
            lane_chance,
        }
    }

    #[inline(always)]
    pub fn keeps_its_lane(&self) -> bool {
        matches!(self.ways[ATTEMPT], Way::Default)
    }

    #[inline(always)]
    pub fn takes_the_quickest(&self) -> bool {
        self.ways.iter().any(|way| matches!(way, Way::Quickest))
    }

    /// Whether each deal must be solved for it.
    #[inline(always)]
    pub fn plans(&self) -> bool {
        self.takes_the_quickest() || self.reads_turns_left.contains(&true)
    }
}

/// How `decide.rs` reads each feature.
fn form(
    tables: &Tables,
    decision: usize,
    feature: Feature,
    odds: &ClassOdds,
    lane_chance: &LaneChance,
    turns_left: &Form,
) -> Form {
    let (rules, ace) = (&tables.rules, tables.rules.ace as i32);
    match feature {
        Feature::Position => Form::whole(1..=ace + 1),
        // Retry dice end most streaks soon.
        Feature::Streak => {
            let common = if rules.retry_dice > 0 && rules.sideways_retry {
                16
            } else {
                128
            };
            Form::Coded {
                values: (0..common).map(f64::from).collect(),
                is_partial: true,
            }
        }
        Feature::Lead => Form::whole(-ace..=ace),
        Feature::ForwardChance if decision == PATH => Form::whole(0..=0),
        Feature::Chance | Feature::ForwardChance => odds.chance.clone(),
        Feature::Difficulty => Form::one_of(rules.difficulty.map(f64::from)),
        Feature::Pips | Feature::AcePips => Form::whole(0..=MAX_PIPS as i32),
        Feature::Rivals => Form::whole(0..=rules.players as i32 - 1),
        Feature::Distance => Form::whole(0..=if decision == ADVANCE { ace } else { 0 }),
        Feature::LaneChance => lane_chance.form(decision),
        Feature::TurnsLeft => turns_left.clone(),
    }
}
