//! Asking the other side which unreachable objects it still uses.

use crate::{
    heap::{Mode, Mutator, or_panic},
    object::{Gc, Role, Trace},
    sizing::OutOfMemory,
    weak::table::TableRef,
};
use std::{fmt, mem};

/// A set of objects that are shared with another memory manager, which has the last word on freeing them.
///
/// A [major collection](crate::Heap#generations) that finds registered objects unreachable keeps them alive anyway:
/// their weak pointers are not cleared, and they are not finalized. It leaves a [report](Self::take_report) of how they
/// point to one another. The program adds the other manager's references to that graph, and
/// [resolves](BridgeReport::resolve) the report by naming what is still in use. The bridge unregisters the rest, which
/// the next major collection frees.
///
/// A `Bridge` is a pointer to an object in the heap, so it works only while it is itself reachable.
///
/// ```
/// use tenure::{Heap, foreign::Bridge};
///
/// Heap::new().enter(|mc| {
///     let bridge = mc.root(Bridge::<str>::new(mc));
///     for name in ["used", "unused"] {
///         bridge.get(mc).register(mc, mc.alloc_str(name));
///     }
///     mc.collect();
///     let report = bridge.get(mc).take_report(mc).unwrap();
///     let used = report.components().iter().position(|component| &*component.objects()[0] == "used");
///     assert_eq!(&*report.resolve(mc, used)[0], "unused");
///     assert_eq!(bridge.get(mc).len(mc), 1);
/// });
/// ```
#[repr(transparent)]
pub struct Bridge<'gc, T: ?Sized>(pub(super) TableRef<'gc, T, ()>);

impl<'gc, T: ?Sized> Bridge<'gc, T> {
    /// Makes an empty bridge.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// assert!(Bridge::<str>::new(mc).is_empty(mc));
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
    /// # use tenure::{foreign::*, *};
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!((0..1 << 20).any(|_| Bridge::<str>::try_new(mc).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_new<M: Mode>(mc: &'gc Mutator<M>) -> Result<Self, OutOfMemory> {
        TableRef::new(mc, Role::Bridge).map(Self)
    }

    /// Adds `object`, and returns true if it was not registered already.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let (bridge, widget) = (Bridge::new(mc), mc.alloc_str("widget"));
    /// assert!(bridge.register(mc, widget));
    /// assert!(!bridge.register(mc, widget));
    /// # });
    /// ```
    #[track_caller]
    pub fn register<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> bool {
        or_panic(self.try_register(mc, object))
    }

    /// Like [`register`](Self::register), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The bridge is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{foreign::*, *};
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (bridge, widgets) = (Bridge::new(mc), Vec::from_iter((0..20_000).map(|id| mc.alloc(id))));
    ///     assert!(widgets.iter().any(|&widget| bridge.try_register(mc, widget).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_register<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> Result<bool, OutOfMemory> {
        let mut table = self.0.lock(mc);
        if table.find_object(object).is_some() {
            return Ok(false);
        }
        table.insert(mc, Gc::identity_hash(object), object, None)?;
        Ok(true)
    }

    /// Removes `object`, and returns whether it was registered.
    ///
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let (bridge, widget) = (Bridge::new(mc), mc.alloc_str("widget"));
    /// bridge.register(mc, widget);
    /// assert!(bridge.unregister(mc, widget));
    /// assert!(!bridge.unregister(mc, widget));
    /// # });
    /// ```
    pub fn unregister<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> bool {
        let mut table = self.0.lock(mc);
        table.find_object(object).map(|entry| table.remove(entry)).is_some()
    }

    /// The number of registered objects.
    ///
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let bridge = mc.root(Bridge::<str>::new(mc));
    /// bridge.get(mc).register(mc, mc.alloc_str("unreachable"));
    /// mc.collect();
    /// assert_eq!(bridge.get(mc).len(mc), 1); // until a report is resolved
    /// # });
    /// ```
    pub fn len<M: Mode>(self, mc: &'gc Mutator<M>) -> usize {
        self.0.lock(mc).len()
    }

    /// Whether no object is registered.
    ///
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let bridge = Bridge::new(mc);
    /// assert!(bridge.is_empty(mc));
    /// bridge.register(mc, mc.alloc_str("widget"));
    /// assert!(!bridge.is_empty(mc));
    /// # });
    /// ```
    pub fn is_empty<M: Mode>(self, mc: &'gc Mutator<M>) -> bool {
        self.len(mc) == 0
    }

    /// Takes the report of the last major collection. Returns `None` if that collection found no registered object
    /// unreachable, or if its report has been taken.
    ///
    /// The report describes the heap as that collection saw it. If the program has since reached one of the objects
    /// through a weak pointer, treat that object as in use. Ignoring a report is harmless, as the next major collection
    /// makes another.
    ///
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let bridge = mc.root(Bridge::<str>::new(mc));
    /// bridge.get(mc).register(mc, mc.alloc_str("unreachable"));
    /// mc.collect();
    /// assert!(bridge.get(mc).take_report(mc).is_some());
    /// assert!(bridge.get(mc).take_report(mc).is_none());
    /// # });
    /// ```
    pub fn take_report<M: Mode>(self, mc: &'gc Mutator<M>) -> Option<BridgeReport<'gc, T>> {
        let mut table = self.0.lock(mc);
        let new_component = |targets| Component { objects: Vec::new(), targets };
        let mut components: Vec<_> = mem::take(&mut table.queue().components).into_iter().map(new_component).collect();
        if components.is_empty() {
            return None;
        }
        for entry in table.entries() {
            if let Some(index) = entry.cell.component.take().checked_sub(1) {
                components[index as usize].objects.extend(entry.key());
            }
        }
        components
            .iter()
            .any(|component| !component.objects.is_empty())
            .then_some(BridgeReport { bridge: self, components })
    }
}

/// The objects of a [`Bridge`] that a collection found unreachable, as a graph without cycles.
///
/// A report keeps its objects alive, and can be rooted while the program decides which of them are in use.
///
/// ```
/// # use tenure::{foreign::*, *};
/// # Heap::new().enter(|mc| {
/// let bridge = mc.root(Bridge::<str>::new(mc));
/// bridge.get(mc).register(mc, mc.alloc_str("widget"));
/// mc.collect();
/// let report = mc.root(bridge.get(mc).take_report(mc).unwrap());
/// mc.collect();
/// assert_eq!(&*report.into_inner(mc).resolve(mc, [])[0], "widget");
/// # });
/// ```
#[derive(Trace)]
#[trace(crate = crate)]
pub struct BridgeReport<'gc, T: ?Sized> {
    bridge: Bridge<'gc, T>,
    components: Vec<Component<'gc, T>>,
}

impl<'gc, T: ?Sized> BridgeReport<'gc, T> {
    /// The graph's strongly connected components. Each comes after all the components that it points to.
    ///
    /// ```
    /// # use tenure::{foreign::*, *};
    /// #[derive(Trace)]
    /// struct Widget<'gc> {
    ///     child: Option<Gc<'gc, Widget<'gc>>>,
    /// }
    ///
    /// # Heap::new().enter(|mc| {
    /// let (bridge, child) = (Bridge::new(mc), mc.alloc(Widget { child: None }));
    /// bridge.register(mc, mc.alloc(Widget { child: Some(child) }));
    /// bridge.register(mc, child);
    /// let bridge = mc.root(bridge);
    /// mc.collect();
    /// let report = bridge.get(mc).take_report(mc).unwrap();
    /// let [first, second] = report.components() else { unreachable!() };
    /// assert!(first.objects()[0].child.is_none() && second.objects()[0].child.is_some());
    /// # });
    /// ```
    pub fn components(&self) -> &[Component<'gc, T>] {
        &self.components
    }

    /// Keeps the [components](Self::components) whose indices are in `used`, and all that they reach. Unregisters the
    /// objects of the other components and returns them, so that the program can release their foreign counterparts.
    ///
    /// # Panics
    /// If an index is out of range. Nothing is unregistered then.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let bridge = mc.root(Bridge::<str>::new(mc));
    /// bridge.get(mc).register(mc, mc.alloc_str("widget"));
    /// mc.collect();
    /// assert!(bridge.get(mc).take_report(mc).unwrap().resolve(mc, [0]).is_empty());
    /// mc.collect();
    /// let released = bridge.get(mc).take_report(mc).unwrap().resolve(mc, []);
    /// assert!(&*released[0] == "widget" && bridge.get(mc).is_empty(mc));
    /// # });
    /// ```
    #[track_caller]
    pub fn resolve<M: Mode>(self, mc: &'gc Mutator<M>, used: impl IntoIterator<Item = usize>) -> Vec<Gc<'gc, T>> {
        let count = self.components.len();
        let mut is_used = vec![false; count];
        for index in used {
            assert!(index < count, "there is no component {index}: the report has {count}");
            is_used[index] = true;
        }
        let mut released = Vec::new();
        for (index, component) in self.components.into_iter().enumerate().rev() {
            if is_used[index] {
                component.targets.iter().for_each(|&target| is_used[target] = true);
            } else {
                released.extend(component.objects.into_iter().filter(|&object| self.bridge.unregister(mc, object)));
            }
        }
        released
    }
}

/// A strongly connected component of a [`BridgeReport`]: registered objects that all reach one another.
///
/// ```
/// # use tenure::{foreign::*, *};
/// #[derive(Trace)]
/// struct Peer<'gc>(GcCell<Option<Gc<'gc, Peer<'gc>>>>);
///
/// # Heap::new().enter(|mc| {
/// let (bridge, first) = (Bridge::new(mc), mc.alloc(Peer(GcCell::new(None))));
/// let second = mc.alloc(Peer(GcCell::new(Some(first))));
/// first.0.set(Some(second));
/// bridge.register(mc, first);
/// bridge.register(mc, second);
/// let bridge = mc.root(bridge);
/// mc.collect();
/// let report = bridge.get(mc).take_report(mc).unwrap();
/// let cycle: &Component<Peer> = &report.components()[0];
/// assert_eq!(cycle.objects().len(), 2);
/// # });
/// ```
#[derive(Trace)]
#[trace(crate = crate)]
pub struct Component<'gc, T: ?Sized> {
    objects: Vec<Gc<'gc, T>>,
    targets: Vec<usize>,
}

impl<'gc, T: ?Sized> Component<'gc, T> {
    /// The component's objects, except any that were unregistered before the report was taken.
    ///
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let bridge = mc.root(Bridge::<str>::new(mc));
    /// bridge.get(mc).register(mc, mc.alloc_str("widget"));
    /// mc.collect();
    /// let report = bridge.get(mc).take_report(mc).unwrap();
    /// assert_eq!(&*report.components()[0].objects()[0], "widget");
    /// # });
    /// ```
    pub fn objects(&self) -> &[Gc<'gc, T>] {
        &self.objects
    }

    /// The indices of the components that this one points to, directly or through objects that are not registered.
    ///
    /// ```
    /// # use tenure::{foreign::*, *};
    /// #[derive(Trace)]
    /// struct Widget<'gc>(Option<Gc<'gc, Widget<'gc>>>);
    ///
    /// # Heap::new().enter(|mc| {
    /// let (bridge, child) = (Bridge::new(mc), mc.alloc(Widget(None)));
    /// let unregistered = mc.alloc(Widget(Some(child)));
    /// bridge.register(mc, child);
    /// bridge.register(mc, mc.alloc(Widget(Some(unregistered))));
    /// let bridge = mc.root(bridge);
    /// mc.collect();
    /// let report = bridge.get(mc).take_report(mc).unwrap();
    /// assert_eq!(report.components()[1].targets(), [0]);
    /// # });
    /// ```
    pub fn targets(&self) -> &[usize] {
        &self.targets
    }
}

impl<T: ?Sized> fmt::Debug for BridgeReport<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BridgeReport").field("components", &self.components).finish_non_exhaustive()
    }
}

impl<T: ?Sized> fmt::Debug for Component<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Component").field("objects", &self.objects.len()).field("targets", &self.targets).finish()
    }
}
