//! Finds or makes the instance for a call, and checks it again when it is out of date.

use std::collections::HashMap;

use super::Checker;
use super::body::Body;
use super::cells::InstanceId;
use super::describe::Subject;
use super::instances::{Instance, Key, Link, LinkKind, Origin, Phase, Summary};
use super::types::{Invocation, ShapeId, Type};
use crate::python::syntax::tree::{Mark, NodeId, Span};
use crate::python::typed;
use crate::python::unit::Role;

/// The longest chain of instances in which each was made for a call in the one before.
const DEEPEST_INSTANCE: usize = 400;

/// The most types that the arguments of one instance may be made of.
const LARGEST_KEY: usize = 2_000;

impl Checker<'_> {
    pub(super) fn add_instance(&mut self, key: Key, origin: Option<Origin>) -> InstanceId {
        let id = self.instances.len();
        self.instances.push(Instance {
            key: key.clone(),
            origin,
            depth: origin.map_or(0, |origin| self.instances[origin.caller].depth + 1),
            result: self.cells.new_cell(),
            returns_new: false,
            cells: HashMap::new(),
            shapes: HashMap::new(),
            is_being_checked: false,
            code: typed::Function::default(),
            summary: Summary::default(),
        });
        self.instance_ids.insert(key, id);
        self.cells.outdated.insert(id);
        id
    }

    /// The instance for a call at `node`. It is absent if the types keep growing from call to call.
    pub(super) fn instance_for(
        &mut self,
        invocation: &Invocation,
        phase: Phase,
        origin: Origin,
        node: NodeId,
    ) -> Option<InstanceId> {
        let syntax = self.function(invocation.function);
        let is_users = self.units[invocation.function.module].role == Role::User;
        let is_shared = !syntax.has_yield && (is_users || syntax.has(&Mark::Shared));
        let ancestors = self.ancestors_of_function(origin.caller, invocation, phase);
        if is_users && is_shared {
            self.merge_shapes_with_ancestor(invocation, &ancestors, origin.blame);
        }
        let invocation = self.normal_invocation(invocation);
        let mut ancestors = ancestors.into_iter().filter(|_| !syntax.has_yield);
        let same = ancestors
            .find(|&id| self.normal_invocation(&self.instances[id].key.invocation) == invocation);
        let key = Key {
            invocation,
            phase,
            site: (!is_shared).then_some((origin.caller, node)),
        };
        if let Some(id) = same.or_else(|| self.instance_ids.get(&key).copied()) {
            return Some(id);
        }
        let size: usize = key.invocation.types().map(Type::size).sum();
        let is_within_limits =
            size <= LARGEST_KEY && self.instances[origin.caller].depth < DEEPEST_INSTANCE;
        is_within_limits.then(|| self.add_instance(key, Some(origin)))
    }

    fn normal_invocation(&self, invocation: &Invocation) -> Invocation {
        invocation.with_shapes(&|shape| self.cells.root(shape))
    }

    /// The instances of the same function among those whose calls led to `caller`.
    fn ancestors_of_function(
        &self,
        caller: InstanceId,
        invocation: &Invocation,
        phase: Phase,
    ) -> Vec<InstanceId> {
        let chain =
            std::iter::successors(Some(caller), |&id| Some(self.instances[id].origin?.caller));
        let same_function = chain.filter(|&id| {
            let key = &self.instances[id].key;
            key.invocation.function == invocation.function && key.phase == phase
        });
        same_function.collect()
    }

    /// A function that calls itself with a new list, as in `total(cards[1:])`, would need one more
    /// instance for each call. So such a list takes the shape of the one that the function got.
    fn merge_shapes_with_ancestor(
        &mut self,
        invocation: &Invocation,
        ancestors: &[InstanceId],
        blame: Option<Span>,
    ) {
        for &ancestor in ancestors {
            let earlier = self.instances[ancestor].key.invocation.clone();
            let mut pairs = Vec::new();
            if earlier.types().count() == invocation.types().count()
                && earlier
                    .types()
                    .zip(invocation.types())
                    .all(|(old, new)| self.pair_shapes(old, new, &mut pairs))
            {
                for shapes in pairs {
                    self.merge_shapes(shapes, blame);
                }
                return;
            }
        }
    }

    /// Whether two types differ only in their shapes and their words. It lists the pairs of shapes.
    fn pair_shapes(&self, old: &Type, new: &Type, pairs: &mut Vec<[ShapeId; 2]>) -> bool {
        match (old, new) {
            (&Type::Object(old), &Type::Object(new)) => {
                pairs.push([old, new]);
                self.cells.shape(old).class == self.cells.shape(new).class
            }
            (Type::Function(old), Type::Function(new)) if old.function != new.function => false,
            _ => {
                let [old_parts, new_parts] = [old.parts(), new.parts()];
                std::mem::discriminant(old) == std::mem::discriminant(new)
                    && old_parts.len() == new_parts.len()
                    && old_parts
                        .into_iter()
                        .zip(new_parts)
                        .all(|(old, new)| self.pair_shapes(old, new, pairs))
            }
        }
    }

    fn merge_shapes(&mut self, shapes: [ShapeId; 2], blame: Option<Span>) {
        let cell = self.cells.new_cell();
        for shape in shapes {
            if let Err(clash) = self.cells.flow(cell, &Type::Object(shape), blame) {
                let error = self.clash_error(&clash, Subject::Expression, blame);
                self.fatal.get_or_insert(error);
            }
        }
    }

    /// Checks an instance until it is up to date. Returns whether there was anything to do.
    pub(super) fn bring_up_to_date(&mut self, id: InstanceId) -> bool {
        if self.instances[id].is_being_checked {
            return false;
        }
        let mut has_checked = false;
        self.instances[id].is_being_checked = true;
        while self.fatal.is_none() && self.cells.outdated.remove(&id) {
            Body::check(self, id);
            has_checked = true;
        }
        self.instances[id].is_being_checked = false;
        has_checked
    }

    /// Whether an instance, and all that it calls, has no error.
    pub(super) fn compiles(&self, id: InstanceId) -> bool {
        let in_use = self.reachable(&[id], Link::must_compile);
        in_use
            .iter()
            .all(|&id| self.instances[id].summary.faults.is_empty())
    }

    /// Whether `accepts` would now answer otherwise than it did in this instance.
    pub(super) fn has_wrong_guess(&self, id: InstanceId) -> bool {
        let mut links = self.instances[id].summary.links.iter();
        links.any(|link| matches!(link.kind, LinkKind::Guess(answer) if answer != self.compiles(link.callee)))
    }
}
