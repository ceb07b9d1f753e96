//! What the report needs to know about a game.

use super::check::Check;
use super::common::{ENDLESS, UNEVEN_TABLE};
use super::fix::Fix;
use super::lab::Workload;
use super::played::Played;
use super::quantity::NamedQuantity;
use crate::scenario::Scenario;

pub(crate) struct ReportDefinition {
    /// The bundled strategy that stands for casual play.
    pub casual: &'static str,
    /// Says how that strategy plays, in words that can follow "Casual players".
    pub casual_habits: &'static str,
    /// The quantities that sum the game up.
    pub headlines: &'static [NamedQuantity],
    /// The verdict quotes the first check of each area, unless a later one fares worse.
    pub checks: &'static [Check],
    /// Each list holds topics that share a cause. Its earliest topic with a fault leads the
    /// finding.
    pub causes: &'static [&'static [&'static str]],
    /// Lists the changes to `rules` that are worth trying against a fault that `evidence` shows.
    pub fixes: fn(topic: &str, rules: &Scenario, evidence: &Played) -> Vec<Fix>,
    /// Says in a clause what a key's value means. `None` leaves that to the key's description.
    pub reading: fn(key: &str, value: &str) -> Option<String>,
    /// Whether the rules give the seats different things to play with, such as fixed characters.
    pub seats_differ: fn(&Scenario) -> bool,
    /// The keys that change who plays with whom, and so what a fair share of the wins is.
    pub team_keys: &'static [&'static str],
    pub workload: Workload,
}

impl ReportDefinition {
    /// Lists the checks that are asked of every kind of player.
    pub fn checks_of_rules(&self) -> impl Iterator<Item = &'static Check> + use<> {
        self.checks.iter().chain([&ENDLESS])
    }

    /// Lists those checks, and then the one on the user's players in their own seats.
    pub fn all_checks(&self) -> impl Iterator<Item = &'static Check> + use<> {
        self.checks_of_rules().chain([&UNEVEN_TABLE])
    }
}
