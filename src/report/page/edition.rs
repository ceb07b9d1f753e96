//! Writes the proposed edition: its section, its JSON fields and its files.

use serde::Serialize;
use serde_json::Value as Json;

use super::overview::training_words;
use crate::document::AnswerFile;
use crate::present::{change_blocks, overrides_json};
use crate::report::choices::OptionFault;
use crate::report::edition::{Edition, Proposal};
use crate::report::prelude::*;
use crate::scenario::Override;
use crate::stats::JudgedGoal;
use crate::study::{overrides_text, without_duplicates};

const EDITION_STEM: &str = AnswerFile::EDITION.stem;
/// A fault is called worse if its figure grows by this factor.
const NOTICEABLE_GROWTH: f64 = 1.25;
pub(super) const QUESTION: &str = "A proposed edition";

#[derive(Serialize)]
pub(super) struct EditionFields {
    set: Json,
    players: Vec<usize>,
    clears: Vec<&'static str>,
    leaves: Vec<&'static str>,
    exploitability: Option<Estimate>,
}

/// What is needed to write the page's section on the edition: the edition, the original rules'
/// results, and the checks to discuss.
pub(super) struct EditionPage<'a> {
    pub survey: &'a Survey,
    pub edition: &'a Edition,
    /// The verdicts on the author's goals under the present rules.
    pub goals_now: &'a [JudgedGoal],
    /// The checks that the edition is meant to clear, and those that it fails at some table.
    pub checks: Vec<Check>,
    /// For each check in `checks`, the edition's worst answer over all tables and kinds of player.
    /// A check that does not apply under the edition has no entry.
    worst_answers: Vec<&'a Answer>,
}

/// Says in a clause why no edition is proposed.
pub(super) fn why_none(survey: &Survey, proposal: &Proposal) -> String {
    let clause = match (proposal, worst(survey.answers_of_rules())) {
        (Proposal::NoKeys, _) => "the game has no key left that may change",
        (Proposal::NothingHelps, _) => {
            "no change was found that brings the game much nearer to its goals and our bars, and \
             keeps its parts and about its length"
        }
        (Proposal::MissesGoal(changes, goal), _) => &format!(
            "nothing was found that meets your goal `{}`. The nearest, `{}`, gives {}",
            goal.goal,
            overrides_text(changes),
            goal.unit.format_value(&goal.estimate)
        ),
        (_, Some(answer)) if !answer.is_judged() => "these games cannot be judged",
        (_, Some(answer)) if answer.is_fault() => "no finding is one that the search can aim at",
        _ if has_faulty_options(survey) => "no finding is one that the search can aim at",
        (_, Some(answer)) if answer.needs_more_games => {
            "no fault showed, but too few games were played to rule one out"
        }
        _ => "no fault of the rules was found",
    };
    clause.into()
}

fn has_faulty_options(survey: &Survey) -> bool {
    let mut faults = [OptionFault::Dead, OptionFault::TooStrong].into_iter();
    faults.any(|fault| !survey.choices.with_fault(fault).is_empty())
        || !survey.choices.never_offered.is_empty()
}

impl<'a> EditionPage<'a> {
    pub fn new(survey: &'a Survey, edition: &'a Edition, goals_now: &'a [JudgedGoal]) -> Self {
        let mut page = Self {
            survey,
            edition,
            goals_now,
            checks: Vec::new(),
            worst_answers: Vec::new(),
        };
        for check in survey.definition.checks_of_rules() {
            let answer = furthest_from_goal(edition.answers.iter(), &check);
            let fails = answer.is_some_and(|answer| answer.is_fault() || !answer.is_judged());
            if fails || survey.rules_have_fault(check.topic) {
                page.checks.push(check);
                page.worst_answers.extend(answer);
            }
        }
        page
    }

    /// Writes the short summary of the edition that the page shows below its list of faults.
    pub fn proposal_summary(&self) -> String {
        let steps = self.edition.steps.iter();
        let changes =
            Vec::from_iter(steps.map(|step| format!("`{}`", overrides_text(&step.changes))));
        let mut text = format!(
            "Proposed edition: {}. {}",
            listed(&changes, "and"),
            self.heading()
        );
        text.extend(
            self.simpler_sentence()
                .map(|sentence| format!(" {sentence}")),
        );
        text
    }

    pub fn section(&self) -> Section {
        let Self {
            survey, edition, ..
        } = self;
        let seats = edition
            .venues
            .iter()
            .map(|venue| venue.players())
            .max()
            .unwrap_or(0);
        let mut blocks = change_blocks(&edition.scenario.rule_changes(&survey.scenario, seats));
        blocks.push(Block::Table(self.steps_table()));
        let unmet: Vec<String> = self.unmet_answers().map(unmet_sentence).collect();
        if !unmet.is_empty() {
            blocks.push(Block::Text(unmet.join(" ")));
        }
        let remedies = self
            .unmet_answers()
            .filter_map(|answer| answer.check.remedy);
        blocks.extend(remedies.map(|remedy| Block::Text(remedy(&edition.scenario))));
        let mut were_faults = Vec::from_iter(self.answers_at_main_table());
        were_faults.retain(|answer| survey.rules_have_fault(answer.topic()));
        blocks.extend(
            excuse_paragraphs(were_faults.into_iter())
                .into_iter()
                .map(Block::Text),
        );
        blocks.extend(self.simpler_sentence().map(Block::Text));
        if !self.checks.is_empty() {
            blocks.push(Block::Chart(self.chart()));
            blocks.push(Block::Table(self.before_and_after()));
            blocks.push(Block::Table(self.table_by_venue()));
        }
        blocks.push(Block::Heading("What it costs".into()));
        blocks.extend(self.cost_blocks());
        blocks.push(Block::Text(format!(
            "It is the best of {} that `tune`'s search tried, on deals of its own. The figures here \
             are from other games. Strong players were {} At the other tables they had a short \
             training. `{EDITION_STEM}.toml`, beside this page, holds the edition for any command; \
             `evenodds rules` prints its whole rulebook.",
            counted(edition.editions_tried as u64, "edition"),
            training_words(&edition.training)
        )));
        blocks.push(Block::Command(
            CommandLine::report(&edition.scenario).to_string(),
        ));
        Section::answer(QUESTION, self.heading(), blocks)
    }

    pub fn fields(&self) -> EditionFields {
        let leaves: Vec<&str> = self.unmet_answers().map(Answer::topic).collect();
        EditionFields {
            set: overrides_json(&self.edition.changes()),
            players: without_duplicates(self.edition.venues.iter().map(|venue| venue.players())),
            clears: self.cleared_checks().map(|check| check.topic).collect(),
            leaves,
            exploitability: self.edition.training.exploitability.map(Estimate::rounded),
        }
    }

    /// Returns the name and contents of `edition.toml`, the edition as a scenario file, followed by
    /// those of the files that it refers to.
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = self.edition.scenario.to_toml(EDITION_STEM);
        files[0].1.insert_str(0, &format!("# {}\n", self.heading()));
        files
    }

    fn unmet_answers(&self) -> impl Iterator<Item = &Answer> {
        self.worst_answers
            .iter()
            .copied()
            .filter(|answer| !answer.is_met())
    }

    fn cleared_checks(&self) -> impl Iterator<Item = &Check> {
        let is_left = |check: &Check| self.unmet_answers().any(|it| it.topic() == check.topic);
        self.checks.iter().filter(move |check| !is_left(check))
    }

    pub fn answers_at_main_table(&self) -> impl Iterator<Item = &Answer> {
        self.edition
            .answers
            .iter()
            .filter(|answer| answer.venue.is_main)
    }

    /// Says what the edition meets and clears, and then what it leaves.
    fn heading(&self) -> String {
        let mut gains = Vec::new();
        let mut unclear = Vec::new();
        for goal in self
            .edition
            .goals
            .iter()
            .filter(|goal| goal.verdict != Verdict::Met)
        {
            unclear.push(format!("your goal `{}`", goal.goal));
        }
        if !self.edition.goals.is_empty() && unclear.is_empty() {
            gains.push("meets your goals".to_owned());
        }
        let cleared = Vec::from_iter(self.cleared_checks().map(|check| self.cleared_label(check)));
        if !cleared.is_empty() {
            let places = self.venues_text();
            gains.push(format!(
                "clears {}, for casual and strong players at {places}",
                listed(&cleared, "and")
            ));
        }
        if gains.is_empty() {
            gains.push("comes nearer to our bars, but clears no finding at every table".into());
        }
        let changes = counted(self.edition.steps.len() as u64, "change");
        let mut text = format!("With {changes}, it {}.", gains.join(", and "));

        let mut left = Vec::new();
        let mut worsened = Vec::new();
        for answer in self.unmet_answers() {
            let list = match (answer.is_fault(), self.worsens(&answer.check)) {
                (true, true) => &mut worsened,
                (true, false) => &mut left,
                (false, _) => &mut unclear,
            };
            list.push(format!(
                "{} at {}",
                answer.check.quantity.label(),
                answer.venue.label
            ));
        }
        if !left.is_empty() {
            text += &format!(" It leaves {}.", listed(&left, "and"));
        }
        if !worsened.is_empty() {
            text += &format!(" It worsens {}.", listed(&worsened, "and"));
        }
        if !unclear.is_empty() {
            text += &format!(" These games cannot vouch for {}.", listed(&unclear, "and"));
        } else if self
            .edition
            .answers
            .iter()
            .any(|answer| answer.needs_more_games)
        {
            text += " Too few games were played to rule out new faults.";
        }
        if has_faulty_options(self.survey) {
            text += " It does not aim at the findings on options.";
        }
        text
    }

    /// Whether `check` is a new fault under the edition, or a much larger one at the main table.
    fn worsens(&self, check: &Check) -> bool {
        let now = furthest_from_goal(self.survey.answers_of_rules(), check);
        let then = furthest_from_goal(self.answers_at_main_table(), check);
        let has_grown = now.zip(then).is_some_and(|(now, then)| {
            then.ratio_to_limit() > NOTICEABLE_GROWTH * now.ratio_to_limit()
        });
        has_grown || !self.survey.rules_have_fault(check.topic)
    }

    /// Names a check that the edition clears, with the habit that it takes for that, if any.
    fn cleared_label(&self, check: &Check) -> String {
        let label = check.quantity.label();
        let mut answers = self
            .edition
            .answers
            .iter()
            .filter(|it| it.topic() == check.topic);
        match answers.find_map(Answer::excusing_answer) {
            Some(excuse) => format!("{label} (only for {})", excuse.source.name),
            None => label,
        }
    }

    fn venues_text(&self) -> String {
        let venues = &self.edition.venues;
        let sizes = without_duplicates(venues.iter().map(|venue| venue.players().to_string()));
        match venues.len() {
            1 => venues[0].label.to_string(),
            count if count == sizes.len() => format!("tables of {}", listed(&sizes, "and")),
            count => format!("{count} tables"),
        }
    }

    fn simpler_sentence(&self) -> Option<String> {
        let changes = self.edition.simpler.as_ref()?;
        let schema = self.survey.scenario.schema();
        let lost = |change: &Override| schema.key(change.key())?.part_lost_at(&change.value());
        let parts = Vec::from_iter(changes.iter().filter_map(lost).map(String::from));
        (!parts.is_empty()).then(|| {
            format!(
                "Without {}, {} would do: `{}`.",
                listed(&parts, "and"),
                counted(changes.len() as u64, "change"),
                overrides_text(changes)
            )
        })
    }
}

/// Returns the answer to `check` with the worst verdict. If all meet the goal, it returns the one
/// nearest to the check's limit.
pub(super) fn furthest_from_goal<'a>(
    answers: impl Iterator<Item = &'a Answer>,
    check: &Check,
) -> Option<&'a Answer> {
    let mut answers: Vec<&Answer> = answers
        .filter(|answer| answer.topic() == check.topic)
        .collect();
    answers.sort_by(|a, b| a.ratio_to_limit().total_cmp(&b.ratio_to_limit()));
    answers
        .into_iter()
        .max_by_key(|answer| (!answer.is_met()).then(|| answer.severity()))
}

pub(super) fn unmet_sentence(answer: &Answer) -> String {
    let place = &answer.venue.label;
    let label = answer.check.quantity.label();
    match &answer.obstacle {
        Some(why) => format!("At {place}, {label} cannot be judged: {why}."),
        None => format!(
            "Among {} at {place}, {label} is {}.",
            answer.role().name(),
            answer.against_bar()
        ),
    }
}
