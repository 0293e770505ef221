//! One-word pointers to trait objects.
//!
//! The object holds the bare value, so it has the size and the alignment that `alloc` would give it, and a wide or a
//! typed pointer to it is the same address. Its header points to a descriptor that goes on with the vtable. That is a
//! constant, which the macro builds where it is used, as only there does the compiler know the coercion.

use super::thin::{Thin, sealed::Content};
use crate::{
    heap::{Admits, Mode, Mutator, or_panic},
    object::{DynTrace, Erase, Gc, Object, Rebind, Trace, TypeInfo},
    platform::Address,
    sizing::OutOfMemory,
};
use std::{
    any::TypeId,
    marker::PhantomData,
    ptr::{self, NonNull},
};

/// Moves a value into one object, and returns a one-word pointer to it as a trait object: a `Gc<Thin<dyn Trait>>`.
///
/// The trait must have [`DynTrace`] as a supertrait, and be declared with [`trace_dyn!`](crate::trace_dyn). The value's
/// type must have no lifetime but the GC lifetime, which is true of any type that derives `Trace`.
///
/// The object is no bigger than [`alloc`](Mutator::alloc) would make it, as the vtable is found through its header.
/// [`Gc::downcast`] returns a pointer to the value's own type, and [`Gc::wide`] a `Gc<dyn Trait>`. Neither result can
/// be converted back, so keep the thin pointer if you will need it again.
///
/// # Panics
/// If the heap has no room, as [`Mutator::alloc`] does.
///
/// # Examples
/// ```
/// use tenure::{DynTrace, Gc, Heap, Thin, Trace, alloc_thin, trace_dyn};
///
/// trait Callback<'gc>: DynTrace {
///     fn call(&self) -> Gc<'gc, str>;
/// }
/// trace_dyn!(Callback);
///
/// #[derive(Trace)]
/// struct Constant<'gc>(Gc<'gc, str>);
///
/// impl<'gc> Callback<'gc> for Constant<'gc> {
///     fn call(&self) -> Gc<'gc, str> {
///         self.0
///     }
/// }
///
/// #[derive(Trace)]
/// struct Button<'gc> {
///     on_click: Option<Gc<'gc, Thin<dyn Callback<'gc> + 'gc>>>,
/// }
///
/// assert_eq!(size_of::<Button>(), size_of::<usize>());
///
/// Heap::new().enter(|mc| {
///     let callback = alloc_thin!(mc, Constant(mc.alloc_str("clicked")) => dyn Callback);
///     let button = mc.root(Button { on_click: Some(callback) });
///     mc.collect();
///     assert_eq!(&*button.get_ref(mc).on_click.unwrap().call(), "clicked");
/// });
/// ```
#[macro_export]
macro_rules! alloc_thin {
    ($mc:expr, $value:expr => $target:ty $(,)?) => {
        $crate::Mutator::__alloc_thin($mc, $value, $crate::__describe_thin!($target))
    };
}

/// Like [`alloc_thin!`](crate::alloc_thin), but returns an error instead of panicking.
///
/// # Errors
/// [`OutOfMemory`], if the heap has no room. The value is dropped.
///
/// # Examples
/// ```
/// # use tenure::*;
/// trait Shape: DynTrace {}
/// impl Shape for [f64; 8] {}
///
/// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
///     assert!((0..1 << 20).any(|_| try_alloc_thin!(mc, [0.0; 8] => dyn Shape).is_err()));
/// });
/// # Ok::<(), ConfigError>(())
/// ```
#[macro_export]
macro_rules! try_alloc_thin {
    ($mc:expr, $value:expr => $target:ty $(,)?) => {
        $crate::Mutator::__try_alloc_thin($mc, $value, $crate::__describe_thin!($target))
    };
}

/// The descriptor of a value that is seen as a `$target`. The value's type comes from the call that this is passed to.
#[doc(hidden)]
#[macro_export]
macro_rules! __describe_thin {
    ($target:ty) => {
        const {
            let pointer = ::core::ptr::dangling_mut();
            // SAFETY: this is a constant. Both arguments are one pointer, so it compiles only if that coerces.
            &unsafe { <$crate::Thin<$target>>::__describe(pointer, pointer) }
        }
    };
}

/// The descriptor of an object that holds a `V`, and is seen as a `T`. Its layout does not depend on `V`.
#[derive(Debug)]
#[repr(C)]
pub struct DynInfo<V, T: ?Sized> {
    info: TypeInfo,
    /// It dangles. Only its vtable is good.
    template: NonNull<T>,
    /// That of `V`, with `'static` for the GC lifetime. The value is allocated and erased in one step, so this is the
    /// type that was erased, which the descriptor of any other object need not be.
    id: TypeId,
    invariant: PhantomData<(*mut V, *mut T)>,
}

impl<T: ?Sized> Thin<T> {
    /// # Safety
    /// `wide` is the first pointer, changed by nothing but an implicit coercion. The result is kept in a constant.
    #[doc(hidden)]
    pub const unsafe fn __describe<V: Trace + Erase<Erased: 'static>>(_: *mut V, wide: *mut T) -> DynInfo<V, T>
    where
        T: DynTrace,
    {
        let template = NonNull::new(wide).unwrap();
        DynInfo { info: TypeInfo::describe::<V>(), template, id: TypeId::of::<V::Erased>(), invariant: PhantomData }
    }
}

impl<M: Mode> Mutator<M> {
    /// The body of `alloc_thin!`.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn __alloc_thin<'gc, V, T: ?Sized>(&'gc self, value: V, info: &DynInfo<V, T>) -> Gc<'gc, Thin<T>>
    where
        V: Trace + Rebind<'gc, Output = V>,
        M: Admits<V>,
    {
        or_panic(self.__try_alloc_thin(value, info))
    }

    /// The body of `try_alloc_thin!`.
    // `Output = V` proves that `'gc` is the only lifetime in which `V` differs from the type that has its id.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __try_alloc_thin<'gc, V, T: ?Sized>(
        &'gc self,
        value: V,
        info: &DynInfo<V, T>,
    ) -> Result<Gc<'gc, Thin<T>>, OutOfMemory>
    where
        V: Trace + Rebind<'gc, Output = V>,
        M: Admits<V>,
    {
        // The header keeps only an address, so this exposes the provenance of more than the first field.
        let info = Address(ptr::from_ref(info).expose_provenance()).as_ptr::<TypeInfo>();
        // SAFETY: every `DynInfo` is a constant, and starts with a descriptor of `V`, which the mode admits. An object
        // with such a header is all that a `Thin<T>` stands for.
        unsafe { Ok(Gc::from_ptr(Gc::object(self.try_alloc_described(&*info, value)?).address().as_ptr())) }
    }
}

/// # Safety
/// A `Gc<Thin<T>>` points to the object.
#[inline(always)]
unsafe fn descriptor<'a, T: ?Sized + DynTrace>(object: Object) -> &'a DynInfo<(), T> {
    // SAFETY: no sequence is `DynTrace`, so `alloc_thin!` made the pointer, and the object keeps its header.
    unsafe { &*Address::of(object.info()).as_ptr() }
}

impl<T: ?Sized + DynTrace> Content for T {
    #[inline(always)]
    unsafe fn content(thin: *const Thin<Self>) -> *mut Self {
        // SAFETY: a `Gc` points to the object, whose value has the template's vtable. Nothing follows the template.
        unsafe {
            let object = Object::at(Address::of(thin));
            let template = Gc::from_ptr(descriptor::<T>(object).template.as_ptr());
            Gc::as_ptr(Gc::moved_to(template, object)).cast_mut()
        }
    }
}

impl<'gc, T: ?Sized + DynTrace> Gc<'gc, Thin<T>> {
    /// Returns a `Gc<V>` to the same object, if the value that [`alloc_thin!`](crate::alloc_thin) was given is a `V`.
    ///
    /// Unlike `dyn Any`, it works for types that have a GC lifetime.
    ///
    /// # Panics
    /// If the object belongs to another heap, or if another heap has been entered inside this one.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// trait Userdata<'gc>: DynTrace {}
    ///
    /// #[derive(Trace)]
    /// struct File<'gc>(Gc<'gc, str>);
    /// impl<'gc> Userdata<'gc> for File<'gc> {}
    ///
    /// # Heap::new().enter(|mc| {
    /// let userdata = alloc_thin!(mc, File(mc.alloc_str("notes.txt")) => dyn Userdata);
    /// assert_eq!(&*Gc::downcast::<File>(userdata, mc).unwrap().0, "notes.txt");
    /// assert!(Gc::downcast::<String>(userdata, mc).is_none());
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn downcast<V>(this: Self, mc: &'gc Mutator<impl Mode>) -> Option<Gc<'gc, V>>
    where
        V: Rebind<'gc, Output = V> + Erase<Erased: 'static>,
    {
        // A thin pointer is covariant unless its trait names the lifetime, so `V` may get a shorter one than it was
        // made with. A root can do the same, so these are its checks: they keep another heap's pointers out of `V`.
        let object = Self::object(this);
        mc.require_innermost();
        mc.require_own(object);
        // SAFETY: `this` points to the object. Its value is a `V` under `'static`, and both have no other lifetime.
        unsafe {
            (descriptor::<T>(object).id == TypeId::of::<V::Erased>()).then(|| Gc::from_ptr(object.address().as_ptr()))
        }
    }
}
