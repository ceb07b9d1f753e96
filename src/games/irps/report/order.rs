//! Does the order matter? Seats, other numbers of players, and teams.

use crate::report::prelude::*;

const TEAM_CLAIM: &str = "The game adapts easily to teams";
const TEAMS: [(&str, &str, &str); 4] = [
    ("in pairs, one partner must finish", "pairs", "any"),
    ("in pairs, both must finish", "pairs", "all"),
    ("as one team, one must finish", "all", "any"),
    ("as one team, all must finish", "all", "all"),
];
/// A team game up to this many times as long as the usual one is still the same game.
const LONGEST_TEAM_GAME: f64 = 1.5;

pub(super) fn section(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    let mut blocks = Vec::new();
    if context.has_rivals() {
        blocks.extend(notes.picture("seats", || seats_chart(context.runner, &context.judged_kinds()))?);
        blocks.extend(by_players(context)?);
    }
    blocks.extend(teams(context, notes)?);
    let heading = context.heading("seats", ["The order matters", "The order hardly matters"]);
    let heading = heading.unwrap_or_else(|| format!("{}, so no seat has an edge.", context.why_no_rivals()));
    Ok(Section::answer(question, heading, blocks))
}

fn by_players(context: &Context<'_>) -> Result<Option<Block>> {
    let tables = (2..=MAX_PLAYERS).filter_map(|players| resized(&context.casual.table, players));
    let kinds: Vec<PlayerKind> =
        tables.map(|table| context.runner.sketch(&context.casual, table)).collect::<Result<_>>()?;
    let counts: Vec<usize> = kinds.iter().map(PlayerKind::players).collect();
    let series = |name: &str, seat: fn(usize) -> usize| {
        let against_fair = |kind: &PlayerKind| {
            kind.get_if_ended(&format!("win_rate.seat{}", seat(kind.players()))).rescaled(1.0 / kind.fair_share(), 0.0)
        };
        Series::new(name, kinds.iter().map(against_fair))
    };
    let series = vec![series("first seat", |_| 1), series("last seat", |players| players).toned(Tone::Neutral)];
    let plot = Plot::Lines { x: counts.iter().map(|&players| players as f64).collect(), series };
    let (x, y) = (Axis::new("players", Unit::Whole), Axis::rate("wins, against a fair share"));
    let chart = Chart::new("seats_by_players", "Does the order matter more with more players?", x, y, plot);
    Ok((counts.len() > 1).then(|| Block::Chart(chart.marked(Mark::fair(1.0)))))
}

fn teams(context: &Context<'_>, notes: &mut Notes) -> Result<Option<Block>> {
    let players = if context.players() >= 4 && context.players().is_multiple_of(2) { context.players() } else { 4 };
    let Some(solo) = changed(&context.casual.table, [("teams", "none")]).and_then(|table| resized(&table, players))
    else {
        notes.claims.push(Claim::untested(TEAM_CLAIM, "This table cannot be split into teams."));
        return Ok(None);
    };
    let mut forms = vec![("each for themselves", context.runner.sketch(&context.casual, solo.clone())?)];
    for (name, teams, win) in TEAMS {
        if let Some(table) = changed(&solo, [("teams", teams), ("team_win", win)]) {
            forms.push((name, context.runner.sketch(&context.casual, table)?));
        }
    }
    notes.claims.push(team_claim(&forms[0].1, &forms[1..]));

    let columns = vec![
        Column::plain("teams", "playing"),
        Column::number("rounds", "rounds"),
        Column::estimate("seat_gap", "gap between sides", Unit::Gap),
    ];
    let row = |(name, side): &(&str, PlayerKind)| {
        let gap = if name.starts_with("as one") { Cell::Empty } else { side.get_if_ended("seat_gap").into() };
        vec![(*name).into(), side.get_if_ended("rounds").into(), gap]
    };
    let table = Table::new("teams", format!("Teams, with {}", counted(players as u64, "player")), columns);
    Ok(Some(Block::Table(table.with_rows(forms.iter().map(row)))))
}

fn team_claim(without: &PlayerKind, forms: &[(&str, PlayerKind)]) -> Claim {
    let usual = without.get("rounds");
    let longest = LONGEST_TEAM_GAME * usual.value;
    let (mut working, mut dragging, mut described) = (0, 0, Vec::new());
    for (name, side) in forms {
        let (rounds, unfinished) = (side.get("rounds"), side.get("unfinished_rate"));
        let stalls = unfinished.low > 0.01;
        working += usize::from(rounds.high <= longest && !stalls);
        dragging += usize::from(rounds.low > longest || stalls);
        let length = if stalls { format!("{} of games were stopped", percent(unfinished)) } else { number(rounds) };
        described.push(format!("{name}: {length}"));
    }
    let ruling = match (working, dragging) {
        _ if working == forms.len() => Ruling::Holds,
        _ if dragging == forms.len() => Ruling::Fails,
        (1.., 1..) => Ruling::Partly,
        _ => Ruling::Unclear,
    };
    let evidence = format!(
        "The rules do not say when a team has won, so we tried each way. Without teams, {} casual players take {}. Playing {}.",
        without.players(),
        rounds(usual),
        described.join("; ")
    );
    Claim { says: TEAM_CLAIM, ruling, evidence }
}
