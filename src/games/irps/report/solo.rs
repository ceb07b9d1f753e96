//! Compares the number of turns that a lone player needs, as the exact solver computes it, with the
//! number in simulated games.

use crate::games::irps::board::LANES;
use crate::games::irps::rules::Rules;
use crate::games::irps::state::IrpsState;
use crate::games::irps::tables::Tables;
use crate::model::{ROUNDS, UNFINISHED};
use crate::random::GameId;
use crate::report::prelude::*;

/// The comparison of exact and simulated turns uses at most this many deals, because each must be
/// solved exactly. A larger sample plays each deal more often.
const MAX_SOLVED_DEALS: u64 = 400;

pub(super) struct LoneTurns {
    exact: Vec<ExactTurns>,
    /// The mean number of turns that a simulated lone player takes from the best starting lane.
    /// This is `None` if a lone player may never finish.
    simulated: Option<Estimate>,
}

/// The turns that a lone player expects to need in one deal.
struct ExactTurns {
    from_best_lane: f64,
    from_worst_lane: f64,
    going_straight: f64,
}

/// The turns that a lone player took in all the games of one deal.
#[derive(Clone, Default)]
struct PlayedTurns {
    total: u64,
    has_unfinished: bool,
}

impl LoneTurns {
    /// Computes a lone player's expected turns exactly for some deals, and also simulates those
    /// deals. Returns `None` if the rules do not allow a lone player.
    pub fn measure(lab: &Lab, survey: &Survey) -> Result<Option<Self>> {
        // The exact solver does not model the rule `opening_dice`, so the simulation turns it off
        // too.
        let table = with_rules_if_allowed(
            &survey.table_all_playing("planner")?,
            [("teams", "none"), ("opening_dice", "0")],
        );
        let Some(table) = table.and_then(|table| with_player_count(&table, 1)) else {
            return Ok(None);
        };
        let games = lab.games_at(&table, SampleSize::Full)?;
        let deals = (games.isqrt() * 4)
            .min(games / 2)
            .clamp(1, MAX_SOLVED_DEALS);
        let repeats = (games / deals).max(2);
        let played = lab.runner.repeat_deals(
            &table,
            [deals, repeats],
            |turns: &mut PlayedTurns, _, rows, row| {
                turns.total += u64::from(rows.get(ROUNDS, row));
                turns.has_unfinished |= rows.get(UNFINISHED, row) > 0;
            },
        )?;
        let tables = Tables::new(Rules::new(
            &table.resolve()?.table.rules,
            1,
            &mut Vec::new(),
        )?);
        let exact = lab.runner.each(deals as usize, |deal| {
            solve(&tables, table.seed, deal as u64)
        });
        let mut lone = Self {
            exact,
            simulated: None,
        };
        let exact_mean = lone.mean(|turns| turns.from_best_lane);
        if exact_mean.is_finite() && !played.iter().any(|turns| turns.has_unfinished) {
            // Simulated and exact turns differ only through the dice, so the confidence interval is
            // computed from their difference in each deal.
            let pairs = played.iter().zip(&lone.exact);
            let errors = pairs
                .map(|(played, exact)| played.total as f64 / repeats as f64 - exact.from_best_lane);
            lone.simulated = Some(mean_of(errors).rescaled(1.0, exact_mean));
        }
        Ok(Some(lone))
    }

    pub fn write(&self, draft: &mut Draft) {
        let Some(simulated) = self.simulated else {
            return draft.text(
                "A lone player does not always finish, so exact turns cannot be set beside \
                 simulated ones.",
            );
        };
        let columns = vec![
            Column::plain("play", "a lone player who"),
            Column::exact("exact", "exact", Unit::Number),
            Column::number("simulated", "simulated"),
        ];
        let best = self.mean(|turns| turns.from_best_lane);
        let worst = self.mean(|turns| turns.from_worst_lane);
        let straight = self.mean(|turns| turns.going_straight);
        let rows = [
            vec![
                "starts in the best lane and plays perfectly".into(),
                best.into(),
                simulated.into(),
            ],
            vec![
                "starts in the worst lane and plays perfectly".into(),
                worst.into(),
                Cell::Empty,
            ],
            vec![
                "starts in the best lane for going straight, and does".into(),
                straight.into(),
                Cell::Empty,
            ],
        ];
        let title = format!(
            "Turns to finish, on average over the first {}",
            counted(self.exact.len() as u64, "deal")
        );
        draft.table(Table::new("alone", title, columns).with_rows(rows));
    }

    fn mean(&self, turns: fn(&ExactTurns) -> f64) -> f64 {
        self.exact.iter().map(turns).sum::<f64>() / self.exact.len() as f64
    }
}

fn solve(tables: &Tables, seed: u64, deal: u64) -> ExactTurns {
    let dealt = IrpsState::new(
        tables,
        GameId {
            seed,
            deal,
            game: deal,
        },
    );
    let solution = dealt.solve(0);
    let by_lane = (0..LANES).map(|lane| solution.turns(dealt.start_card(0, lane)));
    ExactTurns {
        from_best_lane: by_lane.clone().fold(f64::INFINITY, f64::min),
        from_worst_lane: by_lane.fold(0.0, f64::max),
        going_straight: (0..LANES)
            .map(|lane| dealt.straight_turns(0, lane))
            .fold(f64::INFINITY, f64::min),
    }
}
