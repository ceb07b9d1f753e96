//! Whole outputs of the real binary: a seed gives these digits, and a command these words.
//!
//! After a change that is meant, `UPDATE_EXPECT=1 cargo test snapshots` renews `tests/snapshots/`.
//! Read the diff.

use std::fmt::Write;

use crate::sandbox::Sandbox;

/// Maths libraries differ in the last digits of a long number, so only the first nine decimals
/// count.
fn steady(text: &str) -> String {
    let cut = |part: &str| {
        let digits = part.len() - part.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        format!("{}{}", &part[..digits.min(9)], &part[digits..])
    };
    let (first, rest) = text.split_once('.').unwrap_or((text, ""));
    let text = if first == text {
        text.into()
    } else {
        format!(
            "{first}.{}",
            rest.split('.').map(cut).collect::<Vec<_>>().join(".")
        )
    };
    text.replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

/// A file's hash covers those last digits too.
fn without_hashes(text: &str) -> String {
    let is_hash =
        |part: &str| part.len() == 16 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    Vec::from_iter(
        text.split('"')
            .map(|part| if is_hash(part) { "HASH" } else { part }),
    )
    .join("\"")
}

/// Runs the lines in one folder. A line that starts with `cat` shows a file, and one with `ls` a
/// folder.
fn snapshot(name: &str, lines: &[&str]) {
    let (sandbox, mut transcript) = (Sandbox::new(), String::new());
    for line in lines {
        let output = match line.split_once(' ').unwrap_or_default() {
            ("cat", file) => sandbox.read(file),
            ("ls", folder) => sandbox.list(folder).join("\n") + "\n",
            _ => {
                let outcome = sandbox.run(line);
                // The speed, and the engine that gave it, depend on the machine.
                let notes = outcome
                    .stderr
                    .lines()
                    .filter(|note| !note.contains(" a second) on ") && !note.starts_with("`auto`"));
                let notes: String = notes.map(|note| format!("[stderr] {note}\n")).collect();
                format!(
                    "{}{notes}[exit {}]\n",
                    outcome.stdout,
                    outcome.status.unwrap()
                )
            }
        };
        writeln!(transcript, "$ {line}\n{}", steady(&without_hashes(&output))).unwrap();
    }
    let file = format!("{}/tests/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    expect_test::expect_file![file].assert_eq(&transcript);
}

/// One command in every format, and the names of its files.
fn in_all_formats(name: &str, line: &str) {
    let formats = [
        "--out out",
        "--format markdown",
        "--format csv",
        "--format json",
    ]
    .map(|flags| format!("{line} {flags}"));
    snapshot(
        name,
        &formats
            .iter()
            .map(String::as_str)
            .chain(["ls out"])
            .collect::<Vec<_>>(),
    );
}

#[test]
fn run() {
    in_all_formats(
        "run-irps",
        "run irps --players greedy,planner --rotate --games 1000 --goal 'win_rate.planner > \
         win_rate.greedy'",
    );
    snapshot(
        "run-raptor",
        &[
            "run raptor --set max_rounds=150 --games 300 --explain",
            "run raptor --games 3 --log log.csv --format csv",
            "cat log.csv",
        ],
    );
    snapshot("run-pig", &["run pig --precision 0.02"]);
}

#[test]
fn compare() {
    in_all_formats(
        "compare",
        "compare pig --games 2000 --goal 'win_rate.pacer > 0.5'",
    );
}

#[test]
fn diff() {
    in_all_formats(
        "diff",
        "diff pig --with seat2.target=10 --games 1000 --goal 'seat_gap < 0.1'",
    );
    snapshot(
        "diff-adapting",
        &[
            "diff raptor --with odds.better=89 --adapt balanced.risk=0.02,0.2 --set players=2 \
             --games 400",
        ],
    );
}

#[test]
fn sweep() {
    in_all_formats(
        "sweep",
        "sweep pig --vary goal=50,100 --games 500 --goal 'rounds < 7'",
    );
    snapshot(
        "sweep-skipping",
        &["sweep raptor --players rusher*2 --vary odds.base=75,95 --vary squares=5,9 --games 300"],
    );
}

#[test]
fn train() {
    let line = "train raptor expert --set squares=5 --set players=3 --budget 20k --goal \
                'exploitability < 10%'";
    let reply = "train pig hold20 --vary target=10..40:1 --against pacer --budget 20k";
    snapshot(
        "train",
        &[
            &format!("{line} --out out"),
            "ls out",
            "cat out/trained.toml",
            reply,
            &format!("{reply} --format json"),
        ],
    );
    snapshot(
        "diff-trained",
        &["diff irps --players expert*3 --with duel.fall_back=3 --adapt expert --games 500"],
    );
}

#[test]
fn tune() {
    let line =
        "tune pig --vary goal=40..100:10 --vary players=2..3 --goal 'rounds < 6' --games 1000";
    snapshot(
        "tune",
        &[
            &format!("{line} --out out"),
            "ls out",
            "cat out/tuned.toml",
            "cat out/result.json",
        ],
    );
}

#[test]
fn tune_with_goals_in_conflict() {
    let line =
        "tune pig --vary goal=40..100:10 --goal 'rounds < 6' --goal 'score > 80' --games 1000";
    snapshot("tune-trade-off", &[&format!("{line} --out out"), "ls out"]);
}

#[test]
fn effects() {
    in_all_formats("effects-pig", "effects pig --games 1000");
    snapshot(
        "effects-raptor",
        &["effects raptor --show death_rate --games 1000"],
    );
}

#[test]
fn map() {
    let line = "map raptor --set map.files=map.txt --set map.known=true --goal 'start_gap < 10%' --games 10k";
    snapshot(
        "map",
        &[
            "init raptor",
            &format!("{line} --out out"),
            "ls out",
            "cat out/fair.toml",
        ],
    );
}

#[test]
fn report() {
    for game in ["irps", "raptor"] {
        let folder = format!("reports/{game}");
        snapshot(
            &format!("report-{game}"),
            &[
                &format!("report {game} --games 1000"),
                &format!("ls {folder}"),
                &format!("cat {folder}/README.md"),
            ],
        );
    }
}

#[test]
fn breakdown() {
    in_all_formats("breakdown", "breakdown irps --by ace_pips --games 1000");
    snapshot(
        "breakdown-at",
        &["breakdown raptor --at 20 --by points,square --show death_rate --games 500"],
    );
}

#[test]
fn solve() {
    snapshot(
        "solve",
        &[
            "solve irps --set players=2 --game 3",
            "solve raptor",
            "solve raptor --format csv",
        ],
    );
}

#[test]
fn playthroughs() {
    for (game, flags) in [
        ("irps", "--set gm.flair_chance=0.2"),
        ("raptor", "--players racer,balanced --set sight=2"),
        ("pig", "--players hold20,pacer"),
    ] {
        let line = format!("replay {game} --game 7 {flags}");
        snapshot(
            &format!("playthrough-{game}"),
            &[&line, &format!("{line} --format csv")],
        );
    }
    snapshot(
        "replay-json",
        &["replay pig --game 0 --set goal=5 --format json"],
    );
}

#[test]
fn init_and_list() {
    snapshot(
        "init",
        &[
            "init pig mine",
            "cat mine/scenario.toml",
            "cat mine/my-bot.toml",
            "init pig mine",
        ],
    );
    snapshot(
        "list",
        &[
            "list pig",
            "list pig --format csv",
            "list pig --format json",
        ],
    );
}

#[test]
fn merge() {
    let shard = |index: u32| format!("run pig --games 300 --shard {index}/3 --out parts");
    snapshot(
        "merge",
        &[
            &shard(1),
            &shard(3),
            "merge parts/shard-1-of-3.json parts/shard-3-of-3.json",
        ],
    );
}

#[test]
fn help_and_errors() {
    let commands = "report run compare diff sweep tune breakdown solve replay new init list \
                    merge completions man"
        .split(' ');
    let lines: Vec<String> = ["--help".into()]
        .into_iter()
        .chain(commands.map(|command| format!("{command} --help")))
        .collect();
    snapshot(
        "help",
        &lines.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    snapshot(
        "errors",
        &[
            "run chess",
            "run irps --set dificulty.ace=3",
            "run irps --set games=3",
            "run irps --set greedy.margin=1",
            "run irps --goal 'seat_gap < 5'",
            "run irps --check",
            "compare irps --set players=1 --against greedy",
            "diff irps --with leaps=false --adapt greedy.margin=0,1",
            "sweep irps --vary base_dice=5..1",
            "tune irps --vary base_dice=1..3",
            "tune irps --vary base_dice=1..3 --goal 'rounds < 9' --budget 1",
            "breakdown irps --by lead",
        ],
    );
}

#[test]
fn rules() {
    snapshot(
        "rules",
        &[
            "rules irps",
            "rules irps --set opening_dice=[0,1,1,2] --set duel.pips=true --set difficulty.ace=20 \
             --format markdown",
            "rules raptor --set lives=2 --set knock_back=2 --set tier4.from=9 --set \
             start_points.seat4=1 --set last_rounds=5",
            "rules pig --set goal=50 --format csv",
        ],
    );
}

#[test]
fn across() {
    snapshot(
        "across",
        &[
            "run irps --across players=3..4 --across strategy=greedy,expert --goal 'seat_gap < \
             7%' --games 5000 --out out",
            "ls out",
            "run raptor --across sight=0,2 --games 500",
            "diff irps --with finish=round --across players=2,5 --goal 'seat_gap < 5%' --games \
             5000",
            "init irps",
            "diff irps scenario.toml irps --with duels=false --games 2000",
        ],
    );
}
