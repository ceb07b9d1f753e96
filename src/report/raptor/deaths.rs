//! Where do people die? By square and points held, beside the exact chance to pass.

use super::{DEATHS, NO_WINNER};
use crate::document::{Block, Cell, Chart, Plot, Section};
use crate::error::Result;
use crate::experiment::solve;
use crate::report::guide::Headline;
use crate::report::questions::{Answer, Bar, Probe};
use crate::report::study::{Notes, Party, Study};
use crate::report::words::{extremes, percent};

const WALKOVERS: Headline = Headline::new("walkover_rate", "the share of games won by the last one left", "");

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    notes.answers.extend(answers(study));
    let focus = &study.focus;
    let rows = focus.outcome.table("deaths_by_square").into_iter().flat_map(|table| &table.rows);
    let by_square = rows.filter_map(|row| match row[..] {
        [Cell::Integer(square), Cell::Estimate(rate)] => Some((square, rate)),
        _ => None,
    });
    let (eaten, mut blocks) = (focus.get("death_rate"), Vec::new());
    let heading = match extremes(by_square) {
        _ if eaten.value == 0.0 => "Nobody was eaten.".into(),
        Some([(square, rate), _]) => {
            format!("{} of players are eaten; square {square} takes the most, {}.", percent(eaten), percent(rate))
        }
        None => format!("{} of players are eaten.", percent(eaten)),
    };
    if eaten.value > 0.0 {
        blocks.extend(
            ["eaten_by_square", "eaten_by_points"]
                .iter()
                .filter_map(|name| focus.outcome.chart(name))
                .map(Block::Chart),
        );
    }
    let text = "The next grid is worked out exactly, not simulated. It is the chance to pass for a player who stops \
                exploring and rolls every turn from there on.";
    blocks.push(Block::Text(text.into()));
    let solved = solve(&focus.table, 0)?;
    blocks.extend(
        solved.charts().find(|chart| chart.name == "pass_chance_map").cloned().map(without_repeats).map(Block::Chart),
    );
    Ok(Section { question: "Where do people die?".into(), heading, blocks })
}

fn answers(study: &Study<'_>) -> Vec<Answer> {
    let eaten = |party: &Party| Some(format!("{} are eaten", percent(party.get("death_rate"))));
    // A lone player's death is the same thing as a game without a winner.
    let of_games = |party: &Party, metric: &str, what: &str| {
        study.has_rivals().then(|| format!("{} of games {what}", percent(party.get(metric))))
    };
    let probes = [
        Probe {
            topic: "deaths",
            headline: DEATHS,
            bar: Bar::Above(1.0 / 3.0),
            fault: "The game is deadly",
            figures: &eaten,
        },
        Probe {
            topic: "no_winner",
            headline: NO_WINNER,
            bar: Bar::Above(0.05),
            fault: "Some games have no winner",
            figures: &|party| of_games(party, "no_winner_rate", "end with nobody past the last square"),
        },
        Probe {
            topic: "walkovers",
            headline: WALKOVERS,
            bar: Bar::Above(0.2),
            fault: "The winner often has nobody left to beat",
            figures: &|party| of_games(party, "walkover_rate", "are won after every rival was eaten"),
        },
    ];
    probes.iter().filter_map(|probe| probe.answer(study)).collect()
}

/// Joins the rows of a heat map that are alike: the odds change only at a threshold. The most points are at the top.
fn without_repeats(mut chart: Chart) -> Chart {
    if let Plot::HeatMap { rows, cells, .. } = &mut chart.plot {
        let labelled: Vec<_> = rows.drain(..).zip(cells.drain(..)).collect();
        for alike in labelled.chunk_by(|(_, a), (_, b)| a == b) {
            let ((most, row), (fewest, _)) = (&alike[0], &alike[alike.len() - 1]);
            rows.push(match most {
                _ if most == fewest => most.clone(),
                _ if most.ends_with('+') => format!("{fewest}+"),
                _ => format!("{fewest} to {most}"),
            });
            cells.push(row.clone());
        }
    }
    Chart { name: "pass_chance".into(), title: "What is the exact chance to pass from here?".into(), ..chart }
}
