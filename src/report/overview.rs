//! What is asked of every game, and its headline figures.

use super::context::{Context, EXPERT, is_mixed};
use super::headline::{Headline, LENGTH, SEAT_GAP, UNFINISHED};
use super::questions::{Answer, Check, Threshold};
use super::runner::PlayerKind;
use super::words::{self, Trend, extremes, number, percent};
use crate::document::{Block, Cell, Column, Section, Table};
use crate::experiment::distinct;
use crate::stats::{Estimate, Unit};
use crate::text::listed;

/// The least gap between seats that players would notice, as a share of a fair share of the wins.
pub(crate) const NOTICEABLE_SEAT_GAP: f64 = 0.1;

pub(crate) fn answers(context: &Context<'_>) -> Vec<Answer> {
    let most_rounds = context.seated.table.integer("max_rounds");
    let unfinished = Check::new("unfinished", UNFINISHED, Threshold::Above(0.01), "Games can fail to end");
    let stopped = |rate| format!("{} are still going after round {most_rounds}", percent(rate));
    let least_gap = Threshold::Gap(NOTICEABLE_SEAT_GAP * context.fair_share);
    let seats = Check::new("seats", SEAT_GAP, least_gap, "The seats are not equal");
    let length = Check::new("length", LENGTH, Threshold::Above(context.definition.long_game), "The game is long");
    let lasts = |kind: &PlayerKind| format!("it lasts {} rounds on average", number(kind.get("rounds")));
    let answers = [
        context.ask(unfinished, |kind| Some(stopped(kind.get("unfinished_rate")))),
        context.ask(seats, |kind| seat_figures(kind).filter(|_| context.has_rivals())),
        context.ask(length, |kind| kind.ends().then(|| lasts(kind))),
        uneven_table(context),
    ];
    answers.into_iter().flatten().collect()
}

pub(crate) fn seat_rates(kind: &PlayerKind) -> impl Iterator<Item = Estimate> {
    (1..=kind.table.player_names().len()).map(|seat| kind.get(&format!("win_rate.seat{seat}")))
}

/// `seat 1 wins 28.1% of games and seat 4 wins 22.1%`.
fn seat_figures(kind: &PlayerKind) -> Option<String> {
    let [(best, most), (worst, least)] = extremes((1..).zip(seat_rates(kind)))?;
    Some(format!("seat {best} wins {} of games and seat {worst} wins {}", percent(most), percent(least)))
}

/// `verdicts` are the words for seats that differ, and for seats that do not.
pub(crate) fn seat_heading(context: &Context<'_>, [uneven, even]: [&str; 2]) -> String {
    let Some(figures) = seat_figures(&context.focus).filter(|_| context.has_rivals()) else {
        return format!("{}, so no seat has an edge.", context.why_no_rivals());
    };
    match Trend::of(context.focus.get("seat_gap"), NOTICEABLE_SEAT_GAP * context.fair_share) {
        Trend::Up => format!("{uneven}: {figures}."),
        Trend::Unclear => "More games are needed to judge the seats.".into(),
        _ => format!("{even}: no seat wins noticeably more than another."),
    }
}

pub(crate) fn length_heading(kind: &PlayerKind) -> String {
    let unfinished = kind.get("unfinished_rate");
    if unfinished.value >= words::MANY_STOPPED {
        return format!("{} of games were stopped before they ended.", percent(unfinished));
    }
    let [short, long] = ["rounds.p10", "rounds.p90"].map(|name| words::amount(Unit::Whole, kind.get(name)));
    format!("A game lasts {} rounds on average; eight in ten last from {short} to {long}.", number(kind.get("rounds")))
}

/// The gap between the players as they are seated. The question about seats rotates them instead.
fn uneven_table(context: &Context<'_>) -> Option<Answer> {
    let seated = &context.seated;
    let names = seated.table.player_names();
    if !context.has_rivals() || !(is_mixed(&seated.table) || (context.definition.seats_differ)(&seated.table)) {
        return None;
    }
    let [(best, most), (worst, least)] = if seated.table.rotate {
        let wins = |name| (format!("`{name}`"), seated.get(&format!("win_rate.{name}")));
        extremes(distinct(names.to_vec()).into_iter().map(wins))?
    } else {
        extremes((1..).zip(names).map(|(seat, name)| format!("seat {seat} (`{name}`)")).zip(seat_rates(seated)))?
    };
    let gap = if seated.table.rotate { most.less_at_worst(&least) } else { seated.get("seat_gap") };
    let figures = format!("{best} wins {} of games and {worst} wins {}", percent(most), percent(least));
    let headline = Headline::new("seat_gap", "the gap between the two", "");
    let check =
        Check::new("table", headline, Threshold::Gap(0.4 * context.fair_share), "Your players are unevenly matched");
    Some(check.measured(gap, Unit::Gap, figures, context.run_command(&seated.table, seated.games()), seated.games()))
}

pub(crate) fn section(context: &Context<'_>) -> Section {
    let mut kinds = vec![("casual", &context.casual), ("expert", &context.expert)];
    if kinds.iter().all(|(_, kind)| !kind.is(&context.main)) {
        kinds.push(("main table", &context.main));
    }
    let mut columns = vec![Column::named("figure")];
    columns.extend(kinds.iter().map(|(name, _)| Column::number(name.replace(' ', "_"), *name)));
    let is_shown = |headline: &&Headline| kinds.iter().any(|(_, kind)| kind.get(headline.metric).value > 0.0);
    let row = |headline: &Headline| {
        let cell = |kind: &PlayerKind| {
            let figure = kind.outcome.summary.metrics.find(headline.metric);
            figure.map_or(Cell::Empty, |figure| Cell::Measure(figure.estimate, figure.unit))
        };
        [headline.caption().into()].into_iter().chain(kinds.iter().map(|(_, kind)| cell(kind))).collect()
    };
    let table = Table::new("headlines", "", columns.into_iter().map(Column::with_named_bounds).collect())
        .with_rows(context.definition.headlines.iter().filter(is_shown).map(row));

    let (casual, habit) = context.definition.casual;
    let mut who = format!(
        "Casual players (`{casual}`) {habit}. Expert players (`{EXPERT}`) follow the strongest strategy that comes \
         with evenodds, short of one that plays ahead."
    );
    if kinds.len() > 2 {
        let runs = context.main.table.player_names().chunk_by(|a, b| a == b);
        let line_up: Vec<String> = runs.map(|run| format!("{} `{}`", run.len(), run[0])).collect();
        who += &format!(" The main table, on which any goals are judged, is {}.", listed(&line_up, "and"));
        if context.focus.table.rotate && !context.main.table.rotate {
            who += " Its players keep their seats, so its gap between seats includes any gap between the players.";
        }
    }
    who += &format!(" Unless it says otherwise, the rest of this page is about {}.", context.focus.name);
    let gaps = "A gap is the best one's share of wins less the worst one's, in percentage points: 28% against 22% is \
                a gap of 6 points. The true figure very likely lies within the range in brackets.";
    let [casual, expert] =
        [&context.casual, &context.expert].map(|kind| words::length(kind.get("rounds"), kind.get("unfinished_rate")));
    let heading = format!("Casual players take {casual} rounds, and experts take {expert}.");
    let blocks = vec![Block::Text(who), Block::Table(table), Block::Text(gaps.into())];
    Section::answer("What is a game like?", heading, blocks)
}
