//! The players of a scenario's games that meet a condition, and what can be asked about each.

use std::ops::Range;

use crate::engine::{Design, Part, Runner};
use crate::error::{Error, Phrase, Result};
use crate::model::{Fact, ListBy, PlayerRow, RuleValue, TableConfig};
use crate::request::Options;
use crate::scenario::{Checked, Scenario};
use crate::script::{Expr, FactNames, Input, KEY_PREFIX, Scope, Type, Values};
use crate::stats::{Midgame, Rows, Tally};
use crate::study::effort::games_to_play;
use crate::study::totals::Totals;
use crate::text::listed_names;

const USUAL_GAMES: u64 = 200_000;
/// Before the name of a fact that a feature hides.
pub(crate) const FINAL_PREFIX: &str = "final_";

pub(super) struct Query {
    pub design: Design,
    /// The deals that were asked for.
    pub deals: u64,
    pub warnings: Vec<String>,
    table: TableConfig,
    /// By seating, each in the same order.
    facts: Vec<Vec<Fact>>,
    /// By fact: the feature that it reads, if any.
    features: Vec<Option<usize>>,
    condition: Option<Expr>,
}

/// A fact or an expression, with the text that was typed for it.
#[cfg_attr(not(feature = "breakdown"), expect(dead_code, reason = "only a breakdown shows its terms"))]
pub(crate) struct Term {
    pub text: String,
    pub values: Values,
    expr: Expr,
}

#[derive(Clone, Copy)]
pub(super) struct Player<'a> {
    pub row: PlayerRow<'a>,
    facts: &'a [Fact],
}

impl Player<'_> {
    #[cfg(feature = "breakdown")]
    pub fn get(&self, term: &Term) -> f64 {
        self.value(&term.expr)
    }

    /// NaN if it divides by zero.
    fn value(&self, expr: &Expr) -> f64 {
        expr.defined_value(&mut |input| match input {
            Input::Feature(fact) => self.facts[fact].of(&self.row),
            _ => unreachable!("a question reads only facts"),
        })
    }
}

impl Query {
    pub fn prepare(scenario: &Scenario, options: &Options, runner: &Runner) -> Result<Self> {
        let Checked { table, warnings } = scenario.resolve()?;
        let design = Design::new([&table], scenario.seed, scenario.rotate, runner.engine)?;
        let deals = design.deals_for(games_to_play(scenario, [&table], USUAL_GAMES));
        let facts: Vec<_> = design.seatings().iter().map(|seating| seating.facts()).collect();
        let features = vec![None; facts[0].len()];
        let mut query = Self { design, deals, warnings, table, facts, features, condition: None };
        query.add_keys();
        options.at.iter().try_for_each(|&round| query.look_at(round))?;
        if let Some(text) = &options.only_where {
            let phrase = Phrase::argument("where", text);
            let read = |names: FactNames<'_>| Ok((names.condition(&phrase)?, Values::Truths));
            query.condition = Some(query.parse(&phrase, read)?.expr);
        }
        Ok(query)
    }

    fn add(&mut self, fact: &Fact, feature: Option<usize>) {
        self.facts.iter_mut().for_each(|facts| facts.push(fact.clone()));
        self.features.push(feature);
    }

    /// `rules.KEY`, as each seat's strategy reads it.
    fn add_keys(&mut self) {
        let (schema, rules) = (self.table.game.schema().clone(), self.table.rules.clone());
        for (key, (name, kind)) in schema.keys.iter().zip(schema.key_kinds()) {
            let has_no_one_value = match rules.value(name) {
                RuleValue::List(list) => key.list == Some(ListBy::Square) || list.len() < self.table.players.len(),
                value => value.is_unset(),
            };
            let Some(kind) = kind.filter(|_| !has_no_one_value) else { continue };
            let by_seat: Vec<f64> = (0..self.table.players.len()).map(|seat| rules.seen_from(seat, name)).collect();
            let mut fact = Fact::new(name, values_of(kind), "", move |player| by_seat[player.seat]);
            fact.name.insert_str(0, KEY_PREFIX);
            self.add(&fact, None);
        }
    }

    /// Adds the features as they stand at the end of `round`.
    fn look_at(&mut self, round: u64) -> Result<()> {
        let last: u32 = self.table.rules.integer("max_rounds");
        let Some(round) = u32::try_from(round).ok().filter(|round| (1..last).contains(round)) else {
            let error = Error::input(format!("no game goes on after round {round}")).in_argument("at", round);
            return Err(error.help(format!("rounds count from 1, and `max_rounds` is {last}")));
        };
        self.design.midgame = Some(Midgame::new(round, Vec::new(), self.table.players.len()));
        self.add(&Fact::number("round", "", move |_| round), None);
        for (index, feature) in self.table.game.schema().vocabulary.clone().features.iter().enumerate() {
            if feature.scope == Scope::Player {
                let hidden = self.facts.iter_mut().flatten().filter(|fact| fact.name == feature.name);
                hidden.for_each(|fact| fact.name.insert_str(0, FINAL_PREFIX));
                let read = move |player: &PlayerRow<'_>| {
                    player.rows.midgame.as_ref().map_or(f64::NAN, |midgame| midgame.get(player.row, player.seat, index))
                };
                self.add(&Fact::new(&feature.name, values_of(feature.kind), "", read), Some(index));
            }
        }
        Ok(())
    }

    #[cfg(feature = "breakdown")]
    pub fn term(&mut self, phrase: &Phrase) -> Result<Term> {
        self.parse(phrase, |names| names.value(phrase))
    }

    /// One of the game's rates, such as `win_rate`, or else a term to take the mean of.
    #[cfg(feature = "breakdown")]
    pub fn measure(&mut self, phrase: &Phrase) -> Result<Term> {
        let families = &self.design.row_schema(0).families;
        let Some((family, _)) = families.iter().find(|(family, _)| *family == phrase.text.trim()) else {
            return self.term(phrase);
        };
        for (facts, seating) in self.facts.iter_mut().zip(self.design.seatings()) {
            let mut rate = seating.row_schema().rate(family);
            rate.name.clear();
            facts.push(rate);
        }
        self.features.push(None);
        Ok(Term {
            text: family.into(),
            values: Values::Truths,
            expr: Expr::Read(Input::Feature(self.features.len() - 1)),
        })
    }

    /// Also has the games record the features that it reads.
    fn parse(&mut self, phrase: &Phrase, read: impl Fn(FactNames<'_>) -> Result<(Expr, Values)>) -> Result<Term> {
        let named: Vec<_> = self.facts[0].iter().map(|fact| (fact.name.as_str(), &fact.values)).collect();
        if phrase.text.trim().is_empty() {
            return Err(phrase.error(0..phrase.text.len(), "a fact or an expression is missing here"));
        }
        let (expr, values) = read(FactNames { facts: &named, unknown: &|name| self.unknown(name) })?;
        let mut facts = Vec::new();
        expr.visit_leaves(&mut |leaf| {
            if let Expr::Read(Input::Feature(fact)) = *leaf {
                facts.push(fact);
            }
        });
        if facts.is_empty() {
            let error = phrase.error(0..phrase.text.len(), "this reads no fact, so it is the same for every player");
            return Err(error.help("`evenodds list` shows the facts; a number takes a decimal point, not a comma"));
        }
        if let Some(Midgame { features, .. }) = &mut self.design.midgame {
            features.extend(facts.iter().filter_map(|&fact| self.features[fact]));
            features.sort_unstable();
            features.dedup();
        }
        Ok(Term { text: phrase.text.trim().into(), values, expr })
    }

    fn unknown(&self, name: &str) -> Error {
        let features = self.table.game.schema().vocabulary.all_features();
        let scope = features.into_iter().find(|feature| feature.name == name).map(|feature| feature.scope);
        let rates = self.design.row_schema(0).families.iter().map(|(family, _)| family.as_str());
        match scope {
            Some(Scope::Player) if name != "random" => Error::input(format!("`{name}` changes during a game"))
                .help("name the round after which to look")
                .example("at", "5"),
            Some(_) => Error::input(format!("`{name}` belongs to one decision, and is no fact about a player")),
            None if rates.clone().any(|rate| rate == name) => {
                Error::input(format!("`{name}` is a group's, and no fact about one player"))
                    .help("measure it alone")
                    .example("show", name)
            }
            None if name.ends_with("_rate") => Error::input(format!("this game has no `{name}`"))
                .help(format!("its players have {}", listed_names(rates, "and"))),
            None => {
                let names = self.facts[0].iter().map(|fact| &fact.name).filter(|name| !name.is_empty());
                Error::input(format!("`{name}` is not a fact")).suggest(name, names)
            }
        }
    }

    /// Plays `deals` into `tally`, and hands over the players of each that count, in game and seat order.
    pub fn play(
        &self,
        runner: &Runner,
        (deals, tally): (Range<u64>, &mut Tally),
        mut visit: impl FnMut(&[Player<'_>]) -> Result<()> + Send,
    ) -> Result<()> {
        let mut sink = |first_deal: u64, by_seating: &[Rows]| {
            let mut players = Vec::new();
            for games in self.design.players_by_deal(first_deal, by_seating) {
                players.clear();
                for (game, facts) in games.zip(&self.facts) {
                    players.extend(game.map(|row| Player { row, facts }).filter(|player| self.counts(player)));
                }
                visit(&players)?;
            }
            Ok(())
        };
        runner.extend(Part::of(&self.design), deals, tally, Some(&mut sink))
    }

    /// Whether it meets the condition, and is still playing after the round that is looked at.
    fn counts(&self, player: &Player<'_>) -> bool {
        let PlayerRow { rows, row, seat, .. } = player.row;
        rows.midgame.as_ref().is_none_or(|at| at.is_playing(row, seat))
            && self.condition.as_ref().is_none_or(|test| player.value(test) == 1.0)
    }

    pub fn totals(&self, tally: &Tally) -> Totals {
        let sample = self.design.sample(tally, 0);
        Totals { games: sample.games(), unfinished: sample.unfinished(), ..Totals::default() }
    }
}

fn values_of(kind: Type) -> Values {
    if kind == Type::Truth { Values::Truths } else { Values::Numbers }
}
