//! The last two sections: games to replay, and the method.

use super::questions::Inquiry;
use super::study::{MOST_ROUNDS, Study};
use super::words::{self, listed};
use crate::document::{Block, Cell, Column, Section, Table};
use crate::experiment::command_line;
use crate::scenario::StrategyFile;

pub(super) fn replays(study: &Study<'_>) -> Section {
    let focus = &study.focus;
    let examples = focus.outcome.table("examples");
    let mut blocks = vec![Block::Text(format!("Each command tells one game of {}, roll by roll.", focus.name))];
    let mut add = |title: &str, game: i64| {
        let command = command_line("replay", &focus.table, &["--game", &game.to_string()]);
        blocks.extend([Block::Heading(title.into()), Block::Command(command)]);
    };
    add("The first game dealt", 0);
    for row in examples.iter().flat_map(|table| &table.rows) {
        if let [Cell::Text(kind), Cell::Integer(game)] = &row[..] {
            let title = match kind.as_str() {
                "no winner" => "A game that nobody won".into(),
                "unfinished" => "A game that did not end".into(),
                kind => format!("The {kind} of {}", words::games(focus.games())),
            };
            add(&title, *game);
        }
    }
    blocks.extend(examples.cloned().map(Block::Data));
    Section { question: "Games to replay".into(), heading: "See the extremes for yourself.".into(), blocks }
}

pub(super) fn method(study: &Study<'_>, inquiry: &Inquiry) -> Section {
    let main = &study.main;
    let mut how = format!(
        "This is evenodds {} with seed {}. The main table ({}) played {}; casual players played {} and experts {}. \
         Other experiments had their share, and fewer where games were very long.",
        env!("CARGO_PKG_VERSION"),
        main.table.seed,
        main.table.summary(),
        words::games(main.games()),
        words::games(study.casual.games()),
        words::games(study.expert.games()),
    );
    if study.focus.table.rotate {
        how += if main.table.rotate { " Players" } else { " Away from the main table, players" };
        how += " took each seat in turn, so that a seat's figures are the seat's own.";
    }
    if !study.replaced.is_empty() {
        let names: Vec<String> = study.replaced.iter().map(|name| format!("`{name}`")).collect();
        how += &format!(
            " Playing ahead is slow, so {} sat only at the main table; elsewhere, the findings included, `{}` stood in.",
            listed(&names),
            main.table.schema().default_strategy
        );
    }
    if study.is_cut_short {
        how += &format!(" Away from the main table, games were stopped after {MOST_ROUNDS} rounds.");
    }
    let findings = "The questions below were fixed before any game was played. An answer becomes a finding if it is \
                    large enough to notice at a table, and too clear to be luck even when so many questions are asked \
                    (Holm's correction, at 5%). Findings are ranked by how many times they exceed their bar. The bars \
                    are our judgement: if a long or deadly game is what you want, it is no fault.";
    let games = main.table.games.map(|games| games.to_string());
    let size = games.iter().flat_map(|games| ["--games", games]);
    let flags: Vec<&str> = size.chain(main.table.goals.iter().flat_map(|goal| ["--goal", &goal.text])).collect();
    Section {
        question: "The method".into(),
        heading: format!("This report rests on {}.", words::games(study.lab.planned())),
        blocks: vec![
            Block::Text(how),
            Block::Command(command_line("report", &main.table, &flags)),
            Block::Text(findings.into()),
            Block::Table(inquiry.table()),
            Block::Table(strategies(study)),
        ],
    }
}

fn strategies(study: &Study<'_>) -> Table {
    let schema = study.main.table.schema();
    let bundled = schema.strategies.iter().filter_map(|(name, _)| StrategyFile::bundled(schema, name)?.ok());
    let plain = study.main.table.plain_bundled_strategies().unwrap_or_default();
    let played = bundled.filter(|file| plain.contains(&file.name) || study.replaced.contains(&file.name));
    let columns = vec![Column::plain("strategy", "strategy"), Column::plain("about", "how it plays")];
    Table::new("strategies", "The strategies that come with evenodds", columns)
        .with_rows(played.map(|file| vec![file.name.as_str().into(), file.about.as_str().into()]))
}
