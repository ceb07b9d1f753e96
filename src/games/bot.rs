//! Strategies written in Rust, for what a strategy file cannot say.

use super::referee::Question;
use super::{Schema, members};
use crate::error::{Error, Result};
use crate::random::GameId;
use crate::script::{DecisionKind, Scope};

/// A player written in Rust. The same trait serves every game.
///
/// Games run on many threads and in no fixed order, so a result repeats only if the answer depends
/// on the decision alone. For chance, use [`Decision::random`].
pub trait Strategy: Send + Sync {
    /// Returns one of [`Decision::options`]. Any other answer ends the job with an error, as does
    /// [`Error::from_strategy`].
    fn choose(&self, decision: &Decision<'_>) -> Result<&'static str>;
}

/// What the player to move may know about a game in progress.
pub(super) trait Visible {
    /// The facts that [`Visible::fact`] knows.
    fn fact_names(&self) -> &'static [&'static str];

    /// One of the game's own features, for the open decision.
    fn feature(&self, feature: usize, option: usize) -> f64;

    fn players(&self) -> usize;

    fn size(&self) -> (usize, usize);

    /// What lies on a square, counted from 0; `None` if it is hidden.
    fn square(&self, x: usize, y: usize) -> Option<String>;

    /// The values of [`Visible::fact_names`] for one seat.
    fn facts(&self, seat: usize) -> Vec<u32>;
}

/// One decision, put to a [`Strategy`].
pub struct Decision<'a> {
    schema: &'static Schema,
    game: &'a dyn Visible,
    question: Question,
    id: GameId,
}

impl<'a> Decision<'a> {
    /// The decision's name, as in a strategy file: `path`, `roll` and so on.
    pub fn name(&self) -> &'static str {
        self.kind().name
    }

    /// The offered options, at least two. A yes/no decision offers `yes` and `no`.
    pub fn options(&self) -> Vec<&'static str> {
        members(self.question.offered).map(|option| self.kind().options[option]).collect()
    }

    /// The seat that decides, from 1.
    pub fn seat(&self) -> usize {
        self.question.seat + 1
    }

    /// A feature of the player, such as `lead` or `death_chance`. A truth is 1 or 0.
    pub fn feature(&self, name: &str) -> Result<f64> {
        self.read(name, None)
    }

    /// A feature of one offered option, such as `chance` or `distance`.
    pub fn option_feature(&self, option: &str, name: &str) -> Result<f64> {
        self.read(name, Some(self.offered(option)?))
    }

    /// A number from 0 up to 1 that is fixed by the seed, the game, this decision and `index`.
    pub fn random(&self, index: u16) -> f64 {
        self.id.whims().random(self.question.moment(), index.into(), 0)
    }

    /// What the player can see.
    pub fn view(&self) -> View<'a> {
        View { game: self.game }
    }

    pub(super) fn new(schema: &'static Schema, game: &'a dyn Visible, question: Question, id: GameId) -> Self {
        Self { schema, game, question, id }
    }

    pub(super) fn ask(&self, name: &str, strategy: &dyn Strategy) -> Result<usize> {
        let answer = strategy.choose(self)?;
        self.offered(answer).map_err(|_| {
            let (decision, round, game) = (self.name(), self.question.round, self.id.game);
            Error::input(format!(
                "`{name}` chose `{answer}` for `{decision}` in round {round} of game {game}, which is not offered"
            ))
            .help(format!("the options were `{}`", self.options().join("`, `")))
        })
    }

    fn kind(&self) -> &'static DecisionKind {
        &self.schema.vocabulary.decisions[self.question.decision]
    }

    fn offered(&self, option: &str) -> Result<usize> {
        members(self.question.offered).find(|&index| self.kind().options[index] == option).ok_or_else(|| {
            Error::input(format!("`{option}` is not offered for `{}`", self.name())).suggest(option, self.options())
        })
    }

    fn read(&self, name: &str, option: Option<usize>) -> Result<f64> {
        let features = self.schema.vocabulary.features;
        let common = [
            ("seat", self.seat() as f64),
            ("round", self.question.round.into()),
            ("players", self.game.players() as f64),
            ("random", self.id.whims().random(self.question.moment(), 0, option.unwrap_or(0))),
        ];
        if let Some((_, value)) = common.iter().find(|(common, _)| *common == name) {
            return Ok(*value);
        }
        let Some(feature) = features.iter().position(|feature| feature.name == name) else {
            let known = features.iter().map(|feature| feature.name).chain(common.map(|(name, _)| name));
            return Err(Error::input(format!("{} has no feature `{name}`", self.schema.name)).suggest(name, known));
        };
        if features[feature].scope == Scope::Option && (option.is_none() || self.kind().is_yes_no()) {
            return Err(
                Error::input(format!("`{name}` describes an option of a choice")).help("read it with `option_feature`")
            );
        }
        Ok(self.game.feature(feature, option.unwrap_or(0)))
    }
}

/// A read-only view of the table, with nothing that the player could not see.
///
/// Squares count from 1. In irps `x` is the lane and `y` the position; in raptor (1, 1) is in the
/// south-west.
#[derive(Clone, Copy)]
pub struct View<'a> {
    game: &'a dyn Visible,
}

impl View<'_> {
    /// The largest `x` and the largest `y`.
    pub fn size(&self) -> (usize, usize) {
        self.game.size()
    }

    /// What lies on a square; `None` if it is hidden or off the board.
    ///
    /// In irps it is a card such as `10H`. In raptor it is `cache`, `spring`, `site`, `monster` or
    /// `empty`; a spring or site that has nothing more for this player is `empty`.
    pub fn square(&self, x: usize, y: usize) -> Option<String> {
        let (width, height) = self.size();
        ((1..=width).contains(&x) && (1..=height).contains(&y)).then(|| self.game.square(x - 1, y - 1))?
    }

    /// A fact about the player in `seat`, from 1. A truth is 1 or 0.
    ///
    /// In irps: `lane` (0 before its choice), `position`, `streak`, `side`, `playing`, and its pips
    /// as `spades`, `clubs`, `hearts` and `diamonds`. In raptor: `x`, `y`, `square`, `points`,
    /// `delay`, `playing` and `passed`.
    pub fn player(&self, seat: usize, fact: &str) -> Result<u32> {
        let (names, players) = (self.game.fact_names(), self.game.players());
        if !(1..=players).contains(&seat) {
            return Err(Error::input(format!("there is no seat {seat}: the seats are 1 to {players}")));
        }
        let unknown = || Error::input(format!("a player has no fact `{fact}`")).suggest(fact, names);
        let index = names.iter().position(|name| *name == fact).ok_or_else(unknown)?;
        Ok(self.game.facts(seat - 1)[index])
    }
}
