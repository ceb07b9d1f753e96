//! The proposed edition is what `tune`'s search finds, with the author's goals and the report's
//! findings as its goals.
//!
//! The search has deals and players of its own, which do not depend on the scenario's seed. Its
//! answer is then measured with that seed, on games that the search never saw.

use super::aims::{AimBuilder, ROOM_TO_SPARE};
use super::cast::StrongTraining;
use super::check::{Answer, Check};
use super::effects::strength_of;
use super::panel::Panel;
use super::played::{PlayedTable, Role, SampleSize};
use super::survey::Survey;
use super::trial::fixes_against;
use super::venue::Venue;
use crate::error::Result;
use crate::experiment::tune::{Aim, AimedSearch, Found, designers_keys};
use crate::scenario::{Override, Scenario, Vary};
use crate::stats::{JudgedGoal, Verdict};
use crate::study::{other_seed, without_duplicates};

/// A change that misses some goals is proposed only if it leaves at most this share of the distance
/// to them. We judge that less is not worth a new rulebook.
const MOST_SHARE_LEFT: f64 = 0.75;
/// The search is repeated at most this often, for players who were trained for its last answer.
const MOST_LATER_SEARCHES: usize = 2;
/// Each of those gets the budget of the first search divided by this.
const LATER_SEARCH_DIVISOR: u64 = 4;
/// The same for the search for a simpler edition that takes parts away.
const SIMPLER_SEARCH_DIVISOR: u64 = 10;
/// A search that has the games of this many ordinary tables judges a change on those of two. The
/// narrower intervals let it accept more changes, but each takes longer to confirm.
const FEWEST_SAMPLES_FOR_LONG_CHECKS: u64 = 60;

pub(super) enum Proposal {
    /// The rules have no fault that a search could aim at, and miss no goal.
    NothingToAimAt,
    /// Every key is kept, or the game has none.
    NoKeys,
    NothingHelps,
    /// The nearest change misses this goal of the author's.
    MissesGoal(Vec<Override>, JudgedGoal),
    Edition(Box<Edition>),
}

pub(super) struct Edition {
    /// The changes, starting with the one that brings most.
    pub steps: Vec<EditionStep>,
    /// The user's scenario with all the changes.
    pub scenario: Scenario,
    pub training: StrongTraining,
    pub casual: PlayedTable,
    pub strong: PlayedTable,
    /// The tables at which the edition was judged, from the smallest.
    pub venues: Vec<Venue>,
    /// The answer to every check under the edition, for casual and for strong players, at each of
    /// `venues`.
    pub answers: Vec<Answer>,
    /// Each of the author's goals, at the table where it fares worst.
    pub goals: Vec<JudgedGoal>,
    pub editions_tried: usize,
    /// Far fewer changes that meet our bars by taking parts of the game away, if there are any.
    pub simpler: Option<Vec<Override>>,
}

/// The change of one rule.
pub(super) struct EditionStep {
    pub changes: Vec<Override>,
    /// The answers at the main table after this step and those before it.
    pub answers: Vec<Answer>,
    /// The author's goals after the same steps.
    pub goals: Vec<JudgedGoal>,
}

struct EditionSearch<'a> {
    survey: &'a Survey,
    /// The players of the search, and its scenario and tables, which all have the search's seed.
    panel: Panel,
    scenario: Scenario,
    venues: Vec<Venue>,
    /// The checks that the edition must clear.
    watched: Vec<&'static str>,
    /// The changes that the search starts from: the fixes of the findings, and its own answers.
    leads: Vec<Vec<Override>>,
}

impl Proposal {
    /// `goals` has the verdicts on the author's goals under the present rules.
    pub fn find(panel: &Panel, survey: &Survey, goals: &[JudgedGoal]) -> Result<Self> {
        let mut faults = Vec::from_iter(survey.answers_of_rules());
        faults.retain(|answer| answer.is_fault() && answer.check.is_searchable);
        if faults.is_empty() && Verdict::of_all(goals) != Verdict::Missed {
            return Ok(Self::NothingToAimAt);
        }
        let mut venues = survey.venues.clone();
        if survey.scenario.across.is_empty() {
            venues.extend(survey.venues[0].neighbours());
        }
        venues.sort_by_key(Venue::players);

        let watched = without_duplicates(faults.iter().map(|fault| fault.topic()));
        let mut search = EditionSearch::new(panel, survey, &venues, watched)?;
        let keys = search.keys()?;
        if keys.is_empty() {
            return Ok(Self::NoKeys);
        }
        let found = search.run(&keys)?;
        let is_near = found.meets_goals || found.share_left <= MOST_SHARE_LEFT;
        if found.changes().is_empty() || !is_near {
            return Ok(Self::NothingHelps);
        }
        let steps = found.in_order_of_gain(&panel.lab.runner)?;
        let changes = steps.concat();
        let goals = judge_goals(panel, &survey.scenario.with_all(&changes)?)?;
        if let Some(missed) = goals.iter().find(|goal| goal.verdict == Verdict::Missed) {
            return Ok(Self::MissesGoal(changes, missed.clone()));
        }

        let mut edition = Edition::measure(panel, survey, &venues, &steps, goals)?;
        edition.editions_tried = found.candidates_tried;
        edition.simpler = search.simpler_with_losses(&steps, found.meets_goals)?;
        Ok(Self::Edition(Box::new(edition)))
    }
}

impl Edition {
    /// Measures the rules after `steps` with as many games and as much training as the present
    /// rules got. `goals` has the verdicts on the author's goals under them.
    fn measure(
        panel: &Panel,
        survey: &Survey,
        venues: &[Venue],
        steps: &[Vec<Override>],
        goals: Vec<JudgedGoal>,
    ) -> Result<Self> {
        let changes = steps.concat();
        let rules = survey.baseline_scenario().with_all(&changes)?;
        let training = panel.train_fully(&rules)?;
        let mut answers = Vec::new();
        for venue in venues {
            answers
                .extend(panel.answer_surely(&venue.with_rules(venue.rules.with_all(&changes)?))?);
        }

        let mut measured = Vec::new();
        for made in 1..steps.len() {
            measured.push(EditionStep::measure(panel, survey, &steps[..made])?);
        }
        let at_main_table = answers.iter().filter(|answer| answer.venue.is_main);
        measured.push(EditionStep {
            changes: steps[steps.len() - 1].clone(),
            answers: at_main_table.cloned().collect(),
            goals: goals.clone(),
        });
        Ok(Self {
            steps: measured,
            scenario: survey.scenario.with_all(&changes)?,
            casual: panel.play(Role::Casual, &rules, SampleSize::Large)?,
            strong: panel.play(Role::Strong, &rules, SampleSize::Large)?,
            training,
            venues: venues.into(),
            answers,
            goals,
            editions_tried: 0,
            simpler: None,
        })
    }

    pub fn changes(&self) -> Vec<Override> {
        self.steps
            .iter()
            .flat_map(|step| step.changes.clone())
            .collect()
    }
}

impl EditionStep {
    /// Measures the faults of the present rules after `steps`, for the last of those.
    fn measure(panel: &Panel, survey: &Survey, steps: &[Vec<Override>]) -> Result<Self> {
        let changes = steps.concat();
        let rules = survey.baseline_scenario().with_all(&changes)?;
        let mut step = Self {
            changes: steps[steps.len() - 1].clone(),
            answers: Vec::new(),
            goals: Vec::new(),
        };
        let scenario = survey.scenario.with_all(&changes)?;
        if scenario.check_tables().is_err() || rules.resolve().is_err() {
            return Ok(step);
        }
        let was_fault =
            |check: &Check| survey.rules_have_fault(check.topic) && check.remedy.is_none();
        for role in [Role::Casual, Role::Strong] {
            let players = panel.play(role, &rules, SampleSize::Full)?;
            step.answers
                .extend(panel.answer_checks(&players, &survey.venues[0], was_fault)?);
        }
        let games = panel.lab.games_at(&rules, SampleSize::Full)?;
        step.goals = judge_goals(panel, &scenario.with_games(games))?;
        Ok(step)
    }
}

/// The verdict on each of the goals of `scenario`, at the table where it fares worst.
fn judge_goals(panel: &Panel, scenario: &Scenario) -> Result<Vec<JudgedGoal>> {
    if scenario.goals.is_empty() {
        return Ok(Vec::new());
    }
    let lab = &panel.lab;
    let cells = lab.unless_cancelled(lab.play_own_tables(scenario, &lab.runner))?;
    Ok(cells.summary().rounded().goals)
}

impl<'a> EditionSearch<'a> {
    fn new(
        panel: &Panel,
        survey: &'a Survey,
        venues: &[Venue],
        watched: Vec<&'static str>,
    ) -> Result<Self> {
        let seed = other_seed(0, "edition");
        let with_seed = |scenario: &Scenario| {
            let mut scenario = scenario.clone();
            scenario.seed = seed;
            scenario
        };
        let mut scenario = with_seed(&survey.scenario);
        if !survey.slow_strategies.is_empty() {
            scenario = scenario.with_players(survey.baseline_scenario().player_names())?;
        }
        let mut leads = Vec::new();
        for fault in survey.answers_of_rules().filter(|answer| answer.is_fault()) {
            let fixes = fixes_against(survey, fault)?.into_iter();
            leads.extend(fixes.map(|fix| fix.overrides));
        }
        Ok(Self {
            survey,
            leads,
            panel: panel.trained_apart(seed)?,
            scenario,
            venues: venues
                .iter()
                .map(|it| it.with_rules(with_seed(&it.rules)))
                .collect(),
            watched,
        })
    }

    /// The keys that may change. If there are too many to search, those with the largest effects
    /// come first.
    fn keys(&self) -> Result<Vec<Vary>> {
        let seats = self.venues.iter().map(Venue::players).max().unwrap_or(0);
        let mut keys = designers_keys(&self.scenario, seats)?;
        if let Some(effects) = self
            .survey
            .effects
            .as_ref()
            .filter(|_| keys.len() > AimedSearch::MOST_KEYS)
        {
            keys.sort_by(|a, b| {
                strength_of(effects, b.key()).total_cmp(&strength_of(effects, a.key()))
            });
        }
        Ok(keys)
    }

    /// Searches among `keys`. While players who are trained for the answer bring a fault to light,
    /// it searches again for those players.
    fn run(&mut self, keys: &[Vary]) -> Result<Found> {
        let mut found = self.search(keys, &self.aims(&[], true)?, 1)?;
        for _ in 0..MOST_LATER_SEARCHES {
            let changes = found.changes();
            if !found.meets_goals || self.watch_faults_under(&changes)? == 0 {
                break;
            }
            let aims = self.aims(&changes, true)?;
            self.leads.push(changes);
            let mut next = self.search(keys, &aims, LATER_SEARCH_DIVISOR)?;
            if !next.meets_goals {
                break;
            }
            next.candidates_tried += found.candidates_tried;
            found = next;
        }
        Ok(found)
    }

    /// Trains the players for the rules with `changes`, and watches each check that they fail or
    /// that they leave too little room. Returns the number of such answers.
    fn watch_faults_under(&mut self, changes: &[Override]) -> Result<usize> {
        let watched_before = self.watched.clone();
        for venue in &self.venues {
            let rules = venue.rules.with_all(changes)?;
            for role in [Role::Casual, Role::Strong] {
                let players = self.panel.play(role, &rules, SampleSize::Large)?;
                let is_asked = |check: &Check| check.is_searchable;
                for answer in self.panel.answer_checks(&players, venue, is_asked)? {
                    let has_room = answer.is_met() && answer.ratio_to_limit() < 1.0 - ROOM_TO_SPARE;
                    let is_excused = answer.excusing_answer().is_some();
                    let is_watched = watched_before.contains(&answer.topic());
                    if answer.is_fault() || (is_watched && !has_room && !is_excused) {
                        self.watched.push(answer.topic());
                    }
                }
            }
        }
        Ok(self.watched.len() - watched_before.len())
    }

    fn aims(&self, trained_for: &[Override], keeps_parts: bool) -> Result<Vec<Aim>> {
        let builder = AimBuilder {
            panel: &self.panel,
            survey: self.survey,
            watched: &self.watched,
            trained_for,
            keeps_parts,
        };
        builder.at(&self.venues)
    }

    /// Searches on the usual budget divided by `divisor`.
    fn search(&self, keys: &[Vary], aims: &[Aim], divisor: u64) -> Result<Found> {
        let lab = &self.panel.lab;
        let tables = Vec::from_iter(aims.iter().map(|aim| &aim.table));
        let games = lab.affordable_games(lab.games(SampleSize::Full), &tables)?;
        let samples = lab.search_samples().div_ceil(divisor);
        let search = AimedSearch {
            scenario: &self.scenario,
            aims,
            metrics: lab.workload.metrics,
            keys,
            games: if samples >= FEWEST_SAMPLES_FOR_LONG_CHECKS {
                2 * games
            } else {
                games
            },
            budget: games * samples,
            most_candidates: lab.workload.search_candidates.div_ceil(divisor),
            leads: &self.leads,
        };
        search.run(&lab.runner)
    }

    /// Searches among all the fixes, with those that take a part of the game away. The answer
    /// counts if it needs at most half as many changes as the edition's `steps`, or if the edition
    /// falls short.
    fn simpler_with_losses(
        &self,
        steps: &[Vec<Override>],
        edition_meets_goals: bool,
    ) -> Result<Option<Vec<Override>>> {
        let mut lossy = Vec::new();
        let mut keys: Vec<Vary> = Vec::new();
        for fault in self.survey.answers_of_rules() {
            if !(fault.is_fault() && fault.check.is_searchable) {
                continue;
            }
            for fix in fixes_against(self.survey, fault)? {
                for change in &fix.overrides {
                    if keys.iter().all(|known| known.key() != change.key()) {
                        keys.push(Vary::parse_for_search(&change.to_string())?);
                    }
                }
                lossy.extend(fix.overrides.into_iter().filter(|_| fix.loss.is_some()));
            }
        }
        if lossy.is_empty() {
            return Ok(None);
        }
        let found = self.search(&keys, &self.aims(&[], false)?, SIMPLER_SEARCH_DIVISOR)?;
        let changes = found.changes();
        let is_simpler = 2 * changes.len() <= steps.len() + 1 || !edition_meets_goals;
        let takes_away = changes
            .iter()
            .any(|it| lossy.iter().any(|lost| lost.key() == it.key()));
        Ok((found.meets_goals && is_simpler && takes_away).then_some(changes))
    }
}
