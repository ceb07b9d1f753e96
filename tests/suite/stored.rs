//! Files that a release wrote still open, whole. The samples in `tests/stored/` are never edited.

use std::path::{Path, PathBuf};

use evenodds::{FileOptions, Job, Scenario};
use serde_json::Value;

use crate::game_files::fair::assert_metric;
use crate::sandbox::Sandbox;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1");
const JOBS: [&str; 5] = ["irps", "raptor", "compare", "diff", "sweep"];

fn stored_result(job: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{FORMAT_1}/results/{job}.json")).unwrap())
        .unwrap()
}

/// A later release may add fields, and its mathematics library may round otherwise.
fn assert_holds(now: &Value, stored: &Value, place: &str) {
    match (now, stored) {
        (_, Value::Object(fields)) => {
            fields
                .iter()
                .for_each(|(key, field)| assert_holds(&now[key], field, &format!("{place}.{key}")));
        }
        // A metric that came later has a row of its own, with no value.
        (Value::Array(rows), Value::Array(stored))
            if rows.len() > stored.len() && place.ends_with(".overview") =>
        {
            assert_holds(
                &rows
                    .iter()
                    .filter(|row| row["metric"] != "start_gap")
                    .cloned()
                    .collect(),
                &stored.clone().into(),
                "rows",
            );
        }
        (Value::Array(now), Value::Array(stored)) if now.len() == stored.len() => {
            now.iter()
                .zip(stored)
                .for_each(|(now, stored)| assert_holds(now, stored, place));
        }
        _ => match (now.as_f64(), stored.as_f64()) {
            (Some(now), Some(stored)) => {
                assert!((now - stored).abs() < 1e-9, "{place}: {now}, not {stored}")
            }
            _ => assert_eq!(now, stored, "{place}"),
        },
    }
}

/// Findings and warnings are sentences, which a later release may word better.
fn assert_same_figures(now: &Value, mut stored: Value, job: &str) {
    stored
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["version", "findings", "warnings"].contains(&key.as_str()));
    if stored["scenario"]["goals"]
        .to_string()
        .contains("start_gap")
    {
        // Release 0.2.0 worked that figure out too low, and a goal on it picked the worst table.
        // Each table's other figures still hold.
        stored
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["metrics", "goals", "worst", "tables"].contains(&key.as_str()));
        for table in stored["across"].as_array_mut().unwrap() {
            table.as_object_mut().unwrap().remove("goals").unwrap();
            table["metrics"]
                .as_object_mut()
                .unwrap()
                .remove("start_gap")
                .unwrap();
        }
        assert!(now["metrics"]["start_gap"]["high"].is_number(), "{job}");
    }
    assert_holds(now, &stored, job);
}

/// Which games a seed gives is another matter, and is left to the snapshots.
#[test]
fn scenario_strategy_and_map_files_open_whole() {
    let sandbox = Sandbox::new();
    for (game, flags) in [("irps", "--goal 'seat_gap < 0.5'"), ("raptor", "")] {
        let now = sandbox.json(&format!(
            "run '{FORMAT_1}/{game}/scenario.toml' --games 200 {flags}"
        ));
        assert_holds(&now["scenario"], &stored_result(game)["scenario"], game);
    }
}

#[test]
fn results_open_whole_and_keep_their_fields() {
    let sandbox = Sandbox::new();
    for (job, command, flags) in [
        ("irps", "run", ""),
        ("raptor", "run", ""),
        ("compare", "compare", "rusher cautious"),
        ("diff", "diff", "--with duels=false"),
        ("sweep", "sweep", "--vary odds.base=75,85"),
    ] {
        let (now, stored) = (
            sandbox.json(&format!(
                "{command} '{FORMAT_1}/results/{job}.json' {flags}"
            )),
            stored_result(job),
        );
        assert_holds(&now["scenario"], &stored["scenario"], job);
        for (now, stored) in [(&now, &stored), (&now["metrics"], &stored["metrics"])] {
            assert!(
                stored
                    .as_object()
                    .unwrap()
                    .keys()
                    .all(|field| now.get(field).is_some()),
                "{job}"
            );
        }
    }
}

/// Each folder has two shards, and the result that their release merged them into.
#[test]
fn shards_of_each_kind_of_job_merge_into_their_results() {
    for format in ["1-shards", "2"] {
        let jobs = Path::new(FORMAT_1)
            .with_file_name(format)
            .read_dir()
            .unwrap();
        let jobs: Vec<String> = jobs
            .map(|job| job.unwrap().path().display().to_string())
            .collect();
        assert!(!jobs.is_empty());
        for job in jobs {
            let merged = Sandbox::new().json(&format!(
                "merge '{job}/shard-1-of-2.json' '{job}/shard-2-of-2.json'"
            ));
            assert_same_figures(
                &merged,
                serde_json::from_slice(&std::fs::read(format!("{job}/result.json")).unwrap())
                    .unwrap(),
                &job,
            );
        }
    }
}

/// Their figures come from the stored tallies, so no sampler changes them.
#[test]
fn shards_merge_into_their_results() {
    let sandbox = Sandbox::new();
    for job in JOBS {
        let shard = |index| format!("'{FORMAT_1}/shards/{job}/shard-{index}-of-2.json'");
        assert_same_figures(
            &sandbox.json(&format!("merge {} {}", shard(1), shard(2))),
            stored_result(job),
            job,
        );
    }
}

/// Release 0.1.0 dropped a blank row of one map, and cut the other at its wall.
#[test]
fn a_map_that_was_misread_keeps_its_reading_with_a_warning() {
    for (job, height, now) in [
        ("blank-row", 3, "now be read as 4 by 4"),
        ("wall-column", 4, "now be refused"),
    ] {
        let (sandbox, folder) = (Sandbox::new(), format!("{FORMAT_1}-shards/misread-{job}"));
        for line in [
            &format!("merge '{folder}'"),
            &format!("run '{folder}/result.json' --out again"),
            "run again/result.json",
        ] {
            let result = sandbox.json(line);
            assert_eq!(
                (&result["maps"][0]["width"], &result["maps"][0]["height"]),
                (&4.into(), &height.into())
            );
            assert!(result["warnings"].to_string().contains(now), "{line}");
        }
        sandbox.output("tune again/result.json --vary sight=0,1 --goal 'rounds > 0' --out tuned");
        assert_eq!(
            sandbox.json("run tuned/tuned.toml")["maps"][0]["height"],
            height
        );
    }
    let rightly_read = Sandbox::new().json(&format!("merge '{FORMAT_1}/shards/raptor'"));
    assert!(
        rightly_read["maps"][0]["width"].is_number()
            && !rightly_read["warnings"].to_string().contains("now be")
    );
}

#[test]
fn games_of_the_first_release_are_said_to_be_other_games_now() {
    let (sandbox, stored) = (Sandbox::new(), format!("'{FORMAT_1}/results/irps.json'"));
    let warns = |line: &str| {
        sandbox.json(line)["warnings"]
            .to_string()
            .matches("game N is now another game")
            .count()
    };
    for line in [
        &format!("replay {stored} --game 7"),
        &format!("diff {stored} --with duels=false"),
        &format!("run {stored} --out again"),
        &format!("merge '{FORMAT_1}/shards/irps' --out merged"),
        "replay merged/result.json --game 0",
    ] {
        assert_eq!(warns(line), 1, "{line}");
    }
    assert_eq!(warns("replay again/result.json --game 0"), 0);
    sandbox.output(&format!("run {stored} --shard 1/1 --out parts"));
    assert_eq!(
        sandbox.json("merge parts"),
        sandbox.json(&format!("run {stored}"))
    );
}

/// Release 0.2.0 played a repeated value again, and kept each repeat's tally under its own number.
#[test]
fn shards_with_a_repeated_value_merge_into_each_of_its_figures() {
    for (job, list) in [("across", "across"), ("sweep", "points")] {
        let folder = format!("{FORMAT_1}/../2-repeats/{job}");
        let stored: Value =
            serde_json::from_slice(&std::fs::read(format!("{folder}/result.json")).unwrap())
                .unwrap();
        let merged = Sandbox::new().json(&format!("merge '{folder}'"));
        for table in stored[list].as_array().unwrap() {
            let same = merged[list]
                .as_array()
                .unwrap()
                .iter()
                .find(|now| now["set"] == table["set"]);
            assert_holds(same.unwrap(), table, job);
        }
    }
}

#[test]
fn a_result_that_holds_no_adapt_is_played_with_the_values_that_its_players_settled_on() {
    let path = format!("{FORMAT_1}/../2-adapted/result.json");
    let stored: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_holds(
        &Sandbox::new().json(&format!("run '{path}'"))["metrics"],
        &stored["metrics"],
        "metrics",
    );
}

/// The sample folders in one folder of `tests/stored`.
///
/// Each sample of `2-jobs` and `2-results` has a `command.txt`, which release 0.2.0 was given in
/// the folder `2-inputs`, and the `result.json` that it wrote. A sample of `2-jobs` also has the
/// `job.json` that `--print-job` printed, and the two shards that its result was merged from.
fn samples(folder: &str) -> Vec<PathBuf> {
    let mut samples = Vec::new();
    for entry in Path::new(FORMAT_1)
        .with_file_name(folder)
        .read_dir()
        .unwrap()
    {
        samples.push(entry.unwrap().path());
    }
    assert!(!samples.is_empty(), "{folder}");
    samples.sort();
    samples
}

fn read_result(sample: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(sample.join("result.json")).unwrap()).unwrap()
}

/// What the sample's command gives when it is typed now.
fn result_of_typed_command(sample: &Path) -> Value {
    let sandbox = Sandbox::new();
    for input in samples("2-inputs") {
        let name = input.file_name().unwrap().to_str().unwrap();
        sandbox.write(name, std::fs::read(&input).unwrap());
    }
    let mut command = std::fs::read_to_string(sample.join("command.txt")).unwrap();
    if sample.ends_with("sweep-scenario-across") {
        // In release 0.2.0 a sweep ignored its scenario's `across`, and so its job holds none.
        command += " --across none";
    }
    sandbox.json(&command)
}

/// Removes every figure of `start_gap`, which release 0.2.0 worked out too low.
fn remove_start_gap(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| !key.starts_with("start_gap"));
            fields.values_mut().for_each(remove_start_gap);
        }
        Value::Array(rows) => {
            rows.retain(|row| row["metric"] != "start_gap");
            rows.iter_mut().for_each(remove_start_gap);
        }
        _ => {}
    }
}

#[test]
fn shards_of_release_0_2_0_merge_into_its_figures() {
    for sample in samples("2-jobs") {
        let folder = sample.display();
        let line = format!("merge '{folder}/shard-2-of-2.json' '{folder}/shard-1-of-2.json'");
        let mut merged = Sandbox::new().json(&line);
        let mut stored = read_result(&sample);
        // A later release may write more files beside a result.
        stored.as_object_mut().unwrap().remove("files");
        remove_start_gap(&mut merged);
        remove_start_gap(&mut stored);
        assert_same_figures(&merged, stored, &folder.to_string());
    }
}

#[test]
fn jobs_of_release_0_2_0_give_the_figures_of_their_commands() {
    for sample in samples("2-jobs") {
        let folder = sample.display();
        let sandbox = Sandbox::new();
        sandbox.output(&format!("shard '{folder}/job.json' 1/1 --out parts"));
        let from_job = sandbox.json("merge parts");
        assert_same_figures(
            &from_job,
            result_of_typed_command(&sample),
            &folder.to_string(),
        );
    }
}

#[test]
fn results_of_release_0_2_0_reload_as_their_scenarios() {
    for sample in [samples("2-jobs"), samples("2-results")].concat() {
        let folder = sample.display();
        let reloaded = Sandbox::new().json(&format!("rules '{folder}/result.json'"));
        let mut stored = read_result(&sample)["scenario"].take();
        // `compare` and `train` also list strategies that have no seat in the scenario.
        let players = stored["players"].to_string();
        for section in ["strategies", "params"] {
            let entries = stored[section].as_object_mut().unwrap();
            entries.retain(|key, _| players.contains(key.split('.').next().unwrap()));
        }
        assert_holds(&reloaded["scenario"], &stored, &folder.to_string());
    }
}

/// The other samples come from searches, whose figures change when a search is improved.
#[test]
fn commands_of_release_0_2_0_give_its_figures() {
    for name in ["breakdown", "replay", "rules", "run-precision", "solve"] {
        let sample = Path::new(FORMAT_1).with_file_name("2-results").join(name);
        let mut stored = read_result(&sample);
        stored.as_object_mut().unwrap().remove("files");
        assert_same_figures(&result_of_typed_command(&sample), stored, name);
    }
}

/// The jobs that only the library can write down, with the options that `--print-job` refuses.
/// Release 0.3.0 wrote each of them with `Job::to_json`, to `3-library-jobs/NAME.json`.
fn library_jobs() -> evenodds::Result<Vec<(&'static str, Job)>> {
    let pig = Scenario::load("pig")?.set("goal", 30)?.games(300)?;
    let irps = Scenario::load("irps")?
        .players(["planner", "straight"])?
        .games(300)?;
    let tune = Job::tune(&pig, &["goal=30,50"]).goals(&["rounds > 4"])?;
    let train = Job::train(&pig, "hold20", &["target=10..30"]);
    let breakdown = Job::breakdown(&irps, "seat").show("ace_pips");
    Ok(vec![
        ("run-precision", Job::run(&pig).precision(0.05)),
        ("run-adapt", Job::run(&pig).adapt("hold20.target=10,20")),
        ("run-shard", Job::run(&pig).shard(2, 3)?),
        ("tune", tune.across(&["players=2,3"]).budget(20_000)),
        (
            "train",
            train.against("pacer").by("win_rate").budget(12_000),
        ),
        ("breakdown", breakdown.at(2).only_where("lead >= 0")),
        ("report", Job::report(&irps)),
        ("replay", Job::replay(&pig, 7)),
        (
            "replay-pick",
            Job::replay_pick(&irps, "longest").only_where("ace_pips >= 3"),
        ),
        ("solve", Job::solve(&irps, 3)),
        ("rules", Job::rules(&pig)),
        ("list", Job::list(Some("pig"))),
        ("list-all", Job::list(None)),
        ("init", Job::init("pig").starting_from("pacer")),
    ])
}

#[test]
fn jobs_that_the_library_wrote_give_the_files_of_the_same_jobs_built_now() {
    for (name, job) in library_jobs().unwrap() {
        let path = format!("{FORMAT_1}/../3-library-jobs/{name}.json");
        let stored = Job::from_json(&std::fs::read_to_string(path).unwrap()).unwrap();
        if name == "report" {
            // A report takes too long to play twice here.
            assert_eq!(stored.to_json().unwrap(), job.to_json().unwrap());
            continue;
        }
        let stored_files = stored
            .execute()
            .unwrap()
            .files(FileOptions::default())
            .unwrap();
        let files = job
            .execute()
            .unwrap()
            .files(FileOptions::default())
            .unwrap();
        assert!(!files.is_empty() && stored_files == files, "{name}");
    }
}

#[test]
fn a_result_a_job_and_shards_that_carry_a_game_file_still_open() {
    let folder = format!("{FORMAT_1}/../3-game-file");
    let stored: Value =
        serde_json::from_slice(&std::fs::read(format!("{folder}/result.json")).unwrap()).unwrap();
    let sandbox = Sandbox::new();
    let merged = sandbox.json(&format!("merge '{folder}'"));
    assert_holds(&merged["metrics"], &stored["metrics"], "metrics");

    sandbox.output(&format!("shard '{folder}/job.json' 1/1 --out shards"));
    let from_job = sandbox.json("merge shards");
    let from_result = sandbox.json(&format!("run '{folder}/result.json'"));
    assert_eq!(from_job["metrics"], from_result["metrics"]);
    assert_holds(&from_result["scenario"], &stored["scenario"], "scenario");
    // Each player starts with 3 points and has four tries: at 10 points with odds of a quarter, or
    // at 2 points for sure.
    assert_metric(&from_result, "score.bold", 13.0);
    assert_metric(&from_result, "score.safe", 11.0);
}
