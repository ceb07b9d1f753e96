//! Every command copes with any legal rules, however odd: no panic, hang or NaN.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

use crate::sandbox::Sandbox;

/// Groups of settings that fit together, split at spaces; a case takes at most one of each line.
const IRPS: &[&[&str]] = &[
    &[
        "players=1",
        "players=2",
        "players=8",
        "teams=pairs",
        "teams=all team_win=all",
        "players=6 teams=pairs",
    ],
    &[
        "difficulty.offset=-1",
        "difficulty.offset=100",
        "difficulty.king=200",
        "difficulty.offset=20",
    ],
    &[
        "difficulty.ace=1",
        "difficulty.ace=200",
        "difficulty.ace=48",
    ],
    &[
        "base_dice=0",
        "base_dice=50",
        "retry_dice=0",
        "base_dice=0 retry_dice=0",
        "retry_dice=50",
    ],
    &["path_length=1", "path_length=3"],
    &[
        "leaps=false",
        "sideways=false",
        "duels=false",
        "blocked_leap=forbid",
        "ace_sideways=false",
    ],
    &[
        "auto_advance=0",
        "auto_advance=1",
        "sideways_retry=false",
        "finish=round",
    ],
    &[
        "gm.flair_chance=1",
        "gm.attribute_chance=1",
        "gm.attribute_chance=1e-9",
    ],
    &[
        "opening_dice=20",
        "opening_dice.seat2=1",
        "max_pips=0",
        "path_order=reverse",
        "path_length=3 head_start.seat1=2",
    ],
    &["duel.pips=true", "duel.fall_back=12", "duel.on_aces=false"],
    &["max_rounds=1", "max_rounds=7"],
];
const RAPTOR: &[&[&str]] = &[
    &["players=1", "players=2", "players=8"],
    &[
        "squares=1",
        "squares=100",
        "tier2.from=1 tier3.from=1",
        "tier2.from=101 tier3.from=101",
    ],
    &[
        "odds.base=100 odds.better=100 odds.best=100",
        "odds.triple=0 odds.double=0 odds.base=0",
        "odds.double=80",
    ],
    &[
        "tier1.better=0 tier1.best=0",
        "tier3.better=1000 tier3.best=1000",
        "tier2.better=6",
    ],
    &[
        "map.width=64 map.height=64",
        "map.width=2 start.x=1",
        "map.caches=0 map.springs=0 map.sites=0",
        "map.caches=300",
    ],
    &[
        "sight=8",
        "map.known=true",
        "diagonal=false",
        "move_and_roll=false",
    ],
    &[
        "monster_delay=200",
        "site.reward=0 site.continues=1",
        "site.reward=1 site.continues=0",
        "site.free_move=1",
    ],
    &[
        "lives=9 knock_back=100",
        "lives=2",
        "escape_cost=1 start_points=1000",
        "start_points.seat2=3",
    ],
    &[
        "monster_kills=1",
        "last_rounds=0",
        "last_rounds=100000",
        "tier3.from=1 tier2.from=1 tier4.from=1",
    ],
    &["max_rounds=1", "max_rounds=7"],
];

fn try_commands(game: &str, choices: &[&[&str]], commands: &[&str]) {
    for seed in 0..std::env::var("EVENODDS_CASES").map_or(8, |cases| cases.parse().unwrap()) {
        let (sandbox, mut random) = (Sandbox::new(), Xoshiro128PlusPlus::seed_from_u64(seed));
        let mut sets = vec!["max_rounds=60"];
        for line in choices {
            if random.random_bool(0.5) {
                sets.extend(line.choose(&mut random).unwrap().split(' '));
            }
        }
        let scenario = format!("{game} --set {}", sets.join(" --set "));
        let common = [
            "run {} --games 30 --rotate --explain --log log.csv",
            "run {} --games 1",
            "compare {} --games 8",
            "solve {}",
            "rules {}",
            "replay {} --game 3",
            "report {} --games 20",
        ];
        for command in common.iter().chain(commands) {
            let line = format!("{} --out out", command.replace("{}", &scenario));
            let outcome = sandbox.run(&line);
            let may_miss = command.starts_with("tune") && outcome.status == Some(1);
            assert!(
                outcome.status == Some(0) || may_miss,
                "{line}\n{}",
                outcome.stderr
            );
            assert!(
                !outcome.stdout.contains("NaN"),
                "{line}\n{}",
                outcome.stdout
            );
        }
        for folder in ["out".into(), format!("out/{game}")] {
            for file in sandbox
                .list(&folder)
                .iter()
                .filter(|file| file.contains('.'))
            {
                assert!(
                    !sandbox.read(&format!("{folder}/{file}")).contains("NaN"),
                    "{file} of {scenario}"
                );
            }
        }
    }
}

#[test]
fn irps_takes_any_rules() {
    let commands = [
        "diff {} --with face_pips.king=0 --games 20",
        "sweep {} --vary face_pips.jack=0,1 --vary face_pips.king=1,2 --games 10",
        "tune {} --vary difficulty.2=1..9 --goal 'rounds.p90 < 9' --games 50",
    ];
    try_commands("irps", IRPS, &commands);
}

#[test]
fn raptor_takes_any_rules() {
    let commands = [
        "diff {} --with map.monsters=0 --adapt balanced.risk=0,1 --games 20",
        "sweep {} --vary map.monsters=0..2 --games 10",
        "tune {} --vary balanced.risk=0..0.3:0.1 --goal 'first_pass_round < 9' --games 50",
    ];
    try_commands("raptor", RAPTOR, &commands);
}
