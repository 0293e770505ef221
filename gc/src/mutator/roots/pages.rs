//! The pages that a table's slots lie in, which a major cycle scans and frees a few at a time.
//!
//! A table has one list of free slots for all its pages, so that freeing a slot is cheap. A page can go only once
//! none of its slots is in that list. So as a marking ends, the free slots are *sorted*: each moves to a list of its
//! own page, which is freed when it has them all. A table that runs out takes such a list back.

use super::{Link, Slot, Storage};
use crate::{
    config::tunables::{MAX_ROOT_PAGE_SLOTS, MIN_ROOT_PAGE_SLOTS},
    mutator::Context,
};
use std::{
    cell::{Cell, UnsafeCell},
    mem,
    ptr::NonNull,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

#[derive(Default)]
pub(super) struct Pages {
    /// A slot knows its page's index, so a page that is freed leaves an empty one in its place.
    pages: Vec<Page>,
    /// The slots in all of them.
    capacity: usize,
    /// The pages before this have slots, and none in their own lists.
    first_spare: usize,
    /// The running marking has yet to scan the pages before this.
    unscanned: usize,
    /// How many more slots that marking may sort, once it has begun to. This ends the sorting,
    /// however fast the program frees more.
    unsorted: Option<usize>,
    /// Slots that were freed under the lock.
    pub(super) returned: Link,
    pub(super) is_orphaned: bool,
}

/// A box of slots that other pointers lead into.
struct Page {
    slots: NonNull<[Slot]>,
    free: Link,
    free_len: usize,
}

impl Page {
    /// All its slots are in its own list.
    fn new(len: usize, index: usize, context: *const Context) -> Self {
        let page = index.try_into().expect("that many pages would not fit in memory");
        let new_slot = |_| Slot {
            storage: UnsafeCell::new(Storage::uninit()),
            info: Cell::new(None),
            context,
            is_listed: AtomicBool::new(false),
            page,
            next_listed: Cell::new(None),
            #[cfg(feature = "profile")]
            place: Cell::new(std::panic::Location::caller()),
        };
        let mut page = Self { slots: Box::leak((0..len).map(new_slot).collect()).into(), free: None, free_len: len };
        page.free = page.slots().iter().rfold(None, |list, slot| slot.push_free(list));
        page
    }

    /// It allocates nothing.
    fn empty() -> Self {
        Self { slots: Box::leak(Box::<[Slot]>::default()).into(), free: None, free_len: 0 }
    }

    fn slots(&self) -> &[Slot] {
        // SAFETY: the page is freed only when this is dropped.
        unsafe { self.slots.as_ref() }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // SAFETY: it was a box, and is dropped only when none of its slots is in use or listed.
        drop(unsafe { Box::from_raw(self.slots.as_ptr()) });
    }
}

impl Slot {
    /// Puts it first in `list`, and returns the rest of the list that it was first in.
    ///
    /// # Safety
    /// The slot is free, and the caller has its list.
    #[inline]
    unsafe fn move_to(&self, list: &mut Link) -> Link {
        // SAFETY: a free slot's storage holds a link.
        unsafe { self.storage::<Link>().replace(list.replace(self.into())) }
    }
}

impl Pages {
    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.pages.iter().flat_map(Page::slots)
    }

    /// Gives up a list of free slots, from a new page if need be.
    pub(super) fn take_free(&mut self, context: *const Context) -> NonNull<Slot> {
        if let Some(returned) = self.returned.take() {
            return returned;
        }
        let is_used_up = |page: &&Page| page.free.is_none() && !page.slots.is_empty();
        let index = self.first_spare + self.pages[self.first_spare..].iter().take_while(is_used_up).count();
        if index == self.pages.len() {
            self.pages.push(Page::empty());
        }
        let page = &mut self.pages[index];
        if page.slots.is_empty() {
            *page = Page::new((self.capacity + MIN_ROOT_PAGE_SLOTS).min(MAX_ROOT_PAGE_SLOTS), index, context);
            self.capacity += page.slots.len();
        }
        (self.first_spare, page.free_len) = (index + 1, 0);
        page.free.take().expect("the page has free slots")
    }

    /// A marking may leave out the pages that are made after this: a slot is listed when it is filled.
    pub(super) fn start_marking(&mut self) {
        (self.unscanned, self.unsorted) = (self.pages.len(), None);
    }

    /// The slots of the next page that the marking has to scan.
    pub(super) fn next_unscanned(&mut self) -> Option<&[Slot]> {
        self.unscanned = self.unscanned.checked_sub(1)?;
        Some(self.pages[self.unscanned].slots())
    }

    /// Sorts at most `fuel` slots of `free` and of those that were returned. Returns whether it has done all.
    ///
    /// # Safety
    /// The world is stopped, and `free` is the table's list.
    pub(super) unsafe fn sort(&mut self, free: &Cell<Link>, fuel: usize) -> bool {
        // Only pages of full size are freed, so a table without one is left alone.
        let unsorted = self.unsorted.unwrap_or(if self.capacity < MAX_ROOT_PAGE_SLOTS { 0 } else { self.capacity });
        let (mut rest, mut listed, count) = (free.take(), None, fuel.min(unsorted));
        self.unsorted = Some(unsorted - count);
        let pages = &mut *self.pages;
        for _ in 0..count {
            let Some(slot) = rest.or_else(|| self.returned.take()) else {
                self.unsorted = Some(0);
                break;
            };
            // SAFETY: a page lives while one of its slots is in such a list.
            let slot = unsafe { slot.as_ref() };
            if slot.is_listed.load(Relaxed) {
                // SAFETY: the slot is free, and has left its list.
                rest = unsafe { slot.move_to(&mut listed) };
                continue;
            }
            let page = &mut pages[slot.page as usize];
            // SAFETY: as above.
            rest = unsafe { slot.move_to(&mut page.free) };
            page.free_len += 1;
            if page.free_len == MAX_ROOT_PAGE_SLOTS {
                self.capacity -= mem::replace(page, Page::empty()).slots.len();
            }
        }
        self.first_spare = 0;
        // The next minor collection will look at these, so they keep their pages.
        while let Some(slot) = listed {
            // SAFETY: as above.
            listed = unsafe { slot.as_ref().move_to(&mut rest) };
        }
        free.set(rest);
        self.unsorted == Some(0)
    }
}
