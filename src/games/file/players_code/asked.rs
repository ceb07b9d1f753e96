//! Players whose every decision is put to Rust, where the reference engine's strategies make it.

use super::readers::DECIDING;
use crate::games::file::code::add_line;
use crate::games::file::decisions::{Decision, Options, name_attribute};
use crate::games::file::features::features_in;
use crate::games::file::fields::PLAYER;
use crate::games::file::outline::Outline;
use crate::python::{Attribute, Kind};

/// The function `decide_N` for each decision. If the game `is_followed` by a person, each decision
/// first reports all the players' fields.
pub(super) fn asked_players(outline: &Outline, is_followed: bool) -> String {
    let mut code = String::new();
    for (index, decision) in outline.decisions.iter().enumerate() {
        write_read(outline, index, &mut code);
        add_line!(code, "def decide_{index}({DECIDING}):");
        if is_followed {
            add_line!(code, "    for other in range(seat_count):");
            add_line!(code, "        report_fields(seated[other], other)");
        }
        let mut option = "None";
        if !decision.is_yes_no() {
            write_offers(index, decision, &mut code);
            option = "options[position]";
        }
        let read =
            format!("lambda feature, position: read_{index}(feature, me, {option}, features)");
        add_line!(
            code,
            "    chosen = decide({index}, seat, current_round(), moment, {read})"
        );
        if is_followed {
            add_line!(code, "    renew(new_luck())");
        }
        add_line!(code, "    return chosen");
    }
    code
}

/// Writes `read_N`, which reads any feature of the decision by its index.
fn write_read(outline: &Outline, decision: usize, code: &mut String) {
    add_line!(code, "def read_{decision}(feature, me, option, features):");
    let features = features_in(&outline.vocabulary, decision);
    for &feature in &features {
        // `NAME` and `my_NAME` often have the same reading, which is then compiled once.
        let reading = &outline.readings[feature];
        let mut alike = features.clone();
        alike.retain(|&other| outline.readings[other] == *reading);
        if alike[0] == feature {
            let tests: Vec<String> = alike
                .iter()
                .map(|other| format!("feature == {other}"))
                .collect();
            add_line!(code, "    if {}:", tests.join(" or "));
            add_line!(
                code,
                "        return float(feature_{feature}(me, option, features))"
            );
        }
    }
    add_line!(code, "    return 0.0");
}

fn write_offers(index: usize, decision: &Decision, code: &mut String) {
    add_line!(code, "    for offered in options:");
    add_line!(code, "        if offered is None:");
    add_line!(code, "            offer_pass({index})");
    add_line!(code, "        else:");
    add_line!(code, "            option = present(offered)");
    add_line!(code, "            word = word_of_{index}(option)");
    add_line!(code, "            if word is None:");
    add_line!(code, "                offer_unnamed({index})");
    add_line!(code, "            else:");
    add_line!(code, "                offer_named({index}, present(word))");
    if let Some(description) = description(&decision.options) {
        add_line!(
            code,
            "            print(f\"{description}\", end=\"\", file=OfferDescription())"
        );
    }
}

/// The text of an f-string that tells a reader what `option` is, if it has no name to do so.
fn description(options: &Options) -> Option<String> {
    match options {
        Options::Numbers | Options::Others { .. } => Some("{option}".into()),
        Options::Objects { class, .. } if class == PLAYER => Some("{option}".into()),
        Options::Objects { attributes, .. } if name_attribute(attributes).is_none() => {
            let fields: Vec<String> = attributes.iter().filter_map(describe_field).collect();
            (!fields.is_empty()).then(|| fields.join(", "))
        }
        _ => None,
    }
}

fn describe_field(attribute: &Attribute) -> Option<String> {
    let name = &attribute.name;
    let value = match &attribute.kind {
        _ if attribute.is_property => return None,
        Kind::Truth | Kind::Whole | Kind::Float | Kind::Word(_) => format!("option.{name}"),
        Kind::Object { class, .. } if class == PLAYER => format!("option.{name}"),
        Kind::Enum(_) => format!("option.{name}.name"),
        _ => return None,
    };
    Some(format!("{name} {{{value}}}"))
}
