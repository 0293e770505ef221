//! The heap, and the mutator through which a thread uses it.

mod accounting;
mod allocate;
mod builder;
mod callbacks;
mod core;
mod entry;
#[cfg(feature = "serde")]
mod loading;
mod log;
mod mode;
mod mutator;
mod new_object;
mod observers;
mod pause;
#[cfg(feature = "profile")]
mod sampling;
mod sequence;
#[cfg_attr(not(feature = "tracing"), path = "no_span.rs")]
mod span;
mod stay;
mod stopping;

pub use accounting::ExternalMemory;
pub(crate) use allocate::or_panic;
pub use builder::HeapBuilder;
pub use entry::EnterError;
pub use mode::{Admits, Local, Mode, Sendable, Shared};
pub use mutator::Mutator;
pub(crate) use new_object::Placement;

use self::core::Core;
use crate::{config::Config, mutator::Context, stats::Stats};
use std::{
    fmt,
    marker::PhantomData,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::Arc,
};

/// A garbage-collected heap.
///
/// [`enter`](Self::enter) lends a [`Mutator`], which allocates. [Roots](crate::Root) keep objects alive from one
/// `enter` to the next. Dropping the heap drops every object in it. If a destructor panics, the other destructors run
/// before the panic propagates.
///
/// ```
/// use tenure::Heap;
///
/// let heap = Heap::new();
/// let greeting = heap.enter(|mc| mc.root(mc.alloc_str("hello")));
/// heap.enter(|mc| {
///     mc.collect();
///     assert_eq!(&*greeting.get(mc), "hello");
/// });
/// ```
///
/// # Generations
/// Most objects die soon after they are made, so the heap collects its new objects more often than the rest.
///
/// | Term | Meaning |
/// |---|---|
/// | Young object | An object that was allocated recently. The space for new objects is the *nursery*. |
/// | Old object | An object that the heap has *promoted* to the old generation, usually for surviving collections. |
/// | Minor collection | Frees only young objects. It takes every old object to be alive. |
/// | Major collection | Frees the unreachable objects of the whole heap. |
/// | Pause | One stretch of the collector's work, during which no thread of the program runs in the heap. |
/// | Incremental collection | A major collection that is split into short pauses, called *slices*. |
pub struct Heap<M: Mode = Local> {
    core: Arc<Core>,
    mode: PhantomData<M>,
}

impl Heap {
    /// Makes a heap for one thread, with the options in `TENURE_OPTIONS`.
    ///
    /// # Panics
    /// If `TENURE_OPTIONS` is not valid. [`HeapBuilder::build`] returns the error instead.
    ///
    /// # Examples
    /// ```
    /// let heap = tenure::Heap::new();
    /// assert_eq!(heap.enter(|mc| *mc.alloc(7)), 7);
    /// ```
    #[track_caller]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns a builder, for a heap with options other than the defaults.
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::builder().nursery_size(1 << 20).build()?;
    /// assert_eq!(heap.enter(|mc| mc.stats().nursery_bytes), 1 << 20);
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn builder() -> HeapBuilder {
        HeapBuilder::default()
    }
}

impl Heap<Sendable> {
    /// Makes a heap that can move between threads.
    ///
    /// # Panics
    /// As [`Heap::new`] does.
    ///
    /// # Examples
    /// ```
    /// let heap = tenure::Heap::new_sendable();
    /// let text = heap.enter(|mc| mc.root(mc.alloc_str("moved")));
    /// let worker = std::thread::spawn(move || heap.enter(|mc| text.get(mc).len()));
    /// assert_eq!(worker.join().unwrap(), 5);
    /// ```
    #[track_caller]
    pub fn new_sendable() -> Self {
        Self::default()
    }
}

impl Heap<Shared> {
    /// Makes a heap that many threads can be inside at once.
    ///
    /// A collection waits until every thread in the heap has reached a [safepoint](Mutator::safepoint). So a thread
    /// that needs to block must do that in [`outside`](Mutator::outside).
    ///
    /// # Panics
    /// As [`Heap::new`] does.
    ///
    /// # Examples
    /// ```
    /// use tenure::{GcMutex, Heap};
    ///
    /// let heap = Heap::new_shared();
    /// let list = heap.enter(|mc| mc.handle(mc.alloc(GcMutex::new(vec![mc.alloc(0)]))));
    /// std::thread::scope(|scope| {
    ///     for number in 1..=3 {
    ///         let (heap, list) = (&heap, &list);
    ///         scope.spawn(move || heap.enter(|mc| list.get(mc).lock().push(mc.alloc(number))));
    ///     }
    /// });
    /// heap.enter(|mc| assert_eq!(list.get(mc).lock().len(), 4));
    /// ```
    #[track_caller]
    pub fn new_shared() -> Self {
        Self::default()
    }
}

/// Returns another reference to the same heap. The heap is dropped with the last reference.
impl Clone for Heap<Shared> {
    fn clone(&self) -> Self {
        Self { core: Arc::clone(&self.core), mode: PhantomData }
    }
}

impl<M: Mode> Default for Heap<M> {
    #[track_caller]
    fn default() -> Self {
        // Without options as text there is nothing to read or to check, so that code is not linked.
        match if cfg!(feature = "options") { Config::new(&[], true) } else { Ok(Config::default()) } {
            Ok(config) => Self::with_config(config),
            Err(error) => panic!("{error}"),
        }
    }
}

impl<M: Mode> Heap<M> {
    fn with_config(config: Config) -> Self {
        if M::IS_SHARED {
            stopping::enable();
        }
        Self { core: Core::new(&config, M::IS_SHARED), mode: PhantomData }
    }

    /// Runs `body` with a [`Mutator`] for this heap. Entering is a [safepoint](Mutator::safepoint), so it may collect.
    ///
    /// Calls can be [nested](Mutator#nesting):
    ///
    /// - If the thread is inside this heap already, the heap does not collect until the inner `enter` has returned.
    /// - If the thread is inside another heap, this heap collects as usual. Until this `enter` has returned, the outer
    ///   heap does not collect, and its roots, handles and pins cannot be made or read.
    ///
    /// If a shared heap is due to collect, `enter` waits only briefly for the other threads to reach a safepoint. So a
    /// thread that is inside the heap can wait for other threads that enter it, without a deadlock.
    ///
    /// # Panics
    /// In the cases where [`try_enter`](Self::try_enter) returns an error, and as a [safepoint](Mutator::safepoint)
    /// does.
    ///
    /// # Aborts
    /// If a stackful coroutine has called `enter` within `body`, and is still inside when `body` returns.
    ///
    /// # Examples
    /// ```
    /// let heap = tenure::Heap::new();
    /// let text = heap.enter(|mc| mc.root(mc.alloc_str("kept"))); // a root can leave, and a `Gc` cannot
    /// assert_eq!(heap.enter(|mc| text.get(mc).to_uppercase()), "KEPT");
    /// ```
    #[track_caller]
    #[inline]
    pub fn enter<R>(&self, body: impl FnOnce(&mut Mutator<M>) -> R) -> R {
        match self.try_enter(body) {
            Ok(result) => result,
            Err(error) => panic!("{error}"),
        }
    }

    /// Like [`enter`](Self::enter), but returns an error instead of panicking.
    ///
    /// # Errors
    /// - The thread is inside this heap, and has since entered another heap that it has not left.
    /// - This is a shared heap, and the thread is inside another heap. The destructors and callbacks of a heap that is
    ///   not shared count as being outside that heap.
    /// - This heap still holds a `Gc` of another heap, which it was given while it was entered inside that heap.
    /// - The heap is not shared, and a suspended coroutine is inside it.
    /// - The caller is an [`owned_bytes`](crate::Trace::owned_bytes) function.
    ///
    /// # Panics
    /// As a [safepoint](Mutator::safepoint) does.
    ///
    /// # Examples
    /// ```
    /// let (heap, shared) = (tenure::Heap::new(), tenure::Heap::new_shared());
    /// heap.enter(|mc| {
    ///     assert!(shared.try_enter(|_| ()).is_err());
    ///     assert!(mc.outside(|| shared.try_enter(|_| ())).is_ok());
    /// });
    /// ```
    #[track_caller]
    #[inline]
    pub fn try_enter<R>(&self, body: impl FnOnce(&mut Mutator<M>) -> R) -> Result<R, EnterError> {
        Mutator::lend(self, body)
    }

    /// Returns the heap's statistics, as [`Mutator::stats`] does. It does not enter the heap, so it never collects.
    ///
    /// If another thread is collecting a shared heap, this waits for that pause to end.
    ///
    /// ```
    /// let heap = tenure::Heap::new();
    /// heap.enter(|mc| _ = mc.alloc_slice(vec![0u8; 1 << 20]));
    /// assert!(heap.stats().used_bytes > 1 << 20);
    /// ```
    pub fn stats(&self) -> Stats {
        self.core.home.require("read the statistics of a heap");
        Context::require_not_barred("read a heap's statistics");
        // SAFETY: a heap with one context is reached by one thread at a time, as its mode ensures.
        let unused_bytes = self.core.only_context.as_ref().map(|context| unsafe { context.known_unused_bytes() });
        self.core.stats(unused_bytes.unwrap_or(0))
    }
}

// No panic leaves a heap broken.
impl<M: Mode> UnwindSafe for Heap<M> {}
impl<M: Mode> RefUnwindSafe for Heap<M> {}

impl<M: Mode> fmt::Debug for Heap<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Heap").field("mode", &format_args!("{}", M::NAME)).finish_non_exhaustive()
    }
}
