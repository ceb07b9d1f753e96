//! Every command with every option: the option works, or it is refused with its reason.
//!
//! The commands and their flags are read from `--help`, so a new one cannot be left out.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::sandbox::Sandbox;

/// A small job for each command. `serve` has tests of its own.
const COMMANDS: [&str; 20] = [
    "report raptor --set squares=2 --games 20",
    "run raptor",
    "compare raptor rusher balanced",
    "diff raptor --with lives=2",
    "sweep raptor --vary lives=1,2",
    "tune raptor --vary lives=1,2 --vary tier1 --goal 'rounds > 1'",
    "effects raptor --set squares=4 --games 20",
    "map raptor --set sight=2 --goal 'start_gap <= 1'",
    "train raptor balanced --vary risk=0..0.2",
    "breakdown raptor --by seat",
    "rules raptor",
    "solve raptor",
    "replay raptor --game shortest",
    "new mine",
    "init raptor",
    "list raptor",
    "shard job.json 1/2 --out shard",
    "merge shards",
    "completions bash",
    "man",
];

/// Each flag with a value. A line that starts with a command is for that command alone.
const FLAGS: [&str; 42] = [
    "--across squares=3,4",
    "--adapt balanced.risk=0.3,0.4",
    "--against cautious",
    "--at 100",
    "--budget 9000",
    "effects --adapt balanced.risk=0.3",
    "effects --across lives=1,2",
    "map --across lives=1,2",
    "map --set lives=2",
    "--by pass_rate",
    "breakdown --by fate",
    "--check",
    "--count 1",
    "--engine portable",
    "--events events.csv --games 9",
    "--explain",
    "--format markdown",
    "--from rusher",
    "--game 3",
    "--games 320",
    "replay --games 2",
    "--goal 'rounds > 2'",
    "compare --goal 'win_rate.rusher < 0.99'",
    "--keep tier1.best",
    "--like cards",
    "--log log.csv",
    "--no-rotate",
    "--out other",
    "--parquet --out other",
    "--players balanced*3",
    "--png --out other",
    "--precision 0.2",
    "--print-job",
    "--resume --out other",
    "--rotate",
    "--seed 2",
    "--set squares=3",
    "--shard 1/2 --out other",
    "--show death_rate",
    "--threads 1",
    "--where 'rounds > 150'",
    "--with squares=4",
];

/// These are refused by some commands that take a scenario, each time for a reason.
const SHARED: [&str; 9] = [
    "--across",
    "--adapt",
    "--precision",
    "--games",
    "--goal",
    "--check",
    "--shard",
    "--print-job",
    "--resume",
];

/// These change no figure of a job that goes well.
const WITHOUT_EFFECT: [&str; 5] = [
    "--check",
    "--engine",
    "--no-rotate",
    "--threads",
    "--resume",
];

/// What `--help` lists: commands for the program, and flags for a command.
fn listed(sandbox: &Sandbox, command: &str) -> BTreeSet<String> {
    let help = sandbox.output(&format!("{command} --help"));
    let indent = if command.is_empty() { "  " } else { "      --" };
    let list = help
        .split(if command.is_empty() {
            "Options:"
        } else {
            "Example"
        })
        .next()
        .unwrap();
    let lines = list.lines().filter(|line| {
        line.strip_prefix(indent)
            .is_some_and(|rest| !rest.starts_with(' '))
    });
    lines.map(|line| first_word(line).into()).collect()
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap()
}

fn with_value(command: &str, flag: &str) -> &'static str {
    if flag == "--vary" {
        return if command == "train" {
            "--vary detour=0..9"
        } else {
            "--vary squares=4,5"
        };
    }
    let own = FLAGS
        .iter()
        .filter_map(|line| line.strip_prefix(command))
        .map(str::trim_start);
    let mut all = own.chain(FLAGS);
    all.find(|line| first_word(line) == flag)
        .unwrap_or_else(|| panic!("give {flag} a value in FLAGS"))
}

/// A folder with what `shard` and `merge` read.
fn sandbox_for(command: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let job = "run raptor --games 200 --goal 'rounds > 1'";
    match command {
        "shard" => drop(sandbox.write("job.json", sandbox.output(&format!("{job} --print-job")))),
        "merge" => drop(sandbox.output(&format!("{job} --shard 1/1 --out shards"))),
        _ => {}
    }
    sandbox
}

/// What a command that has to succeed printed and wrote. Of JSON it leaves out the parts that only
/// repeat the question, so an option that is echoed and then ignored shows no effect.
fn result_of(line: &str, flags: &BTreeSet<String>) -> (String, Vec<(String, Vec<u8>)>) {
    let sandbox = sandbox_for(first_word(line));
    let mut line = line.to_owned();
    if flags.contains("--games") && !line.contains("--games") && !line.contains("--precision") {
        line += " --games 200";
    }
    if flags.contains("--format") && !line.contains("--format") {
        line += " --format json";
    }
    let mut printed = sandbox.output(&line);
    let shows_only_its_scenario = ["rules", "solve"].contains(&first_word(&line));
    if let (Ok(Json::Object(mut result)), false) =
        (serde_json::from_str(&printed), shows_only_its_scenario)
    {
        result.retain(|field, _| {
            !["scenario", "other_scenario", "seed", "findings", "hashes"].contains(&field.as_str())
        });
        printed = Json::from(result).to_string();
    }
    (printed, Vec::from_iter(sandbox.contents(".")))
}

fn try_every_flag(job: &str) {
    let sandbox = Sandbox::new();
    let command = first_word(job);
    let flags = listed(&sandbox, command);
    let plain = result_of(job, &flags);
    let takes_a_scenario = flags.contains("--set");
    let every_flag: BTreeSet<&str> = FLAGS
        .iter()
        .filter(|line| line.starts_with("--"))
        .map(|line| first_word(line))
        .collect();
    for flag in flags
        .iter()
        .map(String::as_str)
        .chain(every_flag)
        .collect::<BTreeSet<_>>()
    {
        // A precision is given in place of the games.
        let job = if flag == "--precision" {
            job.trim_end_matches(" --games 20")
        } else {
            job
        };
        let mut line = format!("{job} {}", with_value(command, flag));
        if !flags.contains(flag) {
            if takes_a_scenario && SHARED.contains(&flag) {
                sandbox.refuses(
                    &line,
                    &[
                        &format!("`{command}` has no option `{}`", &flag[2..]),
                        "help: ",
                    ],
                );
            } else {
                sandbox.refuses(&line, &[&format!("unexpected argument '{flag}'")]);
            }
            continue;
        }
        match (command, flag) {
            ("compare", "--no-rotate") => sandbox.refuses(&line, &["always rotates the seats"]),
            ("compare", "--rotate") => assert!(result_of(&line, &flags) == plain, "{line}"),
            _ => {
                if flag == "--check" && command != "merge" {
                    line = format!("{line} {}", with_value(command, "--goal"));
                }
                let has_effect = result_of(&line, &flags) != plain;
                assert!(
                    has_effect || WITHOUT_EFFECT.contains(&flag),
                    "{line} changes nothing"
                );
            }
        }
    }
}

#[test]
fn every_command_has_a_job_here() {
    let mut commands: BTreeSet<String> =
        COMMANDS.iter().map(|job| first_word(job).into()).collect();
    commands.extend(["serve".into(), "help".into()]);
    assert_eq!(listed(&Sandbox::new(), ""), commands);
}

#[test]
fn every_option_of_the_report_works_or_is_refused_with_its_reason() {
    try_every_flag(COMMANDS[0]);
}

#[test]
fn every_option_of_the_other_commands_works_or_is_refused_with_its_reason() {
    for job in &COMMANDS[1..] {
        try_every_flag(job);
    }
}
