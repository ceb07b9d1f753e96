//! What is known about the one function whose statements are being walked.

use std::collections::HashMap;

use super::cells::{CellId, InstanceId};
use super::types::{FunctionRef, Value};
use crate::python::syntax::tree::{NodeId, Span};
use crate::python::typed::{BlockId, Operand};

pub struct Frame {
    pub instance: InstanceId,
    pub function: FunctionRef,
    pub variables: HashMap<usize, FrameVariable>,
    /// For each loop around the current statement, where `continue` and `break` lead.
    pub loops: Vec<[BlockId; 2]>,
    pub returns: Vec<Arm>,
    /// For a generator, the blocks by which it meets the loop over it.
    pub iteration: Option<Iteration>,
    pub at: Position,
}

impl Frame {
    pub fn new(instance: InstanceId, function: FunctionRef, at: Position) -> Self {
        Self {
            instance,
            function,
            variables: HashMap::new(),
            loops: Vec::new(),
            returns: Vec::new(),
            iteration: None,
            at,
        }
    }
}

/// Where in the program the check is.
#[derive(Clone, Copy)]
pub struct Position {
    pub node: NodeId,
    /// The node's text, in the frame's own module.
    pub own_span: Span,
    /// The innermost text of the user's that led here. Errors on loading point at it.
    pub blame: Option<Span>,
    /// The same for failures in play, but only if that text is within the instance's own code.
    pub trace: Option<Span>,
    pub site_key: i64,
}

/// One of the ways by which an expression or a function gets its value.
pub struct Arm {
    /// The block that has the value, and no exit yet.
    pub block: BlockId,
    pub value: Value,
    pub blame: Option<Span>,
}

/// The blocks by which a generator meets the loop over it. None of them but `resume` has an exit
/// yet.
pub struct Iteration {
    /// It is absent if there never is an item.
    pub item: Option<Item>,
    /// Where the generator goes when it has no more items.
    pub end: BlockId,
}

pub struct Item {
    /// Where the generator goes with each item.
    pub block: BlockId,
    pub value: Value,
    /// Where to go for the next item.
    pub resume: BlockId,
}

/// A variable as one walk through a function sees it.
#[derive(Clone)]
pub struct FrameVariable {
    pub storage: Storage,
    /// Not zero once it has a value.
    pub is_set: Operand,
    /// The number of the first of its facts, which is that it has a value.
    pub fact: usize,
}

#[derive(Clone)]
pub enum Storage {
    /// A parameter that is never assigned, or a captured copy.
    Fixed(Value),
    /// The locals are those for the type in the value.
    Locals(CellId, Value),
    /// The object that holds a variable which functions share.
    Shared(Value),
    Global,
}
