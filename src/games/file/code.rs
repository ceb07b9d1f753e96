//! Helps to write the Python that is compiled with a game file.

use std::fmt::Write;

use crate::python::Literal;

/// Adds a formatted line to a `String` of code.
macro_rules! add_line {
    ($code:expr, $($format:tt)*) => {{
        $code.push_str(&format!($($format)*));
        $code.push('\n');
    }};
}
pub(super) use add_line;

/// `word` as a literal, in which every character that could mean something else is an escape.
pub(super) fn quoted(word: &str) -> String {
    let mut text = String::from('"');
    for c in word.chars() {
        if c.is_ascii_alphanumeric() || c == ' ' || c == '_' {
            text.push(c);
        } else {
            write!(text, "\\U{:08x}", u32::from(c)).expect("a string takes any text");
        }
    }
    text + "\""
}

/// The Python for a value. A class or a member needs its class to be imported.
pub(super) fn literal(value: &Literal) -> String {
    let items =
        |items: &[Literal]| -> String { items.iter().map(|item| literal(item) + ", ").collect() };
    match value {
        Literal::None => "None".into(),
        Literal::Truth(truth) => python_truth(*truth).into(),
        Literal::Whole(whole) => whole.to_string(),
        Literal::Float(float) => format!("{float:?}"),
        Literal::Word(word) => quoted(word),
        Literal::List(list) => format!("[{}]", items(list)),
        Literal::Tuple(tuple) => format!("({})", items(tuple)),
        Literal::Class(class) => imported_name(class),
        Literal::Member(class, member) => format!("{}.{member}", imported_name(class)),
    }
}

pub(super) fn python_truth(truth: bool) -> &'static str {
    if truth { "True" } else { "False" }
}

/// The name under which generated code imports a class of the game file, so that it hides nothing.
pub(super) fn imported_name(class: &str) -> String {
    format!("Their{class}")
}

/// A test of whether the word `variable` is one of `words`.
pub(super) fn is_one_of(variable: &str, words: &[String]) -> String {
    let tests: Vec<String> = words
        .iter()
        .map(|word| format!("{variable} == {}", quoted(word)))
        .collect();
    if tests.is_empty() {
        "False".into()
    } else {
        tests.join(" or ")
    }
}
