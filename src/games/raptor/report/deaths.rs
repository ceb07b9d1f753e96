//! The chapter on where players are eaten: by square of the track and by points held. It also shows
//! the exact chance to pass the end of the track alive.

use super::terms::{DEATHS, rules_of};
use crate::games::raptor::deaths::{death_charts, eaten_on, track_heat_map};
use crate::games::raptor::rules::Rules;
use crate::games::raptor::track::Track;
use crate::report::prelude::*;

pub(super) struct Deaths(Rules);

impl Chapter for Deaths {
    fn measure(_: &Lab, survey: &Survey) -> Result<Self> {
        rules_of(&survey.focus.table).map(Self)
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let Self(rules) = self;
        let focus = &survey.focus;
        for paragraph in excuse_paragraphs(
            survey
                .answers
                .iter()
                .filter(|answer| answer.check.area == BalanceArea::Danger),
        ) {
            draft.text(paragraph);
        }
        let is_anyone_eaten = focus.get(DEATHS.metric).value > 0.0;
        if is_anyone_eaten {
            for chart in death_charts(rules, &focus.sample()) {
                draft.chart(chart);
            }
        }
        draft.text(
            "The next grid is worked out exactly, not simulated. It is the chance to pass for a \
             player who stops exploring and rolls every turn from there on.",
        );
        draft.chart(pass_chart(&rules.track));

        let eaten = focus.value_in_words(DEATHS);
        let by_square =
            (1..=rules.track.squares).map(|square| (square, eaten_on(&focus.sample(), square)));
        match highest_and_lowest(by_square) {
            _ if !is_anyone_eaten => "Nobody was eaten.".into(),
            _ if focus.table.value("monster_kills").as_f64() > Some(0.0) => {
                format!("{eaten} of players are eaten, on the track or by a monster.")
            }
            Some([(square, rate), _]) => {
                format!(
                    "{eaten} of players are eaten; square {square} takes the most, {}.",
                    percent(rate)
                )
            }
            None => format!("{eaten} of players are eaten."),
        }
    }
}

/// Draws the exact chance to survive the track, by square and by points held. Point totals that
/// give the same chances share one row of the heat map.
fn pass_chart(track: &Track) -> Chart {
    let all_points: Vec<u32> = (0..=track.top_points).rev().collect();
    let mut rows = Vec::new();
    for alike in all_points.chunk_by(|&a, &b| pass_chances(track, a) == pass_chances(track, b)) {
        let fewest = alike[alike.len() - 1];
        let label = match alike[0] {
            most if most == track.top_points => format!("{fewest}+"),
            most if most == fewest => most.to_string(),
            most => format!("{fewest} to {most}"),
        };
        rows.push((label, pass_chances(track, fewest)));
    }
    track_heat_map(
        "pass_chance",
        "What is the exact chance to pass from here?",
        Axis::rate("chance to pass"),
        rows,
    )
}

fn pass_chances(track: &Track, points: u32) -> Vec<Estimate> {
    (1..=track.squares)
        .map(|square| Estimate::exact(track.pass_chance(square, track.with_full_lives(points))))
        .collect()
}
