//! The vector twins of the operators and of ranking.

use fearless_simd::prelude::{Select, SimdBase, SimdFloat, SimdMask};
use fearless_simd::{Simd, f64x8, mask64x8};

use super::{Candidate, MAX_OPTIONS, Numbers, Operand, Step};
use crate::script::{Binary, TOLERANCE, Unary};
use crate::vector::SLOTS;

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
        let mut result = 0;
        for vector in 0..VECTORS {
            let ($a, $b) = ($a[vector], $b[vector]);
            result |= $value.to_bitmask() << (vector * PER_VECTOR);
        }
        result
    }};
}

#[inline(always)]
pub(super) fn compute<S: Simd>(simd: S, step: &Step, columns: &mut [Numbers], truths: &mut [u64]) {
    match *step {
        Step::Input(_) | Step::Read(..) => {}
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
    let mut best = [f64x8::splat(simd, f64::NEG_INFINITY); VECTORS];
    for is_second_pass in [false, true] {
        for &Candidate { option, ranked_by: (column, is_negated), .. } in candidates {
            let mut scores = load(simd, columns, Operand::Column(column));
            for score in &mut scores {
                *score *= if is_negated { -1.0 } else { 1.0 };
            }
            if is_second_pass {
                eligible[option] &= each_vector!(best, scores => truth at_most(best, scores));
                continue;
            }
            for vector in 0..VECTORS {
                let is_better = part(simd, eligible[option], vector) & scores[vector].simd_gt(best[vector]);
                best[vector] = is_better.select(scores[vector], best[vector]);
            }
        }
    }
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
        Operand::Column(column) => {
            let mut vectors = [f64x8::splat(simd, 0.0); VECTORS];
            for (vector, numbers) in vectors.iter_mut().zip(columns[column].0.chunks_exact(PER_VECTOR)) {
                *vector = f64x8::from_slice(simd, numbers);
            }
            vectors
        }
    }
}

#[inline(always)]
fn store<S: Simd>(vectors: Vectors<S>, numbers: &mut Numbers) {
    for (vector, numbers) in vectors.iter().zip(numbers.0.chunks_exact_mut(PER_VECTOR)) {
        vector.store_slice(numbers);
    }
}
