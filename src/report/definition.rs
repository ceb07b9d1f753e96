//! What the report needs to know about a game.

use super::check::Check;
use super::common::{ENDLESS, UNEVEN_TABLE};
use super::fix::Fix;
use super::headline::{Headline, relative_size};
use super::kind::PlayerKind;
use super::runner::Workload;
use crate::experiment::Change;
use crate::scenario::Scenario;
use crate::text::listed;

pub(crate) struct ReportDefinition {
    /// The bundled strategy that stands for casual play, and how it plays, to follow "they".
    pub casual: (&'static str, &'static str),
    /// The figures that sum the game up.
    pub headlines: &'static [Headline],
    /// Fixed before any game is played. The first of each area stands for it in the verdict, if it has no fault.
    pub checks: &'static [Check],
    /// Groups of topics that share a cause. The earliest of a group that is a fault leads the finding.
    pub causes: &'static [&'static [&'static str]],
    /// The rule changes to try against the fault of a topic.
    pub fixes: fn(topic: &str, table: &Scenario) -> Vec<Fix>,
    /// What a key stands for, as a phrase, if the game has better words than the key's name.
    pub reading: fn(key: &str, value: &str) -> Option<String>,
    /// Whether each seat brings something of its own to the table, apart from its strategy.
    pub seats_differ: fn(&Scenario) -> bool,
    /// The keys that change who plays with whom, and so what a fair share of the wins is.
    pub side_keys: &'static [&'static str],
    pub workload: Workload,
}

impl ReportDefinition {
    /// The checks that are asked of each kind of player.
    pub fn checks_of_rules(&self) -> impl Iterator<Item = &'static Check> + use<> {
        self.checks.iter().chain([&ENDLESS])
    }

    pub fn all_checks(&self) -> impl Iterator<Item = &'static Check> + use<> {
        self.checks_of_rules().chain([&UNEVEN_TABLE])
    }

    /// The headlines that really differ between two tables, furthest first.
    pub fn moved(&self, before: &PlayerKind, after: &PlayerKind) -> Vec<(Headline, Change)> {
        let change = |headline: &Headline| Some((*headline, before.change_to(after, headline.metric)?));
        let mut moved: Vec<_> = self.headlines.iter().filter_map(change).filter(|(_, change)| change.is_real).collect();
        moved.sort_by(|(_, a), (_, b)| relative_size(b).total_cmp(&relative_size(a)));
        moved
    }

    /// A clause on the headlines that moved and whose change `is_wanted`, if there are any.
    pub fn effect(&self, [before, after]: [&PlayerKind; 2], is_wanted: impl Fn(&Change) -> bool) -> Option<String> {
        let moved = self.moved(before, after).into_iter().filter(|(_, change)| is_wanted(change));
        let moves: Vec<_> = moved.map(|(headline, change)| headline.moves(&change)).collect();
        (!moves.is_empty()).then(|| listed(&moves, "and"))
    }
}
