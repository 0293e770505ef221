//! Values that own long chains of containers, on a stack that could not recurse through them.

use hashbrown::HashTable;
use indexmap::{IndexMap, IndexSet};
use slotmap::{DefaultKey, SlotMap};
use smallvec::SmallVec;
use std::collections::{BTreeMap, HashMap, LinkedList, VecDeque};
use std::hash::{Hash, Hasher};
use std::{iter, vec};
use tenure::profile::Graph;
use tenure::{DynTrace, GcCell, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, Mutator, Trace, trace_dyn};
use tenure_tests::{Link, Node, exact_heap, with_stack};

pub const SMALL_STACK: usize = 64 << 10;
const LENGTH: u64 = 5_000;

/// It has a pointer on each side of the rest, so that a chain leans both ways.
#[derive(Trace)]
struct Step<'gc> {
    before: Box<Link<'gc>>,
    rest: Option<Rest<'gc>>,
    after: Box<Link<'gc>>,
}

/// All steps are equal, so that one can be a key without being followed.
impl PartialEq for Step<'_> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Step<'_> {}

impl Hash for Step<'_> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

trait Object<'gc>: DynTrace {
    fn into_step(self: Box<Self>) -> Step<'gc>;
}
trace_dyn!(Object);

impl<'gc> Object<'gc> for Step<'gc> {
    fn into_step(self: Box<Self>) -> Step<'gc> {
        *self
    }
}

/// Each way to own the next step, with how to put it in and take it out.
macro_rules! ways {
    ($($way:ident($container:ty): $wrap:expr, $unwrap:expr;)+) => {
        #[derive(Trace)]
        enum Rest<'gc> {
            $($way($container),)+
        }

        const WAYS: &[Way] = &[$(|step| Rest::$way(apply(step, $wrap)),)+];

        impl<'gc> Rest<'gc> {
            fn into_step(self) -> Step<'gc> {
                match self {
                    $(Self::$way(container) => apply(container, $unwrap),)+
                }
            }
        }
    };
}

type Way = for<'gc> fn(Step<'gc>) -> Rest<'gc>;

fn apply<T, U>(value: T, function: impl FnOnce(T) -> U) -> U {
    function(value)
}

fn only<T>(container: impl IntoIterator<Item = T>) -> T {
    container.into_iter().next().unwrap()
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
    Slots(SlotMap<DefaultKey, Step<'gc>>): |step| {
        let mut map = SlotMap::new();
        map.insert(step);
        map
    }, |map| only(map).1;
    Small(SmallVec<[Box<Step<'gc>>; 1]>): |step| [Box::new(step)].into(), |vec| *only(vec);
    Cell(GcCell<Box<Step<'gc>>>): |step| Box::new(step).into(), |cell| *cell.into_inner();
    RefCell(Box<GcRefCell<Step<'gc>>>): |step| Box::new(step.into()), |cell| cell.into_inner();
    Mutex(Box<GcMutex<Step<'gc>>>): |step| Box::new(step.into()), |lock| lock.into_inner();
    RwLock(Box<GcRwLock<Step<'gc>>>): |step| Box::new(step.into()), |lock| lock.into_inner();
    Once(GcOnceCell<Box<Step<'gc>>>): |step| Box::new(step).into(), |cell| *only(cell.into_inner());
    OnceLock(GcOnceLock<Box<Step<'gc>>>): |step| Box::new(step).into(), |cell| *only(cell.into_inner());
}

fn chain(mc: &Mutator, way: Way, length: u64) -> Step<'_> {
    let leaf = |value| Box::new(Link::new(Some(Node::leaf(mc, value))));
    let step = |index, rest| Step { before: leaf(2 * index), rest, after: leaf(2 * index + 1) };
    (1..length).fold(step(0, None), |rest, index| step(index, Some(way(rest))))
}

/// Checks every pointer, and drops the chain a step at a time.
fn take_apart(chain: Step<'_>, length: u64) {
    let mut next = Some(chain);
    for index in (0..length).rev() {
        let Step { before, rest, after } = next.unwrap();
        assert_eq!([before, after].map(|link| link.get().unwrap().value), [2 * index, 2 * index + 1]);
        next = rest.map(Rest::into_step);
    }
    assert!(next.is_none());
}

fn collect_each_way(mc: &mut Mutator) {
    for collect in [Mutator::collect_minor, Mutator::collect_minor, Mutator::collect, Mutator::compact] {
        collect(mc);
    }
}

/// What a chain owns, from two short ones.
fn expected_bytes(mc: &Mutator, way: Way, length: u64) -> usize {
    let [one, two] = [1, 2].map(|length| chain(mc, way, length).owned_bytes());
    assert!(two > 2 * one);
    one + (two - one) * (length as usize - 1)
}

fn on_a_small_stack(test: fn(&mut Mutator)) {
    for options in ["verify, workers=1", "workers=4, force-parallel"] {
        with_stack(SMALL_STACK, move || exact_heap(options).enter(test));
    }
}

#[test]
fn a_chain_in_an_object_is_traced_and_measured_in_full() {
    on_a_small_stack(|mc| {
        for &way in WAYS {
            let object = mc.root(mc.alloc(GcCell::new(Some(chain(mc, way, LENGTH)))));
            collect_each_way(mc);
            assert_eq!(mc.stats().owned_bytes, expected_bytes(mc, way, LENGTH));
            take_apart(object.get(mc).take().unwrap(), LENGTH);
        }
    });
}

#[test]
fn a_chain_in_a_root_is_traced() {
    on_a_small_stack(|mc| {
        for &way in WAYS {
            let mut root = mc.root(Some(chain(mc, way, LENGTH)));
            collect_each_way(mc);
            take_apart(root.get_mut(mc).take().unwrap(), LENGTH);
        }
    });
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

#[derive(Trace)]
struct Plain<'gc>(Option<Box<Plain<'gc>>>, Link<'gc>);

impl Plain<'_> {
    fn new(mc: &Mutator) -> Plain<'_> {
        let link = || Link::new(Some(Node::leaf(mc, 0)));
        (1..LENGTH).fold(Plain(None, link()), |rest, _| Plain(Some(Box::new(rest)), link()))
    }

    fn steps(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |step| step.0.as_deref())
    }

    fn clear(&mut self) {
        while let Some(next) = self.0.take() {
            *self = *next;
        }
    }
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

#[test]
fn the_profiler_names_the_field_of_every_pointer_in_a_chain() {
    #[derive(Trace)]
    struct Pair<'gc> {
        left: Plain<'gc>,
        right: Plain<'gc>,
    }

    on_a_small_stack(|mc| {
        let mut pair = mc.root(Pair { left: Plain::new(mc), right: Plain::new(mc) });
        let graph = Graph::capture(mc);
        let root = graph.roots().next().unwrap();
        let count = |name| root.edges().filter(|edge| edge.field == Some(name)).count() as u64;
        assert_eq!([count("Pair.left"), count("Pair.right")], [LENGTH; 2]);
        pair.get_mut(mc).left.clear();
        pair.get_mut(mc).right.clear();
    });
}

#[test]
fn the_program_can_measure_a_chain_itself() {
    on_a_small_stack(|mc| {
        for &way in WAYS {
            let chain = chain(mc, way, LENGTH);
            // A lock that the first measurement left locked would end the second early.
            assert_eq!([chain.owned_bytes(), chain.owned_bytes()], [expected_bytes(mc, way, LENGTH); 2]);
            take_apart(chain, LENGTH);
        }
    });
}
