//! A check is a goal that we set for a game, with the words to ask about it and to report on it.
//! Asking it of one kind of player gives an answer, which is a figure judged against that goal.

use super::lab::Lab;
use super::played::{Needs, Played, Role};
use super::quantity::NamedQuantity;
use super::words::{capitalised, unjudged};
use crate::document::Cell;
use crate::error::Result;
use crate::present::CommandLine;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Estimate, Unit, Verdict};

/// No report has more answers than this. Bonferroni's correction uses the number, so that luck
/// produces a fault in at most one report in twenty.
const MOST_ANSWERS: usize = 40;
/// An interval whose margin is over this share of the bar says too little, in our judgement.
const WIDEST_MARGIN: f64 = 0.4;
/// No figure counts as more than this many times its bar, so that a size is always finite.
const LARGEST_SIZE: f64 = 1000.0;

pub(crate) struct Check {
    /// The check's name in JSON, such as `seats`.
    pub topic: &'static str,
    /// The question, worded so that "yes" means a fault.
    pub question: &'static str,
    /// The clause that starts a finding, such as `The seats are not equal`.
    pub fault: &'static str,
    pub area: Area,
    pub quantity: NamedQuantity,
    /// Makes the goal from the quantity's metric and the bar: `Goal::at_most` or `Goal::at_least`.
    pub goal: fn(&str, f64) -> Goal,
    /// Gives the bar for these players, or `None` if the question does not arise for them.
    pub bar: fn(&Played) -> Option<f64>,
    /// States the figures in a clause that can follow "among casual players,".
    pub words: fn(&Played) -> String,
    pub needs: Needs,
    /// Gives the table that the figure is read from. That is the players' own table, unless the
    /// check needs further games. It returns `None` if the rules do not allow those games.
    pub experiment: fn(&Lab, &Played) -> Result<Option<Played>>,
    /// Gives the command that reproduces the figure, from its table and the user's scenario.
    pub command: fn(&Played, &Scenario) -> CommandLine,
    pub excuse: Option<Excuse>,
}

/// Each area is one line of the verdict at the top of the page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Area {
    Seats,
    SetUp,
    Length,
    Danger,
    Skill,
}

/// Another way to play that the rules allow. If players who play that way meet the goal, a missed
/// goal is the players' own choice and not a fault of the rules.
pub(crate) struct Excuse {
    /// Names those players, such as `players who wait for the best odds`.
    pub players: &'static str,
    /// Changes a table so that everyone plays that way. It returns `None` if that is impossible.
    pub table: fn(&Scenario) -> Option<Scenario>,
}

#[derive(Clone)]
pub(crate) struct Answer {
    pub check: &'static Check,
    /// The table that the figure was measured at.
    pub source: Played,
    pub goal: Goal,
    pub figure: Estimate,
    /// A missed goal is a fault. A goal that the check's excuse meets counts as met.
    pub verdict: Verdict,
    /// Why these games support no conclusion, if they do not. The verdict is then unclear.
    pub obstacle: Option<String>,
    /// The verdict is unclear because the interval is wide, and not because it is close to the bar.
    pub needs_more_games: bool,
    /// The answer for the players of the check's excuse. They are asked only if the figure is past
    /// the bar.
    pub otherwise: Option<Box<Answer>>,
}

impl Check {
    /// Measures and judges the figure for these players, and tries the check's excuse if the figure
    /// is past the bar. Returns `None` if the question does not arise for them.
    pub(super) fn ask(&'static self, lab: &Lab, players: &Played) -> Result<Option<Answer>> {
        let Some(mut answer) = self.measure(lab, players)? else {
            return Ok(None);
        };
        if answer.is_judged()
            && !answer.is_met()
            && answer.size() >= 1.0
            && let Some(excuse) = &self.excuse
            && let Some(table) = (excuse.table)(&players.table)
            && let Some(otherwise) =
                self.measure(lab, &lab.vary(players, table)?.named(excuse.players))?
        {
            answer.weigh_excuse(otherwise);
        }
        Ok(Some(answer))
    }

    fn measure(&'static self, lab: &Lab, players: &Played) -> Result<Option<Answer>> {
        let Some(bar) = (self.bar)(players) else {
            return Ok(None);
        };
        Ok((self.experiment)(lab, players)?.and_then(|source| self.judge(bar, players, source)))
    }

    /// Judges the figure of `source`, which is the table of `players` or an experiment on them.
    /// Returns `None` if the figure is undefined.
    pub(super) fn judge(
        &'static self,
        bar: f64,
        players: &Played,
        source: Played,
    ) -> Option<Answer> {
        let goal = (self.goal)(self.quantity.metric, bar);
        let figure = source.get(&goal.metric);
        let obstacle = players
            .lacks(self.needs)
            .or_else(|| source.lacks(self.needs));
        let unit = self.quantity.unit;
        let mut widened = figure;
        if self.needs != Needs::Nothing && unit.is_fraction() {
            // The few games that were stopped could have ended either way.
            widened = unit.widen(figure, source.get("unfinished_rate").value);
        }
        let verdict = if obstacle.is_some() {
            Verdict::Unclear
        } else if !figure.value.is_finite() {
            return None;
        } else if unit == Unit::Gap
            && Verdict::of_effect(widened, bar, MOST_ANSWERS) == Verdict::Met
        {
            // A gap has a wide interval, so it only has to reach its bar and be surely above 0.
            Verdict::Missed
        } else {
            goal.verdict_among(&widened, MOST_ANSWERS)
        };
        let is_narrow = widened.margin() <= WIDEST_MARGIN * bar;
        let needs_more_games = verdict == Verdict::Unclear && obstacle.is_none() && !is_narrow;
        Some(Answer {
            check: self,
            source,
            goal,
            figure,
            verdict,
            obstacle,
            needs_more_games,
            otherwise: None,
        })
    }
}

impl Answer {
    /// Takes in the answer for the excuse's players. If their figure is within the bar the goal
    /// counts as met, and if their games cannot be judged then neither can this answer.
    pub(super) fn weigh_excuse(&mut self, otherwise: Self) {
        if !otherwise.is_judged() || otherwise.size() < 1.0 {
            self.verdict = if otherwise.is_judged() {
                Verdict::Met
            } else {
                Verdict::Unclear
            };
            self.obstacle.clone_from(&otherwise.obstacle);
            self.needs_more_games = false;
        }
        self.otherwise = Some(Box::new(otherwise));
    }

    pub fn topic(&self) -> &'static str {
        self.check.topic
    }

    pub fn role(&self) -> Role {
        self.source.role
    }

    pub fn is_met(&self) -> bool {
        self.verdict == Verdict::Met
    }

    pub fn is_fault(&self) -> bool {
        self.verdict == Verdict::Missed
    }

    pub fn is_judged(&self) -> bool {
        self.obstacle.is_none()
    }

    /// Whether the figure is within the bar for these players themselves, without an excuse.
    pub fn is_clear(&self) -> bool {
        self.is_met() && self.otherwise.is_none()
    }

    /// Whether the interval is narrow and yet too close to the bar to call.
    pub fn is_close(&self) -> bool {
        self.verdict == Verdict::Unclear && self.is_judged() && !self.needs_more_games
    }

    /// The answer for the excuse's players, if the goal is met only thanks to them.
    pub fn excuse(&self) -> Option<&Self> {
        self.otherwise.as_deref().filter(|_| self.is_met())
    }

    /// A key that orders answers from the best to the worst.
    pub fn severity(&self) -> impl Ord + use<> {
        (
            self.verdict.severity(),
            !self.is_judged(),
            self.needs_more_games,
            self.excuse().is_some(),
        )
    }

    /// Whether the goal is to stay above the bar, and not below it.
    pub fn is_floor(&self) -> bool {
        self.goal.low.is_finite()
    }

    pub fn bar(&self) -> Estimate {
        Estimate::exact(if self.is_floor() {
            self.goal.low
        } else {
            self.goal.high
        })
    }

    /// The figure as a multiple of its bar, where over 1 is bad. That puts all checks on one scale.
    pub fn size(&self) -> f64 {
        self.size_of(self.figure.value)
    }

    pub fn size_of(&self, value: f64) -> f64 {
        let bar = self.bar().value;
        let size = if self.is_floor() {
            bar / value.max(0.0)
        } else {
            value / bar
        };
        size.clamp(0.0, LARGEST_SIZE)
    }

    /// The word for the side of the bar on which a figure is a fault.
    pub fn bad_side(&self) -> &'static str {
        if self.is_floor() { "under" } else { "over" }
    }

    /// Writes where a figure would be a fault, such as `over 2.5 points`.
    pub fn fault_range(&self) -> String {
        format!(
            "{} {}",
            self.bad_side(),
            self.check.quantity.in_brief(self.bar())
        )
    }

    /// Gives the figure as a table's cell, which is empty if the figure cannot be judged.
    pub fn cell(&self) -> Cell {
        if self.is_judged() {
            Cell::Measure(self.figure, self.check.quantity.unit)
        } else {
            Cell::Empty
        }
    }

    /// Writes a clause such as `among casual players, seat 1 wins 28% of games`.
    pub fn clause(&self) -> String {
        format!(
            "among {}, {}",
            self.source.name,
            (self.check.words)(&self.source)
        )
    }

    /// Writes the figure for a sentence, such as `6.1 percentage points`.
    pub fn figure_in_full(&self) -> String {
        self.check.quantity.in_full(self.figure)
    }

    /// Writes the figure and where it stands, such as `53 rounds, under our bar of 60`.
    pub fn against_bar(&self) -> String {
        let bar = format!("our bar of {}", self.check.quantity.bare(self.bar()));
        let bad = self.bad_side();
        let standing = match self.verdict {
            _ if let Some(why) = &self.obstacle => format!("but that cannot be judged: {why}"),
            _ if let Some(excuse) = self.excuse() => {
                format!("{bad} {bar}, though not for {}", excuse.source.name)
            }
            _ if self.needs_more_games => {
                format!("but too few games were played to set that against {bar}")
            }
            Verdict::Met if self.is_floor() => format!("over {bar}"),
            Verdict::Met => format!("under {bar}"),
            Verdict::Unclear => format!("too close to {bar} to call"),
            Verdict::Missed if self.size() < 1.1 => format!("still just {bad} {bar}"),
            Verdict::Missed => format!("still {bad} {bar}"),
        };
        format!("{}, {standing}", self.figure_in_full())
    }

    /// Writes a heading that starts with `if_missed` for a fault, or with `if_met` for none.
    pub fn heading(&self, if_missed: &str, if_met: &str) -> String {
        match self.verdict {
            _ if let Some(why) = &self.obstacle => unjudged(why),
            _ if let Some(sentences) = self.excuse_sentences() => sentences,
            _ if self.needs_more_games => {
                format!(
                    "Too few games were played to judge {}.",
                    self.check.quantity.label()
                )
            }
            Verdict::Met => format!("{if_met}: {}.", self.clause()),
            Verdict::Unclear => format!("It is too close to call: {}.", self.clause()),
            Verdict::Missed => format!("{if_missed}: {}.", self.clause()),
        }
    }

    fn excuse_sentences(&self) -> Option<String> {
        let otherwise = self.excuse()?.clause();
        let own = capitalised(&self.clause());
        Some(format!(
            "{own}. That is their own choice, and no fault of the game: {otherwise}."
        ))
    }
}

/// Writes one paragraph for each topic whose goal is met only thanks to its excuse.
pub(crate) fn excuses<'a>(answers: impl Iterator<Item = &'a Answer>) -> Vec<String> {
    let mut topics = Vec::new();
    let mut paragraphs = Vec::new();
    for answer in answers {
        if !topics.contains(&answer.topic())
            && let Some(sentences) = answer.excuse_sentences()
        {
            topics.push(answer.topic());
            paragraphs.push(sentences);
        }
    }
    paragraphs
}

/// Returns the most severe answer, and the first one if several tie.
pub(crate) fn worst<'a>(answers: impl Iterator<Item = &'a Answer>) -> Option<&'a Answer> {
    answers.min_by_key(|answer| std::cmp::Reverse(answer.severity()))
}
