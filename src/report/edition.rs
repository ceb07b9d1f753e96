//! The proposed edition is the smallest set of fixes found that clears every fault of the rules, or
//! else the nearest miss.
//!
//! The search climbs from one set of fixes to a better neighbour on few games at one size of table,
//! plays the result in full at every size, and repairs what that shows.

use std::collections::BTreeSet;

use super::check::Answer;
use super::fix::{Fix, all_overrides, resized};
use super::panel::{Panel, StrongTraining};
use super::played::{Played, Role, SampleSize};
use super::survey::Survey;
use super::trial::fixes_against;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::search::{Evaluator, Look, Race};
use crate::stats::Unit;

/// We judge that an edition of more fixes than this would be another game.
const MOST_FIXES: usize = 5;
/// A repair tries at most this many pairs of fixes, which bounds its time.
const MOST_PAIRS: usize = 16;
/// A fix must lower the shortfall by this much to be worth its place, and by twice as much if it
/// takes something away. It is a judgement: a little less than the shortfall of a close call.
const PRICE_OF_A_FIX: f64 = 0.15;
/// Any fix can spoil these topics, and asking about them costs no further games.
const ALWAYS_ASKED: [&str; 2] = ["seats", "unfinished"];

pub(super) struct Edition {
    pub fixes: Vec<Fix>,
    /// The user's scenario with the fixes applied.
    pub scenario: Scenario,
    pub training: StrongTraining,
    pub casual: Played,
    pub strong: Played,
    /// The numbers of players at which the edition was judged, in rising order.
    pub sizes: Vec<usize>,
    /// The answers to every check at each of those sizes, for casual and for strong players.
    pub answers: Vec<Answer>,
    pub editions_tried: usize,
}

struct EditionSearch<'a> {
    panel: &'a Panel,
    survey: &'a Survey,
    /// The scenario's number of players, one fewer and one more, as far as its rules allow them.
    sizes: Vec<usize>,
    /// The topics that have had a fault, under the scenario's rules or under an edition.
    faulty_topics: Vec<&'static str>,
    /// The fixes that may help with the faults of the scenario's own rules.
    first_fixes: Vec<Fix>,
    /// The flags of each set of fixes that has been played.
    tried: BTreeSet<BTreeSet<String>>,
}

/// A set of fixes, with what its games have shown so far.
struct Proposal {
    fixes: Vec<Fix>,
    /// The answers that are not good enough.
    unmet: Vec<Answer>,
    /// The shortfall of those answers plus the price of the fixes. The search minimises this.
    cost: f64,
    /// How many of its two tables the set has played in a race.
    tables_played: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum ClimbStage {
    /// The climb adds, swaps and drops fixes on very few games, until no neighbour is better.
    Plan,
    /// The climb takes one step from an edition that fell short when it was played in full. It
    /// never simply drops a fix, since another size of table may need that fix.
    Repair,
    /// The climb drops the fixes that a repair has left with nothing to do.
    Prune,
}

impl Edition {
    /// Searches for the edition, and then plays it as a report on it would. Returns `None` if the
    /// rules have no fault, or if no fix helps.
    pub fn find(panel: &Panel, survey: &Survey) -> Result<Option<Self>> {
        let players = survey.players();
        let mut sizes = vec![players - 1, players, players + 1];
        sizes.retain(|&size| size == players || resized(survey.rules(), size).is_some());
        let faulty_topics = survey
            .answers_of_rules()
            .filter(|answer| answer.is_fault())
            .map(Answer::topic)
            .collect();
        let first_fixes = fixes_against(
            survey,
            survey.answers.iter().filter(|answer| answer.is_fault()),
        )?;
        let mut search = EditionSearch {
            panel,
            survey,
            sizes,
            faulty_topics,
            first_fixes,
            tried: BTreeSet::new(),
        };
        let fixes = search.best_fixes()?;
        if fixes.is_empty() {
            return Ok(None);
        }
        let overrides = all_overrides(&fixes);
        let rules = survey.rules().with_all(&overrides)?;
        let training = panel.train_fully(&rules)?;
        Ok(Some(Self {
            scenario: survey.scenario.with_all(&overrides)?,
            casual: panel.play(Role::Casual, &rules, SampleSize::Large)?,
            strong: panel.play(Role::Strong, &rules, SampleSize::Large)?,
            answers: search.answers_at_every_size(&fixes)?,
            editions_tried: search.tried.len(),
            sizes: search.sizes,
            training,
            fixes,
        }))
    }
}

impl EditionSearch<'_> {
    /// Returns no fixes if the rules have no fault, or if no fix helps.
    fn best_fixes(&mut self) -> Result<Vec<Fix>> {
        if self.faulty_topics.is_empty() {
            return Ok(Vec::new());
        }
        // The largest table is usually the hardest: it has the longest games and the lowest bars.
        let largest = self.sizes[self.sizes.len() - 1];
        let mut plan = self.climb(Vec::new(), largest, ClimbStage::Plan)?;
        if let Some(drastic) = self.climb_from_drastic_fixes(&plan, largest)? {
            plan = cheaper(plan, drastic);
        }
        let planned = flags(&plan.fixes);
        let mut best = self.play_in_full(plan.fixes)?;
        while let Some(worst) = best
            .unmet
            .iter()
            .max_by(|a, b| self.shortfall(a).total_cmp(&self.shortfall(b)))
        {
            let repaired = self.climb(
                best.fixes.clone(),
                worst.source.players(),
                ClimbStage::Repair,
            )?;
            let repaired = self.play_in_full(repaired.fixes)?;
            if repaired.cost >= best.cost {
                break;
            }
            best = repaired;
        }
        // The full games may have shown faults that the plan did not know of.
        if let Some(drastic) = self.climb_from_drastic_fixes(&best, largest)? {
            best = cheaper(best, self.play_in_full(drastic.fixes)?);
        }
        if flags(&best.fixes) != planned {
            let pruned = self.climb(best.fixes.clone(), largest, ClimbStage::Prune)?;
            best = cheaper(best, self.play_in_full(pruned.fixes)?);
        }
        Ok(best.fixes)
    }

    /// Asks every check at every size, of casual players and of retrained strong players.
    fn answers_at_every_size(&self, fixes: &[Fix]) -> Result<Vec<Answer>> {
        let lab = &self.panel.lab;
        let mut answers = Vec::new();
        for &size in &self.sizes {
            let Some(rules) = self.rules(fixes, size) else {
                continue;
            };
            for role in [Role::Casual, Role::Strong] {
                let played = self.panel.play(role, &rules, SampleSize::Full)?;
                for answer in self.panel.ask(&played, |_| true)? {
                    // An unclear gap gets more games. The scenario's own size is an exception,
                    // since its answers must agree with those of a report on the edition.
                    let is_unclear = answer.is_close() || answer.needs_more_games;
                    if is_unclear
                        && answer.check.quantity.unit == Unit::Gap
                        && size != self.survey.players()
                    {
                        let larger = lab.play(role, played.table.clone(), SampleSize::Large)?;
                        answers.extend(answer.check.ask(lab, &larger)?);
                    } else {
                        answers.push(answer);
                    }
                }
            }
        }
        Ok(answers)
    }

    fn play_in_full(&mut self, fixes: Vec<Fix>) -> Result<Proposal> {
        let answers = self.answers_at_every_size(&fixes)?;
        self.faulty_topics.extend(
            answers
                .iter()
                .filter(|answer| answer.is_fault())
                .map(Answer::topic),
        );
        let mut proposal = Proposal::new(fixes);
        self.add_answers(&mut proposal, answers);
        Ok(proposal)
    }

    /// Fixes that take something away may help only together. So if `so_far` falls short, a new
    /// climb starts from all of those fixes at once.
    fn climb_from_drastic_fixes(
        &mut self,
        so_far: &Proposal,
        players: usize,
    ) -> Result<Option<Proposal>> {
        if so_far.unmet.is_empty() {
            return Ok(None);
        }
        let mut drastic = Vec::new();
        for fix in self
            .first_fixes
            .iter()
            .chain(&fixes_against(self.survey, &so_far.unmet)?)
        {
            if fix.loss.is_some() {
                drastic = with_fix(&drastic, fix);
            }
        }
        if !self.is_allowed(&drastic) {
            return Ok(None);
        }
        self.tried.insert(flags(&drastic));
        self.climb(drastic, players, ClimbStage::Plan).map(Some)
    }

    /// Moves from `start` to its cheapest neighbour for as long as that lowers the cost.
    fn climb(&mut self, start: Vec<Fix>, players: usize, stage: ClimbStage) -> Result<Proposal> {
        let size = if stage == ClimbStage::Plan {
            SampleSize::Eighth
        } else {
            SampleSize::Half
        };
        let mut best = self.race(vec![start], players, size)?;
        loop {
            let neighbours = self.neighbours(&best, stage)?;
            self.tried
                .extend(neighbours.iter().map(|fixes| flags(fixes)));
            // The current fixes race too, and win a tie. Their games have been played already.
            let winner = self.race([vec![best.fixes], neighbours].concat(), players, size)?;
            if winner.cost >= best.cost || stage == ClimbStage::Repair {
                return Ok(winner);
            }
            best = winner;
        }
    }

    /// Returns the cheapest of these sets of fixes, and the earliest one if several tie. Each set
    /// gets a first look from casual players. Strong players are slow and can only add to a cost,
    /// so they play only the set that leads, until the leader is one that they have played.
    fn race(&self, field: Vec<Vec<Fix>>, players: usize, size: SampleSize) -> Result<Proposal> {
        let everyone: Vec<usize> = (0..field.len()).collect();
        let proposals = field.into_iter().map(Proposal::new).collect();
        let mut evaluator = EditionEvaluator {
            search: self,
            players,
            size,
            proposals,
        };
        let mut race = Race {
            budget: u64::MAX,
            round_budget: 1,
            first_look: 1,
            last_look: 2,
        };
        race.round(&mut evaluator, &everyone)?;
        race.run(&mut evaluator, |evaluator| vec![evaluator.leader()])?;
        Ok(evaluator.proposals.swap_remove(evaluator.leader()))
    }

    /// Lists the sets of fixes that are one step away from `current`.
    fn neighbours(&self, current: &Proposal, stage: ClimbStage) -> Result<Vec<Vec<Fix>>> {
        let fixes = &current.fixes;
        let helpful = if current.unmet.is_empty() {
            Vec::new()
        } else {
            fixes_against(self.survey, &current.unmet)?
        };
        let gentle: Vec<&Fix> = self
            .first_fixes
            .iter()
            .filter(|fix| fix.loss.is_none())
            .collect();

        let mut neighbours = Vec::new();
        if stage != ClimbStage::Prune {
            neighbours.extend(helpful.iter().map(|new| with_fix(fixes, new)));
        }
        if stage != ClimbStage::Repair {
            neighbours.extend((0..fixes.len()).map(|index| without_fix(fixes, index)));
        }
        if stage == ClimbStage::Plan && current.unmet.is_empty() {
            // Once every goal is met, a fix that takes something away may give way to a gentle one.
            for index in (0..fixes.len()).filter(|&index| fixes[index].loss.is_some()) {
                neighbours.extend(
                    gentle
                        .iter()
                        .map(|new| with_fix(&without_fix(fixes, index), new)),
                );
            }
        }
        if stage == ClimbStage::Repair && !fixes.is_empty() {
            // The first fix was the greediest choice and may cause the new fault. So two other
            // fixes take its place.
            let pairs = gentle
                .iter()
                .flat_map(|first| helpful.iter().map(move |second| (first, second)));
            for (first, second) in pairs.take(MOST_PAIRS) {
                neighbours.push(with_fix(&with_fix(&without_fix(fixes, 0), first), second));
            }
        }
        neighbours.retain(|fixes| self.tried.contains(&flags(fixes)) || self.is_allowed(fixes));
        Ok(neighbours)
    }

    fn is_allowed(&self, fixes: &[Fix]) -> bool {
        (1..=MOST_FIXES).contains(&fixes.len())
            && self
                .sizes
                .iter()
                .all(|&size| self.rules(fixes, size).is_some())
    }

    /// Whether a climb asks about a topic. It leaves out those that have never been a problem.
    fn is_asked(&self, topic: &str) -> bool {
        let was_judged = self.survey.answers_to(topic).all(Answer::is_judged);
        !was_judged || self.faulty_topics.contains(&topic) || ALWAYS_ASKED.contains(&topic)
    }

    /// Adds answers to a proposal and updates its cost. A topic costs the shortfall of its worst
    /// answer plus a quarter of all its answers' shortfalls. The quarter is our judgement, and
    /// makes it count as progress to mend just one answer.
    fn add_answers(&self, proposal: &mut Proposal, answers: Vec<Answer>) {
        proposal.unmet.extend(
            answers
                .into_iter()
                .filter(|answer| self.shortfall(answer) > 0.0),
        );
        let mut shortfall = 0.0;
        for check in self.survey.definition.checks_of_rules() {
            let answers = proposal
                .unmet
                .iter()
                .filter(|answer| answer.topic() == check.topic);
            let shortfalls = answers.map(|answer| self.shortfall(answer));
            shortfall += shortfalls.clone().fold(0.0, f64::max) + shortfalls.sum::<f64>() / 4.0;
        }
        let prices: usize = proposal
            .fixes
            .iter()
            .map(|fix| if fix.loss.is_some() { 2 } else { 1 })
            .sum();
        proposal.cost = shortfall + PRICE_OF_A_FIX * prices as f64;
    }

    /// Scores how far an answer is from good enough. The numbers are our judgement. A fault costs a
    /// fixed step plus the logarithm of its size, and games that cannot be judged cost as much as a
    /// fault of 33 times its bar.
    fn shortfall(&self, answer: &Answer) -> f64 {
        let may_be_fault = !answer.is_met() && self.faulty_topics.contains(&answer.topic());
        if !answer.is_judged() {
            4.0
        } else if answer.is_fault() || (may_be_fault && answer.size() >= 1.0) {
            0.5 + answer.size().ln()
        } else if may_be_fault && answer.is_close() {
            0.2
        } else {
            0.0
        }
    }

    /// Gives the rules with these fixes for this number of players, if the game allows them.
    fn rules(&self, fixes: &[Fix], players: usize) -> Option<Scenario> {
        let rules = self.survey.rules().with_all(&all_overrides(fixes)).ok()?;
        if players == self.survey.players() {
            rules.resolve().is_ok().then_some(rules)
        } else {
            resized(&rules, players)
        }
    }
}

/// Evaluates the sets of fixes in a race. A set's first trial is a table of casual players, and its
/// second is a table of strong players.
struct EditionEvaluator<'a> {
    search: &'a EditionSearch<'a>,
    players: usize,
    size: SampleSize,
    proposals: Vec<Proposal>,
}

impl EditionEvaluator<'_> {
    fn leader(&self) -> usize {
        let indexes = 0..self.proposals.len();
        indexes
            .min_by(|&a, &b| self.proposals[a].cost.total_cmp(&self.proposals[b].cost))
            .unwrap_or(0)
    }
}

impl Evaluator for EditionEvaluator<'_> {
    fn trials(&self, candidate: usize) -> u64 {
        self.proposals[candidate].tables_played
    }

    fn evaluate(&mut self, looks: &[Look]) -> Result<()> {
        let search = self.search;
        for look in looks {
            let proposal = &mut self.proposals[look.candidate];
            let rules = search
                .rules(&proposal.fixes, self.players)
                .unwrap_or_else(|| search.survey.rules().clone());
            let played = match look.trials {
                1 => search.panel.play(Role::Casual, &rules, self.size)?,
                _ => search.panel.play_without_retraining(&rules, self.size)?,
            };
            search.add_answers(
                proposal,
                search.panel.ask(&played, |topic| search.is_asked(topic))?,
            );
            proposal.tables_played = look.trials;
        }
        Ok(())
    }
}

impl Proposal {
    fn new(fixes: Vec<Fix>) -> Self {
        Self {
            fixes,
            unmet: Vec::new(),
            cost: 0.0,
            tables_played: 0,
        }
    }
}

fn cheaper(best: Proposal, other: Proposal) -> Proposal {
    if other.cost < best.cost { other } else { best }
}

/// Adds a fix, in place of any that set one of its keys.
fn with_fix(fixes: &[Fix], new: &Fix) -> Vec<Fix> {
    fixes
        .iter()
        .filter(|fix| !fix.shares_a_key(new))
        .chain([new])
        .cloned()
        .collect()
}

fn without_fix(fixes: &[Fix], index: usize) -> Vec<Fix> {
    [&fixes[..index], &fixes[index + 1..]].concat()
}

/// Identifies a set of fixes, whatever their order.
fn flags(fixes: &[Fix]) -> BTreeSet<String> {
    fixes.iter().map(Fix::flags).collect()
}
