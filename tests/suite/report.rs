//! The report's verdicts follow the data.

use serde_json::Value;

use crate::sandbox::Sandbox;

const FAIR_IRPS: &str = "irps --set finish=round --set duels=false \
    --set 'characters=[\"3B 2R 1G\", \"3B 2R 1G\", \"3B 2R 1G\", \"3B 2R 1G\"]'";

fn report(sandbox: &Sandbox, scenario: &str, games: u32) -> Value {
    sandbox.output(&format!("report {scenario} --games {games}"));
    serde_json::from_str(&sandbox.read(&format!("reports/{}/result.json", sandbox.list("reports")[0]))).unwrap()
}

fn topics(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["topic"].as_str().unwrap()).collect()
}

#[test]
fn a_fair_game_gets_no_finding_about_seats_or_characters() {
    let report = report(&Sandbox::new(), FAIR_IRPS, 10_000);
    assert!(!topics(&report).iter().any(|topic| ["seats", "characters"].contains(topic)), "{}", report["findings"]);
}

#[test]
fn a_seat_that_the_gm_favours_leads_the_report() {
    let report = report(&Sandbox::new(), "irps --set gm.attribute_chance=[0,0,0.5,0]", 3000);
    assert_eq!(topics(&report)[0], "seats");
    assert!(report["findings"][0]["text"].as_str().unwrap().contains("seat 3 wins"), "{}", report["findings"]);
}

#[test]
fn a_threshold_that_nobody_can_reach_leads_the_report() {
    let report = report(&Sandbox::new(), "raptor --set tier3.best=40", 2000);
    assert!(report["findings"][0]["text"].as_str().unwrap().contains("40 points"), "{}", report["findings"]);
}

#[test]
fn each_finding_s_command_gives_its_numbers() {
    for game in ["irps", "raptor"] {
        let sandbox = Sandbox::new();
        let report = report(&sandbox, game, 4000);
        assert!(!topics(&report).is_empty());
        for finding in report["findings"].as_array().unwrap() {
            let [text, command] = ["text", "command"].map(|field| finding[field].as_str().unwrap());
            let rerun = sandbox.json(command.trim_start_matches("evenodds"));
            let values: Vec<f64> =
                rerun["metrics"].as_object().unwrap().values().filter_map(|metric| metric["value"].as_f64()).collect();
            let words = text.split(' ').map(|word| word.trim_end_matches(['.', ',']));
            // Small whole numbers name seats and squares.
            let figures: Vec<&str> =
                words.filter(|word| word.len() > 1 && word.starts_with(char::is_numeric)).collect();
            assert!(!figures.is_empty(), "{text}");
            for figure in figures {
                let (digits, scale) = figure.strip_suffix('%').map_or((figure, 1.0), |digits| (digits, 100.0));
                let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
                let gives = |value: &f64| format!("{:.decimals$}", value * scale) == digits;
                assert!(values.iter().any(gives), "`{command}` does not give the {figure} of: {text}");
            }
        }
    }
}

#[test]
fn the_same_command_writes_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.output("report raptor --games 300 --threads 1 --out one");
    sandbox.output("report raptor --games 300 --threads 3 --engine portable --out other");
    for file in sandbox.list("one/raptor") {
        assert_eq!(sandbox.read(&format!("one/raptor/{file}")), sandbox.read(&format!("other/raptor/{file}")));
    }
}

#[test]
fn a_solo_game_says_why_seats_do_not_apply() {
    let sandbox = Sandbox::new();
    let report = report(&sandbox, "irps --set players=1", 300);
    assert!(!topics(&report).contains(&"seats"));
    assert!(!sandbox.list("reports/irps").contains(&"seats.svg".into()));
    assert!(sandbox.read("reports/irps/README.md").contains("one player"));
}

#[test]
fn several_reports_print_as_one_object() {
    let printed = Sandbox::new().json("report --games 100");
    assert_eq!([&printed["reports"][0]["game"], &printed["reports"][1]["game"]], ["irps", "raptor"]);
}

#[test]
fn the_page_carries_its_warnings_its_goals_and_no_length_of_stopped_games() {
    let sandbox = Sandbox::new();
    let report = report(&sandbox, "raptor --set max_rounds=20 --goal 'death_rate < 0.5'", 200);
    let page = sandbox.read("reports/raptor/README.md");
    assert!(page.contains("take at least") && page.contains("--goal \"death_rate < 0.5\""), "{page}");
    let warning = report["warnings"][0].as_str().unwrap();
    assert!(page.contains(&format!("> {}", &warning[..10])), "{warning}");
}

#[test]
fn one_seat_s_parameter_stays_out_of_the_reference_tables() {
    let reach = |scenario: &str| {
        let sandbox = Sandbox::new();
        report(&sandbox, scenario, 500);
        let page = sandbox.read("reports/raptor/README.md");
        page.lines().find(|line| line.starts_with("| Is a threshold out of")).unwrap().to_owned()
    };
    assert_eq!(reach("raptor --set seat1.risk=0.5"), reach("raptor"));
}
