//! The macros that work on pointers.

/// Turns a `Gc<T>` into a pointer to a trait object or a slice. For `Rc`, Rust does this coercion implicitly.
///
/// ```
/// use std::fmt::Display;
/// use tenure::{Gc, Heap, unsize};
///
/// Heap::new().enter(|mc| {
///     let shown: Gc<dyn Display> = unsize!(mc.alloc(7) => dyn Display);
///     let slice: Gc<[u8]> = unsize!(mc.alloc([1u8, 2]) => [u8]);
///     assert_eq!((shown.to_string().as_str(), slice.len()), ("7", 2));
/// });
/// ```
///
/// To store such a pointer in a derived type or a root, declare the trait with [`trace_dyn!`](crate::trace_dyn).
#[macro_export]
macro_rules! unsize {
    ($pointer:expr => $target:ty) => {{
        let pointer = $pointer;
        // SAFETY: the closure returns its argument, so it compiles only if that coerces.
        unsafe { $crate::Gc::__coerce(pointer, |p: *mut _| -> *mut $target { p }) }
    }};
}

/// A [safepoint](crate::Mutator::safepoint) after which the named `mut` locals can still be used.
///
/// It roots them only if a collection is due. Using any other `Gc` after it does not compile.
///
/// ```
/// use tenure::{Gc, Heap, Trace, safepoint};
///
/// #[derive(Trace)]
/// struct Cons<'gc>(u32, Option<Gc<'gc, Cons<'gc>>>);
///
/// Heap::new().enter(|mc| {
///     let mut list = None;
///     for number in 0..1000 {
///         list = Some(mc.alloc(Cons(number, list)));
///         safepoint!(mc, list);
///     }
///     assert_eq!(list.unwrap().0, 999);
/// });
/// ```
#[macro_export]
macro_rules! safepoint {
    ($mc:ident $(,)?) => {
        $mc.safepoint()
    };
    ($mc:ident, $($local:ident),+ $(,)?) => {
        if $mc.wants_safepoint() {
            let kept = $mc.root($crate::__nest!($($local)+));
            $mc.safepoint();
            $crate::__nest!($($local)+) = kept.into_inner($mc);
        }
    };
}

/// Nests pairs, so that any number of locals make one value.
#[doc(hidden)]
#[macro_export]
macro_rules! __nest {
    ($last:ident) => { $last };
    ($first:ident $($rest:ident)+) => { ($first, $crate::__nest!($($rest)+)) };
}
