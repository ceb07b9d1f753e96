//! Reads `import` statements, and says what an imported name stands for.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::tree::{Definition, Name};
use super::{Reader, span_of};
use crate::error::Result;
use crate::text::listed_names;

/// The standard modules that a file may import from, with the names that the library has for them.
const STANDARD_MODULES: [(&str, &[&str]); 5] = [
    ("collections", &["Counter", "defaultdict", "deque"]),
    ("dataclasses", &["dataclass", "field", "replace"]),
    ("enum", &["Enum", "IntEnum", "auto"]),
    ("itertools", &["combinations", "permutations", "product"]),
    ("math", &["ceil", "floor", "inf", "sqrt"]),
];

/// The modules whose names are of use only in annotations, which have no effect.
const ANNOTATION_MODULES: [&str; 3] = ["__future__", "collections.abc", "typing"];

const DATACLASS_ADVICE: &str = "write a class under `@dataclass(frozen=True)`";
const SORT_KEY_ADVICE: &str = "write a `lambda`, as in `key=lambda card: card.cost`";

/// What to write in place of a module, or of `module.name`, that people often reach for.
const ADVICE: [(&str, &str); 17] = [
    ("bisect", "use `sorted`, or a loop"),
    ("collections.OrderedDict", "a plain `dict` keeps its order"),
    ("collections.namedtuple", DATACLASS_ADVICE),
    (
        "copy",
        "copy a list by `list(items)`, a dict by `dict(items)`, and an object by \
         `dataclasses.replace(thing)`",
    ),
    ("enum.Flag", "use a `set` of the members of an `Enum`"),
    ("enum.StrEnum", "use `Enum`, or plain words"),
    ("fractions", "use floats"),
    (
        "functools",
        "write a plain function or a loop; it is compiled",
    ),
    ("heapq", "keep a list, and take `min(items)` out of it"),
    ("itertools.chain", "join the lists with `+`"),
    ("itertools.count", "write a `while` loop"),
    ("itertools.cycle", "index the list by `turn % len(items)`"),
    ("math.prod", "multiply in a loop"),
    ("numpy", "use lists"),
    ("operator", SORT_KEY_ADVICE),
    (
        "statistics",
        "write the sum, as in `sum(items) / len(items)`",
    ),
    ("typing.NamedTuple", DATACLASS_ADVICE),
];

/// The names that a standard module offers, if a file may import it.
pub fn standard_exports(module: &str) -> Option<&'static [&'static str]> {
    let (_, names) = STANDARD_MODULES.iter().find(|(name, _)| *name == module)?;
    Some(names)
}

impl Reader {
    /// `import math`, or `import math as m`.
    pub(super) fn import(&mut self, statement: &ast::StmtImport) -> Result<()> {
        for alias in &statement.names {
            let module = alias.name.as_str();
            let definition = if ANNOTATION_MODULES.contains(&module) {
                Definition::Annotation
            } else {
                self.exports(module, alias)?;
                Definition::Module(module.into())
            };
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            self.define_import(name, alias, definition);
        }
        Ok(())
    }

    pub(super) fn import_from(&mut self, statement: &ast::StmtImportFrom) -> Result<()> {
        let module = statement.module.as_deref().unwrap_or(".");
        for alias in &statement.names {
            let local_name = alias.asname.as_ref().unwrap_or(&alias.name);
            let name = alias.name.as_str();
            if let Some(advice) = self.advice(&format!("{module}.{name}")) {
                let message = format!("`{name}` of `{module}` is not available");
                return self.refuse(alias, &message, advice);
            }
            if ANNOTATION_MODULES.contains(&module) {
                self.define_import(local_name, alias, Definition::Annotation);
                continue;
            }
            let exports = self.exports(module, statement)?;
            if name == "*" {
                for export in exports {
                    self.define_import(export, alias, imported(module, export));
                }
            } else if exports.contains(&name) || !self.is_users() {
                self.define_import(local_name, alias, imported(module, name));
            } else {
                let message = format!("`{name}` of `{module}` is not available");
                let help = format!("`{module}` offers {}", listed_names(exports, "and"));
                return self.refuse(alias, &message, &help);
            }
        }
        Ok(())
    }

    /// The module and the name that an expression such as `field` or `dataclasses.field` stands
    /// for.
    pub(super) fn imported_name(&self, expression: &ast::Expr) -> Option<(Name, Name)> {
        if let ast::Expr::Attribute(attribute) = expression {
            let module = attribute.value.as_name_expr()?;
            let Definition::Module(module) = self.imports.get(module.id.as_str())? else {
                return None;
            };
            return Some((module.clone(), attribute.attr.as_str().into()));
        }
        match self.imports.get(expression.as_name_expr()?.id.as_str())? {
            Definition::Import { module, name } => Some((module.clone(), name.clone())),
            _ => None,
        }
    }

    pub(super) fn is_imported(&self, expression: &ast::Expr, module: &str, name: &str) -> bool {
        self.imported_name(expression)
            .is_some_and(|found| *found.0 == *module && *found.1 == *name)
    }

    /// The one of `names` that an expression stands for, if it is imported from the dialect's
    /// package.
    pub(super) fn package_name(
        &self,
        expression: &ast::Expr,
        names: &[&'static str],
    ) -> Option<&'static str> {
        let package = self.dialect?.package;
        let mut names = names.iter().copied();
        names.find(|name| self.is_imported(expression, package, name))
    }

    /// The names that a module offers to a user's file. Our own modules may import anything.
    fn exports(&self, module: &str, node: &impl Ranged) -> Result<&'static [&'static str]> {
        let Some(dialect) = self.dialect else {
            return Ok(&[]);
        };
        if module == dialect.package {
            return Ok(dialect.exports);
        }
        if let Some(names) = standard_exports(module) {
            return Ok(names);
        }
        let mut modules = vec![dialect.package];
        modules.extend(STANDARD_MODULES.map(|(name, _)| name));
        let usual_help = format!(
            "keep everything in this one file, which can import only {}",
            listed_names(&modules, "and")
        );
        let outermost = module.split('.').next().unwrap_or(module);
        let help = self.advice(outermost).unwrap_or(&usual_help);
        self.refuse(node, &format!("`{module}` cannot be imported"), help)
    }

    fn advice(&self, name: &str) -> Option<&'static str> {
        let mut advice = self.dialect?.import_advice.iter().chain(&ADVICE);
        let (_, advice) = advice.find(|(known, _)| *known == name)?;
        Some(advice)
    }

    fn define_import(&mut self, name: &str, node: &impl Ranged, definition: Definition) {
        let name = Name::from(name);
        self.imports.insert(name.clone(), definition.clone());
        let entry = (name, span_of(node), definition);
        self.mentions().defined.push(entry);
    }
}

fn imported(module: &str, name: &str) -> Definition {
    Definition::Import {
        module: module.into(),
        name: name.into(),
    }
}
