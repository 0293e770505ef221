//! The array that leads from a region's number to its tables.
//!
//! It is a static, so that the barrier needs no load to find it. Each [copy](super) of
//! the crate therefore has its own, and this keeps them alike. An entry is set once, in the founder's
//! directory first, and then spread to the others. A copy that joins is listed first, and then imports the
//! founder's entries. Those steps are sequentially consistent, so the spread finds the new copy or the
//! import finds the new entry.
//!
//! It has megabytes of entries and uses a few. So the founder [seals](Directory::seal) its own, and a page is
//! unsealed for its first entry.

use super::registry;
use crate::platform::{Address, WORD, abort::abort, pages};
use std::{
    ptr,
    sync::atomic::{
        AtomicBool, AtomicPtr,
        Ordering::{Acquire, SeqCst},
    },
};

const IS_64_BIT: bool = usize::BITS == 64;
/// x86-64 leaves the upper half of its 48 bits to the kernel.
const USES_LOWER_HALF: bool = cfg!(target_arch = "x86_64") && !USES_BOTH_ENDS;
/// Even with 52 or 57 bits, Linux on x86-64 and AArch64 maps nothing higher unless it is asked to. A
/// higher chunk is refused, and the owner of a higher cell is scanned in every minor collection.
pub(crate) const ADDRESS_BITS: u32 = if IS_64_BIT { 48 - USES_LOWER_HALF as u32 } else { 32 };
/// One more bit halves the directory, and doubles each region's cards. Windows charges for both in full.
pub(crate) const REGION_BITS: u32 = if IS_64_BIT { 28 + cfg!(windows) as u32 } else { 24 };
pub(crate) const REGION_COUNT: usize = 1 << (ADDRESS_BITS - REGION_BITS);
/// On x86-64, illumos and Solaris also map memory in the highest 2^47 bytes. The processor has no
/// addresses between those and the lowest 2^47, so the low 48 bits still tell any two apart.
pub(crate) const USES_BOTH_ENDS: bool =
    cfg!(all(any(target_os = "illumos", target_os = "solaris"), target_arch = "x86_64"));

/// Importing skips the groups of entries that are unused, as reading all would touch megabytes.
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

    /// Gives a region these tables and returns true, unless it has some already or the system refuses.
    /// Only a [spread](Self::spread) that succeeds shows that every copy has them.
    pub(crate) fn insert(index: usize, tables: *mut ()) -> bool {
        let founding = registry::founding_directory();
        if !founding.unseal(index) {
            return false;
        }
        founding.is_group_used[index / GROUP_LEN].store(true, SeqCst);
        let outcome = founding.entries[index].compare_exchange(ptr::null_mut(), tables, SeqCst, SeqCst);
        _ = Self::spread(index, outcome.err().unwrap_or(tables));
        outcome.is_ok()
    }

    /// Makes sure that every copy has an entry that one has. The thread that inserted it may be only
    /// half done, or may have been left behind by a fork. It returns false if the system refuses.
    #[inline]
    #[must_use]
    pub(crate) fn spread(index: usize, tables: *mut ()) -> bool {
        // Every barrier reads this cache line, so it is written only if it changes.
        registry::directories()
            .all(|directory| !directory.entries[index].load(SeqCst).is_null() || directory.set(index, tables))
    }

    #[cold]
    fn set(&self, index: usize, tables: *mut ()) -> bool {
        self.unseal(index).then(|| self.entries[index].store(tables, SeqCst)).is_some()
    }

    /// Stops the system from charging for the entries, where that can be done.
    ///
    /// # Safety
    /// No entry has been set, and none is being set.
    pub(super) unsafe fn seal(&'static self) {
        // SAFETY: the entries are all null, and each is unsealed before it is written.
        unsafe { pages::seal(Address::of(&self.entries), size_of_val(&self.entries)) };
    }

    fn unseal(&self, index: usize) -> bool {
        // SAFETY: every directory is a static, and its entries are atomics.
        unsafe { pages::unseal(Address::of(&self.entries[index]), WORD) }
    }

    pub(super) fn import(&self, founding: &Self) {
        let groups = founding.is_group_used.iter().enumerate().filter(|(_, is_used)| is_used.load(SeqCst));
        for index in groups.flat_map(|(group, _)| group * GROUP_LEN..(group + 1) * GROUP_LEN) {
            let tables = founding.entries[index].load(SeqCst);
            // Only a copy that has just lost a race to be the founder is sealed, and so can be refused.
            if !tables.is_null() && !self.set(index, tables) {
                abort(format_args!("the system refused the memory to load another copy of the tenure crate"));
            }
        }
    }
}
