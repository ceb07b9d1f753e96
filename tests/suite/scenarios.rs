//! Scenario files, overrides and ranges, read from memory.

use evenodds::{FileOptions, Format, Job, Result, Scenario};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MAP: &str =
    "*.+V......M.\n............\n............\n............\n............\n*...........\n";

fn from_text(text: &str) -> Result<Scenario> {
    Scenario::from_memory("test.toml", [("test.toml", text)])
}

fn set(game: &str, changes: &[(&str, &str)]) -> Result<Scenario> {
    changes
        .iter()
        .try_fold(Scenario::load(game)?, |scenario, (key, value)| {
            scenario.set(key, value)
        })
}

/// Checks the scenario, and plays nothing.
fn check(scenario: Result<Scenario>) -> Result<Scenario> {
    let scenario = scenario?;
    Job::replay(&scenario, 0).to_json().map(|_| scenario)
}

fn failure(scenario: Result<Scenario>) -> String {
    check(scenario).unwrap_err().to_string()
}

/// The JSON of a run of one short game.
fn result(scenario: &Scenario) -> Value {
    let job = Job::run(
        &scenario
            .clone()
            .set("max_rounds", 1)
            .unwrap()
            .games(1)
            .unwrap(),
    )
    .threads(1);
    serde_json::from_str(&job.execute().unwrap().render(Format::Json).unwrap()).unwrap()
}

/// The files of a search that has nothing to change, loaded again.
fn exported(scenario: &Scenario) -> Scenario {
    let tuned = Job::tune(scenario, &["max_rounds=1..2"])
        .goals(&["rounds > 0"])
        .unwrap()
        .threads(1)
        .execute()
        .unwrap();
    assert_eq!(tuned.best_change().count(), 0);
    Scenario::from_memory("tuned.toml", tuned.files(FileOptions::default()).unwrap()).unwrap()
}

/// A scenario with every kind of file, some in another directory.
fn elaborate() -> Scenario {
    let scenario = "game = 'raptor'\nplayers = ['bots/my bot.toml*2', 'cautious']\ngames = \
                    30\nseed = 7\nrotate = true\ngoals = ['rounds > 0']\n[rules]\nmap.files = \
                    ['a.txt', './bots/b.txt']\nsight = 1\nmax_rounds = 2\n[params]\n'my \
                    bot'.nerve = 2\n'my bot'.playouts = 3\nseat3.risk = 0.5";
    let bot = "game = 'raptor'\n[search]\nplayouts = 8\nbase = 'plain.toml'\n[params]\nnerve = \
               1\n[decide]\nroll = 'win_chance_yes > nerve'";
    let files = [
        ("s.toml", scenario),
        ("bots/my bot.toml", bot),
        ("bots/plain.toml", "game = 'raptor'"),
    ];
    Scenario::from_memory(
        "s.toml",
        files
            .into_iter()
            .chain([("a.txt", MAP), ("bots/b.txt", &MAP.replace('V', "M"))]),
    )
    .unwrap()
}

#[test]
#[expect(
    clippy::mutable_key_type,
    reason = "the cache of files is no part of what is compared"
)]
fn scenarios_are_equal_however_they_were_written() {
    let expected = set("irps", &[("difficulty.ace", "20")]).unwrap();
    for rules in [
        "[rules]\ndifficulty.ace = 20",
        "[rules]\n'difficulty.ace' = 20",
        "[rules.difficulty]\nace = 20.0\noffset = 4",
    ] {
        assert_eq!(
            from_text(&format!("game = 'irps'\n{rules}")).unwrap(),
            expected
        );
    }
    let others = [
        expected.clone().seed(2),
        expected.clone().players(["greedy*4"]).unwrap(),
        set("irps", &[]).unwrap(),
    ];
    let all: std::collections::HashSet<&Scenario> =
        others.iter().chain([&expected, &expected]).collect();
    assert_eq!(all.len(), 4);
}

#[test]
fn mistakes_in_a_file_are_named() {
    for (text, expected) in [
        ("difficulty.ace = 20", "belongs under `[rules]`"),
        ("[rules]\nseed = 2", "belongs at the top"),
        (
            "[rules]\ndificulty.ace = 20",
            "did you mean `difficulty.ace`",
        ),
        (
            "[rules]\ndifficulty.ace = 20\n'difficulty.ace' = 21",
            "set twice",
        ),
        ("[rules]\ndifficulty.ace = 201", "test.toml:3:18"),
        ("[rules]\ngm.flair_chance = 0,5", "decimal comma"),
        ("[rules]\ngm.flair_chance = [0,5, 0,1]", "decimal comma"),
        ("games = 1M", "`games = \"1M\"`"),
        ("[rules]\nace = 3", "did you mean `difficulty.ace`"),
        ("[rules]\nfinish = “round”", "curly quotes"),
        ("[rules]\nbase_dice = '3'", "leave out the quotes"),
        ("[params]\ngreedy.margin = 1", "not at the table"),
        (
            "players = ['greedy']\n[rules]\ngreedy.margin = 1",
            "belongs under `[params]`",
        ),
        (
            "players = ['greedy']\n[params]\ngreedy.margin = nan",
            "must be a number",
        ),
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
fn files_in_memory_are_the_only_ones() {
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/irps/greedy.toml");
    assert!(Scenario::load("irps").unwrap().players([on_disk]).is_ok());
    let in_memory = Scenario::from_memory(
        "irps",
        [("bot.toml", b"\xff\xfeg\0a\0m\0e\0=\0'\0i\0r\0p\0s\0'\0")],
    )
    .unwrap();
    assert!(failure(in_memory.clone().players([on_disk])).contains("not among the files"));
    assert!(failure(in_memory.clone().players(["bat.toml"])).contains("did you mean `bot.toml`"));
    assert!(check(in_memory.players(["./bot.toml"])).is_ok());
}

#[test]
fn a_seat_beats_its_strategy_in_any_order() {
    let changes = [
        ("seat5.margin", "10%"),
        ("greedy.margin", ".5"),
        ("players", "greedy"),
        ("players", "5"),
    ];
    let scenario = set("irps", &changes).unwrap();
    assert_eq!(
        result(&scenario)["scenario"]["params"],
        json!({"greedy.margin": 0.5, "seat5.margin": 0.1})
    );
    assert!(failure(scenario.set("seat6.margin", "1")).contains("no seat 6"));

    let wins = |changes: &[(&str, &str)]| {
        let scenario = set("irps", &[&[("players", "greedy*2")], changes].concat())
            .unwrap()
            .games(300)
            .unwrap();
        Job::run(&scenario)
            .execute()
            .unwrap()
            .metric("sidesteps")
            .unwrap()
    };
    let by_seat = wins(&[("seat1.margin", "0.1"), ("seat2.margin", "0.5")]);
    assert_eq!(
        wins(&[("seat1.margin", "0.1"), ("greedy.margin", "0.5")]),
        by_seat
    );
    assert_ne!(wins(&[("greedy.margin", "0.5")]), by_seat);
}

#[test]
fn keys_are_checked_together_at_the_end() {
    assert!(failure(set("raptor", &[("odds.base", "95")])).contains("odds"));
    assert!(check(set("raptor", &[("odds.base", "95"), ("odds.better", "96")])).is_ok());
}

#[test]
fn parameters_idle_while_their_strategy_is_away() {
    let away = set("raptor", &[("balanced.risk", "0.3")])
        .unwrap()
        .players(["cautious"])
        .unwrap();
    let played = result(&away.clone().set("cautious.risk", 0.02).unwrap());
    assert!(played["scenario"]["params"]["balanced.risk"].is_null());
    assert!(!played["findings"].to_string().contains("balanced"));
    assert_eq!(
        result(&away.clone().players(["balanced"]).unwrap())["scenario"]["params"]["balanced.risk"],
        0.3
    );
    assert!(failure(away.set("balanced.risk", "0.2")).contains("not at the table"));
}

#[test]
fn a_key_without_a_default_can_be_unset() {
    let changes = [
        ("characters", "[3B 2R 1B,random,random,random]"),
        ("setting", "mech"),
        ("difficulty.king", "9"),
    ];
    assert!(check(set("irps", &changes)).is_ok());
    let unset = [
        ("characters", "[]"),
        ("setting", "none"),
        ("difficulty.king", "none"),
    ];
    assert_eq!(
        set("irps", &[changes, unset].concat()).unwrap(),
        Scenario::load("irps").unwrap()
    );
}

#[test]
fn names_may_not_clash() {
    let names = [
        "greedy.toml",
        "seat2.toml",
        "difficulty.toml",
        "shape.6.toml",
    ];
    let irps = || Scenario::from_memory("irps", names.map(|name| (name, "game = 'irps'"))).unwrap();
    assert!(check(irps().players(["greedy.toml", "greedy.toml"])).is_ok());
    assert!(
        failure(irps().players(["greedy.toml", "greedy"])).contains("two different strategies")
    );
    for name in &names[1..] {
        assert!(
            failure(irps().players([name])).contains("would clash"),
            "{name}"
        );
    }
}

#[test]
fn a_base_may_not_search() {
    for base in ["self.toml", "searcher"] {
        let text = format!("game = 'irps'\n[search]\nplayouts = 4\nbase = '{base}'");
        let scenario = Scenario::from_memory("irps", [("self.toml", text)]).unwrap();
        assert!(failure(scenario.players(["self.toml"])).contains("cannot be the base"));
    }
    assert!(
        failure(set(
            "irps",
            &[("players", "searcher"), ("searcher.playouts", "10001")]
        ))
        .contains("1 to 10000")
    );
}

#[test]
fn a_result_loads_without_its_files() {
    let json = Job::run(&elaborate())
        .execute()
        .unwrap()
        .render(Format::Json)
        .unwrap();
    let loaded = Scenario::from_memory("result.json", [("result.json", &json)]).unwrap();
    assert_eq!(loaded, elaborate());
    assert!(!result(&loaded)["scenario"].to_string().contains("bots/"));
    assert_eq!(
        result(&loaded.set("my bot.nerve", 4).unwrap())["scenario"]["params"]["my bot.nerve"],
        4
    );
}

#[test]
fn exported_files_give_the_same_scenario() {
    let [copy, original] =
        [exported(&elaborate()), elaborate()].map(|scenario| result(&scenario)["scenario"].take());
    for key in ["players", "seed", "rotate", "goals", "params", "rules"] {
        assert_eq!(copy[key], original[key], "{key}");
    }
    assert_eq!(
        copy["strategies"]["my bot"]["base"]["text"],
        "game = 'raptor'"
    );
}

#[test]
fn a_printed_command_names_each_change_once() {
    let changes = [
        ("base_dice", "3"),
        ("players", "greedy,bully*2"),
        ("base_dice", "4"),
        ("setting", "['a b','\\u001b','d','e']"),
    ];
    let run = Job::run(&set("irps", &changes).unwrap().games(10).unwrap())
        .execute()
        .unwrap();
    let expected = r#"evenodds run irps --players "greedy,bully*2" --set base_dice=4 --set "setting=['a b','\u001b','d','e']" --games 10"#;
    assert_eq!(run.findings().next().unwrap().command, expected);

    let odd = Scenario::from_memory("irps", [("a\u{1b}[.toml", "game = 'irps'")])
        .unwrap()
        .players(["a\u{1b}[.toml"]);
    let run = Job::run(&odd.unwrap().games(10).unwrap())
        .execute()
        .unwrap();
    assert!(
        run.findings()
            .next()
            .unwrap()
            .command
            .contains(r"--players $'a\033\133.toml'")
    );
}

#[test]
fn game_counts() {
    let games = |text: &str| from_text(&format!("game = 'irps'\ngames = '{text}'"));
    for text in ["1100000", "1.1M", "1100k", "1.1e6", "1_100_000"] {
        assert_eq!(
            games(text).unwrap(),
            Scenario::load("irps").unwrap().games(1_100_000).unwrap(),
            "{text}"
        );
    }
    assert!(games("1e12").is_ok());
    for text in [
        "",
        "0",
        "-1",
        "1.5",
        "1,000",
        "1.000",
        "M",
        "inf",
        "nan",
        "1000000000001",
        "1e999",
    ] {
        assert!(games(text).is_err(), "{text}");
    }
}

#[test]
fn ranges_step_in_decimal() {
    let sandbox = Sandbox::new();
    sandbox.write("a,b", MAP).write("c.txt", MAP);
    let values = |game: &str, key: &str, text: &str| -> Value {
        let sweep = sandbox.json(&format!(
            "sweep {game} --set max_rounds=1 --games 1 --vary '{key}={text}'"
        ));
        sweep["points"]
            .as_array()
            .unwrap()
            .iter()
            .map(|point| point["set"][key].clone())
            .collect()
    };
    let risks = |text| values("raptor", "balanced.risk", text);
    assert_eq!(risks("-1..1,7"), json!([-1, 0, 1, 7]));
    assert_eq!(risks("0..0.35:0.1"), json!([0, 0.1, 0.2, 0.3]));
    assert_eq!(risks("-10%..10%:10%"), json!([-0.1, 0, 0.1]));
    assert_eq!(
        values("irps --set players=2", "gm.flair_chance", "[0,0.5],1"),
        json!([[0, 0.5], 1])
    );
    assert_eq!(
        values("raptor", "map.files", "\"a,b\",./c.txt"),
        json!(["a,b", "./c.txt"])
    );
    for text in [
        "",
        "1,,2",
        "3..1",
        "0..0.5",
        "0..1:0",
        "1...5",
        "1..",
        "0..100000",
        "0..1:1e-17",
        "0,1,0,2",
    ] {
        sandbox.refuses(
            &format!("sweep raptor --vary 'balanced.risk={text}'"),
            &["--vary"],
        );
    }
}

#[test]
fn a_goal_makes_one_comparison() {
    for goal in [
        "",
        "a",
        "a = 1",
        "a <",
        "1 < 2",
        "0 < a < 1",
        "0<a<1",
        "a < 0,5",
        "a in 2..1",
        "a < a",
    ] {
        assert!(
            Scenario::load("irps").unwrap().goal(goal).is_err(),
            "{goal}"
        );
    }
}

/// Pieces of our own syntax, mixed with anything at all.
fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece =
        prop_oneof![12 => prop::sample::select(pieces).prop_map(String::from), 1 => "(?s).{0,3}"];
    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "0", "1", "4", "-", ".", "..", ":", "e", "99999999999999999999", "%", ",", "[", "]", "\"",
        "'", "\\", "{", "=", " ", "*",
    "greedy", "none", "true", "nan", "é", "<", ">=", " in ", "rounds", "3B 2R 1B", "10♥ AS",
        "\"7H AS\",", "random",
];

/// Showing an error slices the user's text, so that must not panic either.
fn survives<T>(result: Result<T>) -> Option<T> {
    result
        .inspect_err(|error| assert!(!error.to_string().contains('\u{1b}')))
        .ok()
}

/// Each game's keys, from `list`, with a few parameters.
static KEYS: std::sync::LazyLock<Vec<(&str, String)>> = std::sync::LazyLock::new(|| {
    let of_game = |game: &'static str| {
        let listed = Sandbox::new().json(&format!("list {game}"));
        let keys = listed["tables"]["keys"]
            .as_array()
            .unwrap()
            .iter()
            .map(|key| key["name"].as_str().unwrap());
        keys.chain(["players", "seat1.risk", "balanced.risk"])
            .map(|key| (game, key.to_owned()))
            .collect::<Vec<_>>()
    };
    ["irps", "raptor", "pig"]
        .into_iter()
        .flat_map(of_game)
        .collect()
});

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1),
        failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_value_is_refused_or_survives_storing(key in any::<prop::sample::Index>(),
        value in soup(VALUES)) {
        let (game, key) = key.get(&KEYS);
        let in_file = from_text(&format!("game = '{game}'\n[rules]\n{key} = {value}"));
        for scenario in [set(game, &[(key, &value)]),
            in_file].into_iter().map(check).filter_map(survives) {
            let scenario = scenario.set("max_rounds", 1)?.games(1)?;
            let stored = Scenario::from_memory("r.json", [("r.json",
                result(&scenario).to_string())])?;
            prop_assert_eq!(&stored, &scenario);
            let scenario = scenario.games(30)?;
            prop_assert_eq!(exported(&scenario), scenario.goal("rounds > 0")?);
        }
    }

    #[test]
    fn any_cards_and_pieces_are_read_or_refused(text in soup(VALUES)) {
        let list = json!([text, text, text, text]).to_string().replace('\u{7f}', "\\u007f");
        for key in ["board", "characters", "setting"] {
            survives(check(Ok(set("irps", &[(key, &list)])?)));
        }
    }

    #[test]
    fn any_file_is_read_or_refused(text in soup(&[
        "\n", "\n[rules]\n", "\n[params]\n", "\n[decide]\n", "\n[search]\n", "\n[[params]]\n",
            "players = ", "goals = ", "seed = ",
        "games = ", "roll = ", "action = ", "base = ", "playouts = ", "x = ", "x.", "1", "'a'",
            "'rusher'", "[]", "{}", "true",
    ])) {
        let text = format!("game = 'raptor'\n{text}");
        survives(check(from_text(&text)));
        survives(check(Scenario::from_memory("raptor", [("bot.toml",
            text)]).and_then(|table| table.players(["bot.toml"]))));
    }

    #[test]
    fn any_goal_range_or_count_is_read_or_refused(text in soup(VALUES)) {
        let pig = Scenario::load("pig")?;
        survives(pig.clone().goal(&text).and_then(|scenario| Job::run(&scenario).to_json()));
        survives(Job::tune(&pig.goal("rounds > 0")?,
            &[&format!("hold20.target={text}")]).to_json());
        survives(from_text(&format!("game = 'pig'\ngames = {}", json!(text))));
    }
}
