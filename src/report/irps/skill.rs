//! Does skill matter? Match-ups, and what a planner loses without each of its decisions.

use super::solo;
use crate::document::{Axis, Block, Chart, Mark, Plot, Section, Unit};
use crate::error::Result;
use crate::experiment::{Change, Wanted};
use crate::report::claims::{Claim, Ruling};
use crate::report::guide::Headline;
use crate::report::matchups;
use crate::report::questions::{Answer, Bar};
use crate::report::study::{EXPERT, Notes, Study, value};
use crate::report::words::{TOO_FEW, Trend, from_to, negated, number, percent, round_percent, share};
use crate::scenario::Scenario;
use crate::stats::Estimate;

/// The planner with a changed habit. No file's name has a slash, so no other strategy has this name.
const PUPIL: &str = "the/pupil";
const PLANNED: &str = "any with lowest turns_left";
const PUPIL_GAMES: u64 = 250_000;

/// How the pupil plays; a decision without a rule takes its default.
#[derive(Clone, Copy)]
struct Habit {
    label: &'static str,
    path: Option<&'static str>,
    attempt: Option<&'static str>,
    advance: Option<&'static str>,
}

const PLANNER: Habit =
    Habit { label: "plans everything", path: Some(PLANNED), attempt: Some(PLANNED), advance: Some(PLANNED) };
const ANY_LANE: Habit = Habit { label: "starts in any lane", path: None, ..PLANNER };
const BY_ACE: Habit =
    Habit { label: "picks a lane by its ace alone", path: Some("any with highest ace_pips + random / 2"), ..PLANNER };
const HABITS: [Habit; 6] = [
    ANY_LANE,
    Habit { label: "never moves sideways", attempt: None, ..PLANNER },
    Habit { label: "always leaps, never steps", advance: None, ..PLANNER },
    Habit { label: "all three: no choices", path: None, attempt: None, advance: None },
    Habit { label: "leans to empty lanes", path: Some("any with lowest turns_left + rivals / 4"), ..PLANNER },
    Habit { label: "shuns taken lanes", path: Some("any with lowest turns_left + 2 * rivals"), ..PLANNER },
];

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    let (by, measure, unit) = if study.has_rivals() {
        ("win_rate", "games won by the newcomer", Unit::Rate)
    } else {
        ("rounds", "rounds", Unit::Number)
    };
    let standings = matchups::standings(study, &[by], 50_000)?.remove(0);
    let (planner, effects) = lessons(study, PLANNER, &HABITS)?;
    let (_, by_ace) = lessons(study, ANY_LANE, &[BY_ACE])?;
    let crowding = crowding(study)?;
    let exact = solo::blocks(study)?;
    notes.answers.extend(keeps_up(study)?);
    notes.claims.extend([
        path(study, &effects[0]),
        sideways(study, &effects[1]),
        ace(study, &by_ace[0]),
        rivals(study, &effects[4..]),
    ]);

    let [expert, straight] = [EXPERT, "straight"].map(|name| matchups::result(&standings, name, study.guide.casual.0));
    let figures = match study.has_rivals() {
        true => format!(
            "against casual players an expert wins {}, and a player who makes no choices {}.",
            percent(expert),
            percent(straight)
        ),
        false => format!(
            "with an expert the game takes {} rounds, and with a player who makes no choices {}.",
            number(expert),
            number(straight)
        ),
    };
    let edge = if study.has_rivals() { expert.less(&straight) } else { straight.less(&expert) };
    let heading = match Trend::of(edge, 2.0 * least_effect(study, straight)) {
        Trend::Up => format!("Yes: {figures}"),
        Trend::Unclear => TOO_FEW.into(),
        _ => format!("Hardly: {figures}"),
    };
    let mut blocks = Vec::new();
    if study.has_rivals() {
        let fair = round_percent(study.fair_share);
        blocks.push(Block::Text(format!(
            "{} A fair share is {fair}. {}",
            matchups::HOW_TO_READ,
            matchups::unbeaten(&standings)
        )));
    }
    blocks.push(matchups::chart(
        &standings,
        "matchups",
        "Which way of playing does best, and against whom?",
        measure,
        unit,
    ));
    blocks.push(Block::Text(
        "To see which decision matters, one `planner`, who always takes the quickest route, changes one habit at a \
         time. The deals and the other planners stay the same."
            .into(),
    ));
    blocks.push(Block::Chart(habits_chart(study, planner, &effects)));
    blocks.extend(crowding.into_iter().chain(exact));
    Ok(Section { question: "Does skill matter?".into(), heading, blocks })
}

/// The pupil's result with the habit `usual`, and what each of `habits` changes: its wins, or without rivals the length.
fn lessons(study: &Study<'_>, usual: Habit, habits: &[Habit]) -> Result<(Estimate, Vec<Change>)> {
    let table = |habit: &Habit| -> Result<Scenario> {
        let rules = [("path", habit.path), ("attempt", habit.attempt), ("advance", habit.advance)];
        let rules: String =
            rules.iter().filter_map(|(decision, rule)| Some(format!("{decision} = \"{}\"\n", (*rule)?))).collect();
        let known = study.casual.table.with_strategy_text(PUPIL, format!("game = \"irps\"\n[decide]\n{rules}"))?;
        study.match_up(&known, PUPIL, if study.has_rivals() { "planner" } else { PUPIL })
    };
    let metric = if study.has_rivals() { format!("win_rate.{PUPIL}") } else { "rounds".into() };
    let variants = habits.iter().map(table).collect::<Result<Vec<_>>>()?;
    let results = study.lab.diff(&table(&usual)?, &variants, Wanted::named([&metric]), PUPIL_GAMES)?.results;
    let changes = results.variants.iter().filter_map(|variant| variant.change(&metric).cloned());
    Ok((results.baseline.get(&metric), changes.collect()))
}

/// The least change that matters, in wins or in a length of about `usual`.
fn least_effect(study: &Study<'_>, usual: Estimate) -> f64 {
    if study.has_rivals() { 0.05 * study.fair_share } else { 0.02 * usual.value }
}

/// Whether a habit helps the pupil by `times` the least that matters.
fn help(study: &Study<'_>, effect: &Change, times: f64) -> Trend {
    let gain = if study.has_rivals() { effect.change } else { negated(effect.change) };
    Trend::of(gain, times * least_effect(study, effect.before))
}

/// `its share of wins goes from 25.0% to 20.1%`.
fn outcome(study: &Study<'_>, effect: &Change) -> String {
    match study.has_rivals() {
        true => format!("its share of wins goes {}", from_to(effect)),
        false => format!("the game goes {} rounds", from_to(effect)),
    }
}

fn path(study: &Study<'_>, any_lane: &Change) -> Claim {
    let ruling = match (help(study, any_lane, 4.0), help(study, any_lane, 1.0)) {
        (Trend::Down, _) => Ruling::Holds,
        (_, Trend::Down) => Ruling::Partly,
        (_, Trend::Unclear) => Ruling::Unclear,
        _ => Ruling::Fails,
    };
    let evidence = format!("When a good player starts in any lane instead of the best, {}.", outcome(study, any_lane));
    Claim { says: "The choice of path is very important", ruling, evidence }
}

fn sideways(study: &Study<'_>, never: &Change) -> Claim {
    let says = "Moving sideways slows you considerably";
    if value(&study.casual.table, "sideways") == false {
        return Claim::untested(says, "These rules have no sideways moves.");
    }
    let trend = help(study, never, 1.0);
    let moral =
        if trend == Trend::Down { "A sideways move costs a turn, but a well-chosen one saves more. " } else { "" };
    let evidence = format!("{moral}When a good player gives up moving sideways, {}.", outcome(study, never));
    Claim { says, ruling: Ruling::of(trend), evidence }
}

fn ace(study: &Study<'_>, by_ace: &Change) -> Claim {
    let evidence = format!(
        "When a player picks the lane whose ace suits it best instead of any lane, {}.",
        outcome(study, by_ace)
    );
    Claim { says: "The ace should weigh on the choice of path", ruling: Ruling::of(help(study, by_ace, 1.0)), evidence }
}

fn rivals(study: &Study<'_>, avoiding: &[Change]) -> Claim {
    let says = "Knowing your rivals' paths helps";
    if !study.has_rivals() {
        return Claim::untested(says, format!("{}.", study.why_no_rivals()));
    }
    let trends: Vec<Trend> = avoiding.iter().map(|effect| help(study, effect, 1.0)).collect();
    let trend = [Trend::Up, Trend::Unclear].into_iter().find(|trend| trends.contains(trend)).unwrap_or(Trend::Level);
    let evidence = format!(
        "We tested the plain use of it, keeping out of taken lanes. When a good player leans to empty lanes, {}; \
         when it shuns taken ones, {}.",
        outcome(study, &avoiding[0]),
        from_to(&avoiding[1])
    );
    Claim { says, ruling: Ruling::of(trend), evidence }
}

fn habits_chart(study: &Study<'_>, planner: Estimate, effects: &[Change]) -> Chart {
    let shown = if study.has_rivals() { HABITS.len() } else { 4 };
    let plot = Plot::Ranking {
        categories: [PLANNER].iter().chain(&HABITS[..shown]).map(|habit| habit.label.into()).collect(),
        values: [planner].into_iter().chain(effects[..shown].iter().map(|effect| effect.after)).collect(),
    };
    let x = if study.has_rivals() { Axis::new("games won", Unit::Rate) } else { Axis::plain("rounds") };
    let chart = Chart::new("decisions", "What is each decision worth?", x, Axis::plain("the planner"), plot);
    if study.has_rivals() { chart.marked(Mark::fair(study.fair_share)) } else { chart }
}

/// How players fare who happen to start alone in a lane.
fn crowding(study: &Study<'_>) -> Result<Option<Block>> {
    if !study.has_rivals() {
        return Ok(None);
    }
    let players = study.players();
    // Those who share a lane, then those who do not: how many they are, and their wins.
    let mut groups = [[0u64; 2]; 2];
    let columns = ["start_lane", "won"].map(|name| study.seat_columns(name));
    study.lab.observe(&study.focus.table, 200_000, |_, rows| {
        let [lanes, wins] = columns.each_ref().map(|seats| Vec::from_iter(seats.iter().map(|&seat| rows.column(seat))));
        for (row, seat) in (0..rows.len()).flat_map(|row| (0..players).map(move |seat| (row, seat))) {
            let is_alone = lanes.iter().filter(|lane| lane[row] == lanes[seat][row]).count() == 1;
            let [count, won] = &mut groups[usize::from(is_alone)];
            (*count, *won) = (*count + 1, *won + u64::from(wins[seat][row]));
        }
    })?;
    let [sharing, alone] = groups.map(|[count, won]| share(won, count, count));
    Ok((sharing.value + alone.value).is_finite().then(|| {
        Block::Text(format!(
            "Players who happen to start alone in a lane win {} of their games, and those who share one win {}. \
             That is only an association, not advice: the last two bars show what seeking an empty lane really does.",
            percent(alone),
            percent(sharing)
        ))
    }))
}

fn keeps_up(study: &Study<'_>) -> Result<Option<Answer>> {
    // With partners, the experts would carry the newcomer.
    if !study.has_rivals() || study.fair_share * study.players() as f64 > 1.5 {
        return Ok(None);
    }
    let table = study.match_up(&study.casual.table, "straight", EXPERT)?;
    let outcome = study.lab.run(&table, 100_000)?;
    let (measured, games) = (outcome.get("win_rate.straight"), outcome.document.games);
    Ok(Some(Answer {
        topic: "skill",
        headline: Headline::new("win_rate.straight", "that player's share of wins", ""),
        measured,
        unit: Unit::Rate,
        bar: Bar::Above(0.8 * study.fair_share),
        text: format!(
            "Choices hardly matter: a player who makes none still wins {} of games against experts.",
            percent(measured)
        ),
        command: study.run_command(&table, games),
        games,
        others: Vec::new(),
        lever: None,
    }))
}
