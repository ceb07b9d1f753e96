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

use self::decide::Mind;
use self::roll::Lookups;
use self::slots::Slots;
use super::exact::Solution;
use super::play::Game;
use super::tables::Tables;
use crate::error::Result;
use crate::games::{Games, Stop, members};
use crate::script::{Program, Scratch};
use crate::stats::Rows;
use crate::vector::{SLOTS, with_simd};

/// A fresh block stops at this many games: moving one costs about as much as three idle rounds.
const STRAGGLERS: u32 = 24;
/// The second block stops at this many, to make room.
const STILL_LATE: u32 = 36;

pub(super) struct Kernel {
    minds: Vec<Mind>,
}

/// What a block of games needs in order to play.
struct Table<'a, S: Simd> {
    simd: S,
    tables: &'a Tables,
    minds: &'a [Mind],
    scratch: Scratch,
    /// By shelf, then seat; empty unless a strategy reads `turns_left`.
    solutions: Vec<Solution>,
}

/// Where games come from and where their results go.
enum Job<'a, 'g> {
    Run { games: &'a Games, rows: &'a mut Rows },
    PlayOut { games: &'a [Game<'g>], seat: usize, wins: &'a mut usize },
}

impl Kernel {
    pub fn new(tables: &Tables, seats: &[Vec<Program>]) -> Self {
        let lookups: Vec<Arc<Lookups>> =
            tables.lucks.iter().map(|luck| Arc::new(Lookups::new(&tables.rules, &luck.odds))).collect();
        let team = |seat: usize| tables.rules.members_of(tables.rules.side(seat));
        let mind = |seat: usize| Mind::new(&seats[seat], lookups[tables.luck_of[seat]].clone(), team(seat));
        Self { minds: (0..seats.len()).map(mind).collect() }
    }

    pub fn play(&self, tables: &Tables, level: Level, games: &Games, rows: &mut Rows, stop: &Stop) -> Result<()> {
        self.run(tables, level, games.len(), Job::Run { games, rows }, stop)
    }

    pub fn play_out(
        &self,
        tables: &Tables,
        level: Level,
        games: &[Game<'_>],
        seat: usize,
        stop: &Stop,
    ) -> Result<usize> {
        let mut wins = 0;
        self.run(tables, level, games.len(), Job::PlayOut { games, seat, wins: &mut wins }, stop)?;
        Ok(wins)
    }

    fn run(&self, tables: &Tables, level: Level, count: usize, mut job: Job<'_, '_>, stop: &Stop) -> Result<()> {
        with_simd!(level, simd => {
            let mut table = Table { simd, tables, minds: &self.minds, scratch: Scratch::default(), solutions: Vec::new() };
            table.play(count, &mut job, stop)
        })
    }
}

impl<S: Simd> Table<'_, S> {
    #[inline(always)]
    fn play(&mut self, count: usize, job: &mut Job<'_, '_>, stop: &Stop) -> Result<()> {
        let (mut fresh, mut late) = (Slots::new(self.simd, 0), Slots::new(self.simd, SLOTS));
        if matches!(job, Job::PlayOut { .. }) {
            // Play-outs share one board, and so one shelf.
            fresh.shelf *= 0;
            late.shelf *= 0;
        }
        for first in (0..count).step_by(SLOTS) {
            let size = SLOTS.min(count - first);
            match job {
                Job::Run { games, .. } => self.deal(&mut fresh, games, first, size),
                Job::PlayOut { games, .. } => self.resume(&mut fresh, games, first, size),
            }
            self.play_until(&mut fresh, STRAGGLERS, job, stop)?;
            for straggler in members(fresh.playing) {
                if late.playing == u64::MAX {
                    self.play_until(&mut late, STILL_LATE, job, stop)?;
                }
                late.adopt(&mut fresh, straggler, self.tables.rules.players);
            }
        }
        self.play_until(&mut late, 0, job, stop)
    }

    /// Plays whole rounds until no more than `left` games go on, and reports those that ended.
    fn play_until(&mut self, slots: &mut Slots<S>, left: u32, job: &mut Job<'_, '_>, stop: &Stop) -> Result<()> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let began = slots.playing;
                while slots.playing.count_ones() > left || slots.next_seat > 0 {
                    stop.check()?;
                    self.play_round(slots);
                }
                let ended = began & !slots.playing;
                match job {
                    Job::Run { rows, .. } => slots.write(&self.tables.rules, ended, rows),
                    Job::PlayOut { seat, wins, .. } => **wins += (slots.won(*seat) & ended).count_ones() as usize,
                }
                Ok(())
            },
        )
    }
}
