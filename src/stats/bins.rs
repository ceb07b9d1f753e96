//! Cuts a number with many values into round-numbered bins.

/// Up to this many different values stay as they are.
const MOST_VALUES: usize = 25;
const MOST_BINS: f64 = 20.0;
/// At each end, this share of the values may fall into an open bin, so that a long tail does not widen all the others.
const TAIL: f64 = 0.001;
/// Larger values count as infinite, so that no distance between two overflows.
const LARGEST: f64 = 1e100;

/// Bin `i` reaches from `i` widths up to, but not including, `i + 1`. Beyond each end is one open bin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bins {
    width: f64,
    first: f64,
    last: f64,
    /// Whether all the values that it was fitted to are whole numbers.
    pub are_whole: bool,
}

impl Bins {
    /// `None` if there are only a few different values.
    pub(super) fn fit(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.filter(|value| value.abs() < LARGEST).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.chunk_by(|a, b| a == b).nth(MOST_VALUES)?;
        let ends = |tail: usize| [values[tail], values[values.len() - 1 - tail]];
        let [low, high] = match ends((values.len() as f64 * TAIL) as usize) {
            [low, high] if low < high => [low, high],
            _ => ends(0),
        };
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let least = ((high - low) / MOST_BINS).max(if are_whole { 1.0 } else { 1e-9 });
        let power = 10f64.powf(least.log10().floor());
        let width = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&width| width >= least);
        let width = width.unwrap_or(10.0 * power);
        Some(Self { width, first: tidy(low / width).floor(), last: tidy(high / width).floor(), are_whole })
    }

    /// The number of the bin that holds `value`. What is undefined or infinite stays so, in a group of its own.
    pub(super) fn place(&self, value: f64) -> f64 {
        if !value.is_finite() {
            return value;
        }
        tidy(value / self.width).floor().clamp(self.first - 1.0, self.last + 1.0)
    }

    /// The middle of a bin's values, as if none were open.
    pub fn middle(&self, bin: f64) -> f64 {
        tidy((bin + 0.5) * self.width - if self.are_whole { 0.5 } else { 0.0 })
    }

    /// Where a bin starts, and where the next does. An open end is infinite.
    pub fn bounds(&self, bin: f64) -> [f64; 2] {
        let start = if bin < self.first { f64::NEG_INFINITY } else { tidy(bin * self.width) };
        [start, if bin > self.last { f64::INFINITY } else { tidy((bin + 1.0) * self.width) }]
    }
}

/// Rounds to the nine decimals within which the strategy language takes values as equal. There is one zero, and one NaN.
pub(super) fn tidy(value: f64) -> f64 {
    match value {
        _ if value.is_nan() => f64::NAN,
        _ if value == f64::from(value as i32) || value.abs() >= 1e6 => value + 0.0,
        _ => (value * 1e9).round() / 1e9 + 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(bins: &Bins, value: f64) -> [f64; 2] {
        bins.bounds(bins.place(value))
    }

    #[test]
    fn few_values_stay_and_many_get_round_bins() {
        assert_eq!(Bins::fit((0..25).map(f64::from).chain([f64::NAN, f64::INFINITY])), None);
        let whole = Bins::fit((-7..70).map(f64::from)).unwrap();
        assert_eq!([bounds(&whole, -7.0), bounds(&whole, 15.0)], [[-10.0, -5.0], [15.0, 20.0]]);
        let tenths = Bins::fit((0..150).map(|step| f64::from(step) / 100.0)).unwrap();
        assert_eq!([bounds(&tenths, 0.3), bounds(&tenths, 0.7)], [[0.3, 0.4], [0.7, 0.8]]);
    }

    #[test]
    fn a_long_tail_gets_one_open_bin() {
        let bins = Bins::fit((0..10_000).map(|index| f64::from(index % 30)).chain([900.0, 5e300])).unwrap();
        assert_eq!([bounds(&bins, 29.0), bounds(&bins, 5e300)], [[28.0, 30.0], [30.0, f64::INFINITY]]);
        assert_eq!(bounds(&bins, -3.0), [f64::NEG_INFINITY, 0.0]);
    }
}
