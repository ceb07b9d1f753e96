//! `breakdown`: how players fare, grouped by one or two facts about them.

use std::collections::HashSet;

use super::query::{Query, Term};
use crate::engine::Runner;
use crate::error::{Error, Phrase, Result};
use crate::model::unless_cancelled;
use crate::request::Options;
use crate::scenario::Scenario;
use crate::script::{Values, split_list};
use crate::stats::{Bins, Estimate, FEWEST_DEALS, Figure, Figures, GroupSums, Grouping, Summary, Unit};
use crate::study::totals::Totals;

/// A breakdown whose input has all been checked.
pub(crate) struct Breakdown {
    pub scenario: Scenario,
    pub options: Options,
    pub by: Vec<Term>,
    pub measures: Vec<Term>,
    query: Query,
}

pub(crate) struct BrokenDown {
    pub asked: Breakdown,
    /// Its metrics are the measures, over all the groups.
    pub summary: Summary,
    pub groups: Vec<PlayerGroup>,
    /// For each of `by`.
    pub bins: Vec<Option<Bins>>,
}

pub(crate) struct PlayerGroup {
    /// For each of `by`, its value or the number of its bin.
    pub keys: Vec<f64>,
    pub players: u64,
    pub is_too_small: bool,
    /// By measure.
    pub estimates: Vec<Estimate>,
}

impl Breakdown {
    pub fn prepare(scenario: &Scenario, options: &Options, runner: &Runner) -> Result<Self> {
        let mut query = Query::prepare(scenario, options, runner)?;
        let phrases = |name: &str, lists: &[String]| -> Vec<Phrase> {
            lists.iter().flat_map(|list| split_list(&Phrase::argument(name, list))).collect()
        };
        let usual = ["win_rate".to_owned()];
        let shown = phrases("show", if options.show.is_empty() { &usual } else { &options.show });
        let keys = phrases("by", &options.by);
        let by: Vec<Term> = keys.iter().map(|phrase| query.term(phrase)).collect::<Result<_>>()?;
        let measures: Vec<Term> = shown.iter().map(|phrase| query.measure(phrase)).collect::<Result<_>>()?;
        if !(1..=2).contains(&by.len()) {
            let error = Error::input(format!("a breakdown is by one or two facts, not {}", by.len()));
            return Err(error
                .at(keys.last().map(|phrase| &phrase.place))
                .help("hold another fixed")
                .example("where", "seat == 1"));
        }
        refuse_repeats(&by, &keys)?;
        refuse_repeats(&measures, &shown)?;
        for (term, phrase) in measures.iter().zip(&shown) {
            if let Values::Words(words) = &term.values {
                let share = format!("{} == '{}'", term.text, words[0]);
                let error = Error::input(format!("`{}` is a word, so it has no mean", term.text)).at(&phrase.place);
                return Err(error.help("measure the share of one word").example("show", share));
            }
        }
        Ok(Self { scenario: scenario.clone(), options: options.clone(), by, measures, query })
    }

    /// If it is cancelled, the outcome holds the games from 0 that were finished.
    pub fn measure(mut self, runner: &Runner) -> Result<BrokenDown> {
        let Self { by, measures, query, .. } = &self;
        runner.announce_games(query.design.games_in(query.deals));
        let mut grouping =
            Grouping::new(by.iter().map(|term| term.values == Values::Numbers).collect(), measures.len());
        let (mut tally, terms) = (query.design.empty_tally(), Vec::from_iter(by.iter().chain(measures)));
        let played = unless_cancelled(query.play(runner, (0..query.deals, &mut tally), |players| {
            grouping.add_deal(players.iter().flat_map(|player| terms.iter().map(|term| player.get(term))))
        }))?;
        let grouped = grouping.finish()?;
        let estimates = |sums: &[GroupSums]| -> Vec<Estimate> {
            let estimate = |(term, sums): (&Term, &GroupSums)| match term.values {
                _ if sums.n == 0.0 => Estimate::UNDEFINED,
                Values::Truths => sums.rate(tally.units),
                _ => sums.mean(tally.units),
            };
            measures.iter().zip(sums).map(estimate).collect()
        };
        let groups = grouped.groups.into_iter().map(|group| PlayerGroup {
            players: group.sums[0].n as u64,
            is_too_small: group.sums[0].deals < FEWEST_DEALS,
            estimates: estimates(&group.sums),
            keys: group.keys,
        });
        let groups: Vec<_> = groups.collect();
        let figure = |(term, estimate): (&Term, Estimate)| {
            let unit = if term.values == Values::Truths { Unit::Rate } else { Unit::Number };
            Figure { name: term.text.clone(), meaning: Default::default(), unit, estimate }
        };
        let metrics = Figures(measures.iter().zip(estimates(&grouped.overall)).map(figure).collect());
        let mut warnings = query.warnings.clone();
        if groups.is_empty() {
            warnings.push("these games have no such player, so there is no group".into());
        }
        for (term, _) in measures.iter().zip(&grouped.overall).filter(|(_, sums)| !sums.x.is_finite()) {
            warnings.push(format!(
                "`{}` is infinite or undefined for some players, so their groups have no mean",
                term.text
            ));
        }
        let totals = Totals { is_partial: played.is_none(), ..query.totals(&tally) };
        self.scenario = self.scenario.with_games(totals.games.max(1));
        Ok(BrokenDown {
            asked: self,
            summary: Summary { metrics, ..totals.summary(warnings) },
            groups,
            bins: grouped.bins,
        })
    }
}

fn refuse_repeats(terms: &[Term], phrases: &[Phrase]) -> Result<()> {
    let mut seen = HashSet::new();
    for (term, phrase) in terms.iter().zip(phrases) {
        if !seen.insert(&term.text) {
            return Err(Error::input(format!("the table has a column `{}` already", term.text)).at(&phrase.place));
        }
    }
    Ok(())
}

impl PlayerGroup {
    /// Whether one of its keys divides by zero.
    pub fn is_undefined(&self) -> bool {
        self.keys.iter().any(|key| key.is_nan())
    }

    /// Whether findings and charts may use it.
    pub fn is_judged(&self) -> bool {
        !self.is_too_small && !self.is_undefined()
    }
}
