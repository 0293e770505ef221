//! What a native module may try with its host's heap.

pub mod lending;
mod private_heap;

pub use private_heap::PrivateHeap;

use tenure::{Gc, GcCell, Handle, Heap, Mutator, Trace, Weak, WeakMap};

pub type Slot<'gc> = GcCell<Gc<'gc, u64>>;

/// Only its `trace` finds the pointers.
#[derive(Trace)]
pub struct Bag<'gc>(pub Vec<Slot<'gc>>);

/// Each runs the code of the copy that the table came from.
pub struct Actions {
    pub write: for<'gc> fn(&Slot<'gc>, Gc<'gc, u64>),
    pub write_from_own_heap: for<'gc> fn(&Slot<'gc>, Gc<'gc, u64>),
    pub hash: fn(Gc<'_, u64>) -> u64,
    pub allocate: fn(&Mutator, u64) -> Gc<'_, u64>,
    pub allocate_bag: for<'gc> fn(&'gc Mutator, Gc<'gc, u64>) -> Gc<'gc, Bag<'gc>>,
    pub handle: for<'gc> fn(&'gc Mutator, Gc<'gc, u64>) -> Handle<u64>,
    pub drop_handle: fn(Handle<u64>),
    pub pin: for<'gc> fn(&'gc Mutator, Gc<'gc, u64>),
    pub look_up: for<'gc> fn(&'gc Mutator, WeakMap<'gc, u64, u64>, Gc<'gc, u64>),
    pub downgrade: for<'gc> fn(&'gc Mutator, Gc<'gc, u64>),
    pub collect: fn(&mut Mutator),
    pub collect_minor: fn(&mut Mutator),
    pub step_outside: fn(&mut Mutator),
    pub observe: fn(&mut Mutator),
    pub new_heap: fn() -> Heap,
    pub enter: fn(&Heap, Body<'_>),
    pub drop_heap: fn(Heap),
    pub new_private_heap: fn() -> Box<dyn PrivateHeap>,
    /// Makes a young number, has the callback store it in an old object's slot, and checks that it survives there.
    pub lend_slot: fn(Place, Write<'_>),
    pub keep_in_own_heap: fn(Gc<'_, u64>),
}

pub type Body<'a> = &'a mut dyn FnMut(&mut Mutator);
pub type Write<'a> = &'a dyn for<'gc> Fn(&Slot<'gc>, Gc<'gc, u64>);

#[derive(Clone, Copy)]
pub enum Place {
    InObject,
    InVec,
}

#[unsafe(no_mangle)]
pub static ACTIONS: Actions = Actions {
    write: |slot, value| slot.set(value),
    write_from_own_heap: |slot, value| {
        verified_heap().enter(|mc| {
            let own = mc.root(mc.alloc(GcCell::new(mc.alloc(1u64))));
            mc.collect();
            slot.set(value);
            own.get(mc).set(mc.alloc(2));
            mc.collect_minor();
            assert_eq!(*own.get(mc).get(), 2);
        });
    },
    hash: |object| Gc::identity_hash(object),
    allocate: |mc, value| mc.alloc(value),
    allocate_bag: |mc, value| mc.alloc(Bag(vec![GcCell::new(value)])),
    handle: |mc, object| mc.handle(object),
    drop_handle: drop,
    pin: |mc, object| drop(mc.pin(object)),
    look_up: |mc, map, key| _ = map.get(mc, key),
    downgrade: |mc, target| _ = Weak::new(mc, target),
    collect: Mutator::collect,
    collect_minor: Mutator::collect_minor,
    step_outside: |mc| mc.outside(|| ()),
    observe: |mc| mc.on_collection(|_| ()),
    new_heap: verified_heap,
    enter: |heap, body| heap.enter(body),
    drop_heap: drop,
    new_private_heap: private_heap::new,
    lend_slot,
    keep_in_own_heap: |object| {
        verified_heap().enter(|mc| {
            let _kept = mc.root(object);
            mc.collect();
        });
    },
};

fn verified_heap() -> Heap {
    Heap::builder().ignore_env().options("verify").build().unwrap()
}

fn lend_slot(place: Place, write: Write<'_>) {
    verified_heap().enter(|mc| {
        let new_slot = || GcCell::new(mc.alloc(0u64));
        let owners = mc.root((mc.alloc(new_slot()), mc.alloc(Bag(vec![new_slot()]))));
        mc.collect();
        // Each collection arms the card again.
        for value in 1..4 {
            let with_slot = |mc: &Mutator, body: &dyn for<'gc> Fn(&'gc Mutator, &Slot<'gc>)| {
                let (in_object, bag) = owners.get(mc);
                match place {
                    Place::InObject => body(mc, &in_object),
                    Place::InVec => body(mc, &bag.0[0]),
                }
            };
            with_slot(mc, &|mc, slot| write(slot, mc.alloc(value)));
            mc.collect_minor();
            with_slot(mc, &|_, slot| assert_eq!(*slot.get(), value));
        }
    });
}
