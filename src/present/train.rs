//! What a training found, as findings, tables, charts and JSON.

use serde_json::{Value as Json, json};

use super::command_line::{ADAPT_FLAG, BUDGET_FLAG, CommandLine, set_flags};
use super::parts::{findings, headed};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, Kind, Mark, Plot, Section, Series, Table};
use crate::error::Result;
use crate::experiment::train::{Challenger, ChallengerKind};
use crate::experiment::{Train, Trained};
use crate::model::Remark;
use crate::scenario::ParamRange;
use crate::stats::{Estimate, Unit};
use crate::text::{counted, listed_names};

pub(crate) const TRAINED_STEM: &str = "trained";
/// More lines than this cannot be told apart.
const MOST_LINES: usize = 6;
/// A challenger who gains more than this shows that the training fell short.
const LARGE_GAIN: f64 = 0.015;

pub(crate) fn train_document(trained: &Trained) -> Result<Document> {
    let (Trained { train, summary, .. }, learner) = (trained, &trained.train.learner);
    let (scenario, players) = (&train.scenario, counted(train.scenario.player_names().len() as u64, "player"));
    let aim = train.rival().map_or_else(|| "stable play".into(), |rival| format!("the best reply to {rival}"));
    let remarks = [trained.verdict(), trained.progress(), trained.assumption().map(|text| ("assumed", text))];
    let overview = Table::of_figures("overview", summary.metrics.iter().filter(|figure| !figure.name.contains('.')));
    let spread = format!(
        "These intervals are for this one training, and another seed may end at other values that play as well. With `{ADAPT_FLAG}`, \
         `run` trains several times and includes that spread."
    );
    let table = Section::new(
        if train.rivals.is_some() { "The table with it" } else { "A table of it" },
        vec![Block::Table(overview), Block::Text(spread)],
    );
    let sections = [Some(trained.parameters()), trained.challenger_section(), trained.learning(), Some(table)];
    let named = |values: &[f64]| -> Json {
        learner.ranges.iter().map(|range| &range.name).zip(values.iter().copied()).collect()
    };
    let before: Vec<f64> = learner.ranges.iter().map(|range| learner.value_before(range)).collect();
    Ok(Document {
        subtitle: format!(
            "{}; {aim} for {}, by {}{}; {}, seed {}",
            scenario.summary_with(&players),
            learner.strategy,
            learner.aim.name,
            if learner.aim.lower_is_better { " (lower is better)" } else { "" },
            counted(summary.games, "game"),
            scenario.seed
        ),
        findings: findings(remarks.into_iter().flatten(), CommandLine::train(train)),
        sections: sections.into_iter().flatten().collect(),
        fields: json!({
            "strategy": learner.strategy,
            "against": train.rival(),
            "by": learner.aim.name,
            "before": named(&before),
            "after": named(&trained.learned.values),
            "reply": trained.learned.reply.as_deref().map(named),
            "own_share": trained.own_share,
            "search": {"budget": train.budget, "generations": trained.learned.path.len().saturating_sub(1)},
        }),
        attachments: match summary.is_partial {
            true => Vec::new(),
            false => trained.scenario()?.strategy_files(&learner.strategy, TRAINED_STEM),
        },
        ..headed("train", scenario, summary)
    })
}

impl Train {
    fn rival(&self) -> Option<&str> {
        Some(&self.rivals.as_ref()?.players[0].name)
    }
}

impl Trained {
    fn verdict(&self) -> Option<Remark> {
        let (Train { learner, .. }, (metric, unit)) = (&self.train, self.train.verdict_metric());
        let (name, aim, estimate) = (&learner.strategy, &learner.aim.name, self.summary.metrics.get(metric));
        let (size, own) = (unit.value(&estimate), Unit::Rate.value(&self.own_share));
        let Some(best) = self.challengers.first() else {
            return Some((
                metric,
                "The training was interrupted. Its values so far have not been put to any challenger.".into(),
            ));
        };
        if let Some(rival) = self.train.rival() {
            let rate = Unit::Rate.value(&self.challenger(ChallengerKind::BestReply)?.rate);
            let noise = if estimate.excludes(0.0) { "" } else { ", which is within noise" };
            let text = format!(
                "At a table of `{rival}`, `{name}` with the new values has a `{aim}` of {rate}, where the table's own share is {own}: \
                 a gain of {size}{noise}."
            );
            return Some((metric, text));
        }
        let (challenger, rate) = (best.label(), Unit::Rate.value(&best.rate));
        let attack = match estimate.low {
            low if low > LARGE_GAIN => format!(
                "{challenger} has a `{aim}` of {rate} there, against the table's own {own}. So this is not stable play: try a larger \
                 `{BUDGET_FLAG}`, wider ranges or other rules in the strategy."
            ),
            low if low > 0.0 => format!(
                "the best challenger, {challenger}, has a `{aim}` of {rate} there, against the table's own {own}."
            ),
            _ => format!(
                "that is within noise, so no challenger clearly beats the table's own `{aim}` of {own}. One that was not tried might."
            ),
        };
        let [low, high] = [estimate.low, estimate.high].map(|end| unit.bare(end, unit.decimals(&estimate)));
        Some((
            metric,
            format!(
                "With the new values, a table of `{name}` can be exploited by at least {size} ({low} to {high}): {attack}"
            ),
        ))
    }

    /// How the values from before do at the same table.
    fn progress(&self) -> Option<Remark> {
        let (before, aim) = (self.challenger(ChallengerKind::Untrained)?, &self.train.learner.aim.name);
        let rate = Unit::Rate.value(&before.rate);
        (!self.learned.values.is_empty()).then(|| {
            ("training", format!("With its values from before, one player has a `{aim}` of {rate} at that table."))
        })
    }

    /// What the players do once the game is won.
    fn assumption(&self) -> Option<String> {
        let (learner, vocabulary) = (&self.train.learner, &self.train.scenario.schema().vocabulary);
        let aftermath = learner.aftermath()?;
        let programs = learner.afterwards(aftermath, &self.learned.values);
        let say = |&index: &usize| vocabulary.say_when(&vocabulary.decisions[index], &programs[index]);
        let (when, habits) = (&aftermath.when, aftermath.decisions.iter().map(say).collect::<Vec<_>>().join(", and "));
        let mut text = format!(
            "Winning does not decide what players do {when}, though that can halve or double the length. It is assumed that they {habits}."
        );
        let shared = listed_names(learner.read_afterwards(aftermath).iter().map(|range| &range.name), "and");
        if !shared.is_empty() {
            text += &format!(
                " Training moved {shared} for the game before that, and so changed this too: give that part of the strategy numbers of its own."
            );
        }
        Some(text)
    }

    fn parameters(&self) -> Section {
        let learner = &self.train.learner;
        let mut columns = vec![Column::named("parameter"), Column::named("range")];
        columns.extend(["before", "after"].map(|name| Column::of_kind(name, Kind::Number)));
        let row = |(range, after): (&ParamRange, f64)| -> Vec<Cell> {
            vec![
                range.name.as_str().into(),
                range.text.as_str().into(),
                learner.value_before(range).into(),
                after.into(),
            ]
        };
        let trained = || learner.ranges.iter().zip(self.learned.values.iter().copied());
        let held = learner.held.iter().map(|range| (range, learner.value_before(range)));
        let mut blocks =
            vec![Block::Table(Table::new("parameters", "", columns).with_rows(trained().chain(held).map(row)))];
        if !learner.held.is_empty() {
            let names = listed_names(learner.held.iter().map(|range| &range.name), "and");
            blocks.push(Block::Text(format!(
                "Left alone, since `{}` cannot depend on them under these rules: {names}.",
                learner.aim.name
            )));
        }
        let is_at_an_end =
            |&(range, value): &(&ParamRange, f64)| range.is_at_an_end(value, learner.value_before(range));
        let at_an_end = listed_names(trained().filter(is_at_an_end).map(|(range, _)| &range.name), "and");
        blocks.extend(
            (!at_an_end.is_empty())
                .then(|| Block::Text(format!("At an end of its range, so a wider one may do better: {at_an_end}."))),
        );
        blocks.extend((!self.learned.values.is_empty()).then(|| Block::Command(set_flags(&self.overrides()))));
        Section::new("Parameters", blocks)
    }

    fn challenger_section(&self) -> Option<Section> {
        let aim = &self.train.learner.aim.name;
        self.challengers.first()?;
        let columns = vec![
            Column::named("challenger"),
            Column::estimate("gain", "gain", Unit::RateChange),
            Column::rate("rate", aim),
        ];
        let row = |one: &Challenger| vec![one.name.as_str().into(), one.gain.into(), one.rate.into()];
        let table = Table::new("challengers", "", columns).with_rows(self.challengers.iter().map(row));
        let text = format!(
            "Each sits at that table in every seat in turn, for {} that no choice was made on.",
            counted(self.train.games, "game")
        );
        let plot = Plot::ranking(self.challengers.iter().map(|one| (&one.name, one.rate)));
        let chart = Chart::new("challengers", "Who beats the table?", Axis::rate(aim), Axis::plain("challenger"), plot);
        Some(Section::new(
            "Challengers",
            vec![Block::Text(text), Block::Table(table), Block::Chart(chart.marked(own_share(self.own_share.value)))],
        ))
    }

    fn learning(&self) -> Option<Section> {
        let (learner, generation) = (&self.train.learner, || Axis::plain("generation"));
        self.learned.path.get(1)?;
        let x = self.curve.iter().map(|(generation, _)| *generation as f64).collect();
        let plot = Plot::Lines { x, series: vec![Series::new("gain", self.curve.iter().map(|(_, gain)| *gain))] };
        let title = "How do each generation's values do at the final table?";
        let curve = Chart::new(
            "learning",
            title,
            generation(),
            Axis::new(format!("gain in {}", learner.aim.name), Unit::RateChange),
            plot,
        )
        .marked(own_share(0.0));

        let share = |index: usize, value: f64| learner.ranges[index].share(value);
        let moved = |&index: &usize| {
            (share(index, self.learned.values[index]) - share(index, self.learned.path[0][index])).abs()
        };
        let mut order: Vec<usize> = (0..learner.ranges.len()).collect();
        order.sort_by(|a, b| moved(b).total_cmp(&moved(a)));
        let line = |&index: &usize| {
            Series::new(
                &learner.ranges[index].name,
                self.learned.path.iter().map(|values| Estimate::exact(share(index, values[index]))),
            )
        };
        let plot = Plot::Lines {
            x: (0..self.learned.path.len()).map(|x| x as f64).collect(),
            series: order.iter().take(MOST_LINES).map(line).collect(),
        };
        let title = match &order[..] {
            [only] => format!("Does {} settle?", learner.ranges[*only].name),
            all if all.len() > MOST_LINES => "Do the parameters that moved most settle?".into(),
            _ => "Do the parameters settle?".into(),
        };
        let paths = Chart::new("parameters", title, generation(), Axis::rate("place in its range"), plot);
        let charts = (!self.curve.is_empty()).then_some(curve).into_iter().chain([paths]);
        Some(Section::new("Learning", charts.map(Block::Chart).collect()))
    }
}

fn own_share(value: f64) -> Mark {
    Mark::Level { label: "the table's own share".into(), value }
}

impl Challenger {
    fn label(&self) -> String {
        if self.kind == ChallengerKind::Bundled { format!("`{}`", self.name) } else { self.name.clone() }
    }
}
