//! Tests what the page says about made-up figures. No test here plays a game.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::json;

use crate::document::Document;
use crate::engine::Design;
use crate::games::{GAMES, load};
use crate::report::cast::{Cast, StrongTraining};
use crate::report::choices::Choices;
use crate::report::edition::{Edition, EditionStep, Proposal};
use crate::report::faults::FaultGroup;
use crate::report::measure::{Measurements, ReportOutcome};
use crate::report::played::StudyRecord;
use crate::report::prelude::*;
use crate::report::trial::FixTrial;
use crate::report::venue::Venue;
use crate::scenario::Override;
use crate::stats::Summary;
use crate::study::{CellKey, PlayedGroup};
use crate::vector::Engine;

fn definition(game: &str) -> &'static ReportDefinition {
    GAMES
        .iter()
        .find(|entry| entry.game.schema().name == game)
        .unwrap()
        .report
        .unwrap()
        .definition
}

/// Makes fake results for a table of four players, without playing. Each of `figures` is a metric's
/// name, its value and the half-width of its interval.
fn fake_results(game: &str, role: Role, figures: &[(&'static str, f64, f64)]) -> PlayedTable {
    let table = load(game).unwrap();
    let design = Design::of(&table, Engine::default()).unwrap();
    let group = PlayedGroup {
        key: CellKey::default(),
        tally: design.empty_tally(),
        designs: vec![design],
    };
    let mut played = PlayedTable::new(
        role,
        table,
        SampleSize::Full,
        StudyRecord {
            group: Arc::new(group),
            version: 0,
        },
    );
    for &(metric, value, margin) in figures {
        played = played.with_figure(metric, Estimate::new(value, value - margin, value + margin));
    }
    played
}

fn answer(topic: &str, played: PlayedTable) -> Answer {
    let check = definition(&played.table.schema().name)
        .all_checks()
        .find(|check| check.topic == topic)
        .unwrap();
    check
        .judge((check.bar)(&played).unwrap(), &played, played.clone())
        .unwrap()
}

fn length_answer(role: Role, rounds: f64, margin: f64) -> Answer {
    answer(
        "length",
        fake_results("raptor", role, &[("rounds", rounds, margin)]),
    )
}

/// Makes the measurements of a complete report on raptor from `answers`. The first answer's table
/// serves as the casual players, and that answer is reported as a finding if it is a fault.
fn report(answers: Vec<Answer>) -> Measurements {
    let casual = answers[0].source.clone();
    let lead = answers[0].clone();
    let mut report = Measurements::of(Survey {
        definition: Rc::new(definition("raptor").clone()),
        cast: Cast::usual(definition("raptor"), &casual.table),
        venues: vec![Venue::main(&casual.table)],
        elsewhere: Vec::new(),
        usual_games: 0,
        choices: Choices::default(),
        effects: None,
        scenario: casual.table.clone(),
        seated: casual.clone(),
        focus: casual.clone(),
        strong: fake_results("raptor", Role::Strong, &[]),
        casual,
        training: StrongTraining::default(),
        answers,
        slow_strategies: Vec::new(),
        is_cut_short: false,
    });
    if lead.is_fault() {
        report.groups.push(FaultGroup::new(lead));
    }
    report.has_findings = true;
    report.ending = Some((Proposal::NothingToAimAt, 0));
    report
}

fn document(report: Measurements) -> Document {
    let scenario = report.survey.scenario.clone();
    ReportOutcome {
        scenario,
        summary: Summary::default(),
        own_tables: None,
        measurements: Some(report),
    }
    .document()
}

fn heading(document: &Document, question: &str) -> String {
    document
        .sections
        .iter()
        .find(|section| section.question == question)
        .unwrap()
        .heading
        .clone()
}

fn grade(document: &Document, area: &str) -> String {
    let grade = document
        .grades
        .iter()
        .find(|grade| grade.area == area)
        .unwrap();
    format!(
        "{} | {} | {}",
        grade.rating.word(),
        grade.figure,
        grade.reason
    )
}

#[test]
fn a_fault_is_a_finding_that_says_for_whom_it_holds() {
    let page = document(report(vec![
        length_answer(Role::Casual, 131.0, 0.5),
        length_answer(Role::Strong, 44.0, 0.5),
    ]));
    assert_eq!(
        page.subtitle,
        "The rules as we read them, for 4 players, played by computer. One thing stands out."
    );
    assert_eq!(
        grade(&page, "Length"),
        "off | 131 rounds | Length of a game, among casual players. A fault over 60 rounds."
    );
    let finding = &page.findings[0];
    assert_eq!(
        finding.text,
        "The game is long: among casual players, a game lasts 131 rounds on average."
    );
    assert_eq!(
        finding.notes[0].1,
        "Casual players, but not strong players."
    );
    assert!(
        finding.details[0]
            .1
            .contains("is between 130.5 and 131.5 rounds. We call it a fault")
    );
    assert_eq!(
        finding.details[1].1,
        "Among strong players, a game lasts 44.0 rounds on average."
    );
    assert_eq!(page.fields["faults"], json!([["length"]]));
}

#[test]
fn a_figure_is_judged_by_its_whole_interval_and_among_all_the_questions() {
    for (rounds, margin, expected) in [
        (50.0, 5.0, "50 rounds, under our bar of 60"),
        (58.0, 5.0, "58 rounds, too close to our bar of 60 to call"),
        // The interval 61 to 71 lies above the limit of 60, but is not significant after
        // Bonferroni's correction for forty checks.
        (66.0, 5.0, "66 rounds, too close to our bar of 60 to call"),
        (65.0, 2.0, "65 rounds, still just over our bar of 60"),
        (
            50.0,
            30.0,
            "50 rounds, but too few games were played to set that against our bar of 60",
        ),
    ] {
        assert_eq!(
            length_answer(Role::Casual, rounds, margin).against_bar(),
            expected
        );
    }
    let gap = answer(
        "seats",
        fake_results("irps", Role::Casual, &[("seat_gap", 0.03, 0.015)]),
    );
    assert_eq!(
        gap.against_bar(),
        "3 percentage points, still over our bar of 2.5"
    );
    let floor = answer(
        "rolls",
        fake_results("raptor", Role::Casual, &[("roll_rate", 0.071, 0.002)]),
    );
    assert_eq!(floor.against_bar(), "7.1%, still under our bar of 15%");
}

#[test]
fn too_few_games_are_called_that() {
    let page = document(report(vec![length_answer(Role::Casual, 50.0, 30.0)]));
    assert!(
        page.subtitle
            .ends_with("found. Too few games were played to answer every question.")
    );
    assert_eq!(
        grade(&page, "Length"),
        "cannot be judged |  | Too few games were played to tell."
    );
    assert!(
        heading(&page, "A proposed edition").contains("too few games were played to rule one out")
    );
}

#[test]
fn games_that_were_stopped_or_that_nobody_won_support_no_conclusion() {
    let no_wins = [
        "win_rate.seat1",
        "win_rate.seat2",
        "win_rate.seat3",
        "win_rate.seat4",
    ]
    .map(|seat| (seat, 0.0, 0.0));
    for (figures, why) in [
        (
            &[("unfinished_rate", 0.3, 0.02)][..],
            "30% of games were stopped at round 1000",
        ),
        (&no_wins, "no game had a winner"),
    ] {
        let page = document(report(vec![answer(
            "length",
            fake_results("raptor", Role::Casual, figures),
        )]));
        assert_eq!(
            grade(&page, "Length"),
            format!("cannot be judged |  | Among casual players, {why}.")
        );
        assert_eq!(
            heading(&page, "What is a game like?"),
            format!("This cannot be judged: among casual players, {why}.")
        );
        assert_eq!(
            heading(&page, "A proposed edition"),
            "None: these games cannot be judged."
        );
    }
}

#[test]
fn a_figure_that_another_habit_avoids_is_the_players_own_choice() {
    let mut long = length_answer(Role::Casual, 90.0, 2.0);
    long.apply_excuse_answer(answer(
        "length",
        fake_results("raptor", Role::Casual, &[("rounds", 40.0, 2.0)]).named("quitters"),
    ));
    assert!(
        long.heading("", "")
            .contains("no fault of the game: among quitters, a game lasts 40 rounds")
    );
    let page = document(report(vec![long]));
    assert!(grade(&page, "Length").starts_with("doubtful | 90 rounds"));
    assert!(grade(&page, "Length").ends_with("Their own choice: it is 40 rounds for quitters."));
    assert_eq!(
        heading(&page, "A proposed edition"),
        "None: no fault of the rules was found."
    );
}

#[test]
fn a_fix_is_described_by_what_it_does_to_the_fault() {
    for (rounds, margin, verdict, advice) in [
        (50.0, 2.0, "clears it", "See further. That clears it."),
        (80.0, 2.0, "helps", "That helps, but does not clear it."),
        (
            95.0,
            40.0,
            "too few games",
            "Too few games were played to tell what helps, of the 1 rule",
        ),
        (99.0, 2.0, "no clear effect", "Nothing clearly helps"),
        (120.0, 2.0, "worse", "Nothing clearly helps"),
    ] {
        let mut report = report(vec![length_answer(Role::Casual, 100.0, 2.0)]);
        let group = &mut report.groups[0];
        let after = length_answer(Role::Casual, rounds, margin);
        let fix = Fix::set("see further", "sight", 2);
        group.trials.push(FixTrial::judge(
            &group.lead,
            fix,
            &group.lead.source,
            after.source.clone(),
            Some(after),
        ));
        let page = document(report);
        assert!(
            page.findings[0].notes[1].1.contains(advice),
            "{:?}",
            page.findings[0].notes
        );
        assert!(
            page.blocks()
                .any(|block| matches!(block, Block::Card(card) if card.verdict == verdict)),
            "{verdict}"
        );
    }
}

#[test]
fn an_edition_says_what_it_clears_and_what_it_leaves() {
    for (rounds, leaves, expected) in [
        (
            50.0,
            json!([]),
            "it clears the length of a game, for casual and strong players at a table of 4.",
        ),
        (
            59.0,
            json!(["length"]),
            "cannot vouch for the length of a game at a table of 4.",
        ),
        (
            80.0,
            json!(["length"]),
            "It leaves the length of a game at a table of 4.",
        ),
    ] {
        let mut report = report(vec![length_answer(Role::Casual, 100.0, 2.0)]);
        let after = length_answer(Role::Casual, rounds, 2.0);
        let step = EditionStep {
            changes: vec![Override::parse("set", "sight=2").unwrap()],
            answers: vec![after.clone()],
            goals: Vec::new(),
        };
        let edition = Edition {
            steps: vec![step],
            scenario: after.source.table.with_set("sight", 2).unwrap(),
            training: StrongTraining::default(),
            casual: after.source.clone(),
            strong: after.source.clone(),
            venues: vec![after.venue.clone()],
            answers: vec![after],
            goals: Vec::new(),
            editions_tried: 1,
            simpler: None,
        };
        report.ending = Some((Proposal::Edition(Box::new(edition)), 0));
        let page = document(report);
        assert!(page.proposal.starts_with("Proposed edition: `sight=2`. "));
        assert!(page.proposal.contains(expected), "{}", page.proposal);
        assert_eq!(page.fields["edition"]["leaves"], leaves);
    }
}

#[test]
fn one_of_a_thing_is_singular() {
    let one = Estimate::exact(1.0);
    assert_eq!(
        LENGTH.describe_change("falls", Estimate::exact(21.0), one),
        "falls from 21 to 1 round"
    );
    assert_eq!(SEAT_GAP.in_brief(one.rescaled(0.01, 0.0)), "1 point");
}

#[test]
fn every_fix_of_a_game_changes_its_rules_as_written() {
    for game in ["irps", "raptor"] {
        let evidence = fake_results(game, Role::Casual, &[("points", 10.0, 0.0)]);
        let definition = definition(game);
        let fixes = definition
            .all_checks()
            .flat_map(|check| (definition.fixes)(check.topic, &evidence.table, &evidence));
        let fixes: Vec<Fix> = fixes.collect();
        assert!(fixes.len() > 10);
        for fix in fixes {
            assert!(
                fix.applied_to(&evidence.table).is_some(),
                "{game}: {}",
                fix.says
            );
        }
    }
}
