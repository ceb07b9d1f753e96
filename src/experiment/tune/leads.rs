//! Builds a change up from *leads*: changes that somebody already has a reason to try, such as the
//! fixes of a report. What is built so is short, and each of its parts can be explained.

use super::search::TuneSearch;
use super::space::KeyOffsets;
use crate::error::Result;

// We chose these by trying them on the reports of the built-in games.
/// No lead is added once this percentage of the search's budget is spent.
const LEADS_UNTIL_BUDGET_PERCENT: u64 = 35;
/// A change is built from at most this many leads.
const MOST_LEADS: usize = 6;
/// How many of the best changes so far are each tried with every further lead.
const CHANGES_BUILT_ON: usize = 3;
/// A new change plays the games of a check divided by the first of these. The best few then play
/// those divided by the second.
const GAMES_DIVISORS: [u64; 2] = [32, 8];

impl TuneSearch<'_> {
    /// Adds one of `leads` after another, until the goals are met or no lead brings them nearer.
    pub fn build_on_leads(&mut self, leads: &[KeyOffsets]) -> Result<()> {
        let limit = self.percent_of_budget(LEADS_UNTIL_BUDGET_PERCENT);
        let [few, more] = GAMES_DIVISORS.map(|divisor| self.tune.games / divisor);
        let mut best = vec![0];
        for _ in 0..MOST_LEADS {
            let mut built = Vec::new();
            for &index in &best {
                let base = &self.candidates[index].offsets;
                built.extend(leads.iter().map(|lead| with_lead(base, lead)));
            }
            built.sort();
            built.dedup();
            built.retain(|offsets| !self.has_played(offsets));
            let played = self.play_all(&built, few, limit)?;

            let mut field = self.by_score(played.into_iter().flatten().collect());
            field.truncate(2 * CHANGES_BUILT_ON);
            let is_affordable = self.play_up_to(&field, more, limit)?;
            field = self.by_score(field);
            field.truncate(CHANGES_BUILT_ON);
            for &index in &field {
                self.settle(index, limit)?;
            }
            let strain = |index: usize| self.candidates[index].strain;
            let has_gained = field.iter().any(|&new| strain(new) < strain(best[0]));
            if !(is_affordable && has_gained) || self.smallest_passing_change().is_some() {
                break;
            }
            best = field;
        }
        Ok(())
    }
}

/// `base`, with each key that `lead` changes set as the lead has it.
fn with_lead(base: &[i64], lead: &[i64]) -> KeyOffsets {
    let pairs = base.iter().zip(lead);
    pairs
        .map(|(&old, &new)| if new == 0 { old } else { new })
        .collect()
}
