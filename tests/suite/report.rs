//! A report's verdicts follow from its games. The wording is tested without games, in
//! `src/report/page/tests.rs`. A whole report is slow, so each test here asks much of one.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const FAIR_IRPS: &str = "irps --set finish=round --set duels=false --set 'characters=[\"3B 2R \
                         1G\", \"3B 2R 1G\", \"3B 2R 1G\", \"3B 2R 1G\"]'";

fn report(sandbox: &Sandbox, scenario: &str, games: u32) -> Value {
    sandbox.output(&format!("report {scenario} --games {games}"));
    serde_json::from_str(&sandbox.read(&format!(
        "reports/{}/result.json",
        sandbox.list("reports")[0]
    )))
    .unwrap()
}

fn topics(report: &Value) -> Vec<&str> {
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["topic"].as_str().unwrap())
        .collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Every topic that is a fault, whether it leads a finding or shares one.
fn faults(report: &Value) -> Vec<&str> {
    report["faults"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|group| group.as_array().unwrap())
        .map(text)
        .collect()
}

fn finding<'a>(report: &'a Value, topic: &str) -> &'a Value {
    let found = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["topic"] == topic);
    found.unwrap_or_else(|| panic!("no finding on {topic} in {}", report["findings"]))
}

/// For seats, set-up, length, danger and skill.
fn verdicts(report: &Value) -> Vec<&str> {
    report["tables"]["verdict"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| text(&row["verdict"]))
        .collect()
}

fn page(sandbox: &Sandbox) -> String {
    sandbox.read(&format!("reports/{}/README.md", sandbox.list("reports")[0]))
}

#[test]
fn a_fair_game_gets_no_finding_and_no_edition() {
    let sandbox = Sandbox::new();
    let report = report(&sandbox, FAIR_IRPS, 40_000);
    assert_eq!(
        (topics(&report), verdicts(&report)),
        (vec![], vec!["fine"; 5])
    );
    assert!(
        report["edition"].is_null()
            && !sandbox
                .list("reports/irps")
                .contains(&"edition.toml".into())
    );
}

#[test]
fn a_lopsided_map_leads_the_report_with_its_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("lopsided.txt", include_str!("../cases/lopsided.txt"));
    let report = report(&sandbox, "raptor --set map.files=lopsided.txt", 5000);
    assert_eq!(
        (topics(&report)[0], verdicts(&report)[1]),
        ("start_squares", "off")
    );
    let page = page(&sandbox);
    assert!(
        page.find("(start_squares.svg)").unwrap() < page.find("\n2. ").unwrap(),
        "{page}"
    );
    sandbox.output("run reports/raptor/edition.toml --games 10");
}

#[test]
fn irps_stalls_among_casual_players_and_its_edition_takes_no_part_away() {
    let sandbox = Sandbox::new();
    let report = report(&sandbox, "irps", 20_000);
    let stalls = finding(&report, "stalls");
    assert!(text(&stalls["text"]).contains("over 40 duels"), "{stalls}");
    assert_eq!(
        stalls["holds_for"],
        "Casual players, but not strong players."
    );
    assert!(text(&stalls["what_to_try"]).contains("clears"), "{stalls}");
    for part in ["duels", "characters", "sideways"] {
        assert!(report["edition"]["set"][part].is_null(), "{part}");
    }
    assert!(page(&sandbox).contains("settled by lot"));

    assert_a_figure_has_one_value_in_every_table(&report);
    assert_each_finding_s_command_gives_its_numbers(&sandbox, &report);
    assert_a_report_on_the_edition_agrees(&sandbox, &report, "irps");
}

#[test]
fn goals_are_judged_at_every_table_and_the_edition_meets_and_carries_them() {
    let sandbox = Sandbox::new();
    // At its own table of four this goal is met.
    let scenario = "game = 'irps'\nacross = ['players=2,4']\ngoals = ['rounds < 15.2']";
    let flags = "goal.toml --keep base_dice";
    let report = report(sandbox.write("goal.toml", scenario), flags, 10_000);
    assert!(text(&report["findings"][0]["text"]).contains("is missed: at `players=2`"));
    assert!(report["edition"]["set"]["base_dice"].is_null());
    let rerun = sandbox.json("run reports/irps/edition.toml --seed 5 --check");
    assert_eq!(rerun["goals"][0]["goal"], "rounds < 15.2");
}

#[test]
fn a_character_is_judged_apart_from_the_strategy_that_holds_it() {
    let sandbox = Sandbox::new();
    let rules = "game = 'irps'\nplayers = ['greedy', 'planner*3']\n[rules]\ncharacters = ['3B 2B \
                 1B', 'random', 'random', 'random']";
    let report = report(sandbox.write("confound.toml", rules), "confound.toml", 4000);
    assert!(
        text(&finding(&report, "characters")["text"])
            .contains("a character with all its pieces in one colour wins")
    );
    assert!(page(&sandbox).starts_with("# Is irps balanced in confound.toml?"));
}

#[test]
fn raptor_s_faults_have_one_cause_and_its_deaths_are_the_players_choice() {
    let sandbox = Sandbox::new();
    let report = report(&sandbox, "raptor", 4000);
    assert_eq!(
        report["faults"],
        json!([["length", "watching", "rolls", "tail"]])
    );
    assert!(text(&report["findings"][0]["even_so"]).contains("concede"));
    assert_eq!(verdicts(&report)[2..4], ["off", "doubtful"]);
    assert!(page(&sandbox).contains("too short") && report["strong"]["too_short"] == true);
    assert!(
        page(&sandbox).contains("such a player passes in 21.3% of games"),
        "that is the exact chance"
    );

    assert_each_finding_s_command_gives_its_numbers(&sandbox, &report);
    assert_a_report_on_the_edition_agrees(&sandbox, &report, "raptor");
}

#[test]
fn deaths_are_a_fault_if_care_saves_nobody() {
    assert!(faults(&report(&Sandbox::new(), "raptor --set odds.best=90", 300)).contains(&"deaths"));
}

#[test]
fn games_that_were_cut_off_or_that_nobody_won_support_no_conclusion() {
    let no_odds = ["triple", "double", "base", "better", "best"]
        .map(|key| format!("--set odds.{key}=0"))
        .join(" ");
    for (scenario, expected, why) in [
        (
            "irps --set max_rounds=1",
            vec!["unfinished"],
            "were stopped at round 1",
        ),
        (
            &format!("raptor {no_odds}"),
            vec!["deaths", "no_winner"],
            "no game had a winner",
        ),
    ] {
        let sandbox = Sandbox::new();
        let report = report(&sandbox, scenario, 200);
        assert_eq!(faults(&report), expected);
        assert!(
            verdicts(&report)
                .iter()
                .all(|verdict| ["off", "cannot be judged"].contains(verdict)),
            "{scenario}"
        );
        assert!(page(&sandbox).contains(why), "{scenario}");
    }
}

fn assert_a_report_on_the_edition_agrees(sandbox: &Sandbox, first: &Value, game: &str) {
    let cleared: Vec<&str> = first["edition"]["clears"]
        .as_array()
        .unwrap()
        .iter()
        .map(text)
        .collect();
    assert!(
        cleared.iter().any(|topic| faults(first).contains(topic)),
        "{}",
        first["edition"]
    );
    assert_eq!(first["edition"]["players"], json!([3, 4, 5]));

    let path = format!("reports/{game}/edition.toml");
    let edition = sandbox.read(&path);
    let second = sandbox.json(&format!("report {path}"));
    assert!(
        faults(&second).iter().all(|topic| !cleared.contains(topic)),
        "{}",
        second["findings"]
    );
    assert_eq!(
        second["strong"]["exploitability"],
        first["edition"]["exploitability"]
    );
    assert_eq!(
        sandbox.list("reports"),
        [game.into(), format!("{game}-edition")]
    );
    assert_eq!(sandbox.read(&path), edition);
}

fn assert_a_figure_has_one_value_in_every_table(report: &Value) {
    let headline = rows(report, "headlines", "figure", "gap between characters")[0];
    let edition = rows(report, "edition", "figure", "gap between characters")[0];
    let question = rows(report, "questions", "question", "kind of character")[0];
    let fixes = rows(report, "fixes", "topic", "characters");
    assert!(fixes.len() > 2);
    for value in fixes
        .iter()
        .map(|fix| &fix["before"])
        .chain([&edition["casual"], &question["value"]])
    {
        assert_eq!(*value, headline["casual"]);
    }
}

/// Returns the rows of a table whose `column` contains `words`.
fn rows<'a>(report: &'a Value, table: &str, column: &str, words: &str) -> Vec<&'a Value> {
    report["tables"][table]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| text(&row[column]).contains(words))
        .collect()
}

#[test]
fn several_reports_get_an_index_that_replaces_only_an_index() {
    let sandbox = Sandbox::new();
    sandbox
        .write("quick.toml", "game = 'irps'\n[rules]\nbase_dice = 4")
        .output("report irps quick.toml --games 20");
    let index = sandbox.read("reports/index.html");
    for part in [
        "\"irps/index.html\"",
        "\"irps-quick/index.html\"",
        "balanced in quick.toml?",
        "Fair set-up",
    ] {
        assert!(index.contains(part), "{part}");
    }
    sandbox.output("report irps --games 21");
    assert!(!sandbox.list("reports").contains(&"index.html".into()));
    let outcome = sandbox
        .write("reports/index.html", "mine")
        .run("report irps quick.toml --games 20");
    assert!(
        outcome.status == Some(0) && outcome.stderr.contains("no index page"),
        "{}",
        outcome.stderr
    );
    assert_eq!(sandbox.read("reports/index.html"), "mine");
}

#[test]
fn a_seat_that_the_gm_favours_leads_the_report() {
    let report = report(
        &Sandbox::new(),
        "irps --set gm.attribute_chance=[0,0,0.5,0]",
        2000,
    );
    assert_eq!(topics(&report)[0], "seats");
    assert!(
        report["findings"][0]["text"]
            .as_str()
            .unwrap()
            .contains("seat 3 wins"),
        "{}",
        report["findings"]
    );
}

#[test]
fn a_head_start_is_one_finding_whose_fix_takes_it_back() {
    let report = report(&Sandbox::new(), "irps --set head_start.seat4=4", 2000);
    assert_eq!(report["faults"][0], json!(["seats", "set_up"]));
    assert!(text(&report["findings"][0]["what_to_try"]).starts_with("Put `head_start` back"));
}

#[test]
fn a_threshold_that_nobody_can_reach_leads_the_report() {
    let report = report(&Sandbox::new(), "raptor --set tier3.best=40", 500);
    assert!(
        report["findings"][0]["text"]
            .as_str()
            .unwrap()
            .contains("40 points"),
        "{}",
        report["findings"]
    );
}

fn assert_each_finding_s_command_gives_its_numbers(sandbox: &Sandbox, report: &Value) {
    // Only a report plays one deal many times, so no other command gives the figure for `set_up`.
    for finding in report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["topic"] != "set_up")
    {
        let command = text(&finding["command"]);
        let sentence = text(&finding["text"]);
        let rerun = sandbox.json(command.trim_start_matches("evenodds"));
        let values: Vec<f64> = rerun["metrics"]
            .as_object()
            .unwrap()
            .values()
            .filter_map(|metric| metric["value"].as_f64())
            .collect();
        let words = sentence
            .split(' ')
            .map(|word| word.trim_end_matches(['.', ',']));
        // Small whole numbers name seats and squares.
        let figures: Vec<&str> = words
            .filter(|word| {
                word.len() > 1 && word.starts_with(char::is_numeric) && !command.contains(word)
            })
            .collect();
        assert!(!figures.is_empty(), "{sentence}");
        for figure in figures {
            let (digits, scale) = figure
                .strip_suffix('%')
                .map_or((figure, 1.0), |digits| (digits, 100.0));
            let decimals = digits
                .split_once('.')
                .map_or(0, |(_, decimals)| decimals.len());
            let is_given = values
                .iter()
                .any(|value| format!("{:.decimals$}", value * scale) == digits);
            assert!(
                is_given,
                "`{command}` does not give the {figure} of: {sentence}"
            );
        }
    }
}

#[test]
fn the_same_command_writes_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.output("report raptor --games 100 --threads 1 --out one");
    sandbox.output("report raptor --games 100 --threads 3 --engine portable --out other");
    for file in sandbox.list("one/raptor") {
        assert_eq!(
            sandbox.read(&format!("one/raptor/{file}")),
            sandbox.read(&format!("other/raptor/{file}"))
        );
    }
}

#[test]
fn a_solo_game_says_why_seats_do_not_apply() {
    let sandbox = Sandbox::new();
    let report = report(&sandbox, "irps --set players=1", 300);
    assert!(!topics(&report).contains(&"seats"));
    assert!(!sandbox.list("reports/irps").contains(&"seats.svg".into()));
    assert!(
        sandbox
            .read("reports/irps/README.md")
            .contains("one player")
    );
}

#[test]
fn several_reports_print_as_one_object() {
    let printed = Sandbox::new().json("report --games 20");
    assert_eq!(
        [
            &printed["reports"][0]["game"],
            &printed["reports"][1]["game"]
        ],
        ["irps", "raptor"]
    );
}

#[test]
fn the_page_carries_its_warnings_its_goals_and_no_length_of_stopped_games() {
    let sandbox = Sandbox::new();
    let report = report(
        &sandbox,
        "raptor --set max_rounds=20 --goal 'death_rate < 0.5'",
        200,
    );
    let page = sandbox.read("reports/raptor/README.md");
    assert!(
        page.contains("## This cannot be judged: among casual players")
            && page.contains("--goal \"death_rate < 0.5\""),
        "{page}"
    );
    let warning = report["warnings"][0].as_str().unwrap();
    assert!(page.contains(&format!("> {}", &warning[..10])), "{warning}");
}

#[test]
fn one_seat_s_parameter_stays_out_of_the_reference_tables() {
    let reach = |scenario: &str| {
        let sandbox = Sandbox::new();
        report(&sandbox, scenario, 100);
        let page = sandbox.read("reports/raptor/README.md");
        page.lines()
            .find(|line| line.starts_with("| Is a threshold out of"))
            .unwrap()
            .to_owned()
    };
    assert_eq!(reach("raptor --set seat1.risk=0.5"), reach("raptor"));
}
