//! Checks the making of lists and tuples, their unpacking, and indexes and slices.

use super::body::{Body, Checked};
use super::cells::{CAPACITY, ITEMS, LENGTH, ShapeClass};
use super::describe::Subject;
use super::types::{ClassRef, ShapeId, Type, Value};
use crate::python::syntax::tree::{Expression, ExpressionKind, Span, TOP_LEVEL};
use crate::python::typed::Operand;
use crate::text::counted;

/// A tuple with more items is a sequence, whose items must have one type.
const LONGEST_RECORD: usize = 32;

/// The most types that a record may be made of, with those of the records within it.
const LARGEST_RECORD: usize = 256;

/// A tuple of like literals at the top level is a sequence if it has more items than this. It is
/// likely a table, and a record would have to be copied to memory for each look-up.
const LONGEST_RECORD_OF_LITERALS: usize = 4;

/// `[]` is written to be filled, so it starts with room for this many items.
const CAPACITY_OF_EMPTY: i64 = 8;

/// The items between brackets.
pub struct Items {
    /// Those before the first `*` whose length is not known, each with its text.
    pub leading: Vec<(Value, Option<Span>)>,
    /// A list of all the later ones.
    pub rest: Option<Value>,
}

impl Body<'_, '_> {
    pub fn items(&mut self, expressions: &[Expression]) -> Checked<Items> {
        let mut items = Items {
            leading: Vec::new(),
            rest: None,
        };
        for expression in expressions {
            self.at(expression.id, expression.span, |body| {
                body.add_items(expression, &mut items)
            })?;
        }
        Ok(items)
    }

    fn add_items(&mut self, expression: &Expression, items: &mut Items) -> Checked<()> {
        let blame = self.frame.at.blame;
        let ExpressionKind::Starred(inner) = &expression.kind else {
            let value = self.expression(expression)?;
            match items.rest.clone() {
                Some(list) => drop(self.call_library("append_to_new", vec![list, value])?),
                None => items.leading.push((value, blame)),
            }
            return Ok(());
        };
        let value = self.expression(inner)?;
        let value = self.present(value, "so `*` cannot spread it")?;
        match (items.rest.clone(), &value.of) {
            (Some(list), _) => drop(self.call_library("extend_new", vec![list, value])?),
            (None, Type::Record(_)) => items
                .leading
                .extend(value.items().into_iter().map(|item| (item, blame))),
            (None, _) => items.rest = Some(self.call_library("list", vec![value])?),
        }
        Ok(())
    }

    pub fn list_display(&mut self, expressions: &[Expression]) -> Checked<Value> {
        let items = self.items(expressions)?;
        self.list_of_items(items)
    }

    pub fn list_of_items(&mut self, items: Items) -> Checked<Value> {
        if let (Some(rest), []) = (&items.rest, &items.leading[..]) {
            return Ok(rest.clone());
        }
        let class = self.library_class("list");
        let list = self.sequence(class, items.leading)?;
        if let Some(rest) = items.rest {
            self.call_library("extend_new", vec![list.clone(), rest])?;
        }
        Ok(list)
    }

    pub fn tuple_display(&mut self, expressions: &[Expression]) -> Checked<Value> {
        let items = self.items(expressions)?;
        let is_table = self.frame.function.index == TOP_LEVEL
            && expressions.len() > LONGEST_RECORD_OF_LITERALS
            && are_like_literals(expressions);
        if is_table {
            return self.sequence(self.checker.cells.tuple_class, items.leading);
        }
        self.tuple_of_items(items)
    }

    pub fn tuple_of_items(&mut self, items: Items) -> Checked<Value> {
        if items.rest.is_some() {
            let list = self.list_of_items(items)?;
            return self.call_library("tuple", vec![list]);
        }
        self.tuple(items.leading.into_iter().map(|(value, _)| value).collect())
    }

    pub fn tuple(&mut self, items: Vec<Value>) -> Checked<Value> {
        let is_long = items.len() > LONGEST_RECORD;
        let record = Value::record(items);
        if is_long {
            return self.as_sequence(record);
        }
        if record.of.size() > LARGEST_RECORD && self.is_users() {
            let error = self.error("this tuple is too large, or is nested in itself without end");
            return self.give_up(error.help("use a list, or a dataclass"));
        }
        Ok(record)
    }

    /// A record as a tuple in memory, which can be indexed and looped over. Any other value stays.
    pub fn as_sequence(&mut self, value: Value) -> Checked<Value> {
        if !matches!(value.of, Type::Record(_)) {
            return Ok(value);
        }
        self.sequence_from_here(self.checker.cells.tuple_class, value.items())
    }

    fn sequence_from_here(&mut self, class: ClassRef, items: Vec<Value>) -> Checked<Value> {
        let blame = self.frame.at.blame;
        self.sequence(class, items.into_iter().map(|item| (item, blame)).collect())
    }

    fn sequence(&mut self, class: ClassRef, items: Vec<(Value, Option<Span>)>) -> Checked<Value> {
        let shape = self.shape_at(self.frame.at.node, ShapeClass::Class(class));
        let is_tuple = class == self.checker.cells.tuple_class;
        let subject = if is_tuple {
            Subject::TupleItems
        } else {
            Subject::Items
        };
        for (item, blame) in &items {
            let buffer = self.checker.cells.buffer_of(shape);
            self.flow(
                self.checker.cells.fields(buffer)[0],
                &item.of,
                subject,
                *blame,
            )?;
        }
        self.sequence_of_shape(shape, items.into_iter().map(|(item, _)| item).collect())
    }

    /// A new list or tuple. The type of its items must already hold these.
    pub fn sequence_of_shape(&mut self, shape: ShapeId, items: Vec<Value>) -> Checked<Value> {
        let length = Value::whole(items.len() as i64);
        let buffer_shape = self.checker.cells.buffer_of(shape);
        let sequence = self.allocate_object(shape);
        let capacity = if items.is_empty() {
            Value::whole(CAPACITY_OF_EMPTY)
        } else {
            length.clone()
        };
        let buffer = self.allocate_buffer(buffer_shape, capacity.operand());
        for (item, index) in items.into_iter().zip(0..) {
            let location = self.item_location(&buffer, Operand::Whole(index));
            self.store(&location, item)?;
        }
        for (field, value) in [(LENGTH, length), (ITEMS, buffer), (CAPACITY, capacity)] {
            let location = self.field_location(&sequence, field);
            self.store(&location, value)?;
        }
        Ok(sequence)
    }

    /// Assigns the items of a value to several targets, of which one may have a `*`.
    pub fn unpack(&mut self, targets: &[Expression], value: Value) -> Checked<()> {
        let star = targets
            .iter()
            .position(|target| matches!(target.kind, ExpressionKind::Starred(_)));
        let values = self.unpacked(value, targets.len(), star)?;
        for (target, value) in targets.iter().zip(values) {
            match &target.kind {
                ExpressionKind::Starred(inner) => self.assign(inner, value)?,
                _ => self.assign(target, value)?,
            }
        }
        Ok(())
    }

    /// Exactly `count` values. The one at `star` is a list of however many are left over.
    pub fn unpacked(
        &mut self,
        value: Value,
        count: usize,
        star: Option<usize>,
    ) -> Checked<Vec<Value>> {
        let value = self.present(value, "so it cannot be unpacked")?;
        if let Type::Record(_) = value.of {
            return self.unpacked_record(value.items(), count, star);
        }
        let least = Value::whole((count - usize::from(star.is_some())) as i64);
        let sequence = self.call_library(
            "to_unpack",
            vec![value, least, Value::truth(star.is_some())],
        )?;
        let mut values = Vec::new();
        for position in 0..count as i64 {
            let from_end = position - count as i64;
            values.push(match star.map(|star| position.cmp(&(star as i64))) {
                Some(std::cmp::Ordering::Equal) => {
                    let arguments = vec![
                        sequence.clone(),
                        Value::whole(position),
                        Value::whole(-1 - from_end),
                    ];
                    self.call_library("middle", arguments)?
                }
                Some(std::cmp::Ordering::Greater) => {
                    self.item(sequence.clone(), Value::whole(from_end))?
                }
                _ => self.item(sequence.clone(), Value::whole(position))?,
            });
        }
        Ok(values)
    }

    fn unpacked_record(
        &mut self,
        mut items: Vec<Value>,
        count: usize,
        star: Option<usize>,
    ) -> Checked<Vec<Value>> {
        match star {
            Some(star) if items.len() + 1 >= count => {
                let left_over = items.drain(star..star + items.len() + 1 - count).collect();
                let class = self.library_class("list");
                items.insert(star, self.sequence_from_here(class, left_over)?);
                Ok(items)
            }
            None if items.len() == count => Ok(items),
            _ => {
                let [names, values] = [
                    counted(count as u64, "name"),
                    counted(items.len() as u64, "value"),
                ];
                self.refuse(
                    format!("{values} cannot be unpacked into {names}"),
                    "write one name for each value",
                )
            }
        }
    }

    /// `container[index]`.
    pub fn item(&mut self, container: Value, index: Value) -> Checked<Value> {
        let container = self.present(container, "so it has no items")?;
        if let (Type::Record(_), Type::Whole, &[Operand::Whole(index)]) =
            (&container.of, &index.of, &index.slots[..])
        {
            let items = container.items();
            let position = if index < 0 {
                index + items.len() as i64
            } else {
                index
            };
            return match usize::try_from(position)
                .ok()
                .and_then(|position| items.get(position))
            {
                Some(item) => Ok(item.clone()),
                None => self.fail(&format!(
                    "index {index} is outside a tuple of {}",
                    counted(items.len() as u64, "item")
                )),
            };
        }
        if self.is_buffer(&container.of) {
            let index = self.whole(index)?;
            let location = self.item_location(&container, index);
            return self.load(&location);
        }
        if self.find_method(&container.of, "__getitem__").is_none() {
            return Err(self
                .error(format!(
                    "{} cannot be indexed",
                    self.describe(&container.of)
                ))
                .into());
        }
        self.call_method(container, "__getitem__", vec![index])
    }

    pub fn set_item(&mut self, container: Value, index: Value, value: Value) -> Checked<()> {
        let container = self.present(container, "so it has no items")?;
        if self.is_buffer(&container.of) {
            let index = self.whole(index)?;
            return self.store_item(&container, index, value);
        }
        if self.find_method(&container.of, "__setitem__").is_none() {
            let message = format!(
                "the items of {} cannot be changed",
                self.describe(&container.of)
            );
            return self.refuse(message, "use a list or a dict");
        }
        self.call_method(container, "__setitem__", vec![index, value])
            .map(drop)
    }

    fn is_buffer(&self, of: &Type) -> bool {
        matches!(*of, Type::Object(shape) if self.checker.cells.shape(shape).class == ShapeClass::Buffer)
    }

    /// `container[start:stop:step]`.
    pub fn slice(&mut self, [container, start, stop, step]: [Value; 4]) -> Checked<Value> {
        let container = self.present(container, "so it has no items")?;
        if let (Type::Record(types), Type::None) = (&container.of, &step.of)
            && let Some(start) = known_bound(&start, 0, types.len())
            && let Some(stop) = known_bound(&stop, types.len(), types.len())
        {
            return Ok(Value::record(
                container.items()[start..stop.max(start)].to_vec(),
            ));
        }
        if self.find_method(&container.of, "_slice").is_none()
            || self.data_options(&container.of).is_some()
        {
            let message = format!("{} cannot be sliced", self.describe(&container.of));
            return self.refuse(message, "make it a list first");
        }
        self.call_method(container, "_slice", vec![start, stop, step])
    }
}

/// The position that one end of a slice stands for, if it is a constant or is left out.
fn known_bound(bound: &Value, if_none: usize, length: usize) -> Option<usize> {
    match (&bound.of, &bound.slots[..]) {
        (Type::None, _) => Some(if_none),
        (Type::Whole, &[Operand::Whole(index)]) => {
            let position = if index < 0 {
                index + length as i64
            } else {
                index
            };
            Some(position.clamp(0, length as i64) as usize)
        }
        _ => None,
    }
}

fn are_like_literals(expressions: &[Expression]) -> bool {
    expressions
        .windows(2)
        .all(|pair| match (&pair[0].kind, &pair[1].kind) {
            (ExpressionKind::Literal(first), ExpressionKind::Literal(second)) => {
                std::mem::discriminant(first) == std::mem::discriminant(second)
            }
            _ => false,
        })
}
