//! A figure with its 95% interval.

/// A figure with its 95% interval. What is undefined is NaN; what is unbounded is infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub exact: bool,
}

impl Estimate {
    pub const UNDEFINED: Self = Self::new(f64::NAN, f64::NAN, f64::NAN);

    pub const fn new(value: f64, low: f64, high: f64) -> Self {
        Self { value, low, high, exact: false }
    }

    pub const fn exact(value: f64) -> Self {
        Self { value, low: value, high: value, exact: true }
    }

    /// How far the interval reaches from the value, on its longer side.
    pub fn margin(&self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Whether the whole interval lies on one side of `value`.
    pub fn excludes(&self, value: f64) -> bool {
        self.low > value || self.high < value
    }

    /// `self` less `other`, taking the two as independent (Newcombe's way of joining intervals).
    pub fn less(&self, other: &Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
            exact: self.exact && other.exact,
        }
    }
}
