//! What the mutators ask of the collector between pauses.

use super::Collector;
use crate::{
    memory::{Allowance, BLOCK_BYTES},
    mutator::DestructorLog,
    object::{Object, Shape},
    platform::Address,
    sizing::{Growth, OutOfMemory},
    space::{Bump, HoleFiller, LargeSpace, identity::Id},
};
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

impl Collector {
    /// Whether mutators must keep the fast path closed, unless the sampler opens it.
    pub(crate) fn checks_allocations(&self) -> bool {
        #[cfg(feature = "profile")]
        if self.parts.tracked.sampler.is_some() {
            return true;
        }
        self.must_see_each_object()
    }

    /// Whether mutators must ask for each object: the checker notes it, or the limit refuses it.
    pub(crate) fn must_see_each_object(&self) -> bool {
        self.verifier.is_some() || self.sizer.is_over_limit(&self.readings())
    }

    /// How far the store may go for the program, or `None` if the heap is past its limit already.
    fn allowance(&mut self) -> Option<Allowance> {
        self.keep_under_ceiling();
        let readings = self.readings();
        (!self.sizer.is_over_limit(&readings)).then(|| Allowance::up_to(self.sizer.ceiling(&readings)))
    }

    /// Returns the payload address of a new object: from `tlab`, which is refilled if need be, or
    /// if there is none, from a block whose objects are never copied. `thread` tells the heap's threads apart.
    ///
    /// # Safety
    /// The caller writes the object's header before the next collection.
    pub(crate) unsafe fn allocate(
        &mut self,
        shape: Shape,
        tlab: Option<(&mut Bump, &mut HoleFiller)>,
        thread: usize,
    ) -> Result<Address, OutOfMemory> {
        let (used_before, mut hole_bytes) = (self.parts.spaces.store.used_bytes(), 0);
        let payload = self.allowance().and_then(|mut allowance| {
            let spaces = &mut self.parts.spaces;
            match tlab {
                // SAFETY: the object gets its header before the next collection.
                _ if !shape.is_small() => unsafe { spaces.large.allocate(shape, &mut spaces.store, &mut allowance) },
                Some(tlab) if self.pretenuring.fills_holes => {
                    let payload;
                    // SAFETY: that state lasts from the destructors of one pause to the start of the next.
                    (payload, hole_bytes) = unsafe { spaces.allocate_in_holes(shape, tlab, thread, &mut allowance) };
                    payload
                }
                _ => spaces.nursery.allocate(shape, tlab.map(|tlab| tlab.0), thread, &mut spaces.store, &mut allowance),
            }
        });
        let Some(payload) = payload else {
            let blocks = if shape.is_small() { BLOCK_BYTES } else { LargeSpace::bytes_for(shape) };
            return Err(self.fail(shape.bytes(), blocks));
        };
        self.sizer.charge((self.parts.spaces.store.used_bytes() - used_before).saturating_add_signed(hole_bytes));
        if self.sizer.is_pretenuring() {
            self.note_pretenured(payload);
        }
        if let Some(verifier) = &mut self.verifier {
            (super::verify::checks().note_allocation)(verifier, payload);
        }
        self.prefault_copy_reserve(thread);
        Ok(payload)
    }

    /// The first touch of a huge page can take longer than a whole pause may.
    fn prefault_copy_reserve(&mut self, thread: usize) {
        let bytes = self.sizer.copy_reserve();
        if bytes > 0 {
            let ceiling = self.sizer.ceiling(&self.readings());
            self.parts.spaces.store.prefault(bytes, thread, ceiling);
        }
    }

    /// Makes sure that the heap has, or may have, blocks for `bytes` of objects.
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        // One more block allows for the headers of a few objects, and for rounding.
        let blocks = bytes.div_ceil(BLOCK_BYTES).saturating_add(1).saturating_mul(BLOCK_BYTES);
        let allowance = self.allowance().filter(|_| blocks < isize::MAX as usize);
        if allowance.is_some_and(|mut allowance| self.parts.spaces.store.reserve(blocks, &mut allowance)) {
            return Ok(());
        }
        Err(self.sizer.out_of_memory(bytes, blocks, &self.readings()))
    }

    /// Fails if the heap is past its limit already, which it can be by what objects own.
    #[cfg(feature = "serde")]
    pub(crate) fn require_within_limit(&mut self) -> Result<(), OutOfMemory> {
        self.allowance().map(drop).ok_or_else(|| self.fail(0, 0))
    }

    /// The error for an allocation that needed `blocks` bytes. The next safepoint will make what room it can.
    pub(crate) fn fail(&mut self, requested: usize, blocks: usize) -> OutOfMemory {
        self.sizer.note_failure();
        self.sizer.out_of_memory(requested, blocks, &self.readings())
    }

    /// Empties a thread's log of objects with destructors, and makes room for as many again.
    pub(crate) fn renew_destructor_log(&mut self, log: &DestructorLog, object: Object) -> Result<(), OutOfMemory> {
        self.parts.tracked.destructors.renew(log).map_err(|_| self.fail(object.bytes(object.header()), 0))
    }

    /// Counts memory that new objects own outside the heap.
    pub(crate) fn add_owned(&mut self, bytes: usize) {
        self.sizer.charge_owned(bytes);
    }

    /// Counts memory that objects of any age have come to own, until a major cycle measures them.
    pub(crate) fn add_growth(&mut self, bytes: usize) {
        self.sizer.charge_growth(bytes);
    }

    pub(crate) fn add_dirty_cards(&mut self, cards: usize) {
        self.sizer.charge_writes(cards * crate::memory::CARD_BYTES);
    }

    /// Counts what cells have gained or given up.
    pub(crate) fn add_cell_growth(&mut self, growth: Growth) {
        self.sizer.charge_cells(growth);
    }

    /// Counts memory until the caller takes it off the returned total, and returns how much it counted.
    pub(crate) fn add_external(&mut self, bytes: usize) -> (Arc<AtomicUsize>, usize) {
        // Others only subtract, as adding takes the collector's lock.
        let bytes = bytes.min(usize::MAX - self.external_bytes.load(Relaxed));
        self.external_bytes.fetch_add(bytes, Relaxed);
        self.sizer.charge(bytes);
        (Arc::clone(&self.external_bytes), bytes)
    }

    /// The id of an object of this heap that has none [from its seed](Id::from_seed).
    pub(crate) fn id_of(&mut self, object: Object) -> Result<Id, OutOfMemory> {
        self.parts.tracked.serials.id_of(object).map_err(|_| self.fail(size_of::<Id>(), 0))
    }

    /// Keeps `object` alive and in place until the token is dropped.
    pub(crate) fn pin(&mut self, object: Object) -> Arc<()> {
        self.parts.tracked.pins.add(object)
    }
}
