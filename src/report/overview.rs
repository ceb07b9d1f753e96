//! What is asked of every game, and its headline figures.

use super::guide::{Guide, Headline, LENGTH, SEAT_GAP, UNFINISHED};
use super::questions::{Answer, Bar, Probe, Question};
use super::study::{EXPERT, Party, Study, is_mixed, whole};
use super::words::{self, Trend, extremes, number, percent};
use crate::document::{Block, Cell, Column, Document, Section, Table, Unit};
use crate::experiment::counted;
use crate::scenario::Scenario;
use crate::stats::Estimate;

pub(super) const QUESTIONS: &[Question] = &[
    Question { topic: "unfinished", asks: "Do some games never end?" },
    Question { topic: "seats", asks: "Does one seat win more than another?" },
    Question { topic: "table", asks: "Are the players at your table unevenly matched?" },
    Question { topic: "length", asks: "Is the game long?" },
];

/// The least gap between seats that players would notice, as a share of a fair share of the wins.
pub(super) const NOTICEABLE_SEAT_GAP: f64 = 0.1;

pub(super) fn subtitle(scenario: &Scenario, guide: &Guide, document: &Document) -> String {
    let players = counted(scenario.player_names().len() as u64, "player");
    let summary = scenario.summary_with(&players);
    let rules = if summary == players { format!("The rules as written, for {players}") } else { summary };
    let verdict = match document.findings.len() {
        _ if document.incomplete => "The report was stopped early.".to_owned(),
        0 => format!(
            "None of the {} faults that were looked for showed clearly.",
            QUESTIONS.len() + guide.questions.len()
        ),
        1 => "One thing stands out.".into(),
        count => format!("{count} things stand out, largest first."),
    };
    format!("{rules}, played by computer. {verdict}")
}

pub(super) fn answers(study: &Study<'_>) -> Vec<Answer> {
    let most_rounds = whole(&study.seated.table, "max_rounds");
    let unfinished = Probe {
        topic: "unfinished",
        headline: UNFINISHED,
        bar: Bar::Above(0.01),
        fault: "Games can fail to end",
        figures: &|party| {
            Some(format!("{} are still going after round {most_rounds}", percent(party.get("unfinished_rate"))))
        },
    };
    let seats = Probe {
        topic: "seats",
        headline: SEAT_GAP,
        bar: Bar::Gap(NOTICEABLE_SEAT_GAP * study.fair_share),
        fault: "The seats are not equal",
        figures: &|party| seat_figures(party).filter(|_| study.has_rivals()),
    };
    let length = Probe {
        topic: "length",
        headline: LENGTH,
        bar: Bar::Above(study.guide.long_game),
        fault: "The game is long",
        figures: &|party| party.ends().then(|| format!("it lasts {} rounds on average", number(party.get("rounds")))),
    };
    [unfinished, seats, length].iter().filter_map(|probe| probe.answer(study)).chain(uneven_table(study)).collect()
}

pub(super) fn seat_rates(party: &Party) -> impl Iterator<Item = (usize, Estimate)> {
    (1..=party.table.player_names().len()).map(|seat| (seat, party.get(&format!("win_rate.seat{seat}"))))
}

/// `seat 1 wins 28.1% of games and seat 4 wins 22.1%`.
fn seat_figures(party: &Party) -> Option<String> {
    let [(best, most), (worst, least)] = extremes(seat_rates(party))?;
    Some(format!("seat {best} wins {} of games and seat {worst} wins {}", percent(most), percent(least)))
}

/// `verdicts` are the words for seats that differ, and for seats that do not.
pub(super) fn seat_heading(study: &Study<'_>, [uneven, even]: [&str; 2]) -> String {
    let Some(figures) = seat_figures(&study.focus).filter(|_| study.has_rivals()) else {
        return format!("{}, so no seat has an edge.", study.why_no_rivals());
    };
    match Trend::of(study.focus.get("seat_gap"), NOTICEABLE_SEAT_GAP * study.fair_share) {
        Trend::Up => format!("{uneven}: {figures}."),
        Trend::Unclear => "More games are needed to judge the seats.".into(),
        _ => format!("{even}: no seat wins noticeably more than another."),
    }
}

pub(super) fn length_heading(party: &Party) -> String {
    let unfinished = party.get("unfinished_rate");
    if unfinished.value >= words::MANY_STOPPED {
        return format!("{} of games were stopped before they ended.", percent(unfinished));
    }
    let [short, long] = ["rounds.p10", "rounds.p90"].map(|name| words::amount(Unit::Whole, party.get(name)));
    format!("A game lasts {} rounds on average; eight in ten last from {short} to {long}.", number(party.get("rounds")))
}

/// How unevenly the players fare as they are seated; the question about seats evens out what they bring.
fn uneven_table(study: &Study<'_>) -> Option<Answer> {
    let seated = &study.seated;
    let names = seated.table.player_names();
    if !study.has_rivals() || !(is_mixed(&seated.table) || (study.guide.seats_differ)(&seated.table)) {
        return None;
    }
    let [(best, most), (worst, least)] = if seated.table.rotate {
        let first_seats = names.iter().enumerate().filter(|(seat, name)| !names[..*seat].contains(name));
        extremes(first_seats.map(|(_, name)| (format!("`{name}`"), seated.get(&format!("win_rate.{name}")))))?
    } else {
        extremes(seat_rates(seated).map(|(seat, rate)| (format!("seat {seat} (`{}`)", names[seat - 1]), rate)))?
    };
    let gap = words::difference(most, least);
    let (most, least) = (percent(most), percent(least));
    Some(Answer {
        topic: "table",
        headline: Headline::new("seat_gap", "the gap between the two", ""),
        measured: if seated.table.rotate { gap } else { seated.get("seat_gap") },
        unit: Unit::Gap,
        bar: Bar::Gap(0.4 * study.fair_share),
        text: format!("Your players are unevenly matched: {best} wins {most} of games and {worst} wins {least}."),
        command: study.run_command(&seated.table, seated.games()),
        games: seated.games(),
        others: Vec::new(),
        lever: None,
    })
}

pub(super) fn section(study: &Study<'_>) -> Section {
    let mut parties = vec![("casual", &study.casual), ("expert", &study.expert)];
    if parties.iter().all(|(_, party)| !party.is(&study.main)) {
        parties.push(("main table", &study.main));
    }
    let mut columns = vec![Column::plain("figure", "figure")];
    columns.extend(parties.iter().map(|(name, _)| Column::estimate(name.replace(' ', "_"), *name, Unit::Number)));
    let is_shown = |headline: &&Headline| parties.iter().any(|(_, party)| party.get(headline.metric).value > 0.0);
    let row = |headline: &Headline| {
        let cell = |party: &Party| {
            let figure = party.outcome.document.metric(headline.metric);
            figure.map_or(Cell::Empty, |figure| Cell::Measure(figure.estimate, figure.unit))
        };
        [headline.caption().into()].into_iter().chain(parties.iter().map(|(_, party)| cell(party))).collect()
    };
    let table = Table::new("headlines", "", columns.into_iter().map(Column::with_named_bounds).collect())
        .with_rows(study.guide.headlines.iter().filter(is_shown).map(row));

    let (casual, habit) = study.guide.casual;
    let mut who = format!(
        "Casual players (`{casual}`) {habit}. Expert players (`{EXPERT}`) follow the strongest strategy that comes \
         with evenodds, short of one that plays ahead."
    );
    if parties.len() > 2 {
        who += &format!(
            " The main table, on which any goals are judged, is {}.",
            words::listed(&line_up(&study.main.table))
        );
        if study.focus.table.rotate && !study.main.table.rotate {
            who += " Its players keep their seats, so its gap between seats includes any gap between the players.";
        }
    }
    who += &format!(" Unless it says otherwise, the rest of this page is about {}.", study.focus.name);
    let gaps = "A gap is the best one's share of wins less the worst one's, in percentage points: 28% against 22% is \
                a gap of 6 points. The true figure very likely lies within the range in brackets.";
    let [casual, expert] =
        [&study.casual, &study.expert].map(|party| words::length(party.get("rounds"), party.get("unfinished_rate")));
    Section {
        question: "What is a game like?".into(),
        heading: format!("Casual players take {casual} rounds, and experts take {expert}."),
        blocks: vec![Block::Text(who), Block::Table(table), Block::Text(gaps.into())],
    }
}

fn line_up(table: &Scenario) -> Vec<String> {
    table.player_names().chunk_by(|a, b| a == b).map(|run| format!("{} `{}`", run.len(), run[0])).collect()
}
