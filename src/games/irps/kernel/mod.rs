//! The tuned engine: 64 games side by side, a byte each, one seat's turn at a time.
//!
//! A block of fresh games plays until nearly all have ended. The rest move to a second block, which
//! plays whenever it is full, so that few slots idle while the longest games finish.

mod classes;
mod deal;
mod decide;
mod duels;
mod lane_chance;
mod midgame;
mod outlooks;
mod policy;
mod racers;
mod rows;
mod slots;
mod solve;
mod table;
mod turn;

use std::sync::Arc;

use fearless_simd::prelude::SimdMask;
use fearless_simd::{Level, Simd};

use self::policy::SeatPolicy;
use self::slots::Slots;
use self::table::KernelTable;
use super::state::IrpsState;
use super::tables::Tables;
use crate::error::Result;
use crate::model::{CancelToken, Kernel, KernelWork};
use crate::script::Program;
use crate::vector::{SLOTS, apart, with_simd};

/// The second block stops at this many games, to make room.
const STILL_LATE: u32 = 32;

pub(super) struct IrpsKernel {
    policies: Vec<Arc<SeatPolicy>>,
    /// A fresh block stops at this many games. The more a game keeps, the more it costs to move.
    stragglers: u32,
}

impl IrpsKernel {
    pub fn new(tables: &Tables, seats: &[Vec<Program>]) -> Self {
        let policies = SeatPolicy::of_seats(tables, seats);
        let stragglers = if policies.iter().any(|policy| policy.takes_the_quickest()) {
            4
        } else {
            18
        };
        Self {
            policies,
            stragglers,
        }
    }
}

impl Kernel<Tables> for IrpsKernel {
    fn play(
        &self,
        tables: &Tables,
        level: Level,
        mut work: KernelWork<'_, IrpsState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        with_simd!(level, simd => KernelTable::new(simd, tables, &self.policies).play(self.stragglers, &mut work, cancel))
    }
}

impl<S: Simd> KernelTable<'_, S> {
    #[inline(always)]
    fn play(
        &mut self,
        stragglers: u32,
        work: &mut KernelWork<'_, IrpsState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        let (simd, rules) = (self.simd, &self.tables.rules);
        let (mut fresh, mut late) = (
            Slots::new(simd, rules, self.policies),
            Slots::new(simd, rules, self.policies),
        );
        for first in (0..work.len()).step_by(SLOTS) {
            let size = SLOTS.min(work.len() - first);
            match work {
                KernelWork::Run { games, rows } => {
                    self.deal(&mut fresh, games, first, size);
                    fresh.write_deal(rules, first, rows);
                }
                KernelWork::PlayOut { games, .. } => self.resume(&mut fresh, games, first, size),
            }
            self.play_until(&mut fresh, stragglers, work, cancel)?;
            while fresh.playing.any_true() {
                if late.playing.all_true() {
                    self.play_late(&mut late, STILL_LATE, work, cancel)?;
                }
                late.adopt(&mut fresh, self.policies);
            }
        }
        self.play_late(&mut late, 0, work, cancel)
    }

    /// What follows from the deal is quicker to work out again for all than to copy for each.
    #[inline(always)]
    fn play_late(
        &mut self,
        late: &mut Slots<S>,
        left: u32,
        work: &mut KernelWork<'_, IrpsState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        self.classify(late);
        self.note_lanes(late);
        self.play_until(late, left, work, cancel)
    }

    /// Plays whole rounds until no more than `left` games go on, and reports those that ended.
    #[inline(always)]
    fn play_until(
        &mut self,
        slots: &mut Slots<S>,
        left: u32,
        work: &mut KernelWork<'_, IrpsState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        apart(
            self.simd,
            #[inline(always)]
            || {
                let began = slots.playing;
                while slots.playing.to_bitmask().count_ones() > left || slots.next_seat > 0 {
                    cancel.check()?;
                    self.play_round(slots);
                    if let Some((games, midgame)) = work.midgame() {
                        slots.observe(slots.playing.to_bitmask(), self.tables, games, midgame);
                    }
                }
                slots.carry_counts();
                let ended = began & !slots.playing;
                match work {
                    KernelWork::Run { rows, .. } => slots.write(ended, rows),
                    KernelWork::PlayOut { wins, .. } => {
                        for (seat, wins) in wins.iter_mut().enumerate() {
                            *wins += (slots.won(seat) & ended).to_bitmask().count_ones() as usize;
                        }
                    }
                }
                Ok(())
            },
        )
    }
}
