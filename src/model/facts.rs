//! What can be asked about one player of a finished game.

use std::sync::Arc;

use super::row_schema::{RowColumn, RowSchema};
use crate::random::GameId;
use crate::script::Values;
use crate::stats::Rows;

/// One seat of one finished game, with access to that game's row.
#[derive(Clone, Copy)]
pub(crate) struct PlayerRow<'a> {
    pub rows: &'a Rows,
    pub row: usize,
    /// The seat, counted from 0.
    pub seat: usize,
    pub id: GameId,
}

impl PlayerRow<'_> {
    pub fn get(&self, column: usize) -> u32 {
        self.rows.get(column, self.row)
    }
}

/// A number, a truth or a word about a player, such as its seat or whether it won.
#[derive(Clone)]
pub(crate) struct Fact {
    pub name: String,
    /// The name under which the `list` command shows the fact. Numbered facts share one, such as
    /// `cardN_pips` for `card3_pips`.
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

    /// The fact with `number` in place of the `N` in its name.
    pub fn with_number_in_name(self, number: usize) -> Self {
        Self {
            name: self.pattern.replace('N', &number.to_string()),
            ..self
        }
    }

    pub fn into_boolean(self) -> Self {
        Self {
            values: Values::Truths,
            ..self
        }
    }

    pub fn value_for(&self, player: &PlayerRow<'_>) -> f64 {
        (self.read)(player)
    }
}

impl RowSchema {
    /// Makes a fact that reads `name` from a game's row. `name` may be one column for the whole
    /// game, or a column for each seat.
    pub fn fact(&self, name: &str, meaning: &str) -> Fact {
        let columns = match self.column_index(name) {
            Some(column) => vec![column; self.seats.len()],
            None => self.seat_columns(name),
        };
        let RowColumn { labels, wide, .. } = &self.columns[columns[0]];
        if let Some(wide) = *wide {
            return Fact::number(name, meaning, move |player| {
                player.rows.get_wide(columns[player.seat], player.row, wide)
            });
        }
        let values = labels.clone().map_or(Values::Numbers, Values::Words);
        Fact::new(name, values, meaning, move |player| {
            player.get(columns[player.seat])
        })
    }

    /// The facts that every game has.
    pub fn common_facts(&self) -> Vec<Fact> {
        let strategies = self.seat_strategies();
        let players = self.seats.len() as u32;
        let names = Values::Words(self.strategies.clone());
        vec![
            Fact::number("seat", "the player's seat, from 1", |player| {
                player.seat as u32 + 1
            }),
            Fact::new(
                "strategy",
                names,
                "the name of its strategy",
                move |player| strategies[player.seat],
            ),
            self.fact_from_rate("win_rate", "won", "it counts in `win_rate`"),
            Fact::number("temper", "the feature of that name", |player| {
                player.id.temper(player.seat)
            }),
            Fact::number(
                "players",
                "how many players the game began with",
                move |_| players,
            ),
            self.fact("rounds", "the length of the game"),
            self.fact("unfinished", "the game was stopped at `max_rounds`")
                .into_boolean(),
        ]
    }

    /// Makes a true-or-false fact: whether the event that the rate `family` counts happened to the
    /// player. For `death_rate`, it is whether the player died.
    pub fn rate(&self, family: &str) -> Fact {
        self.fact_from_rate(family, family, "")
    }

    fn fact_from_rate(&self, family: &str, name: &str, meaning: &str) -> Fact {
        let mut events = Vec::new();
        for seat in 1..=self.seats.len() {
            let metric = self
                .metric(&format!("{family}.seat{seat}"))
                .expect("a family has a rate for each seat");
            events.push(metric.statistic.ratios()[0].count.clone());
        }
        Fact::new(name, Values::Truths, meaning, move |player| {
            events[player.seat].value(player.rows, player.row) > 0
        })
    }
}
