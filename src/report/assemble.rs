//! Plays a report from its main table to its last section.

use serde_json::{Value as Json, json};

use super::answer::Status;
use super::claims::{self, Notes};
use super::context::Context;
use super::definition::ReportDefinition;
use super::edition::Edition;
use super::kind::Needs;
use super::runner::ReportRunner;
use super::{closing, findings, overview, readings, verdict, words};
use crate::document::{Document, Finding, Grade, Section};
use crate::engine::Runner;
use crate::error::Result;
use crate::experiment::Run;
use crate::model::unless_cancelled;
use crate::present::{headed, overrides_json};
use crate::request::Options;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Summary};
use crate::text::{counted, listed};

/// A title names a scenario's changes if they take no more characters than this.
const LONGEST_IN_TITLE: usize = 40;

/// What a game with a report registers.
pub(crate) struct GameReport {
    pub definition: &'static ReportDefinition,
    pub sections: &'static [GameSection],
}

/// A question, what casual players' games must be like for it to have an answer, and how to write that answer.
pub(crate) struct GameSection(pub &'static str, pub Needs, pub WriteSection);

/// It takes the question.
type WriteSection = fn(&Context<'_>, &str, &mut Notes) -> Result<Section>;

/// A report whose input has all been checked.
pub(crate) struct Report {
    scenario: Scenario,
    game: &'static GameReport,
}

pub(crate) struct ReportOutcome {
    scenario: Scenario,
    /// That of the main table.
    pub summary: Summary,
    page: Page,
}

/// What has been written so far.
#[derive(Default)]
struct Page {
    verdict: String,
    grades: Vec<Grade>,
    findings: Vec<Finding>,
    proposal: String,
    sections: Vec<Section>,
    fields: Json,
    files: Vec<(String, String)>,
}

impl Report {
    pub fn prepare(scenario: &Scenario, game: &'static GameReport, runner: &Runner) -> Result<Self> {
        Run::prepare(scenario, &Options::default(), runner).map(|_| Self { scenario: scenario.clone(), game })
    }

    /// If it is cancelled, the outcome holds what was finished.
    pub fn measure(self, runner: &Runner) -> Result<ReportOutcome> {
        let Self { scenario, game } = self;
        let experiments = ReportRunner::new(runner, &scenario, &game.definition.workload);
        let (mut summary, mut page) =
            (experiments.main_table(&scenario, runner)?.summary.clone().rounded(), Page::default());
        if !summary.is_partial {
            let context = Context::new(&experiments, game.definition, &scenario);
            let written = context.and_then(|context| page.write(&context, game.sections, summary.games));
            summary.is_partial = unless_cancelled(written)?.is_none();
        }
        Ok(ReportOutcome { scenario, summary, page })
    }
}

impl ReportOutcome {
    pub fn document(self) -> Document {
        let Self { scenario, summary, page: Page { verdict, grades, findings, proposal, sections, fields, files } } =
            self;
        let players = counted(scenario.player_names().len() as u64, "player");
        let rules = scenario.summary_with(&players);
        let title = title(&scenario, rules.strip_prefix(&format!("{players}, ")));
        let rules = if rules == players { format!("The rules as written, for {players}") } else { rules };
        let verdict = if summary.is_partial { "The report was stopped early." } else { &verdict };
        Document {
            title,
            subtitle: format!("{rules}, played by computer. {verdict}"),
            grades,
            findings,
            proposal,
            sections: sections.into_iter().map(Section::rounded).collect(),
            fields,
            has_page: true,
            attachments: files,
            ..headed("report", &scenario, &summary)
        }
    }
}

impl Page {
    fn write(&mut self, context: &Context<'_>, own: &[GameSection], main_games: u64) -> Result<()> {
        let (grades, table) = verdict::grades(context);
        self.grades = grades;
        self.sections.extend([overview::section(context), Section::new("", vec![table])]);

        // The edition comes first, so that a fix with the same rules quotes the same strong players.
        let edition = Edition::find(context)?;
        let groups = findings::groups(context)?;
        self.findings =
            groups.iter().zip(1..).map(|(group, number)| group.finding(context, number)).collect::<Result<_>>()?;
        self.verdict = verdict_sentence(context, groups.len());

        let mut notes =
            Notes { pictured: groups.iter().map(|group| group.lead.check.topic).collect(), claims: Vec::new() };
        let mut unjudged: Vec<(String, String)> = Vec::new();
        for GameSection(question, needs, write) in own {
            match context.casual.lacks(*needs).or_else(|| context.focus.lacks(*needs)) {
                Some(why) => unjudged.push((format!("“{question}”"), why)),
                None => self.sections.push(write(context, question, &mut notes)?.folded()),
            }
        }
        for alike in unjudged.chunk_by(|(_, a), (_, b)| a == b) {
            let questions = listed(&Vec::from_iter(alike.iter().map(|(question, _)| question.clone())), "and");
            self.sections.push(Section::answer(&questions, words::unjudged(&alike[0].1), vec![]));
        }
        self.sections.splice(1..1, claims::section(notes.claims).map(Section::folded));
        self.sections
            .extend([findings::fixes_section(context, &groups), readings::section(context)?].map(Section::folded));
        self.sections
            .extend([closing::replays(context), closing::method(context, &groups, main_games)].map(Section::folded));

        let training = &context.panel.training;
        self.fields = json!({
            "faults": Vec::from_iter(groups.iter().map(|group| Vec::from_iter(group.topics()))),
            "strong": {
                "set": overrides_json(&training.values),
                "exploitability": training.exploitability.map(Estimate::rounded),
                "too_short": training.is_too_short,
            },
            "edition": edition.as_ref().map(|edition| edition.json(context)),
        });
        self.sections
            .push(edition.as_ref().map_or_else(|| Edition::absent(context), |edition| edition.section(context)));
        if let Some(edition) = edition {
            (self.proposal, self.files) = (edition.summary(context), edition.files(context));
        }
        Ok(())
    }
}

fn title(scenario: &Scenario, changes: Option<&str>) -> String {
    let (game, start) = (&scenario.schema().name, scenario.lineage().start);
    let files = Vec::from_iter(scenario.rule_files().map(|file| file.source.file_name().to_owned()));
    match changes {
        _ if start != game => format!("Is {game} balanced in {}?", start.rsplit(['/', '\\']).next().unwrap_or(start)),
        _ if matches!(files.len(), 1 | 2) => format!("Is {game} balanced with {}?", listed(&files, "and")),
        Some(changes) if changes.len() <= LONGEST_IN_TITLE && !changes.contains('[') => {
            format!("Is {game} balanced with {changes}?")
        }
        Some(_) => format!("Is {game} balanced with your changes?"),
        None => format!("Is {game} balanced?"),
    }
}

fn verdict_sentence(context: &Context<'_>, findings: usize) -> String {
    let found = match findings {
        0 => "No fault was found.".into(),
        1 => "One thing stands out.".into(),
        count => format!("{count} things stand out, largest first."),
    };
    let open = context.answers.iter().filter(|answer| answer.role.judges_rules() && answer.status != Status::Fault);
    match open.map(|answer| &answer.status).max() {
        Some(Status::Unjudged(_)) => format!("{found} Some questions cannot be judged from these games."),
        Some(Status::TooFew) => format!("{found} Too few games were played to answer every question."),
        _ => found,
    }
}
