//! The keys, decisions, features and metrics of raptor.

use super::map_file::MAP_FILE;
use crate::games::prelude::*;
use crate::model::Origin::{Gm, House, Rule, Ruling};

pub(super) const SCHEMA: Schema = Schema {
    name: "raptor",
    about: "explore for safety, or roll and risk being eaten",
    keys: KEYS,
    vocabulary: Vocabulary { decisions: DECISIONS, features: Feature::KINDS },
    metrics: METRICS,
    better_low: &["death_rate", "concede_rate", "rounds_out", "no_winner_rate", "first_pass_round"],
    rates_of_turns: &["roll_rate"],
    strategies: bundled!("raptor": "rusher", "racer", "balanced", "cautious", "chaser", "expert", "searcher"),
    default_strategy: "balanced",
    default_players: 4,
    samples: &[("map.txt", include_str!("sample-map.txt"))],
    outputs: &[
        Outputs { command: "run", tables: "deaths deaths_by_square", charts: "eaten_by_points eaten_by_square" },
        Outputs {
            command: "solve",
            tables: "death_chance death_chance_grid pass_chance pass_chance_grid rushers",
            charts: "death_chance_map pass_chance_map",
        },
        Outputs {
            command: "report",
            tables: "rushers",
            charts: "eaten_by_points eaten_by_square fates matchups_first matchups_pass pass_chance reach safety \
                     start_squares start_squares_N thresholds_METRIC",
        },
    ],
};

const PERCENT: [i64; 2] = [0, 100];
const POINTS: [i64; 2] = [0, 1000];
const THINGS: [i64; 2] = [0, 4096];

#[rustfmt::skip]
const KEYS: &[Key] = &[
    Key::integer("squares", Rule, 9, [1, 100], "the squares of the track; a token beyond the last has passed"),
    Key::integer("odds.triple", Rule, 5, PERCENT, "a roll up to this moves 3"),
    Key::integer("odds.double", Rule, 20, PERCENT, "a roll up to this moves 2"),
    Key::integer("odds.base", Rule, 80, PERCENT, "a roll above this is eaten, with too few points for better"),
    Key::integer("odds.better", Rule, 90, PERCENT, "a roll above this is eaten, with the tier's `better` points"),
    Key::integer("odds.best", Rule, 98, PERCENT, "a roll above this is eaten, with the tier's `best` points"),
    Key::integer("tier1.better", Rule, 1, POINTS, "the points for the better odds, from square 1"),
    Key::integer("tier1.best", Rule, 2, POINTS, "the points for the best odds, from square 1"),
    Key::integer("tier2.from", Rule, 4, [1, 101], "the first square of the second tier"),
    Key::integer("tier2.better", Rule, 4, POINTS, "the points for the better odds in the second tier"),
    Key::integer("tier2.best", Rule, 6, POINTS, "the points for the best odds in the second tier"),
    Key::integer("tier3.from", Rule, 7, [1, 101], "the first square of the third tier"),
    Key::integer("tier3.better", Rule, 8, POINTS, "the points for the better odds in the third tier"),
    Key::integer("tier3.best", Rule, 10, POINTS, "the points for the best odds in the third tier"),
    Key::integer("map.width", Rule, 20, [2, 64], "the map's squares from west to east"),
    Key::integer("map.height", Rule, 20, [2, 64], "the map's squares from south to north"),
    Key::integer("start.x", Rule, 10, [1, 64], "players start up to this far from the west"),
    Key::integer("start.y", Rule, 6, [1, 64], "players start up to this far from the south"),
    Key::integer("map.caches", Gm, 15, THINGS, "squares with one point, for whoever takes it first"),
    Key::integer("map.springs", Gm, 5, THINGS, "squares with one point for each player"),
    Key::integer("map.sites", Gm, 6, THINGS, "villages, farms and people, which may reward a visit"),
    Key::integer("map.monsters", Gm, 3, THINGS, "squares that delay whoever steps onto them"),
    Key::integer("monster_delay", Gm, 1, [0, 200], "the actions that a monster costs"),
    Key { name: "site.reward", origin: Gm, domain: Domain::Chance, default: Preset::Number(0.3), meaning: "the chance that an interaction gives a point" },
    Key { name: "site.continues", origin: Gm, domain: Domain::Chance, default: Preset::Number(0.3), meaning: "the chance that an interaction can go on" },
    Key { name: "site.free_move", origin: Gm, domain: Domain::Chance, default: Preset::Number(0.1), meaning: "the chance of another action after an interaction" },
    Key { name: "map.files", origin: Gm, domain: Domain::Files(&MAP_FILE), default: Preset::Unset("scattered anew each game"), meaning: "map files, used in turn; they set the size and the things" },
    Key::integer("sight", Ruling, 0, [0, 8], "how far around itself a player reveals the map"),
    Key::flag("map.known", Ruling, false, "the whole map starts revealed"),
    Key::flag("diagonal", Ruling, true, "a step may be diagonal"),
    Key::flag("move_and_roll", House, true, "a player may act and roll in the same turn"),
    Key::MAX_ROUNDS,
];

pub(super) const ACTION: usize = 0;
pub(super) const ROLL: usize = 1;
pub(super) const TAKE: usize = 2;
pub(super) const CONCEDE: usize = 3;

pub(super) const COLLECT: usize = 0;
pub(super) const VISIT: usize = 1;
pub(super) const EXPLORE: usize = 2;
pub(super) const WANDER: usize = 3;
pub(super) const WAIT: usize = 4;

/// By decision: the option taken when no rule applies.
pub(super) const DEFAULTS: [usize; 4] = [WAIT, YES, YES, NO];

const DECISIONS: &[DecisionKind] = &[
    DecisionKind::new("action", &["collect", "visit", "explore", "wander", "wait"], "wait", "what to do on the map"),
    DecisionKind::new("roll", YES_NO, "yes", "whether to roll on the track"),
    DecisionKind::new("take", YES_NO, "yes", "whether to take an offered point"),
    DecisionKind::new("concede", YES_NO, "no", "whether to leave, once someone has passed"),
];

features! {
    Feature {
        Square "square" Number Player "the token's square on the track, from 1",
        Points "points" Number Player "the points held",
        DeathChance "death_chance" Number Player "the chance of being eaten by a roll now",
        PointsToSafer "points_to_safer" Number Player "the points that it takes to lower that chance; 0 at the best odds",
        PassChance "pass_chance" Number Player "the exact chance of passing by rolling from here on with today's points",
        LeaderSquare "leader_square" Number Player "the highest `square` among rivals still playing; 0 if none",
        LeaderPoints "leader_points" Number Player "the highest `points` among rivals still playing; 0 if none",
        LeaderPassChance "leader_pass_chance" Number Player "the highest `pass_chance` among rivals still playing; 0 if none",
        RivalsLeft "rivals_left" Number Player "the rivals still playing",
        Passed "passed" Number Player "the players who have passed",
        Unrevealed "unrevealed" Number Player "the squares not yet revealed",
        Exhausted "exhausted" Truth Player "none of `collect`, `visit` and `explore` would be offered",
        Distance "distance" Number Option "the steps to the option's nearest target; 1 for `wander`, 0 for `wait`",
    }
}

const METRICS: &[(&str, &str)] = &[
    ("death_rate", "players eaten"),
    ("death_rate.seatN", "games in which that seat is eaten"),
    ("death_rate.STRATEGY", "players of that strategy eaten"),
    ("pass_rate", "players who pass, first or not"),
    ("pass_rate.seatN", "games in which that seat passes"),
    ("pass_rate.STRATEGY", "players of that strategy who pass"),
    ("concede_rate", "players who concede"),
    ("concede_rate.seatN", "games in which that seat concedes"),
    ("concede_rate.STRATEGY", "players of that strategy who concede"),
    ("points", "a player's points at the end"),
    ("rounds_out", "the rounds that a player watches after its last turn"),
    ("no_winner_rate", "games that end with nobody passed"),
    ("first_pass_round", "the round of the first pass, in games that have one"),
    ("roll_rate", "turns with a roll"),
    ("walkover_rate", "games won after every rival was eaten"),
];
