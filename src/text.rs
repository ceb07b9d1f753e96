//! Small pieces of text that every layer needs: safe to print, safe to paste, and in good English.

use std::fmt;

/// `text` with control characters spelled out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if steers_terminal(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub(crate) fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `1 game`, `250,000 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

/// `a, b and c`, or with another `conjunction`.
pub(crate) fn listed(parts: &[String], conjunction: &str) -> String {
    match parts {
        [first @ .., last] if !first.is_empty() => format!("{} {conjunction} {last}", first.join(", ")),
        _ => parts.concat(),
    }
}

/// `` `a`, `b` and `c` ``.
pub(crate) fn listed_names(names: impl IntoIterator<Item = impl fmt::Display>, conjunction: &str) -> String {
    listed(&names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>(), conjunction)
}

/// Arguments as one line that a POSIX shell reads back unchanged.
pub(crate) fn shell_join(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments.into_iter().map(|argument| shell_quote(argument.as_ref())).collect::<Vec<_>>().join(" ")
}

fn shell_quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=.,/:%@".contains(c);
    if word.starts_with(|c| c != '=') && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(steers_terminal) {
        // `$'…'` spells control characters out, so the line is safe to print.
        let escape = |byte: u8| if is_plain(byte.into()) { char::from(byte).into() } else { format!("\\{byte:03o}") };
        format!("$'{}'", word.bytes().map(escape).collect::<String>())
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
