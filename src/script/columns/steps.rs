//! Gathers a program's steps, and gives each its memory.

use std::collections::{HashMap, HashSet};

use super::ops::{Op, Step};
use super::registers::{FLOAT_LINES, RESERVED, Register, ZERO};
use super::truth::Truth;

pub(super) struct Routine {
    pub steps: Vec<Step>,
    pub lines: usize,
}

/// Collects steps. One that repeats an earlier one is shared, and one whose result nothing needs is
/// dropped, so the compiler may offer a value in several forms.
#[derive(Default)]
pub(super) struct Steps {
    steps: Vec<Step>,
    known: HashMap<(Op, [Register; 2]), Register>,
    /// The results that depend on the option.
    pub by_option: HashSet<Register>,
}

impl Steps {
    pub fn add<const N: usize>(&mut self, op: Op, operands: [Register; N]) -> Register {
        let (mut from, next) = ([ZERO; 2], RESERVED + self.steps.len());
        from[..N].copy_from_slice(&operands);
        let to = if op.lines() == 0 {
            next
        } else {
            *self.known.entry((op.clone(), from)).or_insert(next)
        };
        if to == next {
            let step = self.steps.push_mut(Step { op, to, from });
            step.for_each_operand(|operand| {
                if self.by_option.contains(operand) {
                    self.by_option.insert(to);
                }
            });
        }
        to
    }

    pub fn store(&mut self, truth: Truth) -> Register {
        self.add(Op::Store(truth), [])
    }

    pub fn and(&mut self, both: [Truth; 2]) -> Truth {
        let tests = |truth: Truth| if truth.is_negated { Truth::stored_in(self.store(truth)) } else { truth }.tests;
        Truth {
            tests: both.into_iter().flat_map(tests).collect(),
            is_negated: false,
        }
    }

    pub fn or(&mut self, either: [Truth; 2]) -> Truth {
        self.and(either.map(Truth::negated)).negated()
    }

    /// By step: the last one that reads it. Those that are not needed are dropped.
    fn find_last_readers(&mut self, count: usize) -> Vec<Option<Register>> {
        let mut last_reader = vec![None; count];
        let is_needed = |step: &Step, readers: &[Option<Register>]| {
            step.op.has_effect() || readers[step.to].is_some()
        };
        for step in self.steps.iter_mut().rev() {
            if is_needed(step, &last_reader) {
                let number = step.to;
                step.for_each_operand(|operand| _ = last_reader[*operand].get_or_insert(number));
            }
        }
        self.steps.retain(|step| is_needed(step, &last_reader));
        last_reader
    }

    /// Makes one step of the rules without a score, where only plain steps lie between them.
    fn join_rules(&mut self) {
        let mut joined: Vec<Step> = Vec::new();
        for mut step in self.steps.drain(..) {
            let before = joined
                .iter()
                .rposition(|step| !step.op.is_plain() && step.op != Op::Stop);
            if let (Op::TakeFirst(contenders), Some(before)) = (&mut step.op, before)
                && let Op::TakeFirst(earlier) = &mut joined[before].op
            {
                earlier.append(contenders);
                std::mem::swap(earlier, contenders);
                joined
                    .extract_if(before.., |step| !step.op.is_plain())
                    .for_each(drop);
            }
            joined.push(step);
        }
        self.steps = joined;
    }

    /// Gives each result its lines, using again those of results that have been read for the last
    /// time.
    pub fn finish(mut self) -> Routine {
        let count = RESERVED + self.steps.len();
        self.find_last_readers(count);
        self.join_rules();
        let mut last_reader = self.find_last_readers(count);

        let mut places: Vec<(Register, usize)> = (0..last_reader.len())
            .map(|register| (register, 0))
            .collect();
        let (mut free, mut lines) = ([const { Vec::new() }; FLOAT_LINES + 1], RESERVED);
        for step in &mut self.steps {
            let (number, size) = (step.to, step.op.lines());
            step.to = free[size].pop().unwrap_or(lines);
            (lines, places[number]) = (lines.max(step.to + size), (step.to, size));
            step.for_each_operand(|operand| {
                let (place, size) = places[*operand];
                if *operand >= RESERVED
                    && last_reader[*operand]
                        .take_if(|reader| *reader == number)
                        .is_some()
                {
                    free[size].push(place);
                }
                *operand = place;
            });
        }
        Routine {
            steps: self.steps,
            lines,
        }
    }
}
