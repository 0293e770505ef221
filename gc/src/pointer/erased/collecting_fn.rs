//! Native closures that may collect.

use super::{cast, erased_pointer, untyped};
use crate::{
    heap::{Admits, Local, Mode, Mutator, or_panic},
    object::{Erase, Gc, Leaf, PointerMap, Rebind, Trace, Tracer},
    pointer::Root,
    sizing::OutOfMemory,
};
use std::{fmt, marker::PhantomData, mem::offset_of, sync::Arc};

/// A closure in the heap that, unlike a [`GcFn`](crate::GcFn), may collect. It suits a native function that calls back
/// into the interpreter.
///
/// Like every function that takes `&mut Mutator`, it works with roots. To call it, put it in a [`Root`] and use
/// [`Root::call`]. The function receives its captures in a root too. The argument type `A` and the result type `R` are
/// `'static`, so pointers go in and out in roots, or on a rooted stack that `A` owns.
///
/// A `CollectingFn` is one word and `Copy`, and it is compared and hashed by identity.
///
/// ```
/// use tenure::{CollectingFn, Gc, Heap, Root};
///
/// type Stack = Root<Vec<Gc<'static, str>>>;
///
/// Heap::new().enter(|mc| {
///     let native = CollectingFn::new(mc, mc.alloc_str("kept"), |mc, text, stack: &mut Stack| {
///         mc.collect();
///         stack.get_mut(mc).push(*text.get(mc));
///     });
///     let mut stack = Root::new(mc, Vec::new());
///     mc.root(native).call(mc, &mut stack);
///     assert_eq!(&*stack.get_ref(mc)[0], "kept");
/// });
/// ```
#[repr(transparent)]
pub struct CollectingFn<'gc, A: ?Sized, R, M: Mode = Local> {
    pointer: Gc<'gc, Closure<'gc, A, R, M>>,
    /// The captures may have cells, which must not take the pointers of a heap that is entered inside this one.
    invariant: PhantomData<fn(&'gc ()) -> &'gc ()>,
}

/// The object that a `CollectingFn` points to.
struct Closure<'gc, A: ?Sized, R, M: Mode> {
    /// An object of its own, so that a plain `Gc` of it can be rooted.
    captures: Gc<'gc, ()>,
    /// Outside the heap, as the closure can move, or even die, while the function runs.
    function: Arc<Function<A, R, M>>,
}

/// It must be given a root of the closure that it belongs to.
type Function<A, R, M> = dyn Fn(&Root<CollectingFn<'static, A, R, M>>, &mut Mutator<M>, &mut A) -> R;

impl<'gc, A: ?Sized + 'static, R: 'static, M: Mode> CollectingFn<'gc, A, R, M> {
    /// Makes a closure from `function` and `captures`, which it moves into the heap. Captures that change need a cell.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let add = CollectingFn::<u32, u32>::new(mc, mc.alloc(10u32), |mc, step, number| {
    ///     mc.collect(); // `step` is a root, so it outlasts this
    ///     **step.get(mc) + *number
    /// });
    /// let add = mc.root(add);
    /// assert_eq!(add.call(mc, &mut 5), 15);
    /// # });
    /// ```
    #[track_caller]
    pub fn new<C, F>(mc: &'gc Mutator<M>, captures: C, function: F) -> Self
    where
        C: Trace + Rebind<'gc, Output = C> + Erase<Erased: Sized + 'static>,
        F: Fn(&mut Mutator<M>, Root<Gc<'static, C::Erased>>, &mut A) -> R + 'static,
        M: Admits<C> + Admits<Leaf<F>>,
    {
        or_panic(Self::try_new(mc, captures, function))
    }

    /// Like [`new`](Self::new), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!((0..1 << 20).any(|_| CollectingFn::<(), ()>::try_new(mc, (), |mc, _, _| mc.collect()).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_new<C, F>(mc: &'gc Mutator<M>, captures: C, function: F) -> Result<Self, OutOfMemory>
    where
        C: Trace + Rebind<'gc, Output = C> + Erase<Erased: Sized + 'static>,
        F: Fn(&mut Mutator<M>, Root<Gc<'static, C::Erased>>, &mut A) -> R + 'static,
        M: Admits<C> + Admits<Leaf<F>>,
    {
        // SAFETY: the captures are a `C`, whose only lifetime is the GC lifetime.
        let function = unsafe { given_captures::<C::Erased, A, R, M>(function) };
        let closure = Closure { captures: untyped(mc.try_alloc(captures)?), function };
        // SAFETY: the mode admits the function, and only threads in the heap clone its `Arc`.
        Ok(Self { pointer: unsafe { mc.try_alloc_unchecked(closure) }?, invariant: PhantomData })
    }
}

/// # Safety
/// The result goes in a closure whose captures are a `C` with the GC lifetime for `'static`.
unsafe fn given_captures<C: 'static, A: ?Sized + 'static, R: 'static, M: Mode>(
    function: impl Fn(&mut Mutator<M>, Root<Gc<'static, C>>, &mut A) -> R + 'static,
) -> Arc<Function<A, R, M>> {
    Arc::new(move |this, mc, arguments| {
        // SAFETY: `call` passes the closure that holds this function, whose captures are a `C`.
        let captures = unsafe { Root::holding(mc, cast::<(), C>(this.get(mc).pointer.captures)) };
        function(mc, captures, arguments)
    })
}

impl<A: ?Sized + 'static, R: 'static, M: Mode> Root<CollectingFn<'static, A, R, M>> {
    /// Calls the rooted closure. Its function receives a root of its captures, and `arguments`.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let collect = mc.root(CollectingFn::<(), ()>::new(mc, (), |mc, _, _| mc.collect()));
    /// let garbage = mc.weak_handle(mc.alloc_str("garbage"));
    /// collect.call(mc, &mut ());
    /// assert!(garbage.upgrade(mc).is_none());
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn call(&self, mc: &mut Mutator<M>, arguments: &mut A) -> R {
        let function = Arc::clone(&self.get(mc).pointer.function);
        function(self, mc, arguments)
    }
}

impl<'gc, A: ?Sized, R, M: Mode> CollectingFn<'gc, A, R, M> {
    /// Returns an untyped pointer to the closure, to pass to [`Gc::identity_hash`] or to use as the key of a
    /// [`WeakMap`](crate::WeakMap).
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (names, native) = (WeakMap::new(mc), CollectingFn::<(), ()>::new(mc, (), |mc, _, _| mc.collect()));
    /// names.insert(mc, native.identity(), "collect");
    /// assert_eq!(names.get(mc, native.identity()), Some("collect"));
    /// # });
    /// ```
    #[inline]
    pub fn identity(self) -> Gc<'gc, ()> {
        untyped(self.pointer)
    }
}

erased_pointer!([A: ?Sized, R, M: Mode] CollectingFn<'_, A, R, M>);

// SAFETY: `new` proved that the captures have no other lifetime, and that the signature has none.
unsafe impl<'new, A: ?Sized, R, M: Mode> Rebind<'new> for CollectingFn<'_, A, R, M> {
    type Output = CollectingFn<'new, A, R, M>;
}

impl<A: ?Sized, R, M: Mode> fmt::Debug for CollectingFn<'_, A, R, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollectingFn").finish_non_exhaustive()
    }
}

// SAFETY: the function is `'static`, so the captures are its only pointer.
unsafe impl<A: ?Sized, R, M: Mode> Trace for Closure<'_, A, R, M> {
    const POINTERS: PointerMap = PointerMap::NONE.with_field(offset_of!(Self, captures), Gc::<()>::POINTERS);

    fn trace(&mut self, tracer: &mut Tracer) {
        self.captures.trace(tracer);
    }
}
