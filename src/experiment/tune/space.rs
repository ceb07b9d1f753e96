//! The combinations of values that `tune` may give its keys, and the size (*cost*) of each change.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use crate::model::{ListBy, RuleValue};
use crate::scenario::{Override, Scenario, Vary};

/// A space with more combinations than this is *large*: no budget would try them all, so it gets an
/// evolution. We chose this value by judgement, and did not measure it.
const MOST_COMBINATIONS_IN_SMALL_SPACE: f64 = 1e5;
/// A space of fewer keys than this is never large, since the local search finds its way among so
/// few. We chose this value by judgement, and did not measure it.
const FEWEST_KEYS_IN_LARGE_SPACE: usize = 4;
/// The listing of changes by size stops once this many wait their turn, which bounds its memory to
/// 50 MB with the most keys.
const MOST_WAITING_CHANGES: usize = 100_000;

/// For each varied key, how many steps along its list of values it moves from the value that the
/// scenario gives it. An offset of 0 leaves the key unchanged.
pub(crate) type KeyOffsets = Vec<i64>;

pub(crate) struct SearchSpace {
    pub dimensions: Vec<KeyValues>,
}

/// The values that `tune` may give one key, in rising order. The key's current value in the
/// scenario (`today`) need not be among them.
pub(crate) struct KeyValues {
    pub values: Vary,
    pub today: RuleValue,
    /// The rule that the key sets. All the entries of a list by seat set the same one.
    rule: String,
    /// Whether the scenario leaves the key to follow from other keys.
    pub is_derived: bool,
    /// Whether the key sets a list by seat for all seats at once.
    pub is_for_all_seats: bool,
    /// Indexes into `values`: sorted by value if the values are numbers, and otherwise in the order
    /// given. It is `None` if `values` is a range, which is sorted already.
    order: Option<Vec<usize>>,
    /// Minus the number of allowed values below the key's current value; 0 if there are none.
    pub lowest: i64,
    /// The number of allowed values above the key's current value; 0 if there are none. If the
    /// values are not numbers, all but the current one count as above.
    pub highest: i64,
    /// The key's current value and the width of its range, which measure the size of a change. It
    /// is `None` for a key without a range of numbers, where any change counts as a whole range.
    scale: Option<(f64, f64)>,
}

/// The size of a change. A designer prefers fewer keys, and then a smaller sum of their moves, each
/// as a share of its key's range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChangeSize {
    /// The entries of one list by seat count as one key, since they make one sentence of the rules.
    pub keys: usize,
    /// The sum over the changed keys of how far each moves, as a fraction of its range. It is
    /// scaled by `WHOLE_RANGE` to an integer, so that equal changes compare equal.
    share: u64,
}

impl ChangeSize {
    /// The integer that stands for moving a key across its whole range. It is large enough to tell
    /// apart single steps in a range of a billion values.
    const WHOLE_RANGE: f64 = 1e12;

    pub fn share(self) -> f64 {
        self.share as f64 / Self::WHOLE_RANGE
    }

    /// The size of the change as one number, which sorts as `ChangeSize` does: the count of changed
    /// keys, plus a fraction that grows with how far they move. Unlike costs, these can be
    /// subtracted.
    pub fn as_number(self) -> f64 {
        self.keys as f64 + self.share() / (1.0 + self.share())
    }
}

impl SearchSpace {
    pub fn new(scenario: &Scenario, keys: Vec<Vary>) -> Self {
        Self {
            dimensions: keys
                .into_iter()
                .map(|key| KeyValues::new(scenario, key))
                .collect(),
        }
    }

    pub fn zero_offsets(&self) -> KeyOffsets {
        vec![0; self.dimensions.len()]
    }

    /// How many combinations of the keys' values there are, including those that the rules forbid.
    pub fn combination_count(&self) -> f64 {
        self.dimensions
            .iter()
            .map(|dimension| (dimension.steps() + 1) as f64)
            .product()
    }

    pub fn is_large(&self) -> bool {
        self.dimensions.len() >= FEWEST_KEYS_IN_LARGE_SPACE
            && self.combination_count() > MOST_COMBINATIONS_IN_SMALL_SPACE
    }

    /// The new value of each key that `offsets` change.
    pub fn overrides(&self, offsets: &[i64]) -> Vec<Override> {
        self.changed_dimensions(offsets)
            .map(|(dimension, offset)| dimension.override_at(offset))
            .collect()
    }

    /// Splits `offsets` into one change for each rule. The entries of a list by seat stay together.
    #[cfg(feature = "report")]
    pub fn changes_by_rule(&self, offsets: &[i64]) -> Vec<KeyOffsets> {
        let mut changes: Vec<(&str, KeyOffsets)> = Vec::new();
        for key in changed_keys(offsets) {
            let rule = self.dimensions[key].rule.as_str();
            if changes.iter().all(|(known, _)| *known != rule) {
                changes.push((rule, self.zero_offsets()));
            }
            for (_, change) in changes.iter_mut().filter(|(known, _)| *known == rule) {
                change[key] = offsets[key];
            }
        }
        changes.into_iter().map(|(_, change)| change).collect()
    }

    /// Each key that `offsets` take to an end of its range, with its offset.
    pub fn keys_at_an_end<'a>(&'a self, offsets: &'a [i64]) -> Vec<(&'a KeyValues, i64)> {
        let mut changed = Vec::from_iter(self.changed_dimensions(offsets));
        changed
            .retain(|(key, offset)| key.is_ordered() && !key.has_offset(offset + offset.signum()));
        changed
    }

    /// The offsets that come nearest to making `changes` to `scenario`. A key that is not among the
    /// space's is left out.
    #[cfg(feature = "report")]
    pub fn offsets_for(&self, scenario: &Scenario, changes: &[Override]) -> KeyOffsets {
        let Ok(changed) = scenario.with_all(changes) else {
            return self.zero_offsets();
        };
        let offset = |key: &KeyValues| {
            let names = [key.rule.as_str(), key.values.key()];
            let is_set = changes.iter().any(|change| names.contains(&change.key()));
            // A list of numbers is set through its entries.
            if is_set && !(key.is_for_all_seats && key.is_ordered()) {
                key.offset_nearest_to(&changed.effective_value(&key.values))
            } else {
                0
            }
        };
        self.dimensions.iter().map(offset).collect()
    }

    pub fn change_size(&self, offsets: &[i64]) -> ChangeSize {
        let shares = self
            .changed_dimensions(offsets)
            .map(|(dimension, offset)| dimension.share(offset));
        let changed = self.changed_dimensions(offsets);
        let rules = BTreeSet::from_iter(changed.map(|(dimension, _)| &dimension.rule));
        ChangeSize {
            keys: rules.len(),
            share: (shares.sum::<f64>() * ChangeSize::WHOLE_RANGE).round() as u64,
        }
    }

    fn changed_dimensions<'a>(
        &'a self,
        offsets: &'a [i64],
    ) -> impl Iterator<Item = (&'a KeyValues, i64)> {
        self.dimensions
            .iter()
            .zip(offsets.iter().copied())
            .filter(|(_, offset)| *offset != 0)
    }
}

impl KeyValues {
    fn new(scenario: &Scenario, values: Vary) -> Self {
        let today = scenario.effective_value(&values);
        let list = scenario.schema().seat_entry(values.key());
        let rule = scenario.schema().key(values.key());
        let is_numeric = values
            .values_to_validate()
            .all(|value| value.value().is_number());
        let now = today.as_f64().filter(|_| is_numeric);
        let order = (!values.is_range()).then(|| {
            let mut order = Vec::from_iter(0..values.len());
            if now.is_some() {
                order.sort_by(|&a, &b| {
                    number_or_nan(&values.get(a)).total_cmp(&number_or_nan(&values.get(b)))
                });
                order.dedup_by_key(|index| number_or_nan(&values.get(*index)));
            } else {
                order.retain(|&index| values.get(index).value() != today);
            }
            order
        });
        let mut dimension = Self {
            rule: list.map_or(values.key(), |(list, _)| &list.name).into(),
            is_derived: scenario.value(values.key()).is_unset(),
            is_for_all_seats: rule.is_some_and(|rule| rule.list == Some(ListBy::Seat)),
            values,
            today,
            order,
            lowest: 0,
            highest: 0,
            scale: None,
        };
        dimension.highest = dimension.len();
        let Some(now) = now else { return dimension };
        dimension.lowest = -dimension.partition_point(|value| value < now);
        dimension.highest -= dimension.partition_point(|value| value <= now);
        let range = number_or_nan(&dimension.override_at_index(dimension.len() - 1))
            - number_or_nan(&dimension.override_at_index(0));
        dimension.scale = (range > 0.0).then_some((now, range));
        dimension
    }

    /// Whether the key is one seat's entry of a list.
    pub fn is_for_one_seat(&self) -> bool {
        self.rule != self.values.key()
    }

    /// How many steps lie between the key's lowest value and its highest.
    pub fn steps(&self) -> i64 {
        self.highest - self.lowest
    }

    pub fn has_offset(&self, offset: i64) -> bool {
        (self.lowest..=self.highest).contains(&offset)
    }

    /// Whether neighbouring values are alike, as numbers are and words are not.
    pub fn is_ordered(&self) -> bool {
        self.scale.is_some()
    }

    /// The override that gives the key the value `offset` steps from its current one. `offset` must
    /// not be 0.
    pub fn override_at(&self, offset: i64) -> Override {
        self.override_at_index(if offset < 0 {
            offset - self.lowest
        } else {
            self.len() - 1 - (self.highest - offset)
        })
    }

    #[cfg(feature = "report")]
    fn offset_nearest_to(&self, value: &RuleValue) -> i64 {
        match (self.scale, value.as_f64()) {
            _ if *value == self.today => 0,
            (Some((now, _)), Some(wanted)) if wanted < now => {
                self.lowest + self.partition_point(|value| value < wanted)
            }
            (Some(_), Some(wanted)) => {
                let above = self.len() - self.partition_point(|value| value <= wanted);
                self.highest - above
            }
            _ => (1..=self.highest)
                .find(|&offset| self.override_at(offset).value() == *value)
                .unwrap_or(0),
        }
    }

    fn share(&self, offset: i64) -> f64 {
        self.scale.map_or(1.0, |(now, range)| {
            (number_or_nan(&self.override_at(offset)) - now).abs() / range
        })
    }

    fn len(&self) -> i64 {
        self.order.as_ref().map_or(self.values.len(), Vec::len) as i64
    }

    fn override_at_index(&self, position: i64) -> Override {
        let position = position as usize;
        self.values.get(
            self.order
                .as_ref()
                .map_or(position, |order| order[position]),
        )
    }

    /// The index of the first of the key's sorted values for which `is_low` is false. It bisects by
    /// index, because a range may have too many values to collect into a slice.
    fn partition_point(&self, is_low: impl Fn(f64) -> bool) -> i64 {
        let mut low: i64 = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            if is_low(number_or_nan(&self.override_at_index(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

/// The indexes of the keys that `offsets` change.
pub(super) fn changed_keys(offsets: &[i64]) -> Vec<usize> {
    (0..offsets.len())
        .filter(|&key| offsets[key] != 0)
        .collect()
}

fn number_or_nan(change: &Override) -> f64 {
    change.value().as_f64().unwrap_or(f64::NAN)
}

/// Yields every combination of the keys' values lazily, from the smallest change to the largest.
pub(super) struct SmallestChangesFirst(BinaryHeap<Reverse<(ChangeSize, KeyOffsets)>>);

impl SmallestChangesFirst {
    pub fn new(space: &SearchSpace) -> Self {
        Self(BinaryHeap::from([Reverse((
            ChangeSize { keys: 0, share: 0 },
            space.zero_offsets(),
        ))]))
    }

    /// Whether any combination that is a smaller change than `ceiling` is still to come. With no
    /// `ceiling`, whether any combination is.
    pub fn has_smaller_than(&self, ceiling: Option<ChangeSize>) -> bool {
        self.0
            .peek()
            .is_some_and(|Reverse((cost, _))| ceiling.is_none_or(|ceiling| *cost < ceiling))
    }

    pub fn has_room(&self) -> bool {
        self.0.len() <= MOST_WAITING_CHANGES
    }

    /// Returns the smallest change not yet returned, and queues the combinations one step beyond
    /// it. None is queued twice, because each has just one predecessor: the same combination with
    /// its last changed key one step nearer to that key's current value. Returns `None` if none is
    /// left, or if the queue is full.
    pub fn next(&mut self, space: &SearchSpace) -> Option<KeyOffsets> {
        if !self.has_room() {
            return None;
        }
        let Reverse((_, offsets)) = self.0.pop()?;
        let last = offsets.iter().rposition(|&offset| offset != 0).unwrap_or(0);
        for (key, dimension) in space.dimensions.iter().enumerate().skip(last) {
            for step in [-1, 1].into_iter().filter(|step| step * offsets[key] >= 0) {
                let mut next = offsets.clone();
                next[key] += step;
                if dimension.has_offset(next[key]) {
                    self.0.push(Reverse((space.change_size(&next), next)));
                }
            }
        }
        Some(offsets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn space(keys: &[&str]) -> SearchSpace {
        let keys = keys
            .iter()
            .map(|text| Vary::parse_for_search(text).unwrap())
            .collect();
        SearchSpace::new(&crate::games::load("irps").unwrap(), keys)
    }

    #[test]
    fn every_combination_comes_once_and_cheapest_first() {
        let space = space(&[
            "difficulty.ace=30,20,22,24",
            "difficulty.king=10..14",
            "finish=first,round",
        ]);
        let mut stream = SmallestChangesFirst::new(&space);
        let all: Vec<KeyOffsets> = std::iter::from_fn(|| stream.next(&space)).collect();
        assert!(all.is_sorted_by_key(|offsets| space.change_size(offsets)));
        let text = |offsets: &KeyOffsets| {
            space
                .overrides(offsets)
                .iter()
                .map(Override::to_string)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            all.iter().map(text).collect::<BTreeSet<_>>().len(),
            4 * 6 * 2
        );
        assert_eq!(all.len() as f64, space.combination_count());
        // The scenario's difficulty offset makes a king's current difficulty 17, which is outside
        // 10..14, so 14 is the smallest change to that key.
        let first: Vec<String> = all[1..5].iter().flat_map(text).collect();
        assert_eq!(
            first,
            [
                "difficulty.ace=22",
                "difficulty.ace=20",
                "difficulty.ace=30",
                "difficulty.king=14"
            ]
        );
    }

    #[test]
    fn a_range_may_have_a_billion_values() {
        let space = space(&["gm.flair_chance=0..1:0.000000001"]);
        assert_eq!(
            space.overrides(&[250_000_000])[0].to_string(),
            "gm.flair_chance=0.25"
        );
        assert_eq!(space.change_size(&[250_000_000]).share(), 0.25);
    }
}
