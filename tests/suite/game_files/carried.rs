//! Results, jobs and shards carry a game file with its sheets and strategies.

use evenodds::{Job, Result, Scenario};

use super::fair::{BOLD, FILES, GAME, SHEET, assert_metric, fair_in};
use crate::sandbox::Sandbox;

#[test]
fn a_result_runs_again_with_the_files_gone() {
    let sandbox = fair_in("game/");
    let flags = "--players bold,game/safe.toml --set prizes.sweet.worth=3 --games 1k";
    let first = sandbox.json(&format!("run game/fair.py {flags} --out out"));
    std::fs::remove_dir_all(sandbox.path("game")).unwrap();

    let again = sandbox.json("run out/result.json");
    assert_eq!(again["metrics"], first["metrics"]);
    assert_eq!(again["scenario"], first["scenario"]);
    let changed = sandbox.json("run out/result.json --players bold*3 --set start=0");
    assert_metric(&changed, "score", 10.0);
    assert!(
        sandbox
            .output("list out/result.json")
            .contains("prizes.sweet.worth")
    );

    let elsewhere = Sandbox::new();
    elsewhere.write(
        "job.json",
        sandbox.output("run out/result.json --print-job"),
    );
    elsewhere.output("shard job.json 1/1 --out shards");
    assert_eq!(elsewhere.json("merge shards")["metrics"], first["metrics"]);
}

#[test]
fn shards_played_elsewhere_merge_into_the_bytes_of_the_whole_job() {
    let sandbox = fair_in("game/");
    sandbox.write("game/new.py", GAME.replace("rounds(4)", "rounds(5)"));
    for job in [
        "run game/fair.py --players bold,game/safe.toml --rotate --games 999",
        "diff game/fair.py game/new.py --games 999",
        "sweep game/fair.py --vary tip=0..1:0.5 --games 999",
        "compare game/fair.py --games 999",
        "breakdown game/fair.py --by score --games 999",
    ] {
        let elsewhere = Sandbox::new();
        elsewhere.write("job.json", sandbox.output(&format!("{job} --print-job")));
        for part in ["1/3", "2/3", "3/3"] {
            elsewhere.output(&format!("shard job.json {part} --out shards"));
        }
        let whole = sandbox.output(&format!("{job} --format json"));
        assert_eq!(
            elsewhere.output("merge shards --format json"),
            whole,
            "{job}"
        );
    }
}

#[test]
fn an_edit_of_any_of_its_files_makes_another_game() -> Result<()> {
    for (name, edited) in [
        ("fair.py", GAME.replace("rounds(4)", "rounds(5)")),
        ("prizes.csv", SHEET.replace("Sweet", "sweet")),
        ("bold.toml", BOLD.replace("highest", "lowest")),
    ] {
        let sandbox = fair_in("");
        let before = Scenario::load(sandbox.path("fair.py"))?;
        assert_eq!(before, Scenario::load(sandbox.path("fair.py"))?);
        let job = "run fair.py --players random*2 --games 99 --out shards --shard";
        sandbox.output(&format!("{job} 1/2"));

        sandbox.write(name, edited);
        assert_ne!(before, Scenario::load(sandbox.path("fair.py"))?, "{name}");
        sandbox.refuses(&format!("{job} 1/2 --resume"), &["another job"]);
        sandbox.output(&format!("{job} 2/2"));
        sandbox.refuses("merge shards", &["different jobs"]);
    }
    Ok(())
}

#[test]
fn a_program_that_loads_a_file_again_gets_its_edited_sheet() -> Result<()> {
    let sandbox = fair_in("");
    for worth in [1.0, 5.0] {
        sandbox.write("prizes.csv", format!("Name,Worth,Odds\nSweet,{worth},1\n"));
        let scenario = Scenario::load(sandbox.path("fair.py"))?.games(10)?;
        let score = Job::run(&scenario).execute()?.metric("score")?;
        assert_eq!(score.value, 3.0 + 4.0 * worth);
    }
    Ok(())
}

#[test]
fn a_stored_job_of_the_library_holds_the_game() -> Result<()> {
    let scenario = Scenario::from_memory("fair.py", FILES)?.games(500)?;
    let job = Job::run(&scenario.players(["bold", "safe.toml"])?);
    let again = Job::from_json(&job.to_json()?)?.execute()?;
    assert_eq!(again.metric("score")?, job.execute()?.metric("score")?);
    Ok(())
}

#[test]
fn a_game_file_reads_only_from_its_own_folder() {
    let sandbox = fair_in("game/");
    sandbox
        .write("outside.csv", SHEET)
        .write("game/sheets/prizes.csv", SHEET);
    let absolute = sandbox
        .path("outside.csv")
        .display()
        .to_string()
        .replace('\\', "/");
    for path in ["../outside.csv", "sheets/../../outside.csv", &absolute] {
        sandbox.write("game/fair.py", GAME.replace("prizes.csv", path));
        sandbox.refuses("run game/fair.py", &["outside the game file's folder"]);
    }
    sandbox.write(
        "game/fair.py",
        GAME.replace("prizes.csv", "sheets/prizes.csv"),
    );
    sandbox.output("run game/fair.py --games 2k --out out");
    assert_metric(&sandbox.json("run out/result.json"), "score", 13.0);
}
