//! Getting objects back once they are unreachable.

use super::table::{Table, TableRef};
use crate::{
    heap::{Admits, Mode, Mutator, or_panic},
    mutator::barrier,
    object::{Gc, Role, Trace},
    platform::copies::registry,
    sizing::OutOfMemory,
};
use std::iter;

/// A queue that hands registered objects back to the program once they are unreachable.
///
/// A collection that finds a registered object unreachable *revives* it: it keeps the object alive, with all that the
/// object reaches, and queues it. The program [pops](Self::pop) the object when it likes, and can do anything with it,
/// such as store it or register it again. Each registration is handed back once.
///
/// Within one collection the order is:
///
/// 1. [`Weak`](crate::Weak) pointers and [`WeakSet`](crate::WeakSet)s lose the unreachable objects.
/// 2. The unreachable objects that are registered are queued, in the order of their registration, even if they point to
///    one another.
/// 3. [`WeakMap`](crate::WeakMap)s lose the keys that no queued object reaches.
/// 4. What is still unreachable is dropped.
///
/// A registration can carry a value of type `V`, which it keeps alive. The queue is a pointer to an object in the heap,
/// and must itself be reachable: its registrations die with it.
///
/// ```
/// use tenure::{FinalizationQueue, Heap};
///
/// Heap::new().enter(|mc| {
///     let queue = mc.root(FinalizationQueue::<str>::new(mc));
///     queue.get(mc).register(mc, mc.alloc_str("open file"));
///     mc.collect();
///     assert_eq!(queue.get(mc).pop(mc).as_deref(), Some("open file"));
///     assert!(queue.get(mc).pop(mc).is_none());
/// });
/// ```
#[repr(transparent)]
pub struct FinalizationQueue<'gc, T: ?Sized, V = ()>(pub(super) TableRef<'gc, T, V>);

/// Identifies one registration in a [`FinalizationQueue`], to cancel it. Later registrations compare greater.
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// let (queue, file) = (FinalizationQueue::<str>::new(mc), mc.alloc_str("file"));
/// let first: Registration = queue.register(mc, file);
/// assert!(queue.register(mc, file) > first);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Registration(u64);
crate::object::leaves! { for Registration; }

impl<'gc, T: ?Sized> FinalizationQueue<'gc, T> {
    /// Registers `object`, to be queued once it is unreachable.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (queue, file) = (mc.root(FinalizationQueue::<str>::new(mc)), mc.root(mc.alloc_str("file")));
    /// queue.get(mc).register(mc, file.get(mc));
    /// mc.collect();
    /// assert!(queue.get(mc).pop(mc).is_none());
    /// drop(file);
    /// mc.collect();
    /// assert_eq!(queue.get(mc).pop(mc).as_deref(), Some("file"));
    /// # });
    /// ```
    #[track_caller]
    pub fn register<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> Registration {
        or_panic(self.try_register(mc, object))
    }

    /// Like [`register`](Self::register), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The queue is unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (queue, file) = (FinalizationQueue::<str>::new(mc), mc.alloc_str("file"));
    ///     assert!((0..1 << 20).any(|_| queue.try_register(mc, file).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_register<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> Result<Registration, OutOfMemory> {
        // SAFETY: every mode admits `()`.
        self.add(mc, object, unsafe { mc.try_alloc_unchecked(()) }?)
    }
}

impl<'gc, T: ?Sized, V> FinalizationQueue<'gc, T, V> {
    /// Makes an empty queue.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert_eq!(FinalizationQueue::<str>::new(mc).registered(mc), 0);
    /// # });
    /// ```
    #[track_caller]
    pub fn new<M: Mode>(mc: &'gc Mutator<M>) -> Self {
        or_panic(Self::try_new(mc))
    }

    /// Like [`new`](Self::new), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!((0..1 << 20).any(|_| FinalizationQueue::<str>::try_new(mc).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_new<M: Mode>(mc: &'gc Mutator<M>) -> Result<Self, OutOfMemory> {
        TableRef::new(mc, Role::Finalizer).map(Self)
    }

    /// Registers `object`, to be queued with `value` once it is unreachable.
    ///
    /// The registration keeps `value` alive. So if `value` reaches `object`, the object never becomes unreachable.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let queue = mc.root(FinalizationQueue::<str, Gc<str>>::new(mc));
    /// queue.get(mc).register_with(mc, mc.alloc_str("file"), mc.alloc_str("close"));
    /// mc.collect();
    /// let (_, action) = queue.get(mc).pop_with_value(mc).unwrap();
    /// assert_eq!(&**action, "close");
    /// # });
    /// ```
    #[track_caller]
    pub fn register_with<M: Admits<V>>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>, value: V) -> Registration
    where
        V: Trace,
    {
        or_panic(self.try_register_with(mc, object, value))
    }

    /// Like [`register_with`](Self::register_with), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The queue is unchanged, and the value is dropped, now or by a collection.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (queue, file) = (FinalizationQueue::<str, i32>::new(mc), mc.alloc_str("file"));
    ///     assert!((0..1 << 20).any(|_| queue.try_register_with(mc, file, 3).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_register_with<M: Admits<V>>(
        self,
        mc: &'gc Mutator<M>,
        object: Gc<'gc, T>,
        value: V,
    ) -> Result<Registration, OutOfMemory>
    where
        V: Trace,
    {
        self.add(mc, object, mc.try_alloc(value)?)
    }

    /// Cancels a registration, even if its object is queued already. Returns false if it had been popped or cancelled.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let queue = FinalizationQueue::<str>::new(mc);
    /// let registration = queue.register(mc, mc.alloc_str("closed early"));
    /// assert!(queue.unregister(mc, registration));
    /// assert!(!queue.unregister(mc, registration));
    /// # });
    /// ```
    pub fn unregister<M: Mode>(self, mc: &'gc Mutator<M>, registration: Registration) -> bool {
        take(&mut self.0.lock(mc), registration.0).is_some()
    }

    /// Removes and returns the object that has been queued longest, or `None` if no object is queued.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let queue = mc.root(FinalizationQueue::<u8>::new(mc));
    /// for id in [1, 2] {
    ///     queue.get(mc).register(mc, mc.alloc(id));
    /// }
    /// mc.collect();
    /// assert!(std::iter::from_fn(|| queue.get(mc).pop(mc)).map(|id| *id).eq([1, 2]));
    /// # });
    /// ```
    pub fn pop<M: Mode>(self, mc: &'gc Mutator<M>) -> Option<Gc<'gc, T>> {
        self.pop_entry(mc).map(|(object, _)| object)
    }

    /// Like [`pop`](Self::pop), with the value that was registered.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let queue = mc.root(FinalizationQueue::<str, i32>::new(mc));
    /// queue.get(mc).register_with(mc, mc.alloc_str("file"), 3);
    /// mc.collect();
    /// let (file, descriptor) = queue.get(mc).pop_with_value(mc).unwrap();
    /// assert_eq!((&*file, *descriptor), ("file", 3));
    /// # });
    /// ```
    pub fn pop_with_value<M: Mode>(self, mc: &'gc Mutator<M>) -> Option<(Gc<'gc, T>, &'gc V)> {
        self.pop_entry(mc).map(|(object, value)| (object, Gc::as_ref(value)))
    }

    fn pop_entry<M: Mode>(self, mc: &'gc Mutator<M>) -> Option<(Gc<'gc, T>, Gc<'gc, V>)> {
        let mut table = self.0.lock(mc);
        // An id finds nothing if it was cancelled after it was queued.
        iter::from_fn(|| table.queue().pop().map(|id| take(&mut table, id))).flatten().next()
    }

    /// Queues every registered object, reachable or not, as an interpreter does when it shuts down.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (queue, file) = (FinalizationQueue::<str>::new(mc), mc.alloc_str("still in use"));
    /// queue.register(mc, file);
    /// queue.queue_all(mc);
    /// assert!(Gc::ptr_eq(queue.pop(mc).unwrap(), file));
    /// # });
    /// ```
    pub fn queue_all<M: Mode>(self, mc: &'gc Mutator<M>) {
        let mut table = self.0.lock(mc);
        let mut ids = Vec::new();
        for entry in table.entries().filter(|entry| !entry.cell.is_strong()) {
            if entry.cell.is_listed() {
                barrier::before_write(&entry.cell);
            }
            entry.cell.set_strong(true);
            ids.push(entry.cell.hash);
        }
        table.queue().release_with(ids);
    }

    /// The number of registrations that have not been popped or cancelled, queued or not.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let queue = FinalizationQueue::<str>::new(mc);
    /// queue.register(mc, mc.alloc_str("not queued yet"));
    /// assert!(queue.registered(mc) == 1 && queue.pop(mc).is_none());
    /// # });
    /// ```
    pub fn registered<M: Mode>(self, mc: &'gc Mutator<M>) -> usize {
        self.0.lock(mc).len()
    }

    fn add<M: Mode>(
        self,
        mc: &'gc Mutator<M>,
        object: Gc<'gc, T>,
        value: Gc<'gc, V>,
    ) -> Result<Registration, OutOfMemory> {
        let mut table = self.0.lock(mc);
        // One count for all queues, so that a registration means nothing to any but its own.
        let id = registry::unique_id();
        table.insert(mc, id, object, Some(value))?;
        Ok(Registration(id))
    }
}

fn take<'gc, T: ?Sized, V>(table: &mut Table<'gc, T, V>, id: u64) -> Option<(Gc<'gc, T>, Gc<'gc, V>)> {
    let entry = table.find(id, |_| true)?;
    let popped = entry.key().zip(entry.value());
    table.remove(entry);
    popped
}
