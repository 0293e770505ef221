//! The static descriptor that each object's header points to.

use super::{Meter, PointerMap, Shape, Tracer};
use crate::{
    object::Trace,
    platform::{Address, WORD},
};
use std::{any, fmt, mem, ptr};

/// The collector's description of a type: its name, size and alignment, and where its pointers are. It is built at
/// compile time.
///
/// One type can have several `TypeInfo`s, so the address of one does not identify the type.
///
/// ```
/// use tenure::{Gc, Trace, TypeInfo};
///
/// #[derive(Trace)]
/// #[repr(C)]
/// struct Pair<'gc> {
///     count: usize,
///     next: Option<Gc<'gc, Pair<'gc>>>,
/// }
///
/// let info = TypeInfo::of::<Pair>();
/// assert_eq!(info.size(), size_of::<Pair>());
/// assert_eq!(info.pointers().bitmap(), Some(0b10));
/// assert!(!info.needs_drop());
/// ```
// The alignment frees the header's low bits. The fields that every copy reads come first.
#[repr(C, align(128))]
pub struct TypeInfo {
    /// The bytes of a whole object if it is small, of fixed size and word-aligned. Otherwise zero.
    pub(crate) plain_bytes: usize,
    /// The same if, besides, it has no destructor.
    pub(crate) simple_bytes: usize,
    pub(crate) scan: Scan,
    /// The pointers in the fixed part.
    pub(crate) pointers: PointerMap,
    pub(crate) trace: unsafe fn(Address, &mut Tracer),
    /// Takes the payload and its number of elements, as does `owned_bytes`.
    pub(crate) drop: Option<unsafe fn(Address, usize)>,
    pub(crate) owned_bytes: unsafe fn(Address, usize) -> usize,
    pub(crate) elements: Option<Elements>,
    /// The size of the fixed part, which is also where the elements start.
    size: usize,
    align: usize,
    name: fn() -> &'static str,
}

/// How the collector finds an object's pointers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scan {
    Never,
    Bitmap,
    /// By both bitmaps.
    Packed,
    Traced,
    /// The fixed part by its map, then each element by the elements' map.
    Sequence,
}

/// The repeated part of an object whose length is chosen at run time.
#[derive(Clone, Copy)]
pub(crate) struct Elements {
    pub(crate) size: usize,
    pub(crate) pointers: PointerMap,
    /// Whether the fixed part is a `usize` that says how many of the elements hold values.
    pub(crate) is_counted: bool,
    /// Takes the first element and the number of them.
    pub(crate) trace: unsafe fn(Address, usize, &mut Tracer),
}

impl TypeInfo {
    /// Returns the description of `T`.
    ///
    /// ```
    /// # use tenure::*;
    /// const INFO: &TypeInfo = TypeInfo::of::<Gc<u8>>();
    /// assert_eq!(INFO.size(), size_of::<usize>());
    /// ```
    #[inline(always)]
    pub const fn of<T: Trace>() -> &'static Self {
        const { &Self::describe::<T>() }
    }

    /// The descriptor of an object that holds an `H` followed by a `[T]`, and is seen as a `Whole`.
    #[inline(always)]
    pub(crate) const fn of_sequence<Whole: ?Sized, H: Trace, T: Trace>() -> &'static Self {
        const { &Self::describe_sequence::<Whole, H, T>(false) }
    }

    /// The descriptor of an object that holds a count, and then room for at least that many `T`.
    #[inline(always)]
    pub(crate) const fn of_counted<Whole: ?Sized, T: Trace>() -> &'static Self {
        const { &Self::describe_sequence::<Whole, usize, T>(true) }
    }

    /// The type's name, as [`std::any::type_name`] gives it.
    ///
    /// ```
    /// assert_eq!(tenure::TypeInfo::of::<u8>().name(), "u8");
    /// ```
    pub fn name(&self) -> &'static str {
        (self.name)()
    }

    /// The size of a value in bytes, without its one-word header.
    ///
    /// ```
    /// assert_eq!(tenure::TypeInfo::of::<[u16; 3]>().size(), 6);
    /// ```
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The alignment of a value in bytes.
    ///
    /// ```
    /// assert_eq!(tenure::TypeInfo::of::<[u16; 3]>().align(), align_of::<u16>());
    /// ```
    pub const fn align(&self) -> usize {
        self.align
    }

    /// Where a value keeps its pointers.
    ///
    /// ```
    /// # use tenure::*;
    /// assert_eq!(TypeInfo::of::<Gc<u8>>().pointers().bitmap(), Some(0b1));
    /// ```
    pub const fn pointers(&self) -> PointerMap {
        self.pointers
    }

    /// Whether the type has a destructor to run. An object without one costs nothing to free.
    ///
    /// ```
    /// # use tenure::*;
    /// assert!(TypeInfo::of::<String>().needs_drop() && !TypeInfo::of::<Gc<String>>().needs_drop());
    /// ```
    pub const fn needs_drop(&self) -> bool {
        self.drop.is_some()
    }

    /// Whether tracing a value may well read memory outside the object.
    #[inline(always)]
    pub(crate) fn may_own_pointers(&self) -> bool {
        self.scan == Scan::Traced && self.needs_drop()
    }

    /// The shape of an object with `len` elements, or `None` if no allocation can be that big.
    #[inline(always)]
    pub(crate) fn checked_shape(&self, len: usize) -> Option<Shape> {
        let element = self.elements.map_or(0, |elements| elements.size);
        let payload = element.checked_mul(len)?.checked_add(self.size)?;
        (payload <= isize::MAX as usize - self.align).then(|| self.shape(len))
    }

    /// The shape of an object with `len` elements, which `checked_shape` has allowed.
    #[inline(always)]
    pub(crate) const fn shape(&self, len: usize) -> Shape {
        match self.elements {
            None => Shape::new(WORD, self.size, self.align),
            Some(elements) => Shape::new(2 * WORD, self.size + len * elements.size, self.align),
        }
    }

    pub(crate) const fn describe<T: Trace>() -> Self {
        let shape = Shape::new(WORD, size_of::<T>(), align_of::<T>());
        let plain_bytes = if shape.is_small() && shape.align == WORD { shape.bytes() } else { 0 };
        Self {
            plain_bytes,
            simple_bytes: if mem::needs_drop::<T>() { 0 } else { plain_bytes },
            scan: match T::POINTERS.bitmap() {
                Some(_) if T::POINTERS.packed_bits() != 0 => Scan::Packed,
                Some(0) => Scan::Never,
                Some(_) => Scan::Bitmap,
                None => Scan::Traced,
            },
            pointers: T::POINTERS,
            trace: trace_value::<T>,
            drop: if mem::needs_drop::<T>() { Some(drop_object::<T, ()>) } else { None },
            owned_bytes: owned_bytes::<T, ()>,
            elements: None,
            size: size_of::<T>(),
            align: align_of::<T>(),
            name: any::type_name::<T>,
        }
    }

    const fn describe_sequence<Whole: ?Sized, H: Trace, T: Trace>(is_counted: bool) -> Self {
        let is_leaf = H::POINTERS.is_none() && T::POINTERS.is_none();
        let needs_drop = mem::needs_drop::<H>() || mem::needs_drop::<T>();
        Self {
            plain_bytes: 0,
            simple_bytes: 0,
            scan: if is_leaf { Scan::Never } else { Scan::Sequence },
            pointers: H::POINTERS,
            trace: trace_value::<H>,
            drop: if needs_drop { Some(drop_object::<H, T>) } else { None },
            owned_bytes: owned_bytes::<H, T>,
            elements: Some(Elements {
                size: size_of::<T>(),
                pointers: T::POINTERS,
                is_counted,
                trace: trace_elements::<T>,
            }),
            size: mem::offset_of!(Payload<H, [T; 0]>, elements),
            align: align_of::<Payload<H, [T; 0]>>(),
            name: any::type_name::<Whole>,
        }
    }
}

impl fmt::Debug for TypeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TypeInfo")
            .field("name", &self.name())
            .field("size", &self.size)
            .field("align", &self.align)
            .field("pointers", &self.pointers)
            .field("needs_drop", &self.needs_drop())
            .finish()
    }
}

/// The layout of every payload. A sized value has no elements, and a slice has no fixed part.
#[repr(C)]
struct Payload<H, E: ?Sized> {
    fixed: H,
    elements: E,
}

fn payload<H, T>(address: Address, len: usize) -> *mut Payload<H, [T]> {
    ptr::slice_from_raw_parts_mut(address.as_ptr::<T>(), len) as *mut Payload<H, [T]>
}

/// # Safety
/// `address` holds a `T` that nothing else is using.
unsafe fn trace_value<T: Trace>(address: Address, tracer: &mut Tracer) {
    // SAFETY: a `T` is there, and this is the only reference to it.
    unsafe { &mut *address.as_ptr::<T>() }.trace(tracer);
}

/// # Safety
/// `first` starts `len` values of `T` that nothing else is using.
unsafe fn trace_elements<T: Trace>(first: Address, len: usize, tracer: &mut Tracer) {
    // SAFETY: `len` values of `T` start there, and nothing else borrows them.
    unsafe { std::slice::from_raw_parts_mut(first.as_ptr::<T>(), len) }.trace(tracer);
}

/// # Safety
/// `address` holds such a payload, which is never used again.
unsafe fn drop_object<H, T>(address: Address, len: usize) {
    // SAFETY: the payload is whole, and this is its last use.
    unsafe { payload::<H, T>(address, len).drop_in_place() }
}

/// # Safety
/// `address` holds such a payload, which no other thread is using.
unsafe fn owned_bytes<H: Trace, T: Trace>(address: Address, len: usize) -> usize {
    // SAFETY: the payload is there, and it is measured before it is shared or while the world is stopped.
    let (payload, meter) = unsafe { (&*payload::<H, T>(address, len), &mut Meter::exclusive()) };
    payload.fixed.__measure(meter).saturating_add(payload.elements.__measure(meter))
}
