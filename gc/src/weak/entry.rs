//! A weak cell with the types of its key and value.

use crate::{
    heap::{Mode, Mutator},
    object::{Gc, Object, PointerMap, Rebind, Role, Trace, Tracer, WeakCell, WeakSlot, WeakTable},
    platform::Address,
    sizing::OutOfMemory,
    tracing::enable_weak_cells,
};
use std::{cell::UnsafeCell, marker::PhantomData};

/// An object that refers weakly to a `K`, and may hold a `V`.
#[repr(C)]
pub(crate) struct Entry<'gc, K: ?Sized, V> {
    pub(crate) cell: WeakCell,
    /// Where the key once was. Only its length or vtable is still good.
    original: *const K,
    pointers: PhantomData<(Gc<'gc, K>, Gc<'gc, V>)>,
}

impl<'gc, K: ?Sized, V> Entry<'gc, K, V> {
    pub(crate) fn new<M: Mode>(
        mc: &'gc Mutator<M>,
        role: Role,
        key: Gc<'gc, K>,
        value: Option<Gc<'gc, V>>,
        table: Option<Gc<'gc, TableObject>>,
        hash: u64,
    ) -> Result<Gc<'gc, Self>, OutOfMemory> {
        mc.home().require("make a weak reference in a heap");
        enable_weak_cells();
        // SAFETY: a `TableObject` is transparent, and a table files the entry that it asks for.
        let cell = unsafe { WeakCell::new(role, Gc::object(key), value.map(Gc::object), table.map(Gc::object), hash) };
        // SAFETY: an entry holds only pointers to objects that were admitted, and is used by the weak cell's rule.
        unsafe { mc.try_alloc_unchecked(Self { cell, original: Gc::as_ptr(key), pointers: PhantomData }) }
    }

    /// # Safety
    /// `slot` belongs to a table of such entries.
    #[inline]
    pub(super) unsafe fn in_slot(slot: &WeakSlot) -> Option<Gc<'gc, Self>> {
        // SAFETY: the collector keeps the slot on its entry, which by the contract has this type.
        slot.entry().map(|entry| unsafe { Gc::from_ptr(entry.address().as_ptr()) })
    }

    /// The key, for a program that may not have it already: the read barrier.
    #[inline]
    pub(crate) fn visible_key<M: Mode>(&self, mc: &Mutator<M>) -> Option<Gc<'gc, K>> {
        if self.is_hidden(mc) { None } else { self.key() }
    }

    /// Whether a marking in slices has found the key unreachable, and has yet to clear or keep the entry.
    #[inline]
    pub(crate) fn is_hidden<M: Mode>(&self, mc: &Mutator<M>) -> bool {
        #[cold]
        #[inline(never)]
        fn ask<M: Mode>(cell: &WeakCell, mc: &Mutator<M>) -> bool {
            // SAFETY: the cell starts an entry, which is a whole object.
            mc.require_own(unsafe { Object::at(Address::of(cell)) });
            mc.verdict().hides(cell)
        }
        self.cell.is_listed() && ask(&self.cell, mc)
    }

    /// The key, unless the entry is cleared.
    #[inline]
    pub(crate) fn key(&self) -> Option<Gc<'gc, K>> {
        // SAFETY: the collector keeps the cell on the key or clears it, and `original` pointed to that object.
        self.cell.key().map(|key| unsafe { Gc::moved_to(Gc::from_ptr(self.original.cast_mut()), key) })
    }

    #[inline]
    pub(crate) fn value(&self) -> Option<Gc<'gc, V>> {
        // SAFETY: the collector keeps the cell on the value or clears it, and the value is a `V`.
        self.cell.value().map(|value| unsafe { Gc::from_ptr(value.address().as_ptr()) })
    }
}

// SAFETY: the weak cell has all the pointers. They only ever change to null, which needs no barrier.
unsafe impl<K: ?Sized, V> Trace for Entry<'_, K, V> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    fn trace(&mut self, tracer: &mut Tracer) {
        // SAFETY: the cell is an entry's first field, and `new` makes every entry a whole object.
        unsafe { self.cell.trace(tracer) };
    }
}

// SAFETY: the lifetimes of both pointers change, and those in their targets.
unsafe impl<'new, K: ?Sized + Rebind<'new>, V: Rebind<'new, Output: Sized>> Rebind<'new> for Entry<'_, K, V> {
    type Output = Entry<'new, K::Output, V::Output>;
}

/// An object that holds a [`WeakTable`].
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct TableObject(pub(super) UnsafeCell<WeakTable>);

// SAFETY: the table has all the pointers, and its owner runs the barrier before it stores one.
unsafe impl Trace for TableObject {
    const POINTERS: PointerMap = PointerMap::TRACED;

    fn trace(&mut self, tracer: &mut Tracer) {
        // SAFETY: the type is transparent, and is only ever a whole object.
        unsafe { self.0.get_mut().trace(tracer) };
    }

    fn owned_bytes(&self) -> usize {
        // SAFETY: an object is measured before it is shared, or while the world is stopped.
        unsafe { &*self.0.get() }.owned_bytes()
    }
}
