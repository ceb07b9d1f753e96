//! The cell of a sheet that gives a key its default, and how a new number is written into it.

use super::rule_value::RuleValue;
use super::usual_range::without_rounding_error;
use crate::error::Place;

#[derive(Clone)]
pub(crate) struct KeyCell {
    /// The cell, with any quotes and spaces around its number.
    pub place: Place,
    /// Whether the sheet writes a half as `0,5`.
    pub has_decimal_comma: bool,
}

impl KeyCell {
    /// The cell's text with `number` in place of its own, written in the same way: as a percentage
    /// if the cell has one, and within the same quotes and spaces.
    pub fn text_with(&self, number: &RuleValue) -> String {
        let old_text = &self.place.source.text[self.place.span.clone()];
        let old_number = old_text.trim_matches(|c: char| c == '"' || c.is_whitespace());
        let is_percentage = old_number.ends_with('%');
        let mut new_number = match number.as_f64() {
            Some(share) if is_percentage => without_rounding_error(100.0 * share).to_string(),
            _ => number.to_string(),
        };
        // Exactly three decimals could be taken for thousands when the sheet is read again.
        if let Some((_, decimals)) = new_number.split_once('.')
            && decimals.len() == 3
        {
            new_number.push('0');
        }
        if self.has_decimal_comma {
            new_number = new_number.replace('.', ",");
        }
        if is_percentage {
            new_number.push('%');
        }
        if old_number.is_empty() {
            return new_number;
        }
        old_text.replacen(old_number, &new_number, 1)
    }
}
