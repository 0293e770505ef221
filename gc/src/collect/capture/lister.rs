//! One value's references, with the names of their fields. It always calls `trace`, as a bitmap has no names.

use crate::{
    mutator::RootRef,
    object::{Object, Role, Tracer, Visitor, WeakRef},
    platform::Address,
};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strength {
    Strong,
    Weak,
    /// Strong if this key is alive.
    While(Object),
    /// Strong if nothing else reaches the target, which a collection then revives.
    Reviving,
}

#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub(super) target: Object,
    pub(super) field: &'static str,
    pub(super) strength: Strength,
}

#[derive(Default)]
pub(super) struct Lister {
    listed: Vec<Listed>,
    /// The outermost field that is being traced.
    field: &'static str,
    saw_cell: bool,
}

/// With no cell covered, every one is reported.
const NONE_COVERED: Range<Address> = Address(0)..Address(0);

impl Lister {
    pub(super) fn listed(&self) -> &[Listed] {
        &self.listed
    }

    pub(super) fn list_root(&mut self, root: &RootRef<'_>) -> &[Listed] {
        self.list(|tracer| root.trace(tracer));
        &self.listed
    }

    /// Returns whether the object is mutable.
    ///
    /// # Safety
    /// The world is stopped, and the object is alive.
    pub(super) unsafe fn list_object(&mut self, object: Object) -> bool {
        // SAFETY: with the world stopped, nothing else is using the object.
        self.list(|tracer| unsafe { object.trace(tracer) });
        self.saw_cell
            || object.info().elements.is_some_and(|elements| elements.is_counted && !elements.pointers.is_none())
    }

    fn list(&mut self, trace: impl FnOnce(&mut Tracer)) {
        self.listed.clear();
        self.saw_cell = false;
        Tracer::naming(self, NONE_COVERED, trace);
    }

    fn push(&mut self, target: Option<Object>, field: &'static str, strength: Strength) {
        self.listed.extend(target.map(|target| Listed { target, field, strength }));
    }
}

// SAFETY: it returns each target as it is.
unsafe impl Visitor for Lister {
    fn visit(&mut self, target: Object) -> Object {
        self.push(Some(target), self.field, Strength::Strong);
        target
    }

    fn visit_outside_cell(&mut self, _: Range<Address>) {
        self.saw_cell = true;
    }

    fn visit_weak(&mut self, cell: WeakRef<'_>) {
        let strength = match cell.role {
            _ if cell.is_strong() => Strength::Strong,
            Role::Weak | Role::Toggle | Role::Ephemeron => Strength::Weak,
            Role::Finalizer | Role::Bridge => Strength::Reviving,
        };
        self.push(cell.key(), "", strength);
        if let Some(key) = cell.key().filter(|_| cell.role == Role::Ephemeron) {
            self.push(cell.value(), "", Strength::While(key));
        }
    }

    fn set_field(&mut self, field: &'static str) {
        self.field = field;
    }
}
