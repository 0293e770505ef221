//! The process-wide map from an address to what is known about it.
//!
//! The address space is cut into regions. A region gets its tables when a heap first has memory
//! or remembers a cell in it, and keeps them.
//!
//! Mapped pages count even if they are never touched: against the commit limit of Windows or of a strict Linux, and
//! as memory under `mlockall`. So only the tables that are read for any address are committed at once. The rest,
//! which is nine tenths, is committed a *section* at a time, when the pool first maps blocks there.

use super::{BLOCK_BYTES, CARD_BYTES, block::Descriptor};
use crate::platform::{
    Address, WORD,
    copies::{ADDRESS_BITS, Directory, REGION_BITS, REGION_COUNT, USES_BOTH_ENDS},
    pages,
};
use std::{
    mem::offset_of,
    ptr,
    sync::atomic::{
        AtomicBool, AtomicU8, AtomicU64, AtomicUsize,
        Ordering::{Acquire, Release},
    },
};

const REGION_BYTES: usize = 1 << REGION_BITS;

/// Smaller sections fit a small heap better. But Linux allows a process only so many mappings, and each gap
/// between committed sections costs six.
const SECTION_BYTES: usize = 8 << 20;

#[cfg(any(target_os = "aix", target_arch = "sparc64"))]
compile_error!(
    "Tenure does not support AIX or 64-bit SPARC: they map memory at addresses that need more than 48 bits, \
     and the write barrier's table covers only 48"
);

/// The bytes that one word of a bitmap covers.
pub(super) const BITMAP_SPAN: usize = WORD * usize::BITS as usize;

const _: () = assert!(
    WORD < 8 || size_of::<Region>() == REGION_BYTES / SECTION_BYTES * 320_001,
    "copies of the crate share these tables, so raise `REVISION` in the registry when they change"
);

/// The tables of one region. All zeroes is a valid state, in which the region is unused.
#[repr(C)]
pub(super) struct Region {
    pub(super) cards: Table<AtomicU8, { REGION_BYTES / CARD_BYTES }>,
    /// Apart from the descriptors, so that the collector's most frequent lookup stays in cache.
    pub(super) kinds: Table<AtomicU8, { REGION_BYTES / BLOCK_BYTES }>,
    pub(super) batches: Table<AtomicU8, { REGION_BYTES / BLOCK_BYTES }>,
    /// Apart from the descriptors, as it says whether an address has one.
    pub(super) heaps: Table<AtomicU64, { REGION_BYTES / BLOCK_BYTES }>,
    is_committed: Table<AtomicBool, { REGION_BYTES / SECTION_BYTES }>,
    /// From here on, an entry can be read only if its section is committed.
    pub(super) descriptors: Table<Descriptor, { REGION_BYTES / BLOCK_BYTES }>,
    pub(super) bitmaps: [Table<AtomicUsize, { REGION_BYTES / BITMAP_SPAN }>; 2],
}

/// One entry for each of `N` equal parts of a region.
#[repr(transparent)]
pub(super) struct Table<T, const N: usize>([T; N]);

impl<T, const N: usize> Table<T, N> {
    #[inline(always)]
    fn index(address: Address) -> usize {
        (address.0 % REGION_BYTES) / (REGION_BYTES / N)
    }

    #[inline(always)]
    pub(super) fn at(&self, address: Address) -> &T {
        &self.0[Self::index(address)]
    }

    /// The entries for the block that starts at `start`.
    #[inline(always)]
    pub(super) fn of_block(&self, start: Address) -> &[T] {
        &self.0[Self::index(start)..][..BLOCK_BYTES / (REGION_BYTES / N)]
    }

    /// Commits the entries for the section that starts at `start`, and returns false if the system refuses.
    fn commit(&self, start: Address) -> bool {
        let entries = &self.0[Self::index(start)..][..SECTION_BYTES / (REGION_BYTES / N)];
        // SAFETY: a table lies in its region's reservation, which is whole pages and holds nothing but tables.
        unsafe { pages::commit(Address::of(entries), size_of_val(entries)) }
    }
}

impl Region {
    #[inline(always)]
    fn index(address: Address) -> usize {
        (address.0 >> REGION_BITS) % REGION_COUNT
    }

    /// Whether `address` has entries of its own. Any other shares those of one that has.
    pub(super) fn covers(address: Address) -> bool {
        is_covered(address, ADDRESS_BITS, USES_BOTH_ENDS)
    }

    #[inline(always)]
    pub(super) fn find(address: Address) -> Option<&'static Self> {
        // SAFETY: a region is valid from the moment it is entered, and is never unmapped. Its uncommitted entries are
        // atomics, which are read only when asked for, and only a `Block` leads to them.
        unsafe { Directory::get(Self::index(address)).cast::<Self>().as_ref() }
    }

    /// The region of `address`, if it is in range and has one. Every copy of the crate then finds it too, which
    /// its barrier needs before a card there is armed.
    #[inline]
    fn find_for_all_copies(address: Address) -> Option<&'static Self> {
        let region = Self::find(address).filter(|_| Self::covers(address))?;
        Directory::spread(Self::index(address), ptr::from_ref(region).cast_mut().cast()).then_some(region)
    }

    /// # Safety
    /// The region exists, as it does for every address that a heap has ever held.
    #[inline(always)]
    pub(super) unsafe fn of(address: Address) -> &'static Self {
        // SAFETY: the region was entered in the directory, which never loses one.
        unsafe { Self::find(address).unwrap_unchecked() }
    }

    /// The region of `address`, or `None` if it is out of range or the system refuses its tables.
    pub(super) fn find_or_create(address: Address) -> Option<&'static Self> {
        if !Self::covers(address) {
            return None;
        }
        if Self::find(address).is_none() {
            Self::create(address);
        }
        Self::find_for_all_copies(address)
    }

    /// Does nothing if the system refuses, or another thread is first.
    #[cold]
    fn create(address: Address) {
        let bytes = size_of::<Self>().next_multiple_of(pages::MAX_PAGE_BYTES);
        let Some(tables) = pages::reserve(bytes) else { return };
        // The tables are touched sparsely, and a huge page would make a small heap large.
        pages::use_huge_pages(tables, bytes, false);
        // SAFETY: the range is the start of the reservation, which holds nothing but tables.
        let is_usable = unsafe { pages::commit(tables, offset_of!(Self, descriptors)) };
        if !(is_usable && Directory::insert(Self::index(address), tables.as_ptr())) {
            // SAFETY: these tables were not entered, so nobody has seen them.
            unsafe { pages::unmap(tables, bytes) };
        }
    }

    /// Makes sure that every address in `start..end` has a region, and an entry in each of its tables.
    pub(super) fn commit_all(start: Address, end: Address) -> Option<()> {
        let mut sections = (start.align_down(SECTION_BYTES).0..end.0).step_by(SECTION_BYTES).map(Address);
        sections.try_for_each(|section| Self::find_or_create(section)?.commit(section))
    }

    /// It needs no lock, which copies and forks could not share: committing a page twice does no harm.
    fn commit(&self, section: Address) -> Option<()> {
        let is_committed = self.is_committed.at(section);
        if is_committed.load(Acquire) {
            return Some(());
        }
        let is_granted = self.descriptors.commit(section) && self.bitmaps.iter().all(|bitmap| bitmap.commit(section));
        is_granted.then(|| is_committed.store(true, Release))
    }
}

#[inline(always)]
fn is_covered(address: Address, bits: u32, uses_both_ends: bool) -> bool {
    let bytes_at_the_top = if uses_both_ends { 1 << (bits - 1) } else { 0 };
    address.0.wrapping_add(bytes_at_the_top) >> REGION_BITS < 1 << (bits - REGION_BITS)
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::is_covered;
    use crate::platform::Address;

    #[test]
    fn of_two_addresses_that_share_entries_one_is_covered() {
        let (high, alias) = (Address(0xffff_fc7f_ef00_0000), Address(0xfc7f_ef00_0000));
        assert!(is_covered(high, 48, true) && !is_covered(alias, 48, true));
        assert!(is_covered(alias, 48, false) && !is_covered(high, 48, false));
        assert!(!is_covered(alias, 47, false));
        for (bits, uses_both_ends) in [(47, false), (48, false), (48, true)] {
            assert!(is_covered(Address(0x7fff_ffff_ffff), bits, uses_both_ends));
            assert!(!is_covered(Address(0xffff_7fff_ffff_ffff), bits, uses_both_ends));
        }
    }
}
