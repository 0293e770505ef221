//! An untyped reference to an object.

use super::{
    Flags, Header, SEED_BYTES, Shape, State, Tracer, TypeInfo,
    header::{BUSY, forwarding},
};
use crate::{
    config::tunables::BUFFER_SEARCH_BYTES,
    platform::{Address, WORD, sanitizer},
};
use std::{
    hint,
    num::NonZeroUsize,
    ptr,
    sync::atomic::{AtomicUsize, Ordering::*},
    thread,
};

/// The address of an object's payload.
///
/// Whoever makes one promises that it has a header, and whoever keeps one forgets it before its
/// memory is reused. That is what lets the methods here read the header safely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Object(NonZeroUsize);

impl Object {
    /// # Safety
    /// `payload` is the payload address of an object.
    #[inline(always)]
    pub(crate) unsafe fn at(payload: Address) -> Self {
        // SAFETY: no object is at address zero.
        Self(unsafe { NonZeroUsize::new_unchecked(payload.0) })
    }

    /// Writes the prefix of a new object. `len` is ignored unless `info` has elements.
    ///
    /// # Safety
    /// The caller owns the room that `info.shape(len)` asks for around `payload`.
    #[inline(always)]
    pub(crate) unsafe fn create(payload: Address, info: &'static TypeInfo, len: usize) -> Self {
        // SAFETY: the prefix is part of that room.
        unsafe {
            (payload - WORD).as_ptr::<usize>().write(Header::new(info).word());
            if info.elements.is_some() {
                (payload - 2 * WORD).as_ptr::<usize>().write(len);
            }
            Self::at(payload)
        }
    }

    #[inline(always)]
    pub(crate) fn address(self) -> Address {
        Address(self.0.get())
    }

    #[inline(always)]
    fn header_word(&self) -> &AtomicUsize {
        // SAFETY: an object has a header. Once others can see the object, every write is atomic.
        unsafe { AtomicUsize::from_ptr((self.address() - WORD).as_ptr()) }
    }

    #[inline(always)]
    pub(crate) fn state(self) -> State {
        // SAFETY: that is where the word comes from.
        unsafe { State::of(self.header_word().load(Relaxed)) }
    }

    /// # Panics
    /// If the object has moved.
    #[inline(always)]
    pub(crate) fn header(self) -> Header {
        match self.state() {
            State::Present(header) => header,
            State::Forwarded(_) => has_moved(),
        }
    }

    /// # Safety
    /// The object is not claimed, and has not moved.
    #[inline(always)]
    pub(crate) unsafe fn header_unchecked(self) -> Header {
        // SAFETY: the word is this object's, which by the contract is present.
        unsafe { Header::of(self.header_word().load(Relaxed)) }
    }

    /// The copy, if the object has moved.
    #[inline(always)]
    pub(crate) fn forwarded(self) -> Option<Self> {
        match self.state() {
            State::Present(_) => None,
            State::Forwarded(copy) => Some(copy),
        }
    }

    /// Publishes a copy.
    ///
    /// # Safety
    /// `copy` is a whole copy of this object, which the caller has claimed or has to itself.
    #[inline(always)]
    pub(crate) unsafe fn forward_to(self, copy: Self) {
        self.header_word().store(forwarding(copy), Release);
    }

    /// Gives up copying, and leaves the object [`Flags::KEPT`].
    ///
    /// # Safety
    /// `header` is this object's, which the caller has claimed or has to itself.
    pub(crate) unsafe fn keep_in_place(self, header: Header) {
        self.header_word().store(header.with(Flags::KEPT).word(), Release);
    }

    /// Mutators may race to do this. Workers may not.
    #[inline]
    pub(crate) fn add_flags(self, flags: Flags) {
        self.header();
        self.header_word().fetch_or(flags.changeable_bits(), Relaxed);
    }

    /// Like `add_flags`, but does nothing if the object has any of them.
    #[inline]
    pub(crate) fn add_flags_once(self, flags: Flags) {
        self.header();
        let bits = flags.changeable_bits();
        _ = self.header_word().fetch_update(Relaxed, Relaxed, |word| (word & bits == 0).then_some(word | bits));
    }

    /// For a collection, while no other worker is running.
    #[inline]
    pub(crate) fn remove_flags(self, flags: Flags) {
        self.header_word().store(self.header().word() & !flags.changeable_bits(), Relaxed);
    }

    /// Unless the object has moved or is [`Flags::KEPT`], the caller now owns it, and must
    /// [forward](Self::forward_to) or [keep](Self::keep_in_place) it.
    #[inline(always)]
    pub(crate) fn claim(self) -> State {
        // SAFETY: the word is one that the header held.
        unsafe { State::of(self.try_claim().unwrap_or_else(|| self.claim_after_waiting())) }
    }

    #[inline(always)]
    fn try_claim(self) -> Option<usize> {
        let word = self.header_word().load(Acquire);
        if word & (BUSY | Flags::KEPT.changeable_bits()) != 0 {
            return (word != BUSY).then_some(word);
        }
        sanitizer::widen_race();
        self.header_word().compare_exchange(word, BUSY, Acquire, Relaxed).ok()
    }

    #[cold]
    fn claim_after_waiting(self) -> usize {
        loop {
            for _ in 0..100 {
                if let Some(word) = self.try_claim() {
                    return word;
                }
                hint::spin_loop();
            }
            // With more workers than cores, the copier may be waiting for this very core.
            thread::yield_now();
        }
    }

    #[inline(always)]
    pub(crate) fn info(self) -> &'static TypeInfo {
        self.header().info()
    }

    /// The number of elements that there is room for, or zero if `info`, the object's descriptor, has none.
    #[inline(always)]
    pub(crate) fn capacity(self, info: &TypeInfo) -> usize {
        // SAFETY: the object has elements.
        info.elements.map_or(0, |_| unsafe { self.stored_len() })
    }

    /// The number of elements that hold values.
    #[inline(always)]
    pub(crate) fn len(self, info: &TypeInfo) -> usize {
        match info.elements {
            // SAFETY: that is where such an object keeps its count.
            Some(elements) if elements.is_counted => unsafe { self.address().as_ptr::<usize>().read() },
            _ => self.capacity(info),
        }
    }

    /// # Safety
    /// The object has elements.
    #[inline(always)]
    pub(crate) unsafe fn stored_len(self) -> usize {
        // SAFETY: `create` wrote this word for every such object.
        unsafe { (self.address() - 2 * WORD).as_ptr::<usize>().read() }
    }

    /// # Safety
    /// The object has elements, at least `len` of them, and nothing else has it yet.
    #[inline(always)]
    pub(crate) unsafe fn set_len(self, len: usize) {
        // SAFETY: such an object has this word, and nothing else reads it yet.
        unsafe { (self.address() - 2 * WORD).as_ptr::<usize>().write(len) };
    }

    /// The room that the object takes, given its header.
    #[inline]
    pub(crate) fn shape(self, header: Header) -> Shape {
        let mut shape = header.info().shape(self.capacity(header.info()));
        if header.has(Flags::HASH_STORED) {
            shape.payload += SEED_BYTES;
        }
        shape
    }

    #[inline(always)]
    pub(crate) fn bytes(self, header: Header) -> usize {
        match header.info().plain_bytes {
            bytes if bytes != 0 && header.is_plain() => bytes,
            _ => self.shape(header).bytes(),
        }
    }

    /// The address just past the object.
    pub(crate) fn end(self) -> Address {
        self.address() + self.shape(self.header()).payload
    }

    /// Copies the object to `payload` and gives the copy `header`.
    ///
    /// # Safety
    /// `shape` is the object's, the caller owns that much room around `payload`, and nothing else
    /// is using the object.
    #[inline(always)]
    pub(crate) unsafe fn copy_to(self, payload: Address, shape: Shape, header: Header) -> Self {
        // The old header is not read: a worker that lost the race for it may still be trying to swap it.
        let (from, to, bytes) = (self.address().as_ptr::<u8>(), payload.as_ptr::<u8>(), shape.payload);
        // SAFETY: every payload has at least one word, so each piece lies inside both objects.
        unsafe {
            // Two overlapping moves of a fixed size cost far less than a call to `memcpy`.
            let both_ends = |piece: usize| {
                ptr::copy_nonoverlapping(from, to, piece);
                ptr::copy_nonoverlapping(from.add(bytes - piece), to.add(bytes - piece), piece);
            };
            if bytes <= 2 * WORD {
                both_ends(WORD);
            } else if bytes <= 4 * WORD {
                both_ends(2 * WORD);
            } else if bytes <= 8 * WORD {
                both_ends(4 * WORD);
            } else {
                ptr::copy_nonoverlapping(from, to, bytes);
            }
            if shape.prefix > WORD {
                (payload - 2 * WORD).as_ptr::<usize>().write(self.stored_len());
            }
            (payload - WORD).as_ptr::<usize>().write(header.word());
            Self::at(payload)
        }
    }

    /// Traces the fixed part and all the elements, without using their bitmaps.
    ///
    /// # Safety
    /// The object is whole, and nothing else is using it.
    pub(crate) unsafe fn trace(self, tracer: &mut Tracer) {
        let info = self.info();
        // SAFETY: the functions come from the object's own descriptor, and that many elements hold values.
        unsafe {
            (info.trace)(self.address(), tracer);
            info.elements.inspect(|elements| (elements.trace)(self.address() + info.size(), self.len(info), tracer));
        }
    }

    /// The bytes that the object owns outside the heap.
    ///
    /// # Safety
    /// The object is whole, and nothing is changing it.
    #[inline]
    pub(crate) unsafe fn owned_bytes(self) -> usize {
        let info = self.info();
        // SAFETY: the function comes from the object's own descriptor.
        unsafe { (info.owned_bytes)(self.address(), self.len(info)) }
    }

    /// Runs the destructor.
    ///
    /// # Safety
    /// The object is whole and unreachable, and this is the only call for it.
    pub(crate) unsafe fn drop_in_place(self) {
        let info = self.info();
        if let Some(drop) = info.drop {
            // SAFETY: the function comes from the object's own descriptor.
            unsafe { drop(self.address(), self.len(info)) }
        }
    }

    /// Starts loading the header into the cache.
    #[inline(always)]
    pub(crate) fn prefetch(self) {
        (self.address() - WORD).prefetch();
    }

    /// Starts loading the buffers that the object owns. Only `trace` knows which words lead to one, so each is tried.
    #[inline(always)]
    pub(crate) fn prefetch_buffers(self, info: &TypeInfo) {
        for word in 0..info.size().min(BUFFER_SEARCH_BYTES) / WORD {
            // SAFETY: a word of the payload is mapped.
            unsafe { (self.address() + word * WORD).prefetch_pointee() };
        }
    }
}

#[cold]
fn has_moved() -> ! {
    panic!("the header of an object that has moved was read")
}
