//! Puts types, and clashes between them, into a user's words.

use super::Checker;
use super::cells::{Clash, ShapeClass};
use super::types::{ClassRef, FunctionRef, ShapeId, Type};
use crate::error::Error;
use crate::python::syntax::tree::{FunctionKind, Span};

/// Containers within containers are described this far in.
const DEEPEST_DESCRIPTION: usize = 3;

/// What a value flows into.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Variable(&'a str),
    Field(ClassRef, usize),
    Result(FunctionRef),
    /// The items of a container.
    Items,
    /// The items of a tuple that is used as a sequence.
    TupleItems,
    Expression,
}

impl Checker<'_> {
    /// Such as "a list of whole numbers".
    pub(super) fn describe(&self, of: &Type) -> String {
        self.phrase(of, false, DEEPEST_DESCRIPTION)
    }

    fn phrase(&self, of: &Type, is_plural: bool, depth: usize) -> String {
        let (noun, detail) = match of {
            Type::Never => return "nothing".into(),
            Type::None => return "None".into(),
            Type::Optional(inner) => {
                return format!("{} or None", self.phrase(inner, is_plural, depth));
            }
            Type::Truth => ("truth value".into(), String::new()),
            Type::Whole => ("whole number".into(), String::new()),
            Type::Float => ("float".into(), String::new()),
            Type::Word(_) => ("word".into(), String::new()),
            Type::Member { class, .. } => (
                "member".into(),
                format!(" of `{}`", self.class(*class).name),
            ),
            Type::Record(items) => ("tuple".into(), self.record_detail(items, depth)),
            Type::Object(shape) => self.object_noun(*shape, depth),
            Type::Function(_) | Type::Intrinsic(_) => ("function".into(), String::new()),
            Type::Generator(_) | Type::Together(_) => ("generator".into(), String::new()),
            Type::Keywords(_) => ("set".into(), " of keywords".into()),
            Type::Module(name) => return format!("the module `{name}`"),
            Type::Class(class) => {
                return format!(
                    "the class `{}`",
                    self.public_name(class.module, &self.class(*class).name)
                );
            }
        };
        if is_plural {
            return format!("{noun}s{detail}");
        }
        let starts_with_vowel = noun
            .trim_start_matches('`')
            .starts_with(['A', 'E', 'I', 'O']);
        format!(
            "{} {noun}{detail}",
            if starts_with_vowel { "an" } else { "a" }
        )
    }

    fn record_detail(&self, items: &[Type], depth: usize) -> String {
        match (items.len(), depth) {
            (0, _) => " with no items".into(),
            (count @ 5.., _) | (count, 0) => format!(" of {count} items"),
            _ => {
                let items: Vec<String> = items
                    .iter()
                    .map(|item| self.phrase(item, false, depth - 1))
                    .collect();
                format!(" ({})", items.join(", "))
            }
        }
    }

    /// The name of an object's class, and what it holds if it is one of our containers.
    fn object_noun(&self, shape: ShapeId, depth: usize) -> (String, String) {
        let ShapeClass::Class(class) = self.cells.shape(shape).class else {
            return ("container".into(), String::new());
        };
        let own_name = &self.class(class).name;
        let name = self.public_name(class.module, own_name);
        let is_builtin = name.len() < own_name.len();
        let noun = if is_builtin {
            name.into()
        } else {
            format!("`{name}`")
        };
        if class.module == self.user() || depth == 0 {
            return (noun, String::new());
        }
        let [items, keys, values] = ["_items", "_keys", "_values"].map(|field| {
            let of = self.buffer_item_type(shape, class, field)?;
            Some(self.phrase(of, true, depth - 1))
        });
        let detail = match (items.or(keys), values) {
            (Some(keys), Some(values)) if name != "set" => format!(" from {keys} to {values}"),
            (Some(items), _) => format!(" of {items}"),
            (None, _) => String::new(),
        };
        (noun, detail)
    }

    /// The type of the items in the buffer that a field holds, if it has had any.
    fn buffer_item_type(&self, shape: ShapeId, class: ClassRef, field: &str) -> Option<&Type> {
        let position = self
            .fields_of(class)
            .iter()
            .position(|own| *own.name == *field)?;
        let Type::Object(buffer) = *self.cells.type_of(self.cells.fields(shape)[position]) else {
            return None;
        };
        let of = self.cells.type_of(*self.cells.fields(buffer).first()?);
        (*of != Type::Never).then_some(of)
    }

    /// `blame` is the text at which the clash was found.
    pub(super) fn clash_error(
        &self,
        clash: &Clash,
        subject: Subject<'_>,
        blame: Option<Span>,
    ) -> Error {
        let [old, new] =
            clashing_parts(&clash.sides[0].0, &clash.sides[1].0).map(|of| self.describe(of));
        let subject = match clash.within {
            Some((ShapeClass::Class(class), field)) => Subject::Field(class, field),
            Some(_) => Subject::Items,
            None => subject,
        };
        let (message, help) = self.clash_words(subject, &format!("{old} and {new}"));
        let mut error = Error::input(message).help(help);
        let [old_origin, new_origin] = [clash.sides[0].1, clash.sides[1].1];
        let primary = blame.or(new_origin).or(old_origin);
        error = error.at(primary.map(|span| self.place(span)).as_ref());
        for (origin, described) in [(old_origin, old), (new_origin, new)] {
            match origin {
                _ if old_origin == new_origin => {}
                Some(_) if origin == primary => error = error.label(format!("{described} here")),
                Some(origin) => {
                    error = error.also_at(&self.place(origin), format!("{described} here"))
                }
                None => {}
            }
        }
        error
    }

    /// The message and the advice for a clash. `both` names the two types.
    fn clash_words(&self, subject: Subject<'_>, both: &str) -> (String, &'static str) {
        match subject {
            Subject::Variable(name) => (
                format!("`{name}` cannot be both {both}"),
                "a variable has one type, or that and None; use another name for one of them",
            ),
            Subject::Field(class, field) if class.module == self.user() => (
                format!(
                    "the field `{}` cannot be both {both}",
                    self.class(class).fields[field].name
                ),
                "a field has one type, or that and None; use two fields",
            ),
            Subject::Result(function)
                if function.module == self.user()
                    && self.function(function).kind == FunctionKind::Def =>
            {
                (
                    format!(
                        "`{}` cannot return both {both}",
                        self.function(function).name
                    ),
                    "a function returns one type, or that and None",
                )
            }
            Subject::TupleItems => (
                format!("a tuple that is used like a list cannot hold both {both}"),
                "index it by a plain number, as in `card[0]`, or unpack it, as in `name, cost = \
                 card`",
            ),
            Subject::Items => (
                format!("one container cannot hold both {both}"),
                "its items have one type, or that and None, which serves for a pass; for things \
                 that belong together, use a tuple or a dataclass",
            ),
            _ => (
                format!("this cannot be both {both}"),
                "a value has one type, or that and None; if only its truth matters, write \
                 `bool(...)` around it",
            ),
        }
    }

    /// The error for keeping a function, a generator or the like.
    pub(super) fn storing_error(&self, of: &Type, blame: Option<Span>) -> Error {
        let (message, help) = if of.contains(Type::is_generator) {
            (
                "a generator or an iterator must be used at once, and cannot be kept",
                "make it a list, with `list(...)` or square brackets; `pop(0)` then takes its \
                 items one by one, as `next` would",
            )
        } else if of.contains(|of| matches!(of, Type::Class(_) | Type::Module(_))) {
            (
                "a class or a module cannot be kept as a value",
                "to make an object, call the class with `()`",
            )
        } else {
            (
                "a function cannot be kept as a value",
                "call it with `()`, or name it by `def`; to choose between functions, keep a word \
                 or an enum's member and test it with `if`",
            )
        };
        Error::input(message)
            .at(blame.map(|span| self.place(span)).as_ref())
            .help(help)
    }
}

/// Of two tuples of one length, the first items that are plainly unlike. Otherwise the two types.
fn clashing_parts<'a>(old: &'a Type, new: &'a Type) -> [&'a Type; 2] {
    let [old, new] = [old.without_none(), new.without_none()];
    if let (Type::Record(old_items), Type::Record(new_items)) = (old, new)
        && old_items.len() == new_items.len()
    {
        for (old_item, new_item) in old_items.iter().zip(new_items.iter()) {
            let parts = clashing_parts(old_item, new_item);
            let is_same_kind = std::mem::discriminant(parts[0]) == std::mem::discriminant(parts[1]);
            let are_numbers = parts.iter().all(|part| part.is_number());
            if !is_same_kind && !are_numbers && !parts.contains(&&Type::Never) {
                return parts;
            }
        }
    }
    [old, new]
}
