//! What the search's games say about one goal at one table.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::scenario::Goal;
use crate::stats::{JudgedGoal, Unit, Verdict, Z95};
use crate::study::shortfall;

/// The search treats a verdict as sure if it still holds with confidence intervals this many times
/// as wide, which is three standard errors. A candidate is judged about ten times as its games
/// grow, so the usual two standard errors would often mislead.
pub(super) const SURE_WIDTH_FACTOR: f64 = 3.0 / Z95;
/// Replaces [`SURE_WIDTH_FACTOR`] for a gap metric, such as the gap between the best and worst
/// seat. It is smaller because a gap's interval is already widened for comparing many pairs. We
/// chose this value by judgement, and did not measure it.
const SURE_WIDTH_FACTOR_FOR_GAP_METRIC: f64 = 1.15;

// The next three constants are fractions of the games that `tune`'s final check plays. We chose
// them by judgement, and did not measure them.
/// A candidate cannot count as meeting a goal until it has played more than this fraction of the
/// games of `tune`'s final check.
const GAMES_SHARE_BEFORE_GOAL_CAN_BE_MET: f64 = 1.0 / 30.0;
/// A candidate misses a goal if the goal's figure is still undefined (NaN) after this fraction of
/// the games of `tune`'s final check.
const GAMES_SHARE_BEFORE_UNDEFINED_MISSES: f64 = 0.01;
/// A candidate misses a goal if, after this fraction of the games of `tune`'s final check, the
/// figure is outside the goal and only unfinished games keep the verdict unclear.
const GAMES_SHARE_BEFORE_UNFINISHED_MISSES: f64 = 0.1;

/// The estimated probability of meeting a goal is never below this. A zero would make the product
/// over all goals zero, and candidates could then not be ranked by that product.
const LEAST_CHANCE_TO_MEET_GOAL: f64 = 1e-6;

pub(super) struct GoalEvidence<'a> {
    pub goal: &'a Goal,
    pub judged: &'a JudgedGoal,
    /// The games that the candidate has played, divided by the games that `tune`'s final check
    /// plays.
    pub share_of_check: f64,
}

impl GoalEvidence<'_> {
    /// Predicts the verdict on this goal if the candidate were checked on fresh games. To count as
    /// met, the figure must be inside the goal by that check's margin of error, plus an allowance
    /// for sampling error in both the check and the search. Once the candidate has played as many
    /// games as the check, it only has to be surely inside, since a close call gets a longer check.
    pub fn verdict(&self) -> Verdict {
        // `check_width`, `sure` and `needed` are all multiples of the width of the confidence
        // interval from the search's games.
        let check_width = self.share_of_check.sqrt();
        let sure = if self.judged.unit == Unit::Gap {
            SURE_WIDTH_FACTOR_FOR_GAP_METRIC
        } else {
            SURE_WIDTH_FACTOR
        };
        let needed = if check_width < 1.0 {
            check_width + sure * check_width.hypot(1.0)
        } else {
            sure
        };

        let is_undefined = self.judged.estimate.value.is_nan()
            && self.share_of_check > GAMES_SHARE_BEFORE_UNDEFINED_MISSES;
        let is_stalled = self.judged.hangs_on_unfinished
            && self.share_of_check > GAMES_SHARE_BEFORE_UNFINISHED_MISSES
            && self.shortfall(0.0) > 0.0;
        if is_undefined
            || is_stalled
            || self.verdict_at_width(sure - check_width) == Verdict::Missed
        {
            Verdict::Missed
        } else if self.verdict_at_width(needed) == Verdict::Met
            && self.share_of_check > GAMES_SHARE_BEFORE_GOAL_CAN_BE_MET
        {
            Verdict::Met
        } else {
            Verdict::Unclear
        }
    }

    /// The factor by which the confidence interval could widen with the goal still met. For a
    /// missed goal, it is minus the factor by which the interval could widen with the goal still
    /// missed. It is negative infinity if the figure is undefined or the verdict depends on
    /// unfinished games.
    pub fn room_in_margins_of_error(&self) -> f64 {
        if self.judged.estimate.value.is_nan() || self.judged.hangs_on_unfinished {
            return f64::NEG_INFINITY;
        }
        // Try factors from 32 down to 0.05. Knowing a factor outside that range would change no
        // decision of the search or of the final check.
        let mut width = 32.0;
        while width > 0.05 {
            match self.verdict_at_width(width) {
                Verdict::Met => return width,
                Verdict::Missed => return -width,
                Verdict::Unclear => width /= 1.1,
            }
        }
        0.0
    }

    /// How far the goal's figure would be from meeting the goal if it were higher by `margins`
    /// margins of error.
    pub fn shortfall(&self, margins: f64) -> f64 {
        let margin = self.judged.estimate.margin();
        shortfall(
            self.goal,
            self.judged,
            if margin.is_finite() {
                margins * margin
            } else {
                0.0
            },
        )
    }

    /// Roughly the chance that the final check would find the goal met.
    pub fn chance_to_meet_goal(&self) -> f64 {
        let JudgedGoal {
            estimate, leeway, ..
        } = self.judged;
        if estimate.value.is_nan() {
            return LEAST_CHANCE_TO_MEET_GOAL;
        }
        let above_low = self.chance_to_clear_bound(estimate.value - leeway.down - self.goal.low);
        let below_high = self.chance_to_clear_bound(self.goal.high - estimate.value - leeway.up);
        (above_low + below_high - 1.0).max(LEAST_CHANCE_TO_MEET_GOAL)
    }

    /// The probability that a check on fresh games finds its whole interval on the right side of a
    /// goal's bound, when the search's estimate is on that side by the distance `room`.
    fn chance_to_clear_bound(&self, room: f64) -> f64 {
        let standard_error = self.judged.estimate.margin() / Z95;
        let errors_to_spare = room / standard_error - Z95 * self.share_of_check.sqrt();
        if errors_to_spare.is_nan() {
            1.0
        } else {
            Normal::standard().cdf(errors_to_spare)
        }
    }

    fn verdict_at_width(&self, width: f64) -> Verdict {
        self.goal.verdict_at_width(self.judged, width)
    }
}
