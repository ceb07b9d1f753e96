//! Strategies written in Rust, for what a strategy file cannot say.

use std::sync::Arc;

use super::schema::Schema;
use super::state::{DecisionPoint, Observation, no_such_seat};
use crate::error::{Error, Result};
use crate::random::GameId;
use crate::script::{DecisionKind, NameScope};
use crate::text::intern;

/// A player written in Rust. The same trait serves every game.
///
/// Games run on many threads and in no fixed order, so a result repeats only if the answer depends
/// on the decision alone. For chance, use [`Decision::random`].
pub trait Strategy: Send + Sync {
    /// Returns one of [`Decision::options`]. Any other answer ends the job with an error, as does
    /// [`Error::from_strategy`].
    fn choose(&self, decision: &Decision<'_>) -> Result<&'static str>;
}

/// A [`Strategy`] at a table, ready to be asked.
#[derive(Clone)]
pub(crate) struct RustPlayer {
    name: String,
    strategy: Arc<dyn Strategy>,
    schema: Arc<Schema>,
    /// The name of each kind of decision in the game, in the order of the game's schema.
    decisions: Vec<&'static str>,
    /// The names of the options of each decision.
    options: Vec<Vec<&'static str>>,
}

impl RustPlayer {
    pub fn new(name: &str, strategy: Arc<dyn Strategy>, schema: Arc<Schema>) -> Self {
        let kinds = &schema.vocabulary.decisions;
        let decisions = kinds.iter().map(|kind| intern(&kind.name)).collect();
        let options = kinds
            .iter()
            .map(|kind| kind.options.iter().map(|option| intern(option)).collect())
            .collect();
        Self {
            name: name.into(),
            strategy,
            schema,
            decisions,
            options,
        }
    }

    /// Asks the Rust strategy to make the decision `point`, and returns the chosen option's index.
    /// `players` is the number of seats.
    pub fn ask(
        &self,
        game: &dyn Observation,
        players: usize,
        point: &DecisionPoint,
        id: GameId,
    ) -> Result<usize> {
        let decision = Decision {
            player: self,
            view: View { game, players },
            point,
            id,
        };
        let answer = self.strategy.choose(&decision)?;
        decision.offered_option_index(answer).map_err(|_| {
            let message = format!(
                "`{}` chose `{answer}` for `{}` in round {} of game {}, which is not offered",
                self.name,
                decision.name(),
                point.round,
                id.game
            );
            Error::input(message).help(format!(
                "the options were `{}`",
                decision.options().join("`, `")
            ))
        })
    }
}

/// One decision, put to a [`Strategy`].
pub struct Decision<'a> {
    player: &'a RustPlayer,
    view: View<'a>,
    point: &'a DecisionPoint,
    id: GameId,
}

impl<'a> Decision<'a> {
    /// The decision's name, as in a strategy file: `path`, `roll` and so on.
    pub fn name(&self) -> &'static str {
        self.player.decisions[self.point.decision]
    }

    /// The offered options, at least two. A yes/no decision offers `yes` and `no`.
    ///
    /// In a game file, an option that shares its name or has none is told apart by its position in
    /// the list, from 1, as in `mill#3` or `#3`.
    pub fn options(&self) -> Vec<&'static str> {
        if self.kind().is_open {
            let offered = self.point.offered.iter();
            let names = offered.map(|option| self.view.game.name_of_option(option));
            let labels = self.kind().labels(&Vec::from_iter(names));
            return labels.iter().map(|label| intern(label)).collect();
        }
        self.point
            .offered
            .iter()
            .map(|option| self.player.options[self.point.decision][option])
            .collect()
    }

    /// The seat that decides, from 1.
    pub fn seat(&self) -> usize {
        self.point.seat + 1
    }

    /// The value of a feature, which is a named quantity that strategies can read about the player,
    /// such as `lead` or `death_chance`. True is 1 and false is 0.
    pub fn feature(&self, name: &str) -> Result<f64> {
        self.read_feature(name, None)
    }

    /// The value of a named quantity of one offered option, such as `chance` or `distance`.
    pub fn option_feature(&self, option: &str, name: &str) -> Result<f64> {
        self.read_feature(name, Some(self.offered_option_index(option)?))
    }

    /// A number from 0 up to 1 that is fixed by the seed, the game, this decision and `index`.
    pub fn random(&self, index: u16) -> f64 {
        self.id.random(self.point.moment, index.into(), 0)
    }

    /// What the player can see.
    pub fn view(&self) -> View<'a> {
        self.view
    }

    fn kind(&self) -> &DecisionKind {
        &self.player.schema.vocabulary.decisions[self.point.decision]
    }

    fn offered_option_index(&self, option: &str) -> Result<usize> {
        if self.kind().is_open {
            return self.kind().find_label(&self.options(), option);
        }
        self.kind().find_offered(&self.point.offered, option)
    }

    fn read_feature(&self, name: &str, option: Option<usize>) -> Result<f64> {
        let vocabulary = &self.player.schema.vocabulary;
        let features = &vocabulary.features;
        let common = [
            ("seat", self.seat() as f64),
            ("round", self.point.round.into()),
            ("players", self.view.players as f64),
            ("temper", self.id.temper(self.point.seat)),
            (
                "random",
                self.id.random(self.point.moment, 0, option.unwrap_or(0)),
            ),
        ];
        let Some(feature) = vocabulary.own_feature(name, self.kind()) else {
            if let Some((_, value)) = common.iter().find(|(common, _)| *common == name) {
                return Ok(*value);
            }
            vocabulary.check_not_elsewhere(name, self.kind())?;
            let known = features
                .iter()
                .map(|feature| feature.name.as_str())
                .chain(common.map(|(name, _)| name));
            return Err(Error::input(format!(
                "{} has no feature `{name}`",
                self.player.schema.name
            ))
            .suggest(name, known));
        };
        if features[feature].scope == NameScope::Option
            && (option.is_none() || self.kind().is_yes_no())
        {
            let error = Error::input(format!("`{name}` describes an option of a choice"));
            return Err(error.help("read it with `option_feature`"));
        }
        Ok(self.view.game.feature(feature, option.unwrap_or(0)))
    }
}

/// A read-only view of the table, with nothing that the player could not see.
///
/// Squares count from 1. In the game irps, `x` is the lane and `y` the position along it. In the
/// game raptor, (1, 1) is the south-west corner.
#[derive(Clone, Copy)]
pub struct View<'a> {
    game: &'a dyn Observation,
    players: usize,
}

impl View<'_> {
    /// The largest `x` and the largest `y`; both are 0 in a game without a board.
    pub fn size(&self) -> (usize, usize) {
        self.game.board_size()
    }

    /// What lies on a square; `None` if it is hidden or off the board.
    ///
    /// In irps it is a card such as `10H`. In raptor it is `cache`, `spring`, `site`, `monster` or
    /// `empty`; a spring or site that has nothing more for this player is `empty`.
    pub fn square(&self, x: usize, y: usize) -> Option<String> {
        let (width, height) = self.size();
        ((1..=width).contains(&x) && (1..=height).contains(&y))
            .then(|| self.game.square(x - 1, y - 1))?
    }

    /// A named number about the player in `seat`, counted from 1. True is 1 and false is 0.
    ///
    /// In irps: `lane` (0 before its choice), `position`, `streak`, `side`, `playing`, and its pips
    /// as `spades`, `clubs`, `hearts` and `diamonds`. In raptor: `x`, `y`, `square`, `points`,
    /// `delay`, `playing` and `passed`. For another game, the error lists the names.
    pub fn player(&self, seat: usize, fact: &str) -> Result<u32> {
        let players = self.players;
        if !(1..=players).contains(&seat) {
            return Err(no_such_seat(seat, players));
        }
        let facts = self.game.facts(seat - 1);
        match facts.iter().find(|(name, _)| *name == fact) {
            Some((_, value)) => Ok(*value),
            None => {
                let names = facts.iter().map(|(name, _)| name);
                Err(Error::input(format!("a player has no fact `{fact}`")).suggest(fact, names))
            }
        }
    }
}
