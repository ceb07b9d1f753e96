//! Length and tension: rounds, comebacks, time spent stuck, and duels.

use super::terms::{COMEBACKS, DUELS};
use crate::games::irps::cards::{RANK_NAMES, RANKS};
use crate::games::irps::state::{Event, IrpsState, Move, What};
use crate::games::irps::tables::Tables;
use crate::report::prelude::*;

pub(super) fn section(context: &Context<'_>, notes: &mut Notes) -> Result<Section> {
    let focus = &context.focus;
    let mut blocks = vec![Block::Chart(length_chart(&focus.outcome.sample()))];
    if context.has_rivals() {
        notes.answers.extend(comebacks_and_duels(context).into_iter().flatten());
        blocks.push(Block::Text(format!(
            "The first to reach an ace is overtaken in {} of games: those are the games won from behind. {}",
            percent(focus.get("comeback_rate")),
            duels(context)?
        )));
    }
    notes.answers.extend(sidesteps(context)?);
    blocks.extend(stuck(context)?);
    Ok(Section::answer("Length and tension", length_heading(focus), blocks))
}

fn comebacks_and_duels(context: &Context<'_>) -> [Option<Answer>; 3] {
    let overtaken = |kind: &PlayerKind| {
        let rate = percent(kind.get("comeback_rate"));
        kind.ends().then(|| format!("the first to reach an ace is overtaken in {rate} of games"))
    };
    let fought = |kind: &PlayerKind| {
        Some(format!("a game has {} duels in {} rounds", number(kind.get("duels")), number(kind.get("rounds"))))
    };
    let runaway = Check::new("runaway", COMEBACKS, Threshold::Below(0.1), "The ace is no contest");
    let finale = Check::new("finale", COMEBACKS, Threshold::Above(0.5), "The race to the aces counts for little");
    let duels =
        Check::new("duels", DUELS, Threshold::Above(context.focus.get("rounds").value), "Duels take over the game");
    [context.ask(runaway, overtaken), context.ask(finale, overtaken), context.ask(duels, fought)]
}

fn duels(context: &Context<'_>) -> Result<String> {
    let table = &context.focus.table;
    let Some(peaceful) = changed(table, [("duels", false)]).filter(|_| table.value("duels") == true) else {
        return Ok("These rules have no duels.".into());
    };
    let results = context.runner.diff(table, &[peaceful], ["rounds", "comeback_rate"], 200_000)?;
    let effect = context.definition.effect(&results.variants[0], "neither the length nor the comebacks clearly change");
    Ok(format!("A game has {} duels on average. Without them, {effect}.", number(context.focus.get("duels"))))
}

/// The rules warn that moving sideways is slow.
fn sidesteps(context: &Context<'_>) -> Result<Option<Answer>> {
    let mut answer: Option<Answer> = None;
    for kind in context.kinds() {
        let Some(without) = changed(&kind.table, [("sideways", false)]) else { continue };
        let paired = context.runner.diff(&kind.table, &[without], [LENGTH.metric], 200_000)?;
        let Some(change) = paired.variants[0].change(LENGTH.metric) else { continue };
        let figures = format!("{}, forbidding them takes a game {} rounds", kind.name, from_to(change));
        if let Some(answer) = &mut answer {
            answer.others.push(format!("Among {figures}."));
            continue;
        }
        let headline = Headline::new("rounds", "the time that they save", " rounds");
        let fault = "Sideways moves speed the game up, though the rules warn that they are slow";
        let check = Check::new("sidesteps", headline, Threshold::Gap(0.1 * change.before.value), fault);
        let command = context.with_fitting_goal(&kind.table, CommandLine::diff(&paired.diff, 0));
        let games = paired.baseline.games;
        answer = Some(check.measured(change.change, Unit::Number, format!("among {figures}"), command, games));
    }
    Ok(answer.filter(|_| context.focus.table.value("sideways") == true))
}

/// One game's turns that ended where they began, by the rank of the card stood on.
#[derive(Default)]
struct Waits {
    by_rank: [u32; RANKS],
    turns: u32,
}

fn stuck(context: &Context<'_>) -> Result<Vec<Block>> {
    let table = &context.focus.table;
    // Events come from the slow reference engine, and a few thousand games show the picture.
    let games = context.runner.games(2000, &[table], 1)?.min(20_000);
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
        "About {} of turns end with the player still on the same card. The {worst}s hold players up most: {} turns \
         for each player in a game.",
        round_percent((stuck * 100.0).round() / 100.0),
        number(turns)
    );
    let plot = Plot::bars(RANK_NAMES, vec![Series::new("turns", by_rank)]);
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
