//! `train`: how strong its answers are, what it writes, and what it refuses.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

/// A table is taken to be stable if no challenger gains more.
const MOST_GAIN: f64 = 0.015;
const BOT: &str = "# Mine.\ngame = 'raptor'\n\n[params]\nnerve = 0.9   # when to run\nquit = 0.5    # when to leave\ncalm = 3\n\n\
                   [train]\nnerve = '0..1'\nquit = '0..1'\n\n[decide]\naction = ['collect', 'visit if distance <= calm', 'explore']\n\
                   roll = 'exhausted or passed > 0 or pass_chance >= nerve'\nconcede = 'pass_chance < quit'\n";

fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("challenger.toml", include_str!("../cases/challenger.toml"))
        .write("simple.toml", include_str!("../cases/simple.toml"))
        .write("first/expert.toml", include_str!("../cases/first-expert.toml"))
        .write("bot.toml", BOT);
    sandbox
}

fn value(result: &Value, metric: &str) -> f64 {
    number(&result["metrics"][metric]["value"])
}

#[test]
fn the_best_reply_to_the_first_expert_wins_at_least_36_per_cent() {
    let result = with_cases().json("train raptor expert --against first/expert.toml --budget 800k");
    assert!(number(&result["metrics"]["win_rate.expert-trained"]["low"]) > 0.36, "{}", result["metrics"]);
    assert!(value(&result, "gain") > 0.11);
}

#[test]
fn neither_expert_is_exploited_under_the_default_rules() {
    let sandbox = with_cases();
    for line in ["raptor challenger.toml --against expert", "irps expert --against expert"] {
        let result = sandbox.json(&format!("train {line} --budget 800k"));
        assert!(
            number(&result["tables"]["challengers"][0]["gain"]) < MOST_GAIN,
            "{line}: {}",
            result["tables"]["challengers"]
        );
    }
    assert!(value(&sandbox.json("compare raptor simple.toml --against expert --games 20k"), "win_rate.simple") < 0.25);
}

#[test]
fn a_trained_expert_holds_its_table_under_other_rules() {
    let sandbox = with_cases();
    for (game, rule) in
        [("raptor", "sight=1"), ("raptor", "squares=15"), ("raptor", "lives=2"), ("irps", "duels=false")]
    {
        let result = sandbox.json(&format!("train {game} expert --set {rule} --out {game}"));
        assert!(value(&result, "exploitability") < MOST_GAIN, "{rule}: {}", result["tables"]["challengers"]);
        let challenger = if game == "raptor" { "challenger.toml" } else { "bully --vary spite=-1..1" };
        let attack = sandbox
            .json(&format!("train {game} {challenger} --set {rule} --against {game}/trained.toml --budget 800k"));
        assert!(value(&attack, "gain") < MOST_GAIN, "{rule}: {}", attack["tables"]["challengers"]);
    }
}

#[test]
fn a_weak_family_of_strategies_is_shown_to_be_exploitable() {
    let line = "train raptor cautious --vary detour=0..5 --budget 100k --goal 'exploitability < 2%' --check";
    let outcome = Sandbox::new().run(line);
    assert!(outcome.status == Some(1) && outcome.stdout.contains("exploited by at least"), "{}", outcome.stdout);
    assert!(outcome.stdout.contains("So this is not stable play"), "{}", outcome.stdout);
}

#[test]
fn the_file_keeps_its_comments_and_plays_as_the_result_says() {
    let sandbox = with_cases();
    let result = sandbox.json("train raptor bot.toml --set bot.calm=5 --budget 60k --out out");
    let nerve = number(&result["after"]["nerve"]);
    assert!(nerve < 0.8 && result["games"].as_u64() <= Some(60_000), "{result}");
    // `quit` matters only once the game is won.
    let expected = BOT.replace("0.9   #", &format!("{nerve:<5} #")).replace("calm = 3", "calm = 5");
    assert_eq!(sandbox.read("out/trained.toml"), expected);
    assert_eq!(sandbox.read("bot.toml"), BOT);
    let assumed = result["findings"][2]["text"].as_str().unwrap();
    assert!(assumed.contains("they always roll, and concede if `pass_chance < 0.5`"), "{assumed}");
    let again = sandbox.json("run raptor --players out/trained.toml*4 --games 1500");
    assert_eq!(again["metrics"]["death_rate"], result["metrics"]["death_rate"]);
    let command = result["findings"][0]["command"].as_str().unwrap();
    assert_eq!(sandbox.json(command.strip_prefix("evenodds ").unwrap())["after"], result["after"]);
}

#[test]
fn a_trained_parameter_that_also_sets_the_aftermath_is_pointed_out() {
    let says_so = |line: &str| {
        Sandbox::new().output(&format!("train raptor {line} --budget 2000")).contains("and so changed this too")
    };
    assert!(says_so("balanced --vary risk=0..0.25") && !says_so("expert"));
}

#[test]
fn another_aim_gives_other_play() {
    let sandbox = with_cases();
    let safe =
        sandbox.json("train raptor balanced --vary risk=0..0.3:0.05 --by death_rate --set max_rounds=60 --budget 40k");
    assert!(number(&safe["after"]["risk"]) < 0.1, "{}", safe["after"]);
    // To pass, one must not leave.
    let passing =
        sandbox.json("train raptor bot.toml --by pass_rate --set bot.nerve=0.3 --vary quit=0..0.9 --budget 300k");
    assert!(number(&passing["after"]["quit"]) < 0.4, "{}", passing["after"]);
}

#[test]
fn threads_and_engines_give_the_same_bytes() {
    let sandbox = with_cases();
    for line in
        ["train raptor expert --set squares=4 --budget 6000", "run raptor --players bot.toml*3 --adapt bot --games 300"]
    {
        let reference = sandbox.output(&format!("{line} --format json --threads 1 --engine reference"));
        for speed in ["--threads 1", "--threads 7 --engine portable"] {
            assert!(sandbox.output(&format!("{line} --format json {speed}")) == reference, "{line} {speed}");
        }
    }
}

#[test]
fn no_table_or_budget_goes_over_its_games() {
    let sandbox = Sandbox::new();
    for (players, budget) in [(1, 2000), (3, 2001), (7, 2500), (8, 2000), (5, 30_000)] {
        for against in ["", "--against greedy"].into_iter().take(players.min(2)) {
            let result =
                sandbox.json(&format!("train irps expert --set players={players} --budget {budget} {against}"));
            assert!(
                result["games"].as_u64() <= Some(budget) && result["warnings"] != json!([]),
                "{players}: {}",
                result["games"]
            );
        }
    }
}

#[test]
fn a_strategy_that_searches_takes_its_base_along() {
    let sandbox = with_cases();
    let text = "game = 'pig'\n[search]\nplayouts = 1\nbase = 'base.toml'\n[params]\nedge = 5\n[decide]\nhold = 'turn_total > edge'";
    sandbox.write("deep/thinker.toml", text).write("deep/base.toml", "game = 'pig'");
    sandbox.output("train pig deep/thinker.toml --vary edge=0..30 --budget 2000 --out out");
    sandbox.output("run pig --players out/trained.toml*2 --games 10");
}

#[test]
fn what_cannot_be_trained_is_refused_with_the_way_out() {
    let sandbox = with_cases();
    for (line, expected) in [
        ("train raptor balanced", "--vary risk=LOW..HIGH"),
        ("train irps planner", "`[params]`"),
        ("train raptor expert --vary nevre=0..1", "did you mean `nerve`"),
        ("train raptor expert --vary nerve=0.5", "needs a range"),
        ("train raptor expert --vary nerve=0,1..0,5", "not a number"),
        ("train raptor expert --vary nerve=1..1", "end above its start"),
        ("train raptor expert --vary nerve=0..1:2", "the step"),
        ("train raptor expert --vary nerve=0..1e300", "up to 10^12"),
        ("train raptor expert --vary nerve=0..1 --vary expert.nerve=0..2", "varied twice"),
        ("train raptor expert --by rounds", "`pass_rate`"),
        ("train raptor expert --budget 100", "at least 2000"),
        ("train raptor expert --against rusher --set players=1", "no rivals"),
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
            sandbox.json(&format!("run raptor --players {player},racer --games 5"))["metrics"]["rounds"].take()
        };
        assert_eq!(metrics(&format!("{strategy}/my-bot.toml")), metrics(strategy));
    }
    sandbox.refuses("init raptor other --from exprt", &["did you mean `expert`"]);
}

/// Among "hold at N", the best reply to `hold20` is exactly 25.
#[test]
fn a_range_far_wider_than_the_start_is_searched_near_the_start_too() {
    let sandbox = Sandbox::new();
    for flags in [
        "--vary target=0..10000",
        "--vary target=19..10000",
        "--vary target=-1e9..1e9 --seed 2",
        "--vary target=0..10000:1 --seed 3",
    ] {
        let line = format!("train pig hold20 {flags} --against hold20 --out out");
        assert!(!sandbox.output(&line).contains("a wider one"), "{flags}");
        let result: Value = serde_json::from_str(&sandbox.read("out/result.json")).unwrap();
        assert_eq!(number(&result["after"]["target"]).ceil(), 25.0, "{flags}");
    }
    // From far above, where all values play alike.
    let result = sandbox.json("train pig hold20 --set hold20.target=500 --vary target=0..10000 --against pacer");
    assert!((15.0..35.0).contains(&number(&result["after"]["target"])), "{}", result["after"]);
}

#[test]
fn a_start_outside_its_range_is_warned_of() {
    let sandbox = Sandbox::new();
    let warnings = |line: &str| sandbox.json(line)["warnings"].to_string();
    let expected = "`hold20.target` is 20, outside its range of 30..40, so training starts from 30";
    assert!(warnings("train pig hold20 --vary target=30..40 --budget 2000").contains(expected));
    assert!(!warnings("train pig hold20 --vary target=20..40 --budget 2000").contains("outside"));
    sandbox.write("late.toml", crate::adapt::LATE.replace("0..12", "0..3"));
    assert!(warnings("run raptor --players late.toml*3 --adapt late --games 100").contains("starts from 3"));
}

#[test]
fn a_step_that_fits_its_range_in_decimals_fits() {
    for (range, ends) in [("0.1..0.3:0.2", [0.1, 0.3]), ("0.1..0.7:0.6", [0.1, 0.7])] {
        let result = Sandbox::new().json(&format!("train raptor balanced --vary risk={range} --budget 2000"));
        assert!(ends.contains(&number(&result["after"]["risk"])), "{range}");
    }
}
