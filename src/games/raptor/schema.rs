//! The decisions, features and metrics of raptor.

use std::sync::{Arc, LazyLock};

use super::keys::keys;
use super::map_maker::RaptorMaps;
use super::rulebook;
use crate::games::prelude::*;

pub(super) static SCHEMA: LazyLock<Arc<Schema>> = LazyLock::new(|| Arc::new(schema()));

fn schema() -> Schema {
    Schema {
        name: "raptor".into(),
        about: "explore for safety, or roll and risk being eaten".into(),
        keys: keys(),
        most_used: strings(&[
            "odds.better",
            "odds.best",
            "odds.base",
            "map.caches",
            "map.springs",
            "squares",
            "sight",
            "lives",
        ]),
        map_maker: Some(&RaptorMaps),
        rule_goals: Vec::new(),
        rulebook: Box::new(rulebook::write),
        vocabulary: Arc::new(Vocabulary::new(decisions(), Feature::kinds())),
        aftermath: Some(PostWinPhase {
            when: "once someone has passed".into(),
            feature: Feature::Passed as usize,
            decisions: vec![ROLL, CONCEDE],
            own_decisions: vec![CONCEDE],
        }),
        metrics: metrics(),
        strategies: bundled!("raptor": "rusher", "racer", "balanced", "cautious", "chaser",
            "expert", "searcher"),
        default_strategy: "balanced".into(),
        default_players: 4,
        player_counts: 1..=MAX_PLAYERS,
        samples: vec![("map.txt".into(), include_str!("sample-map.txt").into())],
    }
}

pub(super) const ACTION: usize = 0;
pub(super) const ROLL: usize = 1;
pub(super) const TAKE: usize = 2;
pub(super) const CONCEDE: usize = 3;
pub(super) const SCOUT: usize = 4;

pub(super) const COLLECT: usize = 0;
pub(super) const VISIT: usize = 1;
pub(super) const EXPLORE: usize = 2;
pub(super) const WANDER: usize = 3;
pub(super) const WAIT: usize = 4;

/// By decision: the option taken when no rule applies.
pub(super) const DEFAULTS: [usize; 5] = [WAIT, YES, YES, NO, NO];

fn decisions() -> Vec<DecisionKind> {
    vec![
        DecisionKind::new(
            "action",
            &["collect", "visit", "explore", "wander", "wait"],
            "wait",
            "what to do on the map",
        ),
        DecisionKind::new("roll", YES_NO, "yes", "whether to roll on the track"),
        DecisionKind::new("take", YES_NO, "yes", "whether to take an offered point"),
        DecisionKind::new(
            "concede",
            YES_NO,
            "no",
            "whether to leave, once someone has passed",
        ),
        DecisionKind::new(
            "scout",
            YES_NO,
            "no",
            "whether to take, of the equally short steps to a target, the one that reveals most",
        ),
    ]
}

features! {
    Feature {
        Square "square" Number Player "the token's square on the track, from 1",
        Points "points" Number Player "the points held",
        DeathChance "death_chance" Number Player "the chance that a roll fails now",
        PointsToSafer "points_to_safer" Number Player "the points that it takes to lower that \
            chance; 0 at the best odds",
        PassChance "pass_chance" Number Player "the exact chance of passing by rolling from here \
            on, with today's lives and points",
        Lives "lives" Number Player "the lives left",
        RoundsLeft "rounds_left" Number Player "the rounds after this one until `last_rounds` \
            ends the game; infinite until that count begins",
        LeaderSquare "leader_square" Number Player "the highest `square` among rivals still \
            playing; 0 if none",
        LeaderPoints "leader_points" Number Player "the highest `points` among rivals still \
            playing; 0 if none",
        LeaderPassChance "leader_pass_chance" Number Player "the highest `pass_chance` among \
            rivals still playing; 0 if none",
        RivalsLeft "rivals_left" Number Player "the rivals still playing",
        Passed "passed" Number Player "the players who have passed",
        Unrevealed "unrevealed" Number Player "the squares not yet revealed",
        Exhausted "exhausted" Truth Player "none of `collect`, `visit` and `explore` would be \
            offered",
        Distance "distance" Number Option "the steps to the option's nearest target; 1 for \
            `wander`, 0 for `wait`",
    }
}

#[rustfmt::skip]
fn metrics() -> Vec<Arc<MetricKind>> {
    MetricKind::wrap_each_in_arc([
        MetricKind::new("death_rate", "players eaten").lower_is_better(),
        MetricKind::new("death_rate.seatN", "games in which that seat is eaten"),
        MetricKind::new("death_rate.STRATEGY", "players of that strategy eaten"),
        MetricKind::new("pass_rate", "players who pass, first or not"),
        MetricKind::new("pass_rate.seatN", "games in which that seat passes"),
        MetricKind::new("pass_rate.STRATEGY", "players of that strategy who pass"),
        MetricKind::new("concede_rate", "players who concede").lower_is_better(),
        MetricKind::new("concede_rate.seatN", "games in which that seat concedes"),
        MetricKind::new("concede_rate.STRATEGY", "players of that strategy who concede"),
        MetricKind::new("points", "a player's points at the end"),
        MetricKind::new("rounds_out", "the rounds that a player watches after its last \
            turn").lower_is_better(),
        MetricKind::new("no_winner_rate", "games that end with nobody passed").lower_is_better(),
        MetricKind::new("first_pass_round",
            "the round of the first pass, in games that have one").lower_is_better(),
        MetricKind::new("roll_rate", "turns with a roll").counting_turns(),
        MetricKind::new("walkover_rate", "games won after every rival was eaten"),
        MetricKind::new("start_gap", "on map files: the win rate from the best quarter of start \
            squares less that from the worst").lower_is_better(),
    ])
}
