//! Asks each seat's strategy for its decisions. For a strategy that searches ahead, it also runs
//! the play-outs: simulations of the rest of the game.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;

use crate::error::Result;
use crate::model::{
    CancelToken, DecisionPoint, Game, Kernel, NoKernelReason, Observation, Player, Policy,
    RuleCounts,
};
use crate::model::{KernelWork, RustPlayer, State, TableConfig, members};
use crate::random::GameId;
use crate::script::{Common, Input, NO, Program, YES};

/// Play-outs (simulations of the rest of a game) are passed to the kernel this many at a time. We
/// chose the number by judgement: it fills the kernel's 64 lanes several times over, and bounds the
/// memory.
const PLAYOUTS_AT_ONCE: u32 = 512;

/// Holds the policy of each seat in one seating, and asks the right one for each decision.
pub(super) struct Referee<G: Game> {
    agents: Vec<Agent<G>>,
}

enum Agent<G: Game> {
    Script(Vec<Program>, Option<Searcher<G>>),
    Rust(RustPlayer),
}

pub(super) struct Searcher<G: Game> {
    playouts: u32,
    base: Referee<G>,
    /// The kernel that simulates games to their end for the search, and its instruction set. If it
    /// is `None`, the reference engine simulates them.
    kernel: Option<(Box<dyn Kernel<G>>, Level)>,
    /// The game's reason for refusing to supply a kernel, if one was asked for and refused.
    declined: Option<NoKernelReason>,
    /// How many games this search has simulated to their end since [`Referee::take_playouts`] was
    /// last called.
    played: AtomicU64,
}

impl<G: Game> Referee<G> {
    /// `players` must be in seat order. `level` is the SIMD instruction set with which searching
    /// players simulate games on a kernel, or `None` if they must use the reference engine.
    pub fn new(game: &G, table: &TableConfig, players: &[Player], level: Option<Level>) -> Self {
        let mut agents = Vec::new();
        for (seat, player) in players.iter().enumerate() {
            agents.push(match &player.policy {
                Policy::Rust(strategy) => Agent::Rust(RustPlayer::new(
                    &player.name,
                    strategy.clone(),
                    table.game.schema().clone(),
                )),
                Policy::Script { script, search } => {
                    let searcher = search.as_ref().map(|search| {
                        let base = (0..players.len()).map(|seat| {
                            Agent::Script(table.script_for_seat(&search.base, seat).bind(), None)
                        });
                        Searcher::new(game, base.collect(), search.playouts, level)
                    });
                    Agent::Script(table.script_for_seat(script, seat).bind(), searcher)
                }
            });
        }
        Self { agents }
    }

    /// A `Searcher` that simulates the rest of a game `playouts` times with this referee's players.
    /// A player who searches ahead uses its base strategy there, since a search inside every
    /// simulation would take hours.
    pub fn as_searcher(&self, game: &G, playouts: u32, level: Option<Level>) -> Searcher<G> {
        Searcher::new(
            game,
            (0..self.agents.len())
                .map(|seat| self.without_search(seat))
                .collect(),
            playouts,
            level,
        )
    }

    fn without_search(&self, seat: usize) -> Agent<G> {
        match &self.agents[seat] {
            Agent::Script(programs, None) => Agent::Script(programs.clone(), None),
            Agent::Script(_, Some(searcher)) => searcher.base.without_search(seat),
            Agent::Rust(player) => Agent::Rust(player.clone()),
        }
    }

    /// Asks the game for a kernel for these seats. `None` if a seat searches or is written in Rust.
    pub fn kernel(&self, game: &G) -> Option<Result<Box<dyn Kernel<G>>, NoKernelReason>> {
        let mut seats = Vec::new();
        for agent in &self.agents {
            let Agent::Script(programs, None) = agent else {
                return None;
            };
            seats.push(programs.clone());
        }
        Some(game.kernel(&seats))
    }

    /// The game's reason for refusing a kernel to a player who searches ahead, if it refused any.
    pub fn why_playouts_lack_kernel(&self) -> Option<&NoKernelReason> {
        self.searchers()
            .find_map(|searcher| searcher.declined.as_ref())
    }

    /// How many games the searching players have simulated since this method was last called. The
    /// call resets the count.
    pub fn take_playouts(&self) -> u64 {
        self.searchers()
            .map(|searcher| searcher.played.swap(0, Ordering::Relaxed))
            .sum()
    }

    /// Counters, all 0, for how often each rule of each seat's strategy decides. Each kind of
    /// decision has one extra counter, for when no rule applies.
    pub fn zeroed_rule_counts(&self) -> RuleCounts {
        let zeros = |agent: &Agent<G>| match agent {
            Agent::Script(programs, _) => programs
                .iter()
                .map(|program| vec![0; program.rules.len() + 1])
                .collect(),
            Agent::Rust(..) => Vec::new(),
        };
        self.agents.iter().map(zeros).collect()
    }

    pub fn decide<'a>(
        &self,
        game: &'a G,
        state: &G::State<'a>,
        id: GameId,
        point: &DecisionPoint,
        counts: Option<&mut RuleCounts>,
        cancel: &CancelToken,
    ) -> Result<usize> {
        if let Some(only) = point.offered.single() {
            return Ok(only);
        }
        let (programs, searcher) = match &self.agents[point.seat] {
            Agent::Script(programs, searcher) => (programs, searcher),
            Agent::Rust(player) => return player.ask(state, self.agents.len(), point, id),
        };
        let mut win_chances = BTreeMap::new();
        let mut win_chance = |option: usize| {
            let searcher = searcher
                .as_ref()
                .expect("loading checks that `win_chance` has a search");
            // Simulating fails only if the job is cancelled. The error can be dropped here, since
            // `cancel` is checked after the decision.
            *win_chances.entry(option).or_insert_with(|| {
                searcher
                    .win_chance(game, state, id, point, option, cancel)
                    .unwrap_or(0.0)
            })
        };
        let program = &programs[point.decision];
        // The values that rules read from the state (features) are cached for this decision, since
        // many rules may read one feature and some features search the board. With two rules or
        // fewer, as in any yes/no decision, caching would cost more than it saves.
        let mut features: Vec<((usize, usize), f64)> = Vec::new();
        let mut feature =
            |asked: (usize, usize)| match features.iter().find(|(known, _)| *known == asked) {
                Some(&(_, value)) => value,
                None if program.rules.len() <= 2 => state.feature(asked.0, asked.1),
                None => {
                    features
                        .push_mut((asked, state.feature(asked.0, asked.1)))
                        .1
                }
            };
        let choice = program.choose(&point.offered, &mut |input, option| match input {
            Input::Feature(index) => feature((index, option)),
            Input::Random(place) => id.random(point.moment, place, option),
            Input::Temper => id.temper(point.seat),
            Input::Common(Common::Round) => point.round.into(),
            Input::Common(Common::WinChance) => win_chance(option),
            Input::Common(Common::WinChanceYes) => win_chance(YES),
            Input::Common(Common::WinChanceNo) => win_chance(NO),
            Input::Common(other) => unreachable!("binding replaces {other:?}"),
        });
        cancel.check()?;
        if let Some(counts) = counts {
            counts[point.seat][point.decision]
                [choice.map_or(program.rules.len(), |choice| choice.rule)] += 1;
        }
        Ok(choice.map_or_else(|| state.default_option(), |choice| choice.option))
    }

    fn searchers(&self) -> impl Iterator<Item = &Searcher<G>> {
        self.agents.iter().filter_map(|agent| {
            if let Agent::Script(_, searcher) = agent {
                searcher.as_ref()
            } else {
                None
            }
        })
    }
}

impl<G: Game> Searcher<G> {
    fn new(game: &G, agents: Vec<Agent<G>>, playouts: u32, level: Option<Level>) -> Self {
        let base = Referee { agents };
        let mut searcher = Self {
            playouts,
            base,
            kernel: None,
            declined: None,
            played: 0.into(),
        };
        if let Some(level) = level {
            match searcher.base.kernel(game) {
                Some(Ok(kernel)) => searcher.kernel = Some((kernel, level)),
                Some(Err(declined)) => searcher.declined = Some(declined),
                None => {}
            }
        }
        searcher
    }

    /// Estimates the deciding player's chance to win after taking `option`, by simulating the rest
    /// of the game. Simulation `i` uses the same random numbers for every option, so that luck
    /// cancels when options are compared.
    fn win_chance<'a>(
        &self,
        game: &'a G,
        state: &G::State<'a>,
        id: GameId,
        point: &DecisionPoint,
        option: usize,
        cancel: &CancelToken,
    ) -> Result<f64> {
        let start = |index| {
            let id = id.play_out(point.moment, index);
            let mut play_out = state.determinize(id);
            play_out.apply(option, &mut |_| {});
            (play_out, id)
        };
        Ok(
            self.wins(game, Some(point.seat), start, cancel)?[point.seat] as f64
                / f64::from(self.playouts),
        )
    }

    /// Simulates `self.playouts` games to their end, and counts each seat's wins. `start(i)` gives
    /// the state from which game `i` starts. If `seat` is given, only that seat's count is sure to
    /// be right.
    pub fn wins<'a>(
        &self,
        game: &'a G,
        seat: Option<usize>,
        start: impl Fn(u32) -> (G::State<'a>, GameId),
        cancel: &CancelToken,
    ) -> Result<Vec<usize>> {
        let mut wins = vec![0; self.base.agents.len()];
        let mut unfinished = Vec::with_capacity(self.playouts.min(PLAYOUTS_AT_ONCE) as usize);
        for index in 0..self.playouts {
            cancel.check()?;
            let (play_out, id) = start(index);
            let play_out = unfinished.push_mut(play_out);
            let kernel_can_take =
                |state: &G::State<'a>| self.kernel.is_some() && state.is_between_turns();
            while let Some(next) = play_out
                .decision_point()
                .filter(|_| !kernel_can_take(play_out))
            {
                let option = self.base.decide(game, play_out, id, &next, None, cancel)?;
                play_out.apply(option, &mut |_| {});
            }
            if let Some(ended) = unfinished.pop_if(|last| last.decision_point().is_none()) {
                members(ended.winners()).for_each(|seat| wins[seat] += 1);
            }
            let is_due = (index + 1) % PLAYOUTS_AT_ONCE == 0 || index + 1 == self.playouts;
            if let Some((kernel, level)) = self.kernel.as_ref().filter(|_| is_due) {
                let work = KernelWork::PlayOut {
                    games: &unfinished,
                    seat,
                    wins: &mut wins,
                };
                kernel.play(game, *level, work, cancel)?;
                unfinished.clear();
            }
        }
        self.played
            .fetch_add(self.playouts.into(), Ordering::Relaxed);
        Ok(wins)
    }
}
