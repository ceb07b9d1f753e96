//! Does skill matter? Match-ups, and what a planner loses without each of its decisions.

use super::solo;
use crate::experiment::Diff;
use crate::report::prelude::*;
use crate::study::effort::Wanted;

/// The planner with a changed habit. A slash keeps the name apart from every strategy file's.
const PUPIL: &str = "the/pupil";
const PLANNED: &str = "any with lowest turns_left";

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
const NO_CHOICES: Habit = Habit { label: "all three: no choices", path: None, attempt: None, advance: None };
const ONLY_BY_ACE: Habit = Habit { path: BY_ACE.path, ..NO_CHOICES };
const HABITS: [Habit; 7] = [
    ANY_LANE,
    Habit { label: "never moves sideways", attempt: None, ..PLANNER },
    Habit { label: "always leaps, never steps", advance: None, ..PLANNER },
    NO_CHOICES,
    Habit { label: "moves sideways at random", attempt: Some("any with lowest random"), ..PLANNER },
    Habit { label: "leans to empty lanes", path: Some("any with lowest turns_left + rivals / 4"), ..PLANNER },
    Habit { label: "shuns taken lanes", path: Some("any with lowest turns_left + 2 * rivals"), ..PLANNER },
];

pub(super) fn section(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    let (by, measure) = match context.has_rivals() {
        true => ("win_rate", Axis::rate("games won by the newcomer")),
        false => ("rounds", Axis::plain("rounds")),
    };
    let standings = matchups::standings(context, &[by])?.remove(0);
    let (planner, effects) = lessons(context, PLANNER, &HABITS)?;
    let (_, by_ace) = lessons(context, ANY_LANE, &[BY_ACE])?;
    let (_, only_by_ace) = lessons(context, NO_CHOICES, &[ONLY_BY_ACE])?;
    let crowding = if context.has_rivals() { crowding(context)? } else { None };
    let exact = solo::block(context)?;
    notes.claims.extend([
        path(context, &effects[0]),
        sideways(context, &effects[1], &effects[4]),
        ace(context, &by_ace[0], &only_by_ace[0]),
        rivals(context, &effects[5..]),
    ]);

    let [expert, straight] =
        [EXPERT, "straight"].map(|name| matchups::result(&standings, name, context.definition.casual.0));
    let (edge, figures) = if context.has_rivals() {
        let (wins, fewer) = (percent(expert), percent(straight));
        let text = format!("against casual players a strong one wins {wins}, and one who makes no choices {fewer}.");
        (expert.less(&straight), text)
    } else {
        let (rounds, more) = (rounds(expert), number(straight));
        let text =
            format!("with a strong player the game takes {rounds}, and with a player who makes no choices {more}.");
        (straight.less(&expert), text)
    };
    let heading = match Trend::of(edge, 2.0 * least_effect(context, straight)) {
        Trend::Up => format!("Skill matters: {figures}"),
        Trend::Unclear => TOO_FEW.into(),
        _ => format!("Skill hardly matters: {figures}"),
    };
    let mut blocks = Vec::new();
    if context.has_rivals() {
        let (fair, unbeaten) = (round_percent(context.fair_share()), matchups::unbeaten(&standings));
        blocks.push(Block::Text(format!("{} A fair share is {fair}. {unbeaten}", matchups::HOW_TO_READ)));
    }
    let title = "Which way of playing does best, and against whom?";
    blocks.push(matchups::chart(&standings, "matchups", title, measure));
    blocks.push(Block::Text(
        "To see which decision matters, one `planner`, who always takes the quickest route, changes one habit at a \
         time. The deals and the other planners stay the same."
            .into(),
    ));
    blocks.push(Block::Chart(habits_chart(context, planner, &effects)));
    blocks.extend(crowding.into_iter().chain(exact));
    Ok(Section::answer(question, heading, blocks))
}

/// The pupil's result with the habit `usual`, and what each of `habits` changes: its wins, or without rivals the length.
fn lessons(context: &Context<'_>, usual: Habit, habits: &[Habit]) -> Result<(Estimate, Vec<Change>)> {
    let table = |habit: &Habit| -> Result<Scenario> {
        let rules = [("path", habit.path), ("attempt", habit.attempt), ("advance", habit.advance)];
        let rules: String =
            rules.iter().filter_map(|(decision, rule)| Some(format!("{decision} = \"{}\"\n", (*rule)?))).collect();
        let known = context.casual.table.with_strategy_text(PUPIL, format!("game = \"irps\"\n[decide]\n{rules}"))?;
        known.match_up(PUPIL, if context.has_rivals() { "planner" } else { PUPIL })
    };
    let metric = if context.has_rivals() { format!("win_rate.{PUPIL}") } else { "rounds".into() };
    let variants = habits.iter().map(table).collect::<Result<Vec<_>>>()?;
    // The effects are small, so these games are paired.
    let (runner, usual) = (context.runner, table(&usual)?);
    let usual = usual.with_games(runner.affordable(runner.games(Effort::Full), &[&usual])?);
    let diff = Diff::prepare(&usual, &variants, Wanted::named([&metric]), &runner.base)?;
    let results = runner.finished(diff.measure(&runner.base))?;
    let changes = results.variants.iter().filter_map(|variant| variant.change(&metric).cloned());
    Ok((results.baseline.get(&metric), changes.collect()))
}

/// The least change that matters, in wins or in a length of about `usual`.
fn least_effect(context: &Context<'_>, usual: Estimate) -> f64 {
    if context.has_rivals() { 0.05 * context.fair_share() } else { 0.02 * usual.value }
}

/// Whether a habit helps the pupil by `times` the least that matters.
fn help(context: &Context<'_>, effect: &Change, times: f64) -> Trend {
    let gain = if context.has_rivals() { effect.change } else { effect.change.negated() };
    Trend::of(gain, times * least_effect(context, effect.before))
}

/// `its share of wins goes from 25.0% to 20.1%`.
fn outcome(context: &Context<'_>, effect: &Change) -> String {
    match context.has_rivals() {
        true => format!("its share of wins {}", goes("goes", effect)),
        false => format!("the game {}", counting(goes("goes", effect), " rounds")),
    }
}

fn path(context: &Context<'_>, any_lane: &Change) -> Claim {
    let ruling = match (help(context, any_lane, 4.0), help(context, any_lane, 1.0)) {
        (Trend::Down, _) => Ruling::Holds,
        (_, Trend::Down) => Ruling::Partly,
        (_, Trend::Unclear) => Ruling::Unclear,
        _ => Ruling::Fails,
    };
    let evidence =
        format!("When a good player starts in any lane instead of the best, {}.", outcome(context, any_lane));
    Claim { says: "The choice of path is very important", ruling, evidence }
}

fn sideways(context: &Context<'_>, never: &Change, careless: &Change) -> Claim {
    let says = "Moving sideways can put you on a better path, but can slow you considerably";
    if context.casual.table.value("sideways") == false {
        return Claim::untested(says, "These rules have no sideways moves.");
    }
    let ruling = match [never, careless].map(|habit| help(context, habit, 1.0)) {
        [Trend::Down, Trend::Down] => Ruling::Holds,
        trends if trends.contains(&Trend::Unclear) => Ruling::Unclear,
        trends if trends.contains(&Trend::Down) => Ruling::Partly,
        _ => Ruling::Fails,
    };
    let [never, careless] = [never, careless].map(|habit| outcome(context, habit));
    let evidence =
        format!("When a good player gives up moving sideways, {never}. When it moves sideways at random, {careless}.");
    Claim { says, ruling, evidence }
}

fn ace(context: &Context<'_>, planning: &Change, straight: &Change) -> Claim {
    let ruling = match [planning, straight].map(|habit| help(context, habit, 1.0)) {
        [Trend::Up, _] => Ruling::Holds,
        [Trend::Unclear, _] | [_, Trend::Unclear] => Ruling::Unclear,
        [_, Trend::Up] => Ruling::Partly,
        _ => Ruling::NotShown,
    };
    let [planning, straight] = [planning, straight].map(|habit| outcome(context, habit));
    let evidence = format!(
        "We had a player pick the lane whose ace suits it best, instead of any lane. If it then stays in that lane, \
         {straight}. If it moves sideways well, and so can reach a better ace later, {planning}."
    );
    Claim { says: "The ace should weigh on the choice of path", ruling, evidence }
}

fn rivals(context: &Context<'_>, avoiding: &[Change]) -> Claim {
    let says = "Knowing your rivals' paths can be useful";
    if !context.has_rivals() {
        return Claim::untested(says, format!("{}.", context.why_no_rivals()));
    }
    let trends: Vec<Trend> = avoiding.iter().map(|effect| help(context, effect, 1.0)).collect();
    let ruling = match [Trend::Up, Trend::Unclear].map(|trend| trends.contains(&trend)) {
        [true, _] => Ruling::Holds,
        [_, true] => Ruling::Unclear,
        _ => Ruling::NotShown,
    };
    let evidence = format!(
        "We tested only the plain use of it, keeping out of taken lanes. When a good player leans to empty lanes, {}; \
         when it shuns taken ones, {}.",
        outcome(context, &avoiding[0]),
        outcome(context, &avoiding[1])
    );
    Claim { says, ruling, evidence }
}

fn habits_chart(context: &Context<'_>, planner: Estimate, effects: &[Change]) -> Chart {
    let shown = if context.has_rivals() { HABITS.len() } else { 5 };
    let changed = HABITS[..shown].iter().zip(effects).map(|(habit, effect)| (habit.label, effect.after));
    let plot = Plot::ranking([(PLANNER.label, planner)].into_iter().chain(changed));
    let x = if context.has_rivals() { Axis::rate("games won") } else { Axis::plain("rounds") };
    let chart = Chart::new("decisions", "What is each decision worth?", x, Axis::plain("the planner"), plot);
    if context.has_rivals() { chart.marked(Mark::fair(context.fair_share())) } else { chart }
}

/// How players fare who happen to start alone in a lane.
fn crowding(context: &Context<'_>) -> Result<Option<Block>> {
    let table = &context.casual.table;
    let (grouped, deals) =
        context.runner.group(table, context.runner.games(Effort::Full), ["start_lane", "won"], |player, seats| {
            let [lane, won] = seats[player.seat];
            ([u32::from(seats.iter().filter(|[other, _]| *other == lane).count() == 1)], won)
        })?;
    let [sharing, alone] = [0.0, 1.0].map(|is_alone: f64| {
        let group = grouped.groups.iter().find(|group| group.keys[0] == is_alone);
        group.map_or(Estimate::UNDEFINED, |group| group.sums[0].rate(deals))
    });
    Ok((sharing.value + alone.value).is_finite().then(|| {
        Block::Text(format!(
            "Casual players who happen to start alone in a lane win {} of their games, and those who share one win {}. \
             That is only an association, not advice: the last two bars show what seeking an empty lane really does.",
            percent(alone),
            percent(sharing)
        ))
    }))
}
