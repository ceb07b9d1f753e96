//! Sums up players by group with polars, a batch at a time, so that memory does not grow with the games.

use polars::prelude::{Column, DataFrame, PolarsError, PolarsResult, SortMultipleOptions};

use super::group_sums::GroupSums;
use super::groups::bins::{Bins, tidy};
use crate::error::{Error, Result};

/// A batch ends with the deal that brings it to this many players. So threads change no bin, and no sum's rounding.
const BATCH_PLAYERS: usize = 1 << 16;
/// A frame has the keys, then `deals`, `n` and `nn` of [`GroupSums`], then `x`, `xx` and `xn` for each measure.
const SUMS: usize = 3;

pub(crate) struct Grouping {
    /// By key: whether it is cut into bins if it has many values.
    may_cut: Vec<bool>,
    measures: usize,
    /// By key, once the first batch has settled them.
    bins: Vec<Option<Bins>>,
    /// Each player's keys, and then its measures.
    batch: Vec<f64>,
    /// Where each deal's players end in `batch`.
    deal_ends: Vec<usize>,
    /// A row for each group so far.
    totals: Option<DataFrame>,
    overall: Vec<GroupSums>,
}

#[expect(dead_code, reason = "the report reads only the groups")]
pub(crate) struct Grouped {
    /// In the order of their keys.
    pub groups: Vec<Group>,
    /// By measure: all the groups as one.
    pub overall: Vec<GroupSums>,
    pub bins: Vec<Option<Bins>>,
}

pub(crate) struct Group {
    /// A key that has bins is the bin's number.
    pub keys: Vec<f64>,
    /// By measure.
    pub sums: Vec<GroupSums>,
}

impl Grouping {
    /// It takes at least one key and one measure.
    pub fn new(may_cut: Vec<bool>, measures: usize) -> Self {
        let (bins, batch, deal_ends, totals) = Default::default();
        Self { may_cut, measures, bins, batch, deal_ends, totals, overall: vec![GroupSums::default(); measures] }
    }

    /// Adds the players of the next deal: for each, its keys and then its measures.
    pub fn add_deal(&mut self, players: impl Iterator<Item = f64>) -> Result<()> {
        self.batch.extend(players);
        self.deal_ends.push(self.batch.len());
        if self.batch.len() >= BATCH_PLAYERS * self.width() { self.end_batch().map_err(failure) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Grouped> {
        let groups = self.end_batch().and_then(|()| self.sorted_groups()).map_err(failure)?;
        Ok(Grouped { groups, overall: self.overall, bins: self.bins })
    }

    fn width(&self) -> usize {
        self.may_cut.len() + self.measures
    }

    fn key_names(&self) -> Vec<String> {
        (0..self.may_cut.len()).map(|key| key.to_string()).collect()
    }

    fn end_batch(&mut self) -> PolarsResult<()> {
        self.settle_keys();
        let columns = self.sums_by_deal();
        let named = columns.iter().enumerate().map(|(index, values)| Column::new(index.to_string().into(), values));
        let mut frame = DataFrame::new(columns[0].len(), named.collect())?;
        if frame.height() == 0 {
            return Ok(());
        }
        let names = frame.get_column_names_owned();
        if let Some(totals) = &self.totals {
            frame.vstack_mut(totals)?.rechunk_mut();
        }
        let (keys, sums) = names.split_at(self.may_cut.len());
        let groups = frame.group_by_with_series(frame.columns()[..keys.len()].to_vec(), false, false)?;
        #[expect(deprecated, reason = "its successor needs polars' lazy engine, which doubles the build")]
        let mut totals = groups.select(sums.iter().cloned()).sum()?;
        totals.set_column_names(&names)?;
        self.totals = Some(totals);
        Ok(())
    }

    /// Gives equal keys the same bits, and puts them in their bins.
    fn settle_keys(&mut self) {
        let width = self.width();
        for (key, &may_cut) in self.may_cut.iter().enumerate() {
            self.batch.iter_mut().skip(key).step_by(width).for_each(|value| *value = tidy(*value));
            if self.bins.len() == key {
                self.bins
                    .push(may_cut.then(|| Bins::fit(self.batch.iter().skip(key).step_by(width).copied())).flatten());
            }
            if let Some(bins) = self.bins[key] {
                self.batch.iter_mut().skip(key).step_by(width).for_each(|value| *value = bins.bin_of(*value));
            }
        }
    }

    /// Empties the batch into columns, with a row for each deal and group.
    fn sums_by_deal(&mut self) -> Vec<Vec<f64>> {
        let (keys, width) = (self.may_cut.len(), self.width());
        let mut columns = vec![Vec::new(); keys + SUMS * (1 + self.measures)];
        let sums = |players: &[&[f64]], measure: usize| {
            GroupSums::of_deal(players.iter().map(|player| player[keys + measure]).sum(), players.len() as f64)
        };
        let order = |a: &[f64], b: &[f64]| {
            a[..keys].iter().map(|key| key.to_bits()).cmp(b[..keys].iter().map(|key| key.to_bits()))
        };
        let (mut start, mut players) = (0, Vec::new());
        for end in self.deal_ends.drain(..) {
            players.clear();
            players.extend(self.batch[std::mem::replace(&mut start, end)..end].chunks(width));
            self.overall.iter_mut().enumerate().for_each(|(measure, all)| *all = *all + sums(&players, measure));
            players.sort_by(|a, b| order(a, b));
            for alike in players.chunk_by(|a, b| order(a, b).is_eq()) {
                let GroupSums { deals, n, nn, .. } = sums(alike, 0);
                let own =
                    (0..self.measures).map(|measure| sums(alike, measure)).flat_map(|own| [own.x, own.xx, own.xn]);
                let row = alike[0][..keys].iter().copied().chain([deals, n, nn]).chain(own);
                columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
            }
        }
        self.batch.clear();
        columns
    }

    fn sorted_groups(&self) -> PolarsResult<Vec<Group>> {
        let Some(totals) = &self.totals else { return Ok(Vec::new()) };
        let sorted = totals.sort(self.key_names(), SortMultipleOptions::default())?;
        let values = |column: &Column| Ok(column.f64()?.into_no_null_iter().collect());
        let columns: Vec<Vec<f64>> = sorted.columns().iter().map(values).collect::<PolarsResult<_>>()?;
        let (keys, sums) = columns.split_at(self.may_cut.len());
        let group = |row: usize| {
            let three = |columns: &[Vec<f64>]| [0, 1, 2].map(|index| columns[index][row]);
            let [deals, n, nn] = three(sums);
            let sums = sums[SUMS..].chunks(SUMS).map(three).map(|[x, xx, xn]| GroupSums { deals, n, nn, x, xx, xn });
            Group { keys: keys.iter().map(|key| key[row]).collect(), sums: sums.collect() }
        };
        Ok((0..sorted.height()).map(group).collect())
    }
}

fn failure(error: PolarsError) -> Error {
    Error::failure(format!("cannot group the players: {error}"))
}
