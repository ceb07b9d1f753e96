//! A figure with its 95% interval.

use serde::Serialize;

/// A figure with its 95% interval. A rate is a fraction; what is undefined is NaN.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval. It is not finite if the games played give no upper bound.
    pub high: f64,
    /// Whether the figure was computed rather than simulated.
    pub exact: bool,
}

impl Estimate {
    pub(crate) const UNDEFINED: Self = Self::new(f64::NAN, f64::NAN, f64::NAN);

    pub(crate) const fn new(value: f64, low: f64, high: f64) -> Self {
        Self {
            value,
            low,
            high,
            exact: false,
        }
    }

    pub(crate) const fn exact(value: f64) -> Self {
        Self {
            value,
            low: value,
            high: value,
            exact: true,
        }
    }

    /// An estimate of `value` whose interval covers `value` and the intervals of two measurements.
    pub(crate) fn covering_both(value: f64, [a, b]: [Self; 2]) -> Self {
        Self::new(
            value,
            a.low.min(b.low).min(value),
            a.high.max(b.high).max(value),
        )
    }

    /// The margin of error: the distance from the value to the farther end of the interval.
    pub(crate) fn margin(&self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Whether the whole interval lies on one side of `value`.
    pub(crate) fn excludes(&self, value: f64) -> bool {
        self.low > value || self.high < value
    }

    /// The difference `self - other` of two independent estimates. Their intervals are combined by
    /// Newcombe's method.
    pub(crate) fn minus_independent(&self, other: &Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
            exact: self.exact && other.exact,
        }
    }

    /// The difference `self - other`, with a conservative interval that holds however the two
    /// estimates are correlated.
    pub(crate) fn minus_conservative(&self, other: &Self) -> Self {
        Self::new(
            self.value - other.value,
            self.low - other.high,
            self.high - other.low,
        )
    }

    /// `offset + factor * self`, for a positive factor.
    pub(crate) fn rescaled(self, factor: f64, offset: f64) -> Self {
        self.map(|value| offset + factor * value)
    }

    pub(crate) fn negated(self) -> Self {
        Self {
            value: -self.value,
            low: -self.high,
            high: -self.low,
            ..self
        }
    }

    /// Applies `function`, which must be increasing, to the value and to both ends of the interval.
    pub(crate) fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self {
            value: function(self.value),
            low: function(self.low),
            high: function(self.high),
            ..self
        }
    }
}

/// The item with the highest estimate and the item with the lowest, leaving out undefined
/// estimates. Returns `None` if fewer than two items have a defined estimate.
pub(crate) fn highest_and_lowest<T: Clone>(
    items: impl IntoIterator<Item = (T, Estimate)>,
) -> Option<[(T, Estimate); 2]> {
    let mut items: Vec<_> = items
        .into_iter()
        .filter(|(_, figure)| !figure.value.is_nan())
        .collect();
    items.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
    (items.len() > 1).then(|| [items[0].clone(), items[items.len() - 1].clone()])
}
