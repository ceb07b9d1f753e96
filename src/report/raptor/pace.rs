//! How long, doing what? Who is still playing in each round, and how players spend their time.

use super::{ROLLS, WATCHING};
use crate::document::{Axis, Block, Chart, Mark, Plot, Section, Series, Unit};
use crate::error::Result;
use crate::report::overview::length_heading;
use crate::report::questions::{Bar, Probe};
use crate::report::study::{Notes, Party, Study};
use crate::report::words::{capitalised, negated, number, percent, rescaled, share};

const MOST_STEPS: usize = 40;
/// In the order of the rows' numbers.
const FATES: [&str; 4] = ["still playing", "passed", "eaten", "conceded"];

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    let watching = Probe {
        topic: "watching",
        headline: WATCHING,
        bar: Bar::Above(20.0),
        fault: "Players who are out have a long wait",
        figures: &|party| {
            let [out, rounds] = ["rounds_out", "rounds"].map(|metric| number(party.get(metric)));
            (study.players() > 1)
                .then(|| format!("the average player spends {out} of the game's {rounds} rounds watching"))
        },
    };
    let rolls = Probe {
        topic: "rolls",
        headline: ROLLS,
        bar: Bar::Below(0.15),
        fault: "The track is rarely used",
        figures: &|party| Some(format!("{} of turns have a roll", percent(party.get("roll_rate")))),
    };
    notes.answers.extend([watching, rolls].iter().filter_map(|probe| probe.answer(study)));

    let mut blocks = vec![Block::Chart(fates(study)?)];
    blocks.extend(study.parties().into_iter().map(|party| Block::Text(time_spent(party, study.players()))));
    blocks.extend(study.focus.outcome.chart("length").map(Block::Chart));
    Ok(Section { question: "How long, doing what?".into(), heading: length_heading(&study.focus), blocks })
}

fn time_spent(party: &Party, players: usize) -> String {
    let rolls = party.get("roll_rate");
    let idle = rescaled(negated(rolls), 1.0, 1.0);
    let mut text =
        format!("{} spend {} of their turns without a roll on the track.", capitalised(party.name), percent(idle));
    let first_pass = party.get("first_pass_round");
    if first_pass.value.is_finite() {
        text += &format!(" The first of them passes in round {}, on average.", number(first_pass));
    }
    if players > 1 {
        text +=
            &format!(" Once eaten or past the end, a player watches for {} rounds.", number(party.get("rounds_out")));
    }
    text
}

fn fates(study: &Study<'_>) -> Result<Chart> {
    let (focus, players) = (&study.focus, study.players());
    let last_round = focus.get("rounds.p99").value as usize;
    let step = last_round.div_ceil(MOST_STEPS).max(1);
    let steps = last_round.div_ceil(step) + 1;
    // By fate: how many players met it in each stretch of rounds.
    let mut left = [(); FATES.len()].map(|()| vec![0u64; steps]);
    let (fates, turns) = (study.seat_columns("fate"), study.seat_columns("turns"));
    let games = study.lab.observe(&focus.table, 100_000, |_, rows| {
        for (&fate, &turns) in fates.iter().zip(&turns) {
            for (&fate, &round) in rows.column(fate).iter().zip(rows.column(turns)).filter(|(fate, _)| **fate > 0) {
                if let Some(count) = left[fate as usize].get_mut((round as usize).div_ceil(step)) {
                    *count += 1;
                }
            }
        }
    })?;
    let all = games * players as u64;
    let so_far = |fate: usize, step: usize| left[fate][..=step].iter().sum::<u64>();
    let count = |fate: usize, step: usize| match fate {
        0 => all - (1..FATES.len()).map(|fate| so_far(fate, step)).sum::<u64>(),
        _ => so_far(fate, step),
    };
    let series = |fate: usize| Series::new(FATES[fate], (0..steps).map(|step| share(count(fate, step), all, games)));
    let series = (0..FATES.len()).filter(|&fate| fate == 0 || so_far(fate, steps - 1) > 0).map(series).collect();
    let plot = Plot::Stack { x: (0..steps).map(|index| (index * step) as f64).collect(), series };
    let (x, y) = (Axis::plain("round"), Axis::new("share of players", Unit::Rate));
    let chart = Chart::new("fates", "Who is still playing, round by round?", x, y, plot);
    Ok(chart.marked(Mark::At { label: "the average game ends".into(), x: focus.get("rounds").value }))
}
