//! Reads and assigns variables, and gives the value of any other name.

use std::rc::Rc;

use super::Global;
use super::body::{Body, Checked, Dead};
use super::cells::ShapeClass;
use super::describe::Subject;
use super::frame::{FrameVariable, Storage};
use super::instances::{CellOwner, Effect};
use super::memory::{GLOBAL_REGIONS, Location};
use super::types::{Captured, ClassRef, Closure, FunctionRef, Invocation, Type, Value};
use crate::python::interface::Literal;
use crate::python::names::Binding;
use crate::python::syntax::standard_exports;
use crate::python::syntax::tree::{Definition, Name, TOP_LEVEL};
use crate::python::typed::{Local, Operand, Operands, Operation, Slot};
use crate::python::unit::Role;

// The later facts of a variable, counted from its first.
const IS_NOT_NONE: usize = 1;
const IS_NEW_OBJECT: usize = 2;
const FACTS_OF_A_VARIABLE: usize = 3;

impl Body<'_, '_> {
    /// Gives the frame its variables, from the slots of what it captured and of its arguments.
    pub fn set_up_variables(
        &mut self,
        invocation: &Invocation,
        mut slots: &[Operand],
    ) -> Checked<()> {
        let names = &self.unit().names;
        let scope = &names.scopes[self.frame.function.index];
        for (&variable, captured) in scope.captured.iter().zip(&invocation.captured) {
            let mut is_set = Operand::Whole(1);
            if captured.may_be_unset {
                is_set = Value::take(&Type::Truth, &mut slots).operand();
            }
            let value = Value::take(&captured.of, &mut slots);
            let storage = if names.variables[variable].is_shared {
                Storage::Shared(value)
            } else {
                Storage::Fixed(value)
            };
            self.add_variable(variable, storage, is_set);
        }
        let parameters = &self.syntax().parameters;
        for (position, &variable) in scope.variables.iter().enumerate() {
            let argument = match invocation.arguments.get(position) {
                Some(Some(of)) => Some(Value::take(of, &mut slots)),
                Some(None) => parameters[position]
                    .default
                    .as_ref()
                    .map(|default| self.expression(default))
                    .transpose()?,
                None => None,
            };
            self.set_up_own_variable(variable, argument)?;
        }
        Ok(())
    }

    fn set_up_own_variable(&mut self, variable: usize, argument: Option<Value>) -> Checked<()> {
        let about = &self.unit().names.variables[variable];
        let storage = match &argument {
            _ if about.owner == TOP_LEVEL => Storage::Global,
            _ if about.is_shared => Storage::Shared(self.new_shared_variable(variable)),
            Some(value) if about.assignments == 0 => {
                self.add_variable(variable, Storage::Fixed(value.clone()), Operand::Whole(1));
                return Ok(());
            }
            _ => Storage::Locals(self.own_cell(CellOwner::Variable(variable)), Value::none()),
        };
        let is_set = self.copy_of(Operand::Whole(0));
        self.add_variable(variable, storage, is_set);
        argument.map_or(Ok(()), |value| self.assign_variable(variable, value))
    }

    fn add_variable(&mut self, variable: usize, storage: Storage, is_set: Operand) {
        let fact = self.fact_count;
        self.fact_count += FACTS_OF_A_VARIABLE;
        let is_shared = matches!(storage, Storage::Shared(_));
        self.set_fact(fact, is_set == Operand::Whole(1) && !is_shared);
        self.frame.variables.insert(
            variable,
            FrameVariable {
                storage,
                is_set,
                fact,
            },
        );
    }

    fn new_shared_variable(&mut self, variable: usize) -> Value {
        let shape = self.shape_at(variable as u32, ShapeClass::Variable);
        let object = self.allocate_object(shape);
        self.mark_unset(&object, 0);
        object
    }

    /// Notes which variables the top level has surely set, now that it has ended.
    pub fn finish_top_level(&mut self) {
        for &variable in &self.unit().names.scopes[TOP_LEVEL].variables {
            let is_surely_set = self.knows(self.frame.variables[&variable].fact);
            let id = self.global_id(self.frame.function.module, variable);
            let global = &mut self.checker.globals[id];
            if std::mem::replace(&mut global.is_surely_set, is_surely_set) != is_surely_set {
                self.checker.cells.outdate_others(global.cell, self.id);
            }
        }
    }

    fn binding(&self, name: &Name) -> &Binding {
        &self.unit().names.scopes[self.frame.function.index].bindings[name]
    }

    /// The value of a name in the current function.
    pub fn name(&mut self, name: &Name) -> Checked<Value> {
        let binding = self.binding(name).clone();
        self.value_of_binding(self.frame.function.module, name, &binding)
    }

    fn value_of_binding(&mut self, module: usize, name: &str, binding: &Binding) -> Checked<Value> {
        match binding {
            Binding::Variable(variable)
                if self.checker.units[module].names.variables[*variable].owner == TOP_LEVEL =>
            {
                self.read_global(module, *variable)
            }
            Binding::Variable(variable) => self.read_variable(*variable),
            Binding::Defined(definition, _) => self.defined(module, name, definition),
            Binding::Builtin => self.library(name),
        }
    }

    fn defined(&mut self, module: usize, name: &str, definition: &Definition) -> Checked<Value> {
        match *definition {
            Definition::Function(index) => self.closure(FunctionRef { module, index }),
            Definition::Class(index) => Ok(Value::without_slots(Type::Class(ClassRef {
                module,
                index,
            }))),
            Definition::Module(ref name) => Ok(Value::without_slots(Type::Module(name.clone()))),
            Definition::Import {
                ref module,
                ref name,
            } => self.imported(module, name),
            Definition::Annotation => self.refuse(
                format!("`{name}` can be used only in an annotation"),
                "write the value itself",
            ),
        }
    }

    /// A function or a class of the library, or else the intrinsic of that name.
    pub fn library(&mut self, name: &str) -> Checked<Value> {
        let library = &self.checker.library;
        match library
            .get(name)
            .or_else(|| library.get(&*format!("{name}_")))
        {
            Some(&(module, definition)) => self.defined(module, name, definition),
            None => Ok(Value::without_slots(Type::Intrinsic(name.into()))),
        }
    }

    pub fn imported(&mut self, module: &str, name: &str) -> Checked<Value> {
        let dialect = self.checker.dialect;
        if module == dialect.package && dialect.declarations.contains(&name) {
            return self.refuse(
                format!("`{name}(...)` must be a line of its own, at the top level of the file"),
                "move it there; if it gives a value, write `NAME = ` before it and use that name \
                 here",
            );
        }
        if (module, name) == ("math", "inf") {
            return Ok(Value::new(Type::Float, Operand::float(f64::INFINITY)));
        }
        if module == "_intrinsics" || standard_exports(module).is_some() {
            return self.library(name);
        }
        self.top_level_name(module, name)
    }

    pub fn top_level_name(&mut self, module: &str, name: &str) -> Checked<Value> {
        match self.checker.find(module, name) {
            Some((module, binding)) => self.value_of_binding(module, name, binding),
            None => Err(self
                .error(format!("`{name}` is not defined in `{module}`"))
                .into()),
        }
    }

    /// A function as a value, with copies of the variables that it captures.
    pub fn closure(&mut self, function: FunctionRef) -> Checked<Value> {
        let mut captured = Vec::new();
        let mut slots = Operands::new();
        for &variable in &self.checker.units[function.module].names.scopes[function.index].captured
        {
            let own = self.frame.variables[&variable].clone();
            let mut may_be_unset = false;
            let value = if let Storage::Shared(object) = own.storage {
                object
            } else {
                may_be_unset = !self.knows(own.fact);
                slots.extend(may_be_unset.then(|| self.copy_of(own.is_set)));
                self.current_value(variable)
            };
            slots.extend(value.slots);
            captured.push(Captured {
                of: value.of,
                may_be_unset,
            });
        }
        let closure = Closure {
            function,
            captured,
            receiver: None,
        };
        Ok(Value {
            of: Type::Function(Rc::new(closure)),
            slots,
        })
    }

    /// The value of a variable that is not in memory, whether or not it is set.
    fn current_value(&mut self, variable: usize) -> Value {
        let own = self.frame.variables[&variable].clone();
        let value = match own.storage {
            Storage::Fixed(value) => value,
            _ => {
                let mut value = self.locals_of(variable);
                value.slots = value.slots.iter().map(|&slot| self.copy_of(slot)).collect();
                self.new_if(self.knows(own.fact + IS_NEW_OBJECT), value)
            }
        };
        if self.knows(own.fact + IS_NOT_NONE) {
            value.payload()
        } else {
            value
        }
    }

    /// The locals of a variable, as a value of its cell's type.
    fn locals_of(&mut self, variable: usize) -> Value {
        let Storage::Locals(cell, value) = self.frame.variables[&variable].storage.clone() else {
            unreachable!("the variable is kept in locals");
        };
        let of = self.observe(cell);
        if of == value.of {
            return value;
        }
        // If the type has changed since the last use, this instance will be checked again anyway.
        let slots = self
            .new_locals(&of)
            .into_iter()
            .map(Operand::Local)
            .collect();
        let value = Value { of, slots };
        let own = self
            .frame
            .variables
            .get_mut(&variable)
            .expect("it was just read");
        own.storage = Storage::Locals(cell, value.clone());
        value
    }

    fn read_variable(&mut self, variable: usize) -> Checked<Value> {
        let own = self.frame.variables[&variable].clone();
        let message = unset_message(&self.unit().names.variables[variable].name);
        if let Storage::Shared(object) = &own.storage {
            let location = self.field_location(object, 0);
            return self.load_if_set(&location, &message);
        }
        if !self.knows(own.fact) {
            self.require(own.is_set, &message);
        }
        let value = self.current_value(variable);
        if value.of == Type::Never {
            Err(Dead::End)
        } else {
            Ok(value)
        }
    }

    pub fn assign_name(&mut self, name: &Name, value: Value) -> Checked<()> {
        let &Binding::Variable(variable) = self.binding(name) else {
            unreachable!("a name that is assigned is a variable");
        };
        let is_discarded = **name == *"_" && !self.unit().names.variables[variable].is_read;
        if is_discarded {
            Ok(())
        } else {
            self.assign_variable(variable, value)
        }
    }

    fn assign_variable(&mut self, variable: usize, value: Value) -> Checked<()> {
        let about = &self.unit().names.variables[variable];
        let subject = if self.is_users() && !about.name.contains(' ') {
            Subject::Variable(&about.name)
        } else {
            Subject::Expression
        };
        let own = self.frame.variables.get(&variable).cloned();
        if let Some(own) = &own {
            self.set_fact(own.fact, true);
        }
        match own.as_ref().map(|own| (&own.storage, own.is_set, own.fact)) {
            Some((Storage::Shared(object), ..)) => self.store_field(object, 0, value, subject),
            Some((&Storage::Locals(cell, _), is_set, fact)) => {
                self.flow(cell, &value.of, subject, self.frame.at.blame)?;
                self.set_fact(fact + IS_NOT_NONE, !value.of.may_be_none());
                self.set_fact(fact + IS_NEW_OBJECT, self.is_new(&value));
                let mut target = self.locals_of(variable);
                let mut value = self.convert(value, &target.of)?;
                target.slots.push(is_set);
                value.slots.push(Operand::Whole(1));
                let locals: Vec<Local> = target.slots.iter().filter_map(Operand::local).collect();
                self.copy_into(&locals, &value.slots);
                Ok(())
            }
            _ => self.assign_global(variable, value, subject),
        }
    }

    /// The first fact of the variable with this name, if the function has one.
    fn first_fact(&self, name: &Name) -> Option<usize> {
        let scope = &self.unit().names.scopes[self.frame.function.index];
        match scope.bindings.get(name)? {
            Binding::Variable(variable) => Some(self.frame.variables.get(variable)?.fact),
            _ => None,
        }
    }

    /// Notes that a name is not `None`. That is used only for a variable which no call can change.
    pub fn note_not_none(&mut self, name: &Name) {
        if let Some(fact) = self.first_fact(name) {
            self.set_fact(fact + IS_NOT_NONE, true);
        }
    }

    /// Forgets what is known of a name's value.
    pub fn forget_value(&mut self, name: &Name) {
        if let Some(fact) = self.first_fact(name) {
            self.set_fact(fact + IS_NOT_NONE, false);
            self.set_fact(fact + IS_NEW_OBJECT, false);
        }
    }

    fn global_id(&mut self, module: usize, variable: usize) -> usize {
        let checker = &mut *self.checker;
        *checker
            .global_ids
            .entry((module, variable))
            .or_insert_with(|| {
                let cell = checker.cells.new_cell();
                checker.globals.push(Global {
                    cell,
                    is_surely_set: false,
                });
                checker.globals.len() - 1
            })
    }

    /// Where a top-level variable is. Its flag is left out if it is surely set by now.
    fn global_location(&mut self, module: usize, variable: usize) -> Location {
        let id = self.global_id(module, variable);
        let Global {
            cell,
            is_surely_set,
        } = self.checker.globals[id];
        let has_ended = self
            .phase()
            .top_level
            .is_none_or(|running| running > module);
        Location {
            address: self.compute(Operation::GlobalAddress(id), &[], Slot::Whole),
            slot: 1,
            region: GLOBAL_REGIONS + id as u32,
            of: self.observe(cell),
            has_flag: !(has_ended && is_surely_set),
        }
    }

    fn read_global(&mut self, module: usize, variable: usize) -> Checked<Value> {
        let unit = self.checker.units[module];
        let about = &unit.names.variables[variable];
        let mut literals = unit.tree.literals.iter().filter(|_| about.assignments == 1);
        let constant = literals
            .find(|(name, _)| *name == about.name)
            .map(|(_, literal)| literal);
        let constant =
            constant.filter(|literal| matches!(literal, Literal::Whole(_) | Literal::Float(_)));
        let message = unset_message(&about.name);
        if let Some(constant) = constant {
            if unit.role == Role::User {
                let location = self.global_location(module, variable);
                self.require_set(&location, &message);
            }
            // As a copy it is no constant to the checker, so the code that it turns off is checked.
            let value = self.literal(constant)?;
            return Ok(Value::new(value.of.clone(), self.copy_of(value.operand())));
        }
        let location = self.global_location(module, variable);
        self.load_if_set(&location, &message)
    }

    fn assign_global(
        &mut self,
        variable: usize,
        value: Value,
        subject: Subject<'_>,
    ) -> Checked<()> {
        let module = self.frame.function.module;
        let id = self.global_id(module, variable);
        self.flow(
            self.checker.globals[id].cell,
            &value.of,
            subject,
            self.frame.at.blame,
        )?;
        if value.of.contains(Type::is_code) {
            return Err(self
                .checker
                .storing_error(&value.of, self.frame.at.blame)
                .into());
        }
        let name = self.unit().names.variables[variable].name.clone();
        self.add_effect(Effect::ChangesGlobal(name));
        let location = self.global_location(module, variable);
        self.summary.stores_address_in_global |= location.of.contains(Type::is_object);
        self.store(&location, value)
    }
}

fn unset_message(name: &str) -> String {
    if name.contains(' ') {
        return "this is used before the line that defines it has run".into();
    }
    format!("`{name}` has no value yet\nhelp: give it one on every way that leads here")
}
