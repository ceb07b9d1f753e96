//! The tuned engine: one game at a time, with the map as bit masks and decisions as tables.
//!
//! A table at which nobody ever touches the map is a race on the track alone, and plays 64 games side by side.

mod fog;
mod memo;
mod sprint;
mod targets;
mod turn;
mod world;

use std::sync::Arc;

use fearless_simd::Level;

use self::fog::Neighbours;
use self::memo::Mind;
use self::world::World;
use super::play::Game;
use super::row;
use super::rules::Rules;
use crate::error::Result;
use crate::games::{Games, Stop};
use crate::script::Program;
use crate::stats::Rows;
use crate::vector::with_simd;

pub(super) struct Kernel {
    /// By seat. Seats with the same programs share their tables.
    minds: Vec<Arc<Mind>>,
    neighbours: Neighbours,
}

impl Kernel {
    pub fn new(rules: &Rules, seats: &[Vec<Program>]) -> Self {
        let mut minds: Vec<Arc<Mind>> = Vec::new();
        for programs in seats {
            let twin = seats[..minds.len()].iter().position(|earlier| earlier == programs);
            minds.push(twin.map_or_else(|| Arc::new(Mind::new(rules, programs)), |twin| minds[twin].clone()));
        }
        Self { minds, neighbours: Neighbours::new(rules.geometry) }
    }

    pub fn play(&self, rules: &Rules, level: Level, games: &Games, rows: &mut Rows, stop: &Stop) -> Result<()> {
        if self.minds.iter().all(|mind| mind.only_rolls) {
            with_simd!(level, simd => sprint::play(simd, rules, games, rows));
            return Ok(());
        }
        with_simd!(level, simd => {
            let mut world = World::new(simd, rules, self);
            for row in 0..games.len() {
                world.deal(games.id(row));
                world.play(None, stop)?;
                row::write(&world.explorers[..rules.players], world.counts, world.round, rows, row);
            }
            Ok(())
        })
    }

    pub fn play_out(&self, rules: &Rules, level: Level, games: &[Game<'_>], seat: usize, stop: &Stop) -> Result<usize> {
        with_simd!(level, simd => {
            let (mut world, mut wins) = (World::new(simd, rules, self), 0);
            for game in games {
                world.resume(game);
                world.play(Some(seat), stop)?;
                wins += usize::from(world.explorers[seat].place == 1);
            }
            Ok(wins)
        })
    }
}
