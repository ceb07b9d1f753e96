//! Strips the leader of a large space, which has wandered far, of the changes that it does not
//! need.

use super::search::TuneSearch;
use super::space::{KeyOffsets, changed_keys};
use crate::error::Result;
use crate::stats::Verdict;

/// Changes are taken back until this percentage of the search's budget is spent.
const TAKE_BACK_UNTIL_BUDGET_PERCENT: u64 = 97;
/// Until this percentage of it is spent, the search also tries to do without a change that is
/// needed, by moving the leader's other keys.
const MAKE_UP_UNTIL_BUDGET_PERCENT: u64 = 70;
/// To rank the changes, the leader plays the games of the final check divided by this without each.
const RANKING_GAMES_DIVISOR: u64 = 8;

impl TuneSearch<'_> {
    /// Takes the leader's changes back one by one, the least needed first, for as long as the goals
    /// still hold.
    pub fn take_changes_back(&mut self) -> Result<()> {
        let limit = self.percent_of_budget(TAKE_BACK_UNTIL_BUDGET_PERCENT);
        while let Some(leader) = self.smallest_passing_change() {
            let mut kept = self.candidates[leader].offsets.clone();
            let keys = self.keys_by_need(&kept, limit)?;
            for &key in &keys {
                let simpler = without(&kept, key);
                if self.meets_goals(&simpler, limit)? {
                    kept = simpler;
                }
            }
            for &key in &keys {
                if self.smallest_passing_change() == Some(leader) {
                    self.make_up_for(without(&kept, key))?;
                }
            }
            if self.smallest_passing_change() == Some(leader) {
                break;
            }
        }
        Ok(())
    }

    /// The keys that `offsets` change, starting with the one whose return to its old value hurts
    /// least. A key that the rules do not let return alone comes last.
    fn keys_by_need(&mut self, offsets: &KeyOffsets, limit: u64) -> Result<Vec<usize>> {
        let keys = changed_keys(offsets);
        let simpler = Vec::from_iter(keys.iter().map(|&key| without(offsets, key)));
        let games = self.tune.games / RANKING_GAMES_DIVISOR;
        let mut ranked = Vec::new();
        for (key, index) in keys.into_iter().zip(self.play_all(&simpler, games, limit)?) {
            let strain = index.map_or(f64::INFINITY, |index| self.candidates[index].strain);
            ranked.push((key, strain));
        }
        ranked.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        Ok(ranked.into_iter().map(|(key, _)| key).collect())
    }

    fn meets_goals(&mut self, offsets: &KeyOffsets, limit: u64) -> Result<bool> {
        let Some(index) = self.add_candidates(std::slice::from_ref(offsets))?[0] else {
            return Ok(false);
        };
        self.settle(index, limit)?;
        Ok(self.candidates[index].verdict == Verdict::Met)
    }

    /// Tries to meet the goals from `offsets`, by moving only the keys that they change already.
    fn make_up_for(&mut self, offsets: KeyOffsets) -> Result<()> {
        let keys = changed_keys(&offsets);
        match self.add_candidates(&[offsets])?[0] {
            Some(centre) if self.candidates[centre].is_in_play() => self.refine(
                centre,
                &keys,
                self.percent_of_budget(MAKE_UP_UNTIL_BUDGET_PERCENT),
            ),
            _ => Ok(()),
        }
    }
}

fn without(offsets: &KeyOffsets, key: usize) -> KeyOffsets {
    let mut simpler = offsets.clone();
    simpler[key] = 0;
    simpler
}
