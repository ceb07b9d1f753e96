//! Turns the sums of groups into a sorted list with rates and means. This is done with polars,
//! which is built without optimisation, and so is given sums and never players.

use polars::prelude::{Column, DataFrame, DataFrameJoinOps, DataType, PolarsResult};

use super::bins::KeyBins;
use super::sums::{GroupSums, MAX_GROUP_KEYS};
use super::tally::GroupTally;
use crate::error::{Error, Result};
use crate::stats::estimate::Estimate;
use crate::stats::textbook::{mean_of, student_t_interval, wilson_interval};
use crate::stats::unit::Unit;

/// A group whose players come from fewer deals than this is too small to judge, since its rate's
/// margin of error could exceed 10 percentage points.
pub(crate) const MIN_DEALS_TO_JUDGE_GROUP: u64 = 100;

/// The names of the columns that identify a group in the polars data frame, whose columns are named
/// by position. Column 0 is 0 in the row for all players, so that this row sorts first, and 1 in a
/// group's row. Columns 1 and 2 hold the values that the players are grouped by.
const KEY_COLUMNS: [&str; 1 + MAX_GROUP_KEYS] = ["0", "1", "2"];
// The positions of the data frame's columns of sums, which come after `KEY_COLUMNS`.
const DEALS_COLUMN: usize = 3;
const PLAYERS_COLUMN: usize = 4;
const SQUARED_PLAYERS_COLUMN: usize = 5;
const FIRST_MEASURE_COLUMN: usize = 6;
/// Each quantity that is averaged within groups takes this many columns of the data frame, one for
/// each of its sums: `total`, `squared` and `times_players`.
const COLUMNS_PER_MEASURE: usize = 3;

#[derive(Default)]
pub(crate) struct GroupList {
    /// All the players as one group.
    pub overall: Group,
    /// The groups that have at least one player, sorted by the values that they are grouped by.
    pub groups: Vec<Group>,
}

/// The players who have the same values of the quantities that are grouped by, with the sums from
/// which their rates and means are estimated.
#[derive(Default)]
pub(crate) struct Group {
    /// The group's value of each quantity that players are grouped by. For a quantity that is cut
    /// into bins, it is the number of the bin.
    pub keys: [f64; MAX_GROUP_KEYS],
    pub players: u64,
    /// How many deals had a player in the group.
    pub deals: u64,
    /// How many deals were played in all, including those with no player in this group.
    all_deals: u64,
    /// The group's row of the polars data frame: the values that identify the group, and then its
    /// sums.
    sums: Vec<f64>,
    /// If the players were trained several times over, this holds a row like `sums` for each
    /// training whose games had a player in this group.
    trainings: Vec<Vec<f64>>,
}

impl GroupList {
    /// Builds the sorted list of groups from their sums. `trainings` has a tally for each
    /// independent training of the players, or just one if nobody is trained. Together the tallies
    /// cover `all_deals` deals.
    pub fn of(trainings: &[&GroupTally], bins: KeyBins, all_deals: u64) -> Result<Self> {
        let mut rows = Vec::new();
        for tally in trainings.iter().filter(|tally| tally.players() > 0) {
            let tally = tally.binned(bins);
            rows.push(frame_row_of_group(
                [0.0; 1 + MAX_GROUP_KEYS],
                &tally.overall,
            ));
            for (key, sums) in &tally.groups {
                let [first, second] = key.values();
                rows.push(frame_row_of_group([1.0, first, second], sums));
            }
        }
        if rows.is_empty() {
            return Ok(Self::default());
        }
        let mut groups = sum_rows_by_group(&rows, all_deals)
            .map_err(|error| Error::failure(format!("cannot group the players: {error}")))?;
        Ok(Self {
            overall: groups.remove(0),
            groups,
        })
    }
}

fn frame_row_of_group(keys: [f64; 1 + MAX_GROUP_KEYS], sums: &GroupSums) -> Vec<f64> {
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

/// Adds up the rows that describe the same group in different trainings of the players, and returns
/// the groups sorted by the values that they are grouped by.
fn sum_rows_by_group(rows: &[Vec<f64>], all_deals: u64) -> PolarsResult<Vec<Group>> {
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
    let by_keys =
        frame.group_by_with_series(frame.columns()[..DEALS_COLUMN].to_vec(), false, false)?;
    #[expect(
        deprecated,
        reason = "its successor needs polars' lazy engine, which doubles the build"
    )]
    let pooled = by_keys
        .select(frame.get_column_names_owned().split_off(DEALS_COLUMN))
        .sum()?;
    let pooled = pooled.sort(KEY_COLUMNS, Default::default())?;

    let mut groups = Vec::new();
    for sums in rows_of(&pooled)? {
        groups.push(Group {
            keys: [sums[1], sums[2]],
            players: sums[PLAYERS_COLUMN] as u64,
            deals: sums[DEALS_COLUMN] as u64,
            all_deals,
            sums,
            trainings: Vec::new(),
        });
    }
    // There are more rows than groups only if the players were trained several times. Each group
    // then also keeps its row from each training, so that its interval can allow for their
    // differences.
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
    /// The sum over the group's players of the measured quantity with index `measure`.
    pub fn total(&self, measure: usize) -> f64 {
        self.sums
            .get(first_column_of_measure(measure))
            .copied()
            .unwrap_or_default()
    }

    /// Estimates the share of the group's players for whom the yes/no quantity with index `measure`
    /// is true.
    pub fn rate(&self, measure: usize) -> Estimate {
        Unit::Rate.widen(
            self.estimate(measure, wilson_interval),
            self.margin_between_trainings(measure),
        )
    }

    pub fn mean(&self, measure: usize) -> Estimate {
        // A measured quantity can be negative, so `NumberChange` is used: that unit does not cut
        // the interval off at 0.
        Unit::NumberChange.widen(
            self.estimate(measure, student_t_interval),
            self.margin_between_trainings(measure),
        )
    }

    /// The margin of error that comes from training the players several times: that of Student's t
    /// interval over each training's own mean of `measure`. It is NaN if there were not several
    /// trainings.
    fn margin_between_trainings(&self, measure: usize) -> f64 {
        let mut means: Vec<f64> = self
            .trainings
            .iter()
            .map(|row| row[first_column_of_measure(measure)] / row[PLAYERS_COLUMN])
            .collect();
        // The means are sorted because polars' join returns rows in no fixed order, and the order
        // of summing would change the result's last digit.
        means.sort_by(f64::total_cmp);
        mean_of(means).margin()
    }

    /// Computes the group's mean of `measure`, the mean's variance and the number of trials, and
    /// passes them to `interval` (Wilson's or Student's). The arithmetic follows
    /// `Moments::contrast` step by step, so that `breakdown` and `run` print the same digits.
    fn estimate(&self, measure: usize, interval: fn(f64, f64, f64) -> Estimate) -> Estimate {
        let Some(&[total, squared, times_players, ..]) =
            self.sums.get(first_column_of_measure(measure)..)
        else {
            return Estimate::UNDEFINED;
        };
        let players = self.sums[PLAYERS_COLUMN];
        let all_deals = self.all_deals as f64;
        let value = total / players;
        // For the delta method: the partial derivatives of the mean, `total / players`, by `total`
        // and by `players`.
        let by_total = 1.0 / players;
        let by_players = -value / players;
        let mut variance = by_total * by_total * (squared - total * (total / all_deals));
        let players_spread = self.sums[SQUARED_PLAYERS_COLUMN] - players * (players / all_deals);
        if players_spread != 0.0 {
            variance += by_total * by_players * (times_players - total * (players / all_deals));
            variance += by_players * by_total * (times_players - players * (total / all_deals));
            variance += by_players * by_players * players_spread;
        }
        // If the group has few deals or its variance came out as 0, the variance is unreliable. To
        // be safe, all of a deal's players then count as a single trial.
        let is_unsure = self.deals < MIN_DEALS_TO_JUDGE_GROUP || variance <= 0.0;
        let trials = if is_unsure {
            self.deals as f64
        } else {
            all_deals.min(players)
        };
        interval(value, if variance < 0.0 { 0.0 } else { variance }, trials)
    }
}

/// The position of a measure's first column.
fn first_column_of_measure(measure: usize) -> usize {
    FIRST_MEASURE_COLUMN + COLUMNS_PER_MEASURE * measure
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::share_of;

    /// A tally with `players` players in each deal. Each item of `deals` gives the value to group
    /// by and the value to average, which all the players of that deal share.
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
