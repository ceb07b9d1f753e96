//! Decides how many games each of a report's tables gets, and has a study play them. Each table is
//! played once and remembered, so that a figure has one value wherever the page quotes it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::slice;
use std::sync::Arc;

use super::played::{PlayedTable, Role, SampleSize, StudyRecord};
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::{Estimates, MAX_PLAYERS, Metric, PlayerRow, RowSchema};
use crate::scenario::{MAX_GAMES, Scenario};
use crate::stats::{DealWins, Estimate, Group, chances_by_rank};
use crate::study::{
    Axes, CellKey, Cells, PlayedGroup, Probe, Study, USUAL_GAMES_EACH, WantedMetrics,
};

/// The number of games played of the user's own scenario, unless the user names a number. It equals
/// the default of the `run` command.
pub(super) const USUAL_GAMES: u64 = 1_000_000;
/// An ordinary table of a report gets at least this many games, unless the user asked for fewer in
/// the scenario. We judge that fewer games could not reveal a fault.
const MIN_FULL_SAMPLE_GAMES: u64 = 2000;
/// A full training of the strong players plays this many times the games of the user's own
/// scenario. At the defaults, that equals the budget of the `train` command.
const TRAINING_TO_MAIN_GAMES_RATIO: u64 = 2;
/// Each table first plays this many games, to estimate how long its games are. We judge that to be
/// enough to spot very long games.
const PILOT_GAMES: u64 = 16;
/// A table may play this many times the total turns of a table with games of the usual length. If
/// its games are so long that it would play more, it gets fewer games.
const MAX_TURNS_TO_USUAL_RATIO: f64 = 2.5;
/// The win rate of a deal's likeliest winner is measured on this many deals if possible. That fills
/// a kernel's 64 slots four times.
const REPEATED_DEALS: u64 = 256;
/// At most this many versions are played beside a baseline at once. Each can hold several megabytes
/// of odds.
const MOST_VERSIONS_AT_ONCE: usize = 8;
/// The search for an edition usually plays two kinds of player at three sizes of table.
const USUAL_TABLES_OF_SEARCH: u64 = 6;
/// The search for an edition gets the games of at least this many tables, which pays for about a
/// hundred candidates.
const FEWEST_SEARCH_SAMPLES: u64 = 6;

/// One game's settings for how many games its report plays, and which extra metrics it counts.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    /// The turns of all players together in a usual game.
    pub usual_turns: f64,
    /// The number of games that an ordinary table gets (`SampleSize::Full`), when the user has not
    /// named a number of games.
    pub sample_games: u64,
    /// A rough total of the games that a report plays apart from training and the search, in multiples of
    /// `sample_games`. It is used only to pace the progress bar.
    pub samples: u64,
    /// The budget of the search for an edition, in multiples of `sample_games` at each table.
    pub search_samples: u64,
    /// That search tries at most this many candidates, since each takes time to set up.
    pub search_candidates: u64,
    /// Defines the metrics that the checks read and that the game itself lacks.
    pub metrics: fn(&Scenario, &RowSchema) -> Vec<Metric>,
}

/// Plays tables for a report, and remembers what each one showed.
pub(crate) struct Lab {
    pub runner: Runner,
    pub(super) workload: Workload,
    /// The number of games asked for the user's own scenario. The sample sizes of all the report's
    /// other tables are scaled to this number.
    pub(super) main_games: u64,
    records: Memo<(Scenario, SampleSize), StudyRecord>,
    pilots: Memo<Scenario, PilotResult>,
    chances_by_rank: Memo<(Scenario, SampleSize), Vec<Estimate>>,
}

/// The result of a table's first few games: their mean number of turns, and whether any hit the
/// round limit.
#[derive(Clone, Copy)]
pub(super) struct PilotResult {
    turns: f64,
    pub has_unfinished: bool,
}

impl Lab {
    pub(super) fn new(runner: &Runner, scenario: &Scenario, workload: Workload) -> Self {
        let lab = Self {
            runner: runner.quiet(),
            workload,
            main_games: scenario.games.unwrap_or(USUAL_GAMES),
            records: Memo::new(),
            pilots: Memo::new(),
            chances_by_rank: Memo::new(),
        };
        // The strong players are fully trained twice, for the scenario and for the edition. Their
        // short retrainings add up to about one more full training.
        let training = 3 * lab.training_games();
        let samples = workload.samples + USUAL_TABLES_OF_SEARCH * lab.search_samples();
        let samples = samples * lab.games(SampleSize::Full);
        runner.announce_games(lab.main_games + training + samples);
        lab
    }

    /// Plays the user's own tables and judges their goals. If the job is cancelled, the cells cover
    /// the games that were finished.
    pub(super) fn play_own_tables(&self, scenario: &Scenario, runner: &Runner) -> Result<Cells> {
        let tables = scenario.table_scenarios()?;
        let mut usual_games = (USUAL_GAMES / tables.len() as u64).max(USUAL_GAMES_EACH);
        usual_games = round_down_to_two_digits(usual_games);
        let searches = |table: &Scenario| table.resolve().is_ok_and(|it| it.table.uses_play_outs());
        if scenario.games.is_none() && !tables.iter().any(searches) {
            usual_games = self.affordable_games(usual_games, &[&tables[0]])?;
        }
        let axes = Axes {
            by_map: true,
            ..Axes::of(scenario)
        };
        let study = Study::new(axes, usual_games, runner)?;
        if tables.len() > 1 {
            return study.measure(&WantedMetrics::All, runner);
        }
        let workload = self.workload;
        let probe =
            RecordKeeper(|design: &mut Design| workload.track(design, &tables, SampleSize::Large));
        let (cells, records) = study.play(&probe, runner)?;
        for record in records {
            let key = (without_games_and_goals(&tables[0]), SampleSize::Large);
            self.records.set(key, record);
        }
        Ok(cells)
    }

    /// Plays `size` games of `table`, or returns the cached result. If the table has been played at
    /// `SampleSize::Large`, that result serves for every size but `Eighth`.
    pub fn play(&self, role: Role, table: Scenario, size: SampleSize) -> Result<PlayedTable> {
        let uses_large =
            size != SampleSize::Eighth && self.cached_record(&table, SampleSize::Large).is_some();
        let key = (
            without_games_and_goals(&table),
            if uses_large { SampleSize::Large } else { size },
        );
        let record = self
            .records
            .get_or(key, || self.play_versions(slice::from_ref(&table), size))?;
        let size = if size == SampleSize::Large {
            SampleSize::Full
        } else {
            size
        };
        Ok(PlayedTable::new(role, table, size, record))
    }

    /// Plays each of `tables` on the same deals as `baseline`, so that their differences are
    /// paired. A table is not paired if it has a larger sample cached, or if it needs another
    /// number of games or another seat rotation than the baseline.
    pub(super) fn play_paired_with(
        &self,
        baseline: &PlayedTable,
        tables: Vec<Scenario>,
    ) -> Result<Vec<PlayedTable>> {
        let games = self.games_at(&baseline.table, SampleSize::Full)?;
        let mut unplayed = Vec::new();
        for table in &tables {
            let is_paired_already = self
                .cached_record(table, SampleSize::Full)
                .is_some_and(|record| record.version > 0);
            if !is_paired_already
                && self.cached_record(table, SampleSize::Large).is_none()
                && table.rotate == baseline.table.rotate
                && self.games_at(table, SampleSize::Full)? == games
            {
                unplayed.push(table.clone());
            }
        }
        for batch in unplayed.chunks(MOST_VERSIONS_AT_ONCE) {
            let versions = [slice::from_ref(&baseline.table), batch].concat();
            let first = self.play_versions(&versions, SampleSize::Full)?;
            for (version, table) in versions.iter().enumerate().skip(1) {
                self.records.set(
                    (without_games_and_goals(table), SampleSize::Full),
                    StudyRecord {
                        version,
                        ..first.clone()
                    },
                );
            }
        }
        tables
            .into_iter()
            .map(|table| self.play(baseline.role, table, SampleSize::Full))
            .collect()
    }

    /// Plays `table`, a variation of the table of `players`, and labels the result with their name.
    /// It gets half the ordinary number of games, unless a full sample is cached or its games are
    /// so short that they cost little.
    pub fn play_variation(&self, players: &PlayedTable, table: Scenario) -> Result<PlayedTable> {
        let is_short = self.play_pilot_games(&table)?.turns < self.workload.usual_turns / 10.0;
        let is_halved = players.size == SampleSize::Full
            && !is_short
            && self.cached_record(&table, SampleSize::Full).is_none();
        let size = if is_halved {
            SampleSize::Half
        } else {
            players.size
        };
        Ok(self.play(players.role, table, size)?.named(players.name))
    }

    /// Calls [`Self::play_variation`] if `table` is `Some`. Callers pass `None` for a variation
    /// that the rules do not allow, and get `None` back.
    pub fn play_variation_if_allowed(
        &self,
        players: &PlayedTable,
        table: Option<Scenario>,
    ) -> Result<Option<PlayedTable>> {
        table
            .map(|table| self.play_variation(players, table))
            .transpose()
    }

    /// Plays one player of the strategy `newcomer` against the strategy of `players`. It plays as
    /// many games as one cell of the page's grid that compares strategies.
    pub fn match_up(&self, newcomer: &str, players: &PlayedTable) -> Result<PlayedTable> {
        let size = if players.size == SampleSize::Full {
            SampleSize::Quarter
        } else {
            SampleSize::Eighth
        };
        self.play(
            players.role,
            players
                .table
                .match_up(newcomer, &players.table.player_names()[0])?,
            size,
        )
    }

    /// Plays each of many deals many times. Returns the win rate of a deal's likeliest winner, of
    /// its second likeliest, and so on.
    pub(super) fn chances_by_rank(
        &self,
        played: &PlayedTable,
        size: SampleSize,
    ) -> Result<Vec<Estimate>> {
        self.chances_by_rank
            .get_or((played.table.clone(), size), || {
                let games = self.games_at(&played.table, size)?;
                // Each deal is played 32 to 128 times. We judge that fewer repeats often
                // misidentify its likeliest winner, and that more are not needed.
                let repeats = (games / REPEATED_DEALS / 2 * 2).clamp(32, 128);
                let has_won = played.sample().row_schema().wins_by_seat();
                let deals = (games / repeats).max(2);
                let wins = self.runner.repeat_deals(
                    &played.table,
                    [deals, repeats],
                    |wins: &mut DealWins<MAX_PLAYERS>, repeat, rows, row| {
                        for (seat, has_won) in has_won.iter().enumerate() {
                            wins[seat][repeat as usize % 2] += has_won.value(rows, row) as u32;
                        }
                    },
                )?;
                Ok(chances_by_rank(&wins, played.players(), repeats))
            })
    }

    /// Plays `samples` times the ordinary number of games of `table`, and sorts its players into
    /// groups. `reader` makes a function that gives, for one player, the two keys of its group and
    /// a value to sum. Returns the groups and the number of deals.
    pub fn count_groups<R>(
        &self,
        table: &Scenario,
        samples: u64,
        reader: impl Fn(&RowSchema) -> R + Sync,
    ) -> Result<(Vec<Group>, u64)>
    where
        R: Fn(&PlayerRow<'_>) -> ([u32; 2], u32) + Send + Sync + 'static,
    {
        let games = self.affordable_games(samples * self.games(SampleSize::Full), &[table])?;
        let record = self.play_study(slice::from_ref(table), games, |design| {
            design.track_groups("players", reader(design.row_schema(0)));
        })?;
        Ok((record.sample().groups("players")?, record.sample().deals()))
    }

    /// Returns the number of games for a sample of this `size`. If the user asks for fewer games
    /// than the default, samples shrink only with the square root of that reduction, since tiny
    /// samples reveal no fault.
    pub fn games(&self, size: SampleSize) -> u64 {
        let main = u128::from(self.main_games);
        let usual = u128::from(USUAL_GAMES);
        let scale = main.max((main * usual).isqrt());
        let scaled = u128::from(self.workload.sample_games) * scale / usual;
        let full = round_down_to_two_digits(scaled as u64)
            .max(MIN_FULL_SAMPLE_GAMES)
            .min(self.main_games);
        match size {
            SampleSize::Large => (4 * full).min(self.main_games),
            SampleSize::Full => full,
            SampleSize::Half => (full / 2).max(full.min(MIN_FULL_SAMPLE_GAMES)),
            SampleSize::Quarter => (full / 4).max(full.min(MIN_FULL_SAMPLE_GAMES / 2)),
            SampleSize::Eighth => (full / 8).max(full.min(MIN_FULL_SAMPLE_GAMES / 4)),
        }
    }

    /// Returns the number of games for a sample of this `size`, reduced if the games of `table` are
    /// very long.
    pub fn games_at(&self, table: &Scenario, size: SampleSize) -> Result<u64> {
        self.affordable_games(self.games(size), &[table])
    }

    pub(super) fn training_games(&self) -> u64 {
        (TRAINING_TO_MAIN_GAMES_RATIO * self.main_games).min(MAX_GAMES)
    }

    /// `table` with as many lessons for the learner as a full training has games, unless the user
    /// has set their number.
    pub(super) fn with_scaled_lessons(&self, table: &Scenario) -> Result<Scenario> {
        if self.main_games == USUAL_GAMES || table.sets_lessons() {
            return Ok(table.clone());
        }
        table.with_lessons(self.training_games())
    }

    /// Returns the number of games to play: `wanted`, or fewer if the games of `tables` are very
    /// long on average.
    pub fn affordable_games(&self, wanted: u64, tables: &[&Scenario]) -> Result<u64> {
        let mut turns = 0.0;
        for table in tables {
            turns += self.play_pilot_games(table)?.turns;
        }
        let mean_turns = turns / tables.len() as f64;
        let affordable = (wanted as f64 * MAX_TURNS_TO_USUAL_RATIO * self.workload.usual_turns
            / mean_turns) as u64;
        Ok(if affordable < wanted {
            round_down_to_two_digits(affordable)
                .max(PILOT_GAMES)
                .min(wanted)
        } else {
            wanted
        })
    }

    /// Plays a table's first few games, to see how long they are.
    pub(super) fn play_pilot_games(&self, table: &Scenario) -> Result<PilotResult> {
        let mut table = without_games_and_goals(table);
        table.rotate = false;
        self.pilots.get_or(table.clone(), || {
            // These games are played directly, because setting up a study would take longer than
            // playing so few.
            let mut design = Design::of(&table, self.runner.engine)?;
            design.track("rounds")?;
            let tally = self.runner.tally(&design, PILOT_GAMES, None)?;
            let sample = design.sample(&tally, 0);
            // A game file's turns can take any time, so its work is measured in steps.
            let turns = match self.runner.slowness(&table.resolve()?.table, table.seed)? {
                Some(slowness) => slowness * MAX_TURNS_TO_USUAL_RATIO * self.workload.usual_turns,
                None => sample.get("rounds").value * table.player_names().len() as f64,
            };
            Ok(PilotResult {
                turns,
                has_unfinished: sample.unfinished() > 0,
            })
        })
    }

    /// The budget of the search for an edition, as a multiple of an ordinary table's games at each
    /// of its tables. A report on few games gets a smaller multiple, since setting up its
    /// candidates would otherwise take most of its time.
    pub(super) fn search_samples(&self) -> u64 {
        let Workload {
            search_samples,
            sample_games,
            ..
        } = self.workload;
        let games = self.games(SampleSize::Full).min(sample_games);
        (search_samples * games / sample_games).max(FEWEST_SEARCH_SAMPLES)
    }

    /// Turns a cancelled experiment's partial outcome into an error, since a page cannot use it.
    pub fn unless_cancelled<T>(&self, outcome: Result<T>) -> Result<T> {
        self.runner.cancel.check().and(outcome)
    }

    fn cached_record(&self, table: &Scenario, size: SampleSize) -> Option<StudyRecord> {
        self.records.get(&(without_games_and_goals(table), size))
    }

    /// Plays each version of the rules on the same deals, and counts the report's metrics. The
    /// length of the first version's games decides how many are played.
    fn play_versions(&self, versions: &[Scenario], size: SampleSize) -> Result<StudyRecord> {
        let workload = self.workload;
        self.play_study(versions, self.games_at(&versions[0], size)?, |design| {
            workload.track(design, versions, size)
        })
    }

    /// Plays `versions` of the rules on the same deals, counting what `track` asks for. The
    /// returned record holds the tally of all versions, and points at the first version.
    fn play_study(
        &self,
        versions: &[Scenario],
        games: u64,
        track: impl Fn(&mut Design) + Sync,
    ) -> Result<StudyRecord> {
        let versions = versions
            .iter()
            .map(|table| without_games_and_goals(table).with_games(games))
            .collect();
        let study = Study::new(Axes::of_versions(versions), games, &self.runner)?;
        let (_, mut records) =
            self.unless_cancelled(study.play(&RecordKeeper(track), &self.runner))?;
        Ok(records.remove(0))
    }
}

impl Workload {
    /// Tells `design` to count the game's metrics and the report's own. At `SampleSize::Large` it
    /// also counts the groupings and example games that `run` shows, since the page draws those
    /// only from large samples.
    fn track(&self, design: &mut Design, versions: &[Scenario], size: SampleSize) {
        if size == SampleSize::Large {
            design.track_details();
        } else {
            design.track_custom_metrics(|row_schema| {
                row_schema
                    .metrics
                    .iter()
                    .chain(&row_schema.details)
                    .cloned()
                    .collect()
            });
        }
        for (version, table) in versions.iter().enumerate() {
            design.track_own_in(version, |row_schema| (self.metrics)(table, row_schema));
        }
    }
}

/// A probe that lets the wrapped function choose which metrics a design counts, and keeps each
/// group's whole tally.
struct RecordKeeper<F>(F);

impl<F: Fn(&mut Design) + Sync> Probe for RecordKeeper<F> {
    type Reading = StudyRecord;

    fn track(&self, _: CellKey, design: &mut Design) -> Result<()> {
        self.0(design);
        Ok(())
    }

    fn read(&self, mut group: PlayedGroup) -> StudyRecord {
        group.designs.iter_mut().for_each(Design::drop_simulations);
        StudyRecord {
            group: Arc::new(group),
            version: 0,
        }
    }
}

/// Remembers results, so that each is worked out only once.
pub(super) struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).cloned()
    }

    pub fn set(&self, key: K, value: V) {
        self.0.borrow_mut().insert(key, value);
    }

    pub fn get_or(&self, key: K, work_out: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(known) = self.get(&key) {
            return Ok(known);
        }
        let value = work_out()?;
        self.set(key, value.clone());
        Ok(value)
    }
}

/// Returns a copy of `scenario` with its rules and players, but without its number of games and its
/// goals.
pub(super) fn without_games_and_goals(scenario: &Scenario) -> Scenario {
    let mut table = scenario.clone();
    table.games = None;
    table.goals.clear();
    table
}

/// Rounds down to two significant digits.
fn round_down_to_two_digits(games: u64) -> u64 {
    let unit = 10u64.pow(games.max(1).ilog10().saturating_sub(1));
    games / unit * unit
}
