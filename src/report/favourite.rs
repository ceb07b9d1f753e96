//! Measures how much the set-up decides, by playing each of many deals many times.

use super::chapter::Draft;
use super::check::{BalanceArea, Check};
use super::common::{SEAT_FAIRNESS_CHECK, wins_chart};
use super::lab::Lab;
use super::played::{PlayedTable, RequiredEndings, SampleSize, has_mixed_strategies};
use super::quantity::NamedQuantity;
use super::survey::Survey;
use super::words::exact_percent;
use crate::document::Plot;
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::present::CommandLine;
use crate::stats::{Estimate, estimate_of_highest};

/// Sets the limit on how often a deal's favourite (its likeliest winner) may win: a fair share,
/// plus this fraction of the distance from there to 100%. With four players the limit is 50%.
const MAX_FAVOURITE_ADVANTAGE: f64 = 1.0 / 3.0;
const RANK_LABELS: [&str; MAX_PLAYERS] =
    ["favourite", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];
const FAVOURITE_WINS: NamedQuantity = NamedQuantity::rate("favourite", "favourite's share of wins");

pub(crate) const CHECK: Check = Check {
    topic: "set_up",
    title: "Luck of the set-up",
    question: "Does the set-up's favourite win too often?",
    fault: "Much is decided at set-up",
    area: BalanceArea::SetUp,
    quantity: FAVOURITE_WINS,
    bar: |played| {
        let fair = played
            .fair_share_times(1.0)
            .filter(|_| !has_mixed_strategies(&played.table))?;
        Some(fair + (1.0 - fair) * MAX_FAVOURITE_ADVANTAGE)
    },
    words: |played, _| {
        format!(
            "the player whom the set-up favours wins {} of games, where a fair share is {}",
            played.value_in_words(FAVOURITE_WINS),
            exact_percent(played.fair_share())
        )
    },
    experiment: |lab, played| {
        Ok(Some(played.with_figure(
            FAVOURITE_WINS.metric,
            win_rates_by_prospect(lab, played)?[0],
        )))
    },
    // Only the `report` command plays one deal many times, so only it can reproduce this figure.
    command: |_, scenario| CommandLine::report(scenario),
    is_searchable: false,
    ..SEAT_FAIRNESS_CHECK
};

/// For each kind of player (casual, strong or the user's own), the win rate of a deal's likeliest
/// winner, of its second likeliest, and so on.
pub(crate) struct FavouriteWinRates(Vec<(PlayedTable, Vec<Estimate>)>);

impl FavouriteWinRates {
    /// Measures how often a deal's likeliest winner wins, for each kind of player. A table of mixed
    /// strategies is left out, since its likeliest winner may just be its best player.
    pub fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut kinds = Vec::new();
        for kind in survey.results_by_role_for_check(CHECK.topic) {
            if kind.has_rivals() && !has_mixed_strategies(&kind.table) {
                kinds.push((kind.clone(), win_rates_by_prospect(lab, kind)?));
            }
        }
        Ok(Self(kinds))
    }

    /// Adds a paragraph on the method, a chart of win rates from a deal's likeliest winner to its
    /// least likely, and a chart that compares advantages. `advantages` names those that are
    /// particular to the game, and `wins_with` gives the win rate of the holder of each.
    pub fn write(
        &self,
        draft: &mut Draft,
        advantages: &[impl AsRef<str>],
        wins_with: impl Fn(&PlayedTable) -> Vec<Estimate>,
    ) {
        let Some((first, _)) = self.0.first() else {
            return;
        };
        draft.text(
            "We dealt many set-ups and played each many times, with everyone playing alike. A \
             favourite looks too strong in the games that picked it, and too weak in others, \
             since some picks are wrong. The interval reaches from one measurement to the other.",
        );
        let mut by_rank = Vec::new();
        let mut by_advantage = Vec::new();
        for (kind, chances) in &self.0 {
            by_rank.push(kind.series(chances.clone()));
            let best_seat = estimate_of_highest(kind.seat_rates());
            by_advantage
                .push(kind.series([vec![best_seat], wins_with(kind), vec![chances[0]]].concat()));
        }

        let plot = Plot::bars(&RANK_LABELS[..first.players()], by_rank);
        let x = "the players, by their prospects at set-up";
        let chart = wins_chart("favourite", "How often does the favourite win?", x, plot);
        draft.chart(chart.marked(first.fair_mark()));

        let mut labels = vec!["the best seat"];
        labels.extend(advantages.iter().map(AsRef::as_ref));
        labels.push("the best set-up, all told");
        let plot = Plot::bars(labels, by_advantage);
        let chart = wins_chart(
            "causes",
            "What is each advantage worth?",
            "a player who has",
            plot,
        );
        draft.topic_chart(CHECK.topic, chart.marked(first.fair_mark()));
    }
}

fn win_rates_by_prospect(lab: &Lab, played: &PlayedTable) -> Result<Vec<Estimate>> {
    if !played.meets(RequiredEndings::MostWon) {
        return Ok(vec![Estimate::UNDEFINED; played.players()]);
    }
    let size = if played.size == SampleSize::Full {
        SampleSize::Half
    } else {
        played.size
    };
    lab.chances_by_rank(played, size)
}
