//! Writes a number for people: in per cent or plain, with only the digits that its interval
//! supports.

use super::estimate::Estimate;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Number,
    /// A whole number, such as the median number of rounds in a game.
    Whole,
    /// A fraction, shown in per cent.
    Rate,
    /// The distance between two rates, shown in percentage points.
    Gap,
    NumberChange,
    RateChange,
}

impl Unit {
    /// The unit in which to show the difference between two values that have this unit.
    pub fn difference_unit(self) -> Self {
        if self.is_fraction() {
            Self::RateChange
        } else {
            Self::NumberChange
        }
    }

    pub fn is_fraction(self) -> bool {
        matches!(self, Self::Rate | Self::Gap | Self::RateChange)
    }

    /// Widens an interval to at least `margin` each way, within the values that this unit can have.
    pub fn widen(self, estimate: Estimate, margin: f64) -> Estimate {
        let low = estimate.value - margin;
        let high = estimate.value + margin;
        let (low, high) = match self {
            _ if low.is_nan() || margin == 0.0 => return estimate,
            // A plain number's interval is normally cut off at 0. One that already reaches below 0
            // belongs to a score that can be negative, so it is not cut off.
            Self::Number if estimate.low < 0.0 => (low, high),
            Self::Number => (low.max(0.0), high),
            Self::Whole => (low.floor().max(1.0), high.ceil()),
            Self::Rate | Self::Gap => (low.max(0.0), high.min(1.0)),
            Self::RateChange => (low.max(-1.0), high.min(1.0)),
            Self::NumberChange => (low, high),
        };
        Estimate::new(
            estimate.value,
            estimate.low.min(low),
            estimate.high.max(high),
        )
    }

    /// Formats an estimate's value without its interval, for a sentence: `28.1%`, `+1.3 points`.
    pub fn format_value(self, estimate: &Estimate) -> String {
        self.format_rounded(estimate.value, self.decimals_to_show(estimate))
    }

    /// `value` with this many decimals, after scaling a fraction to per cent.
    pub fn format_rounded(self, value: f64, decimals: usize) -> String {
        let number = self.format_without_suffix(value, decimals);
        let suffix = match self {
            _ if !value.is_finite() => "",
            Self::Rate => "%",
            Self::Gap | Self::RateChange if number.trim_start_matches(['+', '-']) == "1" => {
                " point"
            }
            Self::Gap | Self::RateChange => " points",
            _ => "",
        };
        number + suffix
    }

    /// Like [`Self::format_rounded`], but without the `%` or `points`.
    pub fn format_without_suffix(self, value: f64, decimals: usize) -> String {
        if !value.is_finite() {
            return if value.is_nan() { "n/a" } else { "infinite" }.into();
        }
        let shown = (value * self.display_factor()).abs();
        let digits = if shown < 1e9 {
            format!("{shown:.decimals$}")
        } else {
            format!("{shown:.2e}")
        };
        let sign = match self {
            _ if digits.bytes().all(|digit| matches!(digit, b'0' | b'.')) => "",
            _ if value < 0.0 => "-",
            Self::NumberChange | Self::RateChange => "+",
            _ => "",
        };
        format!("{sign}{digits}")
    }

    /// The factor by which a value is multiplied for display: 100 for per cent or percentage
    /// points, and otherwise 1.
    pub fn display_factor(self) -> f64 {
        if self.is_fraction() { 100.0 } else { 1.0 }
    }

    /// How many decimals to show: those down to the first digit of the estimate's margin.
    pub fn decimals_to_show(self, estimate: &Estimate) -> usize {
        let margin = estimate.margin() * self.display_factor();
        match self {
            Self::Whole => 0,
            _ if margin.is_finite() && margin > 0.0 => {
                (-margin.log10()).ceil().clamp(0.0, 6.0) as usize
            }
            _ if !estimate.exact && (estimate.value * self.display_factor()).fract() == 0.0 => 0,
            _ => 2,
        }
    }
}
