//! The parts of `_players` that compiled and asked strategies share.

use crate::games::file::code::{add_line, is_one_of, quoted};
use crate::games::file::decisions::{Decision, Options, name_attribute};
use crate::games::file::features::Reading;
use crate::games::file::fields::without_none;
use crate::games::file::outline::Outline;
use crate::python::Kind;

/// The parameters of every `decide_N`. A yes/no decision has `None` for its `options`. The function
/// returns the position of an option, where a yes is 0 and a no is 1.
pub(super) const DECIDING: &str = "me, seat, moment, options, features";

/// Writes `feature_N(me, option, features)` for each feature, and `word_of_N(option)` for each
/// choice. A feature keeps the type that the game file gives it. Only the functions that are
/// called get compiled.
pub(super) fn write_readers(outline: &Outline, code: &mut String) {
    for (index, reading) in outline.readings.iter().enumerate() {
        add_line!(code, "def feature_{index}(me, option, features):");
        write_reading(outline, index, reading, code);
    }
    for (index, decision) in outline.decisions.iter().enumerate() {
        add_line!(code, "def word_of_{index}(option):");
        write_word_of(decision, code);
    }
}

fn write_reading(outline: &Outline, index: usize, reading: &Reading, code: &mut String) {
    let feature = &outline.vocabulary.features[index].name;
    let returning = |value: &str| format!("return as_feature({value}, {})", quoted(feature));
    let of_option = match reading {
        Reading::OfPlayer { name, is_property } => {
            return add_line!(
                code,
                "    {}",
                returning(&attribute("me", name, *is_property))
            );
        }
        Reading::Keyword {
            name,
            is_function: false,
        } => {
            return add_line!(code, "    {}", returning(&format!("features.{name}(None)")));
        }
        Reading::Keyword { name, .. } => format!("features.{name}(present(option))"),
        Reading::Name(decision) => return write_name_index(outline, *decision, code),
        Reading::Value => "option".into(),
        Reading::OfOption { name, is_property } => attribute("present(option)", name, *is_property),
    };
    add_line!(code, "    if option is None:");
    if let Reading::Keyword { name, .. } = reading {
        // A function that allows for a pass says itself what a pass is worth.
        add_line!(code, "        if accepts(features.{name}, None):");
        add_line!(
            code,
            "            {}",
            returning(&format!("features.{name}(None)"))
        );
    }
    add_line!(code, "        return False");
    add_line!(code, "    else:\n        {}", returning(&of_option));
}

/// The function gives the index of the option's name among those of the decision.
fn write_name_index(outline: &Outline, decision: usize, code: &mut String) {
    let names = &outline.decisions[decision].names;
    add_line!(code, "    if option is None:");
    add_line!(
        code,
        "        return {}",
        names.pass.unwrap_or(names.unnamed())
    );
    add_line!(code, "    else:");
    add_line!(code, "        word = word_of_{decision}(present(option))");
    for (index, spellings) in names.spellings.iter().enumerate() {
        add_line!(code, "        if {}:", is_one_of("word", spellings));
        add_line!(code, "            return {index}");
    }
    add_line!(code, "        return {}", names.unnamed());
}

fn attribute(owner: &str, name: &str, is_property: bool) -> String {
    if is_property {
        format!("lazily(lambda: {owner}.{name})")
    } else {
        format!("{owner}.{name}")
    }
}

/// The function gives the word that names an option which is not `None`, or else `None`.
fn write_word_of(decision: &Decision, code: &mut String) {
    match &decision.options {
        Options::Words => add_line!(code, "    return option"),
        Options::Members { .. } => add_line!(code, "    return option.name"),
        Options::Objects { attributes, .. } if let Some(name) = name_attribute(attributes) => {
            add_line!(
                code,
                "    name = {}",
                attribute("option", "name", name.is_property)
            );
            if matches!(without_none(&name.kind), Kind::Enum(_)) {
                add_line!(
                    code,
                    "    return None if name is None else present(name).name"
                );
            } else {
                add_line!(code, "    return name");
            }
        }
        _ => add_line!(code, "    return None"),
    }
}

/// Writes `answer` and `select`. The compiler settles their tests of `name` at each call. In a
/// game that `is_playing_out`, both first repeat the choices that Rust has kept.
pub(super) fn write_dispatch(outline: &Outline, is_playing_out: bool, code: &mut String) {
    let mut answer =
        String::from("def answer(name, me, seat, moment, features):\n    options = None\n");
    let mut select = format!("def select(name, {DECIDING}):\n");
    if is_playing_out {
        for (function, ending) in [(&mut answer, " == 0"), (&mut select, "")] {
            add_line!(function, "    earlier = earlier_choice()");
            add_line!(function, "    if earlier >= 0:");
            add_line!(function, "        renew(new_luck())");
            add_line!(function, "        return earlier{ending}");
        }
    }
    for (index, decision) in outline.decisions.iter().enumerate() {
        let (function, ending) = if decision.is_yes_no() {
            (&mut answer, " == 0")
        } else {
            (&mut select, "")
        };
        add_line!(
            function,
            "    if {}:",
            is_one_of("name", &decision.spellings)
        );
        add_line!(
            function,
            "        return decide_{index}({DECIDING}){ending}"
        );
    }
    add_line!(code, "{answer}    return True\n{select}    return 0");
}
