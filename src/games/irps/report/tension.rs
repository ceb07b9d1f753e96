//! Length and tension: rounds, comebacks, time spent stuck, and duels.

use super::checks::lengths;
use super::terms::{COMEBACKS, DUELS};
use crate::games::irps::cards::{RANK_NAMES, RANKS};
use crate::games::irps::state::{Event, IrpsState, Move, What};
use crate::games::irps::tables::Tables;
use crate::report::prelude::*;

/// Events come from the slow reference engine, and this many games show the picture.
const MOST_WATCHED: u64 = 2000;

pub(super) fn section(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    let focus = &context.focus;
    let mut blocks = Vec::from_iter(notes.picture("length", || lengths(context.runner, &[focus]))?);
    let longest = focus.outcome.sample().lengths().iter().rposition(|&games| games > 0).unwrap_or(0);
    let mut text = format!("The longest of {} took {}.", games(focus.games()), counted(longest as u64, "round"));
    if context.has_rivals() {
        text += &format!(
            " The first to reach an ace is overtaken in {} of games: those are the games won from behind. {}",
            COMEBACKS.of(focus),
            duels(context)?
        );
    }
    blocks.push(Block::Text(text));
    blocks.extend(stuck(context)?);
    Ok(Section::answer(question, length_heading(focus), blocks))
}

fn duels(context: &Context<'_>) -> Result<String> {
    let focus = &context.focus;
    let Some(peaceful) = changed(&focus.table, [("duels", false)]).filter(|_| focus.table.value("duels") == true)
    else {
        return Ok("These rules have no duels.".into());
    };
    let effect = context
        .definition
        .effect([focus, &context.runner.sketch(focus, peaceful)?], |change| change.name != DUELS.metric);
    let effect = effect.unwrap_or_else(|| "no other headline figure clearly changes".into());
    Ok(format!("A game has {} on average. Without them, {effect}.", DUELS.of(focus)))
}

/// One game's turns that ended where they began, by the rank of the card stood on.
#[derive(Default)]
struct Waits {
    by_rank: [u32; RANKS],
    turns: u32,
}

fn stuck(context: &Context<'_>) -> Result<Vec<Block>> {
    let table = &context.focus.table;
    let games = context.runner.affordable(context.runner.games(Effort::Glance).min(MOST_WATCHED), &[table])?;
    let waits = context.runner.base.events::<Tables, _>(table, games, Waits::of)?;
    let per_player = |rank: usize| {
        let turns = mean_of(waits.iter().map(|game| f64::from(game.by_rank[rank]) / context.players() as f64));
        Estimate { low: turns.low.clamp(0.0, f64::INFINITY), ..turns }
    };
    let by_rank: Vec<Estimate> = (0..RANKS).map(per_player).collect();
    let total = |count: &dyn Fn(&Waits) -> u32| waits.iter().map(|game| f64::from(count(game))).sum::<f64>();
    let stuck = total(&|game| game.by_rank.iter().sum()) / total(&|game| game.turns);
    let Some([(worst, turns), _]) =
        extremes(RANK_NAMES.into_iter().zip(by_rank.iter().copied())).filter(|_| stuck > 0.0)
    else {
        return Ok(vec![Block::Text("No player was ever stuck on a card.".into())]);
    };
    let faces = [("J", "jack"), ("Q", "queen"), ("K", "king"), ("A", "ace")];
    let worst = faces.iter().find(|(rank, _)| *rank == worst).map_or(worst, |(_, name)| name);
    let text = format!(
        "About {} of turns end with the player still on the same card. The {worst}s hold players up most: {} \
         for each player in a game.",
        round_percent((stuck * 100.0).round() / 100.0),
        counting(number(turns), " turns")
    );
    let plot = Plot::bars(RANK_NAMES, vec![Series::new("turns", by_rank).toned(context.focus.role.tone())]);
    let (x, y) = (Axis::plain("rank of the card"), Axis::plain("turns stuck, per player and game"));
    Ok(vec![Block::Text(text), Block::Chart(Chart::new("stuck", "On which cards are players stuck?", x, y, plot))])
}

impl Waits {
    fn of(dealt: &IrpsState<'_>, events: &[Event]) -> Self {
        let (mut waits, mut standing_on) = (Self::default(), [0; MAX_PLAYERS]);
        for &Event { seat, what, .. } in events {
            let rank = &mut standing_on[seat];
            match what {
                What::Roll { spot, total, .. } => {
                    let difficulty = dealt.tables.rules.difficulty[dealt.board.card(spot).rank()];
                    waits.turns += 1;
                    waits.by_rank[*rank] += u32::from(total < difficulty.into());
                }
                What::Move { how, to } => {
                    // The failure that earned a free step did not leave the player stuck.
                    waits.by_rank[*rank] -= u32::from(how == Move::AutoAdvance);
                    *rank = dealt.board.card(to).rank();
                }
                _ => {}
            }
        }
        waits
    }
}
