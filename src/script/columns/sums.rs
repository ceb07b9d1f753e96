//! A sum of a few terms, worked out in sixteen bits with a bound on its error.

use super::coded::Coded;
use super::ops::{Bar, Op, TabledTerm};
use super::registers::{Register, ZERO};
use super::steps::Steps;
use super::truth::Truth;
use crate::script::TOLERANCE;
use crate::vector::ByteTable;

/// With a coarser scale than this, rounding would leave too many games in doubt.
const COARSEST: f64 = 256.0;
/// The finest scale is 2 to this power, at which a step is still far above the tolerance.
const FINEST: i32 = 24;

#[derive(Clone, Default)]
pub(super) struct Sum {
    /// Each with another code.
    coded: Vec<Coded>,
    scaled: Vec<Scaled>,
    /// How far the plain evaluator's rounding can have moved it.
    noise: f64,
}

#[derive(Clone)]
struct Scaled {
    shorts: Register,
    weight: f64,
    most: u16,
    /// How far the sixteen bits can be from the value, in their own units.
    error: f64,
}

impl Sum {
    pub fn of_coded(coded: &Coded) -> Option<Self> {
        let is_finite = coded.values.iter().all(|value| value.is_finite());
        is_finite
            .then(|| Self {
                coded: vec![coded.clone()],
                ..Self::default()
            })?
            .times(1.0)
    }

    pub fn of_scaled(shorts: Register, unit: f64, most: u16, error: f64) -> Self {
        Self {
            scaled: vec![Scaled {
                shorts,
                weight: unit,
                most,
                error,
            }],
            ..Self::default()
        }
    }

    pub fn plus(mut self, other: Self) -> Option<Self> {
        self.noise += other.noise + 2.0 * f64::EPSILON * (self.size() + other.size());
        self.scaled.extend(other.scaled);
        for term in other.coded {
            let merged = |(index, own)| Some((index, Coded::zip([own, &term], |[a, b]| a + b)?));
            match self.coded.iter().enumerate().find_map(merged) {
                Some((index, both)) => self.coded[index] = both,
                None => self.coded.push(term),
            }
        }
        self.if_sound()
    }

    pub fn times(mut self, factor: f64) -> Option<Self> {
        self.noise = (self.noise + 4.0 * f64::EPSILON * self.size()) * factor.abs();
        self.coded
            .iter_mut()
            .for_each(|term| *term = term.map(|value| value * factor));
        self.scaled
            .iter_mut()
            .for_each(|term| term.weight *= factor);
        self.if_sound()
    }

    /// Huge, infinite and undefined numbers are left to floats.
    fn if_sound(self) -> Option<Self> {
        (self.noise < TOLERANCE / 8.0).then_some(self)
    }

    fn ranges(&self) -> impl Iterator<Item = [f64; 2]> {
        let coded = self
            .coded
            .iter()
            .map(|term| span(term.values.iter().copied()));
        let most = |term: &Scaled| f64::from(term.most) + term.error;
        coded.chain(
            self.scaled
                .iter()
                .map(move |term| span([0.0, term.weight * most(term)])),
        )
    }

    fn range(&self) -> [f64; 2] {
        self.ranges()
            .fold([0.0; 2], |[low, high], [own_low, own_high]| {
                [low + own_low, high + own_high]
            })
    }

    /// No term or partial sum is further from 0.
    fn size(&self) -> f64 {
        self.ranges()
            .map(|[low, high]| low.abs().max(high.abs()))
            .sum()
    }

    /// How far from the sum times `scale` its sixteen bits can be.
    fn error(&self, scale: f64) -> f64 {
        let rounding = |value: f64| (value * scale - (value * scale).round()).abs();
        let coded = self.coded.iter().map(|term| {
            term.values
                .iter()
                .copied()
                .map(rounding)
                .fold(0.0, f64::max)
        });
        let scaled = self.scaled.iter().map(|term| {
            let factor = term.weight * scale;
            (if factor.fract() == 0.0 { 0.0 } else { 1.5 }) + term.error * factor.abs()
        });
        coded.chain(scaled).sum::<f64>() + self.noise * scale
    }
}

fn span(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values
        .into_iter()
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| {
            [low.min(value), high.max(value)]
        })
}

/// Puts some sums into sixteen bits, as `sum * scale + zero`, strictly between 0 and 65,535.
pub(super) struct Ruler {
    scale: f64,
    zero: f64,
    /// The most that a reading is off; 0 if readings that differ are never within the tolerance,
    /// and equal ones are.
    error: f64,
}

impl Ruler {
    pub fn fit(sums: &[Sum]) -> Option<Self> {
        let [low, high] = span(sums.iter().flat_map(Sum::range));
        let scales = (0..=FINEST).rev().map(|power| 2f64.powi(power));
        let (scale, error) = scales
            .filter(|scale| (high - low) * scale < 65530.0)
            .map(|scale| {
                (
                    scale,
                    sums.iter().map(|sum| sum.error(scale)).fold(0.0, f64::max),
                )
            })
            .find(|(scale, error)| (high - low) * scale + 2.0 * error < 65530.0)?;
        let (zero, is_exact) = (
            (error - low * scale).ceil() + 1.0,
            error < TOLERANCE / 4.0 * scale,
        );
        let error = if is_exact {
            0.0
        } else {
            error + TOLERANCE * scale
        };
        (is_exact || scale >= COARSEST).then_some(Self { scale, zero, error })
    }

    /// Two readings that are at least this far apart compare as their sums do.
    pub fn margin(&self) -> u16 {
        (2.0 * self.error) as u16 + u16::from(!self.is_exact())
    }

    fn is_exact(&self) -> bool {
        self.error == 0.0
    }
}

impl Steps {
    pub fn measure(&mut self, sum: &Sum, ruler: &Ruler, bar: Option<Bar>) -> Register {
        // Terms wrap on the way, since the whole is known to fit.
        let wrapped = |number: f64| number.round() as i64 as u16;
        let (mut total, mut times) = (ZERO, 1);
        for term in &sum.scaled {
            let factor = (term.weight * ruler.scale * 65536.0).round() as i64;
            match (
                sum.scaled.len(),
                total,
                (factor >> 16) as u16,
                factor as u16,
            ) {
                (1, _, whole, 0) => (total, times) = (term.shorts, whole),
                (_, ZERO, 1, 0) => total = term.shorts,
                (.., whole, fraction) => {
                    total = self.add(Op::AddScaled { whole, fraction }, [total, term.shorts])
                }
            }
        }
        let nothing = [Coded::constant(0.0)];
        let entry = |(index, term): (usize, &Coded)| {
            let zero = if index == 0 { wrapped(ruler.zero) } else { 0 };
            let entries = || {
                term.values
                    .iter()
                    .map(|value| wrapped(value * ruler.scale).wrapping_add(zero))
            };
            let tables =
                [0, 1].map(|byte| ByteTable::new(entries().map(|entry| entry.to_le_bytes()[byte])));
            TabledTerm {
                code: term.code,
                tables: tables.into(),
            }
        };
        let entries = if sum.coded.is_empty() {
            &nothing[..]
        } else {
            &sum.coded
        }
        .iter()
        .enumerate()
        .map(entry);
        let (own, shared): (Vec<_>, Vec<_>) =
            entries.partition(|entry| self.by_option.contains(&entry.code));
        if own.is_empty() || shared.is_empty() {
            return self.add(
                Op::AddEntries {
                    times,
                    entries: [own, shared].concat(),
                    bar,
                },
                [total],
            );
        }
        // The terms that all options share are then added up only once.
        let shared = self.add(
            Op::AddEntries {
                times: 0,
                entries: shared,
                bar: None,
            },
            [],
        );
        self.add(
            Op::AddEntries {
                times,
                entries: own,
                bar,
            },
            [total, shared],
        )
    }

    /// Where the sum is above 0 by more than the tolerance.
    pub fn positive(&mut self, sum: Sum) -> Option<Truth> {
        let ruler = Ruler::fit(std::slice::from_ref(&sum))?;
        let slack = ruler.error.floor();
        let maybe = ruler.zero - slack - f64::from(!ruler.is_exact());
        let bar = Bar {
            maybe: maybe as u16,
            surely: (ruler.zero + slack) as u16,
        };
        Some(Truth::stored_in(self.measure(&sum, &ruler, Some(bar))))
    }
}
