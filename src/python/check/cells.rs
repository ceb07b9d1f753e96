//! Where types are gathered. Each variable, field and result has a *cell*, whose type widens as
//! values flow into it. Objects that can meet in one cell come to have one *shape*.

use std::collections::BTreeSet;

use super::types::{ClassRef, ShapeId, Type};
use super::words::WordSets;
use crate::python::syntax::tree::Span;

pub type CellId = usize;

/// Names an [instance](super::instances::Instance).
pub type InstanceId = usize;

// The fields of the library's lists and tuples, in the order in which their `__init__` sets them.
pub const LENGTH: usize = 0;
pub const ITEMS: usize = 1;
pub const CAPACITY: usize = 2;

#[derive(Default)]
struct Cell {
    of: Type,
    /// The user's text that first gave it a value other than `None`.
    origin: Option<Span>,
    /// The instances whose code was made for the type as it is now.
    observers: Vec<InstanceId>,
}

/// The objects that are made in one place, or in several whose objects can meet.
pub struct Shape {
    pub class: ShapeClass,
    cells: Vec<CellId>,
    /// An older shape that this one has become, or else itself.
    merged_into: ShapeId,
    /// Whether any is made other than while a feature or the arguments of `print` are worked out.
    pub is_lasting: bool,
    /// The modules whose top levels make any.
    pub top_levels: BTreeSet<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShapeClass {
    Class(ClassRef),
    /// A row of values of the one cell's type.
    Buffer,
    /// A variable that functions share. It has one cell.
    Variable,
}

/// Two types that no one cell can hold.
pub struct Clash {
    /// The type that was there first, and the new one, each with its origin.
    pub sides: [(Type, Option<Span>); 2],
    /// If the clash is between the fields or items of two objects, the class and the field.
    pub within: Option<(ShapeClass, usize)>,
}

/// A flow into a field that a join has called for.
struct PendingFlow {
    shape: ShapeId,
    field: usize,
    of: Type,
    origin: Option<Span>,
}

pub struct Cells {
    cells: Vec<Cell>,
    shapes: Vec<Shape>,
    pub words: WordSets,
    /// The library's class of tuples whose length is not known.
    pub tuple_class: ClassRef,
    /// The instances whose code is out of date.
    pub outdated: BTreeSet<InstanceId>,
    pending: Vec<PendingFlow>,
}

impl Cells {
    pub fn new(tuple_class: ClassRef) -> Self {
        Self {
            cells: Vec::new(),
            shapes: Vec::new(),
            words: WordSets::default(),
            tuple_class,
            outdated: BTreeSet::new(),
            pending: Vec::new(),
        }
    }

    pub fn new_cell(&mut self) -> CellId {
        self.cells.push(Cell::default());
        self.cells.len() - 1
    }

    pub fn new_shape(&mut self, class: ShapeClass, fields: usize) -> ShapeId {
        let shape = Shape {
            class,
            cells: (0..fields).map(|_| self.new_cell()).collect(),
            merged_into: self.shapes.len(),
            is_lasting: false,
            top_levels: BTreeSet::new(),
        };
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    /// The oldest of the shapes that have been merged with this one.
    pub fn root(&self, mut shape: ShapeId) -> ShapeId {
        while self.shapes[shape].merged_into != shape {
            shape = self.shapes[shape].merged_into;
        }
        shape
    }

    pub fn shape(&self, shape: ShapeId) -> &Shape {
        &self.shapes[self.root(shape)]
    }

    pub fn shape_mut(&mut self, shape: ShapeId) -> &mut Shape {
        let root = self.root(shape);
        &mut self.shapes[root]
    }

    pub fn fields(&self, shape: ShapeId) -> &[CellId] {
        &self.shape(shape).cells
    }

    /// The type in the form in which equal types compare as equal.
    pub fn normal(&self, of: &Type) -> Type {
        of.with_shapes(&|shape| self.root(shape))
    }

    pub fn type_of(&self, cell: CellId) -> &Type {
        &self.cells[cell].of
    }

    /// The cell's type. If that changes, the observer's code is made anew.
    pub fn observe(&mut self, cell: CellId, observer: InstanceId) -> Type {
        let cell = &mut self.cells[cell];
        if cell.observers.last() != Some(&observer) {
            cell.observers.push(observer);
        }
        cell.of.clone()
    }

    /// For when `instance` changes something that the cell's other observers have relied on.
    pub fn outdate_others(&mut self, cell: CellId, instance: InstanceId) {
        let observers = &mut self.cells[cell].observers;
        self.outdated
            .extend(observers.extract_if(.., |observer| *observer != instance));
    }

    /// Gives a cell another type, which need not hold the old one.
    pub fn replace(&mut self, cell: CellId, of: &Type) {
        if self.normal(of) != self.normal(&self.cells[cell].of) {
            self.cells[cell].of = of.clone();
            self.outdated.extend(self.cells[cell].observers.drain(..));
        }
    }

    /// Widens a cell's type to hold values of another.
    pub fn flow(&mut self, cell: CellId, of: &Type, origin: Option<Span>) -> Result<(), Clash> {
        self.widen(cell, of, origin)?;
        while let Some(flow) = self.pending.pop() {
            let cell = self.fields(flow.shape)[flow.field];
            let within = Some((self.shape(flow.shape).class, flow.field));
            let widened = self.widen(cell, &flow.of, flow.origin);
            widened.map_err(|clash| Clash { within, ..clash })?;
        }
        Ok(())
    }

    fn widen(&mut self, cell: CellId, of: &Type, origin: Option<Span>) -> Result<(), Clash> {
        let old = self.cells[cell].of.clone();
        if old == *of {
            return Ok(());
        }
        let Some(joined) = self.join(&old, of, origin) else {
            let sides = [(old, self.cells[cell].origin), (of.clone(), origin)];
            return Err(Clash {
                sides,
                within: None,
            });
        };
        if *old.without_none() == Type::Never {
            self.cells[cell].origin = origin;
        }
        self.replace(cell, &joined);
        Ok(())
    }

    /// The narrowest type that holds both, if there is one.
    fn join(&mut self, first: &Type, second: &Type, origin: Option<Span>) -> Option<Type> {
        Some(match (first, second) {
            _ if first == second => first.clone(),
            (Type::Never, other) | (other, Type::Never) => other.clone(),
            _ if first.may_be_none() || second.may_be_none() => self
                .join(first.without_none(), second.without_none(), origin)?
                .or_none(),
            (Type::Member { .. }, Type::Member { .. }) => return None,
            (Type::Float, other) | (other, Type::Float) if other.is_number() => Type::Float,
            _ if first.is_number() && second.is_number() => Type::Whole,
            (&Type::Word(first), &Type::Word(second)) => {
                Type::Word(self.words.union(first, second))
            }
            (&Type::Object(first), &Type::Object(second)) => {
                Type::Object(self.merge(first, second)?)
            }
            (Type::Record(first), Type::Record(second)) if first.len() == second.len() => {
                let pairs = first.iter().zip(second.iter());
                let items = pairs.map(|(first, second)| self.join(first, second, origin));
                Type::Record(items.collect::<Option<_>>()?)
            }
            (Type::Record(first), Type::Record(second)) => {
                let shape = self.new_shape(ShapeClass::Class(self.tuple_class), CAPACITY + 1);
                self.add_items(shape, first, origin);
                self.add_items(shape, second, origin);
                Type::Object(shape)
            }
            (Type::Record(items), &Type::Object(shape))
            | (&Type::Object(shape), Type::Record(items))
                if self.shape(shape).class == ShapeClass::Class(self.tuple_class) =>
            {
                self.add_items(shape, items, origin);
                Type::Object(shape)
            }
            _ => return None,
        })
    }

    fn add_items(&mut self, sequence: ShapeId, items: &[Type], origin: Option<Span>) {
        let shape = self.buffer_of(sequence);
        for of in items.iter().cloned() {
            self.pending.push(PendingFlow {
                shape,
                field: 0,
                of,
                origin,
            });
        }
    }

    /// The shape of the buffer that holds the items of a list or a tuple.
    pub fn buffer_of(&mut self, sequence: ShapeId) -> ShapeId {
        let fields = self.fields(sequence).to_vec();
        if let Type::Object(buffer) = *self.type_of(fields[ITEMS]) {
            return buffer;
        }
        let buffer = self.new_shape(ShapeClass::Buffer, 1);
        self.replace(fields[LENGTH], &Type::Whole);
        self.replace(fields[ITEMS], &Type::Object(buffer));
        self.replace(fields[CAPACITY], &Type::Whole);
        buffer
    }

    /// Makes two shapes of one class the same. The older stays, so that keys which name it do too.
    fn merge(&mut self, first: ShapeId, second: ShapeId) -> Option<ShapeId> {
        let older = self.root(first).min(self.root(second));
        let newer = self.root(first).max(self.root(second));
        if self.shapes[older].class != self.shapes[newer].class {
            return None;
        }
        if older == newer {
            return Some(older);
        }
        self.shapes[newer].merged_into = older;
        self.shapes[older].is_lasting |= self.shapes[newer].is_lasting;
        let top_levels = std::mem::take(&mut self.shapes[newer].top_levels);
        self.shapes[older].top_levels.extend(top_levels);
        for (field, cell) in std::mem::take(&mut self.shapes[newer].cells)
            .into_iter()
            .enumerate()
        {
            let Cell {
                of,
                origin,
                observers,
            } = std::mem::take(&mut self.cells[cell]);
            let kept = self.shapes[older].cells[field];
            let kept_type = self.type_of(kept);
            // Two addresses are alike, as their own shapes are about to be merged.
            if of.is_object() && kept_type.is_object() || self.normal(&of) == self.normal(kept_type)
            {
                self.cells[kept].observers.extend(observers);
            } else {
                self.outdated.extend(observers);
            }
            self.pending.push(PendingFlow {
                shape: older,
                field,
                of,
                origin,
            });
        }
        Some(older)
    }

    /// The shapes of all objects that can be reached from values of these types.
    pub fn reachable_shapes<'a>(
        &'a self,
        types: impl IntoIterator<Item = &'a Type>,
    ) -> BTreeSet<ShapeId> {
        let mut reached = BTreeSet::new();
        let mut pending = Vec::from_iter(types);
        while let Some(of) = pending.pop() {
            pending.extend(of.parts());
            if let Type::Object(shape) = *of
                && reached.insert(self.root(shape))
            {
                pending.extend(self.fields(shape).iter().map(|&cell| self.type_of(cell)));
            }
        }
        reached
    }
}
