//! Python's built-in names: those that the library has, and what to write for some others.

/// The library defines each of these with an underscore after its name.
const AVAILABLE: &str = "abs all any bool dict divmod enumerate filter float int iter len list map \
                         max min next pow range repr reversed round set sorted str sum tuple zip";

const NO_INPUT: &str = "nothing is read in play: put data in the file, and let the players decide";
const ONE_TYPE: &str = "a variable has one type, so test `is None`, or a field such as `kind`";
const NAMED_FIELD: &str = "name the field, or keep the numbers in a dict";

const ADVICE: [(&str, &str); 15] = [
    ("chr", "write the words in a list, and index it"),
    ("format", "write an f-string, inside `print`"),
    (
        "frozenset",
        "use a `set`, or `tuple(sorted(items))` as a key",
    ),
    ("getattr", NAMED_FIELD),
    ("hasattr", NAMED_FIELD),
    ("hash", "use the value itself as a key"),
    (
        "id",
        "compare objects by `is`, or use `@dataclass(eq=False)` to make them keys",
    ),
    ("input", NO_INPUT),
    ("isinstance", ONE_TYPE),
    ("open", NO_INPUT),
    ("ord", "write the numbers in a dict"),
    ("print", "it can only be called, as in `print(score)`"),
    ("setattr", NAMED_FIELD),
    ("super", "there is no inheritance: call a plain function"),
    ("type", ONE_TYPE),
];

/// Built-in names that have no particular advice.
const OTHERS: &str = "__import__ __name__ bin breakpoint bytearray bytes callable compile complex \
                      delattr dir eval exec exit globals hex issubclass locals object oct quit slice \
                      vars Exception ValueError";

pub fn available() -> impl Iterator<Item = &'static str> {
    AVAILABLE.split_whitespace()
}

/// What to write in place of a name, if Python has it and we do not.
pub fn advice(name: &str) -> Option<&'static str> {
    if let Some((_, advice)) = ADVICE.iter().find(|(known, _)| *known == name) {
        return Some(advice);
    }
    let is_known = OTHERS.split_whitespace().any(|known| known == name);
    is_known.then_some("do without it: the manual lists the built-in functions that there are")
}
