//! What a key needs in order to say its value as a sentence of a rulebook.

use super::rule_value::RuleValue;
use super::rule_values::RuleValues;
use crate::text::listed;

/// One key under some rules.
pub(crate) struct Wording<'a> {
    pub rules: &'a RuleValues,
    pub key: &'a str,
    /// Those of the largest table. Later entries of a list by seat go unsaid.
    pub seats: usize,
}

/// The subject of a sentence about some of the seats, with the words that must agree with it.
pub(crate) struct Seats {
    pub who: String,
    /// Ends its verb.
    pub s: &'static str,
    pub their: &'static str,
}

impl Wording<'_> {
    pub fn number(&self) -> i64 {
        self.rules.integer(self.key)
    }

    /// `one card`, `two cards`.
    pub fn count(&self, noun: &str) -> String {
        spelled(self.number(), noun)
    }

    pub fn percent(&self) -> String {
        percent(self.rules.number(self.key))
    }

    pub fn is(&self, word: &str) -> bool {
        self.rules.is(self.key, word)
    }

    /// For a key that is true or false.
    pub fn either(&self, on: &str, off: &str) -> String {
        if self.rules.flag(self.key) { on } else { off }.into()
    }

    /// The strings or file names of a list; none if it is unset.
    pub fn texts(&self) -> Vec<&str> {
        let items = self.rules.value(self.key).as_list().unwrap_or_default();
        items.iter().filter_map(RuleValue::as_str).collect()
    }

    /// What each seat gets, the least first: `Seats 2 and 3 roll one die, and seat 4 two.` `clause` says the first
    /// amount, and `amount` the later ones.
    pub fn by_seat(&self, nobody: &str, clause: fn(Seats, f64) -> String, amount: fn(f64) -> String) -> String {
        let values = self.rules.entries(self.key, self.seats);
        let mut amounts: Vec<f64> = values.iter().copied().filter(|&value| value > 0.0).collect();
        amounts.sort_by(f64::total_cmp);
        amounts.dedup();
        let seats = |amount: f64, noun: &str| {
            let own = (1..).zip(&values).filter(|(_, value)| **value == amount);
            match &own.map(|(seat, _): (u8, _)| seat.to_string()).collect::<Vec<_>>()[..] {
                all if all.len() == values.len() => Seats { who: "All players".into(), s: "", their: "their" },
                [one] => Seats { who: format!("{noun} {one}"), s: "s", their: "its" },
                several => Seats { who: format!("{noun}s {}", listed(several, "and")), s: "", their: "their" },
            }
        };
        let Some((&least, more)) = amounts.split_first() else { return nobody.into() };
        let later = |(index, &value): (usize, &f64)| {
            format!(
                ", {}{} {}",
                if index + 1 == more.len() { "and " } else { "" },
                seats(value, "seat").who,
                amount(value)
            )
        };
        format!("{}{}.", clause(seats(least, "Seat"), least), more.iter().enumerate().map(later).collect::<String>())
    }
}

/// A small number as a word.
pub(crate) fn in_words(number: f64) -> String {
    const WORDS: [&str; 11] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    WORDS.get(number as usize).map_or_else(|| number.to_string(), |&word| word.into())
}

/// `no cards`, `one card`, `20 extra dice`.
pub(crate) fn spelled(count: i64, noun: &str) -> String {
    let noun = match (noun.strip_suffix("die"), noun.strip_suffix("life")) {
        _ if count == 1 => noun.into(),
        (Some(start), _) => format!("{start}dice"),
        (_, Some(start)) => format!("{start}lives"),
        _ => format!("{noun}s"),
    };
    format!("{} {noun}", in_words(count as f64))
}

pub(crate) fn percent(chance: f64) -> String {
    format!("{}%", (chance * 1e12).round() / 1e10)
}
