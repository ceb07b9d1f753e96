//! Checks `value.name`: fields, properties, methods, members of enums, and names in modules.

use std::rc::Rc;

use super::Checker;
use super::arguments::Arguments;
use super::body::{Body, Checked};
use super::cells::ShapeClass;
use super::describe::Subject;
use super::memory::shape_of;
use super::types::{ClassRef, Closure, FunctionRef, Type, Value};
use crate::error::Error;
use crate::python::names::Binding;
use crate::python::syntax::standard_exports;
use crate::python::syntax::tree::{ClassKind, Definition, Field, Mark, Name, TOP_LEVEL};
use crate::python::typed::Operand;
use crate::python::unit::Role;
use crate::text::listed_names;

impl<'a> Checker<'a> {
    /// A class, and then the classes whose fields and methods it takes over.
    fn lineage(&self, class: ClassRef) -> impl Iterator<Item = ClassRef> {
        std::iter::successors(Some(class), |&class| {
            let ClassKind::Plain { base: Some(base) } = &self.class(class).kind else {
                return None;
            };
            match self.units[class.module].names.scopes[TOP_LEVEL]
                .bindings
                .get(base)?
            {
                &Binding::Defined(Definition::Class(index), _) => Some(ClassRef { index, ..class }),
                _ => self.library_class(base),
            }
        })
    }

    pub(super) fn fields_of(&self, class: ClassRef) -> Vec<&'a Field> {
        let mut fields: Vec<&Field> = Vec::new();
        for class in Vec::from_iter(self.lineage(class)).into_iter().rev() {
            for field in &self.class(class).fields {
                if fields.iter().all(|known| known.name != field.name) {
                    fields.push(field);
                }
            }
        }
        fields
    }

    pub(super) fn methods_of(
        &self,
        class: ClassRef,
    ) -> impl Iterator<Item = (&'a Name, FunctionRef)> {
        self.lineage(class).flat_map(|class| {
            let methods = self.class(class).methods.iter();
            methods.map(move |(name, index)| {
                (
                    name,
                    FunctionRef {
                        module: class.module,
                        index: *index,
                    },
                )
            })
        })
    }

    fn method(&self, class: ClassRef, name: &str) -> Option<FunctionRef> {
        let (_, method) = self.methods_of(class).find(|(own, _)| ***own == *name)?;
        Some(method)
    }

    /// The library's names for built-in things end with an underscore, which users do not see.
    pub(super) fn public_name(&self, module: usize, name: &'a str) -> &'a str {
        match self.units[module].role {
            Role::Library if !name.starts_with('_') => name.trim_end_matches('_'),
            _ => name,
        }
    }

    fn library_class(&self, name: &str) -> Option<ClassRef> {
        match self.library.get(name)? {
            &(module, &Definition::Class(index)) => Some(ClassRef { module, index }),
            _ => None,
        }
    }

    /// The class that has the methods of a value of this type.
    pub(super) fn class_of(&self, of: &Type) -> Option<ClassRef> {
        match *of {
            Type::Object(shape) => match self.cells.shape(shape).class {
                ShapeClass::Class(class) => Some(class),
                _ => None,
            },
            Type::Member { class, .. } => Some(class),
            Type::Record(_) => Some(self.cells.tuple_class),
            Type::Word(_) => self.library_class("Word"),
            Type::Class(class) if matches!(self.class(class).kind, ClassKind::Enum { .. }) => {
                self.library_class("EnumClass")
            }
            _ => None,
        }
    }
}

impl Body<'_, '_> {
    pub fn class_of(&self, of: &Type) -> Option<ClassRef> {
        self.checker.class_of(of)
    }

    pub fn find_method(&self, of: &Type, name: &str) -> Option<FunctionRef> {
        self.checker.method(self.class_of(of)?, name)
    }

    pub fn bound_method(&mut self, object: Value, name: &str) -> Checked<Value> {
        let (Some(class), Some(function)) = (
            self.class_of(&object.of),
            self.find_method(&object.of, name),
        ) else {
            return Err(self
                .error(format!(
                    "this does not work on {}",
                    self.describe(&object.of)
                ))
                .into());
        };
        let syntax = self.checker.function(function);
        if syntax.has(&Mark::StaticMethod) {
            return self.closure(function);
        }
        if syntax.has(&Mark::Changes) {
            // The method may be handed to the library, and be called only there.
            self.note_change(&object);
        }
        let receiver = if syntax.has(&Mark::ClassMethod) {
            Value::without_slots(Type::Class(class))
        } else {
            self.as_sequence(object)?
        };
        let closure = Closure {
            function,
            captured: Vec::new(),
            receiver: Some(receiver.of),
        };
        Ok(Value {
            of: Type::Function(Rc::new(closure)),
            slots: receiver.slots,
        })
    }

    /// The insides of our own classes are not checked as a user's code is, so they are hidden from
    /// it.
    fn may_see_inside(&self, class: ClassRef) -> bool {
        !self.is_users() || class.module == self.checker.user()
    }

    fn field_position(&self, of: &Type, name: &str) -> Option<usize> {
        let class = self
            .class_of(of)
            .filter(|&class| of.is_object() && self.may_see_inside(class))?;
        self.checker
            .fields_of(class)
            .iter()
            .position(|field| *field.name == *name)
    }

    pub fn attribute(&mut self, object: Value, name: &str) -> Checked<Value> {
        let object = self.present(object, &format!("so it has no `{name}`"))?;
        if let Some(field) = self.field_position(&object.of, name) {
            let location = self.field_location(&object, field);
            return self.load_if_set(&location, &format!("the field `{name}` has no value yet"));
        }
        match (&object.of, name) {
            (Type::Module(module), _) => return self.module_attribute(module, name),
            (&Type::Class(class), _)
                if self.is_users() || self.find_method(&object.of, name).is_none() =>
            {
                return self.class_attribute(class, name);
            }
            (Type::Keywords(keywords), _)
                if let Some(position) = keywords.iter().position(|(own, _)| **own == *name) =>
            {
                return Ok(object.items().swap_remove(position));
            }
            (&Type::Member { class, .. }, "name") => {
                return self.member_name(class, object.operand());
            }
            (&Type::Member { class, .. }, "value") => {
                return self.member_value(class, object.operand());
            }
            _ => {}
        }
        let Some(class) = self.class_of(&object.of) else {
            return Err(self.no_attribute(&object.of, None, name).into());
        };
        let is_visible = self.may_see_inside(class) || !name.starts_with('_');
        let Some(function) = self.checker.method(class, name).filter(|_| is_visible) else {
            return match self.shared_attribute(class, name) {
                Some(value) => value,
                None => Err(self.no_attribute(&object.of, Some(class), name).into()),
            };
        };
        let method = self.bound_method(object, name)?;
        if self.checker.function(function).has(&Mark::Property) {
            return self.call(method, Arguments::default());
        }
        Ok(method)
    }

    fn module_attribute(&mut self, module: &str, name: &str) -> Checked<Value> {
        let dialect = self.checker.dialect;
        let exports = standard_exports(module).unwrap_or(dialect.exports);
        if self.is_users() && !exports.contains(&name) {
            let help = format!("`{module}` offers {}", listed_names(exports, "and"));
            return self.refuse(format!("`{name}` of `{module}` is not available"), help);
        }
        self.imported(module, name)
    }

    fn class_attribute(&mut self, class: ClassRef, name: &str) -> Checked<Value> {
        if let Some(value) = self.shared_attribute(class, name) {
            return value;
        }
        if let Some(function) = self.checker.method(class, name) {
            let syntax = self.checker.function(function);
            if syntax.has(&Mark::ClassMethod) {
                let receiver = Some(Type::Class(class));
                let closure = Closure {
                    function,
                    captured: Vec::new(),
                    receiver,
                };
                return Ok(Value::without_slots(Type::Function(Rc::new(closure))));
            }
            if syntax.has(&Mark::StaticMethod)
                || self.may_see_inside(class) && !syntax.has(&Mark::Property)
            {
                return self.closure(function);
            }
        }
        let class_name = self
            .checker
            .public_name(class.module, &self.checker.class(class).name);
        let error = self.error(format!("the class `{class_name}` itself has no `{name}`"));
        let members = self.members(class).iter().map(|(member, _)| member);
        Err(error
            .help("use it on an object of the class")
            .suggest(name, members)
            .into())
    }

    /// A member of an enum, or an attribute that all objects of a class share, if there is one.
    fn shared_attribute(&mut self, class: ClassRef, name: &str) -> Option<Checked<Value>> {
        let syntax = self.checker.class(class);
        if let ClassKind::Enum {
            members, aliases, ..
        } = &syntax.kind
        {
            let names = members.iter().map(|(member, _)| member).zip(0..);
            let mut names = names.chain(aliases.iter().map(|(alias, position)| (alias, *position)));
            let (_, position) = names.find(|(own, _)| ***own == *name)?;
            return Some(Ok(Value::new(
                self.member_type(class),
                Operand::Whole(position as i64),
            )));
        }
        let (_, variable) = syntax.attributes.iter().find(|(own, _)| **own == *name)?;
        Some(self.top_level_name(&self.checker.units[class.module].name, variable))
    }

    fn no_attribute(&self, of: &Type, class: Option<ClassRef>, name: &str) -> Error {
        let error = self.error(format!("{} has no `{name}`", self.describe(of)));
        if let Type::Word(_) = of {
            return error.help(
                "a word has `count`, `index`, `startswith` and `endswith`; to put values into \
                 text, write an f-string inside `print`",
            );
        }
        let Some(class) = class else {
            return error.help(if of.is_number() {
                "work it out with operators, or with functions such as `abs`, `round` and `int`"
            } else {
                "only objects, containers, words and an enum's members have fields or methods"
            });
        };
        let mut known: Vec<&str> = self
            .checker
            .methods_of(class)
            .map(|(name, _)| &**name)
            .collect();
        known.extend(
            self.checker
                .fields_of(class)
                .iter()
                .map(|field| &*field.name),
        );
        known.retain(|name| {
            !name.starts_with("__") && (self.may_see_inside(class) || !name.starts_with('_'))
        });
        if let Type::Member { .. } = of {
            known.extend(["name", "value"]);
        }
        known.sort_unstable();
        known.dedup();
        let help = match known[..] {
            [] => "it has no fields or methods".into(),
            _ => format!("it has {}", listed_names(&known, "and")),
        };
        error.help(help).suggest_if_near(name, known)
    }

    pub fn set_attribute(&mut self, object: Value, name: &str, value: Value) -> Checked<()> {
        let object = self.present(object, &format!("so it has no `{name}`"))?;
        let options = self.data_options(&object.of);
        let described = self.describe(&object.of);
        let (Some(class), Some(field)) = (
            self.class_of(&object.of),
            self.field_position(&object.of, name),
        ) else {
            let Some(class) = self.class_of(&object.of).filter(|_| options.is_some()) else {
                return self.refuse(
                    format!("`{name}` of {described} cannot be set"),
                    "keep the value in a variable or a dict",
                );
            };
            let error = self.error(format!("{described} has no field `{name}`"));
            let help = format!(
                "list it in the class, with its type and its first value, as in `{name}: int = 0` \
                 or `{name}: list[int] = field(default_factory=list)`"
            );
            let fields = self
                .checker
                .class(class)
                .fields
                .iter()
                .map(|field| &field.name);
            return Err(error.help(help).suggest_if_near(name, fields).into());
        };
        if options.is_some_and(|options| options.is_frozen) {
            let help = format!(
                "make a changed copy by `dataclasses.replace(old, {name}=...)`, or drop \
                 `frozen=True`"
            );
            return self.refuse(
                format!("{described} is frozen, so `{name}` cannot be changed"),
                help,
            );
        }
        if options.is_none() && value.of.is_code() && value.slots.is_empty() {
            return self.keep_function(&object, field, &value.of);
        }
        self.store_field(&object, field, value, Subject::Field(class, field))
    }

    /// Our own classes may keep a function that captures nothing, as a `defaultdict` does.
    fn keep_function(&mut self, object: &Value, field: usize, of: &Type) -> Checked<()> {
        let cell = self.checker.cells.fields(shape_of(object))[field];
        let blame = self.frame.at.blame;
        match self.checker.cells.flow(cell, of, blame) {
            Ok(()) => Ok(()),
            Err(clash) => {
                self.give_up(self.checker.clash_error(&clash, Subject::Expression, blame))
            }
        }
    }
}
