//! Checks what the user wrote for a key against the key's domain.

use std::sync::Arc;

use super::node::Node;
use crate::error::Result;
use crate::model::{Domain, FileKind, GivenValue, Key, ListBy, MAX_PLAYERS, RuleFile, RuleValue, RuleValues};

/// Finds and reads the file at a path.
type ReadFile<'a> = &'a dyn Fn(&FileKind, &str) -> Result<Arc<RuleFile>>;

/// What `node` sets `key` to. `none` and `[]` unset a key that has no default.
pub(super) fn given_value(key: &Key, node: &Node, read_file: ReadFile<'_>) -> Result<GivenValue> {
    let is_nothing = node.items().is_empty() || node.scalar().as_str() == Some("none");
    if is_nothing && key.default.is_unset() {
        return Ok(GivenValue::default());
    }
    let value = checked_value(key, node, read_file)?;
    let items = if value.is_list() { node.items() } else { &[] };
    let item_places = items.iter().map(|item| Some(item.place.clone())).collect();
    Ok(GivenValue { value, place: Some(node.place.clone()), item_places })
}

fn checked_value(key: &Key, node: &Node, read_file: ReadFile<'_>) -> Result<RuleValue> {
    let mismatch = |node: &Node| node.mismatch(&key.name, &expected(key, &key.name));
    let word = node.scalar().as_str();
    match &key.domain {
        Domain::Bool => Ok(node.flag(&key.name)?.into()),
        Domain::Integer(..) | Domain::Chance if node.is_list() && key.list.is_some() => {
            node.items().iter().map(|item| number(key, &key.name, item)).collect()
        }
        Domain::IntegerOrNone(..) if word == Some("none") => Ok(node.value()),
        Domain::Integer(..) | Domain::IntegerOrNone(..) | Domain::Chance => number(key, &key.name, node),
        Domain::Word(words) | Domain::WordOrTexts(words) if let Some(word) = word => {
            if words.iter().any(|known| known == word) {
                Ok(node.value())
            } else if word.is_ascii() {
                Err(mismatch(node).suggest(word, words))
            } else {
                Err(mismatch(node))
            }
        }
        Domain::Texts(_) | Domain::WordOrTexts(_) if node.is_list() => {
            match node.items().iter().find(|item| item.scalar().as_str().is_none()) {
                Some(item) => Err(mismatch(item)),
                None => Ok(node.value()),
            }
        }
        Domain::Texts(example) => Err(mismatch(node).help(format!("for example {example}"))),
        Domain::Word(_) | Domain::WordOrTexts(_) => Err(mismatch(node)),
        Domain::Files(kind) => {
            let mut files = Vec::new();
            for item in node.items() {
                let file = read_file(kind, item.text(&key.name)?).map_err(|error| error.at(&item.place))?;
                files.push(RuleValue::File(file));
            }
            Ok(RuleValue::List(files))
        }
    }
}

/// What `name` takes, to follow "must be". `name` is that of `key`, or of one of its entries.
fn expected(key: &Key, name: &str) -> String {
    key.domain.describe() + if name == key.name { key.list_note() } else { "" }
}

/// One number of a key that takes numbers. `name` is what errors call it.
fn number(key: &Key, name: &str, node: &Node) -> Result<RuleValue> {
    let mismatch = || node.mismatch(name, &expected(key, name));
    match (&key.domain, node.number()) {
        (Domain::IntegerOrNone(..), None) => Err(mismatch()),
        (Domain::Integer(..), None) if key.list.is_some() => Err(mismatch()),
        (&Domain::Integer(low, high) | &Domain::IntegerOrNone(low, high), _) => {
            Ok(node.integer_in(name, low..=high)?.into())
        }
        // `abs` drops the sign of a negative zero.
        (_, Some(chance @ 0.0..=1.0)) => Ok(chance.abs().into()),
        (_, Some(2.0..)) if node.follows_zero_and_comma() => Err(mismatch().help("a decimal comma? Write `0.5`")),
        (_, Some(percent @ 2.0..=100.0)) => Err(mismatch().help(format!("for {percent}% write {}", percent / 100.0))),
        _ => Err(mismatch()),
    }
}

/// What `node` sets one entry of a list by seat to. `name` is the entry's key, `KEY.seatN`.
pub(super) fn seat_value(list: &Key, name: &str, node: &Node) -> Result<RuleValue> {
    match list.list {
        Some(ListBy::SeatOr(_)) => Ok(node.text(name)?.into()),
        _ => number(list, name, node),
    }
}

/// The entries of a list by seat, for every seat that there can be. Missing ones have the default.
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

/// Changes the entry of `seat`, from 1, in a list by seat. `node` is where the user wrote it.
pub(super) fn set_seat_value(rules: &mut RuleValues, list: &Key, seat: usize, entry: RuleValue, node: Option<&Node>) {
    let mut entries = seat_values(rules, list);
    entries[seat - 1] = entry;
    let place = node.map(|node| node.place.clone());
    let mut item_places = rules.given(&list.name).map(|given| given.item_places.clone()).unwrap_or_default();
    item_places.resize(entries.len(), None);
    item_places[seat - 1] = place.clone();
    rules.give(&list.name, GivenValue { value: RuleValue::List(entries), place, item_places });
}
