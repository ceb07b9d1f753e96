//! The chapter on what safe play costs: it plots each strategy's game length against its chance to
//! finish the track alive.

use super::terms::{PASS_RATE, with_cautious_players};
use crate::report::prelude::*;

pub(super) struct Safety {
    /// Each strategy or level of risk that was tried: its label, and the results of a table at
    /// which everyone plays it.
    ways: Vec<(String, PlayedTable)>,
    /// The results when every player gathers points for the best odds before rolling. It is `None`
    /// if the scenario does not allow such players.
    careful: Option<PlayedTable>,
}

impl Chapter for Safety {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let casual = &survey.casual;
        let mut ways = Vec::new();
        for strategy in matchups::strategies(survey)? {
            let played = lab.play_variation(casual, survey.table_all_playing(&strategy)?)?;
            ways.push((strategy, played));
        }
        let key = format!("{}.risk", survey.cast.casual);
        // The loop above already played the casual and the `cautious` strategy, so the values of
        // their `risk` parameters are not played again.
        let played_risks = [key.as_str(), "cautious.risk"].map(|key| {
            ways.iter()
                .find_map(|(_, way)| way.table.value(key).as_f64())
        });
        for percent in distinct_risks(&casual.table) {
            let risk = percent as f64 / 100.0;
            if !played_risks.contains(&Some(risk))
                && let Some(table) = with_rules_if_allowed(&casual.table, [(key.as_str(), risk)])
            {
                ways.push((
                    format!("risk {percent}%"),
                    lab.play_variation(casual, table)?,
                ));
            }
        }
        Ok(Self {
            ways,
            careful: lab.play_variation_if_allowed(casual, with_cautious_players(&casual.table))?,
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
        let plot = Plot::Scatter(self.scatter_points());
        draft.chart(Chart::new(
            "safety",
            "How much longer does a safer game take?",
            x,
            y,
            plot,
        ));
        if let Some(careful) = &self.careful
            && let Some(passes) = survey.casual.change_to(careful, PASS_RATE)
            && let Some(length) = survey.casual.change_to(careful, LENGTH)
        {
            return format!(
                "If casual players wait for the best odds, {}, and {}.",
                passes.clause(),
                length.clause()
            );
        }
        cannot_judge_heading("many games of careful players were stopped")
    }
}

impl Safety {
    /// Makes the scatter plot's dots, one for each strategy. Strategies with equal length and pass
    /// rate share a dot, which is labelled with the first two of their names.
    fn scatter_points(&self) -> Vec<Point> {
        let mut dots: Vec<(Vec<&str>, Estimate, Estimate)> = Vec::new();
        for (label, played) in self
            .ways
            .iter()
            .filter(|(_, played)| played.meets(RequiredEndings::Endings))
        {
            let length = played.get(LENGTH.metric);
            let passes = played.get(PASS_RATE.metric);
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

/// Lists the values of a strategy's `risk` parameter, in per cent, that lead to different play: 0,
/// and the chance of failing a roll at each level of the odds. If the odds differ by square, those
/// of the last square are used.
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
