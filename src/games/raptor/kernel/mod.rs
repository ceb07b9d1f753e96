//! The tuned engine: 64 games side by side, each playing the turn of whoever is next in it.
//!
//! Players leave at very different times, so a sweep by seat would idle in half its games. Places,
//! things and decisions are columns. Only the fog and the dice of rolls are handled game by game,
//! each in a loop of its own over the games concerned, so that few branches are mispredicted. A
//! table at which nobody ever touches the map is a race on the track alone, with a loop of its own.

mod act;
mod decide;
mod fog;
mod midgame;
mod mover;
mod nearest;
mod neighbours;
mod places;
mod plane;
mod policies;
mod scout;
mod seats;
mod sight;
mod slots;
mod sprint;
mod talks;
mod targets;
mod token;
mod turn;

pub(super) use policies::RaptorKernel;

use fearless_simd::prelude::{SimdBase, SimdMask};
use fearless_simd::{Level, Simd};

use self::slots::Slots;
use super::row;
use super::rules::Rules;
use super::state::RaptorState;
use crate::error::Result;
use crate::model::KernelWork;
use crate::model::{CancelToken, Kernel, members};
use crate::script::Scratch;
use crate::vector::{BytesExt, SLOTS, with_simd};

/// Dealing pushes the turn's code out of the processor's caches, so it waits until this many games
/// have ended.
const REFILLED_TOGETHER: u32 = 3;

impl Kernel<Rules> for RaptorKernel {
    fn play(
        &self,
        rules: &Rules,
        level: Level,
        mut work: KernelWork<'_, RaptorState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        if let Some(limits) = &self.sprint_limits
            && work.midgame().is_none()
            && let KernelWork::Run { games, rows } = &mut work
        {
            with_simd!(level, simd => sprint::play(simd, rules, limits, games, rows));
            return Ok(());
        }
        with_simd!(level, simd => self.keep_full(simd, rules, work.len(), &mut work, cancel))
    }
}

impl RaptorKernel {
    /// Plays `count` games, refilling the slots as their games end.
    #[inline(always)]
    fn keep_full<S: Simd>(
        &self,
        simd: S,
        rules: &Rules,
        count: usize,
        work: &mut KernelWork<'_, RaptorState<'_>>,
        cancel: &CancelToken,
    ) -> Result<()> {
        let (mut slots, mut scratch) = (Slots::new(simd, rules, self), Scratch::default());
        let (mut waiting, mut row_of, mut in_use) = (0..count, [0; SLOTS], 0u64);
        let (only_wins_of, mut observed, mut playing) = (work.only_wins_of(), 0, 0u64);
        loop {
            for (slot, row) in members(!in_use).zip(&mut waiting) {
                match work {
                    KernelWork::Run { games, .. } => slots.deal(slot, games.id(row)),
                    KernelWork::PlayOut { games, .. } => slots.resume(slot, &games[row]),
                }
                (row_of[slot], in_use, playing) = (row, in_use | 1 << slot, playing | 1 << slot);
            }
            if in_use == 0 {
                slots.fog.keep();
                return Ok(());
            }
            cancel.check()?;
            let mut going_on = slots.play_turn(&mut scratch);
            if let Some(seat) = only_wins_of {
                going_on &= slots.playing.has(1 << seat) & slots.passed.simd_eq(0);
            }
            playing &= going_on.to_bitmask();
            if let Some((_, midgame)) = work.midgame() {
                observed =
                    playing & (observed | slots.observe(playing & !observed, &row_of, midgame));
            }
            slots.keep_only(playing);
            if (in_use & !playing).count_ones() < REFILLED_TOGETHER && playing != 0 {
                continue;
            }
            for slot in members(in_use & !playing) {
                let (rounds, game) = (slots.round.get(slot), slots.finished(slot));
                match work {
                    KernelWork::Run { rows, .. } => row::write(
                        &game.explorers[..rules.players],
                        game.counts,
                        rounds,
                        rows,
                        row_of[slot],
                    ),
                    KernelWork::PlayOut { wins, .. } => {
                        for (seat, wins) in wins.iter_mut().enumerate() {
                            *wins += usize::from(game.explorers[seat].place == 1);
                        }
                    }
                }
            }
            in_use = playing;
        }
    }
}
