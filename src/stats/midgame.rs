//! The values of some features at the end of one round, for the players who are still playing then.

/// A snapshot of the players' features (the values that strategies can read) at the end of one
/// round of each game. An engine fills it in if the [`Rows`](super::Rows) that it writes have one.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Midgame {
    pub round: u32,
    /// The features to record, as indexes into the game's list of the values that strategies can
    /// read.
    pub features: Vec<usize>,
    seats: usize,
    /// For each game, a bit mask of the seats that are still playing at the end of `round`.
    playing: Vec<u8>,
    /// The features' values, ordered by row, then by seat, then by feature.
    values: Vec<f64>,
}

impl Midgame {
    pub fn new(round: u32, features: Vec<usize>, seats: usize) -> Self {
        Self {
            round,
            features,
            seats,
            ..Self::default()
        }
    }

    /// Clears the snapshot and sizes it for `len` games, with no seat yet marked as still playing.
    pub(super) fn resize(&mut self, len: usize) {
        self.playing = vec![0; len];
        self.values = vec![0.0; len * self.seats * self.features.len()];
    }

    /// Marks `seat` as still playing in the game of `row`, and stores `read(feature)` for each of
    /// the features to record.
    pub fn record(&mut self, row: usize, seat: usize, read: impl Fn(usize) -> f64) {
        let first = (row * self.seats + seat) * self.features.len();
        self.playing[row] |= 1 << seat;
        for (value, &feature) in self.values[first..].iter_mut().zip(&self.features) {
            *value = read(feature);
        }
    }

    pub fn is_playing(&self, row: usize, seat: usize) -> bool {
        self.playing[row] >> seat & 1 == 1
    }

    /// The recorded value of `feature` for one seat of one game. Panics if `feature` is not in
    /// `self.features`.
    pub fn get(&self, row: usize, seat: usize, feature: usize) -> f64 {
        let place = self
            .features
            .iter()
            .position(|&own| own == feature)
            .expect("the feature was asked for");
        self.values[(row * self.seats + seat) * self.features.len() + place]
    }
}
