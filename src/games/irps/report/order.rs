//! Does the order matter? Seats as written and with each fix, other numbers of players, and teams.

use super::fixes::for_seats;
use super::terms::resized;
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

pub(super) fn section(context: &Context<'_>, notes: &mut Notes) -> Result<Section> {
    let mut blocks = Vec::new();
    if context.has_rivals() {
        blocks.push(Block::Chart(with_fixes(context)?));
        blocks.extend(by_players(context)?);
    }
    blocks.extend(teams(context, notes)?);
    Ok(Section::answer("Does the order matter?", seat_heading(context, ["Yes", "No"]), blocks))
}

fn seat_metrics(seats: usize) -> impl Iterator<Item = String> {
    (1..=seats).map(|seat| format!("win_rate.seat{seat}"))
}

fn with_fixes(context: &Context<'_>) -> Result<Chart> {
    let (focus, players) = (&context.focus, context.players());
    let applied = for_seats(&focus.table).into_iter().filter_map(|fix| Some((fix.applied_to(&focus.table)?, fix.says)));
    let (tables, names): (Vec<_>, Vec<_>) = applied.unzip();
    let metrics = seat_metrics(MAX_PLAYERS);
    let results = context.runner.diff(&focus.table, &tables, metrics, context.definition.change_games)?;
    let mut series = vec![Series::new("The rules now", seat_rates(focus))];
    for (name, variant) in names.into_iter().zip(&results.variants) {
        series.push(Series::new(name, seat_metrics(players).map(|metric| variant.side.get(&metric))));
    }
    let (x, y) = (Axis::plain("seat, in order of play"), Axis::rate("games won"));
    let chart = Chart::new("seats", "Which seat wins, now and with each fix?", x, y, Plot::bars(1..=players, series));
    Ok(chart.marked(Mark::fair(context.fair_share)))
}

fn by_players(context: &Context<'_>) -> Result<Option<Block>> {
    let focus = &context.focus.table;
    let sized = (2..=MAX_PLAYERS).filter_map(|players| Some((players, resized(focus, players)?)));
    let (counts, tables): (Vec<usize>, Vec<_>) = sized.unzip();
    let results = context.runner.diff(focus, &tables, seat_metrics(MAX_PLAYERS), 200_000)?;
    let seats_per_side = context.fair_share * context.players() as f64;
    let series = |name: &str, seat: fn(usize) -> usize| {
        let against_fair = |(&players, variant): (&usize, &Difference)| {
            let rate = variant.side.get(&format!("win_rate.seat{}", seat(players)));
            rate.rescaled(players as f64 / seats_per_side, 0.0)
        };
        Series::new(name, counts.iter().zip(&results.variants).map(against_fair))
    };
    let series = vec![series("first seat", |_| 1), series("last seat", |players| players)];
    let plot = Plot::Lines { x: counts.iter().map(|&players| players as f64).collect(), series };
    let (x, y) = (Axis::new("players", Unit::Whole), Axis::rate("wins, against a fair share"));
    let chart = Chart::new("seats_by_players", "Does the order matter more with more players?", x, y, plot);
    Ok((counts.len() > 1).then(|| Block::Chart(chart.marked(Mark::fair(1.0)))))
}

fn teams(context: &Context<'_>, notes: &mut Notes) -> Result<Option<Block>> {
    let players = if context.players() >= 4 && context.players().is_multiple_of(2) { context.players() } else { 4 };
    let Some(solo) = changed(&context.focus.table, [("teams", "none")]).and_then(|table| resized(&table, players))
    else {
        notes.claims.push(Claim::untested(TEAM_CLAIM, "This table cannot be split into teams."));
        return Ok(None);
    };
    let form = |(name, teams, win)| Some((name, changed(&solo, [("teams", teams), ("team_win", win)])?));
    let (names, tables): (Vec<_>, Vec<_>) = TEAMS.into_iter().filter_map(form).unzip();
    let results = context.runner.diff(&solo, &tables, ["rounds", "seat_gap", "unfinished_rate"], 100_000)?;
    let forms: Vec<(&str, &Side)> = ["each for themselves"].into_iter().chain(names).zip(results.all_sides()).collect();
    notes.claims.push(team_claim(results.baseline.get("rounds"), &forms[1..]));

    let columns = vec![
        Column::plain("teams", "playing"),
        Column::number("rounds", "rounds"),
        Column::estimate("seat_gap", "gap between sides", Unit::Gap),
    ];
    let row = |&(name, side): &(&str, &Side)| {
        let gap = if name.starts_with("as one") { Cell::Empty } else { side.get("seat_gap").into() };
        vec![name.into(), side.get("rounds").into(), gap]
    };
    let table = Table::new("teams", format!("Teams, with {players} players"), columns);
    Ok(Some(Block::Table(table.with_rows(forms.iter().map(row)))))
}

/// `usual` is the length of a game without teams.
fn team_claim(usual: Estimate, forms: &[(&str, &Side)]) -> Claim {
    let longest = LONGEST_TEAM_GAME * usual.value;
    let (mut working, mut dragging, mut described) = (0, 0, Vec::new());
    for (name, side) in forms {
        let (rounds, unfinished) = (side.get("rounds"), side.get("unfinished_rate"));
        let stalls = unfinished.low > 0.01;
        working += usize::from(rounds.high <= longest && !stalls);
        dragging += usize::from(rounds.low > longest || stalls);
        let length = if stalls { format!("{} of games never end", percent(unfinished)) } else { number(rounds) };
        described.push(format!("{name}: {length}"));
    }
    let ruling = match (working, dragging) {
        _ if working == forms.len() => Ruling::Holds,
        _ if dragging == forms.len() => Ruling::Fails,
        (1.., 1..) => Ruling::Partly,
        _ => Ruling::Unclear,
    };
    let evidence = format!(
        "The rules do not say when a team has won, so we tried each way. Without teams a game takes {} rounds. Playing {}.",
        number(usual),
        described.join("; ")
    );
    Claim { says: TEAM_CLAIM, ruling, evidence }
}
