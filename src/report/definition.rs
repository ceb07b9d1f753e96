//! What the report needs to know about a game.

use super::check::Check;
use super::common::{ENDLESS, UNEVEN_TABLE};
use super::fix::Fix;
use super::lab::Workload;
use super::played::Played;
use super::quantity::{Movement, NamedQuantity};
use crate::scenario::Scenario;
use crate::stats::is_significant;
use crate::text::listed;

/// No game has more headlines than this. Bonferroni's correction of their changes uses the number.
const MOST_HEADLINES: usize = 8;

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
    /// The checks that are asked of every kind of player.
    pub fn checks_of_rules(&self) -> impl Iterator<Item = &'static Check> + use<> {
        self.checks.iter().chain([&ENDLESS])
    }

    pub fn all_checks(&self) -> impl Iterator<Item = &'static Check> + use<> {
        self.checks_of_rules().chain([&UNEVEN_TABLE])
    }

    /// Lists the headlines that differ between two tables by more than luck, the largest first.
    pub fn movements(&self, before: &Played, after: &Played) -> Vec<Movement> {
        let mut movements: Vec<Movement> =
            self.headlines.iter().filter_map(|&headline| before.movement_to(after, headline)).collect();
        movements.retain(|movement| is_significant(&movement.change, MOST_HEADLINES));
        movements.sort_by(|a, b| b.relative_size().value.total_cmp(&a.relative_size().value));
        movements
    }

    /// Writes one clause on those of the movements that `is_wanted`, or `None` if there are none.
    pub fn effects(&self, before: &Played, after: &Played, is_wanted: impl Fn(&Movement) -> bool) -> Option<String> {
        let wanted = self.movements(before, after).into_iter().filter(is_wanted);
        let clauses: Vec<String> = wanted.map(|movement| movement.clause()).collect();
        (!clauses.is_empty()).then(|| listed(&clauses, "and"))
    }
}
