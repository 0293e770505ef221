//! The macros with which this crate implements the traits.

/// Implements `owned_bytes` and `__measure` from the body of the second.
///
/// A container that keeps its elements outside itself names their type, so that it can wait if the stack is deep.
macro_rules! measured {
    (|$this:ident, $meter:ident| $bytes:expr) => {
        #[inline]
        fn owned_bytes(&self) -> usize {
            $crate::object::Meter::total(self)
        }

        #[inline]
        fn __measure<'m>(&'m self, $meter: &mut $crate::object::Meter<'m>) -> usize {
            let $this = self;
            $bytes
        }
    };
    (holding $element:ty, |$this:ident, $meter:ident| $bytes:expr) => {
        $crate::object::measured!(|$this, $meter| match $meter.take_over::<$element, Self>($this) {
            Some(bytes) => bytes,
            None => $bytes,
        });
    };
}
pub(crate) use measured;

/// Implements both traits for types that hold no `Gc` when they are `'static`, each written as
/// `[generics] for Type` with an optional `=> |value| owned bytes` or `=> |value, meter| owned bytes`.
macro_rules! leaves {
    (@bytes |$value:ident| $bytes:expr) => {
        #[inline]
        fn owned_bytes(&self) -> usize {
            let $value = self;
            $bytes
        }

        #[inline]
        fn __measure<'m>(&'m self, _: &mut $crate::object::Meter<'m>) -> usize {
            self.owned_bytes()
        }
    };
    (@bytes |$value:ident, $meter:ident| $bytes:expr) => {
        $crate::object::measured!(|$value, $meter| $bytes);
    };
    ($($([$($generics:tt)*])? for $leaf:ty $(=> |$value:ident $(, $meter:ident)?| $bytes:expr)?;)+) => {$(
        // SAFETY: a `'static` value holds no `Gc` and no borrow. The size is read from the value's
        // own buffers, with no user code.
        unsafe impl<$($($generics)*)?> $crate::object::Trace for $leaf
        where
            Self: 'static,
        {
            const POINTERS: $crate::object::PointerMap = $crate::object::PointerMap::NONE;

            #[inline]
            fn trace(&mut self, _: &mut $crate::object::Tracer) {}

            $($crate::object::leaves!(@bytes |$value $(, $meter)?| $bytes);)?
        }

        // SAFETY: nothing changes, and a value in the heap or a root has no `Gc` to rebind. The
        // `'static` bound is not repeated: rustc forgets it inside an async block, and a future
        // that holds such a root would not be `Send`.
        unsafe impl<'new, $($($generics)*)?> $crate::object::Rebind<'new> for $leaf {
            type Output = Self;
        }
    )+};
}
pub(crate) use leaves;
