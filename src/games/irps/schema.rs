//! The decisions, features and metrics of irps.

use std::sync::{Arc, LazyLock};

use super::keys::{keys, rule_goals};
use super::rulebook;
use crate::games::prelude::*;

pub(super) static SCHEMA: LazyLock<Arc<Schema>> = LazyLock::new(|| Arc::new(schema()));

fn schema() -> Schema {
    Schema {
        name: "irps".into(),
        about: "a race over a deck of cards".into(),
        keys: keys(),
        most_used: strings(&[
            "difficulty.offset",
            "difficulty.ace",
            "base_dice",
            "retry_dice",
            "path_length",
            "finish",
            "duels",
        ]),
        map_maker: None,
        rule_goals: rule_goals(),
        rulebook: Box::new(rulebook::write),
        vocabulary: Arc::new(Vocabulary::new(decisions(), Feature::kinds())),
        aftermath: None,
        metrics: metrics(),
        strategies: bundled!("irps": "random", "straight", "greedy", "planner", "bully",
            "pacifist", "expert", "searcher"),
        default_strategy: "planner".into(),
        default_players: 4,
        player_counts: 1..=MAX_PLAYERS,
        samples: Vec::new(),
    }
}

pub(super) const PATH: usize = 0;
pub(super) const ATTEMPT: usize = 1;
pub(super) const ADVANCE: usize = 2;

pub(super) const FORWARD: usize = 0;
pub(super) const LEFT: usize = 1;
pub(super) const RIGHT: usize = 2;

pub(super) const LEAP: usize = 1;

fn decisions() -> Vec<DecisionKind> {
    vec![
        DecisionKind::new(
            "path",
            &["lane1", "lane2", "lane3", "lane4"],
            "a lane at random",
            "where to start",
        ),
        DecisionKind::new(
            "attempt",
            &["forward", "left", "right"],
            "forward",
            "which card to roll for",
        )
        .with_group("sideways", &[LEFT, RIGHT]),
        DecisionKind::new(
            "advance",
            &["step", "leap"],
            "leap",
            "how far to go after a roll that allows a leap",
        ),
    ]
}

features! {
    Feature {
        Position "position" Number Player "the player's position, from 1",
        Streak "streak" Number Player "failures in a row on the card last attempted",
        Lead "lead" Number Player "own position less the best rival's; 0 without rivals",
        ForwardChance "forward_chance" Number Player "the chance that a forward attempt would \
            succeed now; 0 in `path`",
        Chance "chance" Number Option "the chance of the next roll on the option's card",
        Difficulty "difficulty" Number Option "the difficulty of the option's card",
        Pips "pips" Number Option "own pips in the suit of the option's card",
        Rivals "rivals" Number Option "the rivals on the option's card",
        Distance "distance" Number Option "how many positions the option's card is ahead of the \
            player",
        LaneChance "lane_chance" Number Option "the mean first-try chance from the option's card \
            to its ace, both included",
        AcePips "ace_pips" Number Option "own pips in the suit of that lane's ace",
        TurnsLeft "turns_left" Number Option "expected turns to finish after this choice, alone \
            and playing best; may be infinite",
    }
}

#[rustfmt::skip]
fn metrics() -> Vec<Arc<MetricKind>> {
    MetricKind::wrap_each_in_arc([
        MetricKind::new("win_rate.shape.SHAPE",
            "games won, per player whose character has that shape"),
        MetricKind::new("character_gap", "the best shape's win rate less the \
            worst's").lower_is_better(),
        MetricKind::new("duels", "duels in a game"),
        MetricKind::new("sidesteps", "sideways moves in a game"),
        MetricKind::new("leaps", "leaps of two cards or more in a game"),
        MetricKind::new("auto_advances", "free steps in a game"),
        MetricKind::new("comeback_rate", "games won by another side than the first on an ace"),
    ])
}
