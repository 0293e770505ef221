//! The collector's side of a call to `trace`.
//!
//! A tracer only gathers the [slots](Slot) of the pointers, and reads none. The pass gets them when the call has
//! returned, or when the buffer is full, and treats them as it does those that a bitmap names.

use super::{
    Object, Slot, WeakRef, WeakSlot,
    backlog::{Backlog, Erased, Offer},
    stack,
};
use crate::{config::tunables::GATHERED_SLOTS, object::Trace, platform::Address};
use std::{
    fmt,
    mem::{self, MaybeUninit},
    ops::Range,
    ptr::{self, NonNull},
};

/// One pass over the heap, as a value's `trace` sees it.
///
/// # Safety
/// `visit` returns its argument, or the copy that takes its place. A slot is set to nothing else.
pub(crate) unsafe trait Visitor {
    /// Takes the target of a pointer, and returns where the pointer should now point.
    fn visit(&mut self, target: Object) -> Object;

    /// The same pass, for a tracer to call. Several variants of a pass can share one.
    #[inline(always)]
    fn erased(&mut self) -> &mut dyn Visitor
    where
        Self: Sized,
    {
        self
    }

    /// Takes a pointer where it lies. A pass may put that off for as long as the value stays in place.
    #[inline(always)]
    fn visit_slot(&mut self, slot: Slot, target: Object)
    where
        Self: Sized,
    {
        update(self, slot, target);
    }

    /// Takes a tracer's buffer before the end of the call to `trace`.
    fn visit_slots(&mut self, slots: &[Slot]) {
        slots.iter().for_each(|&slot| update(self, slot, slot.target()));
    }

    /// Takes the bytes of a cell that an old object owns through a `Box`, a `Vec` or the like.
    fn visit_outside_cell(&mut self, cell: Range<Address>);

    /// Takes a weak cell that is not cleared. A pass that frees nothing can treat it as strong.
    fn visit_weak(&mut self, cell: WeakRef<'_>) {
        cell.keep(self);
    }

    /// Like `visit`, for a weak table's array of slots.
    fn visit_weak_slots(&mut self, array: Object) -> Object {
        self.visit(array)
    }

    /// Takes a slot of a weak table.
    fn visit_entry(&mut self, slot: &WeakSlot) {
        slot.keep(self);
    }

    /// Takes an object that holds a [`WeakTable`](super::WeakTable) with enough slots to be worth shrinking.
    fn note_weak_table(&mut self, _table: Object) {}

    /// Takes the name of the field whose pointers follow, or an empty one, if the tracer is [`Tracer::naming`].
    #[cfg(feature = "profile")]
    fn set_field(&mut self, _field: &'static str) {}
}

#[inline(always)]
fn update(visitor: &mut (impl Visitor + ?Sized), slot: Slot, target: Object) {
    let moved = visitor.visit(target);
    if moved != target {
        // SAFETY: a visitor returns the target's copy.
        unsafe { slot.set(moved) };
    }
}

/// The visitor that the collector passes to [`Trace::trace`]. See that method for an example.
///
/// A hand-written `trace` only passes it on to the `trace` of its fields.
pub struct Tracer {
    visitor: NonNull<dyn Visitor>,
    /// Cells in this range need no report: the card table covers them, or their owner is not old.
    covered: Range<Address>,
    /// In the frame of the [`Tracer::drain`] that made this tracer, if one did.
    backlog: Option<NonNull<Backlog<Waiting>>>,
    /// How many of `slots` wait for the visitor. Between calls it is less than all.
    len: usize,
    slots: [MaybeUninit<Slot>; GATHERED_SLOTS],
    /// The bytes of the elements that containers have traced.
    element_bytes: usize,
    /// Whether the visitor wants the name of the next field, as it does of the outermost only.
    #[cfg(feature = "profile")]
    wants_name: bool,
}

/// A part that [`Tracer::takes_over`] has put off.
#[derive(Clone, Copy)]
struct Waiting {
    part: Erased,
    resume: unsafe fn(Erased, &mut Tracer),
}

impl Waiting {
    fn new<T: ?Sized + Trace>(part: &mut T) -> Self {
        /// # Safety
        /// `part` was made below for this `T`, and its target is still in place and unused.
        unsafe fn resume<T: ?Sized + Trace>(part: Erased, tracer: &mut Tracer) {
            // SAFETY: this is the type that was erased, and the pointer came from a unique borrow.
            unsafe { &mut *part.restore::<*mut T>() }.trace(tracer);
        }
        Self { part: Erased::new(ptr::from_mut(part)), resume: resume::<T> }
    }
}

impl Tracer {
    /// The range to give for a value that is not part of an old object.
    pub(crate) const ALL_COVERED: Range<Address> = Address(0)..Address(usize::MAX);

    #[inline(always)]
    fn new(visitor: NonNull<dyn Visitor>, covered: Range<Address>) -> Self {
        Self {
            visitor,
            covered,
            backlog: None,
            len: 0,
            slots: [const { MaybeUninit::uninit() }; GATHERED_SLOTS],
            element_bytes: 0,
            #[cfg(feature = "profile")]
            wants_name: false,
        }
    }

    /// Lends `body` a tracer that reports to `visitor`, which has had every slot when this returns.
    #[inline(always)]
    pub(crate) fn with(visitor: &mut impl Visitor, covered: Range<Address>, body: impl FnOnce(&mut Self)) {
        let erased = NonNull::from(visitor.erased());
        // SAFETY: this only erases a lifetime, and `visitor` is not used again until the tracer has no more use for it.
        let erased = unsafe { mem::transmute::<NonNull<dyn Visitor + '_>, NonNull<dyn Visitor>>(erased) };
        let mut tracer = Self::new(erased, covered);
        body(&mut tracer);
        // Most values fit the buffer, and so cost no dynamic call but that of `trace`.
        for &slot in tracer.gathered() {
            visitor.visit_slot(slot, slot.target());
        }
    }

    #[inline(always)]
    pub(super) fn gather(&mut self, slot: Slot) {
        // SAFETY: the buffer is never left full.
        unsafe { self.slots.get_unchecked_mut(self.len) }.write(slot);
        self.len += 1;
        if self.len == GATHERED_SLOTS {
            self.flush();
        }
    }

    #[inline(always)]
    fn gathered(&self) -> &[Slot] {
        // SAFETY: `gather` has written that many.
        unsafe { self.slots.get_unchecked(..self.len).assume_init_ref() }
    }

    #[cold]
    #[inline(never)]
    fn flush(&mut self) {
        let mut visitor = self.visitor;
        // SAFETY: as in `Tracer::visitor`.
        unsafe { visitor.as_mut() }.visit_slots(self.gathered());
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn element_bytes(&self) -> usize {
        self.element_bytes
    }

    /// Counts elements that a container traces. All are in memory at once, so the sum fits.
    #[inline(always)]
    pub(crate) fn count_elements(&mut self, bytes: usize) {
        self.element_bytes = self.element_bytes.wrapping_add(bytes);
    }

    /// Whether the stack is so deep that the tracer traces `part` from a [backlog](super::backlog), and
    /// the caller must not.
    ///
    /// # Safety
    /// `part` belongs to the value being traced. If the answer is yes, the caller does not borrow it again.
    #[inline(always)]
    pub(crate) unsafe fn takes_over<T: ?Sized + Trace>(&mut self, part: &mut T) -> bool {
        // What has no destructor owns no container, so the recursion ends with it.
        mem::needs_drop::<T>() && stack::is_far_from(self) && self.put_off(part)
    }

    #[cold]
    #[inline(never)]
    fn put_off<T: ?Sized + Trace>(&mut self, part: &mut T) -> bool {
        let waiting = Waiting::new(part);
        if let Some(mut backlog) = self.backlog {
            // SAFETY: the backlog outlives this tracer, and `drain` does not borrow it while a part is traced.
            match unsafe { backlog.as_mut() }.offer(waiting) {
                Offer::Taken => return true,
                Offer::TooSoon => return false,
                Offer::NoRoom => {}
            }
        }
        self.drain(waiting);
        true
    }

    /// Traces `first` and all that it owns.
    #[inline(never)]
    fn drain(&mut self, first: Waiting) {
        let mut backlog = Backlog::new();
        let mut backlog = NonNull::from(&mut backlog);
        // A tracer measures the stack from its own address, so a new one has a new allowance.
        let mut tracer = Self::new(self.visitor, self.covered.clone());
        tracer.backlog = Some(backlog);
        self.flush();
        let mut next = Some(first);
        while let Some(Waiting { part, resume }) = next {
            // SAFETY: the collector has the value to itself, and by rule 1 of `Trace` the calls that
            // led to the part left it in place. No call that could borrow the backlog is running at `pop`.
            unsafe {
                resume(part, &mut tracer);
                next = backlog.as_mut().pop();
            }
        }
        tracer.flush();
        self.count_elements(tracer.element_bytes);
    }

    /// Like [`Tracer::with`], and tells the visitor the names of fields.
    #[cfg(feature = "profile")]
    pub(crate) fn naming(visitor: &mut impl Visitor, covered: Range<Address>, body: impl FnOnce(&mut Self)) {
        Self::with(visitor, covered, |tracer| {
            tracer.wants_name = true;
            body(tracer);
        });
    }

    /// Traces `value`, which is the field called `name`. Without the `profile` feature the name is not even kept.
    #[inline(always)]
    pub(crate) fn field<T: ?Sized + Trace>(&mut self, _name: &'static str, value: &mut T) {
        #[cfg(feature = "profile")]
        if self.wants_name {
            return self.named_field(_name, &mut |tracer| value.trace(tracer));
        }
        value.trace(self);
    }

    #[cfg(feature = "profile")]
    #[cold]
    fn named_field(&mut self, name: &'static str, trace: &mut dyn FnMut(&mut Self)) {
        self.wants_name = false;
        self.flush();
        self.visitor().set_field(name);
        // The field's deep parts must be done while it is the one named, so they join no outer backlog.
        let outer = self.backlog.take();
        trace(self);
        self.backlog = outer;
        self.flush();
        self.visitor().set_field("");
        self.wants_name = true;
    }

    #[inline(always)]
    pub(crate) fn visitor(&mut self) -> &mut dyn Visitor {
        // SAFETY: `with` holds the only borrow of the visitor for as long as the tracer exists.
        unsafe { self.visitor.as_mut() }
    }

    /// Reports a cell, so that a write to it is noticed even if it lies outside the heap.
    #[inline(always)]
    pub(crate) fn note_cell<T: ?Sized>(&mut self, cell: &T) {
        let start = Address::of(cell);
        if !self.covered.contains(&start) && size_of_val(cell) != 0 {
            self.visitor().visit_outside_cell(start..start + size_of_val(cell));
        }
    }
}

impl fmt::Debug for Tracer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tracer").finish_non_exhaustive()
    }
}
