//! The exact odds of one deal: each character's expected turns, and its best play drawn on the
//! board.

use super::board::{LANES, Spot};
use super::exact::Solution;
use super::schema::{ATTEMPT, FORWARD, LEFT, RIGHT, SCHEMA};
use super::state::IrpsState;
use super::story::draw_board;
use crate::games::prelude::*;

const STRAIGHT: &str = "expected turns alone, never sidestepping and always leaping";

pub(super) fn exact_odds(game: &IrpsState<'_>) -> ExactOdds {
    let rules = &game.tables.rules;
    let solutions: Vec<Solution> = (0..rules.players).map(|seat| game.solve(seat)).collect();
    let best = |seat: usize, lane: usize| {
        Estimate::exact(solutions[seat].turns(game.start_card(seat, lane)))
    };
    let straight = |seat: usize, lane: usize| Estimate::exact(game.straight_turns(seat, lane));
    let mut columns = vec![Column::named("seat"), Column::named("character")];
    columns.extend(
        (1..=LANES).map(|lane| Column::plain(format!("lane{lane}"), format!("lane {lane}"))),
    );

    // One way of playing, as a table. Its cells join the metrics too.
    let mut metrics = Figures::default();
    let mut table =
        |family: &str, title: &str, meaning: &str, turns: &dyn Fn(usize, usize) -> Estimate| {
            let mut table = Table::new(family, title, columns.clone());
            for seat in 0..rules.players {
                let mut row = vec![
                    (seat + 1).into(),
                    game.racers[seat].character.to_string().into(),
                ];
                for lane in 0..LANES {
                    let (name, estimate) = (
                        format!("{family}.seat{}.lane{}", seat + 1, lane + 1),
                        turns(seat, lane),
                    );
                    metrics.0.push(Figure {
                        name,
                        meaning: meaning.into(),
                        unit: Unit::Number,
                        estimate,
                    });
                    row.push(estimate.value.into());
                }
                table.rows.push(row);
            }
            Block::Table(table)
        };
    let seats =
        (0..rules.players).map(|seat| format!("{}: {}", seat + 1, game.racers[seat].character));
    let from = |lane| {
        Series::new(
            format!("lane {}", lane + 1),
            (0..rules.players).map(|seat| best(seat, lane)),
        )
    };
    let plot = Plot::bars(seats, (0..LANES).map(from).collect());
    let (x, y) = (
        Axis::plain("seat and character"),
        Axis::plain("expected turns, playing best"),
    );
    let mut turns = vec![
        table(
            "turns",
            "Playing best",
            "expected turns alone, playing best",
            &best,
        ),
        table(
            "straight_turns",
            "Playing straight: no sidesteps, every leap taken",
            STRAIGHT,
            &straight,
        ),
        Block::Chart(Chart::new(
            "turns_by_lane",
            "Which lane is quickest for whom?",
            x,
            y,
            plot,
        )),
    ];
    if rules.opening_dice.iter().any(|&dice| dice > 0) {
        turns.push(Block::Text(
            "These figures leave out the `opening_dice`.".into(),
        ));
    }
    let legend = "Each card is marked with what to do on it: `>` attempt it, `^` attempt the card \
                  in the lane above, `v` the one below (the lanes form a ring). `x` means that no \
                  finish is possible from there. After a failure, try the same card again; on a \
                  rare board a sidestep is then slightly quicker, and the figures above count on \
                  it.";
    let mut sections = vec![Section::new(
        "Expected turns to finish, alone on the board",
        turns,
    )];
    sections.push(Section::new(
        "Best play",
        vec![
            Block::Text(legend.into()),
            best_play_table(game, &solutions),
        ],
    ));
    sections.extend((0..rules.players).map(|seat| best_play(game, seat, &solutions[seat])));
    ExactOdds {
        metrics,
        subject: None,
        sections,
    }
}

/// By seat and card: what to attempt there, and the expected turns from there.
fn best_play_table(game: &IrpsState<'_>, solutions: &[Solution]) -> Block {
    let spots = || {
        (0..LANES).flat_map(|lane| {
            (0..=game.tables.rules.ace).map(move |position| Spot { lane, position })
        })
    };
    let row = |seat: usize, spot: Spot| {
        let (attempt, turns) = (
            best_attempt(&solutions[seat], spot),
            solutions[seat].turns(spot),
        );
        let attempt = attempt.map_or(Cell::Empty, |option| {
            SCHEMA.vocabulary.decisions[ATTEMPT].options[option]
                .as_str()
                .into()
        });
        let place = [seat + 1, spot.lane + 1, spot.position + 1].map(Cell::from);
        place
            .into_iter()
            .chain([
                game.board.card(spot).to_string().into(),
                attempt,
                turns.into(),
            ])
            .collect()
    };
    let columns = ["seat", "lane", "position", "card", "attempt", "turns"]
        .map(Column::named)
        .into();
    let rows = (0..solutions.len()).flat_map(|seat| spots().map(move |spot| row(seat, spot)));
    Block::Data(Table::new("best_play", "", columns).with_rows(rows))
}

/// `None` if no finish is possible from there.
fn best_attempt(solution: &Solution, spot: Spot) -> Option<usize> {
    let after = [FORWARD, LEFT, RIGHT].map(|option| solution.after(spot, option));
    solution
        .turns(spot)
        .is_finite()
        .then(|| first_lowest(after))
}

fn best_play(game: &IrpsState<'_>, seat: usize, solution: &Solution) -> Section {
    let (rules, character) = (&game.tables.rules, game.racers[seat].character);
    let mark =
        |spot: Spot| best_attempt(solution, spot).map_or('x', |option| ['>', '^', 'v'][option]);
    let starts: [f64; LANES] =
        std::array::from_fn(|lane| solution.turns(game.start_card(seat, lane)));
    let start = first_lowest(starts);
    let advice = if starts[start].is_finite() {
        format!(
            "Start in lane {}, and expect {} turns.",
            start + 1,
            Unit::Number.format_rounded(starts[start], 2)
        )
    } else {
        "No play is sure to finish: some card that it must pass cannot be beaten.".into()
    };
    let board = draw_board(rules.ace, |spot| {
        format!("{}{}", game.board.card(spot), mark(spot))
    });
    let mut blocks = vec![Block::Text(advice), Block::Drawing(board.into())];

    let spots =
        (0..LANES).flat_map(|lane| (0..rules.ace).map(move |position| Spot { lane, position }));
    let declined: Vec<String> = spots
        .filter(|&spot| mark(spot) == '>')
        .filter_map(|spot| declined_leaps(game, seat, solution, spot))
        .collect();
    if !declined.is_empty() {
        let text = format!(
            "Take every leap, except these, where a step is better: {}.",
            declined.join("; ")
        );
        blocks.push(Block::Text(text));
    } else if rules.leaps {
        blocks.push(Block::Text("Take every leap.".into()));
    }
    Section::new(
        format!(
            "Seat {}, {character}: {}",
            seat + 1,
            rules.describe(character)
        ),
        blocks,
    )
}

/// The leaps from `spot` that can come up and are worse than a step.
fn declined_leaps(
    game: &IrpsState<'_>,
    seat: usize,
    solution: &Solution,
    spot: Spot,
) -> Option<String> {
    let (rules, character) = (&game.tables.rules, game.racers[seat].character);
    let card = game.board.card(spot);
    let longest = game
        .tables
        .solver(seat)
        .retry_table(game.pips(seat, card), card)
        .longest_leap;
    let mut landings: Vec<usize> = (2..=longest)
        .filter_map(|cards| rules.landing(&game.board, character, spot, cards))
        .collect();
    landings.dedup();
    let turns = |position: usize| solution.turns(spot.at(position));
    landings.retain(|&landing| turns(landing) > turns(spot.position + 1) + TOLERANCE);
    let names: Vec<String> = landings
        .iter()
        .map(|&landing| game.board.card(spot.at(landing)).to_string())
        .collect();
    (!names.is_empty()).then(|| {
        format!(
            "from {card} (lane {}) to {}",
            spot.lane + 1,
            names.join(" or ")
        )
    })
}

fn first_lowest<const N: usize>(values: [f64; N]) -> usize {
    let lowest = values.into_iter().fold(f64::INFINITY, f64::min);
    values
        .into_iter()
        .position(|value| value <= lowest + TOLERANCE)
        .unwrap_or(0)
}
