//! Plays a report from its main table to its last section.

use super::context::Context;
use super::definition::ReportDefinition;
use super::questions::{Notes, judge};
use super::runner::ReportRunner;
use super::{claims, closing, fixes, overview, readings};
use crate::document::{Document, Finding, Section};
use crate::engine::Runner;
use crate::error::Result;
use crate::experiment::Run;
use crate::model::unless_cancelled;
use crate::present::headed;
use crate::request::Options;
use crate::scenario::Scenario;
use crate::stats::Summary;
use crate::text::counted;

/// What a game with a report registers.
pub(crate) struct GameReport {
    pub definition: &'static ReportDefinition,
    pub sections: &'static [WriteSection],
}

type WriteSection = fn(&Context<'_>, &mut Notes) -> Result<Section>;

/// A report whose input has all been checked.
pub(crate) struct Report {
    scenario: Scenario,
    game: &'static GameReport,
}

pub(crate) struct ReportOutcome {
    report: Report,
    /// That of the main table.
    pub summary: Summary,
    findings: Vec<Finding>,
    sections: Vec<Section>,
}

impl Report {
    pub fn prepare(scenario: &Scenario, game: &'static GameReport, runner: &Runner) -> Result<Self> {
        Run::prepare(scenario, &Options::default(), runner).map(|_| Self { scenario: scenario.clone(), game })
    }

    /// If it is cancelled, the outcome holds the sections that were finished.
    pub fn measure(self, runner: &Runner) -> Result<ReportOutcome> {
        let definition = self.game.definition;
        let experiments = ReportRunner::new(runner, self.scenario.games, definition);
        let main = experiments.main_table(&self.scenario, runner)?;
        let summary = Summary { is_partial: true, ..main.summary.clone() }.rounded();
        let mut outcome = ReportOutcome { report: self, summary, findings: Vec::new(), sections: Vec::new() };
        if !main.summary.is_partial {
            let context = Context::new(&experiments, definition, &outcome.report.scenario, main);
            unless_cancelled(context.and_then(|context| outcome.fill(&context)))?;
        }
        Ok(outcome)
    }
}

impl ReportOutcome {
    pub fn document(self) -> Document {
        let Self { report: Report { scenario, game }, summary, findings, sections } = self;
        let players = counted(scenario.player_names().len() as u64, "player");
        let rules = scenario.summary_with(&players);
        let rules = if rules == players { format!("The rules as written, for {players}") } else { rules };
        let asked = game.definition.all_questions().len();
        let verdict = match findings.len() {
            _ if summary.is_partial => "The report was stopped early.".to_owned(),
            0 => format!("None of the {asked} faults that were looked for showed clearly."),
            1 => "One thing stands out.".into(),
            count => format!("{count} things stand out, largest first."),
        };
        Document {
            title: format!("Is {} balanced?", scenario.schema().name),
            subtitle: format!("{rules}, played by computer. {verdict}"),
            findings,
            sections: sections.into_iter().map(Section::rounded).collect(),
            has_page: true,
            ..headed("report", &scenario, &summary)
        }
    }

    fn fill(&mut self, context: &Context<'_>) -> Result<()> {
        let mut notes = Notes { answers: overview::answers(context), claims: Vec::new() };
        let mut written = vec![Ok(overview::section(context))];
        for write in self.report.game.sections {
            written.push(context.runner.base.cancel.check().and_then(|()| write(context, &mut notes)));
        }
        written.splice(1..1, claims::section(notes.claims).map(Ok));

        let (faults, questions) = judge(&context.definition.all_questions(), &notes.answers);
        let mut advice = Vec::new();
        written.extend([fixes::section(context, &faults, &mut advice), readings::section(context)]);
        written.extend([closing::replays(context), closing::method(context, questions)].map(Ok));
        let mut advice = advice.into_iter();
        self.findings = faults.iter().map(|fault| fault.finding(advice.next())).collect();

        let sections: Vec<Option<Section>> = written.into_iter().map(unless_cancelled).collect::<Result<_>>()?;
        self.summary.is_partial = sections.iter().any(Option::is_none);
        self.sections = sections.into_iter().flatten().collect();
        Ok(())
    }
}
