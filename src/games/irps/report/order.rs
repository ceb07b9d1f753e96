//! The chapter on whether the order of play matters: by seat, by number of players, and in teams.

use crate::report::prelude::*;

const TEAM_CLAIM: &str = "The game adapts easily to teams";
/// The team variants that the chapter plays. Each entry holds a label for the page, the value of
/// the rule `teams` and the value of the rule `team_win`.
const TEAM_FORMS: [(&str, &str, &str); 4] = [
    ("in pairs, one partner must finish", "pairs", "any"),
    ("in pairs, both must finish", "pairs", "all"),
    ("as one team, one must finish", "all", "any"),
    ("as one team, all must finish", "all", "all"),
];
/// The author's claim that the game adapts to teams holds if a team game lasts at most this many
/// times as long as a game without teams. We chose the value by judgement.
const MAX_TEAM_GAME_LENGTH_RATIO: f64 = 1.5;

pub(super) struct SeatOrder {
    /// The results of casual players, with one entry for each number of players that the rules
    /// allow.
    by_size: Vec<PlayedTable>,
    /// The results without teams, followed by the results of each team variant in [`TEAM_FORMS`]
    /// that the rules allow.
    team_forms: Vec<PlayedTable>,
}

impl Chapter for SeatOrder {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let casual = &survey.casual;
        let mut by_size = Vec::new();
        if survey.has_rivals() {
            for players in 2..=MAX_PLAYERS {
                by_size.extend(lab.play_variation_if_allowed(
                    casual,
                    with_player_count(&casual.table, players),
                )?);
            }
        }
        let can_pair_up = survey.players() >= 4 && survey.players().is_multiple_of(2);
        let players = if can_pair_up { survey.players() } else { 4 };
        let mut team_forms = Vec::new();
        if let Some(no_teams) = with_rules_if_allowed(&casual.table, [("teams", "none")])
            && let Some(no_teams) = with_player_count(&no_teams, players)
        {
            team_forms.push(
                lab.play_variation(casual, no_teams.clone())?
                    .named("each for themselves"),
            );
            for (name, teams, team_win) in TEAM_FORMS {
                if let Some(table) =
                    with_rules_if_allowed(&no_teams, [("teams", teams), ("team_win", team_win)])
                {
                    team_forms.push(lab.play_variation(casual, table)?.named(name));
                }
            }
        }
        Ok(Self {
            by_size,
            team_forms,
        })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        if survey.has_rivals() {
            draft.topic_chart(
                "seats",
                seats_chart(&survey.results_by_role_for_check("seats")),
            );
        }
        if self.by_size.len() > 1 {
            draft.chart(seats_by_size_chart(&self.by_size));
        }
        if let [no_teams, teams @ ..] = &self.team_forms[..] {
            draft.table(teams_table(&self.team_forms));
            judge_team_claim(draft, no_teams, teams);
        } else {
            draft.claim(
                TEAM_CLAIM,
                ClaimRuling::Untested,
                "This table cannot be split into teams.",
            );
        }
        let heading = survey.heading("seats", "The order matters", "The order hardly matters");
        heading.unwrap_or_else(|| format!("{}, so no seat has an edge.", survey.why_no_rivals()))
    }
}

fn teams_table(forms: &[PlayedTable]) -> Table {
    let columns = vec![
        Column::plain("teams", "playing"),
        Column::number("rounds", "rounds"),
        Column::estimate("seat_gap", "gap between sides", Unit::Gap),
    ];
    let title = format!(
        "Teams, with {}",
        counted(forms[0].players() as u64, "player")
    );
    let mut table = Table::new("teams", title, columns);
    for form in forms {
        let gap = if form.has_rivals() {
            form.get_if_ended("seat_gap").into()
        } else {
            Cell::Empty
        };
        table.rows.push(vec![
            form.name.into(),
            form.get_if_ended("rounds").into(),
            gap,
        ]);
    }
    table
}

fn judge_team_claim(draft: &mut Draft, no_teams: &PlayedTable, forms: &[PlayedTable]) {
    let goal = Goal::at_most(
        "rounds",
        MAX_TEAM_GAME_LENGTH_RATIO * no_teams.get("rounds").value,
    );
    let mut verdicts = Vec::new();
    let mut lengths = Vec::new();
    for form in forms {
        if form.get(UNFINISHED.metric).low > 0.01 {
            verdicts.push(Verdict::Missed);
            lengths.push(format!(
                "{}: {} of games were stopped",
                form.name,
                form.value_in_words(UNFINISHED)
            ));
        } else {
            verdicts.push(goal.verdict_among(&form.get("rounds"), 1));
            lengths.push(format!("{}: {}", form.name, number(form.get("rounds"))));
        }
    }
    let evidence = format!(
        "The rules do not say when a team has won, so we tried each way. Without teams, {} casual \
         players take {}. Playing {}.",
        no_teams.players(),
        no_teams.value_in_words(LENGTH),
        lengths.join("; ")
    );
    draft.claim(TEAM_CLAIM, ClaimRuling::of(&verdicts), evidence);
}
