//! The proposed edition is the smallest set of fixes found that clears every fault of the rules, or
//! else the set that comes nearest.
//!
//! The search hill-climbs over sets of fixes, on small samples and at one number of players. It
//! then plays the result on full samples at every number of players, and repairs any fault that
//! shows.

use std::collections::BTreeSet;

use super::check::Answer;
use super::fix::{Fix, all_overrides, with_player_count};
use super::panel::{Panel, StrongTraining};
use super::played::{PlayedTable, Role, SampleSize};
use super::survey::Survey;
use super::trial::fixes_against;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::search::{Evaluator, Look, Race};
use crate::stats::Unit;

/// An edition has at most this many fixes. We judge that more changes would make it a different
/// game.
const MAX_FIXES_PER_EDITION: usize = 5;
/// When the search tries replacing an edition's first fix with two others, it tries at most this
/// many pairs, to bound its time.
const MAX_REPLACEMENT_PAIRS: usize = 16;
/// The penalty that each fix adds to an edition's cost, so that a fix is kept only if it lowers the
/// penalty for missed checks by more. A fix that removes part of the game pays double. We chose it
/// to be a little under the 0.2 that a borderline check costs.
const PENALTY_PER_FIX: f64 = 0.15;
/// The search for an edition always asks the checks with these names, even if they have never been
/// missed. Any fix can break them, and they need no further games.
const ALWAYS_ASKED_CHECKS: [&str; 2] = ["seats", "unfinished"];

pub(super) struct Edition {
    pub fixes: Vec<Fix>,
    /// The user's scenario with the fixes applied.
    pub scenario: Scenario,
    pub training: StrongTraining,
    pub casual: PlayedTable,
    pub strong: PlayedTable,
    /// The numbers of players at which the edition was judged, in rising order.
    pub sizes: Vec<usize>,
    /// The answer to every check under the edition, for casual and for strong players, at each
    /// number of players in `sizes`.
    pub answers: Vec<Answer>,
    pub editions_tried: usize,
}

struct EditionSearch<'a> {
    panel: &'a Panel,
    survey: &'a Survey,
    /// The numbers of players at which an edition is tested: the scenario's own, one fewer and one
    /// more, as far as the rules allow.
    sizes: Vec<usize>,
    /// The names of the checks that have been missed so far, under the scenario's rules or under a
    /// candidate edition.
    faulty_topics: Vec<&'static str>,
    /// The fixes that may help with the faults of the scenario's own rules.
    first_fixes: Vec<Fix>,
    /// Each set of fixes that has been played, identified by its fixes' `--set` arguments.
    tried: BTreeSet<BTreeSet<String>>,
}

/// A candidate edition: a set of fixes, with the checks that it has failed so far and its cost.
struct CandidateEdition {
    fixes: Vec<Fix>,
    /// The answers that count against this set of fixes: faults, likely faults, and checks that
    /// could not be judged.
    unmet: Vec<Answer>,
    /// The sum of the penalties for the answers in `unmet` and a penalty for each fix. The search
    /// for an edition minimises this cost.
    cost: f64,
    /// How far this set of fixes has been evaluated: 0 for not at all, 1 once casual players have
    /// played it, and 2 once strong players have too.
    tables_played: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum ClimbStage {
    /// The hill climbing adds, swaps and drops one fix at a time, judging each set on very few
    /// games, until no such step lowers the cost.
    Plan,
    /// The hill climbing takes a single step from an edition that still failed a check when played
    /// on full samples. It never simply drops a fix, since another number of players may need that
    /// fix.
    Repair,
    /// The hill climbing only drops fixes, to remove those that later additions have made
    /// unnecessary.
    Prune,
}

impl Edition {
    /// Searches for the best set of fixes, and then measures the fixed rules with as many games and
    /// as much training as the original rules got. Returns `None` if the rules have no fault, or if
    /// no fix helps.
    pub fn find(panel: &Panel, survey: &Survey) -> Result<Option<Self>> {
        let players = survey.players();
        let mut sizes = vec![players - 1, players, players + 1];
        sizes.retain(|&size| {
            size == players || with_player_count(survey.baseline_scenario(), size).is_some()
        });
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
        let rules = survey.baseline_scenario().with_all(&overrides)?;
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
    /// Searches for the set of fixes with the lowest cost. The list is empty if the rules have no
    /// fault, or if no fix helps.
    fn best_fixes(&mut self) -> Result<Vec<Fix>> {
        if self.faulty_topics.is_empty() {
            return Ok(Vec::new());
        }
        // The search starts with the most players, where the checks are usually hardest to meet:
        // games are longest, and the limits on gaps in win rate are tightest.
        let largest = self.sizes[self.sizes.len() - 1];
        let mut plan = self.hill_climb(Vec::new(), largest, ClimbStage::Plan)?;
        if let Some(drastic) = self.climb_from_drastic_fixes(&plan, largest)? {
            plan = cheaper(plan, drastic);
        }
        let planned = fix_set_key(&plan.fixes);
        let mut best = self.play_in_full(plan.fixes)?;
        while let Some(worst) = best
            .unmet
            .iter()
            .max_by(|a, b| self.answer_penalty(a).total_cmp(&self.answer_penalty(b)))
        {
            let repaired = self.hill_climb(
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
        // Playing full samples may have revealed faults that the first, quick search missed, so the
        // fixes that remove part of the game get another try.
        if let Some(drastic) = self.climb_from_drastic_fixes(&best, largest)? {
            best = cheaper(best, self.play_in_full(drastic.fixes)?);
        }
        if fix_set_key(&best.fixes) != planned {
            let pruned = self.hill_climb(best.fixes.clone(), largest, ClimbStage::Prune)?;
            best = cheaper(best, self.play_in_full(pruned.fixes)?);
        }
        Ok(best.fixes)
    }

    /// Asks every check under `fixes` at each number of players in `sizes`, of casual players and
    /// of strong players retrained for those rules.
    fn answers_at_every_size(&self, fixes: &[Fix]) -> Result<Vec<Answer>> {
        let lab = &self.panel.lab;
        let mut answers = Vec::new();
        for &size in &self.sizes {
            let Some(rules) = self.rules(fixes, size) else {
                continue;
            };
            for role in [Role::Casual, Role::Strong] {
                let played = self.panel.play(role, &rules, SampleSize::Full)?;
                for answer in self.panel.answer_checks(&played, |_| true)? {
                    // If the verdict on a gap in win rates is unclear, it is measured again on more
                    // games. That is not done at the scenario's own number of players, where the
                    // answers must agree with those of a report run on the edition.
                    let is_unclear = answer.is_too_close_to_call() || answer.needs_more_games;
                    if is_unclear
                        && answer.check.quantity.unit == Unit::Gap
                        && size != self.survey.players()
                    {
                        let larger = lab.play(role, played.table.clone(), SampleSize::Large)?;
                        answers.extend(answer.check.measure_and_judge(lab, &larger)?);
                    } else {
                        answers.push(answer);
                    }
                }
            }
        }
        Ok(answers)
    }

    fn play_in_full(&mut self, fixes: Vec<Fix>) -> Result<CandidateEdition> {
        let answers = self.answers_at_every_size(&fixes)?;
        self.faulty_topics.extend(
            answers
                .iter()
                .filter(|answer| answer.is_fault())
                .map(Answer::topic),
        );
        let mut proposal = CandidateEdition::new(fixes);
        self.add_answers(&mut proposal, answers);
        Ok(proposal)
    }

    /// If `so_far` still fails a check, restarts the hill climbing from all the fixes that remove
    /// part of the game, applied at once, since such fixes may help only together. Returns `None`
    /// if no restart is needed or allowed.
    fn climb_from_drastic_fixes(
        &mut self,
        so_far: &CandidateEdition,
        players: usize,
    ) -> Result<Option<CandidateEdition>> {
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
        self.tried.insert(fix_set_key(&drastic));
        self.hill_climb(drastic, players, ClimbStage::Plan)
            .map(Some)
    }

    /// Hill-climbs from the set of fixes `start`: moves to the lowest-cost set that is one step
    /// away, for as long as that lowers the cost. The `Repair` stage takes one step only.
    fn hill_climb(
        &mut self,
        start: Vec<Fix>,
        players: usize,
        stage: ClimbStage,
    ) -> Result<CandidateEdition> {
        let size = if stage == ClimbStage::Plan {
            SampleSize::Eighth
        } else {
            SampleSize::Half
        };
        let mut best = self.race(vec![start], players, size)?;
        loop {
            let neighbours = self.neighbours(&best, stage)?;
            self.tried
                .extend(neighbours.iter().map(|fixes| fix_set_key(fixes)));
            // The current set of fixes is entered first in the race, so it wins a tie. That costs
            // nothing, since its games are cached.
            let winner = self.race([vec![best.fixes], neighbours].concat(), players, size)?;
            if winner.cost >= best.cost || stage == ClimbStage::Repair {
                return Ok(winner);
            }
            best = winner;
        }
    }

    /// Returns the set of fixes in `field` with the lowest cost, and the earliest one if several
    /// tie. Casual players play every set. Strong players are slow and can only add to a cost, so
    /// they play only the cheapest set so far, until the cheapest is one that they have played.
    fn race(
        &self,
        field: Vec<Vec<Fix>>,
        players: usize,
        size: SampleSize,
    ) -> Result<CandidateEdition> {
        let everyone: Vec<usize> = (0..field.len()).collect();
        let proposals = field.into_iter().map(CandidateEdition::new).collect();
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
        race.run_round(&mut evaluator, &everyone)?;
        race.run(&mut evaluator, |evaluator| vec![evaluator.leader()])?;
        Ok(evaluator.proposals.swap_remove(evaluator.leader()))
    }

    /// Lists the sets of fixes that the hill climbing may move to from `current`, by adding,
    /// dropping or replacing a fix as `stage` allows.
    fn neighbours(&self, current: &CandidateEdition, stage: ClimbStage) -> Result<Vec<Vec<Fix>>> {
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
            // Once every check is met, try replacing each fix that removes part of the game with a
            // fix that removes nothing.
            for index in (0..fixes.len()).filter(|&index| fixes[index].loss.is_some()) {
                neighbours.extend(
                    gentle
                        .iter()
                        .map(|new| with_fix(&without_fix(fixes, index), new)),
                );
            }
        }
        if stage == ClimbStage::Repair && !fixes.is_empty() {
            // The set's first fix was chosen greedily, and may itself cause the remaining fault. So
            // try replacing it with each pair of other fixes.
            let pairs = gentle
                .iter()
                .flat_map(|first| helpful.iter().map(move |second| (first, second)));
            for (first, second) in pairs.take(MAX_REPLACEMENT_PAIRS) {
                neighbours.push(with_fix(&with_fix(&without_fix(fixes, 0), first), second));
            }
        }
        neighbours
            .retain(|fixes| self.tried.contains(&fix_set_key(fixes)) || self.is_allowed(fixes));
        Ok(neighbours)
    }

    fn is_allowed(&self, fixes: &[Fix]) -> bool {
        (1..=MAX_FIXES_PER_EDITION).contains(&fixes.len())
            && self
                .sizes
                .iter()
                .all(|&size| self.rules(fixes, size).is_some())
    }

    /// Whether the search evaluates the check named `topic` for its candidates. To save games it
    /// skips most checks that could be judged and have never been missed.
    fn is_asked(&self, topic: &str) -> bool {
        let was_judged = self.survey.answers_to(topic).all(Answer::is_judged);
        !was_judged || self.faulty_topics.contains(&topic) || ALWAYS_ASKED_CHECKS.contains(&topic)
    }

    /// Adds answers to a proposal and recomputes its cost. Each check costs the largest penalty
    /// among its answers, plus a quarter of the sum of their penalties. We chose the quarter by
    /// judgement, so that mending just one answer counts as progress.
    fn add_answers(&self, proposal: &mut CandidateEdition, answers: Vec<Answer>) {
        proposal.unmet.extend(
            answers
                .into_iter()
                .filter(|answer| self.answer_penalty(answer) > 0.0),
        );
        let mut shortfall = 0.0;
        for check in self.survey.definition.checks_of_rules() {
            let answers = proposal
                .unmet
                .iter()
                .filter(|answer| answer.topic() == check.topic);
            let shortfalls = answers.map(|answer| self.answer_penalty(answer));
            shortfall += shortfalls.clone().fold(0.0, f64::max) + shortfalls.sum::<f64>() / 4.0;
        }
        let prices: usize = proposal
            .fixes
            .iter()
            .map(|fix| if fix.loss.is_some() { 2 } else { 1 })
            .sum();
        proposal.cost = shortfall + PENALTY_PER_FIX * prices as f64;
    }

    /// Returns the penalty that an answer adds to an edition's cost, which is 0 for a met goal. A
    /// fault costs 0.5 plus the logarithm of its figure's ratio to the limit. Games that cannot be
    /// judged cost as much as a ratio of 33. We chose these numbers by judgement.
    fn answer_penalty(&self, answer: &Answer) -> f64 {
        let may_be_fault = !answer.is_met() && self.faulty_topics.contains(&answer.topic());
        if !answer.is_judged() {
            4.0
        } else if answer.is_fault() || (may_be_fault && answer.ratio_to_limit() >= 1.0) {
            0.5 + answer.ratio_to_limit().ln()
        } else if may_be_fault && answer.is_too_close_to_call() {
            0.2
        } else {
            0.0
        }
    }

    /// Gives the rules with these fixes for this number of players, if the game allows them.
    fn rules(&self, fixes: &[Fix], players: usize) -> Option<Scenario> {
        let rules = self
            .survey
            .baseline_scenario()
            .with_all(&all_overrides(fixes))
            .ok()?;
        if players == self.survey.players() {
            rules.resolve().is_ok().then_some(rules)
        } else {
            with_player_count(&rules, players)
        }
    }
}

/// Evaluates candidate sets of fixes for a race. A set's first look plays it with casual players,
/// and its second look plays it with strong players.
struct EditionEvaluator<'a> {
    search: &'a EditionSearch<'a>,
    players: usize,
    size: SampleSize,
    proposals: Vec<CandidateEdition>,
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
                .unwrap_or_else(|| search.survey.baseline_scenario().clone());
            let played = match look.trials {
                1 => search.panel.play(Role::Casual, &rules, self.size)?,
                _ => search.panel.play_without_retraining(&rules, self.size)?,
            };
            search.add_answers(
                proposal,
                search
                    .panel
                    .answer_checks(&played, |topic| search.is_asked(topic))?,
            );
            proposal.tables_played = look.trials;
        }
        Ok(())
    }
}

impl CandidateEdition {
    fn new(fixes: Vec<Fix>) -> Self {
        Self {
            fixes,
            unmet: Vec::new(),
            cost: 0.0,
            tables_played: 0,
        }
    }
}

fn cheaper(best: CandidateEdition, other: CandidateEdition) -> CandidateEdition {
    if other.cost < best.cost { other } else { best }
}

/// Returns `fixes` with `new` added, and without any fix that sets a rule key that `new` also sets.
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

/// Returns the `--set` arguments of each fix, which identify a set of fixes whatever their order.
fn fix_set_key(fixes: &[Fix]) -> BTreeSet<String> {
    fixes.iter().map(Fix::flags).collect()
}
