//! The syntax tree of the subset. It has fewer kinds of node than Python's: comprehensions,
//! `match`, `print` and the like are rewritten into functions, tests and calls of the library.

use std::sync::Arc;

use crate::error::{Error, Place, Source};
use crate::python::interface::{Declaration, Kind, Literal};

pub type Name = Arc<str>;

/// A stretch of a module's text, in bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn place(self, source: &Arc<Source>) -> Place {
        Place::new(source, self.start as usize..self.end as usize)
    }

    pub fn encloses(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    pub fn error(self, source: &Arc<Source>, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.place(source))
    }
}

/// One module.
pub struct Tree {
    pub source: Arc<Source>,
    /// Every function, nested ones included. The first is [the top level](TOP_LEVEL).
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    pub docstring: Option<(String, Span)>,
    pub declarations: Vec<Declaration>,
    /// The top-level names whose first value is a literal, with that value.
    pub literals: Vec<(Name, Literal)>,
    /// Each word that it has as a literal, in order.
    pub words: Vec<String>,
}

/// The position of a module's top level among its functions.
pub const TOP_LEVEL: usize = 0;

#[derive(Default)]
pub struct Function {
    pub name: Name,
    pub span: Span,
    pub kind: FunctionKind,
    /// The function in which this one is written.
    pub parent: usize,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
    pub marks: Vec<Mark>,
    /// The first line of the docstring.
    pub summary: Option<String>,
    pub has_yield: bool,
    pub mentions: Mentions,
}

impl Function {
    pub fn has(&self, mark: &Mark) -> bool {
        self.marks.contains(mark)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum FunctionKind {
    #[default]
    TopLevel,
    Def,
    Lambda,
    /// The loops of a comprehension or of a generator expression.
    Comprehension,
    /// An expression that is worked out only when it is wanted.
    Deferred,
}

/// What a function's decorators say of it. `library/_intrinsics.pyi` explains the later ones.
#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    Property,
    StaticMethod,
    ClassMethod,
    /// With the annotation of the result.
    Host(Name),
    Effect(Name),
    Unchecked,
    Shared,
    Cold,
    Counted,
    Changes,
}

/// How a function uses names, apart from the functions within it.
#[derive(Default)]
pub struct Mentions {
    pub assigned: Vec<(Name, Span)>,
    pub read: Vec<(Name, Span)>,
    pub defined: Vec<(Name, Span, Definition)>,
    pub global: Vec<(Name, Span)>,
    pub nonlocal: Vec<(Name, Span)>,
    /// The names that change in the body of a loop while a generator feeds that loop.
    pub changed_under_generator: Vec<Name>,
}

/// What a name stands for, if that is known without running anything.
#[derive(Debug, Clone, PartialEq)]
pub enum Definition {
    Function(usize),
    Class(usize),
    /// `from module import name`.
    Import {
        module: Name,
        name: Name,
    },
    Module(Name),
    /// A name that only annotations and decorators may use.
    Annotation,
}

pub struct Parameter {
    pub name: Name,
    pub kind: ParameterKind,
    /// The function itself works this out, when the argument is left out.
    pub default: Option<Expression>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParameterKind {
    PositionalOnly,
    Ordinary,
    KeywordOnly,
    /// `*items`
    Rest,
    /// `**keywords`
    Keywords,
}

pub struct Class {
    pub name: Name,
    pub span: Span,
    pub kind: ClassKind,
    pub fields: Vec<Field>,
    /// Each method's name, and its position among the module's functions.
    pub methods: Vec<(Name, usize)>,
    /// Each class attribute's name, and the hidden top-level variable that holds it.
    pub attributes: Vec<(Name, Name)>,
}

pub enum ClassKind {
    Data(DataOptions),
    Enum {
        is_int: bool,
        /// Each member's name and value, without aliases.
        members: Vec<(Name, Literal)>,
        /// Each further name for a member, with that member's position.
        aliases: Vec<(Name, usize)>,
    },
    /// A class with an `__init__`, which only the library and support modules have. It takes over
    /// the fields and methods of its base, but its objects are no objects of the base.
    Plain {
        base: Option<Name>,
    },
}

/// The arguments of `@dataclass`.
#[derive(Clone, Copy)]
pub struct DataOptions {
    pub is_frozen: bool,
    pub has_order: bool,
    pub has_eq: bool,
    pub has_hash: bool,
}

pub struct Field {
    pub name: Name,
    pub span: Span,
    /// The function without parameters that gives the default.
    pub default: Option<usize>,
    pub literal_default: Option<Literal>,
    pub annotation: Kind,
    /// The comment at the end of the field's line.
    pub comment: Option<String>,
    pub is_parameter: bool,
    pub is_keyword_only: bool,
    pub is_compared: bool,
    pub is_shown: bool,
}

impl Field {
    /// Whether an object can exist before this field has a value.
    pub fn is_set_late(&self) -> bool {
        !self.is_parameter && self.default.is_none()
    }
}

/// Tells a node from all others of its module.
pub type NodeId = u32;

pub struct Statement {
    pub id: NodeId,
    pub span: Span,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Expression(Expression),
    /// The targets, from left to right, and the value.
    Assign(Vec<Expression>, Expression),
    Update(Expression, Operator, Expression),
    /// Each test with its body, and the body of `else`.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    While(Expression, Loop),
    /// The target, and what is looped over.
    For(Expression, Expression, Loop),
    Break,
    Continue,
    Return(Expression),
    Yield(Expression),
    /// Fails in play, with the text that the expression gives.
    Fail(Expression),
}

pub struct Loop {
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
    /// The names that are assigned within the loop.
    pub assigned: Vec<Name>,
}

pub struct Expression {
    pub id: NodeId,
    pub span: Span,
    pub kind: ExpressionKind,
}

pub enum ExpressionKind {
    /// `None`, a truth, a number or a word.
    Literal(Literal),
    Name(Name),
    /// A name of the library, whatever the module itself calls by that name.
    Library(&'static str),
    /// The value of the declaration with this number.
    Declared(usize),
    Tuple(Vec<Expression>),
    List(Vec<Expression>),
    Starred(Box<Expression>),
    Attribute(Box<Expression>, Name),
    /// The container and the index.
    Index(Box<[Expression; 2]>),
    /// The container, the start, the stop and the step. A part that is left out is `None`.
    Slice(Box<[Expression; 4]>),
    Unary(UnaryOperator, Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    Compare(Box<Expression>, Vec<(Comparison, Expression)>),
    Not(Box<Expression>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    /// The test, the value if it holds, and the value if it does not.
    If(Box<[Expression; 3]>),
    Walrus(Name, Box<Expression>),
    Call(Box<Call>),
    /// A function without a name. The statements, which work out its defaults, run first.
    Function(usize, Vec<Statement>),
    /// A lazy keyword: a function of one argument, which gives the keyword's value.
    LazyKeyword(usize),
    /// The first expression, or if that is a function, its result for the second.
    ValueOrCall(Box<[Expression; 2]>),
    /// An f-string: words to be joined.
    Text(Vec<Expression>),
}

pub struct Call {
    pub callee: Expression,
    pub arguments: Vec<Expression>,
    pub keywords: Vec<(Name, Expression)>,
    /// What the intrinsic `site_key` gives for this call.
    pub site_key: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnaryOperator {
    Minus,
    Plus,
    Invert,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl Operator {
    /// The operator as it is written, and the stem of its method's name, as `add` is of `__add__`.
    pub fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Add => ("+", "add"),
            Self::Subtract => ("-", "sub"),
            Self::Multiply => ("*", "mul"),
            Self::Divide => ("/", "truediv"),
            Self::FloorDivide => ("//", "floordiv"),
            Self::Modulo => ("%", "mod"),
            Self::Power => ("**", "pow"),
            Self::ShiftLeft => ("<<", "lshift"),
            Self::ShiftRight => (">>", "rshift"),
            Self::And => ("&", "and"),
            Self::Or => ("|", "or"),
            Self::Xor => ("^", "xor"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Is,
    IsNot,
    In,
    NotIn,
}
