//! Is the draw fair? Wins by the shape of the character.

use super::terms::CHARACTER_GAP;
use crate::games::irps::cards::SHAPES;
use crate::games::irps::row::shape_rates;
use crate::report::prelude::*;

/// The least gap that players would notice, as a share of a fair share. That for seats is smaller, since a
/// player meets the same seat far more often than the same character.
const NOTICEABLE_GAP: f64 = 0.2;

pub(super) fn section(context: &Context<'_>, notes: &mut Notes) -> Result<Section> {
    let question = "Is the draw fair?";
    if !context.has_rivals() {
        return Ok(context.without_rivals(question, "no character can beat another"));
    }
    let Some([(best, _), (worst, _)]) = extremes(rates(&context.focus)) else {
        let heading = "Every character has its pips spread alike, so there is nothing to compare.";
        return Ok(Section::answer(question, heading, vec![]));
    };
    let least = NOTICEABLE_GAP * context.fair_share;
    let check = Check::new("characters", CHARACTER_GAP, Threshold::Gap(least), "The draw is not fair");
    notes.answers.extend(context.ask(check, figures));

    let straight = context.runner.run("players who go straight", context.table_of("straight")?, 500_000)?;
    let mut kinds = context.kinds();
    kinds.extend(kinds.iter().all(|kind| !kind.is(&straight)).then_some(&straight));
    let heading = match Trend::of(context.focus.get("character_gap"), least) {
        Trend::Up => format!("No: a character with {} beats one with {}.", described(best), described(worst)),
        Trend::Unclear => TOO_FEW.into(),
        _ => "Yes: no kind of character wins noticeably more than another.".into(),
    };
    let mut text = "A character's three pieces may share a colour. Its pips by colour give it one of five shapes: \
                    6 has all three pieces in one colour, and 3+2+1 has three colours."
        .to_owned();
    for kind in &kinds[1..] {
        if let Some([(own_best, _), (own_worst, _)]) = extremes(rates(kind))
            && kind.get("character_gap").low > 0.0
        {
            let (own_best, own_worst) = (label(own_best), label(own_worst));
            text += &format!(" Among {}, {own_best} does best and {own_worst} worst.", kind.name);
        }
    }
    let blocks =
        vec![Block::Text(text), Block::Chart(chart(context, &kinds)), Block::Table(frequencies(&context.focus))];
    Ok(Section::answer(question, heading, blocks))
}

fn wins(kind: &PlayerKind, shape: &str) -> Estimate {
    kind.get(&format!("win_rate.shape.{shape}"))
}

fn rates(kind: &PlayerKind) -> impl Iterator<Item = (&'static str, Estimate)> {
    SHAPES.into_iter().map(|shape| (shape, wins(kind, shape)))
}

fn figures(kind: &PlayerKind) -> Option<String> {
    let [(best, most), (worst, least)] = extremes(rates(kind))?;
    let (best, worst, most, least) = (described(best), described(worst), percent(most), percent(least));
    Some(format!("a character with {best} wins {most} of its games and one with {worst} wins {least}"))
}

fn label(shape: &str) -> String {
    shape.replace('_', "+")
}

fn described(shape: &str) -> String {
    match shape.split('_').count() {
        1 => "all its pieces in one colour".into(),
        2 => format!("two colours ({})", label(shape)),
        _ => "three different colours".into(),
    }
}

fn chart(context: &Context<'_>, kinds: &[&PlayerKind]) -> Chart {
    let seen = || rates(&context.focus).filter(|(_, rate)| !rate.value.is_nan()).map(|(shape, _)| shape);
    let series = kinds.iter().map(|kind| Series::new(kind.name, seen().map(|shape| wins(kind, shape))));
    let plot = Plot::bars(seen().map(label), series.collect());
    let (x, y) = (Axis::plain("pips by colour"), Axis::rate("games won"));
    Chart::new("characters", "Which characters win?", x, y, plot).marked(Mark::fair(context.fair_share))
}

fn frequencies(kind: &PlayerKind) -> Table {
    let columns = vec![
        Column::plain("shape", "pips by colour"),
        Column::rate("win_rate", "games won"),
        Column::rate("share", "how often it is drawn"),
    ];
    let row = |(shape, wins, share): (_, Estimate, Estimate)| vec![label(shape).into(), wins.into(), share.into()];
    let rows = shape_rates(&kind.outcome.sample()).into_iter().map(row);
    Table::new("characters", capitalised(kind.name), columns).with_rows(rows)
}
