//! Goals across several tables, and diffs of several versions.

use serde_json::json;

use crate::sandbox::{Sandbox, number};

const RICH: &str = "**********\n**********\n**********\n**********\n**********\n**********\n";

#[test]
fn each_table_is_the_run_that_it_names_and_the_worst_decides() {
    let sandbox = Sandbox::new();
    let flags = "--set greedy.margin=0.3 --games 4000 --goal 'rounds < 20' --check";
    let (status, result) = sandbox.status_and_json(&format!(
        "run irps --across strategy=greedy,straight --across players=2,5 {flags}"
    ));
    assert_eq!((status, &result["games"]), (Some(1), &json!(16_000)));
    assert_eq!(
        result["worst"],
        json!({"strategy": "straight", "players": 2})
    );
    assert_eq!(result["goals"], result["across"][2]["goals"]);
    assert_eq!(
        result["across"][1]["set"],
        json!({"strategy": "greedy", "players": 5})
    );
    let alone = sandbox.json(&format!("run irps --players greedy*5 {flags}"));
    assert_eq!(
        (
            &result["across"][1]["metrics"],
            &result["across"][1]["goals"]
        ),
        (&alone["metrics"], &alone["goals"])
    );
}

#[test]
fn a_scenario_s_tables_last_through_its_result_its_shards_and_its_tuned_copy() {
    let sandbox = Sandbox::new();
    let across = "across = ['map.files=a.txt,[a.txt,b.txt]', 'strategy=racer,mine.toml']";
    sandbox
        .write("game/a.txt", RICH)
        .write("game/b.txt", RICH.replacen('*', "V", 9));
    sandbox.write(
        "game/mine.toml",
        "game = 'raptor'\n[params]\nwait = 1\n[decide]\nroll = 'round > wait'",
    );
    sandbox.write(
        "game/s.toml",
        format!(
            "game = 'raptor'\ngames = 900\ngoals = ['rounds < 40']\n{across}\n[params]\nmine.wait \
             = 4"
        ),
    );
    let whole = sandbox.json("run game/s.toml --out first");
    assert!(number(&whole["across"][1]["metrics"]["rounds"]["value"]) > 9.0);
    for shard in ["1/2", "2/2"] {
        sandbox.output(&format!("run game/s.toml --shard {shard} --out shards"));
    }
    sandbox.output("tune game/s.toml --vary squares=8..9 --out tuned");
    let command = whole["findings"][0]["command"]
        .as_str()
        .unwrap()
        .trim_start_matches("evenodds ");
    assert_eq!(sandbox.json(command)["across"], whole["across"]);
    assert!(sandbox.json("run game/s.toml --across none")["across"].is_null());
    let swept = sandbox.json("sweep game/s.toml --vary squares=9");
    assert!(
        (0..4).all(|table| swept["points"][table]["metrics"] == whole["across"][table]["metrics"])
    );

    std::fs::remove_dir_all(sandbox.path("game")).unwrap();
    assert_eq!(sandbox.json("merge shards"), whole);
    for again in ["run first/result.json", "run tuned/tuned.toml"] {
        let again = sandbox.json(again);
        assert!((0..4).all(|table| again["across"][table]["metrics"] == whole["across"][table]["metrics"]));
    }
}

#[test]
fn tables_that_cannot_be_played_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (line, expected) in [
        (
            "run irps --set teams=pairs --across players=4..5",
            "at `players=5`, pairs need",
        ),
        (
            "run irps --across players=3..4 --goal 'win_rate.seat4 > 0.1'",
            "at `players=3`, this table has no metric",
        ),
        (
            "run irps --set head_start=[0,1,1] --across players=3..4",
            "each of the 4 seats",
        ),
        ("run irps --across strategy=gredy", "did you mean `greedy`"),
        ("run irps --across strategy=3", "a strategy's name"),
        (
            "run irps --across players=3 --across players=4",
            "listed twice",
        ),
        ("run irps --across max_rounds=1..300", "the limit is 256"),
        ("run irps --across players=3..4 --log log.csv", "one table"),
        ("run irps --across players=3..4 --explain", "one table"),
        (
            "tune irps --across players=3..4 --vary players=2..5 --goal 'rounds < 9'",
            "cannot both vary",
        ),
    ] {
        sandbox.refuses(line, &[expected]);
    }
}

#[test]
fn a_diff_is_made_at_each_table() {
    let sandbox = Sandbox::new();
    let line = "diff irps --with finish=round --games 2000 --goal 'seat_gap < 9%'";
    let result = sandbox.json(&format!("{line} --across players=2..3"));
    for (table, players) in [(0, 2), (1, 3)] {
        let alone = sandbox.json(&format!("{line} --set players={players}"));
        assert!(
            ["metrics", "goals", "before", "after"]
                .iter()
                .all(|field| result["across"][table][field] == alone[field])
        );
    }
}

#[test]
fn each_later_version_is_diffed_against_the_first() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.toml", "game = 'irps'\n[rules]\nduels = false")
        .write("b.toml", "game = 'irps'\n[rules]\nbase_dice = 1");
    let (status, result) = sandbox
        .status_and_json("diff irps a.toml b.toml --games 2000 --goal 'rounds < 16' --check");
    for (version, name) in [(1, "a.toml"), (2, "b.toml")] {
        let pair = sandbox.json(&format!("diff irps {name} --games 2000"));
        assert_eq!(result["versions"][version]["changes"], pair["metrics"]);
        assert!(pair["versions"].is_null());
    }
    assert_eq!(
        (status, &result["versions"][1]["goals"][0]["verdict"]),
        (Some(1), &json!("met"))
    );
}

#[test]
fn tune_meets_the_goals_at_every_table() {
    let line = "tune raptor --players rusher*4 --vary odds.base=70..90 --goal 'no_winner_rate < \
                45%' --games 20k";
    let (sandbox, exact) = (Sandbox::new(), |base: u64| {
        number(
            &Sandbox::new().json(&format!(
                "solve raptor --set players=2 --set odds.base={base}"
            ))["metrics"]["no_winner_rate"]["value"],
        )
    });
    assert_eq!(sandbox.json(line)["best"]["set"], json!({}));
    let best = &sandbox.json(&format!("{line} --across players=2..4"))["best"];
    assert_eq!(
        best["set"]["odds.base"],
        (80..=90).find(|&base| exact(base) < 0.45).unwrap()
    );
    assert_eq!(
        (best["across"].as_array().unwrap().len(), &best["worst"]),
        (3, &json!({"players": 2}))
    );
}

#[test]
fn each_version_of_a_diff_is_judged_by_its_own_goals() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "short.toml",
            "game = 'pig'\ngoals = ['rounds < 6']\nrules.goal = 30",
        )
        .write(
            "long.toml",
            "game = 'pig'\ngoals = ['rounds > 15']\nrules.goal = 200",
        );
    let line = "diff pig short.toml long.toml --games 2000 --check";
    let (status, diff) = sandbox.status_and_json(line);
    assert_eq!(
        (status, diff["goals"].as_array().unwrap().len()),
        (Some(0), 2)
    );
    let findings = diff["findings"].as_array().unwrap();
    assert_eq!(findings[0]["topic"], "headline");

    let (status, _) = sandbox.status_and_json(&format!("{line} --goal 'rounds < 6'"));
    assert_eq!(status, Some(1));
}

#[test]
fn a_difference_that_the_tables_override_is_not_passed_off_as_played() {
    let sandbox = Sandbox::new();
    for flags in [
        "--with head_start.seat4=1 --across head_start=0,1",
        "--with players=5 --across players=3,4",
        "--with players=expert*4 --across strategy=greedy,planner",
    ] {
        let result = sandbox.json(&format!("diff irps {flags} --games 50"));
        assert!(
            result["warnings"]
                .to_string()
                .contains("that is not played"),
            "{flags}"
        );
        assert_eq!(result["tables"]["rule_changes"], json!([]), "{flags}");
    }
}

#[test]
fn what_players_settle_on_at_every_table_is_in_the_tuned_scenario() {
    let sandbox = Sandbox::new();
    let barren = "raptor --set map.caches=0 --set map.springs=0 --set map.sites=0 --set squares=2 \
                  --across players=2,4";
    sandbox.output(&format!(
        "tune {barren} --vary lives=1..2 --goal 'rounds < 5' --adapt balanced.risk=0,0.5 --games \
         500 --out out"
    ));
    sandbox.output("run out/tuned.toml --check");
}

#[test]
fn a_value_that_is_written_twice_is_played_once() {
    let sandbox = Sandbox::new();
    for (twice, once) in [
        (
            "run pig --across players=3,3,4",
            "run pig --across players=3,4",
        ),
        (
            "run pig --across players=2..4,3",
            "run pig --across players=2..4",
        ),
        (
            "sweep raptor --vary site.reward=0.5,50%,0.25",
            "sweep raptor --vary site.reward=0.5,0.25",
        ),
    ] {
        let [twice, once] = [twice, once].map(|line| sandbox.json(&format!("{line} --games 100")));
        assert_eq!(
            (&twice["games"], &twice["tables"]),
            (&once["games"], &once["tables"])
        );
    }
}

#[test]
fn a_goal_for_a_strategy_without_a_seat_at_one_table_says_so() {
    let line =
        "run irps --across strategy=greedy,planner --goal 'win_rate.greedy > 0.2' --games 100";
    let outcome = Sandbox::new().run(line);
    assert_eq!(outcome.status, Some(2));
    assert!(
        outcome.stderr.contains("`greedy` has no seat") && !outcome.stderr.contains("did you mean")
    );
}

#[test]
fn a_sweep_plays_each_point_at_each_table_and_a_point_must_meet_the_goals_at_all() {
    let sandbox = Sandbox::new();
    let flags = "--vary difficulty.offset=-1,2,4 --games 2000 --goal 'rounds < 11.7'";
    let job = format!("sweep irps --across players=2,5 {flags}");
    let swept = sandbox.json(&job);
    let mut met_at = [0; 3];
    for (table, players) in [2, 5].into_iter().enumerate() {
        let alone = sandbox.json(&format!("sweep irps --set players={players} {flags}"));
        for (point, tables_met) in met_at.iter_mut().enumerate() {
            let mut expected = alone["points"][point].clone();
            *tables_met += usize::from(expected["verdict"] == "met");
            expected["table"] = json!({"players": players});
            assert_eq!(swept["points"][3 * table + point], expected);
        }
    }
    assert_eq!(
        met_at,
        [2, 1, 0],
        "the middle point is met at one table only"
    );
    let finding = &swept["findings"][0];
    let said = "One of the 3 points meets every goal at every table: `difficulty.offset=-1`.";
    assert!(
        finding["text"].as_str().unwrap().starts_with(said),
        "{finding}"
    );
    let command = finding["command"]
        .as_str()
        .unwrap()
        .trim_start_matches("evenodds ");
    assert_eq!(sandbox.json(command), swept);

    for shard in ["1/2", "2/2"] {
        sandbox.output(&format!("{job} --shard {shard} --out shards"));
    }
    assert_eq!(sandbox.json("merge shards"), swept);
}

#[test]
fn a_point_that_one_table_forbids_is_skipped_there_and_is_never_the_answer() {
    let job =
        "sweep irps --across players=4,5 --vary teams=pairs,none --games 500 --goal 'rounds > 1'";
    let swept = Sandbox::new().json(job);
    assert_eq!(
        swept["skipped"][0]["set"],
        json!({"players": 5, "teams": "pairs"})
    );
    assert_eq!(swept["points"].as_array().unwrap().len(), 3);
    assert!(
        swept["findings"][0]["text"]
            .as_str()
            .unwrap()
            .contains("at every table: `teams=none`")
    );
}

#[test]
fn a_key_cannot_be_varied_and_tell_the_tables_apart() {
    let sandbox = Sandbox::new();
    sandbox.refuses(
        "sweep irps --vary players=3..4 --across players=4..5",
        &["the tables differ in `players`"],
    );
    let lists =
        "sweep irps --vary players=[greedy,greedy],[bully,bully] --across strategy=greedy,expert";
    sandbox.refuses(lists, &["the tables differ in `strategy`"]);
    sandbox.refuses(
        "sweep irps --vary max_rounds=1..60000 --across players=3..4",
        &["120000 points"],
    );
}

#[test]
fn a_comparison_is_made_at_each_table_and_seats_the_players_itself() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "game = 'irps'\nacross = ['players=2,4', 'strategy=bully,expert']",
    );
    let flags = "greedy straight --games 2000 --goal 'win_rate.greedy > 0.45'";
    let compared = sandbox.json(&format!("compare s.toml {flags}"));
    assert_eq!(
        compared["warnings"],
        json!([
            "`strategy=bully,expert` is left out of `across`: `compare` seats the players itself"
        ])
    );
    assert_eq!(compared["worst"], json!({"players": 4}));
    assert_eq!(
        compared["findings"][1]["text"],
        "`greedy` does best at every table."
    );
    for (table, players) in [2, 4].into_iter().enumerate() {
        let alone = sandbox.json(&format!("compare irps --set players={players} {flags}"));
        assert_eq!(compared["across"][table]["metrics"], alone["metrics"]);
        assert_eq!(compared["across"][table]["goals"], alone["goals"]);
        let first_matchup = &compared["tables"]["matchups"][4 * table];
        assert_eq!(first_matchup["table"], format!("players={players}"));
        assert_eq!(
            first_matchup["value"],
            alone["tables"]["matchups"][0]["value"]
        );
    }
    for shard in ["1/2", "2/2"] {
        sandbox.output(&format!(
            "compare s.toml {flags} --shard {shard} --out shards"
        ));
    }
    assert_eq!(sandbox.json("merge shards"), compared);
}

#[test]
fn a_table_s_value_for_one_seat_wins_over_a_varied_list() {
    let sandbox = Sandbox::new();
    let tables = "--across head_start.seat1=0,3 --games 500";
    let swept = sandbox.json(&format!("sweep irps --vary head_start=0,1 {tables}"));
    let run = sandbox.json(&format!("run irps {tables} --across head_start=0,1"));
    for cell in 0..4 {
        assert_eq!(
            swept["points"][cell]["metrics"],
            run["across"][cell]["metrics"]
        );
    }
    assert_ne!(swept["points"][0]["metrics"], swept["points"][2]["metrics"]);
}

#[test]
fn a_comparison_leaves_out_tables_that_differ_in_one_seat_s_parameter() {
    let sandbox = Sandbox::new();
    let compared = sandbox.json("compare pig --across seat1.target=5,25 --games 500");
    assert_eq!(
        compared["metrics"],
        sandbox.json("compare pig --games 500")["metrics"]
    );
    assert!(
        compared["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("`seat1.target=5,25` is left out")
    );
}

#[test]
fn a_chart_of_one_table_among_several_names_that_table() {
    let sandbox = Sandbox::new();
    sandbox.output(
        "compare pig --across players=2,3 --games 200 --goal 'win_rate.pacer > 0.4' --out out",
    );
    assert!(
        sandbox
            .read("out/ranking.svg")
            .contains("At players=3: Which strategy does best")
    );
}
