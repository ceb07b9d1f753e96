//! Rules as sentences, lists by seat, and the names that house rules share with stored strategies.

use serde_json::json;

use crate::sandbox::Sandbox;

const OPENING: &str = "Seats 2 and 3 roll one extra die on their first turn, and seat 4 two.";

#[test]
fn every_command_says_a_change_in_the_same_words() {
    let sandbox = Sandbox::new();
    for line in [
        "rules irps --set opening_dice=[0,1,1,2,9]",
        "diff irps --with opening_dice=1 --with opening_dice.seat1=0 --with opening_dice.seat4=2 \
         --games 10",
        "tune irps --players greedy*4 --vary opening_dice=[0,1,1,2] --goal 'seat_gap < 4%' \
         --games 20k --out out",
    ] {
        assert!(sandbox.output(line).contains(OPENING), "{line}");
    }
    assert_eq!(
        sandbox.read("out/rules.md"),
        sandbox.output("rules out/tuned.toml --format markdown")
    );
}

#[test]
fn a_change_to_any_key_is_marked_in_the_rulebook() {
    let sandbox = Sandbox::new();
    sandbox.write("map.txt", "*.........\n".repeat(6));
    for (game, needs) in [
        ("irps", "--set teams=pairs"),
        ("raptor", "--set lives=3 --set tier4.from=9"),
        ("pig", ""),
    ] {
        assert!(!sandbox.output(&format!("rules {game}")).contains("changed"));
        let book = |sets: &str| {
            let text = sandbox.output(&format!("rules {game} {needs} {sets}"));
            text[text.find("──").unwrap()..text.find("What differs").unwrap_or(text.len())]
                .trim()
                .to_owned()
        };
        for key in sandbox.json(&format!("list {game}"))["tables"]["keys"]
            .as_array()
            .unwrap()
        {
            let [name, default, values] =
                ["name", "default", "values"].map(|field| key[field].as_str().unwrap());
            let other = match (name, default.parse::<f64>()) {
                ("board", _) => "[2S AS,2H AH,2C AC,2D AD]".into(),
                ("characters", _) => "[3B 2B 1B,random,random,random]".into(),
                ("setting", _) => "mech".into(),
                ("map.files", _) => "map.txt".into(),
                ("tier4.from", _) => "8".into(),
                (_, Ok(_)) if values.starts_with("0 to 1,") || values == "0 to 1" => "0.15".into(),
                (_, Ok(usual)) if ["path_length", "max_pips"].contains(&name) => {
                    (usual - 1.0).to_string()
                }
                (_, Ok(usual)) => (usual + 1.0).to_string(),
                _ if values.contains(" to ") => "3".into(),
                _ => values
                    .split([' ', ','])
                    .rev()
                    .find(|word| ![default, "or", ""].contains(word))
                    .unwrap()
                    .to_owned(),
            };
            let changed = book(&format!("--set '{name}={other}'"));
            assert!(
                changed != book("") && changed.contains("(changed)"),
                "{name}={other}\n{changed}"
            );
        }
    }
}

#[test]
fn a_seat_s_entry_leaves_the_other_seats_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "game = 'irps'\n[rules]\n'head_start.seat2' = 3\nhead_start = 1\nopening_dice.seat3 = 2",
    );
    let flags = "--set gm.flair_chance.seat3=10% --set gm.flair_chance=[0.5] --set \
                 'characters.seat2=3B 2B 1B'";
    let rules = &sandbox.json(&format!("run s.toml {flags} --games 1"))["scenario"]["rules"];
    assert_eq!(rules["head_start"], json!([1, 3, 1, 1, 1, 1, 1, 1]));
    assert_eq!(rules["opening_dice"], json!([0, 0, 2, 0, 0, 0, 0, 0]));
    assert_eq!(
        rules["gm.flair_chance"],
        json!([0.5, 0, 0.1, 0, 0, 0, 0, 0])
    );
    assert_eq!(
        (&rules["characters"][0], &rules["characters"][1]),
        (&json!("random"), &json!("3B 2B 1B"))
    );
    for (set, expected) in [
        (
            "irps --set duel.fall_back=0.5",
            "a whole number from 1 to 12",
        ),
        ("irps --set head_start.seat9=1", "no seat 9"),
        (
            "irps --set head_start=[0,0,0,0,5] --set path_length=5",
            "4 at most",
        ),
        ("irps --set opening_dice=[0,0,0,0,21]", "from 0 to 20"),
        (
            "irps --set characters=[random,random,random,random,oops]",
            "oops",
        ),
        ("irps --set max_pips.seat1=2", "the same for every seat"),
        ("raptor --set odds.base=[80,80]", "each of the 9 squares"),
        (
            "raptor --set squares=2 --set odds.base=[80,95]",
            "on square 2",
        ),
        ("raptor --set tier4.from=6", "must not exceed `tier4.from`"),
        ("raptor --set last_rounds=never", "`none` or a whole number"),
    ] {
        sandbox.refuses(&format!("run {set}"), &[expected]);
    }
}

#[test]
fn a_strategy_keeps_the_names_that_house_rules_have_since_taken() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "duel.toml",
        "game = 'irps'\n[params]\nfall_back = 0\n[decide]\nattempt = 'left if fall_back > 1'",
    );
    sandbox.write(
        "s.toml",
        "game = 'irps'\nplayers = ['duel.toml*2']\n[rules]\nduel.fall_back = \
         3\n[params]\nduel.fall_back = 1",
    );
    for (line, rule, param) in [
        (
            "run irps --players duel.toml --set duel.fall_back=0.5",
            1,
            json!(0.5),
        ),
        (
            "compare irps duel.toml greedy --set duel.fall_back=2",
            1,
            json!(2),
        ),
        (
            "run irps --across strategy=duel.toml,greedy --set duel.fall_back=0.5",
            1,
            json!(0.5),
        ),
        ("run s.toml --out out", 3, json!(1)),
        ("run out/result.json", 3, json!(1)),
    ] {
        let scenario = &sandbox.json(&format!("{line} --games 8"))["scenario"];
        assert_eq!(
            (
                &scenario["rules"]["duel.fall_back"],
                &scenario["params"]["duel.fall_back"]
            ),
            (&json!(rule), &param),
            "{line}"
        );
    }
    sandbox.write(
        "cat.toml",
        "game = 'raptor'\n[params]\nlives = 9\n[decide]\nroll = 'lives == 9'",
    );
    assert_eq!(
        sandbox.json("run raptor --players cat.toml --games 50")["metrics"]["roll_rate"]["value"],
        1.0
    );
}

/// Each key in turn is set to 0, to 1 and to 100, where the rules allow that.
#[test]
fn sentences_make_sense_at_the_ends_of_every_range() {
    let sandbox = Sandbox::new();
    for game in ["irps", "raptor", "pig"] {
        let scenario = sandbox.json(&format!("rules {game}"))["scenario"].take();
        for key in scenario["rules"].as_object().unwrap().keys() {
            for value in [0, 1, 100] {
                let text = sandbox
                    .run(&format!(
                        "rules {game} --set {key}={value} --format markdown"
                    ))
                    .stdout;
                let words: Vec<&str> = text
                    .split([' ', '\n'])
                    .map(|word| word.trim_matches(['*', '.', ',']))
                    .collect();
                let plurals = "caches springs sites monsters points squares cards dice rounds \
                               steps lives pieces failures";
                let is_wrong = |pair: &&[&str]| {
                    ["1", "one"].contains(&pair[0])
                        && plurals.split(' ').any(|plural| pair[1] == plural)
                };
                assert_eq!(
                    words.windows(2).find(is_wrong),
                    None,
                    "{game}, {key}={value}"
                );
                assert!(!text.contains("above 100"), "{game}, {key}={value}");
            }
        }
    }
    assert!(
        sandbox
            .output("rules raptor --set odds.best=100")
            .contains("no roll fails")
    );
    assert!(
        sandbox
            .output("rules raptor --set map.caches=1")
            .contains("hides one cache")
    );
}
