//! A pointer to an object of any type.

use super::{cast, erased_pointer, untyped};
use crate::{
    heap::{Mode, Mutator, or_panic},
    object::{Erase, Gc, PointerMap, Rebind, Trace, Tracer},
    sizing::OutOfMemory,
};
use std::{
    any::{self, TypeId},
    fmt,
    marker::PhantomData,
    mem::offset_of,
};

/// A pointer to an object of any type, which can be [downcast](Self::downcast) again. It suits an interpreter's
/// userdata.
///
/// Unlike `dyn Any`, it works for types that have a GC lifetime. It is one word and `Copy`, and it
/// is compared and hashed by the identity of its target.
///
/// ```
/// use tenure::{AnyGc, Gc, Heap, Trace};
///
/// #[derive(Trace)]
/// struct File<'gc> {
///     path: Gc<'gc, str>,
/// }
///
/// Heap::new().enter(|mc| {
///     let file = mc.alloc(File { path: mc.alloc_str("notes.txt") });
///     let userdata = mc.root(AnyGc::new(mc, file));
///     mc.collect();
///     let userdata = userdata.get(mc);
///     assert_eq!(&*userdata.downcast::<File>().unwrap().path, "notes.txt");
///     assert!(userdata.downcast::<String>().is_none());
/// });
/// ```
#[repr(transparent)]
pub struct AnyGc<'gc> {
    pointer: Gc<'gc, Label<'gc>>,
    /// The hidden type may be invariant.
    invariant: PhantomData<fn(&'gc ()) -> &'gc ()>,
}

/// The object that an `AnyGc` points to.
///
/// The target's header cannot stand in for it. Subtyping and `unsize!` give a pointer another type
/// than its object has, and a downcast to the object's own could undo what they hid.
#[repr(C)]
struct Record<'gc, T: ?Sized> {
    label: Label<'gc>,
    typed: Gc<'gc, T>,
}

struct Label<'gc> {
    kind: &'static Kind,
    /// The target once more, as the place of the address in a wide pointer is not guaranteed.
    target: Gc<'gc, ()>,
}

struct Kind {
    /// That of the pointer's type, with `'static` for the GC lifetime.
    id: TypeId,
    name: fn() -> &'static str,
}

impl<'gc> AnyGc<'gc> {
    /// Hides the type of `target`, which can be unsized.
    ///
    /// Each call allocates a small object that records the type. So make an `AnyGc` once for each target, and copy it.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let mixed = [AnyGc::new(mc, mc.alloc(7u8)), AnyGc::new(mc, mc.alloc_str("seven"))];
    /// assert!(mixed[0].is::<u8>() && mixed[1].is::<str>());
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn new<T, M: Mode>(mc: &'gc Mutator<M>, target: Gc<'gc, T>) -> Self
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase<Erased: 'static>,
    {
        or_panic(Self::try_new(mc, target))
    }

    /// Like [`new`](Self::new), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let target = mc.alloc(7u8);
    ///     assert!((0..1 << 20).any(|_| AnyGc::try_new(mc, target).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    // `Output = T` proves that `'gc` is the only lifetime in which `T` differs from `T::Erased`.
    #[inline]
    pub fn try_new<T, M: Mode>(mc: &'gc Mutator<M>, target: Gc<'gc, T>) -> Result<Self, OutOfMemory>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase<Erased: 'static>,
    {
        let kind = const { &Kind { id: TypeId::of::<T::Erased>(), name: any::type_name::<T> } };
        let record = Record { label: Label { kind, target: untyped(target) }, typed: target };
        // SAFETY: every mode admits pointers, and a record starts with its label.
        Ok(Self { pointer: unsafe { cast(mc.try_alloc_unchecked(record)?) }, invariant: PhantomData })
    }

    /// Whether this was made from a `Gc<T>`. If that pointer came from [`unsize!`](crate::unsize), `T` must be the
    /// unsized type, and not the type that the object was allocated as.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let bytes = AnyGc::new(mc, unsize!(mc.alloc([1u8, 2]) => [u8]));
    /// assert!(bytes.is::<[u8]>() && !bytes.is::<[u8; 2]>());
    /// # });
    /// ```
    #[inline]
    pub fn is<T>(self) -> bool
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase<Erased: 'static>,
    {
        self.pointer.kind.id == TypeId::of::<T::Erased>()
    }

    /// Returns the pointer that this was made from, if that [is](Self::is) a `Gc<T>`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let value = AnyGc::new(mc, mc.alloc(7u8));
    /// assert_eq!(value.downcast::<u8>().as_deref(), Some(&7));
    /// assert!(value.downcast::<i8>().is_none());
    /// # });
    /// ```
    #[inline]
    pub fn downcast<T>(self) -> Option<Gc<'gc, T>>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase<Erased: 'static>,
    {
        // SAFETY: `T` and the hidden type are the same under `'static`, and both have `'gc` for it.
        self.is::<T>().then(|| unsafe { cast::<_, Record<'gc, T>>(self.pointer) }.typed)
    }

    /// The hidden type's name for an error message, as [`std::any::type_name`] gives it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert_eq!(AnyGc::new(mc, mc.alloc(7u8)).type_name(), "u8");
    /// # });
    /// ```
    pub fn type_name(self) -> &'static str {
        (self.pointer.kind.name)()
    }

    /// Returns an untyped pointer to the target, to pass to [`Gc::identity_hash`] or to use as the key of a
    /// [`WeakMap`](crate::WeakMap).
    ///
    /// To hold an `AnyGc` weakly, store it in a `WeakMap` with its own identity as the key:
    ///
    /// ```
    /// use tenure::{AnyGc, Heap, WeakMap};
    ///
    /// Heap::new().enter(|mc| {
    ///     let (open, file) = (WeakMap::new(mc), AnyGc::new(mc, mc.alloc(3u8)));
    ///     open.insert(mc, file.identity(), file);
    ///     let open = mc.root(open);
    ///     mc.collect();
    ///     assert!(open.get(mc).is_empty(mc));
    /// });
    /// ```
    #[inline]
    pub fn identity(self) -> Gc<'gc, ()> {
        self.pointer.target
    }
}

erased_pointer!([] AnyGc<'_>);

// SAFETY: `new` proved that the hidden type has no other lifetime.
unsafe impl<'new> Rebind<'new> for AnyGc<'_> {
    type Output = AnyGc<'new>;
}

/// Shows the type's name.
impl fmt::Debug for AnyGc<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyGc({})", self.type_name())
    }
}

// SAFETY: the map and `trace` both cover its two pointers.
unsafe impl<T: ?Sized> Trace for Record<'_, T> {
    const POINTERS: PointerMap = PointerMap::NONE
        .with_field(offset_of!(Self, label.target), Gc::<()>::POINTERS)
        .with_field(offset_of!(Self, typed), Gc::<T>::POINTERS);

    fn trace(&mut self, tracer: &mut Tracer) {
        self.label.target.trace(tracer);
        self.typed.trace(tracer);
    }
}
