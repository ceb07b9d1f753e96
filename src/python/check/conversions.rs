//! Turns a value into one of a wider type, or of the type that an operation needs.

use super::body::{Body, Checked, Dead};
use super::describe::Subject;
use super::instances::{CellOwner, Fault};
use super::types::{ClassRef, Type, Value};
use crate::error::Error;
use crate::python::interface::Literal;
use crate::python::syntax::tree::{ClassKind, Name};
use crate::python::typed::{Binary, Operand, Operands, Operation, Relation, Slot, Unary};

impl<'a> Body<'_, 'a> {
    /// The value as one of a type into which its own has flowed.
    pub fn convert(&mut self, value: Value, to: &Type) -> Checked<Value> {
        let slots = match (&value.of, to) {
            (Type::None, Type::Optional(_)) => to.slots().into_iter().map(Operand::zero).collect(),
            (_, Type::Optional(inner)) => self.convert_to_optional(&value, inner)?,
            (Type::Member { .. }, Type::Whole) | (_, Type::Float) => {
                let number = self.number(value)?;
                let operand = if *to == Type::Float {
                    self.float_of(&number)
                } else {
                    number.operand()
                };
                Operands::from_slice(&[operand])
            }
            (Type::Record(_), Type::Record(types)) => {
                let mut slots = Operands::new();
                for (item, of) in value.items().into_iter().zip(types.iter()) {
                    slots.extend(self.convert(item, of)?.slots);
                }
                slots
            }
            (Type::Record(_), &Type::Object(shape)) => {
                self.sequence_of_shape(shape, value.items())?.slots
            }
            _ => value.slots,
        };
        // A cell that holds code is replaced and not widened, so an earlier value may not fit it.
        if slots.len() != to.slot_count() {
            return Err(self.error("this can be one function or another").into());
        }
        Ok(Value {
            of: to.clone(),
            slots,
        })
    }

    /// Converting reads no memory, so it does no harm to convert the payload of a `None`.
    fn convert_to_optional(&mut self, value: &Value, inner: &Type) -> Checked<Operands> {
        let mut slots = self.convert(value.payload(), inner)?.slots;
        if !inner.is_object() {
            slots.insert(0, value.presence());
        } else if !value.of.without_none().is_object() {
            slots[0] = self.select(value.presence(), slots[0], Operand::Whole(0));
        }
        Ok(slots)
    }

    /// An error that a wider type may yet cure.
    pub fn none_error<T>(&self, error: Error) -> Checked<T> {
        let error = error.help("nothing in the file gives it any other value");
        Err(Dead::Fault(Fault {
            error,
            is_about_none: true,
        }))
    }

    /// The value without `None` in its type. `needed` completes "this is None, so it ...".
    pub fn present(&mut self, value: Value, consequence: &str) -> Checked<Value> {
        match value.of {
            Type::None => {
                self.none_error(self.error(format!("a value here is always None, {consequence}")))
            }
            Type::Optional(_) => {
                let message =
                    format!("a value here is None, {consequence}\nhelp: test `is not None` first");
                self.require(value.presence(), &message);
                Ok(value.payload())
            }
            _ => Ok(value),
        }
    }

    /// The value as a whole number or a float.
    pub fn number(&mut self, value: Value) -> Checked<Value> {
        let value = self.present(value, "but a number is needed")?;
        match value.of {
            Type::Whole | Type::Float => Ok(value),
            Type::Truth => Ok(Value::new(Type::Whole, value.operand())),
            Type::Member {
                class,
                is_int: true,
            } => self.member_value(class, value.operand()),
            ref other => {
                let error = self.error(format!(
                    "a number is needed here, but this is {}",
                    self.describe(other)
                ));
                Err(with_enum_help(error, other).into())
            }
        }
    }

    pub fn whole(&mut self, value: Value) -> Checked<Operand> {
        let number = self.number(value)?;
        if number.of == Type::Float {
            return self.refuse(
                "a whole number is needed here, but this is a float",
                "a variable or field is a float throughout if it is ever given one, as by `/` or \
                 `math.inf`; `x // y`, `int(x)` and `round(x)` give whole numbers",
            );
        }
        Ok(number.operand())
    }

    /// A whole number or a float, as a float.
    pub fn float_of(&mut self, number: &Value) -> Operand {
        match number.of {
            Type::Float => number.operand(),
            _ => self.compute(Operation::Unary(Unary::ToFloat), &number.slots, Slot::Float),
        }
    }

    /// An operand that is not zero if the value counts as true.
    pub fn truthiness(&mut self, value: Value) -> Checked<Operand> {
        Ok(match &value.of {
            Type::None => Operand::Whole(0),
            Type::Truth | Type::Whole => value.operand(),
            Type::Float => self.relate(Relation::Unequal, value.operand(), Operand::float(0.0)),
            Type::Member { is_int: true, .. } => self.number(value)?.operand(),
            Type::Record(items) => Operand::Whole(items.len() as i64),
            Type::Word(_) => {
                let empty = self.word("");
                self.relate(Relation::Unequal, value.operand(), empty.operand())
            }
            Type::Optional(_) => {
                let is_true = self.either(
                    value.presence(),
                    |body| body.truth_of(value.payload()),
                    |_| Ok(Value::truth(false)),
                );
                is_true?.operand()
            }
            Type::Object(_) => {
                let mut methods = ["__bool__", "__len__"].into_iter();
                match methods.find(|method| self.find_method(&value.of, method).is_some()) {
                    Some(method) => {
                        let result = self.call_method(value, method, Vec::new())?;
                        self.whole(result)?
                    }
                    None => Operand::Whole(1),
                }
            }
            Type::Generator(_) | Type::Together(_) => {
                let help = "write `any(...)` around it, or make it a list";
                return self.refuse("a generator always counts as true", help);
            }
            _ => Operand::Whole(1),
        })
    }

    /// What `bool` gives for the value.
    pub fn truth_of(&mut self, value: Value) -> Checked<Value> {
        if value.of == Type::Truth {
            return Ok(value);
        }
        let truthiness = self.truthiness(value)?;
        Ok(Value::new(
            Type::Truth,
            self.relate(Relation::Unequal, truthiness, Operand::Whole(0)),
        ))
    }

    pub fn literal(&mut self, literal: &Literal) -> Checked<Value> {
        Ok(match literal {
            Literal::None => Value::none(),
            Literal::Truth(holds) => Value::truth(*holds),
            Literal::Whole(number) => Value::whole(*number),
            Literal::Float(number) => Value::new(Type::Float, Operand::float(*number)),
            Literal::Word(text) => self.word(text),
            Literal::Tuple(items) => {
                let items = items.iter().map(|item| self.literal(item));
                let items = items.collect::<Checked<_>>()?;
                self.tuple(items)?
            }
            _ => unreachable!("only declarations have other literals"),
        })
    }

    pub fn members(&self, class: ClassRef) -> &'a [(Name, Literal)] {
        match &self.checker.class(class).kind {
            ClassKind::Enum { members, .. } => members,
            _ => &[],
        }
    }

    pub fn member_type(&self, class: ClassRef) -> Type {
        let is_int = matches!(
            self.checker.class(class).kind,
            ClassKind::Enum { is_int: true, .. }
        );
        Type::Member { class, is_int }
    }

    /// The `value` of the member at a position.
    pub fn member_value(&mut self, class: ClassRef, position: Operand) -> Checked<Value> {
        let members = self.members(class);
        if let Some(&(_, Literal::Whole(first))) = members.first() {
            let mut values = members.iter().zip(0..);
            if values.all(|((_, value), step)| {
                first.checked_add(step).map(Literal::Whole).as_ref() == Some(value)
            }) {
                return Ok(Value::new(
                    Type::Whole,
                    self.binary(Binary::Add, position, Operand::Whole(first)),
                ));
            }
        }
        if let Some(bytes) = values_as_bytes(members) {
            let bits = self.binary(Binary::ShiftLeft, position, Operand::Whole(3));
            let at_top = self.binary(Binary::ShiftLeft, Operand::Whole(bytes), bits);
            let value = self.binary(Binary::ShiftRight, at_top, Operand::Whole(56));
            return Ok(Value::new(Type::Whole, value));
        }
        let values = members.iter().map(|(_, value)| self.literal(value));
        let values = values.collect::<Checked<_>>()?;
        self.value_at(values, position)
    }

    pub fn member_name(&mut self, class: ClassRef, position: Operand) -> Checked<Value> {
        let names = self
            .members(class)
            .iter()
            .map(|(name, _)| self.word(name))
            .collect();
        self.value_at(names, position)
    }

    /// The one of `values` at a position, without a branch.
    pub fn value_at(&mut self, mut values: Vec<Value>, position: Operand) -> Checked<Value> {
        if let Operand::Whole(position) = position {
            return Ok(values.swap_remove(position as usize));
        }
        let of = self.common_type(&values)?;
        let mut values = values.into_iter();
        let mut result = self.convert(values.next().ok_or(Dead::End)?, &of)?;
        for (value, own_position) in values.zip(1..) {
            let value = self.convert(value, &of)?;
            let is_here = self.relate(Relation::Equal, position, Operand::Whole(own_position));
            for (slot, own) in result.slots.iter_mut().zip(value.slots) {
                *slot = self.select(is_here, own, *slot);
            }
        }
        Ok(result)
    }

    fn common_type(&mut self, values: &[Value]) -> Checked<Type> {
        if let Some(first) = values.first()
            && values.iter().all(|value| value.of == first.of)
        {
            return Ok(first.of.clone());
        }
        let cell = self.own_cell(CellOwner::Expression(self.frame.at.node));
        for value in values {
            self.flow(cell, &value.of, Subject::Expression, self.frame.at.blame)?;
        }
        Ok(self.observe(cell))
    }
}

/// The values of an enum as the bytes of one number, from the top, if they are few and small.
fn values_as_bytes(members: &[(Name, Literal)]) -> Option<i64> {
    let mut bytes = [0; 8];
    for (position, (_, value)) in members.iter().enumerate() {
        let &Literal::Whole(value) = value else {
            return None;
        };
        *bytes.get_mut(position)? = i8::try_from(value).ok()?.cast_unsigned();
    }
    Some(i64::from_be_bytes(bytes))
}

/// Adds advice to an error about a value that is no number, if it is a member of an enum.
pub fn with_enum_help(error: Error, of: &Type) -> Error {
    match of {
        Type::Member { .. } => error.help("use its `.value`, or make the class an `IntEnum`"),
        _ => error,
    }
}
