//! The functions that the compiler itself gives to our own modules. `library/_intrinsics.pyi`
//! describes each.

use super::Purpose;
use super::arguments::Arguments;
use super::body::{Body, Checked, Dead};
use super::cells::ShapeClass;
use super::instances::{LazyKind, LinkKind};
use super::memory::shape_of;
use super::types::{Type, Value};
use crate::python::interface::Mode;
use crate::python::runtime::Routine;
use crate::python::syntax::tree::Field;
use crate::python::typed::{Binary, Exit, Operand, Operation, Relation, Slot, Unary};

impl Body<'_, '_> {
    pub fn intrinsic(&mut self, name: &str, arguments: Arguments) -> Checked<Value> {
        match name {
            "replace" => return self.replace(arguments),
            "refuse" => return self.refusal(&arguments),
            _ => {}
        }
        let values = &arguments.positional[..];
        if let Some(holds) = self.question_about_types(name, values) {
            return Ok(Value::truth(holds));
        }
        if let Some((operation, of)) = plain_operation(name) {
            let inputs: Vec<Operand> = values.iter().map(Value::operand).collect();
            let result = self.compute(operation, &inputs, of.slots()[0]);
            return Ok(Value::new(of, result));
        }
        match Routine::named(name) {
            Some(routine) => self.call_routine(routine, values),
            None => self.other_intrinsic(name, values),
        }
    }

    fn question_about_types(&self, name: &str, values: &[Value]) -> Option<bool> {
        if name == "is_traced" {
            return Some(self.checker.purpose != Purpose::Code(Mode::Fast));
        }
        let of = values.first()?.of.without_none();
        let options = self.data_options(of);
        Some(match (name, values) {
            ("isinstance", [_, class]) => self.is_instance(of, &class.of),
            ("has_method", [_, method]) => self.find_method(of, self.only_text(method)?).is_some(),
            ("is_given", _) => !matches!(of, Type::Intrinsic(name) if **name == *"NOT_GIVEN"),
            ("is_record", _) => matches!(of, Type::Record(_)),
            ("is_enum", _) => matches!(of, Type::Member { .. }),
            ("is_number", _) => of.is_number(),
            ("is_generator", _) => of.is_generator(),
            ("is_code", _) => of.is_code(),
            ("captures_variables", [function]) => !function.slots.is_empty(),
            ("is_dataclass", _) => options.is_some(),
            ("is_compared_by_fields", _) => options.is_some_and(|options| options.has_eq),
            ("is_hashed_by_fields", _) => options
                .is_some_and(|options| options.has_hash || options.has_eq && options.is_frozen),
            _ => return None,
        })
    }

    fn only_text(&self, word: &Value) -> Option<&str> {
        match word.of {
            Type::Word(set) => self.checker.cells.words.only_text(set),
            _ => None,
        }
    }

    fn is_instance(&self, of: &Type, class: &Type) -> bool {
        let function = match class {
            &Type::Class(class) => return self.class_of(of) == Some(class),
            Type::Record(classes) => {
                return classes.iter().any(|class| self.is_instance(of, class));
            }
            Type::Function(closure) => closure.function,
            _ => return false,
        };
        let name = match of {
            Type::Truth => "bool_",
            Type::Whole => "int_",
            Type::Float => "float_",
            Type::Word(_) => "str_",
            _ => return false,
        };
        self.is_library_function(function, name)
    }

    fn call_routine(&mut self, routine: Routine, values: &[Value]) -> Checked<Value> {
        use Routine::*;
        let inputs: Vec<Operand> = values.iter().map(Value::operand).collect();
        let gives_float = matches!(
            routine,
            FloatPower | FloatRemainder | RoundToDigits | DivideLarge
        );
        let result = self.routine(
            routine,
            &inputs,
            if gives_float {
                Slot::Float
            } else {
                Slot::Whole
            },
        );
        let of = match (routine, values.first().map(|value| &value.of)) {
            _ if gives_float => Type::Float,
            (WordContains | WordStartsWith | WordEndsWith, _) => Type::Truth,
            (WordLetter, Some(&Type::Word(set))) => {
                Type::Word(self.checker.cells.words.letters(set))
            }
            (
                EndText | FormatWhole | FormatFloat | FormatWord | QuoteWord | ChangeCase
                | ReplaceText,
                _,
            ) => {
                return Ok(self.built_word(result));
            }
            _ => Type::Whole,
        };
        Ok(Value::new(of, result))
    }

    fn other_intrinsic(&mut self, name: &str, values: &[Value]) -> Checked<Value> {
        let no_arguments = Arguments::default();
        Ok(match (name, values) {
            ("present", [value]) => self.present(value.clone(), "but something else is needed")?,
            ("as_number", [value]) => self.number(value.clone())?,
            ("as_whole", [value]) => Value::new(Type::Whole, self.whole(value.clone())?),
            ("as_float", [value]) => {
                let number = self.number(value.clone())?;
                Value::new(Type::Float, self.float_of(&number))
            }
            ("as_truth", [value]) => self.truth_of(value.clone())?,
            ("is_same", [left, right]) => {
                Value::new(Type::Truth, self.same(left.clone(), right.clone())?)
            }
            ("select", [test, then, otherwise]) => {
                let test = self.truth_of(test.clone())?;
                let position = self.copy_of(test.operand());
                self.value_at(vec![otherwise.clone(), then.clone()], position)?
            }
            ("together", [sources, is_strict]) => {
                let mut sources = sources.items();
                sources.push(self.truth_of(is_strict.clone())?);
                let Value {
                    of: Type::Record(types),
                    slots,
                } = Value::record(sources)
                else {
                    unreachable!("it is a record");
                };
                Value {
                    of: Type::Together(types),
                    slots,
                }
            }
            ("keyword_pairs", [keywords]) => self.keyword_pairs(keywords),
            ("Buffer", [size]) => {
                let size = self.whole(size.clone())?;
                let shape = self.shape_at(self.frame.at.node, ShapeClass::Buffer);
                self.allocate_buffer(shape, size)
            }
            ("buffer_like", [buffer, size]) => {
                self.allocate_buffer(shape_of(buffer), size.operand())
            }
            ("buffer_from", [buffer, index]) => self.buffer_from(buffer, index.operand()),
            (
                "member_count",
                [
                    Value {
                        of: Type::Class(class),
                        ..
                    },
                ],
            ) => Value::whole(self.members(*class).len() as i64),
            (
                "member_at",
                [
                    Value {
                        of: Type::Class(class),
                        ..
                    },
                    index,
                ],
            ) => {
                let index = self.whole(index.clone())?;
                Value::new(self.member_type(*class), self.copy_of(index))
            }
            ("class_name", [value]) => {
                let class = match value.of {
                    Type::Class(class) => Some(class),
                    _ => self.class_of(&value.of),
                };
                let checker = &self.checker;
                let name = class
                    .map(|class| checker.public_name(class.module, &checker.class(class).name));
                self.word(name.unwrap_or_default())
            }
            ("compared_fields", [object]) => {
                let fields = self.fields_where(object, |field| field.is_compared)?;
                Value::record(fields.into_iter().map(|(_, value)| value).collect())
            }
            ("shown_fields", [object]) => {
                let fields = self.fields_where(object, |field| field.is_shown)?;
                Value::record(
                    fields
                        .into_iter()
                        .map(|(name, value)| Value::record(vec![name, value]))
                        .collect(),
                )
            }
            ("lazily", [function]) => {
                self.call_lazily(function.clone(), no_arguments, LazyKind::Feature)?
            }
            ("lazily_with_text", [function]) => {
                self.call_lazily(function.clone(), no_arguments, LazyKind::Text)?
            }
            ("compare_lazily", [function]) => {
                self.call_lazily(function.clone(), no_arguments, LazyKind::Comparison)?
            }
            ("accepts", [function, argument]) => Value::truth(self.accepts(function, argument)?),
            ("note", _) => self.note(values, None)?,
            ("note_keywords", [keywords, argument, values @ ..]) => {
                self.note(values, Some([keywords, argument]))?
            }
            ("site_key", []) => Value::whole(self.frame.at.site_key),
            ("site_number", []) => {
                let numbers = &mut self.checker.site_numbers;
                let next = numbers.len();
                Value::whole(*numbers.entry(self.frame.at.site_key).or_insert(next) as i64)
            }
            ("spend_steps", [steps]) => {
                self.emit(Operation::SpendSteps, &steps.slots, &[]);
                Value::none()
            }
            ("mark_cold", []) => {
                self.code.blocks[self.block].is_cold = true;
                Value::none()
            }
            ("stop", []) => {
                self.end_block(Exit::Stop);
                return Err(Dead::End);
            }
            _ => {
                let help = "it can stand only where a class is defined, as in `class Suit(Enum):` or \
                            `@dataclass`";
                return self.refuse(format!("`{name}` cannot be used like this"), help);
            }
        })
    }

    fn keyword_pairs(&mut self, keywords: &Value) -> Value {
        let Type::Keywords(names) = &keywords.of else {
            unreachable!("the library passes its `**keywords`");
        };
        let pairs = names.iter().zip(keywords.items());
        Value::record(
            pairs
                .map(|((name, _), value)| Value::record(vec![self.word(name), value]))
                .collect(),
        )
    }

    /// The name, as a word, and the value of some fields of an object of a dataclass.
    fn fields_where(
        &mut self,
        object: &Value,
        is_wanted: fn(&Field) -> bool,
    ) -> Checked<Vec<(Value, Value)>> {
        let class = self.class_of(&object.of).ok_or(Dead::End)?;
        let mut fields = Vec::new();
        for field in self
            .checker
            .class(class)
            .fields
            .iter()
            .filter(|field| is_wanted(field))
        {
            fields.push((
                self.word(&field.name),
                self.attribute(object.clone(), &field.name)?,
            ));
        }
        Ok(fields)
    }

    /// `dataclasses.replace`.
    fn replace(&mut self, mut arguments: Arguments) -> Checked<Value> {
        let help = "it is called as `replace(card, cost=3)`";
        let [object] = &std::mem::take(&mut arguments.positional)[..] else {
            return self.refuse("`replace` takes one object, and then keywords", help);
        };
        let object = self.present(object.clone(), "so it cannot be copied")?;
        let Some(class) = self
            .class_of(&object.of)
            .filter(|_| self.data_options(&object.of).is_some())
        else {
            let message = format!(
                "`replace` takes an object of a dataclass, but this is {}",
                self.describe(&object.of)
            );
            return self.refuse(message, help);
        };
        for field in self
            .checker
            .class(class)
            .fields
            .iter()
            .filter(|field| field.is_parameter)
        {
            if arguments
                .keywords
                .iter()
                .all(|(name, _)| *name != field.name)
            {
                arguments.keywords.push((
                    field.name.clone(),
                    self.attribute(object.clone(), &field.name)?,
                ));
            }
        }
        self.construct_dataclass(class, arguments)
    }

    fn refusal(&mut self, arguments: &Arguments) -> Checked<Value> {
        let (template, values) = arguments.positional.split_first().ok_or(Dead::End)?;
        let mut message = self.only_text(template).unwrap_or_default().to_string();
        for value in values {
            message = message.replacen("{}", &self.describe(&value.of), 1);
        }
        let error = self.error(message);
        if values.iter().any(|value| value.of == Type::None) {
            return self.none_error(error);
        }
        let help = arguments
            .keywords
            .first()
            .and_then(|(_, help)| self.only_text(help));
        Err(help
            .into_iter()
            .fold(error, |error, help| error.help(help))
            .into())
    }

    fn accepts(&mut self, function: &Value, argument: &Value) -> Checked<bool> {
        let call = self.bind_call(function, Arguments::positional(vec![argument.clone()]))?;
        let callee = self.link(&call.invocation, LinkKind::Guess(true))?;
        let compiles = self.checker.compiles(callee);
        let link = self.summary.links.last_mut().expect("it was just added");
        link.kind = LinkKind::Guess(compiles);
        Ok(compiles)
    }
}

/// The intrinsics that are one instruction, with the type of the result.
fn plain_operation(name: &str) -> Option<(Operation, Type)> {
    Some(match name {
        "divide_unsigned" => (Operation::Binary(Binary::Divide), Type::Whole),
        "remainder_unsigned" => (Operation::Binary(Binary::Remainder), Type::Whole),
        "multiply_high_unsigned" => (Operation::Binary(Binary::MultiplyHigh), Type::Whole),
        "shift_left_wrapping" => (Operation::Binary(Binary::ShiftLeft), Type::Whole),
        "shift_right_signed" => (Operation::Binary(Binary::ShiftRight), Type::Whole),
        "shift_right_unsigned" => (Operation::Binary(Binary::ShiftRightUnsigned), Type::Whole),
        "is_below" => (Operation::Compare(Relation::Below), Type::Truth),
        "float_quotient" => (Operation::Binary(Binary::Divide), Type::Float),
        "float_absolute" => (Operation::Unary(Unary::Absolute), Type::Float),
        "float_floor" => (Operation::Unary(Unary::Floor), Type::Float),
        "float_nearest" => (Operation::Unary(Unary::Nearest), Type::Float),
        "float_square_root" => (Operation::Unary(Unary::SquareRoot), Type::Float),
        "float_to_whole" => (Operation::Unary(Unary::ToWhole), Type::Whole),
        "float_bits" => (Operation::Unary(Unary::Bits), Type::Whole),
        "slot_of" | "member_index" => (Operation::Copy, Type::Whole),
        "is_printing" => (Operation::IsTraced, Type::Truth),
        "site_count" => (Operation::SiteCount, Type::Whole),
        _ => return None,
    })
}
