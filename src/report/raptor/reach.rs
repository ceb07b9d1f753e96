//! Can the thresholds be reached? Players who gather everything before they roll show the most that can be had.

use super::THRESHOLDS;
use crate::document::{Axis, Block, Chart, Plot, Series, Unit};
use crate::error::Result;
use crate::games::raptor::MapSketch;
use crate::report::claims::{Claim, Ruling};
use crate::report::fixes::{Fix, Lever};
use crate::report::guide::Headline;
use crate::report::questions::{Answer, Bar};
use crate::report::study::{Notes, Study, changed, whole};
use crate::report::words::{number, percent, round_percent, share};
use crate::scenario::Scenario;
use crate::stats::Estimate;

const CAUTIOUS: &str = "cautious";
const CLAIM: &str = "20 resource squares are enough";
/// A threshold that fewer of the thorough players reach is out of reach.
const FEW: f64 = 0.2;

struct Threshold {
    key: &'static str,
    points: i64,
    reached: Estimate,
}

/// How many players ended with each number of points.
struct Hauls {
    counts: Vec<u64>,
    games: u64,
}

pub(super) fn blocks(study: &Study<'_>, maps: &[MapSketch], notes: &mut Notes) -> Result<Vec<Block>> {
    let cautious = study.table_of(CAUTIOUS)?;
    let thorough = changed(&cautious, &[("cautious.risk", 0)]).unwrap_or_else(|| cautious.clone());
    let hauls = Hauls::of(study, &thorough)?;
    let threshold =
        |key| Threshold { key, points: whole(&thorough, key), reached: hauls.reaching(whole(&thorough, key)) };
    let thresholds: Vec<Threshold> =
        THRESHOLDS.into_iter().filter(|key| matters(&thorough, key)).map(threshold).collect();
    let Some(highest) = thresholds.iter().rev().max_by_key(|threshold| threshold.points) else {
        notes.claims.push(Claim::untested(CLAIM, "Under these rules, points buy no better odds."));
        return Ok(Vec::new());
    };
    notes.answers.push(answer(study, [thorough, cautious], highest, &hauls));
    notes.claims.push(claim(maps, highest));

    let plot = Plot::Bars {
        categories: thresholds.iter().map(|threshold| threshold.points.to_string()).collect(),
        series: vec![Series::new("players", thresholds.iter().map(|threshold| threshold.reached))],
    };
    let (x, y) = (Axis::plain("points that the threshold asks for"), Axis::new("players who get there", Unit::Rate));
    let text = "First, what the map can give at most. Here everyone searches all of it before taking any risk.";
    Ok(vec![Block::Text(text.into()), Block::Chart(Chart::new("reach", "Can each threshold be reached?", x, y, plot))])
}

/// Whether some square's odds depend on this threshold.
fn matters(table: &Scenario, key: &str) -> bool {
    let end = whole(table, "squares") + 1;
    let starts = [1, whole(table, "tier2.from").min(end), whole(table, "tier3.from").min(end), end];
    let index = THRESHOLDS.iter().position(|&other| other == key).unwrap_or(0);
    let odds = ["odds.base", "odds.better", "odds.best"].map(|key| whole(table, key));
    starts[index / 2] < starts[index / 2 + 1] && odds[index % 2] < odds[index % 2 + 1] && whole(table, key) > 0
}

fn answer(study: &Study<'_>, [thorough, cautious]: [Scenario; 2], highest: &Threshold, hauls: &Hauls) -> Answer {
    let Threshold { key, points, reached } = *highest;
    let who = match reached.value {
        0.0 => "Nobody reaches",
        ..0.02 => "Almost nobody reaches",
        _ => "Few players reach",
    };
    let within_reach = (1..points).rev().find(|&points| hauls.reaching(points).value >= 0.75).unwrap_or(0);
    let lowered =
        THRESHOLDS.into_iter().filter(|key| whole(&cautious, key) > within_reach).map(|key| (key, within_reach));
    let fix = Fix::new(format!("Ask for no more than {within_reach} points, which most players can gather"), lowered);
    let headline = Headline::new("death_rate", "the share of cautious players eaten", "");
    Answer {
        topic: "thresholds",
        headline: Headline::new("points", "the share of players who get there", ""),
        measured: reached,
        unit: Unit::Rate,
        bar: Bar::Below(FEW),
        text: format!(
            "{who} the threshold of {points} points (`{key}`): even players who search the whole map end with {} on average.",
            number(hauls.mean())
        ),
        command: study.run_command(&thorough, hauls.games),
        games: hauls.games,
        others: Vec::new(),
        lever: Some(Lever { table: cautious, headline, wants_less: true, fixes: vec![fix] }),
    }
}

fn claim(maps: &[MapSketch], highest: &Threshold) -> Claim {
    let resources = maps.iter().map(|map| map.count('*') + map.count('+')).sum::<usize>() as f64 / maps.len() as f64;
    let Threshold { points, reached, .. } = *highest;
    let ruling = match reached {
        Estimate { low, .. } if low > 0.9 => Ruling::Holds,
        Estimate { high, .. } if high < 0.5 => Ruling::Fails,
        Estimate { low, high, .. } if high - low < 0.2 => Ruling::Partly,
        _ => Ruling::Unclear,
    };
    // A poorer map that falls short, or a richer one that does not, says nothing about 20.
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
        return Claim { says: CLAIM, ruling: Ruling::Untested, evidence };
    }
    Claim { says: CLAIM, ruling, evidence }
}

impl Hauls {
    fn of(study: &Study<'_>, table: &Scenario) -> Result<Self> {
        let (columns, mut counts) = (study.seat_columns("points"), Vec::new());
        let games = study.lab.observe(table, 30_000, |_, rows| {
            for &points in columns.iter().flat_map(|&column| rows.column(column)) {
                counts.resize(counts.len().max(points as usize + 1), 0);
                counts[points as usize] += 1;
            }
        })?;
        Ok(Self { counts, games })
    }

    fn reaching(&self, points: i64) -> Estimate {
        share(self.counts.iter().skip(points as usize).sum(), self.counts.iter().sum(), self.games)
    }

    fn mean(&self) -> Estimate {
        let total: u64 = self.counts.iter().zip(0..).map(|(count, points)| count * points).sum();
        Estimate::exact(total as f64 / self.counts.iter().sum::<u64>() as f64)
    }
}
