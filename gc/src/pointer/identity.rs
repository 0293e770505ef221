//! Telling objects apart by what they are, and not by what they hold.

use crate::{
    heap::{Mode, Mutator},
    object::{Gc, Object, PointerMap, Rebind, Trace, Tracer},
    sizing::OutOfMemory,
    space::identity::{self, Id},
};
use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Deref,
};

impl<T: ?Sized> Gc<'_, T> {
    /// A well-distributed hash of the object's identity, which stays the same when the object moves.
    ///
    /// Two objects can have the same hash, and an object's hash differs from run to run. An object that has been hashed
    /// grows by eight bytes when it next moves. Objects that are never hashed cost nothing extra.
    ///
    /// ```
    /// use tenure::{Gc, Heap};
    ///
    /// Heap::new().enter(|mc| {
    ///     let object = mc.root(mc.alloc(1));
    ///     let before = Gc::identity_hash(object.get(mc));
    ///     mc.compact();
    ///     assert_eq!(Gc::identity_hash(object.get(mc)), before);
    /// });
    /// ```
    #[inline]
    pub fn identity_hash(this: Self) -> u64 {
        identity::hash(Self::object(this))
    }
}

impl<M: Mode> Mutator<M> {
    /// The id of `target`. It [seldom](identity#ids) needs memory.
    #[inline]
    pub(crate) fn id_of<T: ?Sized>(&self, target: Gc<'_, T>) -> Result<Id, OutOfMemory> {
        let object = Gc::object(target);
        Id::from_seed(object).map_or_else(|| self.id_in_table(object), Ok)
    }

    #[cold]
    fn id_in_table(&self, object: Object) -> Result<Id, OutOfMemory> {
        // The table could not follow another heap's object.
        self.require_own(object);
        self.with_collector(|collector| collector.id_of(object))
    }
}

/// A [`Gc`] that is compared and hashed by identity, to be the key of an `IndexMap` or a `HashTable`.
///
/// ```
/// # #[cfg(feature = "indexmap")] {
/// use indexmap::IndexSet;
/// use tenure::{ByIdentity, Heap};
///
/// Heap::new().enter(|mc| {
///     let (first, twin) = (mc.alloc(1), mc.alloc(1));
///     let kept = mc.root((IndexSet::from([ByIdentity(first)]), first, twin));
///     mc.collect();
///     let (set, first, twin) = kept.get_ref(mc);
///     assert!(set.contains(&ByIdentity(*first)) && !set.contains(&ByIdentity(*twin)));
/// });
/// # }
/// ```
#[repr(transparent)]
pub struct ByIdentity<'gc, T: ?Sized>(pub Gc<'gc, T>);

// SAFETY: it is its pointer.
unsafe impl<T: ?Sized> Trace for ByIdentity<'_, T> {
    const POINTERS: PointerMap = Gc::<T>::POINTERS;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

// SAFETY: as for `Gc`.
unsafe impl<'new, T: ?Sized + Rebind<'new>> Rebind<'new> for ByIdentity<'_, T> {
    type Output = ByIdentity<'new, T::Output>;
}

impl<T: ?Sized> Clone for ByIdentity<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for ByIdentity<'_, T> {}

impl<T: ?Sized> PartialEq for ByIdentity<'_, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(self.0, other.0)
    }
}

impl<T: ?Sized> Eq for ByIdentity<'_, T> {}

impl<T: ?Sized> Hash for ByIdentity<'_, T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(Gc::identity_hash(self.0));
    }
}

impl<T: ?Sized> Deref for ByIdentity<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'gc, T: ?Sized> From<Gc<'gc, T>> for ByIdentity<'gc, T> {
    fn from(target: Gc<'gc, T>) -> Self {
        Self(target)
    }
}

/// Shows the identity hash and not the value.
impl<T: ?Sized> fmt::Debug for ByIdentity<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ByIdentity({:#018x})", Gc::identity_hash(self.0))
    }
}
