//! Chains of duels, one duel of each game at a time.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use super::racers::NEXT_CARD;
use super::slots::{DUELS, Slots};
use super::table::KernelTable;
use crate::games::irps::board::LANES;
use crate::games::irps::dice::DUELS_PER_BYTE;
use crate::games::irps::duel;
use crate::vector::{Bytes, BytesExt, Mask, mask, members};

/// The player whose arrival each game is settling. Players are bit sets of one seat.
struct Arrival<S: Simd> {
    player: Bytes<S>,
    /// 0 where there is nothing to settle, since nobody duels on the first card.
    cell: Bytes<S>,
    /// Arrivers who won, and have another rival to face once the loser has settled.
    waiting: Bytes<S>,
}

impl<S: Simd> KernelTable<'_, S> {
    #[inline(always)]
    pub(super) fn settle_duels(
        &self,
        slots: &mut Slots<S>,
        seat: usize,
        arrives: Mask<S>,
        coins: Bytes<S>,
    ) {
        let (rules, zero) = (&self.tables.rules, Bytes::splat(self.simd, 0));
        let mut arrival = Arrival {
            player: zero + (1 << seat),
            cell: slots.racers[seat].cell.only(arrives),
            waiting: zero,
        };
        let mut present = players_on(slots, arrival.cell);
        for duel in 0.. {
            let mut rivals = self.rivals_among(present, &arrival);
            while let resumes = rivals.simd_eq(0) & arrival.waiting.simd_ne(0)
                && resumes.any_true()
            {
                resume_waiting(slots, &mut arrival, resumes);
                rivals = self.rivals_among(players_on(slots, arrival.cell), &arrival);
            }
            let duels = rivals.simd_ne(0);
            if !duels.any_true() {
                return;
            }
            let lowest_rival = rivals & (zero - rivals);
            let wins = if duel < DUELS_PER_BYTE && !rules.duel.pips {
                coins.bit(duel)
            } else {
                let (arrivals, games) = (
                    [arrival.player, arrival.cell, lowest_rival],
                    duels.to_bitmask(),
                );
                mask(
                    self.simd,
                    self.duel_game_by_game(slots, (seat, duel), &arrivals, games),
                )
            };
            let loser = wins.select(lowest_rival, arrival.player).only(duels);
            let fallen =
                arrival.cell - (arrival.cell & !3).min(rules.duel.fall_back as u8 * NEXT_CARD);
            slots.count(DUELS, duels);
            arrival.waiting |= arrival.player.only(wins & rivals.simd_ne(lowest_rival));
            (arrival.player, arrival.cell) = (loser, fallen.only(duels));
            // One pass moves the loser, and finds who stands where it lands.
            let mut seats = loser << (8 - slots.racers.len() as u32);
            present = zero;
            for racers in slots.racers.iter_mut().rev() {
                present = (present + present).plus_where(racers.cell.simd_eq(arrival.cell), 1);
                racers.cell = seats.bit(7).select(fallen, racers.cell);
                seats += seats;
            }
        }
    }

    /// Those of `games` in which the arriver wins this duel of this seat's turn.
    #[inline(never)]
    fn duel_game_by_game(
        &self,
        slots: &Slots<S>,
        (seat, duel): (usize, u32),
        [arriver, cell, rival]: &[Bytes<S>; 3],
        games: u64,
    ) -> u64 {
        let wins = |&slot: &usize| {
            let (dice, cell) = (slots.turn_dice(slot, seat), usize::from(cell[slot]));
            if !self.tables.rules.duel.pips {
                return dice.wins_duel(duel);
            }
            let suit = usize::from(slots.board[cell % LANES][cell / LANES][slot]) % 4;
            let pips = |player: u8| slots.racers[player.trailing_zeros() as usize].pips[suit][slot];
            dice.wins_uneven_duel(duel, duel::chance(pips(arriver[slot]), pips(rival[slot])))
        };
        members(games).filter(wins).map(|slot| 1 << slot).sum()
    }

    /// The rivals that each arrival has to fight, among those `present` on its card.
    #[inline(always)]
    fn rivals_among(&self, mut present: Bytes<S>, arrival: &Arrival<S>) -> Bytes<S> {
        let rules = &self.tables.rules;
        let mut team = arrival.player;
        if rules.sides < rules.players {
            team |= (team << rules.sides as u32) | (team >> rules.sides as u32);
        }
        if !rules.duel.on_aces {
            present = present.only(arrival.cell.simd_lt(rules.ace as u8 * NEXT_CARD));
        }
        (present & !team).only(arrival.cell.exceeds(Bytes::splat(self.simd, NEXT_CARD - 1)))
    }
}

/// In these games a chain has ended. They go back to the arriver that began waiting last: the one
/// furthest back.
#[inline(always)]
fn resume_waiting<S: Simd>(slots: &Slots<S>, arrival: &mut Arrival<S>, games: Mask<S>) {
    arrival.cell = arrival.cell.set_where(games, u8::MAX);
    for (seat, racers) in slots.racers.iter().enumerate() {
        let is_later = games & arrival.waiting.has(1 << seat) & racers.cell.simd_lt(arrival.cell);
        arrival.cell = is_later.select(racers.cell, arrival.cell);
        arrival.player = arrival.player.set_where(is_later, 1 << seat);
    }
    arrival.waiting &= !arrival.player.only(games);
}

/// As a bit set.
#[inline(always)]
fn players_on<S: Simd>(slots: &Slots<S>, cell: Bytes<S>) -> Bytes<S> {
    let mut present = Bytes::splat(cell.simd, 0);
    for racers in slots.racers.iter().rev() {
        present = (present + present).plus_where(racers.cell.simd_eq(cell), 1);
    }
    present
}
