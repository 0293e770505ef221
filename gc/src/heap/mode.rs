//! Which threads can use a heap, and so which objects it can hold.

use crate::object::Rebind;
use std::{cell::Cell, marker::PhantomData};

/// The mode of a heap that stays on one thread and holds any object. It is the default.
///
/// ```
/// # use tenure::*;
/// let heap: Heap<Local> = Heap::new();
/// heap.enter(|mc| assert_eq!(**mc.alloc(std::rc::Rc::new(7u8)), 7)); // an `Rc` is not `Send`
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(PhantomData<*mut ()>);

/// The mode of a heap that can move between threads, and holds `Send` objects.
///
/// ```
/// # use tenure::*;
/// let heap: Heap<Sendable> = Heap::new_sendable();
/// let count = heap.enter(|mc| mc.handle(mc.alloc(GcCell::new(7u8)))); // a cell is `Send`, and not `Sync`
/// let worker = std::thread::spawn(move || heap.enter(|mc| count.get(mc).get()));
/// assert_eq!(worker.join().unwrap(), 7);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sendable(PhantomData<Cell<()>>);

/// The mode of a heap that many threads can be inside at once, and that holds `Send + Sync` objects.
///
/// ```
/// # use tenure::*;
/// let heap: Heap<Shared> = Heap::new_shared();
/// let count = heap.enter(|mc| mc.handle(mc.alloc(GcMutex::new(0u32))));
/// std::thread::scope(|scope| {
///     for _ in 0..2 {
///         scope.spawn(|| heap.enter(|mc| *count.get(mc).lock() += 1));
///     }
/// });
/// assert_eq!(heap.enter(|mc| *count.get(mc).lock()), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shared(());

/// The mode of a heap, which says how threads may use it: [`Local`], [`Sendable`] or [`Shared`].
///
/// ```
/// # use tenure::*;
/// fn greeting<M: Mode>(mc: &Mutator<M>) -> Gc<'_, str> {
///     mc.alloc_str("hello")
/// }
///
/// Heap::new().enter(|mc| assert_eq!(&*greeting(mc), "hello"));
/// Heap::new_shared().enter(|mc| assert_eq!(&*greeting(mc), "hello"));
/// ```
pub trait Mode: sealed::Sealed + 'static {}

mod sealed {
    pub trait Sealed {
        #[doc(hidden)]
        const NAME: &'static str;
        #[doc(hidden)]
        const IS_SHARED: bool;
    }
}

macro_rules! modes {
    ($($mode:ident: $is_shared:literal),*) => {$(
        impl Mode for $mode {}

        impl sealed::Sealed for $mode {
            const NAME: &'static str = stringify!($mode);
            const IS_SHARED: bool = $is_shared;
        }
    )*};
}
modes!(Local: false, Sendable: false, Shared: true);

/// Says that a heap of this mode can hold a `T`.
///
/// [`Local`] admits every type, [`Sendable`] those that are `Send`, and [`Shared`] those that are `Send + Sync`. A `Gc`
/// field does not stop a type from being `Send` or `Sync` here, as its target was checked when it was allocated.
///
/// Code that is generic over the mode needs this bound for each type that it allocates:
///
/// ```
/// use tenure::{Admits, Gc, Mutator};
///
/// fn zero<M: Admits<u64>>(mc: &Mutator<M>) -> Gc<'_, u64> {
///     mc.alloc(0)
/// }
/// # tenure::Heap::new_sendable().enter(|mc| assert_eq!(*zero(mc), 0));
/// ```
///
/// # Safety
/// A `T` may be used and dropped on any thread that can enter a heap of this mode.
pub unsafe trait Admits<T: ?Sized>: Mode {}

// SAFETY: only one thread can enter.
unsafe impl<T: ?Sized> Admits<T> for Local {}
// SAFETY: one thread enters at a time, and `Gc<'static, _>` is `Send`, so the bound is about the rest of `T`.
unsafe impl<T: ?Sized + Rebind<'static, Output: Send>> Admits<T> for Sendable {}
// SAFETY: as for `Sendable`, with many threads at a time.
unsafe impl<T: ?Sized + Rebind<'static, Output: Send + Sync>> Admits<T> for Shared {}
