//! Native closures that allocate and do not collect.
//!
//! The function is checked for one GC lifetime and called with others. That is sound for the reason
//! given in "Why a trait object can be rebound" in `dyn_trace`: `GcFn::new` proves that its types
//! have no other lifetime, so rebinding replaces all of them at once.

use super::{cast, erased_pointer, untyped};
use crate::{
    heap::{Admits, Local, Mode, Mutator, or_panic},
    object::{Erase, Gc, Leaf, PointerMap, Rebind, Trace, Tracer},
    sizing::OutOfMemory,
};
use std::{fmt, marker::PhantomData, mem::offset_of};

/// A closure in the heap: a Rust function, and the traced *captures* that are passed to it at every call.
///
/// The collector cannot see inside a Rust closure, so the function must be `'static`, and every `Gc` that it needs goes
/// in the captures. The function takes a `&mut A` and returns an `R`, and both types can have the GC lifetime. `A` is
/// whatever an interpreter passes to its native functions: a slice of arguments, its stack, or all its state. If `A`
/// itself borrows something, such as a part of the stack, declare it with [`Borrowing`](crate::Borrowing).
///
/// The function can allocate and call other `GcFn`s, but it cannot collect, so nothing needs a root. For a function
/// that must collect, such as one that calls back into the interpreter, use [`CollectingFn`](crate::CollectingFn).
///
/// A `GcFn` is one word and `Copy`, and it is compared and hashed by identity. If you name its signature in a type
/// alias and call `new` on the alias, the Rust closure needs no type annotations.
///
/// ```
/// use tenure::{Gc, GcFn, Heap, Mutator, Trace};
///
/// #[derive(Trace, Clone, Copy)]
/// enum Value<'gc> {
///     Text(Gc<'gc, String>),
///     Native(Native<'gc>),
/// }
///
/// type Native<'gc> = GcFn<'gc, [Value<'gc>], Option<Value<'gc>>>;
///
/// fn prefixer<'gc>(mc: &'gc Mutator, prefix: Gc<'gc, String>) -> Value<'gc> {
///     Value::Native(Native::new(mc, prefix, |mc, prefix, arguments| match arguments {
///         [Value::Text(text)] => Some(Value::Text(mc.alloc(format!("{prefix}{text}")))),
///         _ => None,
///     }))
/// }
///
/// Heap::new().enter(|mc| {
///     let negate = mc.root(prefixer(mc, mc.alloc("un".into())));
///     mc.collect();
///     let Value::Native(negate) = negate.get(mc) else { unreachable!() };
///     let result = negate.call(mc, &mut [Value::Text(mc.alloc("safe".into()))]);
///     assert!(matches!(result, Some(Value::Text(text)) if *text == "unsafe"));
/// });
/// ```
///
/// `A` and `R` must implement [`Rebind`], as std's errors and `Box<dyn Error + Send + Sync>` do. Wrap another crate's
/// error type in a [`Leaf`]. The `?` operator does that conversion.
///
/// ```
/// use tenure::{Gc, GcFn, Heap, Leaf};
///
/// type Parser<'gc> = GcFn<'gc, Gc<'gc, str>, Result<u32, Leaf<serde_json::Error>>>;
///
/// Heap::new().enter(|mc| {
///     let sum = Parser::new(mc, (), |_, _, text| Ok(serde_json::from_str::<Vec<u32>>(text)?.iter().sum()));
///     assert_eq!(sum.call(mc, &mut mc.alloc_str("[1, 2]")).unwrap(), 3);
///     assert!(sum.call(mc, &mut mc.alloc_str("[1,")).unwrap_err().is_eof());
/// });
/// ```
#[repr(transparent)]
pub struct GcFn<'gc, A: ?Sized, R, M: Mode = Local> {
    pub(super) pointer: Gc<'gc, Entry<'gc, A, R, M>>,
    /// The entry does the same for the other parameters.
    invariant: PhantomData<fn(R) -> R>,
}

/// Calls the closure that it is the first field of, which must be its first argument.
type Entry<'gc, A, R, M> = unsafe fn(Gc<'gc, ()>, &'gc Mutator<M>, &mut A) -> R;

/// The object that a `GcFn` points to.
#[repr(C)]
struct Closure<E, C, F> {
    /// A pointer to a function, whose signature the `GcFn` knows.
    entry: E,
    captures: C,
    function: F,
}

/// The captures and the function of a closure.
///
/// # Safety
/// `this` is a closure with such parts, whose entry is a pointer to a function.
#[inline(always)]
pub(super) unsafe fn parts<'gc, C, F>(this: Gc<'gc, ()>) -> (&'gc C, &'gc F) {
    let this = Gc::as_ptr(this).cast::<Closure<fn(), C, F>>();
    // SAFETY: all pointers to functions have one layout, and the closure stays in place for `'gc`.
    unsafe { (&(*this).captures, &(*this).function) }
}

impl<'gc, A: ?Sized, R, M: Mode> GcFn<'gc, A, R, M> {
    /// Makes a closure by moving `captures` and `function` into one object. Captures that change need a cell.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let count = mc.alloc(GcCell::new(0u32));
    /// let tick = GcFn::<(), ()>::new(mc, count, |_, count, _| count.set(count.get() + 1));
    /// tick.call(mc, &mut ());
    /// assert_eq!(count.get(), 1);
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn new<C, F>(mc: &'gc Mutator<M>, captures: C, function: F) -> Self
    where
        A: Rebind<'gc, Output = A> + Erase<Erased: 'static>,
        R: Rebind<'gc, Output = R> + Erase<Erased: 'static>,
        C: Trace + Rebind<'gc, Output = C> + 'gc,
        F: Fn(&'gc Mutator<M>, &'gc C, &mut A) -> R + 'static,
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
    ///     assert!((0..1 << 20).any(|_| GcFn::<(), u8>::try_new(mc, 7u8, |_, seven, _| *seven).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[inline]
    pub fn try_new<C, F>(mc: &'gc Mutator<M>, captures: C, function: F) -> Result<Self, OutOfMemory>
    where
        A: Rebind<'gc, Output = A> + Erase<Erased: 'static>,
        R: Rebind<'gc, Output = R> + Erase<Erased: 'static>,
        C: Trace + Rebind<'gc, Output = C> + 'gc,
        F: Fn(&'gc Mutator<M>, &'gc C, &mut A) -> R + 'static,
        M: Admits<C> + Admits<Leaf<F>>,
    {
        let entry: Entry<'gc, A, R, M> = |this, mc, arguments| {
            // SAFETY: an entry is only called with its own closure.
            let (captures, function) = unsafe { parts::<C, F>(this) };
            function(mc, captures, arguments)
        };
        // SAFETY: this is the entry that `call` expects.
        unsafe { Self::with_entry(mc, entry, captures, function) }
    }

    /// # Safety
    /// `entry` is a pointer to a function, of the type that a closure with this signature is called through.
    #[inline]
    pub(super) unsafe fn with_entry<E: Copy, C: Trace, F: 'static>(
        mc: &'gc Mutator<M>,
        entry: E,
        captures: C,
        function: F,
    ) -> Result<Self, OutOfMemory>
    where
        M: Admits<C> + Admits<Leaf<F>>,
    {
        // SAFETY: the mode admits both parts, and a closure starts with its entry.
        let pointer = unsafe { cast(mc.try_alloc_unchecked(Closure { entry, captures, function })?) };
        Ok(Self { pointer, invariant: PhantomData })
    }

    /// Calls the function with its captures and `arguments`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let add = GcFn::<u32, u32>::new(mc, mc.alloc(10u32), |_, step, number| **step + *number);
    /// assert_eq!(add.call(mc, &mut 5), 15);
    /// # });
    /// ```
    #[inline]
    pub fn call(self, mc: &'gc Mutator<M>, arguments: &mut A) -> R {
        // SAFETY: the entry is given the closure that it was read from.
        unsafe { (*self.pointer)(self.identity(), mc, arguments) }
    }

    /// Returns an untyped pointer to the closure, to pass to [`Gc::identity_hash`] or to use as the key of a
    /// [`WeakMap`](crate::WeakMap).
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (names, native) = (WeakMap::new(mc), GcFn::<(), ()>::new(mc, (), |_, _, _| ()));
    /// names.insert(mc, native.identity(), "idle");
    /// assert_eq!(names.get(mc, native.identity()), Some("idle"));
    /// # });
    /// ```
    #[inline]
    pub fn identity(self) -> Gc<'gc, ()> {
        untyped(self.pointer)
    }
}

erased_pointer!([A: ?Sized, R, M: Mode] GcFn<'_, A, R, M>);

// SAFETY: the lifetime changes here, in the signature and in the captures; see the module's comment.
unsafe impl<'new, A, R, M: Mode> Rebind<'new> for GcFn<'_, A, R, M>
where
    A: ?Sized + Rebind<'new>,
    R: Rebind<'new, Output: Sized>,
{
    type Output = GcFn<'new, A::Output, R::Output, M>;
}

impl<A: ?Sized, R, M: Mode> fmt::Debug for GcFn<'_, A, R, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GcFn").finish_non_exhaustive()
    }
}

// SAFETY: the captures are traced in place, and neither function can hold a `Gc`.
unsafe impl<E, C: Trace, F: 'static> Trace for Closure<E, C, F> {
    const POINTERS: PointerMap = PointerMap::NONE.with_field(offset_of!(Self, captures), C::POINTERS);

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.captures.trace(tracer);
    }

    #[inline]
    fn owned_bytes(&self) -> usize {
        self.captures.owned_bytes()
    }
}
