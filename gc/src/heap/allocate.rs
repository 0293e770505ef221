//! The mutator's ways to make an object.

use super::{Admits, Mode, Mutator, new_object::Placement};
use crate::{
    object::{Gc, Object, Trace, TypeInfo},
    sizing::OutOfMemory,
};
use std::ptr;

impl<M: Mode> Mutator<M> {
    /// Moves `value` into the heap. It never collects.
    ///
    /// # Panics
    /// If the heap has [no room](OutOfMemory) for it. The panic can be caught, and the heap stays usable.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let name = mc.alloc(String::from("shared"));
    ///     let pair = mc.alloc((name, name));
    ///     assert!(tenure::Gc::ptr_eq(pair.0, pair.1));
    /// });
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn alloc<'gc, T: Trace>(&'gc self, value: T) -> Gc<'gc, T>
    where
        M: Admits<T>,
    {
        // SAFETY: the mode admits it.
        unsafe { self.alloc_unchecked(value) }
    }

    /// Moves the items into one object, a slice. The iterator may itself allocate.
    ///
    /// # Panics
    /// If the heap has no room for the slice, or if the iterator panics. The items yielded so far are then dropped.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let squares = mc.alloc_slice((1..=3).map(|n| mc.alloc(n * n)));
    ///     assert_eq!(*squares[2], 9);
    /// });
    /// ```
    #[inline]
    #[track_caller]
    pub fn alloc_slice<'gc, T: Trace>(&'gc self, items: impl IntoIterator<Item = T>) -> Gc<'gc, [T]>
    where
        M: Admits<T>,
    {
        or_panic(self.try_alloc_slice(items))
    }

    /// Copies `text` into the heap. Unlike a `String`, it has no destructor and no second allocation.
    ///
    /// # Panics
    /// If the heap has no room for it.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| assert_eq!(mc.alloc_str("text").len(), 4));
    /// ```
    #[inline]
    #[track_caller]
    pub fn alloc_str<'gc>(&'gc self, text: &str) -> Gc<'gc, str> {
        or_panic(self.try_alloc_str(text))
    }

    /// Like [`alloc`](Self::alloc), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The value is dropped.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     while mc.try_alloc([0u8; 100]).is_ok() {}
    ///     mc.safepoint();
    ///     assert!(mc.try_alloc([0u8; 100]).is_ok());
    /// });
    /// # Ok::<(), tenure::ConfigError>(())
    /// ```
    #[inline(always)]
    pub fn try_alloc<'gc, T: Trace>(&'gc self, value: T) -> Result<Gc<'gc, T>, OutOfMemory>
    where
        M: Admits<T>,
    {
        // SAFETY: the mode admits it.
        unsafe { self.try_alloc_unchecked(value) }
    }

    /// Like [`alloc_slice`](Self::alloc_slice), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. An iterator that knows its length fails before it yields anything, and an endless one
    /// fails once its items exceed the heap's limit.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert_eq!(mc.try_alloc_slice(0..3u64).unwrap()[2], 2);
    ///     assert!(mc.try_alloc_slice(0u64..).is_err());
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[inline]
    pub fn try_alloc_slice<'gc, T: Trace>(
        &'gc self,
        items: impl IntoIterator<Item = T>,
    ) -> Result<Gc<'gc, [T]>, OutOfMemory>
    where
        M: Admits<T>,
    {
        // SAFETY: the mode admits the items.
        unsafe { self.try_alloc_slice_unchecked(items.into_iter(), Placement::Movable) }
    }

    /// Like [`alloc_str`](Self::alloc_str), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert_eq!(&*mc.try_alloc_str("short").unwrap(), "short");
    ///     assert!(mc.try_alloc_str(&"long".repeat(1 << 20)).is_err());
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[inline]
    pub fn try_alloc_str<'gc>(&'gc self, text: &str) -> Result<Gc<'gc, str>, OutOfMemory> {
        let info = TypeInfo::of_sequence::<str, (), u8>();
        let bytes = self.stay.new_unfilled(info, text.len(), Placement::Movable)?.address().as_ptr::<u8>();
        // SAFETY: the object has room for that many bytes, and they are UTF-8.
        unsafe {
            bytes.copy_from_nonoverlapping(text.as_ptr(), text.len());
            Ok(Gc::from_ptr(ptr::slice_from_raw_parts_mut(bytes, text.len()) as *mut str))
        }
    }

    /// Like [`alloc`](Self::alloc), for an object that never moves. It is still freed once it is unreachable.
    ///
    /// This costs more than `alloc`, as it takes a lock. It can also waste memory: the pinned objects that are made
    /// between two collections share blocks of 32 KiB, which compaction cannot free. The gaps in such a block are
    /// reused only for objects that are promoted to the [old generation](crate::Heap#generations).
    ///
    /// # Panics
    /// As [`alloc`](Self::alloc) does.
    ///
    /// # Examples
    /// ```
    /// use tenure::{Gc, Heap};
    ///
    /// Heap::new().enter(|mc| {
    ///     let counter = mc.root(mc.alloc_pinned(0u32));
    ///     let address = Gc::as_ptr(counter.get(mc));
    ///     mc.compact();
    ///     assert_eq!(Gc::as_ptr(counter.get(mc)), address);
    /// });
    /// ```
    #[track_caller]
    pub fn alloc_pinned<'gc, T: Trace>(&'gc self, value: T) -> Gc<'gc, T>
    where
        M: Admits<T>,
    {
        or_panic(self.try_alloc_pinned(value))
    }

    /// Like [`alloc_slice`](Self::alloc_slice), for a slice that [never moves](Self::alloc_pinned).
    ///
    /// # Panics
    /// As [`alloc_slice`](Self::alloc_slice) does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let buffer = mc.root(mc.alloc_pinned_slice([0u8; 64]));
    /// let address = Gc::as_ptr(buffer.get(mc));
    /// mc.compact();
    /// assert_eq!(Gc::as_ptr(buffer.get(mc)), address);
    /// # });
    /// ```
    #[track_caller]
    pub fn alloc_pinned_slice<'gc, T: Trace>(&'gc self, items: impl IntoIterator<Item = T>) -> Gc<'gc, [T]>
    where
        M: Admits<T>,
    {
        or_panic(self.try_alloc_pinned_slice(items))
    }

    /// Like [`alloc_pinned`](Self::alloc_pinned), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The value is dropped.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!((0..1 << 20).any(|_| mc.try_alloc_pinned([0u8; 100]).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_alloc_pinned<'gc, T: Trace>(&'gc self, value: T) -> Result<Gc<'gc, T>, OutOfMemory>
    where
        M: Admits<T>,
    {
        let object = self.stay.new_unfilled(TypeInfo::of::<T>(), 0, Placement::Pinned)?;
        // SAFETY: the object is new, and is for a `T`.
        unsafe { self.fill(object, value) }
    }

    /// Like [`alloc_pinned_slice`](Self::alloc_pinned_slice), but returns an error instead of panicking.
    ///
    /// # Errors
    /// As for [`try_alloc_slice`](Self::try_alloc_slice).
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert_eq!(mc.try_alloc_pinned_slice([0u8; 64]).unwrap().len(), 64);
    ///     assert!(mc.try_alloc_pinned_slice(0..1_000_000u32).is_err());
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_alloc_pinned_slice<'gc, T: Trace>(
        &'gc self,
        items: impl IntoIterator<Item = T>,
    ) -> Result<Gc<'gc, [T]>, OutOfMemory>
    where
        M: Admits<T>,
    {
        // SAFETY: the mode admits the items.
        unsafe { self.try_alloc_slice_unchecked(items.into_iter(), Placement::Pinned) }
    }
}

/// Allocation for the crate's own types, which are fit for every mode in ways that `Admits` cannot see.
impl<M: Mode> Mutator<M> {
    /// # Safety
    /// The value may be used and dropped on any thread that can enter the heap.
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn alloc_unchecked<T: Trace>(&self, value: T) -> Gc<'_, T> {
        let object = match self.stay.new_fast::<T>() {
            Some(object) => object,
            None => self.stay.new_or_panic(TypeInfo::of::<T>()),
        };
        // SAFETY: the object is new, and is for a `T`.
        or_panic(unsafe { self.fill(object, value) })
    }

    /// # Safety
    /// As for [`Mutator::alloc_unchecked`].
    #[inline(always)]
    pub(crate) unsafe fn try_alloc_unchecked<T: Trace>(&self, value: T) -> Result<Gc<'_, T>, OutOfMemory> {
        // SAFETY: the descriptor is that of `T`, and the caller vouches for the mode.
        unsafe { self.try_alloc_described(TypeInfo::of::<T>(), value) }
    }

    /// # Safety
    /// As for [`Mutator::alloc_unchecked`], and `info` is a descriptor of `T`.
    #[inline(always)]
    pub(crate) unsafe fn try_alloc_described<T: Trace>(
        &self,
        info: &'static TypeInfo,
        value: T,
    ) -> Result<Gc<'_, T>, OutOfMemory> {
        let object = self.stay.new_unfilled(info, 0, Placement::Movable)?;
        // SAFETY: the object is new, and is for a `T`.
        unsafe { self.fill(object, value) }
    }

    /// # Safety
    /// As for [`Mutator::alloc_unchecked`].
    #[inline(always)]
    pub(crate) unsafe fn try_alloc_slice_unchecked<T: Trace>(
        &self,
        items: impl Iterator<Item = T>,
        placement: Placement,
    ) -> Result<Gc<'_, [T]>, OutOfMemory> {
        // SAFETY: the descriptor is that of `[T]`, so nothing comes before the elements.
        unsafe {
            let (object, len) = self.new_sequence(TypeInfo::of_sequence::<[T], (), T>(), (), items, placement)?;
            Ok(Gc::from_ptr(ptr::slice_from_raw_parts_mut(object.address().as_ptr(), len)))
        }
    }

    /// An object with room for `capacity` elements, and none in it yet.
    ///
    /// # Safety
    /// `info` is [such a descriptor](TypeInfo::of_counted), and the mode admits its elements.
    pub(crate) unsafe fn new_counted(&self, info: &'static TypeInfo, capacity: usize) -> Result<Object, OutOfMemory> {
        let object = self.stay.new_unfilled(info, capacity, Placement::Movable)?;
        // SAFETY: the object starts with its count, and is whole once that is set.
        unsafe {
            object.address().as_ptr::<usize>().write(0);
            self.stay.adopt(object, info, 0)?;
        }
        Ok(object)
    }

    /// # Safety
    /// `object` is new and empty and has a descriptor of `T`, which is fit for the mode.
    #[inline(always)]
    unsafe fn fill<T: Trace>(&self, object: Object, value: T) -> Result<Gc<'_, T>, OutOfMemory> {
        let payload = object.address().as_ptr::<T>();
        // SAFETY: the object has room for a `T`, and is whole once that is written.
        unsafe {
            payload.write(value);
            self.stay.adopt(object, TypeInfo::of::<T>(), 0)?;
            Ok(Gc::from_ptr(payload))
        }
    }
}

#[inline(always)]
#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T, OutOfMemory>) -> T {
    #[cold]
    #[track_caller]
    fn fail(error: OutOfMemory) -> ! {
        panic!("{error}")
    }
    match result {
        Ok(value) => value,
        Err(error) => fail(error),
    }
}
