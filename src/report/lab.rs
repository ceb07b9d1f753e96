//! Decides how many games each of a report's tables gets, and has a study play them. Each table is
//! played once and remembered, so that a figure has one value wherever the page quotes it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::slice;
use std::sync::Arc;

use super::played::{Played, Record, Role, SampleSize};
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::{Estimates, MAX_PLAYERS, Metric, PlayerRow, RowSchema};
use crate::scenario::{MAX_GAMES, Scenario};
use crate::stats::{DealWins, Estimate, Group, Summary, chances_by_rank};
use crate::study::{Axes, CellKey, PlayedGroup, Probe, Study};

/// The main table plays as many games as `run` does, unless the user names a number.
pub(super) const USUAL_GAMES: u64 = 1_000_000;
/// A small report still gives a table this many games, since we judge that fewer show no fault.
const FEW_GAMES: u64 = 2000;
/// A full training plays this many times the main table's games, which is what `train` plays.
const TRAINING_FACTOR: u64 = 2;
/// This many games are enough, in our judgement, to see that a table's games are very long.
const PILOT_GAMES: u64 = 16;
/// We let a table take this many times as long as a usual one. A slower table gets fewer games.
const SLOWEST_TABLE: f64 = 2.5;
/// The favourite's chance is measured on this many deals if possible. That fills a kernel's 64
/// slots four times.
const REPEATED_DEALS: u64 = 256;

/// What a game's report plays and counts.
pub(crate) struct Workload {
    /// The turns of all players together in a usual game.
    pub usual_turns: f64,
    /// The games of a full sample in a report of the usual size.
    pub sample_games: u64,
    /// About how many full samples a report plays, apart from trainings. It paces the progress bar.
    pub samples: u64,
    /// Defines the metrics that the checks read and that the game itself lacks.
    pub metrics: fn(&Scenario, &RowSchema) -> Vec<Metric>,
}

/// Plays tables for a report, and remembers what each one showed.
pub(crate) struct Lab {
    pub runner: Runner,
    workload: &'static Workload,
    /// The games that were asked for at the main table. Every other sample is scaled to them.
    main_games: u64,
    records: Memo<(Scenario, SampleSize), Record>,
    pilots: Memo<Scenario, Pilot>,
    chances_by_rank: Memo<(Scenario, SampleSize), Vec<Estimate>>,
}

/// What the first few games of a table showed.
#[derive(Clone, Copy)]
pub(super) struct Pilot {
    turns: f64,
    pub has_unfinished: bool,
}

impl Lab {
    pub(super) fn new(runner: &Runner, scenario: &Scenario, workload: &'static Workload) -> Self {
        let lab = Self {
            runner: runner.quiet(),
            workload,
            main_games: scenario.games.unwrap_or(USUAL_GAMES),
            records: Memo::new(),
            pilots: Memo::new(),
            chances_by_rank: Memo::new(),
        };
        // There are two full trainings, and the short ones add up to about one more.
        let training = 3 * lab.training_games();
        runner.announce_games(
            lab.main_games + training + workload.samples * lab.games(SampleSize::Full),
        );
        lab
    }

    /// Plays the user's own table and judges its goals. If the job is cancelled, the summary covers
    /// the games that were finished.
    pub(super) fn play_main_table(&self, scenario: &Scenario, runner: &Runner) -> Result<Summary> {
        let mut usual_games = USUAL_GAMES;
        if scenario.games.is_none() && !scenario.resolve()?.table.searches() {
            usual_games = self.affordable(USUAL_GAMES, &[scenario])?;
        }
        let study = Study::new(
            Axes {
                by_map: true,
                ..Axes::of(scenario)
            },
            usual_games,
            runner,
        )?;
        let probe = RecordKeeper(|design: &mut Design| {
            self.workload
                .track(design, slice::from_ref(scenario), SampleSize::Large)
        });
        let (cells, mut records) = study.play(&probe, runner)?;
        self.records.set(
            (table_alone(scenario), SampleSize::Large),
            records.remove(0),
        );
        Ok(cells.summary())
    }

    /// Plays a sample of `table`, unless it has been played before. A table that already has a
    /// large sample uses that for any size but the smallest.
    pub fn play(&self, role: Role, table: Scenario, size: SampleSize) -> Result<Played> {
        let uses_large =
            size != SampleSize::Eighth && self.record(&table, SampleSize::Large).is_some();
        let key = (
            table_alone(&table),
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
        Ok(Played::new(role, table, size, record))
    }

    /// Plays a full sample of each table, as one paired diff from `baseline`. A table is played
    /// alone if it has a larger sample already, or if it cannot play the baseline's games.
    pub(super) fn diff(&self, baseline: &Played, tables: Vec<Scenario>) -> Result<Vec<Played>> {
        let games = self.games_at(&baseline.table, SampleSize::Full)?;
        let mut versions = vec![baseline.table.clone()];
        for table in &tables {
            let is_paired_already = self
                .record(table, SampleSize::Full)
                .is_some_and(|record| record.version > 0);
            if !is_paired_already
                && self.record(table, SampleSize::Large).is_none()
                && table.rotate == baseline.table.rotate
                && self.games_at(table, SampleSize::Full)? == games
            {
                versions.push(table.clone());
            }
        }
        if versions.len() > 1 {
            let first = self.play_versions(&versions, SampleSize::Full)?;
            for (version, table) in versions.iter().enumerate().skip(1) {
                self.records.set(
                    (table_alone(table), SampleSize::Full),
                    Record {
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

    /// Plays a variation of the table of `players`, under their name. It gets half a sample, unless
    /// it has a full one already or its games are so short that they cost little.
    pub fn vary(&self, players: &Played, table: Scenario) -> Result<Played> {
        let is_short = self.pilot(&table)?.turns < self.workload.usual_turns / 10.0;
        let is_halved = players.size == SampleSize::Full
            && !is_short
            && self.record(&table, SampleSize::Full).is_none();
        let size = if is_halved {
            SampleSize::Half
        } else {
            players.size
        };
        Ok(self.play(players.role, table, size)?.named(players.name))
    }

    /// Does the same as [`Self::vary`], for a table that is `None` if the rules do not allow it.
    pub fn vary_if_allowed(
        &self,
        players: &Played,
        table: Option<Scenario>,
    ) -> Result<Option<Played>> {
        table.map(|table| self.vary(players, table)).transpose()
    }

    /// Plays one `newcomer` among these players, on as many games as the grid of match-ups does.
    pub fn match_up(&self, newcomer: &str, players: &Played) -> Result<Played> {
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

    /// Plays each of many deals many times. Returns the chance of a deal's favourite, of its second
    /// favourite and so on.
    pub(super) fn chances_by_rank(
        &self,
        played: &Played,
        size: SampleSize,
    ) -> Result<Vec<Estimate>> {
        self.chances_by_rank
            .get_or((played.table.clone(), size), || {
                let games = self.games_at(&played.table, size)?;
                // We judge that fewer than 32 repeats of a deal often miss its true favourite, and
                // that 128 repeats are enough.
                let repeats = (games / REPEATED_DEALS / 2 * 2).clamp(32, 128);
                let row_schema = played.sample().row_schema();
                let seats = (1..=played.players())
                    .filter_map(|seat| row_schema.metric(&format!("win_rate.seat{seat}")));
                let has_won: Vec<_> = seats
                    .map(|metric| &metric.statistic.ratios()[0].count)
                    .collect();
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

    /// Plays `samples` full samples of `table`, and counts its players by group. `reader` makes the
    /// function that gives a player's two keys and its measure. Also returns the number of deals.
    pub fn count_groups<R>(
        &self,
        table: &Scenario,
        samples: u64,
        reader: impl Fn(&RowSchema) -> R + Sync,
    ) -> Result<(Vec<Group>, u64)>
    where
        R: Fn(&PlayerRow<'_>) -> ([u32; 2], u32) + Send + Sync + 'static,
    {
        let games = self.affordable(samples * self.games(SampleSize::Full), &[table])?;
        let record = self.study(slice::from_ref(table), games, |design| {
            design.track_groups("players", reader(design.row_schema(0)));
        })?;
        Ok((record.sample().groups("players")?, record.sample().deals()))
    }

    /// Gives the games of a sample. In a small report they shrink only with the square root of the
    /// main table's games, since few games find no fault.
    pub fn games(&self, size: SampleSize) -> u64 {
        let main = u128::from(self.main_games);
        let usual = u128::from(USUAL_GAMES);
        let scale = main.max((main * usual).isqrt());
        let scaled = u128::from(self.workload.sample_games) * scale / usual;
        let full = round_down(scaled as u64)
            .max(FEW_GAMES)
            .min(self.main_games);
        match size {
            SampleSize::Large => (4 * full).min(self.main_games),
            SampleSize::Full => full,
            SampleSize::Half => (full / 2).max(full.min(FEW_GAMES)),
            SampleSize::Quarter => (full / 4).max(full.min(FEW_GAMES / 2)),
            SampleSize::Eighth => (full / 8).max(full.min(FEW_GAMES / 4)),
        }
    }

    /// Gives the games of a sample, or fewer if the games of `table` are very long.
    pub fn games_at(&self, table: &Scenario, size: SampleSize) -> Result<u64> {
        self.affordable(self.games(size), &[table])
    }

    pub(super) fn training_games(&self) -> u64 {
        (TRAINING_FACTOR * self.main_games).min(MAX_GAMES)
    }

    /// Gives `wanted`, or fewer games if those of `tables` are very long on average.
    pub fn affordable(&self, wanted: u64, tables: &[&Scenario]) -> Result<u64> {
        let mut turns = 0.0;
        for table in tables {
            turns += self.pilot(table)?.turns;
        }
        let mean_turns = turns / tables.len() as f64;
        let affordable =
            (wanted as f64 * SLOWEST_TABLE * self.workload.usual_turns / mean_turns) as u64;
        Ok(if affordable < wanted {
            round_down(affordable).max(PILOT_GAMES).min(wanted)
        } else {
            wanted
        })
    }

    /// Plays a table's first few games, to see how long they are.
    pub(super) fn pilot(&self, table: &Scenario) -> Result<Pilot> {
        let mut table = table_alone(table);
        table.rotate = false;
        self.pilots.get_or(table.clone(), || {
            // Laying out a study would take longer than these few games do.
            let mut design = Design::of(&table, self.runner.engine)?;
            design.track("rounds")?;
            let tally = self.runner.tally(&design, PILOT_GAMES, None)?;
            let sample = design.sample(&tally, 0);
            let turns = sample.get("rounds").value * table.player_names().len() as f64;
            Ok(Pilot {
                turns,
                has_unfinished: sample.unfinished() > 0,
            })
        })
    }

    /// Turns a cancelled experiment's partial outcome into an error, since a page cannot use it.
    pub fn unless_cancelled<T>(&self, outcome: Result<T>) -> Result<T> {
        self.runner.cancel.check().and(outcome)
    }

    fn record(&self, table: &Scenario, size: SampleSize) -> Option<Record> {
        self.records.get(&(table_alone(table), size))
    }

    /// Counts the report's metrics in a sample of each version. The first decides how many games.
    fn play_versions(&self, versions: &[Scenario], size: SampleSize) -> Result<Record> {
        self.study(versions, self.games_at(&versions[0], size)?, |design| {
            self.workload.track(design, versions, size)
        })
    }

    /// Has a study play these versions on the same deals, and returns the record of the first.
    fn study(
        &self,
        versions: &[Scenario],
        games: u64,
        track: impl Fn(&mut Design) + Sync,
    ) -> Result<Record> {
        let versions = versions
            .iter()
            .map(|table| table_alone(table).with_games(games))
            .collect();
        let study = Study::new(Axes::of_versions(versions), games, &self.runner)?;
        let (_, mut records) =
            self.unless_cancelled(study.play(&RecordKeeper(track), &self.runner))?;
        Ok(records.remove(0))
    }
}

impl Workload {
    /// Has the design count the game's metrics and the report's own. A large sample also counts
    /// the groupings and the example games that `run` shows, since only its charts use those.
    fn track(&self, design: &mut Design, versions: &[Scenario], size: SampleSize) {
        if size == SampleSize::Large {
            design.track_details();
        } else {
            design.track_own(|row_schema| {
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

/// A probe that counts what its function asks for, and keeps the whole tally.
struct RecordKeeper<F>(F);

impl<F: Fn(&mut Design) + Sync> Probe for RecordKeeper<F> {
    type Reading = Record;

    fn track(&self, _: CellKey, design: &mut Design) -> Result<()> {
        self.0(design);
        Ok(())
    }

    fn read(&self, group: PlayedGroup) -> Record {
        Record {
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

/// Keeps a scenario's rules and players, and drops the games and goals that were asked of them.
pub(super) fn table_alone(scenario: &Scenario) -> Scenario {
    let mut table = scenario.clone();
    table.games = None;
    table.goals.clear();
    table
}

/// Rounds down to two significant digits.
fn round_down(games: u64) -> u64 {
    let unit = 10u64.pow(games.max(1).ilog10().saturating_sub(1));
    games / unit * unit
}
