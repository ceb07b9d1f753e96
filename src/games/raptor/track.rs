//! The track: what a roll does, and the exact chance to pass.

use crate::games::prelude::*;

#[derive(Debug, Clone)]
pub(super) struct Track {
    pub squares: u32,
    pub triple: u32,
    pub double: u32,
    /// The base, better and best limits.
    limits: [u32; 3],
    tiers: [Tier; 3],
    /// The highest threshold: more points than this change nothing.
    pub top_points: u32,
    /// By points up to `top_points`, then by square from 0 up to three past the end.
    pass_chances: Vec<f64>,
}

#[derive(Debug, Clone, Copy)]
struct Tier {
    from: u32,
    better: u32,
    best: u32,
}

impl Track {
    pub fn new(keys: &RuleValues) -> Result<Self> {
        let rising: [&[&str]; 5] = [
            &["odds.triple", "odds.double", "odds.base", "odds.better", "odds.best"],
            &["tier1.better", "tier1.best"],
            &["tier2.better", "tier2.best"],
            &["tier3.better", "tier3.best"],
            &["tier2.from", "tier3.from"],
        ];
        for pair in rising.iter().flat_map(|names| names.windows(2)) {
            let (low, high): (u32, u32) = (keys.integer(pair[0]), keys.integer(pair[1]));
            if low > high {
                let message = format!("`{}` ({low}) must not exceed `{}` ({high})", pair[0], pair[1]);
                return Err(keys.conflict(pair, message));
            }
        }
        let tiers = [1, 2, 3].map(|tier| Tier {
            from: if tier == 1 { 1 } else { keys.integer(&format!("tier{tier}.from")) },
            better: keys.integer(&format!("tier{tier}.better")),
            best: keys.integer(&format!("tier{tier}.best")),
        });
        let mut track = Self {
            squares: keys.integer("squares"),
            triple: keys.integer("odds.triple"),
            double: keys.integer("odds.double"),
            limits: ["odds.base", "odds.better", "odds.best"].map(|key| keys.integer(key)),
            tiers,
            top_points: tiers.iter().map(|tier| tier.best).max().unwrap_or(0),
            pass_chances: Vec::new(),
        };
        track.pass_chances = (0..=track.top_points).flat_map(|points| track.solve(points)).collect();
        Ok(track)
    }

    #[inline(always)]
    fn tier(&self, square: u32) -> &Tier {
        &self.tiers[usize::from(square >= self.tiers[1].from) + usize::from(square >= self.tiers[2].from)]
    }

    /// The highest roll that survives.
    #[inline(always)]
    pub fn limit(&self, square: u32, points: u32) -> u32 {
        let tier = self.tier(square);
        self.limits[usize::from(points >= tier.better) + usize::from(points >= tier.best)]
    }

    /// The squares that a roll of 1 to 100 moves, if it survives.
    #[inline(always)]
    pub fn stride(&self, roll: u32) -> u32 {
        1 + u32::from(roll <= self.double) + u32::from(roll <= self.triple)
    }

    #[inline(always)]
    pub fn death_chance(&self, square: u32, points: u32) -> f64 {
        f64::from(100 - self.limit(square, points)) / 100.0
    }

    /// The chances of moving 1, 2 and 3 squares.
    pub fn move_chances(&self, square: u32, points: u32) -> [f64; 3] {
        [self.limit(square, points) - self.double, self.double - self.triple, self.triple]
            .map(|rolls| f64::from(rolls) / 100.0)
    }

    pub fn points_to_safer(&self, square: u32, points: u32) -> u32 {
        let (tier, limit) = (self.tier(square), self.limit(square, points));
        let safer = [tier.better, tier.best].into_iter().find(|&needed| self.limit(square, needed) > limit);
        safer.map_or(0, |needed| needed - points)
    }

    #[inline(always)]
    pub fn pass_chance(&self, square: u32, points: u32) -> f64 {
        self.pass_chances[(points.min(self.top_points) * (self.squares + 4) + square) as usize]
    }

    /// The highest chance of being eaten, in per cent.
    pub fn worst_risk(&self) -> u32 {
        100 - self.limits[0]
    }

    fn solve(&self, points: u32) -> Vec<f64> {
        let mut chances = vec![1.0; self.squares as usize + 4];
        for square in (1..=self.squares).rev() {
            let ahead = &chances[square as usize + 1..];
            chances[square as usize] = self.move_chances(square, points).iter().zip(ahead).map(|(a, b)| a * b).sum();
        }
        chances
    }
}
