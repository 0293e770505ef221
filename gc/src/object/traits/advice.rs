//! Compile errors that say what to use instead of a container that cannot hold a `Gc`.
//!
//! `RefCell<Gc<'gc, T>>` fails a `'static` bound, and rustc lets no library word a lifetime error.
//! The derive could go by the name, but that may be an alias for something else. So where it sees
//! such a name around the `Gc` lifetime, it mentions `Probe::<Container, Content>::check`. That
//! function is inherent, with a bound that nothing meets, only if the container is the real one.
//! Soundness does not depend on any of this.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};
use std::marker::PhantomData;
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
probe!(FitsInLock: [T: ?Sized] Mutex<T>, [T: ?Sized] parking_lot::Mutex<T>);

#[diagnostic::on_unimplemented(
    message = "this lock has no write barrier, so it cannot hold a `Gc`",
    label = "use `GcRwLock`"
)]
pub trait FitsInRwLock {}
probe!(FitsInRwLock: [T: ?Sized] RwLock<T>, [T: ?Sized] parking_lot::RwLock<T>);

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
    label = "use `indexmap::IndexMap`"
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
