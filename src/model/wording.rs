//! Helpers for describing a rule's value in a sentence of the printed rulebook.

use super::rule_value::RuleValue;
use super::rule_values::RuleValues;
use crate::text::listed;

/// The argument of the function that writes a rule's sentence: the rule's key and all rule values.
pub(crate) struct Wording<'a> {
    pub rules: &'a RuleValues,
    pub key: &'a str,
    /// The number of players at the largest table. A sentence omits list entries for seats beyond
    /// it.
    pub seats: usize,
}

/// The subject of a sentence about some of the seats, with the words that must agree with it.
pub(crate) struct SeatsSubject {
    pub who: String,
    /// The ending of the verb: `s` after a single seat, and otherwise nothing.
    pub s: &'static str,
    pub their: &'static str,
}

impl Wording<'_> {
    pub fn number(&self) -> i64 {
        self.rules.integer(self.key)
    }

    /// The key's value with a noun: `one card`, `two cards`.
    pub fn value_with_noun(&self, noun: &str) -> String {
        count_with_noun(self.number(), noun)
    }

    pub fn percent(&self) -> String {
        percent(self.rules.number(self.key))
    }

    pub fn is(&self, word: &str) -> bool {
        self.rules.is(self.key, word)
    }

    /// Returns the text `on` if the rule's value is true, and the text `off` if it is false.
    pub fn text_for_flag(&self, on: &str, off: &str) -> String {
        if self.rules.flag(self.key) { on } else { off }.into()
    }

    /// The texts or file names in the key's list. An unset key has none.
    pub fn texts(&self) -> Vec<&str> {
        let items = self.rules.value(self.key).as_list().unwrap_or_default();
        items.iter().filter_map(RuleValue::as_str).collect()
    }

    /// Describes a per-seat rule in one sentence, smallest amount first:
    /// `Seats 2 and 3 roll one die, and seat 4 two.`
    ///
    /// `clause` writes the opening clause, for the smallest amount above 0, and `amount` writes
    /// each larger amount. If every seat's amount is 0, the text `nobody` is returned.
    pub fn by_seat(
        &self,
        nobody: &str,
        clause: fn(SeatsSubject, f64) -> String,
        amount: fn(f64) -> String,
    ) -> String {
        let by_seat = self.rules.numbers_or_repeated(self.key, self.seats);
        let mut amounts: Vec<f64> = by_seat
            .iter()
            .copied()
            .filter(|&value| value > 0.0)
            .collect();
        amounts.sort_by(f64::total_cmp);
        amounts.dedup();
        let Some((&least, larger)) = amounts.split_first() else {
            return nobody.into();
        };
        let mut sentence = clause(SeatsSubject::with_amount(least, &by_seat, "Seat"), least);
        for value in larger {
            let and = if Some(value) == larger.last() {
                "and "
            } else {
                ""
            };
            sentence += &format!(
                ", {and}{} {}",
                SeatsSubject::with_amount(*value, &by_seat, "seat").who,
                amount(*value)
            );
        }
        sentence + "."
    }
}

impl SeatsSubject {
    /// The seats whose entry in `by_seat` is `amount`. `noun` is `seat`, with or without a capital.
    fn with_amount(amount: f64, by_seat: &[f64], noun: &str) -> Self {
        let seats = (1..=by_seat.len()).filter(|seat| by_seat[seat - 1] == amount);
        match &Vec::from_iter(seats.map(|seat| seat.to_string()))[..] {
            all if all.len() == by_seat.len() => Self {
                who: "All players".into(),
                s: "",
                their: "their",
            },
            [one] => Self {
                who: format!("{noun} {one}"),
                s: "s",
                their: "its",
            },
            several => Self {
                who: format!("{noun}s {}", listed(several, "and")),
                s: "",
                their: "their",
            },
        }
    }
}

/// A number up to ten as a word, and a larger one in digits.
pub(crate) fn in_words(number: f64) -> String {
    const WORDS: [&str; 11] = [
        "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    WORDS
        .get(number as usize)
        .map_or_else(|| number.to_string(), |&word| word.into())
}

/// A count with its noun: `no cards`, `one card`, `20 extra dice`.
pub(crate) fn count_with_noun(count: i64, noun: &str) -> String {
    let noun = match (noun.strip_suffix("die"), noun.strip_suffix("life")) {
        _ if count == 1 => noun.into(),
        (Some(start), _) => format!("{start}dice"),
        (_, Some(start)) => format!("{start}lives"),
        _ => format!("{noun}s"),
    };
    format!("{} {noun}", in_words(count as f64))
}

/// A chance in per cent, without the stray last digits that multiplying a float leaves.
pub(crate) fn percent(chance: f64) -> String {
    format!("{}%", (chance * 1e12).round() / 1e10)
}
