//! Small pieces of syntax that arguments and files share.

use std::ops::Range;

use crate::error::{Error, Result};

/// The most games that one job may play. We chose a number larger than anyone would wait for.
pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;

/// Reads a number of games: `1000000`, `1M`, `250k`, `1e6` or `1_000_000`.
pub(crate) fn parse_games(text: &str) -> Result<u64> {
    const SUFFIXES: [(char, i32); 5] = [('k', 3), ('m', 6), ('g', 9), ('b', 9), ('t', 12)];
    const GAME_COUNT_SYNTAX_HELP: &str =
        "write it as `1000000`, `1M`, `250k`, `1e6` or `1_000_000`";
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    if plain
        .split_once('.')
        .is_some_and(|(_, rest)| rest.starts_with("000") && rest.parse::<u64>().is_ok())
    {
        return Err(Error::input(format!(
            "the point in `{text}` could mark thousands or decimals"
        ))
        .help(GAME_COUNT_SYNTAX_HELP));
    }
    // Rewrite `1.1m` as `1.1e6` before parsing, because multiplying 1.1 by a million is not exact.
    let scaled = SUFFIXES.iter().find_map(|(suffix, power)| {
        Some(format!("{}e{power}", plain.strip_suffix(*suffix)?.trim()))
    });
    let count = scaled
        .unwrap_or(plain)
        .parse::<f64>()
        .ok()
        .filter(|_| text.contains(|c: char| c.is_ascii_digit()));
    match count {
        Some(count) if count > MAX_GAMES as f64 => Err(Error::input(format!(
            "{text} games is more than the limit of 10^12"
        ))),
        Some(count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as u64),
        Some(_) => Err(Error::input(format!(
            "the number of games must be a whole number from 1, not {text}"
        ))
        .help(GAME_COUNT_SYNTAX_HELP)),
        None => {
            Err(Error::input(format!("`{text}` is not a number of games"))
                .help(GAME_COUNT_SYNTAX_HELP))
        }
    }
}

/// Reads a finite number. `30%` is 0.3.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let (digits, divisor) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
    digits
        .parse::<f64>()
        .ok()
        .filter(|value| value.is_finite())
        .map(|value| value / divisor)
}

/// Splits the part of a range after `..`, which is `HIGH` or `HIGH:STEP`, into HIGH and STEP.
pub(super) fn split_step(text: &str) -> (&str, Option<&str>) {
    text.split_once(':')
        .map_or((text, None), |(high, step)| (high, Some(step)))
}

/// The parts of `text` between commas that are not inside brackets or quotes.
pub(super) fn split_list(text: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut quote = None;
    let mut previous = ',';
    let mut chars = text.char_indices();
    while let Some((index, c)) = chars.next() {
        match (quote, c) {
            (Some('"'), '\\') => drop(chars.next()),
            (Some(open), _) => quote = (c != open).then_some(open),
            // A quote counts only at the start of an item, so that a word may hold an apostrophe.
            (None, '"' | '\'') if matches!(previous, ',' | '[') => quote = Some(c),
            (None, '[') => depth += 1,
            (None, ']') => depth = depth.saturating_sub(1),
            (None, ',') if depth == 0 => {
                parts.push(std::mem::replace(&mut start, index + 1)..index)
            }
            _ => {}
        }
        if !c.is_whitespace() {
            previous = c;
        }
    }
    parts.push(start..text.len());
    parts
}

/// A hint at why `text` failed to parse, if it contains a common slip such as curly quotes, a
/// decimal comma, an invisible space or a capitalised `True`.
pub(super) fn typo_hint(text: &str) -> Option<&'static str> {
    let has_decimal_comma = text
        .as_bytes()
        .windows(3)
        .any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
    let is_bare = !text.contains(['"', '\'', '[']);
    let has_curly_quotes = text.contains(['“', '”', '„'])
        || text.contains(['‘', '’', '«', '»']) && !text.contains('"');
    Some(if has_curly_quotes {
        "these are curly quotes; write straight ones (\")"
    } else if is_bare && has_decimal_comma {
        "a decimal comma? Write `0.5` for a half, `1000` for a thousand and `[1, 2]` for a list"
    } else if text.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{feff}']) {
        "there is a no-break or invisible space here; type an ordinary one"
    } else if text.contains(['−', '–']) && is_bare {
        "this is a dash; write a minus sign as `-`"
    } else if text.contains('\\') {
        "write paths with `/`: between double quotes a backslash starts an escape"
    } else if ["True", "TRUE", "False", "FALSE"]
        .iter()
        .any(|word| text.trim_end().ends_with(word))
    {
        "write `true` and `false` in small letters"
    } else {
        return None;
    })
}

/// The N of a name that has the form `seatN`.
pub(crate) fn seat_number(name: &str) -> Option<usize> {
    let digits = name.strip_prefix("seat")?;
    digits
        .parse()
        .ok()
        .filter(|number: &usize| number.to_string() == digits)
}
