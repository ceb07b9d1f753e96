//! The values of a numeric key that a designer would consider, which `effects` and `tune` move in.

/// A guessed step is about a key's default divided by this. We chose a tenth by judgement, as the
/// least change that a player would notice.
const STEPS_IN_DEFAULT: f64 = 10.0;
/// A guessed step is small enough that the range has at least this many steps, unless that would
/// make a whole number's step less than 1. We chose this value by judgement.
const FEWEST_STEPS_IN_RANGE: f64 = 20.0;
/// A guessed range reaches at least this many steps to each side of the key's default.
const FEWEST_STEPS_TO_EACH_SIDE: f64 = 2.0;

/// The usual values of a key, which lie within its limits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct UsualRange {
    pub low: f64,
    pub high: f64,
    /// The least change that is worth making.
    pub step: f64,
}

impl UsualRange {
    /// The range of a key that has nothing but a `default` and perhaps `limits`, as a game file's
    /// keys do. An end without a limit lies half of the default away from it, but not across 0: a
    /// count that fell to 0 could take a card out of the game.
    pub fn guess(default: f64, limits: [Option<f64>; 2], is_whole: bool) -> Self {
        let size = if default == 0.0 { 1.0 } else { default.abs() };
        let mut step = size / STEPS_IN_DEFAULT;
        if let [Some(low), Some(high)] = limits
            && high > low
        {
            step = step.min((high - low) / FEWEST_STEPS_IN_RANGE);
        }
        step = round_down_to_1_2_or_5(step);
        if is_whole {
            step = step.max(1.0);
        }

        let steps = (default.abs() / 2.0 / step).round();
        let reach = step * steps.max(FEWEST_STEPS_TO_EACH_SIDE);
        let mut low = default - reach;
        let mut high = default + reach;
        if default >= 0.0 {
            low = low.max(step.min(default));
        } else {
            high = high.min((-step).max(default));
        }
        Self {
            low: limits[0].unwrap_or(without_rounding_error(low)),
            high: limits[1].unwrap_or(without_rounding_error(high)),
            step,
        }
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// `value` moved by a number of `steps`, which is negative for a move down.
    pub fn moved(&self, value: f64, steps: f64) -> f64 {
        let moved = value + steps * self.step;
        if moved.fract() == 0.0 {
            return moved;
        }
        // Three steps of 0.1 down from 0.3 must end at 0, and not a hair beside it.
        if moved.abs() < self.step * 1e-9 {
            return 0.0;
        }
        without_rounding_error(moved)
    }

    /// The lowest and the highest number in the range that whole steps from `value` reach.
    pub fn ends_in_steps_from(&self, value: f64) -> [f64; 2] {
        let down = without_rounding_error((self.low - value) / self.step).ceil();
        let up = without_rounding_error((self.high - value) / self.step).floor();
        [self.moved(value, down), self.moved(value, up)]
    }
}

/// `value` rounded to twelve significant digits, so that a product such as 0.08000000000000002
/// prints as 0.08.
pub(crate) fn without_rounding_error(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

/// The largest of 1, 2 and 5 times a power of ten that is at most `value`, which is positive.
fn round_down_to_1_2_or_5(value: f64) -> f64 {
    let text = format!("{value:.6e}");
    let (digits, exponent) = text.split_once('e').unwrap_or(("1", "0"));
    let digit = match digits.as_bytes()[0] {
        b'5'.. => 5,
        b'2'.. => 2,
        _ => 1,
    };
    format!("{digit}e{exponent}").parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_follows_the_limits_or_else_the_default() {
        for (default, limits, is_whole, expected) in [
            (100.0, [Some(1.0), Some(500.0)], true, [1.0, 500.0, 10.0]),
            (10.0, [Some(3.0), Some(30.0)], true, [3.0, 30.0, 1.0]),
            (13.0, [None, None], true, [6.0, 20.0, 1.0]),
            (1.0, [None, None], true, [1.0, 3.0, 1.0]),
            (0.0, [None, None], true, [0.0, 2.0, 1.0]),
            (-2.0, [None, None], true, [-4.0, -1.0, 1.0]),
            (500.0, [Some(0.0), None], true, [0.0, 750.0, 50.0]),
            (0.3, [None, None], false, [0.14, 0.46, 0.02]),
            (0.0, [Some(0.0), Some(1.0)], false, [0.0, 1.0, 0.05]),
        ] {
            let UsualRange { low, high, step } = UsualRange::guess(default, limits, is_whole);
            assert_eq!([low, high, step], expected, "{default}");
        }
    }

    #[test]
    fn steps_of_a_tenth_land_on_tenths() {
        let range = UsualRange::guess(1.0, [Some(0.0), Some(2.0)], false);
        assert_eq!(range.moved(0.2, 1.0), 0.3);
        assert_eq!(range.ends_in_steps_from(0.3), [0.0, 2.0]);
        assert_eq!(range.ends_in_steps_from(0.35), [0.05, 1.95]);
    }
}
