//! The tuned engine: 64 games side by side, each playing the turn of whoever is next in it.
//!
//! Players leave at very different times, so a sweep by seat would idle in half its games.
//! Places, things and decisions are columns. Only the fog, talks and rolls are handled game by game,
//! each in a loop of its own over the games concerned, so that few branches are mispredicted.
//! A table at which nobody ever touches the map is a race on the track alone, with a loop of its own.

mod act;
mod decide;
mod fog;
mod neighbours;
mod places;
mod slots;
mod sprint;
mod targets;
mod turn;

use fearless_simd::prelude::{SimdBase, SimdMask};
use fearless_simd::{Level, Simd};

use self::decide::Minds;
use self::neighbours::Neighbours;
use self::slots::Slots;
use super::play::Game;
use super::row;
use super::rules::Rules;
use crate::error::Result;
use crate::games::{Games, Stop, members};
use crate::script::{Program, Scratch};
use crate::stats::Rows;
use crate::vector::{BytesExt, SLOTS, with_simd};

pub(super) struct Kernel {
    minds: Minds,
    neighbours: Neighbours,
}

/// Where games come from and where their results go.
enum Job<'a, 'g> {
    Run { games: &'a Games, rows: &'a mut Rows },
    PlayOut { games: &'a [Game<'g>], seat: usize, wins: &'a mut usize },
}

impl Kernel {
    pub fn new(rules: &Rules, seats: &[Vec<Program>]) -> Self {
        Self { minds: Minds::new(seats), neighbours: Neighbours::new(rules.geometry) }
    }

    pub fn play(&self, rules: &Rules, level: Level, games: &Games, rows: &mut Rows, stop: &Stop) -> Result<()> {
        if self.minds.only_roll(rules) {
            with_simd!(level, simd => sprint::play(simd, rules, games, rows));
            return Ok(());
        }
        self.run(rules, level, games.len(), Job::Run { games, rows }, stop)
    }

    pub fn play_out(&self, rules: &Rules, level: Level, games: &[Game<'_>], seat: usize, stop: &Stop) -> Result<usize> {
        let mut wins = 0;
        self.run(rules, level, games.len(), Job::PlayOut { games, seat, wins: &mut wins }, stop)?;
        Ok(wins)
    }

    fn run(&self, rules: &Rules, level: Level, count: usize, mut job: Job<'_, '_>, stop: &Stop) -> Result<()> {
        with_simd!(level, simd => self.keep_full(simd, rules, count, &mut job, stop))
    }

    /// Plays `count` games, refilling each slot as soon as its game ends.
    #[inline(always)]
    fn keep_full<S: Simd>(
        &self,
        simd: S,
        rules: &Rules,
        count: usize,
        job: &mut Job<'_, '_>,
        stop: &Stop,
    ) -> Result<()> {
        let (mut slots, mut scratch) = (Slots::new(simd, rules, self, count.min(SLOTS)), Scratch::default());
        let (mut waiting, mut row_of, mut in_use) = (0..count, [0; SLOTS], 0u64);
        loop {
            for (slot, row) in members(!in_use).zip(&mut waiting) {
                match job {
                    Job::Run { games, .. } => slots.deal(slot, games.id(row)),
                    Job::PlayOut { games, .. } => slots.resume(slot, &games[row]),
                }
                (row_of[slot], in_use) = (row, in_use | 1 << slot);
            }
            if in_use == 0 {
                return Ok(());
            }
            stop.check()?;
            let mut going_on = slots.play_turn(&mut scratch);
            if let Job::PlayOut { seat, .. } = job {
                going_on &= (slots.playing.has(1 << *seat) & slots.passed.simd_eq(0)).to_bitmask();
            }
            for slot in members(in_use & !going_on) {
                let game = &slots.games[slot];
                match job {
                    Job::Run { rows, .. } => {
                        row::write(&game.explorers[..rules.players], game.counts, slots.round[slot], rows, row_of[slot])
                    }
                    Job::PlayOut { seat, wins, .. } => **wins += usize::from(game.explorers[*seat].place == 1),
                }
            }
            in_use &= going_on;
            slots.keep_only(in_use);
        }
    }
}
