//! One function for one combination of argument types, and what checking it has found.

use std::collections::HashMap;

use super::cells::{CellId, InstanceId, ShapeClass};
use super::types::{Invocation, ShapeId, Type};
use crate::error::Error;
use crate::python::syntax::tree::{Name, NodeId, Span};
use crate::python::typed;

pub struct Instance {
    pub key: Key,
    pub origin: Option<Origin>,
    /// How many origins lead back from it to a top level or an entry.
    pub depth: usize,
    pub result: CellId,
    /// Whether its result is always an object that it has made.
    pub returns_new: bool,
    /// The cells of its variables, and of the expressions that join values.
    pub cells: HashMap<CellOwner, CellId>,
    /// The shapes of the objects that it makes.
    pub shapes: HashMap<(NodeId, ShapeClass), ShapeId>,
    pub is_being_checked: bool,
    /// An instance of a generator has no code or summary. Those of its consumer include it.
    pub code: typed::Function,
    pub summary: Summary,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub invocation: Invocation,
    pub phase: Phase,
    /// Our own functions have an instance for each call, so that the lists which they make have
    /// types of their own, and so that an error within them can point at the user's call.
    pub site: Option<(InstanceId, NodeId)>,
}

/// When code runs. Each phase has its own instances, and so its own shapes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Phase {
    /// The module whose top level is running, if any.
    pub top_level: Option<usize>,
    /// Whether the code may change nothing that outlasts it.
    pub is_lazy: bool,
}

impl Phase {
    pub const PLAY: Self = Self {
        top_level: None,
        is_lazy: false,
    };

    pub fn top_level(module: usize) -> Self {
        Self {
            top_level: Some(module),
            is_lazy: false,
        }
    }
}

/// The call for which an instance was made.
#[derive(Clone, Copy)]
pub struct Origin {
    pub caller: InstanceId,
    /// The innermost text of the user's that led to the call, and its `site_key`.
    pub blame: Option<Span>,
    pub site_key: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CellOwner {
    Variable(usize),
    Expression(NodeId),
}

/// What the latest check of an instance found, apart from its code.
#[derive(Default)]
pub struct Summary {
    pub faults: Vec<Fault>,
    pub links: Vec<Link>,
    pub effects: Vec<(Effect, Option<Span>)>,
    /// The shapes that it writes to after they are made, and whether it writes an address.
    pub stores: Vec<(ShapeId, bool)>,
    pub stores_address_in_global: bool,
    pub notes: Vec<PendingNote>,
    /// For a lazy keyword, whether its value is a function that it calls.
    pub calls_its_value: bool,
}

/// A note whose types may still widen.
pub struct PendingNote {
    pub blame: Option<Span>,
    /// Each type, with the instances of its properties.
    pub values: Vec<(Type, Vec<InstanceId>)>,
    /// The instance of each lazy keyword.
    pub keywords: Vec<InstanceId>,
}

pub struct Fault {
    pub error: Error,
    /// Whether the trouble is that a value can only be `None`.
    pub is_about_none: bool,
}

/// Something that not all code may do.
pub enum Effect {
    /// A call of a function marked `@effect`, with its verb.
    Marked(Name),
    ChangesObject(ShapeId),
    ChangesGlobal(Name),
    BuildsText,
}

/// One instance's use of another.
pub struct Link {
    pub callee: InstanceId,
    pub kind: LinkKind,
    pub blame: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    Call,
    /// A call that may change nothing that outlasts it.
    Lazy(LazyKind),
    /// A call that only makes the message of a failure.
    Message,
    /// A property whose type a note reports.
    Property,
    /// The intrinsic `accepts` asked whether the callee compiles, and this was the answer.
    Guess(bool),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LazyKind {
    /// The arguments of `print`, or the message of `assert`.
    Text,
    Feature,
    /// A user's method that compares or hashes. The library's containers call it half way through
    /// their work.
    Comparison,
}

impl Link {
    pub fn is_call(&self) -> bool {
        matches!(
            self.kind,
            LinkKind::Call | LinkKind::Lazy(_) | LinkKind::Message
        )
    }

    pub fn must_compile(&self) -> bool {
        !matches!(self.kind, LinkKind::Guess(_))
    }
}
