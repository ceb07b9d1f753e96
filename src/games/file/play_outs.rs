//! Plays a game file out from a decision, for a strategy that searches.
//!
//! Compiled code cannot be copied in the middle of a game. So a play-out repeats the game up to the
//! decision, with the same numbers and choices, and then draws anew.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::calls::Call;
use super::constants::{Calculator, Constants};
use super::outline::Outline;
use super::players_code::{CompiledStrategies, Deciders, players_module};
use super::programs::{PLAY_GAME, luck_keys};
use crate::error::Result;
use crate::model::{CancelToken, PlayoutSearch, TableConfig};
use crate::python::{Halt, Host, HostCall, Mode, Program, Scalar};
use crate::random::{GameId, Purpose};

/// The search of one seat.
pub(super) struct Searcher {
    playouts: u32,
    /// The table at which everybody plays the search's base.
    constants: Constants,
    program: OnceLock<Result<Arc<Program>>>,
    /// The play-outs since [`Self::take_playouts`] was last called.
    played: AtomicU64,
}

/// A decision of a game in progress, and one way to make it.
pub(super) struct Branch<'a> {
    pub id: GameId,
    pub seat: usize,
    /// The position of the option taken in each decision so far, and last the one to try.
    pub choices: &'a [usize],
}

/// Answers the calls of one play-out.
struct PlayOutHost<'a> {
    calculator: Calculator<'a>,
    /// The choices that have yet to be repeated.
    choices: &'a [usize],
    /// The key of the random numbers after the last of them.
    new_luck: u64,
}

impl Searcher {
    pub fn new(outline: &Outline, table: &TableConfig, search: &PlayoutSearch) -> Self {
        let seats = table.players.len();
        let base = CompiledStrategies::new(outline, &vec![&search.base; seats], &table.rules);
        Self {
            playouts: search.playouts,
            constants: Constants::new(&outline.declared.keys, &table.rules, seats, Some(base)),
            program: OnceLock::new(),
            played: AtomicU64::new(0),
        }
    }

    pub fn take_playouts(&self) -> u64 {
        self.played.swap(0, Ordering::Relaxed)
    }

    /// The share of play-outs from `branch` that its seat wins. Play-out `i` has the same random
    /// numbers for every option, so that luck cancels. One that is unfinished, or that meets an
    /// error in play, is not won.
    pub fn win_chance(
        &self,
        outline: &Outline,
        branch: &Branch<'_>,
        cancel: &CancelToken,
    ) -> Result<f64> {
        let program = self.program.get_or_init(|| self.compile(outline)).clone()?;
        let mut host = PlayOutHost {
            calculator: Calculator::new(&self.constants, cancel),
            choices: &[],
            new_luck: 0,
        };
        let keys = luck_keys(branch.id);
        let mut wins = 0;
        program.with_machine(&cancel.flag(), |machine| {
            if let Err(Halt::Failed(error)) = machine.start(&mut host) {
                return Err(error);
            }
            for index in 0..self.playouts {
                cancel.check()?;
                let play_out = branch.id.play_out(branch.choices.len() as u32, index);
                host.choices = branch.choices;
                host.new_luck = play_out.luck(Purpose::Play).key();
                machine.reset();
                if let Ok(winners) = machine.call(PLAY_GAME, &keys, &mut host) {
                    wins += winners >> branch.seat & 1;
                }
            }
            Ok(())
        })?;
        self.played
            .fetch_add(self.playouts.into(), Ordering::Relaxed);
        Ok(wins as f64 / f64::from(self.playouts))
    }

    fn compile(&self, outline: &Outline) -> Result<Arc<Program>> {
        let base = self.constants.strategies.as_ref();
        let deciders = Deciders::PlayingOut(base.expect("`new` compiles the base"));
        let players = players_module(outline, deciders, None);
        outline.programs.compiled(players, Mode::Fast)
    }
}

impl Host for PlayOutHost<'_> {
    fn call(&mut self, index: usize, call: &mut HostCall<'_>) -> Result<Scalar> {
        let answer = match Call::ALL[index] {
            Call::EarlierChoice => match self.choices.split_off_first() {
                Some(&position) => position as i64,
                None => -1,
            },
            Call::NewLuck if self.choices.is_empty() => self.new_luck.cast_signed(),
            _ => return self.calculator.call(index, call),
        };
        Ok(Scalar::Whole(answer))
    }
}
