//! The chapters that a game adds to its report, and the author's claims that they test.

use super::definition::ReportDefinition;
use super::lab::Lab;
use super::played::Needs;
use super::survey::Survey;
use crate::document::{Block, Chart, Table};
use crate::error::Result;
use crate::stats::Verdict;

/// A game that has a report names one of these in its entry.
pub(crate) struct GameReport {
    pub definition: &'static ReportDefinition,
    pub chapters: &'static [ChapterPlan],
}

/// The measurements for one of a game's own sections of the page.
pub(crate) trait Chapter {
    /// Plays whatever games the chapter needs beyond those of the survey.
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self>
    where
        Self: Sized;

    /// Adds the chapter's text, charts and claims to the draft, and returns its heading.
    fn write(&self, survey: &Survey, draft: &mut Draft) -> String;
}

pub(crate) struct ChapterPlan {
    pub question: &'static str,
    /// The chapter is left out, with the reason, if the casual players' games lack this.
    pub needs: Needs,
    pub measure: fn(&Lab, &Survey) -> Result<Box<dyn Chapter>>,
}

pub(crate) const fn chapter<C: Chapter + 'static>(
    question: &'static str,
    needs: Needs,
) -> ChapterPlan {
    ChapterPlan {
        question,
        needs,
        measure: |lab, survey| Ok(Box::new(C::measure(lab, survey)?)),
    }
}

/// Collects what is written for the page.
#[derive(Default)]
pub(crate) struct Draft {
    /// The blocks of the section that is being written.
    pub blocks: Vec<Block>,
    pub claims: Vec<Claim>,
    /// The topics that lead a finding.
    pub finding_topics: Vec<&'static str>,
    /// The charts that the chapters have drawn for those topics.
    pub finding_charts: Vec<(&'static str, Chart)>,
}

/// Something that the game's author says of the game, with our ruling on it.
pub(crate) struct Claim {
    /// The claim in our own words.
    pub says: &'static str,
    pub ruling: Ruling,
    pub evidence: String,
}

/// The heading of the claims' section counts the rulings in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ruling {
    Holds,
    Partly,
    Fails,
    /// What we tested does not bear the claim out, but cannot refute it either.
    NotShown,
    /// The figures are known, and only the author can say what they are worth.
    Taste,
    /// More games are needed.
    Unclear,
    /// The scenario has nothing to test the claim on.
    Untested,
}

impl Ruling {
    /// Rules on a claim from the verdicts of the goals that test it.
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

    /// Adds the chart that pictures a check. If the check leads a finding, the chart goes there.
    pub fn topic_chart(&mut self, topic: &'static str, chart: Chart) {
        if self.finding_topics.contains(&topic) {
            self.finding_charts.push((topic, chart));
        } else {
            self.chart(chart);
        }
    }

    pub fn claim(&mut self, says: &'static str, ruling: Ruling, evidence: impl Into<String>) {
        self.claims.push(Claim {
            says,
            ruling,
            evidence: evidence.into(),
        });
    }
}
