//! The vector twins of the operators and of ranking.

use fearless_simd::prelude::{MaskNarrow, Select, SimdBase, SimdFloat, SimdMask};
use fearless_simd::{Simd, f64x8, mask64x8};

use super::steps::{Candidate, MAX_OPTIONS, Numbers, Operand, Step};
use crate::script::{Binary, TOLERANCE, Unary};
use crate::vector::{Bytes, BytesExt, SLOTS};

const PER_VECTOR: usize = 8;
const VECTORS: usize = SLOTS / PER_VECTOR;

/// A column in registers.
type Vectors<S> = [f64x8<S>; VECTORS];

/// Evaluates `$value` for each vector of two columns.
macro_rules! each_vector {
    ($a:ident, $b:ident => number $value:expr) => {{
        let mut result = $a;
        for vector in 0..VECTORS {
            let ($a, $b) = ($a[vector], $b[vector]);
            result[vector] = $value;
        }
        result
    }};
    ($a:ident, $b:ident => truth $value:expr) => {{
        let mut result = [mask64x8::splat($a[0].simd, false); VECTORS];
        for vector in 0..VECTORS {
            let ($a, $b) = ($a[vector], $b[vector]);
            result[vector] = $value;
        }
        bit_set(result)
    }};
}

#[inline(always)]
pub(super) fn compute<S: Simd>(simd: S, step: &Step, columns: &mut [Numbers], truths: &mut [u64]) {
    match *step {
        Step::Input(_) | Step::Read(..) | Step::ReadTruth(..) | Step::Within { .. } | Step::Require(_) => {}
        Step::Fill(to, value) => columns[to].0.fill(value),
        Step::Unary(to, operator, from) => {
            let mut values = load(simd, columns, Operand::Column(from));
            for value in &mut values {
                *value = if operator == Unary::Abs { value.abs() } else { -*value };
            }
            store(values, &mut columns[to]);
        }
        Step::Arithmetic(to, operator, a, b) => {
            let (a, b) = (load(simd, columns, a), load(simd, columns, b));
            let values = match operator {
                Binary::Add => each_vector!(a, b => number a + b),
                Binary::Subtract => each_vector!(a, b => number a - b),
                Binary::Multiply => each_vector!(a, b => number a * b),
                Binary::Divide => each_vector!(a, b => number a / b),
                Binary::Min => each_vector!(a, b => number (b.simd_lt(a) | a.is_nan()).select(b, a)),
                _ => each_vector!(a, b => number (b.simd_gt(a) | a.is_nan()).select(b, a)),
            };
            store(values, &mut columns[to]);
        }
        Step::Compare(to, operator, a, b) => {
            let (a, b) = if matches!(operator, Binary::Less | Binary::AtLeast) { (b, a) } else { (a, b) };
            let (a, b) = (load(simd, columns, a), load(simd, columns, b));
            truths[to] = match operator {
                Binary::Greater | Binary::Less => each_vector!(a, b => truth (a - b).simd_gt(TOLERANCE)),
                Binary::AtMost | Binary::AtLeast => each_vector!(a, b => truth at_most(a, b)),
                _ => {
                    each_vector!(a, b => truth at_most(a, b) & at_most(b, a))
                        ^ if operator == Binary::Equal { 0 } else { u64::MAX }
                }
            };
        }
        Step::Logic(to, Binary::And) => truths[to] &= truths[to + 1],
        Step::Logic(to, _) => truths[to] |= truths[to + 1],
        Step::Not(to) => truths[to] = !truths[to],
        Step::Select(to, truth, a, b) => {
            let (mut a, b) = (load(simd, columns, a), load(simd, columns, b));
            for vector in 0..VECTORS {
                a[vector] = part(simd, truths[truth], vector).select(a[vector], b[vector]);
            }
            store(a, &mut columns[to]);
        }
    }
}

/// Keeps, of the eligible options, those that tie for the best score. NaN ties with nothing.
#[inline(always)]
pub(super) fn keep_best<S: Simd>(
    simd: S,
    candidates: &[Candidate],
    columns: &[Numbers],
    eligible: &mut [u64; MAX_OPTIONS],
) {
    let is_negated = candidates.first().is_some_and(|candidate| candidate.ranked_by.1);
    let mut best = [f64x8::splat(simd, if is_negated { f64::INFINITY } else { f64::NEG_INFINITY }); VECTORS];
    for &Candidate { option, ranked_by: (column, _), .. } in candidates {
        let (scores, games) = (load(simd, columns, Operand::Column(column)), eligible[option]);
        for vector in 0..VECTORS {
            let (score, best) = (scores[vector], &mut best[vector]);
            let is_better = if is_negated { score.simd_lt(*best) } else { score.simd_gt(*best) };
            *best = (part(simd, games, vector) & is_better).select(score, *best);
        }
    }
    for &Candidate { option, ranked_by: (column, _), .. } in candidates {
        let scores = load(simd, columns, Operand::Column(column));
        eligible[option] &= if is_negated {
            each_vector!(best, scores => truth at_most(scores, best))
        } else {
            each_vector!(best, scores => truth at_most(best, scores))
        };
    }
}

impl Numbers {
    pub const ZERO: Self = Self([0.0; SLOTS]);

    #[inline(always)]
    pub(super) fn set_bytes<S: Simd>(&mut self, bytes: Bytes<S>, scale: f64) {
        self.set_counts(&bytes.words());
        if scale != 1.0 {
            self.0.iter_mut().for_each(|number| *number /= scale);
        }
    }

    #[inline(always)]
    pub fn set_counts(&mut self, counts: &[u32; SLOTS]) {
        // Every processor converts signed words in one step.
        self.0.iter_mut().zip(counts).for_each(|(number, &count)| *number = f64::from(count as i32));
    }

    /// Takes the higher of the two in these `games`.
    #[inline(always)]
    pub fn raise_to<S: Simd>(&mut self, simd: S, other: &Self, games: u64) {
        let (mut own, other) = (vectors(simd, self), vectors(simd, other));
        for vector in 0..VECTORS {
            own[vector] = part(simd, games, vector).select(own[vector].max(other[vector]), own[vector]);
        }
        store(own, self);
    }
}

#[inline(always)]
fn bit_set<S: Simd>([a, b, c, d, e, f, g, h]: [mask64x8<S>; VECTORS]) -> u64 {
    a.narrow(b).narrow(c.narrow(d)).narrow(e.narrow(f).narrow(g.narrow(h))).to_bitmask()
}

#[inline(always)]
fn at_most<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> mask64x8<S> {
    a.simd_le(b) | (a - b).simd_le(TOLERANCE)
}

#[inline(always)]
fn part<S: Simd>(simd: S, truth: u64, vector: usize) -> mask64x8<S> {
    mask64x8::from_bitmask(simd, truth >> (vector * PER_VECTOR))
}

#[inline(always)]
fn load<S: Simd>(simd: S, columns: &[Numbers], operand: Operand) -> Vectors<S> {
    match operand {
        Operand::Constant(value) => [f64x8::splat(simd, value); VECTORS],
        Operand::Column(column) => vectors(simd, &columns[column]),
    }
}

#[inline(always)]
fn vectors<S: Simd>(simd: S, numbers: &Numbers) -> Vectors<S> {
    let mut vectors = [f64x8::splat(simd, 0.0); VECTORS];
    for (vector, numbers) in vectors.iter_mut().zip(numbers.0.chunks_exact(PER_VECTOR)) {
        *vector = f64x8::from_slice(simd, numbers);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: Vectors<S>, numbers: &mut Numbers) {
    for (vector, numbers) in vectors.iter().zip(numbers.0.chunks_exact_mut(PER_VECTOR)) {
        vector.store_slice(numbers);
    }
}
