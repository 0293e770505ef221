//! The trait by which the collector finds a value's pointers.

use super::derive_support::{Is, PointersOf, Support};
use crate::object::{Meter, PointerMap, Tracer};

/// A type whose [`Gc`](crate::Gc) pointers the collector can find.
///
/// Every value in the heap or in a [`Root`](crate::Root) implements this trait. [Derive](macro@crate::Trace) it: that
/// needs no unsafe code, and also implements [`Rebind`](crate::Rebind).
///
/// ```
/// use tenure::{Gc, Heap, Trace};
///
/// #[derive(Trace)]
/// struct Person<'gc> {
///     name: String,
///     parent: Option<Gc<'gc, Person<'gc>>>,
/// }
///
/// Heap::new().enter(|mc| {
///     let parent = Some(mc.alloc(Person { name: "Ada".into(), parent: None }));
///     let child = mc.root(Person { name: "Ralph".into(), parent });
///     mc.collect();
///     assert_eq!(child.get_ref(mc).parent.unwrap().name, "Ada");
/// });
/// ```
///
/// # What a field can hold
///
#[doc = include_str!("field_types.md")]
///
/// # Safety
///
/// An implementation that is written by hand must keep six rules. The text in italics says how the derive keeps each.
///
/// 1. `trace` visits every `Gc` that the value owns exactly once, where that `Gc` is stored, and `POINTERS` describes
///    the same pointers. The collector may put off updating a `Gc` until after the outermost `trace` has returned. So
///    `trace` never traces a copy, and does not read, move or drop a part once it has traced it. *The derive
///    destructures the value without `..`, checks each field's real type, and builds `trace` and `POINTERS` from the
///    same fields.*
/// 2. The value holds no borrow that could end, other than a `Gc`. *The derive requires each part of a field
///    to be `Trace`, to be `'static`, or to be a `PhantomData` that cannot stand for a borrow of data.*
/// 3. A type that can own a `Gc` has that pointer's lifetime among its generic arguments. So a `'static`
///    type owns no `Gc`, and need not be traced. *A derived type keeps this rule because its fields do.*
/// 4. `trace` and `owned_bytes` may run on another thread, even if the type is not `Send`, and at a time when only
///    some objects have been moved. So they must not dereference a `Gc`, use an `Rc` or a thread-local, call `Hash` or
///    `Ord`, or enter a heap. They must not unwind: a panic while tracing aborts the process. One collection may call
///    each of them any number of times, and `owned_bytes` must change nothing.
///
///    A field's `owned_bytes` may call a function that the program has named in
///    [`#[trace(skip, owned_bytes = ..)]`](macro@crate::Trace#traceskip-owned_bytes--), which can be any safe code. If
///    safe code could change the field, keep the field locked or borrowed during the call. *The derive only calls the
///    same method of each field, and keeps the program's function from breaking this rule.*
/// 5. A `Gc` that the value owns can be changed through `&self` only if it is inside one of this crate's cells. `trace`
///    calls that cell's `trace` where the cell is stored, never on a copy. *No other type with interior
///    mutability implements `Trace` unless it is `'static`.*
/// 6. Dropping the value dereferences no `Gc`, because the target may already be freed. *The derive refuses a
///    `Drop` implementation on a type with a lifetime or a type parameter.*
///
/// This example implements the trait by hand for a container. It calls `trace` on the whole `Vec`, and not on each
/// element, because `Vec`'s implementation keeps deeply nested containers from overflowing the stack.
///
/// ```
/// use tenure::{PointerMap, Rebind, Trace, Tracer};
///
/// struct Stack<T>(Vec<T>);
///
/// // SAFETY: the vector is all that the stack owns, and the stack has no destructor.
/// unsafe impl<T: Trace> Trace for Stack<T> {
///     const POINTERS: PointerMap = PointerMap::TRACED;
///
///     fn trace(&mut self, tracer: &mut Tracer) {
///         self.0.trace(tracer);
///     }
///
///     fn owned_bytes(&self) -> usize {
///         self.0.owned_bytes()
///     }
/// }
///
/// // SAFETY: only the traced parameter changes.
/// unsafe impl<'new, T: Rebind<'new, Output: Sized>> Rebind<'new> for Stack<T> {
///     type Output = Stack<T::Output>;
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "the collector cannot trace `{Self}`",
    label = "this type does not implement `Trace`",
    note = "add `#[derive(Trace)]` to a type of your own, or call `trace_dyn!` for a trait of your own",
    note = "if it is `'static`, and so holds no `Gc`, mark the field `#[trace(skip)]` or wrap it in `tenure::Leaf`",
    note = "a type that is only named in a `PhantomData` is exempt if its parameter is declared `'static`; \
            a struct that passes that parameter on also needs `#[trace(bound = \"\")]`",
    note = "these crates need tenure's feature of the same name, and this version in your Cargo.toml: \
            arrayvec 0.7, either 1, hashbrown 0.17, indexmap 2, slotmap 1, smallvec 1"
)]
pub unsafe trait Trace {
    /// Where the type keeps its pointers.
    ///
    /// A container that keeps its elements behind a pointer, as `Vec` does, should use [`PointerMap::TRACED`]. If it
    /// read its elements' `POINTERS` here, the constant of a recursive type would depend on itself.
    ///
    /// ```
    /// # use tenure::*;
    /// #[derive(Trace)]
    /// #[repr(C)]
    /// struct Entry<'gc> {
    ///     hash: usize,
    ///     key: Gc<'gc, String>,
    /// }
    ///
    /// assert_eq!(Entry::POINTERS.bitmap(), Some(0b10));
    /// ```
    const POINTERS: PointerMap;

    /// Calls `trace` on every part of the value that can hold a `Gc`.
    ///
    /// ```
    /// # use tenure::*;
    /// struct Named<'gc> {
    ///     name: Gc<'gc, str>,
    /// }
    ///
    /// // SAFETY: `name` is all that it owns, and it has no destructor.
    /// unsafe impl Trace for Named<'_> {
    ///     const POINTERS: PointerMap = PointerMap::TRACED;
    ///
    ///     fn trace(&mut self, tracer: &mut Tracer) {
    ///         self.name.trace(tracer);
    ///     }
    /// }
    /// # // SAFETY: only the pointer's lifetime changes.
    /// # unsafe impl<'new> Rebind<'new> for Named<'_> {
    /// #     type Output = Named<'new>;
    /// # }
    ///
    /// # Heap::new().enter(|mc| {
    /// let named = mc.root(Named { name: mc.alloc_str("moved") });
    /// mc.collect();
    /// assert_eq!(&*named.get_ref(mc).name, "moved");
    /// # });
    /// ```
    fn trace(&mut self, tracer: &mut Tracer);

    /// Roughly how many bytes the value owns outside the collected heap.
    ///
    /// A buffer counts with its whole capacity, and each element that has a destructor is measured too. Memory behind a
    /// `Gc`, an `Rc`, an `Arc` or one of std's cells does not count.
    ///
    /// If an object has a destructor, the heap calls this method when the object is allocated, and each time that it
    /// survives a collection of its generation. A write to a cell does not notice that a type with a hand-written
    /// implementation has grown. To have that counted at once, call [`report_growth`](crate::Mutator::report_growth).
    ///
    /// Nested containers, such as a list of `Box`es, are counted in full and need little stack, however deep they go.
    /// When the heap does the measuring, that also holds for a hand-written implementation that calls this method on
    /// its own fields. Deep in such a list, a field's result may leave out a part that the heap adds later. So return
    /// the sum of the fields' results, and do not cache it.
    ///
    /// ```
    /// use tenure::Trace;
    ///
    /// let lines = vec![String::with_capacity(100)];
    /// assert_eq!(lines.owned_bytes(), size_of::<String>() + 100);
    /// ```
    #[inline]
    fn owned_bytes(&self) -> usize {
        0
    }

    /// `POINTERS` with the type that it is of, which the derive compares with a field's real type.
    #[doc(hidden)]
    const __POINTERS_OF: PointersOf<Self> = PointersOf::new(Self::POINTERS);

    /// `__measure` of a field that is this very type, and does not just coerce to it.
    #[doc(hidden)]
    #[inline(always)]
    fn __measure_field<'a, Real: ?Sized + Is<Self>>(field: &'a Real, meter: &mut Meter<'a>) -> usize
    where
        Self: 'a,
    {
        Self::__measure(Real::as_expected(field), meter)
    }

    /// `owned_bytes` as a step of a measurement, less any part that `meter` puts off.
    #[doc(hidden)]
    #[inline]
    fn __measure<'a>(&'a self, meter: &mut Meter<'a>) -> usize {
        meter.ask(self, Self::owned_bytes)
    }

    /// Never called: by its signature, the derive proves that its checks are this crate's.
    #[doc(hidden)]
    fn __check_support(_: Support) {}
}
