//! The types of the subset, and how a value of each is laid out in slots.

use std::rc::Rc;

use crate::python::syntax::tree::Name;
use crate::python::typed::{Operand, Operands, Slot};

/// A function, as the positions of its module and of itself within that module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionRef {
    pub module: usize,
    pub index: usize,
}

/// A class, likewise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassRef {
    pub module: usize,
    pub index: usize,
}

/// Names a [shape](super::cells::Shape).
pub type ShapeId = usize;

/// Names a [set of words](super::words::WordSets).
pub type WordSetId = usize;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value has been seen yet. Code that would use a value of this type cannot run.
    #[default]
    Never,
    None,
    Truth,
    Whole,
    Float,
    Word(WordSetId),
    /// A member of an enum, held as its position.
    Member {
        class: ClassRef,
        is_int: bool,
    },
    /// The address of an object.
    Object(ShapeId),
    /// `None`, or a value of another type. An address is zero for `None`. Any other value follows a
    /// slot that says whether it is there.
    Optional(Rc<Type>),
    /// A tuple whose length is known. Its items lie side by side, and not in memory.
    Record(Rc<[Type]>),

    // A user's file cannot store a value of any of the types below.
    Function(Rc<Closure>),
    /// A call of a function that yields. It runs when it is looped over.
    Generator(Rc<Invocation>),
    /// Things to loop over side by side, and last a truth: whether they must end together.
    Together(Rc<[Type]>),
    /// The value of a `**keywords` parameter.
    Keywords(Rc<[(Name, Type)]>),
    Class(ClassRef),
    Module(Name),
    Intrinsic(Name),
}

/// A function with the variables that it has captured, and the object if it is a bound method.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Closure {
    pub function: FunctionRef,
    pub captured: Vec<Captured>,
    pub receiver: Option<Type>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Captured {
    pub of: Type,
    /// Whether a slot before the value says if the variable has been given one.
    pub may_be_unset: bool,
}

/// A function with the types of all that it gets. An argument that is left out has none.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Invocation {
    pub function: FunctionRef,
    pub captured: Vec<Captured>,
    pub arguments: Vec<Option<Type>>,
}

impl Invocation {
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let captured = self.captured.iter().map(|captured| &captured.of);
        captured.chain(self.arguments.iter().flatten())
    }

    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        add_slots_of_captured(&self.captured, &mut slots);
        for argument in self.arguments.iter().flatten() {
            argument.add_slots(&mut slots);
        }
        slots
    }

    pub fn with_shapes(&self, new_shape: &impl Fn(ShapeId) -> ShapeId) -> Self {
        let arguments = self.arguments.iter();
        Self {
            function: self.function,
            captured: captured_with_shapes(&self.captured, new_shape),
            arguments: arguments
                .map(|of| Some(of.as_ref()?.with_shapes(new_shape)))
                .collect(),
        }
    }
}

fn add_slots_of_captured(captured: &[Captured], slots: &mut Vec<Slot>) {
    for variable in captured {
        slots.extend(variable.may_be_unset.then_some(Slot::Whole));
        variable.of.add_slots(slots);
    }
}

fn captured_with_shapes(
    captured: &[Captured],
    new_shape: &impl Fn(ShapeId) -> ShapeId,
) -> Vec<Captured> {
    let renewed = captured.iter().map(|variable| Captured {
        of: variable.of.with_shapes(new_shape),
        may_be_unset: variable.may_be_unset,
    });
    renewed.collect()
}

impl Type {
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.add_slots(&mut slots);
        slots
    }

    pub fn slot_count(&self) -> usize {
        match self {
            Self::Truth | Self::Whole | Self::Float | Self::Object(_) => 1,
            _ => self.slots().len(),
        }
    }

    fn add_slots(&self, slots: &mut Vec<Slot>) {
        match self {
            Self::Float => slots.push(Slot::Float),
            Self::Truth | Self::Whole | Self::Word(_) | Self::Member { .. } | Self::Object(_) => {
                slots.push(Slot::Whole);
            }
            Self::Optional(inner) => {
                slots.extend((!inner.is_object()).then_some(Slot::Whole));
                inner.add_slots(slots);
            }
            Self::Function(closure) => {
                add_slots_of_captured(&closure.captured, slots);
                slots.extend(closure.receiver.iter().flat_map(Self::slots));
            }
            Self::Generator(invocation) => slots.extend(invocation.slots()),
            _ => {
                for part in self.parts() {
                    part.add_slots(slots);
                }
            }
        }
    }

    /// The types within this one, apart from those of an object's fields.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Optional(inner) => vec![inner],
            Self::Record(items) | Self::Together(items) => items.iter().collect(),
            Self::Keywords(keywords) => keywords.iter().map(|(_, of)| of).collect(),
            Self::Generator(invocation) => invocation.types().collect(),
            Self::Function(closure) => {
                let captured = closure.captured.iter().map(|captured| &captured.of);
                captured.chain(&closure.receiver).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The same type, with each shape replaced.
    pub fn with_shapes(&self, new_shape: &impl Fn(ShapeId) -> ShapeId) -> Self {
        match self {
            Self::Object(shape) => Self::Object(new_shape(*shape)),
            Self::Optional(inner) => Self::Optional(Rc::new(inner.with_shapes(new_shape))),
            Self::Record(items) => Self::Record(all_with_shapes(items, new_shape)),
            Self::Together(items) => Self::Together(all_with_shapes(items, new_shape)),
            Self::Keywords(keywords) => {
                let keywords = keywords.iter();
                Self::Keywords(
                    keywords
                        .map(|(name, of)| (name.clone(), of.with_shapes(new_shape)))
                        .collect(),
                )
            }
            Self::Generator(invocation) => {
                Self::Generator(Rc::new(invocation.with_shapes(new_shape)))
            }
            Self::Function(closure) => Self::Function(Rc::new(Closure {
                function: closure.function,
                captured: captured_with_shapes(&closure.captured, new_shape),
                receiver: closure
                    .receiver
                    .as_ref()
                    .map(|of| of.with_shapes(new_shape)),
            })),
            _ => self.clone(),
        }
    }

    /// Whether the test holds for this type or for any [within](Self::parts) it.
    pub fn contains(&self, test: fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.contains(test))
    }

    /// How many types it is made of, itself included.
    pub fn size(&self) -> usize {
        1 + self.parts().into_iter().map(Self::size).sum::<usize>()
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(
            self,
            Self::Truth | Self::Whole | Self::Float | Self::Member { is_int: true, .. }
        )
    }

    pub fn is_generator(&self) -> bool {
        matches!(self, Self::Generator(_) | Self::Together(_))
    }

    /// Whether it is code, such as a function, and not data.
    pub fn is_code(&self) -> bool {
        self.is_generator()
            || matches!(
                self,
                Self::Function(_)
                    | Self::Keywords(_)
                    | Self::Class(_)
                    | Self::Module(_)
                    | Self::Intrinsic(_)
            )
    }

    pub fn may_be_none(&self) -> bool {
        matches!(self, Self::None | Self::Optional(_))
    }

    pub fn without_none(&self) -> &Self {
        match self {
            Self::Optional(inner) => inner,
            Self::None => &Self::Never,
            _ => self,
        }
    }

    pub fn or_none(self) -> Self {
        match self {
            Self::Never => Self::None,
            Self::None | Self::Optional(_) => self,
            _ => Self::Optional(Rc::new(self)),
        }
    }
}

fn all_with_shapes(types: &[Type], new_shape: &impl Fn(ShapeId) -> ShapeId) -> Rc<[Type]> {
    types.iter().map(|of| of.with_shapes(new_shape)).collect()
}

/// What an expression gives: a type, and an operand for each of that type's slots.
#[derive(Debug, Clone)]
pub struct Value {
    pub of: Type,
    pub slots: Operands,
}

impl Value {
    /// A value of a type that has no slots.
    pub fn without_slots(of: Type) -> Self {
        let slots = Operands::new();
        Self { of, slots }
    }

    pub fn new(of: Type, operand: Operand) -> Self {
        let slots = Operands::from_slice(&[operand]);
        Self { of, slots }
    }

    pub fn none() -> Self {
        Self::without_slots(Type::None)
    }

    pub fn whole(number: i64) -> Self {
        Self::new(Type::Whole, Operand::Whole(number))
    }

    pub fn truth(holds: bool) -> Self {
        Self::new(Type::Truth, Operand::Whole(holds.into()))
    }

    /// The one slot of a number, a word or an object.
    pub fn operand(&self) -> Operand {
        self.slots[0]
    }

    pub fn record(items: Vec<Self>) -> Self {
        let slots = items
            .iter()
            .flat_map(|item| item.slots.iter().copied())
            .collect();
        let of = Type::Record(items.into_iter().map(|item| item.of).collect());
        Self { of, slots }
    }

    /// The items of a record, or the like parts of keywords or of things looped over together.
    pub fn items(&self) -> Vec<Self> {
        let mut slots = &self.slots[..];
        let parts = self.of.parts().into_iter();
        parts.map(|of| Self::take(of, &mut slots)).collect()
    }

    /// A value of a type, from the start of `slots`, which is moved past it.
    pub fn take(of: &Type, slots: &mut &[Operand]) -> Self {
        let (own, rest) = slots.split_at(of.slot_count());
        *slots = rest;
        Self {
            of: of.clone(),
            slots: own.into(),
        }
    }

    /// The value within an optional one, which means nothing if that is `None`.
    pub fn payload(&self) -> Self {
        let Type::Optional(inner) = &self.of else {
            return self.clone();
        };
        let mut slots = &self.slots[usize::from(!inner.is_object())..];
        Self::take(inner, &mut slots)
    }

    /// An operand that is zero only for `None`.
    pub fn presence(&self) -> Operand {
        match self.of {
            Type::Optional(_) => self.slots[0],
            Type::None => Operand::Whole(0),
            _ => Operand::Whole(1),
        }
    }
}
