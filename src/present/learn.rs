//! What a training of the learner found.

use serde::Serialize;

use super::command_line::CommandLine;
use super::parts::{findings, start_document, to_json};
use crate::document::{AnswerFile, Block, Cell, Column, Document, Section, Table};
use crate::experiment::learn::{LearnResult, Newcomer};
use crate::model::{LEARNER, Remark, SEARCHER};
use crate::stats::Unit;
use crate::text::counted;

#[derive(Serialize)]
struct LearnJson<'a> {
    strategy: &'a str,
    against: Option<&'a str>,
    lessons: u64,
}

pub(crate) fn learn_document(result: &LearnResult) -> Document {
    let LearnResult { plan, trained, .. } = result;
    let players = counted(trained.player_names().len() as u64, "player");
    let aim = match &plan.rival {
        Some(rival) => format!("against {rival}"),
        None => "against itself".into(),
    };
    let subtitle = format!(
        "{}; {LEARNER}, trained from nothing {aim} in {}; seed {}",
        plan.scenario.summary_with(&players),
        counted(result.lessons, "game"),
        trained.seed
    );
    let mut attachments = trained.strategy_files(LEARNER, AnswerFile::TRAINED.stem);
    let learned = Vec::from_iter(attachments[0].1.lines().map(String::from));
    if trained.schema().vocabulary.has_playouts {
        attachments.extend(trained.strategy_files(SEARCHER, SEARCHER));
    }
    let overall = result
        .summary
        .metrics
        .iter()
        .filter(|figure| !figure.name.contains('.'));
    let sections = vec![
        Section::new(
            "Challengers",
            vec![Block::Table(newcomers_table(&result.newcomers))],
        ),
        Section::new(
            "The trained table",
            vec![Block::Table(Table::of_figures("overview", overall))],
        ),
        Section::new("What it learned", vec![Block::Drawing(learned.into())]),
    ];
    let fields = LearnJson {
        strategy: LEARNER,
        against: plan.rival.as_deref(),
        lessons: result.lessons,
    };
    let command = CommandLine::train(&plan.scenario, &plan.request);
    Document {
        subtitle,
        findings: findings([strength_remark(result)], command),
        sections,
        fields: to_json(&fields),
        attachments,
        ..start_document("train", &plan.scenario, &result.summary)
    }
}

fn strength_remark(result: &LearnResult) -> Remark {
    let best = &result.newcomers[0];
    let wins = Unit::Rate.format_value(&best.win_rate);
    let gain = Unit::Gap.format_value(&best.gain);
    match &result.plan.rival {
        Some(rival) => (
            "gain",
            format!("At a table of `{rival}`, `{LEARNER}` wins {wins} of games: a gain of {gain}."),
        ),
        None if best.gain.low > 0.0 => (
            "exploitability",
            format!(
                "At a table of `{LEARNER}`, the best challenger ({}) wins {wins} of games, which \
                 is {gain} more than a learner does.",
                best.name
            ),
        ),
        None => (
            "exploitability",
            format!(
                "No challenger clearly beats a table of `{LEARNER}`: the best ({}) wins {wins} of \
                 games. One that was not tried might.",
                best.name
            ),
        ),
    }
}

/// A line for each player who took one seat at a table of others.
pub(crate) fn newcomers_table(newcomers: &[Newcomer]) -> Table {
    let columns = vec![
        Column::named("challenger"),
        Column::rate("win_rate", "wins"),
        Column::number("gain", "against the table's own"),
    ];
    let mut table = Table::new("challengers", "", columns);
    for newcomer in newcomers {
        table.rows.push(vec![
            newcomer.name.as_str().into(),
            newcomer.win_rate.into(),
            Cell::Measure(newcomer.gain, Unit::Gap),
        ]);
    }
    table
}
