//! `diff` of two game files.

use serde_json::json;

use super::fair::{BOLD, GAME, assert_metric, fair_in, printed_command};
use crate::sandbox::number;

/// The game with a key and a metric fewer, and one of each more. Its new field comes first, so the
/// features of the two games are in different orders.
fn revised_game() -> String {
    GAME.replace("tip = rule(0.5,", "gift = rule(2,")
        .replace("low=-1.0, high=2.0", "low=0, high=9")
        .replace("{tip}", "{gift}")
        .replace(
            "    score: int = 0\n    tipped: float = 0.0",
            "    gifts: int = 0\n    score: int = 0",
        )
        .replace(
            "me.tipped = tip",
            "me.gifts = gift\n        me.score += gift",
        )
}

#[test]
fn two_versions_play_the_same_dice_though_their_keys_and_metrics_differ() {
    let sandbox = fair_in("");
    sandbox.write("new.py", revised_game());
    let result = sandbox.json("diff fair.py new.py --games 2k");
    // Scores vary by about 9 points, so only paired games can show the gift exactly.
    assert_eq!(result["metrics"]["score"]["value"], 2.0);
    assert!(number(&result["metrics"]["score"]["low"]) > 1.9, "{result}");
    assert_metric(&result["before"], "tipped", 0.5);
    assert_metric(&result["after"], "gifts", 2.0);
    assert_eq!(result["warnings"], json!([]));
    let grids = &result["tables"];
    assert!(grids["unshared_metrics"].to_string().contains("gifts"));
    assert!(!grids["other_metrics"].to_string().contains("gifts"));

    let printed = sandbox.output("diff fair.py new.py --with gift=5 --games 2k");
    let words = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "from fair.py",
        "to new.py",
        "adds the key",
        "no longer has the key",
    ] {
        assert!(words.contains(part), "{part}\n{printed}");
    }
    let finding = &result["findings"][0];
    let again = sandbox.json(printed_command(finding["command"].as_str().unwrap()));
    assert_eq!(again["findings"][0], *finding);
}

#[test]
fn each_version_reads_a_strategy_by_its_own_features() {
    let sandbox = fair_in("");
    sandbox.write("new.py", revised_game());
    // It takes sweets until it has 5 points, and then ribbons.
    let modest = "game = 'fair'\n[decide]\ntake = ['sweet if score < 5', 'ribbon']";
    sandbox.write("modest.toml", modest);
    for seating in ["--players modest.toml*2", "--across strategy=modest.toml"] {
        let result = sandbox.json(&format!("diff fair.py new.py {seating} --games 500"));
        for (side, game) in [("before", "fair.py"), ("after", "new.py")] {
            let alone = sandbox.json(&format!("run {game} --players modest.toml*2 --games 500"));
            let expected = &alone["metrics"]["score"];
            assert_eq!(
                result[side]["metrics"]["score"], *expected,
                "{seating} {side}"
            );
        }
    }
}

#[test]
fn each_version_plays_its_own_strategy_of_a_shared_name() {
    let sandbox = fair_in("old/");
    sandbox.write("new/fair.py", GAME);
    sandbox.write("new/prizes.csv", sandbox.read("old/prizes.csv"));
    sandbox.write("new/bold.toml", BOLD.replace("highest", "lowest"));
    for flags in ["", "--across strategy=bold"] {
        let result = sandbox.json(&format!("diff old/fair.py new/fair.py {flags} --games 2k"));
        assert_metric(&result["before"], "score", 13.0);
        assert_metric(&result["after"], "score", 7.0);
        assert_eq!(result["tables"]["rule_changes"][0]["key"], "bold.toml");
    }
}

#[test]
fn a_strategy_for_another_game_is_used_with_a_warning_if_it_fits() {
    let sandbox = fair_in("");
    sandbox.write("fits.toml", "game = 'fete'\n[decide]\ntake = 'sweet'");
    let result = sandbox.json("run fair.py --players fits.toml*2 --games 9");
    assert_metric(&result, "score", 7.0);
    assert!(
        result["warnings"][0].as_str().unwrap().contains("fete"),
        "{result}"
    );

    sandbox.write("holds.toml", "game = 'pig'\n[decide]\nhold = true");
    let expected = [
        "no decision `hold`",
        "written for this game, and not for fair",
    ];
    sandbox.refuses("run fair.py --players holds.toml*2", &expected);
}
