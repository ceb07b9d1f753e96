//! Two chapters on what the game master (GM) can change: the cards' difficulties, and the bonus
//! dice that the GM grants.

use super::terms::{CHARACTER_GAP, COMEBACKS};
use crate::report::prelude::*;

/// The chapter plays one table for each of these probabilities that the last seat gets a bonus die
/// on a roll. Its text quotes the results for 0, 0.25 and 1.
const BONUS_CHANCES: [f64; 6] = [0.0, 0.1, 0.25, 0.5, 0.75, 1.0];

pub(super) struct Difficulties(HeatGrid);

impl Chapter for Difficulties {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let table = &survey.focus.table;
        let rows =
            axis_around_current_value(table, "added to a card's value", "difficulty.offset", 1);
        let columns =
            axis_around_current_value(table, "difficulty of the aces", "difficulty.ace", 4);
        HeatGrid::play(lab, &survey.focus, rows, columns).map(Self)
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let Self(grid) = self;
        draft.text(
            "A card's difficulty is its value plus a fixed number, and the aces have their own. \
             Each grid shows one figure as those two change; the outlined cell is the game as it \
             is now. Strategies are held fixed. A cell is blank if many of its games were stopped.",
        );
        draft.chart(grid.chart(
            "difficulty",
            "How do the difficulties change the length?",
            LENGTH,
        ));
        for (name, quantity) in [
            (SEAT_GAP.name, SEAT_GAP),
            (CHARACTER_GAP.name, CHARACTER_GAP),
            ("comebacks", COMEBACKS),
        ] {
            if survey.has_rivals() && survey.focus.get(quantity.metric).value > 0.0 {
                draft.chart(grid.chart(
                    "difficulty",
                    &format!("How do the difficulties change the {name}?"),
                    quantity,
                ));
            }
        }
        let mut lengths = Vec::new();
        for (column, aces) in grid.columns.steps.iter().enumerate() {
            lengths.push((aces, grid.get(LENGTH, grid.rows.current, column)));
        }
        lengths.retain(|(_, length)| length.value.is_finite());
        let [(easy, short), .., (hard, long)] = lengths[..] else {
            return cannot_judge_heading("with other aces, many games were stopped");
        };
        format!(
            "With aces of {easy} a game takes {}, and with aces of {hard} it takes {}.",
            LENGTH.in_full(short),
            number(long)
        )
    }
}

/// Makes a heat map's axis whose values are the rule `key` as it is now, and one and two `step`s
/// below and above that. Values that the rules forbid are left out.
fn axis_around_current_value(
    table: &Scenario,
    label: &'static str,
    key: &'static str,
    step: i64,
) -> GridAxis {
    GridAxis::new(
        label,
        table,
        &[-2, -1, 0, 1, 2],
        |steps| vec![(key, table.integer(key) + steps * step)],
        |rules| rules.integer(key).to_string(),
    )
}

pub(super) struct BonusDice {
    /// The last seat's win rate at each chance of a bonus die in [`BONUS_CHANCES`]. The list is
    /// empty if nobody has an opponent (a solo game, or one team).
    wins: Vec<Estimate>,
}

impl Chapter for BonusDice {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut wins = Vec::new();
        if survey.has_rivals() {
            for chance in BONUS_CHANCES {
                let played = lab.play_variation(
                    &survey.focus,
                    favouring_last_seat(&survey.focus.table, chance)?,
                )?;
                wins.push(played.get_if_ended(&format!("win_rate.seat{}", survey.players())));
            }
        }
        Ok(Self { wins })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let [never, _, sometimes, .., always] = self.wins[..] else {
            return format!("{}, so nobody can be favoured.", survey.why_no_rivals());
        };
        draft.text(format!(
            "The GM may grant a bonus die for a good description. Here only that chance changes, \
             and only for the last seat. With the die on every roll, that player wins {} of \
             games. The rules allow up to four bonus dice.",
            percent(always)
        ));
        let x = Axis::rate("rolls on which the player gets a bonus die");
        let plot = Plot::Lines {
            x: BONUS_CHANCES.into(),
            series: vec![survey.focus.series(self.wins.clone())],
        };
        let chart = Chart::new(
            "favour",
            "What are bonus dice for one player worth?",
            x,
            Axis::rate("games won"),
            plot,
        );
        draft.chart(chart.marked(Mark::fair(survey.casual.fair_share())));
        format!(
            "One bonus die on every fourth roll takes a player from {} of the wins to {}.",
            percent(never),
            percent(sometimes)
        )
    }
}

fn favouring_last_seat(table: &Scenario, chance: f64) -> Result<Scenario> {
    let players = table.player_names().len();
    let mut by_seat = match table.value("gm.flair_chance") {
        RuleValue::List(by_seat) => by_seat,
        everyone => vec![everyone; players],
    };
    if by_seat[players - 1].as_f64() == Some(chance) {
        return Ok(table.clone());
    }
    by_seat[players - 1] = chance.into();
    table.with_set("gm.flair_chance", RuleValue::List(by_seat))
}
