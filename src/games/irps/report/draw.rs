//! Is the draw fair? Wins by the shape of the character, and by the whole set-up.

use crate::games::irps::cards::SHAPES;
use crate::games::irps::row::shape_rates;
use crate::report::prelude::*;

pub(super) fn characters(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    if !context.has_rivals() {
        return Ok(context.without_rivals(question, "no character can beat another"));
    }
    let Some(heading) = context.heading("characters", ["The draw is not fair", "The draw is fair"]) else {
        let heading = "Every character has its pips spread alike, so there is nothing to compare.";
        return Ok(Section::answer(question, heading, vec![]));
    };
    let mut text = "A character's three pieces may share a colour. Its pips by colour give it one of five shapes: \
                    6 has all three pieces in one colour, and 3+2+1 has three colours. Everyone at a table plays alike."
        .to_owned();
    let straight = context.runner.sketch(&context.casual, context.table_of("straight")?)?;
    let straight = PlayerKind { name: "players who never move sideways", ..straight };
    for kind in [&context.casual, &context.strong, &straight] {
        if let Some([(best, _), (worst, _)]) = extremes(rates(kind))
            && kind.get_if_ended("character_gap").low > 0.0
        {
            text += &format!(" Among {}, {} does best and {} worst.", kind.name, label(best), label(worst));
        }
    }
    let mut blocks = vec![Block::Text(text)];
    blocks.extend(notes.picture("characters", || characters_chart(context.runner, &context.judged_kinds()))?);
    blocks.push(Block::Table(frequencies(&context.casual)));
    Ok(Section::answer(question, heading, blocks))
}

pub(super) fn favourite(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    let Some(heading) = context.heading("set_up", ["The set-up decides much", "Play decides most"]) else {
        return Ok(context.without_rivals(question, "there is no favourite"));
    };
    let kinds = context.judged_kinds();
    let mut blocks = Vec::from(set_up::blocks(context.runner, &kinds)?);
    blocks.extend(notes.picture("set_up", || causes_chart(context.runner, &kinds))?);
    Ok(Section::answer(question, heading, blocks))
}

pub(super) fn causes_chart(runner: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    let best = |kind: &PlayerKind| highest(rates(kind).map(|(_, rate)| rate));
    set_up::causes_chart(runner, kinds, ("the best character", best))
}

fn wins(kind: &PlayerKind, shape: &str) -> Estimate {
    kind.get(&format!("win_rate.shape.{shape}"))
}

fn rates(kind: &PlayerKind) -> impl Iterator<Item = (&'static str, Estimate)> {
    SHAPES.into_iter().map(|shape| (shape, wins(kind, shape)))
}

pub(super) fn best_and_worst(kind: &PlayerKind) -> Option<String> {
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

pub(super) fn characters_chart(_: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    let seen = || rates(kinds[0]).filter(|(_, rate)| !rate.value.is_nan()).map(|(shape, _)| shape);
    let equal = kinds.iter().filter(|kind| !is_mixed(&kind.table));
    let series = equal.map(|kind| kind.series(seen().map(|shape| wins(kind, shape))));
    let plot = Plot::bars(seen().map(label), series.collect());
    let (x, y) = (Axis::plain("pips by colour: 6 is one colour, and 3+2+1 is three"), Axis::rate("games won"));
    Ok(Chart::new("characters", "Which characters win?", x, y, plot).marked(Mark::fair(kinds[0].fair_share())))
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
