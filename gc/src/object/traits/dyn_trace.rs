//! Tracing through trait objects.
//!
//! # Why a trait object can be rebound
//!
//! The object's concrete type is `Trace`, so its only borrows are `Gc` pointers, and its
//! implementation of the trait can depend on lifetimes only through which outlives which. Replacing
//! *every* lifetime other than `'static` by one new lifetime keeps all those relations, so the
//! vtable is still right. Replacing only some would not: `impl<'a> Convert<'a, &'a str>` would turn
//! into a conversion between two unrelated lifetimes. So `trace_dyn!` allows one lifetime, and
//! requires each type parameter to have no lifetime that rebinding leaves behind.

use super::Trace;
use crate::object::{Meter, Tracer};

/// The supertrait that a trait needs for its trait objects to be traced; see [`trace_dyn!`](crate::trace_dyn).
///
/// Every sized [`Trace`](trait@Trace) type implements it. `Trace` itself cannot be the supertrait, because its
/// associated constant rules out `dyn`.
///
/// ```
/// use tenure::DynTrace;
///
/// trait Callable<'gc>: DynTrace {}
/// tenure::trace_dyn!(Callable);
///
/// impl Callable<'_> for String {}
/// ```
///
/// # Safety
///
/// The methods keep the rules of `Trace`. Do not implement this trait: implement `Trace`.
#[diagnostic::on_unimplemented(
    message = "the collector cannot trace `{Self}` as a trait object",
    note = "a trait given to `trace_dyn!` needs `tenure::DynTrace` as a supertrait",
    note = "a type that implements such a trait needs `#[derive(Trace)]`"
)]
pub unsafe trait DynTrace {
    /// Calls [`Trace::trace`] of the concrete type.
    ///
    /// ```
    /// # use tenure::*;
    /// // Keeps any traced value, and gives nothing back.
    /// struct Keeper<'gc>(Box<dyn DynTrace + 'gc>);
    ///
    /// // SAFETY: the boxed value is all that it owns, and it has no destructor.
    /// unsafe impl Trace for Keeper<'_> {
    ///     const POINTERS: PointerMap = PointerMap::TRACED;
    ///
    ///     fn trace(&mut self, tracer: &mut Tracer) {
    ///         (*self.0).dyn_trace(tracer);
    ///     }
    /// }
    /// # // SAFETY: the value is only ever traced and dropped.
    /// # unsafe impl<'new> Rebind<'new> for Keeper<'_> {
    /// #     type Output = Keeper<'new>;
    /// # }
    ///
    /// # Heap::new().enter(|mc| {
    /// let text = mc.alloc_str("kept");
    /// let (weak, _keeper) = (mc.weak_handle(text), mc.root(Keeper(Box::new(text))));
    /// mc.collect();
    /// assert!(weak.upgrade(mc).is_some());
    /// # });
    /// ```
    fn dyn_trace(&mut self, tracer: &mut Tracer);

    /// Calls [`Trace::owned_bytes`] of the concrete type.
    ///
    /// ```
    /// let text: &dyn tenure::DynTrace = &String::with_capacity(100);
    /// assert_eq!(text.dyn_owned_bytes(), 100);
    /// ```
    fn dyn_owned_bytes(&self) -> usize {
        0
    }

    /// Calls `Trace::__measure` of the concrete type.
    #[doc(hidden)]
    fn __dyn_measure<'a>(&'a self, meter: &mut Meter<'a>) -> usize {
        meter.ask(self, Self::dyn_owned_bytes)
    }
}

// SAFETY: the methods forward to `Trace`, which has the same rules.
unsafe impl<T: Trace> DynTrace for T {
    fn dyn_trace(&mut self, tracer: &mut Tracer) {
        self.trace(tracer);
    }

    fn dyn_owned_bytes(&self) -> usize {
        self.owned_bytes()
    }

    fn __dyn_measure<'a>(&'a self, meter: &mut Meter<'a>) -> usize {
        self.__measure(meter)
    }
}

/// Implements [`Trace`](trait@Trace) and [`Rebind`](crate::Rebind) for `dyn YourTrait`, so that such trait objects can
/// be stored in the heap and rooted. The trait needs [`DynTrace`] as a supertrait.
///
/// ```
/// use tenure::{DynTrace, Gc, Heap, Trace, trace_dyn};
///
/// trait Named<'gc>: DynTrace {
///     fn name(&self) -> Gc<'gc, str>;
/// }
/// trace_dyn!(Named);
///
/// #[derive(Trace)]
/// struct Class<'gc>(Gc<'gc, str>);
///
/// impl<'gc> Named<'gc> for Class<'gc> {
///     fn name(&self) -> Gc<'gc, str> {
///         self.0
///     }
/// }
///
/// Heap::new().enter(|mc| {
///     let named: Box<dyn Named<'_>> = Box::new(Class(mc.alloc_str("Point")));
///     let named = mc.root(named);
///     mc.collect();
///     assert_eq!(&*named.get_ref(mc).name(), "Point");
/// });
/// ```
///
/// # Forms
///
/// Without `dyn`, the argument names a trait whose only parameter is the GC lifetime. With `dyn`, the argument is the
/// whole type, and can use `'gc`.
///
/// | Call | Type of a field |
/// |---|---|
/// | `trace_dyn!(Named)` | `Box<dyn Named<'gc> + 'gc>` |
/// | `trace_dyn!(dyn Shape)` | `Box<dyn Shape + 'gc>` |
/// | `trace_dyn!(dyn Shape + Send)` | `Box<dyn Shape + Send + 'gc>` |
/// | `trace_dyn!(dyn Source<'gc, Item = u8>)` | `Box<dyn Source<'gc, Item = u8> + 'gc>` |
/// | `trace_dyn!(<T> dyn Visitor<'gc, T> where T: Clone)` | `Box<dyn Visitor<'gc, T> + 'gc>` |
///
/// A field needs the `+ 'gc`, in a `Gc` as in a `Box`: without it the object is `'static`, and
/// could hold no pointer.
///
/// A type parameter that is declared `'static` stays as it is. Any other is [rebound](crate::Rebind) together with the
/// trait object, and must have no lifetime but the GC lifetime. Generic code states that as
/// `T: Erase<Erased: 'static>`.
#[macro_export]
macro_rules! trace_dyn {
    ($($object:tt)+) => {
        $crate::macro_support::trace_dyn! { $crate; $($object)+ }
    };
}
