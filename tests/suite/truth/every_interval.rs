//! Every figure that a command writes with an interval, in a table or a chart, holds the value of a
//! far longer job on most seeds. Nothing here names a figure, so a new one is tested as soon as it
//! is written.

use std::collections::BTreeMap;

use evenodds::{Document, FileOptions, Format, Job, Scenario};
use serde_json::Value;

use super::{map, table};
use crate::sandbox::Sandbox;

const SEEDS: u64 = 30;
/// A sound interval misses this often, or more, once in 10,000 figures.
const TOO_MANY_MISSES: usize = 8;
/// Of all the figures of a job together.
const LEAST_COVERAGE: f64 = 0.94;

/// Each figure's value and ends, by its file, the words of its row, and its column.
type Figures = BTreeMap<String, [f64; 3]>;

fn figures_of(document: &Document) -> Figures {
    // An edition's figures are about its own rules, which another seed may not propose.
    let result: Value = serde_json::from_str(&document.render(Format::Json).unwrap()).unwrap();
    let mut figures = Figures::new();
    // Likewise, another seed may show the start squares of another map.
    let files = document.files(FileOptions::default()).unwrap();
    let page = files.iter().find(|(file, _)| file == "README.md");
    let page = page.map_or(String::new(), |(_, bytes)| {
        String::from_utf8_lossy(bytes).into()
    });
    let map = page.split("Which start squares on ").nth(1);
    let map = map.and_then(|title| title.split(" come").next());
    for (file, bytes) in files {
        if file.ends_with(".csv") {
            let subject = if file.starts_with("edition") {
                result["edition"]["set"].to_string()
            } else if file.starts_with("start_squares") {
                map.unwrap_or_default().into()
            } else {
                String::new()
            };
            figures.extend(figures_in(&format!("{file}{subject}"), &bytes));
        }
    }
    figures
}

/// A figure is the column before a `low` and a `high`.
fn figures_in(file: &str, csv: &[u8]) -> Figures {
    let mut reader = csv::Reader::from_reader(csv);
    let columns = reader.headers().unwrap().clone();
    let is_low = |&index: &usize| &columns[index] == "low" || columns[index].ends_with("_low");
    let values: Vec<usize> = (1..columns.len())
        .filter(is_low)
        .map(|low| low - 1)
        .collect();
    let mut figures = Figures::new();
    for row in reader.records().map(Result::unwrap) {
        let names_the_row = |&index: &usize| match &columns[index] {
            "players" => row[index].parse::<u64>().map_or(true, |count| count <= 8),
            "games" => false,
            _ => values.first().is_some_and(|&first| index < first),
        };
        let words: Vec<&str> = (0..columns.len())
            .filter(names_the_row)
            .map(|index| &row[index])
            .collect();
        for &value in &values {
            let Ok(middle) = row[value].parse() else {
                continue;
            };
            let ends = [
                row[value + 1].parse().unwrap_or(f64::NEG_INFINITY),
                row[value + 2].parse().unwrap_or(f64::INFINITY),
            ];
            figures.insert(
                format!("{file} {words:?} {}", &columns[value]),
                [middle, ends[0], ends[1]],
            );
        }
    }
    figures
}

/// `least` is how many figures the job must have in common with the long one on every seed. A row
/// that only some seeds have is there by luck, and is left out.
#[track_caller]
fn assert_coverage(
    scenario: &Scenario,
    [games, long]: [u64; 2],
    least: usize,
    job: impl Fn(&Scenario) -> Job,
) {
    let play = |seed, games| {
        figures_of(
            &job(&scenario.clone().seed(seed).games(games).unwrap())
                .execute()
                .unwrap(),
        )
    };
    let truths = play(0, long);
    let runs: Vec<Figures> = (1..=SEEDS).map(|seed| play(seed, games)).collect();
    let (mut compared, mut all_misses, mut faults) = (0, 0, Vec::new());
    for (name, [truth, low, high]) in &truths {
        let Some(found) = runs
            .iter()
            .map(|run| run.get(name))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        // The long job has an error of its own, and CSV rounds to six digits.
        let slack = (high - low).min(truth.abs()) / 4.0 + 1e-5 * truth.abs();
        let misses = found
            .iter()
            .filter(|[_, low, high]| *truth < low - slack || *truth > high + slack)
            .count();
        if misses >= TOO_MANY_MISSES {
            faults.push(format!(
                "{name} is {truth}, but {misses} seeds miss that; the first gives {:?}",
                found[0]
            ));
        }
        compared += 1;
        all_misses += misses;
    }
    assert!(faults.is_empty(), "{faults:#?}");
    let coverage = 1.0 - all_misses as f64 / (compared as f64 * SEEDS as f64);
    assert!(
        compared >= least && coverage >= LEAST_COVERAGE,
        "{compared} figures are covered {coverage} of the time"
    );
}

fn on_two_maps(sandbox: &Sandbox) -> Scenario {
    map(sandbox, "a.txt", "..*.V/*..+./.*..*");
    map(sandbox, "b.txt", "V*.../..*.+/*...*");
    let [a, b] = ["a.txt", "b.txt"].map(|name| sandbox.path(name).display().to_string());
    table(
        "raptor",
        &["balanced*2", "racer"],
        &format!("map.files=['{a}','{b}']; start.x=4; start.y=3"),
    )
}

#[test]
fn coverage_of_a_run() {
    let irps = table("irps", &["greedy", "planner", "expert"], "").rotate(true);
    assert_coverage(&irps, [1000, 400_000], 100, Job::run);
    assert_coverage(
        &table("raptor", &["balanced", "rusher", "cautious"], ""),
        [1000, 400_000],
        100,
        Job::run,
    );
    assert_coverage(
        &on_two_maps(&Sandbox::new()),
        [1000, 400_000],
        100,
        Job::run,
    );
    let across = |scenario: &Scenario| Job::run(scenario).across(&["players=2,3"]);
    assert_coverage(&table("pig", &["hold20*2"], ""), [500, 50_000], 20, across);
}

#[test]
fn coverage_of_a_diff_a_sweep_and_a_search() {
    let diff =
        |scenario: &Scenario| Job::diff(scenario, &scenario.clone().set("sight", 1).unwrap());
    assert_coverage(&on_two_maps(&Sandbox::new()), [1000, 400_000], 80, diff);
    let irps = table("irps", &["greedy*3"], "");
    assert_coverage(&irps, [1000, 400_000], 40, |scenario| {
        Job::sweep(scenario, &["duels=true,false"])
    });
    let tune = |scenario: &Scenario| {
        Job::tune(scenario, &["path_length=4"])
            .goals(&["rounds < 16"])
            .unwrap()
    };
    assert_coverage(&irps, [1000, 200_000], 40, tune);
}

#[test]
fn coverage_of_a_comparison_and_a_training() {
    let compare = |scenario: &Scenario| Job::compare(scenario, &["greedy", "planner", "straight"]);
    assert_coverage(
        &table("irps", &["greedy*3"], ""),
        [900, 200_000],
        20,
        compare,
    );
    // Holding at 90 is so bad that every training ends at 25.
    let train = |scenario: &Scenario| {
        Job::train(scenario, "hold20", &["target=25..90:65"]).against("pacer")
    };
    assert_coverage(&table("pig", &["hold20*2"], ""), [200, 10_000], 15, train);
}

#[test]
fn coverage_of_a_breakdown() {
    let by_fate = |scenario: &Scenario| {
        Job::breakdown(scenario, "fate,seat")
            .show("rounds")
            .show("win_rate")
    };
    assert_coverage(
        &table("raptor", &["balanced*3"], "sight=2"),
        [1000, 200_000],
        20,
        by_fate,
    );
    let by_lead = |scenario: &Scenario| Job::breakdown(scenario, "lead").at(3);
    assert_coverage(
        &table("irps", &["greedy*3"], ""),
        [1000, 200_000],
        10,
        by_lead,
    );
}

/// Strong players' figures are for the values that one report trained, so here they have nothing to
/// train.
fn untrainable_experts(sandbox: &Sandbox, game: &str) -> Scenario {
    let bundled = std::fs::read_to_string(format!(
        "{}/strategies/{game}/expert.toml",
        env!("CARGO_MANIFEST_DIR")
    ));
    let bundled = bundled.unwrap();
    let [train, decide] = ["\n[train]", "\n[decide]"].map(|heading| bundled.find(heading).unwrap());
    sandbox.write(
        "expert.toml",
        format!("{}{}", &bundled[..train], &bundled[decide..]),
    );
    table(
        game,
        &[&format!("{}*4", sandbox.path("expert.toml").display())],
        "",
    )
}

#[test]
fn coverage_of_the_report_on_irps() {
    assert_coverage(
        &untrainable_experts(&Sandbox::new(), "irps"),
        [2000, 400_000],
        300,
        Job::report,
    );
}

#[test]
fn coverage_of_the_report_on_raptor() {
    assert_coverage(
        &untrainable_experts(&Sandbox::new(), "raptor"),
        [2000, 400_000],
        300,
        Job::report,
    );
}
