//! How long, doing what? Who is still playing in each round, and how players spend their time.

use super::terms::{WATCHING, conceding};
use crate::report::prelude::*;

const MOST_STEPS: usize = 40;
/// By the value of the column `fate`.
const FATES: [&str; 4] = ["still playing", "passed", "eaten", "conceded"];
const FATE_TONES: [Tone; 4] = [Tone::Neutral, Tone::Good, Tone::Harm, Tone::Faint];

pub(super) fn section(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    let focus = &context.focus;
    let mut blocks = Vec::from_iter(notes.picture("length", || fates(context.runner, &[focus]))?);
    blocks.extend(context.judged_kinds().into_iter().map(|kind| Block::Text(time_spent(kind, context.players()))));
    if let Some(table) = conceding(&focus.table) {
        let effect = context.definition.effect([focus, &context.runner.sketch(focus, table)?], |_| true);
        blocks.push(Block::Text(format!(
            "The rules let the others concede once someone has passed. If they all do so within a round, {}.",
            effect.unwrap_or_else(|| "nothing clearly changes".into())
        )));
    }
    blocks.push(Block::Chart(length_chart(&focus.outcome.sample(), Some(focus.role.tone()))));
    Ok(Section::answer(question, length_heading(focus), blocks))
}

fn time_spent(kind: &PlayerKind, players: usize) -> String {
    let idle = kind.get("roll_rate").negated().rescaled(1.0, 1.0);
    let mut text =
        format!("{} spend {} of their turns without a roll on the track.", capitalised(kind.name), percent(idle));
    let first_pass = kind.get("first_pass_round");
    if first_pass.value.is_finite() {
        text += &format!(" The first of them passes in round {}, on average.", number(first_pass));
    }
    if players > 1 {
        text += &format!(" Once eaten or past the end, a player watches for {}.", WATCHING.of(kind));
    }
    text
}

pub(super) fn fates(runner: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    let (focus, players) = (kinds[0], kinds[0].players());
    let last_round = focus.get("rounds.p99").value as usize;
    let step = last_round.div_ceil(MOST_STEPS).max(1);
    let steps = last_round.div_ceil(step) + 1;
    // The players by their fate, and the stretch of rounds in which they met it.
    let (grouped, deals) =
        runner.group(&focus.table, runner.games(Effort::Full), ["fate", "turns"], |player, seats| {
            let [fate, round] = seats[player.seat];
            ([fate, round.div_ceil(step as u32)], 0)
        })?;
    let all = deals * focus.table.games_per_deal() * players as u64;
    let so_far = |fate: usize, step: usize| {
        let met = grouped.groups.iter().filter(|group| group.keys[0] == fate as f64 && group.keys[1] <= step as f64);
        met.map(|group| group.sums[0].n as u64).sum::<u64>()
    };
    let count = |fate: usize, step: usize| match fate {
        0 => all - (1..FATES.len()).map(|fate| so_far(fate, step)).sum::<u64>(),
        _ => so_far(fate, step),
    };
    let series = |fate: usize| {
        Series::new(FATES[fate], (0..steps).map(|step| share_of(count(fate, step), all, deals))).toned(FATE_TONES[fate])
    };
    let series = (0..FATES.len()).filter(|&fate| fate == 0 || so_far(fate, steps - 1) > 0).map(series).collect();
    let plot = Plot::Stack { x: (0..steps).map(|index| (index * step) as f64).collect(), series };
    let (x, y) = (Axis::plain("round"), Axis::rate(format!("share of {}", focus.name)));
    let chart = Chart::new("fates", "Who is still playing, round by round?", x, y, plot);
    Ok(chart.marked(Mark::At { label: "the average game ends".into(), x: focus.get("rounds").value }))
}
