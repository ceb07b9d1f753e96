//! A job replaces and removes only what an earlier job wrote.

use serde_json::Value;

use crate::sandbox::Sandbox;

const TUNE: &str = "tune game/scenario.toml --set map.files=game/map.txt --vary sight=0,1 --goal 'rounds < 80'";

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
        for (index, name) in sandbox.contents(&format!("all{number}")).keys().enumerate() {
            let (out, file) = (format!("{number}-{index}"), format!("{number}-{index}/{name}"));
            sandbox.write(&file, "mine").refuses(&format!("{} --out {out}", job.replace(" N", " 1e9")), &[&file]);
            assert_eq!(sandbox.read(&file), "mine");
        }
    }
    sandbox.write("more/seats.parquet", "mine").write("more/length.png", "mine");
    sandbox.refuses("run pig --games 1e12 --out more --parquet", &["seats.parquet"]);
    sandbox.refuses("run pig --games 1e12 --out more --png", &["length.png"]);
}

#[test]
fn a_log_replaces_any_file_but_an_input() {
    let (sandbox, map) = (Sandbox::new(), "*,.\n.,V\n");
    let job = "run raptor --set map.files=maps/map.csv --set start.x=1 --set start.y=1";
    sandbox.write("maps/map.csv", map).write("other.csv", "mine");
    sandbox.refuses(&format!("{job} --games 1e12 --log maps/../maps/map.csv"), &["which this job reads"]);
    sandbox.output(&format!("{job} --games 3 --log other.csv"));
    assert_eq!((sandbox.read("maps/map.csv").as_str(), sandbox.read("other.csv").lines().count()), (map, 4));
}

/// Release 0.1.0 wrote the same result, without the list of its files, and no rulebook.
fn as_released(sandbox: &Sandbox) {
    let mut result: Value = serde_json::from_str(&sandbox.read("out/result.json")).unwrap();
    result.as_object_mut().unwrap().remove("files").unwrap();
    sandbox.write("out/result.json", result.to_string());
    if result["command"] == "tune" {
        std::fs::remove_file(sandbox.path("out/rules.md")).unwrap();
    }
}

#[test]
fn a_job_removes_what_the_earlier_one_wrote_and_nothing_else() {
    let others = ["notes.txt", "mine.csv", "mine.svg", "mine-chart.csv", "tuned-files/mine.toml", "shard-1-of-2.json"];
    for is_released in [false, true] {
        let sandbox = with_game();
        for name in others {
            sandbox.write(&format!("out/{name}"), "mine").write(&format!("fresh/{name}"), "mine");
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
                is_released.then(|| as_released(&sandbox));
            }
        }
        sandbox.output("solve irps --out out");
        assert_eq!(Vec::from_iter(sandbox.contents("out").keys()), Vec::from_iter(sandbox.contents("fresh").keys()));
    }
}

#[test]
fn a_picture_that_the_user_made_of_our_chart_stays() {
    let sandbox = Sandbox::new();
    for is_released in [false, true] {
        sandbox.output("run pig --games 50 --out out");
        is_released.then(|| as_released(&sandbox));
        sandbox.write("out/length.png", "mine").output("solve irps --out out");
        assert_eq!(sandbox.read("out/length.png"), "mine");
    }
}

#[test]
fn a_result_that_was_only_printed_owns_no_file_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("out/result.json", sandbox.output("run pig --games 50 --format json")).write("out/seats.csv", "mine");
    sandbox.output("solve irps --out out");
    assert_eq!(sandbox.read("out/seats.csv"), "mine");
}

#[test]
fn a_result_runs_again_in_place_and_what_a_job_reads_or_logs_stays() {
    let sandbox = with_game();
    sandbox.output(&format!("{TUNE} --games 200 --out out"));
    let first = sandbox.output("run out/tuned.toml --out out --format csv --log out/changes.csv");
    assert_eq!(sandbox.output("run out/result.json --out out --format csv"), first);
    assert_eq!(sandbox.output("run out/tuned.toml --format csv"), first);
    assert_eq!(sandbox.read("out/changes.csv").lines().count(), 201);
}

#[test]
fn an_edited_list_of_files_reaches_nothing_outside_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "mine").write("out/shard-1-of-2.json", "shard").output("run pig --games 5 --out out");
    let mut result: Value = serde_json::from_str(&sandbox.read("out/result.json")).unwrap();
    let more = ["../mine.txt", "shard-1-of-2.json", sandbox.path("mine.txt").to_str().unwrap()].map(Value::from);
    result["files"].as_array_mut().unwrap().extend(more);
    sandbox.write("out/result.json", result.to_string()).output("run pig --games 5 --out out");
    assert_eq!([sandbox.read("mine.txt"), sandbox.read("out/shard-1-of-2.json")], ["mine", "shard"]);
}
