//! Searches for the edition: climbs on few games at one size, plays the result in full, and mends what that shows.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::report::answer::{Answer, Status};
use crate::report::context::Context;
use crate::report::fix::{Fix, resized};
use crate::report::fixes::aimed_at;
use crate::report::kind::Effort;
use crate::report::panel::Fit;
use crate::scenario::{Override, Scenario};
use crate::stats::Unit;

/// An edition of more changes would be another game.
const MOST_CHANGES: usize = 5;
/// A mending tries no more than this many pairs of changes, which bounds its time.
const MOST_PAIRS: usize = 16;
/// What one change must be worth, on the scale of [`Search::shortfall`]. One that takes something away counts twice.
const PRICE: f64 = 0.15;
/// A change can spoil these whatever it is aimed at, and they cost no games of their own.
const ALWAYS_WATCHED: [&str; 2] = ["seats", "unfinished"];

pub(super) struct Search<'a> {
    context: &'a Context<'a>,
    /// The scenario's number of players, one fewer and one more, as far as its rules allow.
    sizes: Vec<usize>,
    /// The topics that have been a fault, in the rules in hand or in an edition.
    wanted: Vec<&'static str>,
    pub tried: BTreeSet<String>,
}

struct Candidate {
    fixes: Vec<Fix>,
    /// The answers that are not good enough, each with its number of players.
    open: Vec<(usize, Answer)>,
    cost: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// From the rules in hand, on few games.
    Plan,
    /// From an edition that has been played in full. No change is simply dropped, since another size may need it.
    Mend,
    /// A mending can leave an earlier change with nothing to do.
    Prune,
}

impl<'a> Search<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let players = context.players();
        let sizes =
            (players - 1..=players + 1).filter(|&size| size == players || resized(context.rules(), size).is_some());
        let wanted =
            context.definition.checks_of_rules().map(|check| check.topic).filter(|topic| context.has_fault(topic));
        Self { context, sizes: sizes.collect(), wanted: wanted.collect(), tried: BTreeSet::new() }
    }

    /// Nothing if the rules have no fault, or no change helps.
    pub fn best(&mut self) -> Result<Vec<Fix>> {
        if self.wanted.is_empty() {
            return Ok(Vec::new());
        }
        // The largest table is usually the hardest: its games are the longest, and its bars for gaps the lowest.
        let largest = self.sizes[self.sizes.len() - 1];
        let first = self.climb(Vec::new(), largest, Stage::Plan)?;
        let plan = self.afresh(&first, largest)?.into_iter().fold(first, cheaper).fixes;
        let (planned, mut best) = (name(&plan), self.in_full(plan)?);
        while let Some(&(players, _)) =
            best.open.iter().max_by(|a, b| self.shortfall(&a.1).total_cmp(&self.shortfall(&b.1)))
        {
            let fixes = self.climb(best.fixes.clone(), players, Stage::Mend)?.fixes;
            let mended = self.in_full(fixes)?;
            if mended.cost >= best.cost {
                break;
            }
            best = mended;
        }
        // The full games may have shown faults that the plan did not know of.
        if let Some(second) = self.afresh(&best, largest)? {
            best = cheaper(best, self.in_full(second.fixes)?);
        }
        if name(&best.fixes) != planned {
            let fixes = self.climb(best.fixes.clone(), largest, Stage::Prune)?.fixes;
            best = cheaper(best, self.in_full(fixes)?);
        }
        Ok(best.fixes)
    }

    /// Changes that take something away may help only together, so a candidate that falls short is climbed again from them.
    fn afresh(&mut self, short: &Candidate, players: usize) -> Result<Option<Candidate>> {
        if short.open.is_empty() {
            return Ok(None);
        }
        let against_open = aimed_at(self.context, short.open.iter().map(|(_, one)| one))?;
        let drastic = self.against_faults()?.into_iter().chain(against_open).filter(|fix| fix.loss.is_some());
        let drastic = drastic.fold(Vec::new(), |fixes, new| with(&fixes, &new));
        if !self.is_allowed(&drastic) {
            return Ok(None);
        }
        self.tried.insert(name(&drastic));
        self.climb(drastic, players, Stage::Plan).map(Some)
    }

    /// The answers to every check, by number of players, from strong players who have been trained for each.
    pub fn all_answers(&self, fixes: &[Fix]) -> Result<Vec<(usize, Vec<Answer>)>> {
        let tables = self.sizes.iter().filter_map(|&size| Some((size, self.rules(fixes, size)?)));
        tables.map(|(size, rules)| Ok((size, self.answers_at(&rules)?))).collect()
    }

    /// A gap near its bar gets more games, except at the scenario's own size, which must agree with a report on these rules.
    fn answers_at(&self, rules: &Scenario) -> Result<Vec<Answer>> {
        let (panel, mut answers) = (&self.context.panel, Vec::new());
        let is_own_size = rules.player_names().len() == self.context.players();
        for kind in [panel.casual(rules, Effort::Full)?, panel.strong(rules, Effort::Full, Fit::Retrained)?] {
            for answer in panel.survey(&kind, |_| true)? {
                let is_open =
                    matches!(answer.status, Status::Close | Status::TooFew) && answer.measured.unit == Unit::Gap;
                let closer = || {
                    answer.check.ask(panel.runner, &panel.runner.run(kind.role, kind.table.clone(), Effort::Closer)?)
                };
                answers.extend(if is_open && !is_own_size { closer()? } else { Some(answer) });
            }
        }
        Ok(answers)
    }

    fn in_full(&mut self, fixes: Vec<Fix>) -> Result<Candidate> {
        let by_size = self.all_answers(&fixes)?.into_iter();
        let answers: Vec<_> =
            by_size.flat_map(|(size, answers)| answers.into_iter().map(move |one| (size, one))).collect();
        self.wanted
            .extend(answers.iter().filter(|(_, one)| one.status == Status::Fault).map(|(_, one)| one.check.topic));
        Ok(self.candidate(fixes, answers))
    }

    /// Takes the best neighbour until none is better. A mending takes one step, and is then played in full again.
    fn climb(&mut self, start: Vec<Fix>, players: usize, stage: Stage) -> Result<Candidate> {
        let effort = if stage == Stage::Plan { Effort::Glance } else { Effort::Sketch };
        let mut best = self.look_at(start, (players, effort), f64::INFINITY)?;
        loop {
            let before = best.cost;
            for fixes in self.neighbours(&best, stage)? {
                self.tried.insert(name(&fixes));
                let candidate = self.look_at(fixes, (players, effort), best.cost)?;
                if candidate.cost < best.cost {
                    best = candidate;
                }
            }
            if best.cost >= before || stage == Stage::Mend {
                return Ok(best);
            }
        }
    }

    /// Strong players are slow, so they play only if casual ones leave the cost under `to_beat`.
    fn look_at(&self, fixes: Vec<Fix>, (players, effort): (usize, Effort), to_beat: f64) -> Result<Candidate> {
        let (context, rules) =
            (self.context, self.rules(&fixes, players).unwrap_or_else(|| self.context.rules().clone()));
        let is_watched = |topic: &str| {
            let was_unjudged = context.answers_to(topic).any(|answer| matches!(answer.status, Status::Unjudged(_)));
            was_unjudged || self.wanted.contains(&topic) || ALWAYS_WATCHED.contains(&topic)
        };
        let survey =
            |kind| Ok(Vec::from_iter(context.panel.survey(&kind, is_watched)?.into_iter().map(|one| (players, one))));
        let casual: Result<Vec<_>> = survey(context.panel.casual(&rules, effort)?);
        let so_far = self.candidate(fixes, casual?);
        if so_far.cost >= to_beat {
            return Ok(so_far);
        }
        let strong = survey(context.panel.strong(&rules, effort, Fit::Unchanged)?)?;
        Ok(self.candidate(so_far.fixes, [so_far.open, strong].concat()))
    }

    fn neighbours(&self, Candidate { fixes, open, .. }: &Candidate, stage: Stage) -> Result<Vec<Vec<Fix>>> {
        let without = |index: usize| [&fixes[..index], &fixes[index + 1..]].concat();
        if stage == Stage::Prune {
            return Ok((0..fixes.len()).filter(|_| fixes.len() > 1).map(without).collect());
        }
        let gentle = Vec::from_iter(self.against_faults()?.into_iter().filter(|fix| fix.loss.is_none()));
        let added = if open.is_empty() { Vec::new() } else { aimed_at(self.context, open.iter().map(|(_, one)| one))? };
        let mut all: Vec<Vec<Fix>> = added.iter().map(|new| with(fixes, new)).collect();
        if stage == Stage::Plan {
            all.extend((0..fixes.len()).map(without));
            // Once nothing is open, a change that takes something away may give way to a gentler one.
            let drastic = (0..fixes.len()).filter(|&index| open.is_empty() && fixes[index].loss.is_some());
            all.extend(drastic.flat_map(|index| gentle.iter().map(move |new| with(&without(index), new))));
        } else if !fixes.is_empty() {
            // The first change was the greediest, and may be what causes the new fault.
            let pairs = gentle.iter().flat_map(|other| added.iter().map(move |new| (other, new))).take(MOST_PAIRS);
            all.extend(pairs.map(|(other, new)| with(&with(&without(0), other), new)));
        }
        all.retain(|new| self.is_allowed(new));
        Ok(all)
    }

    fn against_faults(&self) -> Result<Vec<Fix>> {
        aimed_at(self.context, self.context.answers.iter().filter(|answer| answer.status == Status::Fault))
    }

    fn is_allowed(&self, fixes: &[Fix]) -> bool {
        (1..=MOST_CHANGES).contains(&fixes.len()) && self.sizes.iter().all(|&size| self.rules(fixes, size).is_some())
    }

    fn candidate(&self, fixes: Vec<Fix>, mut open: Vec<(usize, Answer)>) -> Candidate {
        open.retain(|(_, answer)| self.shortfall(answer) > 0.0);
        // A topic counts by its worst table, and a little by each of the others, so that mending one is progress.
        let of_topic = |topic: &str| {
            let all = || open.iter().filter(|(_, one)| one.check.topic == topic).map(|(_, one)| self.shortfall(one));
            all().fold(0.0, f64::max) + all().sum::<f64>() / 4.0
        };
        let shortfall: f64 = self.context.definition.checks_of_rules().map(|check| of_topic(check.topic)).sum();
        let changes: usize = fixes.iter().map(|fix| 1 + usize::from(fix.loss.is_some())).sum();
        Candidate { cost: shortfall + PRICE * changes as f64, fixes, open }
    }

    /// A step for not being good enough, and the logarithm of how far past its bar the figure is.
    fn shortfall(&self, answer: &Answer) -> f64 {
        let (size, is_wanted) = (answer.measured.size(), self.wanted.contains(&answer.check.topic));
        match answer.status {
            Status::Unjudged(_) => 4.0,
            Status::Fault => 0.5 + size.ln(),
            Status::Close | Status::TooFew if size >= 1.0 && is_wanted => 0.5 + size.ln(),
            Status::Close if is_wanted => 0.2,
            _ => 0.0,
        }
    }

    fn rules(&self, fixes: &[Fix], size: usize) -> Option<Scenario> {
        let rules = self.context.rules().with_all(&overrides(fixes)).ok()?;
        if size == self.context.players() { rules.resolve().ok().map(|_| rules) } else { resized(&rules, size) }
    }
}

pub(super) fn overrides(fixes: &[Fix]) -> Vec<Override> {
    fixes.iter().flat_map(|fix| fix.overrides.clone()).collect()
}

fn cheaper(best: Candidate, other: Candidate) -> Candidate {
    if other.cost < best.cost { other } else { best }
}

/// `new` takes the place of those that set a key of its own.
fn with(fixes: &[Fix], new: &Fix) -> Vec<Fix> {
    fixes.iter().filter(|fix| !fix.shares_a_key(new)).chain([new]).cloned().collect()
}

/// The same for the same changes in any order.
fn name(fixes: &[Fix]) -> String {
    Vec::from_iter(BTreeSet::from_iter(fixes.iter().map(Fix::flags))).join(" ")
}
