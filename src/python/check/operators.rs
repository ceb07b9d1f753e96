//! Checks arithmetic. The simplest operators on numbers become instructions, the others calls of
//! the library, and an operator on anything else a call of its method.

use super::body::{Body, Checked};
use super::conversions::with_enum_help;
use super::types::{Type, Value};
use crate::python::syntax::tree::{Mark, Operator, UnaryOperator};
use crate::python::typed::{Binary, Operand, Operation, Slot, Unary};

impl Body<'_, '_> {
    pub fn unary(&mut self, operator: UnaryOperator, operand: Value) -> Checked<Value> {
        let method = match operator {
            UnaryOperator::Minus => "__neg__",
            UnaryOperator::Plus => "__pos__",
            UnaryOperator::Invert => "__invert__",
        };
        if self
            .find_method(operand.of.without_none(), method)
            .is_some()
        {
            return self.call_method(operand, method, Vec::new());
        }
        let number = self.number(operand)?;
        match operator {
            UnaryOperator::Plus => Ok(number),
            UnaryOperator::Invert => self.operate(Operator::Xor, number, Value::whole(-1)),
            UnaryOperator::Minus if number.of == Type::Whole => {
                self.operate(Operator::Subtract, Value::whole(0), number)
            }
            UnaryOperator::Minus => {
                let negated =
                    self.compute(Operation::Unary(Unary::Negate), &number.slots, Slot::Float);
                Ok(Value::new(Type::Float, negated))
            }
        }
    }

    pub fn operate(&mut self, operator: Operator, left: Value, right: Value) -> Checked<Value> {
        let (symbol, stem) = operator.spelling();
        let consequence = format!("so `{symbol}` does not work on it");
        let left = self.present(left, &consequence)?;
        let right = self.present(right, &consequence)?;
        if left.of.is_number() && right.of.is_number() {
            return self.arithmetic(operator, left, right);
        }
        if let (Operator::Add, Type::Record(_), Type::Record(_)) = (operator, &left.of, &right.of) {
            return self.tuple([left.items(), right.items()].concat());
        }
        for (method, own, other) in [
            (format!("__{stem}__"), &left, &right),
            (format!("__r{stem}__"), &right, &left),
        ] {
            if self.find_method(&own.of, &method).is_some() {
                return self.call_method(own.clone(), &method, vec![other.clone()]);
            }
        }
        let [first, second] = [self.describe(&left.of), self.describe(&right.of)];
        let error = self.error(format!("`{symbol}` does not work on {first} and {second}"));
        if matches!(left.of, Type::Word(_)) || matches!(right.of, Type::Word(_)) {
            return Err(error
                .help("inside `print`, write an f-string such as `f\"{score} points\"`")
                .into());
        }
        Err(with_enum_help(with_enum_help(error, &left.of), &right.of).into())
    }

    fn arithmetic(&mut self, operator: Operator, left: Value, right: Value) -> Checked<Value> {
        let are_truths = left.of == Type::Truth && right.of == Type::Truth;
        let left = self.number(left)?;
        let right = self.number(right)?;
        let binary = match operator {
            Operator::Add => Binary::Add,
            Operator::Subtract => Binary::Subtract,
            Operator::Multiply => Binary::Multiply,
            Operator::And | Operator::Or | Operator::Xor => {
                let of = if are_truths { Type::Truth } else { Type::Whole };
                return Ok(Value::new(of, self.on_bits(operator, left, right)?));
            }
            _ => return self.call_library(library_function(operator), vec![left, right]),
        };
        if left.of == Type::Float || right.of == Type::Float {
            let [left, right] = [self.float_of(&left), self.float_of(&right)];
            return Ok(Value::new(Type::Float, self.binary(binary, left, right)));
        }
        let operation = if self.syntax().has(&Mark::Unchecked) {
            Operation::Binary(binary)
        } else {
            Operation::Checked(binary)
        };
        let result = self.compute(operation, &[left.operand(), right.operand()], Slot::Whole);
        Ok(Value::new(Type::Whole, result))
    }

    fn on_bits(&mut self, operator: Operator, left: Value, right: Value) -> Checked<Operand> {
        let binary = match operator {
            Operator::And => Binary::And,
            Operator::Or => Binary::Or,
            _ => Binary::Xor,
        };
        let [left, right] = [self.whole(left)?, self.whole(right)?];
        Ok(self.binary(binary, left, right))
    }
}

fn library_function(operator: Operator) -> &'static str {
    match operator {
        Operator::Divide => "divide",
        Operator::FloorDivide => "floor_divide",
        Operator::Modulo => "modulo",
        Operator::Power => "power",
        Operator::ShiftLeft => "shift_left",
        _ => "shift_right",
    }
}
