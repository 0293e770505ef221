//! A map's keys and values, in the order of their insertion. A removed entry leaves a gap.
//!
//! Unlike a `GcVec`, a map must lend its elements, to `Eq` and `Clone`. Those are the program's code, and can reach the
//! map. So the buffer is behind a lock: it is lent under a shared borrow, and written under a unique one.

use crate::{
    cell::GcCell,
    container::buffer::Buffer,
    object::{Gc, PointerMap, Trace, Tracer},
};
use std::{
    cell::{RefCell, RefMut},
    mem::offset_of,
};

pub(super) type EntryBuffer<K, V> = Buffer<Option<(K, V)>>;

pub(super) struct Entries<'gc, K, V> {
    buffer: GcCell<Option<Gc<'gc, EntryBuffer<K, V>>>>,
    lock: RefCell<()>,
}

// SAFETY: the cell has the only pointer. The buffer is an object that is scanned by its own descriptor.
unsafe impl<K, V> Trace for Entries<'_, K, V> {
    const POINTERS: PointerMap =
        PointerMap::NONE.with_field(offset_of!(Self, buffer), GcCell::<Option<Gc<'_, ()>>>::POINTERS);

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.buffer.trace(tracer);
    }
}

/// The right to change a map.
pub(super) struct Writer<'a, 'gc, K, V> {
    entries: &'a Entries<'gc, K, V>,
    _lock: RefMut<'a, ()>,
}

impl<K, V> Entries<'_, K, V> {
    pub(super) const fn new() -> Self {
        Self { buffer: GcCell::new(None), lock: RefCell::new(()) }
    }
}

impl<'gc, K: Trace, V: Trace> Entries<'gc, K, V> {
    /// Calls `read` on the entry at `position`, if there is one.
    #[inline(always)]
    pub(super) fn lend<R>(&self, position: usize, read: impl FnOnce(&K, &V) -> R) -> Option<R> {
        let filled = self.buffer.get()?.filled();
        let _lock = self.lock.borrow();
        // SAFETY: the buffer is written only through a `Writer`, and the lock rules one out until `read` is done.
        let (key, value) = unsafe { &*filled }.get(position)?.as_ref()?;
        Some(read(key, value))
    }

    #[inline]
    #[track_caller]
    pub(super) fn write(&self) -> Writer<'_, 'gc, K, V> {
        match self.lock.try_borrow_mut() {
            Ok(_lock) => Writer { entries: self, _lock },
            Err(_) => changed_while_lent(),
        }
    }
}

#[cfg(feature = "serde")]
impl<K: Trace, V: Trace> Entries<'_, K, V> {
    pub(super) fn filled(&self) -> *mut [Option<(K, V)>] {
        self.buffer.get().map_or(&mut [], |buffer| buffer.filled())
    }

    pub(super) fn lend_all<R>(&self, read: impl FnOnce(&[Option<(K, V)>]) -> R) -> R {
        let _lock = self.lock.borrow();
        // SAFETY: as in `lend`.
        read(unsafe { &*self.filled() })
    }
}

impl<'gc, K: Trace, V: Trace> Writer<'_, 'gc, K, V> {
    #[inline]
    pub(super) fn buffer(&self) -> &EntryBuffer<K, V> {
        Gc::as_ref(self.entries.buffer.get().expect("a map with an index has entries"))
    }

    /// Returns the old buffer, which nothing will borrow again. The caller must not keep the new one.
    pub(super) fn replace_buffer(&self, new: Option<Gc<'gc, EntryBuffer<K, V>>>) -> Option<Gc<'gc, EntryBuffer<K, V>>> {
        self.entries.buffer.replace(new)
    }
}

#[cold]
#[track_caller]
fn changed_while_lent() -> ! {
    panic!(
        "a GcMap cannot be changed by code that borrows one of its entries, such as a key's `Eq` or a value's `Clone`"
    )
}
