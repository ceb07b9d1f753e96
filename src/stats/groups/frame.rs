//! Turns the sums of groups into a sorted list with rates and means. This is done with polars,
//! which is built without optimisation, and so is given sums and never players.

use polars::prelude::{Column, DataFrame, DataFrameJoinOps, DataType, PolarsResult};

use super::bins::KeyBins;
use super::sums::{GroupSums, KEYS};
use super::tally::GroupTally;
use crate::error::{Error, Result};
use crate::stats::estimate::Estimate;
use crate::stats::textbook::{mean_of, student, wilson};
use crate::stats::unit::Unit;

/// A group from fewer deals is too small to judge, since a rate's interval could reach further than
/// 10 points each way.
pub(crate) const FEWEST_DEALS: u64 = 100;

/// A frame's columns are named by their positions. The first column is 0 in the row of all the
/// players, which so sorts first, and 1 in a group's row. The next two hold the group's keys.
const KEY_COLUMNS: [&str; 1 + KEYS] = ["0", "1", "2"];
// The positions of the columns that follow the keys.
const DEALS: usize = 3;
const PLAYERS: usize = 4;
const SQUARED_PLAYERS: usize = 5;
const FIRST_MEASURE: usize = 6;
/// Each measure has a column for each of its sums: `total`, `squared` and `times_players`.
const MEASURE_COLUMNS: usize = 3;

#[derive(Default)]
pub(crate) struct GroupList {
    /// All the players as one group.
    pub overall: Group,
    /// The groups that have players, in the order of their keys.
    pub groups: Vec<Group>,
}

/// The players who share the same keys.
#[derive(Default)]
pub(crate) struct Group {
    /// A key that has bins is the number of its bin.
    pub keys: [f64; KEYS],
    pub players: u64,
    /// How many deals had a player in the group.
    pub deals: u64,
    /// How many deals were played.
    all_deals: u64,
    /// The group's row of the frame.
    sums: Vec<f64>,
    /// If the players of several trainings played, the row of each training that has this group.
    trainings: Vec<Vec<f64>>,
}

impl GroupList {
    /// `trainings` has a tally for each training of the players, or just one if nobody adapts.
    /// Together they played `all_deals` deals.
    pub fn of(trainings: &[&GroupTally], bins: KeyBins, all_deals: u64) -> Result<Self> {
        let mut rows = Vec::new();
        for tally in trainings.iter().filter(|tally| tally.players() > 0) {
            let tally = tally.binned(bins);
            rows.push(row_of([0.0; 1 + KEYS], &tally.overall));
            for (key, sums) in &tally.groups {
                let [first, second] = key.values();
                rows.push(row_of([1.0, first, second], sums));
            }
        }
        if rows.is_empty() {
            return Ok(Self::default());
        }
        let mut groups = pool(&rows, all_deals)
            .map_err(|error| Error::failure(format!("cannot group the players: {error}")))?;
        Ok(Self {
            overall: groups.remove(0),
            groups,
        })
    }
}

fn row_of(keys: [f64; 1 + KEYS], sums: &GroupSums) -> Vec<f64> {
    let mut row = keys.to_vec();
    row.extend([sums.deals, sums.players, sums.squared_players].map(|count| count as f64));
    for measure in &sums.measures {
        row.extend([
            measure.total.value(),
            measure.squared.value(),
            measure.times_players.value(),
        ]);
    }
    row
}

/// Adds up the rows that have the same keys, which come from different trainings, and sorts them.
fn pool(rows: &[Vec<f64>], all_deals: u64) -> PolarsResult<Vec<Group>> {
    let mut columns = Vec::new();
    for column in 0..rows[0].len() {
        let values: Vec<f64> = rows
            .iter()
            .filter_map(|row| row.get(column))
            .copied()
            .collect();
        columns.push(Column::new(column.to_string().into(), values));
    }
    let frame = DataFrame::new(rows.len(), columns)?;
    let by_keys = frame.group_by_with_series(frame.columns()[..DEALS].to_vec(), false, false)?;
    #[expect(
        deprecated,
        reason = "its successor needs polars' lazy engine, which doubles the build"
    )]
    let pooled = by_keys
        .select(frame.get_column_names_owned().split_off(DEALS))
        .sum()?;
    let pooled = pooled.sort(KEY_COLUMNS, Default::default())?;

    let mut groups = Vec::new();
    for sums in rows_of(&pooled)? {
        groups.push(Group {
            keys: [sums[1], sums[2]],
            players: sums[PLAYERS] as u64,
            deals: sums[DEALS] as u64,
            all_deals,
            sums,
            trainings: Vec::new(),
        });
    }
    // The rows outnumber the groups only if they come from several trainings.
    if rows.len() > groups.len() {
        let numbered = pooled
            .select(KEY_COLUMNS)?
            .with_row_index("group".into(), None)?;
        for row in rows_of(&frame.inner_join(&numbered, KEY_COLUMNS, KEY_COLUMNS)?)? {
            let group = row[frame.width()] as usize;
            groups[group].trainings.push(row);
        }
    }
    Ok(groups)
}

fn rows_of(frame: &DataFrame) -> PolarsResult<Vec<Vec<f64>>> {
    let mut rows = vec![Vec::new(); frame.height()];
    for column in frame.columns() {
        let numbers = column.cast(&DataType::Float64)?;
        for (row, value) in rows.iter_mut().zip(numbers.f64()?.into_no_null_iter()) {
            row.push(value);
        }
    }
    Ok(rows)
}

impl Group {
    /// The sum of a measure over the group's players.
    pub fn total(&self, measure: usize) -> f64 {
        self.sums
            .get(column_of(measure))
            .copied()
            .unwrap_or_default()
    }

    /// The share of the players for whom a measure that is 0 or 1 is 1.
    pub fn rate(&self, measure: usize) -> Estimate {
        Unit::Rate.widen(
            self.estimate(measure, wilson),
            self.training_margin(measure),
        )
    }

    pub fn mean(&self, measure: usize) -> Estimate {
        // A measure can be negative, as a change can, so its interval is not cut off at 0.
        Unit::NumberChange.widen(
            self.estimate(measure, student),
            self.training_margin(measure),
        )
    }

    /// The margin of Student's interval for the trainings' own means. It is NaN without trainings.
    fn training_margin(&self, measure: usize) -> f64 {
        let mut means: Vec<f64> = self
            .trainings
            .iter()
            .map(|row| row[column_of(measure)] / row[PLAYERS])
            .collect();
        // A join promises no order, and the order would change the last digit.
        means.sort_by(f64::total_cmp);
        mean_of(means).margin()
    }

    /// Gives a measure's mean, its variance and its number of trials to `interval`. It takes the
    /// same steps as `Moments::contrast`, so that a run gives the same digits.
    fn estimate(&self, measure: usize, interval: fn(f64, f64, f64) -> Estimate) -> Estimate {
        let Some(&[total, squared, times_players, ..]) = self.sums.get(column_of(measure)..) else {
            return Estimate::UNDEFINED;
        };
        let players = self.sums[PLAYERS];
        let all_deals = self.all_deals as f64;
        let value = total / players;
        // These are how fast the mean changes with the total, and with the number of players.
        let by_total = 1.0 / players;
        let by_players = -value / players;
        let mut variance = by_total * by_total * (squared - total * (total / all_deals));
        let players_spread = self.sums[SQUARED_PLAYERS] - players * (players / all_deals);
        if players_spread != 0.0 {
            variance += by_total * by_players * (times_players - total * (players / all_deals));
            variance += by_players * by_total * (times_players - players * (total / all_deals));
            variance += by_players * by_players * players_spread;
        }
        // Where the games say little about the variance, a deal's players count as one trial.
        let is_unsure = self.deals < FEWEST_DEALS || variance <= 0.0;
        let trials = if is_unsure {
            self.deals as f64
        } else {
            all_deals.min(players)
        };
        interval(value, if variance < 0.0 { 0.0 } else { variance }, trials)
    }
}

/// The position of a measure's first column.
fn column_of(measure: usize) -> usize {
    FIRST_MEASURE + MEASURE_COLUMNS * measure
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::share_of;

    /// In each deal, all the players have the same key and the same measure.
    fn tally_of(players: usize, deals: impl Iterator<Item = [f64; 2]>) -> GroupTally {
        let mut tally = GroupTally::with_bins(Some(KeyBins::default()));
        for (deal, [key, measure]) in (0..).zip(deals) {
            tally.add_deal(deal, &mut [key, 0.0, measure].repeat(players), 1);
        }
        tally
    }

    fn assert_close(found: Estimate, expected: Estimate) {
        let distance = (found.low - expected.low).abs() + (found.high - expected.high).abs();
        assert!(distance < 1e-12, "{found:?}, not {expected:?}");
    }

    #[test]
    fn players_who_share_their_fate_count_once() {
        for players in [1, 4] {
            let tally = tally_of(players, (0..400).map(|deal| [7.0, f64::from(deal % 2)]));
            let list = GroupList::of(&[&tally], KeyBins::default(), 400).unwrap();
            assert_close(list.groups[0].rate(0), share_of(200, 400, 400));
        }
        let tally = tally_of(4, (0..6).map(|deal| [7.0, f64::from(deal % 2)]));
        let list = GroupList::of(&[&tally], KeyBins::default(), 1_000_000).unwrap();
        assert_close(list.overall.mean(0), mean_of([0.0, 1.0].repeat(3)));
    }

    #[test]
    fn each_group_s_interval_includes_the_spread_between_its_trainings() {
        let trainings = [1.0, 2.0, 6.0].map(|level| {
            let deals = [[f64::NAN, level], [3.0, 5.0], [-1.0, -level]];
            tally_of(2, deals.repeat(200).into_iter())
        });
        let list = GroupList::of(&trainings.each_ref(), KeyBins::default(), 1800).unwrap();
        let [negative, steady, undefined] = &list.groups[..] else {
            panic!("three groups")
        };
        assert_eq!([negative.keys[0], steady.keys[0]], [-1.0, 3.0]);
        assert_close(negative.mean(0), mean_of([-1.0, -2.0, -6.0]));
        assert_close(undefined.mean(0), mean_of([1.0, 2.0, 6.0]));
        assert!(steady.players == 1200 && steady.mean(0).margin() < 1e-6);
    }
}
