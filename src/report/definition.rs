//! What the report needs to know about a game.

use super::fix::Fix;
use super::headline::{Headline, relative_size};
use super::questions::Question;
use crate::experiment::{Change, Difference};
use crate::scenario::Scenario;
use crate::text::listed;

pub(crate) struct ReportDefinition {
    /// The bundled strategy that stands for casual play, and how it plays, to follow "they".
    pub casual: (&'static str, &'static str),
    /// The figures that sum the game up.
    pub headlines: &'static [Headline],
    /// The game's own questions, fixed before any game is played.
    pub questions: &'static [Question],

    /// The rule changes to try against the finding of a topic.
    pub fixes: fn(topic: &str, table: &Scenario) -> Vec<Fix>,
    /// What a key stands for, as a phrase, if the game has better words than the key's name.
    pub reading: fn(key: &str, value: &str) -> Option<String>,
    /// Whether each seat brings something of its own to the table, apart from its strategy.
    pub seats_differ: fn(&Scenario) -> bool,
    /// The keys that change who plays with whom, and so what a fair share of the wins is.
    pub side_keys: &'static [&'static str],
    /// A game of more rounds than this is long.
    pub long_game: f64,
    /// The turns of a usual game, all players together.
    pub usual_turns: f64,
    /// In a report of the usual size, the games of each table but the main one.
    pub table_games: u64,
    /// Likewise, of each rule change.
    pub change_games: u64,
    /// Likewise, of all its experiments together, as its last section states. It only paces the progress bar.
    pub all_games: u64,
}

/// Those that are asked of every game.
const COMMON_QUESTIONS: &[Question] = &[
    Question { topic: "unfinished", asks: "Do some games never end?" },
    Question { topic: "seats", asks: "Does one seat win more than another?" },
    Question { topic: "table", asks: "Are the players at your table unevenly matched?" },
    Question { topic: "length", asks: "Is the game long?" },
];

impl ReportDefinition {
    pub fn all_questions(&self) -> Vec<&'static Question> {
        COMMON_QUESTIONS.iter().chain(self.questions).collect()
    }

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

    /// Those moves as a clause, or `otherwise` if there is none.
    pub fn effect(&self, difference: &Difference, otherwise: &str) -> String {
        let moves: Vec<_> = self.moved(difference).iter().map(|(headline, change)| headline.moves(change)).collect();
        if moves.is_empty() { otherwise.into() } else { listed(&moves, "and") }
    }
}
