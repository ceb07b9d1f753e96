//! Chooses the fixes to try against a fault, and judges what each one did to it.

use super::check::{Answer, BalanceArea};
use super::effects::steps_against;
use super::fix::{Fix, fixes_undoing_user_changes};
use super::played::PlayedTable;
use super::survey::Survey;
use crate::error::Result;
use crate::stats::{Estimate, Verdict, is_significant};

/// The page describes this many fixes in full for each fault. The test of whether a fix helps
/// applies Bonferroni's correction for this many comparisons.
pub(super) const MAX_FIXES_SHOWN_PER_FAULT: usize = 3;
/// A fix is worth having if it closes this fraction of the distance between a fault's figure and
/// the check's limit. We chose the value by judgement.
const WORTHWHILE_SHARE_OF_DISTANCE_TO_LIMIT: f64 = 0.5;

/// The result of trying one fix against one fault, played by the kind of player (casual or strong)
/// that has the fault.
pub(super) struct FixTrial {
    pub fix: Fix,
    /// The same players at the same table, without the fix and with it.
    pub before: PlayedTable,
    pub played: PlayedTable,
    /// The answer to the fault's check with the fix applied. It is `None` if the check no longer
    /// applies under the fixed rules.
    pub after: Option<Answer>,
    /// The fault's figure with the fix applied, minus that figure under the scenario's rules.
    pub change: Estimate,
    /// Whether the fix helps. The verdict is unclear if more games could show a worthwhile gain.
    pub verdict: Verdict,
    /// True if the fix makes the fault's figure significantly worse.
    pub is_worse: bool,
    /// The fault is gone for every kind of player that played the fix.
    pub clears: bool,
    /// The ratio of the fault's figure to the check's limit with the fix applied, where over 1 is
    /// bad. If both casual and strong players tried the fix, it is the larger ratio.
    pub size: f64,
}

/// Lists the fixes to try against `fault`, without duplicates, without those that the author rules
/// out, and without those that would leave the scenario's rules unchanged.
pub(super) fn fixes_against(survey: &Survey, fault: &Answer) -> Result<Vec<Fix>> {
    let rules = &*fault.venue.rules;
    let is_of_set_up = fault.check.area == BalanceArea::SetUp;
    let mut fixes = (survey.definition.fixes)(fault.topic(), rules, &fault.source);
    if let Some(effects) = survey.effects.as_ref().filter(|_| fixes.is_empty()) {
        fixes = steps_against(effects, fault);
    }
    // Undoing the user's own rule changes is tried too. But a map or board that the user laid out
    // is replaced by a random one only if a check on the set-up is missed.
    let undoings = fixes_undoing_user_changes(rules, survey.definition.team_keys)?;
    fixes.extend(
        undoings
            .into_iter()
            .filter(|fix| is_of_set_up || fix.loss.is_none()),
    );

    let mut usable: Vec<Fix> = Vec::new();
    for fix in fixes {
        if usable.iter().all(|other| other.flags() != fix.flags())
            && fix.applied_to(rules).is_some()
            && fix.obeys(&survey.scenario)
        {
            usable.push(fix);
        }
    }
    Ok(usable)
}

impl FixTrial {
    /// Judges a fix by how far it moves the figure of `fault` towards the check's limit. `after` is
    /// the same check's answer with the fix applied.
    pub fn judge(
        fault: &Answer,
        fix: Fix,
        before: &PlayedTable,
        played: PlayedTable,
        after: Option<Answer>,
    ) -> Self {
        let change = match &after {
            Some(after) if after.is_judged() => after
                .source
                .paired_change(fault.check.quantity)
                .unwrap_or(after.figure.minus_independent(&fault.figure)),
            _ => Estimate::UNDEFINED,
        };
        let gain = if fault.limit_is_minimum() {
            change
        } else {
            change.negated()
        };
        let is_real = is_significant(&gain, MAX_FIXES_SHOWN_PER_FAULT);
        // The distance from the figure to the check's limit counts as at least half the limit, so
        // that a tiny gain on a marginal fault does not look worthwhile.
        let way_to_bar = fault
            .goal
            .distance_past_bound(fault.figure.value)
            .max(fault.limit_estimate().value / 2.0);
        let verdict = if after.iter().all(Answer::is_met) || (is_real && gain.value > 0.0) {
            Verdict::Met
        } else if !is_real
            && gain.value != 0.0
            && gain.high > WORTHWHILE_SHARE_OF_DISTANCE_TO_LIMIT * way_to_bar
        {
            Verdict::Unclear
        } else {
            Verdict::Missed
        };
        let size = after.as_ref().map_or(0.0, Answer::ratio_to_limit);
        let clears = size < 1.0 && after.iter().all(Answer::is_met);
        let is_worse = is_real && verdict == Verdict::Missed;
        Self {
            fix,
            before: before.clone(),
            played,
            after,
            change,
            verdict,
            is_worse,
            clears,
            size,
        }
    }

    pub fn helps(&self) -> bool {
        self.verdict == Verdict::Met
    }

    /// Whether the fix leaves too many games unfinished or without a winner to judge. That narrows
    /// every gap in win rates, but is no real help.
    pub fn leaves_too_many_undecided(&self) -> bool {
        !self.after.iter().all(Answer::is_judged)
    }
}
