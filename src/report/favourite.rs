//! Measures how much the set-up decides, by playing each of many deals many times.

use super::chapter::Draft;
use super::check::{Area, Check};
use super::common::{SEATS, wins_chart};
use super::lab::Lab;
use super::played::{Needs, Played, SampleSize, is_mixed};
use super::quantity::NamedQuantity;
use super::survey::Survey;
use super::words::exact_percent;
use crate::document::Plot;
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::present::CommandLine;
use crate::stats::{Estimate, highest};

/// We let the set-up take a player this far from a fair share towards a sure win. With four players
/// that is half of the wins.
const LARGEST_HEAD_START: f64 = 1.0 / 3.0;
const RANKS: [&str; MAX_PLAYERS] = ["favourite", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];
const FAVOURITE_WINS: NamedQuantity = NamedQuantity::rate("favourite", "favourite's share of wins");

pub(crate) const CHECK: Check = Check {
    topic: "set_up",
    question: "Does the set-up's favourite win too often?",
    fault: "Much is decided at set-up",
    area: Area::SetUp,
    quantity: FAVOURITE_WINS,
    bar: |played| {
        let fair = played
            .fair_shares(1.0)
            .filter(|_| !is_mixed(&played.table))?;
        Some(fair + (1.0 - fair) * LARGEST_HEAD_START)
    },
    words: |played| {
        format!(
            "the player whom the set-up favours wins {} of games, where a fair share is {}",
            played.says(FAVOURITE_WINS),
            exact_percent(played.fair_share())
        )
    },
    experiment: |lab, played| {
        Ok(Some(played.with_figure(
            FAVOURITE_WINS.metric,
            chances(lab, played)?[0],
        )))
    },
    // No other command plays one deal many times.
    command: |_, scenario| CommandLine::report(scenario),
    ..SEATS
};

/// For each kind of player, the chances of the favourite, of the second favourite and so on.
pub(crate) struct Favourites(Vec<(Played, Vec<Estimate>)>);

impl Favourites {
    /// A table of different players is left out, since its favourite may just be its best player.
    pub fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut kinds = Vec::new();
        for kind in survey.kinds_for(CHECK.topic) {
            if kind.has_rivals() && !is_mixed(&kind.table) {
                kinds.push((kind.clone(), chances(lab, kind)?));
            }
        }
        Ok(Self(kinds))
    }

    /// Adds the method, a chart of every rank's chance, and a chart that compares advantages.
    /// `advantage` names one of the game's own, and `wins_with_it` says how often its holder wins.
    pub fn write(&self, draft: &mut Draft, advantage: &str, wins_with_it: fn(&Played) -> Estimate) {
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
            by_advantage.push(kind.series([
                highest(kind.seat_rates()),
                wins_with_it(kind),
                chances[0],
            ]));
        }

        let plot = Plot::bars(&RANKS[..first.players()], by_rank);
        let x = "the players, by their prospects at set-up";
        let chart = wins_chart("favourite", "How often does the favourite win?", x, plot);
        draft.chart(chart.marked(first.fair_mark()));

        let plot = Plot::bars(
            ["the best seat", advantage, "the best set-up, all told"],
            by_advantage,
        );
        let chart = wins_chart(
            "causes",
            "What is each advantage worth?",
            "a player who has",
            plot,
        );
        draft.topic_chart(CHECK.topic, chart.marked(first.fair_mark()));
    }
}

fn chances(lab: &Lab, played: &Played) -> Result<Vec<Estimate>> {
    if !played.meets(Needs::MostWon) {
        return Ok(vec![Estimate::UNDEFINED; played.players()]);
    }
    let size = if played.size == SampleSize::Full {
        SampleSize::Half
    } else {
        played.size
    };
    lab.chances_by_rank(played, size)
}
