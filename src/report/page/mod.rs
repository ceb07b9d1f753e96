//! Writes a report's document from its measurements. Nothing in this folder plays a game.

mod choices;
mod claims;
mod closing;
mod costs;
mod edition;
mod edition_tables;
mod effects;
mod findings;
mod fixes;
mod goals;
mod overview;
mod readings;
#[cfg(test)]
mod tests;
mod verdict;

use std::mem::take;

use serde::Serialize;
use serde_json::Value as Json;

use self::edition::{EditionFields, EditionPage};
use super::edition::Proposal;
use super::faults::FaultGroup;
use super::measure::{Measurements, ReportOutcome};
use crate::document::Document;
use crate::model::DefaultOrigin;
use crate::present::{overrides_json, start_document};
use crate::report::prelude::*;
use crate::scenario::is_game_file;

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
    strategy: String,
    set: Json,
    exploitability: Option<Estimate>,
    too_short: bool,
}

impl ReportOutcome {
    pub fn document(&self) -> Document {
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
            document
                .findings
                .extend(self.own_tables.iter().flat_map(goals::findings));
            let missed_goals = document.findings.len();
            document = found.write_body(document);
            document
                .sections
                .extend(self.own_tables.iter().flat_map(goals::section));
            if found.has_findings {
                conclusion = verdict::conclusion(&found.survey, document.findings.len());
            }
            if let Some((proposal, total_games)) = &found.ending {
                document = found.write_ending(document, missed_goals, proposal, *total_games);
            }
        }
        let mut keys = scenario.schema().keys.iter();
        let rules = if summary != players {
            summary
        } else if keys.any(|key| key.origin == DefaultOrigin::Ruling) {
            format!("The rules as we read them, for {players}")
        } else {
            format!("The rules as written, for {players}")
        };
        document.subtitle = format!("{rules}, played by computer. {conclusion}");
        let sections = document.sections.into_iter();
        let sections = sections.map(Section::avoiding_toned_colours);
        document.sections = sections.map(Section::rounded).collect();
        document
    }
}

impl Measurements {
    /// Adds the grades, the faults and the chapters to `document`. These parts are written even if
    /// the report was cancelled before its end.
    fn write_body(&self, mut document: Document) -> Document {
        let survey = &self.survey;
        let leads = self.groups.iter().map(|group| &group.lead);
        let finding_topics = leads
            .filter(|lead| lead.venue.is_main)
            .map(Answer::topic)
            .collect();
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
        for (number, group) in (document.findings.len() + 1..).zip(&self.groups) {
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
                .push(findings::finding(survey, &self.readings, group, chart));
        }
        document.findings.extend(choices::findings(survey));
        document.notes.extend(draft.notes);
        document.notes.extend(choices::strongest_note(survey));
        document.notes.extend(overview::slow_game_note(survey));
        document.grades = verdict::grades(survey, &document.summary.goals);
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
            .sections
            .extend(choices::sections(survey).into_iter().map(Section::folded));
        document
            .sections
            .extend(effects::section(survey).map(Section::folded));
        document
    }

    /// Writes the last sections and the JSON fields, which only a complete report has. The first
    /// findings are those on the `missed_goals`.
    fn write_ending(
        &self,
        mut document: Document,
        missed_goals: usize,
        proposal: &Proposal,
        total_games: u64,
    ) -> Document {
        let survey = &self.survey;
        let numbered = Vec::from_iter((missed_goals + 1..).zip(&self.groups));
        let mut sections = vec![fixes::section(survey, &numbered)];
        sections.extend(readings::section(survey, &self.readings));
        sections.push(closing::replays(survey));
        sections.push(closing::method(
            survey,
            &numbered,
            document.summary.games,
            total_games,
        ));
        document
            .sections
            .extend(sections.into_iter().map(Section::folded));

        let mut edition_fields = None;
        if let Proposal::Edition(edition) = proposal {
            let page = EditionPage::new(survey, edition, &document.summary.goals);
            let section = page.section();
            document.proposal = page.proposal_summary();
            document.attachments = page.files();
            edition_fields = Some(page.fields());
            document.sections.push(section);
        } else {
            let reason = edition::why_none(survey, proposal);
            if !document.findings.is_empty() {
                document.proposal = format!("No edition is proposed: {reason}.");
            }
            let heading = format!("None: {reason}.");
            document
                .sections
                .push(Section::answer(edition::QUESTION, heading, vec![]));
        }
        document
            .attachments
            .extend(overview::strong_player_file(survey));
        let mut faults = vec![vec![goals::TOPIC]; missed_goals];
        faults.extend(self.groups.iter().map(FaultGroup::topics));
        let on_options = &document.findings[faults.len()..];
        faults.extend(on_options.iter().map(|finding| vec![finding.topic]));
        let fields = ReportFields {
            faults,
            strong: StrongFields {
                strategy: survey.cast.strong.clone(),
                set: overrides_json(&survey.training.trained.values),
                exploitability: survey.training.exploitability.map(Estimate::rounded),
                too_short: survey.training.is_too_short,
            },
            edition: edition_fields,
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
        _ if start != game && !is_game_file(start.as_ref()) => {
            format!(" in {}", start.rsplit(['/', '\\']).next().unwrap_or(start))
        }
        _ if matches!(files.len(), 1 | 2) => format!(" with {}", listed(&files, "and")),
        Some(changes) if changes.len() <= MAX_CHANGE_CHARS_IN_TITLE && !changes.contains('[') => {
            format!(" with {changes}")
        }
        Some(_) => " with your changes".into(),
        None => String::new(),
    };
    format!("Is {game} balanced{version}?")
}
