//! `train`: how strong its answers are, what it writes, and what it refuses.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

/// A table is taken to be stable if no challenger gains more.
const MOST_GAIN: f64 = 0.015;
const BOT: &str = "# Mine.\ngame = 'raptor'\n\n[params]\nnerve = 0.9   # when to run\nquit = 0.5    # when to \
     leave\ncalm = 3\n\n[train]\nnerve = '0..1'\nquit = '0..1'\n\n[decide]\naction = ['collect', \
     'visit if distance <= calm', 'explore']\nroll = 'exhausted or passed > 0 or pass_chance >= \
     nerve'\nconcede = 'pass_chance < quit'\n";

fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("challenger.toml", include_str!("../cases/challenger.toml"))
        .write("simple.toml", include_str!("../cases/simple.toml"))
        .write(
            "first/expert.toml",
            include_str!("../cases/first-expert.toml"),
        )
        .write("bot.toml", BOT);
    sandbox
}

fn value(result: &Value, metric: &str) -> f64 {
    number(&result["metrics"][metric]["value"])
}

#[test]
fn the_best_reply_to_the_first_expert_wins_at_least_36_per_cent() {
    let result = with_cases()
        .json("train raptor expert --against first/expert.toml --budget 300k --games 7500");
    assert!(
        number(&result["metrics"]["win_rate.expert-trained"]["low"]) > 0.36,
        "{}",
        result["metrics"]
    );
    assert!(value(&result, "gain") > 0.11);
}

#[test]
fn neither_expert_is_exploited_under_the_default_rules() {
    let sandbox = with_cases();
    for line in [
        "raptor challenger.toml --against expert",
        "irps expert --against expert",
    ] {
        let result = sandbox.json(&format!("train {line} --budget 300k"));
        assert!(
            number(&result["tables"]["challengers"][0]["gain"]) < MOST_GAIN,
            "{line}: {}",
            result["tables"]["challengers"]
        );
    }
    assert!(
        value(
            &sandbox.json("compare raptor simple.toml --against expert --games 5000"),
            "win_rate.simple"
        ) < 0.25
    );
}

/// The race and the evolution are tested on formulas, so one rule for each game is enough here.
#[test]
fn a_trained_expert_holds_its_table_under_other_rules() {
    let sandbox = with_cases();
    for (game, rule, challenger) in [
        ("raptor", "sight=1", "challenger.toml"),
        ("irps", "duels=false", "bully --vary spite=-1..1"),
    ] {
        let result = sandbox.json(&format!(
            "train {game} expert --set {rule} --budget 800k --out {game}"
        ));
        assert!(
            value(&result, "exploitability") < MOST_GAIN,
            "{rule}: {}",
            result["tables"]["challengers"]
        );
        let attack = sandbox.json(&format!(
            "train {game} {challenger} --set {rule} --against {game}/trained.toml --budget 400k"
        ));
        assert!(
            value(&attack, "gain") < MOST_GAIN,
            "{rule}: {}",
            attack["tables"]["challengers"]
        );
    }
}

/// The best target in a game to 10 points is any from 10 up, so only the longer game can move it.
#[test]
fn one_strategy_is_trained_for_all_the_tables_and_shown_at_each() {
    let sandbox = Sandbox::new();
    let line = "train pig hold20 --set hold20.target=60 --vary target=10..80 --against hold20 \
                --across goal=10,100";
    let result = sandbox.json(&format!("{line} --budget 200k --out out"));
    assert!(
        number(&result["after"]["target"]) < 50.0 && result["games"].as_u64() <= Some(200_000),
        "{result}"
    );
    let [short, long] = &result["across"].as_array().unwrap()[..] else {
        panic!("{result}")
    };
    assert_eq!(
        (&short["set"], &long["set"]),
        (&json!({"goal": 10}), &json!({"goal": 100}))
    );
    assert!(
        value(short, "gain") == 0.0 && value(long, "gain") > 0.05,
        "{}",
        result["across"]
    );
    // The result is about the table where the answer is weakest.
    assert_eq!(result["metrics"], short["metrics"]);
    assert!(
        result["findings"][0]["text"]
            .as_str()
            .unwrap()
            .starts_with("At `goal=10`")
    );
    assert!(
        sandbox
            .read("out/trained.toml")
            .contains(&format!("target = {}", number(&result["after"]["target"])))
    );
    let command = result["findings"][0]["command"].as_str().unwrap();
    assert_eq!(
        sandbox.json(command.strip_prefix("evenodds ").unwrap())["across"],
        result["across"]
    );
}

#[test]
fn a_scenario_s_tables_and_goals_hold_for_a_training() {
    let sandbox = Sandbox::new();
    let across = "across = ['players=2,4', 'strategy=hold20,pacer']";
    sandbox.write(
        "s.toml",
        format!("game = 'pig'\ngoals = ['win_rate.seat1 > 40%']\n{across}"),
    );
    let line = "train s.toml hold20 --vary target=10..40 --budget 40k";
    let (status, result) = sandbox.status_and_json(&format!("{line} --check"));
    assert_eq!(
        (status, &result["worst"]),
        (Some(1), &json!({"players": 4}))
    );
    let verdicts = result["across"]
        .as_array()
        .unwrap()
        .iter()
        .map(|table| &table["goals"][0]["verdict"]);
    assert!(verdicts.eq(["met", "missed"]), "{}", result["across"]);
    assert!(
        result["warnings"]
            .to_string()
            .contains("`strategy=hold20,pacer` is left out of `across`")
    );
    let text = sandbox.output(line);
    assert!(
        text.contains("At each table") && text.contains("Challengers at players=4"),
        "{text}"
    );
    assert!(sandbox.json(&format!("{line} --across none"))["across"].is_null());
}

#[test]
fn a_weak_family_of_strategies_is_shown_to_be_exploitable() {
    let line = "train raptor cautious --vary detour=0..5 --budget 100k --goal 'exploitability < \
                2%' --check";
    let outcome = Sandbox::new().run(line);
    assert!(
        outcome.status == Some(1) && outcome.stdout.contains("exploited by at least"),
        "{}",
        outcome.stdout
    );
    assert!(
        outcome.stdout.contains("So this is not stable play"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn the_file_keeps_its_comments_and_plays_as_the_result_says() {
    let sandbox = with_cases();
    let result = sandbox.json("train raptor bot.toml --set bot.calm=5 --budget 60k --out out");
    let nerve = number(&result["after"]["nerve"]);
    assert!(
        nerve < 0.8 && result["games"].as_u64() <= Some(60_000),
        "{result}"
    );
    // `quit` matters only once the game is won.
    let expected = BOT
        .replace("0.9   #", &format!("{nerve:<5} #"))
        .replace("calm = 3", "calm = 5");
    assert_eq!(sandbox.read("out/trained.toml"), expected);
    assert_eq!(sandbox.read("bot.toml"), BOT);
    let assumed = result["findings"][2]["text"].as_str().unwrap();
    assert!(
        assumed.contains("they always roll, and concede if `pass_chance < 0.5`"),
        "{assumed}"
    );
    let again = sandbox.json("run raptor --players out/trained.toml*4 --games 1500");
    assert_eq!(
        again["metrics"]["death_rate"],
        result["metrics"]["death_rate"]
    );
    let command = result["findings"][0]["command"].as_str().unwrap();
    assert_eq!(
        sandbox.json(command.strip_prefix("evenodds ").unwrap())["after"],
        result["after"]
    );
}

#[test]
fn a_trained_parameter_that_also_sets_the_aftermath_is_pointed_out() {
    let says_so = |line: &str| {
        Sandbox::new()
            .output(&format!("train raptor {line} --budget 2000"))
            .contains("and so changed this too")
    };
    assert!(says_so("balanced --vary risk=0..0.25") && !says_so("expert"));
}

#[test]
fn another_aim_gives_other_play() {
    let sandbox = with_cases();
    let safe = sandbox.json(
        "train raptor balanced --vary risk=0..0.3:0.05 --by death_rate --set max_rounds=60 \
         --budget 40k",
    );
    assert!(number(&safe["after"]["risk"]) < 0.1, "{}", safe["after"]);
    // To pass, one must not leave.
    let passing = sandbox.json(
        "train raptor bot.toml --by pass_rate --set bot.nerve=0.3 --vary quit=0..0.9 --budget 150k",
    );
    assert!(
        number(&passing["after"]["quit"]) < 0.4,
        "{}",
        passing["after"]
    );
}

#[test]
fn threads_and_engines_give_the_same_bytes() {
    let sandbox = with_cases();
    for line in [
        "train raptor expert --set squares=4 --budget 6000",
        "train raptor bot.toml --vary calm=0..100 --across players=2,3 --budget 12k",
        "run raptor --players bot.toml*3 --adapt bot --games 300",
        "run raptor --players bot.toml*2 --adapt bot.nerve=0..0.9:0.1 --games 40",
    ] {
        let reference = sandbox.output(&format!(
            "{line} --format json --threads 1 --engine reference"
        ));
        for speed in ["--threads 1", "--threads 7 --engine portable"] {
            assert!(
                sandbox.output(&format!("{line} --format json {speed}")) == reference,
                "{line} {speed}"
            );
        }
    }
}

#[test]
fn no_table_or_budget_goes_over_its_games() {
    let sandbox = Sandbox::new();
    for (players, budget) in [(1, 2000), (3, 2001), (7, 2500), (8, 2000), (5, 30_000)] {
        for against in ["", "--against greedy"].into_iter().take(players.min(2)) {
            let result = sandbox.json(&format!(
                "train irps expert --set players={players} --budget {budget} {against}"
            ));
            assert!(
                result["games"].as_u64() <= Some(budget) && result["warnings"] != json!([]),
                "{players}: {}",
                result["games"]
            );
        }
    }
    let result = sandbox.json("train irps expert --across players=1..8 --budget 16000");
    assert!(
        result["games"].as_u64() <= Some(16_000),
        "{}",
        result["games"]
    );
}

#[test]
fn a_strategy_that_searches_takes_its_base_along() {
    let sandbox = with_cases();
    let text = "game = 'pig'\n[search]\nplayouts = 1\nbase = 'base.toml'\n[params]\nedge = \
                5\n[decide]\nhold = 'turn_total > edge'";
    sandbox
        .write("deep/thinker.toml", text)
        .write("deep/base.toml", "game = 'pig'");
    sandbox.output("train pig deep/thinker.toml --vary edge=0..30 --budget 2000 --out out");
    sandbox.output("run pig --players out/trained.toml*2 --games 10");
}

#[test]
fn what_cannot_be_trained_is_refused_with_the_way_out() {
    let sandbox = with_cases();
    for (line, expected) in [
        ("train raptor balanced", "--vary risk=LOW..HIGH"),
        ("train irps planner", "`[params]`"),
        (
            "train raptor expert --vary nevre=0..1",
            "did you mean `nerve`",
        ),
        ("train raptor expert --vary nerve=0.5", "needs a range"),
        ("train raptor expert --vary nerve=0,1..0,5", "not a number"),
        (
            "train raptor expert --vary nerve=1..1",
            "end above its start",
        ),
        ("train raptor expert --vary nerve=0..1:2", "the step"),
        ("train raptor expert --vary nerve=0..1e300", "up to 10^12"),
        (
            "train raptor expert --vary nerve=0..1 --vary expert.nerve=0..2",
            "varied twice",
        ),
        ("train raptor expert --by rounds", "`pass_rate`"),
        ("train raptor expert --budget 100", "at least 2000"),
        (
            "train raptor expert --against rusher --set players=1",
            "no rivals",
        ),
        (
            "train raptor expert --against rusher --across players=1,2",
            "no rivals at a table of one player",
        ),
        (
            "train raptor expert --across expert.nerve=0,1",
            "cannot both be trained and be in `across`",
        ),
        (
            "train raptor expert --across players=2..4 --budget 5000",
            "at least 6000",
        ),
        ("train raptor expert --goal 'gain > 0'", "no metric `gain`"),
    ] {
        sandbox.refuses(line, &[expected]);
    }
    for (range, expected) in [
        ("nerve = 0.5", "a range in quotes"),
        ("nerv = '0..1'", "did you mean `nerve`"),
        ("nerve = '0...1'", "two dots"),
    ] {
        sandbox
            .write("odd.toml", BOT.replace("nerve = '0..1'", range))
            .refuses("train raptor odd.toml", &[expected, "odd.toml:10"]);
    }
}

#[test]
fn init_starts_from_any_bundled_strategy() {
    let sandbox = Sandbox::new();
    for strategy in ["rusher", "expert", "searcher"] {
        sandbox.output(&format!("init raptor {strategy} --from {strategy}"));
        let metrics = |player: &str| {
            sandbox.json(&format!("run raptor --players {player},racer --games 5"))["metrics"]
                ["rounds"]
                .take()
        };
        assert_eq!(
            metrics(&format!("{strategy}/my-bot.toml")),
            metrics(strategy)
        );
    }
    sandbox.refuses("init raptor other --from exprt", &["did you mean `expert`"]);
}

/// Among "hold at N", the best reply to `hold20` is exactly 25.
#[test]
fn a_range_far_wider_than_the_start_is_searched_near_the_start_too() {
    let sandbox = Sandbox::new();
    for flags in [
        "--vary target=-1e9..1e9 --seed 2",
        "--vary target=0..10000:1 --seed 3",
    ] {
        let line = format!("train pig hold20 {flags} --against hold20 --out out");
        assert!(!sandbox.output(&line).contains("a wider one"), "{flags}");
        let result: Value = serde_json::from_str(&sandbox.read("out/result.json")).unwrap();
        assert_eq!(number(&result["after"]["target"]).ceil(), 25.0, "{flags}");
    }
    // From far above, where all values play alike.
    let result = sandbox.json(
        "train pig hold20 --set hold20.target=500 --vary target=0..10000 --against pacer --budget \
         200k",
    );
    assert!(
        (15.0..35.0).contains(&number(&result["after"]["target"])),
        "{}",
        result["after"]
    );
}

#[test]
fn a_start_outside_its_range_is_warned_of() {
    let sandbox = Sandbox::new();
    let warnings = |line: &str| sandbox.json(line)["warnings"].to_string();
    let expected = "`hold20.target` is 20, outside its range of 30..40, so training starts from 30";
    assert!(warnings("train pig hold20 --vary target=30..40 --budget 2000").contains(expected));
    assert!(!warnings("train pig hold20 --vary target=20..40 --budget 2000").contains("outside"));
    sandbox.write("late.toml", crate::adapt::LATE.replace("0..12", "0..3"));
    assert!(
        warnings("run raptor --players late.toml*3 --adapt late --games 100")
            .contains("starts from 3")
    );
}

#[test]
fn a_step_that_fits_its_range_in_decimals_fits() {
    for (range, ends) in [("0.1..0.3:0.2", [0.1, 0.3]), ("0.1..0.7:0.6", [0.1, 0.7])] {
        let result = Sandbox::new().json(&format!(
            "train raptor balanced --vary risk={range} --budget 2000"
        ));
        assert!(ends.contains(&number(&result["after"]["risk"])), "{range}");
    }
}
