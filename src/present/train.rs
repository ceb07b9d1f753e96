//! What a training found, as findings, tables, charts and JSON.

use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::command_line::{ADAPT_FLAG, BUDGET_FLAG, CommandLine, set_flags};
use super::parts::{findings, start_document, to_json};
use super::side_by_side::Row;
use super::tables::{self, TablesJson};
use crate::document::{
    AnswerFile, Axis, Block, Chart, Column, Document, Kind, MainTable, Mark, Plot, Section, Series,
    Table,
};
use crate::error::Result;
use crate::experiment::train::{ChallengerKind, TableCheck, Trained};
use crate::model::Remark;
use crate::stats::Estimate;
use crate::study::Learner;
use crate::text::{counted, listed_names};

/// The chart of parameters over the generations draws at most this many lines, since more cannot be
/// told apart. We chose this value by judgement, and did not measure it.
const MOST_PARAMETERS_IN_CHART: usize = 6;
/// If a challenger's rate (such as its win rate) beats the trained players' by significantly more
/// than this, the result says that training fell short. We chose it by judgement, as three times
/// the margin of error at the default number of games.
const CHALLENGER_GAIN_TO_WARN_OF: f64 = 0.015;

#[derive(Serialize)]
struct TrainJson<'a> {
    strategy: &'a str,
    against: Option<&'a str>,
    by: &'a str,
    before: Map<String, Json>,
    after: Map<String, Json>,
    reply: Option<Map<String, Json>>,
    own_share: Estimate,
    search: TrainSearchJson,
    #[serde(flatten)]
    tables: Option<TablesJson<Row<'a>>>,
}

#[derive(Serialize)]
struct TrainSearchJson {
    budget: u64,
    generations: usize,
}

pub(crate) fn train_document(trained: &Trained) -> Result<Document> {
    let Trained {
        train,
        summary,
        learned,
        ..
    } = trained;
    let learner = train.learner();
    let study = &train.tables.study;
    let rows = tables::summary_rows(&train.tables);

    let mut remarks = vec![trained.gain_or_exploitability_remark()];
    remarks.extend(trained.untrained_remark());
    for (_, text) in &mut remarks {
        *text = tables::prefix_with_table_label(study, trained.shown, text);
    }
    remarks.extend(tables::verdict_remark(&train.tables));
    remarks.extend(trained.aftermath_remark());

    let mut sections = vec![trained.parameters_section()];
    if study.has_several_tables() {
        let mut headlines = vec![
            train
                .gain_or_exploitability_figure(Estimate::UNDEFINED)
                .name,
        ];
        headlines.extend(study.headline_metric_names());
        sections.push(tables::at_each_table(study, &rows, &headlines));
    }
    let mut details: Vec<Section> = trained
        .challengers_section()
        .into_iter()
        .chain(trained.learning_section())
        .collect();
    details.push(trained.trained_table_section());
    tables::add_table_label_to_headings(study, trained.shown, &mut details);
    sections.extend(details);

    let mut attachments = Vec::new();
    if !summary.is_partial {
        attachments = trained
            .scenario()?
            .strategy_files(&learner.strategy, AnswerFile::TRAINED.stem);
    }
    let fields = TrainJson {
        strategy: &learner.strategy,
        against: train.rival(),
        by: &learner.aim.name,
        before: param_values_by_name(learner, &learner.values_before()),
        after: param_values_by_name(learner, &learned.values),
        reply: trained
            .check_of_shown_table()
            .reply
            .as_ref()
            .map(|reply| param_values_by_name(learner, reply)),
        own_share: trained.check_of_shown_table().own_share,
        search: TrainSearchJson {
            budget: train.budget,
            generations: learned.path.len().saturating_sub(1),
        },
        tables: tables::tables_json(&train.tables, rows),
    };
    Ok(Document {
        subtitle: trained.subtitle(),
        findings: findings(remarks, CommandLine::train(&train.scenario, &train.request)),
        sections,
        fields: to_json(&fields),
        attachments,
        main_table: if study.has_several_tables() {
            MainTable::Named("across_metrics")
        } else {
            MainTable::Metrics
        },
        ..start_document("train", &train.scenario, summary)
    })
}

fn param_values_by_name(learner: &Learner, values: &[f64]) -> Map<String, Json> {
    learner
        .ranges
        .iter()
        .zip(values)
        .map(|(range, &value)| (range.name.clone(), value.into()))
        .collect()
}

impl Trained {
    /// The challengers' results at the one table that the document shows in detail.
    fn check_of_shown_table(&self) -> &TableCheck {
        &self.checks[self.shown]
    }

    fn subtitle(&self) -> String {
        let Learner { strategy, aim, .. } = self.train.learner();
        let study = &self.train.tables.study;
        let mut seats = counted(self.train.learner().players() as u64, "player");
        if study.has_several_tables() {
            seats = tables::tables_text(study);
        }
        let table = self.train.scenario.summary_with(&seats);
        let target = self.train.rival().map_or("stable play".into(), |rival| {
            format!("the best reply to {rival}")
        });
        let direction = if aim.lower_is_better {
            " (lower is better)"
        } else {
            ""
        };
        let games = counted(self.summary.games, "game");
        format!(
            "{table}; {target} for {strategy}, by {}{direction}; {games}, seed {}",
            aim.name, self.train.scenario.seed
        )
    }

    /// The headline sentence: how much the trained strategy gains over fixed rivals or, after
    /// self-play, how much the best challenger gains over the trained players.
    fn gain_or_exploitability_remark(&self) -> Remark {
        let topic = if self.train.rival().is_some() {
            "gain"
        } else {
            "exploitability"
        };
        let Some(reply) = self
            .check_of_shown_table()
            .challenger(ChallengerKind::BestReply)
        else {
            let text = "The training was interrupted. Its values so far have not been put to any \
                        challenger.";
            return (topic, text.into());
        };
        let Learner { strategy, aim, .. } = self.train.learner();
        let estimate = self
            .train
            .gain_or_exploitability(self.check_of_shown_table());
        let unit = self.train.gain_or_exploitability_figure(estimate).unit;
        let size = unit.format_value(&estimate);
        let own = aim
            .unit
            .format_value(&self.check_of_shown_table().own_share);
        let metric = &aim.name;
        if let Some(rival) = self.train.rival() {
            let rate = aim.unit.format_value(&reply.rate);
            let noise = if estimate.excludes(0.0) {
                ""
            } else {
                ", which is within noise"
            };
            let text = format!(
                "At a table of `{rival}`, `{strategy}` with the new values has a `{metric}` of \
                 {rate}, where the table's own share is {own}: a gain of {size}{noise}."
            );
            return (topic, text);
        }
        let best = &self.check_of_shown_table().challengers[0];
        let name = if best.kind == ChallengerKind::Bundled {
            format!("`{}`", best.name)
        } else {
            best.name.clone()
        };
        let result = format!(
            "has a `{metric}` of {} there, against the table's own {own}.",
            aim.unit.format_value(&best.rate)
        );
        let meaning = if unit.is_fraction() && estimate.low > CHALLENGER_GAIN_TO_WARN_OF {
            format!(
                "{name} {result} So this is not stable play: try a larger `{BUDGET_FLAG}`, wider \
                 ranges or other rules in the strategy."
            )
        } else if estimate.low > 0.0 {
            format!("the best challenger, {name}, {result}")
        } else {
            format!(
                "that is within noise, so no challenger clearly beats the table's own `{metric}` \
                 of {own}. One that was not tried might."
            )
        };
        let [low, high] = [estimate.low, estimate.high]
            .map(|end| unit.format_without_suffix(end, unit.decimals_to_show(&estimate)));
        let text = format!(
            "With the new values, a table of `{strategy}` can be exploited by at least {size} \
             ({low} to {high}): {meaning}"
        );
        (topic, text)
    }

    /// A sentence on how one player with the untrained parameter values does at the table shown.
    fn untrained_remark(&self) -> Option<Remark> {
        let aim = &self.train.learner().aim;
        let rate = aim.unit.format_value(
            &self
                .check_of_shown_table()
                .challenger(ChallengerKind::Untrained)?
                .rate,
        );
        let text = format!(
            "With its values from before, one player has a `{}` of {rate} at that table.",
            aim.name
        );
        (!self.learned.values.is_empty()).then_some(("training", text))
    }

    /// A sentence on what the players are assumed to do after the winner is known, which training
    /// for the win rate cannot decide. It is `None` if the game has no such phase or another metric
    /// is trained.
    fn aftermath_remark(&self) -> Option<Remark> {
        let learner = &self.train.learners[self.shown];
        let aftermath = learner.post_win_phase()?;
        let vocabulary = &self.train.scenario.schema().vocabulary;
        let programs = learner.aftermath_programs(aftermath, &self.learned.values);
        let mut habits = Vec::new();
        for &decision in aftermath.decisions.iter() {
            habits.push(vocabulary.say_when(&vocabulary.decisions[decision], &programs[decision]));
        }
        let mut text = format!(
            "Winning does not decide what players do {}, though that can halve or double the \
             length. It is assumed that they {}.",
            aftermath.when,
            habits.join(", and ")
        );
        let shared = listed_names(
            learner
                .read_in_aftermath(aftermath)
                .iter()
                .map(|range| &range.name),
            "and",
        );
        if !shared.is_empty() {
            text += &format!(
                " Training moved {shared} for the game before that, and so changed this too: give \
                 that part of the strategy numbers of its own."
            );
        }
        Some(("assumed", text))
    }

    fn parameters_section(&self) -> Section {
        let learner = self.train.learner();
        let mut columns = vec![Column::named("parameter"), Column::named("range")];
        columns.extend(["before", "after"].map(|name| Column::of_kind(name, Kind::Number)));
        let mut table = Table::new("parameters", "", columns);
        let mut at_an_end = Vec::new();
        for (param, range) in learner.ranges.iter().chain(&learner.held).enumerate() {
            let before = learner.value_before(range);
            let trained = self.learned.values.get(param).copied();
            let after = trained.unwrap_or(before);
            table.rows.push(vec![
                range.name.as_str().into(),
                range.text.as_str().into(),
                before.into(),
                after.into(),
            ]);
            if trained.is_some() && range.is_at_an_end(after, before) {
                at_an_end.push(&range.name);
            }
        }
        let mut blocks = vec![Block::Table(table)];
        if !learner.held.is_empty() {
            let aim = &learner.aim.name;
            let names = listed_names(learner.held.iter().map(|range| &range.name), "and");
            blocks.push(Block::Text(format!(
                "Left alone, since `{aim}` cannot depend on them under these rules: {names}."
            )));
        }
        if !at_an_end.is_empty() {
            let names = listed_names(at_an_end, "and");
            blocks.push(Block::Text(format!(
                "At an end of its range, so a wider one may do better: {names}."
            )));
        }
        if !self.learned.values.is_empty() {
            blocks.push(Block::Command(set_flags(&self.overrides())));
        }
        Section::new("Parameters", blocks)
    }

    fn challengers_section(&self) -> Option<Section> {
        let TableCheck {
            challengers,
            games,
            own_share,
            ..
        } = self.check_of_shown_table();
        challengers.first()?;
        let aim = &self.train.learner().aim;
        let columns = vec![
            Column::named("challenger"),
            Column::estimate("gain", "gain", aim.unit.difference_unit()),
            Column::estimate("rate", &aim.name, aim.unit),
        ];
        let rows = challengers
            .iter()
            .map(|one| vec![one.name.as_str().into(), one.gain.into(), one.rate.into()]);
        let table = Table::new("challengers", "", columns).with_rows(rows);
        let games = counted(*games, "game");
        let text = format!(
            "Each sits at that table in every seat in turn, for {games} that no choice was made \
             on."
        );
        let plot = Plot::ranking(challengers.iter().map(|one| (&one.name, one.rate)));
        let x = Axis::new(&aim.name, aim.unit);
        let chart = Chart::new(
            "challengers",
            "Who beats the table?",
            x,
            Axis::plain("challenger"),
            plot,
        );
        let chart = chart.marked(regular_player_baseline_mark(own_share.value));
        Some(Section::new(
            "Challengers",
            vec![Block::Text(text), Block::Table(table), Block::Chart(chart)],
        ))
    }

    fn learning_section(&self) -> Option<Section> {
        self.learned.path.get(1)?;
        let mut blocks = Vec::new();
        let curve = &self.check_of_shown_table().curve;
        if !curve.is_empty() {
            let aim = &self.train.learner().aim;
            let x = curve
                .iter()
                .map(|&(generation, _)| generation as f64)
                .collect();
            let plot = Plot::Lines {
                x,
                series: vec![Series::new("gain", curve.iter().map(|&(_, gain)| gain))],
            };
            let title = "How do each generation's values do at the final table?";
            let y = Axis::new(format!("gain in {}", aim.name), aim.unit.difference_unit());
            let chart = Chart::new("learning", title, Axis::plain("generation"), y, plot);
            blocks.push(Block::Chart(
                chart.marked(regular_player_baseline_mark(0.0)),
            ));
        }
        blocks.push(Block::Chart(self.parameters_by_generation_chart()));
        Some(Section::new("Learning", blocks))
    }

    /// A chart of the parameters' values over the generations, each as a fraction of its range. If
    /// there are many parameters, it shows those that training moved furthest.
    fn parameters_by_generation_chart(&self) -> Chart {
        let ranges = &self.train.learner().ranges;
        let path = &self.learned.path;
        let mut lines = Vec::new();
        for (param, range) in ranges.iter().enumerate() {
            let moved = (range.fraction_of_range(self.learned.values[param])
                - range.fraction_of_range(path[0][param]))
            .abs();
            let places = path
                .iter()
                .map(|values| Estimate::exact(range.fraction_of_range(values[param])));
            lines.push((moved, Series::new(&range.name, places)));
        }
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        let series = lines
            .into_iter()
            .take(MOST_PARAMETERS_IN_CHART)
            .map(|(_, line)| line)
            .collect();
        let plot = Plot::Lines {
            x: (0..path.len())
                .map(|generation| generation as f64)
                .collect(),
            series,
        };
        let title = match &ranges[..] {
            [only] => format!("Does {} settle?", only.name),
            all if all.len() > MOST_PARAMETERS_IN_CHART => {
                "Do the parameters that moved most settle?".into()
            }
            _ => "Do the parameters settle?".into(),
        };
        Chart::new(
            "parameters",
            title,
            Axis::plain("generation"),
            Axis::rate("place in its range"),
            plot,
        )
    }

    fn trained_table_section(&self) -> Section {
        let overall = self
            .summary
            .metrics
            .iter()
            .filter(|figure| !figure.name.contains('.'));
        let spread = format!(
            "These intervals are for this one training, and another seed may end at other values \
             that play as well. With `{ADAPT_FLAG}`, `run` trains several times and includes that \
             spread."
        );
        let heading = if self.train.rival().is_some() {
            "The table with it"
        } else {
            "A table of it"
        };
        Section::new(
            heading,
            vec![
                Block::Table(Table::of_figures("overview", overall)),
                Block::Text(spread),
            ],
        )
    }
}

fn regular_player_baseline_mark(value: f64) -> Mark {
    Mark::Level {
        label: "the table's own share".into(),
        value,
    }
}
