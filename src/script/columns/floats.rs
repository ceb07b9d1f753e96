//! The steps on 64-bit floats: the vector twins of the plain evaluator's operators.

use fearless_simd::prelude::{Bytes as _, Select, SimdBase, SimdFloat, SimdMask};
use fearless_simd::{Simd, f64x8, mask64x8};

use super::ops::{Op, Step};
use super::registers::{FLOAT_LINES, Register};
use crate::script::{Binary, TOLERANCE, Unary};
use crate::vector::{Bytes, CacheLine, Mask, SLOTS, apart, mask, members};

const PER_LINE: usize = SLOTS / FLOAT_LINES;

/// A register of floats, set to 0.
#[inline(always)]
pub(super) fn cleared(lines: &mut [CacheLine], register: Register) -> &mut [f64] {
    let numbers = bytemuck::cast_slice_mut(&mut lines[register..][..FLOAT_LINES]);
    numbers.fill(0.0);
    numbers
}

/// Only the lines that hold `undecided` games are worked out. A select or a raise takes those in
/// which its truth `holds`.
#[inline(always)]
pub(super) fn compute<S: Simd>(
    simd: S,
    step: &Step,
    [undecided, holds]: [Mask<S>; 2],
    lines: &mut [CacheLine],
) {
    let games = [undecided.to_bitmask(), holds.to_bitmask()];
    apart(
        simd,
        #[inline(always)]
        || compute_inline(simd, step, games, lines),
    );
}

#[inline(always)]
fn compute_inline<S: Simd>(
    simd: S,
    &Step {
        ref op,
        to,
        from: [first, second],
    }: &Step,
    [undecided, games]: [u64; 2],
    lines: &mut [CacheLine],
) {
    let needed = (0..FLOAT_LINES).filter(|line| (undecided >> (line * PER_LINE)) as u8 != 0);
    // Evaluates `$value` for each line of the operands.
    macro_rules! each_line {
        (|$a:ident, $b:ident, $games:ident| $value:expr) => {
            for line in needed {
                let ($a, $b) = (
                    load(simd, &lines[first + line]),
                    load(simd, &lines[second + line]),
                );
                let $games = mask64x8::from_bitmask(simd, games >> (line * PER_LINE));
                $value
                    .bitcast::<Bytes<S>>()
                    .store_array(&mut lines[to + line].0);
            }
        };
        (|$a:ident, $b:ident| $holds:expr) => {{
            let mut holds = 0;
            for line in needed {
                let ($a, $b) = (
                    load(simd, &lines[first + line]),
                    load(simd, &lines[second + line]),
                );
                holds |= $holds.to_bitmask() << (line * PER_LINE);
            }
            mask(simd, holds)
                .to_vector()
                .bitcast::<Bytes<S>>()
                .store_array(&mut lines[to].0);
        }};
    }
    match *op {
        Op::Fill(bits) => cleared(lines, to).fill(f64::from_bits(bits)),
        Op::Decode(ref values) => {
            let (CacheLine(codes), numbers) = (lines[first], cleared(lines, to));
            members(undecided).for_each(|slot| {
                numbers[slot] = f64::from_bits(values[usize::from(codes[slot % SLOTS])])
            });
        }
        Op::Widen(unit) => {
            let [even, odd]: [[u16; SLOTS / 2]; 2] =
                bytemuck::cast([lines[first], lines[first + 1]]);
            for (pair, (even, odd)) in cleared(lines, to)
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(even.into_iter().zip(odd))
            {
                *pair = [
                    f64::from(even) * f64::from_bits(unit),
                    f64::from(odd) * f64::from_bits(unit),
                ];
            }
        }
        Op::Unary(Unary::Abs) => each_line!(|a, _b, _games| a.abs()),
        Op::Unary(Unary::Negate) => each_line!(|a, _b, _games| -a),
        Op::Unary(Unary::Not) => each_line!(|a, _b, _games| f64x8::splat(simd, 1.0) - a),
        Op::Arithmetic(Binary::Add) => each_line!(|a, b, _games| a + b),
        Op::Arithmetic(Binary::Subtract) => each_line!(|a, b, _games| a - b),
        Op::Arithmetic(Binary::Multiply) => each_line!(|a, b, _games| a * b),
        Op::Arithmetic(Binary::Divide) => each_line!(|a, b, _games| a / b),
        Op::Arithmetic(Binary::Min) => {
            each_line!(|a, b, _games| (b.simd_lt(a) | a.is_nan()).select(b, a))
        }
        Op::Arithmetic(_) => each_line!(|a, b, _games| (b.simd_gt(a) | a.is_nan()).select(b, a)),
        Op::SelectFloat(_) => each_line!(|a, b, games| games.select(a, b)),
        Op::RaiseFloat(..) => each_line!(|a, b, games| (games & b.simd_gt(a)).select(b, a)),
        Op::Compare(Binary::Greater) => each_line!(|a, b| (a - b).simd_gt(TOLERANCE)),
        Op::Compare(Binary::Less) => each_line!(|a, b| (b - a).simd_gt(TOLERANCE)),
        Op::Compare(Binary::AtMost) => each_line!(|a, b| at_most(a, b)),
        Op::Compare(Binary::AtLeast) => each_line!(|a, b| at_most(b, a)),
        Op::Compare(Binary::Equal) => each_line!(|a, b| at_most(a, b) & at_most(b, a)),
        Op::Compare(_) => each_line!(|a, b| !(at_most(a, b) & at_most(b, a))),
        _ => unreachable!("the step takes no floats"),
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &CacheLine) -> f64x8<S> {
    Bytes::load_array_ref(simd, &line.0).bitcast()
}

#[inline(always)]
fn at_most<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> mask64x8<S> {
    a.simd_le(b) | (a - b).simd_le(TOLERANCE)
}
