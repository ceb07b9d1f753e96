//! Files as people save them, and the files that we write.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::sandbox::Sandbox;

const SHORT_RUN: &str = "run irps --players straight*4 --games 50";

#[test]
fn any_editor_s_files_give_the_same_result() {
    let sandbox = Sandbox::new();
    sandbox.output("init raptor");
    let files = ["scenario.toml", "my-bot.toml", "map.txt"]
        .map(|name| (name, format!("# café\n{}", sandbox.read(name))));
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let results = savers.map(|save| {
        for (name, text) in &files {
            sandbox.write(name, save(text));
        }
        sandbox.output("run scenario.toml --set map.files=map.txt --games 10 --format json")
    });
    assert!(results[0].contains("café") && results.iter().all(|result| *result == results[0]));
}

#[test]
fn a_map_from_a_spreadsheet_plays_like_the_text() {
    let sandbox = Sandbox::new();
    sandbox.output("init raptor");
    let text = sandbox.read("map.txt");
    let rows = text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .zip(1..);
    let rows: String = rows
        .map(|(row, number)| format!("{number};{}\r\n", row.replace(' ', ";").replace('.', "")))
        .collect();
    let numbers: String = (1..=20).map(|number| format!(";{number}")).collect();
    sandbox.write(
        "map.csv",
        format!("My map\r\n{numbers}\r\n{}", rows.to_lowercase()),
    );
    let metrics = |name: &str| {
        sandbox.output(&format!(
            "run raptor --set map.files={name} --games 20 --format csv"
        ))
    };
    assert_eq!(metrics("map.csv"), metrics("map.txt"));
}

#[test]
fn a_folder_in_the_way_of_a_file_is_refused_and_nothing_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.output("run pig --games 5 --out out --log out/log.csv");
    let earlier = sandbox
        .write("out/characters.csv/in-the-way", "")
        .contents("out");
    sandbox.refuses(
        &format!("{SHORT_RUN} --out out --log out/log.csv"),
        &["characters.csv"],
    );
    assert_eq!(sandbox.contents("out"), earlier);
}

/// The second name is that of a log in the making on macOS and Windows.
#[test]
fn what_a_killed_job_left_long_ago_is_cleared_and_a_running_job_s_is_not() {
    let sandbox = Sandbox::new();
    let yesterday = SystemTime::now() - Duration::from_secs(86_400);
    let old = [
        "out/.evenodds-a1.tmp",
        "out/..evenodds-b2.tmp.Xy12z9",
        "logs/..evenodds-c3.tmp.Xy12z9",
    ];
    let kept = ["out/.mine.tmp", "out/..evenodds-locked.tmp.Xy12z9"];
    let mut handles = Vec::new();
    for name in old.into_iter().chain(kept) {
        let file = File::options()
            .write(true)
            .open(sandbox.write(name, "half").path(name))
            .unwrap();
        file.set_modified(yesterday).unwrap();
        handles.push(file);
    }
    handles.last().unwrap().lock().unwrap();
    sandbox
        .write("out/.evenodds-fresh.tmp", "half")
        .output("run pig --games 5 --out out --log logs/log.csv");
    assert!(old.iter().all(|name| !sandbox.path(name).exists()));
    assert!(
        kept.iter()
            .chain(&["out/.evenodds-fresh.tmp"])
            .all(|name| sandbox.path(name).exists())
    );
}

#[test]
fn a_killed_run_leaves_the_earlier_log() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .write("log.csv", "earlier")
        .start("run irps --games 1e12 --log log.csv --out out", "out");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(
        (sandbox.read("log.csv").as_str(), sandbox.list("out").len()),
        ("earlier", 0)
    );
    assert_eq!(sandbox.list("."), ["log.csv", "out"]);
}

#[cfg(unix)]
#[test]
fn files_get_ordinary_permissions_and_links_stay_links() {
    let sandbox = Sandbox::new();
    sandbox.write("ordinary", "").write("elsewhere/log.csv", "");
    std::os::unix::fs::symlink("elsewhere/log.csv", sandbox.path("log.csv")).unwrap();
    sandbox.output(&format!("{SHORT_RUN} --out out --log log.csv"));
    let permissions = |name: &str| sandbox.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("out/result.json"), permissions("ordinary"));
    assert!(sandbox.path("log.csv").is_symlink());
    assert_eq!(sandbox.read("elsewhere/log.csv").lines().count(), 51);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_a_failure() {
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    assert_eq!(
        Sandbox::new()
            .command(SHORT_RUN)
            .stdout(full)
            .output()
            .unwrap()
            .status
            .code(),
        Some(3)
    );
}
