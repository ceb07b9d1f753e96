//! The fixed list of questions, and which of their answers become findings.

use super::fixes::Lever;
use super::guide::{Guide, Headline};
use super::overview;
use super::study::{Party, Study};
use super::words::{self, capitalised, negated, rescaled};
use crate::document::{Cell, Column, Finding, Table, Unit};
use crate::experiment::beyond_noise;
use crate::stats::Estimate;

const MOST_FINDINGS: usize = 5;
/// However far past its bar a figure is, it counts as no more than this many times.
const LARGEST: f64 = 1000.0;

pub(super) struct Question {
    pub topic: &'static str,
    pub asks: &'static str,
}

/// What was measured for one question.
pub(super) struct Answer {
    pub topic: &'static str,
    pub headline: Headline,
    pub measured: Estimate,
    pub unit: Unit,
    pub bar: Bar,
    /// The finding's sentence, should there be one. `command` gives its numbers.
    pub text: String,
    pub command: String,
    pub games: u64,
    /// The same for other players.
    pub others: Vec<String>,
    pub lever: Option<Lever>,
}

/// When a figure is worth a finding.
#[derive(Clone, Copy)]
pub(super) enum Bar {
    /// It is surely not 0, and at least this.
    Gap(f64),
    /// It is surely above this.
    Above(f64),
    Below(f64),
}

/// A question that one metric of a table answers.
pub(super) struct Probe<'a> {
    pub topic: &'static str,
    pub headline: Headline,
    pub bar: Bar,
    /// What is wrong, to start the sentence.
    pub fault: &'a str,
    /// The numbers, to end it; `None` if the table has none.
    pub figures: &'a dyn Fn(&Party) -> Option<String>,
}

impl Probe<'_> {
    /// Asks it of the focus, and quotes the other players.
    pub fn answer(&self, study: &Study<'_>) -> Option<Answer> {
        let focus = &study.focus;
        let figure = focus.outcome.document.metric(self.headline.metric)?;
        let among = |party: &Party| Some(format!("among {}, {}.", party.name, (self.figures)(party)?));
        let wants_less = !matches!(self.bar, Bar::Below(_));
        Some(Answer {
            topic: self.topic,
            headline: self.headline,
            measured: figure.estimate,
            unit: figure.unit,
            bar: self.bar,
            text: format!("{}: {}", self.fault, among(focus)?),
            command: study.run_command(&focus.table, focus.games()),
            games: focus.games(),
            others: study.parties()[1..]
                .iter()
                .filter_map(|party| among(party))
                .map(|text| capitalised(&text))
                .collect(),
            lever: Some(Lever { table: focus.table.clone(), headline: self.headline, wants_less, fixes: Vec::new() }),
        })
    }
}

/// Every question, with its answer if it applies.
pub(super) struct Inquiry(Vec<Asked>);

struct Asked {
    question: &'static Question,
    answer: Option<Answer>,
    /// It survives Holm's correction over all the questions.
    is_real: bool,
}

impl Inquiry {
    pub fn new(guide: &Guide, mut answers: Vec<Answer>) -> Self {
        let ask = |question: &'static Question| {
            let index = answers.iter().position(|answer| answer.topic == question.topic);
            let answer =
                index.map(|index| answers.swap_remove(index)).filter(|answer| answer.measured.value.is_finite());
            Asked { question, answer, is_real: false }
        };
        let mut asked: Vec<Asked> = overview::QUESTIONS.iter().chain(guide.questions).map(ask).collect();
        // A question with no answer still counts in the correction.
        let excess = |asked: &Asked| {
            asked
                .answer
                .as_ref()
                .map(Answer::excess)
                .filter(|excess| excess.value > 0.0)
                .unwrap_or(Estimate::exact(0.0))
        };
        let verdicts = beyond_noise(&asked.iter().map(excess).collect::<Vec<_>>());
        asked.iter_mut().zip(verdicts).for_each(|(asked, is_real)| asked.is_real = is_real);
        Self(asked)
    }

    /// The answers that make the findings, largest first.
    pub fn faults(&self) -> Vec<&Answer> {
        let real = self.0.iter().filter(|asked| asked.is_real).filter_map(|asked| asked.answer.as_ref());
        let mut faults: Vec<&Answer> = real.filter(|answer| answer.size() >= 1.0).collect();
        faults.sort_by(|a, b| b.size().total_cmp(&a.size()));
        faults.truncate(MOST_FINDINGS);
        faults
    }

    pub fn table(&self) -> Table {
        let columns = vec![
            Column::plain("question", "question"),
            Column::estimate("value", "measured", Unit::Number),
            Column::plain("bar", "a fault if"),
            Column::plain("verdict", "answer"),
        ];
        let faults = self.faults();
        let row = |Asked { question, answer, is_real }: &Asked| {
            let Some(answer) = answer else {
                return vec![question.asks.into(), Cell::Empty, Cell::Empty, "not asked here".into()];
            };
            let verdict = match faults.iter().position(|fault| fault.topic == answer.topic) {
                Some(index) => format!("yes: finding {}", index + 1),
                None if *is_real && answer.size() >= 1.0 => "yes, but smaller than the findings".into(),
                None if *is_real => "too little to notice".into(),
                None if answer.could_be_a_fault() => "too few games to tell".into(),
                None => "no".into(),
            };
            vec![
                question.asks.into(),
                Cell::Measure(answer.measured, answer.unit),
                answer.bar_text().into(),
                verdict.into(),
            ]
        };
        Table::new("questions", "The questions that were asked", columns).with_rows(self.0.iter().map(row))
    }
}

impl Answer {
    pub fn finding(&self, advice: Option<String>) -> Finding {
        let sure = format!(
            "Not luck: over {}, {} is {}{}.",
            words::games(self.games),
            self.headline.label,
            words::between(self.unit, self.measured),
            self.headline.counts
        );
        let mut notes = Vec::from_iter(advice.map(|advice| ("What to try", advice)));
        notes.push(("How sure", sure));
        notes.extend((!self.others.is_empty()).then(|| ("Other players", self.others.join(" "))));
        Finding { topic: self.topic, text: self.text.clone(), command: self.command.clone(), notes }
    }

    /// What must be surely above 0.
    fn excess(&self) -> Estimate {
        match self.bar {
            Bar::Gap(_) => self.measured,
            Bar::Above(bar) => rescaled(self.measured, 1.0, -bar),
            Bar::Below(bar) => negated(rescaled(self.measured, 1.0, -bar)),
        }
    }

    /// How many times its bar the figure is, which puts all questions on one scale.
    fn size(&self) -> f64 {
        match self.bar {
            Bar::Gap(bar) | Bar::Above(bar) => self.measured.value / bar,
            Bar::Below(bar) => bar / self.measured.value,
        }
        .min(LARGEST)
    }

    fn could_be_a_fault(&self) -> bool {
        let is_clear = match self.bar {
            Bar::Gap(bar) | Bar::Above(bar) => self.measured.high < bar,
            Bar::Below(bar) => self.measured.low > bar,
        };
        !is_clear
    }

    fn bar_text(&self) -> String {
        let (side, bar) = match self.bar {
            Bar::Gap(bar) | Bar::Above(bar) => ("over", bar),
            Bar::Below(bar) => ("under", bar),
        };
        format!("{side} {}{}", self.unit.rounded(bar, 1).replace(".0", ""), self.headline.counts)
    }
}

#[cfg(test)]
mod tests {
    use super::super::guide::SEAT_GAP;
    use super::super::irps::GUIDE;
    use super::*;
    use crate::stats::Z95;

    /// A gap that lies this many standard errors from 0, against a bar of 1.
    fn gap(topic: &'static str, value: f64, errors: f64) -> Answer {
        let margin = Z95 * value / errors;
        let (text, command) = (String::new(), String::new());
        let measured = Estimate::new(value, value - margin, value + margin);
        let (headline, unit, bar) = (SEAT_GAP, Unit::Gap, Bar::Gap(1.0));
        Answer { topic, headline, measured, unit, bar, text, command, games: 0, others: Vec::new(), lever: None }
    }

    fn topics(answers: Vec<Answer>) -> Vec<&'static str> {
        Inquiry::new(&GUIDE, answers).faults().iter().map(|fault| fault.topic).collect()
    }

    #[test]
    fn questions_that_were_not_asked_still_count_in_the_correction() {
        assert_eq!(topics(vec![gap("seats", 5.0, 2.3)]), [""; 0]);
        assert_eq!(topics(vec![gap("seats", 5.0, 3.3)]), ["seats"]);
    }

    #[test]
    fn findings_are_the_five_largest_that_would_be_noticed() {
        assert_eq!(topics(vec![gap("seats", 0.9, 50.0)]), [""; 0]);
        let all = ["seats", "length", "table", "characters", "duels", "skill"];
        let answers = all.iter().zip(2..).map(|(topic, size)| gap(topic, size.into(), 9.0)).collect();
        assert_eq!(topics(answers), ["skill", "duels", "characters", "table", "length"]);
    }
}
