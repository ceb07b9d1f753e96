//! The chapter on length and tension: rounds, comebacks, duels, and the turns spent stuck.

use super::terms::{COMEBACKS, DUELS};
use crate::games::irps::cards::{RANK_NAMES, RANKS};
use crate::games::irps::state::{Event, IrpsState, Move, What};
use crate::games::irps::tables::Tables;
use crate::report::prelude::*;

/// The chart of turns spent stuck on a card uses at most this many games, because it needs event
/// logs from the slow reference engine. We judge that to be enough for a chart.
const MAX_GAMES_WITH_EVENTS: u64 = 2000;

pub(super) struct Tension {
    /// The results of the table that the report describes, played again with duels off. This is
    /// `None` if that table has no duels or no opponents, or if its rules need duels.
    without_duels: Option<PlayedTable>,
    /// The share of turns that end with the player still on the same card.
    stuck_share: f64,
    /// For each card rank, the mean number of turns in a game that one player fails to leave a card
    /// of that rank.
    stuck_by_rank: Vec<Estimate>,
}

impl Chapter for Tension {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let table = &survey.focus.table;
        let mut without_duels = None;
        if survey.has_rivals() && table.value("duels") == true {
            without_duels = lab.play_variation_if_allowed(
                &survey.focus,
                with_rules_if_allowed(table, [("duels", false)]),
            )?;
        }
        let games = lab.affordable_games(
            lab.games(SampleSize::Eighth).min(MAX_GAMES_WITH_EVENTS),
            &[table],
        )?;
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
            length_chart(survey.players_missing_check("length").unwrap_or(focus)),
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
                focus.value_in_words(COMEBACKS),
                self.duels_sentence(survey)
            );
        }
        draft.text(text);
        self.write_stuck_turns(focus, draft);
        length_heading(focus)
    }
}

impl Tension {
    fn duels_sentence(&self, survey: &Survey) -> String {
        let Some(without_duels) = &self.without_duels else {
            return "These rules have no duels.".into();
        };
        let focus = &survey.focus;
        let effects = survey.describe_changes(focus, without_duels, |moved| {
            moved.quantity.metric != DUELS.metric
        });
        let effects = effects
            .as_deref()
            .unwrap_or("no other headline figure clearly changes");
        format!(
            "A game has {} on average. Without them, {effects}.",
            focus.value_in_words(DUELS)
        )
    }

    fn write_stuck_turns(&self, focus: &PlayedTable, draft: &mut Draft) {
        let ranks = highest_and_lowest(RANK_NAMES.into_iter().zip(self.stuck_by_rank.clone()));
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

/// Counts, by card rank, the turns of one game in which the player failed to leave its card.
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
                    // A failed roll that earns a free step was counted as a stuck turn above. The
                    // player did move, so that count is taken back.
                    stuck.by_rank[*rank] -= f64::from(how == Move::AutoAdvance);
                    *rank = dealt.board.card(to).rank();
                }
                _ => {}
            }
        }
        stuck
    }
}
