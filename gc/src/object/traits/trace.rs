//! The trait by which the collector finds a value's pointers.

use super::derive_support::{Is, PointersOf, Support};
use crate::object::{Meter, PointerMap, Tracer};

/// A type whose [`Gc`](crate::Gc) pointers the collector can find.
///
/// Every value in the heap or in a [`Root`](crate::Root) has this trait. [Derive](macro@crate::Trace) it,
/// which needs no unsafe code and gives [`Rebind`](crate::Rebind) too.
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
/// # Types of the standard library
///
/// | Type | May hold a `Gc` | For a `Gc`, use |
/// |---|---|---|
/// | Tuples, arrays, slices, `Option`, `Result`, `Box`, `Vec`, `VecDeque`, `LinkedList` | Yes | |
/// | `HashMap`, `BTreeMap` | In values only | [`GcMap`](crate::GcMap), `IndexMap`, or hashbrown's `HashTable` |
/// | `HashSet`, `BTreeSet`, `BinaryHeap` | No | `IndexSet`, or a `Vec` |
/// | `Cell` | No | [`GcCell`](crate::GcCell) |
/// | `OnceCell` | No | [`GcOnceCell`](crate::GcOnceCell) |
/// | `RefCell` | No | [`GcRefCell`](crate::GcRefCell) |
/// | `Mutex` | No | [`GcMutex`](crate::GcMutex) |
/// | `RwLock` | No | [`GcRwLock`](crate::GcRwLock) |
/// | `OnceLock` | No | [`GcOnceLock`](crate::GcOnceLock) |
/// | `AtomicPtr` | No | [`AtomicGc`](crate::AtomicGc) |
/// | `dyn Any` | No | [`AnyGc`](crate::AnyGc) |
/// | Closures | No | [`GcFn`](crate::GcFn), [`CollectingFn`](crate::CollectingFn) |
/// | Function pointers | No | [`GcFn`](crate::GcFn) |
/// | `Pin` | No | `Box` |
/// | `Rc`, `Arc`, references | No | `Gc` |
///
/// What may not hold a `Gc` must be `'static`, and need not be `Trace` itself. `ManuallyDrop` and
/// `MaybeUninit` are not `Trace`, because their content may be invalid.
///
/// # Types of other crates
///
/// | Cargo feature | Default | Types |
/// |---|---|---|
/// | `indexmap` | Yes | `IndexMap`, `IndexSet` |
/// | `hashbrown` | Yes | `HashTable`, and `HashMap` and `HashSet` as for std's |
/// | `arrayvec` | No | `ArrayVec`, `ArrayString`, `CapacityError` |
/// | `either` | No | `Either` |
/// | `smallvec` | No | `SmallVec` |
/// | `slotmap` | No | `SlotMap`, `DenseSlotMap`, `SecondaryMap`, `SparseSecondaryMap`, `DefaultKey`, `KeyData` |
///
/// The features cover arrayvec 0.7, either 1, hashbrown 0.17, indexmap 2, slotmap 1 and smallvec 1. To Rust, another
/// version's types are other types. Any other `'static` type can be wrapped in a [`Leaf`](crate::Leaf).
///
/// # Safety
///
/// 1. `trace` visits every `Gc` that the value owns exactly once, in place, and agrees with
///    `POINTERS`. A `Gc` may be visited and updated after the outermost `trace` has returned, so `trace` never
///    traces a copy, and does not read, move or drop a part once it has traced it. *The derive takes the
///    value apart without `..`, checks each field's real type, and builds both from the same fields.*
/// 2. The value owns no borrow that could end, other than a `Gc`. *The derive requires each part of a field
///    to be `Trace`, `'static` or a `PhantomData` that names no borrow of data.*
/// 3. A type that can own a `Gc` shows that pointer's lifetime in its parameters, so a `'static`
///    type owns none and need not be traced. *The derive inherits this from the fields.*
/// 4. `trace` and `owned_bytes` may run on another thread, even if the type is not `Send`, and
///    while objects are half moved. So they dereference no `Gc`, and touch no `Rc`, thread-local,
///    `Hash` or `Ord`, and enter no heap. They do not unwind: a panic while tracing aborts the process. One
///    collection may call each any number of times, and `owned_bytes` changes nothing.
///    That of a part may call a [stated size](macro@crate::Trace#traceskip-owned_bytes--), which is the program's safe
///    code, so a part that such code could change is locked or borrowed meanwhile.
///    *The derive only calls the same method of each field, and keeps a stated size from breaking this rule.*
/// 5. An owned `Gc` changes through `&self` only inside one of this crate's cells, and `trace`
///    calls that cell's `trace` where the cell lies, never on a copy. *No other type with interior
///    mutability is `Trace` unless it is `'static`.*
/// 6. Dropping the value dereferences no `Gc`, as its target may be gone. *The derive refuses a
///    `Drop` implementation on a type with a lifetime or type parameter.*
///
/// A container that the derive cannot see into is written like this. Passing the call to a whole `Vec`,
/// and not to each element, keeps a deep nest of such containers from overflowing the stack.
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
    /// A type that owns its elements through a pointer says [`PointerMap::TRACED`] and does not
    /// read their map here, or the constants of a recursive type would depend on each other.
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
    /// Buffers count by their capacity, and every element that has a destructor is
    /// visited. Nothing behind a `Gc`, an `Rc`, an `Arc` or one of std's cells counts.
    ///
    /// The heap calls this when an object is made and when it survives a collection of its generation, if the
    /// object has a destructor. A cell sees no growth of a type that implements it by hand: see
    /// [`report_growth`](crate::Mutator::report_growth).
    ///
    /// A chain of containers counts in full and needs little stack, however long it is. That holds for
    /// a chain through a hand-written type when the heap measures it, if the type calls this method on
    /// its own fields. Far down such a chain a field's result may leave out a part that the heap adds
    /// later, so add the results up and do not keep them.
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
