//! A check is a goal that we set for a game, with the words to ask about it and to report on it.
//! Its limit is called the bar. Asking a check of one kind of player (casual, strong or the user's
//! own) gives an answer, which is a measured figure judged against the bar.

use super::lab::Lab;
use super::played::{PlayedTable, RequiredEndings, Role};
use super::quantity::NamedQuantity;
use super::venue::Venue;
use super::words::{cannot_judge_heading, capitalised};
use crate::document::Cell;
use crate::error::Result;
use crate::present::CommandLine;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Estimate, Unit, Verdict};

/// An upper bound on how many figures one report judges against their checks. Bonferroni's
/// correction uses this number, so that luck produces a fault in at most one report in twenty.
const MAX_ANSWERS_PER_REPORT: usize = 40;
/// An unclear answer is reported as "too few games" if its confidence interval's half-width exceeds
/// this fraction of the check's limit. We chose the value by judgement.
const MAX_MARGIN_TO_LIMIT_RATIO: f64 = 0.4;
/// The ratio of a figure to its check's limit is capped at this value, so that it stays finite when
/// the divisor is 0.
const MAX_RATIO_TO_LIMIT: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) struct Check {
    /// The check's name in JSON, such as `seats`.
    pub topic: &'static str,
    /// What its tile at the top of the page is called, such as `Stalls`.
    pub title: &'static str,
    /// The question, worded so that "yes" means a fault.
    pub question: &'static str,
    /// The clause that opens the page's report of this fault, such as `The seats are not equal`.
    pub fault: &'static str,
    pub area: BalanceArea,
    pub quantity: NamedQuantity,
    /// Makes the check's goal from a metric's name and a limit. It is `Goal::at_most` or
    /// `Goal::at_least`.
    pub goal: fn(&str, f64) -> Goal,
    /// Gives the limit past which the figure is a fault at the given table, or `None` if the check
    /// does not apply to that table.
    pub bar: fn(&PlayedTable) -> Option<f64>,
    /// Describes the given table's result for this check, in a clause that can follow "among casual
    /// players,".
    pub words: fn(&PlayedTable, NamedQuantity) -> String,
    pub needs: RequiredEndings,
    /// Gives the results that the check's figure is read from. Most checks return the given table
    /// itself, and some play further games. It returns `None` if the rules do not allow those
    /// games.
    pub experiment: fn(&Lab, &PlayedTable) -> Result<Option<PlayedTable>>,
    /// Gives the command line that reproduces the check's figure, from the table that it was
    /// measured at and the user's scenario.
    pub command: fn(&PlayedTable, &Scenario) -> CommandLine,
    pub excuse: Option<AlternativePlayStyle>,
    /// Whether the search for an edition can aim at the figure. It must then be a metric of the
    /// table that `experiment` gives.
    pub is_searchable: bool,
    /// Gives a sentence on what mends the fault, if that is no change of the rules.
    pub remedy: Option<fn(&Scenario) -> String>,
}

/// The aspect of balance that a check belongs to. Each aspect gets one graded line in the summary
/// at the top of the page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BalanceArea {
    Seats,
    SetUp,
    Length,
    Danger,
    Skill,
}

/// An alternative style of play that can excuse a missed check. If players who adopt the style meet
/// the check's goal, the miss is put down to the players' choice and not to the rules.
#[derive(Clone, Copy)]
pub(crate) struct AlternativePlayStyle {
    /// The page's name for players of the alternative style, such as `players who wait for the best
    /// odds`.
    pub players: &'static str,
    /// Changes a table so that everyone plays in the alternative style. It returns `None` if that
    /// is impossible.
    pub table: fn(&Scenario) -> Option<Scenario>,
}

#[derive(Clone)]
pub(crate) struct Answer {
    pub check: Check,
    /// Which of the tables that the game must work at this is about.
    pub venue: Venue,
    /// The table that the figure was measured at.
    pub source: PlayedTable,
    pub goal: Goal,
    pub figure: Estimate,
    /// Whether the check's goal is met. `Missed` means a fault. The goal also counts as met if
    /// players of the check's alternative style (its `AlternativePlayStyle`) meet it.
    pub verdict: Verdict,
    /// The reason why no conclusion can be drawn, if there is one, such as that many games hit the
    /// round limit. The verdict is then unclear.
    pub obstacle: Option<String>,
    /// True if the verdict is unclear because the confidence interval is wide, and not because the
    /// figure is close to the check's limit.
    pub needs_more_games: bool,
    /// The same check's answer for players of its alternative style (its `AlternativePlayStyle`).
    /// They are played only if this answer's figure is past the check's limit.
    pub otherwise: Option<Box<Answer>>,
}

impl Check {
    /// Measures this check's figure for `players` and judges it. If the figure is past the limit,
    /// it also tries the check's alternative style of play (its `AlternativePlayStyle`). Returns
    /// `None` if the check does not apply to `players`.
    pub(super) fn measure_and_judge(
        &self,
        lab: &Lab,
        players: &PlayedTable,
    ) -> Result<Option<Answer>> {
        let Some(mut answer) = self.measure(lab, players)? else {
            return Ok(None);
        };
        if answer.is_judged()
            && !answer.is_met()
            && answer.ratio_to_limit() >= 1.0
            && let Some(excuse) = &self.excuse
            && let Some(table) = (excuse.table)(&players.table)
            && let Some(otherwise) = self.measure(
                lab,
                &lab.play_variation(players, table)?.named(excuse.players),
            )?
        {
            answer.apply_excuse_answer(otherwise);
        }
        Ok(Some(answer))
    }

    fn measure(&self, lab: &Lab, players: &PlayedTable) -> Result<Option<Answer>> {
        let Some(bar) = (self.bar)(players) else {
            return Ok(None);
        };
        Ok((self.experiment)(lab, players)?.and_then(|source| self.judge(bar, players, source)))
    }

    /// Judges this check's figure in `source` against the limit `bar`. `source` is either `players`
    /// itself or a further experiment on those players. Returns `None` if the figure is undefined.
    pub(super) fn judge(
        &self,
        bar: f64,
        players: &PlayedTable,
        source: PlayedTable,
    ) -> Option<Answer> {
        let goal = (self.goal)(self.quantity.metric, bar);
        let figure = source.get(&goal.metric);
        let obstacle = players
            .why_inconclusive(self.needs)
            .or_else(|| source.why_inconclusive(self.needs));
        let unit = self.quantity.unit;
        let mut widened = figure;
        if self.needs != RequiredEndings::Nothing && unit.is_fraction() {
            // Games that hit the round limit could have ended either way, so the interval is
            // widened by their share.
            widened = unit.widen(figure, source.get("unfinished_rate").value);
        }
        let is_narrow = widened.margin() <= MAX_MARGIN_TO_LIMIT_RATIO * bar;
        let verdict = if obstacle.is_some() {
            Verdict::Unclear
        } else if !figure.value.is_finite() {
            return None;
        } else if unit == Unit::Gap
            && !is_narrow
            && Verdict::of_effect(widened, bar, MAX_ANSWERS_PER_REPORT) == Verdict::Met
        {
            // On few games a gap between win rates has a wide confidence interval. It then counts
            // as a fault if its estimate reaches the limit and it is significantly above 0.
            Verdict::Missed
        } else {
            goal.verdict_among(&widened, MAX_ANSWERS_PER_REPORT)
        };
        let needs_more_games = verdict == Verdict::Unclear && obstacle.is_none() && !is_narrow;
        Some(Answer {
            check: *self,
            venue: Venue::main(&players.table),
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
    /// Updates this answer with `otherwise`, the answer for players of the check's alternative
    /// style. If their figure is within the limit the goal counts as met, and if their games cannot
    /// be judged then neither can this answer.
    pub(super) fn apply_excuse_answer(&mut self, otherwise: Self) {
        if !otherwise.is_judged() || otherwise.ratio_to_limit() < 1.0 {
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

    /// The answer of other `players` to the same check at the same table, or this answer if the
    /// check does not apply to them.
    pub(super) fn asked_of(&self, lab: &Lab, players: &PlayedTable) -> Result<Self> {
        let answer = self.check.measure_and_judge(lab, players)?;
        Ok(self.replaced_by(answer))
    }

    /// This answer of `players`, judged again with an interval of at least `margin` each way.
    pub(super) fn widened(&self, players: &PlayedTable, margin: f64) -> Self {
        let quantity = self.check.quantity;
        let figure = quantity.unit.widen(self.figure, margin);
        let source = self.source.with_figure(quantity.metric, figure);
        let mut answer = self.replaced_by(self.check.judge(
            self.limit_estimate().value,
            players,
            source,
        ));
        // More games would not narrow what the trainings differ by.
        answer.needs_more_games &= self.needs_more_games;
        if !self.is_fault() && answer.is_fault() {
            answer.verdict = Verdict::Unclear;
        }
        answer
    }

    fn replaced_by(&self, other: Option<Self>) -> Self {
        Self {
            venue: self.venue.clone(),
            ..other.unwrap_or_else(|| self.clone())
        }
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

    /// Whether the players meet the check's goal as they are, without switching to an alternative
    /// style of play.
    pub fn is_met_without_excuse(&self) -> bool {
        self.is_met() && self.otherwise.is_none()
    }

    /// Whether the verdict is unclear although the confidence interval is narrow, because the
    /// figure lies so near the check's limit.
    pub fn is_too_close_to_call(&self) -> bool {
        self.verdict == Verdict::Unclear && self.is_judged() && !self.needs_more_games
    }

    /// Returns the answer for players of the check's alternative style, if the goal counts as met
    /// only because they meet it.
    pub fn excusing_answer(&self) -> Option<&Self> {
        self.otherwise.as_deref().filter(|_| self.is_met())
    }

    /// Returns a sort key that orders answers from a goal that is plainly met to a goal that is
    /// missed.
    pub fn severity(&self) -> impl Ord + use<> {
        (
            self.verdict.severity(),
            !self.is_judged(),
            self.needs_more_games,
            self.excusing_answer().is_some(),
        )
    }

    /// Whether the check's limit is a minimum for the figure, and not a maximum.
    pub fn limit_is_minimum(&self) -> bool {
        self.goal.low.is_finite()
    }

    pub fn limit_estimate(&self) -> Estimate {
        Estimate::exact(if self.limit_is_minimum() {
            self.goal.low
        } else {
            self.goal.high
        })
    }

    /// Returns the figure divided by the check's limit, or the inverse if the limit is a minimum. A
    /// ratio over 1 is thus always bad, which puts all checks on one scale.
    pub fn ratio_to_limit(&self) -> f64 {
        self.ratio_to_limit_of(self.figure.value)
    }

    pub fn ratio_to_limit_of(&self, value: f64) -> f64 {
        let bar = self.limit_estimate().value;
        let size = if self.limit_is_minimum() {
            bar / value.max(0.0)
        } else {
            value / bar
        };
        size.clamp(0.0, MAX_RATIO_TO_LIMIT)
    }

    /// Returns "under" if a figure below the check's limit is a fault, and "over" if one above it
    /// is.
    pub fn over_or_under(&self) -> &'static str {
        if self.limit_is_minimum() {
            "under"
        } else {
            "over"
        }
    }

    /// Writes the range of values that the check counts as a fault, such as `over 2.5 points`.
    pub fn fault_range(&self) -> String {
        format!(
            "{} {}",
            self.over_or_under(),
            self.check.quantity.in_brief(self.limit_estimate())
        )
    }

    /// Gives the measured figure as a cell for a grid of results. The cell is empty if the games
    /// support no conclusion.
    pub fn cell(&self) -> Cell {
        if self.is_judged() {
            Cell::Measure(self.figure, self.check.quantity.unit)
        } else {
            Cell::Empty
        }
    }

    /// Describes the answer in a clause such as `among casual players, seat 1 wins 28% of games`.
    pub fn clause(&self) -> String {
        format!("among {}, {}", self.players_and_place(), self.words())
    }

    /// Names the players, and their table unless it is the main one.
    pub fn players_and_place(&self) -> String {
        if self.venue.is_main {
            self.source.name.into()
        } else {
            format!("{} at {}", self.source.name, self.venue.label)
        }
    }

    /// Describes the figure in a clause such as `seat 1 wins 28% of games`.
    pub fn words(&self) -> String {
        (self.check.words)(&self.source, self.check.quantity)
    }

    /// Writes the figure for a sentence, such as `6.1 percentage points`.
    pub fn figure_in_full(&self) -> String {
        self.check.quantity.in_full(self.figure)
    }

    /// Writes the figure and how it compares with the check's limit, such as `53 rounds, under our
    /// bar of 60`.
    pub fn against_bar(&self) -> String {
        let bar = format!(
            "our bar of {}",
            self.check
                .quantity
                .format_without_noun(self.limit_estimate())
        );
        let bad = self.over_or_under();
        let standing = match self.verdict {
            _ if let Some(why) = &self.obstacle => format!("but that cannot be judged: {why}"),
            _ if let Some(excuse) = self.excusing_answer() => {
                format!("{bad} {bar}, though not for {}", excuse.source.name)
            }
            _ if self.needs_more_games => {
                format!("but too few games were played to set that against {bar}")
            }
            Verdict::Met if self.limit_is_minimum() => format!("over {bar}"),
            Verdict::Met => format!("under {bar}"),
            Verdict::Unclear => format!("too close to {bar} to call"),
            Verdict::Missed if self.ratio_to_limit() < 1.1 => format!("still just {bad} {bar}"),
            Verdict::Missed => format!("still {bad} {bar}"),
        };
        format!("{}, {standing}", self.figure_in_full())
    }

    /// Writes a section's heading from this answer. It starts with `if_missed` if the goal is
    /// missed and with `if_met` if it is met. An unclear or excused answer gets stock wording.
    pub fn heading(&self, if_missed: &str, if_met: &str) -> String {
        match self.verdict {
            _ if let Some(why) = &self.obstacle => cannot_judge_heading(why),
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
        let otherwise = self.excusing_answer()?.clause();
        let own = capitalised(&self.clause());
        Some(format!(
            "{own}. That is their own choice, and no fault of the game: {otherwise}."
        ))
    }
}

/// Writes one paragraph for each check that the players miss, but that players of an alternative
/// style meet, to say that the rules are not at fault.
pub(crate) fn excuse_paragraphs<'a>(answers: impl Iterator<Item = &'a Answer>) -> Vec<String> {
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

/// Returns the answer whose verdict is worst (missed, then unclear, then met), and the earliest one
/// if several tie.
pub(crate) fn worst<'a>(answers: impl Iterator<Item = &'a Answer>) -> Option<&'a Answer> {
    answers.min_by_key(|answer| std::cmp::Reverse(answer.severity()))
}
