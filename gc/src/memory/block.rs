//! Blocks: the unit in which a heap holds memory.

use super::{list::CHAINS, region::Region};
use crate::{
    object::{MAX_SMALL_BYTES, Object},
    platform::{Address, copies::registry, sanitizer},
};
use std::{
    mem,
    num::NonZeroU64,
    sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU64, AtomicUsize, Ordering::Relaxed},
};

pub(crate) const BLOCK_BYTES: usize = 2 * MAX_SMALL_BYTES;

const _: () = assert!(BLOCK_BYTES <= u16::MAX as usize, "a descriptor holds sizes within a block in 16 bits");

/// A heap's identity. No two heaps of a process ever share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HeapId(NonZeroU64);

impl HeapId {
    pub(crate) fn unique() -> Self {
        Self(NonZeroU64::MIN.saturating_add(registry::unique_id()))
    }

    pub(super) fn get(self) -> u64 {
        self.0.get()
    }
}

/// What a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum BlockKind {
    /// Nothing, or only dead objects that wait for their destructors.
    Free = 0,
    Old,
    /// Old objects, of which only the marked ones are alive.
    Unswept,
    /// Objects that the running collection has copied, and that stay young.
    Survivor,
    /// Young objects that become old where they are.
    InPlace,
    /// Objects made since the last collection.
    Eden,
    /// Objects that survived the last collection, and are promoted by the next.
    Aged,
    /// Old objects that the running compaction is moving out.
    Evacuating,
}

impl BlockKind {
    #[inline(always)]
    pub(crate) fn is_old(self) -> bool {
        matches!(self, Self::Old | Self::Unswept)
    }
}

const HAS_SERIAL: u64 = 1;
const HAS_REUSED_HOLES: u64 = 2;
const SERIAL_SHIFT: u32 = 2;

/// What is known about a block, besides its kind, its batch and its heap.
// Copies of the crate that other compilers built use the same tables.
#[repr(C)]
pub(super) struct Descriptor {
    /// In the first and the last block of a free extent, the owner of the set that it is in. Otherwise zero.
    pub(super) free_in: AtomicU64,
    /// The block's place in each sort of [list](super::list).
    pub(super) links: [AtomicUsize; CHAINS],
    /// In the first block of an extent, and the last of a free one, its size.
    pub(super) extent_bytes: AtomicUsize,
    /// The start and the size of the mapping that the block is a part of.
    pub(super) mapping: [AtomicUsize; 2],
    /// The large object that the block is a part of, or zero.
    large_object: AtomicUsize,
    /// Zero until an object is hashed in this use of the block. Then its [serial](Block::serial), above two flags.
    identity: AtomicU64,
    objects_at_sweep: AtomicU16,
    /// The size of its [tail](super::tails), and of the part of that which the system has back.
    tail_bytes: AtomicU16,
    trimmed_bytes: AtomicU16,
    /// Which thread last filled the block, below [`Block::USERS`].
    user: AtomicU8,
    /// In the first block of a mapping, whether that has asked for huge pages.
    pub(super) has_huge_pages: AtomicBool,
}

/// A block that some heap holds or once held, so its region has all its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Block(Address);

impl Block {
    /// How many threads of a heap have free blocks kept apart for them. Further ones share.
    pub(super) const USERS: usize = 8;

    /// How many batches a collection set can have.
    pub(crate) const BATCHES: usize = u8::MAX as usize;

    /// # Safety
    /// `address` is or was in a mapping of the [pool](super::pool).
    #[inline(always)]
    pub(super) unsafe fn containing(address: Address) -> Self {
        Self(address.align_down(BLOCK_BYTES))
    }

    /// The block that holds the start of `object`'s payload.
    #[inline(always)]
    pub(crate) fn of(object: Object) -> Self {
        Self(object.address().align_down(BLOCK_BYTES))
    }

    /// The block that holds `address`, if it belongs to `heap`.
    pub(crate) fn find(address: Address, heap: HeapId) -> Option<Self> {
        let region = Region::find(address).filter(|_| Region::covers(address))?;
        let owner = region.heaps.at(address).load(Relaxed);
        (owner == heap.0.get()).then(|| Self(address.align_down(BLOCK_BYTES)))
    }

    #[inline(always)]
    pub(super) fn region(self) -> &'static Region {
        // SAFETY: a block is only ever made for an address whose region exists, and regions stay.
        unsafe { Region::of(self.0) }
    }

    #[inline]
    pub(super) fn descriptor(self) -> &'static Descriptor {
        self.region().descriptors.at(self.0)
    }

    #[inline(always)]
    pub(crate) fn start(self) -> Address {
        self.0
    }

    #[inline(always)]
    pub(crate) fn end(self) -> Address {
        self.0 + BLOCK_BYTES
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> BlockKind {
        // SAFETY: the byte is zero or was stored by `set_kind`.
        unsafe { mem::transmute::<u8, BlockKind>(self.region().kinds.at(self.0).load(Relaxed)) }
    }

    #[inline]
    pub(crate) fn set_kind(self, kind: BlockKind) {
        self.region().kinds.at(self.0).store(kind as u8, Relaxed);
    }

    /// Starts a new use of a free block, which has no objects yet.
    #[inline]
    pub(super) fn begin_use(self, kind: BlockKind) {
        sanitizer::poison(self.0.as_ptr(), BLOCK_BYTES);
        self.set_kind(kind);
        self.descriptor().identity.store(0, Relaxed);
    }

    /// A number that no other use of any block has. It is drawn when it is first asked for.
    #[inline]
    pub(crate) fn serial(self) -> u64 {
        #[cold]
        fn draw(identity: &AtomicU64) -> u64 {
            let drawn = registry::unique_id() << SERIAL_SHIFT | HAS_SERIAL;
            identity.compare_exchange(0, drawn, Relaxed, Relaxed).err().unwrap_or(drawn)
        }
        let identity = &self.descriptor().identity;
        let word = identity.load(Relaxed);
        (if word == 0 { draw(identity) } else { word }) >> SERIAL_SHIFT
    }

    /// Comes before an object is put in one of its holes. That matters only if one was hashed there before.
    #[inline]
    pub(crate) fn note_holes_reused(self) {
        let identity = &self.descriptor().identity;
        if identity.load(Relaxed) & (HAS_SERIAL | HAS_REUSED_HOLES) == HAS_SERIAL {
            identity.fetch_or(HAS_REUSED_HOLES, Relaxed);
        }
    }

    /// Whether an object may lie where a hashed one did, in this use of the block.
    #[inline]
    pub(crate) fn has_reused_holes(self) -> bool {
        self.descriptor().identity.load(Relaxed) & HAS_REUSED_HOLES != 0
    }

    /// If it is in the collection set, the batch that it will be emptied with.
    #[inline(always)]
    pub(crate) fn batch(self) -> Option<usize> {
        usize::from(self.region().batches.at(self.0).load(Relaxed)).checked_sub(1)
    }

    pub(crate) fn set_batch(self, batch: Option<usize>) {
        self.region().batches.at(self.0).store(batch.map_or(0, |index| index as u8 + 1), Relaxed);
    }

    pub(crate) fn objects_at_sweep(self) -> usize {
        self.descriptor().objects_at_sweep.load(Relaxed).into()
    }

    pub(crate) fn set_objects_at_sweep(self, count: usize) {
        self.descriptor().objects_at_sweep.store(count as u16, Relaxed);
    }

    /// The room at its end that no object gets until the block is free.
    #[inline]
    pub(crate) fn tail_bytes(self) -> usize {
        self.descriptor().tail_bytes.load(Relaxed).into()
    }

    pub(super) fn set_tail_bytes(self, bytes: usize) {
        self.descriptor().tail_bytes.store(bytes as u16, Relaxed);
    }

    /// The part of its tail that has gone back to the system, and must not be touched.
    #[inline]
    pub(crate) fn trimmed_bytes(self) -> usize {
        self.descriptor().trimmed_bytes.load(Relaxed).into()
    }

    pub(super) fn set_trimmed_bytes(self, bytes: usize) {
        self.descriptor().trimmed_bytes.store(bytes as u16, Relaxed);
    }

    #[inline]
    pub(super) fn user(self) -> usize {
        self.descriptor().user.load(Relaxed).into()
    }

    #[inline]
    pub(super) fn set_user(self, user: usize) {
        self.descriptor().user.store(user as u8, Relaxed);
    }

    pub(super) fn set_heap(self, heap: Option<HeapId>) {
        self.region().heaps.at(self.0).store(heap.map_or(0, |heap| heap.0.get()), Relaxed);
    }

    pub(crate) fn large_object(self) -> Option<Object> {
        let address = self.descriptor().large_object.load(Relaxed);
        // SAFETY: `set_large_object` stores only the address of an object that is still there.
        (address != 0).then(|| unsafe { Object::at(Address(address)) })
    }

    /// # Safety
    /// `payload` is that of an object that lies in this block, and is cleared before the block is freed.
    pub(crate) unsafe fn set_large_object(self, payload: Address) {
        self.descriptor().large_object.store(payload.0, Relaxed);
    }

    pub(crate) fn clear_large_object(self) {
        self.descriptor().large_object.store(0, Relaxed);
    }
}
