//! Small pieces of text that every layer needs: safe to print, safe to paste, and in good English.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use std::fmt;

/// `text` with control characters spelled out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if steers_terminal(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

pub(crate) fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `1 game`, `250,000 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// `250,000`.
pub(crate) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    Vec::from_iter(
        digits
            .as_bytes()
            .rchunks(3)
            .rev()
            .map(String::from_utf8_lossy),
    )
    .join(",")
}

pub(crate) fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

/// `a, b and c`, or with another `conjunction`.
pub(crate) fn listed(parts: &[String], conjunction: &str) -> String {
    match parts {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => parts.concat(),
    }
}

/// `` `a`, `b` and `c` ``.
pub(crate) fn listed_names(
    names: impl IntoIterator<Item = impl fmt::Display>,
    conjunction: &str,
) -> String {
    listed(
        &names
            .into_iter()
            .map(|name| format!("`{name}`"))
            .collect::<Vec<_>>(),
        conjunction,
    )
}

/// A seed's digits, if it is too large for the programs that read every number as a float.
pub(crate) fn seed_text(seed: u64) -> Option<String> {
    (seed >= 1 << f64::MANTISSA_DIGITS).then(|| seed.to_string())
}

/// Arguments as one line that a POSIX shell reads back unchanged, and cmd.exe too where one quoting
/// serves both.
pub(crate) fn shell_join(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments
        .into_iter()
        .map(|argument| shell_quote(argument.as_ref()))
        .collect::<Vec<_>>()
        .join(" ")
}

fn shell_quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=.,/:%@".contains(c);
    // Between double quotes a POSIX shell still acts on these.
    let is_expanded =
        word.contains(['$', '`', '!']) || ["\\\\", "\\\""].iter().any(|pair| word.contains(pair));
    // cmd.exe ends its quoting at each `"`, escaped or not, and acts on these until the next.
    let mut exposed = word.split('"').skip(1).step_by(2);
    let suits_cmd = word.matches('"').count().is_multiple_of(2)
        && !exposed.any(|part| part.contains(['<', '>', '&', '|', '^']));
    if word.starts_with(|c| c != '=') && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(steers_terminal) {
        // `$'…'` spells control characters out, so the line is safe to print.
        let escape = |byte: u8| {
            if is_plain(byte.into()) {
                char::from(byte).into()
            } else {
                format!("\\{byte:03o}")
            }
        };
        format!("$'{}'", word.bytes().map(escape).collect::<String>())
    } else if suits_cmd && !is_expanded && !word.ends_with('\\') {
        format!("\"{}\"", word.replace('"', "\\\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Reads a number such as a seed or a game's number. Underscores may group its digits.
pub(crate) fn parse_whole(text: &str) -> Result<u64, &'static str> {
    text.replace('_', "")
        .parse()
        .map_err(|_| "expected a whole number from 0, below 2^64")
}

/// A copy of `name` that lasts as long as the program, for an interface that needs one. Each
/// different name is copied once, so use it only for the few names that a game itself has.
pub(crate) fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.get(name) {
        return known;
    }
    let copy = String::from(name).leak();
    names.insert(copy);
    copy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn double_quotes_are_used_wherever_both_shells_take_them() {
        for (word, quoted) in [
            ("a=25%", "a=25%"),
            ("seat_gap < 2%", r#""seat_gap < 2%""#),
            ("it's*4", r#""it's*4""#),
            (r"maps\a b.txt", r#""maps\a b.txt""#),
            (r#"board=["7H AC"]"#, r#""board=[\"7H AC\"]""#),
            ("", r#""""#),
            ("$HOME", "'$HOME'"),
            ("wow!", "'wow!'"),
            (r#"["a&b"]"#, r#"'["a&b"]'"#),
            (r"a\\b", r"'a\\b'"),
        ] {
            assert_eq!(shell_join([word]), quoted);
            #[cfg(unix)]
            {
                let echo = std::process::Command::new("sh")
                    .args(["-c", &format!("printf %s {quoted}")])
                    .output();
                assert_eq!(echo.unwrap().stdout, word.as_bytes());
            }
        }
    }
}
