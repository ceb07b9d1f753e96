//! Writes the two closing sections: games to replay, and the method.

use crate::present::examples_table;
use crate::report::faults::FaultGroup;
use crate::report::prelude::*;
use crate::report::survey::EXPERIMENT_ROUND_LIMIT;
use crate::scenario::bundled_strategies;

const HOW_FAULTS_ARE_FOUND: &str = "The questions below were fixed before any game was played. \
    An answer is a fault if it is \
     past its bar, and too clear to be luck even when so many questions are asked (Bonferroni's \
     correction, at 5%). Faults that share a cause and a fix make one finding, and findings are \
     ranked by how many times they exceed their bar. The bars are our judgement: a goal of yours on \
     the same figure takes the place of ours.";

pub(super) fn replays(survey: &Survey) -> Section {
    let focus = &survey.focus;
    let sample = focus.sample();
    let mut blocks = vec![Block::Text(format!(
        "Each command tells one game of {}, roll by roll.",
        focus.name
    ))];
    for (kind, game) in [("first", 0)].into_iter().chain(sample.examples()) {
        let heading = match kind {
            "first" => "The first game dealt",
            "no winner" => "A game that nobody won",
            "unfinished" => "A game that did not end",
            _ => &format!("The {kind} of {}", games(focus.games())),
        };
        blocks.push(Block::Heading(heading.into()));
        blocks.push(Block::Command(
            CommandLine::replay(&focus.table, game).to_string(),
        ));
    }
    blocks.push(Block::Data(examples_table(&sample)));
    Section::answer("Games to replay", "See the extremes for yourself.", blocks)
}

pub(super) fn method(
    survey: &Survey,
    groups: &[(usize, &FaultGroup)],
    main_games: u64,
    total_games: u64,
) -> Section {
    let main = &survey.scenario;
    let mut how = format!(
        "This is evenodds {} with seed {}. Your own players ({}), who judge any goals, \
         played {}. Casual players played {} and strong ones {}; other experiments had fewer.",
        env!("CARGO_PKG_VERSION"),
        main.seed,
        main.summary(),
        games(main_games),
        games(survey.casual.games()),
        games(survey.strong.games()),
    );
    if survey.focus.table.rotate {
        how += if main.rotate {
            " Players"
        } else {
            " Away from the main table, players"
        };
        how += " took each seat in turn, so that a seat's figures are the seat's own.";
    }
    if !survey.slow_strategies.is_empty() {
        how += &format!(
            " Playing ahead is slow, so {} sat only at the main table; elsewhere, the findings \
             included, `{}` stood in.",
            listed_names(&survey.slow_strategies, "and"),
            main.schema().default_strategy
        );
    }
    if survey.is_cut_short {
        how += &format!(
            " Away from the main table, games were stopped after {EXPERIMENT_ROUND_LIMIT} rounds."
        );
    }
    let blocks = vec![
        Block::Text(how),
        Block::Command(CommandLine::report(main).to_string()),
        Block::Text(HOW_FAULTS_ARE_FOUND.into()),
        Block::Table(questions_table(survey, groups)),
        Block::Table(strategies_table(survey)),
    ];
    Section::answer(
        "The method",
        format!("This report rests on {}.", games(total_games)),
        blocks,
    )
}

/// Makes a grid with a line for each check, which shows its worst answer among all the kinds of
/// player.
fn questions_table(survey: &Survey, groups: &[(usize, &FaultGroup)]) -> Table {
    let columns = vec![
        Column::named("question"),
        Column::number("value", "measured"),
        Column::plain("bar", "a fault if"),
        Column::plain("verdict", "answer"),
        Column::plain("players", "among"),
    ];
    let mut table = Table::new("questions", "The questions that were asked", columns);
    for check in survey.definition.all_checks() {
        let elsewhere = survey
            .elsewhere
            .iter()
            .filter(|it| it.topic() == check.topic);
        let Some(answer) = worst(survey.answers_to(check.topic).chain(elsewhere)) else {
            let why = match check.replacing_goal(&survey.scenario.goals) {
                Some(_) => "left to your goal",
                None => "not asked here",
            };
            table.rows.push(vec![
                check.question.into(),
                Cell::Empty,
                Cell::Empty,
                why.into(),
                Cell::Empty,
            ]);
            continue;
        };
        let verdict = match answer.verdict {
            _ if !answer.is_judged() => "cannot be judged",
            _ if answer.excusing_answer().is_some() => "only by the players' own choice",
            _ if answer.needs_more_games => "too few games to tell",
            Verdict::Met => "no",
            Verdict::Unclear => "too close to call",
            Verdict::Missed => {
                let mut all = groups.iter();
                let own = all.find(|(_, group)| group.topics().contains(&check.topic));
                &format!("yes: finding {}", own.map_or(1, |&(number, _)| number))
            }
        };
        table.rows.push(vec![
            check.question.into(),
            answer.cell(),
            answer.fault_range().into(),
            verdict.into(),
            answer.players_and_place().into(),
        ]);
    }
    table
}

fn strategies_table(survey: &Survey) -> Table {
    let columns = vec![
        Column::named("strategy"),
        Column::plain("about", "how it plays"),
    ];
    let mut table = Table::new(
        "strategies",
        "The strategies that come with the game",
        columns,
    );
    for file in bundled_strategies(survey.scenario.schema()).unwrap_or_default() {
        if !file.uses_play_outs() || survey.slow_strategies.contains(&file.name) {
            table
                .rows
                .push(vec![file.name.as_str().into(), file.about.as_str().into()]);
        }
    }
    table
}
