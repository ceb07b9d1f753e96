//! Works out the arguments of a call, and matches them to parameters.

use std::rc::Rc;

use super::body::{Body, Checked};
use super::sequences::Items;
use super::types::{Type, Value};
use crate::error::Error;
use crate::python::syntax::tree::{Call, Name, ParameterKind};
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

impl Body<'_, '_> {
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
            mut rest,
            ..
        } = arguments;
        let positions: Vec<usize> = (0..bound.len())
            .filter(|&position| signature.parameters[position].takes_position())
            .collect();
        let collector = signature.position_of(ParameterKind::Rest);
        let open: Vec<usize> = positions
            .iter()
            .copied()
            .skip(positional.len())
            .filter(|&position| bound[position].is_none())
            .collect();
        if let Some(list) = rest.take_if(|_| collector.is_none() || !open.is_empty()) {
            if collector.is_some()
                || open
                    .iter()
                    .any(|&position| signature.parameters[position].has_default)
            {
                let message = format!(
                    "there is no telling which parameters of `{}` this `*` fills",
                    signature.name
                );
                return self.refuse(message, "write the arguments one by one");
            }
            positional.extend(self.unpacked(list, open.len(), None)?);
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
