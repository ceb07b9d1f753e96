//! Checks calls of functions and of classes.

use std::rc::Rc;

use super::arguments::Arguments;
use super::body::{Body, Checked, Dead};
use super::cells::{InstanceId, ShapeClass};
use super::describe::Subject;
use super::instances::{Effect, LazyKind, Link, LinkKind, Origin, Phase};
use super::types::{ClassRef, FunctionRef, Invocation, Type, Value};
use crate::error::Error;
use crate::python::runtime::CALLBACK_MARKS;
use crate::python::syntax::tree::{ClassKind, Definition, FunctionKind, Mark, Span};
use crate::python::typed::{Operand, Operands, Operation, Slot};

/// A call whose arguments have been matched to its parameters.
pub struct BoundCall {
    pub invocation: Invocation,
    /// What the function captured, and then the arguments.
    slots: Operands,
    arguments: Vec<Value>,
}

impl<'a> Body<'_, 'a> {
    pub fn call(&mut self, callee: Value, arguments: Arguments) -> Checked<Value> {
        if let Some(counts) = self.possible_counts(&callee, &arguments) {
            return self.call_for_each_count(&callee, &arguments, counts);
        }
        match &callee.of {
            Type::Function(closure) => {
                // The length of a record is a constant, so that a test of it is settled by type.
                if let (
                    [
                        Value {
                            of: Type::Record(items),
                            ..
                        },
                    ],
                    [],
                ) = (&arguments.positional[..], &arguments.keywords[..])
                    && arguments.rest.is_none()
                    && self.is_library_function(closure.function, "len_")
                {
                    return Ok(Value::whole(items.len() as i64));
                }
                let lazy = self
                    .is_lazy_keyword(closure.function)
                    .then_some(LazyKind::Feature);
                self.call_function(&callee, arguments, lazy)
            }
            Type::Class(class) => self.construct(*class, arguments),
            Type::Intrinsic(name) => self.intrinsic(name, arguments),
            Type::None => {
                self.none_error(self.error("this is always None, so it cannot be called"))
            }
            other => self.refuse(
                format!("this is {}, so it cannot be called", self.describe(other)),
                "leave out the brackets; or does a variable hide a function of the same name?",
            ),
        }
    }

    pub fn call_lazily(
        &mut self,
        callee: Value,
        arguments: Arguments,
        kind: LazyKind,
    ) -> Checked<Value> {
        self.call_function(&callee, arguments, Some(kind))
    }

    pub fn call_library(&mut self, name: &str, arguments: Vec<Value>) -> Checked<Value> {
        let function = self.library(name)?;
        self.call(function, Arguments::positional(arguments))
    }

    pub fn call_method(
        &mut self,
        object: Value,
        name: &str,
        arguments: Vec<Value>,
    ) -> Checked<Value> {
        let object = self.present(object, "so this does not work on it")?;
        let method = self.bound_method(object, name)?;
        self.call(method, Arguments::positional(arguments))
    }

    pub fn is_lazy_keyword(&self, function: FunctionRef) -> bool {
        let syntax = self.checker.function(function);
        syntax.kind == FunctionKind::Deferred && !syntax.parameters.is_empty()
    }

    pub fn is_library_function(&self, function: FunctionRef, name: &str) -> bool {
        self.checker.library.get(name)
            == Some(&(function.module, &Definition::Function(function.index)))
    }

    pub fn library_class(&mut self, name: &str) -> ClassRef {
        match self.library(name).map(|class| class.of) {
            Ok(Type::Class(class)) => class,
            _ => unreachable!("the library has the class `{name}`"),
        }
    }

    pub fn bind_call(&mut self, callee: &Value, mut arguments: Arguments) -> Checked<BoundCall> {
        let Type::Function(closure) = &callee.of else {
            return Err(self
                .error(format!(
                    "a function is needed here, but this is {}",
                    self.describe(&callee.of)
                ))
                .into());
        };
        let mut slots = callee.slots.clone();
        if let Some(receiver) = &closure.receiver {
            let own = slots.drain(slots.len() - receiver.slot_count()..).collect();
            arguments.positional.insert(
                0,
                Value {
                    of: receiver.clone(),
                    slots: own,
                },
            );
        }
        let signature = self.function_signature(closure);
        let bound = self.bind(&signature, arguments)?;
        let invocation = Invocation {
            function: closure.function,
            captured: closure.captured.clone(),
            arguments: bound
                .iter()
                .map(|value| Some(value.as_ref()?.of.clone()))
                .collect(),
        };
        let arguments: Vec<Value> = bound.into_iter().flatten().collect();
        slots.extend(
            arguments
                .iter()
                .flat_map(|value| value.slots.iter().copied()),
        );
        Ok(BoundCall {
            invocation,
            slots,
            arguments,
        })
    }

    pub fn call_function(
        &mut self,
        callee: &Value,
        arguments: Arguments,
        lazy: Option<LazyKind>,
    ) -> Checked<Value> {
        let call = self.bind_call(callee, arguments)?;
        let function = call.invocation.function;
        let syntax = self.checker.function(function);
        let is_users = function.module == self.checker.user();
        if is_users
            && !syntax.has_yield
            && call
                .arguments
                .iter()
                .any(|value| value.of.contains(Type::is_generator))
        {
            return self.refuse(
                "a generator cannot be passed to a function of the file",
                "make it a list, by `list(...)`",
            );
        }
        for mark in &syntax.marks {
            match mark {
                Mark::Effect(verb) => self.add_effect(Effect::Marked(verb.clone())),
                Mark::Changes => self.note_change(&call.arguments[0]),
                Mark::Host(result) => return self.call_host(&syntax.name, call.arguments, result),
                _ => {}
            }
        }
        if syntax.has_yield {
            return Ok(Value {
                of: Type::Generator(Rc::new(call.invocation)),
                slots: call.slots,
            });
        }
        let kind = match lazy {
            _ if self.is_in_message => LinkKind::Message,
            Some(kind) => LinkKind::Lazy(kind),
            None => LinkKind::Call,
        };
        let callee = self.link(&call.invocation, kind)?;
        let of = self.observe(self.checker.instances[callee].result);
        let results = self.new_locals(&of);
        self.emit(Operation::Call(callee), &call.slots, &results);
        if is_users && syntax.kind == FunctionKind::Def && self.frame.at.blame.is_none() {
            // No call of the user's led here, so what goes wrong with the result points at this
            // `def`.
            self.frame.at.blame = Some(syntax.span);
            self.frame.at.trace = Some(syntax.span);
        }
        if of == Type::Never {
            return Err(Dead::End);
        }
        let slots = results.into_iter().map(Operand::Local).collect();
        Ok(self.new_if(
            self.checker.instances[callee].returns_new,
            Value { of, slots },
        ))
    }

    /// Checks the instance for an invocation, and notes that this one uses it.
    pub fn link(&mut self, invocation: &Invocation, kind: LinkKind) -> Checked<InstanceId> {
        let mut phase = self.phase();
        phase.is_lazy |= !matches!(kind, LinkKind::Call | LinkKind::Message);
        let callee = self.instance_here(invocation, phase)?;
        let blame = self.frame.at.blame;
        self.summary.links.push(Link {
            callee,
            kind,
            blame,
        });
        self.checker.bring_up_to_date(callee);
        Ok(callee)
    }

    pub fn instance_here(&mut self, invocation: &Invocation, phase: Phase) -> Checked<InstanceId> {
        let origin = Origin {
            caller: self.frame.instance,
            blame: self.frame.at.blame,
            site_key: self.frame.at.site_key,
        };
        match self
            .checker
            .instance_for(invocation, phase, origin, self.frame.at.node)
        {
            Some(instance) => Ok(instance),
            None => self.give_up(self.endless_types_error()),
        }
    }

    pub fn endless_types_error(&self) -> Error {
        self.error(
            "the calls here go too deep, or have too many combinations of types, to be compiled",
        )
        .help("does a function call itself with an ever larger tuple, or with a new `lambda`?")
    }

    fn call_host(&mut self, name: &str, arguments: Vec<Value>, result: &str) -> Checked<Value> {
        let mut names = self.checker.support.host_functions.iter();
        let number = names
            .position(|own| *own == name)
            .filter(|_| arguments.len() <= CALLBACK_MARKS);
        let number =
            number.ok_or_else(|| Error::failure(format!("the host has no function `{name}`")))?;
        let mut inputs = Vec::new();
        let mut callback_marks = 0;
        for (position, argument) in arguments.into_iter().enumerate() {
            inputs.push(match argument.of.without_none() {
                Type::Function(_) => {
                    callback_marks |= 1 << position;
                    self.callback(argument)?
                }
                Type::Word(_) => self.present(argument, "but a word is needed")?.operand(),
                _ => self.number(argument)?.operand(),
            });
        }
        inputs.resize(CALLBACK_MARKS, Operand::Whole(0));
        inputs.push(Operand::Whole(callback_marks));
        let slot = if result == "float" {
            Slot::Float
        } else {
            Slot::Whole
        };
        let output = self.compute(Operation::CallHost(number), &inputs, slot);
        Ok(match result {
            "float" => Value::new(Type::Float, output),
            "int" => Value::new(Type::Whole, output),
            "bool" => self.truth_of(Value::new(Type::Whole, output))?,
            _ => Value::none(),
        })
    }

    /// The address of a record that holds the address of some code, and a function for it to call.
    fn callback(&mut self, function: Value) -> Checked<Operand> {
        let shape = self.shape_at(self.frame.at.node, ShapeClass::Buffer);
        let record_type = Value::record(vec![Value::whole(0), function.clone()]).of;
        self.checker
            .cells
            .replace(self.checker.cells.fields(shape)[0], &record_type);
        let buffer = self.allocate_buffer(shape, Operand::Whole(1));
        let runner = self.library("run_callback")?;
        let arguments =
            Arguments::positional(vec![buffer.clone(), Value::whole(0), Value::whole(0)]);
        let call = self.bind_call(&runner, arguments)?;
        let runner = self.link(&call.invocation, LinkKind::Call)?;
        let address = self.compute(Operation::CallbackAddress(runner), &[], Slot::Whole);
        let location = self.item_location(&buffer, Operand::Whole(0));
        self.store(
            &location,
            Value::record(vec![Value::new(Type::Whole, address), function]),
        )?;
        Ok(buffer.operand())
    }

    fn construct(&mut self, class: ClassRef, arguments: Arguments) -> Checked<Value> {
        match self.checker.class(class).kind {
            ClassKind::Data(_) => self.construct_dataclass(class, arguments),
            ClassKind::Enum { .. } => {
                let method =
                    self.bound_method(Value::without_slots(Type::Class(class)), "_with_value")?;
                self.call(method, arguments)
            }
            ClassKind::Plain { .. } => {
                let shape = self.shape_at(self.frame.at.node, ShapeClass::Class(class));
                let object = self.allocate_object(shape);
                let initialiser = self.bound_method(object.clone(), "__init__")?;
                self.call(initialiser, arguments)?;
                Ok(object)
            }
        }
    }

    pub fn construct_dataclass(&mut self, class: ClassRef, arguments: Arguments) -> Checked<Value> {
        let values = self.field_values(class, arguments)?;
        let shape = self.shape_at(self.frame.at.node, ShapeClass::Class(class));
        for (position, (value, blame)) in values.iter().enumerate() {
            if let Some(value) = value {
                let cell = self.checker.cells.fields(shape)[position];
                self.flow(cell, &value.of, Subject::Field(class, position), *blame)?;
            }
        }
        let object = self.allocate_object(shape);
        for (position, (value, _)) in values.into_iter().enumerate() {
            let location = self.field_location(&object, position);
            match value {
                Some(value) => self.store(&location, value)?,
                None => self.mark_unset(&object, position),
            }
        }
        if self.find_method(&object.of, "__post_init__").is_some() {
            self.call_method(object.clone(), "__post_init__", Vec::new())?;
        }
        Ok(object)
    }

    /// The first value of each field, with the text that gives it. A field that is set late has
    /// none.
    fn field_values(&mut self, class: ClassRef, arguments: Arguments) -> Checked<Vec<FieldValue>> {
        let syntax = self.checker.class(class);
        let signature = self.dataclass_signature(class);
        let mut given = self.bind(&signature, arguments)?.into_iter();
        let mut values = Vec::new();
        for field in &syntax.fields {
            let argument = if field.is_parameter {
                given.next().flatten()
            } else {
                None
            };
            let field_blame = (class.module == self.checker.user()).then_some(field.span);
            values.push(match (argument, field.default) {
                (None, Some(index)) => {
                    let default = self.closure(FunctionRef {
                        module: class.module,
                        index,
                    })?;
                    (Some(self.call(default, Arguments::default())?), field_blame)
                }
                (argument, _) => (argument, self.frame.at.blame.or(field_blame)),
            });
        }
        Ok(values)
    }
}

type FieldValue = (Option<Value>, Option<Span>);
