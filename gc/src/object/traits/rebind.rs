//! Changing the lifetime of the `Gc` pointers in a type, which is how a root outlives a collection.

use super::{Trace, derive_support::Support};

/// Names the same type with the lifetime of its [`Gc`](crate::Gc) pointers replaced by `'new`.
///
/// A [`Root`](crate::Root) stores its value with `'static` for that lifetime, and lends it with the lifetime of each
/// new borrow of the mutator. [`#[derive(Trace)]`](macro@Trace) and [`trace_dyn!`](crate::trace_dyn) implement this
/// trait.
///
/// ```
/// use tenure::{Gc, Rebind};
///
/// fn same<'gc>(list: <Vec<Gc<'static, str>> as Rebind<'gc>>::Output) -> Vec<Gc<'gc, str>> {
///     list
/// }
/// ```
///
/// # Safety
///
/// Rules 2 and 3 apply only to a type that is [`Trace`](trait@Trace), as no other type is ever stored.
///
/// 1. `Output` differs from `Self` in lifetimes only. *The derive names the same type, and passes
///    each parameter on unchanged or rebound.*
/// 2. The lifetime of every `Gc` that the value can own or reach becomes `'new`. *The derive checks
///    that each traced part of `Output` is the `Output` of that part of `Self`.*
/// 3. No other lifetime changes, be it a borrow's or another library's brand. *The derive checks that what it
///    leaves out is `'static` in both types, or is a `PhantomData` that names only such types, traced ones and `&()`.*
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be kept across a collection",
    label = "this type does not implement `Rebind`",
    note = "`#[derive(Trace)]` and `trace_dyn!` implement `Rebind`; generic code asks for `Rootable` or `PointerFree`",
    note = "wrap a function pointer, or another crate's type that holds no `Gc`, in `tenure::Leaf`, \
            as in `Gc<Leaf<fn(&str)>>` or `Result<T, Leaf<Error>>`",
    note = "a type that is only named in a `PhantomData` is exempt if its parameter is declared `'static`; \
            a struct that passes that parameter on also needs `#[trace(bound = \"\")]`"
)]
pub unsafe trait Rebind<'new> {
    /// `Self` with `'new` as the lifetime of its pointers.
    type Output: ?Sized;

    /// Never called: the derive puts its proof in the body. Having no receiver, it also rules out
    /// `dyn Rebind`, for which the compiler would supply any `Output` that the user names.
    #[doc(hidden)]
    fn __check_fields(_: Support, _old: &mut Self, _new: &mut Self::Output) {}
}

/// Names the same type with the lifetime of its [`Gc`](crate::Gc) pointers replaced by `'static`.
///
/// Every [`Rebind`] type implements it. It is a separate trait because rustc cannot tell apart two `Rebind` bounds on
/// one type parameter.
///
/// ```
/// use tenure::{Erase, Gc, Mutator, Root};
///
/// fn keep<'gc>(mc: &'gc Mutator, text: Gc<'gc, str>) -> Root<<Gc<'gc, str> as Erase>::Erased> {
///     let root: Root<Gc<'static, str>> = mc.root(text);
///     root
/// }
/// ```
///
/// # Safety
///
/// `Erased` is `At<'static, Self>`. Do not implement this trait: implement `Rebind`.
pub unsafe trait Erase {
    /// `Self` with `'static` as the lifetime of its pointers.
    type Erased: ?Sized;

    /// Never called. It rules out a trait object with this supertrait, for which the compiler would
    /// prefer the `Erased` that the user names, so that two types could pass for one.
    #[doc(hidden)]
    fn __forbid_objects() {}
}

// SAFETY: this is the definition.
unsafe impl<T: ?Sized + Rebind<'static>> Erase for T {
    type Erased = T::Output;
}

/// `T` with the lifetime of its [`Gc`](crate::Gc) pointers set to `'gc`.
///
/// ```
/// use tenure::{At, Gc};
///
/// fn first<'gc>(pair: At<'gc, (Gc<'static, str>, u8)>) -> Gc<'gc, str> {
///     pair.0
/// }
/// ```
pub type At<'gc, T> = <T as Rebind<'gc>>::Output;

/// A type that can be the `T` of a [`Root<T>`](crate::Root). Generic code needs only this bound to use such a root.
///
/// ```
/// use tenure::{At, Gc, Heap, Mutator, Root, Rootable};
///
/// fn push<'gc, T: Rootable>(mc: &'gc Mutator, stack: &mut Root<Vec<T>>, item: At<'gc, T>) {
///     stack.get_mut(mc).push(item);
/// }
///
/// Heap::new().enter(|mc| {
///     let mut stack: Root<Vec<Gc<'static, u32>>> = Root::new(mc, Vec::new());
///     push(mc, &mut stack, mc.alloc(7));
///     mc.collect();
///     assert_eq!(*stack.get_ref(mc)[0], 7);
/// });
/// ```
pub trait Rootable: for<'gc> Rebind<'gc, Output: Sized + Trace> {}

impl<T: for<'gc> Rebind<'gc, Output: Sized + Trace>> Rootable for T {}

/// A traced type that holds no [`Gc`](crate::Gc). Generic code needs only this bound to store and root such a value.
///
/// The type has no GC lifetime, so it goes into a [`Root`](crate::Root) and comes out as plain `T`. Every `'static`
/// type that derives `Trace` implements this trait if its parameters do, and so does a [`Leaf`](crate::Leaf) of any
/// `'static` type.
///
/// `#[derive(Trace)]` recognizes this bound by its name. So on a derived type, write `T: PointerFree` even if another
/// bound implies it.
///
/// ```
/// use tenure::{Gc, Heap, Mutator, PointerFree, Trace};
///
/// #[derive(Trace)]
/// struct List<'gc, T: PointerFree> {
///     item: T,
///     rest: Option<Gc<'gc, Self>>,
/// }
///
/// fn keep<T: PointerFree + Clone>(mc: &mut Mutator, item: T) -> T {
///     let list = mc.root(mc.alloc(List { item, rest: None }));
///     mc.collect();
///     list.get(mc).item.clone()
/// }
///
/// assert_eq!(Heap::new().enter(|mc| keep(mc, String::from("kept"))), "kept");
/// ```
pub trait PointerFree: Trace + 'static + for<'gc> Rebind<'gc, Output = Self> {}

impl<T: ?Sized + Trace + 'static + for<'gc> Rebind<'gc, Output = T>> PointerFree for T {}
