//! Where do people die? By square and points held, beside the exact chance to pass.

use super::terms::{DEATHS, NO_WINNER, rules_of};
use crate::games::raptor::deaths::{death_charts, eaten_on, track_heat_map};
use crate::games::raptor::track::Track;
use crate::report::prelude::*;

const WALKOVERS: Headline = Headline::new("walkover_rate", "the share of games won by the last one left", "");

pub(super) fn section(context: &Context<'_>, notes: &mut Notes) -> Result<Section> {
    notes.answers.extend(answers(context).into_iter().flatten());
    let focus = &context.focus;
    let (rules, sample) = (rules_of(&focus.table)?, focus.outcome.sample());
    let by_square = (1..=rules.track.squares).map(|square| (square, eaten_on(&sample, square)));
    let (eaten, mut blocks) = (focus.get("death_rate"), Vec::new());
    let heading = match extremes(by_square) {
        _ if eaten.value == 0.0 => "Nobody was eaten.".into(),
        Some([(square, rate), _]) => {
            format!("{} of players are eaten; square {square} takes the most, {}.", percent(eaten), percent(rate))
        }
        None => format!("{} of players are eaten.", percent(eaten)),
    };
    if eaten.value > 0.0 {
        blocks.extend(death_charts(&rules, &sample).map(Block::Chart));
    }
    let text = "The next grid is worked out exactly, not simulated. It is the chance to pass for a player who stops \
                exploring and rolls every turn from there on.";
    blocks.push(Block::Text(text.into()));
    blocks.push(Block::Chart(pass_chart(&rules.track)));
    Ok(Section::answer("Where do people die?", heading, blocks))
}

fn answers(context: &Context<'_>) -> [Option<Answer>; 3] {
    let eaten = |kind: &PlayerKind| Some(format!("{} are eaten", percent(kind.get("death_rate"))));
    // A lone player's death is the same thing as a game without a winner.
    let of_games = |kind: &PlayerKind, metric: &str, what: &str| {
        context.has_rivals().then(|| format!("{} of games {what}", percent(kind.get(metric))))
    };
    let deaths = Check::new("deaths", DEATHS, Threshold::Above(1.0 / 3.0), "The game is deadly");
    let no_winner = Check::new("no_winner", NO_WINNER, Threshold::Above(0.05), "Some games have no winner");
    let walkovers =
        Check::new("walkovers", WALKOVERS, Threshold::Above(0.2), "The winner often has nobody left to beat");
    [
        context.ask(deaths, eaten),
        context.ask(no_winner, |kind| of_games(kind, "no_winner_rate", "end with nobody past the last square")),
        context.ask(walkovers, |kind| of_games(kind, "walkover_rate", "are won after every rival was eaten")),
    ]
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
