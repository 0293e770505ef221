//! Giving free memory to other heaps, and back to the system.

use super::Collector;
use crate::{memory::warm, platform::malloc, sizing::Unwanted};

impl Collector {
    pub(super) fn give_back(&mut self, unwanted: Unwanted) {
        let store = &mut self.parts.spaces.store;
        match unwanted {
            Unwanted::Unused(bytes) => store.scavenge(bytes),
            Unwanted::Spare(bytes) => {
                let shared = store.share(bytes);
                store.scavenge(bytes - shared);
            }
            Unwanted::Everything => {
                store.scavenge(usize::MAX);
                warm::flush();
                malloc::trim();
            }
        }
    }

    /// Lets other heaps have the free blocks, as the only thread is leaving.
    pub(crate) fn share_free_blocks(&mut self) {
        let bytes = self.sizer.spare_while_empty(&self.readings());
        if bytes > 0 && self.parts.spaces.store.has_company() {
            self.parts.spaces.store.share(bytes);
        }
    }

    #[inline(never)]
    pub(super) fn keep_under_ceiling(&mut self) {
        let ceiling = self.sizer.ceiling(&self.readings());
        self.parts.spaces.store.scavenge_down_to(ceiling);
    }
}
