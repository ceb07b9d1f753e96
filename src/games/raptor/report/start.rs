//! Is the start fair? By seat, by the square that a player starts on, and by the whole set-up.

use super::terms::{RUSHER, rules_of};
use crate::games::raptor::exact::rusher_figures;
use crate::games::raptor::start_squares::{self, MOST_MAPS};
use crate::report::prelude::*;
use crate::stats::GroupSums;

/// Each square sees few of the players, so the maps get this many times the games of a table.
const MORE_GAMES: u64 = 3;

pub(super) fn section(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    let (runner, kinds) = (context.runner, context.judged_kinds());
    let mut blocks = Vec::new();
    if context.has_rivals() && context.casual.lacks(Needs::MostWon).is_none() {
        blocks.extend(notes.picture("seats", || seats_chart(runner, &kinds))?);
        let pictured = usize::from(notes.pictured.contains(&"start_squares"));
        blocks.extend(map_charts(runner, &context.casual)?.into_iter().skip(pictured).map(Block::Chart));
        let files = context.casual.table.value("map.files").files().count();
        blocks.extend((files > MOST_MAPS).then(|| Block::Text(format!("Only the first {MOST_MAPS} maps are drawn."))));
        blocks.extend(set_up::blocks(runner, &kinds)?);
        blocks.extend(notes.picture("set_up", || causes_chart(runner, &kinds))?);
    }
    blocks.extend(rushers(context)?);
    let squares = context.heading("start_squares", ["The start squares differ", "The start squares are even"]);
    let heading = match context.heading("seats", ["The seats differ", "The seats are even"]) {
        None => format!("{}, so nobody has an edge.", context.why_no_rivals()),
        Some(seats) => {
            squares.filter(|squares| *squares != seats).map_or(seats.clone(), |squares| format!("{seats} {squares}"))
        }
    };
    Ok(Section::answer(question, heading, blocks))
}

pub(super) fn first_map_chart(runner: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    Ok(map_charts(runner, kinds[0])?.swap_remove(0))
}

pub(super) fn causes_chart(runner: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    let best =
        |kind: &PlayerKind| kind.outcome.sample().quarters("start_gap").map_or(Estimate::UNDEFINED, |[best, _]| best);
    set_up::causes_chart(runner, kinds, ("a good start square", best))
}

fn map_charts(runner: &ReportRunner, kind: &PlayerKind) -> Result<Vec<Chart>> {
    let (rules, names) = (rules_of(&kind.table)?, kind.table.value("map.files"));
    let maps = rules.sample_maps();
    let (count, squares) = (names.files().count().max(1), rules.start[0] * rules.start[1]);
    let games = MORE_GAMES * runner.games(Effort::Full);
    let (grouped, deals) = runner.group(&kind.table, games, ["start_x", "start_y", "place"], |player, seats| {
        let [x, y, place] = seats[player.seat];
        ([(player.id.deal % count as u64) as u32, x - 1, y - 1], u32::from(place == 1))
    })?;
    let mut by_square = vec![GroupSums::default(); count * squares];
    for group in grouped.groups {
        let [map, x, y] = [0, 1, 2].map(|key: usize| group.keys[key] as usize);
        by_square[map * squares + y * rules.start[0] + x] = group.sums[0];
    }
    let chart = |(index, (map, by_square)): (usize, (_, &[GroupSums]))| {
        let rates: Vec<Estimate> = by_square.iter().map(|square| square.rate(deals)).collect();
        let mean = by_square.iter().fold(GroupSums::default(), |sum, square| sum + *square).rate(deals).value;
        start_squares::chart(
            index,
            names.files().nth(index).map(|file| (file.source.file_name(), map)),
            (&rates, mean),
            rules.start,
        )
    };
    Ok(maps.iter().zip(by_square.chunks(squares)).take(MOST_MAPS).enumerate().map(chart).collect())
}

fn rushers(context: &Context<'_>) -> Result<Vec<Block>> {
    let played = context.runner.sketch(&context.casual, context.table_of(RUSHER)?)?;
    let solved = rusher_figures(&rules_of(&played.table)?, &context.runner.base.cancel)?;
    let seats =
        (1..=context.players()).map(|seat| (format!("win_rate.seat{seat}"), format!("seat {seat} comes first")));
    let others = [("no_winner_rate", "nobody passes"), ("death_rate", "players eaten"), ("rounds", "rounds in a game")];
    let row = |(metric, label): (String, String)| {
        let exact = solved.find(&metric)?;
        let [exact, simulated] = [exact.estimate, played.get(&metric)].map(|figure| Cell::Measure(figure, exact.unit));
        Some(vec![label.into(), exact, simulated])
    };
    let columns = vec![
        Column::named("figure"),
        Column::number("exact", "exact").with_named_bounds(),
        Column::number("simulated", "simulated"),
    ];
    let rows = seats.chain(others.map(|(metric, label)| (metric.into(), label.into()))).filter_map(row);
    let text = "If everyone rolls from the first turn, the map plays no part and the odds can be worked out exactly. \
                That also checks the simulator.";
    Ok(vec![Block::Text(text.into()), Block::Table(Table::new("rushers", "", columns).with_rows(rows))])
}
