//! The parts of the library that are written in Rust: text, and the rarer arithmetic of floats.

use super::format::{self, Format};
use super::words::{Words, check_text_size};
use crate::error::{Error, Result};
use crate::python::interface::Scalar;

/// Defines [`Routine`], with the name under which the library imports each from `_intrinsics`.
macro_rules! routines {
    ($($variant:ident $name:literal,)*) => {
        /// `library/_intrinsics.pyi` describes each.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Routine { $($variant),* }

        impl Routine {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

routines! {
    FloatPower "float_power",
    FloatRemainder "float_remainder",
    RoundToDigits "round_to_digits",
    DivideLarge "divide_large",
    WordLength "word_length",
    WordLetter "word_letter",
    WordOrder "word_order",
    WordContains "word_contains",
    WordStartsWith "word_starts_with",
    WordEndsWith "word_ends_with",
    BeginPrint "begin_print",
    EndPrint "end_print",
    BeginText "begin_text",
    AddText "add_text",
    EndText "end_text",
    FormatWhole "format_whole",
    FormatFloat "format_float",
    FormatWord "format_word",
    QuoteWord "quote_word",
    ChangeCase "change_case",
    ReplaceText "replace_text",
}

impl Routine {
    pub(super) fn run(self, words: &mut Words<'_>, arguments: [i64; 8]) -> Result<Scalar> {
        let [first, second, third, ..] = arguments;
        let first_float = f64::from_bits(first.cast_unsigned());
        let second_float = f64::from_bits(second.cast_unsigned());
        let float = match self {
            Self::FloatPower => first_float.powf(second_float),
            Self::FloatRemainder => first_float % second_float,
            Self::RoundToDigits => round_to_digits(first_float, second),
            Self::DivideLarge => divide_large(first, second),
            _ => {
                return self
                    .run_on_words(words, [first, second, third])
                    .map(Scalar::Whole);
            }
        };
        Ok(Scalar::Float(float))
    }

    fn run_on_words(self, words: &mut Words<'_>, [first, second, third]: [i64; 3]) -> Result<i64> {
        let text = match self {
            Self::WordLength => return Ok(words.text(first).chars().count() as i64),
            Self::WordOrder => return Ok(words.text(first).cmp(words.text(second)) as i64),
            Self::WordContains => return Ok(words.text(first).contains(words.text(second)).into()),
            Self::WordStartsWith => {
                return Ok(words.text(first).starts_with(words.text(second)).into());
            }
            Self::WordEndsWith => {
                return Ok(words.text(first).ends_with(words.text(second)).into());
            }
            Self::BeginText => return Ok(words.begin_text()),
            Self::AddText => return words.add_text(first).map(|()| 0),
            Self::EndText => return words.end_text(first),
            Self::BeginPrint => {
                words.begin_print();
                return Ok(0);
            }
            Self::EndPrint => {
                words.end_print();
                return Ok(0);
            }
            Self::WordLetter => {
                let letter = words.text(first).chars().nth(second as usize);
                return words.word(letter.unwrap_or_default().encode_utf8(&mut [0; 4]));
            }
            Self::FormatWhole => formatted(words.text(second), |format| format.whole(first))?,
            Self::FormatFloat => {
                let float = f64::from_bits(first.cast_unsigned());
                formatted(words.text(second), |format| format.float(float))?
            }
            Self::FormatWord => {
                formatted(words.text(second), |format| format.word(words.text(first)))?
            }
            Self::QuoteWord => format::quoted(words.text(first)),
            Self::ChangeCase => format::in_case(words.text(first), words.text(second)),
            Self::ReplaceText => {
                let [text, old, new] = [first, second, third].map(|word| words.text(word));
                check_text_size(text.matches(old).count() * new.len())?;
                text.replace(old, new)
            }
            _ => unreachable!("{self:?} gives a float"),
        };
        words.word(&text)
    }
}

fn formatted(format: &str, write: impl FnOnce(Format) -> Option<String>) -> Result<String> {
    let text = Format::parse(format).and_then(write);
    text.ok_or_else(|| Error::input(format!("the format `:{format}` does not fit this value")))
}

/// Python rounds the exact decimal value of a float, and so does Rust's formatting.
fn round_to_digits(number: f64, digits: i64) -> f64 {
    // No float has a digit that matters further from the point than this.
    const MOST_DIGITS: i64 = 330;
    if !number.is_finite() || digits > MOST_DIGITS {
        return number;
    }
    if digits >= 0 {
        return parsed(&format!("{number:.0$}", digits as usize));
    }
    let places = -digits.max(-MOST_DIGITS);
    let whole_digits = format!("{:.0}", number.abs().trunc()).len() as i64;
    match usize::try_from(whole_digits - places - 1) {
        Ok(later_digits) => parsed(&format!("{number:.later_digits$e}")),
        Err(_) if number.abs() > parsed(&format!("0.5e{places}")) => {
            parsed(&format!("1e{places}")).copysign(number)
        }
        Err(_) => 0.0_f64.copysign(number),
    }
}

fn parsed(number: &str) -> f64 {
    number.parse().expect("Rust wrote the number")
}

/// The float nearest to the exact quotient, for whole numbers that floats cannot hold.
fn divide_large(dividend: i64, divisor: i64) -> f64 {
    let shift = u128::from(dividend.unsigned_abs()).leading_zeros().min(127);
    let scaled = u128::from(dividend.unsigned_abs()) << shift;
    let size = u128::from(divisor.unsigned_abs());
    // The quotient has at least 64 bits. Its lowest marks a remainder, so that it rounds rightly.
    let quotient = (scaled / size) | u128::from(scaled % size != 0);
    let magnitude = quotient as f64 / (1_u128 << shift) as f64;
    if (dividend < 0) == (divisor < 0) {
        magnitude
    } else {
        -magnitude
    }
}
