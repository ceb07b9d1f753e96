//! A kernel rounds some features, and that must decide nothing.

use evenodds::{Engine, Format, Job, Scenario};
use serde_json::Value;

use super::{run, strategy, table, value};
use crate::sandbox::{Sandbox, number};

/// The figures are those of a simulator that does not round, which gives them to within about
/// 0.002.
#[test]
fn greedy_players_with_many_dice_duel_as_in_an_exact_simulator() {
    for (dice, exact) in [(10, 0.565), (8, 0.673)] {
        let duels = value(
            &run(
                &table("irps", &["greedy*4"], &format!("base_dice={dice}")),
                400_000,
            ),
            "duels",
        );
        assert!(
            (duels - exact).abs() < 0.012,
            "{duels} duels with {dice} dice"
        );
    }
}

#[test]
fn no_lane_is_favoured_where_lanes_differ_little() {
    for (players, rules) in [
        ("greedy*4", "base_dice=10"),
        ("greedy*4", "base_dice=12; head_start=[3,0,0,0]"),
        ("planner*4", "base_dice=10; leaps=false"),
        ("expert*4", "base_dice=12; path_length=3"),
    ] {
        let scenario = table("irps", &[players], rules).games(20_000).unwrap();
        let found = Job::breakdown(&scenario, "start_lane")
            .execute()
            .unwrap()
            .render(Format::Json)
            .unwrap();
        let found: Value = serde_json::from_str(&found).unwrap();
        for lane in found["tables"]["groups"].as_array().unwrap() {
            assert!(
                (number(&lane["players"]) / 80_000.0 - 0.25).abs() < 0.01,
                "{players}, {rules}: {lane}"
            );
        }
    }
}

/// The reference engine reads the exact value.
#[test]
fn the_kernel_decides_on_the_exact_lane_chance_in_every_decision() {
    let sandbox = Sandbox::new();
    let rules = "path = 'any with highest lane_chance - rivals / 10000'
                 attempt = ['any with highest lane_chance if lane_chance > 0.9995', 'any with \
                 lowest lane_chance']
                 advance = 'any with highest lane_chance * lane_chance'";
    let picky = strategy(&sandbox, "picky", "irps", rules);
    for dice in [2, 8, 11] {
        let rules = format!("base_dice={dice}; max_rounds=30; head_start=[0,2,0]");
        let scenario: Scenario = table("irps", &[&picky, &picky, "greedy"], &rules)
            .games(2000)
            .unwrap();
        let [kernel, reference] = [Engine::Portable, Engine::Reference].map(|engine| {
            Job::run(&scenario)
                .engine(engine)
                .execute()
                .unwrap()
                .render(Format::Csv)
                .unwrap()
        });
        assert_eq!(kernel, reference, "{dice} dice");
    }
}
