//! `solve irps`: each character's exact turns, and its best play drawn on the board.

use super::board::{LANES, Spot};
use super::play::Game;
use super::schema::{FORWARD, LEFT, RIGHT};
use super::story::draw_board;
use crate::document::{Axis, Block, Chart, Column, Document, Figure, Plot, Section, Series, Table, Unit};
use crate::script::TOLERANCE;
use crate::stats::Estimate;

pub(super) fn document(game: &Game<'_>) -> Document {
    let rules = &game.tables.rules;
    let best = |seat: usize, lane: usize| Estimate::exact(game.solution(seat).turns(Spot { lane, position: 0 }));
    let straight = |seat: usize, lane: usize| {
        Estimate::exact(game.tables.solver(seat).straight(rules, &game.board, game.runners[seat].character, lane))
    };
    let starts = || (0..rules.players).flat_map(|seat| (0..LANES).map(move |lane| (seat, lane)));
    let figure = |family: &str, meaning: &str, (seat, lane): (usize, usize), estimate| Figure {
        name: format!("{family}.seat{}.lane{}", seat + 1, lane + 1),
        meaning: meaning.into(),
        unit: Unit::Number,
        estimate,
    };
    let metrics = starts()
        .map(|start| figure("turns", "expected turns alone, playing best", start, best(start.0, start.1)))
        .chain(starts().map(|start| {
            figure(
                "straight_turns",
                "expected turns alone, never sidestepping and always leaping",
                start,
                straight(start.0, start.1),
            )
        }))
        .collect();

    let table = |name: &str, title: &str, turns: &dyn Fn(usize, usize) -> Estimate| {
        let mut columns = vec![Column::plain("seat", "seat"), Column::plain("character", "character")];
        columns
            .extend((1..=LANES).map(|lane| Column::exact(format!("lane{lane}"), format!("lane {lane}"), Unit::Number)));
        let row = |seat: usize| {
            let names = [(seat + 1).into(), game.runners[seat].character.to_string().into()];
            names.into_iter().chain((0..LANES).map(|lane| turns(seat, lane).value.into())).collect()
        };
        Block::Table(Table::new(name, title, columns).with_rows((0..rules.players).map(row)))
    };
    let plot = Plot::Bars {
        categories: (0..rules.players).map(|seat| format!("{}: {}", seat + 1, game.runners[seat].character)).collect(),
        series: (0..LANES)
            .map(|lane| Series::new(format!("lane {}", lane + 1), (0..rules.players).map(|seat| best(seat, lane))))
            .collect(),
    };
    let (x, y) = (Axis::plain("seat and character"), Axis::plain("expected turns, playing best"));
    let turns = vec![
        table("turns", "Playing best", &best),
        table("straight_turns", "Playing straight: no sidesteps, every leap taken", &straight),
        Block::Chart(Chart::new("turns_by_lane", "Which lane is quickest for whom?", x, y, plot)),
    ];
    let legend = "Each card is marked with what to do on it: `>` attempt it, `^` attempt the card in the lane above, \
                  `v` the one below (the lanes form a ring). `x` means that no finish is possible from there. After a \
                  failure, try the same card again; on a rare board a sidestep is then slightly quicker, and the \
                  figures above count on it.";
    let mut sections = vec![Section::new("Expected turns to finish, alone on the board", turns)];
    sections.push(Section::new("Best play", vec![Block::Text(legend.into())]));
    sections.extend((0..rules.players).map(|seat| best_play(game, seat)));
    Document { metrics, sections, ..Document::default() }
}

fn best_play(game: &Game<'_>, seat: usize) -> Section {
    let (rules, character, solution) = (&game.tables.rules, game.runners[seat].character, game.solution(seat));
    let best_attempt = |spot: Spot| first_lowest([FORWARD, LEFT, RIGHT].map(|option| solution.after(spot, option)));
    let mark = |spot: Spot| if solution.turns(spot).is_finite() { ['>', '^', 'v'][best_attempt(spot)] } else { 'x' };
    let start = first_lowest((0..LANES).map(|lane| solution.turns(Spot { lane, position: 0 })).collect::<Vec<_>>());
    let advice = match solution.turns(Spot { lane: start, position: 0 }) {
        turns if turns.is_finite() => {
            format!("Start in lane {}, and expect {} turns.", start + 1, Unit::Number.rounded(turns, 2))
        }
        _ => "No play is sure to finish: some card that it must pass cannot be beaten.".into(),
    };
    let mut blocks = vec![
        Block::Text(advice),
        Block::Drawing(draw_board(rules.ace, |spot| format!("{}{}", game.board.card(spot), mark(spot)))),
    ];

    let spots = (0..LANES).flat_map(|lane| (0..rules.ace).map(move |position| Spot { lane, position }));
    let declined: Vec<String> =
        spots.filter(|&spot| mark(spot) == '>').filter_map(|spot| declined_leaps(game, seat, spot)).collect();
    if !declined.is_empty() {
        blocks.push(Block::Text(format!(
            "Take every leap, except these, where a step is better: {}.",
            declined.join("; ")
        )));
    } else if rules.leaps {
        blocks.push(Block::Text("Take every leap.".into()));
    }
    Section::new(format!("Seat {}, {character}: {}", seat + 1, rules.describe(character)), blocks)
}

/// The leaps from `spot` that can come up and are worse than a step.
fn declined_leaps(game: &Game<'_>, seat: usize, spot: Spot) -> Option<String> {
    let (rules, character, solution) = (&game.tables.rules, game.runners[seat].character, game.solution(seat));
    let card = game.board.card(spot);
    let longest = game.tables.solver(seat).ladder(character.pips(card.suit()), card).longest_leap;
    let mut landings: Vec<usize> =
        (2..=longest).filter_map(|cards| rules.landing(&game.board, character, spot, cards)).collect();
    landings.dedup();
    landings
        .retain(|&landing| solution.turns(spot.at(landing)) > solution.turns(spot.at(spot.position + 1)) + TOLERANCE);
    let names: Vec<String> =
        landings.into_iter().map(|landing| game.board.card(spot.at(landing)).to_string()).collect();
    (!names.is_empty()).then(|| format!("from {card} (lane {}) to {}", spot.lane + 1, names.join(" or ")))
}

fn first_lowest(values: impl AsRef<[f64]>) -> usize {
    let lowest = values.as_ref().iter().copied().fold(f64::INFINITY, f64::min);
    values.as_ref().iter().position(|&value| value <= lowest + TOLERANCE).unwrap_or(0)
}
