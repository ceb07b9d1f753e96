//! What can be asked about one player of a finished game.

use std::sync::Arc;

use super::row_schema::{RowColumn, RowSchema};
use crate::random::GameId;
use crate::script::Values;
use crate::stats::Rows;

/// One seat of one game.
#[derive(Clone, Copy)]
pub(crate) struct PlayerRow<'a> {
    pub rows: &'a Rows,
    pub row: usize,
    /// From 0.
    pub seat: usize,
    pub id: GameId,
}

impl PlayerRow<'_> {
    pub fn get(&self, column: usize) -> u32 {
        self.rows.get(column, self.row)
    }
}

#[derive(Clone)]
pub(crate) struct Fact {
    pub name: String,
    /// What `list` calls it, such as `cardN_pips`.
    pub pattern: String,
    pub meaning: String,
    pub values: Values,
    read: Arc<dyn Fn(&PlayerRow<'_>) -> f64 + Send + Sync>,
}

impl Fact {
    pub fn new<T: Into<f64>>(
        name: &str,
        values: Values,
        meaning: &str,
        read: impl Fn(&PlayerRow<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            pattern: name.into(),
            meaning: meaning.into(),
            values,
            read: Arc::new(move |player| read(player).into()),
        }
    }

    pub fn number<T: Into<f64>>(
        name: &str,
        meaning: &str,
        read: impl Fn(&PlayerRow<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, Values::Numbers, meaning, read)
    }

    /// The one of many that has `number` for the `N` in its name.
    pub fn numbered(self, number: usize) -> Self {
        Self { name: self.pattern.replace('N', &number.to_string()), ..self }
    }

    pub fn truth(self) -> Self {
        Self { values: Values::Truths, ..self }
    }

    pub fn of(&self, player: &PlayerRow<'_>) -> f64 {
        (self.read)(player)
    }
}

impl RowSchema {
    /// The fact that a column holds: each seat's of this name, or else the game's.
    pub fn fact(&self, name: &str, meaning: &str) -> Fact {
        let columns = self.column(name).map_or_else(|| self.seat_columns(name), |own| vec![own; self.seats.len()]);
        let RowColumn { labels, .. } = &self.columns[columns[0]];
        let values = labels.clone().map_or(Values::Numbers, Values::Words);
        Fact::new(name, values, meaning, move |player| player.get(columns[player.seat]))
    }

    /// The facts that every game has.
    pub fn common_facts(&self) -> Vec<Fact> {
        let (strategies, players) = (self.seat_strategies(), self.seats.len() as u32);
        let names = Values::Words(self.strategies.clone());
        vec![
            Fact::number("seat", "the player's seat, from 1", |player| player.seat as u32 + 1),
            Fact::new("strategy", names, "the name of its strategy", move |player| strategies[player.seat]),
            self.event("win_rate", "won", "it counts in `win_rate`"),
            Fact::number("temper", "the feature of that name", |player| player.id.temper(player.seat)),
            Fact::number("players", "how many players the game began with", move |_| players),
            self.fact("rounds", "the length of the game"),
            self.fact("unfinished", "the game was stopped at `max_rounds`").truth(),
        ]
    }

    /// Whether a player counts in the rate of one of the [families](Self::families).
    pub fn rate(&self, family: &str) -> Fact {
        self.event(family, family, "")
    }

    fn event(&self, family: &str, name: &str, meaning: &str) -> Fact {
        let event = |seat: usize| {
            let metric = self.metric(&format!("{family}.seat{seat}")).expect("a family has a rate for each seat");
            metric.statistic.ratios()[0].count.clone()
        };
        let events: Vec<_> = (1..=self.seats.len()).map(event).collect();
        Fact::new(name, Values::Truths, meaning, move |player| events[player.seat].value(player.rows, player.row) > 0)
    }
}
