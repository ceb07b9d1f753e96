//! The chapter on whether the start is fair: by seat, by start square, and by the whole set-up.

use super::single_maps;
use super::terms::{RUSHER, rules_of};
use crate::games::raptor::exact::rusher_figures;
use crate::games::raptor::rules::Rules;
use crate::games::raptor::start_squares::{self, MOST_MAPS};
use crate::report::prelude::*;
use crate::stats::{Figures, Group};

/// The maps of win rate by start square get this many times the games of an ordinary table, because
/// only a few of the players start on any one square.
const START_SQUARE_GAMES_MULTIPLIER: u64 = 3;

pub(super) struct FairStart {
    /// The win rates by start square, and the win rates of the players whom a deal favours. This is
    /// `None` in a solo game, or if most games have no winner.
    advantages: Option<(WinsBySquare, favourite::FavouriteWinRates)>,
    /// The sample of scattered maps, each played alone. It is empty if the scenario has its own.
    sample: Vec<PlayedTable>,
    /// The results of a table at which nobody explores, and everyone rolls from the first turn.
    rushers: PlayedTable,
    /// The exactly computed figures for a table at which everyone rolls from the first turn, to
    /// compare with the simulated ones in `rushers`.
    exact: Figures,
}

impl Chapter for FairStart {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut advantages = None;
        let mut sample = Vec::new();
        if survey.has_rivals() && survey.casual.meets(RequiredEndings::MostWon) {
            let players = survey
                .players_missing_check("start_squares")
                .unwrap_or(&survey.casual);
            sample = single_maps::play_sample(lab, players)?;
            let shown = single_maps::judged_map(lab, players)?;
            advantages = Some((
                WinsBySquare::measure(lab, &shown.as_ref().unwrap_or(players).table)?,
                favourite::FavouriteWinRates::measure(lab, survey)?,
            ));
        }
        let rushers = lab.play_variation(&survey.casual, survey.table_all_playing(RUSHER)?)?;
        let exact = rusher_figures(&rules_of(&rushers.table)?, &lab.runner.cancel)?;
        Ok(Self {
            advantages,
            sample,
            rushers,
            exact,
        })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        if let Some((by_square, favourites)) = &self.advantages {
            draft.topic_chart(
                "seats",
                seats_chart(&survey.results_by_role_for_check("seats")),
            );
            by_square.write(draft);
            if !self.sample.is_empty() {
                draft.text(
                    "Over many scattered maps the start squares even out, but nobody plays on many \
                     maps at once. So we scattered a few, and played each alone.",
                );
                draft.chart(self.sample_chart());
            }
            favourites.write(draft, &[] as &[&str], |_| Vec::new());
        }
        draft.text(
            "If everyone rolls from the first turn, the map plays no part and the odds can be \
             worked out exactly. That also checks the simulator.",
        );
        draft.table(self.rushers_table());

        let Some(seats) = survey.heading("seats", "The seats differ", "The seats are even") else {
            return format!("{}, so nobody has an edge.", survey.why_no_rivals());
        };
        match survey.heading(
            "start_squares",
            "The start squares differ",
            "The start squares are even",
        ) {
            Some(squares) if squares != seats => format!("{seats} {squares}"),
            _ => seats,
        }
    }
}

impl FairStart {
    fn sample_chart(&self) -> Chart {
        let first = &self.sample[0];
        let files = self.sample.iter().flat_map(|map| map.table.rule_files());
        let names = files.map(|file| file.source.file_name());
        let plot = Plot::bars(
            names,
            vec![first.series(self.sample.iter().map(single_maps::start_gap))],
        );
        let y = Axis::new(
            "gap between the best and the worst quarter of start squares",
            Unit::Gap,
        );
        let chart = Chart::new(
            "single_maps",
            "How uneven is a single map?",
            Axis::plain("scattered map"),
            y,
            plot,
        );
        chart.marked(Mark::Level {
            label: "our bar".into(),
            value: (single_maps::CHECK.bar)(first).unwrap_or(0.0),
        })
    }

    fn rushers_table(&self) -> Table {
        let mut rows = Vec::new();
        for seat in 1..=self.rushers.players() {
            rows.extend(self.rushers_row(
                &format!("win_rate.seat{seat}"),
                &format!("seat {seat} comes first"),
            ));
        }
        rows.extend(self.rushers_row("no_winner_rate", "nobody passes"));
        rows.extend(self.rushers_row("death_rate", "players eaten"));
        rows.extend(self.rushers_row("rounds", "rounds in a game"));
        let columns = vec![
            Column::named("figure"),
            Column::number("exact", "exact").with_named_bounds(),
            Column::number("simulated", "simulated"),
        ];
        Table::new("rushers", "", columns).with_rows(rows)
    }

    fn rushers_row(&self, metric: &str, label: &str) -> Option<Vec<Cell>> {
        let exact = self.exact.find(metric)?;
        let simulated = self.rushers.get(metric);
        Some(vec![
            label.into(),
            Cell::Measure(exact.estimate, exact.unit),
            Cell::Measure(simulated, exact.unit),
        ])
    }
}

/// How often a player comes first from each start square of each map.
struct WinsBySquare {
    rules: Rules,
    /// The names of the scenario's map files. The list is empty if each game gets a random map.
    map_names: Vec<String>,
    /// The wins of the players who started on each square. A group's two keys are the map's index
    /// and the start square's index, counted row by row.
    groups: Vec<Group>,
}

impl WinsBySquare {
    fn measure(lab: &Lab, table: &Scenario) -> Result<Self> {
        let rules = rules_of(table)?;
        let map_names: Vec<String> = table
            .rule_files()
            .map(|file| file.source.file_name().into())
            .collect();
        let maps = map_names.len().max(1) as u64;
        let width = rules.start[0] as u32;
        let (groups, _) = lab.count_groups(table, START_SQUARE_GAMES_MULTIPLIER, |row_schema| {
            let columns = ["start_x", "start_y", "place"].map(|name| row_schema.seat_columns(name));
            move |player: &PlayerRow<'_>| {
                let [x, y, place] = columns
                    .each_ref()
                    .map(|by_seat| player.get(by_seat[player.seat]));
                (
                    [(player.id.deal % maps) as u32, (y - 1) * width + x - 1],
                    u32::from(place == 1),
                )
            }
        })?;
        Ok(Self {
            rules,
            map_names,
            groups,
        })
    }

    fn write(&self, draft: &mut Draft) {
        let start = self.rules.start;
        for (index, map) in self
            .rules
            .sample_maps()
            .iter()
            .enumerate()
            .take(self.map_names.len().clamp(1, MOST_MAPS))
        {
            let mut rates = vec![Estimate::UNDEFINED; start[0] * start[1]];
            let mut wins = 0.0;
            let mut players = 0;
            for square in self
                .groups
                .iter()
                .filter(|group| group.keys[0] == index as f64)
            {
                rates[square.keys[1] as usize] = square.rate(0);
                wins += square.total(0);
                players += square.players;
            }
            let file = self.map_names.get(index).map(|name| (name.as_str(), map));
            let chart = start_squares::chart(index, file, (&rates, wins / players as f64), start);
            if index == 0 {
                draft.topic_chart("start_squares", chart)
            } else {
                draft.chart(chart)
            }
        }
        if self.map_names.len() > MOST_MAPS {
            draft.text(format!("Only the first {MOST_MAPS} maps are drawn."));
        }
    }
}
