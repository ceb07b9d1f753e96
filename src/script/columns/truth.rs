//! Conditions. They take no step of their own: whichever step needs one tests the codes itself.

use super::registers::{Register, ZERO};

/// Whether `code - minus - shift` is at most `top`, as a signed byte. Any run of codes can be
/// shifted to the bottom so, and then takes one comparison.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Test {
    pub code: Register,
    pub minus: Register,
    pub shift: u8,
    /// Below 127.
    pub top: i8,
}

/// Whether all the tests hold, or with `is_negated` whether one fails.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Truth {
    pub tests: Vec<Test>,
    pub is_negated: bool,
}

impl Truth {
    pub const ALWAYS: Self = Self {
        tests: Vec::new(),
        is_negated: false,
    };

    /// Where `code` is at most `span` above `low`, wrapping. That must leave some byte out.
    pub fn within(code: Register, low: u8, span: u8) -> Self {
        Self {
            tests: vec![Test {
                code,
                minus: ZERO,
                shift: low ^ 0x80,
                top: i8::MIN.wrapping_add_unsigned(span),
            }],
            is_negated: false,
        }
    }

    /// For a `code` below 128, and a `least` of 128 at most.
    pub fn at_least(code: Register, least: Register) -> Self {
        Self {
            tests: vec![Test {
                code,
                minus: least,
                shift: 0x80,
                top: -1,
            }],
            is_negated: false,
        }
    }

    /// Where a register that holds 0 or 255 holds 255.
    pub fn stored_in(register: Register) -> Self {
        Self::within(register, u8::MAX, 0)
    }

    pub fn negated(mut self) -> Self {
        match &mut self.tests[..] {
            [Test { shift, top, .. }] => {
                (*shift, *top) = (shift.wrapping_add_signed(*top + 1) ^ 0x80, -2 - *top)
            }
            _ => self.is_negated ^= true,
        }
        self
    }

    pub fn operands(&mut self) -> impl Iterator<Item = &mut Register> {
        self.tests
            .iter_mut()
            .flat_map(|Test { code, minus, .. }| [code, minus])
    }
}
