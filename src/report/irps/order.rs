//! Does the order matter? Seats as written and with each fix, other numbers of players, and teams.

use super::fixes::for_seats;
use super::resized;
use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Section, Series, Table, Unit};
use crate::error::Result;
use crate::experiment::{Difference, Wanted};
use crate::games::MAX_PLAYERS;
use crate::report::claims::{Claim, Ruling};
use crate::report::overview::{seat_heading, seat_rates};
use crate::report::study::{Notes, Study, changed};
use crate::report::words::{number, percent, rescaled};
use crate::stats::Estimate;

const TEAMS: [(&str, &str, &str); 4] = [
    ("in pairs, one partner must finish", "pairs", "any"),
    ("in pairs, both must finish", "pairs", "all"),
    ("as one team, one must finish", "all", "any"),
    ("as one team, all must finish", "all", "all"),
];
/// A team game up to this many times as long as the usual one is still the same game.
const LONGEST_TEAM_GAME: f64 = 1.5;

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    let mut blocks = Vec::new();
    if study.has_rivals() {
        blocks.push(Block::Chart(with_fixes(study)?));
        blocks.extend(by_players(study)?);
    }
    blocks.extend(teams(study, notes)?);
    Ok(Section { question: "Does the order matter?".into(), heading: seat_heading(study, ["Yes", "No"]), blocks })
}

fn seat_metrics() -> Wanted {
    Wanted::named((1..=MAX_PLAYERS).map(|seat| format!("win_rate.seat{seat}")))
}

fn with_fixes(study: &Study<'_>) -> Result<Chart> {
    let focus = &study.focus;
    let applied = for_seats(&focus.table).into_iter().filter_map(|fix| Some((fix.applied_to(&focus.table)?, fix.says)));
    let (tables, names): (Vec<_>, Vec<_>) = applied.unzip();
    let results = study.lab.diff(&focus.table, &tables, seat_metrics(), study.guide.change_games)?.results;
    let seats = || 1..=study.players();
    let fixed = |(name, variant): (String, &Difference)| {
        Series::new(name, seats().map(|seat| variant.side.get(&format!("win_rate.seat{seat}"))))
    };
    let now = Series::new("The rules now", seat_rates(focus).map(|(_, rate)| rate));
    let plot = Plot::Bars {
        categories: seats().map(|seat| seat.to_string()).collect(),
        series: [now].into_iter().chain(names.into_iter().zip(&results.variants).map(fixed)).collect(),
    };
    let (x, y) = (Axis::plain("seat, in order of play"), Axis::new("games won", Unit::Rate));
    Ok(Chart::new("seats", "Which seat wins, now and with each fix?", x, y, plot).marked(Mark::fair(study.fair_share)))
}

fn by_players(study: &Study<'_>) -> Result<Option<Block>> {
    let focus = &study.focus.table;
    let sized = (2..=MAX_PLAYERS).filter_map(|players| Some((players, resized(focus, players)?)));
    let (counts, tables): (Vec<usize>, Vec<_>) = sized.unzip();
    let results = study.lab.diff(focus, &tables, seat_metrics(), 200_000)?.results;
    let seats_per_side = study.fair_share * study.players() as f64;
    let series = |name: &str, seat: fn(usize) -> usize| {
        let against_fair = |(&players, variant): (&usize, &Difference)| {
            let rate = variant.side.get(&format!("win_rate.seat{}", seat(players)));
            rescaled(rate, players as f64 / seats_per_side, 0.0)
        };
        Series::new(name, counts.iter().zip(&results.variants).map(against_fair))
    };
    let series = vec![series("first seat", |_| 1), series("last seat", |players| players)];
    let plot = Plot::Lines { x: counts.iter().map(|&players| players as f64).collect(), series };
    let (x, y) = (Axis::new("players", Unit::Whole), Axis::new("wins, against a fair share", Unit::Rate));
    let chart = Chart::new("seats_by_players", "Does the order matter more with more players?", x, y, plot);
    Ok((counts.len() > 1).then(|| Block::Chart(chart.marked(Mark::fair(1.0)))))
}

fn teams(study: &Study<'_>, notes: &mut Notes) -> Result<Vec<Block>> {
    let says = "The game adapts easily to teams";
    let players = study.players();
    let solo = changed(&study.focus.table, &[("teams", "none")]);
    let Some(solo) =
        solo.and_then(|table| resized(&table, if players >= 4 && players.is_multiple_of(2) { players } else { 4 }))
    else {
        notes.claims.push(Claim::untested(says, "This table cannot be split into teams."));
        return Ok(Vec::new());
    };
    let form = |&(name, teams, win): &(&'static str, _, _)| {
        Some((name, changed(&solo, &[("teams", teams), ("team_win", win)])?))
    };
    let (names, tables): (Vec<_>, Vec<_>) = TEAMS.iter().filter_map(form).unzip();
    let metrics = ["rounds", "seat_gap", "unfinished_rate"];
    let results = study.lab.diff(&solo, &tables, Wanted::named(metrics), 100_000)?.results;
    let usual = metrics.map(|metric| results.baseline.get(metric));
    let forms: Vec<(&str, [Estimate; 3])> = names
        .into_iter()
        .zip(&results.variants)
        .map(|(name, variant)| (name, metrics.map(|metric| variant.side.get(metric))))
        .collect();
    notes.claims.push(team_claim(says, usual[0], &forms));

    let columns = vec![
        Column::plain("teams", "playing"),
        Column::estimate("rounds", "rounds", Unit::Number),
        Column::estimate("seat_gap", "gap between sides", Unit::Gap),
    ];
    let row = |&(name, [rounds, gap, _]): &(&str, [Estimate; 3])| {
        vec![name.into(), rounds.into(), if name.starts_with("as one") { Cell::Empty } else { gap.into() }]
    };
    let title = format!("Teams, with {} players", solo.player_names().len());
    let table =
        Table::new("teams", title, columns).with_rows([("each for themselves", usual)].iter().chain(&forms).map(row));
    Ok(vec![Block::Table(table)])
}

/// `forms` holds each form's length, gap and share of unfinished games.
fn team_claim(says: &'static str, usual: Estimate, forms: &[(&str, [Estimate; 3])]) -> Claim {
    let longest = LONGEST_TEAM_GAME * usual.value;
    let drags = |[rounds, _, unfinished]: &[Estimate; 3]| rounds.low > longest || unfinished.low > 0.01;
    let works = |figures: &[Estimate; 3]| figures[0].high <= longest && !drags(figures);
    let count = |test: &dyn Fn(&[Estimate; 3]) -> bool| forms.iter().filter(|(_, figures)| test(figures)).count();
    let ruling = match (count(&works), count(&drags)) {
        (working, _) if working == forms.len() => Ruling::Holds,
        (_, dragging) if dragging == forms.len() => Ruling::Fails,
        (1.., 1..) => Ruling::Partly,
        _ => Ruling::Unclear,
    };
    let describe = |(name, [rounds, _, unfinished]): &(&str, [Estimate; 3])| match unfinished.low > 0.01 {
        true => format!("{name}: {} of games never end", percent(*unfinished)),
        false => format!("{name}: {}", number(*rounds)),
    };
    let evidence = format!(
        "The rules do not say when a team has won, so we tried each way. Without teams a game takes {} rounds. Playing {}.",
        number(usual),
        forms.iter().map(describe).collect::<Vec<_>>().join("; ")
    );
    Claim { says, ruling, evidence }
}
