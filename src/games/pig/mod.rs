//! pig: roll one die until you hold, or until a 1 loses the turn's total.
//!
//! It has only what every game needs, so it is the folder to copy for a new one.

mod schema;
mod state;

use self::schema::SCHEMA;
use self::state::{Event, PigState, Rules};
use super::entry::GameEntry;
use crate::games::prelude::*;

pub(super) fn entry() -> GameEntry {
    GameEntry::of::<Rules>(&SCHEMA)
}

// A row starts with the three columns of every game. Then come these two, and then three for each
// seat.
const TURNS: usize = 3;
const BUSTS: usize = 4;
const WON: usize = 0;
const PLACE: usize = 1;
const SCORE: usize = 2;

/// Where in the row a seat's `WON`, `PLACE` or `SCORE` is.
fn seat_column(seat: usize, column: usize) -> usize {
    BUSTS + 1 + 3 * seat + column
}

impl Game for Rules {
    type Definition = ();
    type Event = Event;
    type State<'a> = PigState<'a>;

    fn new(
        (): &(),
        rules: &RuleValues,
        players: usize,
        _warnings: &mut Vec<String>,
    ) -> Result<Self> {
        Ok(Self {
            players,
            goal: rules.integer("goal"),
            max_rounds: rules.integer("max_rounds"),
        })
    }

    fn deal(&self, id: GameId) -> PigState<'_> {
        PigState::new(self, id)
    }

    fn row_schema(&self, seating: Seating) -> RowSchema {
        let per_seat = ["won", "place", "score"].map(RowColumn::number);
        let won = |seat| Signal::column(seat_column(seat, WON));
        let score = |seat| Signal::column(seat_column(seat, SCORE));
        let mut row_schema = RowSchema::new(seating, &["turns", "busts"], &per_seat, won);
        row_schema.add(
            "score",
            Statistic::Mean(Ratio::per_player(0..self.players, score)),
        );
        row_schema.add(
            "bust_rate",
            Statistic::Rate(Ratio::new(Signal::column(BUSTS), Signal::column(TURNS))),
        );
        row_schema.add_places(|seat| seat_column(seat, PLACE));
        row_schema
    }

    fn write_row(state: &PigState<'_>, rows: &mut Rows, row: usize) {
        write_ending(
            rows,
            row,
            state.round,
            state.winners(),
            state.winner.is_none(),
        );
        rows.set(TURNS, row, state.turns);
        rows.set(BUSTS, row, state.busts);
        for (seat, &score) in state.scores.iter().enumerate() {
            let place = 1 + state.scores.iter().filter(|&&other| other > score).count() as u32;
            rows.set(
                seat_column(seat, WON),
                row,
                (state.winner == Some(seat)).into(),
            );
            rows.set(seat_column(seat, PLACE), row, place);
            rows.set(seat_column(seat, SCORE), row, score);
        }
    }

    fn facts(&self, row_schema: &RowSchema) -> Vec<Fact> {
        vec![
            row_schema.fact("place", "its rank by score, from 1"),
            row_schema.fact("score", "the points that it had banked at the end"),
            row_schema.fact("busts", "the turns of the game that were lost to a 1"),
        ]
    }

    fn tell(_dealt: &PigState<'_>, events: &[Event], story: &mut Story) {
        story.details = &[
            ("roll", Kind::Integer),
            ("turn_total", Kind::Integer),
            ("score", Kind::Integer),
        ];
        for &Event {
            round,
            seat,
            roll,
            turn_total,
            score,
        } in events
        {
            let (kind, text) = match roll {
                Some(1) => ("bust", "rolls a 1, and loses the turn's total".into()),
                Some(roll) => (
                    "roll",
                    format!("rolls a {roll}, for a total of {turn_total}"),
                ),
                None => ("hold", format!("holds, and has {score}")),
            };
            let mut details = vec![("turn_total", turn_total.into()), ("score", score.into())];
            details.extend(roll.map(|roll| ("roll", roll.into())));
            story.add_event(round, seat, kind, details, text);
        }
    }
}
