//! Compiles a subset of Python to native code. It knows nothing of games.
//!
//! | folder | stage |
//! |---|---|
//! | `syntax` | ruff parses the text, and its tree is rewritten as a smaller one |
//! | `names` | what each name stands for, and what each function captures |
//! | `check` | works out the types, and writes the typed form |
//! | `typed` | the typed form, which is inlined and simplified |
//! | `native` | Cranelift turns the typed form into code |
//! | `runtime` | the memory and the limits that the code runs with, and the Rust that it calls |
//! | `library` | lists, dicts, sorting and the like, written in the subset itself |
//!
//! The embedding program adds its own functions as *support modules*, which are written in the
//! subset too. They can call Rust, and use the intrinsics of `library/_intrinsics.pyi`.

mod check;
mod interface;
mod library;
mod names;
mod native;
mod runtime;
mod syntax;
#[cfg(test)]
mod tests;
mod typed;
mod unit;

use std::sync::Arc;

use self::check::{Checker, Purpose};
pub(crate) use self::interface::*;
use self::names::Binding;
pub(crate) use self::runtime::{Host, HostCall, Machine, Program};
use self::syntax::tree::{ClassKind, Definition, TOP_LEVEL};
use self::unit::{Role, Unit};
use crate::error::{Place, Result, Source};

/// A user's file, parsed.
pub(crate) struct Module {
    unit: Unit,
    dialect: Dialect,
}

impl Module {
    pub fn parse(source: &Arc<Source>, dialect: Dialect) -> Result<Self> {
        let tree = syntax::parse(source, Some(dialect))?;
        let unit = Unit {
            name: "__main__".into(),
            role: Role::User,
            names: names::resolve(&tree, Some(dialect))?,
            tree,
        };
        Ok(Self { unit, dialect })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.unit.tree.source
    }

    pub fn docstring(&self) -> Option<(&str, Place)> {
        let (text, span) = self.unit.tree.docstring.as_ref()?;
        Some((text, span.place(self.source())))
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.unit.tree.declarations
    }

    pub fn dataclass(&self, name: &str) -> Option<ClassOutline> {
        let class = self
            .unit
            .tree
            .classes
            .iter()
            .find(|class| *class.name == *name)?;
        if !matches!(class.kind, ClassKind::Data(_)) {
            return None;
        }
        let fields = class.fields.iter().map(|field| FieldOutline {
            name: field.name.to_string(),
            kind: field.annotation.clone(),
            has_default: field.default.is_some(),
            is_parameter: field.is_parameter,
            default: field.literal_default.clone(),
            place: field.span.place(self.source()),
        });
        Some(ClassOutline {
            fields: fields.collect(),
        })
    }

    /// The number of parameters of a top-level function, and its place.
    pub fn function(&self, name: &str) -> Option<(usize, Place)> {
        let binding = self.unit.names.scopes[TOP_LEVEL].bindings.get(name)?;
        let &Binding::Defined(Definition::Function(index), span) = binding else {
            return None;
        };
        Some((
            self.unit.tree.functions[index].parameters.len(),
            span.place(self.source()),
        ))
    }
}

/// Works out every type, refuses what is not in the subset, and gives the notes in the file's
/// order.
pub(crate) fn check(module: &Module, support: &Support<'_>) -> Result<Vec<Note>> {
    with_checker(module, support, Purpose::Notes, |checker| checker.notes())
}

/// Checks a file, and makes native code of it.
pub(crate) fn compile(module: &Module, support: &Support<'_>, mode: Mode) -> Result<Program> {
    let mut program = with_checker(module, support, Purpose::Code(mode), |checker| {
        checker.into_program()
    })?;
    typed::optimise(&mut program, mode);
    native::compile(program, mode, module.source())
}

fn with_checker<T>(
    module: &Module,
    support: &Support<'_>,
    purpose: Purpose,
    work: impl FnOnce(Checker<'_>) -> T,
) -> Result<T> {
    let mut support_units = Vec::new();
    for (name, text) in support.modules {
        support_units.push(Unit::new(name, text, Role::Support)?);
    }
    let units = library::units()
        .iter()
        .chain(&support_units)
        .chain([&module.unit]);
    Checker::run(units.collect(), module.dialect, support, purpose).map(work)
}
