//! The parts of one value that wait to be traced or measured, because they lie too deep to recurse into.
//!
//! # How a deep value is walked
//!
//! A walk recurses until it has used [`RECURSION_BYTES`](crate::config::tunables::RECURSION_BYTES)
//! of stack. The call that finds this out makes a backlog in its own frame, and drains it before it
//! returns. Each part that it takes out has the same allowance again, and what lies deeper joins the
//! backlog. So a shallow value never has a backlog, and the chains in a shallow `Vec` take turns.
//!
//! A part that finds the backlog full and the allocator unwilling starts a backlog of its own, further
//! up the stack.

use crate::config::tunables::INLINE_BACKLOG;
use std::{
    collections::VecDeque,
    mem::{self, MaybeUninit},
};

/// A queue that allocates only when its inline room is full.
///
/// The oldest part goes first. With a stack, a chain that leans one way would leave a leaf behind at each step.
pub(super) struct Backlog<T> {
    ring: [Option<T>; INLINE_BACKLOG],
    first: usize,
    len: usize,
    /// Newer than all in the ring.
    spilled: VecDeque<T>,
    /// Whether the allocator has refused, so that it is not asked again for every part.
    was_refused: bool,
    /// Whether nothing has been offered since a part was started.
    is_fresh: bool,
}

/// What became of a part that was offered to a backlog.
pub(super) enum Offer {
    Taken,
    /// The caller must go on with it. It may be the very part that was just started, if one frame
    /// is bigger than the allowance, and that would otherwise wait for ever.
    TooSoon,
    NoRoom,
}

impl<T> Backlog<T> {
    pub(super) const fn new() -> Self {
        Self {
            ring: [const { None }; INLINE_BACKLOG],
            first: 0,
            len: 0,
            spilled: VecDeque::new(),
            was_refused: false,
            is_fresh: true,
        }
    }

    pub(super) fn offer(&mut self, part: T) -> Offer {
        if mem::take(&mut self.is_fresh) {
            return Offer::TooSoon;
        }
        if self.len < INLINE_BACKLOG {
            self.push_inline(part);
            return Offer::Taken;
        }
        if self.spilled.len() == self.spilled.capacity() {
            self.was_refused = self.was_refused || self.spilled.try_reserve(1).is_err();
            if self.was_refused {
                return Offer::NoRoom;
            }
        }
        self.spilled.push_back(part);
        Offer::Taken
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        let part = self.ring[self.first].take()?;
        self.first = (self.first + 1) % INLINE_BACKLOG;
        self.len -= 1;
        self.is_fresh = true;
        if let Some(next) = self.spilled.pop_front() {
            self.push_inline(next);
        }
        Some(part)
    }

    fn push_inline(&mut self, part: T) {
        self.ring[(self.first + self.len) % INLINE_BACKLOG] = Some(part);
        self.len += 1;
    }
}

/// A value without its type. There is room for a fat pointer.
#[derive(Clone, Copy)]
pub(crate) struct Erased(MaybeUninit<[*mut (); 2]>);

impl Erased {
    #[inline(always)]
    pub(crate) fn new<T>(value: T) -> Self {
        const { assert!(size_of::<T>() <= size_of::<Self>() && align_of::<T>() <= align_of::<Self>()) };
        let mut erased = Self(MaybeUninit::uninit());
        // SAFETY: the assertion shows that a `T` fits.
        unsafe { erased.0.as_mut_ptr().cast::<T>().write(value) };
        erased
    }

    /// # Safety
    /// It was made from a `T`, which is restored only once unless it is `Copy`.
    #[inline(always)]
    pub(crate) unsafe fn restore<T>(self) -> T {
        // SAFETY: `new` wrote a `T` here, and `MaybeUninit` keeps every byte of it.
        unsafe { self.0.as_ptr().cast::<T>().read() }
    }
}
