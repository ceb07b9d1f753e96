//! Writes numbers and words as Python does.

/// No width or precision may be larger.
const WIDEST: usize = 1_000;

/// What follows the colon in an f-string: `[[fill]align][sign][0][width][,][.precision][style]`.
#[derive(Default, Clone, Copy)]
pub struct Format {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    pads_with_zeros: bool,
    width: usize,
    separator: Option<char>,
    precision: Option<usize>,
    style: Option<char>,
}

impl Format {
    pub fn parse(mut text: &str) -> Option<Self> {
        let mut format = Self::default();
        if text
            .chars()
            .nth(1)
            .is_some_and(|align| "<>^".contains(align))
        {
            format.fill = text.chars().next();
            text = &text[format.fill?.len_utf8()..];
        }
        format.align = take_one_of(&mut text, "<>^");
        format.sign = take_one_of(&mut text, "+- ");
        format.pads_with_zeros = take_one_of(&mut text, "0").is_some();
        format.width = take_number(&mut text).unwrap_or(0);
        format.separator = take_one_of(&mut text, ",_");
        if take_one_of(&mut text, ".").is_some() {
            format.precision = Some(take_number(&mut text)?);
        }
        format.style = take_one_of(&mut text, "bdefgsx%");
        let is_plain = format.separator.is_none()
            || !format.pads_with_zeros && !matches!(format.style, Some('b' | 'x'));
        (text.is_empty() && is_plain).then_some(format)
    }

    /// Each of these gives `None` if the format is not for such a value.
    pub fn word(self, word: &str) -> Option<String> {
        let is_for_words = matches!(self.style, None | Some('s'))
            && self.sign.is_none()
            && self.separator.is_none();
        let shown: String = word
            .chars()
            .take(self.precision.unwrap_or(usize::MAX))
            .collect();
        is_for_words.then(|| self.padded(&shown, '<'))
    }

    pub fn whole(self, number: i64) -> Option<String> {
        let size = number.unsigned_abs();
        let digits = match (self.style, self.precision) {
            (None | Some('d'), None) => size.to_string(),
            (Some('b'), None) => format!("{size:b}"),
            (Some('x'), None) => format!("{size:x}"),
            (Some('e' | 'f' | 'g' | '%'), _) => return self.float(number as f64),
            _ => return None,
        };
        Some(self.signed(number < 0, &digits))
    }

    pub fn float(self, number: f64) -> Option<String> {
        let size = number.abs();
        let precision = self.precision.unwrap_or(6);
        let mut digits = match self.style {
            Some('b' | 'd' | 's' | 'x') => return None,
            _ if size.is_nan() => "nan".into(),
            _ if size.is_infinite() => "inf".into(),
            Some('f') => format!("{size:.precision$}"),
            Some('%') => format!("{:.precision$}", size * 100.0),
            Some('e') => with_python_exponent(&format!("{size:.precision$e}")),
            Some(_) => significant_digits(size, precision.max(1), false),
            None if self.precision.is_some() => significant_digits(size, precision.max(1), true),
            None if size == 0.0 || (1e-4..1e16).contains(&size) => with_point(size.to_string()),
            None => with_python_exponent(&format!("{size:e}")),
        };
        digits.extend(self.style.filter(|&style| style == '%'));
        Some(self.signed(number.is_sign_negative() && !number.is_nan(), &digits))
    }

    fn signed(self, is_negative: bool, digits: &str) -> String {
        let mut text = String::new();
        text.extend(if is_negative {
            Some('-')
        } else {
            self.sign.filter(|&sign| sign != '-')
        });
        if self.pads_with_zeros && self.align.is_none() {
            text += &"0".repeat(self.width.saturating_sub(text.len() + digits.len()));
        }
        let whole_digits = digits.bytes().take_while(u8::is_ascii_digit).count();
        for (position, digit) in digits.chars().enumerate() {
            if (1..whole_digits).contains(&position) && (whole_digits - position) % 3 == 0 {
                text.extend(self.separator);
            }
            text.push(digit);
        }
        self.padded(&text, '>')
    }

    fn padded(self, text: &str, usual_align: char) -> String {
        let missing = self.width.saturating_sub(text.chars().count());
        let before = match self.align.unwrap_or(usual_align) {
            '<' => 0,
            '^' => missing / 2,
            _ => missing,
        };
        let usual_fill = if self.pads_with_zeros { '0' } else { ' ' };
        let fill = self.fill.unwrap_or(usual_fill).to_string();
        format!(
            "{}{text}{}",
            fill.repeat(before),
            fill.repeat(missing - before)
        )
    }
}

fn take_one_of(text: &mut &str, letters: &str) -> Option<char> {
    let letter = text
        .chars()
        .next()
        .filter(|&letter| letters.contains(letter))?;
    *text = &text[letter.len_utf8()..];
    Some(letter)
}

fn take_number(text: &mut &str) -> Option<usize> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let number = digits.parse().ok().filter(|&number| number <= WIDEST)?;
    *text = rest;
    Some(number)
}

fn split_exponent(scientific: &str) -> (&str, i32) {
    let (mantissa, exponent) = scientific.split_once('e').expect("Rust wrote the number");
    (mantissa, exponent.parse().expect("Rust wrote the number"))
}

/// Python gives an exponent a sign and at least two digits.
fn with_python_exponent(scientific: &str) -> String {
    let (mantissa, exponent) = split_exponent(scientific);
    format!("{mantissa}e{exponent:+03}")
}

fn with_point(digits: String) -> String {
    if digits.contains('.') {
        digits
    } else {
        digits + ".0"
    }
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    }
}

/// The style `g`. With `keeps_point` it is the style of a precision alone.
fn significant_digits(size: f64, count: usize, keeps_point: bool) -> String {
    let scientific = format!("{size:.0$e}", count - 1);
    let (mantissa, exponent) = split_exponent(&scientific);
    if exponent < -4 || exponent >= count as i32 - i32::from(keeps_point) && size != 0.0 {
        return format!("{}e{exponent:+03}", without_trailing_zeros(mantissa));
    }
    let fixed = format!("{size:.0$}", (count as i32 - 1 - exponent) as usize);
    let digits = without_trailing_zeros(&fixed).to_string();
    if keeps_point {
        with_point(digits)
    } else {
        digits
    }
}

/// Python's `repr` of a word.
pub fn quoted(word: &str) -> String {
    let quote = if word.contains('\'') && !word.contains('"') {
        '"'
    } else {
        '\''
    };
    let mut text = String::from(quote);
    for letter in word.chars() {
        match letter {
            '\\' | '\n' | '\r' | '\t' => text.extend(letter.escape_default()),
            _ if letter == quote => text.extend(['\\', quote]),
            _ if letter.is_control() => text += &format!("\\x{:02x}", u32::from(letter)),
            _ => text.push(letter),
        }
    }
    text.push(quote);
    text
}

/// What the method `upper`, `lower`, `title` or `capitalize` of a word gives.
pub fn in_case(word: &str, method: &str) -> String {
    let mut text = String::new();
    let mut follows_letter = false;
    for letter in word.chars() {
        let is_upper = match method {
            "title" => !follows_letter,
            "capitalize" => text.is_empty(),
            _ => method == "upper",
        };
        if is_upper {
            text.extend(letter.to_uppercase());
        } else {
            text.extend(letter.to_lowercase());
        }
        follows_letter = letter.is_alphabetic();
    }
    text
}
