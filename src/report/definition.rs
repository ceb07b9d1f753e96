//! What the report needs to know about a game.

use std::borrow::Cow;

use super::check::Check;
use super::common::{ENDLESS_GAMES_CHECK, UNEVEN_TABLE_CHECK};
use super::fix::Fix;
use super::lab::Workload;
use super::played::PlayedTable;
use super::quantity::NamedQuantity;
use crate::scenario::{Goal, Scenario};

#[derive(Clone)]
pub(crate) struct ReportDefinition {
    /// The bundled strategies that stand for casual and strong play. If there are none, the report
    /// finds its own.
    pub players: Option<BundledPlayers>,
    /// Explains the words that are ours and not the author's. It may be empty.
    pub glossary: &'static str,
    /// The "headlines": the game's main figures, such as its length. The overview lists them, and
    /// the report describes a rule change by how it moves them.
    pub headlines: Cow<'static, [NamedQuantity]>,
    /// Further figures, which the report gives only if the edition changes them.
    pub details: Cow<'static, [NamedQuantity]>,
    /// The metrics that count how often a part of the game comes into play, such as its duels. The
    /// edition may not make one of them rare.
    pub parts: &'static [&'static str],
    /// The game's checks. For each aspect of balance (`Area`), the summary at the top of the page
    /// quotes the earliest check in this list, unless a later one has a worse verdict.
    pub checks: Cow<'static, [Check]>,
    /// Each inner list names checks whose faults tend to have one cause, and so may be reported
    /// together. The earliest check in the list that is missed heads that report.
    pub causes: &'static [&'static [&'static str]],
    /// Lists the changes to `rules` that are worth trying against a fault of the check named
    /// `topic`. `evidence` holds the results that showed the fault. If it lists none, the steps
    /// with the largest effects are tried.
    pub fixes: fn(topic: &str, rules: &Scenario, evidence: &PlayedTable) -> Vec<Fix>,
    /// Says in a clause what it means for the rule `key` to have `value`. If it returns `None`, the
    /// page uses the key's general description.
    pub describe_rule_value: fn(key: &str, value: &str) -> Option<String>,
    /// Whether the rules give the seats different things to play with, such as fixed characters.
    pub seats_differ: fn(&Scenario) -> bool,
    /// The keys that change who plays with whom, and so what a fair share of the wins is.
    pub team_keys: &'static [&'static str],
    pub workload: Workload,
}

#[derive(Clone, Copy)]
pub(crate) struct BundledPlayers {
    pub casual: &'static str,
    /// Describes how the casual strategy plays, in words that can follow "Casual players".
    pub casual_habits: &'static str,
    /// The strongest strategy that does not search ahead. The report trains it.
    pub strong: &'static str,
}

impl ReportDefinition {
    /// Lists the checks that casual, strong and the user's own players are all asked: the game's
    /// own checks, and the one on games that never end.
    pub fn checks_of_rules(&self) -> impl Iterator<Item = Check> {
        self.checks.iter().copied().chain([ENDLESS_GAMES_CHECK])
    }

    /// Lists every check: those of `checks_of_rules`, and then the check that the user's players
    /// are evenly matched.
    pub fn all_checks(&self) -> impl Iterator<Item = Check> {
        self.checks_of_rules().chain([UNEVEN_TABLE_CHECK])
    }
}

impl Check {
    /// The index of the first of the author's `goals` that takes the place of this check's bar. A
    /// goal on `rounds` also stands for `rounds.p99`, whose bar follows from the mean's.
    pub fn replacing_goal(&self, goals: &[Goal]) -> Option<usize> {
        let metric = self.quantity.metric;
        let is_on_it = |goal: &Goal| {
            let is_same = goal.metric == metric;
            let is_mean = goal.metric == "rounds" && metric.starts_with("rounds.");
            goal.minus.is_none() && (is_same || is_mean)
        };
        goals.iter().position(is_on_it)
    }
}
