//! A sum of floating-point numbers that does not depend on their order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The bits that an `f64` stores of its mantissa, after the leading 1.
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// An `f64` equals its mantissa, read as an integer, times `2^(stored exponent - EXPONENT_BIAS)`.
const EXPONENT_BIAS: i32 = 1075;
/// Numbers whose binary exponents lie in one range of this size are summed in one `i128`, called a
/// bucket. A number then takes up to 85 of the bucket's 127 bits, which leaves room to add 2^42
/// numbers: more than a job has deals.
const EXPONENTS_PER_BUCKET: u32 = 32;

// Finite numbers are summed in buckets 0 to 63. The next three buckets count how many values were
// infinity, minus infinity and NaN.
const INFINITY_BUCKET: u32 = 64;
const MINUS_INFINITY_BUCKET: u32 = 65;
const NAN_BUCKET: u32 = 66;

// `ExactSum::add_all` puts whole numbers in this bucket, shifted left by this many bits to make up
// for the bucket's unit. Numbers below the limit then take up to 81 bits.
const WHOLES_BUCKET: u32 = EXPONENT_BIAS as u32 / EXPONENTS_PER_BUCKET;
const WHOLES_SHIFT: u32 = EXPONENT_BIAS as u32 % EXPONENTS_PER_BUCKET;
const WHOLES_LIMIT: f64 = (1u64 << 62) as f64;

/// Adds numbers without rounding them. Numbers of about the same size share a bucket, in which
/// their mantissas are added as integers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::stats) struct ExactSum(BTreeMap<u32, i128>);

impl ExactSum {
    pub fn add(&mut self, value: f64) {
        let (bucket, amount) = match value {
            0.0 => return,
            f64::INFINITY => (INFINITY_BUCKET, 1),
            f64::NEG_INFINITY => (MINUS_INFINITY_BUCKET, 1),
            _ if value.is_nan() => (NAN_BUCKET, 1),
            _ => bucket_and_amount(value),
        };
        *self.0.entry(bucket).or_default() += amount;
    }

    /// Adds many numbers, and is far quicker than [`Self::add`] for those that are whole.
    pub fn add_all(&mut self, values: impl Iterator<Item = f64>) {
        let mut wholes = 0;
        for value in values {
            let whole = value as i64;
            if whole as f64 == value && value.abs() < WHOLES_LIMIT {
                wholes += i128::from(whole);
            } else {
                self.add(value);
            }
        }
        *self.0.entry(WHOLES_BUCKET).or_default() += wholes << WHOLES_SHIFT;
    }

    pub fn merge(&mut self, other: &Self) {
        for (&bucket, amount) in &other.0 {
            *self.0.entry(bucket).or_default() += amount;
        }
    }

    /// The sum, rounded to an `f64`. Numbers smaller than about 1e-288 count as 0.
    pub fn value(&self) -> f64 {
        let mut sum = 0.0;
        for (&bucket, &amount) in &self.0 {
            let worth = match bucket {
                INFINITY_BUCKET => f64::INFINITY,
                MINUS_INFINITY_BUCKET => f64::NEG_INFINITY,
                NAN_BUCKET.. => f64::NAN,
                _ => 2f64.powi((bucket * EXPONENTS_PER_BUCKET) as i32 - EXPONENT_BIAS),
            };
            sum += amount as f64 * worth;
        }
        sum
    }
}

fn bucket_and_amount(finite: f64) -> (u32, i128) {
    let bits = finite.abs().to_bits();
    let exponent = (bits >> FRACTION_BITS) as u32;
    let leading_one = 1 << FRACTION_BITS;
    let mantissa = leading_one + bits % leading_one;
    let amount = i128::from(mantissa) << (exponent % EXPONENTS_PER_BUCKET);
    (
        exponent / EXPONENTS_PER_BUCKET,
        if finite < 0.0 { -amount } else { amount },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum_of(values: &[f64]) -> ExactSum {
        let mut sum = ExactSum::default();
        for &value in values {
            sum.add(value);
        }
        sum
    }

    #[test]
    fn the_order_of_the_numbers_does_not_matter() {
        let mut sum = sum_of(&[1e200, 0.25, -3.0]);
        sum.merge(&sum_of(&[-1e200, 7.0]));
        assert_eq!(sum, sum_of(&[7.0, -3.0, -1e200, 0.25, 1e200]));
        assert_eq!(sum.value(), 4.25);
    }

    #[test]
    fn many_numbers_at_once_add_up_as_they_do_singly() {
        let values = [3.0, -8.0, 0.125, 5e18, -5e18, 4e15];
        let mut sum = ExactSum::default();
        sum.add_all(values.into_iter());
        assert_eq!(sum.value(), 4e15 - 5.0);
        sum.add_all([-4e15].into_iter());
        assert_eq!(sum.value(), -4.875);
    }

    #[test]
    fn infinities_add_up_as_floating_point_numbers_do() {
        assert_eq!(sum_of(&[1.0, f64::NEG_INFINITY]).value(), f64::NEG_INFINITY);
        assert!(sum_of(&[f64::INFINITY, f64::NEG_INFINITY]).value().is_nan());
        assert!(sum_of(&[f64::NAN, 1.0]).value().is_nan());
    }
}
