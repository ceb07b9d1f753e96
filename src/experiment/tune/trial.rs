//! Plays one candidate some more, and says what its games show so far.

use statrs::distribution::{ContinuousCDF, Normal};

use super::problem::Tune;
use super::space::{Cost, Offsets};
use crate::engine::{Part, Runner};
use crate::error::Result;
use crate::experiment::habit::{Depth, Habit};
use crate::scenario::{AcrossTable, Goal, Override, Scenario};
use crate::stats::{Estimate, JudgedGoal, Leeway, Tally, Unit, Verdict, Z95};
use crate::study::adapt::{Adapted, adapted_designs, settle_players};
use crate::study::effort::Effort;
use crate::study::goals::{shortfall, worst_verdicts};

/// A candidate is settled early, either way, only by this many standard errors: the search looks often.
const SURE: f64 = 3.0;
/// The same as a [clearance](Tune::clearance).
pub(super) const CLEAR: f64 = SURE / Z95;
/// At its last look a candidate passes if the final check would in about three runs out of four.
const LIKELY: f64 = 0.7;

#[derive(Clone, Default)]
pub(crate) struct Candidate {
    pub offsets: Offsets,
    pub cost: Cost,
    /// What its last look asked for.
    pub games: u64,
    /// Each at the table where it fares worst.
    pub goals: Vec<JudgedGoal>,
    pub standing: Standing,
    /// How far its values are from the goals, each at its worst table, all added up.
    pub shortfall: f64,
    /// How much of that could be luck.
    pub noise: f64,
    /// Roughly the chance that it meets the goals.
    pub promise: f64,
    /// Why it is set aside, if it works only through the players' habits.
    pub fragile: Option<Fragile>,
    /// How far it has been tested for that, and passed.
    pub(super) tested: Option<Depth>,
    /// The players had parameters to test it with.
    pub was_nudged: bool,
    tables: Vec<AtTable>,
}

#[derive(Clone)]
pub(crate) struct Fragile {
    pub habit: Habit,
    /// The values of `across` at the table where the habit was found.
    pub table: Vec<Override>,
    pub met_goals: bool,
}

#[derive(Clone, Default)]
struct AtTable {
    goals: Vec<JudgedGoal>,
    tally: Option<Tally>,
    /// Someone here adapts.
    adapts: bool,
    adapted: Option<Adapted>,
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
        let at_table = |AcrossTable { scenario, .. }: &AcrossTable| {
            let adapts = scenario.seated_adapt().is_some();
            scenario.resolve().ok().map(|_| AtTable { adapts, ..AtTable::default() })
        };
        let tables = self.scenario_at(&offsets).ok()?.tables().ok()?.iter().map(at_table).collect::<Option<_>>()?;
        Some(Candidate { cost: self.space.cost(&offsets), offsets, tables, ..Candidate::default() })
    }

    /// The most games that one candidate gets in the search, unless it is the closest call.
    pub(super) fn last_look(&self) -> u64 {
        2 * self.games
    }

    /// [`Self::look`] plays no more games than this.
    pub(super) fn price(&self, candidate: &Candidate, games: u64) -> u64 {
        let at_table = |table: &AtTable| match self.scenario.adapt.as_ref().filter(|_| table.adapts) {
            // The players are trained again, so the earlier games are of no use.
            Some(adapt) if table.adapted.is_some() => games + adapt.stage_games(games),
            Some(adapt) => games + adapt.lone_games(games),
            None => games - candidate.games,
        };
        candidate.tables.iter().map(|table| at_table(table) + self.rounding()).sum()
    }

    /// Plays `candidate` up to `games` games at each table, on the same deals as every other.
    pub(super) fn look(&self, candidate: &Candidate, games: u64, runner: &Runner) -> Result<Candidate> {
        let mut next = Candidate { games, ..candidate.clone() };
        for (table, AcrossTable { scenario, .. }) in
            next.tables.iter_mut().zip(self.scenario_at(&candidate.offsets)?.tables()?)
        {
            self.play(table, &scenario, games, runner)?;
        }
        next.goals = worst_verdicts(&self.scenario.goals, next.tables.iter().map(|table| &table.goals[..]));
        self.assess(&mut next);
        Ok(next)
    }

    fn play(&self, own: &mut AtTable, scenario: &Scenario, games: u64, runner: &Runner) -> Result<()> {
        if own.adapts {
            let mut unseen = scenario.clone();
            unseen.seed = self.search_seed();
            own.adapted = settle_players(&unseen, games, own.adapted.as_ref(), runner)?;
            own.tally = None;
        }
        let sides = [(scenario, own.adapted.as_ref())];
        let designs =
            adapted_designs(&sides, (self.search_seed(), runner.engine), |design| design.track_goals(&scenario.goals))?;
        let tally = match &designs[..] {
            [only] => runner.tally(only, games, own.tally.take())?,
            all => Effort::Games(games).spend_on(runner, (Part::of(&all[0]), all), |_| Vec::new(), None)?.0,
        };
        runner.cancel.check()?;
        own.goals = designs[0].sample(&tally, 0).judge_all(&scenario.goals);
        own.tally = Some(tally);
        Ok(())
    }

    fn assess(&self, candidate: &mut Candidate) {
        let (evidence, is_last) = (self.evidence(candidate), candidate.games >= self.last_look());
        let standing = evidence.iter().map(|one| one.standing(is_last)).max().unwrap_or(Standing::Meets);
        let goals = self.scenario.goals.len();
        let at_the_worst = |each: fn(&Evidence<'_>) -> f64| -> f64 {
            (0..goals).map(|goal| evidence[goal..].iter().step_by(goals).map(each).fold(0.0, f64::max)).sum()
        };
        let shortfall = at_the_worst(|one| one.shortfall(0.0));
        let noise = at_the_worst(|one| one.shortfall(-0.5).max(one.shortfall(0.5))) - shortfall;
        let promise = evidence.iter().map(Evidence::promise).product();
        (candidate.standing, candidate.shortfall, candidate.noise, candidate.promise) =
            (standing, shortfall, noise, promise);
    }

    /// How many times as wide its intervals could be with every goal still met; negative, with one still missed.
    pub(super) fn clearance(&self, candidate: &Candidate) -> f64 {
        if candidate.fragile.is_some() {
            return f64::NEG_INFINITY;
        }
        self.evidence(candidate).iter().map(Evidence::clearance).fold(f64::INFINITY, f64::min)
    }

    /// For each goal at each table.
    fn evidence<'a>(&'a self, candidate: &'a Candidate) -> Vec<Evidence<'a>> {
        let progress = candidate.games as f64 / self.games as f64;
        let judged = candidate.tables.iter().flat_map(|table| self.scenario.goals.iter().zip(&table.goals));
        judged.map(|(goal, judged)| Evidence { goal, judged, progress }).collect()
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
        let sure = if self.judged.unit == Unit::Gap { 1.15 } else { CLEAR };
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

    /// More games would not settle a goal that is undefined or hangs on unfinished games, so it counts as far off.
    fn clearance(&self) -> f64 {
        if self.judged.estimate.value.is_nan() || self.judged.hangs_on_unfinished {
            return f64::NEG_INFINITY;
        }
        let mut widths = std::iter::successors(Some(32.0), |widths| (*widths > 0.05).then_some(widths / 1.1));
        let decided = widths.find(|&widths| self.verdict(widths) != Verdict::Unclear);
        decided.map_or(0.0, |widths| if self.verdict(widths) == Verdict::Met { widths } else { -widths })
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
    /// What its players settled on at one table.
    pub(super) fn adapted_at(&self, table: usize) -> Option<&Adapted> {
        self.tables[table].adapted.as_ref()
    }

    /// Has its players' training start from where `neighbour`'s ended.
    pub(super) fn follow(&mut self, neighbour: &Self) {
        self.tables.iter_mut().zip(&neighbour.tables).for_each(|(own, other)| own.adapted.clone_from(&other.adapted));
    }

    /// As the search saw it.
    pub fn verdict(&self) -> Verdict {
        match self.standing {
            Standing::Meets => Verdict::Met,
            Standing::InDoubt | Standing::TooClose => Verdict::Unclear,
            Standing::Misses => Verdict::Missed,
        }
    }
}
