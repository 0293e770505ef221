//! The array that leads from a region's number to its tables.
//!
//! It is a static, so that the barrier needs no load to find it. Each [copy](super) of
//! the crate therefore has its own, and this keeps them alike. An entry is set once, in the founder's
//! directory first, and then spread to the others. A copy that joins is listed first, and then imports the
//! founder's entries. Those steps are sequentially consistent, so the spread finds the new copy or the
//! import finds the new entry.

use super::registry;
use std::{
    ptr,
    sync::atomic::{
        AtomicBool, AtomicPtr,
        Ordering::{Acquire, SeqCst},
    },
};

const IS_64_BIT: bool = usize::BITS == 64;
/// Even with 52 or 57 bits, Linux on x86-64 and AArch64 maps nothing higher unless it is asked to. A
/// higher chunk is refused, and the owner of a higher cell is scanned in every minor collection.
pub(crate) const ADDRESS_BITS: u32 = if IS_64_BIT { 48 } else { 32 };
pub(crate) const REGION_BITS: u32 = if IS_64_BIT { 28 } else { 24 };
pub(crate) const REGION_COUNT: usize = 1 << (ADDRESS_BITS - REGION_BITS);
/// On x86-64, illumos and Solaris also map memory in the highest 2^47 bytes. The processor has no
/// addresses between those and the lowest 2^47, so the low 48 bits still tell any two apart.
pub(crate) const USES_BOTH_ENDS: bool =
    cfg!(all(any(target_os = "illumos", target_os = "solaris"), target_arch = "x86_64"));

/// Importing skips the groups of entries that are unused, as reading all would touch 8 MiB.
const GROUP_LEN: usize = 256;

pub(super) static DIRECTORY: Directory = Directory {
    entries: [const { AtomicPtr::new(ptr::null_mut()) }; REGION_COUNT],
    is_group_used: [const { AtomicBool::new(false) }; REGION_COUNT / GROUP_LEN],
};

#[repr(C)]
pub(crate) struct Directory {
    entries: [AtomicPtr<()>; REGION_COUNT],
    /// Only the founder's are set.
    is_group_used: [AtomicBool; REGION_COUNT / GROUP_LEN],
}

impl Directory {
    /// The tables of a region as this copy knows them, or null.
    #[inline(always)]
    pub(crate) fn get(index: usize) -> *mut () {
        DIRECTORY.entries[index].load(Acquire)
    }

    /// Gives a region these tables in every copy, and returns true, unless it has some already.
    pub(crate) fn insert(index: usize, tables: *mut ()) -> bool {
        let founding = registry::founding_directory();
        founding.is_group_used[index / GROUP_LEN].store(true, SeqCst);
        let outcome = founding.entries[index].compare_exchange(ptr::null_mut(), tables, SeqCst, SeqCst);
        Self::spread(index, outcome.err().unwrap_or(tables));
        outcome.is_ok()
    }

    /// Makes sure that every copy has an entry that one has. The thread that inserted it may be only
    /// half done, or may have been left behind by a fork.
    #[inline]
    pub(crate) fn spread(index: usize, tables: *mut ()) {
        for entry in registry::directories().map(|directory| &directory.entries[index]) {
            // Every barrier reads this cache line, so it is written only if it changes.
            if entry.load(SeqCst).is_null() {
                entry.store(tables, SeqCst);
            }
        }
    }

    pub(super) fn import(&self, founding: &Self) {
        let groups = founding.is_group_used.iter().enumerate().filter(|(_, is_used)| is_used.load(SeqCst));
        for index in groups.flat_map(|(group, _)| group * GROUP_LEN..(group + 1) * GROUP_LEN) {
            let tables = founding.entries[index].load(SeqCst);
            if !tables.is_null() {
                self.entries[index].store(tables, SeqCst);
            }
        }
    }
}
