//! The seats' strategies, compiled once for a table.

use super::neighbours::Neighbours;
use crate::games::raptor::rules::Rules;
use crate::games::raptor::schema::{ACTION, CONCEDE, DEFAULTS, Feature, ROLL, SCHEMA};
use crate::script::{ColumnProgram, Program};

pub(crate) struct RaptorKernel {
    pub(super) policies: CompiledPolicies,
    pub(super) neighbours: Neighbours,
}

impl RaptorKernel {
    pub fn new(rules: &Rules, seats: &[Vec<Program>]) -> Self {
        Self { policies: CompiledPolicies::new(seats), neighbours: Neighbours::new(rules.geometry) }
    }
}

/// By decision: each different program at the table, and the bit set of seats that follow it.
/// A seat that always takes the default has none.
pub(super) struct CompiledPolicies(pub [Vec<(ColumnProgram, u8)>; 4]);

impl CompiledPolicies {
    pub fn new(seats: &[Vec<Program>]) -> Self {
        Self(std::array::from_fn(|decision| {
            let followers = |program: &Program| -> u8 {
                seats.iter().enumerate().map(|(seat, own)| u8::from(own[decision] == *program) << seat).sum()
            };
            let programs = seats.iter().map(|own| (&own[decision], followers(&own[decision]))).enumerate();
            programs
                .filter(|(seat, (_, followers))| followers.trailing_zeros() as usize == *seat)
                .filter(|(_, (program, _))| !program.always_defaults_to(DEFAULTS[decision]))
                .map(|(_, (program, followers))| {
                    (ColumnProgram::new(program, &SCHEMA.vocabulary, decision, byte_scale), followers)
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

/// For a feature that the kernel keeps in a byte: what that byte is divided by.
fn byte_scale(feature: usize) -> Option<f64> {
    use Feature::{DeathChance, Distance, LeaderSquare, Passed, RivalsLeft, Square};
    match Feature::ALL[feature] {
        DeathChance => Some(100.0),
        Square | LeaderSquare | Passed | RivalsLeft | Distance => Some(1.0),
        _ => None,
    }
}
