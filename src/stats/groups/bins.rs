//! Cuts a quantity that players are grouped by into bins with round ends, if the quantity has many
//! different values.

use serde::{Deserialize, Serialize};

use super::sums::MAX_GROUP_KEYS;

/// The bins' edges are chosen from the values of about this many players at most. That is enough
/// for about 65 players to lie in the outermost 0.1% (`OPEN_BIN_SHARE`) at each end.
pub(crate) const FITTED_PLAYERS: u64 = 1 << 16;

// We chose the next three limits by judgement, to keep a table of groups easy to read.
/// If the quantity that players are grouped by has at most this many different values, each value
/// is its own group and no bins are made.
const MAX_VALUES_WITHOUT_BINS: usize = 25;
const MAX_BINS: f64 = 20.0;
/// This share of the lowest values, and of the highest, may fall into an open-ended bin, so that a
/// long tail does not widen all the other bins.
const OPEN_BIN_SHARE: f64 = 0.001;

/// Values of this magnitude or more are ignored when the bins' edges are chosen, so that the
/// distance between two values cannot overflow.
const MAX_FITTED_MAGNITUDE: f64 = 1e100;

/// For each of the two quantities that players can be grouped by: its bins, or `None` if each of
/// its values is its own group.
pub(crate) type KeyBins = [Option<Bins>; MAX_GROUP_KEYS];

/// Bins of equal width: bin `i` holds the values from `i * width` up to, but not including, `(i +
/// 1) * width`. One open-ended bin holds all the values below bin `first`, and another all those
/// above bin `last`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bins {
    width: f64,
    first: f64,
    last: f64,
    /// Whether all the values that the bins were fitted to are whole numbers.
    pub are_whole: bool,
}

impl Bins {
    /// Chooses about 20 bins or fewer, of a round width, to cover `values`. Returns `None` if there
    /// are so few different values that they need no bins.
    pub(super) fn fit(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values
            .filter(|value| value.abs() < MAX_FITTED_MAGNITUDE)
            .collect();
        values.sort_unstable_by(f64::total_cmp);
        if values.chunk_by(f64::eq).count() <= MAX_VALUES_WITHOUT_BINS {
            return None;
        }
        let mut tail = (values.len() as f64 * OPEN_BIN_SHARE) as usize;
        if values[tail] == values[values.len() - 1 - tail] {
            tail = 0;
        }
        let low = values[tail];
        let high = values[values.len() - 1 - tail];
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let narrowest = if are_whole { 1.0 } else { 1e-9 };
        let width = round_width(f64::max((high - low) / MAX_BINS, narrowest));
        let first = normalise_float(low / width).floor();
        let last = normalise_float(high / width).floor();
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
        normalise_float(value / self.width)
            .floor()
            .max(self.first - 1.0)
            .min(self.last + 1.0)
    }

    /// The midpoint of bin number `bin`, for placing the bin on a chart's axis. An open-ended bin
    /// is taken to be as wide as the others.
    pub fn midpoint(&self, bin: f64) -> f64 {
        normalise_float((bin + 0.5) * self.width - if self.are_whole { 0.5 } else { 0.0 })
    }

    /// Where a bin starts, and where the next one starts. An open end is infinite.
    pub fn bounds(&self, bin: f64) -> [f64; 2] {
        let start = if bin < self.first {
            f64::NEG_INFINITY
        } else {
            normalise_float(bin * self.width)
        };
        let next = if bin > self.last {
            f64::INFINITY
        } else {
            normalise_float((bin + 1.0) * self.width)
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

/// Normalises `value`, so that numbers which the strategy language treats as equal have the same
/// bits. It rounds to nine decimals, turns -0 into 0, and turns every NaN into the same NaN.
pub(super) fn normalise_float(value: f64) -> f64 {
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
