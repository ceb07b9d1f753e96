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
/// The chart stops at this many times the bar, so that one huge fault does not flatten the rest.
const TALLEST_BAR: f64 = 10.0;

#[derive(Serialize)]
pub(super) struct EditionFields {
    set: Json,
    players: Vec<usize>,
    clears: Vec<&'static str>,
    leaves: Vec<&'static str>,
    exploitability: Option<Estimate>,
}

/// The edition, with the checks that its section is about.
pub(super) struct EditionPage<'a> {
    survey: &'a Survey,
    edition: &'a Edition,
    /// The checks that the edition is meant to clear, and those that it fails at some table.
    checks: Vec<&'static Check>,
    /// The worst answer to each of those checks over all the tables, where the question arises.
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

    /// Sums the edition up in the sentences that follow the findings.
    pub fn proposal(&self) -> String {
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
        let unmet: Vec<String> = self.unmet().map(unmet_sentence).collect();
        if !unmet.is_empty() {
            blocks.push(Block::Text(unmet.join(" ")));
        }
        let were_faults = self
            .at_own_size()
            .filter(|answer| survey.rules_have_fault(answer.topic()));
        blocks.extend(excuses(were_faults).into_iter().map(Block::Text));
        blocks.extend([
            Block::Chart(self.chart()),
            Block::Table(self.before_and_after()),
            Block::Heading("What it costs".into()),
            Block::Text(self.costs()),
            Block::Heading("Its rule text".into()),
        ]);
        blocks.extend(change_blocks(
            &edition
                .scenario
                .rule_changes(&survey.scenario, survey.players()),
        ));
        blocks.push(Block::Table(self.by_size()));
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
        let leaves: Vec<&str> = self.unmet().map(Answer::topic).collect();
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

    /// Returns `edition.toml`, and then the files that it names.
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = self.edition.scenario.to_toml(EDITION_STEM);
        files[0].1.insert_str(0, &format!("# {}\n", self.heading()));
        files
    }

    fn unmet(&self) -> impl Iterator<Item = &Answer> {
        self.worst_answers
            .iter()
            .copied()
            .filter(|answer| !answer.is_met())
    }

    fn at_size(&self, players: usize) -> impl Iterator<Item = &Answer> {
        self.edition
            .answers
            .iter()
            .filter(move |answer| answer.source.players() == players)
    }

    fn at_own_size(&self) -> impl Iterator<Item = &Answer> {
        self.at_size(self.survey.players())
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
                            .excuse()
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
            .map(|check| largest_size(self.survey.answers_of_rules(), check));
        let after = self
            .checks
            .iter()
            .map(|check| largest_size(self.at_own_size(), check));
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
                    .at_own_size()
                    .find(|answer| answer.topic() == check.topic && answer.role() == role);
                row.extend([before, after].map(|answer| answer.map_or(Cell::Empty, Answer::cell)));
            }
            table.rows.push(row);
        }
        table
    }

    fn by_size(&self) -> Table {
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
                let answer = furthest_from_goal(self.at_size(size), check);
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

    /// Says what the edition takes away, what else it moves, and which checks it brings into doubt.
    fn costs(&self) -> String {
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
            let effects = survey.effects(before, after, |movement| {
                movement.is_noticeable() && !shown.contains(&movement.quantity.metric)
            });
            costs.extend(effects.map(|effects| format!("Among {}, {effects}.", before.name)));
        }
        for after in self.at_own_size() {
            if after.is_close()
                && survey
                    .answer(after.topic(), after.role())
                    .is_some_and(Answer::is_clear)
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

/// Returns the worst of the answers to `check`. Among met goals, the largest figure is the worst.
fn furthest_from_goal<'a>(
    answers: impl Iterator<Item = &'a Answer>,
    check: &Check,
) -> Option<&'a Answer> {
    let mut answers: Vec<&Answer> = answers
        .filter(|answer| answer.topic() == check.topic)
        .collect();
    answers.sort_by(|a, b| a.size().total_cmp(&b.size()));
    answers
        .into_iter()
        .max_by_key(|answer| (!answer.is_met()).then(|| answer.severity()))
}

/// Gives the worst figure of `check` as a multiple of its bar, or 0 if the question does not arise.
fn largest_size<'a>(answers: impl Iterator<Item = &'a Answer>, check: &Check) -> Estimate {
    let mut answers = answers
        .filter(|answer| answer.topic() == check.topic)
        .peekable();
    if answers.peek().is_none() {
        return Estimate::exact(0.0);
    }
    let mut sizes = Vec::new();
    for answer in answers.filter(|answer| answer.is_judged()) {
        let one_end = answer.size_of(answer.figure.low);
        let other_end = answer.size_of(answer.figure.high);
        sizes.push(Estimate::new(
            answer.size(),
            one_end.min(other_end),
            one_end.max(other_end),
        ));
    }
    highest(sizes).map(|size| size.clamp(0.0, TALLEST_BAR))
}

fn in_brief(answer: &Answer) -> String {
    let words = match answer.verdict {
        _ if !answer.is_judged() => return "cannot be judged".into(),
        _ if let Some(excuse) = answer.excuse() => &format!("clear for {}", excuse.source.name),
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
