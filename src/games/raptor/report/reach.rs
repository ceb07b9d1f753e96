//! Asks whether the thresholds can be reached. Players who search the whole map before they roll
//! show the most points that can be had.

use super::terms::{careful, has_map_files, thresholds};
use crate::report::prelude::*;

/// This is the share of thorough players who reach the highest threshold.
const REACH: NamedQuantity =
    NamedQuantity::rate("reach", "share of players who can get the best odds");

pub(super) const CHECK: Check = Check {
    topic: "thresholds",
    question: "Is a threshold out of nearly every player's reach?",
    fault: "A threshold is out of reach",
    area: Area::Danger,
    quantity: REACH,
    goal: Goal::at_least,
    bar: |played| (played.role == Role::Casual).then_some(0.2),
    words: |thorough| {
        let (key, points) = highest_threshold(&thorough.table).unwrap_or_default();
        format!(
            "{} get the {} of `{key}`, and they end with {} on average",
            thorough.says(REACH),
            counted(points as u64, "point"),
            number(thorough.get("points"))
        )
    },
    experiment: |lab, played| play_thorough(lab, played, &played.table),
    ..LONG_GAME
};

/// Defines, for each threshold, the share of players who reach it. `points` has each seat's column.
pub(super) fn metrics(table: &Scenario, points: &[usize]) -> Vec<Metric> {
    let mut metrics = Vec::new();
    // Counting costs time at every table, and only thorough players are asked.
    if table.player_names()[0] == "cautious" {
        for key in thresholds(table) {
            let least = table.integer(key).max(1) as u32;
            let has_enough = Ratio::per_player(0..points.len(), |seat| {
                Signal::capped(points[seat], least) - Signal::capped(points[seat], least - 1)
            });
            metrics.push(own_metric(&metric_of(key), Statistic::Rate(has_enough)));
        }
    }
    metrics
}

/// What thorough players reach on the scenario's map, and on maps with other numbers of resources.
pub(super) struct Reach {
    /// Players who search the scenario's whole map. This is `None` if points buy no better odds.
    thorough: Option<Played>,
    /// The share who reach the highest threshold with 20 resources, and the share with 10. It is
    /// empty if the resources cannot be varied.
    by_resources: Vec<Estimate>,
}

impl Reach {
    pub fn measure(lab: &Lab, casual: &Played) -> Result<Self> {
        let mut by_resources = Vec::new();
        for (caches, springs) in [(15, 5), (8, 2)] {
            if !has_map_files(&casual.table)
                && let Some(table) = changed(
                    &casual.table,
                    [("map.caches", caches), ("map.springs", springs)],
                )
                && let Some(thorough) = play_thorough(lab, casual, &table)?
            {
                by_resources.push(thorough.get_if_ended(REACH.metric));
            }
        }
        Ok(Self {
            thorough: play_thorough(lab, casual, &casual.table)?,
            by_resources,
        })
    }

    /// Adds the chart of the thresholds, and rules on the author's claim about resources.
    pub fn write(&self, draft: &mut Draft) {
        let says = "A map needs at least 20 resource squares";
        let Some(thorough) = &self.thorough else {
            return draft.claim(
                says,
                Ruling::Untested,
                "Under these rules, points buy no better odds.",
            );
        };
        draft.topic_chart(CHECK.topic, chart(thorough));
        let [twenty, ten] = self.by_resources[..] else {
            return draft.claim(
                says,
                Ruling::Untested,
                "The number of resources on this map cannot be varied.",
            );
        };
        if twenty.value.is_nan() || ten.value.is_nan() {
            return draft.claim(says, Ruling::Untested, "Many games were stopped.");
        }
        if twenty.high < 0.5 {
            let why = format!(
                "Under these rules even 20 are too few: {} of players who search the whole map \
                 get the best odds.",
                percent(twenty)
            );
            return draft.claim(says, Ruling::Untested, why);
        }
        let ruling = match ten {
            _ if ten.high < 0.5 => Ruling::Holds,
            _ if ten.low > 0.9 => Ruling::Fails,
            _ if ten.margin() < 0.1 => Ruling::Partly,
            _ => Ruling::Unclear,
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

fn chart(thorough: &Played) -> Chart {
    let thresholds = thresholds_in_use(&thorough.table);
    let reached = thresholds
        .iter()
        .map(|(key, _)| thorough.get_if_ended(&metric_of(key)));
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

/// Plays `table` with players who search the whole map. Returns `None` if no threshold is in use.
fn play_thorough(lab: &Lab, players: &Played, table: &Scenario) -> Result<Option<Played>> {
    let Some((key, _)) = highest_threshold(table) else {
        return Ok(None);
    };
    let table = careful(table).and_then(|table| changed(&table, [("cautious.risk", 0)]));
    let Some(played) = lab.vary_if_allowed(players, table)? else {
        return Ok(None);
    };
    Ok(Some(
        played
            .with_figure(REACH.metric, played.get(&metric_of(key)))
            .named("players who search the whole map"),
    ))
}

fn metric_of(threshold: &str) -> String {
    format!("reach.{threshold}")
}

fn highest_threshold(table: &Scenario) -> Option<(&'static str, i64)> {
    thresholds_in_use(table)
        .into_iter()
        .rev()
        .max_by_key(|&(_, points)| points)
}

/// Lists the thresholds that buy better odds on some square, with the points that each asks for.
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
    for (index, &key) in thresholds(table).iter().enumerate() {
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
