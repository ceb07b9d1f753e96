//! The commands, their flags and their exit statuses.

use serde_json::json;

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn standard_output_holds_results_only() {
    let Outcome { stdout, stderr, .. } =
        Sandbox::new().run("run raptor --games 20 --set map.caches=1 --format json");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&stdout).unwrap()["games"],
        20
    );
    assert!(
        stderr.starts_with("warning: the map has 6 caches and springs"),
        "{stderr}"
    );
    assert!(
        stderr.contains("20 games in ") && !stderr.contains('\r'),
        "{stderr}"
    );
}

#[test]
fn flags_override_the_file() {
    let sandbox = Sandbox::new();
    let file = "game = 'irps'\nplayers = ['greedy*2']\ngames = 10\nseed = 3\nrotate = true\ngoals \
                = ['rounds > 1']\n[rules]\nbase_dice = 3\nretry_dice = 2\n[params]\ngreedy.margin \
                = 0.1";
    let flags =
        "--players straight*3 --games 7 --seed 4 --no-rotate --goal rounds<9 --set base_dice=4";
    let fields = |line: &str| {
        let result = sandbox.write("s.toml", file).json(line);
        let scenario = &result["scenario"];
        let rules = [
            &scenario["rules"]["base_dice"],
            &scenario["rules"]["retry_dice"],
        ];
        json!([
            result["games"],
            result["seed"],
            scenario["players"][0],
            scenario["goals"],
            rules
        ])
    };
    assert_eq!(
        fields("run s.toml"),
        json!([10, 3, "greedy", ["rounds > 1"], [3, 2]])
    );
    assert_eq!(
        fields(&format!("run s.toml {flags}")),
        json!([7, 4, "straight", ["rounds<9"], [4, 2]])
    );
}

#[test]
fn check_fails_unless_every_goal_is_met() {
    let sandbox = Sandbox::new();
    let status = |flags: &str| {
        sandbox
            .run(&format!(
                "run irps --players straight*4 --games 100 {flags}"
            ))
            .status
    };
    assert_eq!(status("--goal rounds>2 --check"), Some(0));
    assert_eq!(status("--goal rounds>2 --goal rounds<2"), Some(0));
    assert_eq!(status("--goal rounds>2 --goal rounds<2 --check"), Some(1));
    assert_eq!(
        status("--goal win_rate.seat1>win_rate.seat2 --check"),
        Some(1)
    );
    assert_eq!(status("--check"), Some(2));
}

#[test]
fn a_result_runs_again_without_its_files() {
    let (first, second) = (Sandbox::new(), Sandbox::new());
    first.output("init raptor game");
    let flags = "--set map.files=game/map.txt --set seat1.risk=0.2 --games 30 --seed 9 --rotate \
                 --goal points>1";
    first.output(&format!("run game/scenario.toml {flags} --out out"));
    let stored: serde_json::Value = serde_json::from_str(&first.read("out/result.json")).unwrap();
    let again = second
        .write("result.json", first.read("out/result.json"))
        .json("run result.json");
    for field in ["games", "seed", "scenario", "metrics", "goals", "tables"] {
        assert_eq!(again[field], stored[field], "{field}");
    }
    assert_ne!(
        second.json("run result.json --set sight=1")["metrics"],
        stored["metrics"]
    );
}

#[test]
fn init_writes_files_that_run_and_overwrites_nothing() {
    for game in ["irps", "raptor"] {
        let sandbox = Sandbox::new();
        sandbox.output(&format!("init {game}"));
        let rules = |line: &str| {
            sandbox.json(&format!("run {line} --games 5"))["scenario"]["rules"].clone()
        };
        assert_eq!(rules("scenario.toml"), rules(game));

        // Every example in a comment must work too.
        let is_example = |line: &&str| {
            line.split_once(" = ")
                .is_some_and(|(key, _)| !key.contains(char::is_uppercase))
        };
        let text = sandbox.read("scenario.toml");
        let lines: Vec<&str> = text
            .lines()
            .map(|line| line.strip_prefix("# ").filter(is_example).unwrap_or(line))
            .collect();
        sandbox.write("scenario.toml", lines.join("\n"));
        assert!(
            rules("scenario.toml")
                .as_object()
                .unwrap()
                .values()
                .all(|value| !value.is_null())
        );

        std::fs::remove_file(sandbox.path("scenario.toml")).unwrap();
        sandbox
            .write("my-bot.toml", "mine")
            .refuses(&format!("init {game}"), &["my-bot.toml", "exists"]);
        assert!(sandbox.read("my-bot.toml") == "mine" && !sandbox.path("scenario.toml").exists());
    }
}

#[test]
fn list_shows_every_kind_of_name_in_every_format() {
    let sandbox = Sandbox::new();
    for format in ["table", "json", "csv", "markdown"] {
        for game in ["", "raptor"] {
            let text = sandbox.output(&format!("list {game} --format {format}"));
            for name in [
                "tier2.from",
                "cautious",
                "concede",
                "points_to_safer",
                "walkover_rate",
            ] {
                assert!(text.contains(name), "{name} in {format}");
            }
            assert_eq!(text.contains("lane_chance"), game.is_empty());
        }
    }
}

#[test]
fn the_reference_pages_are_current() {
    for game in ["irps", "raptor", "pig"] {
        let (path, line) = (
            format!("docs/reference/{game}.md"),
            format!("list {game} --format markdown"),
        );
        let page =
            std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(
            page == Sandbox::new().output(&line),
            "renew it with `cargo run -- {line} > {path}`"
        );
    }
}

#[test]
fn every_command_has_an_example_a_page_and_a_completion() {
    let sandbox = Sandbox::new();
    let (help, completions) = (sandbox.output("--help"), sandbox.output("completions fish"));
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.starts_with("  help"));
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"run"));
    for command in commands {
        assert!(
            sandbox
                .output(&format!("{command} --help"))
                .contains(&format!("\n  evenodds {command}")),
            "{command}"
        );
        assert!(
            sandbox
                .output(&format!("man {command}"))
                .contains(&format!(".TH evenodds-{command}")),
            "{command}"
        );
        assert!(
            completions.contains(&format!("-a \"{command}\"")),
            "{command}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for line in [
        "list",
        "--help",
        "man",
        "completions zsh",
        "replay irps --game 0",
        "solve raptor",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::from(sandbox.command(line).stdout(writer).output().unwrap());
        assert_eq!(
            (outcome.status, outcome.stderr.as_str()),
            (Some(0), ""),
            "{line}"
        );
    }
}

#[test]
fn the_files_in_the_manual_run() {
    let blocks = |page: &'static str, kind: &str| -> Vec<&str> {
        page.split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.strip_prefix(kind))
            .collect()
    };
    let (scenarios, strategies) = (
        include_str!("../../docs/scenarios.md"),
        include_str!("../../docs/strategies.md"),
    );
    let sandbox = Sandbox::new();
    sandbox.output("init raptor");
    sandbox
        .write("scenario.toml", blocks(scenarios, "toml")[0])
        .write(
            "map.txt",
            blocks(include_str!("../../docs/maps.md"), "text")[0],
        );
    sandbox
        .write("keen.toml", blocks(strategies, "toml")[0])
        .write("thinker.toml", blocks(strategies, "toml")[1]);
    let shown = blocks(strategies, "sh")[0]
        .trim()
        .trim_start_matches("evenodds");
    for line in [
        "run scenario.toml",
        shown,
        "run irps --players thinker.toml",
    ] {
        assert_eq!(sandbox.json(&format!("{line} --games 4"))["games"], 4);
    }
}
