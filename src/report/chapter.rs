//! The chapters that a game adds to its report, and the claims of the game's author that those
//! chapters test.

use super::definition::ReportDefinition;
use super::lab::Lab;
use super::played::RequiredEndings;
use super::survey::Survey;
use crate::document::{Block, Chart, Table};
use crate::error::Result;
use crate::stats::Verdict;

/// Everything that one game supplies to the balance report. A game that has a report refers to one
/// of these from its entry in the list of games.
pub(crate) struct GameReport {
    pub definition: &'static ReportDefinition,
    pub chapters: &'static [ChapterPlan],
}

/// A section of the report that only one game has. An implementing type holds that section's
/// measurements, and writes its text and charts.
pub(crate) trait Chapter {
    /// Plays the games that the chapter needs, beyond those already played to answer the report's
    /// checks, whose results are in `survey`.
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self>
    where
        Self: Sized;

    /// Adds the chapter's text, charts and judgements of the game author's claims to `draft`, and
    /// returns the chapter's heading.
    fn write(&self, survey: &Survey, draft: &mut Draft) -> String;
}

pub(crate) struct ChapterPlan {
    pub question: &'static str,
    /// How the games must have ended for the chapter to mean anything. If the casual players' games
    /// fall short of it, the page omits the chapter and says why.
    pub needs: RequiredEndings,
    pub measure: fn(&Lab, &Survey) -> Result<Box<dyn Chapter>>,
}

pub(crate) const fn chapter<C: Chapter + 'static>(
    question: &'static str,
    needs: RequiredEndings,
) -> ChapterPlan {
    ChapterPlan {
        question,
        needs,
        measure: |lab, survey| Ok(Box::new(C::measure(lab, survey)?)),
    }
}

/// Collects the text, charts and judged claims that the chapters write for the report's page.
#[derive(Default)]
pub(crate) struct Draft {
    /// The blocks of the section that is being written.
    pub blocks: Vec<Block>,
    pub claims: Vec<Claim>,
    /// Sentences that belong at the top of the page, although they tell of no fault.
    pub notes: Vec<String>,
    /// The names of the checks that head a finding, which is a fault reported at the top of the
    /// page.
    pub finding_topics: Vec<&'static str>,
    /// Charts that the chapters drew for the checks in `finding_topics`, each with its check's
    /// name. They are shown beside the finding, and not in the chapter.
    pub finding_charts: Vec<(&'static str, Chart)>,
}

/// A statement that the game's author makes about the game, with our judgement of whether it is
/// true and the evidence.
pub(crate) struct Claim {
    /// The game author's statement, paraphrased for the page.
    pub says: &'static str,
    pub ruling: ClaimRuling,
    pub evidence: String,
}

/// Our judgement of a claim that the game's author makes. The heading of the section on claims
/// counts them in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ClaimRuling {
    Holds,
    Partly,
    Fails,
    /// Our experiment does not support the author's claim, but cannot refute it either.
    NotShown,
    /// The effect was measured, but whether it is good or bad is a matter of the author's taste.
    Taste,
    /// Too few games were played to tell whether the author's claim is true.
    Unclear,
    /// The author's claim cannot be tested in this scenario, such as a claim on opponents in a solo
    /// game.
    Untested,
}

impl ClaimRuling {
    /// Judges a claim of the game's author from the verdicts of the goals that test the claim.
    pub fn of(verdicts: &[Verdict]) -> Self {
        match [Verdict::Met, Verdict::Missed, Verdict::Unclear]
            .map(|verdict| verdicts.contains(&verdict))
        {
            [true, true, _] => Self::Partly,
            [true, false, false] => Self::Holds,
            [false, true, false] => Self::Fails,
            _ => Self::Unclear,
        }
    }
}

impl Draft {
    pub fn text(&mut self, paragraph: impl Into<String>) {
        self.blocks.push(Block::Text(paragraph.into()));
    }

    pub fn chart(&mut self, chart: Chart) {
        self.blocks.push(Block::Chart(chart));
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// Adds the chart that illustrates the check named `topic`. If that check heads one of the
    /// faults reported at the top of the page, the chart goes there instead of in the chapter.
    pub fn topic_chart(&mut self, topic: &'static str, chart: Chart) {
        if self.finding_topics.contains(&topic) {
            self.finding_charts.push((topic, chart));
        } else {
            self.chart(chart);
        }
    }

    pub fn claim(&mut self, says: &'static str, ruling: ClaimRuling, evidence: impl Into<String>) {
        self.claims.push(Claim {
            says,
            ruling,
            evidence: evidence.into(),
        });
    }
}
