//! The twin of `row::write`: the rows of a block's finished games.

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::slots::{Placement, Slots};
use crate::games::irps::board::Spot;
use crate::games::irps::row::{COMEBACK, COUNTS, SeatColumn, card_column, spots};
use crate::games::irps::rules::Rules;
use crate::model::{MAX_PLAYERS, ROUNDS, UNFINISHED, WINNER};
use crate::stats::Rows;
use crate::vector::{Bytes, BytesExt, Mask, Words, members, ones};

/// A fresh block is stored whole; the rows of its stragglers are put right when they end.
struct Writer<'a> {
    rows: &'a mut Rows,
    placement: &'a Placement,
    /// The slot and the row of each straggler that has ended.
    ended: &'a [(u8, usize)],
}

impl Writer<'_> {
    #[inline(always)]
    fn bytes<S: Simd>(&mut self, column: usize, values: Bytes<S>) {
        match self.placement {
            Placement::From(first) => self.rows.set_bytes(column, *first, values),
            Placement::Scattered(_) => self.rows.scatter(column, self.ended, values.as_array()),
        }
    }

    #[inline(always)]
    fn words<S: Simd>(&mut self, column: usize, values: &Words<S>) {
        match self.placement {
            Placement::From(first) => self.rows.set_words(column, *first, values),
            _ if !values.any_above(u8::MAX.into()) => self.bytes(column, values.narrow()),
            _ => self
                .ended
                .iter()
                .for_each(|&(slot, row)| self.rows.set(column, row, values.get(slot.into()))),
        }
    }
}

impl<S: Simd> Slots<S> {
    /// For a block that has just been dealt from row `first` on.
    #[inline(always)]
    pub fn write_deal(&self, rules: &Rules, first: usize, rows: &mut Rows) {
        for (seat, racers) in self.racers.iter().enumerate() {
            rows.set_bytes(SeatColumn::Character.of(seat), first, racers.character);
            rows.set_bytes(SeatColumn::Shape.of(seat), first, racers.shape());
            rows.set_bytes(SeatColumn::StartLane.of(seat), first, racers.start + 1);
        }
        if rows.is_wanted(card_column(rules.players, Spot::default())) {
            for spot in spots(rules) {
                rows.set_bytes(
                    card_column(rules.players, spot),
                    first,
                    self.board[spot.lane][spot.position],
                );
            }
        }
    }

    #[inline(always)]
    pub fn write(&self, ended: Mask<S>, rows: &mut Rows) {
        let simd = self.winners.simd;
        let ended: Vec<(u8, usize)> = match &self.rows {
            Placement::From(_) => Vec::new(),
            Placement::Scattered(rows) => members(ended.to_bitmask())
                .map(|slot| (slot as u8, rows[slot]))
                .collect(),
        };
        let mut writer = Writer {
            rows,
            placement: &self.rows,
            ended: &ended,
        };
        let (mut winner, mut progress) = (Bytes::splat(simd, 0), [self.winners; MAX_PLAYERS]);
        for (seat, racers) in self.racers.iter().enumerate().rev() {
            winner = winner.set_where(self.won(seat), seat as u8 + 1);
            progress[seat] = (racers.cell >> 2).set_where(self.won(seat), u8::MAX);
        }
        let is_won = self.winners.simd_ne(0);
        writer.words(ROUNDS, &self.round);
        for (column, totals) in (COUNTS..).zip(&self.totals) {
            writer.words(column, totals);
        }
        let is_comeback = is_won & self.winners.simd_ne(self.first_on_ace);
        for (column, values) in [
            (WINNER, winner),
            (UNFINISHED, ones(simd, !is_won)),
            (COMEBACK, ones(simd, is_comeback)),
        ] {
            writer.bytes(column, values);
        }
        for (seat, racers) in self.racers.iter().enumerate() {
            let mut place = Bytes::splat(simd, 1);
            for other in &progress[..self.racers.len()] {
                place = place.plus_where(other.simd_gt(progress[seat]), 1);
            }
            for (column, values) in [
                (SeatColumn::Won, ones(simd, self.won(seat))),
                (SeatColumn::Place, place),
                (SeatColumn::Position, (racers.cell >> 2) + 1),
            ] {
                writer.bytes(column.of(seat), values);
            }
        }
    }
}
