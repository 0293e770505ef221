//! Every kind of slot, each written in all the ways that run its barrier.

use super::{Atomic, Edge, Make, PackedEdge, Seed, Slots, ThinEdge, Value, Word, Write};
use crate::mode::{any_mode, unless_shared};
use tenure::{
    AtomicGc, GcCell, GcMap, GcMutex, GcMutexGuard, GcOnceCell, GcOnceLock, GcRefCell, GcRefMut, GcRwLock,
    GcRwLockUpgradableReadGuard, GcVec, Trace,
};

/// What a slot holds: an [`Edge`], a [`ThinEdge`] or a [`PackedEdge`].
trait Content<'gc>: Copy + Default + Trace {
    const IS_THIN: bool;

    fn of(edge: Edge<'gc>) -> Self;

    fn edge(self) -> Edge<'gc>;

    fn filler(seed: &Seed<'_, 'gc>) -> Self {
        Self::of(seed.filler.edge())
    }
}

impl<'gc> Content<'gc> for Edge<'gc> {
    const IS_THIN: bool = false;

    fn of(edge: Self) -> Self {
        edge
    }

    fn edge(self) -> Self {
        self
    }
}

impl<'gc> Content<'gc> for ThinEdge<'gc> {
    const IS_THIN: bool = true;

    fn of(edge: Edge<'gc>) -> Self {
        edge.map(|value| if let Value::Pair(pair) = value { pair } else { unreachable!("the slot is thin") })
    }

    fn edge(self) -> Edge<'gc> {
        self.map(Value::Pair)
    }
}

impl<'gc> Content<'gc> for PackedEdge<'gc> {
    const IS_THIN: bool = true;

    fn of(edge: Edge<'gc>) -> Self {
        Self::new(match ThinEdge::of(edge) {
            Some(pair) if pair.id % 2 == 0 => Word::Even(pair),
            Some(pair) => Word::Odd(pair),
            // These bits would be a pointer if they were kept.
            None => Word::Float(f64::from_bits(u64::MAX)),
        })
    }

    fn edge(self) -> Edge<'gc> {
        let (pair, parity) = match self.get() {
            Word::Even(pair) => (pair, 0),
            Word::Odd(pair) => (pair, 1),
            Word::Nil | Word::Float(_) => return None,
        };
        assert_eq!(pair.id % 2, parity, "a packed pointer has changed its variant");
        Some(Value::Pair(pair))
    }
}

/// Implements both traits for a cell with one slot, which holds a `$content`.
macro_rules! single_slot {
    (
        [$($param:ident)?] $cell:ty, $content:ty;
        new: $new:expr,
        load: $load:expr,
        store: |$this:pat_param, $value:pat_param, $method:pat_param| $store:expr $(,)?
    ) => {
        impl<'gc $(, $param: Content<'gc>)?> Make<'gc> for $cell {
            fn make(seed: &Seed<'_, 'gc>) -> Self {
                let new: fn($content) -> Self = $new;
                new(<$content>::filler(seed))
            }
        }

        impl<'gc $(, $param: Content<'gc>)?> Slots<'gc> for $cell {
            fn count(&self) -> usize {
                1
            }

            fn is_thin(&self, _: usize) -> bool {
                <$content>::IS_THIN
            }

            fn load(&self, _: usize) -> Edge<'gc> {
                let load: fn(&Self) -> $content = $load;
                load(self).edge()
            }

            fn store(&self, _: usize, write: Write<'gc>) -> bool {
                let ($this, $value, $method) = (self, <$content>::of(write.edge), write.method);
                $store
            }
        }
    };
}

/// A slot that is in no cell.
#[derive(Trace)]
pub struct Frozen<C>(pub C);

single_slot! { [C] Frozen<C>, C;
    new: Self,
    load: |frozen| frozen.0,
    store: |_, _, _| false,
}

single_slot! { [C] GcCell<C>, C;
    new: Self::new,
    load: Self::get,
    store: |cell, value, method| {
        match method % 5 {
            0 => cell.set(value),
            1 => _ = cell.replace(value),
            2 => cell.update(|_| value),
            3 => cell.swap(&GcCell::new(value)),
            _ => GcCell::new(value).swap(cell),
        }
        true
    },
}

single_slot! { [C] GcRefCell<C>, C;
    new: Self::new,
    load: |cell| *cell.borrow(),
    store: |cell, value, method| {
        match method % 6 {
            0 => *cell.borrow_mut() = value,
            1 => *GcRefMut::map(cell.try_borrow_mut().expect("it is not borrowed"), |content| content) = value,
            2 => _ = cell.replace(value),
            3 => _ = cell.replace_with(|_| value),
            4 => cell.swap(&GcRefCell::new(value)),
            _ => GcRefCell::new(value).swap(cell),
        }
        true
    },
}

single_slot! { [C] GcMutex<C>, C;
    new: Self::new,
    load: |mutex| *mutex.lock(),
    store: |mutex, value, method| {
        match method % 2 {
            0 => *mutex.lock() = value,
            _ => *GcMutexGuard::map(mutex.try_lock().expect("it is not locked"), |content| content) = value,
        }
        true
    },
}

single_slot! { [C] GcRwLock<C>, C;
    new: Self::new,
    load: |lock| *lock.read(),
    store: |lock, value, method| {
        match method % 3 {
            0 => *lock.write() = value,
            1 => *lock.try_write().expect("it is not locked") = value,
            _ => *GcRwLockUpgradableReadGuard::upgrade(lock.upgradable_read()) = value,
        }
        true
    },
}

single_slot! { [] Atomic<'gc>, ThinEdge<'gc>;
    new: Self::new,
    load: Self::load,
    store: |atomic, value, method| {
        match method % 4 {
            0 => atomic.store(value),
            1 => _ = atomic.swap(value),
            2 => _ = atomic.update(|_| value),
            _ => assert!(atomic.compare_exchange(atomic.load(), value).is_ok()),
        }
        true
    },
}

macro_rules! once_slots {
    ($($cell:ident),*) => {$(
        single_slot! { [] $cell<Value<'gc>>, Edge<'gc>;
            new: |edge| edge.map_or_else(Self::new, Self::from),
            load: |cell| cell.get().copied(),
            store: |cell, edge, method| match edge.filter(|_| cell.get().is_none()) {
                Some(value) if method % 2 == 0 => cell.set(value).is_ok(),
                Some(value) => {
                    cell.get_or_init(|| value);
                    true
                }
                None => false,
            },
        }
    )*};
}

once_slots!(GcOnceCell, GcOnceLock);

/// One word that takes any value, by putting it in an object of its own.
impl<'gc> Slots<'gc> for AtomicGc<'gc, Value<'gc>> {
    fn count(&self) -> usize {
        1
    }

    fn load(&self, _: usize) -> Edge<'gc> {
        self.load().as_deref().copied()
    }

    fn store(&self, _: usize, Write { mc, edge, .. }: Write<'gc>) -> bool {
        self.store(edge.map(|value| any_mode!(mc => mc.alloc(value))));
        true
    }
}

impl<'gc> Make<'gc> for AtomicGc<'gc, Value<'gc>> {
    fn make(&Seed { mc, filler, .. }: &Seed<'_, 'gc>) -> Self {
        Self::new(filler.edge().map(|value| any_mode!(mc => mc.alloc(value))))
    }
}

/// Plain pointers in a buffer, under one cell.
impl<'gc> Slots<'gc> for GcRefCell<Vec<Edge<'gc>>> {
    fn count(&self) -> usize {
        self.borrow().len()
    }

    fn load(&self, slot: usize) -> Edge<'gc> {
        self.borrow()[slot]
    }

    fn store(&self, slot: usize, write: Write<'gc>) -> bool {
        self.borrow_mut()[slot] = write.edge;
        true
    }
}

impl<'gc> Make<'gc> for GcRefCell<Vec<Edge<'gc>>> {
    fn make(seed: &Seed<'_, 'gc>) -> Self {
        Self::new(vec![seed.filler.edge(); seed.elements])
    }
}

/// Cells in a buffer that sometimes moves, so that the heap's watch on the old one goes stale.
impl<'gc> Slots<'gc> for GcRefCell<Vec<GcCell<Edge<'gc>>>> {
    fn count(&self) -> usize {
        self.borrow().len()
    }

    fn load(&self, slot: usize) -> Edge<'gc> {
        self.borrow()[slot].get()
    }

    fn store(&self, slot: usize, write: Write<'gc>) -> bool {
        if write.method >= 192 {
            let mut cells = self.borrow_mut();
            *cells = cells.to_vec();
        }
        self.borrow()[slot].store(0, write)
    }
}

impl<'gc> Make<'gc> for GcRefCell<Vec<GcCell<Edge<'gc>>>> {
    fn make(seed: &Seed<'_, 'gc>) -> Self {
        Self::new(Vec::make(seed))
    }
}

macro_rules! gc_vec_slots {
    ($($content:ident),*) => {$(
        impl<'gc> Slots<'gc> for GcVec<'gc, $content<'gc>> {
            fn count(&self) -> usize {
                self.len()
            }

            fn is_thin(&self, _: usize) -> bool {
                $content::IS_THIN
            }

            fn load(&self, slot: usize) -> Edge<'gc> {
                self.get(slot).expect("the slot exists").edge()
            }

            fn store(&self, slot: usize, Write { mc, edge, method }: Write<'gc>) -> bool {
                let value = $content::of(edge);
                match method % 7 {
                    0 => self.set(slot, value),
                    1 => self.fill_range(slot..=slot, value),
                    2 => self.copy_from_slice_at(slot, &[value]),
                    3 => {
                        self.remove(slot);
                        unless_shared!(mc => self.insert(mc, slot, value));
                    }
                    4 => {
                        unless_shared!(mc => self.push(mc, value));
                        self.swap_remove(slot);
                    }
                    5 => {
                        unless_shared!(mc => self.push(mc, value));
                        self.swap(slot, self.len() - 1);
                        self.pop();
                    }
                    _ => {
                        self.replace(slot, value);
                        unless_shared!(mc => self.shrink_to_fit(mc));
                    }
                }
                true
            }
        }

        impl<'gc> Make<'gc> for GcVec<'gc, $content<'gc>> {
            fn make(seed: &Seed<'_, 'gc>) -> Self {
                let (vector, mc) = (Self::new(), seed.mc);
                unless_shared!(mc => vector.resize(mc, seed.elements, $content::filler(seed)));
                vector
            }
        }
    )*};
}

gc_vec_slots!(Edge, ThinEdge, PackedEdge);

/// An entry for each slot.
impl<'gc> Slots<'gc> for GcMap<'gc, usize, Edge<'gc>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn load(&self, slot: usize) -> Edge<'gc> {
        self.get(&slot).expect("the slot exists")
    }

    fn store(&self, slot: usize, Write { mc, edge, method }: Write<'gc>) -> bool {
        if method % 2 == 0 {
            self.remove(&slot);
        }
        unless_shared!(mc => self.insert(mc, slot, edge));
        if method % 3 == 0 {
            unless_shared!(mc => self.shrink_to_fit(mc));
        }
        true
    }
}

impl<'gc> Make<'gc> for GcMap<'gc, usize, Edge<'gc>> {
    fn make(seed: &Seed<'_, 'gc>) -> Self {
        let (map, mc) = (Self::new(), seed.mc);
        unless_shared!(mc => map.extend(mc, (0..seed.elements.min(40)).map(|key| (key, Edge::filler(seed)))));
        map
    }
}
