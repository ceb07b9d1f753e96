//! The chapter on length and tension: rounds, comebacks, duels, and the turns spent stuck.

use super::terms::{COMEBACKS, DUELS};
use crate::games::irps::cards::{RANK_NAMES, RANKS};
use crate::games::irps::state::{Event, IrpsState, Move, What};
use crate::games::irps::tables::Tables;
use crate::report::prelude::*;

/// Events come from the slow reference engine. We judge this many games to be enough for a chart.
const MOST_WATCHED: u64 = 2000;

pub(super) struct Tension {
    /// The same players under rules without duels. This is `None` if they fight none anyway.
    without_duels: Option<Played>,
    /// The share of turns that end with the player still on the same card.
    stuck_share: f64,
    /// For each rank, the turns that a player is stuck on cards of that rank in a game.
    stuck_by_rank: Vec<Estimate>,
}

impl Chapter for Tension {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let table = &survey.focus.table;
        let mut without_duels = None;
        if survey.has_rivals() && table.value("duels") == true {
            without_duels =
                lab.vary_if_allowed(&survey.focus, changed(table, [("duels", false)]))?;
        }
        let games = lab.affordable(lab.games(SampleSize::Eighth).min(MOST_WATCHED), &[table])?;
        let watched = lab
            .runner
            .events::<Tables, _>(table, games, StuckTurns::of)?;
        let mut stuck_by_rank = Vec::new();
        for rank in 0..RANKS {
            let turns = mean_of(
                watched
                    .iter()
                    .map(|game| game.by_rank[rank] / survey.players() as f64),
            );
            stuck_by_rank.push(Estimate {
                low: turns.low.clamp(0.0, f64::INFINITY),
                ..turns
            });
        }
        let stuck: f64 = watched.iter().flat_map(|game| game.by_rank).sum();
        let all_turns: f64 = watched.iter().map(|game| game.all_turns).sum();
        Ok(Self {
            without_duels,
            stuck_share: stuck / all_turns,
            stuck_by_rank,
        })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let focus = &survey.focus;
        draft.topic_chart(
            "length",
            length_chart(survey.faulty("length").unwrap_or(focus)),
        );
        let longest = focus
            .sample()
            .lengths()
            .iter()
            .rposition(|&games| games > 0)
            .unwrap_or(0);
        let mut text = format!(
            "The longest of {} took {}.",
            games(focus.games()),
            counted(longest as u64, "round")
        );
        if survey.has_rivals() {
            text += &format!(
                " The first to reach an ace is overtaken in {} of games: those are the games won \
                 from behind. {}",
                focus.says(COMEBACKS),
                self.duels(survey)
            );
        }
        draft.text(text);
        self.write_stuck_turns(focus, draft);
        length_heading(focus)
    }
}

impl Tension {
    fn duels(&self, survey: &Survey) -> String {
        let Some(without_duels) = &self.without_duels else {
            return "These rules have no duels.".into();
        };
        let focus = &survey.focus;
        let effects = survey.effects(focus, without_duels, |moved| {
            moved.quantity.metric != DUELS.metric
        });
        let effects = effects
            .as_deref()
            .unwrap_or("no other headline figure clearly changes");
        format!(
            "A game has {} on average. Without them, {effects}.",
            focus.says(DUELS)
        )
    }

    fn write_stuck_turns(&self, focus: &Played, draft: &mut Draft) {
        let ranks = extremes(RANK_NAMES.into_iter().zip(self.stuck_by_rank.clone()));
        let Some([(worst_rank, turns), _]) = ranks.filter(|_| self.stuck_share > 0.0) else {
            return draft.text("No player was ever stuck on a card.");
        };
        let card = match worst_rank {
            "J" => "jack",
            "Q" => "queen",
            "K" => "king",
            "A" => "ace",
            number => number,
        };
        draft.text(format!(
            "About {} of turns end with the player still on the same card. The {card}s hold \
             players up most: {} for each player in a game.",
            whole_percent(self.stuck_share),
            with_noun(&number(turns), "turn")
        ));
        let series = Series::new("turns", self.stuck_by_rank.clone()).toned(focus.role.tone());
        let x = Axis::plain("rank of the card");
        let y = Axis::plain("turns stuck, per player and game");
        let plot = Plot::bars(RANK_NAMES, vec![series]);
        draft.chart(Chart::new(
            "stuck",
            "On which cards are players stuck?",
            x,
            y,
            plot,
        ));
    }
}

/// Counts the turns of one game that ended on the card where they began.
#[derive(Default)]
struct StuckTurns {
    by_rank: [f64; RANKS],
    all_turns: f64,
}

impl StuckTurns {
    fn of(dealt: &IrpsState<'_>, events: &[Event]) -> Self {
        let mut stuck = Self::default();
        let mut rank_by_seat = [0; MAX_PLAYERS];
        for &Event { seat, what, .. } in events {
            let rank = &mut rank_by_seat[seat];
            match what {
                What::Roll { spot, total, .. } => {
                    let difficulty = dealt.tables.rules.difficulty[dealt.board.card(spot).rank()];
                    stuck.all_turns += 1.0;
                    stuck.by_rank[*rank] += f64::from(total < difficulty.into());
                }
                What::Move { how, to } => {
                    // The failure that earned a free step did not leave the player stuck.
                    stuck.by_rank[*rank] -= f64::from(how == Move::AutoAdvance);
                    *rank = dealt.board.card(to).rank();
                }
                _ => {}
            }
        }
        stuck
    }
}
