use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::document::Verdict;
use crate::games::Mind;
use crate::stats::Estimate;

const MAP: &str = "*.+V......M.\n............\n............\n............\n............\n*...........\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn from_text(text: &str) -> Result<Scenario> {
    Scenario::from_toml(&crate::error::Source::new("test.toml", text), Path::new("/nowhere"), Default::default())
}

fn set(game: &str, changes: &[&str]) -> Result<Scenario> {
    changes.iter().try_fold(Scenario::load(game)?, |scenario, text| scenario.with(&Override::parse("--set", text)?))
}

fn failure(scenario: Result<Scenario>) -> String {
    scenario.and_then(|scenario| scenario.resolve()).err().expect("an error").to_string()
}

fn first_params(scenario: &Scenario) -> Vec<f64> {
    let first = |player: &crate::games::Player| match &player.mind {
        Mind::Script { script, .. } => script.params[0].value,
        Mind::Rust(_) => unreachable!(),
    };
    scenario.resolve().unwrap().table.players.iter().map(first).collect()
}

/// A scenario with every kind of file, some in another directory.
fn elaborate() -> (TempDir, PathBuf) {
    let scenario = "game = 'raptor'\nplayers = ['bots/my bot.toml*2', 'cautious']\ngames = '2k'\nseed = 7\nrotate = true\n\
        goals = ['death_rate < 50%']\n[rules]\nmap.files = ['a.txt', 'bots/a.txt']\nsight = 1\n\
        [params]\n'my bot'.nerve = 2\n'my bot'.playouts = 3\nseat3.risk = 0.5";
    let bot = "game = 'raptor'\n[search]\nplayouts = 8\nbase = '../plain.toml'\n[params]\nnerve = 1\n\
        [decide]\nroll = 'win_chance_yes > nerve'";
    let other_map = MAP.replace('V', "M");
    let files = [("s.toml", scenario), ("bots/my bot.toml", bot), ("plain.toml", "game = 'raptor'")];
    let folder = folder(&[&files[..], &[("a.txt", MAP), ("bots/a.txt", &other_map)]].concat());
    let path = folder.path().join("s.toml");
    (folder, path)
}

#[test]
fn every_bundled_strategy_loads() {
    for game in GAMES {
        for (name, _) in game.schema().strategies {
            let scenario = set(game.schema().name, &[&format!("players={name}*2")]).unwrap();
            assert_eq!(scenario.resolve().unwrap().table.strategy_names(), [*name]);
        }
    }
}

#[test]
fn dotted_quoted_and_nested_keys_are_alike() {
    for rules in ["[rules]\ndifficulty.ace = 20", "[rules]\n'difficulty.ace' = 20", "[rules.difficulty]\nace = 20.0"] {
        assert_eq!(from_text(&format!("game = 'irps'\n{rules}")).unwrap().summary(), "4 planner, difficulty.ace=20");
    }
}

#[test]
fn mistakes_in_a_file_are_named() {
    for (text, expected) in [
        ("difficulty.ace = 20", "belongs under `[rules]`"),
        ("[rules]\nseed = 2", "belongs at the top"),
        ("[rules]\ndificulty.ace = 20", "did you mean `difficulty.ace`"),
        ("[rules]\ndifficulty.ace = 20\n'difficulty.ace' = 21", "set twice"),
        ("[rules]\ndifficulty.ace = 201", "test.toml:3:18"),
        ("[rules]\ngm.flair_chance = 0,5", "decimal comma"),
        ("[rules]\ngm.flair_chance = [0,5, 0,1]", "decimal comma"),
        ("games = 1M", "`games = \"1M\"`"),
        ("[rules]\nace = 3", "did you mean `difficulty.ace`"),
        ("[rules]\nfinish = “round”", "curly quotes"),
        ("[rules]\nbase_dice = '3'", "leave out the quotes"),
        ("[params]\ngreedy.margin = 1", "not at the table"),
        ("players = ['greedy']\n[rules]\ngreedy.margin = 1", "belongs under `[params]`"),
        ("players = ['greedy']\n[params]\ngreedy.margin = nan", "must be a number"),
        ("players = ['greedy*9']", "1 to 8 players"),
        ("players = []", "1 to 8 players"),
        ("players = ['rusher']", "`rusher` plays raptor"),
        ("games = '2T'", "limit of 10^12"),
        ("[decide]", "a strategy, not a scenario"),
    ] {
        let error = failure(from_text(&format!("game = 'irps'\n{text}")));
        assert!(error.contains(expected), "{text}\n{error}");
    }
}

#[test]
fn a_seat_beats_its_strategy_in_any_order() {
    let scenario = set("irps", &["seat5.margin=10%", "greedy.margin=.5", "players=greedy", "players=5"]).unwrap();
    assert_eq!(first_params(&scenario), [0.5, 0.5, 0.5, 0.5, 0.1]);
    assert_eq!(scenario.value_of("seat2.margin").unwrap(), json!(0.5));
    assert!(failure(scenario.with_set("seat6.margin", "1")).contains("no seat 6"));
}

#[test]
fn keys_are_checked_together_at_the_end() {
    assert!(failure(set("raptor", &["odds.base=95"])).contains("odds"));
    assert!(set("raptor", &["odds.base=95", "odds.better=96"]).unwrap().resolve().is_ok());
}

#[test]
fn parameters_idle_while_their_strategy_is_away() {
    let away = set("raptor", &["balanced.risk=0.3"]).unwrap().with_players(&["cautious"]).unwrap();
    assert_eq!(first_params(&away), [0.02]);
    assert_eq!(away.command_line(), ["raptor", "--players", "cautious"]);
    assert_eq!(first_params(&away.with_players(&["balanced"]).unwrap()), [0.3]);
    assert!(failure(away.with_set("balanced.risk", "0.2")).contains("not at the table"));
    let (with_guest, _) = set("irps", &["greedy.margin=0.5"]).unwrap().with_strategy("greedy").unwrap();
    assert!(with_guest.resolve().is_ok());
    assert_eq!(first_params(&with_guest.with_players(&["greedy"]).unwrap()), [0.5]);
}

#[test]
fn a_key_without_a_default_can_be_unset() {
    let changes = ["characters=[3B 2R 1B,random,random,random]", "setting=mech", "difficulty.king=9"];
    assert!(set("irps", &changes).unwrap().resolve().is_ok());
    let unset = set("irps", &[&changes[..], &["characters=[]", "setting=none", "difficulty.king=none"]].concat());
    assert_eq!(unset.unwrap().to_json(), Scenario::load("irps").unwrap().to_json());
}

#[test]
fn names_may_not_clash() {
    let text = "game = 'irps'";
    let folder = folder(&["greedy.toml", "seat2.toml", "difficulty.toml", "shape.6.toml"].map(|name| (name, text)));
    let path = |name: &str| folder.path().join(name).display().to_string();
    let irps = Scenario::load("irps").unwrap();
    assert_eq!(irps.with_players(&[path("greedy.toml"), path("greedy.toml")]).unwrap().summary(), "2 greedy");
    assert!(failure(irps.with_players(&[path("greedy.toml"), "greedy".into()])).contains("two different strategies"));
    for name in ["seat2.toml", "difficulty.toml", "shape.6.toml"] {
        assert!(failure(irps.with_players(&[path(name)])).contains("would clash"), "{name}");
    }
}

#[test]
fn a_base_may_not_search() {
    let searching = |base: &str| format!("game = 'irps'\n[search]\nplayouts = 4\nbase = '{base}'");
    let folder = folder(&[("self.toml", &searching("self.toml")), ("deep.toml", &searching("searcher"))]);
    for name in ["self.toml", "deep.toml"] {
        let players = [folder.path().join(name).display().to_string()];
        assert!(failure(Scenario::load("irps").unwrap().with_players(&players)).contains("cannot be the base"));
    }
    assert!(failure(set("irps", &["players=searcher", "searcher.playouts=10001"])).contains("1 to 10000"));
}

#[test]
fn stored_json_loads_without_the_files() {
    let (folder, path) = elaborate();
    let json = Scenario::load(path).unwrap().to_json();
    assert!(!json.to_string().contains(folder.path().to_str().unwrap()));
    drop(folder);
    let loaded = Scenario::from_json("result.json", &json).unwrap();
    assert_eq!(loaded.to_json().to_string(), json.to_string());
    assert_eq!(first_params(&loaded), [2.0, 2.0, 0.5]);
    assert_eq!(first_params(&loaded.with_set("my bot.nerve", "4").unwrap()), [4.0, 4.0, 0.5]);
}

#[test]
fn exported_files_give_the_same_scenario() {
    let (_folder, path) = elaborate();
    let scenario = Scenario::load(path).unwrap();
    let files = scenario.to_toml("scenario");
    let copy = folder(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    let (loaded, original) = (Scenario::load(copy.path().join(&files[0].0)).unwrap().to_json(), scenario.to_json());
    for key in ["players", "games", "seed", "rotate", "goals", "params"] {
        assert_eq!(loaded[key], original[key], "{key}");
    }
    assert_eq!(loaded["rules"]["map.files"][1]["text"], original["rules"]["map.files"][1]["text"]);
    assert_eq!(loaded["strategies"]["my bot"]["base"]["text"], "game = 'raptor'");
    assert_eq!(set("irps", &["base_dice=2"]).unwrap().to_toml("scenario")[0].1, "game = \"irps\"\n");
}

#[test]
fn a_command_line_names_each_change_once() {
    let scenario =
        set("irps", &["base_dice=3", "players=greedy,bully*2", "base_dice=4", "setting=['a b','c','d','e']"]);
    let line = shell_join(scenario.unwrap().command_line());
    assert_eq!(
        line,
        r"irps --players 'greedy,bully*2' --set base_dice=4 --set 'setting=['\''a b'\'','\''c'\'','\''d'\'','\''e'\'']'"
    );
    assert_eq!(shell_join(["a\u{1b}[", ""]), r"$'a\033\133' ''");
}

#[test]
fn game_counts() {
    for text in ["1100000", "1.1M", "1100k", "1.1e6", "1_100_000"] {
        assert_eq!(parse_games(text).unwrap(), 1_100_000, "{text}");
    }
    assert_eq!(parse_games("1e12").unwrap(), syntax::MAX_GAMES);
    for text in ["", "0", "-1", "1.5", "1,000", "1.000", "M", "inf", "nan", "1000000000001", "1e999"] {
        assert!(parse_games(text).is_err(), "{text}");
    }
}

#[test]
fn ranges_step_in_decimal() {
    let values = |text: &str| {
        let vary = Vary::parse(&format!("k={text}"))?;
        Ok::<_, Error>((0..vary.len()).map(|index| vary.get(index).value()).collect::<serde_json::Value>())
    };
    assert_eq!(values("-1..1,7").unwrap(), json!([-1, 0, 1, 7]));
    assert_eq!(values("0..0.35:0.1").unwrap(), json!([0, 0.1, 0.2, 0.3]));
    assert_eq!(values("-10%..10%:10%").unwrap(), json!([-0.1, 0, 0.1]));
    assert_eq!(values("[0,0.5],\"a,b\",../c.txt").unwrap(), json!([[0, 0.5], "a,b", "../c.txt"]));
    for text in ["", "1,,2", "3..1", "0..0.5", "0..1:0", "1...5", "1..", "0..100000", "0..1:1e-17", "0,1,0,2"] {
        assert!(values(text).is_err(), "{text}");
    }
}

#[test]
fn a_verdict_takes_the_whole_interval() {
    use Verdict::{Met, Missed, Unclear};
    for (goal, low, high, verdict) in [
        ("a < 2%", 0.0, 0.019, Met),
        ("a<0.02", 0.01, 0.02, Unclear),
        ("a < 25", 25.0, 25.0, Missed),
        ("a <= 25", 25.0, 25.0, Met),
        ("0.3 < a", 0.1, 0.2, Missed),
        ("a in 30%..0.4", 0.3, 0.4, Met),
        ("a in 0.3..0.4", 0.2, 0.5, Unclear),
        ("a in 0.3..0.4", 0.41, 0.5, Missed),
        ("a > b", 0.01, 0.02, Met),
        ("a <= 25", 30.0, f64::NAN, Missed),
        ("a <= 25", 20.0, f64::INFINITY, Unclear),
        ("a > 1", f64::NAN, f64::NAN, Unclear),
    ] {
        assert_eq!(Goal::parse(goal).unwrap().verdict(&Estimate::new(low, low, high)), verdict, "{goal}");
    }
    let odd = Goal::parse("win_rate.<b> >= win_rate.all in").unwrap();
    assert_eq!((odd.metric.as_str(), odd.minus.as_deref()), ("win_rate.<b>", Some("win_rate.all in")));
    for goal in ["", "a", "a = 1", "a <", "1 < 2", "0 < a < 1", "0<a<1", "a < 0,5", "a in 2..1", "a < a"] {
        assert!(Goal::parse(goal).is_err(), "{goal}");
    }
}

/// Pieces of our own syntax, mixed with anything at all.
fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![12 => prop::sample::select(pieces).prop_map(String::from), 1 => "(?s).{0,3}"];
    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "0", "1", "4", "-", ".", "..", ":", "e", "99999999999999999999", "%", ",", "[", "]", "\"", "'", "\\", "{", "=", " ", "*",
    "greedy", "none", "true", "nan", "é", "<", ">=", " in ", "rounds", "3B 2R 1B", "10♥ AS", "\"7H AS\",", "random",
];

/// Showing an error slices the user's text, so that must not panic either.
fn survives<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().contains('\u{1b}'))).ok()
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_value_is_refused_or_survives_storing(game in 0..GAMES.len(), key in any::<prop::sample::Index>(), value in soup(VALUES)) {
        let schema = GAMES[game].schema();
        let keys: Vec<&str> = schema.keys.iter().map(|key| key.name).chain(["players", "seat1.risk", "balanced.risk"]).collect();
        let key = key.get(&keys);
        let in_file = from_text(&format!("game = '{}'\n[rules]\n{key} = {value}", schema.name));
        for scenario in [set(schema.name, &[&format!("{key}={value}")]), in_file].into_iter().filter_map(survives) {
            if survives(scenario.resolve()).is_some() {
                prop_assert_eq!(Scenario::from_json("r", &scenario.to_json()).unwrap().to_json(), scenario.to_json());
                prop_assert_eq!(&from_text(&scenario.to_toml("scenario")[0].1).unwrap().to_json(), &scenario.to_json());
            }
        }
    }

    #[test]
    fn any_cards_and_pieces_are_read_or_refused(text in soup(VALUES)) {
        let list = toml_text(&json!([text, text, text, text]));
        for key in ["board", "characters", "setting"] {
            survives(set("irps", &[&format!("{key}={list}")]).unwrap().resolve());
        }
    }

    #[test]
    fn any_file_is_read_or_refused(text in soup(&[
        "\n", "\n[rules]\n", "\n[params]\n", "\n[decide]\n", "\n[search]\n", "\n[[params]]\n", "players = ", "goals = ", "seed = ",
        "games = ", "roll = ", "action = ", "base = ", "playouts = ", "x = ", "x.", "1", "'a'", "'rusher'", "[]", "{}", "true",
    ])) {
        let text = format!("game = 'raptor'\n{text}");
        survives(from_text(&text).and_then(|scenario| scenario.resolve()));
        let (schema, source) = (raptor::Raptor.schema(), crate::error::Source::new("bot.toml", text));
        survives(StrategyFile::parse(schema, "bot", source, Some(&|name| Err(Error::input(name)))));
    }

    #[test]
    fn any_goal_or_range_is_read_or_refused(text in soup(VALUES)) {
        prop_assert!(survives(Goal::parse(&text)).is_none_or(|goal| goal.low <= goal.high));
        let vary = Vary::parse(&format!("k={text}"));
        prop_assert!(survives(vary).is_none_or(|vary| (1..=MAX_POINTS).contains(&vary.len())));
        prop_assert!(survives(parse_games(&text)).is_none_or(|games| games >= 1));
    }
}
