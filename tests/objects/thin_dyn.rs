//! One-word pointers to trait objects.

use crate::Target;
use std::fmt::Debug;
use tenure::{AtomicGc, DynTrace, Gc, GcCell, Heap, Mutator, Thin, Trace, Weak, alloc_thin, trace_dyn, try_alloc_thin};
use tenure_tests::{
    DropCounter, Link, Node, Tracked, exact_heap, exact_shared_heap, heap, panic_message, through_every_collection,
    with_each_collection,
};

const WORD: usize = size_of::<usize>();

trait Callback<'gc>: DynTrace {
    fn call(&self, argument: Target<'gc>) -> u64;
}
trace_dyn!(Callback);

type ThinCallback<'gc> = Gc<'gc, Thin<dyn Callback<'gc> + 'gc>>;

#[derive(Trace)]
struct Add<'gc>(Target<'gc>);

impl<'gc> Callback<'gc> for Add<'gc> {
    fn call(&self, argument: Target<'gc>) -> u64 {
        self.0.value + argument.value
    }
}

/// Returns the value of the last call's argument.
#[derive(Trace, Default)]
struct Delay<'gc>(Link<'gc>);

impl<'gc> Callback<'gc> for Delay<'gc> {
    fn call(&self, argument: Target<'gc>) -> u64 {
        self.0.replace(Some(argument)).map_or(0, |node| node.value)
    }
}

fn adder<'gc>(mc: &'gc Mutator, step: u64) -> ThinCallback<'gc> {
    alloc_thin!(mc, Add(Node::leaf(mc, step)) => dyn Callback)
}

/// It has no lifetime, so a pointer to it is covariant.
trait Shape: DynTrace + Debug {
    fn address(&self) -> usize {
        (&raw const *self).addr()
    }
}
trace_dyn!(dyn Shape);

impl<T: Trace + Debug> Shape for T {}

fn allocated_by<T>(mc: &Mutator, make: impl FnOnce() -> T) -> (usize, T) {
    let before = mc.stats().bytes_allocated;
    let made = make();
    ((mc.stats().bytes_allocated - before) as usize, made)
}

#[test]
fn the_pointer_is_one_word_with_a_niche_and_a_bit_in_the_bitmap() {
    #[derive(Trace)]
    #[repr(C)]
    struct Metatable<'gc>(usize, ThinCallback<'gc>, Option<ThinCallback<'gc>>);

    assert_eq!(size_of::<Metatable>(), 3 * WORD);
    assert_eq!(Metatable::POINTERS.bitmap(), Some(0b110));
}

#[test]
fn a_callback_is_one_object_of_a_header_and_its_captures() {
    exact_heap("").enter(|mc| {
        let step = Node::leaf(mc, 1);
        let (bytes, callback) = allocated_by(mc, || alloc_thin!(mc, Add(step) => dyn Callback));
        assert_eq!((bytes, callback.call(step)), (2 * WORD, 2));
    });
}

#[test]
fn userdata_with_a_metatable_and_a_payload_is_one_object() {
    trait Userdata<'gc>: DynTrace {
        fn metatable(&self) -> &Link<'gc>;
    }
    trace_dyn!(Userdata);

    #[derive(Trace)]
    struct Full<'gc, P>(Link<'gc>, P);

    impl<'gc, P: Trace> Userdata<'gc> for Full<'gc, P> {
        fn metatable(&self) -> &Link<'gc> {
            &self.0
        }
    }

    exact_heap("verify").enter(|mc| {
        let payload = Node::leaf(mc, 7);
        let (bytes, userdata) = allocated_by(mc, || alloc_thin!(mc, Full(Link::default(), payload) => dyn Userdata));
        assert_eq!(bytes, 3 * WORD);
        userdata.metatable().set(Some(Node::leaf(mc, 8)));
        let userdata = mc.root(userdata);
        through_every_collection(mc, |mc| {
            let userdata = userdata.get(mc);
            let full = Gc::downcast::<Full<Target>>(userdata, mc).unwrap();
            assert_eq!((full.1.value, userdata.metatable().get().unwrap().value), (7, 8));
            assert_eq!(Gc::as_ptr(full).addr(), Gc::as_ptr(userdata).addr());
            assert!(Gc::downcast::<Full<Gc<u64>>>(userdata, mc).is_none());
        });
    });
}

#[test]
fn every_holder_of_a_pointer_follows_it() {
    heap("verify").enter(|mc| {
        let in_object = mc.alloc((adder(mc, 1), AtomicGc::new(Some(adder(mc, 2)))));
        let (held, hashed) = (adder(mc, 3), adder(mc, 5));
        let hash = Gc::identity_hash(hashed);
        let root = mc.root((in_object, Weak::new(mc, held), hashed, Gc::wide(adder(mc, 6))));
        let (handle, weak_handle, pinned) = (mc.handle(held), mc.weak_handle(held), mc.pin(adder(mc, 4)));
        through_every_collection(mc, |mc| {
            let ((object, weak, hashed, wide), zero) = (root.get(mc), Node::leaf(mc, 0));
            let (weak, weak_handle) = (weak.upgrade(mc).unwrap(), weak_handle.upgrade(mc).unwrap());
            let all = [object.0, object.1.load().unwrap(), handle.get(mc), weak, weak_handle, pinned.get(mc), hashed];
            assert_eq!(all.map(|callback| callback.call(zero)), [1, 2, 3, 3, 3, 4, 5]);
            assert_eq!((wide.call(zero), Gc::identity_hash(hashed)), (6, hash));
        });
        drop(handle);
        mc.collect();
        assert!(weak_handle.upgrade(mc).is_none());
    });
}

#[test]
fn a_write_through_the_trait_is_noticed() {
    with_each_collection(|mc, collect| {
        let delay = mc.root(alloc_thin!(mc, Delay::default() => dyn Callback));
        mc.collect();
        for round in 0..4 {
            assert_eq!(delay.get(mc).call(Node::leaf(mc, round + 1)), round);
            collect(mc);
        }
    });
}

#[test]
fn values_of_any_size_and_alignment_keep_both() {
    #[derive(Trace, Debug)]
    #[repr(align(4096))]
    struct Page(u8);

    #[derive(Trace, Debug)]
    #[repr(align(64))]
    struct Nothing;

    with_each_collection(|mc, collect| {
        let shapes = mc.root([
            alloc_thin!(mc, () => dyn Shape),
            alloc_thin!(mc, Nothing => dyn Shape),
            alloc_thin!(mc, 7u8 => dyn Shape),
            alloc_thin!(mc, Page(8) => dyn Shape),
            alloc_thin!(mc, [9u8; 40_000] => dyn Shape),
        ]);
        collect(mc);
        let shapes = shapes.get(mc);
        assert_eq!(format!("{:?}", &shapes[..4]), "[(), Nothing, 7, Page(8)]");
        assert_eq!(shapes.map(|shape| size_of_val::<dyn Shape>(&**shape)), [0, 0, 1, 4096, 40_000]);
        assert_eq!(((**shapes[1]).address() % 64, (**shapes[3]).address() % 4096), (0, 0));
        assert_eq!(Gc::downcast::<[u8; 40_000]>(shapes[4], mc).unwrap()[39_999], 9);
    });
}

#[derive(Trace)]
struct Owner(Vec<u8>, Tracked);

impl<'gc> Callback<'gc> for Owner {
    fn call(&self, _: Target<'gc>) -> u64 {
        0
    }
}

#[test]
fn the_value_is_measured_and_dropped_once() {
    with_each_collection(|mc, collect| {
        let drops = DropCounter::default();
        alloc_thin!(mc, Owner(Vec::new(), drops.track()) => dyn Callback);
        let kept = mc.root(alloc_thin!(mc, Owner(vec![0; 100_000], drops.track()) => dyn Callback));
        collect(mc);
        assert_eq!(drops.count(), 1);
        mc.collect();
        assert!((100_000..101_000).contains(&mc.stats().owned_bytes), "{}", mc.stats());
        drop(kept);
        mc.collect();
        assert_eq!((drops.count(), mc.stats().owned_bytes), (2, 0));
    });
}

#[test]
fn a_full_heap_refuses_the_value_and_drops_it() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let drops = DropCounter::default();
        while mc.try_alloc(0u8).is_ok() {}
        assert!(try_alloc_thin!(mc, Owner(Vec::new(), drops.track()) => dyn Callback).is_err());
        assert_eq!(drops.count(), 1);
        mc.collect();
        assert!(try_alloc_thin!(mc, Owner(Vec::new(), drops.track()) => dyn Callback).is_ok());
        assert_eq!(drops.count(), 1);
    });
}

#[test]
fn a_slice_of_a_downcast_array_has_no_length_word() {
    Heap::new().enter(|mc| {
        let array = Gc::downcast::<[u8; 2]>(alloc_thin!(mc, [1u8, 2] => dyn Shape), mc).unwrap();
        assert!(panic_message(|| Gc::thin(tenure::unsize!(array => [u8]))).contains("no thin pointer"));
    });
}

#[test]
fn a_downcast_cannot_open_a_cell_to_an_inner_heap() {
    type Slot<'gc> = GcCell<Option<Gc<'gc, u8>>>;

    heap("").enter(|outer| {
        let slot = alloc_thin!(outer, Slot::new(None) => dyn Shape);
        heap("").enter(|inner| {
            let store = |mc| Gc::downcast::<Slot>(slot, mc).unwrap().set(Some(inner.alloc(7)));
            assert!(panic_message(|| store(&*outer)).contains("another heap is entered inside it"));
            assert!(panic_message(|| store(&*inner)).contains("belongs to another heap"));
        });
        assert!(Gc::downcast::<Slot>(slot, outer).unwrap().get().is_none());
    });
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn another_thread_of_a_shared_heap_uses_it() {
    let heap = exact_shared_heap("verify");
    let shape = heap.enter(|mc| mc.handle(alloc_thin!(mc, mc.alloc(7u8) => dyn Shape)));
    let read = |mc: &mut Mutator<_>| {
        mc.collect();
        (format!("{:?}", shape.get(mc)), **Gc::downcast::<Gc<u8>>(shape.get(mc), mc).unwrap())
    };
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| heap.enter(read)).join().unwrap()), ("7".into(), 7));
}
