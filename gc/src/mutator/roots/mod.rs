//! The slots that hold rooted values.
//!
//! Each [`Context`] has a table of slots. The thread that is attached to it takes and frees them with
//! no lock. Any other thread frees a slot under the table's lock, which tracing holds too.
//!
//! A slot is *listed* from the moment it is filled or lent until a minor collection finds no young
//! pointer in it, and a minor collection scans only listed slots. A freed slot stays listed, so
//! that reusing it at once costs nothing.

mod pages;

use super::Context;
use crate::{
    config::tunables::LISTED_REPORT_ROOTS,
    memory::CARD_BYTES,
    object::{Trace, Tracer, TypeInfo},
    platform::{Address, copies::Home, sync::Mutex},
};
use pages::Pages;
use std::{
    cell::{Cell, UnsafeCell},
    mem::{self, MaybeUninit},
    ptr::{self, NonNull},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// Room for a fat pointer, a `Vec` or an interpreter's value, which is aligned as an `f64` is.
type Storage = MaybeUninit<[u64; 3]>;
type Link = Option<NonNull<Slot>>;

/// The place of one rooted value. It never moves.
#[repr(C)]
pub(crate) struct Slot {
    /// The value, or in a free slot the link to the next free one.
    storage: UnsafeCell<Storage>,
    /// The type of the value, or `None` if the slot is free.
    info: Cell<Option<&'static TypeInfo>>,
    context: *const Context,
    is_listed: AtomicBool,
    /// The index of its page.
    page: u32,
    next_listed: Cell<Link>,
    #[cfg(feature = "profile")]
    place: Cell<&'static std::panic::Location<'static>>,
}

/// A rooted value that a collection is looking at. The world is stopped, and the root cannot be dropped meanwhile.
pub(crate) struct RootRef<'a> {
    slot: &'a Slot,
    info: &'static TypeInfo,
}

impl RootRef<'_> {
    #[inline]
    pub(crate) fn info(&self) -> &'static TypeInfo {
        self.info
    }

    #[inline]
    pub(crate) fn value(&self) -> Address {
        Address(self.slot.storage.get().expose_provenance())
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.slot.is_listed.load(Relaxed)
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: the slot holds such a value, which nothing else is using.
        unsafe { (self.info.trace)(self.value(), tracer) }
    }

    #[cfg(feature = "profile")]
    pub(crate) fn owned_bytes(&self) -> usize {
        // SAFETY: the slot holds such a value, which nothing is changing.
        unsafe { (self.info.owned_bytes)(self.value(), 0) }
    }

    /// Where the program made it.
    #[cfg(feature = "profile")]
    pub(crate) fn place(&self) -> &'static std::panic::Location<'static> {
        self.slot.place.get()
    }
}

impl Slot {
    /// Whether a `T` can sit in a slot. Any other value is boxed.
    pub(crate) const fn fits<T>() -> bool {
        size_of::<T>() <= size_of::<Storage>() && align_of::<T>() <= align_of::<Storage>()
    }

    #[inline(always)]
    pub(crate) fn storage<T>(&self) -> *mut T {
        self.storage.get().cast()
    }

    #[inline(always)]
    fn push_free(&self, list: Link) -> Link {
        self.info.set(None);
        // SAFETY: the slot is free, so its storage is the table's.
        unsafe { self.storage::<Link>().write(list) };
        Some(self.into())
    }

    /// Frees `slot`, and returns the value that it held.
    ///
    /// # Safety
    /// The caller got the slot from [`RootTable::insert`] with a value like `T`, and never uses it again.
    #[inline(always)]
    pub(crate) unsafe fn remove<T>(slot: NonNull<Self>) -> T {
        // SAFETY: a context lives as long as any of its slots is in use. If it is the current one, then
        // this thread is running in its heap, so nothing is tracing.
        unsafe {
            let this = slot.as_ref();
            if this.context != Context::current() {
                let value = Self::remove_under_lock(slot);
                return value.as_ptr().cast::<T>().read();
            }
            let (value, table) = (this.storage::<T>().read(), &(*this.context).roots);
            table.free.set(this.push_free(table.free.get()));
            value
        }
    }

    /// # Safety
    /// As for [`Slot::remove`].
    #[cold]
    unsafe fn remove_under_lock(slot: NonNull<Self>) -> Storage {
        Context::require_not_barred("free a root");
        // SAFETY: the slot in use keeps its context alive, and this count does so once it is freed.
        let (slot, context) = unsafe {
            let slot = slot.as_ref();
            Arc::increment_strong_count(slot.context);
            (slot, Arc::from_raw(slot.context))
        };
        context.roots.home.require("free a root in a heap");
        let mut pages = context.roots.pages.lock();
        // SAFETY: the lock keeps the collector from changing the value meanwhile.
        let value = unsafe { slot.storage.get().read() };
        pages.returned = slot.push_free(pages.returned);
        if pages.is_orphaned {
            // SAFETY: `orphan` took a count for this slot.
            unsafe { Arc::decrement_strong_count(slot.context) };
        }
        value
    }

    fn content(&self) -> Option<RootRef<'_>> {
        Some(RootRef { slot: self, info: self.info.get()? })
    }
}

/// One context's slots.
pub(crate) struct RootTable {
    free: Cell<Link>,
    /// The slots that this context listed. Some may be other contexts'.
    listed: Cell<Link>,
    /// How many more it may list before it tells its heap.
    until_report: Cell<usize>,
    /// Its own context. Unlike a reference, this pointer may reach the counts of the `Arc`.
    context: *const Context,
    home: Home,
    pages: Mutex<Pages>,
}

impl RootTable {
    /// It has a first page, so that a program can root what it has even after memory has run out.
    pub(super) fn new(context: *const Context) -> Self {
        let table = Self {
            free: Cell::new(None),
            listed: Cell::new(None),
            until_report: Cell::new(LISTED_REPORT_ROOTS),
            context,
            home: Home::here(),
            pages: Mutex::default(),
        };
        table.free.set(Some(table.more_slots()));
        table
    }

    /// Puts `value` in a slot.
    ///
    /// # Panics
    /// If it does not [fit](Slot::fits).
    #[inline(always)]
    #[cfg_attr(feature = "profile", track_caller)]
    pub(crate) fn insert<T: Trace>(&self, value: T) -> NonNull<Slot> {
        assert!(Slot::fits::<T>());
        let pointer = self.free.get().unwrap_or_else(|| self.more_slots());
        // SAFETY: a slot on the free list is the caller's alone, and its storage holds a link.
        let slot = unsafe {
            let slot = pointer.as_ref();
            self.free.set(slot.storage::<Link>().read());
            slot.storage::<T>().write(value);
            slot
        };
        slot.info.set(Some(TypeInfo::of::<T>()));
        #[cfg(feature = "profile")]
        slot.place.set(std::panic::Location::caller());
        self.lend(slot);
        pointer
    }

    #[cold]
    fn more_slots(&self) -> NonNull<Slot> {
        self.home.require("make a root in a heap");
        self.pages.lock().take_free(self.context)
    }

    /// Whether `slot`, which is in use, belongs to the same heap as this table.
    #[inline(always)]
    pub(crate) fn shares_heap_with(&self, slot: &Slot) -> bool {
        // SAFETY: this table is the start of its context, and a slot in use keeps its own alive.
        ptr::addr_eq(slot.context, self) || unsafe { (*slot.context).heap == (*self.context).heap }
    }

    /// Notes that `slot` may get a young pointer. It [shares this table's heap](Self::shares_heap_with).
    #[inline(always)]
    pub(crate) fn lend(&self, slot: &Slot) {
        debug_assert!(self.shares_heap_with(slot));
        if !slot.is_listed.load(Relaxed) {
            self.list(slot);
        }
    }

    #[cold]
    fn list(&self, slot: &Slot) {
        // Several threads of a shared heap can borrow one root. One of them gets its link.
        if !slot.is_listed.swap(true, Relaxed) {
            slot.next_listed.set(self.listed.replace(Some(slot.into())));
            self.until_report.update(|count| count - 1);
            if self.until_report.get() == 0 {
                self.report_listed();
            }
        }
    }

    /// Rooting old objects allocates nothing, so only this makes a minor collection due before it has too many to scan.
    #[cold]
    #[inline(never)]
    fn report_listed(&self) {
        self.until_report.set(LISTED_REPORT_ROOTS);
        if self.home == Home::here() {
            // SAFETY: this table is a part of its context.
            unsafe { &*self.context }.dirty_cards.report_like(LISTED_REPORT_ROOTS * size_of::<Slot>() / CARD_BYTES);
        }
    }

    /// Lets the slots in use keep `context` alive, now that its heap is gone.
    pub(super) fn orphan(context: &Arc<Context>) {
        let mut pages = context.roots.pages.lock();
        pages.is_orphaned = true;
        pages.slots().filter(|slot| slot.info.get().is_some()).for_each(|_| mem::forget(Arc::clone(context)));
    }

    /// # Safety
    /// The world is stopped.
    pub(super) unsafe fn scan_listed(&self, mut scan: impl FnMut(&RootRef) -> bool) {
        let (mut next, mut locked) = (self.listed.take(), None);
        self.until_report.set(LISTED_REPORT_ROOTS);
        while let Some(slot) = next {
            // SAFETY: while its heap lives, so does a page with a listed slot, and that page's context.
            let (slot, context) = unsafe { (slot.as_ref(), &*slot.as_ref().context) };
            // Another thread may be dropping the root, under the lock of the slot's own table.
            drop(locked.take_if(|(owner, _)| !ptr::eq(*owner, context)));
            locked.get_or_insert_with(|| (context, context.roots.pages.lock()));
            next = slot.next_listed.get();
            if slot.content().is_some_and(|root| scan(&root)) {
                slot.next_listed.set(self.listed.replace(Some(slot.into())));
            } else {
                slot.is_listed.store(false, Relaxed);
            }
        }
    }

    /// # Safety
    /// The world is stopped.
    pub(super) unsafe fn scan_all(&self, scan: &mut dyn FnMut(&RootRef)) {
        self.pages.lock().slots().filter_map(Slot::content).for_each(|root| scan(&root));
    }

    pub(super) fn capacity(&self) -> usize {
        self.pages.lock().capacity()
    }

    pub(super) fn start_marking(&self) {
        self.pages.lock().start_marking();
    }

    /// Scans the next page for the marking, and says whether there was one.
    ///
    /// # Safety
    /// The world is stopped.
    pub(super) unsafe fn mark_page(&self, mut scan: impl FnMut(&RootRef)) -> bool {
        let mut pages = self.pages.lock();
        pages
            .next_unscanned()
            .map(|slots| slots.iter().filter_map(Slot::content).for_each(|root| scan(&root)))
            .is_some()
    }

    /// Looks at up to `fuel` free slots, to free the pages of full size that are empty. Returns whether it is done.
    ///
    /// # Safety
    /// The world is stopped.
    pub(super) unsafe fn shrink(&self, fuel: usize) -> bool {
        // SAFETY: the world is stopped, and that is this table's list.
        unsafe { self.pages.lock().sort(&self.free, fuel) }
    }
}
