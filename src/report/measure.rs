//! Plays all the games of a report, and returns what they show as typed data.

use super::any_game;
use super::chapter::{Chapter, ChapterPlan, GameReport};
use super::edition::Proposal;
use super::faults::FaultGroup;
use super::lab::{Lab, USUAL_GAMES};
use super::panel::Panel;
use super::played::RequiredEndings;
use super::readings::Readings;
use super::survey::Survey;
use super::venue::Venue;
use crate::engine::Runner;
use crate::error::Result;
use crate::model::unless_cancelled;
use crate::scenario::Scenario;
use crate::stats::Summary;
use crate::study::{Axes, Cells, Study, with_trained_learner};

/// A report that is ready to be played: its scenario has been validated, and no game has run yet.
pub(crate) struct Report {
    scenario: Scenario,
    /// What a built-in game adds to the report that every game gets.
    game: Option<&'static GameReport>,
}

pub(crate) struct ReportOutcome {
    pub(super) scenario: Scenario,
    /// The summary of the scenario's own tables, with its own players.
    pub summary: Summary,
    /// The same tables, one by one.
    pub(super) own_tables: Option<Cells>,
    /// Everything that the report measured beyond the summary. It is `None` if the job was
    /// cancelled before every check was answered.
    pub(super) measurements: Option<Measurements>,
}

/// Everything that a report measures. The fields are filled in the order of their declaration, so
/// if the job is cancelled the later ones stay empty.
pub(super) struct Measurements {
    pub survey: Survey,
    pub groups: Vec<FaultGroup>,
    pub readings: Readings,
    pub chapters: Vec<(&'static str, Box<dyn Chapter>)>,
    /// The title question of each chapter that was left out, with the reason, such as that too few
    /// games had a winner.
    pub unanswered: Vec<(&'static str, String)>,
    /// Whether all of the above is there, which is all that the findings rest on.
    pub has_findings: bool,
    /// The edition, and the number of games that the whole report played.
    pub ending: Option<(Proposal, u64)>,
}

impl Report {
    pub fn prepare(
        scenario: &Scenario,
        game: Option<&'static GameReport>,
        runner: &Runner,
    ) -> Result<Self> {
        Study::new(Axes::of(scenario), USUAL_GAMES, runner)?;
        Ok(Self {
            scenario: scenario.clone(),
            game,
        })
    }

    /// Plays the report's games. If the job is cancelled, the outcome holds what was finished.
    /// `on_findings` gets the outcome so far, before the search for an edition.
    pub fn measure(
        self,
        runner: &Runner,
        on_findings: impl FnOnce(&ReportOutcome),
    ) -> Result<ReportOutcome> {
        let mut scenario = self.scenario;
        let main = Venue::all_of(&scenario)?.remove(0).rules;
        let (definition, chapters) = match self.game {
            Some(game) => (game.definition.clone(), game.chapters),
            None => {
                let usual_players = main.all_playing(&scenario.schema().default_strategy)?;
                (
                    any_game::definition(&usual_players, runner)?,
                    any_game::CHAPTERS,
                )
            }
        };
        let lab = Lab::new(runner, &scenario, definition.workload);
        if scenario.seats_stand_in() {
            scenario = with_trained_learner(&lab.with_scaled_lessons(&scenario)?, runner)?;
        }
        let own_tables = lab.play_own_tables(&scenario, runner)?;
        let panel = Panel::new(lab, definition, &scenario);
        let mut outcome = ReportOutcome {
            scenario,
            summary: own_tables.summary().rounded(),
            own_tables: Some(own_tables),
            measurements: None,
        };
        if !outcome.summary.is_partial {
            let rest = outcome.measure_the_rest(panel, chapters, runner, on_findings);
            let finished = unless_cancelled(rest)?;
            outcome.summary.is_partial = finished.is_none();
        }
        Ok(outcome)
    }
}

impl ReportOutcome {
    fn measure_the_rest(
        &mut self,
        mut panel: Panel,
        chapters: &[ChapterPlan],
        runner: &Runner,
        on_findings: impl FnOnce(&Self),
    ) -> Result<()> {
        let survey = Survey::measure(&mut panel, &self.scenario)?;
        let found = self.measurements.insert(Measurements::of(survey));
        found.add_findings(&panel, chapters)?;
        on_findings(self);

        let found = self
            .measurements
            .as_mut()
            .expect("they were put there above");
        let proposal = Proposal::find(&panel, &found.survey, &self.summary.goals)?;
        found.ending = Some((proposal, runner.usage().games));
        Ok(())
    }
}

impl Measurements {
    pub fn of(survey: Survey) -> Self {
        Self {
            survey,
            groups: Vec::new(),
            readings: Readings::default(),
            chapters: Vec::new(),
            unanswered: Vec::new(),
            has_findings: false,
            ending: None,
        }
    }

    fn add_findings(&mut self, panel: &Panel, chapters: &[ChapterPlan]) -> Result<()> {
        let survey = &self.survey;
        self.groups = FaultGroup::find_all(panel, survey)?;
        if survey.focus.meets(RequiredEndings::SomeWinners) {
            self.readings = Readings::measure(&panel.lab, survey)?;
        }
        for plan in chapters {
            let of_casual = survey.casual.why_inconclusive(plan.needs);
            match of_casual.or_else(|| survey.focus.why_inconclusive(plan.needs)) {
                Some(why) => self.unanswered.push((plan.question, why)),
                None => self
                    .chapters
                    .push((plan.question, (plan.measure)(&panel.lab, survey)?)),
            }
        }
        self.has_findings = true;
        Ok(())
    }
}
