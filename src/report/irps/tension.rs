//! Length and tension: rounds, comebacks, time spent stuck, and duels.

use super::repeats::mean;
use super::{COMEBACKS, DUELS};
use crate::document::{Axis, Block, Cell, Chart, Document, Plot, Section, Series, Unit};
use crate::error::Result;
use crate::experiment::Wanted;
use crate::games::MAX_PLAYERS;
use crate::random::GameId;
use crate::report::guide::{Headline, LENGTH};
use crate::report::overview::length_heading;
use crate::report::questions::{Answer, Bar, Probe};
use crate::report::study::{Notes, Party, Study, changed, value};
use crate::report::words::{self, extremes, number, percent, round_percent};
use crate::stats::Estimate;

const RANKS: [&str; 13] = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    let focus = &study.focus;
    let mut blocks = Vec::from_iter(focus.outcome.chart("length").map(Block::Chart));
    if study.has_rivals() {
        notes.answers.extend(comebacks_and_duels(study));
        blocks.push(Block::Text(format!(
            "The first to reach an ace is overtaken in {} of games: those are the games won from behind. {}",
            percent(focus.get("comeback_rate")),
            duels(study)?
        )));
    }
    notes.answers.extend(sidesteps(study)?);
    blocks.extend(stuck(study)?);
    Ok(Section { question: "Length and tension".into(), heading: length_heading(focus), blocks })
}

fn comebacks_and_duels(study: &Study<'_>) -> Vec<Answer> {
    let overtaken = |party: &Party| {
        party.ends().then(|| {
            format!("the first to reach an ace is overtaken in {} of games", percent(party.get("comeback_rate")))
        })
    };
    let fought = |party: &Party| {
        Some(format!("a game has {} duels in {} rounds", number(party.get("duels")), number(party.get("rounds"))))
    };
    let comeback = |topic, bar, fault| Probe { topic, headline: COMEBACKS, bar, fault, figures: &overtaken };
    let bar = Bar::Above(study.focus.get("rounds").value);
    let probes = [
        comeback("runaway", Bar::Below(0.1), "The ace is no contest"),
        comeback("finale", Bar::Above(0.5), "The race to the aces counts for little"),
        Probe { topic: "duels", headline: DUELS, bar, fault: "Duels take over the game", figures: &fought },
    ];
    probes.iter().filter_map(|probe| probe.answer(study)).collect()
}

fn duels(study: &Study<'_>) -> Result<String> {
    let table = &study.focus.table;
    let Some(peaceful) = changed(table, &[("duels", false)]).filter(|_| value(table, "duels") == true) else {
        return Ok("These rules have no duels.".into());
    };
    let results = study.lab.diff(table, &[peaceful], Wanted::named(["rounds", "comeback_rate"]), 200_000)?.results;
    let moved: Vec<String> =
        study.guide.moved(&results.variants[0]).iter().map(|(headline, change)| headline.moves(change)).collect();
    let effect = if moved.is_empty() {
        "neither the length nor the comebacks clearly change".into()
    } else {
        words::listed(&moved)
    };
    Ok(format!("A game has {} duels on average. Without them, {effect}.", number(study.focus.get("duels"))))
}

/// The rules warn that moving sideways is slow.
fn sidesteps(study: &Study<'_>) -> Result<Option<Answer>> {
    let mut answer: Option<Answer> = None;
    for party in study.parties() {
        let Some(without) = changed(&party.table, &[("sideways", false)]) else { continue };
        let paired = study.lab.diff(&party.table, &[without], Wanted::named([LENGTH.metric]), 200_000)?;
        let Some(change) = paired.results.variants[0].change(LENGTH.metric) else { continue };
        let figures = format!("{}, forbidding them takes a game {} rounds.", party.name, words::from_to(change));
        match &mut answer {
            Some(answer) => answer.others.push(format!("Among {figures}")),
            None => {
                answer = Some(Answer {
                    topic: "sidesteps",
                    headline: Headline::new("rounds", "the time that they save", " rounds"),
                    measured: change.change,
                    unit: Unit::Number,
                    bar: Bar::Gap(0.1 * change.before.value),
                    text: format!(
                        "Sideways moves speed the game up, though the rules warn that they are slow: among {figures}"
                    ),
                    command: study.with_fitting_goal(&party.table, paired.diff.command(0)),
                    games: paired.results.baseline.games,
                    others: Vec::new(),
                    lever: None,
                });
            }
        }
    }
    Ok(answer.filter(|_| value(&study.focus.table, "sideways") == true))
}

/// One game's turns that ended where they began, by the rank of the card stood on.
#[derive(Default)]
struct Waits {
    by_rank: [u32; RANKS.len()],
    turns: u32,
}

fn stuck(study: &Study<'_>) -> Result<Vec<Block>> {
    let (table, runner) = (&study.focus.table, study.lab.runner);
    // Telling a game is slow, and a few thousand show the picture.
    let games = study.lab.games(2000, &[table], 1)?.min(20_000);
    let (resolved, seed) = (table.resolve()?.table, table.seed);
    let simulation = resolved.game.prepare(&resolved, 0, runner.engine)?;
    let watch = |game: usize| {
        runner.stop.check()?;
        runner.note_played(1);
        simulation
            .replay(GameId { seed, deal: game as u64, game: game as u64 }, &runner.stop)
            .map(|story| Waits::of(&story))
    };
    let waits: Vec<Waits> = runner.each(games as usize, watch).into_iter().collect::<Result<_>>()?;
    let per_player = |rank: usize| {
        let turns =
            mean(&waits.iter().map(|game| f64::from(game.by_rank[rank]) / study.players() as f64).collect::<Vec<_>>());
        Estimate { low: turns.low.clamp(0.0, f64::INFINITY), ..turns }
    };
    let by_rank: Vec<Estimate> = (0..RANKS.len()).map(per_player).collect();
    let total = |count: &dyn Fn(&Waits) -> u32| waits.iter().map(|game| f64::from(count(game))).sum::<f64>();
    let stuck = total(&|game| game.by_rank.iter().sum()) / total(&|game| game.turns);
    let Some([(worst, turns), _]) = extremes(RANKS.into_iter().zip(by_rank.iter().copied())).filter(|_| stuck > 0.0)
    else {
        return Ok(vec![Block::Text("No player was ever stuck on a card.".into())]);
    };
    let worst = [("J", "jacks"), ("Q", "queens"), ("K", "kings"), ("A", "aces")]
        .iter()
        .find(|(rank, _)| *rank == worst)
        .map_or(format!("{worst}s"), |(_, name)| (*name).into());
    let text = format!(
        "About {} of turns end with the player still on the same card. The {worst} hold players up most: {} turns \
         for each player in a game.",
        round_percent((stuck * 100.0).round() / 100.0),
        number(turns)
    );
    let plot = Plot::Bars { categories: RANKS.map(String::from).into(), series: vec![Series::new("turns", by_rank)] };
    let (x, y) = (Axis::plain("rank of the card"), Axis::plain("turns stuck, per player and game"));
    Ok(vec![Block::Text(text), Block::Chart(Chart::new("stuck", "On which cards are players stuck?", x, y, plot))])
}

impl Waits {
    fn of(story: &Document) -> Self {
        let mut waits = Self::default();
        let Some(events) = story.tables().find(|table| table.name == "events") else { return waits };
        let column = |name: &str| events.columns.iter().position(|column| column.name == name).unwrap_or(0);
        let [seat, event, card, success] = ["seat", "event", "card", "success"].map(column);
        let mut standing_on = [0; MAX_PLAYERS + 1];
        for row in &events.rows {
            let (&Cell::Integer(seat), Cell::Text(event), Cell::Text(card)) = (&row[seat], &row[event], &row[card])
            else {
                continue;
            };
            let rank = &mut standing_on[seat as usize];
            if event == "roll" {
                waits.turns += 1;
                waits.by_rank[*rank] += u32::from(row[success] == Cell::Bool(false));
            } else {
                // The failure that earned a free step did not leave the player stuck.
                waits.by_rank[*rank] -= u32::from(event == "auto_advance");
                *rank = RANKS.iter().position(|rank| card.starts_with(rank)).unwrap_or(0);
            }
        }
        waits
    }
}
