//! The edition on the page, in JSON and as a file.

use serde_json::{Value as Json, json};

use super::proposal::{Edition, worst_of};
use super::search::overrides;
use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Section, Series, Table, Tone};
use crate::present::{CommandLine, change_blocks, overrides_json};
use crate::report::answer::{Answer, Status, choices};
use crate::report::check::Check;
use crate::report::context::Context;
use crate::report::headline::{NOTICEABLE, relative_size};
use crate::report::kind::Role;
use crate::report::overview::training_words;
use crate::report::words::capitalised;
use crate::stats::{Estimate, highest};
use crate::text::{counted, listed};

pub(crate) const EDITION_STEM: &str = "edition";
const QUESTION: &str = "A proposed edition";
/// The chart stops at this many times the bar, so that one huge fault does not flatten the rest.
const TALLEST: f64 = 10.0;

impl Edition {
    /// The section where there is no edition.
    pub fn absent(context: &Context<'_>) -> Section {
        let of_rules = || context.answers.iter().filter(|answer| answer.role.judges_rules());
        let heading = match of_rules().map(|answer| &answer.status).max() {
            Some(Status::Fault) => "None: no change that was tried was shown to bring the game nearer to our bars.",
            Some(Status::Unjudged(_)) => "None: these games cannot be judged.",
            Some(Status::TooFew) => "None: no fault showed, but too few games were played to rule one out.",
            _ => "None is needed: no fault of the rules was found.",
        };
        Section::answer(QUESTION, heading, vec![])
    }

    /// In one or two sentences.
    pub fn summary(&self, context: &Context<'_>) -> String {
        let changes: Vec<String> = self.fixes.iter().map(|fix| fix.says[..1].to_lowercase() + &fix.says[1..]).collect();
        format!("Proposed edition: {}. {}", changes.join("; "), self.heading(context))
    }

    pub fn section(&self, context: &Context<'_>) -> Section {
        let changes: Vec<String> = self.fixes.iter().map(|fix| format!("{}.", fix.says)).collect();
        let mut blocks = vec![Block::Text(changes.join(" "))];
        let open = self.worst_answers(context).filter(|(_, one)| !one.is_cleared());
        let open: Vec<String> = open.map(|(size, answer)| still_open(size, answer)).collect();
        blocks.extend((!open.is_empty()).then(|| Block::Text(open.join(" "))));
        let chosen = self.own_size(context).iter().filter(|one| context.has_fault(one.check.topic));
        blocks.extend(choices(chosen).into_iter().map(Block::Text));
        blocks.extend([Block::Chart(self.chart(context)), Block::Table(self.before_and_after(context))]);
        blocks.extend([Block::Heading("What it costs".into()), Block::Text(self.costs(context))]);
        blocks.push(Block::Heading("Its rule text".into()));
        blocks.extend(change_blocks(&self.scenario.rule_changes(context.scenario, context.players())));
        blocks.push(Block::Table(self.by_size(context)));
        blocks.push(Block::Text(format!(
            "It is the best of {} tried. Strong players were {} At the other sizes they had a short training. \
             `{EDITION_STEM}.toml`, beside this page, holds it for any command; `evenodds rules` prints its whole rulebook.",
            counted(self.tried as u64, "edition"),
            training_words(&self.training)
        )));
        blocks.push(Block::Command(CommandLine::report(&self.scenario).to_string()));
        Section::answer(QUESTION, self.heading(context), blocks)
    }

    pub fn json(&self, context: &Context<'_>) -> Json {
        let [clears, leaves] = [true, false].map(|is_clear| {
            Vec::from_iter(self.checks(context).map(|check| check.topic).filter(|topic| self.clears(topic) == is_clear))
        });
        json!({
            "set": overrides_json(&overrides(&self.fixes)),
            "players": Vec::from_iter(self.answers.iter().map(|(size, _)| size)),
            "clears": clears,
            "leaves": leaves,
            "exploitability": self.training.exploitability.map(Estimate::rounded),
        })
    }

    /// `edition.toml`, then the files that it names.
    pub fn files(&self, context: &Context<'_>) -> Vec<(String, String)> {
        let mut files = self.scenario.to_toml(EDITION_STEM);
        files[0].1.insert_str(0, &format!("# {}\n", self.heading(context)));
        files
    }

    fn clears(&self, topic: &str) -> bool {
        self.worst(topic).is_none_or(|(_, answer)| answer.is_cleared())
    }

    /// The checks that it is meant to clear, and those that it fails at some size.
    fn checks(&self, context: &Context<'_>) -> impl Iterator<Item = &'static Check> {
        let fails =
            |topic| self.worst(topic).is_some_and(|(_, one)| matches!(one.status, Status::Fault | Status::Unjudged(_)));
        context.definition.checks_of_rules().filter(move |check| context.has_fault(check.topic) || fails(check.topic))
    }

    /// For each of those checks, with its number of players.
    fn worst_answers(&self, context: &Context<'_>) -> impl Iterator<Item = (usize, &Answer)> {
        self.checks(context).filter_map(|check| self.worst(check.topic))
    }

    fn heading(&self, context: &Context<'_>) -> String {
        let sizes: Vec<String> = self.answers.iter().map(|(size, _)| size.to_string()).collect();
        let players = format!(
            "casual and strong players, at {} of {}{}",
            if sizes.len() > 1 { "tables" } else { "a table" },
            listed(&sizes, "and"),
            self.proviso(context)
        );
        let count = counted(self.fixes.len() as u64, "change");
        let open = |is_fault: bool| {
            let worst = self.worst_answers(context);
            let open = worst.filter(|(_, one)| !one.is_cleared() && (one.status == Status::Fault) == is_fault);
            let name = |(size, one): (usize, &Answer)| format!("{} at a table of {size}", one.check.headline.label);
            listed(&Vec::from_iter(open.map(name)), "and")
        };
        match [open(true), open(false)] {
            [faults, _] if !faults.is_empty() => {
                format!(
                    "Nothing that was tried clears every finding. The nearest miss has {count}, and fails on {faults}."
                )
            }
            [_, doubts] if !doubts.is_empty() => {
                format!("With {count} no finding shows for {players}, but these games cannot vouch for {doubts}.")
            }
            _ if self.answers.iter().flat_map(|(_, answers)| answers).any(|one| one.status == Status::TooFew) => {
                format!(
                    "With {count}, every finding is cleared for {players}; but too few games were played to rule out new faults."
                )
            }
            _ => format!("With {count}, every finding is cleared for {players}."),
        }
    }

    /// In brackets, the figures that only a habit keeps within their bars; nothing if there are none.
    fn proviso(&self, context: &Context<'_>) -> String {
        let worst = self.worst_answers(context);
        let chosen = worst.filter(|(_, one)| one.status == Status::Chosen).filter_map(|(_, one)| {
            Some(format!("{}, only for {}", one.check.headline.label, one.otherwise.as_ref()?.source.name))
        });
        chosen.reduce(|all, next| format!("{all}; {next}")).map_or(String::new(), |all| format!(" ({all})"))
    }

    fn own_size(&self, context: &Context<'_>) -> &[Answer] {
        self.answers.iter().find(|(size, _)| *size == context.players()).map_or(&[], |(_, answers)| answers)
    }

    fn chart(&self, context: &Context<'_>) -> Chart {
        let size = |answers: &[Answer], check: &Check| {
            let asked = answers.iter().filter(|one| one.check.topic == check.topic && one.role.judges_rules());
            let asked: Vec<&Answer> = asked.collect();
            if asked.is_empty() {
                // The question no longer arises.
                return Estimate::exact(0.0);
            }
            let sizes = asked.iter().filter(|one| one.is_judged()).map(|one| one.measured.size_estimate());
            highest(sizes).map(|size| size.clamp(0.0, TALLEST))
        };
        let series =
            |name, answers, tone| Series::new(name, self.checks(context).map(|check| size(answers, check))).toned(tone);
        let series = vec![
            series("the rules now", &context.answers, Tone::Neutral),
            series("the edition", self.own_size(context), Tone::Good),
        ];
        let plot = Plot::bars(self.checks(context).map(|check| check.fault), series);
        let (x, y) = (Axis::plain("fault"), Axis::plain("times our bar, for whichever players fare worse"));
        let bar = Mark::Level { label: "our bar".into(), value: 1.0 };
        Chart::new("edition", "How large is each fault, before and after?", x, y, plot).marked(bar)
    }

    fn before_and_after(&self, context: &Context<'_>) -> Table {
        let names = [
            ("casual", "casual, now"),
            ("casual_edition", "edition"),
            ("strong", "strong, now"),
            ("strong_edition", "edition"),
        ];
        let columns = names.map(|(name, heading)| Column::number(name, heading).with_named_bounds());
        let cell = |answers: &[Answer], check: &Check, role: Role| {
            let answer =
                answers.iter().find(|one| one.check.topic == check.topic && one.role == role && one.is_judged());
            answer.map_or(Cell::Empty, |one| Cell::Measure(one.measured.figure, one.measured.unit))
        };
        let row = |check: &Check| {
            let sides = |role| [&context.answers, self.own_size(context)].map(|answers| cell(answers, check, role));
            [check.headline.caption().into()]
                .into_iter()
                .chain([Role::Casual, Role::Strong].into_iter().flat_map(sides))
                .collect()
        };
        let columns = [Column::named("figure")].into_iter().chain(columns).collect();
        Table::new("edition", "Before and after", columns).with_rows(self.checks(context).map(row))
    }

    fn by_size(&self, context: &Context<'_>) -> Table {
        let column = |(size, _): &(usize, _)| Column::plain(format!("players_{size}"), counted(*size as u64, "player"));
        let columns = [Column::named("figure")].into_iter().chain(self.answers.iter().map(column)).collect();
        let cell = |answers: &[Answer], check: &Check| {
            let Some(worst) = worst_of(answers, check.topic) else { return "does not arise".into() };
            let word = match (&worst.status, &worst.otherwise) {
                (Status::Unjudged(_), _) => return "cannot be judged".into(),
                (Status::Chosen, Some(other)) => &format!("clear for {}", other.source.name),
                (Status::Clear | Status::Chosen, _) => "clear",
                (Status::Close, _) => "too close to call",
                (Status::TooFew, _) => "too few games",
                (Status::Fault, _) => "a fault",
            };
            format!("{}: {word}", worst.figure().replace("percentage ", "")).into()
        };
        let row = |check: &Check| {
            let cells = self.answers.iter().map(|(_, answers)| cell(answers, check));
            [check.headline.caption().into()].into_iter().chain(cells).collect()
        };
        Table::new("edition_sizes", "The edition at each size, for whichever players fare worse", columns)
            .with_rows(self.checks(context).map(row))
    }

    fn costs(&self, context: &Context<'_>) -> String {
        let mut costs: Vec<String> = self.fixes.iter().filter_map(|fix| fix.loss).map(String::from).collect();
        let shown: Vec<&str> = self.checks(context).map(|check| check.headline.metric).collect();
        for (before, after) in [&context.casual, &context.strong].into_iter().zip(&self.kinds) {
            let is_news = |change: &_| relative_size(change) >= NOTICEABLE && !shown.contains(&change.name.as_str());
            let effect = context.definition.effect([before, after], is_news);
            costs.extend(effect.map(|effect| format!("Among {}, {effect}.", before.name)));
        }
        let was_clear = |now: &&Answer| {
            context.answer(now.check.topic, now.role).is_some_and(|before| before.status == Status::Clear)
        };
        let doubts = self.own_size(context).iter().filter(|now| now.status == Status::Close).filter(was_clear);
        costs.extend(doubts.map(|now| still_open(context.players(), now)));
        if costs.is_empty() {
            "No other headline figure clearly moves by a tenth or more.".into()
        } else {
            costs.join(" ")
        }
    }
}

fn still_open(size: usize, answer: &Answer) -> String {
    let (table, label) = (format!("At a table of {size}"), answer.check.headline.label);
    match &answer.status {
        Status::Unjudged(why) => format!("{table}, {label} cannot be judged: {why}."),
        _ => capitalised(&format!(
            "{table} {}, {label} is {}, {}.",
            answer.role.name(),
            answer.figure(),
            answer.standing()
        )),
    }
}
