//! Questions about players: `breakdown`, picking a game to replay, and the log and events for other
//! tools.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

#[track_caller]
fn groups(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    sandbox.json(&format!("breakdown {line}"))["tables"]["groups"]
        .as_array()
        .unwrap()
        .clone()
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

fn players(groups: &[Value]) -> f64 {
    groups.iter().map(|group| number(&group["players"])).sum()
}

/// The rows of a CSV file that has no comma in a cell, as objects of texts.
fn read_csv(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let text = sandbox.read(file);
    let mut lines = text.lines().map(|line| line.split(','));
    let header = lines.next().unwrap();
    lines
        .map(|cells| header.clone().zip(cells).collect::<Value>())
        .collect()
}

/// A value as a CSV file has it.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn whole(value: &Value) -> usize {
    cell(value).parse().unwrap()
}

/// Runs `evenodds run LINE`, and returns its log.
#[track_caller]
fn log_of(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    sandbox.output(&format!("run {line} --log log.csv"));
    read_csv(sandbox, "log.csv")
}

/// Asserts that a group's measure, and the interval in the columns that start with `prefix`, are a
/// metric's.
#[track_caller]
fn assert_same(group: &Value, measure: &str, prefix: &str, metric: &Value) {
    let names = [
        measure.to_string(),
        format!("{prefix}low"),
        format!("{prefix}high"),
    ];
    for (name, part) in names.iter().zip(["value", "low", "high"]) {
        assert!(
            (number(&group[name]) - number(&metric[part])).abs() < 1e-9,
            "{name}: {group}, not {metric}"
        );
    }
}

#[test]
fn seats_and_shapes_have_the_figures_of_a_run() {
    let (sandbox, table) = (Sandbox::new(), "irps --games 3000");
    let run = sandbox.json(&format!("run {table}"));
    let [seats, shapes] =
        ["seat", "shape"].map(|fact| groups(&sandbox, &format!("{table} --by {fact}")));
    assert_eq!(column(&seats, "seat"), json!([1, 2, 3, 4]));
    assert_eq!([players(&seats), players(&shapes)], [12_000.0; 2]);
    for group in &seats {
        assert_same(
            group,
            "win_rate",
            "",
            &run["metrics"][format!("win_rate.seat{}", group["seat"])],
        );
    }
    for group in &shapes {
        let shape = group["shape"].as_str().unwrap();
        assert_same(
            group,
            "win_rate",
            "",
            &run["metrics"][format!("win_rate.shape.{shape}")],
        );
    }
}

#[test]
fn several_measures_have_the_figures_of_a_run() {
    let (sandbox, table) = (Sandbox::new(), "raptor --players rusher,racer --games 500");
    let run = sandbox.json(&format!("run {table}"));
    let result = sandbox.json(&format!(
        "breakdown {table} --by seat --show death_rate,pass_rate,rounds"
    ));
    for seat in [1_usize, 2] {
        let group = &result["tables"]["groups"][seat - 1];
        assert_same(
            group,
            "death_rate",
            "",
            &run["metrics"][format!("death_rate.seat{seat}")],
        );
        assert_same(
            group,
            "pass_rate",
            "pass_rate_",
            &run["metrics"][format!("pass_rate.seat{seat}")],
        );
    }
    // Both players of a game have its length, so they must not count as two samples of it.
    for name in ["death_rate", "pass_rate", "rounds"] {
        assert_same(&result["metrics"][name], "value", "", &run["metrics"][name]);
    }
}

/// A rusher's chance of being on each square after some rolls from `start`. Square 10 is all beyond
/// the track.
fn rusher(start: usize, rolls: usize) -> [f64; 11] {
    let mut chances = [0.0; 11];
    chances[start] = 1.0;
    for _ in 0..rolls {
        let before = std::mem::take(&mut chances);
        chances[10] = before[10];
        for (square, here) in before[..10].iter().enumerate() {
            for (step, chance) in [(1, 0.6), (2, 0.15), (3, 0.05)] {
                chances[(square + step).min(10)] += here * chance;
            }
        }
    }
    chances
}

#[test]
fn rushers_at_a_round_agree_with_an_exact_model() {
    let line =
        "raptor --players rusher*2 --at 4 --by square --show win_rate,death_rate --games 20000";
    let found = groups(&Sandbox::new(), line);
    assert_eq!(column(&found, "square"), json!([5, 6, 7, 8, 9]));
    let passed = |start: usize, rolls: usize| rusher(start, rolls)[10];
    for group in &found {
        let (square, count) = (whole(&group["square"]), number(&group["players"]));
        // Half the players sit second, and their rival has had one more roll.
        let unbeaten = |rolls: usize| 1.0 - (passed(1, 3 + rolls) + passed(1, 4 + rolls)) / 2.0;
        let wins = (1..=9)
            .map(|rolls| (passed(square, rolls) - passed(square, rolls - 1)) * unbeaten(rolls));
        for (what, share, exact, among) in [
            ("players", count / 40_000.0, rusher(1, 4)[square], 40_000.0),
            (
                "win_rate",
                number(&group["win_rate"]),
                wins.sum::<f64>(),
                count,
            ),
            (
                "death_rate",
                number(&group["death_rate"]),
                1.0 - passed(square, 9),
                count,
            ),
        ] {
            let error = (exact * (1.0 - exact) / among).sqrt();
            assert!(
                (share - exact).abs() < 4.5 * error,
                "{what} on square {square}: {share}, not {exact}"
            );
        }
    }
}

#[test]
fn a_feature_hides_the_fact_of_its_name() {
    let line = "raptor --players rusher*2 --at 1 --by round,square --where 'final_square > 9' \
                --show pass_rate";
    let found = groups(&Sandbox::new(), &format!("{line} --games 2000"));
    assert_eq!(
        [column(&found, "round"), column(&found, "square")],
        [json!([1, 1, 1]), json!([2, 3, 4])]
    );
    assert!(
        found.iter().all(|group| number(&group["pass_rate"]) == 1.0),
        "{found:?}"
    );
}

#[test]
fn threads_and_engines_give_the_same_groups() {
    let sandbox = Sandbox::new();
    for question in [
        "irps --at 3 --by lead,position --show win_rate,temper",
        "raptor --players rusher,racer --at 3 --by temper,points --show death_rate,pass_chance",
    ] {
        let answer = |speed: &str| {
            sandbox.output(&format!(
                "breakdown {question} --games 4500 --format json {speed}"
            ))
        };
        let first = answer("--threads 1");
        for speed in ["--threads 2", "--threads 2 --engine reference"] {
            assert!(answer(speed) == first, "{question} {speed}");
        }
    }
}

#[test]
fn words_truths_and_conditions_pick_the_players_that_the_log_has() {
    let (sandbox, table) = (Sandbox::new(), "raptor --players rusher --games 400");
    let log = log_of(&sandbox, table);
    let question =
        r#"--by 'fate,start_x > rules.squares - 4' --where 'fate == "eaten" or start_y == 1'"#;
    let found = groups(&sandbox, &format!("{table} {question}"));
    assert_eq!(
        column(&found, "start_x > rules.squares - 4"),
        json!([false, true, false, true])
    );
    for group in &found {
        let is_member = |row: &&Value| {
            row["seat1_fate"] == group["fate"]
                && group["start_x > rules.squares - 4"] == (whole(&row["seat1_start_x"]) > 5)
                && (row["seat1_fate"] == "eaten" || row["seat1_start_y"] == "1")
        };
        let count = log.iter().filter(is_member).count();
        assert_eq!(
            (whole(&group["players"]), &group["too_few"]),
            (count, &json!(count < 100)),
            "{group}"
        );
    }
}

#[test]
fn a_number_with_many_values_is_cut_into_round_bins() {
    let (sandbox, table) = (Sandbox::new(), "raptor --games 300");
    let log = log_of(&sandbox, table);
    let found = groups(&sandbox, &format!("{table} --by rounds"));
    assert!((5..=23).contains(&found.len()), "{found:?}");
    assert_eq!(players(&found), 1200.0);
    let mut reached = f64::NEG_INFINITY;
    for group in &found {
        let from = group["rounds_from"].as_f64().unwrap_or(f64::NEG_INFINITY);
        let below = group["rounds_below"].as_f64().unwrap_or(f64::INFINITY);
        assert!(
            group["rounds"].is_string()
                && from >= reached
                && (from.is_infinite() || from % 5.0 == 0.0),
            "{group}"
        );
        let games = log
            .iter()
            .filter(|row| (from..below).contains(&(whole(&row["rounds"]) as f64)))
            .count();
        assert_eq!(
            (whole(&group["players"]), &group["too_few"]),
            (4 * games, &json!(games < 100)),
            "{group}"
        );
        reached = below;
    }
}

#[test]
fn a_question_that_fits_nobody_has_no_groups_and_warns() {
    let result = Sandbox::new().json("breakdown irps --by seat --where 'seat > 4' --games 200");
    assert_eq!(result["tables"]["groups"], json!([]));
    assert!(!result["warnings"].as_array().unwrap().is_empty());
}

#[test]
fn bad_questions_are_refused() {
    let sandbox = Sandbox::new();
    for (line, expected) in [
        ("breakdown irps --by lead", "--at"),
        ("breakdown irps --by ace_pip", "ace_pip"),
        (
            r#"breakdown raptor --by seat --where 'fate == "eatn"'"#,
            "eatn",
        ),
        ("breakdown irps --by seat,shape,won", "error"),
        ("breakdown irps --by seat --at 0", "error"),
        ("breakdown irps --by seat --where rounds", "rounds"),
        ("replay irps --game 3 --where won", "error"),
        ("replay irps --where 'seat > 4' --games 200", "error"),
        (
            "run irps --games 5 --log same.csv --events same.csv",
            "same.csv",
        ),
        (
            "run irps --games 5 --across players=3..4 --events events.csv",
            "error",
        ),
    ] {
        sandbox.refuses(line, &[expected]);
    }
    assert_eq!(sandbox.list(""), Vec::<String>::new());
}

#[test]
fn a_replay_picks_the_first_game_that_fits() {
    let (sandbox, table) = (Sandbox::new(), "irps --games 301");
    let median = number(
        &sandbox.json(&format!("run {table} --log log.csv"))["metrics"]["rounds.p50"]["value"],
    );
    let log = read_csv(&sandbox, "log.csv");
    let rounds = |row: &Value| whole(&row["rounds"]);
    let first = |fits: &dyn Fn(&Value) -> bool| log.iter().position(fits).unwrap();
    let (shortest, longest) = (
        log.iter().map(rounds).min().unwrap(),
        log.iter().map(rounds).max().unwrap(),
    );
    let quickest_win = log
        .iter()
        .filter(|row| row["winner"] == "4")
        .map(rounds)
        .min()
        .unwrap();
    for (flags, game) in [
        (
            "--game shortest".to_string(),
            first(&|row| rounds(row) == shortest),
        ),
        (
            "--game median".to_string(),
            first(&|row| rounds(row) == median as usize),
        ),
        (
            "--game longest".to_string(),
            first(&|row| rounds(row) == longest),
        ),
        (
            "--where 'won and seat == 4'".to_string(),
            first(&|row| row["winner"] == "4"),
        ),
        (
            format!("--where 'position > 0' --at {}", longest - 1),
            first(&|row| rounds(row) == longest),
        ),
        (
            "--where 'won and seat == 4' --game shortest".to_string(),
            first(&|row| row["winner"] == "4" && rounds(row) == quickest_win),
        ),
    ] {
        let picked = sandbox.json(&format!("replay {table} {flags}"));
        assert_eq!(
            (whole(&picked["game_number"]), rounds(&picked)),
            (game, rounds(&log[game])),
            "{flags}"
        );
        assert_eq!(
            picked["events"],
            sandbox.json(&format!("replay irps --game {game}"))["events"],
            "{flags}"
        );
    }
}

#[test]
fn the_events_of_a_run_are_those_of_its_replays() {
    let sandbox = Sandbox::new();
    for table in [
        "irps --players greedy,planner --rotate",
        "raptor --players racer,balanced",
        "pig",
    ] {
        sandbox.output(&format!("run {table} --games 6 --events events.csv"));
        let (text, rows) = (sandbox.read("events.csv"), read_csv(&sandbox, "events.csv"));
        let header: Vec<&str> = text.lines().next().unwrap().split(',').collect();
        assert_eq!(header[..4], ["game", "round", "seat", "event"]);
        let replayed = sandbox.output(&format!("replay {table} --game 0 --format csv"));
        let told: Vec<&str> = replayed
            .lines()
            .next()
            .unwrap()
            .split(',')
            .filter(|name| *name != "text")
            .collect();
        assert_eq!(header[1..], told[..], "{table}");
        for game in [0, 5] {
            let cells = |event: &Value| {
                told.iter()
                    .map(|&name| cell(&event[name]))
                    .collect::<Vec<_>>()
            };
            let replay = sandbox.json(&format!("replay {table} --game {game}"));
            let expected: Vec<_> = replay["events"]
                .as_array()
                .unwrap()
                .iter()
                .map(cells)
                .collect();
            let found: Vec<_> = rows
                .iter()
                .filter(|row| whole(&row["game"]) == game)
                .map(cells)
                .collect();
            assert_eq!(found, expected, "{table}, game {game}");
        }
    }
}

#[test]
fn events_stop_after_ten_thousand_games_unless_the_flag_asks_for_more() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "short.toml",
        "game = 'pig'\ngames = 10010\n[rules]\ngoal = 2",
    );
    for (flag, last) in [("", "9999"), ("--games 10005", "10004")] {
        sandbox.output(&format!("run short.toml --events events.csv {flag}"));
        assert_eq!(
            sandbox
                .read("events.csv")
                .lines()
                .last()
                .unwrap()
                .split(',')
                .next(),
            Some(last)
        );
    }
}

#[test]
fn a_log_ends_with_the_set_up_that_a_replay_has() {
    let sandbox = Sandbox::new();
    for (game, name) in [("irps", "board"), ("raptor", "map")] {
        let log = log_of(&sandbox, &format!("{game} --games 3"));
        assert!(
            sandbox
                .read("log.csv")
                .lines()
                .next()
                .unwrap()
                .ends_with(&format!(",seat4_strategy,{name}"))
        );
        let replay = sandbox.json(&format!("replay {game} --game 2"));
        let (row, set_up) = (&log[2], &replay["set_up"]);
        if game == "irps" {
            let lanes = row["board"].as_str().unwrap().split(" / ");
            assert_eq!(
                set_up["board"],
                lanes
                    .map(|lane| lane.split(' ').collect::<Value>())
                    .collect::<Value>()
            );
            assert_eq!(set_up["players"][3]["shape"], row["seat4_shape"]);
        } else {
            assert_eq!(
                [&set_up["map"]["name"], &row["map"]],
                [&json!("scattered"); 2]
            );
            assert_eq!(
                whole(&set_up["players"][3]["start_x"]),
                whole(&row["seat4_start_x"])
            );
        }
    }
}

/// A winner never watches, so dividing by `rounds_out` would put all the winners into the top bin.
#[test]
fn a_division_by_zero_is_in_no_bin_and_no_finding() {
    let sandbox = Sandbox::new();
    let line = "breakdown raptor --players rusher*4 --games 3000";
    let zeros = players(&groups(
        &sandbox,
        "raptor --players rusher*4 --games 3000 --by seat --where 'square == 1'",
    ));
    assert!(zeros > 500.0);
    for by in [
        "(rounds + seat / 7) / (square - 1)",
        "rounds / (square - 1) > 2",
        "min(rounds / (square - 1), 3)",
    ] {
        let result = sandbox.json(&format!("{line} --by '{by}' --show square"));
        let last = result["tables"]["overview"]
            .as_array()
            .unwrap()
            .last()
            .unwrap();
        assert_eq!(
            (&last[by], number(&last["players"])),
            (&json!("undefined"), zeros),
            "{by}"
        );
        let finding = result["findings"][0]["text"].as_str().unwrap();
        assert!(
            !finding.contains("undefined") && !finding.contains(" 1.00"),
            "{finding}"
        );
    }
    let above = groups(
        &sandbox,
        "raptor --players rusher*4 --games 3000 --by seat --where '1 / (square - 1) > 0'",
    );
    assert_eq!(players(&above), 12_000.0 - zeros);
}

#[test]
fn a_fact_may_share_its_name_with_another_column() {
    let sandbox = Sandbox::new();
    let table = groups(&sandbox, "pig --by players --show players --games 200");
    assert_eq!([&table[0]["by_players"], &table[0]["players"]], [2, 400]);
    assert_eq!(number(&table[0]["mean_players"]), 2.0);
    let lengths = groups(&sandbox, "pig --by rounds --show rounds --games 200");
    assert!(
        lengths.len() > 5
            && lengths
                .iter()
                .all(|group| number(&group["by_rounds"]) == number(&group["rounds"]))
    );
}

/// The groups of one of several tables, without the column that names it.
fn groups_at(result: &Value, table: &str) -> Vec<Value> {
    let mut groups = result["tables"]["groups"].as_array().unwrap().clone();
    groups.retain(|group| group["table"] == table);
    for group in &mut groups {
        group.as_object_mut().unwrap().remove("table");
    }
    groups
}

#[test]
fn each_of_several_tables_has_the_groups_that_it_has_alone() {
    let sandbox = Sandbox::new();
    let question = "--by strategy,seat --show win_rate,rounds --games 400";
    let line = format!(
        "breakdown irps --across players=2..3 --across strategy=greedy,straight {question}"
    );
    let result = sandbox.json(&line);
    for (index, (players, strategy)) in [
        (2, "greedy"),
        (2, "straight"),
        (3, "greedy"),
        (3, "straight"),
    ]
    .into_iter()
    .enumerate()
    {
        let alone = sandbox.json(&format!(
            "breakdown irps --players {strategy}*{players} {question}"
        ));
        let table = format!("players={players} strategy={strategy}");
        assert_eq!(
            Value::from(groups_at(&result, &table)),
            alone["tables"]["groups"],
            "{table}"
        );
        assert_eq!(
            result["across"][index]["set"],
            json!({"players": players, "strategy": strategy})
        );
        assert_eq!(
            result["across"][index]["metrics"], alone["metrics"],
            "{table}"
        );
        let finding = alone["findings"][0]["text"].as_str().unwrap();
        assert_eq!(
            result["findings"][2 * index]["text"],
            format!("At `{table}`: {finding}")
        );
    }
    assert_eq!(result["games"], 1600);
    assert!(
        sandbox
            .output(&format!("{line} --format csv"))
            .starts_with("table,strategy,seat,players,win_rate,")
    );
    let command = result["findings"][0]["command"]
        .as_str()
        .unwrap()
        .strip_prefix("evenodds ")
        .unwrap();
    assert_eq!(sandbox.json(command)["tables"], result["tables"]);
}

#[test]
fn a_scenario_s_tables_are_played_and_each_must_have_the_facts() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sizes.toml",
        "game = 'pig'\ngames = 200\nacross = ['players=2..3']",
    );
    let found = groups(&sandbox, "sizes.toml --by players");
    assert_eq!(column(&found, "table"), json!(["players=2", "players=3"]));
    assert_eq!(column(&found, "players"), json!([400, 600]));
    sandbox.output("breakdown sizes.toml --by seat --out out");
    assert!(
        sandbox
            .read("out/breakdown_table2.svg")
            .contains("players=3")
    );
    let late = "breakdown irps --across max_rounds=50,5 --at 8 --by lead";
    sandbox.refuses(
        late,
        &["at `max_rounds=5`", "no game goes on after round 8"],
    );
}

/// The smaller job keeps its players and fits the bins at the end. The larger one plays a pilot.
#[test]
fn all_tables_have_the_same_bins() {
    for games in [500, 110_000] {
        let line =
            format!("breakdown raptor --players rusher*4 --across squares=9,18 --games {games}");
        let result = Sandbox::new().json(&format!("{line} --by 'temper * rules.squares'"));
        for (table, starts) in [("squares=9", 0..9), ("squares=18", 0..18)] {
            let found = groups_at(&result, table);
            assert_eq!(
                column(&found, "temper * rules.squares_from"),
                Value::from_iter(starts),
                "{line}"
            );
            assert_eq!(players(&found), f64::from(4 * games));
        }
    }
}

#[test]
fn merged_shards_are_the_whole_breakdown() {
    for question in [
        "irps --players greedy,straight --rotate --by strategy --show temper,win_rate --games 301",
        "irps --at 3 --by temper,lead --show 'temper / lead,1 / temper' --across players=2..3 \
         --games 900",
        "raptor --players rusher*4 --by 'temper - seat' --show temper,rounds --games 200000",
        "raptor --players rusher*4 --by temper --where 'rounds > 8 and won' --games 40000",
    ] {
        let sandbox = Sandbox::new();
        for shard in [2, 3, 1] {
            sandbox.output(&format!(
                "breakdown {question} --shard {shard}/3 --out parts --threads {shard}"
            ));
        }
        let merged = sandbox.output("merge parts --out merged");
        assert_eq!(
            merged,
            sandbox.output(&format!("breakdown {question} --out whole")),
            "{question}"
        );
        assert!(
            sandbox.contents("merged") == sandbox.contents("whole"),
            "{question}"
        );
    }
}

#[test]
fn a_shard_of_a_large_breakdown_holds_sums_and_not_players() {
    let sandbox = Sandbox::new();
    sandbox.output(
        "breakdown raptor --players rusher*4 --by temper --games 200k --shard 1/1 --out parts",
    );
    assert!(sandbox.read("parts/shard-1-of-1.json").len() < 20_000);
    assert_eq!(
        sandbox.json("merge parts")["tables"]["groups"]
            .as_array()
            .unwrap()
            .len(),
        20
    );
}

#[test]
fn a_killed_breakdown_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let line = "breakdown raptor --players rusher*4 --by temper --show temper --games 3M";
    // The engine changes no byte, and this one is slow enough to be stopped.
    let mut child = sandbox.start(
        &format!("{line} --out out --engine reference --threads 1"),
        "out",
    );
    while !sandbox.path("out/evenodds-checkpoint.json").exists() {
        assert!(
            child.try_wait().unwrap().is_none(),
            "the job ended without a checkpoint"
        );
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let resumed = sandbox.output(&format!("{line} --out out --resume"));
    assert_eq!(resumed, sandbox.output(&format!("{line} --out whole")));
    assert!(sandbox.contents("out") == sandbox.contents("whole"));
}

/// Every `shift` is as good as another, so each training ends somewhere else, and that sets the
/// length.
#[test]
fn adapting_players_have_the_figures_and_intervals_of_a_run() {
    let sandbox = Sandbox::new();
    let rule = "roll = 'if(passed == 0, abs(random - shift) < 0.2, random < shift / 4)'";
    let strategy = format!(
        "game = 'raptor'\n[params]\nshift = 0.5\n[train]\nshift = '0.2..0.8'\n[decide]\n{rule}"
    );
    sandbox.write("drifter.toml", strategy);
    let table = "raptor --players drifter.toml*4 --games 4000";
    let run = sandbox.json(&format!("run {table} --adapt drifter"));
    let question = format!("{table} --by seat --show rounds,death_rate");
    let result = sandbox.json(&format!("breakdown {question} --adapt drifter"));
    assert_eq!(
        [&result["adapted"], &result["games"]],
        [&run["adapted"], &run["games"]]
    );
    let second_seat = &result["tables"]["groups"][1];
    assert_same(second_seat, "rounds", "", &run["metrics"]["rounds"]);
    assert_same(
        second_seat,
        "death_rate",
        "death_rate_",
        &run["metrics"]["death_rate.seat2"],
    );

    let width = |group: &Value| number(&group["high"]) - number(&group["low"]);
    assert!(width(second_seat) > 1.5 * width(&groups(&sandbox, &question)[1]));
    let text = sandbox.output(&format!("breakdown {question} --adapt drifter"));
    assert!(
        text.contains("drifter trained for each set of rules")
            && text.contains("How the players adapt"),
        "{text}"
    );
}

#[test]
fn a_rate_over_all_groups_counts_only_the_deals_that_have_such_a_player() {
    let line =
        "breakdown raptor --players rusher*4 --by won --where 'won and temper < 0.01' --games 2000";
    let result = Sandbox::new().json(line);
    assert!(
        number(&result["metrics"]["win_rate"]["low"]) < 0.9,
        "{result}"
    );
    assert_same(
        &result["tables"]["groups"][0],
        "win_rate",
        "",
        &result["metrics"]["win_rate"],
    );
}

#[test]
fn the_bins_of_a_number_do_not_depend_on_how_many_games_follow_the_first() {
    let sandbox = Sandbox::new();
    let bins_at = |games: &str| {
        let groups = sandbox.json(&format!("breakdown irps --by rounds --games {games}"))["tables"]
            ["groups"]
            .take();
        Vec::from_iter((0..10).map(|group| groups[group]["rounds"].clone()))
    };
    let bins = bins_at("200k");
    assert!(bins[5].is_string(), "{bins:?}");
    for games in ["20k", "40k", "100k"] {
        assert_eq!(bins_at(games), bins, "{games}");
    }
}
