//! The keys, decisions, features and metrics of pig. Files, `list`, `init` and the reference page
//! all read these.

use std::sync::{Arc, LazyLock};

use crate::games::prelude::*;
use crate::model::learning_strategies;

pub(super) static SCHEMA: LazyLock<Arc<Schema>> = LazyLock::new(|| Arc::new(schema()));

fn schema() -> Schema {
    let vocabulary = Vocabulary::new(decisions(), Feature::kinds());
    let mut strategies = bundled!("pig": "hold20", "pacer");
    strategies.extend(learning_strategies("pig", &vocabulary));
    Schema {
        name: "pig".into(),
        about: "roll one die until you hold and bank the total, or roll a 1 and lose it".into(),
        keys: vec![
            Key::integer(
                "goal",
                DefaultOrigin::Rule,
                100,
                [1, 10_000],
                "the first to bank this many points wins",
                |it| {
                    format!(
                        "The first to bank {} wins at once.",
                        it.value_with_noun("point")
                    )
                },
            )
            .usually_in_steps(50, 200, 10),
            Key::max_rounds(),
        ],
        most_used: strings(&["goal"]),
        map_maker: None,
        rule_goals: Vec::new(),
        rulebook: Box::new(rulebook),
        vocabulary: Arc::new(vocabulary),
        aftermath: None,
        metrics: MetricKind::wrap_each_in_arc([
            MetricKind::new("score", "a player's banked points at the end"),
            MetricKind::new("bust_rate", "turns lost to a 1")
                .lower_is_better()
                .counting_turns(),
        ]),
        strategies,
        default_strategy: "hold20".into(),
        default_players: 2,
        player_counts: 1..=MAX_PLAYERS,
        samples: Vec::new(),
    }
}

fn rulebook(book: &mut Rulebook<'_>) {
    book.heading("Your turn");
    book.paragraph(
        "Take turns in seat order, and roll one die. A 1 ends your turn, and its total is lost. \
         Any other face adds to the total: then roll again, or bank it and end your turn. {goal} \
         {max_rounds?}",
    );
}

/// An index into [`decisions`].
pub(super) const HOLD: usize = 0;

fn decisions() -> Vec<DecisionKind> {
    vec![DecisionKind::new(
        "hold",
        YES_NO,
        "yes",
        "whether to bank the turn's total, after a roll of 2 to 6",
    )]
}

features! {
    Feature {
        TurnTotal "turn_total" Number Player "the points rolled in this turn, not yet banked",
        Score "score" Number Player "the points banked",
        Needed "needed" Number Player "`goal` less the points banked",
        Lead "lead" Number Player "own banked points less the best rival's; 0 without rivals",
    }
}
