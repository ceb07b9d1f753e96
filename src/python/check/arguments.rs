//! Works out the arguments of a call, and matches them to parameters.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::body::{Body, Checked};
use super::sequences::Items;
use super::types::{ClassRef, Closure, Type, Value};
use crate::error::Error;
use crate::python::syntax::tree::{Call, ClassKind, Name, ParameterKind};
use crate::python::typed::{Operand, Relation};
use crate::text::{counted, listed_names};

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    /// A list of further positional arguments, from a `*` whose length is not known.
    pub rest: Option<Value>,
    pub keywords: Vec<(Name, Value)>,
}

impl Arguments {
    pub fn positional(positional: Vec<Value>) -> Self {
        Self {
            positional,
            ..Self::default()
        }
    }
}

/// The parameters of a function, or the fields that a dataclass is made from.
pub struct Signature<'a> {
    /// What the user calls it.
    pub name: &'a str,
    pub parameters: Vec<Formal<'a>>,
    /// Whether the first argument is the object of a method, which the user does not count.
    pub has_receiver: bool,
}

pub struct Formal<'a> {
    pub name: &'a Name,
    pub kind: ParameterKind,
    pub has_default: bool,
}

impl Formal<'_> {
    fn takes_position(&self) -> bool {
        matches!(
            self.kind,
            ParameterKind::PositionalOnly | ParameterKind::Ordinary
        )
    }

    fn takes_keyword(&self) -> bool {
        matches!(
            self.kind,
            ParameterKind::Ordinary | ParameterKind::KeywordOnly
        )
    }
}

impl Signature<'_> {
    fn position_of(&self, kind: ParameterKind) -> Option<usize> {
        self.parameters
            .iter()
            .position(|formal| formal.kind == kind)
    }
}

impl<'a> Body<'_, 'a> {
    pub fn function_signature(&self, closure: &Closure) -> Signature<'a> {
        let syntax = self.checker.function(closure.function);
        let formals = syntax.parameters.iter().map(|parameter| Formal {
            name: &parameter.name,
            kind: parameter.kind,
            has_default: parameter.default.is_some(),
        });
        let class = closure
            .receiver
            .as_ref()
            .and_then(|receiver| self.class_of(receiver));
        let name = match class {
            Some(class) if *syntax.name == *"__init__" => &self.checker.class(class).name,
            _ => &syntax.name,
        };
        Signature {
            name: self.checker.public_name(closure.function.module, name),
            parameters: formals.collect(),
            has_receiver: closure.receiver.is_some(),
        }
    }

    pub fn dataclass_signature(&self, class: ClassRef) -> Signature<'a> {
        let syntax = self.checker.class(class);
        let parameters = syntax.fields.iter().filter(|field| field.is_parameter);
        let formals = parameters.map(|field| Formal {
            name: &field.name,
            kind: if field.is_keyword_only {
                ParameterKind::KeywordOnly
            } else {
                ParameterKind::Ordinary
            },
            has_default: field.default.is_some(),
        });
        Signature {
            name: &syntax.name,
            parameters: formals.collect(),
            has_receiver: false,
        }
    }

    /// For a call with a `*` of unknown length, how many items it may have, if each such length
    /// needs a call of its own.
    pub fn possible_counts(
        &self,
        callee: &Value,
        arguments: &Arguments,
    ) -> Option<RangeInclusive<usize>> {
        arguments.rest.as_ref()?;
        let signature = match callee.of {
            Type::Function(ref closure) => self.function_signature(closure),
            Type::Class(class) if matches!(self.checker.class(class).kind, ClassKind::Data(_)) => {
                self.dataclass_signature(class)
            }
            _ => return None,
        };
        let filled = arguments.positional.len() + usize::from(signature.has_receiver);
        let later = signature
            .parameters
            .iter()
            .filter(|formal| formal.takes_position())
            .skip(filled);
        let is_open = |formal: &&Formal<'_>| {
            arguments
                .keywords
                .iter()
                .all(|(name, _)| name != formal.name)
        };
        let open: Vec<&Formal<'_>> = later.take_while(is_open).collect();
        let required = open.iter().filter(|formal| !formal.has_default).count();
        signature
            .position_of(ParameterKind::Rest)
            .is_none()
            .then_some(required..=open.len())
    }

    /// Tests the length of the list after a `*` in play, and makes the call for that length.
    pub fn call_for_each_count(
        &mut self,
        callee: &Value,
        arguments: &Arguments,
        counts: RangeInclusive<usize>,
    ) -> Checked<Value> {
        let list = arguments.rest.clone().expect("the call has a `*`");
        let length = self.call_library("len", vec![list.clone()])?.operand();
        let mut arms = Vec::new();
        for count in counts.clone() {
            let [fits, other] = [self.new_block(), self.new_block()];
            // Unpacking for the last count fails with a message, if the list has another length.
            let is_this_count = if count == *counts.end() {
                Operand::Whole(1)
            } else {
                self.relate(Relation::AtMost, length, Operand::Whole(count as i64))
            };
            self.branch(is_this_count, fits, other);
            self.add_arm(&mut arms, fits, |body| {
                let mut spread = Arguments::positional(arguments.positional.clone());
                spread
                    .positional
                    .extend(body.unpacked(list.clone(), count, None)?);
                spread.keywords.clone_from(&arguments.keywords);
                body.call(callee.clone(), spread)
            });
            self.block = other;
        }
        self.join(arms)
    }

    pub fn arguments(&mut self, call: &Call) -> Checked<Arguments> {
        let items = self.items(&call.arguments)?;
        let mut arguments = Arguments {
            positional: items.leading.into_iter().map(|(value, _)| value).collect(),
            rest: items.rest,
            keywords: Vec::new(),
        };
        for (name, value) in &call.keywords {
            arguments
                .keywords
                .push((name.clone(), self.expression(value)?));
        }
        Ok(arguments)
    }

    /// A value for each parameter, but for those that take their defaults.
    pub fn bind(
        &mut self,
        signature: &Signature<'_>,
        mut arguments: Arguments,
    ) -> Checked<Vec<Option<Value>>> {
        let mut bound = vec![None; signature.parameters.len()];
        self.bind_keywords(
            signature,
            std::mem::take(&mut arguments.keywords),
            &mut bound,
        )?;
        self.bind_positional(signature, arguments, &mut bound)?;
        let unbound = signature
            .parameters
            .iter()
            .zip(&bound)
            .filter(|(formal, value)| value.is_none() && !formal.has_default);
        let missing: Vec<&Name> = unbound.map(|(formal, _)| formal.name).collect();
        if !missing.is_empty() {
            let message = format!(
                "`{}` also needs {}",
                signature.name,
                listed_names(missing, "and")
            );
            return Err(self.error(message).help(usage(signature)).into());
        }
        Ok(bound)
    }

    fn bind_keywords(
        &mut self,
        signature: &Signature<'_>,
        keywords: Vec<(Name, Value)>,
        bound: &mut [Option<Value>],
    ) -> Checked<()> {
        let collector = signature.position_of(ParameterKind::Keywords);
        let mut collected = Vec::new();
        for (name, value) in keywords {
            let mut formals = signature.parameters.iter();
            match formals.position(|formal| formal.takes_keyword() && *formal.name == name) {
                Some(position) => bound[position] = Some(self.worked_out(value)?),
                None if collector.is_some() => collected.push((name, value)),
                None => return Err(self.unknown_keyword(signature, &name).into()),
            }
        }
        if let Some(collector) = collector {
            let slots = collected
                .iter()
                .flat_map(|(_, value)| value.slots.clone())
                .collect();
            let types: Rc<[_]> = collected
                .into_iter()
                .map(|(name, value)| (name, value.of))
                .collect();
            bound[collector] = Some(Value {
                of: Type::Keywords(types),
                slots,
            });
        }
        Ok(())
    }

    /// A keyword that names a parameter is wanted at once, even in a call whose keywords are lazy.
    fn worked_out(&mut self, value: Value) -> Checked<Value> {
        match &value.of {
            Type::Function(closure) if self.is_lazy_keyword(closure.function) => {
                self.call_function(&value, Arguments::positional(vec![Value::none()]), None)
            }
            _ => Ok(value),
        }
    }

    fn unknown_keyword(&self, signature: &Signature<'_>, name: &str) -> Error {
        let formals = signature
            .parameters
            .iter()
            .filter(|formal| formal.takes_keyword());
        let error = self.error(format!("`{}` has no parameter `{name}`", signature.name));
        error
            .help(usage(signature))
            .suggest_if_near(name, formals.map(|formal| formal.name))
    }

    fn bind_positional(
        &mut self,
        signature: &Signature<'_>,
        arguments: Arguments,
        bound: &mut [Option<Value>],
    ) -> Checked<()> {
        let Arguments {
            mut positional,
            rest,
            ..
        } = arguments;
        let positions: Vec<usize> = (0..bound.len())
            .filter(|&position| signature.parameters[position].takes_position())
            .collect();
        let collector = signature.position_of(ParameterKind::Rest);
        if rest.is_some() && (collector.is_none() || positional.len() < positions.len()) {
            let message = format!(
                "there is no telling which parameters of `{}` this `*` fills",
                signature.name
            );
            return self.refuse(message, "write the arguments one by one");
        }
        let given = positional.len();
        let extra = positional.split_off(given.min(positions.len()));
        for (position, value) in positions.iter().copied().zip(positional) {
            if bound[position].replace(value).is_some() {
                let name = signature.parameters[position].name;
                return self.refuse(
                    format!("`{}` is given `{name}` twice", signature.name),
                    usage(signature),
                );
            }
        }
        match collector {
            Some(collector) if rest.is_none() => bound[collector] = Some(Value::record(extra)),
            Some(collector) => {
                let leading = extra
                    .into_iter()
                    .map(|value| (value, self.frame.at.blame))
                    .collect();
                bound[collector] = Some(self.tuple_of_items(Items { leading, rest })?);
            }
            None if extra.is_empty() => {}
            None => {
                let hidden = usize::from(signature.has_receiver);
                let Some(most) = positions.len().checked_sub(hidden) else {
                    let message = format!(
                        "the method `{}` has no parameter for its object",
                        signature.name
                    );
                    return self.refuse(message, "put `self` first among its parameters");
                };
                let [most, given] = [
                    counted(most as u64, "argument"),
                    (given - hidden).to_string(),
                ];
                let message = format!("`{}` takes {most}, but is given {given}", signature.name);
                return self.refuse(message, usage(signature));
            }
        }
        Ok(())
    }
}

/// How to call it, such as "write `roll(dice=..., sides=...)`".
fn usage(signature: &Signature<'_>) -> String {
    let mut parameters = Vec::new();
    for Formal {
        name,
        kind,
        has_default,
    } in signature
        .parameters
        .iter()
        .skip(signature.has_receiver.into())
    {
        parameters.push(match kind {
            ParameterKind::Rest => format!("*{name}"),
            ParameterKind::Keywords => "NAME=...".into(),
            ParameterKind::PositionalOnly if *has_default => format!("[{name}]"),
            _ if *has_default || *kind == ParameterKind::KeywordOnly => format!("{name}=..."),
            _ => name.to_string(),
        });
    }
    format!(
        "it is called as `{}({})`",
        signature.name,
        parameters.join(", ")
    )
}
