//! The keys, decisions, features and metrics of pig. Files, `list`, `init` and the reference page all read these.

use crate::games::prelude::*;

pub(super) const SCHEMA: Schema = Schema {
    name: "pig",
    about: "roll one die until you hold and bank the total, or roll a 1 and lose it",
    keys: &[
        Key::integer("goal", Origin::Rule, 100, [1, 10_000], "the first to bank this many points wins", |it| {
            format!("The first to bank {} wins at once.", it.count("point"))
        }),
        Key::MAX_ROUNDS,
    ],
    most_used: &["goal"],
    rulebook,
    vocabulary: Vocabulary { decisions: DECISIONS, features: Feature::KINDS },
    aftermath: None,
    metrics: &[("score", "a player's banked points at the end"), ("bust_rate", "turns lost to a 1")],
    better_low: &["bust_rate"],
    rates_of_turns: &["bust_rate"],
    strategies: bundled!("pig": "hold20", "pacer"),
    default_strategy: "hold20",
    default_players: 2,
    samples: &[],
};

fn rulebook(book: &mut Rulebook<'_>) {
    book.heading("Your turn");
    book.paragraph(
        "Take turns in seat order, and roll one die. A 1 ends your turn, and its total is lost. Any other face adds to the \
         total: then roll again, or bank it and end your turn. {goal} {max_rounds?}",
    );
}

/// An index into [`DECISIONS`].
pub(super) const HOLD: usize = 0;

const DECISIONS: &[DecisionKind] =
    &[DecisionKind::new("hold", YES_NO, "yes", "whether to bank the turn's total, after a roll of 2 to 6")];

features! {
    Feature {
        TurnTotal "turn_total" Number Player "the points rolled in this turn, not yet banked",
        Score "score" Number Player "the points banked",
        Needed "needed" Number Player "`goal` less the points banked",
        Lead "lead" Number Player "own banked points less the best rival's; 0 without rivals",
    }
}
