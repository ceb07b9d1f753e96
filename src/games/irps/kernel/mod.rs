//! The tuned engine: 64 games side by side, a byte each, one seat's turn at a time.
//!
//! A block of fresh games plays until most have ended. The rest move to a second block, which plays
//! whenever it is full, so that few slots idle while the longest games finish.

mod deal;
mod decide;
mod duels;
mod roll;
mod slots;
mod turn;

use std::sync::Arc;

use fearless_simd::{Level, Simd};

use self::decide::{Block, CompiledPolicy};
use self::roll::Lookups;
use self::slots::Slots;
use super::state::IrpsState;
use super::tables::Tables;
use crate::error::Result;
use crate::model::Work;
use crate::model::{CancelToken, Kernel, members};
use crate::script::{Program, Scratch};
use crate::vector::{SLOTS, with_simd};

/// A fresh block stops at this many games: moving one costs about as much as three idle rounds.
const STRAGGLERS: u32 = 24;
/// The second block stops at this many, to make room.
const STILL_LATE: u32 = 36;

pub(super) struct IrpsKernel {
    policies: Vec<CompiledPolicy>,
}

impl IrpsKernel {
    pub fn new(tables: &Tables, seats: &[Vec<Program>]) -> Self {
        let lookups: Vec<Arc<Lookups>> =
            tables.roll_models.iter().map(|model| Arc::new(Lookups::new(&tables.rules, &model.odds))).collect();
        let team = |seat: usize| tables.rules.members_of(tables.rules.side(seat));
        let policy =
            |seat: usize| CompiledPolicy::new(&seats[seat], lookups[tables.roll_model_of[seat]].clone(), team(seat));
        Self { policies: (0..seats.len()).map(policy).collect() }
    }
}

impl Kernel<Tables> for IrpsKernel {
    fn play(
        &self,
        tables: &Tables,
        level: Level,
        mut work: Work<'_, IrpsState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        let (policies, scratch, solutions) = (&self.policies, Scratch::default(), Vec::new());
        with_simd!(level, simd => Block { simd, tables, policies, scratch, solutions }.play(work.len(), &mut work, cancel))
    }
}

impl<S: Simd> Block<'_, S> {
    #[inline(always)]
    fn play(&mut self, count: usize, work: &mut Work<'_, IrpsState<'_>>, cancel: &CancelToken) -> Result<()> {
        let (mut fresh, mut late) = (Slots::new(self.simd, 0), Slots::new(self.simd, SLOTS));
        if matches!(work, Work::PlayOut { .. }) {
            // Play-outs share one board, and so one block of solutions.
            fresh.solution_block *= 0;
            late.solution_block *= 0;
        }
        for first in (0..count).step_by(SLOTS) {
            let size = SLOTS.min(count - first);
            match work {
                Work::Run { games, .. } => self.deal(&mut fresh, games, first, size),
                Work::PlayOut { games, .. } => self.resume(&mut fresh, games, first, size),
            }
            self.play_until(&mut fresh, STRAGGLERS, work, cancel)?;
            for straggler in members(fresh.playing) {
                if late.playing == u64::MAX {
                    self.play_until(&mut late, STILL_LATE, work, cancel)?;
                }
                late.adopt(&mut fresh, straggler, self.tables.rules.players);
            }
        }
        self.play_until(&mut late, 0, work, cancel)
    }

    /// Plays whole rounds until no more than `left` games go on, and reports those that ended.
    fn play_until(
        &mut self,
        slots: &mut Slots<S>,
        left: u32,
        work: &mut Work<'_, IrpsState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let began = slots.playing;
                while slots.playing.count_ones() > left || slots.next_seat > 0 {
                    cancel.check()?;
                    self.play_round(slots);
                }
                let ended = began & !slots.playing;
                match work {
                    Work::Run { rows, .. } => slots.write(&self.tables.rules, ended, rows),
                    Work::PlayOut { seat, wins, .. } => **wins += (slots.won(*seat) & ended).count_ones() as usize,
                }
                Ok(())
            },
        )
    }
}
