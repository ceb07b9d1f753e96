//! How a kernel hands the features of 64 games to a program.

use std::sync::Arc;

use fearless_simd::Simd;

use crate::script::{Input, Vocabulary};
use crate::vector::{ByteTable, Bytes, Mask, Shorts};

/// How one input is kept under one table's rules.
#[derive(Clone)]
pub(crate) enum Form {
    /// A byte that is an index into `values`. If the list `is_partial`, a higher one stands for
    /// some other number.
    Coded {
        values: Arc<[f64]>,
        is_partial: bool,
    },
    /// Sixteen bits that count in `unit`s, up to `most`. They are off by `error` units at most.
    Scaled { unit: f64, most: u16, error: f64 },
    /// Read game by game.
    Float,
}

impl Form {
    /// A code for each of `values`, if they are few enough.
    pub fn one_of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Arc<[f64]> = values.into_iter().take(ByteTable::MOST + 1).collect();
        if values.len() <= ByteTable::MOST {
            Self::Coded {
                values,
                is_partial: false,
            }
        } else {
            Self::Float
        }
    }

    /// Whole numbers, coded by how far they are above the lowest.
    pub fn whole(range: std::ops::RangeInclusive<i32>) -> Self {
        Self::one_of(range.map(f64::from))
    }

    /// Whole numbers from 0 to `most`, in sixteen bits if they fit.
    pub fn count(most: u32) -> Self {
        u16::try_from(most).map_or(Self::Float, |most| Self::Scaled {
            unit: 1.0,
            most,
            error: 0.0,
        })
    }
}

pub(crate) struct Forms {
    pub vocabulary: Arc<Vocabulary>,
    /// In the order of the vocabulary.
    pub features: Vec<Form>,
    pub max_rounds: u32,
}

impl Forms {
    pub(super) fn of(&self, input: Input) -> Form {
        match input {
            Input::Feature(feature) => self.features[feature].clone(),
            Input::Random(_) | Input::Temper => Form::Scaled {
                unit: 1.0 / 65536.0,
                most: u16::MAX,
                error: 1.0,
            },
            // Binding and searching leave `round` as the only common feature.
            Input::Common(_) => Form::count(self.max_rounds),
        }
    }
}

/// Reads each input in its [`Form`]. What it gives for a game that is not asked, or not offered the
/// option, is ignored.
pub(crate) trait Reader<S: Simd> {
    fn coded(&self, feature: usize, option: usize) -> Bytes<S>;

    fn scaled(&self, input: Input, option: usize, games: Mask<S>) -> Shorts<S>;

    /// One game's value of an input that is a float, or that its form does not always hold exactly.
    fn exact(&self, input: Input, option: usize, slot: usize) -> f64;
}
