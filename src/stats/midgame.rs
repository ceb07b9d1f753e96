//! The values of some features at the end of one round, for the players who are still playing then.

/// If the [`Rows`](super::Rows) that an engine writes have a `Midgame`, the engine fills it in.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Midgame {
    pub round: u32,
    /// Indexes into the game's features.
    pub features: Vec<usize>,
    seats: usize,
    /// For each row, the seats that are still playing, as bits.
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

    /// Makes room for `len` games, in which nobody is playing yet.
    pub(super) fn resize(&mut self, len: usize) {
        self.playing = vec![0; len];
        self.values = vec![0.0; len * self.seats * self.features.len()];
    }

    /// Notes that `seat` is still playing, and what each feature reads for it.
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

    /// Panics on a feature that was not asked for.
    pub fn get(&self, row: usize, seat: usize, feature: usize) -> f64 {
        let place = self
            .features
            .iter()
            .position(|&own| own == feature)
            .expect("the feature was asked for");
        self.values[(row * self.seats + seat) * self.features.len() + place]
    }
}
