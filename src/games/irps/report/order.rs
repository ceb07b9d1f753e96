//! The chapter on whether the order of play matters: by seat, by number of players, and in teams.

use crate::report::prelude::*;

const TEAM_CLAIM: &str = "The game adapts easily to teams";
/// Each way to play in teams has a name, a value of `teams` and a value of `team_win`.
const TEAM_FORMS: [(&str, &str, &str); 4] = [
    ("in pairs, one partner must finish", "pairs", "any"),
    ("in pairs, both must finish", "pairs", "all"),
    ("as one team, one must finish", "all", "any"),
    ("as one team, all must finish", "all", "all"),
];
/// We judge a team game that is up to this many times as long as usual to be still the same game.
const LONGEST_TEAM_GAME: f64 = 1.5;

pub(super) struct SeatOrder {
    /// Casual players at each number of players that the rules allow.
    by_size: Vec<Played>,
    /// The table without teams, and then each way to play in teams, under the name of that way.
    team_forms: Vec<Played>,
}

impl Chapter for SeatOrder {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let casual = &survey.casual;
        let mut by_size = Vec::new();
        if survey.has_rivals() {
            for players in 2..=MAX_PLAYERS {
                by_size.extend(lab.vary_if_allowed(casual, resized(&casual.table, players))?);
            }
        }
        let can_pair_up = survey.players() >= 4 && survey.players().is_multiple_of(2);
        let players = if can_pair_up { survey.players() } else { 4 };
        let mut team_forms = Vec::new();
        if let Some(no_teams) = changed(&casual.table, [("teams", "none")])
            && let Some(no_teams) = resized(&no_teams, players)
        {
            team_forms.push(
                lab.vary(casual, no_teams.clone())?
                    .named("each for themselves"),
            );
            for (name, teams, team_win) in TEAM_FORMS {
                if let Some(table) = changed(&no_teams, [("teams", teams), ("team_win", team_win)])
                {
                    team_forms.push(lab.vary(casual, table)?.named(name));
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
            draft.topic_chart("seats", seats_chart(&survey.kinds_for("seats")));
        }
        if self.by_size.len() > 1 {
            draft.chart(by_size_chart(&self.by_size));
        }
        if let [no_teams, teams @ ..] = &self.team_forms[..] {
            draft.table(teams_table(&self.team_forms));
            rule_on_teams(draft, no_teams, teams);
        } else {
            draft.claim(
                TEAM_CLAIM,
                Ruling::Untested,
                "This table cannot be split into teams.",
            );
        }
        let heading = survey.heading("seats", "The order matters", "The order hardly matters");
        heading.unwrap_or_else(|| format!("{}, so no seat has an edge.", survey.why_no_rivals()))
    }
}

fn by_size_chart(tables: &[Played]) -> Chart {
    let first = Series::new(
        "first seat",
        tables.iter().map(|played| fair_shares_won(played, 1)),
    );
    let last = Series::new(
        "last seat",
        tables
            .iter()
            .map(|played| fair_shares_won(played, played.players())),
    );
    let sizes = tables
        .iter()
        .map(|played| played.players() as f64)
        .collect();
    let plot = Plot::Lines {
        x: sizes,
        series: vec![first, last.toned(Tone::Neutral)],
    };
    let x = Axis::new("players", Unit::Whole);
    let y = Axis::rate("wins, against a fair share");
    Chart::new(
        "seats_by_players",
        "Does the order matter more with more players?",
        x,
        y,
        plot,
    )
    .marked(Mark::fair(1.0))
}

fn fair_shares_won(played: &Played, seat: usize) -> Estimate {
    played
        .get_if_ended(&format!("win_rate.seat{seat}"))
        .rescaled(1.0 / played.fair_share(), 0.0)
}

fn teams_table(forms: &[Played]) -> Table {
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

fn rule_on_teams(draft: &mut Draft, no_teams: &Played, forms: &[Played]) {
    let goal = Goal::at_most("rounds", LONGEST_TEAM_GAME * no_teams.get("rounds").value);
    let mut verdicts = Vec::new();
    let mut lengths = Vec::new();
    for form in forms {
        if form.get(UNFINISHED.metric).low > 0.01 {
            verdicts.push(Verdict::Missed);
            lengths.push(format!(
                "{}: {} of games were stopped",
                form.name,
                form.says(UNFINISHED)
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
        no_teams.says(LENGTH),
        lengths.join("; ")
    );
    draft.claim(TEAM_CLAIM, Ruling::of(&verdicts), evidence);
}
