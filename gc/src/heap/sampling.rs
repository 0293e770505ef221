//! The allocation slow path while the profiler samples.
//!
//! The heap then says that it checks allocations, so whatever would open a TLAB's fast path leaves it closed. Only this
//! path opens it, and only as far as the next sample point. The object that meets the point comes back here.

use super::{Mode, Mutator, stay::Stay};
use crate::{
    mutator::Chance,
    object::{Object, Shape, TypeInfo},
    sizing::OutOfMemory,
};
use std::{cell::Cell, num::NonZeroU32};

impl Stay {
    /// Makes an object, and offers it to the sampler if there is one.
    ///
    /// # Safety
    /// `shape` is that of `info` with `len` elements.
    #[inline(never)]
    pub(super) unsafe fn new_sampled(
        &self,
        info: &'static TypeInfo,
        len: usize,
        shape: Shape,
        is_movable: bool,
    ) -> Result<Object, OutOfMemory> {
        let (attachment, bytes) = (&self.attachment, shape.prefix + shape.payload);
        let fits_tlab = is_movable && shape.is_small();
        let chance = if fits_tlab { attachment.tlab.chance(shape) } else { Chance::Undecided(bytes) };
        let (object, gap) = self.with_collector(|collector| {
            // What would not have come to the collector still does not, so that sampling sways none of its decisions.
            let at_hand = (fits_tlab && !collector.must_see_each_object()).then(|| {
                attachment.tlab.set_open(true);
                attachment.tlab.take(shape).or_else(|| attachment.take_from_holes(shape))
            });
            let object = match at_hand.flatten() {
                // SAFETY: the room was taken for this shape.
                Some(payload) => unsafe { Object::create(payload, info, len) },
                // SAFETY: it is this heap's collector, and the shape is right by the contract.
                None => unsafe { self.new_in(collector, info, len, shape, is_movable) }?,
            };
            Ok((object, collector.offer_sample(object, bytes, chance, attachment.site().get())))
        })?;
        if let Some(gap) = gap {
            attachment.tlab.open_for(gap);
        }
        Ok(object)
    }
}

impl<M: Mode> Mutator<M> {
    /// The number of this thread's current site.
    #[inline(always)]
    pub(crate) fn site_number(&self) -> &Cell<Option<NonZeroU32>> {
        self.stay.attachment.site()
    }
}
