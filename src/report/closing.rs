//! The last two sections: games to replay, and the method.

use super::context::{Context, MOST_ROUNDS};
use super::words;
use crate::document::{Block, Column, Section, Table};
use crate::present::{CommandLine, examples_table};
use crate::scenario::bundled_strategies;
use crate::text::listed_names;

pub(crate) fn replays(context: &Context<'_>) -> Section {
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

pub(crate) fn method(context: &Context<'_>, questions: Table) -> Section {
    let main = &context.main;
    let mut how = format!(
        "This is evenodds {} with seed {}. The main table ({}) played {}; casual players played {} and experts {}. \
         Other experiments had their share, and fewer where games were very long.",
        env!("CARGO_PKG_VERSION"),
        main.table.seed,
        main.table.summary(),
        words::games(main.games()),
        words::games(context.casual.games()),
        words::games(context.expert.games()),
    );
    if context.focus.table.rotate {
        how += if main.table.rotate { " Players" } else { " Away from the main table, players" };
        how += " took each seat in turn, so that a seat's figures are the seat's own.";
    }
    if !context.replaced.is_empty() {
        how += &format!(
            " Playing ahead is slow, so {} sat only at the main table; elsewhere, the findings included, `{}` stood in.",
            listed_names(&context.replaced, "and"),
            main.table.schema().default_strategy
        );
    }
    if context.is_cut_short {
        how += &format!(" Away from the main table, games were stopped after {MOST_ROUNDS} rounds.");
    }
    let findings = "The questions below were fixed before any game was played. An answer becomes a finding if it is \
                    large enough to notice at a table, and too clear to be luck even when so many questions are asked \
                    (Holm's correction, at 5%). Findings are ranked by how many times they exceed their bar. The bars \
                    are our judgement: if a long or deadly game is what you want, it is no fault.";

    let command = Block::Command(CommandLine::report(&main.table).to_string());
    let mut blocks = vec![Block::Text(how), command, Block::Text(findings.into())];
    blocks.extend([questions, strategies(context)].map(Block::Table));
    let heading = format!("This report rests on {}.", words::games(context.runner.planned.get()));
    Section::answer("The method", heading, blocks)
}

fn strategies(context: &Context<'_>) -> Table {
    let bundled = bundled_strategies(context.main.table.schema()).unwrap_or_default();
    let played = bundled.iter().filter(|file| !file.searches() || context.replaced.contains(&file.name));
    let columns = vec![Column::named("strategy"), Column::plain("about", "how it plays")];
    Table::new("strategies", "The strategies that come with evenodds", columns)
        .with_rows(played.map(|file| vec![file.name.as_str().into(), file.about.as_str().into()]))
}
