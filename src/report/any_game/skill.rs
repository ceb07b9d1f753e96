//! The chapter on how strong the players are, and how much skill counts.

use super::checks::has_decisions;
use crate::experiment::learn::{Newcomer, seat_newcomers};
use crate::model::{Player, SEARCHER};
use crate::report::choices::random_newcomer;
use crate::report::lab::USUAL_GAMES;
use crate::report::prelude::*;

/// The searcher runs about this many play-outs of a quick game in all, which takes two cores a few
/// seconds.
const PLAY_OUT_BUDGET: f64 = 2e6;
/// With fewer games than this the searcher's result would be mostly noise, so it does not play.
const FEWEST_SEARCHER_GAMES: u64 = 150;

pub(super) struct Skill {
    /// One player of each other kind among strong ones. It is empty without decisions.
    newcomers: Vec<Newcomer>,
    search: Search,
}

enum Search {
    /// The strong player is not the learner, or there are no decisions.
    NoLearner,
    Hidden,
    TooSlow,
    Played(Newcomer, u64),
}

impl Chapter for Skill {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let strong = &survey.strong;
        let mut newcomers = Vec::new();
        if !has_decisions(strong) {
            let search = Search::NoLearner;
            return Ok(Self { newcomers, search });
        }
        let mut others = vec![Player {
            name: "a casual player".into(),
            ..survey.casual.table.resolve()?.table.players.remove(0)
        }];
        others.extend(strong.table.plain_bundled_players()?);
        others.retain(|player| {
            !["random", &survey.cast.casual, &survey.cast.strong].contains(&&*player.name)
        });
        let games = lab.games_at(&strong.table, SampleSize::Full)?;
        let table = strong.table.resolve()?.table;
        newcomers = seat_newcomers(&table, &others, strong.table.seed, games, &lab.runner)?;
        newcomers.push(random_newcomer(lab, strong)?);
        let search = Search::measure(lab, survey)?;
        Ok(Self { newcomers, search })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let [casual, .., random] = &self.newcomers[..] else {
            return "The game has no decisions, so luck alone decides it.".into();
        };
        let mut newcomers = self.newcomers.clone();
        if let Search::Played(searcher, _) = &self.search {
            newcomers.insert(0, searcher.clone());
        }
        draft.text(
            "In the table, one player of each kind takes every seat in turn among strong players.",
        );
        draft.table(crate::present::newcomers_table(&newcomers));
        draft.text(self.search.sentences());
        if matches!(&self.search, Search::Played(searcher, _) if searcher.gain.low > 0.0) {
            draft.notes.push(self.search.sentences());
        }
        format!(
            "Among strong players, who win {} each, a casual one wins {} and one who chooses at \
             random {}.",
            whole_percent(survey.strong.mean_win_rate()),
            percent(casual.win_rate),
            percent(random.win_rate)
        )
    }
}

impl Search {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let strong = &survey.strong.table;
        if survey.training.trained.learned.is_none() {
            return Ok(Self::NoLearner);
        }
        if !strong.schema().vocabulary.has_playouts {
            return Ok(Self::Hidden);
        }
        let searchers = strong.all_playing(SEARCHER)?;
        let playouts = searchers.integer(&format!("{SEARCHER}.playouts")) as f64;
        let table = strong.resolve()?.table;
        let slowness = lab.runner.slowness(&table, strong.seed)?.unwrap_or(1.0);
        let budget = PLAY_OUT_BUDGET * lab.main_games as f64 / USUAL_GAMES as f64;
        let games =
            (budget / slowness / playouts / survey.choices.offers_per_player.max(1.0)) as u64;
        if games < FEWEST_SEARCHER_GAMES {
            return Ok(Self::TooSlow);
        }
        let searcher = &searchers.resolve()?.table.players[..1];
        let mut played = seat_newcomers(&table, searcher, strong.seed, games, &lab.runner)?;
        Ok(Self::Played(played.remove(0), games))
    }

    fn sentences(&self) -> String {
        match self {
            Self::NoLearner => format!(
                "The game's own strategy beat the one that was trained from nothing, so `{SEARCHER}` \
                 did not play."
            ),
            Self::Hidden => format!(
                "`{SEARCHER}` did not play, since looking ahead could show it what players cannot \
                 see. If they see everything, say so with `game(hidden=False)`."
            ),
            Self::TooSlow => format!(
                "`{SEARCHER}` did not play, since looking ahead takes too long in this game for the \
                 games that this report has."
            ),
            Self::Played(searcher, _) if searcher.gain.low > 0.0 => format!(
                "`{SEARCHER}`, which plays each option out, beats the strong players by {}. So \
                 there is skill that they lack, and practised people may find other faults than \
                 these. To make them stronger, give each decision more keywords that say how good \
                 an option is.",
                SEAT_GAP.in_full(searcher.gain)
            ),
            Self::Played(searcher, played) => format!(
                "`{SEARCHER}`, which plays each option out, does not clearly beat the strong \
                 players in {}: it gains at most {}. If it did, there would be skill that they \
                 lack.",
                games(*played),
                SEAT_GAP.in_full(Estimate::exact((searcher.gain.high * 100.0).ceil() / 100.0))
            ),
        }
    }
}
