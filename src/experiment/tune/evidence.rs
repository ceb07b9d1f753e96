//! What the search's games say about one goal at one table.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::scenario::Goal;
use crate::stats::{JudgedGoal, Unit, Verdict, Z95};
use crate::study::shortfall;

/// A verdict is sure once it holds with intervals this many times as wide, which is three standard
/// errors. The search looks at a candidate about ten times, so the usual two would often mislead.
pub(super) const SURE: f64 = 3.0 / Z95;
/// A gap takes this in place of [`SURE`], since its interval is already widened for its many pairs.
/// A judgement.
const SURE_OF_A_GAP: f64 = 1.15;
/// At its last look, a candidate passes with only this much to spare. It is 0.7 standard errors,
/// so the final check will agree in about three runs out of four.
const LIKELY: f64 = 0.7 / Z95;

// The next three constants are shares of the final check's games, and are judgements.
/// A candidate that has had less than this share of the games is not yet said to meet a goal.
const ENOUGH_TO_MEET: f64 = 1.0 / 30.0;
/// A figure that is still undefined after this share of the games misses its goal.
const ENOUGH_TO_BE_DEFINED: f64 = 0.01;
/// A goal that unfinished games still keep open after this share of the games is missed.
const ENOUGH_TO_FINISH: f64 = 0.1;

/// No chance is put below this, so that a product of chances still ranks its candidates.
const LEAST_CHANCE: f64 = 1e-6;

pub(super) struct Evidence<'a> {
    pub goal: &'a Goal,
    pub judged: &'a JudgedGoal,
    /// The candidate's games, as a share of the final check's.
    pub share_of_check: f64,
}

impl Evidence<'_> {
    /// Whether the final check would find the goal met. That takes room for the check's own
    /// interval, and for the luck of both the check and the search.
    pub fn verdict(&self, is_last_look: bool) -> Verdict {
        // All three widths are multiples of the search's own interval.
        let check_width = self.share_of_check.sqrt();
        let sure = if self.judged.unit == Unit::Gap {
            SURE_OF_A_GAP
        } else {
            SURE
        };
        let luck = if is_last_look { LIKELY } else { sure } * check_width.hypot(1.0);

        let is_undefined =
            self.judged.estimate.value.is_nan() && self.share_of_check > ENOUGH_TO_BE_DEFINED;
        let is_stalled = self.judged.hangs_on_unfinished
            && self.share_of_check > ENOUGH_TO_FINISH
            && self.shortfall(0.0) > 0.0;
        if is_undefined
            || is_stalled
            || self.verdict_at_width(sure - check_width) == Verdict::Missed
        {
            Verdict::Missed
        } else if self.verdict_at_width(check_width + luck) == Verdict::Met
            && self.share_of_check > ENOUGH_TO_MEET
        {
            Verdict::Met
        } else {
            Verdict::Unclear
        }
    }

    /// How many times as wide the interval could be with the goal still met. If the goal is
    /// missed, it is the negative of the same. A goal that more games would not settle is far off.
    pub fn clearance(&self) -> f64 {
        if self.judged.estimate.value.is_nan() || self.judged.hangs_on_unfinished {
            return f64::NEG_INFINITY;
        }
        // Beyond these widths, the search and the final check would do nothing differently.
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

    /// How far the value would be from the goal if it were higher by so many margins of error.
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
    pub fn chance(&self) -> f64 {
        let JudgedGoal {
            estimate, leeway, ..
        } = self.judged;
        if estimate.value.is_nan() {
            return LEAST_CHANCE;
        }
        let above_low = self.chance_to_clear(estimate.value - leeway.down - self.goal.low);
        let below_high = self.chance_to_clear(self.goal.high - estimate.value - leeway.up);
        (above_low + below_high - 1.0).max(LEAST_CHANCE)
    }

    /// The chance that the final check clears a bound that the value is `room` away from.
    fn chance_to_clear(&self, room: f64) -> f64 {
        let standard_error = self.judged.estimate.margin() / Z95;
        let errors_to_spare = room / standard_error - Z95 * self.share_of_check.sqrt();
        if errors_to_spare.is_nan() {
            1.0
        } else {
            Normal::standard().cdf(errors_to_spare)
        }
    }

    /// The goal's verdict if the interval were `width` times as wide. It is never shrunk to a
    /// point, since an end that is infinite must stay so.
    fn verdict_at_width(&self, width: f64) -> Verdict {
        let estimate = self.judged.estimate;
        let widened = estimate.map(|end| estimate.value + width.max(0.01) * (end - estimate.value));
        self.goal.verdict(&widened, self.judged.leeway)
    }
}
