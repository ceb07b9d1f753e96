//! Writes the section on what each rule does, from the document of `effects`.

use crate::present::effects_document;
use crate::report::prelude::*;
use crate::study::without_duplicates;

/// The section has this many charts, and as many remarks of each kind. `effects` gives the rest.
const MOST_OF_A_KIND: usize = 3;

pub(super) fn section(survey: &Survey) -> Option<Section> {
    let effects = survey.effects.as_ref()?;
    let document = effects_document(effects).ok()?;
    let steps: usize = effects.keys.iter().map(|key| key.steps.len()).sum();
    let heading = format!(
        "{} of {} each were tried.",
        capitalised(&counted(steps as u64, "step")),
        games(effects.scenario.games.unwrap_or(0))
    );
    let strongest = document
        .findings
        .first()
        .filter(|finding| finding.topic == "effects");
    let heading = strongest.map_or(heading, |finding| finding.text.clone());

    let mut blocks = vec![Block::Text(format!(
        "Each rule was moved one step down and one up, and each switch was thrown, alone and on the \
         same deals. The players are {}, who do not learn the new rules.",
        survey.focus.name
    ))];
    let topics = without_duplicates(document.findings.iter().map(|finding| finding.topic));
    for topic in topics {
        let findings = document.findings.iter().filter(|it| it.topic == topic);
        let findings = findings.filter(|finding| finding.text != heading);
        let texts = findings.map(|finding| Block::Text(finding.text.clone()));
        blocks.extend(texts.take(MOST_OF_A_KIND));
    }
    let charts = document.charts().take(MOST_OF_A_KIND);
    blocks.extend(charts.cloned().map(Block::Chart));
    let all_effects = document.tables().filter(|table| table.name == "effects");
    blocks.extend(all_effects.cloned().map(Block::Data));
    blocks.extend(
        document
            .findings
            .first()
            .map(|it| Block::Command(it.command.clone())),
    );
    Some(Section::answer("What does each rule do?", heading, blocks))
}
