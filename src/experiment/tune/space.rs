//! The changes that `tune` may make, and what each costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::RuleValue;
use crate::scenario::{Override, Scenario, Vary};

/// For each key, how many steps its value is from today's. An offset of 0 leaves the key alone.
pub(crate) type Offsets = Vec<i64>;

pub(crate) struct Space {
    pub dimensions: Vec<Dimension>,
}

/// One key's values, in rising order. Today's value need not be among them.
pub(crate) struct Dimension {
    pub values: Vary,
    pub today: RuleValue,
    /// The indexes of the values in that order. A range is in order already, and has none.
    order: Option<Vec<usize>>,
    /// The offset of the lowest value. It is 0 if no value is lower than today's.
    pub lowest: i64,
    /// The offset of the highest value. It is 0 if no value is higher than today's.
    pub highest: i64,
    /// Today's number and the width of the range. A key without numbers has none, and any change
    /// to it costs as much as a whole range.
    scale: Option<(f64, f64)>,
}

/// The size of a change. A designer prefers fewer keys, and then a smaller sum of their moves, each
/// as a share of its key's range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    pub keys: usize,
    /// The sum of the shares, as a whole number so that equal changes compare equal.
    share: u64,
}

impl Cost {
    /// The `share` of a move across a whole range. It tells apart the steps of a billion values.
    const WHOLE_RANGE: f64 = 1e12;

    pub fn share(self) -> f64 {
        self.share as f64 / Self::WHOLE_RANGE
    }

    /// The cost as one number that keeps the order, for weighing one saving against another.
    pub fn weight(self) -> f64 {
        self.keys as f64 + self.share() / (1.0 + self.share())
    }
}

impl Space {
    pub fn new(scenario: &Scenario, keys: Vec<Vary>) -> Self {
        Self {
            dimensions: keys
                .into_iter()
                .map(|key| Dimension::new(scenario.effective_value(&key), key))
                .collect(),
        }
    }

    pub fn unchanged(&self) -> Offsets {
        vec![0; self.dimensions.len()]
    }

    /// How many combinations there are, valid or not.
    pub fn size(&self) -> f64 {
        self.dimensions
            .iter()
            .map(|dimension| (dimension.highest - dimension.lowest + 1) as f64)
            .product()
    }

    /// The new value of each key that `offsets` change.
    pub fn overrides(&self, offsets: &[i64]) -> Vec<Override> {
        self.changed(offsets)
            .map(|(dimension, offset)| dimension.change(offset))
            .collect()
    }

    pub fn cost(&self, offsets: &[i64]) -> Cost {
        let shares = self
            .changed(offsets)
            .map(|(dimension, offset)| dimension.share(offset));
        Cost {
            keys: self.changed(offsets).count(),
            share: (shares.sum::<f64>() * Cost::WHOLE_RANGE).round() as u64,
        }
    }

    fn changed<'a>(&'a self, offsets: &'a [i64]) -> impl Iterator<Item = (&'a Dimension, i64)> {
        self.dimensions
            .iter()
            .zip(offsets.iter().copied())
            .filter(|(_, offset)| *offset != 0)
    }
}

impl Dimension {
    fn new(today: RuleValue, values: Vary) -> Self {
        let is_numeric = values.landmarks().all(|value| value.value().is_number());
        let now = today.as_f64().filter(|_| is_numeric);
        let order = (!values.is_range()).then(|| {
            let mut order = Vec::from_iter(0..values.len());
            if now.is_some() {
                order.sort_by(|&a, &b| number(&values.get(a)).total_cmp(&number(&values.get(b))));
                order.dedup_by_key(|index| number(&values.get(*index)));
            } else {
                order.retain(|&index| values.get(index).value() != today);
            }
            order
        });
        let mut dimension = Self {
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
        let range = number(&dimension.at(dimension.len() - 1)) - number(&dimension.at(0));
        dimension.scale = (range > 0.0).then_some((now, range));
        dimension
    }

    /// Whether neighbouring values are alike, as numbers are and words are not.
    pub fn is_ordered(&self) -> bool {
        self.scale.is_some()
    }

    /// Sets the key to its value at `offset`, which must not be 0.
    pub fn change(&self, offset: i64) -> Override {
        self.at(if offset < 0 {
            offset - self.lowest
        } else {
            self.len() - 1 - (self.highest - offset)
        })
    }

    fn share(&self, offset: i64) -> f64 {
        self.scale.map_or(1.0, |(now, range)| {
            (number(&self.change(offset)) - now).abs() / range
        })
    }

    fn len(&self) -> i64 {
        self.order.as_ref().map_or(self.values.len(), Vec::len) as i64
    }

    fn at(&self, position: i64) -> Override {
        let position = position as usize;
        self.values.get(
            self.order
                .as_ref()
                .map_or(position, |order| order[position]),
        )
    }

    /// The position of the first value that is not `is_low`. A range may be too long to list.
    fn partition_point(&self, is_low: impl Fn(f64) -> bool) -> i64 {
        let mut low: i64 = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            if is_low(number(&self.at(middle))) {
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

fn number(change: &Override) -> f64 {
    change.value().as_f64().unwrap_or(f64::NAN)
}

/// Every combination, cheapest first, made as it is needed.
pub(super) struct CheapestFirst(BinaryHeap<Reverse<(Cost, Offsets)>>);

impl CheapestFirst {
    pub fn new(space: &Space) -> Self {
        Self(BinaryHeap::from([Reverse((
            Cost { keys: 0, share: 0 },
            space.unchanged(),
        ))]))
    }

    /// Whether any that cost less than `ceiling` are left.
    pub fn has_below(&self, ceiling: Option<Cost>) -> bool {
        self.0
            .peek()
            .is_some_and(|Reverse((cost, _))| ceiling.is_none_or(|ceiling| *cost < ceiling))
    }

    /// Each combination comes once, since it is queued only by the one whose last changed key is a
    /// step nearer to today's value.
    pub fn next(&mut self, space: &Space) -> Option<Offsets> {
        let Reverse((_, offsets)) = self.0.pop()?;
        let last = offsets.iter().rposition(|&offset| offset != 0).unwrap_or(0);
        for (key, dimension) in space.dimensions.iter().enumerate().skip(last) {
            for step in [-1, 1].into_iter().filter(|step| step * offsets[key] >= 0) {
                let mut next = offsets.clone();
                next[key] += step;
                if (dimension.lowest..=dimension.highest).contains(&next[key]) {
                    self.0.push(Reverse((space.cost(&next), next)));
                }
            }
        }
        Some(offsets)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn space(keys: &[&str]) -> Space {
        let keys = keys
            .iter()
            .map(|text| Vary::parse_for_search(text).unwrap())
            .collect();
        Space::new(&crate::games::load("irps").unwrap(), keys)
    }

    #[test]
    fn every_combination_comes_once_and_cheapest_first() {
        let space = space(&[
            "difficulty.ace=30,20,22,24",
            "difficulty.king=10..14",
            "finish=first,round",
        ]);
        let mut stream = CheapestFirst::new(&space);
        let all: Vec<Offsets> = std::iter::from_fn(|| stream.next(&space)).collect();
        assert!(all.is_sorted_by_key(|offsets| space.cost(offsets)));
        let text = |offsets: &Offsets| {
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
        assert_eq!(all.len() as f64, space.size());
        // A king is 17 now, by way of the offset.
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
        assert_eq!(space.cost(&[250_000_000]).share(), 0.25);
    }
}
