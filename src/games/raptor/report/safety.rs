//! The chapter on what safety costs: the length of a game against the chance to pass.

use super::terms::{PASSES, careful};
use crate::report::prelude::*;

pub(super) struct Safety {
    /// Each way of playing has a label, and a table at which everyone plays that way.
    ways: Vec<(String, Played)>,
    /// The casual players' table, with everyone waiting for the best odds.
    careful: Option<Played>,
}

impl Chapter for Safety {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let casual = &survey.casual;
        let mut ways = Vec::new();
        for strategy in matchups::strategies(survey)? {
            let played = lab.vary(casual, survey.table_of(&strategy)?)?;
            ways.push((strategy, played));
        }
        let key = format!("{}.risk", survey.definition.casual);
        // The casual players' own risk, and the risk that makes them cautious, are played already.
        let played_risks = [key.as_str(), "cautious.risk"].map(|key| {
            ways.iter()
                .find_map(|(_, way)| way.table.value(key).as_f64())
        });
        for percent in distinct_risks(&casual.table) {
            let risk = percent as f64 / 100.0;
            if !played_risks.contains(&Some(risk))
                && let Some(table) = changed(&casual.table, [(key.as_str(), risk)])
            {
                ways.push((format!("risk {percent}%"), lab.vary(casual, table)?));
            }
        }
        Ok(Self {
            ways,
            careful: lab.vary_if_allowed(casual, careful(&casual.table))?,
        })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        draft.text(
            "Each dot is a table at which everyone plays alike. “Risk” is the highest chance of \
             being eaten at which a casual player rolls before the map is used up. The line joins \
             the best bargains: nothing tried is both quicker and safer. A table at which many \
             games were stopped is left out.",
        );
        let x = Axis::plain("length of a game, in rounds");
        let y = Axis::rate("players who pass");
        let plot = Plot::Scatter(self.points());
        draft.chart(Chart::new(
            "safety",
            "How much longer does a safer game take?",
            x,
            y,
            plot,
        ));
        if let Some(careful) = &self.careful
            && let Some(passes) = survey.casual.movement_to(careful, PASSES)
            && let Some(length) = survey.casual.movement_to(careful, LENGTH)
        {
            return format!(
                "If casual players wait for the best odds, {}, and {}.",
                passes.clause(),
                length.clause()
            );
        }
        unjudged("many games of careful players were stopped")
    }
}

impl Safety {
    /// Ways of playing that give the same figures share a dot, which names the first two of them.
    fn points(&self) -> Vec<Point> {
        let mut dots: Vec<(Vec<&str>, Estimate, Estimate)> = Vec::new();
        for (label, played) in self
            .ways
            .iter()
            .filter(|(_, played)| played.meets(Needs::Endings))
        {
            let length = played.get(LENGTH.metric);
            let passes = played.get(PASSES.metric);
            match dots
                .iter_mut()
                .find(|(_, x, y)| x.value == length.value && y.value == passes.value)
            {
                Some((labels, ..)) => labels.push(label),
                None => dots.push((vec![label], length, passes)),
            }
        }
        let mut points = Vec::new();
        for &(ref labels, x, y) in &dots {
            let as_good = dots
                .iter()
                .filter(|(_, length, passes)| length.value <= x.value && passes.value >= y.value);
            let label = labels[..labels.len().min(2)].join(", ");
            points.push(Point {
                label,
                x,
                y,
                on_frontier: as_good.count() == 1,
            });
        }
        points
    }
}

/// Lists the risks, in per cent, that lead to different play: none, and that of each level of the
/// odds. If the odds differ by square, those of the last square are used.
fn distinct_risks(table: &Scenario) -> Vec<i64> {
    let mut risks = vec![0];
    for key in ["odds.best", "odds.better", "odds.base"] {
        let odds = table.value(key);
        let on_last_square = odds.as_list().and_then(<[_]>::last).unwrap_or(&odds);
        risks.push(100 - on_last_square.as_i64().unwrap_or(0));
    }
    risks.dedup();
    risks
}
