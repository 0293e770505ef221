//! The one kind of weak reference that the collector knows. Every weak structure is built of these.

use super::{Object, Tracer, Visitor, WeakSlot};
use crate::{config::tunables::DISCOVERED_CHAINS, platform::Address};
use std::{
    cell::Cell,
    iter,
    ops::Deref,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// What happens to a weak cell whose key nothing else reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is cleared, before anything is revived for finalization.
    Weak,
    /// Like `Weak`, unless its owner has made it strong.
    Toggle,
    /// It is cleared, after finalization. It keeps its value only while its key is reached.
    Ephemeron,
    /// Its key is revived, and it becomes strong. It always keeps its value.
    Finalizer,
    /// Its key is revived, and reported with its strongly connected component.
    Bridge,
}

/// A reference to a `key` that does not keep it.
///
/// Only the collector, or the holder of the lock of the table that it is in, changes it.
pub(crate) struct WeakCell {
    /// `None` once it is cleared.
    key: Cell<Option<Object>>,
    value: Cell<Option<Object>>,
    /// An object that holds the [`WeakTable`](super::WeakTable) that it is in.
    table: Cell<Option<Object>>,
    /// In a [`DiscoveredList`], the next cell of its chain, or this one if it is the last.
    discovered: Cell<Option<Object>>,
    /// Where its table files it. For a `Weak`, which is in none, the id of its key.
    pub(crate) hash: u64,
    /// For a bridge's cell, one more than the component that the last major collection put it in, or zero.
    pub(crate) component: Cell<u32>,
    pub(crate) role: Role,
    /// Makes it keep its key after all.
    is_strong: AtomicBool,
    /// Has it cleared whatever becomes of its key, as the program has been told that it is.
    is_condemned: AtomicBool,
}

// SAFETY: no two threads change a cell at once, and none reads one that another is changing. See the type.
unsafe impl Sync for WeakCell {}

impl WeakCell {
    /// # Safety
    /// `table` is an object whose payload is a [`WeakTable`](super::WeakTable), in which the cell is filed
    /// before the next collection.
    pub(crate) unsafe fn new(role: Role, key: Object, value: Option<Object>, table: Option<Object>, hash: u64) -> Self {
        let [key, value, table, discovered] = [Some(key), value, table, None].map(Cell::new);
        let (component, is_strong, is_condemned) = Default::default();
        Self { key, value, table, discovered, hash, component, role, is_strong, is_condemned }
    }

    #[inline]
    pub(crate) fn key(&self) -> Option<Object> {
        self.key.get()
    }

    #[inline]
    pub(crate) fn value(&self) -> Option<Object> {
        self.value.get()
    }

    pub(crate) fn table(&self) -> Option<Object> {
        self.table.get()
    }

    pub(crate) fn is_strong(&self) -> bool {
        self.is_strong.load(Relaxed)
    }

    /// An old cell stays remembered while its key is young, weak or not. So this needs the barrier only for a
    /// finalizer that [is listed](Self::is_listed), whose key the next minor collection must shade.
    pub(crate) fn set_strong(&self, is_strong: bool) {
        self.is_strong.store(is_strong, Relaxed);
    }

    /// Whether a pass has yet to decide about it. Between pauses, that is a marking in slices.
    #[inline]
    pub(crate) fn is_listed(&self) -> bool {
        self.discovered.get().is_some()
    }

    #[inline]
    pub(crate) fn is_condemned(&self) -> bool {
        self.is_condemned.load(Relaxed)
    }

    pub(crate) fn condemn(&self) {
        self.is_condemned.store(true, Relaxed);
    }

    /// What it keeps whatever becomes of its key.
    pub(crate) fn strong_targets(&self) -> impl Iterator<Item = Object> + use<> {
        self.table.get().into_iter().chain(self.value.get().filter(|_| self.role == Role::Finalizer))
    }

    /// A cell in a table is cleared by [`WeakTable::remove`](super::WeakTable::remove).
    pub(crate) fn clear(&self) {
        self.key.set(None);
        self.value.set(None);
    }

    /// # Safety
    /// The cell starts the payload of an object.
    pub(crate) unsafe fn trace(&mut self, tracer: &mut Tracer) {
        let visitor = tracer.visitor();
        self.table.set(self.table.get().map(|table| visitor.visit(table)));
        if self.role == Role::Finalizer {
            self.value.set(self.value.get().map(|value| visitor.visit(value)));
        }
        if self.key.get().is_some() {
            visitor.visit_weak(WeakRef(self));
        }
    }
}

/// A weak cell that a pass has come to. It starts the payload of an object, its holder.
#[derive(Clone, Copy)]
pub(crate) struct WeakRef<'a>(&'a WeakCell);

impl Deref for WeakRef<'_> {
    type Target = WeakCell;

    fn deref(&self) -> &WeakCell {
        self.0
    }
}

impl WeakRef<'_> {
    pub(crate) fn in_slot(slot: &WeakSlot) -> Option<Self> {
        slot.cell().map(Self)
    }

    pub(crate) fn holder(self) -> Object {
        // SAFETY: every such reference comes from a slot or from `WeakCell::trace`, whose contracts say so.
        unsafe { Object::at(Address::of(self.0)) }
    }

    /// Visits the key, and the value that depends on it.
    pub(crate) fn keep(self, visitor: &mut (impl Visitor + ?Sized)) {
        self.key.set(self.key.get().map(|key| visitor.visit(key)));
        if self.role == Role::Ephemeron {
            self.value.set(self.value.get().map(|value| visitor.visit(value)));
        }
    }
}

/// Weak cells that wait for reference processing. It is linked through them, so adding to it cannot
/// fail. A pass lists only holders that stay where they are until it has emptied its lists.
///
/// It is a stack, whose cells take turns on `CHAINS` chains, so that each is prefetched well before it is popped.
pub(crate) struct DiscoveredList<const CHAINS: usize = DISCOVERED_CHAINS> {
    heads: [Option<Object>; CHAINS],
    /// Modulo `CHAINS`, it is also the chain that the next cell goes on.
    len: usize,
}

impl<const CHAINS: usize> Default for DiscoveredList<CHAINS> {
    fn default() -> Self {
        Self { heads: [None; CHAINS], len: 0 }
    }
}

impl<const CHAINS: usize> DiscoveredList<CHAINS> {
    /// Returns the cell of a listed holder, and the next holder.
    fn open<'a>(holder: Object) -> (WeakRef<'a>, Option<Object>) {
        // SAFETY: a holder starts with its cell, and stays in place while it is listed.
        let cell = WeakRef(unsafe { &*holder.address().as_ptr() });
        (cell, cell.discovered.get().filter(|&next| next != holder))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds `cell`, unless it is in a list already, as it can be when a block is rescanned.
    pub(crate) fn push(&mut self, cell: WeakRef<'_>) {
        if !cell.is_listed() {
            cell.discovered.set(self.heads[self.len % CHAINS].replace(cell.holder()).or(Some(cell.holder())));
            self.len += 1;
        }
    }

    /// The cell is good for as long as its holder is, as an [`Object`] would be.
    pub(crate) fn pop<'a>(&mut self) -> Option<WeakRef<'a>> {
        self.len = self.len.checked_sub(1)?;
        let head = &mut self.heads[self.len % CHAINS];
        let (cell, next) = Self::open((*head)?);
        cell.discovered.set(None);
        *head = next.inspect(|next| next.prefetch());
        Some(cell)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = WeakRef<'_>> {
        let chain = |head: &Option<Object>| iter::successors(head.map(Self::open), |&(_, next)| next.map(Self::open));
        self.heads.iter().flat_map(chain).map(|(cell, _)| cell)
    }

    /// Moves all of `other` here.
    pub(crate) fn append<const OTHER: usize>(&mut self, other: &mut DiscoveredList<OTHER>) {
        iter::from_fn(|| other.pop()).for_each(|cell| self.push(cell));
    }

    pub(crate) fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}
