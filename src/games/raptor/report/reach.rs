//! Can the thresholds be reached? Players who gather everything before they roll show the most that can be had.

use super::terms::{careful, thresholds};
use crate::report::prelude::*;

/// A threshold that fewer of the thorough players reach is out of reach.
const FEW: f64 = 0.2;
/// Most players get this share of the average haul.
const USUAL_HAUL: f64 = 0.85;

pub(super) fn metrics(table: &Scenario, points: &[usize]) -> Vec<Metric> {
    let metric = |&key: &&str| {
        let least = table.integer(key).max(1) as u32;
        let has_enough = |seat: usize| Signal::capped(points[seat], least) - Signal::capped(points[seat], least - 1);
        Metric::detail("reach", reach(key), Statistic::Rate(Ratio::per_player(0..points.len(), has_enough)))
    };
    // Counting costs time at every table, and only these players are asked.
    thresholds(table).iter().filter(|_| table.player_names()[0] == "cautious").map(metric).collect()
}

pub(super) fn measure(runner: &ReportRunner, kind: &PlayerKind, _: &str) -> Result<Option<Measured>> {
    let Some((key, points)) = highest(&kind.table).filter(|_| kind.role == Role::Casual) else { return Ok(None) };
    let Some(thorough) = thorough(runner, kind, &kind.table)? else { return Ok(None) };
    let (reached, haul) = (percent(thorough.get(&reach(key))), thorough.get("points"));
    let words = format!(
        "{reached} get the {} of `{key}`, and they end with {} on average",
        counted(points as u64, "point"),
        number(haul)
    );
    let most = (USUAL_HAUL * haul.value) as i64;
    let lowered = thresholds(&kind.table).iter().filter(|key| kind.table.integer(key) > most).map(|&key| (key, most));
    let says = format!("Ask for no more than {}, which most players can gather", counted(most as u64, "point"));
    let measured = Measured::of(&thorough, &reach(key), Threshold::Below(FEW), words);
    Ok(Some(Measured { fixes: Vec::from_iter((most > 1).then(|| Fix::new(says, lowered))), ..measured }))
}

pub(super) fn chart(runner: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    let (thresholds, thorough) = (in_use(&kinds[0].table), thorough(runner, kinds[0], &kinds[0].table)?);
    let reached =
        |(key, _): &(&str, i64)| thorough.as_ref().map_or(Estimate::UNDEFINED, |kind| kind.get_if_ended(&reach(key)));
    let series = Series::new("players", thresholds.iter().map(reached)).toned(Tone::Neutral);
    let plot = Plot::bars(thresholds.iter().map(|(_, points)| points), vec![series]);
    let (x, y) = (Axis::plain("points that the threshold asks for"), Axis::rate("players who get there"));
    Ok(Chart::new("reach", "Which thresholds does a search of the whole map reach?", x, y, plot))
}

pub(super) fn claim(context: &Context<'_>) -> Result<Claim> {
    let (says, table) = ("A map needs at least 20 resource squares", &context.casual.table);
    let Some((key, points)) = highest(table) else {
        return Ok(Claim::untested(says, "Under these rules, points buy no better odds."));
    };
    let mut reached = Vec::new();
    for [caches, springs] in [[15, 5], [8, 2]].into_iter().filter(|_| table.value("map.files").is_unset()) {
        let Some(table) = changed(table, [("map.caches", caches), ("map.springs", springs)]) else { continue };
        reached.extend(thorough(context.runner, &context.casual, &table)?.map(|kind| kind.get_if_ended(&reach(key))));
    }
    let [twenty, ten] = reached[..] else {
        return Ok(Claim::untested(says, "The number of resources on this map cannot be varied."));
    };
    let ruling = match ten {
        _ if (twenty.value + ten.value).is_nan() => return Ok(Claim::untested(says, "Many games were stopped.")),
        _ if twenty.high < 0.5 => {
            let why = format!(
                "Under these rules even 20 are too few: {} of players who search the whole map get the best odds.",
                percent(twenty)
            );
            return Ok(Claim::untested(says, why));
        }
        Estimate { high, .. } if high < 0.5 => Ruling::Holds,
        Estimate { low, .. } if low > 0.9 => Ruling::Fails,
        _ if ten.margin() < 0.1 => Ruling::Partly,
        _ => Ruling::Unclear,
    };
    let evidence = format!(
        "With 20 of them, {} of players who search the whole map get the {} that the best odds can ask for. With 10, {} do.",
        percent(twenty),
        counted(points as u64, "point"),
        percent(ten)
    );
    Ok(Claim { says, ruling, evidence })
}

/// The thresholds that some square's odds depend on, with their points.
pub(super) fn in_use(table: &Scenario) -> Vec<(&'static str, i64)> {
    let keys = thresholds(table).iter().enumerate().filter(|&(index, _)| matters(table, index));
    keys.map(|(_, &key)| (key, table.integer(key))).filter(|&(_, points)| points > 0).collect()
}

fn highest(table: &Scenario) -> Option<(&'static str, i64)> {
    in_use(table).into_iter().rev().max_by_key(|&(_, points)| points)
}

fn reach(key: &str) -> String {
    format!("reach.{key}")
}

fn thorough(runner: &ReportRunner, kind: &PlayerKind, table: &Scenario) -> Result<Option<PlayerKind>> {
    let Some(table) = careful(table).and_then(|table| changed(&table, [("cautious.risk", 0)])) else { return Ok(None) };
    Ok(Some(PlayerKind { name: "players who search the whole map", ..runner.sketch(kind, table)? }))
}

/// Whether some square's odds depend on the threshold at this index of [`thresholds`].
fn matters(table: &Scenario, index: usize) -> bool {
    let end = table.integer("squares") + 1;
    let from = |tier: usize| {
        if tier == 1 {
            1
        } else if tier > 4 {
            end
        } else {
            table.integer(&format!("tier{tier}.from")).min(end)
        }
    };
    let [lower, higher] = [0, 1].map(|step| table.value(["odds.base", "odds.better", "odds.best"][index % 2 + step]));
    let on =
        |odds: &RuleValue, square: i64| odds.as_i64().or_else(|| odds.as_list()?.get(square as usize - 1)?.as_i64());
    (from(index / 2 + 1)..from(index / 2 + 2)).any(|square| on(&lower, square) < on(&higher, square))
}
