//! Checks `==`, `<`, `is`, `in` and the like. Each gives an operand that is 0 or 1.

use super::arguments::Arguments;
use super::body::{Body, Checked};
use super::conversions::with_enum_help;
use super::instances::LazyKind;
use super::types::{Type, Value};
use crate::python::runtime::Routine;
use crate::python::syntax::tree::{ClassKind, Comparison, DataOptions};
use crate::python::typed::{Binary, Operand, Operation, Relation, Slot, Unary};

/// A float holds every whole number up to this size exactly.
const LARGEST_EXACT: i64 = 1 << 53;

fn truth(holds: Operand) -> Value {
    Value::new(Type::Truth, holds)
}

/// A whole number, or a constant float such as `0.0` as one.
fn as_exact_whole(number: &Value) -> Option<Operand> {
    let Operand::Float(bits) = number.operand() else {
        return (number.of == Type::Whole).then_some(number.operand());
    };
    let whole = f64::from_bits(bits) as i32;
    (f64::from(whole) == f64::from_bits(bits)).then_some(Operand::Whole(whole.into()))
}

impl Body<'_, '_> {
    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
    ) -> Checked<Operand> {
        let (holds, is_negated) = match comparison {
            Comparison::Equal => (self.equal(left, right)?, false),
            Comparison::Unequal => (self.equal(left, right)?, true),
            Comparison::Is => (self.identical(left, right)?, false),
            Comparison::IsNot => (self.identical(left, right)?, true),
            Comparison::In => (self.contains(right, left)?, false),
            Comparison::NotIn => (self.contains(right, left)?, true),
            _ => (self.order(comparison, left, right)?, false),
        };
        Ok(if is_negated {
            self.is_zero(holds)
        } else {
            holds
        })
    }

    /// Settles a comparison for `None`, and leaves it to `compare` if neither value is.
    fn unless_none(
        &mut self,
        left: Value,
        right: Value,
        compare: fn(&mut Self, Value, Value) -> Checked<Operand>,
    ) -> Checked<Operand> {
        if left.of == Type::None || right.of == Type::None {
            let other = if left.of == Type::None { right } else { left };
            return Ok(self.is_zero(other.presence()));
        }
        let [left_is_none, right_is_none] = [
            self.is_zero(left.presence()),
            self.is_zero(right.presence()),
        ];
        let either_is_none = self.binary(Binary::Or, left_is_none, right_is_none);
        let holds = self.either(
            either_is_none,
            |body| Ok(truth(body.binary(Binary::And, left_is_none, right_is_none))),
            |body| compare(body, left.payload(), right.payload()).map(truth),
        );
        Ok(holds?.operand())
    }

    fn identical(&mut self, left: Value, right: Value) -> Checked<Operand> {
        match (left.of.without_none(), right.of.without_none()) {
            (Type::Object(_), Type::Object(_)) => {
                Ok(self.relate(Relation::Equal, left.operand(), right.operand()))
            }
            _ if left.of.may_be_none() || right.of.may_be_none() => {
                self.unless_none(left, right, Self::identical)
            }
            (Type::Member { class: first, .. }, Type::Member { class: second, .. })
                if first != second =>
            {
                Ok(Operand::Whole(0))
            }
            (Type::Truth, Type::Truth) | (Type::Member { .. }, Type::Member { .. }) => {
                self.equal(left, right)
            }
            (Type::Object(_) | Type::Member { is_int: false, .. }, _)
            | (_, Type::Object(_) | Type::Member { is_int: false, .. }) => Ok(Operand::Whole(0)),
            _ => {
                let [first, second] = [self.describe(&left.of), self.describe(&right.of)];
                let message = format!("`is` has no sure answer for {first} and {second}");
                self.refuse(message, "write `==` or `!=`")
            }
        }
    }

    fn equal(&mut self, left: Value, right: Value) -> Checked<Operand> {
        match (&left.of, &right.of) {
            _ if left.of.may_be_none() || right.of.may_be_none() => {
                self.unless_none(left, right, Self::equal)
            }
            (Type::Member { class: first, .. }, Type::Member { class: second, .. })
                if first == second =>
            {
                Ok(self.relate(Relation::Equal, left.operand(), right.operand()))
            }
            _ if left.of.is_number() && right.of.is_number() => {
                self.relate_numbers(Relation::Equal, left, right)
            }
            (&Type::Word(first), &Type::Word(second)) => {
                Ok(match self.checker.cells.words.are_equal(first, second) {
                    Some(are_equal) => Operand::Whole(are_equal.into()),
                    None => self.relate(Relation::Equal, left.operand(), right.operand()),
                })
            }
            (Type::Record(first), Type::Record(second)) if first.len() != second.len() => {
                Ok(Operand::Whole(0))
            }
            (Type::Record(_), Type::Record(_)) => self.all_same(&left.items(), &right.items()),
            (Type::Object(_), _) => self.equal_to_object(left, right),
            (_, Type::Object(_)) => self.equal_to_object(right, left),
            _ if left.of.is_code() || right.of.is_code() => {
                let code = if left.of.is_code() { left } else { right };
                let message = format!("{} cannot be compared", self.describe(&code.of));
                self.refuse(
                    message,
                    "call a function with `()`, and make a generator a list",
                )
            }
            _ => Ok(Operand::Whole(0)),
        }
    }

    /// Equality as containers test it: an object is taken to equal itself.
    pub fn same(&mut self, left: Value, right: Value) -> Checked<Operand> {
        if !(left.of.is_object() && right.of.is_object()) {
            return self.equal(left, right);
        }
        let is_itself = self.relate(Relation::Equal, left.operand(), right.operand());
        let holds = self.either(
            is_itself,
            |_| Ok(Value::truth(true)),
            |body| body.equal(left, right).map(truth),
        );
        Ok(holds?.operand())
    }

    fn all_same(&mut self, left: &[Value], right: &[Value]) -> Checked<Operand> {
        let mut arms = Vec::new();
        let differs = self.new_block();
        self.add_arm(&mut arms, self.block, |body| {
            for (left, right) in left.iter().zip(right) {
                let is_same = body.same(left.clone(), right.clone())?;
                let next = body.new_block();
                body.branch(is_same, next, differs);
                body.enter(next)?;
            }
            Ok(Value::truth(true))
        });
        self.add_arm(&mut arms, differs, |_| Ok(Value::truth(false)));
        Ok(self.join(arms)?.operand())
    }

    fn equal_to_object(&mut self, object: Value, other: Value) -> Checked<Operand> {
        if self.find_method(&object.of, "__eq__").is_some() {
            return self.comparing_method(object, "__eq__", other);
        }
        let is_same_class = self.class_of(&object.of) == self.class_of(&other.of);
        if is_same_class
            && self
                .data_options(&object.of)
                .is_some_and(|options| options.has_eq)
        {
            return Ok(self
                .call_library("have_equal_fields", vec![object, other])?
                .operand());
        }
        self.identical(object, other)
    }

    pub fn data_options(&self, of: &Type) -> Option<DataOptions> {
        match self.checker.class(self.class_of(of)?).kind {
            ClassKind::Data(options) => Some(options),
            _ => None,
        }
    }

    fn comparing_method(&mut self, own: Value, method: &str, other: Value) -> Checked<Operand> {
        let is_users = self.data_options(&own.of).is_some();
        let method = self.bound_method(own, method)?;
        let arguments = Arguments::positional(vec![other]);
        let result = if is_users {
            self.call_lazily(method, arguments, LazyKind::Comparison)?
        } else {
            self.call(method, arguments)?
        };
        Ok(self.truth_of(result)?.operand())
    }

    fn order(&mut self, comparison: Comparison, left: Value, right: Value) -> Checked<Operand> {
        let left = self.present(left, "so it cannot be compared by size")?;
        let right = self.present(right, "so it cannot be compared by size")?;
        let (relation, methods, is_reversed) = match comparison {
            Comparison::Less => (Relation::Less, ["__lt__", "__gt__"], false),
            Comparison::AtMost => (Relation::AtMost, ["__le__", "__ge__"], false),
            Comparison::Greater => (Relation::Less, ["__gt__", "__lt__"], true),
            _ => (Relation::AtMost, ["__ge__", "__le__"], true),
        };
        let (lower, upper) = if is_reversed {
            (right.clone(), left.clone())
        } else {
            (left.clone(), right.clone())
        };
        match (&left.of, &right.of) {
            _ if left.of.is_number() && right.of.is_number() => {
                self.relate_numbers(relation, lower, upper)
            }
            (Type::Word(_), Type::Word(_)) => {
                let order = self.routine(
                    Routine::WordOrder,
                    &[lower.operand(), upper.operand()],
                    Slot::Whole,
                );
                Ok(self.relate(relation, order, Operand::Whole(0)))
            }
            (Type::Record(_), Type::Record(_)) => {
                self.order_records(relation, &lower.items(), &upper.items())
            }
            _ if self.find_method(&left.of, methods[0]).is_some() => {
                self.comparing_method(left, methods[0], right)
            }
            _ if self.find_method(&right.of, methods[1]).is_some() => {
                self.comparing_method(right, methods[1], left)
            }
            _ if self.class_of(&left.of) == self.class_of(&right.of)
                && self
                    .data_options(&left.of)
                    .is_some_and(|options| options.has_order) =>
            {
                let function = if relation == Relation::Less {
                    "has_lesser_fields"
                } else {
                    "has_no_greater_fields"
                };
                Ok(self.call_library(function, vec![lower, upper])?.operand())
            }
            _ => {
                let [first, second] = [self.describe(&left.of), self.describe(&right.of)];
                let mut error = self.error(format!(
                    "there is no telling whether {first} is less than {second}"
                ));
                if self.data_options(&left.of).is_some() {
                    let help = "say what to compare, as in `key=lambda card: card.cost`, or write \
                                `@dataclass(order=True)`";
                    error = error.help(help);
                }
                Err(with_enum_help(error, &left.of).into())
            }
        }
    }

    /// The first items that differ settle the order, and otherwise the lengths do.
    fn order_records(
        &mut self,
        relation: Relation,
        lower: &[Value],
        upper: &[Value],
    ) -> Checked<Operand> {
        let comparison = if relation == Relation::Less {
            Comparison::Less
        } else {
            Comparison::AtMost
        };
        let mut arms = Vec::new();
        let by_lengths = self.attempt(|body| {
            for (lower, upper) in lower.iter().zip(upper) {
                let is_same = body.same(lower.clone(), upper.clone())?;
                let [next, differs] = [body.new_block(), body.new_block()];
                body.branch(is_same, next, differs);
                body.add_arm(&mut arms, differs, |body| {
                    body.order(comparison, lower.clone(), upper.clone())
                        .map(truth)
                });
                body.enter(next)?;
            }
            let lengths = [lower.len(), upper.len()].map(|length| Operand::Whole(length as i64));
            Ok(truth(body.relate(relation, lengths[0], lengths[1])))
        });
        arms.extend(by_lengths.map(|holds| self.arm(holds)));
        Ok(self.join(arms)?.operand())
    }

    fn relate_numbers(
        &mut self,
        relation: Relation,
        left: Value,
        right: Value,
    ) -> Checked<Operand> {
        let left = self.number(left)?;
        let right = self.number(right)?;
        if left.of == right.of {
            return Ok(self.relate(relation, left.operand(), right.operand()));
        }
        if let (Some(left), Some(right)) = (as_exact_whole(&left), as_exact_whole(&right)) {
            return Ok(self.relate(relation, left, right));
        }
        let floats = [self.float_of(&left), self.float_of(&right)];
        let as_floats = self.relate(relation, floats[0], floats[1]);
        let whole = if left.of == Type::Whole {
            left.operand()
        } else {
            right.operand()
        };
        let shifted = self.binary(Binary::Add, whole, Operand::Whole(LARGEST_EXACT));
        let is_exact = self.relate(Relation::Below, shifted, Operand::Whole(2 * LARGEST_EXACT));
        let holds = self.either(
            is_exact,
            |_| Ok(truth(as_floats)),
            |body| {
                Ok(truth(body.relate_large_numbers(
                    relation,
                    [left, right],
                    floats,
                )))
            },
        );
        Ok(holds?.operand())
    }

    /// A whole number that was rounded to the very float that it is compared with is compared as a
    /// whole number. Halves of both are compared, since the float may be one too large to convert.
    fn relate_large_numbers(
        &mut self,
        relation: Relation,
        numbers: [Value; 2],
        floats: [Operand; 2],
    ) -> Operand {
        self.code.blocks[self.block].is_cold = true;
        let half = self.binary(Binary::Multiply, floats[0], Operand::float(0.5));
        let half = self.compute(Operation::Unary(Unary::ToWhole), &[half], Slot::Whole);
        let [left, right] = numbers.map(|number| match number.of {
            Type::Whole => self.binary(Binary::Subtract, number.operand(), half),
            _ => half,
        });
        let as_wholes = self.relate(relation, left, right);
        let as_floats = self.relate(relation, floats[0], floats[1]);
        let are_equal_floats = self.relate(Relation::Equal, floats[0], floats[1]);
        self.select(are_equal_floats, as_wholes, as_floats)
    }

    fn contains(&mut self, container: Value, item: Value) -> Checked<Operand> {
        let container = self.present(container, "so nothing is `in` it")?;
        if let Type::Record(_) = container.of {
            let mut is_found = Operand::Whole(0);
            for own in container.items() {
                let is_same = self.same(own, item.clone())?;
                is_found = self.binary(Binary::Or, is_found, is_same);
            }
            return Ok(is_found);
        }
        let is_found = if self.find_method(&container.of, "__contains__").is_some() {
            self.call_method(container, "__contains__", vec![item])?
        } else {
            self.call_library("is_among", vec![item, container])?
        };
        Ok(self.truth_of(is_found)?.operand())
    }
}
