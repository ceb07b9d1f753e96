//! Ctrl-C keeps what was played, in every command.
#![cfg(unix)]

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::sandbox::{Outcome, Sandbox};

/// Linux lists the signals that a process handles. Elsewhere the pause in `start` has to do.
fn wait_until_listening(process: u32) {
    const SIGINT: u64 = 1 << 1;
    let handled = || {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        let bits = status.lines().find_map(|line| line.strip_prefix("SigCgt:"))?;
        u64::from_str_radix(bits.trim(), 16).ok().filter(|_| !status.contains("zombie"))
    };
    while handled().is_some_and(|signals| signals & SIGINT == 0) {
        sleep(Duration::from_millis(20));
    }
}

/// The status must say so, and `result` must be marked incomplete.
fn interrupt(sandbox: &Sandbox, line: &str, result: &str) -> Value {
    let result = format!("out/{result}");
    // A job that is stopped while it still checks its input has nothing to keep.
    for pause in [100, 1000, 10_000].map(Duration::from_millis) {
        let child = sandbox.start(&format!("{line} --out out --threads 1"), "out");
        wait_until_listening(child.id());
        sleep(pause);
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!(outcome.status, Some(130), "{line}\n{}", outcome.stderr);
        if sandbox.path(&result).exists() {
            break;
        }
    }
    let result: Value = serde_json::from_str(&sandbox.read(&result)).unwrap();
    assert_eq!(result["complete"], false, "{line}");
    result
}

#[test]
fn a_run_keeps_its_games_and_their_log() {
    let sandbox = Sandbox::new();
    let result = interrupt(&sandbox, "run irps --players straight*4 --games 1e12 --log out/log.csv", "result.json");
    assert_eq!(result["games"], sandbox.read("out/log.csv").lines().count() - 1);
}

#[test]
fn every_other_command_keeps_what_it_has() {
    for line in [
        "run irps --players searcher*4 --set searcher.playouts=10000",
        "compare irps --games 1e9",
        "diff raptor --with sight=1 --games 1e11",
        "sweep raptor --vary map.caches=15..300 --games 1e8",
        "tune raptor --vary map.caches=15..300 --goal 'rounds < 1' --games 1e9",
    ] {
        interrupt(&Sandbox::new(), line, "result.json");
    }
}

#[test]
fn an_interrupted_report_leaves_the_complete_one() {
    let sandbox = Sandbox::new();
    sandbox.output("report raptor --games 20 --out out");
    let page = sandbox.read("out/raptor/index.html");
    interrupt(&sandbox, "report raptor --games 1e9", "raptor-incomplete/result.json");
    assert_eq!(sandbox.read("out/raptor/index.html"), page);
}
