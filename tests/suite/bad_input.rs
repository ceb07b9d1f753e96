//! Mistakes and limits: each gets a clear error before the first game.

use crate::sandbox::Sandbox;

#[test]
fn an_error_names_the_place_shows_the_text_and_suggests() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "game = 'raptor'\n\n[rules]\ntier3.bset = 9");
    sandbox.refuses(
        "run s.toml",
        &["s.toml:4:7", "tier3.bset = 9", "`tier3.best`"],
    );
    sandbox.write(
        "bot.toml",
        "game = 'raptor'\n[decide]\nroll = 'true and death_chanse < 1'",
    );
    sandbox.refuses(
        "run raptor --players bot.toml",
        &["bot.toml:3:18", "`death_chance`"],
    );
    sandbox
        .write("map.txt", "# a map\n....\n..x.\n")
        .refuses("run raptor --set map.files=map.txt", &["map.txt:3:3"]);
    sandbox.refuses("run irp", &["`irps`"]);
    sandbox.refuses("run s.tmol", &["`s.toml`"]);
    sandbox.refuses("run raptor --players bot", &["--players", "`bot.toml`"]);
    sandbox.refuses("run irps --set base_dise=3", &["--set", "`base_dice`"]);
    sandbox.refuses("run irps --goal seatgap<1", &["--goal", "`seat_gap`"]);
    sandbox.refuses(
        "run raptor --set balanced.risk=1 --set players=cautious*4",
        &["not at the table"],
    );
    sandbox.refuses("run irps --games 5 --precision 0.1", &["--precision"]);
    sandbox
        .write("other.json", "{}")
        .refuses("run other.json", &["not a result"]);
    sandbox
        .write("later.json", r#"{"format": 2}"#)
        .refuses("run later.json", &["format 2"]);
}

#[test]
fn a_percentage_on_the_wrong_scale_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run irps --goal 'seat_gap < 4'", &["`4%`"]);
    sandbox.refuses("compare irps --goal 'win_rate.expert > 30'", &["`30%`"]);
    for command in ["sweep", "tune"] {
        sandbox.refuses(
            &format!("{command} raptor --vary squares=5..7 --goal 'death_rate in 30..40'"),
            &["`30%`"],
        );
    }
    sandbox.refuses(
        "run raptor --set odds.base=85%",
        &["not 85%", "leave out the `%`"],
    );
}

#[test]
fn a_key_that_a_map_file_overrides_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("map.txt", "*.*.*.*.*.\n".repeat(6));
    let table = "raptor --set map.files=map.txt --games 20";
    let warnings = |line: String| sandbox.json(&line)["warnings"].to_string();
    assert!(!warnings(format!("run {table} --set map.caches=15")).contains("ignored"));
    for flags in [
        "run {} --set map.caches=40",
        "diff {} --with map.caches=40",
        "sweep {} --vary map.caches=10,20",
    ] {
        assert!(
            warnings(flags.replace("{}", table)).contains("`map.caches` is ignored"),
            "{flags}"
        );
    }
    sandbox.refuses(
        &format!("tune {table} --vary map.caches=10..60 --goal 'rounds < 9'"),
        &["`map.files`"],
    );
    sandbox.output(&format!("report {table} --out report"));
    assert!(
        !sandbox
            .read("report/raptor/readings.csv")
            .contains("map.caches")
    );
}

#[test]
fn each_limit_is_named() {
    let sandbox = Sandbox::new();
    for (line, limit) in [
        ("irps --games 1000000000001", "10^12"),
        ("irps --threads 1025", "1024"),
        ("irps --set difficulty.ace=201", "200"),
        ("irps --set base_dice=51", "50"),
        ("irps --set max_rounds=100001", "100000"),
        ("irps --set players=9", "1 to 8"),
        ("irps --players greedy*99999999999", "1 to 8"),
        ("raptor --set squares=101", "100"),
        (
            "raptor --players searcher --set searcher.playouts=10001",
            "10000",
        ),
    ] {
        sandbox.refuses(&format!("run {line}"), &[limit]);
    }
    for (rest, limit) in [
        (
            format!("[decide]\nroll = '{}'", "(".repeat(500_000)),
            "64 levels",
        ),
        (
            format!("[decide]\naction = [{}]", "'wait',".repeat(257)),
            "256 rules",
        ),
        (
            format!(
                "[params]\n{}",
                (0..1025)
                    .map(|index| format!("p{index} = 1\n"))
                    .collect::<String>()
            ),
            "1024 parameters",
        ),
        ("#".repeat(1 << 20), "1 MiB"),
    ] {
        sandbox
            .write("bot.toml", format!("game = 'raptor'\n{rest}"))
            .refuses("run raptor --players bot.toml", &[limit]);
    }
    let sparse = std::fs::File::options()
        .write(true)
        .open(sandbox.write("huge.json", "{").path("huge.json"));
    sparse.unwrap().set_len((1 << 30) + 1).unwrap();
    sandbox.refuses("run huge.json", &["1 GiB"]);
}

#[test]
fn only_a_result_may_pass_one_mebibyte() {
    let sandbox = Sandbox::new();
    let padded = sandbox.output("run irps --games 3 --format json") + &" ".repeat(2 << 20);
    assert_eq!(
        sandbox.write("result.json", padded).json("run result.json")["games"],
        3
    );
    sandbox.refuses("run raptor --set map.files=result.json", &["1 MiB"]);
    sandbox.refuses("run .", &["directory"]);
    #[cfg(unix)]
    sandbox.refuses("run /dev/zero", &["1 MiB"]);
}

/// These jobs would take days, so an answer at all shows that no game was played.
#[test]
fn destinations_are_checked_before_the_first_game() {
    let sandbox = Sandbox::new();
    sandbox
        .write("file", "")
        .write("folder.csv/file", "")
        .write("taken/result.json/file", "");
    for (flags, expected) in [
        ("--out file/out", "not a directory"),
        ("--out taken", "result.json"),
        ("--log nowhere/log.csv", "no directory"),
        ("--log folder.csv", "folder.csv"),
        ("--log log.txt", ".parquet"),
        ("--png", "--out"),
        ("--out new --goal nothing<1", "nothing"),
    ] {
        sandbox.refuses(&format!("run irps --games 1e12 {flags}"), &[expected]);
    }
    assert_eq!(sandbox.list("."), ["file", "folder.csv", "taken"]);
}

#[test]
fn an_error_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "game = 'irps' \u{1b}[2J");
    for line in [
        "run s.toml",
        "run \u{1b}[2J.toml",
        "run irps --set \u{1b}[2J=1",
        "run irps --format \u{1b}[2J",
        "\u{1b}[2J",
    ] {
        let outcome = sandbox.run(line);
        assert!(
            outcome.status == Some(2) && !outcome.stderr.contains('\u{1b}'),
            "{:?}",
            outcome.stderr
        );
    }
}
