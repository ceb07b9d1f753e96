//! Turns the report's checks into goals for `tune`'s search.

use super::check::{Answer, BalanceArea, Check};
use super::panel::Panel;
use super::played::{PlayedTable, RequiredEndings, Role, SampleSize};
use super::survey::Survey;
use super::venue::Venue;
use crate::error::Result;
use crate::experiment::tune::Aim;
use crate::model::{Estimates, MAX_ROUNDS};
use crate::scenario::{Goal, Override, Scenario};
use crate::stats::Unit;

// We chose all of these by judgement.
/// The search aims this share of a bar inside it, so that a finding stays cleared with other seeds
/// and trainings.
pub(super) const ROOM_TO_SPARE: f64 = 0.1;
/// The same for a gap among strong players, which differs more between trainings. A gap among
/// casual players gets no room, since its whole interval must fit.
const ROOM_IN_GAP_OF_TRAINED: f64 = 0.15;
/// A gap that is no finding only has to stay none, so its interval may reach this many times its
/// bar.
const MOST_UNWATCHED_GAP: f64 = 1.1;
/// A figure that is past its bar but no fault, as when it is the players' own choice, may grow to
/// this many times its size.
const MOST_GROWTH_OF_EXCUSED: f64 = 1.15;
/// A part of the game must come into play at least this share as often as before.
const LEAST_SHARE_OF_A_PART: f64 = 0.2;
/// A game may become this many times as long or as short, unless its length is in question.
const MOST_LENGTH_FACTOR: f64 = 1.5;
/// The search stops a game at this many times the length that one in a hundred exceeds now. Rules
/// that need longer are no answer, and playing them out would take most of the search's time.
const ROUND_LIMIT_TO_TAIL_RATIO: f64 = 5.0;

/// Collects the tables at which an edition must meet our bars.
pub(super) struct AimBuilder<'a> {
    /// The players of the search.
    pub panel: &'a Panel,
    pub survey: &'a Survey,
    /// The checks that the edition must clear. A check with a table of its own, such as a match-up,
    /// is aimed at only if it is among them.
    pub watched: &'a [&'static str],
    /// The players are trained for the rules with these changes.
    pub trained_for: &'a [Override],
    /// Whether the edition must keep every part of the game in play, and about its length.
    pub keeps_parts: bool,
}

impl AimBuilder<'_> {
    pub fn at(&self, venues: &[Venue]) -> Result<Vec<Aim>> {
        let mut aims = Vec::new();
        for venue in venues {
            let trained = self
                .panel
                .trained_for(&venue.rules.with_all(self.trained_for)?)?;
            for role in [Role::Casual, Role::Strong] {
                let table = self.panel.seat(role, &venue.rules, &trained)?;
                let players = self.panel.lab.play(role, table, SampleSize::Half)?;
                let is_asked = |check: &Check| check.is_searchable;
                for answer in self.panel.answer_checks(&players, venue, is_asked)? {
                    let source = &answer.source;
                    if source.table == players.table || self.watched.contains(&answer.topic()) {
                        add_goal(&mut aims, source, answer.topic(), self.goal_for(&answer))?;
                    }
                }
                for goal in self.goals_that_keep_the_game(&players) {
                    let name = format!("{} {}", goal.metric, goal.low.is_finite());
                    add_goal(&mut aims, &players, &name, goal)?;
                }
            }
        }
        Ok(aims)
    }

    fn goal_for(&self, answer: &Answer) -> Goal {
        let check = answer.check;
        let is_watched = self.watched.contains(&check.topic);
        let is_gap = check.quantity.unit == Unit::Gap;
        let mut times_bar = match (is_watched, is_gap) {
            (true, true) if answer.role() == Role::Casual => 1.0,
            (true, true) => 1.0 - ROOM_IN_GAP_OF_TRAINED,
            (true, _) => 1.0 - ROOM_TO_SPARE,
            (false, true) => MOST_UNWATCHED_GAP,
            (false, false) => 1.0,
        };
        let is_past_bar = answer.ratio_to_limit() > 1.0;
        if is_past_bar && answer.is_judged() && !answer.is_fault() && !is_watched {
            times_bar = f64::max(times_bar, MOST_GROWTH_OF_EXCUSED * answer.ratio_to_limit());
        }
        let bar = answer.limit_estimate().value;
        let bound = if answer.limit_is_minimum() {
            bar / times_bar
        } else {
            bar * times_bar
        };
        (check.goal)(check.quantity.metric, bound)
    }

    /// Goals that keep each part of the game in play, and the game about as long, unless the author
    /// has a goal of their own on that.
    fn goals_that_keep_the_game(&self, players: &PlayedTable) -> Vec<Goal> {
        let mut goals = Vec::new();
        if !self.keeps_parts || !players.meets(RequiredEndings::SomeWinners) {
            return goals;
        }
        for part in self.survey.definition.parts {
            goals.push(Goal::at_least(
                part,
                LEAST_SHARE_OF_A_PART * players.get(part).value,
            ));
        }
        let rounds = players.get("rounds").value;
        goals.push(Goal::at_most("rounds", rounds * MOST_LENGTH_FACTOR));
        let mut faults = self
            .survey
            .answers_of_rules()
            .filter(|answer| answer.is_fault());
        if !faults.any(|fault| fault.check.area == BalanceArea::Length) {
            goals.push(Goal::at_least("rounds", rounds / MOST_LENGTH_FACTOR));
        }
        let authors = &self.survey.scenario.goals;
        goals.retain(|goal| {
            let is_measured = players.sample().get(&goal.metric).low > 0.0;
            is_measured && authors.iter().all(|own| own.metric != goal.metric)
        });
        goals
    }
}

/// Adds `goal` to the aim for the table of `played`, which is added if it is new.
fn add_goal(aims: &mut Vec<Aim>, played: &PlayedTable, name: &str, goal: Goal) -> Result<()> {
    let table = with_round_limit(played)?;
    let index = aims
        .iter()
        .position(|aim| aim.table == table)
        .unwrap_or(aims.len());
    if index == aims.len() {
        let goals = Vec::new();
        aims.push(Aim { table, goals });
    }
    aims[index].goals.push((name.into(), goal));
    Ok(())
}

fn with_round_limit(played: &PlayedTable) -> Result<Scenario> {
    let limit = (ROUND_LIMIT_TO_TAIL_RATIO * played.get("rounds.p99").value) as i64;
    if (1..played.table.integer(MAX_ROUNDS)).contains(&limit) {
        played.table.with_set(MAX_ROUNDS, limit)
    } else {
        Ok(played.table.clone())
    }
}
