//! Drives any reference engine: asks each seat's strategy, and runs the play-outs that it wants.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;

use super::bot::{Decision, Strategy, Visible};
use super::simulator::Rulebook;
use super::{Mind, Player, Stop};
use crate::error::Result;
use crate::random::GameId;
use crate::script::{Common, Input, NO, Program, YES};

/// One game in progress, always stopped at a decision or at its end.
pub(super) trait Play: Visible + Clone {
    type Event;

    /// The decision that the game waits for; `None` once it is over.
    fn question(&self) -> Option<Question>;

    /// The option taken when no rule applies.
    fn default_option(&self) -> usize;

    /// Takes an offered option and plays on to the next decision.
    fn answer(&mut self, option: usize, tell: &mut impl FnMut(Self::Event));

    /// A game that looks the same to the players, with hidden things and coming dice drawn anew from `id`.
    fn imagine(&self, id: GameId) -> Self;

    /// Whether a kernel can take over from here.
    fn is_between_turns(&self) -> bool;

    fn id(&self) -> GameId;

    /// The seats that count in `win_rate`, as a bit set.
    fn winners(&self) -> u8;
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Question {
    /// An index into the game's decisions.
    pub decision: usize,
    pub seat: usize,
    pub round: u32,
    /// Tells this decision from the others of its turn; below 8.
    pub step: usize,
    /// A bit set of options.
    pub offered: u8,
}

impl Question {
    /// A count that no other decision of the game shares.
    #[inline(always)]
    pub fn moment(&self) -> u32 {
        (self.round.wrapping_mul(8) + self.seat as u32).wrapping_mul(8) + self.step as u32
    }
}

/// How often each rule decided: by seat, decision and rule, with the default last.
pub(crate) type RuleCounts = Vec<Vec<Vec<u64>>>;

/// The players of one seating, ready to be asked.
pub(super) struct Referee<R: Rulebook> {
    seats: Vec<Seat<R>>,
    /// The instructions that play-outs use; without them they run on the reference engine.
    level: Option<Level>,
}

enum Seat<R: Rulebook> {
    Script(Vec<Program>, Option<Searcher<R>>),
    Rust(String, Arc<dyn Strategy>),
}

struct Searcher<R: Rulebook> {
    playouts: u32,
    base: Referee<R>,
    kernel: R::Kernel,
    /// The play-outs since they were last counted.
    played: AtomicU64,
}

impl<R: Rulebook> Referee<R> {
    pub fn new(rules: &R, players: &[Player], level: Option<Level>) -> Self {
        let count = players.len();
        let seat = |(seat, player): (usize, &Player)| match &player.mind {
            Mind::Rust(strategy) => Seat::Rust(player.name.clone(), strategy.clone()),
            Mind::Script { script, search } => {
                let searcher = search.as_ref().map(|search| {
                    let programs: Vec<_> = (0..count).map(|seat| search.base.bind(seat, count)).collect();
                    let kernel = rules.compile(&programs);
                    let seats = programs.into_iter().map(|programs| Seat::Script(programs, None)).collect();
                    Searcher { playouts: search.playouts, base: Self { seats, level }, kernel, played: 0.into() }
                });
                Seat::Script(script.bind(seat, count), searcher)
            }
        };
        Self { seats: players.iter().enumerate().map(seat).collect(), level }
    }

    /// Every seat's programs, if they are all that the seats need.
    pub fn plain_programs(&self) -> Option<Vec<Vec<Program>>> {
        let plain = |seat: &Seat<R>| match seat {
            Seat::Script(programs, None) => Some(programs.clone()),
            _ => None,
        };
        self.seats.iter().map(plain).collect()
    }

    /// The play-outs since the last call.
    pub fn take_playouts(&self) -> u64 {
        let take = |seat: &Seat<R>| match seat {
            Seat::Script(_, Some(searcher)) => searcher.played.swap(0, Ordering::Relaxed),
            _ => 0,
        };
        self.seats.iter().map(take).sum()
    }

    pub fn no_counts(&self) -> RuleCounts {
        let zeros = |seat: &Seat<R>| match seat {
            Seat::Script(programs, _) => programs.iter().map(|program| vec![0; program.rules.len() + 1]).collect(),
            Seat::Rust(..) => Vec::new(),
        };
        self.seats.iter().map(zeros).collect()
    }

    /// Plays `game` to its end.
    pub fn finish<'a>(
        &self,
        rules: &'a R,
        game: &mut R::Game<'a>,
        mut counts: Option<&mut RuleCounts>,
        tell: &mut impl FnMut(R::Event),
        stop: &Stop,
    ) -> Result<()> {
        while let Some(question) = game.question() {
            stop.check()?;
            let option = self.decide(rules, game, question, counts.as_deref_mut(), stop)?;
            game.answer(option, tell);
        }
        Ok(())
    }

    pub fn decide<'a>(
        &self,
        rules: &'a R,
        game: &R::Game<'a>,
        question: Question,
        counts: Option<&mut RuleCounts>,
        stop: &Stop,
    ) -> Result<usize> {
        if question.offered.is_power_of_two() {
            return Ok(question.offered.trailing_zeros() as usize);
        }
        let (programs, searcher) = match &self.seats[question.seat] {
            Seat::Script(programs, searcher) => (programs, searcher),
            Seat::Rust(name, strategy) => {
                return Decision::new(R::SCHEMA, game, question, game.id()).ask(name, strategy.as_ref());
            }
        };
        let mut win_chances = [None; 8];
        let mut win_chance = |option: usize| {
            let searcher = searcher.as_ref().expect("loading checks that `win_chance` has a search");
            // Only a stop makes play-outs fail, and that is noticed below.
            *win_chances[option]
                .get_or_insert_with(|| searcher.win_chance(rules, game, question, option, stop).unwrap_or(0.0))
        };
        let program = &programs[question.decision];
        let choice = program.choose(question.offered, &mut |input, option| match input {
            Input::Feature(feature) => game.feature(feature, option),
            Input::Random(place) => game.id().whims().random(question.moment(), place, option),
            Input::Common(Common::Round) => question.round.into(),
            Input::Common(Common::WinChance) => win_chance(option),
            Input::Common(Common::WinChanceYes) => win_chance(YES),
            Input::Common(Common::WinChanceNo) => win_chance(NO),
            Input::Common(other) => unreachable!("binding replaces {other:?}"),
        });
        stop.check()?;
        if let Some(counts) = counts {
            counts[question.seat][question.decision][choice.map_or(program.rules.len(), |choice| choice.rule)] += 1;
        }
        Ok(choice.map_or_else(|| game.default_option(), |choice| choice.option))
    }
}

impl<R: Rulebook> Searcher<R> {
    /// Play-out `i` has the same random numbers for every option, so that luck cancels between them.
    fn win_chance<'a>(
        &self,
        rules: &'a R,
        game: &R::Game<'a>,
        question: Question,
        option: usize,
        stop: &Stop,
    ) -> Result<f64> {
        const AT_ONCE: u32 = 512;
        let (whims, mut wins) = (game.id().whims(), 0);
        let mut unfinished = Vec::with_capacity(self.playouts.min(AT_ONCE) as usize);
        for index in 0..self.playouts {
            stop.check()?;
            let mut play_out = game.imagine(whims.play_out(question.moment(), index));
            play_out.answer(option, &mut |_| {});
            let kernel_can_take = |game: &R::Game<'a>| self.base.level.is_some() && game.is_between_turns();
            while let Some(next) = play_out.question().filter(|_| !kernel_can_take(&play_out)) {
                let option = self.base.decide(rules, &play_out, next, None, stop)?;
                play_out.answer(option, &mut |_| {});
            }
            match play_out.question() {
                Some(_) => unfinished.push(play_out),
                None => wins += usize::from(play_out.winners() >> question.seat & 1),
            }
            if let Some(level) = self.base.level.filter(|_| (index + 1) % AT_ONCE == 0 || index + 1 == self.playouts) {
                wins += rules.play_out(&self.kernel, level, &unfinished, question.seat, stop)?;
                unfinished.clear();
            }
        }
        self.played.fetch_add(self.playouts.into(), Ordering::Relaxed);
        Ok(wins as f64 / f64::from(self.playouts))
    }
}
