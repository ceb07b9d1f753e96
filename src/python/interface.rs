//! The plain data that passes between the compiler and the program that embeds it.

use crate::error::Place;

/// What the embedding program adds to the subset of Python.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// The name of the support module that a user's file may import from.
    pub package: &'static str,
    /// The names that a user's file may import from the package, declarations included.
    pub exports: &'static [&'static str],
    /// The exports that are [declarations](Declaration), and not functions.
    pub declarations: &'static [&'static str],
    /// The exported functions whose `**keywords` are worked out only when they are called for.
    pub lazy_keywords: &'static [&'static str],
    /// What to use in place of a module that cannot be imported, as `(module, advice)`.
    pub import_advice: &'static [(&'static str, &'static str)],
}

/// A top-level statement `NAME = function(...)` or `function(...)` whose arguments are known
/// without running anything. When declaration number N runs, its value comes from a call of
/// `_host.declared_N()`.
pub(crate) struct Declaration {
    pub function: &'static str,
    pub target: Option<String>,
    pub arguments: Vec<Argument>,
    pub place: Place,
}

pub(crate) struct Argument {
    pub keyword: Option<String>,
    pub value: Literal,
    pub place: Place,
}

/// A value that is known from the text of the file. Arithmetic on literals is worked out, and so is
/// a name that the top level sets once to a literal.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Literal {
    None,
    Truth(bool),
    Whole(i64),
    Float(f64),
    Word(String),
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    /// The name of a class of the file.
    Class(String),
    /// A member of an enum of the file, as `(class, member)`.
    Member(String, String),
}

/// A dataclass as it is written, before any types are worked out.
pub(crate) struct ClassOutline {
    pub fields: Vec<FieldOutline>,
}

pub(crate) struct FieldOutline {
    pub name: String,
    /// What the field's annotation says. A `Kind::Word` here lists no words, and a class is
    /// `Kind::Other`.
    pub kind: Kind,
    pub has_default: bool,
    /// It is false for a field with `init=False`.
    pub is_parameter: bool,
    /// The default, if it is a literal.
    pub default: Option<Literal>,
    pub place: Place,
}

/// The type of a value, as far as the embedding program needs to know it.
#[derive(Debug, Clone)]
pub(crate) enum Kind {
    None,
    Truth,
    Whole,
    Float,
    /// Every word that the value can be, in the order in which the file first has them.
    Word(Vec<String>),
    Enum(EnumOutline),
    /// An object of a dataclass. The attributes of an object within an object are not listed.
    Object {
        class: String,
        attributes: Vec<Attribute>,
    },
    /// Either `None`, or a value of this kind.
    Optional(Box<Kind>),
    /// Anything else, described for a user, such as "a list of whole numbers".
    Other(String),
}

#[derive(Debug, Clone)]
pub(crate) struct EnumOutline {
    pub class: String,
    /// The name and the value of each member, in the order of `member_index`.
    pub members: Vec<(String, Literal)>,
}

/// A field of an object, or a property that draws nothing, decides nothing and changes nothing.
#[derive(Debug, Clone)]
pub(crate) struct Attribute {
    pub name: String,
    pub kind: Kind,
    pub is_property: bool,
    /// The first line of a property's docstring, or the comment at the end of a field's line.
    pub meaning: Option<String>,
    pub place: Place,
}

/// What one call of the intrinsic `note` or `note_keywords` was given.
pub(crate) struct Note {
    /// The innermost call in the user's file that led to the note. If there is none, it is absent.
    pub place: Option<Place>,
    pub values: Vec<Kind>,
    pub keywords: Vec<Keyword>,
}

pub(crate) struct Keyword {
    pub name: String,
    /// What the keyword gives when it is worked out.
    pub kind: Kind,
    /// Whether the user wrote a function, which gets the argument, and not a plain value.
    pub is_function: bool,
    pub place: Place,
}

/// The support modules that are compiled with a user's file, and how they are joined to Rust.
pub(crate) struct Support<'a> {
    /// Each module's name and text. Their top levels run in this order, before the user's. They
    /// must include the dialect's package and `_host`. If `_host` defines `returned_by_NAME`, each
    /// value that the user's function NAME returns passes through it, so those may differ in type.
    pub modules: &'a [(&'a str, &'a str)],
    /// The names of the functions marked `@host`. `Host::call` gets a position in this list.
    pub host_functions: &'a [&'a str],
    /// The functions that `Machine::call` can run, as `(module, function)`. Their parameters are
    /// whole numbers, and they return a whole number or `None`.
    pub entries: &'a [(&'a str, &'a str)],
}

/// The two ways to compile a program. They compute the same results.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// `print` is left out, and a failure does not say where or why.
    Fast,
    /// `print` works, and a failure has its message, its line and the calls that led to it.
    Traced,
}

/// Why compiled code did not return.
#[derive(Debug)]
pub(crate) enum Halt {
    /// It called the intrinsic `stop`. The machine's memory is as the code left it.
    Stopped,
    /// It failed, met a limit or was cancelled, or a host function returned this error.
    Failed(crate::error::Error),
}

/// An argument or a result of a host function.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Scalar {
    /// A whole number, or a truth as 0 or 1. A function that returns `None` may give any.
    Whole(i64),
    Float(f64),
}
