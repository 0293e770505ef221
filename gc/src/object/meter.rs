//! One measurement of what a value owns: how far it reaches, and how it gets through a deep value.
//!
//! This crate's containers and cells pass the meter down in `Trace::__measure`, whose lifetime proves
//! that a part can wait in a [backlog](super::backlog) until the measurement ends.
//!
//! # Shallow measurements
//!
//! A cell measures its content around each write, which must take time in proportion to the fields and
//! not to the elements. So a [shallow](Meter::shallow) meter counts the value's own buffers, and looks
//! into one box. It leaves out elements, other cells, which record their own growth, and types that
//! only have `owned_bytes`, which may take any time.
//!
//! # Types that only have `owned_bytes`
//!
//! Such a method may measure a temporary, or something behind a lock that it releases on return. So
//! each `owned_bytes` that it calls is a measurement of its own, which is complete when it returns.
//!
//! There is one exception, which lets a chain pass through such types. When the collector has the
//! value to itself, whatever lies *within the bytes* of a part stays as it is until the end: no other
//! thread can reach it, and `owned_bytes` changes nothing. So the meter is lent to the thread during
//! the call, and a measurement of something within those bytes carries on with it.

use super::{
    backlog::{Backlog, Erased, Offer},
    stack,
};
use crate::{object::Trace, platform::Address};
use std::{
    cell::Cell,
    fmt,
    marker::PhantomData,
    mem::{self, needs_drop},
    ptr::{self, NonNull},
};

/// The state of a measurement, whose parts all stay in place for `'a`.
pub struct Meter<'a> {
    /// Whether no other thread can reach the value.
    is_exclusive: bool,
    is_shallow: bool,
    /// Whether a shallow meter has left out something that has a destructor.
    is_partial: bool,
    /// Lets one container off the depth check. The compiler can then drop the meter for a value with only one.
    /// It lets a shallow meter into a box.
    has_pass: bool,
    /// In the frame of the [`Meter::drain`] that made this meter, if one did.
    deep: Option<NonNull<Deep>>,
    invariant: PhantomData<fn(&'a ()) -> &'a ()>,
}

/// The result of [`Meter::shallow`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Shallow {
    pub(crate) bytes: usize,
    /// Whether the value may own more.
    pub(crate) is_partial: bool,
}

/// What the measurement of a deep part has yet to do.
struct Deep {
    backlog: Backlog<Waiting>,
    /// The guards of the locks that waiting parts may be behind.
    guards: Vec<Guard>,
}

/// A part that [`Meter::take_over`] has put off.
#[derive(Clone, Copy)]
struct Waiting {
    part: Erased,
    resume: unsafe fn(Erased, &mut Meter<'_>) -> usize,
}

/// A lock's guard without its type.
struct Guard {
    guard: Erased,
    release: unsafe fn(Erased),
}

/// An exclusive meter whose owner is waiting for the `owned_bytes` of the part at `start`.
#[derive(Clone, Copy)]
struct Loan {
    meter: NonNull<()>,
    start: Address,
    bytes: usize,
}

thread_local! {
    // It has no destructor, so it works while a thread exits.
    static LOAN: Cell<Option<Loan>> = const { Cell::new(None) };
    /// Whether this thread is [reading](Meter::unguarded) what safe code could change.
    static IS_UNGUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Puts [`IS_UNGUARDED`] back when it is dropped.
struct RestoreUnguarded(bool);

/// Puts a loan back when it is dropped.
struct Restore(Option<Loan>);

impl<'a> Meter<'a> {
    #[inline(always)]
    fn new(is_exclusive: bool) -> Self {
        Self { is_exclusive, is_shallow: false, is_partial: false, has_pass: true, deep: None, invariant: PhantomData }
    }

    /// A meter for the collector.
    ///
    /// # Safety
    /// For `'a`, no other thread uses what it is given to measure.
    #[inline(always)]
    pub(super) unsafe fn exclusive() -> Self {
        Self::new(true)
    }

    /// Takes a [shallow measurement](self#shallow-measurements).
    #[inline(always)]
    pub(crate) fn shallow<T: ?Sized + Trace>(value: &'a T) -> Shallow {
        if !needs_drop::<T>() {
            return Shallow::default();
        }
        let mut meter = Self { is_shallow: true, ..Self::new(false) };
        Shallow { bytes: value.__measure(&mut meter), is_partial: meter.is_partial }
    }

    /// Whether the measurement stops short of a `T`, which is an element or the content of a cell.
    #[inline(always)]
    pub(crate) fn leaves_out<T: ?Sized>(&mut self) -> bool {
        if self.is_shallow && needs_drop::<T>() {
            self.is_partial = true;
        }
        self.is_shallow
    }

    /// Measures the content of a box.
    #[inline(always)]
    pub(crate) fn boxed<T: ?Sized + Trace>(&mut self, content: &'a T) -> usize {
        if !(self.is_shallow && mem::take(&mut self.has_pass)) {
            return if self.leaves_out::<T>() { 0 } else { content.__measure(self) };
        }
        let bytes = content.__measure(self);
        self.has_pass = true;
        bytes
    }

    /// Runs `measure`, which reads the content of a cell without borrowing it. No [stated](Self::stated) size is asked for.
    #[inline(always)]
    pub(crate) fn unguarded<R>(measure: impl FnOnce() -> R) -> R {
        let _restore = RestoreUnguarded(IS_UNGUARDED.replace(true));
        measure()
    }

    /// Measures the content of a cell that is not borrowed. Nothing else can reach that of an exclusive meter.
    #[inline(always)]
    pub(crate) fn in_cell<T: ?Sized + Trace>(&mut self, content: &'a T) -> usize {
        if self.is_exclusive { content.__measure(self) } else { Self::unguarded(|| content.__measure(self)) }
    }

    /// Calls `size`, which is the program's safe code, unless it could change what is being read.
    #[inline]
    pub(crate) fn stated(size: impl FnOnce() -> usize) -> usize {
        if IS_UNGUARDED.get() {
            return 0;
        }
        // It has not promised to leave its field as it is, which a loan needs.
        let _restore = Restore(LOAN.take());
        size()
    }

    /// The `owned_bytes` of a type that has its own `__measure`.
    #[inline]
    pub(crate) fn total<T: ?Sized + Trace>(value: &'a T) -> usize {
        match LOAN.get().filter(|loan| loan.covers(value)) {
            Some(loan) => {
                let _restore = Restore(LOAN.take());
                // SAFETY: the lender does not use the meter during the loan, and taking the loan keeps it
                // from any other call. The value lasts as long as the meter: see the module's docs.
                value.__measure(unsafe { loan.meter.cast::<Self>().as_mut() })
            }
            None => value.__measure(&mut Self::new(false)),
        }
    }

    /// The `__measure` of a type that only has `owned_bytes`.
    #[inline]
    pub(crate) fn ask<T: ?Sized>(&mut self, value: &'a T, owned_bytes: fn(&T) -> usize) -> usize {
        if self.leaves_out::<T>() {
            return 0;
        }
        if !needs_drop::<T>() || !self.is_exclusive {
            return owned_bytes(value);
        }
        let loan = Loan { meter: NonNull::from(self).cast(), start: Address::of(value), bytes: size_of_val(value) };
        let _restore = Restore(LOAN.replace(Some(loan)));
        owned_bytes(value)
    }

    /// If the stack is deep, measures `container` from a backlog, and gives what its `__measure` must return.
    ///
    /// One that waits counts as nothing here, and is added to a result further up.
    #[inline(always)]
    pub(crate) fn take_over<Element: ?Sized, T: ?Sized + Trace>(&mut self, container: &'a T) -> Option<usize> {
        // What has no destructor owns no container, so the recursion ends with it.
        let is_deep =
            needs_drop::<Element>() && !self.is_shallow && stack::is_far_from(self) && !mem::take(&mut self.has_pass);
        if is_deep { self.put_off(container) } else { None }
    }

    /// Measures `content`, and keeps it locked for as long as any part of it waits.
    ///
    /// # Safety
    /// `content` lies in a lock that lasts for `'a`. It does not change while `guard`, which holds that lock, exists.
    #[inline]
    #[cfg(feature = "locks")]
    pub(crate) unsafe fn locked<T: ?Sized + Trace + 'a, G: 'a>(&mut self, content: *const T, guard: G) -> usize {
        // SAFETY: the content is locked now. Each way on keeps it unchanged until its last part is
        // measured: nothing else can take the lock, or the guard is kept until then.
        let content = unsafe { &*content };
        // SAFETY: `drain` outlasts this meter, and does not borrow its state while a part is measured.
        let guards = self.deep.filter(|_| !self.is_exclusive).map(|mut deep| unsafe { &mut deep.as_mut().guards });
        // A meter with no backlog returns only when the whole content is measured.
        if let Some(guards) = guards {
            if guards.try_reserve(1).is_err() {
                return content.__measure(&mut Self::new(false));
            }
            guards.push(Guard::new(guard));
        }
        content.__measure(self)
    }

    #[cold]
    #[inline(never)]
    fn put_off<T: ?Sized + Trace>(&mut self, part: &'a T) -> Option<usize> {
        let waiting = Waiting::new(part);
        // SAFETY: `drain` outlasts this meter, and does not borrow its state while a part is measured.
        match self.deep.map(|mut deep| unsafe { deep.as_mut() }.backlog.offer(waiting)) {
            Some(Offer::Taken) => Some(0),
            Some(Offer::TooSoon) => None,
            Some(Offer::NoRoom) | None => Some(self.drain(waiting)),
        }
    }

    /// Measures `first` and all that it owns.
    #[inline(never)]
    fn drain(&mut self, first: Waiting) -> usize {
        // A part may wait for longer than the cell that it lies in is being measured.
        let _restore = (!self.is_exclusive).then(|| RestoreUnguarded(IS_UNGUARDED.replace(true)));
        let mut deep = Deep { backlog: Backlog::new(), guards: Vec::new() };
        let mut deep = NonNull::from(&mut deep);
        // A meter measures the stack from its own address, so a new one has a new allowance.
        let mut meter = Self { deep: Some(deep), has_pass: false, ..*self };
        let (mut next, mut total) = (Some(first), 0usize);
        while let Some(Waiting { part, resume }) = next {
            // SAFETY: `put_off` borrowed the part for `'a`. No call that could borrow the backlog is running at `pop`.
            unsafe {
                total = total.saturating_add(resume(part, &mut meter));
                next = deep.as_mut().backlog.pop();
            }
        }
        total
    }
}

impl fmt::Debug for Meter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Meter").finish_non_exhaustive()
    }
}

impl Waiting {
    fn new<T: ?Sized + Trace>(part: &T) -> Self {
        /// # Safety
        /// `part` was made below for this `T`, and stays in place for the meter's lifetime.
        unsafe fn resume<T: ?Sized + Trace>(part: Erased, meter: &mut Meter<'_>) -> usize {
            // SAFETY: this is the type that was erased. `T` outlives the meter, as it was borrowed for that long.
            unsafe {
                let meter = NonNull::from(meter).cast::<Meter<'_>>().as_mut();
                part.restore::<&T>().__measure(meter)
            }
        }
        Self { part: Erased::new(part), resume: resume::<T> }
    }
}

impl Guard {
    #[cfg(feature = "locks")]
    fn new<G>(guard: G) -> Self {
        /// # Safety
        /// `guard` was made from a `G`, and is not used again.
        unsafe fn release<G>(guard: Erased) {
            // SAFETY: this is the type that was erased, and the only copy that is restored.
            drop(unsafe { guard.restore::<G>() });
        }
        Self { guard: Erased::new(guard), release: release::<G> }
    }
}

impl Drop for Deep {
    fn drop(&mut self) {
        // The last lock first: it may lie in the content of an earlier one, which another thread can free once that is open.
        while self.guards.pop().is_some() {}
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // SAFETY: `new` paired the two, and the lock outlasts the measurement, as `Meter::locked` requires.
        unsafe { (self.release)(self.guard) }
    }
}

impl Loan {
    #[inline]
    fn covers<T: ?Sized>(&self, value: &T) -> bool {
        let offset = ptr::from_ref(value).addr().wrapping_sub(self.start.0);
        offset < self.bytes && (1..=self.bytes - offset).contains(&size_of_val(value))
    }
}

impl Drop for RestoreUnguarded {
    #[inline]
    fn drop(&mut self) {
        IS_UNGUARDED.set(self.0);
    }
}

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        LOAN.set(self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::{Backlog, Deep, Guard};
    use std::cell::RefCell;

    #[test]
    fn inner_locks_are_released_first() {
        struct Held<'a>(&'a RefCell<Vec<u8>>, u8);
        impl Drop for Held<'_> {
            fn drop(&mut self) {
                self.0.borrow_mut().push(self.1);
            }
        }
        let released = RefCell::default();
        let guards = (0..3).map(|depth| Guard::new(Held(&released, depth))).collect();
        drop(Deep { backlog: Backlog::new(), guards });
        assert_eq!(released.into_inner(), [2, 1, 0]);
    }
}
