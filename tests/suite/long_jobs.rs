//! A signal keeps what was played, in every command, and a stopped job resumes to the bytes of an
//! unbroken one.
#![cfg(unix)]

use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::game_files::fair::fair_in;
use crate::sandbox::{Outcome, Sandbox};

const SIGNALS: [&str; 3] = ["INT", "TERM", "HUP"];
const CHECKPOINT: &str = "out/evenodds-checkpoint.json";
/// The engine changes no byte, so a job that would take it minutes can be finished in a moment.
const SLOWLY: &str = "--engine reference --threads 1";

/// Linux lists the signals that a process handles. Elsewhere the pause in `start` has to do.
fn wait_until_listening(process: u32) {
    const SIGHUP: u64 = 1;
    let handled = || {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        let bits = |name| {
            u64::from_str_radix(
                status
                    .lines()
                    .find_map(|line| line.strip_prefix(name))?
                    .trim(),
                16,
            )
            .ok()
        };
        Some(bits("SigCgt:")? | bits("SigIgn:")?).filter(|_| !status.contains("zombie"))
    };
    while handled().is_some_and(|signals| signals & SIGHUP == 0) {
        sleep(Duration::from_millis(20));
    }
}

fn send(signal: &str, child: &Child) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// The status and standard error must say so, and `result` must be marked incomplete.
fn interrupt(sandbox: &Sandbox, signal: &str, line: &str, result: &str) -> Value {
    // Under `nohup` the job would inherit an ignored signal, and play on. A handled one is reset
    // for it.
    signal_hook::flag::register(
        signal_hook::consts::SIGHUP,
        Arc::new(AtomicBool::new(false)),
    )
    .unwrap();
    let result = format!("out/{result}");
    // A job that is stopped while it still checks its input has nothing to keep.
    for pause in [100, 1000, 10_000].map(Duration::from_millis) {
        let child = sandbox.start(&format!("{line} --out out --threads 1 --format csv"), "out");
        wait_until_listening(child.id());
        sleep(pause);
        send(signal, &child);
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!(
            outcome.status,
            Some(130),
            "{signal} {line}\n{}",
            outcome.stderr
        );
        if sandbox.path(&result).exists() {
            assert!(
                outcome.stderr.contains("incomplete"),
                "{signal} {line}\n{}",
                outcome.stderr
            );
            break;
        }
    }
    let result: Value = serde_json::from_str(&sandbox.read(&result)).unwrap();
    assert_eq!(result["complete"], false, "{line}");
    result
}

#[test]
fn a_run_keeps_its_games_and_their_log_but_never_in_place_of_an_earlier_one() {
    let (sandbox, line) = (
        Sandbox::new(),
        "run irps --players straight*4 --games 1e12 --log out/log.csv",
    );
    let first = interrupt(&sandbox, "INT", line, "result.json");
    let second = interrupt(&sandbox, "TERM", line, "result.json");
    assert_eq!(
        first["games"],
        sandbox.read("out/log.csv").lines().count() - 1
    );
    assert_eq!(
        second["games"],
        sandbox.read("out/log-incomplete.csv").lines().count() - 1
    );
}

#[test]
fn each_signal_stops_each_command_and_leaves_the_complete_result() {
    for (line, result) in [
        ("run pig", "result.json"),
        ("compare irps", "result.json"),
        ("diff raptor --with sight=1", "result.json"),
        ("sweep raptor --vary map.caches=15..30", "result.json"),
        (
            "tune raptor --vary map.caches=15..30 --goal 'rounds > 1'",
            "result.json",
        ),
        ("effects pig", "result.json"),
        (
            "map raptor --count 1 --goal 'start_gap <= 1'",
            "result.json",
        ),
        ("report raptor", "raptor/result.json"),
    ] {
        let aside = if result == "result.json" {
            "incomplete/result.json"
        } else {
            "raptor-incomplete/result.json"
        };
        for signal in SIGNALS {
            let sandbox = Sandbox::new();
            interrupt(&sandbox, signal, &format!("{line} --games 1e9"), result);
            sandbox.output(&format!("{line} --games 20 --out out"));
            // The second stopped job replaces the first one's checkpoint if it gets further.
            let mut complete = sandbox.contents("out");
            complete.retain(|name, _| !name.contains("checkpoint"));
            interrupt(&sandbox, signal, &format!("{line} --games 1e9"), aside);
            let now = sandbox.contents("out");
            assert!(
                complete.iter().all(|(name, bytes)| now[name] == *bytes),
                "{signal} {line}"
            );
        }
    }
}

#[test]
fn each_signal_stops_a_shard_and_a_search_within_a_game() {
    for signal in SIGNALS {
        interrupt(
            &Sandbox::new(),
            signal,
            "run pig --games 1e12 --shard 2/3",
            "shard-2-of-3.json",
        );
        let searching = "run irps --players searcher*4 --set searcher.playouts=10000";
        interrupt(&Sandbox::new(), signal, searching, "result.json");
    }
}

#[test]
fn a_job_under_nohup_outlives_its_terminal() {
    let sandbox = Sandbox::new();
    let mut nohup = Command::new("nohup");
    nohup.args([
        env!("CARGO_BIN_EXE_evenodds"),
        "run",
        "pig",
        "--games",
        "1e12",
        "--threads",
        "1",
        "--out",
        "out",
    ]);
    let mut child = nohup
        .current_dir(sandbox.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_for(&sandbox, "out", &mut child);
    send("HUP", &child);
    wait_for(&sandbox, CHECKPOINT, &mut child);
    sleep(Duration::from_millis(500));
    let has_ended = child.try_wait().unwrap().is_some();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!has_ended);
}

fn wait_for(sandbox: &Sandbox, file: &str, child: &mut Child) {
    while !sandbox.path(file).exists() {
        assert!(
            child.try_wait().unwrap().is_none(),
            "the job ended without {file}"
        );
        sleep(Duration::from_millis(20));
    }
}

/// The games that a job says it has played.
fn played(outcome: &Outcome) -> u64 {
    let line = outcome
        .stderr
        .lines()
        .find(|line| line.contains(" games in "))
        .unwrap();
    line.split(' ')
        .next()
        .unwrap()
        .replace(',', "")
        .parse()
        .unwrap()
}

fn assert_resumes(line: &str, saved: &str) {
    assert_resumes_in(
        &Sandbox::new(),
        &format!("{line} --players rusher*4"),
        saved,
    );
}

/// Kills the job once it has saved, resumes it and stops it with a signal, and resumes it to its
/// end.
fn assert_resumes_in(sandbox: &Sandbox, line: &str, saved: &str) {
    let whole = sandbox.run(&format!("{line} --out whole"));
    let mut child = sandbox.start(&format!("{line} --out out {SLOWLY}"), "out");
    wait_for(sandbox, saved, &mut child);
    child.kill().and_then(|()| child.wait()).unwrap();

    let child = sandbox.start(&format!("{line} --out out --resume {SLOWLY}"), "out");
    wait_until_listening(child.id());
    sleep(Duration::from_millis(300));
    send("TERM", &child);
    assert_eq!(
        child.wait_with_output().unwrap().status.code(),
        Some(130),
        "{line}"
    );
    sandbox.refuses(
        &format!("{line} --out out --resume --seed 2"),
        &["another job"],
    );

    let resumed = sandbox.run(&format!("{line} --out out --resume"));
    assert_eq!(
        (resumed.status, &resumed.stdout),
        (Some(0), &whole.stdout),
        "{line}\n{}",
        resumed.stderr
    );
    assert!(
        sandbox.contents("out") == sandbox.contents("whole"),
        "{line}"
    );
    assert!(played(&resumed) < played(&whole), "{line}");
}

#[test]
fn a_run_resumes() {
    assert_resumes("run raptor --games 10M", CHECKPOINT);
    assert_resumes("run raptor --precision 0.0003 --rotate", CHECKPOINT);
}

#[test]
fn a_run_of_a_game_file_resumes() {
    assert_resumes_in(&fair_in(""), "run fair.py --games 10M", CHECKPOINT);
}

#[test]
fn a_comparison_resumes() {
    assert_resumes(
        "compare raptor rusher balanced --set max_rounds=15 --games 500k",
        CHECKPOINT,
    );
}

#[test]
fn a_diff_resumes() {
    assert_resumes("diff raptor --with squares=8 --games 5M", CHECKPOINT);
}

#[test]
fn a_sweep_resumes() {
    assert_resumes(
        "sweep raptor --vary odds.base=51..90 --games 250k",
        CHECKPOINT,
    );
}

#[test]
fn a_tuning_resumes() {
    assert_resumes(
        "tune raptor --goal 'pass_rate in 60%..61%' --goal 'rounds in 9..9.3' --games 20k",
        CHECKPOINT,
    );
}

#[test]
fn the_drawing_of_maps_resumes() {
    assert_resumes(
        "map raptor --goal 'start_gap < 2%' --games 500k",
        CHECKPOINT,
    );
}

#[test]
fn a_shard_resumes() {
    assert_resumes(
        "sweep raptor --vary odds.base=71..90 --games 1M --shard 2/2",
        "out/shard-2-of-2.json",
    );
}

#[test]
fn players_who_adapt_resume() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "late.toml",
        "game = 'raptor'\n[params]\nwait = 0\n[decide]\naction = 'wait'\nroll = 'round > wait'",
    );
    let late = sandbox.path("late.toml").display().to_string();
    let line = format!(
        "sweep raptor --set 'players={late}*3' --vary squares=4..9 --adapt late.wait=0..3 --games \
         1M"
    );
    assert_resumes(&line, CHECKPOINT);
}

#[test]
fn players_who_are_trained_resume() {
    let sandbox = Sandbox::new();
    let late = sandbox
        .write("late.toml", crate::adapt::LATE)
        .path("late.toml")
        .display()
        .to_string();
    assert_resumes(
        &format!(
            "sweep raptor --set 'players={late}*3' --vary squares=4..9 --adapt late --games 100k"
        ),
        CHECKPOINT,
    );
}

#[test]
fn starting_anew_by_mistake_loses_no_progress() {
    let (sandbox, line) = (Sandbox::new(), "run raptor --players rusher*4 --games 1e12");
    let mut child = sandbox.start(&format!("{line} --out out"), "out");
    wait_for(&sandbox, CHECKPOINT, &mut child);
    child.kill().and_then(|()| child.wait()).unwrap();
    let saved = sandbox.read(CHECKPOINT);
    interrupt(
        &sandbox,
        "INT",
        &format!("{line} --engine reference"),
        "result.json",
    );
    assert_eq!(sandbox.read(CHECKPOINT), saved);
    sandbox
        .write(CHECKPOINT, &saved[..saved.len() / 2])
        .refuses(&format!("{line} --out out --resume"), &["damaged"]);
}

#[test]
fn checkpoints_of_different_jobs_stand_side_by_side() {
    let sandbox = Sandbox::new();
    let jobs = [
        "run raptor --players rusher*4 --games 10M",
        "run raptor --players rusher*4 --games 10M --seed 2",
    ];
    for job in jobs {
        interrupt(
            &sandbox,
            "INT",
            &format!("{job} --engine reference"),
            "result.json",
        );
    }
    let checkpoints = || {
        sandbox
            .list("out")
            .iter()
            .filter(|name| name.contains("checkpoint"))
            .count()
    };
    sandbox.output("sweep pig --vary goal=10,20 --games 50 --out out");
    assert_eq!(checkpoints(), 2);
    for job in jobs {
        let resumed = sandbox.run(&format!("{job} --out out --resume"));
        assert!(
            resumed.status == Some(0) && played(&resumed) < 10_000_000,
            "{}",
            resumed.stderr
        );
        assert_eq!(resumed.stdout, sandbox.output(job));
        if checkpoints() > 0 {
            sandbox.refuses(
                &format!("{job} --rotate --out out --resume"),
                &["another job"],
            );
        }
    }
    assert_eq!(checkpoints(), 0);
}

#[test]
fn a_checkpoint_that_cannot_be_read_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .write(CHECKPOINT, "of a later release")
        .output("run pig --games 50 --out out");
    interrupt(
        &sandbox,
        "INT",
        "run pig --games 1e12",
        "incomplete/result.json",
    );
    assert_eq!(sandbox.read(CHECKPOINT), "of a later release");
}

/// Left alone, this takes many seconds.
#[test]
fn a_signal_stops_the_solver() {
    let rules = "--set squares=100 --set lives=9 --set escape_cost=1 --set knock_back=100 --set \
                 players=8 --set start_points=[1000,999,998,997,996,995,994,993] --set \
                 max_rounds=100000 --set tier3.best=1000";
    let sandbox = Sandbox::new();
    let child = sandbox.start(&format!("solve raptor {rules} --out out"), "out");
    send("INT", &child);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
}
