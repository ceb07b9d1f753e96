//! Asks whether players can gather enough points to reach the thresholds, which are the point
//! totals that earn better odds. It plays "thorough" players, who search the whole map before they
//! roll and so gather the most points.

use super::terms::{has_map_files, threshold_keys, with_cautious_players};
use crate::report::prelude::*;

/// Among players who search the whole map, the share who gather enough points for the highest
/// threshold of better odds.
const TOP_THRESHOLD_REACH_RATE: NamedQuantity =
    NamedQuantity::rate("reach", "share of players who can get the best odds");

pub(super) const CHECK: Check = Check {
    topic: "thresholds",
    title: "Thresholds",
    question: "Is a threshold out of nearly every player's reach?",
    fault: "A threshold is out of reach",
    area: BalanceArea::Danger,
    quantity: TOP_THRESHOLD_REACH_RATE,
    goal: Goal::at_least,
    bar: |played| (played.role == Role::Casual).then_some(0.2),
    words: |thorough, _| {
        let (key, points) = highest_threshold(&thorough.table).unwrap_or_default();
        format!(
            "{} get the {} of `{key}`, and they end with {} on average",
            thorough.value_in_words(TOP_THRESHOLD_REACH_RATE),
            counted(points as u64, "point"),
            number(thorough.get("points"))
        )
    },
    experiment: |lab, played| play_thorough(lab, played, &played.table),
    ..LONG_GAME_CHECK
};

/// Defines one metric for each threshold of better odds: the share of players who end with at least
/// that many points. `points` holds each seat's column of points in a row.
pub(super) fn metrics(table: &Scenario, points: &[usize]) -> Vec<Metric> {
    let mut metrics = Vec::new();
    // Counting these metrics takes time, and they are read only for players who search the whole
    // map, who use the `cautious` strategy.
    if table.player_names()[0] == "cautious" {
        for key in threshold_keys(table) {
            let least = table.integer(key).max(1) as u32;
            let has_enough = Ratio::per_player(0..points.len(), |seat| {
                Signal::capped(points[seat], least) - Signal::capped(points[seat], least - 1)
            });
            let rate = Statistic::Rate(has_enough);
            if highest_threshold(table).is_some_and(|(highest, _)| highest == *key) {
                metrics.push(report_only_metric(
                    TOP_THRESHOLD_REACH_RATE.metric,
                    rate.clone(),
                ));
            }
            metrics.push(report_only_metric(&reach_metric_name(key), rate));
        }
    }
    metrics
}

/// How often players who search the whole map gather enough points for better odds, both on the
/// scenario's map and on maps with other numbers of resources.
pub(super) struct Reach {
    /// The results of players who search the scenario's whole map. This is `None` if no number of
    /// points earns better odds under these rules.
    thorough: Option<PlayedTable>,
    /// The share of players who gather enough points for the best odds, on a map with 20 resources
    /// and then on one with 10. The list is empty if the resources cannot be varied.
    by_resources: Vec<Estimate>,
}

impl Reach {
    pub fn measure(lab: &Lab, casual: &PlayedTable) -> Result<Self> {
        let mut by_resources = Vec::new();
        for (caches, springs) in [(15, 5), (8, 2)] {
            if !has_map_files(&casual.table)
                && let Some(table) = with_rules_if_allowed(
                    &casual.table,
                    [("map.caches", caches), ("map.springs", springs)],
                )
                && let Some(thorough) = play_thorough(lab, casual, &table)?
            {
                by_resources.push(thorough.get_if_ended(TOP_THRESHOLD_REACH_RATE.metric));
            }
        }
        Ok(Self {
            thorough: play_thorough(lab, casual, &casual.table)?,
            by_resources,
        })
    }

    /// Adds a chart of how many players gather the points for each level of odds, and judges the
    /// game author's claim that a map needs 20 resources.
    pub fn write(&self, draft: &mut Draft) {
        let says = "A map needs at least 20 resource squares";
        let Some(thorough) = &self.thorough else {
            return draft.claim(
                says,
                ClaimRuling::Untested,
                "Under these rules, points buy no better odds.",
            );
        };
        draft.topic_chart(CHECK.topic, chart(thorough));
        let [twenty, ten] = self.by_resources[..] else {
            return draft.claim(
                says,
                ClaimRuling::Untested,
                "The number of resources on this map cannot be varied.",
            );
        };
        if twenty.value.is_nan() || ten.value.is_nan() {
            return draft.claim(says, ClaimRuling::Untested, "Many games were stopped.");
        }
        if twenty.high < 0.5 {
            let why = format!(
                "Under these rules even 20 are too few: {} of players who search the whole map \
                 get the best odds.",
                percent(twenty)
            );
            return draft.claim(says, ClaimRuling::Untested, why);
        }
        let ruling = match ten {
            _ if ten.high < 0.5 => ClaimRuling::Holds,
            _ if ten.low > 0.9 => ClaimRuling::Fails,
            _ if ten.margin() < 0.1 => ClaimRuling::Partly,
            _ => ClaimRuling::Unclear,
        };
        let (_, points) = highest_threshold(&thorough.table).unwrap_or_default();
        let evidence = format!(
            "With 20 of them, {} of players who search the whole map get the {} that the best \
             odds can ask for. With 10, {} do.",
            percent(twenty),
            counted(points as u64, "point"),
            percent(ten)
        );
        draft.claim(says, ruling, evidence);
    }
}

fn chart(thorough: &PlayedTable) -> Chart {
    let thresholds = thresholds_in_use(&thorough.table);
    let reached = thresholds
        .iter()
        .map(|(key, _)| thorough.get_if_ended(&reach_metric_name(key)));
    let series = Series::new("players", reached).toned(Tone::Neutral);
    let plot = Plot::bars(thresholds.iter().map(|(_, points)| points), vec![series]);
    let x = Axis::plain("points that the threshold asks for");
    let y = Axis::rate("players who get there");
    Chart::new(
        "reach",
        "Which thresholds does a search of the whole map reach?",
        x,
        y,
        plot,
    )
}

/// Plays `table` with players who search the whole map. Returns `None` if no number of points earns
/// better odds, or if the rules do not allow such players.
fn play_thorough(
    lab: &Lab,
    players: &PlayedTable,
    table: &Scenario,
) -> Result<Option<PlayedTable>> {
    if highest_threshold(table).is_none() {
        return Ok(None);
    }
    let table = with_cautious_players(table)
        .and_then(|table| with_rules_if_allowed(&table, [("cautious.risk", 0)]));
    let Some(played) = lab.play_variation_if_allowed(players, table)? else {
        return Ok(None);
    };
    Ok(Some(played.named("players who search the whole map")))
}

fn reach_metric_name(threshold: &str) -> String {
    format!("reach.{threshold}")
}

fn highest_threshold(table: &Scenario) -> Option<(&'static str, i64)> {
    thresholds_in_use(table)
        .into_iter()
        .rev()
        .max_by_key(|&(_, points)| points)
}

/// Lists the rule keys whose number of points earns better odds on at least one square of the
/// track, each with that number of points.
fn thresholds_in_use(table: &Scenario) -> Vec<(&'static str, i64)> {
    let end = table.integer("squares") + 1;
    let tier_starts = [
        1,
        table.integer("tier2.from"),
        table.integer("tier3.from"),
        table.integer("tier4.from"),
        end,
    ];
    let odds = ["odds.base", "odds.better", "odds.best"].map(|key| table.value(key));
    let mut in_use = Vec::new();
    for (index, &key) in threshold_keys(table).iter().enumerate() {
        let tier = index / 2;
        let level = index % 2;
        let mut squares = tier_starts[tier]..tier_starts[tier + 1].min(end);
        if table.integer(key) > 0
            && squares
                .any(|square| odds_on(&odds[level], square) < odds_on(&odds[level + 1], square))
        {
            in_use.push((key, table.integer(key)));
        }
    }
    in_use
}

fn odds_on(odds: &RuleValue, square: i64) -> Option<i64> {
    odds.as_i64()
        .or_else(|| odds.as_list()?.get(square as usize - 1)?.as_i64())
}
