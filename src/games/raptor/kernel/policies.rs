//! The seats' strategies, compiled once for a table, and the forms in which they read features.

use std::sync::Arc;

use super::neighbours::Neighbours;
use crate::games::raptor::rules::Rules;
use crate::games::raptor::schema::{ACTION, CONCEDE, DEFAULTS, Feature, ROLL, SCHEMA};
use crate::games::raptor::track::Means;
use crate::script::{ColumnProgram, Form, Forms, Program};
use crate::vector::ByteTable;

const PASS_CHANCE_UNIT: f64 = 1.0 / 32768.0;

pub(crate) struct RaptorKernel {
    pub(super) policies: CompiledPolicies,
    pub(super) standings: Standings,
    pub(super) neighbours: Neighbours,
}

impl RaptorKernel {
    pub fn new(rules: &Rules, seats: &[Vec<Program>]) -> Self {
        let standings = Standings::new(rules);
        let features = Feature::ALL.iter().map(|&feature| form(rules, &standings, feature)).collect();
        let forms = Forms { vocabulary: &SCHEMA.vocabulary, features, max_rounds: rules.max_rounds };
        let policies = CompiledPolicies::new(seats, &forms.into());
        Self { policies, standings, neighbours: Neighbours::new(rules.geometry) }
    }
}

/// By decision: each different program at the table, and the bit set of seats that follow it.
/// A seat that always takes the default has none.
pub(super) struct CompiledPolicies(pub [Vec<(ColumnProgram, u8)>; DEFAULTS.len()]);

impl CompiledPolicies {
    pub fn new(seats: &[Vec<Program>], forms: &Arc<Forms>) -> Self {
        Self(std::array::from_fn(|decision| {
            let followers = |program: &Program| -> u8 {
                seats.iter().enumerate().map(|(seat, own)| u8::from(own[decision] == *program) << seat).sum()
            };
            let programs = seats.iter().map(|own| (&own[decision], followers(&own[decision]))).enumerate();
            programs
                .filter(|(seat, (_, followers))| followers.trailing_zeros() as usize == *seat)
                .filter(|(_, (program, _))| !program.always_defaults_to(DEFAULTS[decision]))
                .map(|(_, (program, followers))| {
                    (ColumnProgram::new(program, Some(DEFAULTS[decision]), forms), followers)
                })
                .collect()
        }))
    }

    /// Whether any seat ever departs from the default.
    #[inline(always)]
    pub fn have_rules_for(&self, decision: usize) -> bool {
        !self.0[decision].is_empty()
    }

    /// Whether everyone rolls every turn and never acts, so that the map cannot matter.
    pub fn only_roll(&self, rules: &Rules) -> bool {
        !(self.have_rules_for(CONCEDE)
            || self.have_rules_for(ROLL)
            || self.have_rules_for(ACTION) && rules.move_and_roll)
    }
}

/// The codes of the features that follow from a player's square and means. One that has too many values for a code
/// is read in another way.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    /// The chance that a roll fails, in per cent.
    pub risk: u8,
    /// Its code, or where it has too many values for one, the two bytes of its [`PASS_CHANCE_UNIT`]s.
    pub pass_chance: [u8; 2],
    pub points_to_safer: u8,
}

pub(super) struct Standings {
    /// By lives, by points up to `most_points`, then by square up to three past the end.
    table: Vec<Standing>,
    most_points: u32,
    squares: u32,
    /// In rising order from 0, so that the highest chance has the highest code.
    pass_chances: Vec<f64>,
}

impl Standings {
    fn new(rules: &Rules) -> Self {
        let (track, squares) = (&rules.track, rules.track.squares + 4);
        let most_points = track.useful_points.min(rules.most_points);
        let all_means =
            (1..=track.lives).flat_map(|lives| (0..=most_points).map(move |points| Means { lives, points }));
        let places = all_means.flat_map(|means| (0..squares).map(move |square| (square, means)));
        let on_track = places.clone().filter(|(square, _)| (1..=track.squares).contains(square));
        let mut pass_chances: Vec<f64> = on_track.map(|(square, means)| track.pass_chance(square, means)).collect();
        pass_chances.push(0.0);
        pass_chances.sort_by(f64::total_cmp);
        pass_chances.dedup();
        let code = |chance: f64| match pass_chances.len() {
            ..=ByteTable::MOST => pass_chances.partition_point(|&lower| lower < chance) as u16,
            _ => (chance / PASS_CHANCE_UNIT) as u16,
        };
        let standing = |(square, means @ Means { points, .. })| Standing {
            risk: 100 - track.limit(square, points) as u8,
            pass_chance: code(track.pass_chance(square, means)).to_le_bytes(),
            points_to_safer: track.points_to_safer(square, points) as u8,
        };
        Self { table: places.map(standing).collect(), most_points, squares, pass_chances }
    }

    #[inline(always)]
    pub fn of(&self, square: u32, Means { lives, points }: Means) -> Standing {
        let row = (lives - 1) * (self.most_points + 1) + points.min(self.most_points);
        self.table[(row * self.squares + square) as usize]
    }
}

/// How `decide.rs` reads each feature.
fn form(rules: &Rules, standings: &Standings, feature: Feature) -> Form {
    let up_to = |most: usize| Form::whole(0..=most as i32);
    match feature {
        Feature::Square | Feature::LeaderSquare => up_to(rules.track.squares as usize),
        Feature::Points | Feature::LeaderPoints => up_to(rules.most_points as usize),
        Feature::DeathChance => Form::one_of((0..=rules.track.worst_risk()).map(|risk| f64::from(risk) / 100.0)),
        Feature::PointsToSafer => up_to(rules.track.top_points as usize),
        Feature::PassChance | Feature::LeaderPassChance if standings.pass_chances.len() > ByteTable::MOST => {
            Form::Scaled { unit: PASS_CHANCE_UNIT, most: 32768, is_exact: false }
        }
        Feature::PassChance | Feature::LeaderPassChance => Form::one_of(standings.pass_chances.iter().copied()),
        Feature::RivalsLeft | Feature::Passed => up_to(rules.players - 1),
        Feature::Unrevealed => Form::count(rules.maps.most(|width, height, _| width * height) as u32),
        Feature::Lives => up_to(rules.track.lives as usize),
        Feature::RoundsLeft => Form::one_of(
            [f64::INFINITY].into_iter().chain(rules.last_rounds.into_iter().flat_map(|most| 0..=most).map(f64::from)),
        ),
        Feature::Exhausted => up_to(1),
        Feature::Distance => up_to(rules.maps.most(|width, height, _| width + height - 2)),
    }
}
