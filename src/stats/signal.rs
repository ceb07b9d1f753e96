//! Formulas over the columns of a game's row (`Signal`), and ratios of their totals (`Ratio`).
//! Metrics are defined in these terms.

use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use super::rows::{Rows, Wide};

/// A formula that gives a number for each game: a weighted sum of products of the columns of the
/// game's row. The number is whole and not negative, unless the formula reads a [wide](Wide) one.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signal {
    pub(super) terms: Vec<Term>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub factors: Vec<Factor>,
    pub weight: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Factor {
    /// Which game of the deal the column is read from. A deal has one game for each seating of each
    /// table in the design.
    pub game: usize,
    pub column: usize,
    pub reading: ColumnTransform,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ColumnTransform {
    /// Reads the column's value, or this cap if the value is larger.
    Capped(u32),
    /// Reads 1 if the column's value is within these two bounds, both included, and otherwise 0.
    Between(u32, u32),
    /// Reads the number that this column and the next hold together.
    Wide(Wide),
}

impl Factor {
    pub fn is_wide(&self) -> bool {
        matches!(self.reading, ColumnTransform::Wide(_))
    }

    #[inline]
    pub fn value(&self, rows: &Rows, row: usize) -> f64 {
        let value = rows.get(self.column, row);
        match self.reading {
            ColumnTransform::Capped(cap) => value.min(cap).into(),
            ColumnTransform::Between(low, high) => (low..=high).contains(&value).into(),
            ColumnTransform::Wide(wide) => rows.get_wide(self.column, row, wide),
        }
    }
}

impl Signal {
    pub fn constant(value: usize) -> Self {
        Self::term(Vec::new(), value as i32).simplified()
    }

    pub fn column(column: usize) -> Self {
        Self::capped(column, u32::MAX)
    }

    pub fn capped(column: usize, cap: u32) -> Self {
        Self::read(column, ColumnTransform::Capped(cap))
    }

    /// The wide number that starts at `column`.
    pub fn wide(column: usize, wide: Wide) -> Self {
        Self::read(column, ColumnTransform::Wide(wide))
    }

    pub(super) fn is_wide(&self) -> bool {
        let mut factors = self.terms.iter().flat_map(|term| &term.factors);
        factors.any(Factor::is_wide)
    }

    /// 1 if `column` holds `value`, else 0.
    pub fn column_equals(column: usize, value: u32) -> Self {
        Self::read(column, ColumnTransform::Between(value, value))
    }

    fn read(column: usize, reading: ColumnTransform) -> Self {
        Self::term(
            vec![Factor {
                game: 0,
                column,
                reading,
            }],
            1,
        )
    }

    fn term(factors: Vec<Factor>, weight: i32) -> Self {
        Self {
            terms: vec![Term { factors, weight }],
        }
    }

    /// A copy of this formula that reads its columns from a later game of the deal: game `g +
    /// games` in place of game `g`.
    pub fn shifted_by_games(&self, games: usize) -> Self {
        let mut shifted = self.clone();
        for factor in shifted.terms.iter_mut().flat_map(|term| &mut term.factors) {
            factor.game += games;
        }
        shifted
    }

    /// The signal's value, if it is the same in every game.
    pub fn as_constant(&self) -> Option<u32> {
        self.terms
            .iter()
            .map(|term| term.factors.is_empty().then_some(term.weight as u32))
            .sum()
    }

    /// Evaluates the formula on one game's row. The formula must not refer to other games of the
    /// deal, or read a float.
    pub fn value(&self, rows: &Rows, row: usize) -> i64 {
        let mut sum = 0;
        for term in &self.terms {
            let mut product = i64::from(term.weight);
            for factor in &term.factors {
                product *= factor.value(rows, row) as i64;
            }
            sum += product;
        }
        sum
    }

    /// Whether the signal is only ever 0 or 1, and so equal to its own square.
    pub(super) fn is_indicator(&self) -> bool {
        let is_truth = |factor: &Factor| {
            matches!(
                factor.reading,
                ColumnTransform::Between(..) | ColumnTransform::Capped(1)
            )
        };
        matches!(&self.terms[..], [Term { factors, weight: 1 }] if factors.iter().all(is_truth))
    }

    /// Sorts the terms and combines like terms, so that equivalent formulas compare equal and a
    /// tally sums them only once.
    fn simplified(mut self) -> Self {
        for term in &mut self.terms {
            term.factors.sort();
        }
        self.terms.sort();
        self.terms.dedup_by(|next, kept| {
            let is_same = next.factors == kept.factors;
            kept.weight += if is_same { next.weight } else { 0 };
            is_same
        });
        self.terms.retain(|term| term.weight != 0);
        self
    }
}

impl Add for Signal {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        [self, other].into_iter().sum()
    }
}

impl Sub for Signal {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * Self::term(Vec::new(), -1)
    }
}

impl Mul for Signal {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut terms = Vec::new();
        for a in &self.terms {
            for b in &other.terms {
                terms.push(Term {
                    factors: [&a.factors[..], &b.factors].concat(),
                    weight: a.weight * b.weight,
                });
            }
        }
        Self { terms }.simplified()
    }
}

impl Sum for Signal {
    fn sum<I: Iterator<Item = Self>>(signals: I) -> Self {
        Self {
            terms: signals.flat_map(|signal| signal.terms).collect(),
        }
        .simplified()
    }
}

/// One total over all games divided by another: wins per player, duels per game.
#[derive(Debug, Clone)]
pub(crate) struct Ratio {
    pub count: Signal,
    pub per: Signal,
}

impl Ratio {
    pub fn new(count: Signal, per: Signal) -> Self {
        Self { count, per }
    }

    pub fn per_game(count: Signal) -> Self {
        Self::new(count, Signal::constant(1))
    }

    /// The mean of `signal(seat)` over these seats.
    pub fn per_player(
        seats: impl IntoIterator<Item = usize>,
        signal: impl Fn(usize) -> Signal,
    ) -> Self {
        let signals: Vec<Signal> = seats.into_iter().map(signal).collect();
        let per = Signal::constant(signals.len());
        Self::new(signals.into_iter().sum(), per)
    }

    /// One ratio whose numerator is the sum of the numerators of `ratios`, and whose denominator is
    /// the sum of their denominators.
    pub fn pooled(ratios: &[Self]) -> Self {
        Self {
            count: ratios.iter().map(|ratio| ratio.count.clone()).sum(),
            per: ratios.iter().map(|ratio| ratio.per.clone()).sum(),
        }
    }

    /// A copy of this ratio that reads its columns from a later game of the deal: game `g + games`
    /// in place of game `g`.
    pub fn shifted_by_games(&self, games: usize) -> Self {
        Self {
            count: self.count.shifted_by_games(games),
            per: self.per.shifted_by_games(games),
        }
    }
}

/// Describes a game worth replaying, such as the longest: the earliest game in which the formula
/// `signal` is highest (and not 0), or is lowest if `lowest` is set.
#[derive(Debug, Clone)]
pub(crate) struct ExampleGameQuery {
    pub name: &'static str,
    pub signal: Signal,
    pub lowest: bool,
}
