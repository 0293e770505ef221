//! Measuring what a minor collection scans in roots, and in objects that were old already.
//!
//! That work does not shrink with the nursery, so the sizer must know it apart from the survivors.
//! A value that proves costly is noted, so that its neighbours' writes do not have it scanned again.

use super::{Evacuator, General};
use crate::{
    config::tunables::{COSTLY_RESCAN_BYTES, UNSPLIT_BYTES},
    memory::{Block, CARD_BYTES},
    mutator::RootRef,
    object::{Object, TypeInfo},
    platform::fallible::TryPush,
    tracing::scan::Scanner,
};
use std::mem;

/// One worker's totals.
#[derive(Default)]
pub(super) struct Rescanned {
    pub(super) bytes: usize,
    /// The part of that in values of more than [`UNSPLIT_BYTES`].
    pub(super) unsplit_bytes: usize,
}

impl Evacuator<'_, '_> {
    /// Comes before scanning a value whose bytes may count.
    #[inline(always)]
    pub(super) fn begin_value(&mut self) {
        self.value_bytes = 0;
    }

    /// Counts the value that was just scanned, and returns its bytes.
    #[inline(always)]
    fn end_value(&mut self) -> usize {
        let bytes = mem::take(&mut self.value_bytes);
        self.rescanned.bytes += bytes;
        if bytes > UNSPLIT_BYTES {
            self.rescanned.unsplit_bytes += bytes;
        }
        bytes
    }

    #[inline(always)]
    pub(super) fn end_array_part(&mut self, array: Object) {
        // An array that this pass promotes is not old until the pass ends.
        if Block::of(array).kind().is_old() {
            let bytes = self.end_value();
            #[cfg(feature = "profile")]
            if bytes > 0 {
                self.findings.blame.note(array.info(), None, bytes);
            }
            if bytes > COSTLY_RESCAN_BYTES {
                self.findings.note_costly_owner(bytes);
            }
        }
    }

    /// Lists the objects of the next dirty card, and says whether there was one.
    #[inline]
    pub(super) fn unpack_card(&mut self) -> bool {
        let was_card = self.work.unpack_card(&mut self.overflow);
        // This stands for the objects that have bitmaps, which are too cheap to count one by one.
        self.rescanned.bytes += if was_card { CARD_BYTES } else { 0 };
        was_card
    }
}

impl General<'_, '_> {
    #[inline(always)]
    pub(super) fn rescan_root(&mut self, root: &RootRef) {
        self.0.begin_value();
        self.scan_root(root);
        let _bytes = self.0.end_value();
        #[cfg(feature = "profile")]
        if _bytes > COSTLY_RESCAN_BYTES {
            self.0.findings.blame.note(root.info(), Some(root), _bytes);
        }
    }

    /// Scans an object from a dirty card.
    ///
    /// # Safety
    /// As for [`Scanner::scan_object`].
    #[inline(never)]
    pub(super) unsafe fn rescan_object(&mut self, object: Object, info: &'static TypeInfo) {
        self.0.begin_value();
        // SAFETY: this worker took the object from its list, so no other scans it.
        unsafe {
            self.scan_out_of_line(object, info, true);
        }
        let bytes = self.0.end_value();
        if bytes > COSTLY_RESCAN_BYTES {
            #[cfg(feature = "profile")]
            self.0.findings.blame.note(info, None, bytes);
            self.0.findings.note_costly_owner(bytes);
            // A large object shares no card.
            if Block::of(object).large_object().is_none() {
                _ = self.0.findings.costly.try_push((object.address()..object.end(), bytes));
            }
        }
    }
}
