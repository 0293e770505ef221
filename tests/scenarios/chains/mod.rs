//! Values that own long chains of containers, on a stack that could not recurse through them.

mod each_way;
mod plain;
pub mod small_stack;

use each_way::{Step, chain, collect_each_way, expected_bytes, only, take_apart, ways};
use hashbrown::HashTable;
use indexmap::{IndexMap, IndexSet};
use plain::Plain;
use small_stack::on_a_small_stack;
use std::collections::{BTreeMap, HashMap, LinkedList, VecDeque};
use std::vec;
use tenure::{DynTrace, GcCell, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, Trace, trace_dyn};
use tenure_tests::Node;

pub trait Object<'gc>: DynTrace {
    fn into_step(self: Box<Self>) -> Step<'gc>;
}
trace_dyn!(Object);

impl<'gc> Object<'gc> for Step<'gc> {
    fn into_step(self: Box<Self>) -> Step<'gc> {
        *self
    }
}

ways! {
    Box(Box<Step<'gc>>): Box::new, |step| *step;
    Slice(Box<[Step<'gc>]>): |step| [step].into(), only;
    Object(Box<dyn Object<'gc> + 'gc>): |step| Box::new(step) as _, |object| object.into_step();
    Vec(Vec<Step<'gc>>): |step| vec![step], only;
    IntoIter(vec::IntoIter<Step<'gc>>): |step| vec![step].into_iter(), only;
    Deque(VecDeque<Step<'gc>>): |step| [step].into(), only;
    List(LinkedList<Step<'gc>>): |step| [step].into(), only;
    HashMap(HashMap<u8, Step<'gc>>): |step| [(0, step)].into(), |map| only(map).1;
    BTreeMap(BTreeMap<u8, Step<'gc>>): |step| [(0, step)].into(), |map| only(map).1;
    IndexValue(IndexMap<u8, Step<'gc>>): |step| [(0, step)].into(), |map| only(map).1;
    IndexKey(IndexMap<Step<'gc>, u8>): |step| [(step, 0)].into(), |map| only(map).0;
    IndexSet(IndexSet<Step<'gc>>): |step| [step].into(), only;
    Table(HashTable<Step<'gc>>): |step| {
        let mut table = HashTable::new();
        table.insert_unique(0, step, |_| 0);
        table
    }, only;
    Cell(GcCell<Box<Step<'gc>>>): |step| Box::new(step).into(), |cell| *cell.into_inner();
    RefCell(Box<GcRefCell<Step<'gc>>>): |step| Box::new(step.into()), |cell| cell.into_inner();
    Mutex(Box<GcMutex<Step<'gc>>>): |step| Box::new(step.into()), |lock| lock.into_inner();
    RwLock(Box<GcRwLock<Step<'gc>>>): |step| Box::new(step.into()), |lock| lock.into_inner();
    Once(GcOnceCell<Box<Step<'gc>>>): |step| Box::new(step).into(), |cell| *only(cell.into_inner());
    OnceLock(GcOnceLock<Box<Step<'gc>>>): |step| Box::new(step).into(), |cell| *only(cell.into_inner());
}

#[test]
fn many_chains_side_by_side_far_down_are_all_traced_and_measured() {
    const WIDTH: usize = 200;
    const TOOTH: u64 = 100;

    #[derive(Trace)]
    enum Comb<'gc> {
        Handle(Box<Comb<'gc>>),
        Teeth(HashMap<usize, Step<'gc>>),
    }

    on_a_small_stack(|mc| {
        let mut teeth = HashMap::with_capacity(WIDTH);
        let bytes = teeth.owned_bytes() + WIDTH * expected_bytes(mc, WAYS[0], TOOTH) + 1000 * size_of::<Comb>();
        teeth.extend((0..WIDTH).map(|index| (index, chain(mc, WAYS[0], TOOTH))));
        let comb = (0..1000).fold(Comb::Teeth(teeth), |comb, _| Comb::Handle(Box::new(comb)));
        let object = mc.root(mc.alloc(GcCell::new(Some(comb))));
        collect_each_way(mc);
        assert_eq!(mc.stats().owned_bytes, bytes);
        let mut comb = object.get(mc).take().unwrap();
        loop {
            match comb {
                Comb::Handle(rest) => comb = *rest,
                Comb::Teeth(teeth) => break teeth.into_values().for_each(|tooth| take_apart(tooth, TOOTH)),
            }
        }
    });
}

#[test]
fn a_write_to_the_far_end_of_an_old_chain_is_noticed() {
    on_a_small_stack(|mc| {
        let object = mc.root(mc.alloc(GcRefCell::new(Plain::new(mc))));
        collect_each_way(mc);
        object.get(mc).borrow().steps().last().unwrap().1.set(Some(Node::leaf(mc, 7)));
        collect_each_way(mc);
        assert_eq!(object.get(mc).borrow().steps().last().unwrap().1.get().unwrap().value, 7);
        object.get(mc).borrow_mut().clear();
    });
}
