//! `effects`: what one step of each key does, on the same deals.

mod enablers;
mod outcome;
mod paired;
mod plan;

pub(crate) use outcome::{Effect, Effects, KeyEffects, NoEffect, StepEffects};
pub(super) use paired::play_each_change;
pub(crate) use plan::EffectsPlan;
