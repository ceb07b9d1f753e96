//! Checks that the value which a user wrote for a rule has the type and range that the rule allows.

use std::path::Path;

use super::loader::Loader;
use super::node::Node;
use crate::error::{Error, Place, Result};
use crate::model::{Domain, GivenValue, Key, ListBy, MAX_PLAYERS, RuleValue, RuleValues};

/// Checks `node` as a value for the rule `key`, and loads any files that it names, relative to
/// `directory`. `none` and `[]` unset a rule that has no default.
pub(super) fn given_value(
    key: &Key,
    node: &Node,
    loader: &Loader,
    directory: &Path,
) -> Result<GivenValue> {
    let name = &key.name;
    let word = node.as_scalar().as_str();
    if (node.items().is_empty() || word == Some("none")) && key.default.is_unset() {
        return Ok(GivenValue::default());
    }
    let value = match &key.domain {
        Domain::Bool
        | Domain::Integer(..)
        | Domain::Number(..)
        | Domain::Chance
        | Domain::Word(_)
            if node.is_list() && key.list.is_some() =>
        {
            node.items()
                .iter()
                .map(|item| checked_scalar(key, name, item))
                .collect::<Result<_>>()?
        }
        Domain::IntegerOrNone(..) if word == Some("none") => node.to_rule_value(),
        Domain::Bool
        | Domain::Integer(..)
        | Domain::IntegerOrNone(..)
        | Domain::Number(..)
        | Domain::Chance
        | Domain::Word(_) => checked_scalar(key, name, node)?,
        Domain::WordOrTexts(_) if word.is_some() => checked_scalar(key, name, node)?,
        Domain::Texts(_) | Domain::WordOrTexts(_) if node.is_list() => {
            if let Some(item) = node
                .items()
                .iter()
                .find(|item| item.as_scalar().as_str().is_none())
            {
                return Err(invalid_value_error(key, name, item));
            }
            node.to_rule_value()
        }
        Domain::Texts(example) => {
            return Err(invalid_value_error(key, name, node).help(format!("for example {example}")));
        }
        Domain::WordOrTexts(_) => return Err(invalid_value_error(key, name, node)),
        Domain::Files(kind) => {
            let mut files = Vec::new();
            for item in node.items() {
                let path = directory.join(item.to_str(name)?);
                files.push(RuleValue::File(
                    loader
                        .rule_file(kind, &path)
                        .map_err(|error| error.at(&item.place))?,
                ));
            }
            RuleValue::List(files)
        }
    };
    let items = if value.is_list() { node.items() } else { &[] };
    let item_places = items.iter().map(|item| Some(item.place.clone())).collect();
    Ok(GivenValue {
        value,
        place: Some(node.place.clone()),
        item_places,
    })
}

/// The error for a value that the rule `key` does not allow. `name` is what the user set: either
/// `KEY` or one seat's entry, `KEY.seatN`.
fn invalid_value_error(key: &Key, name: &str, node: &Node) -> Error {
    let list_note = if name == key.name {
        key.list_note()
    } else {
        ""
    };
    node.wrong_type_error(name, &(key.domain.describe() + list_note))
}

/// Reads `node` as one truth, word or number that the rule `key` allows. `name` names the rule in
/// errors.
pub(super) fn checked_scalar(key: &Key, name: &str, node: &Node) -> Result<RuleValue> {
    match &key.domain {
        Domain::Bool => Ok(node.to_bool(name)?.into()),
        Domain::Word(words) | Domain::WordOrTexts(words) => checked_word(key, name, node, words),
        _ => checked_number(key, name, node),
    }
}

fn checked_word(key: &Key, name: &str, node: &Node, words: &[String]) -> Result<RuleValue> {
    // A word such as `2` or `true` is read as a number or a truth if it is typed without quotes.
    let typed = node.as_scalar().to_argument();
    if !node.as_scalar().is_unset() && words.contains(&typed) {
        return Ok(typed.into());
    }
    let error = invalid_value_error(key, name, node);
    Err(match node.as_scalar().as_str() {
        Some(word) if word.is_ascii() => error.suggest(word, words),
        _ => error,
    })
}

fn checked_number(key: &Key, name: &str, node: &Node) -> Result<RuleValue> {
    let mismatch = || invalid_value_error(key, name, node);
    match (&key.domain, node.to_number()) {
        (Domain::IntegerOrNone(..), None) => Err(mismatch()),
        (Domain::Integer(..), None) if key.list.is_some() => Err(mismatch()),
        // The usual error would spell out the largest number of 64 bits.
        (&Domain::Integer(low, high), _) if key.domain.bounds().contains(&None) => node
            .integer_in(name, low..=high)
            .map(RuleValue::from)
            .map_err(|_| mismatch()),
        (&Domain::Integer(low, high) | &Domain::IntegerOrNone(low, high), _) => {
            Ok(node.integer_in(name, low..=high)?.into())
        }
        // Adding 0 drops the sign of a negative zero.
        (&Domain::Number(low, high), Some(number)) if (low..=high).contains(&number) => {
            Ok((number + 0.0).into())
        }
        (Domain::Number(..), _) => Err(mismatch()),
        // `abs` drops the sign of a negative zero.
        (_, Some(chance @ 0.0..=1.0)) => Ok(chance.abs().into()),
        // A number above 1 just after `0,` suggests a decimal comma: `[0,5]` parses as 0 and 5.
        (_, Some(2.0..)) if node.place.source.text[..node.place.span.start].ends_with("0,") => {
            Err(mismatch().help("a decimal comma? Write `0.5`"))
        }
        (_, Some(percent @ 2.0..=100.0)) => {
            Err(mismatch().help(format!("for {percent}% write {}", percent / 100.0)))
        }
        _ => Err(mismatch()),
    }
}

/// The value of the per-seat rule `list` for each seat up to `MAX_PLAYERS`. A seat that has no
/// entry gets the rule's default.
pub(super) fn seat_values(rules: &RuleValues, list: &Key) -> Vec<RuleValue> {
    let usual = match &list.list {
        Some(ListBy::SeatOr(word)) => word.as_str().into(),
        _ => list.default.clone(),
    };
    let mut entries = match rules.value(&list.name) {
        RuleValue::List(entries) => entries.clone(),
        RuleValue::Unset => Vec::new(),
        for_all => vec![for_all.clone(); MAX_PLAYERS],
    };
    entries.resize(entries.len().max(MAX_PLAYERS), usual);
    entries
}

/// Sets the value of the per-seat rule `list` for `seat`, counted from 1. `place` is where the user
/// wrote the value, for error messages.
pub(super) fn set_seat_value(
    rules: &mut RuleValues,
    list: &Key,
    seat: usize,
    entry: RuleValue,
    place: Option<Place>,
) {
    let mut entries = seat_values(rules, list);
    entries[seat - 1] = entry;
    let mut item_places = rules
        .user_value(&list.name)
        .map(|given| given.item_places.clone())
        .unwrap_or_default();
    item_places.resize(entries.len(), None);
    item_places[seat - 1] = place.clone();
    rules.set_from_user(
        &list.name,
        GivenValue {
            value: RuleValue::List(entries),
            place,
            item_places,
        },
    );
}
