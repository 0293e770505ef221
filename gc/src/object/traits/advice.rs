//! Compile errors that say what to use instead of a container that cannot hold a `Gc`.
//!
//! `RefCell<Gc<'gc, T>>` fails a `'static` bound, and rustc lets no library word a lifetime error.
//! The derive could go by the name, but that may be an alias for something else. So where it sees
//! such a name around the `Gc` lifetime, it mentions `Probe::<Container, Content>::check`. That
//! function is inherent, with a bound that nothing meets, only if the container is the real one.
//!
//! [`Compare`] does the same for a part whose fault is in its lifetimes. rustc ignores those when it looks a function
//! up, except for one that a `for<..>` binds. So the derive binds the `Gc` lifetime in two spellings of the part, and
//! asks whether they are one type.
//!
//! Soundness does not depend on any of this.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::{self, Rc};
use std::sync::{self, Arc, Mutex, OnceLock, RwLock};

/// Asks whether `Container` needs its `Content` to be `'static`.
#[derive(Debug)]
pub struct Probe<Container: ?Sized, Content: ?Sized>(PhantomData<Container>, PhantomData<Content>);

/// The answer for every other container.
pub trait NoAdvice {
    /// Always compiles.
    fn check() {}
}

impl<Container: ?Sized, Content: ?Sized> NoAdvice for Probe<Container, Content> {}

macro_rules! probe {
    ($advice:ident: $([$($generics:tt)*] $container:ty),+) => {$(
        impl<$($generics)*> Probe<$container, T> {
            /// Never compiles.
            pub fn check() where T: $advice {}
        }
    )+};
}

#[diagnostic::on_unimplemented(
    message = "std's cells have no write barrier, so they cannot hold a `Gc`",
    label = "use `GcCell`"
)]
pub trait FitsInCell {}
probe!(FitsInCell: [T: ?Sized] Cell<T>);

#[diagnostic::on_unimplemented(
    message = "`OnceCell` has no write barrier, so it cannot hold a `Gc`",
    label = "use `GcOnceCell`"
)]
pub trait FitsInOnceCell {}
probe!(FitsInOnceCell: [T] OnceCell<T>);

#[diagnostic::on_unimplemented(
    message = "`RefCell` has no write barrier, so it cannot hold a `Gc`",
    label = "use `GcRefCell`"
)]
pub trait FitsInRefCell {}
probe!(FitsInRefCell: [T: ?Sized] RefCell<T>);

#[diagnostic::on_unimplemented(
    message = "this lock has no write barrier, so it cannot hold a `Gc`",
    label = "use `GcMutex`"
)]
pub trait FitsInLock {}
probe!(FitsInLock: [T: ?Sized] Mutex<T>);
#[cfg(feature = "locks")]
probe!(FitsInLock: [T: ?Sized] parking_lot::Mutex<T>);

#[diagnostic::on_unimplemented(
    message = "this lock has no write barrier, so it cannot hold a `Gc`",
    label = "use `GcRwLock`"
)]
pub trait FitsInRwLock {}
probe!(FitsInRwLock: [T: ?Sized] RwLock<T>);
#[cfg(feature = "locks")]
probe!(FitsInRwLock: [T: ?Sized] parking_lot::RwLock<T>);

#[diagnostic::on_unimplemented(
    message = "`OnceLock` has no write barrier, so it cannot hold a `Gc`",
    label = "use `GcOnceLock`"
)]
pub trait FitsInOnceLock {}
probe!(FitsInOnceLock: [T] OnceLock<T>);

#[diagnostic::on_unimplemented(
    message = "the collector cannot update a `Gc` behind a reference count",
    label = "use `Gc`, or `Box` if there is one owner"
)]
pub trait FitsInRc {}
probe!(FitsInRc: [T: ?Sized] Rc<T>, [T: ?Sized] Arc<T>, [T: ?Sized] rc::Weak<T>, [T: ?Sized] sync::Weak<T>);

#[diagnostic::on_unimplemented(
    message = "the collector cannot update a `Gc` in this map's keys",
    label = "use `GcMap`, or `indexmap::IndexMap`"
)]
pub trait FitsInKey {}
probe!(FitsInKey: [T, V, S] HashMap<T, V, S>, [T, V] BTreeMap<T, V>);
#[cfg(feature = "hashbrown")]
probe!(FitsInKey: [T, V, S] hashbrown::HashMap<T, V, S>);

#[diagnostic::on_unimplemented(
    message = "the collector cannot update a `Gc` in this set",
    label = "use `indexmap::IndexSet`"
)]
pub trait FitsInSet {}
probe!(FitsInSet: [T, S] HashSet<T, S>, [T] BTreeSet<T>);
#[cfg(feature = "hashbrown")]
probe!(FitsInSet: [T, S] hashbrown::HashSet<T, S>);

#[diagnostic::on_unimplemented(message = "the collector cannot update a `Gc` in a `BinaryHeap`", label = "use a `Vec`")]
pub trait FitsInBinaryHeap {}
probe!(FitsInBinaryHeap: [T] BinaryHeap<T>);

#[diagnostic::on_unimplemented(
    message = "the collector cannot update a `Gc` behind a `Pin`, which lends no `&mut`",
    label = "leave the `Pin` out, as in `Box<dyn Trait<'gc> + 'gc>`",
    note = "if a method takes `Pin<&mut Self>`, give its trait the supertrait `Unpin`, and call it through `Pin::new`",
    note = "a future cannot be traced: make it `'static`, mark the field `#[trace(skip)]`, \
            and let it hold a `Handle` in place of each `Gc`"
)]
pub trait FitsInPin {}
probe!(FitsInPin: [T] Pin<T>);

/// Asks whether `Left` and `Right`, which are two spellings of `T`, are one type.
#[derive(Debug)]
pub struct Compare<T: ?Sized, Left, Right>(PhantomData<T>, PhantomData<(Left, Right)>);

/// Holds a spelling, sized or not.
#[derive(Debug)]
pub struct Part<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized, Same> Compare<T, Same, Same> {
    /// The skipped field does not depend on the lifetime.
    pub fn skipped() {}

    /// Nor does the function pointer.
    pub fn function() {}

    /// Nor does the closure object.
    pub fn closure() {}

    /// The trait object is `'static`. Never compiles.
    pub fn object()
    where
        T: HasObjectLifetime,
    {
    }
}

/// The opposite answers.
pub trait Differ<T: ?Sized> {
    /// Never compiles.
    fn skipped()
    where
        T: FitsInSkippedField,
    {
    }

    /// Never compiles.
    fn function()
    where
        T: FitsInFunctionPointer,
    {
    }

    /// Never compiles.
    fn closure()
    where
        T: FitsInClosure,
    {
    }

    /// Always compiles.
    fn object() {}
}

impl<T: ?Sized, Left, Right> Differ<T> for Compare<T, Left, Right> {}

#[diagnostic::on_unimplemented(
    message = "the collector does not update a skipped field, so it cannot hold a `Gc` or have the lifetime of one",
    label = "remove `#[trace(skip)]`",
    note = "if the type cannot be `Trace`, put a `Handle` in it in place of the `Gc`"
)]
pub trait FitsInSkippedField {}

#[diagnostic::on_unimplemented(
    message = "this function pointer is tied to one GC lifetime, which ends at the next collection",
    label = "make it generic, as in `for<'a> fn(&'a Mutator, Gc<'a, T>) -> Gc<'a, T>`, or use `GcFn`"
)]
pub trait FitsInFunctionPointer {}

#[diagnostic::on_unimplemented(
    message = "the collector cannot see into a closure, so one cannot have the GC lifetime",
    label = "use `GcFn`",
    note = "a closure that captures no `Gc` can be generic, as in `dyn for<'a> Fn(Gc<'a, T>)`"
)]
pub trait FitsInClosure {}

#[diagnostic::on_unimplemented(
    message = "a trait object with no lifetime bound is `'static`, so it cannot hold a `Gc`",
    label = "add the lifetime, as in `dyn Trait<'gc> + 'gc`"
)]
pub trait HasObjectLifetime {}
