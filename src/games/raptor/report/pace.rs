//! The chapter on how long a game lasts: who is still playing in each round, and what they do.

use super::terms::{ROUNDS_SPENT_WATCHING, with_concession_rule};
use crate::report::prelude::*;

/// The chart of who is still playing groups the rounds into at most this many steps along its x
/// axis, which is enough for a smooth curve.
const MAX_CHART_STEPS: usize = 40;
/// The chart label and colour for each way that a player's game can stand, indexed by the value of
/// the row's column `fate`.
const FATES: [(&str, Tone); 4] = [
    ("still playing", Tone::Neutral),
    ("passed", Tone::Good),
    ("eaten", Tone::Harm),
    ("conceded", Tone::Faint),
];

pub(super) struct TimeSpent {
    /// The results of the table for which the chapter charts who is still playing in each round.
    played: PlayedTable,
    rounds_per_step: usize,
    /// For each step of `rounds_per_step` rounds, the shares of players who by then are still
    /// playing, have passed, were eaten and have conceded.
    shares: Vec<[Estimate; 4]>,
    /// The results of the chapter's players when everyone concedes once one player has finished the
    /// track. It is `None` in a solo game, or if the rules already end the game then.
    conceding: Option<PlayedTable>,
}

impl Chapter for TimeSpent {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let focus = &survey.focus;
        let played = survey
            .players_missing_check("length")
            .unwrap_or(focus)
            .clone();
        let last_round = played.get("rounds.p99").value as usize;
        let rounds_per_step = last_round.div_ceil(MAX_CHART_STEPS).max(1);
        let (groups, deals) = lab.count_groups(&played.table, 1, |row_schema| {
            let fates = row_schema.seat_columns("fate");
            let turns = row_schema.seat_columns("turns");
            move |player: &PlayerRow<'_>| {
                let step = player
                    .get(turns[player.seat])
                    .div_ceil(rounds_per_step as u32);
                ([player.get(fates[player.seat]), step], 0)
            }
        })?;
        let players = deals * played.table.games_per_deal() * played.players() as u64;
        let mut counts = [players, 0, 0, 0];
        let mut shares = Vec::new();
        for step in 0..=last_round.div_ceil(rounds_per_step) {
            for group in groups.iter().filter(|group| group.keys[1] == step as f64) {
                counts[0] -= group.players;
                counts[group.keys[0] as usize] += group.players;
            }
            shares.push(counts.map(|count| share_of(count, players, deals)));
        }
        Ok(Self {
            played,
            rounds_per_step,
            shares,
            conceding: lab.play_variation_if_allowed(focus, with_concession_rule(&focus.table))?,
        })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let focus = &survey.focus;
        draft.topic_chart("length", self.fates_chart());
        for kind in survey.results_by_role() {
            draft.text(how_time_is_spent(kind));
        }
        if let Some(conceding) = &self.conceding {
            let effects = survey.describe_changes(focus, conceding, |_| true);
            draft.text(format!(
                "The rules let the others concede once someone has passed. If they all do so \
                 within a round, {}.",
                effects.as_deref().unwrap_or("nothing clearly changes")
            ));
        }
        draft.chart(length_chart(focus));
        length_heading(focus)
    }
}

fn how_time_is_spent(played: &PlayedTable) -> String {
    let idle = percent(played.get("roll_rate").negated().rescaled(1.0, 1.0));
    let mut text = format!(
        "{} spend {idle} of their turns without a roll on the track.",
        capitalised(played.name)
    );
    let first_pass = played.get("first_pass_round");
    if first_pass.value.is_finite() {
        text += &format!(
            " The first of them passes in round {}, on average.",
            number(first_pass)
        );
    }
    if played.players() > 1 {
        text += &format!(
            " Once eaten or past the end, a player watches for {}.",
            played.value_in_words(ROUNDS_SPENT_WATCHING)
        );
    }
    text
}

impl TimeSpent {
    fn fates_chart(&self) -> Chart {
        let mut series = Vec::new();
        for (fate, (name, tone)) in FATES.into_iter().enumerate() {
            if self.shares.iter().any(|shares| shares[fate].value > 0.0) {
                series.push(
                    Series::new(name, self.shares.iter().map(|shares| shares[fate])).toned(tone),
                );
            }
        }
        let rounds = (0..self.shares.len())
            .map(|step| (step * self.rounds_per_step) as f64)
            .collect();
        let y = Axis::rate(format!("share of {}", self.played.name));
        let plot = Plot::Stack { x: rounds, series };
        let chart = Chart::new(
            "fates",
            "Who is still playing, round by round?",
            Axis::plain("round"),
            y,
            plot,
        );
        chart.marked(Mark::At {
            label: "the average game ends".into(),
            x: self.played.get("rounds").value,
        })
    }
}
