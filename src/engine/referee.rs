//! Gets the decisions of a game whose state can be copied. For a strategy that searches ahead, it
//! runs the play-outs: simulations of the rest of the game.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;

use super::agents::{Agent, Agents};
use crate::error::Result;
use crate::model::{
    CancelToken, DecisionPoint, Game, Kernel, KernelWork, NoKernelReason, Player, Policy,
    RuleCounts, State, TableConfig, members,
};
use crate::random::GameId;

/// Play-outs (simulations of the rest of a game) are passed to the kernel this many at a time. We
/// chose the number by judgement: it fills the kernel's 64 lanes several times over, and bounds the
/// memory.
const PLAYOUTS_AT_ONCE: u32 = 512;

/// Holds the policy of each seat in one seating, and asks the right one for each decision.
pub(super) struct Referee<G: Game> {
    agents: Agents,
    /// For each seat, its search if its strategy searches ahead.
    searchers: Vec<Option<Searcher<G>>>,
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
        let mut searchers = Vec::new();
        for player in players {
            let Policy::Script {
                search: Some(search),
                ..
            } = &player.policy
            else {
                searchers.push(None);
                continue;
            };
            let base = (0..players.len()).map(|seat| Agent::of_script(table, &search.base, seat));
            let searcher = Searcher::new(game, base.collect(), search.playouts, level);
            searchers.push(Some(searcher));
        }
        Self {
            agents: Agents::new(table, players),
            searchers,
        }
    }

    /// A `Searcher` that simulates the rest of a game `playouts` times with this referee's players.
    /// A player who searches ahead uses its base strategy there, since a search inside every
    /// simulation would take hours.
    pub fn as_searcher(&self, game: &G, playouts: u32, level: Option<Level>) -> Searcher<G> {
        Searcher::new(
            game,
            (0..self.searchers.len())
                .map(|seat| self.without_search(seat))
                .collect(),
            playouts,
            level,
        )
    }

    fn without_search(&self, seat: usize) -> Agent {
        match &self.searchers[seat] {
            Some(searcher) => searcher.base.without_search(seat),
            None => self.agents.0[seat].clone(),
        }
    }

    /// Asks the game for a kernel for these seats. `None` if a seat searches or is written in Rust.
    pub fn kernel(&self, game: &G) -> Option<Result<Box<dyn Kernel<G>>, NoKernelReason>> {
        let mut seats = Vec::new();
        for (agent, searcher) in self.agents.0.iter().zip(&self.searchers) {
            let (Agent::Script(programs), None) = (agent, searcher) else {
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

    pub fn zeroed_rule_counts(&self) -> RuleCounts {
        self.agents.zeroed_rule_counts()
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
        let mut win_chances = BTreeMap::new();
        let mut win_chance = |option: usize| {
            let searcher = self.searchers[point.seat]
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
        let choice = self
            .agents
            .decide(state, id, point, counts, &mut win_chance)?;
        cancel.check()?;
        Ok(choice.unwrap_or_else(|| state.default_option()))
    }

    fn searchers(&self) -> impl Iterator<Item = &Searcher<G>> {
        self.searchers.iter().flatten()
    }
}

impl<G: Game> Searcher<G> {
    fn new(game: &G, agents: Vec<Agent>, playouts: u32, level: Option<Level>) -> Self {
        let base = Referee {
            searchers: agents.iter().map(|_| None).collect(),
            agents: Agents(agents),
        };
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
        let mut wins = vec![0; self.base.searchers.len()];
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
