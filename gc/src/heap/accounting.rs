//! Telling the heap about memory, and asking it for room.

use super::{Mode, Mutator};
use crate::{object::leaves, sizing::OutOfMemory};
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

impl<M: Mode> Mutator<M> {
    /// Makes room in the heap for about `bytes` of new objects, and collects the whole heap if that is necessary.
    ///
    /// Allocation cannot collect, so call this before an allocation that is large compared with the heap's limit. It is
    /// also a [safepoint](Self::safepoint). In a shared heap, other threads may use up the room first.
    ///
    /// # Errors
    /// If the heap's limit or the system leaves too little room, even after the collection.
    ///
    /// # Panics
    /// As [`safepoint`](Self::safepoint) does.
    ///
    /// # Examples
    /// ```
    /// let heap = tenure::Heap::builder().max_heap(8 << 20).build()?;
    /// heap.enter(|mc| {
    ///     for _ in 0..3 {
    ///         mc.reserve(6 << 20)?;
    ///         mc.try_alloc_slice(vec![0u8; 6 << 20])?;
    ///     }
    ///     assert!(mc.reserve(9 << 20).is_err());
    ///     Ok::<(), tenure::OutOfMemory>(())
    /// })?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reserve(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.safepoint();
        self.with_collector(|collector| collector.reserve(bytes)).or_else(|error| {
            if self.stay.is_held() {
                return Err(error);
            }
            let request = self.with_collector(|collector| collector.sizer().request_to_make_room());
            self.stay.collect(Some(request));
            self.with_collector(|collector| collector.reserve(bytes))
        })
    }

    /// Tells the heap that its objects own `bytes` more outside the heap than when it last measured them.
    ///
    /// This crate's cells already report the growth of the buffers that they hold. Call this for growth that they miss,
    /// such as a long string that is pushed to a `Vec<String>`, or a type with a hand-written
    /// [`owned_bytes`](crate::Trace::owned_bytes). The bytes count against the heap's limit until the next major
    /// collection, which measures everything again.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let lines = mc.alloc(tenure::GcRefCell::new(vec![String::new()]));
    ///     lines.borrow_mut()[0].reserve(64 << 20);
    ///     mc.report_growth(64 << 20);
    ///     assert!(mc.wants_safepoint());
    /// });
    /// ```
    pub fn report_growth(&self, bytes: usize) {
        self.stay.with_collector(|collector| collector.add_growth(bytes));
    }

    /// Charges the heap for `bytes` of memory that it cannot measure, such as a texture, until the returned guard is
    /// dropped.
    ///
    /// Store the guard in the object that owns the memory.
    ///
    /// ```
    /// use tenure::{ExternalMemory, Heap, Trace};
    ///
    /// #[derive(Trace)]
    /// struct Texture {
    ///     id: u32,
    ///     memory: ExternalMemory,
    /// }
    ///
    /// Heap::new().enter(|mc| {
    ///     mc.alloc(Texture { id: 1, memory: mc.report_external(16 << 20) });
    ///     assert_eq!(mc.stats().external_bytes, 16 << 20);
    ///     mc.safepoint();
    ///     assert_eq!(mc.stats().external_bytes, 0);
    /// });
    /// ```
    pub fn report_external(&self, bytes: usize) -> ExternalMemory {
        let (total, bytes) = self.stay.with_collector(|collector| collector.add_external(bytes));
        ExternalMemory { total, bytes }
    }
}

/// A guard that charges a heap for memory outside it. Until the guard is dropped, that memory counts toward the heap's
/// next collection and its limit.
///
/// It comes from [`Mutator::report_external`], and can be dropped on any thread.
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// let texture: ExternalMemory = mc.report_external(4096);
/// assert_eq!(mc.stats().external_bytes, 4096);
/// drop(texture);
/// assert_eq!(mc.stats().external_bytes, 0);
/// # });
/// ```
#[derive(Debug)]
#[must_use = "the memory stops counting when the guard is dropped"]
pub struct ExternalMemory {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl ExternalMemory {
    /// The number of bytes that this guard charges to the heap.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert_eq!(mc.report_external(4096).bytes(), 4096);
    /// # });
    /// ```
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for ExternalMemory {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Relaxed);
    }
}

leaves! { for ExternalMemory; }
