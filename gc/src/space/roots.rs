//! The slots that hold rooted values.
//!
//! Each [seat](super::Seat) has a table of slots. The thread in that seat takes and frees them with
//! no lock. Any other thread frees a slot under the table's lock, which tracing holds too.
//!
//! A slot is *listed* from the moment it is filled or lent until a minor collection finds no young
//! pointer in it, and a minor collection scans only listed slots. A freed slot stays listed, so
//! that reusing it at once costs nothing.

use super::World;
use crate::{
    config::tunables::{MAX_ROOT_PAGE_SLOTS, MIN_ROOT_PAGE_SLOTS},
    memory::HeapId,
    object::{Address, TypeInfo},
    platform::copies::Home,
};
use parking_lot::Mutex;
use std::{
    cell::{Cell, UnsafeCell},
    mem::{self, MaybeUninit},
    ptr::{self, NonNull},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

thread_local! {
    // The table of the current thread's seat.
    static CURRENT: Cell<*const RootTable> = const { Cell::new(ptr::null()) };
}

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
    table: *const RootTable,
    is_listed: AtomicBool,
    next_listed: Cell<Link>,
    #[cfg(feature = "profile")]
    place: Cell<&'static std::panic::Location<'static>>,
}

/// A root, as a pass over all of them sees it.
pub(crate) struct Rooted {
    pub(crate) info: &'static TypeInfo,
    pub(crate) value: Address,
    pub(crate) is_listed: bool,
    /// Where the program made it.
    #[cfg(feature = "profile")]
    pub(crate) place: &'static std::panic::Location<'static>,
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
        // SAFETY: a table lives as long as any of its slots is in use. If it is the current one, then
        // this thread is running in its heap, so nothing is tracing.
        unsafe {
            let this = slot.as_ref();
            if this.table != CURRENT.get() {
                let value = Self::remove_under_lock(slot);
                return value.as_ptr().cast::<T>().read();
            }
            let (value, table) = (this.storage::<T>().read(), &*this.table);
            table.free.set(this.push_free(table.free.get()));
            value
        }
    }

    /// # Safety
    /// As for [`Slot::remove`].
    #[cold]
    unsafe fn remove_under_lock(slot: NonNull<Self>) -> Storage {
        // SAFETY: the slot in use keeps its table alive, and this count does so once it is freed.
        let (slot, table) = unsafe {
            let slot = slot.as_ref();
            Arc::increment_strong_count(slot.table);
            (slot, Arc::from_raw(slot.table))
        };
        table.home.require("free a root in a heap");
        let mut pages = table.pages.lock();
        // SAFETY: the lock keeps the collector from changing the value meanwhile.
        let value = unsafe { slot.storage.get().read() };
        pages.returned = slot.push_free(pages.returned);
        if pages.is_orphaned {
            // SAFETY: `orphan` took a count for this slot.
            unsafe { Arc::decrement_strong_count(slot.table) };
        }
        value
    }

    fn content(&self) -> Option<(&'static TypeInfo, Address)> {
        Some((self.info.get()?, Address(self.storage.get().expose_provenance())))
    }
}

/// One seat's slots. It outlives its heap for as long as any of them is in use.
// The alignment keeps two threads' tables off each other's cache lines.
#[repr(align(128))]
pub(crate) struct RootTable {
    heap: HeapId,
    home: Home,
    free: Cell<Link>,
    /// The slots that this seat listed. Some may be other seats'.
    listed: Cell<Link>,
    pages: Mutex<Pages>,
}

#[derive(Default)]
struct Pages {
    pages: Vec<NonNull<[Slot]>>,
    /// Slots that were freed under the lock.
    returned: Link,
    is_orphaned: bool,
}

// SAFETY: the cells are used only by the seat's thread or with the world stopped, and the rest is locked.
unsafe impl Send for RootTable {}
// SAFETY: as for `Send`.
unsafe impl Sync for RootTable {}

impl Pages {
    fn slots(&self) -> impl Iterator<Item = &Slot> {
        // SAFETY: a page is valid until it leaves this list.
        self.pages.iter().flat_map(|page| unsafe { page.as_ref() })
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: each page was a box, and none of its slots is in use.
        self.pages.drain(..).for_each(|page| drop(unsafe { Box::from_raw(page.as_ptr()) }));
    }
}

impl RootTable {
    pub(super) fn new(heap: HeapId) -> Self {
        Self { heap, home: Home::here(), free: Cell::new(None), listed: Cell::new(None), pages: Mutex::default() }
    }

    #[inline]
    pub(super) fn set_current(table: *const Self) {
        CURRENT.set(table);
    }

    /// Puts `value` in a slot.
    ///
    /// # Safety
    /// This is the current thread's table, `T` [fits](Slot::fits), and `info` describes it.
    #[inline(always)]
    #[cfg_attr(feature = "profile", track_caller)]
    pub(crate) unsafe fn insert<T>(&self, value: T, info: &'static TypeInfo) -> NonNull<Slot> {
        let pointer = self.free.get().unwrap_or_else(|| self.more_slots());
        // SAFETY: a slot on the free list is the caller's alone, and its storage holds a link.
        let slot = unsafe {
            let slot = pointer.as_ref();
            self.free.set(slot.storage::<Link>().read());
            slot.storage::<T>().write(value);
            slot
        };
        slot.info.set(Some(info));
        #[cfg(feature = "profile")]
        slot.place.set(std::panic::Location::caller());
        self.lend(slot);
        pointer
    }

    #[cold]
    fn more_slots(&self) -> NonNull<Slot> {
        self.home.require("make a root in a heap");
        let mut pages = self.pages.lock();
        if let Some(returned) = pages.returned.take() {
            return returned;
        }
        let count = pages.pages.last().map_or(MIN_ROOT_PAGE_SLOTS, |page| (2 * page.len()).min(MAX_ROOT_PAGE_SLOTS));
        let new_slot = |_| Slot {
            storage: UnsafeCell::new(Storage::uninit()),
            info: Cell::new(None),
            // Unlike `self`, this pointer may reach the counts of the table's `Arc`.
            table: CURRENT.get(),
            is_listed: AtomicBool::new(false),
            next_listed: Cell::new(None),
            #[cfg(feature = "profile")]
            place: Cell::new(std::panic::Location::caller()),
        };
        let page = NonNull::from(Box::leak((0..count).map(new_slot).collect::<Box<[Slot]>>()));
        pages.pages.push(page);
        // SAFETY: the page was just made.
        let slots = unsafe { page.as_ref() };
        slots.iter().rfold(None, |list, slot| slot.push_free(list)).expect("a page has slots")
    }

    /// Whether `slot`, which is in use, belongs to the same heap as this table.
    #[inline(always)]
    pub(crate) fn shares_heap_with(&self, slot: &Slot) -> bool {
        // SAFETY: a slot in use keeps its table alive.
        ptr::eq(slot.table, self) || unsafe { (*slot.table).heap } == self.heap
    }

    /// Notes that `slot` may get a young pointer. This is the current thread's table, and the slot
    /// is of the same heap.
    #[inline(always)]
    pub(crate) fn lend(&self, slot: &Slot) {
        if !slot.is_listed.load(Relaxed) {
            self.list(slot);
        }
    }

    #[cold]
    fn list(&self, slot: &Slot) {
        // Several threads of a shared heap can borrow one root. One of them gets its link.
        if !slot.is_listed.swap(true, Relaxed) {
            slot.next_listed.set(self.listed.replace(Some(slot.into())));
        }
    }

    /// Lets the slots in use keep the table alive, now that its heap is gone.
    pub(super) fn orphan(this: &Arc<Self>) {
        let mut pages = this.pages.lock();
        pages.is_orphaned = true;
        pages.slots().filter(|slot| slot.info.get().is_some()).for_each(|_| mem::forget(Arc::clone(this)));
    }
}

impl World<'_> {
    /// Passes the type and address of each listed root to `scan`, which says whether it stays listed.
    pub(crate) fn scan_listed_roots(&self, mut scan: impl FnMut(&'static TypeInfo, Address) -> bool) {
        let _no_removals: Vec<_> = self.seats().map(|seat| seat.roots.pages.lock()).collect();
        for table in self.seats().map(|seat| &seat.roots) {
            let mut next = table.listed.take();
            while let Some(slot) = next {
                // SAFETY: a page with a listed slot is not freed while its heap lives.
                let slot = unsafe { slot.as_ref() };
                next = slot.next_listed.get();
                if slot.content().is_some_and(|(info, value)| scan(info, value)) {
                    slot.next_listed.set(table.listed.replace(Some(slot.into())));
                } else {
                    slot.is_listed.store(false, Relaxed);
                }
            }
        }
    }

    /// Passes every root to `scan`.
    pub(crate) fn scan_all_roots(&self, mut scan: impl FnMut(Rooted)) {
        for seat in self.seats() {
            for slot in seat.roots.pages.lock().slots() {
                if let Some((info, value)) = slot.content() {
                    scan(Rooted {
                        info,
                        value,
                        is_listed: slot.is_listed.load(Relaxed),
                        #[cfg(feature = "profile")]
                        place: slot.place.get(),
                    });
                }
            }
        }
    }

    /// Frees the pages that a burst of roots left empty.
    pub(crate) fn shrink_root_tables(&self) {
        for table in self.seats().map(|seat| &seat.roots) {
            let mut pages = table.pages.lock();
            let is_unused = |page: &mut NonNull<[Slot]>| {
                // SAFETY: the page is in the list.
                let mut slots = unsafe { page.as_ref() }.iter();
                page.len() == MAX_ROOT_PAGE_SLOTS
                    && slots.all(|slot| slot.info.get().is_none() && !slot.is_listed.load(Relaxed))
            };
            let unused =
                Pages { pages: pages.pages.extract_if(.., is_unused).collect(), returned: None, is_orphaned: false };
            if !unused.pages.is_empty() {
                pages.returned = None;
                let free = pages.slots().filter(|slot| slot.info.get().is_none());
                table.free.set(free.fold(None, |list, slot| slot.push_free(list)));
            }
        }
    }
}
