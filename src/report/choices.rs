//! Measures what each decision and each named option is worth, by changing one strong player.
//!
//! The changed player takes every seat in turn, on the same deals as an unchanged one. So a loss is
//! caused by the change, where a win rate by option would only go with it.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::lab::Lab;
use super::played::{PlayedTable, SampleSize};
use crate::engine::Design;
use crate::error::Result;
use crate::experiment::learn::{Newcomer, seat_newcomers};
use crate::model::{
    Coach, DecisionPoint, Observation, Player, Policy, TableConfig, random_strategy,
};
use crate::random::GameId;
use crate::scenario::Scenario;
use crate::script::{OptionSet, Rule, Script};
use crate::stats::{Estimate, is_significant, share_of};
use crate::vector::Engine;

// We chose these by judgement.
/// An option is dead if strong players take it less often than this when it is offered, one who may
/// not loses under [`DEAD_LOSS_IN_SHARES`] of a fair share of the wins, and one who always takes it
/// clearly loses. The rate is well above 0, since players take anything when nothing is at stake.
pub(super) const DEAD_TAKE_RATE: f64 = 0.1;
const DEAD_LOSS_IN_SHARES: f64 = 0.02;
/// An option is too strong if strong players take it more often than this when it is offered, and
/// one who may not loses over [`STRONG_LOSS_IN_SHARES`] of a fair share of the wins.
pub(super) const STRONG_TAKE_RATE: f64 = 0.75;
pub(super) const STRONG_LOSS_IN_SHARES: f64 = 0.2;
/// At most this many options are tried, which are those offered most often.
const MOST_OPTIONS: usize = 64;
/// Each change plays half the games of an ordinary table if there are at most this many, and fewer
/// in proportion if there are more.
const CHANGES_WITH_HALF_SAMPLES: u64 = 24;
/// The games that count the offers are those of one change divided by this. Each game has many
/// offers, and only the slow reference engine can count them.
const COUNTING_GAMES_DIVISOR: u64 = 8;

#[derive(Default)]
pub(crate) struct Choices {
    /// For each decision that came up: how one strong player does who makes it at random.
    pub decisions: Vec<Newcomer>,
    /// The option that is missed most comes first.
    pub options: Vec<OptionWorth>,
    /// How many options that were offered were not tried, because there are too many.
    pub options_left_out: usize,
    /// The rows of sheets that a decision could offer, but never did.
    pub never_offered: Vec<String>,
    /// The options and answers that one player weighs in a game.
    pub offers_per_player: f64,
}

pub(crate) struct OptionWorth {
    pub decision: String,
    pub name: String,
    /// How often strong players take it when it is offered.
    pub take_rate: Estimate,
    /// The wins that one of them loses when it may not.
    pub loss: Estimate,
    /// The wins that one of them loses by always taking it. It is measured only if they seldom do.
    pub loss_if_forced: Option<Estimate>,
    pub fault: Option<OptionFault>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OptionFault {
    Dead,
    TooStrong,
}

/// Counts, for each decision and name, the times that it was offered and taken.
struct OfferCounter {
    by_decision: Vec<Vec<Offers>>,
    is_open: Vec<bool>,
    all_offers: AtomicU64,
}

#[derive(Default)]
struct Offers {
    offered: AtomicU64,
    taken: AtomicU64,
}

/// Seats changed copies of a table's strong player.
struct Experiment<'a> {
    lab: &'a Lab,
    strong: &'a PlayedTable,
    table: TableConfig,
    script: Script,
    random: Script,
}

impl Choices {
    pub(super) fn measure(lab: &Lab, strong: &PlayedTable) -> Result<Self> {
        let experiment = Experiment::new(lab, strong)?;
        let kinds = &strong.table.schema().vocabulary.decisions;
        let usual_games = lab.games_at(&strong.table, SampleSize::Half)?;
        let counting_games = usual_games.div_ceil(COUNTING_GAMES_DIVISOR);
        let counter = experiment.count_offers(counting_games)?;

        let mut at_random = Vec::new();
        let mut offered = Vec::new();
        for (decision, kind) in kinds.iter().enumerate() {
            let counts = counter.by_decision[decision].iter().enumerate();
            let mut names = Vec::from_iter(counts.filter(|(_, offers)| offers.offered() > 0));
            if !names.is_empty() {
                at_random.push(experiment.random_in(decision, &kind.name));
            }
            names.retain(|&(name, _)| name < kind.options.len() && !kind.is_yes_no());
            offered.extend(
                names
                    .into_iter()
                    .map(|(name, offers)| (decision, name, offers)),
            );
        }
        offered.sort_by_key(|(.., offers)| Reverse(offers.offered()));
        let options_left_out = offered.len().saturating_sub(MOST_OPTIONS);
        offered.truncate(MOST_OPTIONS);
        let changes = (at_random.len() + offered.len()) as u64;
        let games =
            usual_games * CHANGES_WITH_HALF_SAMPLES / changes.max(CHANGES_WITH_HALF_SAMPLES);

        let mut changed = Vec::new();
        for &(decision, name, offers) in &offered {
            changed.push(experiment.without_option(decision, name));
            if offers.take_rate(counting_games).value < DEAD_TAKE_RATE {
                changed.push(experiment.always_taking(decision, name));
            }
        }
        let results = experiment.seat(&changed, games)?;
        let mut losses = results.iter().map(|newcomer| newcomer.gain.negated());
        let mut options = Vec::new();
        for &(decision, name, offers) in &offered {
            let take_rate = offers.take_rate(counting_games);
            let option = options.push_mut(OptionWorth {
                decision: kinds[decision].name.clone(),
                name: kinds[decision].options[name].clone(),
                take_rate,
                loss: losses.next().unwrap_or(Estimate::UNDEFINED),
                loss_if_forced: None,
                fault: None,
            });
            if take_rate.value < DEAD_TAKE_RATE {
                option.loss_if_forced = losses.next();
            }
            // A built-in game's options are ways to act, and its own checks judge those.
            if kinds[decision].is_open {
                option.fault = option.judge(strong, offered.len());
            }
        }
        options.sort_by(|a, b| b.loss.value.total_cmp(&a.loss.value));
        let players = counting_games * strong.players() as u64;
        Ok(Self {
            decisions: experiment.seat(&at_random, games)?,
            options,
            options_left_out,
            never_offered: counter.rows_never_offered(&strong.table),
            offers_per_player: counter.all_offers.load(Ordering::Relaxed) as f64 / players as f64,
        })
    }

    pub fn with_fault(&self, fault: OptionFault) -> Vec<&OptionWorth> {
        self.options
            .iter()
            .filter(|option| option.fault == Some(fault))
            .collect()
    }
}

impl OptionWorth {
    /// Judges the option as one `among` so many. To pass is no thing of the game's, so it has no
    /// fault.
    fn judge(&self, strong: &PlayedTable, among: usize) -> Option<OptionFault> {
        let is_loss = |loss: Estimate| loss.value > 0.0 && is_significant(&loss, among);
        let mean_wins = strong.mean_win_rate();
        let beyond_bar = self.loss.rescaled(1.0, -STRONG_LOSS_IN_SHARES * mean_wins);
        let is_not_missed = self.take_rate.high < DEAD_TAKE_RATE
            && self.loss.high < DEAD_LOSS_IN_SHARES * mean_wins;
        if self.name == "pass" {
            None
        } else if is_not_missed && self.loss_if_forced.is_some_and(is_loss) {
            Some(OptionFault::Dead)
        } else if self.take_rate.low > STRONG_TAKE_RATE && is_loss(beyond_bar) {
            Some(OptionFault::TooStrong)
        } else {
            None
        }
    }
}

/// How one player does among `players`, who makes every decision at random.
pub(super) fn random_newcomer(lab: &Lab, players: &PlayedTable) -> Result<Newcomer> {
    let experiment = Experiment::new(lab, players)?;
    let random = player("one who chooses at random", experiment.random.clone());
    let games = lab.games_at(&players.table, SampleSize::Quarter)?;
    Ok(experiment.seat(&[random], games)?.remove(0))
}

/// The start of the keys of the sheet's row that the option `name` stands for, if there is one.
pub(super) fn sheet_row_of<'a>(rules: &'a Scenario, name: &str) -> Option<&'a str> {
    let mut keys = rules.schema().keys.iter().filter(|key| key.cell.is_some());
    keys.find_map(|key| {
        let (row, _column) = key.name.rsplit_once('.')?;
        row.ends_with(&format!(".{name}")).then_some(row)
    })
}

impl<'a> Experiment<'a> {
    fn new(lab: &'a Lab, strong: &'a PlayedTable) -> Result<Self> {
        const NAME: &str = "chooses at random";
        let schema = strong.table.schema();
        let text = random_strategy(&schema.name, &schema.vocabulary);
        let random = strong
            .table
            .with_strategy_text(NAME, text)?
            .all_playing(NAME)?;
        let table = strong.table.resolve()?.table;
        Ok(Self {
            lab,
            strong,
            script: script_of(&table),
            random: script_of(&random.resolve()?.table),
            table,
        })
    }

    fn seat(&self, newcomers: &[Player], games: u64) -> Result<Vec<Newcomer>> {
        seat_newcomers(
            &self.table,
            newcomers,
            self.strong.table.seed,
            games.max(1),
            &self.lab.runner,
        )
    }

    fn count_offers(&self, games: u64) -> Result<Arc<OfferCounter>> {
        let kinds = &self.strong.table.schema().vocabulary.decisions;
        let zeros = |names: usize| (0..=names).map(|_| Offers::default()).collect();
        let counter = Arc::new(OfferCounter {
            by_decision: kinds.iter().map(|kind| zeros(kind.options.len())).collect(),
            is_open: kinds.iter().map(|kind| kind.is_open).collect(),
            all_offers: AtomicU64::new(0),
        });
        let mut table = self.table.clone();
        for player in &mut table.players {
            player.policy = Policy::Coached {
                script: self.script.clone(),
                coach: counter.clone(),
            };
        }
        let design = Design::new([&table], self.strong.table.seed, false, Engine::Reference)?;
        self.lab
            .unless_cancelled(self.lab.runner.tally(&design, games, None))?;
        Ok(counter)
    }

    fn random_in(&self, decision: usize, name: &str) -> Player {
        let mut script = self.script.clone();
        script.programs[decision] = self.random.programs[decision].clone();
        player(name, script)
    }

    /// A player who takes the option `name` only if there is no other. Where its rules then name
    /// none, it picks one at random.
    fn without_option(&self, decision: usize, name: usize) -> Player {
        let mut script = self.script.clone();
        let rules = &mut script.programs[decision].rules;
        rules.extend_from_slice(&self.random.programs[decision].rules);
        for rule in rules.iter_mut() {
            rule.options = rule.options.iter().filter(|&other| other != name).collect();
        }
        rules.retain(|rule| !rule.options.is_empty());
        player("", script)
    }

    fn always_taking(&self, decision: usize, name: usize) -> Player {
        let rule = Rule {
            options: OptionSet::only(name),
            score: None,
            condition: None,
            text: String::new(),
        };
        let mut script = self.script.clone();
        script.programs[decision].rules.insert(0, rule);
        player("", script)
    }
}

fn player(name: &str, script: Script) -> Player {
    Player {
        name: name.into(),
        policy: Policy::Script {
            script,
            search: None,
        },
    }
}

/// The rules of the first player, which are none if it is written in Rust.
fn script_of(table: &TableConfig) -> Script {
    match &table.players[0].policy {
        Policy::Script { script, .. } | Policy::Coached { script, .. } => script.clone(),
        Policy::Rust(_) => Script::without_rules(&table.game.schema().vocabulary),
    }
}

impl Offers {
    fn offered(&self) -> u64 {
        self.offered.load(Ordering::Relaxed)
    }

    /// The offers in one game are not independent, so the interval rests on the number of `games`.
    fn take_rate(&self, games: u64) -> Estimate {
        let offered = self.offered();
        share_of(
            self.taken.load(Ordering::Relaxed),
            offered,
            games.min(offered),
        )
    }
}

impl OfferCounter {
    fn rows_never_offered(&self, rules: &Scenario) -> Vec<String> {
        let mut unseen = Vec::new();
        let mut seen = Vec::new();
        for (kind, counts) in rules
            .schema()
            .vocabulary
            .decisions
            .iter()
            .zip(&self.by_decision)
        {
            let came_up = counts.iter().any(|offers| offers.offered() > 0);
            for (name, offers) in kind.options.iter().zip(counts).filter(|_| came_up) {
                let list = if offers.offered() > 0 {
                    &mut seen
                } else {
                    &mut unseen
                };
                list.push(name.clone());
            }
        }
        unseen.retain(|name| !seen.contains(name) && sheet_row_of(rules, name).is_some());
        unseen.sort();
        unseen.dedup();
        unseen
    }
}

impl Coach for OfferCounter {
    fn review(
        &self,
        seen: &dyn Observation,
        point: &DecisionPoint,
        _: GameId,
        choice: Option<usize>,
    ) -> Option<usize> {
        let mut names = Vec::from_iter(
            point
                .offered
                .iter()
                .map(|option| seen.name_of_option(option)),
        );
        self.all_offers
            .fetch_add(names.len() as u64, Ordering::Relaxed);
        names.sort();
        names.dedup();
        // The default of an open choice is its first option. A built-in game works out its own.
        let taken = choice.or(self.is_open[point.decision].then_some(0));
        if let Some(taken) = taken.filter(|_| names.len() > 1 || self.is_open[point.decision]) {
            let counts = &self.by_decision[point.decision];
            for name in names {
                counts[name].offered.fetch_add(1, Ordering::Relaxed);
            }
            counts[seen.name_of_option(taken)]
                .taken
                .fetch_add(1, Ordering::Relaxed);
        }
        choice
    }
}
