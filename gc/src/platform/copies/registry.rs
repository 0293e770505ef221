//! The list of the copies in this process.
//!
//! A copy appends itself with one compare-and-swap and never leaves, so there is no lock that a fork
//! could leave held, and nothing is allocated. Copies with the same key are *peers*, and the first of
//! them is their *founder*, which settles whatever they must agree on.

use super::{
    directory::{DIRECTORY, Directory},
    loader,
};
use crate::platform::Address;
use std::{
    iter, ptr,
    sync::{
        Once,
        atomic::{
            AtomicPtr, AtomicU64,
            Ordering::{Relaxed, SeqCst},
        },
    },
};

/// Raise it when [`Member`], the directory or the meaning of a region's tables changes between two releases.
const REVISION: u64 = 4;

/// The version is a part of it so that no two releases share tables, even if `REVISION` is forgotten.
const KEY: u64 = {
    let mut key = mix(REVISION, usize::BITS as u64);
    let mut version = env!("CARGO_PKG_VERSION").as_bytes();
    while let [byte, rest @ ..] = version {
        (key, version) = (mix(key, *byte as u64), rest);
    }
    key
};

const fn mix(key: u64, value: u64) -> u64 {
    (key.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The start of a [`Member`]. Every version of the crate reads it, so it can never change.
#[repr(C)]
struct Entry {
    key: u64,
    next: Link,
}

/// Null, or the next entry of the list.
#[repr(transparent)]
pub(super) struct Link(AtomicPtr<Entry>);

impl Link {
    pub(super) const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    fn append(&self, member: &'static Member) {
        let (mut link, entry) = (self, ptr::from_ref(member).cast_mut().cast());
        while let Err(taken) = link.0.compare_exchange(ptr::null_mut(), entry, SeqCst, SeqCst) {
            // SAFETY: a listed entry is a static of a binary that is never unloaded.
            link = unsafe { &(*taken).next };
        }
    }

    /// The first member with `key` from here on.
    #[inline]
    fn find(&self, key: u64) -> Option<&'static Member> {
        let mut link = self;
        loop {
            let pointer = link.0.load(SeqCst);
            // SAFETY: a listed entry is a static of a binary that is never unloaded.
            let entry = unsafe { pointer.as_ref() }?;
            if entry.key == key {
                // SAFETY: the pointer was made from a whole member, and an equal key means an equal layout.
                return Some(unsafe { &*pointer.cast() });
            }
            link = &entry.next;
        }
    }
}

/// One copy, as its peers see it. They may have been built by other compilers.
#[repr(C)]
struct Member {
    entry: Entry,
    directory: &'static Directory,
    /// Its [`RecordWrite`], or null until it has a heap to record a write for.
    record_write: AtomicPtr<()>,
    /// Only the founder's is used.
    ids_given: AtomicU64,
}

impl Member {
    const fn new(key: u64) -> Self {
        let entry = Entry { key, next: Link::new() };
        Self {
            entry,
            directory: &DIRECTORY,
            record_write: AtomicPtr::new(ptr::null_mut()),
            ids_given: AtomicU64::new(0),
        }
    }

    #[inline]
    fn and_later_peers(&'static self) -> impl Iterator<Item = &'static Self> {
        iter::successors(Some(self), |member| member.entry.next.find(member.entry.key))
    }
}

static THIS: Member = Member::new(KEY);
static FOUNDER: AtomicPtr<Member> = AtomicPtr::new((&raw const THIS).cast_mut());

#[inline(always)]
pub(super) fn address_of_this_copy() -> Address {
    Address::of(&THIS)
}

#[inline]
fn founder() -> &'static Member {
    // SAFETY: it is this copy's member or a listed one, which is never unloaded.
    unsafe { &*FOUNDER.load(SeqCst) }
}

#[inline]
fn other_peers() -> impl Iterator<Item = &'static Member> {
    founder().and_later_peers().filter(|&member| !ptr::eq(member, &THIS))
}

/// Lists this copy, unless it is listed. Its constructor calls this, and so does making a heap, which
/// an earlier constructor may do.
pub(super) extern "C" fn join() {
    static JOINED: Once = Once::new();
    // With a constructor, it is complete before the program can fork. Without one, it must not be used.
    if !loader::HAS_CONSTRUCTOR || JOINED.is_completed() {
        return;
    }
    // Outside `call_once`: this waits for the loader's lock, whose holder may be about to join.
    let list = loader::meeting_place();
    JOINED.call_once(|| {
        let Some(list) = list else { return };
        // A later copy stays unsealed: it must import entries, and could not report a refusal.
        if list.find(KEY).is_none() {
            // SAFETY: this copy makes no heap before it has joined, and no peer knows it yet.
            unsafe { THIS.directory.seal() };
        }
        list.append(&THIS);
        let founder = list.find(KEY).unwrap_or(&THIS);
        FOUNDER.store(ptr::from_ref(founder).cast_mut(), SeqCst);
        // After the append: a region that this misses is made by a thread that will see this copy in the list.
        THIS.directory.import(founder.directory);
    });
}

/// A number that no peer has been given. A later one is greater.
pub(crate) fn unique_id() -> u64 {
    join();
    founder().ids_given.fetch_add(1, Relaxed)
}

/// The directory that decides which tables a region has. Making a heap has joined the list by then.
pub(super) fn founding_directory() -> &'static Directory {
    founder().directory
}

/// The directories of this copy and of all its peers.
#[inline]
pub(super) fn directories() -> impl Iterator<Item = &'static Directory> {
    founder().and_later_peers().map(|member| member.directory)
}

/// The barrier's slow path, for the heap that this thread has entered through one copy.
pub(crate) type RecordWrite = extern "C" fn(Address);

/// Offers this copy's to its peers. A thread does so before it enters a heap, or gets the heap from one that has.
pub(crate) fn offer_barrier(record_write: RecordWrite) {
    THIS.record_write.store(record_write as *mut (), SeqCst);
}

/// Whether any other copy has joined.
#[inline(always)]
pub(crate) fn has_company() -> bool {
    !founder().entry.next.0.load(SeqCst).is_null()
}

/// Runs the barrier's slow path in every other copy.
#[cold]
pub(crate) fn record_elsewhere(address: Address) {
    for function in other_peers().map(|member| member.record_write.load(SeqCst)).filter(|function| !function.is_null())
    {
        // SAFETY: `offer_barrier` stored such a function, in a binary that is never unloaded.
        let record_write = unsafe { std::mem::transmute::<*mut (), RecordWrite>(function) };
        record_write(address);
    }
}

/// What to add to a report of a pointer that leads out of its heap.
pub(crate) fn stray_pointer_hint() -> &'static str {
    match other_peers().next() {
        Some(_) => ". This process has several copies of the tenure crate: store no `Gc` of one's heap in another's",
        None => "",
    }
}

#[cfg(test)]
mod tests {
    use super::{Link, Member};
    use std::ptr;

    #[test]
    fn a_member_meets_only_those_with_its_key() {
        static MEMBERS: [Member; 4] = [Member::new(1), Member::new(2), Member::new(1), Member::new(2)];
        let list = Link::new();
        MEMBERS.iter().for_each(|member| list.append(member));
        for (key, indices) in [(1, [0, 2]), (2, [1, 3])] {
            let peers = list.find(key).unwrap().and_later_peers().map(ptr::from_ref);
            assert!(peers.eq(indices.map(|index| &raw const MEMBERS[index])));
        }
        assert!(list.find(3).is_none());
    }
}
