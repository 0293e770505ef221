//! Native closures whose argument has a lifetime of its own.
//!
//! The function is checked for every lifetime of the borrow, so it can neither keep nor return it. The signature does
//! not name that lifetime, so rebinding cannot change it. It names a `'static` type instead, whose one implementation
//! of [`Lend`] gives the argument for each GC lifetime. So rebinding still replaces every other lifetime at once, as
//! [`gc_fn`](super::gc_fn) requires.

use super::{GcFn, cast, gc_fn::parts};
use crate::{
    heap::{Admits, Mode, Mutator, or_panic},
    object::{Erase, Gc, Leaf, Rebind, Trace},
    sizing::OutOfMemory,
};
use std::{convert::Infallible, fmt, marker::PhantomData};

/// Describes the argument of a [`GcFn`] whose type has two lifetimes: the GC lifetime `'gc`, and a borrow `'a` that
/// lasts for one call.
///
/// Implement it for a marker type `L`, and write [`Borrowing<L>`] in the `GcFn`'s signature. Leave out the parameter
/// `Outlives`, whose default tells the compiler that `'gc` outlives `'a`. The argument need not implement any trait, as
/// it is never stored.
///
/// ```
/// use tenure::{Gc, Lend};
///
/// struct NamesAndOutput;
///
/// impl<'gc, 'a> Lend<'gc, 'a> for NamesAndOutput {
///     type Argument = (&'a [Gc<'gc, str>], &'a mut dyn std::io::Write);
/// }
/// ```
pub trait Lend<'gc, 'a, Outlives = &'a &'gc ()>: 'static {
    /// The type of the argument, which the function takes by value.
    type Argument;
}

/// Stands in the signature of a [`GcFn`] for an argument that borrows something for the length of one call.
///
/// `L` implements [`Lend`], which gives the argument's real type. Make such a closure with [`GcFn::new_borrowing`], and
/// call it with [`GcFn::call_borrowing`]. Otherwise it is a `GcFn` like any other. There are no values of this type.
///
/// ```
/// use tenure::{Borrowing, Gc, GcFn, Heap, Lend};
///
/// type Value<'gc> = Gc<'gc, u32>;
///
/// /// The values from `base` up are a native's arguments, and then its results.
/// struct Stack<'gc, 'a> {
///     values: &'a mut Vec<Value<'gc>>,
///     base: usize,
/// }
///
/// struct OnStack;
///
/// impl<'gc, 'a> Lend<'gc, 'a> for OnStack {
///     type Argument = Stack<'gc, 'a>;
/// }
///
/// type Native<'gc> = GcFn<'gc, Borrowing<OnStack>, ()>;
///
/// Heap::new().enter(|mc| {
///     let sum = mc.root(Native::new_borrowing(mc, (), |mc, _, stack| {
///         let sum = stack.values.drain(stack.base..).map(|value| *value).sum();
///         stack.values.push(mc.alloc(sum));
///     }));
///     mc.collect();
///     let mut values = vec![mc.alloc(1), mc.alloc(2), mc.alloc(3)];
///     sum.get(mc).call_borrowing(mc, Stack { values: &mut values, base: 1 });
///     assert_eq!(format!("{values:?}"), "[1, 5]");
/// });
/// ```
// It must not be `Rebind`. That keeps `GcFn::new` from making such a closure, as having no values keeps `GcFn::call`
// from calling one, so every entry is called through its own type.
pub struct Borrowing<L>(Infallible, PhantomData<L>);

/// Calls the closure that it is the first field of, which must be its first argument.
type Entry<'gc, L, R, M> = for<'a> unsafe fn(Gc<'gc, ()>, &'gc Mutator<M>, <L as Lend<'gc, 'a>>::Argument) -> R;

impl<'gc, L: for<'a> Lend<'gc, 'a>, R, M: Mode> GcFn<'gc, Borrowing<L>, R, M> {
    /// Like [`new`](Self::new), for a function whose argument [borrows something](Borrowing).
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// struct Words;
    ///
    /// impl<'gc, 'a> Lend<'gc, 'a> for Words {
    ///     type Argument = std::str::SplitWhitespace<'a>;
    /// }
    ///
    /// type Command<'gc> = GcFn<'gc, Borrowing<Words>, usize>;
    ///
    /// # Heap::new().enter(|mc| {
    /// let count = Command::new_borrowing(mc, mc.alloc_str("to"), |_, wanted, words| {
    ///     words.filter(|&word| word == &**wanted).count()
    /// });
    /// assert_eq!(count.call_borrowing(mc, "to be or not to be".split_whitespace()), 2);
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn new_borrowing<C, F>(mc: &'gc Mutator<M>, captures: C, function: F) -> Self
    where
        R: Rebind<'gc, Output = R> + Erase<Erased: 'static>,
        C: Trace + Rebind<'gc, Output = C> + 'gc,
        F: for<'a> Fn(&'gc Mutator<M>, &'gc C, <L as Lend<'gc, 'a>>::Argument) -> R + 'static,
        M: Admits<C> + Admits<Leaf<F>>,
    {
        or_panic(Self::try_new_borrowing(mc, captures, function))
    }

    /// Like [`new_borrowing`](Self::new_borrowing), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// struct Words;
    ///
    /// impl<'gc, 'a> Lend<'gc, 'a> for Words {
    ///     type Argument = std::str::SplitWhitespace<'a>;
    /// }
    ///
    /// type Command<'gc> = GcFn<'gc, Borrowing<Words>, usize>;
    ///
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!((0..1 << 20).any(|_| Command::try_new_borrowing(mc, (), |_, _, words| words.count()).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[inline]
    pub fn try_new_borrowing<C, F>(mc: &'gc Mutator<M>, captures: C, function: F) -> Result<Self, OutOfMemory>
    where
        R: Rebind<'gc, Output = R> + Erase<Erased: 'static>,
        C: Trace + Rebind<'gc, Output = C> + 'gc,
        F: for<'a> Fn(&'gc Mutator<M>, &'gc C, <L as Lend<'gc, 'a>>::Argument) -> R + 'static,
        M: Admits<C> + Admits<Leaf<F>>,
    {
        let entry: Entry<'gc, L, R, M> = |this, mc, argument| {
            // SAFETY: an entry is only called with its own closure.
            let (captures, function) = unsafe { parts::<C, F>(this) };
            function(mc, captures, argument)
        };
        // SAFETY: this is the entry that `call_borrowing` expects.
        unsafe { Self::with_entry(mc, entry, captures, function) }
    }

    /// Calls the function with its captures and `argument`, whose borrow ends with the call.
    ///
    /// ```
    /// # use tenure::*;
    /// struct Words;
    ///
    /// impl<'gc, 'a> Lend<'gc, 'a> for Words {
    ///     type Argument = std::str::SplitWhitespace<'a>;
    /// }
    ///
    /// type Command<'gc> = GcFn<'gc, Borrowing<Words>, usize>;
    ///
    /// # Heap::new().enter(|mc| {
    /// let count = Command::new_borrowing(mc, (), |_, _, words| words.count());
    /// let mut line = String::new();
    /// for expected in 1..4 {
    ///     line.push_str("more ");
    ///     assert_eq!(count.call_borrowing(mc, line.split_whitespace()), expected);
    /// }
    /// # });
    /// ```
    #[inline]
    pub fn call_borrowing<'a>(self, mc: &'gc Mutator<M>, argument: <L as Lend<'gc, 'a>>::Argument) -> R
    where
        'gc: 'a,
    {
        // SAFETY: only `try_new_borrowing` makes such a closure, with such an entry, which is given its own closure.
        unsafe { (*cast::<_, Entry<'gc, L, R, M>>(self.pointer))(self.identity(), mc, argument) }
    }
}

// SAFETY: the lifetime changes here, in the argument, the result and the captures; see the module's comment.
unsafe impl<'new, L, R: Rebind<'new, Output: Sized>, M: Mode> Rebind<'new> for GcFn<'_, Borrowing<L>, R, M> {
    type Output = GcFn<'new, Borrowing<L>, R::Output, M>;
}

impl<L> fmt::Debug for Borrowing<L> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {}
    }
}
