//! The track: what a roll does, what being caught does, and the exact chance to pass.

use crate::games::prelude::*;

const LIMIT_KEYS: [&str; 3] = ["odds.base", "odds.better", "odds.best"];

#[derive(Debug, Clone)]
pub(super) struct Track {
    pub squares: u32,
    pub triple: u32,
    pub double: u32,
    /// By square, from the first.
    stretches: Vec<Stretch>,
    pub lives: u32,
    pub escape_cost: u32,
    pub knock_back: u32,
    /// The highest threshold: more points than this buy no better odds.
    pub top_points: u32,
    /// More points than this cannot be held, or change nothing.
    pub useful_points: u32,
    /// By lives, by points up to `useful_points`, then by square from 0 up to three past the end.
    pass_chances: Vec<f64>,
}

/// The odds of a roll from one square.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stretch {
    /// The highest roll that succeeds at the base, better and best odds.
    pub limits: [u32; 3],
    /// The points that the better and the best odds take.
    pub thresholds: [u32; 2],
}

/// What a player has that can save it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Means {
    pub lives: u32,
    pub points: u32,
}

impl Track {
    /// No player will hold more than `most_points`.
    pub fn new(keys: &RuleValues, most_points: u32) -> Result<Self> {
        check_order(keys)?;
        let (squares, escape_cost) = (keys.integer("squares"), keys.integer("escape_cost"));
        let tiers = if keys.integer::<u32>("tier4.from") <= squares {
            4
        } else {
            3
        };
        let top_points = (1..=tiers)
            .map(|tier| keys.integer(&format!("tier{tier}.best")))
            .max()
            .unwrap_or(0);
        let mut track = Self {
            squares,
            triple: keys.integer("odds.triple"),
            double: keys.integer("odds.double"),
            stretches: stretches(keys),
            lives: keys.integer("lives"),
            escape_cost,
            knock_back: keys.integer("knock_back"),
            top_points,
            useful_points: if escape_cost > 0 {
                most_points.max(top_points)
            } else {
                top_points
            },
            pass_chances: Vec::new(),
        };
        // Being caught leads only to means that come earlier in this order.
        for lives in 1..=track.lives {
            for points in 0..=track.useful_points {
                track
                    .pass_chances
                    .extend(track.solve(Means { lives, points }));
            }
        }
        Ok(track)
    }

    /// A square off the track has the odds of the nearest on it.
    #[inline(always)]
    pub fn stretch(&self, square: u32) -> &Stretch {
        &self.stretches[square.clamp(1, self.squares) as usize - 1]
    }

    /// The highest roll that succeeds.
    #[inline(always)]
    pub fn limit(&self, square: u32, points: u32) -> u32 {
        let Stretch {
            limits,
            thresholds: [better, best],
        } = self.stretch(square);
        limits[usize::from(points >= *better) + usize::from(points >= *best)]
    }

    /// The squares that a roll of 1 to 100 moves, if it succeeds.
    #[inline(always)]
    pub fn stride(&self, roll: u32) -> u32 {
        1 + u32::from(roll <= self.double) + u32::from(roll <= self.triple)
    }

    /// What a player who is caught has left; `None` if it is eaten.
    #[inline(always)]
    pub fn after_a_catch(&self, means @ Means { lives, points }: Means) -> Option<Means> {
        if lives > 1 {
            Some(Means {
                lives: lives - 1,
                ..means
            })
        } else {
            (1..=points).contains(&self.escape_cost).then(|| Means {
                points: points - self.escape_cost,
                ..means
            })
        }
    }

    /// Where a token goes after a failed roll that is survived.
    #[inline(always)]
    pub fn knocked_back(&self, square: u32) -> u32 {
        square.saturating_sub(self.knock_back).max(1)
    }

    /// What a player starts with, if it has these points.
    pub fn with_full_lives(&self, points: u32) -> Means {
        Means {
            lives: self.lives,
            points,
        }
    }

    /// The chance that a roll fails.
    #[inline(always)]
    pub fn death_chance(&self, square: u32, points: u32) -> f64 {
        f64::from(100 - self.limit(square, points)) / 100.0
    }

    /// The chances of moving 1, 2 and 3 squares.
    pub fn move_chances(&self, square: u32, points: u32) -> [f64; 3] {
        [
            self.limit(square, points) - self.double,
            self.double - self.triple,
            self.triple,
        ]
        .map(|rolls| f64::from(rolls) / 100.0)
    }

    pub fn points_to_safer(&self, square: u32, points: u32) -> u32 {
        let (thresholds, limit) = (self.stretch(square).thresholds, self.limit(square, points));
        let safer = thresholds
            .into_iter()
            .find(|&needed| self.limit(square, needed) > limit);
        safer.map_or(0, |needed| needed - points)
    }

    #[inline(always)]
    pub fn pass_chance(&self, square: u32, Means { lives, points }: Means) -> f64 {
        let row = (lives - 1) * (self.useful_points + 1) + points.min(self.useful_points);
        self.pass_chances[(row * (self.squares + 4) + square) as usize]
    }

    /// The highest chance that a roll fails, in per cent.
    pub fn worst_risk(&self) -> u32 {
        self.stretches
            .iter()
            .map(|stretch| 100 - stretch.limits[0])
            .max()
            .unwrap_or(0)
    }

    fn solve(&self, means: Means) -> Vec<f64> {
        let (mut chances, survivor) = (
            vec![1.0; self.squares as usize + 4],
            self.after_a_catch(means),
        );
        for square in (1..=self.squares).rev() {
            let ahead = &chances[square as usize + 1..];
            let moving: f64 = self
                .move_chances(square, means.points)
                .iter()
                .zip(ahead)
                .map(|(a, b)| a * b)
                .sum();
            let when_caught = survivor.map_or(0.0, |left| {
                self.pass_chance(self.knocked_back(square), left)
            });
            chances[square as usize] =
                (moving + self.death_chance(square, means.points) * when_caught).min(1.0);
        }
        chances
    }
}

/// By square, from the first. Any lists must fit the track.
pub(super) fn stretches(keys: &RuleValues) -> Vec<Stretch> {
    let of_tier = |tier: usize, part: &str| keys.integer::<u32>(&format!("tier{tier}.{part}"));
    let (squares, starts) = (
        keys.integer("squares"),
        [2, 3, 4].map(|tier| of_tier(tier, "from")),
    );
    let limits = LIMIT_KEYS.map(|key| keys.numbers_or_repeated(key, squares));
    let thresholds = [1, 2, 3, 4].map(|tier| ["better", "best"].map(|odds| of_tier(tier, odds)));
    let stretch = |index: usize| Stretch {
        limits: limits.each_ref().map(|limits| limits[index] as u32),
        thresholds: thresholds[starts
            .iter()
            .filter(|&&start| start as usize <= index + 1)
            .count()],
    };
    (0..squares).map(stretch).collect()
}

fn check_order(keys: &RuleValues) -> Result<()> {
    let squares: usize = keys.integer("squares");
    let is_list = |key: &str| keys.value(key).is_list();
    for key in LIMIT_KEYS {
        if let Some(list) = keys.value(key).as_list()
            && list.len() != squares
        {
            let message = format!(
                "`{key}` needs one entry for each of the {squares} squares, but it has {}",
                list.len()
            );
            return Err(keys.error_about_keys(&[key], message));
        }
    }
    let rising: [&[&str]; 6] = [
        &[
            "odds.triple",
            "odds.double",
            "odds.base",
            "odds.better",
            "odds.best",
        ],
        &["tier1.better", "tier1.best"],
        &["tier2.better", "tier2.best"],
        &["tier3.better", "tier3.best"],
        &["tier4.better", "tier4.best"],
        &["tier2.from", "tier3.from", "tier4.from"],
    ];
    for pair in rising.iter().flat_map(|names| names.windows(2)) {
        let by_square = keys
            .numbers_or_repeated(pair[0], squares)
            .into_iter()
            .zip(keys.numbers_or_repeated(pair[1], squares));
        if let Some((square, (low, high))) = (1..)
            .zip(by_square)
            .find(|(_, (low, high)): &(u32, _)| low > high)
        {
            let place = if pair.iter().any(|key| is_list(key)) {
                format!(" on square {square}")
            } else {
                String::new()
            };
            return Err(keys.error_about_keys(
                pair,
                format!(
                    "`{}` ({low}) must not exceed `{}` ({high}){place}",
                    pair[0], pair[1]
                ),
            ));
        }
    }
    Ok(())
}
