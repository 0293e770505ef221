//! The array that leads from a region's number to its tables.
//!
//! It is a static, so that the barrier needs no load to find it. Each [copy](crate::platform::copies) of
//! the crate therefore has its own, and this keeps them alike. An entry is set once, in the founder's
//! directory first, and then spread to the others. A copy that joins is listed first, and then imports the
//! founder's entries. Those steps are sequentially consistent, so the spread finds the new copy or the
//! import finds the new entry.

use super::region::{REGION_COUNT, Region};
use crate::platform::copies::registry;
use std::{
    ptr,
    sync::atomic::{
        AtomicBool, AtomicPtr,
        Ordering::{Acquire, SeqCst},
    },
};

/// Importing skips the groups of entries that are unused, as reading all would touch 8 MiB.
const GROUP_LEN: usize = 256;

pub(crate) static DIRECTORY: Directory = Directory {
    entries: [const { AtomicPtr::new(ptr::null_mut()) }; REGION_COUNT],
    is_group_used: [const { AtomicBool::new(false) }; REGION_COUNT / GROUP_LEN],
};

#[repr(C)]
pub(crate) struct Directory {
    entries: [AtomicPtr<Region>; REGION_COUNT],
    /// Only the founder's are set.
    is_group_used: [AtomicBool; REGION_COUNT / GROUP_LEN],
}

impl Directory {
    /// The tables of a region as this copy knows them, or null.
    #[inline(always)]
    pub(super) fn get(index: usize) -> *mut Region {
        DIRECTORY.entries[index].load(Acquire)
    }

    /// Gives a region these tables in every copy, and returns true, unless it has some already.
    pub(super) fn insert(index: usize, tables: *mut Region) -> bool {
        let founding = registry::founding_directory();
        founding.is_group_used[index / GROUP_LEN].store(true, SeqCst);
        let outcome = founding.entries[index].compare_exchange(ptr::null_mut(), tables, SeqCst, SeqCst);
        Self::spread(index, outcome.err().unwrap_or(tables));
        outcome.is_ok()
    }

    /// Makes sure that every copy has an entry that one has. The thread that inserted it may be only
    /// half done, or may have been left behind by a fork.
    #[inline]
    pub(super) fn spread(index: usize, tables: *mut Region) {
        for entry in registry::directories().map(|directory| &directory.entries[index]) {
            // Every barrier reads this cache line, so it is written only if it changes.
            if entry.load(SeqCst).is_null() {
                entry.store(tables, SeqCst);
            }
        }
    }

    pub(crate) fn import(&self, founding: &Self) {
        let groups = founding.is_group_used.iter().enumerate().filter(|(_, is_used)| is_used.load(SeqCst));
        for index in groups.flat_map(|(group, _)| group * GROUP_LEN..(group + 1) * GROUP_LEN) {
            let tables = founding.entries[index].load(SeqCst);
            if !tables.is_null() {
                self.entries[index].store(tables, SeqCst);
            }
        }
    }
}
