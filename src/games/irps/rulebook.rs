//! The rules of irps, for its players.

use super::cards::RANK_NAMES;
use super::keys::difficulties;
use crate::games::prelude::*;

pub(super) fn write(book: &mut Rulebook<'_>) {
    let rules = book.rules;
    book.heading("Set-up");
    book.paragraph(
        "Put pieces of 1, 2 and 3 pips in a bag: one of each size in each colour, or two for five \
         players or more. Each player draws one of each size as their character. {characters?} \
         Blue pips count for spades, green for clubs, red for hearts and yellow for diamonds. \
         {max_pips?} {setting?}",
    );
    let lanes = if rules.user_value("board").is_some() {
        "{board}"
    } else {
        "{path_length}"
    };
    book.paragraph(&format!(
        "{lanes} The first lane and the last count as neighbours. {{path_order}} Several may pick \
         the same one. {{head_start}}"
    ));
    if !rules.is("teams", "none") {
        book.paragraph("{teams} {team_win} It then counts as one finisher, and wins together.");
    }

    book.heading("Your turn");
    book.paragraph(
        "Take turns in seat order, and roll six-sided dice for the card that you stand on. \
         {base_dice} {retry_dice} {opening_dice?} {gm.attribute_chance?} {gm.flair_chance?}",
    );
    book.paragraph(
        "If your total reaches the card's difficulty, step one card forward. {auto_advance}",
    );
    let row = |(rank, &card): (usize, &&str)| {
        vec![
            card.into(),
            book.table_cell_text(|rules| difficulties(rules)[rank].to_string())
                .into(),
        ]
    };
    let table = Table::new(
        "difficulties",
        "",
        ["card", "difficulty"].map(Column::named).into(),
    );
    book.table(table.with_rows(RANK_NAMES.iter().enumerate().map(row)));
    book.paragraph(match rules.flag("leaps") {
        true => "{leaps} {face_pips.jack} {face_pips.queen} {face_pips.king} {blocked_leap}",
        false => "{leaps}",
    });
    book.paragraph(match rules.flag("sideways") {
        true => {
            "{sideways} You then still have to beat it to go on. {sideways_retry} {ace_sideways}"
        }
        false => "{sideways}",
    });

    book.heading("Duels");
    book.paragraph(match rules.flag("duels") {
        true => {
            "{duels} {duel.on_aces?} Taking your start card starts no duel. {duel.pips} The higher \
             total wins, then the higher single die; throw a full tie again. {duel.fall_back} Any \
             duel there is fought first, and then a newcomer who won faces the next rival on the \
             card."
        }
        false => "{duels}",
    });

    book.heading("The end");
    book.paragraph("You finish by beating the ace that you stand on. {finish} {max_rounds?}");
}
