//! A thread's access to the heap that it is in.

use super::{
    EnterError, Heap, Local, Mode,
    stay::{Leave, Stay},
};
use crate::{
    collect::Collector,
    memory::{Block, HeapId},
    mutator::{RootTable, safepoint::Site},
    object::Object,
    platform::copies::Home,
    sizing::{CollectionCause, Goal, PauseKind},
    stats::Stats,
    tracing::Verdict,
};
use std::{fmt, marker::PhantomData, panic::RefUnwindSafe, ptr, sync::atomic::Ordering::Relaxed, time::Duration};

/// A thread's access to the heap that it is in, lent by [`Heap::enter`](crate::Heap::enter).
///
/// Allocating takes `&self` and never collects. Whatever may collect takes `&mut self`. Every
/// [`Gc`](crate::Gc) borrows the mutator, so the compiler proves that none is used after a
/// collection has moved its target. To keep a pointer, put it in a [`Root`](crate::Root).
///
/// ```
/// tenure::Heap::new().enter(|mc| {
///     let mut latest = mc.root(mc.alloc(0));
///     for count in 1..=1000 {
///         latest.set(mc, mc.alloc(count));
///         mc.safepoint();
///     }
///     assert_eq!(*latest.get(mc), 1000);
/// });
/// ```
///
/// # Nesting
/// A heap does not collect while a thread has entered it twice, or has entered another heap inside it. Meanwhile, every
/// mutator of that heap on that thread behaves as follows:
///
/// | Call | Behaviour |
/// |---|---|
/// | [`safepoint`](Self::safepoint) | It does nothing, so a long loop grows the heap. |
/// | [`wants_safepoint`](Self::wants_safepoint), [`collect_for`](Self::collect_for) | They return false. |
/// | [`collect`](Self::collect) and the like | They return at once. The first safepoint after the nesting does their work. |
/// | [`reserve`](Self::reserve) | It fails unless the heap has the room already. |
/// | [`outside`](Self::outside) | It runs its closure without leaving the heap. In a shared heap it panics. |
/// | The profiler's `Graph::capture`, `Timeline::sample` and `write_snapshot` | They panic. |
#[repr(C)]
pub struct Mutator<M: Mode = Local> {
    pub(super) stay: Stay,
    mode: PhantomData<M>,
    /// Makes the type unsized. If it could be moved out and leaked, a `Gc` could be `'static`.
    unsized_tail: [()],
}

impl<M: Mode> Mutator<M> {
    #[inline(always)]
    #[track_caller]
    pub(super) fn lend<R, F: FnOnce(&mut Self) -> R>(heap: &Heap<M>, body: F) -> Result<R, EnterError> {
        // Other modes keep the closure's name out of the binary.
        let site = if M::IS_SHARED { Site::of::<F>() } else { Site::default() };
        // SAFETY: the heap was made with this mode, and is borrowed until the stay has ended.
        match unsafe { Stay::begin_plain(&heap.core, M::IS_SHARED, site) } {
            Some(stay) => Ok(Self::run(Leave(stay, PhantomData), body)),
            None => Self::lend_nested(heap, site, body),
        }
    }

    /// It is apart so that the plain entry stays short.
    #[inline(never)]
    fn lend_nested<R>(heap: &Heap<M>, site: Site, body: impl FnOnce(&mut Self) -> R) -> Result<R, EnterError> {
        // SAFETY: as in `lend`.
        Ok(Self::run(Leave(unsafe { Stay::begin_nested(&heap.core, M::IS_SHARED, site) }?, PhantomData), body))
    }

    #[inline(always)]
    fn run<R>(mut stay: Leave<M>, body: impl FnOnce(&mut Self) -> R) -> R {
        let this = ptr::slice_from_raw_parts_mut((&raw mut stay.0).cast::<()>(), 0) as *mut Self;
        // SAFETY: a mutator is a stay followed by nothing.
        let this = unsafe { &mut *this };
        if this.wants_safepoint() {
            this.stay.collect_on_entry();
        }
        body(this)
    }

    /// # Panics
    /// As [`Mutator::require_innermost`] does.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn roots(&self) -> &RootTable {
        self.require_innermost();
        self.stay.attachment.roots()
    }

    /// Comes before a root or a pin gives a value a new lifetime, or takes its lifetime away.
    ///
    /// # Panics
    /// If the heap is [covered](crate::mutator::nesting#another-heap).
    #[inline(always)]
    #[track_caller]
    pub(crate) fn require_innermost(&self) {
        #[cold]
        #[inline(never)]
        #[track_caller]
        fn refuse() -> ! {
            panic!(
                "a heap's roots, handles and pins cannot be made or read while another heap is entered inside it: \
                 read them before that `enter`, and make them after it"
            )
        }
        if self.stay.attachment.nesting().is_covered() {
            refuse();
        }
    }

    /// For what treats an object by the state of its heap, or lists it there.
    ///
    /// # Panics
    /// If the object is another heap's, which takes a thread that is inside both.
    #[inline]
    #[track_caller]
    pub(crate) fn require_own(&self, object: Object) {
        assert!(
            !self.stay.attachment.has_company() || Block::find(object.address(), self.heap_id()).is_some(),
            "this object belongs to another heap: pass the mutator of the heap that made it"
        );
    }

    #[inline]
    pub(crate) fn home(&self) -> Home {
        self.stay.core().home
    }

    pub(crate) fn heap_id(&self) -> HeapId {
        self.stay.attachment.heap()
    }

    /// What a marking in slices has decided about the weak cells that it lists.
    pub(crate) fn verdict(&self) -> Verdict {
        Verdict::ALL[usize::from(self.stay.core().verdict.load(Relaxed))]
    }

    /// How many slots a weak table may have before it splits, and into how many shards.
    pub(crate) fn sharding(&self) -> (usize, usize) {
        self.stay.core().sharding
    }

    /// Locks the collector for `body`, which must run no code of the program's.
    pub(crate) fn with_collector<R>(&self, body: impl FnOnce(&mut Collector) -> R) -> R {
        self.stay.with_collector(body)
    }

    /// How many pauses have ended. Objects move in no other.
    #[cfg(feature = "profile")]
    pub(crate) fn pauses(&self) -> u64 {
        self.stay.core().counters.lock().pauses()
    }

    /// Copies the shape of the live heap. `with_ids` numbers its objects, and has later collections keep track of them.
    #[cfg(feature = "profile")]
    #[track_caller]
    pub(crate) fn capture(&mut self, with_ids: bool) -> crate::collect::capture::Capture {
        self.stay.capture(with_ids)
    }

    /// Whether a collection is due, or another thread is waiting to start one.
    ///
    /// It takes `&self`, so code that holds `Gc` pointers can ask first, and root them only if the answer is true. It
    /// is false while [nesting](Self#nesting) keeps the heap from collecting.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::builder().ignore_env().build().unwrap().enter(|mc| {
    /// while !mc.wants_safepoint() {
    ///     mc.alloc([0u8; 1024]);
    /// }
    /// mc.safepoint();
    /// assert!(!mc.wants_safepoint());
    /// # });
    /// ```
    #[inline(always)]
    pub fn wants_safepoint(&self) -> bool {
        let core = self.stay.core();
        (core.is_due.load(Relaxed) || (M::IS_SHARED && core.handshake.is_stopping())) && !self.stay.is_held()
    }

    /// Collects if a collection is due. Otherwise it costs two loads and a branch.
    ///
    /// The heap collects by itself only here, in [`reserve`](Self::reserve) and at the start of [`Heap::enter`]. So a
    /// loop that allocates should call this.
    ///
    /// # Panics
    /// - If a destructor panics. The other destructors run first, and the heap stays usable.
    /// - If an [observer](Self::on_collection) or the callback of a [`ToggleRoot`](crate::foreign::ToggleRoot) panics.
    ///   The heap stays usable.
    /// - If this heap was entered inside another heap, and holds a `Gc` of that heap. Nothing is collected then.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::builder().ignore_env().build().unwrap().enter(|mc| {
    /// for _ in 0..10_000 {
    ///     mc.alloc([0u8; 1000]);
    ///     mc.safepoint();
    /// }
    /// assert!(mc.stats().used_bytes < 10_000 * 1000);
    /// # });
    /// ```
    #[inline(always)]
    pub fn safepoint(&mut self) {
        if self.wants_safepoint() {
            self.stay.collect(None);
        }
    }

    /// Collects the whole heap now.
    ///
    /// When it returns, every unreachable object has been dropped, unless a
    /// [`FinalizationQueue`](crate::FinalizationQueue) or a [`Bridge`](crate::foreign::Bridge) has kept it. The heap
    /// has also released its free blocks of memory, except what [`suggested_heap`](crate::HeapBuilder::suggested_heap)
    /// tells it to keep.
    ///
    /// # Panics
    /// As [`safepoint`](Self::safepoint) does.
    ///
    /// # Examples
    /// ```
    /// let counter = std::rc::Rc::new(());
    /// tenure::Heap::new().enter(|mc| {
    ///     mc.alloc(counter.clone());
    ///     mc.collect();
    ///     assert_eq!(std::rc::Rc::strong_count(&counter), 1);
    /// });
    /// ```
    pub fn collect(&mut self) {
        self.stay.collect(Some(PauseKind::Full(None).because(CollectionCause::Requested)));
    }

    /// Runs a [minor collection](Heap#generations) now, which frees only young objects.
    ///
    /// While most new objects survive, a heap may allocate them directly in the old generation. This call then collects
    /// the whole heap, and the heap goes back to allocating young objects.
    ///
    /// # Panics
    /// As [`safepoint`](Self::safepoint) does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let kept = mc.root(mc.alloc_str("old"));
    /// mc.collect();
    /// let (old, young) = (mc.weak_handle(kept.into_inner(mc)), mc.weak_handle(mc.alloc_str("young")));
    /// mc.collect_minor();
    /// assert!(old.upgrade(mc).is_some() && young.upgrade(mc).is_none());
    /// # });
    /// ```
    pub fn collect_minor(&mut self) {
        self.stay.collect(Some(PauseKind::Minor.because(CollectionCause::Requested)));
    }

    /// Collects the whole heap, packs the objects together and gives all free memory back to the system.
    ///
    /// With glibc, the memory that destructors have freed is given back too. This method compacts even with
    /// [`Compaction::Never`](crate::Compaction::Never).
    ///
    /// # Panics
    /// As [`safepoint`](Self::safepoint) does.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     mc.alloc_slice(vec![0u8; 1 << 20]);
    ///     mc.compact();
    ///     assert_eq!(mc.stats().mapped_bytes, 0);
    /// });
    /// ```
    pub fn compact(&mut self) {
        self.stay.collect(Some(PauseKind::Full(Some(Goal::Smallest)).because(CollectionCause::Requested)));
    }

    /// Spends at most about `time` on collection work that would otherwise come later, and returns whether there is
    /// more such work. Call it when the program is idle, as at the end of a frame.
    ///
    /// It works with or without [`max_pause`](crate::HeapBuilder::max_pause). As with that option, work that cannot be
    /// split can overrun the time. It does nothing if even a minor collection would take too long, so it does not
    /// replace [`safepoint`](Self::safepoint).
    ///
    /// # Panics
    /// As [`safepoint`](Self::safepoint) does.
    ///
    /// # Examples
    /// ```
    /// use std::time::{Duration, Instant};
    ///
    /// tenure::Heap::new().enter(|mc| {
    ///     let frame_end = Instant::now() + Duration::from_millis(16);
    ///     mc.alloc_str("the frame's work");
    ///     mc.safepoint();
    ///     while mc.collect_for(frame_end.saturating_duration_since(Instant::now())) {}
    ///     assert!(!mc.collect_for(Duration::ZERO)); // so the loop ends with the frame
    /// });
    /// ```
    pub fn collect_for(&mut self, time: Duration) -> bool {
        if self.stay.is_held() {
            return false;
        }
        let request = |collector: &mut Collector| collector.request_for_idle(time);
        let first = self.with_collector(|collector| {
            collector.note_idle_time(time);
            request(collector)
        });
        let Some(first) = first else { return false };
        self.stay.collect(Some(first));
        self.with_collector(request).is_some()
    }

    /// Leaves the heap while `body` runs.
    ///
    /// `body` can then block without holding up the collections of a shared heap. It can also enter any heap, and that
    /// does not count as nesting.
    ///
    /// While [nesting](Self#nesting) keeps the heap from collecting, this runs `body` without leaving the heap.
    ///
    /// # Panics
    /// If the heap is shared and nesting keeps the thread from leaving it, as blocking there could deadlock.
    ///
    /// # Aborts
    /// - If `body` enters this heap inside another heap, and leaves a `Gc` of that other heap in this one.
    /// - If the thread is inside another heap when `body` returns. Only a stackful coroutine can cause that.
    ///
    /// # Examples
    /// ```
    /// use tenure::Heap;
    ///
    /// let (first, second) = (Heap::new(), Heap::new());
    /// let sum = first.enter(|mc| {
    ///     let kept = mc.root(mc.alloc(1));
    ///     let other = mc.outside(|| second.enter(|mc| *mc.alloc(2)));
    ///     *kept.get(mc) + other
    /// });
    /// assert_eq!(sum, 3);
    /// ```
    #[track_caller]
    pub fn outside<R>(&mut self, body: impl FnOnce() -> R) -> R {
        struct Return<'a, M: Mode> {
            mutator: &'a mut Mutator<M>,
            /// A stay that begins meanwhile may have the same context, and resets its site.
            #[cfg(feature = "profile")]
            site: Option<std::num::NonZeroU32>,
        }

        impl<M: Mode> Drop for Return<'_, M> {
            fn drop(&mut self) {
                // SAFETY: this guard is made right after stepping out.
                unsafe { self.mutator.stay.step_in() };
                #[cfg(feature = "profile")]
                self.mutator.site_number().set(self.site);
            }
        }

        self.home().require("step outside a heap");
        if self.stay.is_held() {
            assert!(
                !M::IS_SHARED,
                "`outside` cannot leave a shared heap while it is entered twice, or while another heap is entered \
                 inside it: call it where there is only one `enter`"
            );
            return body();
        }
        #[cfg(feature = "profile")]
        let site = self.site_number().get();
        // SAFETY: the stay is not held, and the guard borrows the mutator until it has stepped in again, or has aborted.
        unsafe { self.stay.step_out(M::IS_SHARED) };
        let _return = Return {
            mutator: self,
            #[cfg(feature = "profile")]
            site,
        };
        body()
    }

    /// Returns the heap's statistics.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let before = mc.stats().major_collections;
    ///     mc.collect();
    ///     assert_eq!(mc.stats().major_collections, before + 1);
    /// });
    /// ```
    pub fn stats(&self) -> Stats {
        self.stay.core().stats(self.stay.attachment.unused_bytes())
    }
}

// No panic leaves the heap broken, so a caught one can be followed by any other call.
impl<M: Mode> RefUnwindSafe for Mutator<M> {}

impl<M: Mode> fmt::Debug for Mutator<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mutator").field("mode", &format_args!("{}", M::NAME)).finish_non_exhaustive()
    }
}
