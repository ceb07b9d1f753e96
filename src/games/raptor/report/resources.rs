//! The chapter on thresholds (the points needed for better odds) and on the map's resources: how
//! they affect the game's length and deaths, and where players' points come from.

use super::fixes::scaled_thresholds;
use super::reach::Reach;
use super::terms::{DEATHS, has_map_files, rules_of, threshold_keys};
use crate::games::raptor::map::Thing;
use crate::games::raptor::rules::Rules;
use crate::report::prelude::*;

/// Each row of the chapter's heat maps changes the points needed for better odds by one of these
/// percentages.
const THRESHOLD_STEPS: &[i64] = &[25, 0, -25, -50];
/// Each column of the chapter's heat maps changes the number of resources on the map by one of
/// these percentages.
const RESOURCE_STEPS: &[i64] = &[-50, 0, 50, 100];
const RESOURCE_KEYS: [&str; 2] = ["map.caches", "map.springs"];

pub(super) struct Resources {
    rules: Rules,
    grid: HeatGrid,
    reach: Reach,
    on_hidden_map: PlayedTable,
    on_known_map: PlayedTable,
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
            on_hidden_map: lab.play_variation(focus, table.with_set("map.known", false)?)?,
            on_known_map: lab.play_variation(focus, table.with_set("map.known", true)?)?,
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
        self.judge_known_map_claim(survey, draft);
        self.judge_shared_resources_claim(&survey.focus, draft);

        let now = grid.rows.current;
        let lowest = grid.rows.steps.len() - 1;
        let column = grid.columns.current;
        if grid.get(LENGTH, lowest, column).value.is_nan() {
            return cannot_judge_heading("with lower thresholds, many games were stopped");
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
    /// Reports on the game author's claim that a map should not be played twice. The author gives
    /// no reason, so we only say what changes when players know the map.
    fn judge_known_map_claim(&self, survey: &Survey, draft: &mut Draft) {
        let says = "The next game should not be on the same map";
        let Self {
            on_hidden_map,
            on_known_map,
            ..
        } = self;
        if !on_hidden_map.meets(RequiredEndings::SomeWinners)
            || !on_known_map.meets(RequiredEndings::SomeWinners)
        {
            return draft.claim(
                says,
                ClaimRuling::Untested,
                "Many games were stopped, or had no winner.",
            );
        }
        let effects = survey.describe_changes(on_hidden_map, on_known_map, |movement| {
            [LENGTH.metric, SEAT_GAP.metric].contains(&movement.quantity.metric)
        });
        let evidence = format!(
            "On a known map there is nothing to discover, which a simulation cannot put a price \
             on. As for balance, {}.",
            effects
                .as_deref()
                .unwrap_or("neither the length nor the seats clearly change")
        );
        draft.claim(says, ClaimRuling::Taste, evidence);
    }

    /// Judges the game author's claim that shared resources (springs) attract players. It holds if
    /// springs' share of all points gathered exceeds their share of the point-giving squares by 5
    /// percentage points or more.
    fn judge_shared_resources_claim(&self, focus: &PlayedTable, draft: &mut Draft) {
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
            return draft.claim(says, ClaimRuling::of(&[verdict]), evidence);
        };
        draft.claim(says, ClaimRuling::Untested, why_untested);
    }
}

fn scaled_resources(table: &Scenario, percent: i64) -> RuleChanges {
    RESOURCE_KEYS
        .map(|key| (key, (table.integer(key) * percent + 50) / 100))
        .into()
}

fn highest_threshold(table: &Scenario) -> String {
    threshold_keys(table)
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
