//! The chapter on who wins: by seat among rivals, and by size of table where all win together.

use super::checks::SHARED_WINS;
use crate::report::prelude::*;

pub(super) struct Seats {
    /// For casual and then for strong players, a table of each size that the rules allow.
    by_size: Vec<Vec<PlayedTable>>,
}

impl Chapter for Seats {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut kinds = vec![&survey.strong];
        let mut fewest = 2;
        if !survey.has_rivals() {
            kinds.insert(0, &survey.casual);
            fewest = 1;
        }
        let mut by_size = Vec::new();
        for kind in kinds {
            let tables: &mut Vec<PlayedTable> = by_size.push_mut(Vec::new());
            for players in fewest..=MAX_PLAYERS {
                let table = with_player_count(&kind.table, players);
                tables.extend(lab.play_variation_if_allowed(kind, table)?);
            }
        }
        Ok(Self { by_size })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let has_sizes = self.by_size[0].len() > 1;
        let proviso = format!(
            "At other sizes the players keep what they learned at a table of {}.",
            survey.players()
        );
        if survey.has_rivals() {
            draft.topic_chart(
                "seats",
                seats_chart(&survey.results_by_role_for_check("seats")),
            );
            if has_sizes {
                draft.text(format!("The next chart is of strong players. {proviso}"));
                draft.chart(seats_by_size_chart(&self.by_size[0]));
            }
            return survey
                .heading("seats", "The order matters", "The order hardly matters")
                .unwrap_or_default();
        }
        if has_sizes {
            draft.text(proviso);
            draft.chart(self.wins_by_size_chart());
        }
        let who = if survey.players() == 1 {
            "One plays alone"
        } else {
            "All win or lose together"
        };
        format!(
            "{who}. Casual players win {} of games, and strong ones {}.",
            percent(survey.casual.get("win_rate.seat1")),
            percent(survey.strong.get("win_rate.seat1"))
        )
    }
}

impl Seats {
    fn wins_by_size_chart(&self) -> Chart {
        let mut series = Vec::new();
        for tables in &self.by_size {
            series.push(
                tables[0].series(tables.iter().map(|it| it.get_if_ended(SHARED_WINS.metric))),
            );
        }
        let plot = Plot::bars(self.by_size[0].iter().map(PlayedTable::players), series);
        wins_chart(
            "wins_by_players",
            "Is it easier with more players?",
            "players",
            plot,
        )
    }
}
