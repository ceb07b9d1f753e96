//! Can the thresholds be reached? Players who gather everything before they roll show the most that can be had.

use serde_json::Value as Json;

use super::terms::thresholds;
use crate::games::raptor::map::{Map, Thing};
use crate::report::prelude::*;
use crate::stats::Grouped;

const CAUTIOUS: &str = "cautious";
const CLAIM: &str = "20 resource squares are enough";
/// A threshold that fewer of the thorough players reach is out of reach.
const FEW: f64 = 0.2;

/// How many players ended with each number of points.
struct Hauls {
    by_points: Grouped,
    deals: u64,
    games: u64,
    /// Plays those games again.
    command: String,
    mean: Estimate,
}

pub(super) fn blocks(context: &Context<'_>, maps: &[Map], notes: &mut Notes) -> Result<Vec<Block>> {
    let cautious = context.table_of(CAUTIOUS)?;
    let thorough = changed(&cautious, [("cautious.risk", 0)]).unwrap_or_else(|| cautious.clone());
    let hauls = Hauls::of(context, &thorough)?;
    let keys = thresholds(&thorough)
        .iter()
        .enumerate()
        .filter(|&(index, key)| thorough.integer(key) > 0 && matters(&thorough, index));
    let thresholds: Vec<(&str, i64)> = keys.map(|(_, &key)| (key, thorough.integer(key))).collect();
    let Some(&highest) = thresholds.iter().rev().max_by_key(|(_, points)| points) else {
        notes.claims.push(Claim::untested(CLAIM, "Under these rules, points buy no better odds."));
        return Ok(Vec::new());
    };
    notes.answers.push(answer(cautious, highest, &hauls));
    notes.claims.push(claim(maps, highest.1, &hauls));

    let points = || thresholds.iter().map(|&(_, points)| points);
    let plot = Plot::bars(points(), vec![Series::new("players", points().map(|points| hauls.reaching(points)))]);
    let (x, y) = (Axis::plain("points that the threshold asks for"), Axis::rate("players who get there"));
    let text = "First, what the map can give at most. Here everyone searches all of it before taking any risk.";
    Ok(vec![Block::Text(text.into()), Block::Chart(Chart::new("reach", "Can each threshold be reached?", x, y, plot))])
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
    let on = |odds: &Json, square: i64| odds.as_i64().or(odds[square as usize - 1].as_i64());
    (from(index / 2 + 1)..from(index / 2 + 2)).any(|square| on(&lower, square) < on(&higher, square))
}

fn answer(cautious: Scenario, (key, points): (&str, i64), hauls: &Hauls) -> Answer {
    let reached = hauls.reaching(points);
    let who = match reached.value {
        0.0 => "Nobody reaches",
        ..0.02 => "Almost nobody reaches",
        _ => "Few players reach",
    };
    let within_reach = (1..points).rev().find(|&points| hauls.reaching(points).value >= 0.75).unwrap_or(0);
    let lowered =
        thresholds(&cautious).iter().filter(|key| cautious.integer(key) > within_reach).map(|&key| (key, within_reach));
    let fix = Fix::new(format!("Ask for no more than {within_reach} points, which most players can gather"), lowered);
    let headline = Headline::new("death_rate", "the share of cautious players eaten", "");
    let target = Some(FixTarget { table: cautious, headline, wants_less: true, fixes: vec![fix] });
    let headline = Headline::new("points", "the share of players who get there", "");
    let fault = format!("{who} the threshold of {points} points (`{key}`)");
    let check = Check::new("thresholds", headline, Threshold::Below(FEW), &fault);
    let figures = format!("even players who search the whole map end with {} on average", number(hauls.mean));
    Answer { target, ..check.measured(reached, Unit::Rate, figures, hauls.command.clone(), hauls.games) }
}

fn claim(maps: &[Map], points: i64, hauls: &Hauls) -> Claim {
    let resources = maps.iter().map(|map| map.count(Thing::Cache) + map.count(Thing::Spring)).sum::<usize>() as f64
        / maps.len() as f64;
    let reached = hauls.reaching(points);
    let mut ruling = match reached {
        Estimate { low, .. } if low > 0.9 => Ruling::Holds,
        Estimate { high, .. } if high < 0.5 => Ruling::Fails,
        Estimate { low, high, .. } if high - low < 0.2 => Ruling::Partly,
        _ => Ruling::Unclear,
    };
    // The claim is about 20 squares, so neither a failure with fewer nor a success with more tests it.
    let is_beside_the_point = if ruling == Ruling::Holds { resources > 20.0 } else { resources < 20.0 };
    let mut evidence = format!(
        "With {} resource squares and everyone searching the whole map, {} of players get the {points} points that \
         the best odds can ask for. We call it enough from {}.",
        resources.round(),
        percent(reached),
        round_percent(0.9)
    );
    if is_beside_the_point {
        evidence += " That says nothing of a map with 20.";
        ruling = Ruling::Untested;
    }
    Claim { says: CLAIM, ruling, evidence }
}

impl Hauls {
    fn of(context: &Context<'_>, table: &Scenario) -> Result<Self> {
        let (by_points, deals) = context.runner.group(table, 30_000, ["points"], |player, seats| {
            let [points] = seats[player.seat];
            ([points], points)
        })?;
        let (games, mean) = (deals * table.games_per_deal(), by_points.overall[0].mean(deals));
        Ok(Self { by_points, deals, games, command: context.run_command(table, games), mean })
    }

    fn reaching(&self, points: i64) -> Estimate {
        let enough = self.by_points.groups.iter().filter(|group| group.keys[0] >= points as f64);
        share_of(enough.map(|group| group.sums[0].n as u64).sum(), self.by_points.overall[0].n as u64, self.deals)
    }
}
