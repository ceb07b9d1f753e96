//! The seats' strategies, compiled once for a table, and the forms in which they read features.

use std::sync::Arc;

use super::neighbours::Neighbours;
use super::sight::Sight;
use super::sprint;
use super::token::Stretches;
use crate::games::raptor::rules::Rules;
use crate::games::raptor::schema::{ACTION, CONCEDE, DEFAULTS, Feature, ROLL, SCHEMA};
use crate::games::raptor::track::Means;
use crate::script::{ColumnProgram, Form, Forms, Input, NO, Program, YES};
use crate::vector::ByteTable;

const PASS_CHANCE_UNIT: f64 = 1.0 / 32768.0;

pub(crate) struct RaptorKernel {
    pub(super) policies: CompiledPolicies,
    pub(super) stretches: Stretches,
    /// Only if a strategy reads them.
    pub(super) pass_chances: Option<PassChances>,
    pub(super) reads_temper: bool,
    pub(super) neighbours: Neighbours,
    /// Unless players reveal only the square that they stand on.
    pub(super) sight: Option<Sight>,
    /// If the table is a race on the track alone.
    pub(super) sprint_limits: Option<Vec<ByteTable>>,
}

impl RaptorKernel {
    pub fn new(rules: &Rules, seats: &[Vec<Program>]) -> Self {
        let reads = |input| seats.iter().flatten().any(|program| program.reads(input));
        let chances = [Feature::PassChance, Feature::LeaderPassChance]
            .map(|feature| Input::Feature(feature as usize));
        let pass_chances = chances
            .into_iter()
            .any(reads)
            .then(|| PassChances::new(rules));
        let features = Feature::ALL
            .iter()
            .map(|&feature| form(rules, pass_chances.as_ref(), feature))
            .collect();
        let forms = Forms {
            vocabulary: SCHEMA.vocabulary.clone(),
            features,
            max_rounds: rules.max_rounds,
        };
        let policies = CompiledPolicies::new(seats, &forms.into());
        Self {
            sprint_limits: (policies.only_roll(rules) && sprint::can_play(rules))
                .then(|| sprint::limits(rules)),
            policies,
            stretches: Stretches::new(&rules.track),
            pass_chances,
            reads_temper: reads(Input::Temper),
            neighbours: Neighbours::new(rules.geometry),
            sight: (rules.sight > 0).then(|| Sight::new(rules)),
        }
    }
}

pub(super) struct CompiledPolicies {
    /// By decision: each different program at the table, and the bit set of seats that follow it. A
    /// seat that always answers alike has none.
    pub programs: [Vec<(ColumnProgram, u8)>; DEFAULTS.len()],
    /// By yes/no decision: the seats that never give the default answer.
    pub contrary: [u8; DEFAULTS.len()],
}

impl CompiledPolicies {
    pub fn new(seats: &[Vec<Program>], forms: &Arc<Forms>) -> Self {
        let mut policies = Self {
            programs: Default::default(),
            contrary: Default::default(),
        };
        for (decision, default) in DEFAULTS.into_iter().enumerate() {
            for (seat, program) in seats.iter().map(|own| &own[decision]).enumerate() {
                let followers: u8 = (0..)
                    .zip(seats)
                    .map(|(seat, own)| u8::from(own[decision] == *program) << seat)
                    .sum();
                if followers.trailing_zeros() as usize != seat
                    || program.always_defaults_to(default)
                {
                    continue;
                }
                if decision != ACTION
                    && program.always_defaults_to(if default == YES { NO } else { YES })
                {
                    policies.contrary[decision] |= followers;
                } else {
                    policies.programs[decision]
                        .push((ColumnProgram::new(program, Some(default), forms), followers));
                }
            }
        }
        policies
    }

    /// Whether any seat ever departs from the default.
    #[inline(always)]
    pub fn have_rules_for(&self, decision: usize) -> bool {
        !self.programs[decision].is_empty() || self.contrary[decision] != 0
    }

    /// Whether everyone rolls every turn and never acts, so that the map cannot matter.
    pub fn only_roll(&self, rules: &Rules) -> bool {
        !(self.have_rules_for(CONCEDE)
            || self.have_rules_for(ROLL)
            || self.have_rules_for(ACTION) && rules.move_and_roll)
    }
}

pub(super) struct PassChances {
    /// By lives, by points up to `most_points`, then by square up to three past the end: the
    /// chance's code, or where there are too many for codes, its [`PASS_CHANCE_UNIT`]s.
    table: Vec<u16>,
    most_points: u32,
    squares: u32,
    /// In rising order from 0, so that the highest chance has the highest code.
    values: Vec<f64>,
}

impl PassChances {
    fn new(rules: &Rules) -> Self {
        let (track, squares) = (&rules.track, rules.track.squares + 4);
        let most_points = track.useful_points.min(rules.most_points);
        let all_means = (1..=track.lives)
            .flat_map(|lives| (0..=most_points).map(move |points| Means { lives, points }));
        let places = all_means.flat_map(|means| (0..squares).map(move |square| (square, means)));
        let on_track = places
            .clone()
            .filter(|(square, _)| (1..=track.squares).contains(square));
        let mut pass_chances: Vec<f64> = on_track
            .map(|(square, means)| track.pass_chance(square, means))
            .collect();
        pass_chances.push(0.0);
        pass_chances.sort_by(f64::total_cmp);
        pass_chances.dedup();
        let code = |chance: f64| match pass_chances.len() {
            ..=ByteTable::MOST => pass_chances.partition_point(|&lower| lower < chance) as u16,
            _ => (chance / PASS_CHANCE_UNIT) as u16,
        };
        let table = places
            .map(|(square, means)| code(track.pass_chance(square, means)))
            .collect();
        Self {
            table,
            most_points,
            squares,
            values: pass_chances,
        }
    }

    #[inline(always)]
    pub fn of(&self, square: u32, Means { lives, points }: Means) -> u16 {
        let row = (lives - 1) * (self.most_points + 1) + points.min(self.most_points);
        self.table[(row * self.squares + square) as usize]
    }
}

/// How `decide.rs` reads each feature.
fn form(rules: &Rules, pass_chances: Option<&PassChances>, feature: Feature) -> Form {
    let up_to = |most: usize| Form::whole(0..=most as i32);
    match feature {
        Feature::Square | Feature::LeaderSquare => up_to(rules.track.squares as usize),
        Feature::Points | Feature::LeaderPoints => up_to(rules.most_points as usize),
        Feature::DeathChance => {
            Form::one_of((0..=rules.track.worst_risk()).map(|risk| f64::from(risk) / 100.0))
        }
        Feature::PointsToSafer => up_to(rules.track.top_points as usize),
        Feature::PassChance | Feature::LeaderPassChance => match pass_chances {
            Some(PassChances { values, .. }) if values.len() <= ByteTable::MOST => {
                Form::one_of(values.iter().copied())
            }
            _ => Form::Scaled {
                unit: PASS_CHANCE_UNIT,
                most: 32768,
                error: 1.0,
            },
        },
        Feature::RivalsLeft | Feature::Passed => up_to(rules.players - 1),
        Feature::Unrevealed => {
            Form::count(rules.maps.most(|width, height, _| width * height) as u32)
        }
        Feature::Lives => up_to(rules.track.lives as usize),
        Feature::RoundsLeft => Form::one_of(
            [f64::INFINITY].into_iter().chain(
                rules
                    .last_rounds
                    .into_iter()
                    .flat_map(|most| 0..=most)
                    .map(f64::from),
            ),
        ),
        Feature::Exhausted => up_to(1),
        Feature::Distance => up_to(rules.maps.most(|width, height, _| width + height - 2)),
    }
}
