//! The rules of raptor, for its players.

use super::track::{Stretch, stretches};
use crate::games::prelude::*;

pub(super) fn write(book: &mut Rulebook<'_>) {
    let rules = book.rules;
    book.heading("Set-up");
    book.paragraph(match rules.user_value("map.files") {
        Some(_) => "{map.files} Its sites are marked for all to see. {map.known}",
        None => {
            "{map.width} {map.height} {map.sites} {map.caches} {map.springs} {map.monsters} \
             {map.known}"
        }
    });
    book.paragraph("{start.x} {start.y} {squares} Put your token on square 1. {start_points}");

    book.heading("Your turn");
    book.paragraph(
        "Take turns in seat order. {move_and_roll} Once somebody has passed, you may concede \
         instead.",
    );

    book.heading("The map");
    book.paragraph(
        "As your action, step to a neighbouring square, interact with the site that you stand on, \
         take the point that lies there, or wait. {diagonal} {sight}",
    );
    book.paragraph(
        "A cache has one point, for whoever takes it first, and a spring one for every player. \
         You may take it as you step onto it. {monster_delay} {monster_kills?}",
    );
    book.paragraph(
        "{site.reward} {site.continues} After any other result, that site has nothing more for \
         you. {site.free_move}",
    );

    book.heading("The track");
    book.paragraph(
        "Roll a number from 1 to 100. {odds.triple} {odds.double} Any other roll up to your limit \
         moves it one. Above your limit the roll fails, and you are caught. The limit depends on \
         the square that you roll from and on the points that you hold.",
    );
    book.table(limits(book));
    let can_survive = rules.integer::<u32>("lives") > 1 || rules.integer::<u32>("escape_cost") > 0;
    book.paragraph(if can_survive {
        "{lives} {escape_cost?} {knock_back}"
    } else {
        "{lives}"
    });

    book.heading("The end");
    book.paragraph(
        "You pass when your token moves beyond the last square. All who pass are winners, and the \
         first of them takes first place. {last_rounds} {max_rounds?}",
    );
}

/// A row for each run of squares that have the same odds, now and as written.
fn limits(book: &Rulebook<'_>) -> Table {
    let cells = |rules: &RuleValues, square: usize| {
        let all = stretches(rules);
        let Stretch {
            limits: [base, better, best],
            thresholds,
        } = all[square.min(all.len() - 1)];
        let with = |limit, points: u32| {
            format!("{limit} with {}", count_with_noun(points.into(), "point"))
        };
        [
            base.to_string(),
            with(better, thresholds[0]),
            with(best, thresholds[1]),
        ]
    };
    let row = |square: usize| {
        [0, 1, 2].map(|odds| book.table_cell_text(|rules| cells(rules, square)[odds].clone()))
    };
    let rows: Vec<(usize, [String; 3])> = (0..book.rules.integer("squares"))
        .map(|at| (at + 1, row(at)))
        .collect();
    let joined = |run: &[(usize, [String; 3])]| {
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        let squares = if first == last {
            first.to_string()
        } else {
            format!("{first} to {last}")
        };
        [squares]
            .into_iter()
            .chain(run[0].1.clone())
            .map(Cell::from)
            .collect()
    };
    let columns = [
        ("squares", "squares"),
        ("base", "limit"),
        ("better", "better odds"),
        ("best", "best odds"),
    ];
    Table::new(
        "limits",
        "",
        columns
            .map(|(name, heading)| Column::plain(name, heading))
            .into(),
    )
    .with_rows(rows.chunk_by(|a, b| a.1 == b.1).map(joined))
}
