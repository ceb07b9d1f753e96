//! Objects and buffers: their shapes, their layout, and the loads and stores of their values.

use super::body::{Body, Checked, Dead};
use super::cells::ShapeClass;
use super::describe::Subject;
use super::types::{ShapeId, Type, Value};
use crate::python::syntax::tree::{ClassKind, NodeId};
use crate::python::typed::{Access, Binary, Operand, Operation, Relation, SLOT_BYTES, Slot};

// Each field of each class, and each top-level variable, is a region of its own.
const BUFFER_REGION: u32 = 0;
const SHARED_VARIABLE_REGION: u32 = 1;
const FIELD_REGIONS: u32 = 2;
pub const GLOBAL_REGIONS: u32 = 1 << 31;

/// No buffer has more items. It is more than fit in memory, and keeps sizes far from overflowing.
const MOST_ITEMS: i64 = 1 << 26;

/// Where a value is in memory.
pub struct Location {
    pub address: Operand,
    /// How many slots after the address it starts.
    pub slot: usize,
    pub region: u32,
    pub of: Type,
    /// Whether the slot before it says if it has been set.
    pub has_flag: bool,
}

impl Location {
    fn access(&self, slot: usize) -> Access {
        Access {
            offset: (slot * SLOT_BYTES) as i32,
            region: self.region,
        }
    }
}

pub fn shape_of(object: &Value) -> ShapeId {
    match object.of {
        Type::Object(shape) => shape,
        _ => unreachable!("the value is an object"),
    }
}

impl Body<'_, '_> {
    /// The shape of the objects of a class that are made at a node. All objects of a dataclass have
    /// one shape, but for those of lazy code, which may change its own.
    pub fn shape_at(&mut self, node: NodeId, class: ShapeClass) -> ShapeId {
        let is_lazy = self.phase().is_lazy;
        let ShapeClass::Class(class_ref) = class else {
            return self.own_shape(node, class, 1);
        };
        let fields = self.checker.fields_of(class_ref).len();
        if !matches!(self.checker.class(class_ref).kind, ClassKind::Data(_)) {
            return self.own_shape(node, class, fields);
        }
        let shape = self.checker.dataclass_shapes.entry((class_ref, is_lazy));
        *shape.or_insert_with(|| self.checker.cells.new_shape(class, fields))
    }

    fn own_shape(&mut self, node: NodeId, class: ShapeClass, fields: usize) -> ShapeId {
        let shape = self.checker.instances[self.frame.instance]
            .shapes
            .entry((node, class));
        *shape.or_insert_with(|| self.checker.cells.new_shape(class, fields))
    }

    fn allocate(&mut self, shape: ShapeId, bytes: Operand) -> Value {
        let phase = self.phase();
        if !phase.is_lazy {
            let shape = self.checker.cells.shape_mut(shape);
            shape.is_lasting = true;
            shape.top_levels.extend(phase.top_level);
        }
        let address = self.compute(Operation::Allocate, &[bytes], Slot::Whole);
        self.new_if(true, Value::new(Type::Object(shape), address))
    }

    /// A new object, whose fields hold nothing in particular.
    pub fn allocate_object(&mut self, shape: ShapeId) -> Value {
        let fields = self.checker.cells.fields(shape).len();
        // Even an object without fields needs an address of its own.
        let slots = self.slots_before(shape, fields).max(1);
        self.allocate(shape, Operand::Whole((slots * SLOT_BYTES) as i64))
    }

    pub fn allocate_buffer(&mut self, shape: ShapeId, size: Operand) -> Value {
        let fits = self.relate(Relation::Below, size, Operand::Whole(MOST_ITEMS));
        self.require(
            fits,
            "this needs more memory than one game may use\nhelp: is a list far too long?",
        );
        let stride = self.stride(shape);
        let bytes = self.binary(Binary::Multiply, size, stride);
        self.allocate(shape, bytes)
    }

    /// The bytes of one item of a buffer.
    fn stride(&mut self, buffer: ShapeId) -> Operand {
        let item = self.observe(self.checker.cells.fields(buffer)[0]);
        Operand::Whole((item.slot_count() * SLOT_BYTES) as i64)
    }

    fn has_flag(&self, shape: ShapeId, field: usize) -> bool {
        match self.checker.cells.shape(shape).class {
            ShapeClass::Class(class) => {
                let own_fields = &self.checker.class(class).fields;
                own_fields
                    .get(field)
                    .is_some_and(|field| field.is_set_late())
            }
            class => class == ShapeClass::Variable,
        }
    }

    fn slots_before(&mut self, shape: ShapeId, field: usize) -> usize {
        let mut slots = 0;
        for earlier in 0..field {
            let of = self.observe(self.checker.cells.fields(shape)[earlier]);
            slots += usize::from(self.has_flag(shape, earlier)) + of.slot_count();
        }
        slots
    }

    pub fn field_location(&mut self, object: &Value, field: usize) -> Location {
        let shape = shape_of(object);
        let has_flag = self.has_flag(shape, field);
        let region = match self.checker.cells.shape(shape).class {
            // Two fields that share a region are merely not told apart.
            ShapeClass::Class(class) => {
                let number = (class.module << 20) + (class.index << 8) + field;
                FIELD_REGIONS + number as u32 % (GLOBAL_REGIONS / 2)
            }
            _ => SHARED_VARIABLE_REGION,
        };
        Location {
            address: object.operand(),
            slot: self.slots_before(shape, field) + usize::from(has_flag),
            region,
            of: self.observe(self.checker.cells.fields(shape)[field]),
            has_flag,
        }
    }

    pub fn item_location(&mut self, buffer: &Value, index: Operand) -> Location {
        let shape = shape_of(buffer);
        let stride = self.stride(shape);
        let (address, slot) = match self.binary(Binary::Multiply, index, stride) {
            Operand::Whole(offset @ 0..MOST_ITEMS) => {
                (buffer.operand(), offset as usize / SLOT_BYTES)
            }
            offset => (self.binary(Binary::Add, buffer.operand(), offset), 0),
        };
        Location {
            address,
            slot,
            region: BUFFER_REGION,
            of: self.observe(self.checker.cells.fields(shape)[0]),
            has_flag: false,
        }
    }

    /// The buffer that starts at an item of another.
    pub fn buffer_from(&mut self, buffer: &Value, index: Operand) -> Value {
        let stride = self.stride(shape_of(buffer));
        let offset = self.binary(Binary::Multiply, index, stride);
        Value::new(
            buffer.of.clone(),
            self.binary(Binary::Add, buffer.operand(), offset),
        )
    }

    pub fn load(&mut self, location: &Location) -> Checked<Value> {
        if location.of == Type::Never {
            return Err(Dead::End);
        }
        let mut value = Value::without_slots(location.of.clone());
        for (slot, kind) in (location.slot..).zip(location.of.slots()) {
            let load = Operation::Load(location.access(slot));
            value
                .slots
                .push(self.compute(load, &[location.address], kind));
        }
        Ok(value)
    }

    /// Fails in play, with the message, if the location has no value yet.
    pub fn require_set(&mut self, location: &Location, message: &str) {
        if location.has_flag {
            let load = Operation::Load(location.access(location.slot - 1));
            let is_set = self.compute(load, &[location.address], Slot::Whole);
            self.require(is_set, message);
        }
    }

    pub fn load_if_set(&mut self, location: &Location, message: &str) -> Checked<Value> {
        self.require_set(location, message);
        self.load(location)
    }

    /// The location's type must already hold the value's.
    pub fn store(&mut self, location: &Location, value: Value) -> Checked<()> {
        let value = self.convert(value, &location.of)?;
        for (slot, operand) in (location.slot..).zip(value.slots) {
            self.emit(
                Operation::Store(location.access(slot)),
                &[location.address, operand],
                &[],
            );
        }
        self.set_flag(location, true);
        Ok(())
    }

    fn set_flag(&mut self, location: &Location, is_set: bool) {
        if location.has_flag {
            let store = Operation::Store(location.access(location.slot - 1));
            self.emit(
                store,
                &[location.address, Operand::Whole(is_set.into())],
                &[],
            );
        }
    }

    pub fn mark_unset(&mut self, object: &Value, field: usize) {
        let location = self.field_location(object, field);
        self.set_flag(&location, false);
    }

    /// Widens a field, or the items of a buffer, to hold a value.
    pub fn flow_into_field(
        &mut self,
        shape: ShapeId,
        field: usize,
        of: &Type,
        subject: Subject<'_>,
    ) -> Checked<()> {
        let cell = self.checker.cells.fields(shape)[field];
        self.flow(cell, of, subject, self.frame.at.blame)
    }

    /// Changes a field of an object that already exists.
    pub fn store_field(
        &mut self,
        object: &Value,
        field: usize,
        value: Value,
        subject: Subject<'_>,
    ) -> Checked<()> {
        self.flow_into_field(shape_of(object), field, &value.of, subject)?;
        let location = self.field_location(object, field);
        self.note_store(object, &location);
        self.store(&location, value)
    }

    pub fn store_item(&mut self, buffer: &Value, index: Operand, value: Value) -> Checked<()> {
        self.flow_into_field(shape_of(buffer), 0, &value.of, Subject::Items)?;
        let location = self.item_location(buffer, index);
        self.note_store(buffer, &location);
        self.store(&location, value)
    }

    fn note_store(&mut self, object: &Value, location: &Location) {
        let is_address = location.of.contains(Type::is_object);
        self.summary.stores.push((shape_of(object), is_address));
        self.note_change(object);
    }
}
