//! The typed form, between the checker and the code generator: functions of basic blocks, over
//! 64-bit whole numbers and floats. Lists, objects and the like have become loads and stores.

mod flow;
mod fold;
mod inline;
mod scalars;
mod simplify;

use smallvec::SmallVec;

pub use self::flow::Flow;
pub use self::inline::optimise;
use super::runtime::Routine;
use super::syntax::tree::Span;

/// The bytes of a whole number, a float or an address.
pub const SLOT_BYTES: usize = 8;

pub struct Program {
    pub functions: Vec<Function>,
    /// The functions that run the modules' top levels, in order.
    pub top_levels: Vec<usize>,
    pub entries: Vec<usize>,
    /// Where each variable of a top level is, in slots from the first.
    pub global_offsets: Vec<usize>,
    pub global_slots: usize,
    /// Every word of the program. A word's value is its position here.
    pub words: Vec<String>,
    /// How many calls have asked for a `site_number`.
    pub site_count: usize,
    /// For each top level, whether an entry can change an object that it made.
    pub is_changed_by_entries: Vec<bool>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Function {
    /// The first this many locals are the parameters.
    pub parameter_count: usize,
    pub locals: Vec<Slot>,
    pub results: Vec<Slot>,
    /// The first is where the function starts. No block jumps to it.
    pub blocks: Vec<Block>,
    /// It is rarely called, and so is never inlined.
    pub is_cold: bool,
    /// It is written in the user's file, so a traced failure names the calls of it.
    pub is_users: bool,
    /// It can lead to a call of itself, and so counts the depth of calls.
    pub is_recursive: bool,
    /// Nothing that it allocates is reachable after it returns.
    pub frees_its_memory: bool,
}

/// What one local holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    /// A whole number, a truth, a word, a member of an enum, or an address.
    Whole,
    Float,
}

/// A position among a function's locals. A local may be assigned in several places.
pub type Local = u32;
pub type BlockId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    Local(Local),
    Whole(i64),
    /// The bits of a float.
    Float(u64),
}

impl Operand {
    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    pub fn local(&self) -> Option<Local> {
        match *self {
            Self::Local(local) => Some(local),
            _ => None,
        }
    }

    pub fn zero(slot: Slot) -> Self {
        match slot {
            Slot::Whole => Self::Whole(0),
            Slot::Float => Self::Float(0),
        }
    }
}

pub type Operands = SmallVec<[Operand; 3]>;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
    pub is_cold: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub operation: Operation,
    pub inputs: Operands,
    pub outputs: SmallVec<[Local; 2]>,
    /// The user's text that a failure here points at. In the library it is absent.
    pub span: Option<Span>,
}

impl Instruction {
    pub fn new(operation: Operation, inputs: &[Operand], outputs: &[Local]) -> Self {
        Self {
            operation,
            inputs: inputs.into(),
            outputs: outputs.into(),
            span: None,
        }
    }

    pub fn copy(target: Local, value: Operand) -> Self {
        Self::new(Operation::Copy, &[value], &[target])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Copy,
    /// The second input if the first is not zero, and otherwise the third.
    Select,
    /// Arithmetic on two whole numbers or two floats. Whole numbers wrap around.
    Binary(Binary),
    /// `Add`, `Subtract` or `Multiply` on whole numbers, which fails if the result does not fit.
    Checked(Binary),
    Compare(Relation),
    Unary(Unary),
    /// Reads the slot at an offset from the input.
    Load(Access),
    /// Writes the second input at an offset from the first.
    Store(Access),
    /// Gives the address of as many new bytes as the input says. They hold nothing in particular.
    Allocate,
    /// Gives the address of the next free byte.
    MarkMemory,
    /// Frees all that was allocated since the input was marked.
    ReleaseMemory,
    /// The address of the top-level variable with this number.
    GlobalAddress(usize),
    /// The address of a function of three whole numbers, for a host function to call back.
    CallbackAddress(usize),
    Call(usize),
    CallRoutine(Routine),
    CallHost(usize),
    /// Fails if the first input is zero. The second is the word of the message.
    Require,
    /// Counts one pass through a loop against the limit on steps.
    Step(LoopKind),
    /// Counts as many steps as the input says, ahead of a [counted](LoopKind::Counted) loop.
    SpendSteps,
    /// Whether the program is compiled with `print`. Optimising makes it a constant.
    IsTraced,
    /// Optimising makes it a constant.
    SiteCount,
}

impl Operation {
    /// Whether it can be left out if nothing uses its result.
    pub fn is_removable(self) -> bool {
        matches!(
            self,
            Self::Copy
                | Self::Select
                | Self::Binary(_)
                | Self::Compare(_)
                | Self::Unary(_)
                | Self::Load(_)
                | Self::MarkMemory
                | Self::GlobalAddress(_)
                | Self::CallbackAddress(_)
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LoopKind {
    /// A `while` of the user's, which is the likeliest to be endless.
    UsersWhile,
    /// A loop of ours that is short, or whose passes fast code has counted beforehand.
    Counted,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: i32,
    /// Accesses in different regions never touch the same live bytes.
    pub region: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Floats, or whole numbers read as unsigned. A whole divisor must not be zero.
    Divide,
    /// Whole numbers read as unsigned. The divisor must not be zero.
    Remainder,
    MultiplyHigh,
    And,
    Or,
    Xor,
    /// The shifts use only the low six bits of the count.
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    /// `Less` for whole numbers read as unsigned.
    Below,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    ToFloat,
    /// Rounds a float towards zero, to the nearest whole number that fits.
    ToWhole,
    /// The bits of a float, as a whole number.
    Bits,
    Negate,
    Absolute,
    Floor,
    /// Rounds a float to a whole float, and a half to the even one.
    Nearest,
    SquareRoot,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Exit {
    Jump(BlockId),
    /// Goes to the first block if the operand is not zero, and otherwise to the second.
    Branch(Operand, [BlockId; 2]),
    Return(Operands),
    /// Fails with a word as the message.
    Fail(Operand, Option<Span>),
    Stop,
    /// The types show that no run gets here.
    #[default]
    Unreachable,
}

impl Exit {
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            _ => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Self::Jump(target) => std::slice::from_mut(target),
            Self::Branch(_, targets) => targets,
            _ => &mut [],
        }
    }

    pub fn inputs(&self) -> &[Operand] {
        match self {
            Self::Branch(input, _) | Self::Fail(input, _) => std::slice::from_ref(input),
            Self::Return(inputs) => inputs,
            _ => &[],
        }
    }

    pub fn inputs_mut(&mut self) -> &mut [Operand] {
        match self {
            Self::Branch(input, _) | Self::Fail(input, _) => std::slice::from_mut(input),
            Self::Return(inputs) => inputs,
            _ => &mut [],
        }
    }
}

impl Block {
    /// The operands of every instruction, and of the exit.
    pub fn inputs(&self) -> impl Iterator<Item = &Operand> {
        let instructions = self.instructions.iter();
        let inputs = instructions.flat_map(|instruction| &instruction.inputs);
        inputs.chain(self.exit.inputs())
    }

    /// Roughly how many machine instructions it becomes.
    pub fn size(&self) -> usize {
        let instructions = self.instructions.iter();
        let real = instructions.filter(|instruction| instruction.operation != Operation::Copy);
        real.count() + 1
    }

    /// Replaces each local that is read or assigned.
    fn rename_locals(&mut self, mut new_name: impl FnMut(Local) -> Local) {
        for instruction in &mut self.instructions {
            rename_operands(&mut instruction.inputs, &mut new_name);
            for output in &mut instruction.outputs {
                *output = new_name(*output);
            }
        }
        rename_operands(self.exit.inputs_mut(), &mut new_name);
    }
}

fn rename_operands(operands: &mut [Operand], new_name: &mut impl FnMut(Local) -> Local) {
    for operand in operands {
        if let Operand::Local(local) = operand {
            *local = new_name(*local);
        }
    }
}

impl Function {
    pub fn new_local(&mut self, slot: Slot) -> Local {
        self.locals.push(slot);
        self.locals.len() as Local - 1
    }

    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    pub fn slot_of(&self, operand: Operand) -> Slot {
        match operand {
            Operand::Local(local) => self.locals[local as usize],
            Operand::Whole(_) => Slot::Whole,
            Operand::Float(_) => Slot::Float,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    pub fn size(&self) -> usize {
        self.blocks.iter().map(Block::size).sum()
    }

    /// The functions that it calls or hands to the host, once for each place that does so.
    pub fn callees(&self) -> impl Iterator<Item = usize> {
        self.instructions()
            .filter_map(|instruction| match instruction.operation {
                Operation::Call(callee) | Operation::CallbackAddress(callee) => Some(callee),
                _ => None,
            })
    }
}
