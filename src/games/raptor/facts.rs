//! What can be asked about a player of raptor.

use super::rules::Rules;
use crate::games::prelude::*;

pub(super) fn all(rules: &Rules, row_schema: &RowSchema) -> Vec<Fact> {
    let (names, maps) = (
        Values::Words(rules.map_names.clone()),
        rules.map_names.len() as u64,
    );
    vec![
        Fact::new(
            "map",
            names,
            "the name of the map's file, or `scattered`",
            move |player| (player.id.deal % maps) as u32,
        ),
        row_schema.fact(
            "start_x",
            "the column that it started in, from 1 in the west",
        ),
        row_schema.fact("start_y", "the row that it started in, from 1 in the south"),
        row_schema.fact(
            "fate",
            "`passed`, `eaten`, `conceded`, or in an unfinished game `playing`",
        ),
        row_schema.fact(
            "square",
            "its token's last square; beyond the track if it passed",
        ),
        row_schema.fact("points", "the points that it held at the end"),
        row_schema.fact("turns", "the turns that it took"),
        row_schema.fact("place", "its rank among those who passed; 0 if it did not"),
        row_schema.fact(
            "first_pass_round",
            "the round of the game's first pass; 0 if there was none",
        ),
        row_schema.fact("rolls", "the rolls on the track in the whole game"),
        row_schema
            .fact("walkover", "the game was won after every rival was eaten")
            .into_boolean(),
    ]
}
