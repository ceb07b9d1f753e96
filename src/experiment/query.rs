//! Selects players by a condition, and evaluates facts and expressions about each player.
//! `breakdown` uses this to group players, and `replay` to search for a game.

use crate::engine::Design;
use crate::error::{Error, Phrase, Result};
use crate::model::{Fact, ListBy, PlayerRow, RuleValue, TableConfig};
use crate::request::PlayerFilter;
use crate::script::{Expr, FactNames, Input, KEY_PREFIX, NameScope, Type, Values};
use crate::stats::Midgame;
use crate::text::listed_names;

/// The number of games that `breakdown` plays, or that `replay` searches, if the user names no
/// number. With four seats, a group with a tenth of the players then has a margin of error of about
/// a third of a percentage point on its win rate.
pub(super) const DEFAULT_QUERY_GAMES: u64 = 200_000;
/// With `--at ROUND`, a value at the end of that round can have the same name as a fact of the
/// finished game. The fact of the finished game then gets this prefix.
pub(crate) const FINAL_PREFIX: &str = "final_";

/// The facts about the players of one table, and the condition that a player must meet to count.
#[derive(Clone)]
pub(super) struct Query {
    /// If the query is about the end of one round (`--at`), this says which round, and which values
    /// the games must record then.
    pub midgame: Option<Midgame>,
    table: TableConfig,
    facts: Vec<QueryableFact>,
    condition: Option<Expr>,
}

#[derive(Clone)]
struct QueryableFact {
    /// One `Fact` for each rotation of the seats, since the way to read a fact from a row can
    /// depend on the seating. All have the same name.
    by_seating: Vec<Fact>,
    source: FactSource,
}

#[derive(Clone, Copy, PartialEq)]
enum FactSource {
    /// The fact is read from the finished game's row, or from the rules.
    Game,
    /// The fact is a value that strategies can read, with this index in the game's list of
    /// features. It is recorded at the end of the round that `--at` names.
    Feature(usize),
    /// The fact says whether the player has the event that one of the game's rates counts, such as
    /// a win for `win_rate`. A breakdown can measure it, but an expression cannot read it.
    Rate,
}

/// A parsed fact or expression about one player, with the text that the user typed for it.
#[derive(Clone)]
pub(crate) struct PlayerExpression {
    pub text: String,
    pub values: Values,
    pub(super) expr: Expr,
}

impl Query {
    /// Collects the facts about `table`'s players, and parses the condition in `filter`. `design`
    /// must have been made for `table` alone.
    pub fn new(table: TableConfig, design: &Design, filter: &PlayerFilter) -> Result<Self> {
        let mut query = Self {
            midgame: None,
            table,
            facts: Vec::new(),
            condition: None,
        };
        let by_seating: Vec<Vec<Fact>> = design
            .seatings()
            .iter()
            .map(|seating| seating.facts())
            .collect();
        for index in 0..by_seating[0].len() {
            let by_seating = by_seating
                .iter()
                .map(|facts| facts[index].clone())
                .collect();
            query.facts.push(QueryableFact {
                by_seating,
                source: FactSource::Game,
            });
        }
        for (family, _) in &design.row_schema(0).families {
            let by_seating = design
                .seatings()
                .iter()
                .map(|seating| seating.row_schema().rate(family))
                .collect();
            query.facts.push(QueryableFact {
                by_seating,
                source: FactSource::Rate,
            });
        }
        query.add_rule_facts();
        if let Some(round) = filter.at {
            query.add_midgame_facts(round)?;
        }
        if let Some(text) = &filter.condition() {
            let phrase = Phrase::argument("where", text);
            let condition = query.parse(&phrase, |names| {
                Ok((names.condition(&phrase)?, Values::Truths))
            })?;
            query.condition = Some(condition.expr);
        }
        Ok(query)
    }

    /// Whether the query counts `player`. The player must meet the condition, if there is one, and
    /// with `--at ROUND` must still be playing at the end of that round.
    pub fn includes(&self, player: &PlayerRow<'_>) -> bool {
        let midgame = player.rows.midgame.as_ref();
        midgame.is_none_or(|midgame| midgame.is_playing(player.row, player.seat))
            && self
                .condition
                .as_ref()
                .is_none_or(|condition| self.value(condition, player) == 1.0)
    }

    /// The value of an expression for a player. It is NaN if the expression divides by zero.
    pub fn value(&self, expr: &Expr, player: &PlayerRow<'_>) -> f64 {
        expr.defined_value(&mut |input| {
            let Input::Feature(fact) = input else {
                unreachable!("a question reads only facts")
            };
            let by_seating = &self.facts[fact].by_seating;
            // The games of a deal are numbered in the order of their seatings.
            let seating = player.id.game - player.id.deal * by_seating.len() as u64;
            by_seating[seating as usize].value_for(player)
        })
    }

    /// Parses `phrase` as a fact or an expression about one player.
    pub fn parse_expression(&mut self, phrase: &Phrase) -> Result<PlayerExpression> {
        self.parse(phrase, |names| names.value(phrase))
    }

    /// Parses `phrase` as something to measure in each group: one of the game's rates, such as
    /// `win_rate`, or else a fact or an expression to take the mean of.
    pub fn measure(&mut self, phrase: &Phrase) -> Result<PlayerExpression> {
        let text = phrase.text.trim();
        match self
            .facts
            .iter()
            .position(|fact| fact.source == FactSource::Rate && fact.name() == text)
        {
            Some(rate) => Ok(PlayerExpression {
                text: text.into(),
                values: Values::Truths,
                expr: Expr::Read(Input::Feature(rate)),
            }),
            None => self.parse_expression(phrase),
        }
    }

    /// Adds a fact that is read in the same way in every seating.
    fn add(&mut self, fact: Fact, source: FactSource) {
        let seatings = self.facts[0].by_seating.len();
        self.facts.push(QueryableFact {
            by_seating: vec![fact; seatings],
            source,
        });
    }

    /// Adds a fact called `rules.KEY` for each setting of the rules that gives every seat a value,
    /// so that players can be grouped or selected by their rules.
    fn add_rule_facts(&mut self) {
        let schema = self.table.game.schema().clone();
        let seats = self.table.players.len();
        for (key, (name, kind)) in schema.keys.iter().zip(schema.key_kinds()) {
            let has_value_by_seat = match self.table.rules.value(name) {
                RuleValue::List(list) => key.list != Some(ListBy::Square) && list.len() >= seats,
                value => !value.is_unset(),
            };
            let Some(kind) = kind.filter(|_| has_value_by_seat) else {
                continue;
            };
            let by_seat: Vec<f64> = (0..seats)
                .map(|seat| self.table.rules.seen_from(seat, name))
                .collect();
            let fact = Fact::new(
                &format!("{KEY_PREFIX}{name}"),
                value_kind_of(kind),
                "",
                move |player| by_seat[player.seat],
            );
            self.add(fact, FactSource::Game);
        }
    }

    /// Adds facts for `--at`: `round` itself, and each value about a player that strategies can
    /// read, as it stands at the end of that round.
    fn add_midgame_facts(&mut self, round: u64) -> Result<()> {
        let last: u32 = self.table.rules.integer("max_rounds");
        let Some(round) = u32::try_from(round)
            .ok()
            .filter(|round| (1..last).contains(round))
        else {
            let error = Error::input(format!("no game goes on after round {round}"))
                .in_argument("at", round);
            return Err(error.help(format!("rounds count from 1, and `max_rounds` is {last}")));
        };
        self.midgame = Some(Midgame::new(round, Vec::new(), self.table.players.len()));
        self.add(Fact::number("round", "", move |_| round), FactSource::Game);
        let schema = self.table.game.schema().clone();
        for (index, feature) in schema.vocabulary.features.iter().enumerate() {
            if feature.scope != NameScope::Player {
                continue;
            }
            for fact in self.facts.iter_mut().flat_map(|fact| &mut fact.by_seating) {
                if fact.name == feature.name {
                    fact.name.insert_str(0, FINAL_PREFIX);
                }
            }
            let fact = Fact::new(
                &feature.name,
                value_kind_of(feature.kind),
                "",
                move |player| {
                    let midgame = player.rows.midgame.as_ref();
                    midgame.map_or(f64::NAN, |midgame| {
                        midgame.get(player.row, player.seat, index)
                    })
                },
            );
            self.add(fact, FactSource::Feature(index));
        }
        Ok(())
    }

    /// Parses `phrase` with the parser `read`. Any mid-game values that the expression uses are
    /// added to `self.midgame`, so that the games record them.
    fn parse(
        &mut self,
        phrase: &Phrase,
        read: impl Fn(FactNames<'_>) -> Result<(Expr, Values)>,
    ) -> Result<PlayerExpression> {
        let whole_text = 0..phrase.text.len();
        if phrase.text.trim().is_empty() {
            return Err(phrase.error(whole_text, "a fact or an expression is missing here"));
        }
        let mut names = Vec::new();
        for fact in &self.facts {
            // A rate such as `win_rate` is hidden from expressions by giving it an empty name,
            // which no expression can spell.
            let name = if fact.source == FactSource::Rate {
                ""
            } else {
                fact.name()
            };
            names.push((name, &fact.by_seating[0].values));
        }
        let (expr, values) = read(FactNames {
            facts: &names,
            unknown: &|name| self.unknown_fact_error(name),
        })?;

        let mut reads_a_fact = false;
        expr.visit_leaves(&mut |leaf| {
            let Expr::Read(Input::Feature(fact)) = *leaf else {
                return;
            };
            reads_a_fact = true;
            if let FactSource::Feature(feature) = self.facts[fact].source
                && let Some(midgame) = &mut self.midgame
                && !midgame.features.contains(&feature)
            {
                midgame.features.push(feature);
            }
        });
        if !reads_a_fact {
            let error = phrase.error(
                whole_text,
                "this reads no fact, so it is the same for every player",
            );
            return Err(error.help(
                "`evenodds list GAME` shows the facts; a number takes a decimal point, not a comma",
            ));
        }
        Ok(PlayerExpression {
            text: phrase.text.trim().into(),
            values,
            expr,
        })
    }

    /// The error for a name that is not a fact.
    fn unknown_fact_error(&self, name: &str) -> Error {
        let features = self.table.game.schema().vocabulary.all_features();
        if let Some(feature) = features.into_iter().find(|feature| feature.name == name) {
            if feature.scope == NameScope::Player && name != "random" {
                let error = Error::input(format!("`{name}` changes during a game"));
                return error
                    .help("name the round after which to look")
                    .example("at", "5");
            }
            return Error::input(format!(
                "`{name}` belongs to one decision, and is no fact about a player"
            ));
        }
        let (rates, facts): (Vec<_>, Vec<_>) = self
            .facts
            .iter()
            .partition(|fact| fact.source == FactSource::Rate);
        if rates.iter().any(|rate| rate.name() == name) {
            let error = Error::input(format!(
                "`{name}` is a group's, and no fact about one player"
            ));
            return error.help("measure it alone").example("show", name);
        }
        if name.ends_with("_rate") {
            let rates = listed_names(rates.into_iter().map(QueryableFact::name), "and");
            return Error::input(format!("this game has no `{name}`"))
                .help(format!("its players have {rates}"));
        }
        Error::input(format!("`{name}` is not a fact"))
            .suggest(name, facts.into_iter().map(QueryableFact::name))
    }
}

impl QueryableFact {
    fn name(&self) -> &str {
        &self.by_seating[0].name
    }
}

fn value_kind_of(kind: Type) -> Values {
    if kind == Type::Truth {
        Values::Truths
    } else {
        Values::Numbers
    }
}
