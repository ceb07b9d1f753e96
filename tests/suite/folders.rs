//! A job replaces and removes only what an earlier job wrote, if that is unedited and the job does
//! not read it.

use serde_json::Value;

use crate::sandbox::{Outcome, Sandbox};

const TUNE: &str =
    "tune game/scenario.toml --set map.files=game/map.txt --vary sight=0,1 --goal 'rounds < 80'";

fn with_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.output("init raptor game");
    sandbox
}

/// The same job with 10^9 games would not end, so the refusal comes before the first.
#[test]
fn a_user_s_file_in_the_way_of_any_output_is_refused_before_the_first_game() {
    let sandbox = with_game();
    sandbox.write("other.txt", sandbox.read("game/map.txt").replace('M', "."));
    let jobs = [
        "run irps --players greedy,planner --explain --games N",
        "run raptor --players balanced,rusher --games N",
        "run pig --games N",
        "compare irps --games N",
        "diff raptor --with sight=1 --adapt balanced.risk=0.1,0.2 --goal 'rounds > 1' --games N",
        "sweep raptor --vary odds.base=70,91 --show rounds.p90 --show win_rate.seat1 --games N",
        "sweep raptor --vary odds.base=80..100 --vary squares=5,6 --games N",
        &format!("{TUNE} --games N"),
        "train raptor expert --games N",
        "run raptor --players expert*2 --adapt expert --games N",
        "report irps --games N",
        "report raptor --set map.files=[game/map.txt,other.txt] --games N",
        "solve irps",
        "solve raptor",
        "replay pig --game 0",
    ];
    for (number, job) in jobs.iter().enumerate() {
        sandbox.output(&format!("{} --out all{number}", job.replace(" N", " 400")));
        let names: Vec<String> = sandbox
            .contents(&format!("all{number}"))
            .into_keys()
            .collect();
        // A refusal names up to eight files.
        for (index, names) in names.chunks(8).enumerate() {
            let out = format!("{number}-{index}");
            let files: Vec<String> = names.iter().map(|name| format!("{out}/{name}")).collect();
            for file in &files {
                sandbox.write(file, "mine");
            }
            let named: Vec<&str> = files.iter().map(String::as_str).collect();
            sandbox.refuses(
                &format!("{} --out {out}", job.replace(" N", " 1e9")),
                &named,
            );
            assert!(files.iter().all(|file| sandbox.read(file) == "mine"));
        }
    }
    sandbox
        .write("more/seats.parquet", "mine")
        .write("more/length.png", "mine");
    sandbox.refuses(
        "run pig --games 1e12 --out more --parquet",
        &["seats.parquet"],
    );
    sandbox.refuses("run pig --games 1e12 --out more --png", &["length.png"]);
}

#[test]
fn a_log_replaces_any_file_but_an_input() {
    let (sandbox, map) = (Sandbox::new(), "*,.\n.,V\n");
    let job = "run raptor --set map.files=maps/map.csv --set start.x=1 --set start.y=1";
    sandbox
        .write("maps/map.csv", map)
        .write("other.csv", "mine");
    sandbox.refuses(
        &format!("{job} --games 1e12 --log maps/../maps/map.csv"),
        &["which this job reads"],
    );
    sandbox.output(&format!("{job} --games 3 --log other.csv"));
    assert_eq!(
        (
            sandbox.read("maps/map.csv").as_str(),
            sandbox.read("other.csv").lines().count()
        ),
        (map, 4)
    );
}

/// Takes fields out of the result in `out`. Release 0.2.0 wrote no `hashes`, and release 0.1.0 no
/// `files` either.
fn as_released(sandbox: &Sandbox, fields: &[&str]) {
    let mut result: Value = serde_json::from_str(&sandbox.read("out/result.json")).unwrap();
    for field in fields {
        result.as_object_mut().unwrap().remove(*field).unwrap();
    }
    sandbox.write("out/result.json", result.to_string());
}

#[test]
fn a_job_removes_what_the_earlier_one_wrote_and_nothing_else() {
    let others = [
        "notes.txt",
        "mine.csv",
        "mine.svg",
        "mine-chart.csv",
        "tuned-files/mine.toml",
        "shard-1-of-2.json",
    ];
    let sandbox = with_game();
    for name in others {
        sandbox
            .write(&format!("out/{name}"), "mine")
            .write(&format!("fresh/{name}"), "mine");
    }
    sandbox.output("solve irps --out fresh");
    for job in [
        "run raptor --games 50",
        "sweep pig --vary goal=10,20 --games 50",
        &format!("{TUNE} --games 200"),
        "replay pig --game 0",
    ] {
        for _ in 0..2 {
            sandbox.output(&format!("{job} --out out --parquet --png"));
        }
    }
    sandbox.output("solve irps --out out");
    assert_eq!(sandbox.contents("out"), sandbox.contents("fresh"));
}

#[test]
fn an_earlier_release_s_result_is_replaced_but_not_a_picture_that_the_user_made_of_its_chart() {
    for lacking in [&[][..], &["hashes"], &["hashes", "files"]] {
        let sandbox = Sandbox::new();
        for job in ["run pig --games 50", "run pig --games 60", "solve irps"] {
            sandbox
                .write("out/length.png", "mine")
                .output(&format!("{job} --out out"));
            as_released(&sandbox, lacking);
        }
        assert!(
            sandbox.read("out/length.png") == "mine" && !sandbox.path("out/seats.csv").exists(),
            "{lacking:?}"
        );
    }
}

#[test]
fn a_job_never_replaces_its_own_input() {
    let sandbox = with_game();
    sandbox.output("train pig hold20 --vary target=10..40 --budget 2000 --out s");
    sandbox.output(&format!("{TUNE} --games 200 --out t"));
    sandbox.output("sweep pig --vary goal=10,20 --games 50 --out w");
    sandbox.output("run pig --games 50 --out r");
    let before = sandbox.contents(".");
    for (line, input) in [
        (
            "train pig hold20 --vary target=10..40 --against s/trained.toml --out s",
            "s/trained.toml",
        ),
        (
            "train pig s/trained.toml --vary target=10..40 --out ./s/../s",
            "s/trained.toml",
        ),
        (
            "tune t/tuned.toml --vary squares=5..9 --out t",
            "t/tuned.toml",
        ),
        (
            "tune raptor --players t/tuned-files/my-bot.toml*2 --vary sight=0,1 --goal 'rounds < \
             80' --out t",
            "my-bot.toml",
        ),
        ("run w/result.json --out w", "w/result.json"),
        ("run r/result.json --set goal=50 --out r", "r/result.json"),
        ("run r/result.json --out r", "r/result.json"),
    ] {
        sandbox.refuses(&format!("{line} --games 1e9"), &[input, "which it reads"]);
    }
    assert_eq!(sandbox.contents("."), before);
}

#[test]
fn an_edited_file_is_neither_replaced_nor_removed() {
    let tune = format!("{TUNE} --games 200");
    for (job, other, edited) in [
        (
            "train pig hold20 --vary target=10..40 --budget 2000 --out out",
            "out",
            "out/trained.toml",
        ),
        (&format!("{tune} --out out"), "out", "out/tuned.toml"),
        (
            &format!("{tune} --out out"),
            "out",
            "out/tuned-files/map.txt",
        ),
        (&format!("{tune} --out out"), "out", "out/rules.md"),
        (
            "report irps --games 2000 --out out",
            "out/irps",
            "out/irps/edition.toml",
        ),
        ("run irps --games 50 --out out", "out", "out/characters.csv"),
    ] {
        let sandbox = with_game();
        sandbox.output(job);
        let text = format!("# mine\n{}", sandbox.read(edited));
        sandbox
            .write(edited, &text)
            .refuses(job, &[edited, "has been edited"]);
        for _ in 0..2 {
            sandbox.output(&format!("run pig --games 50 --out {other}"));
        }
        assert_eq!(sandbox.read(edited), text);
        if edited.contains("tuned") {
            sandbox.output("run out/tuned.toml");
        }
    }
}

#[test]
fn an_edited_result_or_index_page_stays() {
    let sandbox = Sandbox::new();
    sandbox.output("run pig --games 50 --out out");
    let edited = sandbox
        .read("out/result.json")
        .replace("\"goal\": 100", "\"goal\": 70");
    sandbox
        .write("out/result.json", edited)
        .refuses("run pig --out out", &["result.json", "has been edited"]);
    sandbox.output("report --games 20");
    let edited = sandbox
        .read("reports/index.html")
        .replace("Balance reports", "Our games");
    sandbox
        .write("reports/index.html", &edited)
        .output("report --games 20");
    assert_eq!(sandbox.read("reports/index.html"), edited);
}

#[test]
fn in_a_list_without_hashes_a_toml_file_counts_as_edited() {
    let sandbox = Sandbox::new();
    for entry in std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/stored/2-folders/train"
    ))
    .unwrap()
    {
        let entry = entry.unwrap();
        sandbox.write(
            &format!("out/{}", entry.file_name().display()),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    sandbox.refuses(
        "train pig hold20 --vary target=10..40 --out out",
        &["out/trained.toml`, which an earlier release"],
    );
    sandbox.output("run pig --games 50 --out out");
    assert!(
        sandbox.path("out/trained.toml").exists() && !sandbox.path("out/learning.svg").exists()
    );
}

#[test]
fn a_log_with_the_name_of_another_output_is_refused_before_the_first_game() {
    let sandbox = Sandbox::new();
    for flag in [
        "--log out/seats.csv",
        "--events out/../out/metrics.csv",
        "--log out/Seats.csv",
    ] {
        sandbox.refuses(
            &format!("run pig --games 1e12 --out out {flag}"),
            &["would both write"],
        );
    }
    sandbox.refuses(
        "run pig --games 1e12 --out out --parquet --log out/seats.parquet",
        &["would both write"],
    );
    sandbox.output("run pig --games 5 --out out --log out/seats.parquet");
}

#[test]
fn a_file_that_comes_while_the_games_are_played_costs_neither_itself_nor_the_result() {
    let sandbox = Sandbox::new();
    let line = "run raptor --games 100k --engine reference --threads 1";
    let job = sandbox.start(&format!("{line} --out out"), "out");
    sandbox
        .write("out/seats.csv", "mine")
        .write("out/set-aside", "mine too");
    let outcome = Outcome::from(job.wait_with_output().unwrap());
    assert!(
        outcome.status == Some(3) && outcome.stderr.contains("set-aside-2"),
        "{}",
        outcome.stderr
    );
    assert_eq!(sandbox.read("out/seats.csv"), "mine");
    assert_eq!(
        outcome.stdout,
        sandbox.output("run raptor --games 100k --out whole")
    );
    assert_eq!(
        sandbox.contents("out/set-aside-2"),
        sandbox.contents("whole")
    );
}

#[test]
fn a_result_that_was_only_printed_owns_no_file_beside_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "out/result.json",
            sandbox.output("run pig --games 50 --format json"),
        )
        .write("out/seats.csv", "mine");
    sandbox.output("solve irps --out out");
    assert_eq!(sandbox.read("out/seats.csv"), "mine");
}

#[test]
fn a_result_runs_again_in_place_and_what_a_job_reads_or_logs_stays() {
    let sandbox = with_game();
    sandbox.output(&format!("{TUNE} --games 200 --out out"));
    let first = sandbox.output("run out/tuned.toml --out out --format csv --log out/changes.csv");
    assert_eq!(
        sandbox.output("run out/result.json --out out --format csv"),
        first
    );
    assert_eq!(sandbox.output("run out/tuned.toml --format csv"), first);
    assert_eq!(sandbox.read("out/changes.csv").lines().count(), 201);
}

#[test]
fn an_edited_list_of_files_reaches_nothing_outside_the_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine.txt", "mine")
        .write("out/shard-1-of-2.json", "shard")
        .output("run pig --games 5 --out out");
    as_released(&sandbox, &["hashes"]);
    let mut result: Value = serde_json::from_str(&sandbox.read("out/result.json")).unwrap();
    let more = [
        "../mine.txt",
        "shard-1-of-2.json",
        sandbox.path("mine.txt").to_str().unwrap(),
    ]
    .map(Value::from);
    result["files"].as_array_mut().unwrap().extend(more);
    sandbox
        .write("out/result.json", result.to_string())
        .output("run pig --games 5 --out out");
    assert_eq!(
        [
            sandbox.read("mine.txt"),
            sandbox.read("out/shard-1-of-2.json")
        ],
        ["mine", "shard"]
    );
}
