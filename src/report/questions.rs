//! The fixed list of questions, what was measured for each, and which answers become findings.

use super::claims::Claim;
use super::fix::FixTarget;
use super::headline::Headline;
use super::words;
use crate::document::{Cell, Column, Finding, Table};
use crate::stats::{Estimate, Unit, holm};

const MOST_FINDINGS: usize = 5;
/// However far past its threshold a figure is, it counts as no more than this many times.
const LARGEST: f64 = 1000.0;

pub(crate) struct Question {
    pub topic: &'static str,
    pub asks: &'static str,
}

/// What answers a question, and when that answer is a fault.
pub(crate) struct Check {
    pub topic: &'static str,
    pub headline: Headline,
    pub threshold: Threshold,
    /// What is wrong, to start the finding's sentence.
    fault: String,
}

/// What was measured for one question.
pub(crate) struct Answer {
    pub check: Check,
    pub measured: Estimate,
    pub unit: Unit,
    /// The finding's sentence, if it becomes one. `command` reproduces its numbers.
    pub text: String,
    pub command: String,
    pub games: u64,
    /// The same for other players.
    pub others: Vec<String>,
    pub target: Option<FixTarget>,
}

/// When a figure is worth a finding.
#[derive(Clone, Copy)]
pub(crate) enum Threshold {
    /// It is surely not 0, and at least this.
    Gap(f64),
    /// It is surely above this.
    Above(f64),
    /// It is surely below this.
    Below(f64),
}

/// What the sections hand on to the findings and the claims.
pub(crate) struct Notes {
    pub answers: Vec<Answer>,
    pub claims: Vec<Claim>,
}

impl Check {
    pub fn new(topic: &'static str, headline: Headline, threshold: Threshold, fault: &str) -> Self {
        Self { topic, headline, threshold, fault: fault.into() }
    }

    /// `figures` end the finding's sentence. `command` plays the `games` that give them.
    pub fn measured(self, measured: Estimate, unit: Unit, figures: String, command: String, games: u64) -> Answer {
        let text = format!("{}: {figures}.", self.fault);
        Answer { check: self, measured, unit, text, command, games, others: Vec::new(), target: None }
    }
}

impl Answer {
    pub fn finding(&self, advice: Option<String>) -> Finding {
        let Headline { label, counts, .. } = self.check.headline;
        let (games, range) = (words::games(self.games), words::between(self.unit, self.measured));
        let mut notes = Vec::from_iter(advice.map(|advice| ("What to try", advice)));
        notes.push(("How sure", format!("Not luck: over {games}, {label} is {range}{counts}.")));
        notes.extend((!self.others.is_empty()).then(|| ("Other players", self.others.join(" "))));
        Finding { topic: self.check.topic, text: self.text.clone(), command: self.command.clone(), notes }
    }

    /// What must be surely above 0.
    fn excess(&self) -> Estimate {
        match self.check.threshold {
            Threshold::Gap(_) => self.measured,
            Threshold::Above(threshold) => self.measured.rescaled(1.0, -threshold),
            Threshold::Below(threshold) => self.measured.rescaled(1.0, -threshold).negated(),
        }
    }

    /// How many times its threshold the figure is, which puts all questions on one scale.
    fn size(&self) -> f64 {
        match self.check.threshold {
            Threshold::Gap(threshold) | Threshold::Above(threshold) => self.measured.value / threshold,
            Threshold::Below(threshold) => threshold / self.measured.value,
        }
        .min(LARGEST)
    }

    /// Its cells in the table of questions. `finding` is its place among the findings, from 0.
    fn cells(&self, is_real: bool, finding: Option<usize>) -> [Cell; 3] {
        let (side, threshold, is_clear) = match self.check.threshold {
            Threshold::Gap(most) | Threshold::Above(most) => ("over", most, self.measured.high < most),
            Threshold::Below(least) => ("under", least, self.measured.low > least),
        };
        let verdict = match finding {
            Some(index) => &format!("yes: finding {}", index + 1),
            None if is_real && self.size() >= 1.0 => "yes, but smaller than the findings",
            None if is_real => "too little to notice",
            None if is_clear => "no",
            None => "too few games to tell",
        };
        let threshold = self.unit.rounded(threshold, 1).replace(".0", "");
        let fault = format!("{side} {threshold}{}", self.check.headline.counts);
        [Cell::Measure(self.measured, self.unit), fault.into(), verdict.into()]
    }
}

/// The answers that make the findings, largest first, and a table of every question.
pub(super) fn judge<'a>(questions: &[&Question], answers: &'a [Answer]) -> (Vec<&'a Answer>, Table) {
    let answer_to = |question: &&Question| answers.iter().find(|answer| answer.check.topic == question.topic);
    let is_defined = |answer: &&Answer| answer.measured.value.is_finite();
    let answers: Vec<_> = questions.iter().map(|question| answer_to(question).filter(is_defined)).collect();
    // A question with no answer still counts in Holm's correction.
    let excesses = answers.iter().map(|answer| answer.map(Answer::excess).filter(|excess| excess.value > 0.0));
    let is_real = holm(&excesses.map(|excess| excess.unwrap_or(Estimate::exact(0.0))).collect::<Vec<_>>());

    let real = answers.iter().zip(&is_real).filter_map(|(answer, &is_real)| answer.filter(|_| is_real));
    let mut faults: Vec<&Answer> = real.filter(|answer| answer.size() >= 1.0).collect();
    faults.sort_by(|a, b| b.size().total_cmp(&a.size()));
    faults.truncate(MOST_FINDINGS);

    let mut columns = vec![Column::named("question"), Column::number("value", "measured")];
    columns.extend([Column::plain("bar", "a fault if"), Column::plain("verdict", "answer")]);
    let mut table = Table::new("questions", "The questions that were asked", columns);
    for ((question, answer), is_real) in questions.iter().zip(answers).zip(is_real) {
        let finding = faults.iter().position(|fault| fault.check.topic == question.topic);
        let not_asked = [Cell::Empty, Cell::Empty, "not asked here".into()];
        let [measured, fault, verdict] = answer.map_or(not_asked, |answer| answer.cells(is_real, finding));
        table.rows.push(vec![question.asks.into(), measured, fault, verdict]);
    }
    (faults, table)
}

#[cfg(test)]
mod tests {
    use super::super::headline::SEAT_GAP;
    use super::*;
    use crate::stats::Z95;

    const TOPICS: [&str; 6] = ["seats", "length", "table", "characters", "duels", "skill"];

    /// A gap that lies this many standard errors from 0, against a threshold of 1.
    fn gap(topic: &'static str, value: f64, errors: f64) -> Answer {
        let margin = Z95 * value / errors;
        let check = Check::new(topic, SEAT_GAP, Threshold::Gap(1.0), "");
        check.measured(Estimate::new(value, value - margin, value + margin), Unit::Gap, String::new(), String::new(), 0)
    }

    fn topics(answers: Vec<Answer>) -> Vec<&'static str> {
        let questions = TOPICS.map(|topic| Question { topic, asks: "" });
        judge(&questions.each_ref(), &answers).0.iter().map(|fault| fault.check.topic).collect()
    }

    #[test]
    fn questions_that_were_not_asked_still_count_in_the_correction() {
        assert_eq!(topics(vec![gap("seats", 5.0, 2.3)]), [""; 0]);
        assert_eq!(topics(vec![gap("seats", 5.0, 3.3)]), ["seats"]);
    }

    #[test]
    fn findings_are_the_five_largest_that_would_be_noticed() {
        assert_eq!(topics(vec![gap("seats", 0.9, 50.0)]), [""; 0]);
        let answers = TOPICS.iter().zip(2..).map(|(topic, size)| gap(topic, size.into(), 9.0)).collect();
        assert_eq!(topics(answers), ["skill", "duels", "characters", "table", "length"]);
    }
}
