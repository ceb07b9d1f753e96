//! Plays all the games of a report, and returns what they show as typed data.

use super::chapter::{Chapter, GameReport};
use super::edition::Edition;
use super::faults::FaultGroup;
use super::lab::{Lab, USUAL_GAMES};
use super::panel::Panel;
use super::played::RequiredEndings;
use super::readings::Readings;
use super::survey::Survey;
use crate::engine::Runner;
use crate::error::Result;
use crate::model::unless_cancelled;
use crate::scenario::Scenario;
use crate::stats::Summary;
use crate::study::{Axes, Study};

/// A report that is ready to be played: its scenario has been validated, and no game has run yet.
pub(crate) struct Report {
    scenario: Scenario,
    game: &'static GameReport,
}

pub(crate) struct ReportOutcome {
    pub(super) scenario: Scenario,
    /// The summary of the main table, which is the scenario as the user gave it.
    pub summary: Summary,
    /// Everything that the report measured beyond the summary. It is `None` if the job was
    /// cancelled before every check was answered.
    pub(super) measurements: Option<Measurements>,
}

/// Everything that a report measures. The fields are filled in the order of their declaration, so
/// if the job is cancelled the later ones stay empty.
pub(super) struct Measurements {
    pub survey: Survey,
    pub edition: Option<Edition>,
    pub groups: Vec<FaultGroup>,
    pub chapters: Vec<(&'static str, Box<dyn Chapter>)>,
    /// The title question of each chapter that was left out, with the reason, such as that too few
    /// games had a winner.
    pub unanswered: Vec<(&'static str, String)>,
    pub readings: Readings,
    /// The number of games that the whole report played. This is `None` unless the report is
    /// complete.
    pub total_games: Option<u64>,
}

impl Report {
    pub fn prepare(
        scenario: &Scenario,
        game: &'static GameReport,
        runner: &Runner,
    ) -> Result<Self> {
        Study::new(Axes::of(scenario), USUAL_GAMES, runner)?;
        Ok(Self {
            scenario: scenario.clone(),
            game,
        })
    }

    /// Plays the report's games. If the job is cancelled, the outcome holds what was finished.
    pub fn measure(self, runner: &Runner) -> Result<ReportOutcome> {
        let lab = Lab::new(runner, &self.scenario, &self.game.definition.workload);
        let mut summary = lab.play_main_table(&self.scenario, runner)?.rounded();
        let mut measurements = None;
        if !summary.is_partial {
            summary.is_partial =
                unless_cancelled(self.fill_measurements(lab, &mut measurements))?.is_none();
        }
        Ok(ReportOutcome {
            scenario: self.scenario,
            summary,
            measurements,
        })
    }

    fn fill_measurements(&self, lab: Lab, measurements: &mut Option<Measurements>) -> Result<()> {
        let mut panel = Panel::new(lab, self.game.definition);
        let survey = Survey::measure(&mut panel, &self.scenario)?;
        let lab = &panel.lab;
        let found = measurements.insert(Measurements::of(survey));
        let survey = &found.survey;
        // The edition is found before single fixes are tried. If a single fix gives the same rules
        // as the edition, it then reuses the edition's fully trained strong players, so the page
        // quotes one figure for both.
        found.edition = Edition::find(&panel, survey)?;
        found.groups = FaultGroup::find_all(&panel, survey)?;
        for plan in self.game.chapters {
            match survey
                .casual
                .why_inconclusive(plan.needs)
                .or_else(|| survey.focus.why_inconclusive(plan.needs))
            {
                Some(why) => found.unanswered.push((plan.question, why)),
                None => found
                    .chapters
                    .push((plan.question, (plan.measure)(lab, survey)?)),
            }
        }
        if survey.focus.meets(RequiredEndings::SomeWinners) {
            found.readings = Readings::measure(lab, survey)?;
        }
        found.total_games = Some(lab.runner.usage().games);
        Ok(())
    }
}

impl Measurements {
    pub fn of(survey: Survey) -> Self {
        Self {
            survey,
            edition: None,
            groups: Vec::new(),
            chapters: Vec::new(),
            unanswered: Vec::new(),
            readings: Readings::default(),
            total_games: None,
        }
    }
}
