//! Who wins? Match-ups, for coming first and for passing at all, and whether rushing is sound.

use crate::document::{Block, Section, Unit};
use crate::error::Result;
use crate::experiment::{Standings, solve};
use crate::report::claims::{Claim, Ruling};
use crate::report::fixes::Lever;
use crate::report::guide::Headline;
use crate::report::matchups;
use crate::report::questions::{Answer, Bar};
use crate::report::study::{EXPERT, Notes, Study};
use crate::report::words::{percent, round_percent};
use crate::stats::Estimate;

const RUSHER: &str = "rusher";
const RUSHER_WINS: Headline = Headline::new("win_rate.rusher", "that player's share of wins", "");
/// A way of playing that wins less than this much of a fair share is not a real option.
const HOPELESS: f64 = 0.5;

pub(super) fn section(study: &Study<'_>, notes: &mut Notes) -> Result<Section> {
    let question = "Who wins?";
    let standings = matchups::standings(study, &["win_rate", "pass_rate"], 16_000)?;
    let (first, passing) = (&standings[0], &standings[1]);
    let passes = matchups::chart(
        passing,
        "matchups_pass",
        "Who passes at all, and against whom?",
        "games in which the newcomer passes",
        Unit::Rate,
    );
    if !study.has_rivals() {
        notes.claims.push(Claim::untested(RUSHING, "There is only one player, so there is no race to come first in."));
        return Ok(Section {
            question: question.into(),
            heading: format!("Alone, {} most often.", leaders(passing, "passes")),
            blocks: vec![passes],
        });
    }
    rushing(study, first, notes)?;
    let text = format!(
        "Everyone who passes has won, but the first to pass ranks highest, so both are shown. {} A fair share of first \
         places is {}, less the games that nobody wins. {}",
        matchups::HOW_TO_READ,
        round_percent(study.fair_share),
        matchups::unbeaten(first)
    );
    let firsts = matchups::chart(
        first,
        "matchups_first",
        "Who comes first, and against whom?",
        "games in which the newcomer is first",
        Unit::Rate,
    );
    let heading = format!(
        "Over all tables, {} most often, and {} most often.",
        leaders(first, "comes first"),
        leaders(passing, "passes")
    );
    Ok(Section { question: question.into(), heading, blocks: vec![Block::Text(text), firsts, passes] })
}

/// `` `expert` passes ``, with the runner-up if it is as good within noise.
fn leaders(standings: &Standings, verb: &str) -> String {
    match &standings.newcomers[..] {
        [best, next, ..] if !standings.measure.is_clearly_better(&best.overall, &next.overall, 1) => {
            format!("`{}` or `{}` {verb}", best.name, next.name)
        }
        all => format!("`{}` {verb}", all[0].name),
    }
}

const RUSHING: &str = "Rolling from the first turn, without exploring, is valid play";

fn rushing(study: &Study<'_>, first: &Standings, notes: &mut Notes) -> Result<()> {
    let table = study.match_up(&study.casual.table, RUSHER, study.guide.casual.0)?;
    let outcome = study.lab.run(&table, 100_000)?;
    let (wins, games) = (outcome.get(RUSHER_WINS.metric), outcome.document.games);
    let against_experts = percent(matchups::result(first, RUSHER, EXPERT));
    let answer = |topic, bar, fault: &str| Answer {
        topic,
        headline: RUSHER_WINS,
        measured: wins,
        unit: Unit::Rate,
        bar,
        text: format!(
            "{fault}: a player who only rolls comes first in {} of games against casual players.",
            percent(wins)
        ),
        command: study.run_command(&table, games),
        games,
        others: vec![format!("Against experts, in {against_experts}.")],
        lever: Some(Lever {
            table: table.clone(),
            headline: RUSHER_WINS,
            wants_less: matches!(bar, Bar::Above(_)),
            fixes: Vec::new(),
        }),
    };
    let least = HOPELESS * study.fair_share;
    notes.answers.push(answer("rushing", Bar::Above(1.2 * study.fair_share), "Exploring does not pay"));
    notes.answers.push(answer("exploring", Bar::Below(least), "Exploring is forced on players"));

    let ruling = match wins {
        Estimate { low, .. } if low > least => Ruling::Holds,
        Estimate { high, .. } if high < least => Ruling::Fails,
        _ => Ruling::Unclear,
    };
    let exact = solve(&table, 0)?.metric("pass_rate").map_or(Estimate::UNDEFINED, |figure| figure.estimate);
    let evidence = format!(
        "Such a player passes in exactly {} of games. It comes first in {} against casual players, who each do so in \
         {}, and in {against_experts} against experts.",
        percent(exact),
        percent(wins),
        percent(outcome.get(&format!("win_rate.{}", study.guide.casual.0))),
    );
    notes.claims.push(Claim { says: RUSHING, ruling, evidence });
    Ok(())
}
