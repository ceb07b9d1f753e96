//! Writes what the decisions and the named options are worth: their sections, findings and grade.

use crate::document::{Finding, Grade, Rating};
use crate::experiment::learn::Newcomer;
use crate::report::choices::{
    DEAD_TAKE_RATE, OptionFault, OptionWorth, STRONG_LOSS_IN_SHARES, STRONG_TAKE_RATE, sheet_row_of,
};
use crate::report::prelude::*;

/// A chart of options has at most this many bars, or it would not fit on a screen.
const MOST_BARS: usize = 24;
/// A finding names at most this many options in full. The table has them all.
const MOST_NAMED_IN_FINDING: usize = 4;

pub(super) fn sections(survey: &Survey) -> Vec<Section> {
    Vec::from_iter(
        decisions_section(survey)
            .into_iter()
            .chain(options_section(survey)),
    )
}

fn decisions_section(survey: &Survey) -> Option<Section> {
    let mut decisions = Vec::from_iter(&survey.choices.decisions);
    decisions.sort_by(|a, b| a.gain.value.total_cmp(&b.gain.value));
    let Newcomer { name, gain, .. } = decisions.first()?;
    let heading = if gain.high < 0.0 {
        let loss = SEAT_GAP.in_full(gain.negated());
        format!("`{name}` counts most: a strong player who makes it at random loses {loss}.")
    } else {
        "No decision clearly costs a strong player anything if it is made at random.".into()
    };
    let columns = vec![
        Column::named("decision"),
        Column::rate("win_rate", "wins, if it is made at random"),
        Column::number("loss", "loss"),
    ];
    let mut table = Table::new("decisions", "", columns);
    for Newcomer {
        name,
        win_rate,
        gain,
    } in decisions
    {
        let loss = Cell::Measure(gain.negated(), Unit::Gap);
        table
            .rows
            .push(vec![name.as_str().into(), (*win_rate).into(), loss]);
    }
    let text = "One strong player makes one kind of decision at random, and all others as before. It \
                takes every seat in turn, on the same deals as an unchanged player.";
    let blocks = vec![Block::Text(text.into()), Block::Table(table)];
    Some(Section::answer(
        "What is each decision worth?",
        heading,
        blocks,
    ))
}

fn options_section(survey: &Survey) -> Option<Section> {
    let choices = &survey.choices;
    choices.options.first()?;
    let columns = vec![
        Column::named("decision"),
        Column::named("option"),
        Column::rate("take_rate", "taken when offered"),
        Column::number("loss", "loss if forbidden"),
        Column::named("verdict"),
    ];
    let mut table = Table::new("options", "", columns);
    for option in &choices.options {
        let verdict = match option.fault {
            Some(OptionFault::Dead) => "dead",
            Some(OptionFault::TooStrong) => "too strong",
            None => "",
        };
        table.rows.push(vec![
            option.decision.as_str().into(),
            option.name.as_str().into(),
            option.take_rate.into(),
            Cell::Measure(option.loss, Unit::Gap),
            verdict.into(),
        ]);
    }
    let mut text =
        "One strong player may not take an option unless it has no other, and plays the \
                    same deals as one who may. What it loses is caused by the option, where a win \
                    rate by option would also show who could afford it."
            .to_owned();
    if choices.options_left_out > 0 {
        text += &format!(
            " The {} that were offered least often were not tried.",
            choices.options_left_out
        );
    }
    let blocks = vec![
        Block::Text(text),
        Block::Chart(loss_chart(survey, "options")),
        Block::Table(table),
    ];
    let heading = strongest_sentence(survey)
        .unwrap_or("No option is clearly missed if it is forbidden.".into());
    Some(Section::answer(
        "Which choices are too strong, and which are dead?",
        heading,
        blocks,
    ))
}

fn strongest_sentence(survey: &Survey) -> Option<String> {
    let mut options = survey
        .choices
        .options
        .iter()
        .filter(|option| option.name != "pass");
    let strongest = options.next().filter(|option| option.loss.low > 0.0)?;
    Some(format!(
        "The strongest option is `{}`: {}.",
        strongest.name,
        worth_clause(strongest)
    ))
}

/// Names the strongest option at the top of the page, unless the game's own checks judge its
/// options or a finding names it.
pub(super) fn strongest_note(survey: &Survey) -> Option<String> {
    let is_named = !survey.choices.with_fault(OptionFault::TooStrong).is_empty();
    strongest_sentence(survey).filter(|_| judges_options(survey) && !is_named)
}

fn judges_options(survey: &Survey) -> bool {
    survey.scenario.game_file().is_some() && !survey.choices.options.is_empty()
}

fn worth_clause(option: &OptionWorth) -> String {
    format!(
        "strong players take it {} of the times that it is offered, and one who may not loses {}",
        percent(option.take_rate),
        SEAT_GAP.in_full(option.loss)
    )
}

fn label(survey: &Survey, option: &OptionWorth) -> String {
    let options = &survey.choices.options;
    if options
        .iter()
        .all(|other| other.decision == option.decision)
    {
        option.name.clone()
    } else {
        format!("{}: {}", option.decision, option.name)
    }
}

/// A bar for each of `options`, in the colour of strong players.
fn ranking(
    survey: &Survey,
    options: &[&OptionWorth],
    figure: fn(&OptionWorth) -> Estimate,
) -> Plot {
    let shown = &options[..options.len().min(MOST_BARS)];
    Plot::Ranking {
        categories: shown.iter().map(|option| label(survey, option)).collect(),
        series: vec![
            survey
                .strong
                .series(shown.iter().map(|option| figure(option))),
        ],
    }
}

fn loss_chart(survey: &Survey, name: &str) -> Chart {
    let plot = ranking(survey, &Vec::from_iter(&survey.choices.options), |option| {
        option.loss
    });
    let x = Axis::new("wins that one strong player loses", Unit::RateChange);
    Chart::new(
        name,
        "Which options are missed if they are forbidden?",
        x,
        Axis::plain("option"),
        plot,
    )
}

fn take_rate_chart(survey: &Survey) -> Chart {
    let mut options = Vec::from_iter(&survey.choices.options);
    options.sort_by(|a, b| a.take_rate.value.total_cmp(&b.take_rate.value));
    let plot = ranking(survey, &options, |option| option.take_rate);
    let x = Axis::rate("taken by strong players when it is offered");
    Chart::new(
        "options_taken",
        "Which options are taken?",
        x,
        Axis::plain("option"),
        plot,
    )
}

/// One finding for the options that are too strong, and one for those that are dead.
pub(super) fn findings(survey: &Survey) -> Vec<Finding> {
    let mut findings = Vec::new();
    let too_strong = survey.choices.with_fault(OptionFault::TooStrong);
    if !too_strong.is_empty() {
        let sentences = too_strong
            .iter()
            .map(|it| format!("`{}` is too strong: {}.", it.name, worth_clause(it)));
        let how_sure = format!(
            "We call an option too strong if it is surely taken over {} of the time, and its loss \
             is surely over {} of a player's usual wins.",
            whole_percent(STRONG_TAKE_RATE),
            whole_percent(STRONG_LOSS_IN_SHARES)
        );
        findings.push(Finding {
            topic: "strong_option",
            details: vec![("How sure", how_sure)],
            chart: Some(loss_chart(survey, "strong_options").rounded()),
            ..finding(
                survey,
                sentences.collect(),
                &too_strong[0].name,
                "weaker or dearer",
            )
        });
    }
    let dead = dead_options(survey);
    if let Some((first, _)) = dead.first() {
        let sentences = dead
            .iter()
            .map(|(name, why)| format!("`{name}` is dead: {why}."));
        let how_sure = format!(
            "We call an option dead if it is surely taken under {} of the time, a player who \
             may not take it loses next to nothing, and one who always takes it surely loses.",
            whole_percent(DEAD_TAKE_RATE)
        );
        findings.push(Finding {
            topic: "dead_option",
            details: vec![("How sure", how_sure)],
            chart: Some(take_rate_chart(survey).rounded()),
            ..finding(survey, sentences.collect(), first, "stronger or cheaper")
        });
    }
    findings
}

/// The name of each dead option, with a clause that says why it is.
fn dead_options(survey: &Survey) -> Vec<(&str, String)> {
    let mut dead = Vec::new();
    for option in survey.choices.with_fault(OptionFault::Dead) {
        let why = format!(
            "strong players take it {} of the times that it is offered, and one who always does \
             loses {}",
            percent(option.take_rate),
            SEAT_GAP.in_full(option.loss_if_forced.unwrap_or(Estimate::UNDEFINED))
        );
        dead.push((option.name.as_str(), why));
    }
    for name in &survey.choices.never_offered {
        dead.push((name, "strong players never had it to choose".into()));
    }
    dead
}

/// A finding made of `sentences`, whose advice is to make the option `first` as `wanted`.
fn finding(survey: &Survey, mut sentences: Vec<String>, first: &str, wanted: &str) -> Finding {
    let others = sentences.len().saturating_sub(MOST_NAMED_IN_FINDING);
    sentences.truncate(MOST_NAMED_IN_FINDING);
    if others > 0 {
        sentences.push(format!("The same goes for {others} more."));
    }
    let mut advice = format!("Make it {wanted}, and run the report again.");
    if let Some(row) = sheet_row_of(&survey.scenario, first) {
        advice += &format!(" The numbers of `{first}` are the keys that start with `{row}`.");
    }
    Finding {
        text: sentences.join(" "),
        command: CommandLine::report(&survey.scenario).to_string(),
        notes: vec![
            ("Holds for", "Strong players.".into()),
            ("What to try", advice),
        ],
        ..Finding::default()
    }
}

/// The grade of a game file's named options. A game without any gets none.
pub(super) fn grade(survey: &Survey) -> Option<Grade> {
    let too_strong = survey.choices.with_fault(OptionFault::TooStrong).len();
    let dead = dead_options(survey).len();
    let all = survey.choices.options.len() + survey.choices.never_offered.len();
    judges_options(survey).then(|| Grade {
        area: "Options",
        title: "Options".into(),
        rating: if too_strong + dead > 0 {
            Rating::Off
        } else {
            Rating::Fine
        },
        figure: format!("{} of {all}", too_strong + dead),
        reason: format!(
            "Options that are too strong ({too_strong}) or dead ({dead}), among strong players."
        ),
        size: Some((too_strong + dead).min(1) as f64 * 2.0),
    })
}
