//! Plays one candidate some more, and says what its games show so far.

use statrs::distribution::{ContinuousCDF, Normal};

use super::problem::Tune;
use super::space::{Cost, Offsets};
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::experiment::adapt::{Adapted, Race, adapted_scenario};
use crate::experiment::goals::shortfall;
use crate::model::MAX_PLAYERS;
use crate::scenario::Goal;
use crate::stats::{Estimate, JudgedGoal, Leeway, Tally, Unit, Verdict, Z95};

/// A candidate is settled early, either way, only by this many standard errors: the search looks often.
const SURE: f64 = 3.0;
/// At its last look a candidate passes if the final check would in about three runs out of four.
const LIKELY: f64 = 0.7;

#[derive(Clone, Default)]
pub(crate) struct Candidate {
    pub offsets: Offsets,
    pub cost: Cost,
    /// What its last look asked for.
    pub games: u64,
    pub goals: Vec<JudgedGoal>,
    pub standing: Standing,
    /// How far its values are from the goals, all added up.
    pub shortfall: f64,
    /// How much of that could be luck.
    pub noise: f64,
    /// Roughly the chance that it meets the goals.
    pub promise: f64,
    pub adapted: Option<Adapted>,
    tally: Option<Tally>,
    race: Option<Race>,
}

/// Whether the final check would find every goal met, which takes room for that check's own interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Meets,
    #[default]
    InDoubt,
    /// Still in doubt after all the games that one candidate gets.
    TooClose,
    Misses,
}

impl Tune {
    /// One that has played nothing yet; `None` if the rules do not allow these values together.
    pub(super) fn candidate(&self, offsets: Offsets) -> Option<Candidate> {
        let scenario = self.scenario_at(&offsets).ok().filter(|scenario| scenario.resolve().is_ok())?;
        let race = self.adapt.as_ref().map(|adapt| adapt.race(&scenario, self.games));
        Some(Candidate { cost: self.space.cost(&offsets), offsets, race, ..Candidate::default() })
    }

    /// The most games that one candidate gets in the search.
    pub(super) fn last_look(&self) -> u64 {
        2 * self.games
    }

    /// [`Self::look`] plays no more games than this.
    pub(super) fn price(&self, candidate: &Candidate, games: u64) -> u64 {
        let rounding = if self.scenario.rotate { MAX_PLAYERS as u64 } else { 0 };
        let adapting = self.adapt.as_ref().zip(candidate.race.as_ref());
        match adapting.map_or(0, |(adapt, race)| race.most_games(adapt, games)) {
            0 => games - candidate.games + rounding,
            // If the players change their minds, the earlier games are of no use.
            adapting => adapting + games + rounding,
        }
    }

    /// Plays `candidate` up to `games` games, on the same deals as every other.
    pub(super) fn look(&self, candidate: &Candidate, games: u64, runner: &Runner) -> Result<Candidate> {
        let (mut next, scenario) = (candidate.clone(), self.scenario_at(&candidate.offsets)?);
        if let (Some(adapt), Some(race)) = (&self.adapt, &mut next.race) {
            next.adapted = race.advance(adapt, &scenario, games, runner)?;
            let [old, new] = [candidate, &next].map(|one| one.adapted.as_ref().map(|adapted| adapted.change.value()));
            next.tally = next.tally.filter(|_| old == new);
        }
        let table = adapted_scenario(&scenario, next.adapted.as_ref())?.resolve()?.table;
        let mut design = Design::new([&table], self.search_seed(), scenario.rotate, runner.engine)?;
        design.track_goals(&scenario.goals);
        let tally = runner.tally(&design, games, next.tally.take())?;
        next.goals = scenario.goals.iter().map(|goal| design.sample(&tally, 0).judge(goal)).collect();
        (next.games, next.tally) = (games, Some(tally));
        self.assess(&mut next);
        Ok(next)
    }

    fn assess(&self, candidate: &mut Candidate) {
        let progress = candidate.games as f64 / self.games as f64;
        let is_last = candidate.games >= self.last_look();
        let evidence = |(goal, judged)| Evidence { goal, judged, progress };
        let evidence: Vec<Evidence<'_>> = self.scenario.goals.iter().zip(&candidate.goals).map(evidence).collect();
        candidate.standing = evidence.iter().map(|one| one.standing(is_last)).max().unwrap_or(Standing::Meets);
        candidate.shortfall = evidence.iter().map(|one| one.shortfall(0.0)).sum();
        candidate.noise =
            evidence.iter().map(|one| one.shortfall(-0.5).max(one.shortfall(0.5))).sum::<f64>() - candidate.shortfall;
        candidate.promise = evidence.iter().map(Evidence::promise).product();
    }
}

/// What the search has seen of one goal.
struct Evidence<'a> {
    goal: &'a Goal,
    judged: &'a JudgedGoal,
    /// Its games, as a share of the final check's.
    progress: f64,
}

impl Evidence<'_> {
    fn standing(&self, is_last: bool) -> Standing {
        // The width of the final check's interval, in widths of this one.
        let room = self.progress.sqrt();
        // A gap's interval already allows for many pairs, and so is wider than its errors say.
        let sure = if self.judged.unit == Unit::Gap { 1.15 } else { SURE / Z95 };
        let luck = (if is_last { LIKELY / Z95 } else { sure }) * room.hypot(1.0);
        let is_undefined = self.judged.estimate.value.is_nan() && self.progress > 0.01;
        let is_stalled = self.judged.hangs_on_unfinished && self.progress > 0.1 && self.shortfall(0.0) > 0.0;
        if is_undefined || is_stalled || self.verdict(sure - room) == Verdict::Missed {
            Standing::Misses
        } else if self.verdict(room + luck) == Verdict::Met && self.progress > 1.0 / 30.0 {
            Standing::Meets
        } else if is_last {
            Standing::TooClose
        } else {
            Standing::InDoubt
        }
    }

    /// The verdict if the interval were `widths` times as wide.
    fn verdict(&self, widths: f64) -> Verdict {
        let (Estimate { value, low, high, .. }, widths) = (self.judged.estimate, widths.max(0.01));
        self.goal.verdict(
            &Estimate::new(value, value - widths * (value - low), value + widths * (high - value)),
            self.judged.leeway,
        )
    }

    /// If the value were this many margins higher.
    fn shortfall(&self, margins: f64) -> f64 {
        let margin = Some(self.judged.estimate.margin()).filter(|margin| margin.is_finite()).unwrap_or(0.0);
        shortfall(self.goal, self.judged, margins * margin)
    }

    fn promise(&self) -> f64 {
        const LEAST: f64 = 1e-6;
        let Estimate { value, .. } = self.judged.estimate;
        let error = self.judged.estimate.margin() / Z95;
        let within = |slack: f64| match slack / error - Z95 * self.progress.sqrt() {
            errors if errors.is_nan() => 1.0,
            errors => Normal::standard().cdf(errors),
        };
        let Leeway { down, up } = self.judged.leeway;
        let chance = within(value - down - self.goal.low) + within(self.goal.high - value - up) - 1.0;
        if value.is_nan() { LEAST } else { chance.max(LEAST) }
    }
}

impl Candidate {
    /// As the search saw it.
    pub fn verdict(&self) -> Verdict {
        match self.standing {
            Standing::Meets => Verdict::Met,
            Standing::InDoubt | Standing::TooClose => Verdict::Unclear,
            Standing::Misses => Verdict::Missed,
        }
    }
}
