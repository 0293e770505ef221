//! Young objects that only an old one points to.

#![deny(unsafe_code)]

use std::{collections::HashMap, thread};
use tenure::{DynTrace, Gc, GcCell, GcMutex, GcRefCell, Heap, Mutator, Trace, trace_dyn, unsize};
use tenure_tests::{Link, Node, exact_heap, heap, serial_and_parallel};

#[derive(Trace, Default)]
struct Holder<'gc> {
    inline: Link<'gc>,
    boxed: Box<Link<'gc>>,
    listed: GcRefCell<Vec<Link<'gc>>>,
    mapped: GcRefCell<HashMap<u8, Box<[Link<'gc>; 100]>>>,
    borrowed: GcRefCell<Option<Gc<'gc, Node<'gc>>>>,
    locked: Box<GcMutex<Option<Gc<'gc, Node<'gc>>>>>,
}

/// Collects the young objects, and fills their old room with others.
fn collect_and_overwrite(mc: &mut Mutator) {
    mc.collect_minor();
    Node::list(mc, 2000);
}

#[test]
fn a_write_is_noticed_wherever_its_cell_is() {
    serial_and_parallel(|mc| {
        let (holder, rooted) = (mc.root(mc.alloc(Holder::default())), mc.root(Link::default()));
        holder.get(mc).listed.borrow_mut().push(Link::default());
        holder.get(mc).mapped.borrow_mut().insert(0, Box::new(std::array::from_fn(|_| Link::default())));
        mc.collect();
        // One place at a time, so that no other write has the holder scanned.
        for round in 0..21 {
            let (old, young) = (holder.get(mc), Some(Node::leaf(mc, round)));
            let place = round % 7;
            match place {
                0 => old.inline.set(young),
                1 => old.boxed.set(young),
                2 => old.listed.borrow()[0].set(young),
                3 => old.mapped.borrow()[&0][99].set(young),
                4 => *old.borrowed.borrow_mut() = young,
                5 => *old.locked.lock() = young,
                _ => rooted.get_ref(mc).set(young),
            }
            collect_and_overwrite(mc);
            collect_and_overwrite(mc);
            let old = holder.get(mc);
            let read = [
                old.inline.get(),
                old.boxed.get(),
                old.listed.borrow()[0].get(),
                old.mapped.borrow()[&0][99].get(),
                *old.borrowed.borrow(),
                *old.locked.lock(),
                rooted.get_ref(mc).get(),
            ];
            assert_eq!(read[place as usize].unwrap().value, round);
            mc.collect_minor();
        }
    });
}

#[test]
fn cells_that_are_gone_are_not_visited() {
    serial_and_parallel(|mc| {
        let holder = mc.root(mc.alloc(Holder::default()));
        holder.get(mc).listed.borrow_mut().push(Link::default());
        mc.collect();
        Link::default().set(Some(Node::leaf(mc, 1)));
        let boxed = Box::<Link>::default();
        boxed.set(Some(Node::leaf(mc, 2)));
        drop(boxed);
        holder.get(mc).listed.borrow()[0].set(Some(Node::leaf(mc, 3)));
        holder.get(mc).listed.take();
        let before = mc.stats().bytes_copied;
        mc.collect_minor();
        assert_eq!(mc.stats().bytes_copied, before);
    });
}

#[test]
fn swap_and_views_of_a_cell_run_the_barrier() {
    serial_and_parallel(|mc| {
        let array = mc.root(mc.alloc(Box::new(GcCell::new([None::<Gc<Node>>; 200]))));
        let single = mc.root(mc.alloc(Link::default()));
        mc.collect();
        array.get(mc).as_array_of_cells()[199].set(Some(Node::leaf(mc, 1)));
        Link::new(Some(Node::leaf(mc, 2))).swap(&single.get(mc));
        collect_and_overwrite(mc);
        assert_eq!(array.get(mc).get()[199].unwrap().value, 1);
        assert_eq!(single.get(mc).get().unwrap().value, 2);
    });
}

#[test]
fn a_card_stays_dirty_while_its_target_is_young() {
    serial_and_parallel(|mc| {
        // The aged holder is promoted after a root has already aged its target.
        let mut both = mc.root((None::<Gc<Node>>, Node::leaf(mc, 0)));
        mc.collect_minor();
        let (target, holder) = both.get_mut(mc);
        *target = Some(Node::leaf(mc, 7));
        holder.left.set(*target);
        mc.collect_minor();
        both.get_mut(mc).0 = None;
        collect_and_overwrite(mc);
        assert_eq!(both.get(mc).1.left.get().unwrap().value, 7);
    });
}

#[test]
fn a_huge_array_is_scanned_only_near_its_writes() {
    const LEN: usize = 10_000_000;
    exact_heap("").enter(|mc| {
        let array = mc.root(mc.alloc_slice((0..LEN).map(|_| Link::default())));
        mc.collect();
        let places = [0, 1, 4_321_987, LEN - 1];
        places.iter().for_each(|&index| array.get(mc)[index].set(Some(Node::leaf(mc, index as u64))));
        let before = mc.stats();
        collect_and_overwrite(mc);
        assert_eq!(mc.stats().cards_scanned - before.cards_scanned, 3);
        assert!(mc.stats().objects_scanned - before.objects_scanned < 300);
        assert!(places.iter().all(|&index| array.get(mc)[index].get().unwrap().value == index as u64));
    });
}

#[test]
fn big_elements_and_big_objects_are_scanned_once_and_whole() {
    serial_and_parallel(|mc| {
        let wide = |_| std::array::from_fn::<_, 77, _>(|_| Link::default());
        let array = mc.root(mc.alloc_slice((0..90).map(wide)));
        let object = mc.root(mc.alloc(std::array::from_fn::<_, 50, _>(wide)));
        let boxes = mc.root(mc.alloc_slice((0..5000).map(|_| Box::new(Link::default()))));
        mc.collect();
        for (row, column) in [(0, 0), (0, 76), (1, 0), (30, 40), (49, 76)] {
            array.get(mc)[row][column].set(Some(Node::leaf(mc, 1)));
            object.get(mc)[row][column].set(Some(Node::leaf(mc, 2)));
            boxes.get(mc)[row * 100 + column].set(Some(Node::leaf(mc, 3)));
        }
        collect_and_overwrite(mc);
        let sum =
            |links: &mut dyn Iterator<Item = &Link<'_>>| links.filter_map(GcCell::get).map(Node::sum).sum::<u64>();
        assert_eq!(sum(&mut array.get(mc).iter().flatten()), 5);
        assert_eq!(sum(&mut object.get(mc).iter().flatten()), 10);
        assert_eq!(sum(&mut boxes.get(mc).iter().map(|link| &**link)), 15);
    });
}

#[test]
fn heaps_whose_buffers_share_a_card_each_notice_their_own_writes() {
    let heaps = [heap("verify"), heap("verify")];
    let boxes: Vec<_> =
        (0..64).map(|index| heaps[index % 2].enter(|mc| mc.root(mc.alloc(Box::new(Link::default()))))).collect();
    heaps.iter().for_each(|heap| heap.enter(|mc| mc.collect()));
    for (index, root) in boxes.iter().enumerate() {
        heaps[index % 2].enter(|mc| root.get(mc).set(Some(Node::leaf(mc, index as u64))));
    }
    heaps.iter().for_each(|heap| heap.enter(collect_and_overwrite));
    for (index, root) in boxes.iter().enumerate() {
        heaps[index % 2].enter(|mc| assert_eq!(root.get(mc).get().unwrap().value, index as u64));
    }
}

trait Number<'gc>: DynTrace + Send {
    fn number(&self) -> u8;
}
trace_dyn!(Number);

impl Number<'_> for u8 {
    fn number(&self) -> u8 {
        *self
    }
}

#[test]
fn threads_outside_the_heap_can_lock_its_cells() {
    serial_and_parallel(|mc| {
        let root = mc.root(mc.alloc(GcMutex::new(Box::new(0u8) as Box<dyn Number<'_>>)));
        mc.collect();
        let mutex = Gc::as_ref(root.get(mc));
        thread::scope(|scope| {
            scope.spawn(|| *mutex.lock() = Box::new(1u8)).join().unwrap();
            scope.spawn(|| {
                Heap::new().enter(|other| {
                    let mut guard = mutex.lock();
                    other.collect();
                    *guard = Box::new(guard.number() + 1);
                });
            });
        });
        mc.collect();
        assert_eq!(root.get(mc).lock().number(), 2);
    });
}

#[test]
fn an_unsized_cell_runs_the_barrier() {
    serial_and_parallel(|mc| {
        let root = mc.root(unsize!(mc.alloc(GcRefCell::new([None; 3])) => GcRefCell<[Option<Gc<Node>>]>));
        mc.collect();
        root.get(mc).borrow_mut()[2] = Some(Node::leaf(mc, 5));
        collect_and_overwrite(mc);
        assert_eq!(root.get(mc).borrow()[2].unwrap().value, 5);
    });
}

/// Android's `malloc` gives such addresses.
#[cfg(all(target_arch = "aarch64", any(target_os = "android", target_os = "linux")))]
#[test]
#[allow(unsafe_code)]
fn a_cell_at_an_address_with_a_tag_is_remembered() {
    let tagged = Box::into_raw(Box::<Link>::default()).map_addr(|address| address | 0xb4 << 56);
    Box::leak(Box::new(exact_heap("verify"))).enter(|mc| {
        // SAFETY: the processor ignores the tag. The allocator may not, but the box is never freed.
        let owner = mc.root(mc.alloc(unsafe { Box::<Link>::from_raw(tagged.cast()) }));
        mc.collect();
        mc.collect_minor();
        assert_eq!(mc.stats().cards_scanned, 0);

        owner.get(mc).set(Some(Node::leaf(mc, 7)));
        mc.collect_minor();
        assert_eq!(owner.get(mc).get().unwrap().value, 7);
    });
}
