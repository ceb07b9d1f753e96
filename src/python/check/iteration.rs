//! Checks what is looped over. Everything that can be is a generator, or gives one by `__iter__`.
//! A generator's code is written into the function that loops over it, so it costs no call.

use super::body::{Body, Checked};
use super::frame::{Frame, Item, Iteration};
use super::types::{Invocation, Type, Value};
use crate::python::typed::{Operand, Relation, Slot};

const UNEQUAL_LENGTHS: &str = "what `zip` was given differs in length, and it has `strict=True`";

impl Body<'_, '_> {
    /// Starts, in the current block, to loop over a value.
    pub fn iterate(&mut self, value: Value) -> Checked<Iteration> {
        let value = self.present(value, "so it cannot be looped over")?;
        match &value.of {
            Type::Generator(invocation) => self.run_generator(invocation, &value.slots),
            Type::Together(_) => self.iterate_together(value.items()),
            of if self.find_method(of, "__iter__").is_some() => {
                let generator = self.call_method(value, "__iter__", Vec::new())?;
                self.iterate(generator)
            }
            of => {
                let error = self.error(format!("{} cannot be looped over", self.describe(of)));
                Err(match of {
                    Type::Whole => error.help("write `range(...)` around it"),
                    Type::Function(_) => error.help("call it, with `()`"),
                    _ => error,
                }
                .into())
            }
        }
    }

    fn run_generator(&mut self, invocation: &Invocation, slots: &[Operand]) -> Checked<Iteration> {
        let instance = self.instance_here(invocation, self.phase())?;
        let mut frame = Frame::new(instance, invocation.function, self.frame.at);
        frame.iteration = Some(Iteration {
            item: None,
            end: self.new_block(),
        });
        let outer = std::mem::replace(&mut self.frame, frame);
        self.attempt(|body| body.run_function(invocation, slots));
        let frame = std::mem::replace(&mut self.frame, outer);
        Ok(frame
            .iteration
            .expect("a generator's frame keeps its iteration"))
    }

    /// Takes one item from each of `sources` in turn. The last value is whether they must end
    /// together.
    fn iterate_together(&mut self, mut sources: Vec<Value>) -> Checked<Iteration> {
        let is_strict = sources.pop().expect("there is a truth").operand();
        let end = self.new_block();
        let source_count = sources.len();
        let mut sources = sources.into_iter();
        let Some(first) = sources.next() else {
            self.jump(end);
            return Ok(Iteration { item: None, end });
        };
        // `is_checking` says that the first source has ended, and the others are being tried for
        // more.
        let [has_started, is_checking] = [(); 2].map(|()| self.code.new_local(Slot::Whole));
        self.copy_into(&[has_started, is_checking], &[Operand::Whole(0); 2]);
        let checks = if is_strict == Operand::Whole(0) {
            is_strict
        } else {
            Operand::Local(is_checking)
        };

        let first = self.iterate(first)?;
        let resume = first.item.as_ref().map(|item| item.resume);
        let mut values = Vec::new();
        let mut previous = first;
        for position in 0..source_count {
            let next = self.new_block();
            let is_last = position + 1 == source_count;
            if let Some(item) = previous.item {
                self.enter(item.block)?;
                let is_expected = self.is_zero(checks);
                self.require(is_expected, UNEQUAL_LENGTHS);
                self.jump(next);
                values.push(item.value);
            }
            if self.enter(previous.end).is_ok() {
                if position == 0 {
                    self.copy_into(&[is_checking], &[is_strict]);
                }
                let is_expected = self.relate(Relation::Equal, checks, is_strict);
                self.require(is_expected, UNEQUAL_LENGTHS);
                self.branch(if is_last { Operand::Whole(0) } else { checks }, next, end);
            }
            let (Ok(()), Some(source)) = (self.enter(next), sources.next()) else {
                break;
            };
            previous = self.iterate_on_demand(source, Operand::Local(has_started))?;
        }
        let Some(resume) = resume.filter(|_| values.len() == source_count && self.is_live()) else {
            return Ok(Iteration { item: None, end });
        };
        self.copy_into(&[has_started], &[Operand::Whole(1)]);
        let value = Value::record(values);
        let block = self.arm(value.clone()).block;
        Ok(Iteration {
            item: Some(Item {
                block,
                value,
                resume,
            }),
            end,
        })
    }

    /// Makes the current block start a loop the first time that it runs, and resume it later.
    fn iterate_on_demand(&mut self, source: Value, has_started: Operand) -> Checked<Iteration> {
        let [again, first_time] = [self.new_block(), self.new_block()];
        self.branch(has_started, again, first_time);
        self.enter(first_time)?;
        let iteration = self.iterate(source)?;
        if let Some(item) = &iteration.item {
            self.enter(again)?;
            self.jump(item.resume);
        }
        Ok(iteration)
    }
}
