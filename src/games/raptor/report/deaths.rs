//! Where do people die? By square and points held, beside the exact chance to pass.

use super::terms::rules_of;
use crate::games::raptor::deaths::{death_charts, eaten_on, track_heat_map};
use crate::games::raptor::track::Track;
use crate::report::prelude::*;

pub(super) fn section(context: &Context<'_>, question: &str, _: &mut Notes) -> Result<Section> {
    let focus = &context.focus;
    let (rules, sample) = (rules_of(&focus.table)?, focus.outcome.sample());
    let by_square = (1..=rules.track.squares).map(|square| (square, eaten_on(&sample, square)));
    let (eaten, mut blocks) = (focus.get("death_rate"), Vec::new());
    let heading = match extremes(by_square) {
        _ if eaten.value == 0.0 => "Nobody was eaten.".into(),
        _ if focus.table.value("monster_kills").as_f64() > Some(0.0) => {
            format!("{} of players are eaten, on the track or by a monster.", percent(eaten))
        }
        Some([(square, rate), _]) => {
            format!("{} of players are eaten; square {square} takes the most, {}.", percent(eaten), percent(rate))
        }
        None => format!("{} of players are eaten.", percent(eaten)),
    };
    let chosen = context.answers.iter().filter(|answer| answer.check.area == Area::Danger);
    blocks.extend(choices(chosen).into_iter().map(Block::Text));
    if eaten.value > 0.0 {
        blocks.extend(death_charts(&rules, &sample).map(Block::Chart));
    }
    let text = "The next grid is worked out exactly, not simulated. It is the chance to pass for a player who stops \
                exploring and rolls every turn from there on.";
    blocks.push(Block::Text(text.into()));
    blocks.push(Block::Chart(pass_chart(&rules.track)));
    Ok(Section::answer(question, heading, blocks))
}

/// The odds change only at a threshold, so the points between two share a row.
fn pass_chart(track: &Track) -> Chart {
    let chances = |points: u32| {
        (1..=track.squares)
            .map(|square| Estimate::exact(track.pass_chance(square, track.with_full_lives(points))))
            .collect::<Vec<_>>()
    };
    let points: Vec<u32> = (0..=track.top_points).rev().collect();
    let row = |alike: &[u32]| match (alike[alike.len() - 1], alike[0]) {
        (fewest, most) if most == track.top_points => (format!("{fewest}+"), chances(most)),
        (fewest, most) if most == fewest => (most.to_string(), chances(most)),
        (fewest, most) => (format!("{fewest} to {most}"), chances(most)),
    };
    let rows = points.chunk_by(|&a, &b| chances(a) == chances(b)).map(row).collect();
    track_heat_map("pass_chance", "What is the exact chance to pass from here?", Axis::rate("chance to pass"), rows)
}
