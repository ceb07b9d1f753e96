//! What the report needs to know about a game.

use super::fixes::Fix;
use super::questions::Question;
use super::study::{Notes, Study};
use super::words;
use crate::document::Section;
use crate::error::Result;
use crate::experiment::{Change, Difference};
use crate::scenario::Scenario;

pub(super) struct Guide {
    pub game: &'static str,
    /// The bundled strategy that stands for casual play, and how it plays, to follow "they".
    pub casual: (&'static str, &'static str),
    /// The figures that sum the game up.
    pub headlines: &'static [Headline],
    /// The game's own questions, fixed before any game is played.
    pub questions: &'static [Question],
    pub sections: &'static [WriteSection],
    /// The rule changes to try against the finding of a topic.
    pub fixes: fn(topic: &str, table: &Scenario) -> Vec<Fix>,
    /// What a key stands for, as a phrase, if the game has better words than the key's name.
    pub reading: fn(key: &str, value: &str) -> Option<String>,
    /// Whether each seat brings something of its own to the table, apart from its strategy.
    pub seats_differ: fn(&Scenario) -> bool,
    /// A game of more rounds than this is long.
    pub long_game: f64,
    /// The turns of a usual game, all players together.
    pub usual_turns: f64,
    /// In a report of the usual size, the games of each table but the main one.
    pub table_games: u64,
    /// Likewise, of each rule change.
    pub change_games: u64,
}

type WriteSection = fn(&Study<'_>, &mut Notes) -> Result<Section>;

/// A metric in a designer's words.
#[derive(Clone, Copy)]
pub(super) struct Headline {
    pub metric: &'static str,
    /// A noun, with its article.
    pub label: &'static str,
    /// What it counts, with a space in front; empty for a rate.
    pub counts: &'static str,
}

pub(super) const LENGTH: Headline = Headline::new("rounds", "the length of a game", " rounds");
pub(super) const SEAT_GAP: Headline = Headline::new("seat_gap", "the gap between seats", "");
pub(super) const UNFINISHED: Headline = Headline::new("unfinished_rate", "the share of games that never end", "");

/// A headline that moves by less than this share of itself would not be noticed.
pub(super) const NOTICEABLE: f64 = 0.1;

impl Headline {
    pub const fn new(metric: &'static str, label: &'static str, counts: &'static str) -> Self {
        Self { metric, label, counts }
    }

    /// `the length of a game falls from 131 to 70 rounds`.
    pub fn moves(&self, change: &Change) -> String {
        format!("{} {} {}{}", self.label, verb(change), words::from_to(change), self.counts)
    }

    /// Without the figure before it, for use beside a finding that measured that on more games.
    pub fn moves_to(&self, change: &Change) -> String {
        format!("{} {} to {}{}", self.label, verb(change), words::amount(change.unit, change.after), self.counts)
    }

    /// `the length of a game`, without its article, for a table or an axis.
    pub fn name(&self) -> &'static str {
        self.label.trim_start_matches("the ")
    }

    /// `length of a game, in rounds`.
    pub fn caption(&self) -> String {
        if self.counts.is_empty() { self.name().into() } else { format!("{}, in{}", self.name(), self.counts) }
    }
}

fn verb(change: &Change) -> &'static str {
    if change.change.value < 0.0 { "falls" } else { "rises" }
}

impl Guide {
    pub fn metrics(&self) -> impl Iterator<Item = &'static str> {
        self.headlines.iter().map(|headline| headline.metric)
    }

    /// The headlines that a change really moves, furthest first.
    pub fn moved<'a>(&self, difference: &'a Difference) -> Vec<(Headline, &'a Change)> {
        let changes =
            self.headlines.iter().filter_map(|headline| Some((*headline, difference.change(headline.metric)?)));
        let mut moved: Vec<_> = changes.filter(|(_, change)| change.is_real).collect();
        moved.sort_by(|(_, a), (_, b)| relative_size(b).total_cmp(&relative_size(a)));
        moved
    }
}

/// What a change is measured against: the value before it, unless that is too small to matter.
pub(super) fn yardstick(change: &Change) -> f64 {
    change.before.value.abs().max(if change.unit.is_fraction() { 0.1 } else { 1.0 })
}

pub(super) fn relative_size(change: &Change) -> f64 {
    change.change.value.abs() / yardstick(change)
}
