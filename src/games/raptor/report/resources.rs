//! The chapter on thresholds and resources: what they do to the length and to deaths, and where the
//! points come from.

use super::fixes::scaled_thresholds;
use super::reach::Reach;
use super::terms::{DEATHS, has_map_files, rules_of, thresholds};
use crate::games::raptor::map::Thing;
use crate::games::raptor::rules::Rules;
use crate::report::prelude::*;

/// The rows of the grid add these percentages to the scenario's thresholds.
const THRESHOLD_STEPS: &[i64] = &[25, 0, -25, -50];
/// The columns of the grid add these percentages to the scenario's resources.
const RESOURCE_STEPS: &[i64] = &[-50, 0, 50, 100];
const RESOURCE_KEYS: [&str; 2] = ["map.caches", "map.springs"];

pub(super) struct Resources {
    rules: Rules,
    grid: HeatGrid,
    reach: Reach,
    on_hidden_map: Played,
    on_known_map: Played,
}

impl Chapter for Resources {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let focus = &survey.focus;
        let table = &focus.table;
        let rows = GridAxis::new(
            "highest threshold",
            table,
            THRESHOLD_STEPS,
            |added| scaled_thresholds(table, 100 + added),
            highest_threshold,
        );
        let columns = GridAxis::new(
            "resource squares",
            table,
            RESOURCE_STEPS,
            |added| scaled_resources(table, 100 + added),
            resource_count,
        );
        Ok(Self {
            rules: rules_of(table)?,
            grid: HeatGrid::play(lab, focus, rows, columns)?,
            reach: Reach::measure(lab, &survey.casual)?,
            on_hidden_map: lab.vary(focus, table.with_set("map.known", false)?)?,
            on_known_map: lab.vary(focus, table.with_set("map.known", true)?)?,
        })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let grid = &self.grid;
        self.reach.write(draft);
        let mut text = "In the grids all the thresholds move together, in proportion, and so do \
                        both kinds of resource. The outlined cell is the game as it is now. \
                        Strategies are held fixed, and a cell is blank if many of its games were \
                        stopped."
            .to_owned();
        if has_map_files(&survey.focus.table) {
            text += " Your map fixes its resources, so only the thresholds move.";
        }
        draft.text(text);
        draft.chart(grid.chart(
            "thresholds",
            "How do thresholds and resources change the length?",
            LENGTH,
        ));
        draft.chart(
            grid.chart(
                "thresholds",
                "How do thresholds and resources change the deaths?",
                DEATHS,
            )
            .of_harm(),
        );
        self.rule_on_known_map(survey, draft);
        self.rule_on_springs(&survey.focus, draft);

        let now = grid.rows.current;
        let lowest = grid.rows.steps.len() - 1;
        let column = grid.columns.current;
        if grid.get(LENGTH, lowest, column).value.is_nan() {
            return unjudged("with lower thresholds, many games were stopped");
        }
        if now == lowest {
            return "The thresholds are already as low as they go.".into();
        }
        format!(
            "With thresholds up to {} instead of {}, a game goes from {} to {}, and the eaten \
             from {} to {}.",
            grid.rows.steps[lowest],
            grid.rows.steps[now],
            LENGTH.in_full(grid.get(LENGTH, now, column)),
            number(grid.get(LENGTH, lowest, column)),
            percent(grid.get(DEATHS, now, column)),
            percent(grid.get(DEATHS, lowest, column))
        )
    }
}

impl Resources {
    /// The author gives no reason for this claim, so the figures can only say what changes.
    fn rule_on_known_map(&self, survey: &Survey, draft: &mut Draft) {
        let says = "The next game should not be on the same map";
        let Self {
            on_hidden_map,
            on_known_map,
            ..
        } = self;
        if !on_hidden_map.meets(Needs::SomeWinners) || !on_known_map.meets(Needs::SomeWinners) {
            return draft.claim(
                says,
                Ruling::Untested,
                "Many games were stopped, or had no winner.",
            );
        }
        let effects = survey.effects(on_hidden_map, on_known_map, |movement| {
            [LENGTH.metric, SEAT_GAP.metric].contains(&movement.quantity.metric)
        });
        let evidence = format!(
            "On a known map there is nothing to discover, which a simulation cannot put a price \
             on. As for balance, {}.",
            effects
                .as_deref()
                .unwrap_or("neither the length nor the seats clearly change")
        );
        draft.claim(says, Ruling::Taste, evidence);
    }

    /// The claim holds if springs supply at least 5 points in 100 more than their share of squares.
    fn rule_on_springs(&self, focus: &Played, draft: &mut Draft) {
        let says = "Shared resources draw the players";
        let rules = &self.rules;
        let maps = rules.sample_maps();
        let [springs, caches, sites] = [Thing::Spring, Thing::Cache, Thing::Site]
            .map(|thing| maps.iter().map(|map| map.count(thing)).sum::<usize>() as f64);
        let supplied = focus.get("springs");
        let why_untested = if springs == 0.0 {
            "The map has none."
        } else if focus.players() == 1 {
            "There is only one player."
        } else if rules.track.escape_cost > 0 || rules.start_points.iter().any(|&points| points > 0)
        {
            "Under these rules the points that players hold are not those that they gathered."
        } else if supplied.value.is_nan() {
            "These players gather no points."
        } else {
            let share_of_squares = springs / (springs + caches + sites);
            let evidence = format!(
                "They are {} of the places that can give a point, and supply {} of all the points \
                 that players gather. That shows their pull on players who head for the nearest \
                 point; it is a count, not an experiment.",
                whole_percent(share_of_squares),
                percent(supplied)
            );
            let verdict = Verdict::of_effect(supplied.rescaled(1.0, -share_of_squares), 0.05, 1);
            return draft.claim(says, Ruling::of(&[verdict]), evidence);
        };
        draft.claim(says, Ruling::Untested, why_untested);
    }
}

fn scaled_resources(table: &Scenario, percent: i64) -> Changes {
    RESOURCE_KEYS
        .map(|key| (key, (table.integer(key) * percent + 50) / 100))
        .into()
}

fn highest_threshold(table: &Scenario) -> String {
    thresholds(table)
        .iter()
        .map(|key| table.integer(key))
        .max()
        .unwrap_or(0)
        .to_string()
}

fn resource_count(table: &Scenario) -> String {
    if has_map_files(table) {
        return "as on your map".into();
    }
    RESOURCE_KEYS
        .iter()
        .map(|key| table.integer(key))
        .sum::<i64>()
        .to_string()
}
