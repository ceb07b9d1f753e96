//! Writes the support module `_players`, through which a game file gets its decisions and reports
//! its players. `support/_players.py` shows the functions that it must have.

mod asked;
mod compiled;
mod readers;

pub(super) use self::compiled::CompiledStrategies;
use super::code::add_line;
use super::fields::Holds;
use super::outline::Outline;

const IMPORTS: &str = "\
from _host import OfferDescription
from _intrinsics import accepts, float_quotient, lazily, present
from _luck import random_feature, renew, temper_feature
from _reading import as_feature, report, report_as_text
from _rules import at_least, at_most, equal, greater, less, unequal
from _rules import best_position, greater_of, lesser_of, not_a_number
from _rules import numbers_by_seat, strategies_by_seat
from _rust import decide, earlier_choice, new_luck, observed_round, report_feature
from _rust import offer_named, offer_pass, offer_unnamed
from _table import current_round, seat_count, seated
";

/// Who makes the decisions.
#[derive(Clone, Copy)]
pub(super) enum Deciders<'a> {
    Compiled(&'a CompiledStrategies),
    /// The first decisions repeat those of another game, and compiled strategies make the rest.
    PlayingOut(&'a CompiledStrategies),
    /// Each decision is put to Rust.
    Asked,
    /// Each decision is put to Rust, and a person follows the game, who sees the players' fields.
    Followed,
}

/// The whole module. If `observed` is given, those features are reported for each player after the
/// observed round.
pub(super) fn players_module(
    outline: &Outline,
    deciders: Deciders<'_>,
    observed: Option<&[usize]>,
) -> String {
    let is_followed = matches!(deciders, Deciders::Followed);
    let mut code = String::from(IMPORTS);
    readers::write_readers(outline, &mut code);
    match deciders {
        Deciders::Compiled(strategies) | Deciders::PlayingOut(strategies) => {
            code += &strategies.code
        }
        Deciders::Asked | Deciders::Followed => code += &asked::asked_players(outline, is_followed),
    }
    let is_playing_out = matches!(deciders, Deciders::PlayingOut(_));
    readers::write_dispatch(outline, is_playing_out, &mut code);

    add_line!(code, "def report_fields(me, seat):\n    pass");
    for (index, field) in outline.fields.iter().enumerate() {
        let function = match field.holds {
            Holds::Other => "report_as_text",
            _ => "report",
        };
        if is_followed || (field.is_fact() && !is_playing_out) {
            add_line!(code, "    {function}(seat, {index}, me.{})", field.name);
        }
    }

    add_line!(code, "def between_rounds():\n    pass");
    if let Some(features) = observed {
        add_line!(code, "    if current_round() == observed_round():");
        add_line!(code, "        for seat in range(seat_count):");
        add_line!(code, "            pass");
        for feature in features {
            let value = format!("float(feature_{feature}(seated[seat], None, None))");
            add_line!(code, "            report_feature(seat, {feature}, {value})");
        }
    }
    code
}
