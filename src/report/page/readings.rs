//! Writes the section on how much the results depend on our interpretations ("readings") of unclear
//! rules, and on choices left to the game master (GM).

use crate::model::DefaultOrigin;
use crate::report::prelude::*;
use crate::report::readings::{AlternativeRuleReading, Readings};

const QUESTION: &str = "What our readings are worth";
const INTRODUCTION: &str = "Where the rules are unclear, or leave something to the GM, the \
                            simulator had to choose. Here each choice is changed alone. The \
                            higher it stands, the more this report depends on it. An unclear rule \
                            is worth settling; what is up to the GM is meant to vary.";

/// A game whose rules needed no reading has no such section.
pub(super) fn section(survey: &Survey, readings: &Readings) -> Option<Section> {
    let mut origins = survey.scenario.schema().keys.iter().map(|key| key.origin);
    origins.find(|origin| matches!(origin, DefaultOrigin::Ruling | DefaultOrigin::Gm))?;
    if let Some(why) = survey.focus.why_inconclusive(RequiredEndings::SomeWinners) {
        return Some(Section::answer(
            QUESTION,
            cannot_judge_heading(&why),
            vec![],
        ));
    }
    let columns = vec![
        Column::plain("reading", "if instead"),
        Column::plain("effect", "then, above all"),
    ];
    let mut ranked = Table::new("readings_ranked", "", columns);
    let mut bars = Vec::new();
    let mut without_effect = Vec::new();
    for reading in &readings.tried {
        let AlternativeRuleReading { says, setting, .. } = reading;
        let Some(movement) = reading.largest_movement else {
            without_effect.push(setting);
            continue;
        };
        let origin = if reading.origin == DefaultOrigin::Ruling {
            "unclear in the rules"
        } else {
            "up to the GM"
        };
        let description = format!("{} ({setting}; {origin})", capitalised(says));
        ranked
            .rows
            .push(vec![description.into(), movement.clause().into()]);
        bars.push((
            format!("{setting} ({})", movement.quantity.metric),
            movement.relative_size(),
        ));
    }

    let mut blocks = vec![Block::Text(INTRODUCTION.into())];
    if !bars.is_empty() {
        let x = Axis::rate("change in the figure that moves most");
        let y = Axis::plain("other reading, and that figure");
        let chart = Chart::new(
            "readings",
            "Which of our choices matter most?",
            x,
            y,
            Plot::ranking(bars),
        );
        blocks.extend([Block::Chart(chart), Block::Table(ranked)]);
    }
    if !without_effect.is_empty() {
        let settings = listed_names(without_effect, "and");
        blocks.push(Block::Text(format!(
            "No clear effect in these games: {settings}."
        )));
    }
    if !readings.untried_keys.is_empty() {
        let keys = listed_names(&readings.untried_keys, "and");
        blocks.push(Block::Text(format!(
            "Not changed, for want of another value to try: {keys}."
        )));
    }
    blocks.push(Block::Data(all_changes(survey, &readings.tried)));
    Some(Section::answer(
        QUESTION,
        heading(survey, &readings.tried),
        blocks,
    ))
}

/// Writes the section's heading, which names the rule whose interpretation the author should settle
/// first. An unclear rule comes before a choice of the game master, because the author can rewrite
/// a rule, and the game master's choices are meant to vary.
fn heading(survey: &Survey, readings: &[AlternativeRuleReading]) -> String {
    let mut news = Vec::new();
    for reading in readings {
        // The heading skips changes of teams, and figures that drop to 0. Such effects usually
        // follow from the rule's definition, and tell the author nothing new.
        if let Some(movement) = reading.largest_movement
            && movement.is_noticeable()
            && movement.after.value > 0.0
            && !survey.definition.team_keys.contains(&reading.key.as_str())
        {
            news.push((reading, movement));
        }
    }
    match news
        .iter()
        .min_by_key(|(reading, _)| reading.origin != DefaultOrigin::Ruling)
    {
        Some((reading, movement)) => {
            format!(
                "Settle `{}` first: if {}, {}.",
                reading.key,
                reading.says,
                movement.clause()
            )
        }
        None => "No other reading clearly changes the picture.".into(),
    }
}

/// Makes a machine-readable grid of how each of the game's main figures changes under each
/// alternative interpretation of a rule.
fn all_changes(survey: &Survey, readings: &[AlternativeRuleReading]) -> Table {
    let mut table = Table::new("readings", "", vec![Column::named("set")]);
    let headlines = &*survey.definition.headlines;
    for headline in headlines {
        table
            .columns
            .push(Column::number(headline.metric, headline.metric).with_named_bounds());
    }
    for reading in readings {
        let mut row = vec![reading.setting.as_str().into()];
        for &headline in headlines {
            let movement = survey.focus.change_to(&reading.played, headline);
            row.push(movement.map_or(Cell::Empty, |movement| movement.change.into()));
        }
        table.rows.push(row);
    }
    table
}
