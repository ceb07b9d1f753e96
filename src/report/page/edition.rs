//! Writes the proposed edition: its section, its JSON fields and its files.

use serde::Serialize;
use serde_json::Value as Json;

use super::overview::training_words;
use crate::document::AnswerFile;
use crate::present::{change_blocks, overrides_json};
use crate::report::edition::Edition;
use crate::report::fix::all_overrides;
use crate::report::prelude::*;

const EDITION_STEM: &str = AnswerFile::EDITION.stem;
const QUESTION: &str = "A proposed edition";
/// The before-and-after chart shows each figure as a multiple of its check's limit. It caps that
/// multiple at this value, so that one huge fault does not flatten the rest.
const MAX_CHARTED_RATIO_TO_LIMIT: f64 = 10.0;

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
    survey: &'a Survey,
    edition: &'a Edition,
    /// The checks that the edition is meant to clear, and those that it fails at some table.
    checks: Vec<&'static Check>,
    /// For each check in `checks`, the edition's worst answer over all numbers and kinds of player.
    /// A check that does not apply under the edition has no entry.
    worst_answers: Vec<&'a Answer>,
}

pub(super) fn section_without_edition(survey: &Survey) -> Section {
    let heading = match worst(survey.answers_of_rules()) {
        Some(answer) if answer.is_fault() => {
            "None: no change that was tried was shown to bring the game nearer to our bars."
        }
        Some(answer) if !answer.is_judged() => "None: these games cannot be judged.",
        Some(answer) if answer.needs_more_games => {
            "None: no fault showed, but too few games were played to rule one out."
        }
        _ => "None is needed: no fault of the rules was found.",
    };
    Section::answer(QUESTION, heading, vec![])
}

impl<'a> EditionPage<'a> {
    pub fn new(survey: &'a Survey, edition: &'a Edition) -> Self {
        let mut page = Self {
            survey,
            edition,
            checks: Vec::new(),
            worst_answers: Vec::new(),
        };
        for check in survey.definition.checks_of_rules() {
            let answer = furthest_from_goal(edition.answers.iter(), check);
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
        let changes: Vec<&str> = self
            .edition
            .fixes
            .iter()
            .map(|fix| fix.says.as_str())
            .collect();
        format!(
            "Proposed edition: {}. {}",
            changes.join("; "),
            self.heading()
        )
    }

    pub fn section(&self) -> Section {
        let Self {
            survey, edition, ..
        } = self;
        let changes: Vec<String> = edition
            .fixes
            .iter()
            .map(|fix| capitalised(&fix.says) + ".")
            .collect();
        let mut blocks = vec![Block::Text(changes.join(" "))];
        let unmet: Vec<String> = self.unmet_answers().map(unmet_sentence).collect();
        if !unmet.is_empty() {
            blocks.push(Block::Text(unmet.join(" ")));
        }
        let were_faults = self
            .answers_at_own_player_count()
            .filter(|answer| survey.rules_have_fault(answer.topic()));
        blocks.extend(excuse_paragraphs(were_faults).into_iter().map(Block::Text));
        blocks.extend([
            Block::Chart(self.chart()),
            Block::Table(self.before_and_after()),
            Block::Heading("What it costs".into()),
            Block::Text(self.describe_drawbacks()),
            Block::Heading("Its rule text".into()),
        ]);
        blocks.extend(change_blocks(
            &edition
                .scenario
                .rule_changes(&survey.scenario, survey.players()),
        ));
        blocks.push(Block::Table(self.table_by_player_count()));
        blocks.push(Block::Text(format!(
            "It is the best of {} tried. Strong players were {} At the other sizes they had a \
             short training. `{EDITION_STEM}.toml`, beside this page, holds it for any command; \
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
            set: overrides_json(&all_overrides(&self.edition.fixes)),
            players: self.edition.sizes.clone(),
            clears: self
                .checks
                .iter()
                .map(|check| check.topic)
                .filter(|topic| !leaves.contains(topic))
                .collect(),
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

    fn answers_at_player_count(&self, players: usize) -> impl Iterator<Item = &Answer> {
        self.edition
            .answers
            .iter()
            .filter(move |answer| answer.source.players() == players)
    }

    fn answers_at_own_player_count(&self) -> impl Iterator<Item = &Answer> {
        self.answers_at_player_count(self.survey.players())
    }

    fn heading(&self) -> String {
        let mut faults = Vec::new();
        let mut doubts = Vec::new();
        let mut provisos = Vec::new();
        for answer in &self.worst_answers {
            let label = answer.check.quantity.label();
            let at_table = format!("{label} at a table of {}", answer.source.players());
            match answer.verdict {
                Verdict::Missed => faults.push(at_table),
                Verdict::Unclear => doubts.push(at_table),
                Verdict::Met => {
                    provisos.extend(
                        answer
                            .excusing_answer()
                            .map(|excuse| format!("{label}, only for {}", excuse.source.name)),
                    );
                }
            }
        }
        let changes = counted(self.edition.fixes.len() as u64, "change");
        let sizes: Vec<String> = self.edition.sizes.iter().map(usize::to_string).collect();
        let tables = if sizes.len() > 1 { "tables" } else { "a table" };
        let mut players = format!(
            "casual and strong players, at {tables} of {}",
            listed(&sizes, "and")
        );
        if !provisos.is_empty() {
            players += &format!(" ({})", provisos.join("; "));
        }
        if !faults.is_empty() {
            format!(
                "Nothing that was tried clears every finding. The nearest miss has {changes}, and \
                 fails on {}.",
                listed(&faults, "and")
            )
        } else if !doubts.is_empty() {
            format!(
                "With {changes} no finding shows for {players}, but these games cannot vouch for \
                 {}.",
                listed(&doubts, "and")
            )
        } else if self
            .edition
            .answers
            .iter()
            .any(|answer| answer.needs_more_games)
        {
            format!(
                "With {changes}, every finding is cleared for {players}; but too few games were \
                 played to rule out new faults."
            )
        } else {
            format!("With {changes}, every finding is cleared for {players}.")
        }
    }

    fn chart(&self) -> Chart {
        let before = self
            .checks
            .iter()
            .map(|check| largest_ratio_to_limit(self.survey.answers_of_rules(), check));
        let after = self
            .checks
            .iter()
            .map(|check| largest_ratio_to_limit(self.answers_at_own_player_count(), check));
        let series = vec![
            Series::new("the rules now", before).toned(Tone::Neutral),
            Series::new("the edition", after).toned(Tone::Good),
        ];
        let plot = Plot::bars(self.checks.iter().map(|check| check.fault), series);
        let y = Axis::plain("times our bar, for whichever players fare worse");
        let chart = Chart::new(
            "edition",
            "How large is each fault, before and after?",
            Axis::plain("fault"),
            y,
            plot,
        );
        chart.marked(Mark::Level {
            label: "our bar".into(),
            value: 1.0,
        })
    }

    fn before_and_after(&self) -> Table {
        let columns = [
            Column::named("figure"),
            Column::number("casual", "casual, now"),
            Column::number("casual_edition", "edition"),
            Column::number("strong", "strong, now"),
            Column::number("strong_edition", "edition"),
        ];
        let mut table = Table::new(
            "edition",
            "Before and after",
            columns.map(Column::with_named_bounds).into(),
        );
        for check in &self.checks {
            let mut row = vec![check.quantity.caption().into()];
            for role in [Role::Casual, Role::Strong] {
                let before = self.survey.answer(check.topic, role);
                let after = self
                    .answers_at_own_player_count()
                    .find(|answer| answer.topic() == check.topic && answer.role() == role);
                row.extend([before, after].map(|answer| answer.map_or(Cell::Empty, Answer::cell)));
            }
            table.rows.push(row);
        }
        table
    }

    fn table_by_player_count(&self) -> Table {
        let title = "The edition at each size, for whichever players fare worse";
        let mut table = Table::new("edition_sizes", title, vec![Column::named("figure")]);
        for &size in &self.edition.sizes {
            table.columns.push(Column::plain(
                format!("players_{size}"),
                counted(size as u64, "player"),
            ));
        }
        for check in &self.checks {
            let mut row = vec![check.quantity.caption().into()];
            for &size in &self.edition.sizes {
                let answer = furthest_from_goal(self.answers_at_player_count(size), check);
                row.push(
                    answer
                        .map_or_else(|| "does not arise".into(), in_brief)
                        .into(),
                );
            }
            table.rows.push(row);
        }
        table
    }

    /// Describes the edition's drawbacks: the parts of the game that it removes, the other main
    /// figures that it changes, and the checks that were met before and are now borderline.
    fn describe_drawbacks(&self) -> String {
        let Self {
            survey, edition, ..
        } = self;
        let mut costs: Vec<String> = edition
            .fixes
            .iter()
            .filter_map(|fix| fix.loss)
            .map(String::from)
            .collect();
        let shown: Vec<&str> = self
            .checks
            .iter()
            .map(|check| check.quantity.metric)
            .collect();
        for (before, after) in [
            (&survey.casual, &edition.casual),
            (&survey.strong, &edition.strong),
        ] {
            let effects = survey.describe_changes(before, after, |movement| {
                movement.is_noticeable() && !shown.contains(&movement.quantity.metric)
            });
            costs.extend(effects.map(|effects| format!("Among {}, {effects}.", before.name)));
        }
        for after in self.answers_at_own_player_count() {
            if after.is_too_close_to_call()
                && survey
                    .answer(after.topic(), after.role())
                    .is_some_and(Answer::is_met_without_excuse)
            {
                costs.push(unmet_sentence(after));
            }
        }
        if costs.is_empty() {
            return "No other headline figure clearly moves by a tenth or more.".into();
        }
        costs.join(" ")
    }
}

/// Returns the answer to `check` with the worst verdict. If all meet the goal, it returns the one
/// nearest to the check's limit.
fn furthest_from_goal<'a>(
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

/// Gives the largest ratio of figure to limit among the answers to `check`, where over 1 is bad.
/// Gives 0 if the check has no answers.
fn largest_ratio_to_limit<'a>(
    answers: impl Iterator<Item = &'a Answer>,
    check: &Check,
) -> Estimate {
    let mut answers = answers
        .filter(|answer| answer.topic() == check.topic)
        .peekable();
    if answers.peek().is_none() {
        return Estimate::exact(0.0);
    }
    let mut sizes = Vec::new();
    for answer in answers.filter(|answer| answer.is_judged()) {
        let one_end = answer.ratio_to_limit_of(answer.figure.low);
        let other_end = answer.ratio_to_limit_of(answer.figure.high);
        sizes.push(Estimate::new(
            answer.ratio_to_limit(),
            one_end.min(other_end),
            one_end.max(other_end),
        ));
    }
    estimate_of_highest(sizes).map(|size| size.clamp(0.0, MAX_CHARTED_RATIO_TO_LIMIT))
}

fn in_brief(answer: &Answer) -> String {
    let words = match answer.verdict {
        _ if !answer.is_judged() => return "cannot be judged".into(),
        _ if let Some(excuse) = answer.excusing_answer() => {
            &format!("clear for {}", excuse.source.name)
        }
        _ if answer.needs_more_games => "too few games",
        Verdict::Met => "clear",
        Verdict::Unclear => "too close to call",
        Verdict::Missed => "a fault",
    };
    format!("{}: {words}", answer.check.quantity.in_brief(answer.figure))
}

fn unmet_sentence(answer: &Answer) -> String {
    let size = answer.source.players();
    let label = answer.check.quantity.label();
    match &answer.obstacle {
        Some(why) => format!("At a table of {size}, {label} cannot be judged: {why}."),
        None => format!(
            "At a table of {size} {}, {label} is {}.",
            answer.role().name(),
            answer.against_bar()
        ),
    }
}
