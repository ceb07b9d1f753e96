//! The balance report: which experiments to run, and what they show. Each game has a folder.

mod claims;
mod closing;
mod fixes;
mod grid;
mod guide;
mod irps;
mod lab;
mod matchups;
mod overview;
mod questions;
mod raptor;
mod readings;
mod steady;
mod study;
mod words;

use crate::document::{Document, Section};
use crate::error::{Error, Result};
use crate::experiment::{Run, RunOptions, Runner, headed, unless_interrupted};
use crate::scenario::Scenario;
use guide::Guide;
use lab::{Lab, Pilots};
use study::{Notes, Study};

const GUIDES: &[&Guide] = &[&irps::GUIDE, &raptor::GUIDE];

/// A report whose input has all been checked.
pub(crate) struct Report {
    scenario: Scenario,
    guide: &'static Guide,
    pilots: Pilots,
}

impl Report {
    pub fn prepare(scenario: &Scenario, runner: &Runner) -> Result<Self> {
        let game = scenario.schema().name;
        let guide = GUIDES.iter().find(|guide| guide.game == game);
        let guide = guide.ok_or_else(|| Error::input(format!("there is no report for {game}")))?;
        Run::prepare(scenario, RunOptions::default(), runner)?;
        Ok(Self { scenario: scenario.clone(), guide, pilots: Pilots::default() })
    }

    /// About how many games [`Self::play`] takes, found by going through it with one game an experiment.
    pub fn games(&self, runner: &Runner) -> Result<u64> {
        let lab = self.lab(runner).rehearsing();
        let document = self.write(&lab)?;
        if document.incomplete { Err(Error::interrupted()) } else { Ok(lab.planned()) }
    }

    /// After Ctrl-C the document holds the sections that were finished.
    pub fn play(&self, runner: &Runner) -> Result<Document> {
        self.write(&self.lab(runner)).map(steady::rounded)
    }

    fn lab<'a>(&'a self, runner: &'a Runner) -> Lab<'a> {
        Lab::new(runner, &self.pilots, self.scenario.games, self.guide.usual_turns)
    }

    fn write(&self, lab: &Lab<'_>) -> Result<Document> {
        let main = lab.main_table(&self.scenario)?;
        let Document { metrics, goals, warnings, games, .. } = main.document.clone();
        let mut document = Document { metrics, goals, warnings, incomplete: true, ..Document::default() };
        if !main.document.incomplete
            && let Some(study) = unless_interrupted(Study::new(lab, self.guide, &self.scenario, main))?
        {
            fill(&mut document, &study)?;
        }
        let title = format!("Is {} balanced?", self.guide.game);
        let subtitle = overview::subtitle(&self.scenario, self.guide, &document);
        Ok(Document { title, subtitle, ..headed(document, "report", &self.scenario, games) })
    }
}

/// Adds the findings and the sections, as far as Ctrl-C lets it.
fn fill(document: &mut Document, study: &Study<'_>) -> Result<()> {
    let mut notes = Notes { answers: overview::answers(study), claims: Vec::new() };
    let mut sections = vec![overview::section(study)];
    let mut is_complete = true;
    let mut add = |sections: &mut Vec<Section>, written: Result<Section>| {
        let section = unless_interrupted(written)?;
        is_complete &= section.is_some();
        sections.extend(section);
        Ok::<_, Error>(())
    };
    for write in study.guide.sections {
        add(&mut sections, study.lab.runner.stop.check().and_then(|()| write(study, &mut notes)))?;
    }
    sections.splice(1..1, claims::section(notes.claims));

    let inquiry = questions::Inquiry::new(study.guide, notes.answers);
    let (faults, mut advice) = (inquiry.faults(), Vec::new());
    add(&mut sections, fixes::section(study, &faults, &mut advice))?;
    add(&mut sections, readings::section(study))?;
    sections.extend([closing::replays(study), closing::method(study, &inquiry)]);

    let mut advice = advice.into_iter();
    document.findings = faults.iter().map(|fault| fault.finding(advice.next())).collect();
    (document.sections, document.incomplete) = (sections, !is_complete);
    Ok(())
}
