//! An answer means what it seems to mean, also to the programs that read it.

use polars::prelude::{DataType, ParquetReader, SerReader};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

const IDLE: &str = "game = 'raptor'\n[decide]\naction = 'wait'\nroll = false";

fn with_idle() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("idle.toml", IDLE);
    sandbox
}

#[test]
fn a_goal_on_outcomes_is_met_only_if_it_holds_however_the_unfinished_games_end() {
    let sandbox = with_idle();
    let idle = "raptor --players idle.toml*4 --set max_rounds=50";
    // A rusher passes 13.4% of the time, in its eighth round or so; beside an idle player no game
    // ends.
    let mixed = "raptor --players rusher,idle.toml --set max_rounds=50";
    for (table, goal, verdict) in [
        (idle, "no_winner_rate < 5%", "unclear"),
        (idle, "death_rate in 0..0.3", "unclear"),
        (idle, "seat_gap < 0.1", "unclear"),
        (idle, "pass_rate > 0.5", "missed"),
        (idle, "rounds <= 50", "met"),
        (idle, "unfinished_rate in 0.9..1", "met"),
        (idle, "roll_rate < 0.1", "met"),
        (mixed, "death_rate.rusher > 0.3", "met"),
        (mixed, "win_rate.rusher > win_rate.idle", "unclear"),
        ("raptor", "no_winner_rate < 20%", "met"),
        ("irps --set max_rounds=1", "character_gap < 0.9", "unclear"),
        ("pig --set max_rounds=12", "win_rate.seat1 < 0.9", "met"),
        ("pig --set max_rounds=7", "win_rate.seat1 < 0.5", "unclear"),
    ] {
        let result = sandbox.json(&format!("run {table} --goal '{goal}' --games 2000"));
        assert_eq!(result["goals"][0]["verdict"], verdict, "{table}: {goal}");
        assert_eq!(
            result["warnings"].to_string().contains("is unclear"),
            verdict == "unclear",
            "{table}: {goal}"
        );
    }
}

#[test]
fn every_command_allows_for_unfinished_games() {
    let sandbox = with_idle();
    for job in [
        "diff raptor --with players=idle.toml*4 --goal 'death_rate < 0.1'",
        "sweep raptor --players idle.toml*4 --vary sight=0,1 --goal 'death_rate < 0.1'",
        "compare raptor idle.toml rusher --by death_rate --goal 'death_rate.idle < 0.1'",
        "tune raptor --vary max_rounds=1,1000 --goal 'death_rate < 0.1'",
        "report raptor --players idle.toml*4 --goal 'death_rate < 0.1'",
    ] {
        assert_eq!(
            sandbox.run(&format!("{job} --games 300 --check")).status,
            Some(1),
            "{job}"
        );
    }
    let tuned = sandbox.json(
        "tune raptor --players rusher*4 --set max_rounds=2 --vary max_rounds=2..40 --goal \
         'no_winner_rate < 0.9' --games 2000",
    );
    assert!(
        number(&tuned["best"]["set"]["max_rounds"]) > 2.0,
        "{}",
        tuned["best"]
    );
}

#[test]
fn a_sweep_tells_what_it_did_not_play() {
    let sandbox = Sandbox::new();
    let skipping = sandbox.run("sweep raptor --vary odds.base=85,95 --games 10 --format csv");
    assert!(
        skipping.stderr.contains("skipped 1 of the 2 points")
            && skipping.stderr.contains("odds.base=95")
    );
    for (set, vary) in [
        ("sight=3", "sight=0,1"),
        ("balanced.risk=0.7", "balanced.risk=0.1,0.2"),
    ] {
        let plain = format!("sweep raptor --vary {vary} --games 10");
        let both = sandbox.run(&format!("{plain} --set {set}"));
        assert_eq!(both.stdout, sandbox.output(&plain));
        assert!(both.stderr.contains("both set and varied"));
        assert_eq!(
            sandbox.json(&format!("{plain} --set {set}"))["scenario"],
            sandbox.json(&plain)["scenario"]
        );
    }
    let tight = "sweep raptor --set odds.base=60 --set odds.better=75 --vary odds.base=65,70 \
                 --games 10 --out tight";
    sandbox.output(tight);
    assert_eq!(
        sandbox.json("run tight/result.json")["scenario"]["rules"]["odds.base"],
        65
    );
    sandbox
        .write("walls.txt", "*.#.\n.V#.")
        .output("init raptor");
    for command in ["sweep", "tune"] {
        let outcome = sandbox.run(&format!(
            "{command} raptor --vary map.files=walls.txt,map.txt --goal 'rounds > 1' --games 20"
        ));
        assert!(
            outcome.stderr.contains("`walls.txt`, which cannot be read"),
            "{}",
            outcome.stderr
        );
    }
    sandbox.write(
        "far.toml",
        "game = 'raptor'\nplayers = 6\n[rules]\nsight = 3",
    );
    let from_file = sandbox.output("sweep far.toml --vary sight=0,1 --vary players=2,3 --games 10");
    assert!(
        !from_file.contains("sight=3") && !from_file.contains("6 balanced"),
        "{from_file}"
    );
}

#[test]
fn a_parquet_column_s_type_follows_its_key() {
    let sandbox = Sandbox::new();
    let column_type = |job: &str, file: &str, column: &str| {
        sandbox.output(&format!("{job} --out out --parquet"));
        let file = std::fs::File::open(sandbox.path(&format!("out/{file}.parquet"))).unwrap();
        ParquetReader::new(file).finish().unwrap()[column]
            .dtype()
            .clone()
    };
    for (key, values, expected) in [
        ("gm.flair_chance", ["0,1", "0,0.5"], DataType::Float64),
        ("greedy.margin", ["0,1", "0,0.5"], DataType::Float64),
        ("difficulty.ace", ["20,21", "2e1,21.0"], DataType::Int64),
        ("players", ["2,3", "2..4"], DataType::Int64),
    ] {
        for values in values {
            let job = format!(
                "sweep irps --players greedy*4 --vary {key}={values} --show rounds --games 10"
            );
            assert_eq!(column_type(&job, "points", key), expected, "{job}");
            assert_eq!(column_type(&job, "rounds-chart", key), expected, "{job}");
        }
    }
    // A rusher never steps on a thing, and a lone runner never duels.
    assert_eq!(
        column_type("replay raptor --players rusher --game 0", "events", "thing"),
        DataType::String
    );
    assert_eq!(
        column_type("replay irps --players greedy --game 0", "events", "rival"),
        DataType::Int64
    );
}

#[test]
fn a_large_seed_survives_javascript_and_toml() {
    let (sandbox, seed) = (Sandbox::new(), u64::MAX - 2);
    let mut result = sandbox.json(&format!("run pig --games 50 --seed {seed}"));
    assert_eq!(
        (&result["seed"], &result["seed_text"]),
        (&json!(seed), &json!(seed.to_string()))
    );
    let metrics = result["metrics"].clone();
    result["scenario"]["seed"] = json!(seed as f64);
    assert_eq!(
        sandbox
            .write("rounded.json", result.to_string())
            .json("run rounded.json")["metrics"],
        metrics
    );

    let mut job: Value = serde_json::from_str(
        &sandbox.output(&format!("run pig --games 50 --seed {seed} --print-job")),
    )
    .unwrap();
    job["request"]["scenarios"][0]["seed"] = json!(seed as f64);
    sandbox
        .write("job.json", job.to_string())
        .output("shard job.json 1/1 --out parts");
    assert_eq!(sandbox.json("merge parts")["metrics"], metrics);

    sandbox.output(&format!(
        "tune pig --vary goal=50,100 --goal 'rounds < 7' --games 200 --seed {seed} --out out"
    ));
    let tuned: toml::Table = sandbox.read("out/tuned.toml").parse().unwrap();
    assert_eq!(tuned["seed"].as_str(), Some(seed.to_string().as_str()));
    assert_eq!(sandbox.json("run out/tuned.toml")["seed"], seed);
}

#[test]
fn a_tuned_scenario_plays_the_games_that_its_precision_needed() {
    let sandbox = Sandbox::new();
    let tuned =
        sandbox.json("tune pig --vary goal=50,100 --goal 'rounds < 7' --precision 0.02 --out out");
    let again: Value = sandbox.json("run out/tuned.toml");
    assert_eq!(
        (&again["games"], &again["metrics"]),
        (&tuned["best"]["games"], &tuned["best"]["metrics"])
    );
}

#[test]
fn what_a_flag_did_or_could_not_do_is_said() {
    let sandbox = Sandbox::new();
    let said = |line: &str| sandbox.run(line).stderr;
    sandbox
        .write("山.toml", "game = 'pig'")
        .write("é.toml", "game = 'pig'");
    assert!(said("replay pig --game 0 --out a --png").contains("no PNG"));
    assert!(
        said("run pig --players 山.toml,hold20 --games 50 --out b --png")
            .contains("boxes for `山`")
    );
    assert!(!said("run pig --players é.toml,hold20 --games 50 --out c --png").contains("warning"));
    for job in [
        "run pig",
        "compare pig",
        "diff pig --with goal=50",
        "sweep pig --vary goal=50,60",
    ] {
        assert!(
            sandbox
                .output(&format!("{job} --precision 0.05"))
                .contains("within ±0.05. The widest is"),
            "{job}"
        );
        assert!(
            said(&format!("{job} --precision 0.05 --format csv")).contains("within ±0.05"),
            "{job}"
        );
    }
    assert_eq!(
        sandbox.output("solve raptor --threads 2"),
        sandbox.output("solve raptor")
    );
}
