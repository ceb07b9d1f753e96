//! Cuts a key with many different values into bins with round ends.

use serde::{Deserialize, Serialize};

use super::sums::KEYS;

/// Bins are fitted to this many players, at most. About 65 of them then lie in each tail.
pub(crate) const FITTED_PLAYERS: u64 = 1 << 16;

// These three limits are judgements of what makes a table easy to read.
/// A key with up to this many different values gets no bins.
const MOST_VALUES: usize = 25;
const MOST_BINS: f64 = 20.0;
/// At each end, this share of the values may fall into an open bin, so that a long tail does not
/// widen all the other bins.
const TAIL: f64 = 0.001;

/// Larger values are left out of the fit, so that the distance between two values cannot overflow.
const LARGEST: f64 = 1e100;

/// The bins of each key, if it has any.
pub(crate) type KeyBins = [Option<Bins>; KEYS];

/// Bin `i` reaches from `i` widths up to, but not including, `i + 1` widths. Beyond the first bin
/// and beyond the last, there is one open bin.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bins {
    width: f64,
    first: f64,
    last: f64,
    /// Whether all the values that the bins were fitted to are whole numbers.
    pub are_whole: bool,
}

impl Bins {
    /// Returns `None` if there are only a few different values.
    pub(super) fn fit(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.filter(|value| value.abs() < LARGEST).collect();
        values.sort_unstable_by(f64::total_cmp);
        if values.chunk_by(f64::eq).count() <= MOST_VALUES {
            return None;
        }
        let mut tail = (values.len() as f64 * TAIL) as usize;
        if values[tail] == values[values.len() - 1 - tail] {
            tail = 0;
        }
        let low = values[tail];
        let high = values[values.len() - 1 - tail];
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let narrowest = if are_whole { 1.0 } else { 1e-9 };
        let width = round_width(f64::max((high - low) / MOST_BINS, narrowest));
        let first = tidy(low / width).floor();
        let last = tidy(high / width).floor();
        Some(Self {
            width,
            first,
            last,
            are_whole,
        })
    }

    /// The number of the bin that holds `value`. An undefined or infinite value is returned as it
    /// is, and so has a group of its own.
    pub(super) fn bin_of(&self, value: f64) -> f64 {
        if !value.is_finite() {
            return value;
        }
        tidy(value / self.width)
            .floor()
            .max(self.first - 1.0)
            .min(self.last + 1.0)
    }

    /// The middle of a bin's values. An open bin is taken to be as wide as the others.
    pub fn middle(&self, bin: f64) -> f64 {
        tidy((bin + 0.5) * self.width - if self.are_whole { 0.5 } else { 0.0 })
    }

    /// Where a bin starts, and where the next one starts. An open end is infinite.
    pub fn bounds(&self, bin: f64) -> [f64; 2] {
        let start = if bin < self.first {
            f64::NEG_INFINITY
        } else {
            tidy(bin * self.width)
        };
        let next = if bin > self.last {
            f64::INFINITY
        } else {
            tidy((bin + 1.0) * self.width)
        };
        [start, next]
    }
}

/// The smallest width, from `least` up, that is 1, 2 or 5 times a power of ten.
fn round_width(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    let widths = [power, 2.0 * power, 5.0 * power];
    widths
        .into_iter()
        .find(|&width| width >= least)
        .unwrap_or(10.0 * power)
}

/// Gives the same bits to values that the strategy language takes as equal: it rounds to nine
/// decimals, and leaves one kind of zero and one kind of NaN.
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
        bins.bounds(bins.bin_of(value))
    }

    #[test]
    fn few_values_stay_and_many_get_round_bins() {
        assert_eq!(
            Bins::fit((0..25).map(f64::from).chain([f64::NAN, f64::INFINITY])),
            None
        );
        let whole = Bins::fit((-7..70).map(f64::from)).unwrap();
        assert_eq!(
            [bounds(&whole, -7.0), bounds(&whole, 15.0)],
            [[-10.0, -5.0], [15.0, 20.0]]
        );
        let tenths = Bins::fit((0..150).map(|step| f64::from(step) / 100.0)).unwrap();
        assert_eq!(
            [bounds(&tenths, 0.3), bounds(&tenths, 0.7)],
            [[0.3, 0.4], [0.7, 0.8]]
        );
    }

    #[test]
    fn a_long_tail_gets_one_open_bin() {
        let bins = Bins::fit(
            (0..10_000)
                .map(|index| f64::from(index % 30))
                .chain([900.0, 5e300]),
        )
        .unwrap();
        assert_eq!(
            [bounds(&bins, 29.0), bounds(&bins, 5e300)],
            [[28.0, 30.0], [30.0, f64::INFINITY]]
        );
        assert_eq!(bounds(&bins, -3.0), [f64::NEG_INFINITY, 0.0]);
    }
}
