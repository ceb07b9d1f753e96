//! What `tune` says when the goals cannot all be met: how far one must ease, and which range is in
//! the way.

use serde::Serialize;
use serde_json::Value as Json;

use super::command_line::{CommandLine, VARY_FLAG};
use super::parts::{findings, goal_mark, goal_metric_label, measured_value_cell, overrides_json};
use crate::document::{Axis, Block, Chart, Column, Finding, Mark, Plot, Point, Section, Table};
use crate::error::Result;
use crate::experiment::tune::{Candidate, Tuned};
use crate::model::without_rounding_error;
use crate::scenario::Goal;
use crate::stats::{JudgedGoal, Verdict};
use crate::study::overrides_text;
use crate::text::listed;

/// An eased goal has at most this many decimals, as a designer would write it.
const MOST_DECIMALS_IN_GOAL: usize = 2;

#[derive(Serialize)]
pub(super) struct TradeOffJson<'a> {
    conflict: Option<[&'a str; 2]>,
    ease: Vec<EasingJson<'a>>,
    pressed: Vec<String>,
}

#[derive(Serialize)]
struct EasingJson<'a> {
    goal: &'a str,
    to: String,
    set: Json,
}

/// A goal that is eased so far that `candidate` meets it, as it does all the others.
struct Easing<'a> {
    goal: usize,
    eased: String,
    candidate: &'a Candidate,
}

impl Tuned {
    /// Whether the final check has been played, and has not shown the goals to be met.
    fn falls_short(&self) -> bool {
        self.verdict() != Verdict::Met && self.has_answer()
    }

    pub(super) fn trade_off_findings(&self) -> Result<Vec<Finding>> {
        let goals = &self.tune.scenario.goals;
        let mut all = Vec::new();
        let easings = self.easings();
        for easing in &easings {
            let mut others = Vec::from_iter(goals.iter().map(|goal| format!("`{}`", goal.text)));
            others.remove(easing.goal);
            let mut text = format!(
                "Ease `{}` to `{}`, and {} meets it",
                goals[easing.goal].text,
                easing.eased,
                self.change_text(easing.candidate)
            );
            if !others.is_empty() {
                text += &format!(" as well as {}", listed(&others, "and"));
            }
            let mut eased_goals = goals.clone();
            eased_goals[easing.goal] = Goal::parse(&easing.eased)?;
            all.extend(findings(
                [("ease", text + ".")],
                self.run_of(easing.candidate, &eased_goals)?,
            ));
        }
        for (goal, keeper) in self.trade_off.keepers.iter().enumerate() {
            let is_given_up = self.summary.goals[goal].verdict != Verdict::Met;
            if let Some(keeper) = keeper
                .as_ref()
                .filter(|_| is_given_up && self.falls_short())
                && goals.len() > 1
            {
                let text = self.given_up_text(goal, keeper);
                all.extend(findings([("given_up", text)], self.run_of(keeper, goals)?));
            }
        }
        let pressed = self.pressed_ranges();
        if let Some(best) = self.best.as_ref().filter(|_| !pressed.is_empty()) {
            let ranges = Vec::from_iter(pressed.iter().map(|range| format!("`{range}`")));
            let text = format!(
                "The nearest presses against the end of {}. A wider `{VARY_FLAG}` may come nearer.",
                listed(&ranges, "and")
            );
            all.extend(findings([("range", text)], self.run_of(best, goals)?));
        }
        Ok(all)
    }

    fn easings(&self) -> Vec<Easing<'_>> {
        let mut easings = Vec::new();
        for (goal, candidate) in self.trade_off.easings.iter().enumerate() {
            let Some(candidate) = candidate.as_ref().filter(|_| self.falls_short()) else {
                continue;
            };
            let eased = eased_goal(&self.tune.scenario.goals[goal], &candidate.goals[goal]);
            easings.extend(eased.map(|eased| Easing {
                goal,
                eased,
                candidate,
            }));
        }
        easings
    }

    /// Says that a goal which the nearest miss gives up can be met, and at what price.
    fn given_up_text(&self, goal: usize, keeper: &Candidate) -> String {
        let goals = &self.tune.scenario.goals;
        let mut prices = Vec::new();
        for (other, judged) in goals.iter().zip(&keeper.goals) {
            if judged.verdict != Verdict::Met {
                let value = judged.unit.format_value(&judged.estimate);
                prices.push(format!("`{}` at {value}", goal_metric_label(other)));
            }
        }
        let verb = match self.summary.goals[goal].verdict {
            Verdict::Missed => "gives",
            _ => "may give",
        };
        let mut text = format!(
            "The nearest {verb} up `{}`, which {} meets",
            goals[goal].text,
            self.change_text(keeper)
        );
        if !prices.is_empty() {
            text += &format!(", with {}", listed(&prices, "and"));
        }
        text + "."
    }

    /// Each range at whose end the best change stands, unless the key's own limit is there too.
    fn pressed_ranges(&self) -> Vec<String> {
        let mut ranges = Vec::new();
        let Some(best) = self.best.as_ref().filter(|_| self.falls_short()) else {
            return ranges;
        };
        for (key, offset) in self.tune.space.keys_at_an_end(&best.offsets) {
            let rule = self.tune.scenario.schema().rule_set_by(key.values.key());
            let limits = rule.map_or([None; 2], |rule| rule.domain.limits());
            if !limits.contains(&key.override_at(offset).number()) {
                ranges.push(key.values.to_string());
            }
        }
        ranges
    }

    /// The chart of the two goals that conflict most.
    pub(super) fn trade_off_section(&self) -> Option<Section> {
        let [first, second] = self.trade_off.conflict.filter(|_| self.falls_short())?;
        let goals = &self.tune.scenario.goals;
        let mut columns = vec![Column::plain("set", "change")];
        for name in [first, second].map(|goal| goal_metric_label(&goals[goal])) {
            columns.push(Column::number(&name, &name).with_named_bounds());
        }
        let mut table = Table::new("trade_off", "", columns);
        let mut points = Vec::new();
        for (candidate, on_frontier) in &self.trade_off.points {
            points.push(Point {
                label: self.point_label(candidate, [first, second]),
                x: candidate.goals[first].estimate,
                y: candidate.goals[second].estimate,
                on_frontier: *on_frontier,
            });
            let change = overrides_text(&self.tune.space.overrides(&candidate.offsets));
            let mut row = vec![change.into()];
            row.extend([first, second].map(|goal| measured_value_cell(&candidate.goals[goal])));
            table.rows.push(row);
        }
        let [x, y] = [first, second].map(|goal| {
            Axis::new(
                goal_metric_label(&goals[goal]),
                self.summary.goals[goal].unit,
            )
        });
        let title = format!("What does {} cost in {}?", x.label, y.label);
        let mut chart = Chart::new("trade_off", title, x, y, Plot::Scatter(points));
        chart.marks.push(goal_mark(&goals[second]));
        for bound in [goals[first].low, goals[first].high] {
            chart.marks.push(Mark::At {
                label: format!("goal: {}", goals[first].text),
                x: bound,
            });
        }
        let text = format!(
            "`{}` and `{}` conflict most: among the changes that were played, those that come \
             nearest to one miss the other.",
            goals[first].text, goals[second].text
        );
        Some(Section::new(
            "The trade-off",
            vec![Block::Text(text), Block::Data(table), Block::Chart(chart)],
        ))
    }

    /// Only the nearest miss, and the best candidate that meets each goal of `pair`, get a label.
    fn point_label(&self, candidate: &Candidate, pair: [usize; 2]) -> String {
        let is_it = |other: &Option<Candidate>| {
            other
                .as_ref()
                .is_some_and(|other| other.offsets == candidate.offsets)
        };
        if is_it(&self.best) {
            return "the nearest miss".into();
        }
        let met = pair
            .into_iter()
            .find(|&goal| is_it(&self.trade_off.keepers[goal]));
        met.map_or(String::new(), |goal| {
            format!("meets {}", self.tune.scenario.goals[goal].text)
        })
    }

    pub(super) fn trade_off_json(&self) -> Option<TradeOffJson<'_>> {
        let goals = &self.tune.scenario.goals;
        let mut ease = Vec::new();
        for easing in self.easings() {
            ease.push(EasingJson {
                goal: &goals[easing.goal].text,
                set: overrides_json(&self.tune.space.overrides(&easing.candidate.offsets)),
                to: easing.eased,
            });
        }
        let conflict = self.trade_off.conflict;
        self.falls_short().then(|| TradeOffJson {
            conflict: conflict.map(|pair| pair.map(|goal| goals[goal].text.as_str())),
            ease,
            pressed: self.pressed_ranges(),
        })
    }

    fn change_text(&self, candidate: &Candidate) -> String {
        match &self.tune.space.overrides(&candidate.offsets)[..] {
            [] => "the game as it is".into(),
            change => format!("`{}`", overrides_text(change)),
        }
    }

    fn run_of(&self, candidate: &Candidate, goals: &[Goal]) -> Result<CommandLine> {
        let change = self.tune.space.overrides(&candidate.offsets);
        let changed = self.tune.scenario.with_all(&change)?;
        Ok(CommandLine::run(&changed, goals, self.checked_games()))
    }
}

/// The text of `goal` with the bound that `judged` misses moved so far that fresh games should meet
/// it. It is `None` if the goal is met, or has no number to move.
fn eased_goal(goal: &Goal, judged: &JudgedGoal) -> Option<String> {
    /// The new bound is this many margins of error from the figure: one for the interval of the
    /// fresh games, and the rest for the luck of both those and the search's.
    const MARGINS: f64 = 2.5;
    let value = judged.estimate.value;
    let room = MARGINS * judged.estimate.margin();
    if judged.verdict == Verdict::Met
        || goal.minus.is_some()
        || goal.is_on_rules()
        || !(value + room).is_finite()
    {
        return None;
    }
    let unit = judged.unit;
    let decimals = unit
        .decimals_to_show(&judged.estimate)
        .min(MOST_DECIMALS_IN_GOAL);
    let scale = unit.display_factor() * 10_f64.powi(decimals as i32);
    let low = goal
        .low
        .min(((value - judged.leeway.down - room) * scale).floor() / scale);
    let high = goal
        .high
        .max(((value + judged.leeway.up + room) * scale).ceil() / scale);
    let [low_text, high_text] = [low, high].map(|bound| {
        let number = without_rounding_error(bound * unit.display_factor());
        format!("{number}{}", if unit.is_fraction() { "%" } else { "" })
    });
    let metric = &goal.metric;
    let or_equal = if goal.strict && room > 0.0 { "" } else { "=" };
    Some(match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("{metric} in {low_text}..{high_text}"),
        (true, false) => format!("{metric} >{or_equal} {low_text}"),
        (false, _) => format!("{metric} <{or_equal} {high_text}"),
    })
}
