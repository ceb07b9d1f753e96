//! Two closing sections: games to replay, and the method.

use super::answer::{Answer, Status, worst};
use super::check::Check;
use super::context::{Context, MOST_ROUNDS};
use super::findings::Group;
use super::words;
use crate::document::{Block, Cell, Column, Section, Table};
use crate::present::{CommandLine, examples_table};
use crate::scenario::bundled_strategies;
use crate::text::listed_names;

pub(super) fn replays(context: &Context<'_>) -> Section {
    let focus = &context.focus;
    let sample = focus.outcome.sample();
    let mut blocks = vec![Block::Text(format!("Each command tells one game of {}, roll by roll.", focus.name))];
    let mut add = |title: &str, game: u64| {
        let command = CommandLine::replay(&focus.table, game).to_string();
        blocks.extend([Block::Heading(title.into()), Block::Command(command)]);
    };
    add("The first game dealt", 0);
    for (kind, game) in sample.examples() {
        let title = match kind {
            "no winner" => "A game that nobody won".into(),
            "unfinished" => "A game that did not end".into(),
            kind => format!("The {kind} of {}", words::games(focus.games())),
        };
        add(&title, game);
    }
    blocks.push(Block::Data(examples_table(&sample)));
    Section::answer("Games to replay", "See the extremes for yourself.", blocks)
}

pub(super) fn method(context: &Context<'_>, groups: &[Group<'_>], main_games: u64) -> Section {
    let (main, runner) = (context.scenario, context.runner);
    let mut how = format!(
        "This is evenodds {} with seed {}. The main table ({}), on which any goals are judged, played {}. Casual \
         players played {} and strong ones {}; other experiments had fewer.",
        env!("CARGO_PKG_VERSION"),
        main.seed,
        main.summary(),
        words::games(main_games),
        words::games(context.casual.games()),
        words::games(context.strong.games()),
    );
    if context.focus.table.rotate {
        how += if main.rotate { " Players" } else { " Away from the main table, players" };
        how += " took each seat in turn, so that a seat's figures are the seat's own.";
    }
    if !context.replaced.is_empty() {
        how += &format!(
            " Playing ahead is slow, so {} sat only at the main table; elsewhere, the findings included, `{}` stood in.",
            listed_names(&context.replaced, "and"),
            main.schema().default_strategy
        );
    }
    if context.is_cut_short {
        how += &format!(" Away from the main table, games were stopped after {MOST_ROUNDS} rounds.");
    }
    let findings = "The questions below were fixed before any game was played. An answer is a fault if it is past its \
                    bar, and too clear to be luck even when so many questions are asked (Bonferroni's correction, at 5%). \
                    Faults that share a cause and a fix make one finding, and findings are ranked by how many times they \
                    exceed their bar. The bars are our judgement: if a long or deadly game is what you want, it is no fault.";

    let mut blocks = vec![Block::Text(how), Block::Command(runner.command.clone()), Block::Text(findings.into())];
    blocks.extend([questions(context, groups), strategies(context)].map(Block::Table));
    let heading = format!("This report rests on {}.", words::games(runner.base.usage().games));
    Section::answer("The method", heading, blocks)
}

/// Each question with its worst answer.
fn questions(context: &Context<'_>, groups: &[Group<'_>]) -> Table {
    let mut columns = vec![Column::named("question"), Column::number("value", "measured")];
    columns.extend([
        Column::plain("bar", "a fault if"),
        Column::plain("verdict", "answer"),
        Column::plain("players", "among"),
    ]);
    let row = |check: &Check| {
        let Some(answer) = worst(context.answers_to(check.topic)) else {
            return vec![check.asks.into(), Cell::Empty, Cell::Empty, "not asked here".into(), Cell::Empty];
        };
        let Answer { measured, status, .. } = answer;
        let finding = groups.iter().position(|group| group.topics().any(|topic| topic == check.topic));
        let verdict = match status {
            Status::Fault => &format!("yes: finding {}", finding.unwrap_or(0) + 1),
            Status::Unjudged(_) => "cannot be judged",
            Status::Chosen => "only by the players' own choice",
            Status::TooFew => "too few games to tell",
            Status::Close => "too close to call",
            Status::Clear => "no",
        };
        let figure = if answer.is_judged() { Cell::Measure(measured.figure, measured.unit) } else { Cell::Empty };
        let bar = format!("{} {}", measured.threshold.sides()[0], answer.bar().replace("percentage ", ""));
        vec![check.asks.into(), figure, bar.into(), verdict.into(), measured.source.name.into()]
    };
    Table::new("questions", "The questions that were asked", columns)
        .with_rows(context.definition.all_checks().map(row))
}

fn strategies(context: &Context<'_>) -> Table {
    let bundled = bundled_strategies(context.scenario.schema()).unwrap_or_default();
    let played = bundled.iter().filter(|file| !file.searches() || context.replaced.contains(&file.name));
    let columns = vec![Column::named("strategy"), Column::plain("about", "how it plays")];
    Table::new("strategies", "The strategies that come with evenodds", columns)
        .with_rows(played.map(|file| vec![file.name.as_str().into(), file.about.as_str().into()]))
}
