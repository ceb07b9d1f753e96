//! Writes a report's document from its measurements. Nothing in this folder plays a game.

mod claims;
mod closing;
mod edition;
mod findings;
mod fixes;
mod overview;
mod readings;
#[cfg(test)]
mod tests;
mod verdict;

use std::mem::take;

use serde::Serialize;
use serde_json::Value as Json;

use self::edition::{EditionFields, EditionPage};
use super::faults::FaultGroup;
use super::measure::{Measurements, ReportOutcome};
use crate::document::Document;
use crate::present::{overrides_json, start_document};
use crate::report::prelude::*;

/// The page's title spells out the user's rule changes only if they fit in this many characters,
/// about half a line.
const MAX_CHANGE_CHARS_IN_TITLE: usize = 40;

/// The fields that a report adds to the usual JSON.
#[derive(Serialize)]
struct ReportFields {
    /// For each group of faults that the page reports, the names of the checks that were missed.
    faults: Vec<Vec<&'static str>>,
    strong: StrongFields,
    edition: Option<EditionFields>,
}

#[derive(Serialize)]
struct StrongFields {
    set: Json,
    exploitability: Option<Estimate>,
    too_short: bool,
}

impl ReportOutcome {
    pub fn document(self) -> Document {
        let scenario = &self.scenario;
        let players = counted(scenario.player_names().len() as u64, "player");
        let summary = scenario.summary_with(&players);
        let changes = summary.strip_prefix(&format!("{players}, "));
        let mut document = Document {
            title: title(scenario, changes),
            fields: Json::Null,
            has_page: true,
            ..start_document("report", scenario, &self.summary)
        };
        let mut conclusion = "The report was stopped early.".to_owned();
        if let Some(found) = &self.measurements {
            document = found.write_body(document);
            if let Some(total_games) = found.total_games {
                document = found.write_ending(document, total_games);
                conclusion = verdict::conclusion(&found.survey, found.groups.len());
            }
        }
        let rules = if summary == players {
            format!("The rules as written, for {players}")
        } else {
            summary
        };
        document.subtitle = format!("{rules}, played by computer. {conclusion}");
        document.sections = document
            .sections
            .into_iter()
            .map(Section::rounded)
            .collect();
        document
    }
}

impl Measurements {
    /// Adds the grades, the faults and the chapters to `document`. These parts are written even if
    /// the report was cancelled before its end.
    fn write_body(&self, mut document: Document) -> Document {
        let survey = &self.survey;
        let finding_topics = self.groups.iter().map(|group| group.lead.topic()).collect();
        let mut draft = Draft {
            finding_topics,
            ..Draft::default()
        };
        let mut chapters = Vec::new();
        for (question, chapter) in &self.chapters {
            let heading = chapter.write(survey, &mut draft);
            chapters.push(Section::answer(question, heading, take(&mut draft.blocks)).folded());
        }
        for same_reason in self.unanswered.chunk_by(|a, b| a.1 == b.1) {
            let questions: Vec<String> = same_reason
                .iter()
                .map(|(question, _)| format!("“{question}”"))
                .collect();
            chapters.push(Section::answer(
                &listed(&questions, "and"),
                cannot_judge_heading(&same_reason[0].1),
                vec![],
            ));
        }
        for (number, group) in (1..).zip(&self.groups) {
            let drawn = draft
                .finding_charts
                .iter()
                .find(|(topic, _)| *topic == group.lead.topic());
            let chart = drawn.map_or_else(
                || findings::chart(survey, group, number),
                |(_, chart)| chart.clone(),
            );
            document
                .findings
                .push(findings::finding(survey, group, chart));
        }
        document.grades = verdict::grades(survey);
        document.sections.push(overview::section(survey));
        document
            .sections
            .extend(claims::section(draft.claims).map(Section::folded));
        document.sections.push(Section::new(
            "",
            vec![Block::Data(verdict::table(&document.grades))],
        ));
        document.sections.extend(chapters);
        document
    }

    /// Writes the last sections and the JSON fields, which only a complete report has.
    fn write_ending(&self, mut document: Document, total_games: u64) -> Document {
        let survey = &self.survey;
        let sections = [
            fixes::section(survey, &self.groups),
            readings::section(survey, &self.readings),
            closing::replays(survey),
            closing::method(survey, &self.groups, document.summary.games, total_games),
        ];
        document.sections.extend(sections.map(Section::folded));

        let edition = self
            .edition
            .as_ref()
            .map(|edition| EditionPage::new(survey, edition));
        match &edition {
            Some(edition) => {
                document.sections.push(edition.section());
                document.proposal = edition.proposal_summary();
                document.attachments = edition.files();
            }
            None => document
                .sections
                .push(edition::section_without_edition(survey)),
        }
        let fields = ReportFields {
            faults: self.groups.iter().map(FaultGroup::topics).collect(),
            strong: StrongFields {
                set: overrides_json(&survey.training.values),
                exploitability: survey.training.exploitability.map(Estimate::rounded),
                too_short: survey.training.is_too_short,
            },
            edition: edition.as_ref().map(EditionPage::fields),
        };
        document.fields = serde_json::json!(fields);
        document
    }
}

fn title(scenario: &Scenario, changes: Option<&str>) -> String {
    let game = &scenario.schema().name;
    let start = scenario.lineage().start;
    let files: Vec<String> = scenario
        .rule_files()
        .map(|file| file.source.file_name().to_owned())
        .collect();
    let version = match changes {
        _ if start != game => format!(" in {}", start.rsplit(['/', '\\']).next().unwrap_or(start)),
        _ if matches!(files.len(), 1 | 2) => format!(" with {}", listed(&files, "and")),
        Some(changes) if changes.len() <= MAX_CHANGE_CHARS_IN_TITLE && !changes.contains('[') => {
            format!(" with {changes}")
        }
        Some(_) => " with your changes".into(),
        None => String::new(),
    };
    format!("Is {game} balanced{version}?")
}
