//! Deep values with hand-written `Trace` in them, which also lets a test watch a collection from inside.

use crate::{chains::small_stack::SMALL_STACK, malloc};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use tenure::{GcMutex, GcRefCell, PointerMap, Rebind, Trace, Tracer};
use tenure_tests::{exact_heap, with_stack};

const LENGTH: usize = 5_000;

/// Implements both traits for a type that holds no `Gc`, and asks to be traced all the same.
macro_rules! hand_written {
    ($name:ty { $($methods:tt)* }) => {
        // SAFETY: the type is `'static`, so it has no pointer to visit, and its methods change nothing in it.
        unsafe impl Trace for $name {
            const POINTERS: PointerMap = PointerMap::TRACED;
            $($methods)*
        }

        // SAFETY: it has no lifetime.
        unsafe impl Rebind<'_> for $name {
            type Output = Self;
        }
    };
}

/// A tree that counts the calls of `trace`, and whose methods have big frames.
struct Tree {
    visits: Arc<AtomicUsize>,
    #[expect(clippy::vec_box, reason = "each child is then a part that can wait on its own")]
    children: Vec<Box<Tree>>,
}

hand_written!(Tree {
    fn trace(&mut self, tracer: &mut Tracer) {
        let frame = [0u8; 3000];
        self.visits.fetch_add(1, Relaxed);
        self.children.trace(tracer);
        black_box(&frame);
    }

    fn owned_bytes(&self) -> usize {
        let frame = [0u8; 3000];
        let bytes = self.children.owned_bytes();
        black_box(&frame);
        bytes
    }
});

impl Tree {
    /// What each node but the top adds to `owned_bytes`.
    const NODE_BYTES: usize = size_of::<Self>() + size_of::<Box<Self>>();

    fn new(visits: &Arc<AtomicUsize>, children: impl IntoIterator<Item = Self>) -> Self {
        let mut children: Vec<_> = children.into_iter().map(Box::new).collect();
        children.shrink_to_fit();
        Self { visits: visits.clone(), children }
    }

    /// Puts `levels` nodes above this one, each with a leaf on both sides.
    fn deepened(self, levels: usize) -> Self {
        let visits = &self.visits.clone();
        (0..levels).fold(self, |rest, _| Self::new(visits, [Self::new(visits, []), rest, Self::new(visits, [])]))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}

/// Traces and measures its tree while the global allocator refuses everything.
struct Starved {
    tree: Tree,
    traces: Arc<AtomicUsize>,
}

hand_written!(Starved {
    fn trace(&mut self, tracer: &mut Tracer) {
        self.traces.fetch_add(1, Relaxed);
        malloc::refusing(|| self.tree.trace(tracer));
    }

    fn owned_bytes(&self) -> usize {
        malloc::refusing(|| self.tree.owned_bytes())
    }
});

/// Returns how many requests were refused.
fn assert_walked_without_memory(tree: Tree, nodes: usize) -> usize {
    let (visits, traces) = (tree.visits.clone(), Arc::default());
    exact_heap("workers=1").enter(|mc| {
        let _root = mc.root(mc.alloc(Starved { tree, traces: Arc::clone(&traces) }));
        mc.collect();
        // The object is now old, so the next collection traces it once.
        visits.store(0, Relaxed);
        traces.store(0, Relaxed);
        mc.collect();
        assert_eq!((traces.load(Relaxed), visits.load(Relaxed)), (1, nodes));
        assert_eq!(mc.stats().owned_bytes, (nodes - 1) * Tree::NODE_BYTES);
    });
    malloc::refusals()
}

#[test]
fn a_chain_with_big_frames_needs_neither_stack_nor_memory() {
    with_stack(SMALL_STACK, || {
        let chain = Tree::new(&Arc::default(), []).deepened(LENGTH);
        assert_eq!(assert_walked_without_memory(chain, 3 * LENGTH + 1), 0);
    });
}

#[test]
fn a_wide_level_far_down_is_finished_though_the_allocator_refuses() {
    fn bush(visits: &Arc<AtomicUsize>, levels: usize) -> Tree {
        let width = if levels == 0 { 0 } else { 40 };
        Tree::new(visits, (0..width).map(|_| bush(visits, levels - 1)))
    }

    with_stack(SMALL_STACK, || {
        let tree = bush(&Arc::default(), 3).deepened(100);
        assert_ne!(assert_walked_without_memory(tree, 1 + 40 + 40 * 40 + 40 * 40 * 40 + 300), 0);
    });
}

/// A chain of derived types, with something hand-written at each step.
#[derive(Trace)]
struct Step(Option<Box<Step>>, Temporary, Shared);

/// Measures values that are gone, and overwritten, by the time that it returns.
struct Temporary;

hand_written!(Temporary {
    fn trace(&mut self, _: &mut Tracer) {}

    fn owned_bytes(&self) -> usize {
        let mut texts = vec![Box::new(String::with_capacity(100))];
        let bytes = texts.owned_bytes();
        *texts[0] = String::new();
        assert_eq!(bytes, size_of::<Box<String>>() + size_of::<String>() + 100, "the result is not complete");
        bytes
    }
});

/// It has a destructor, as a type that owns memory does.
impl Drop for Temporary {
    fn drop(&mut self) {}
}

/// Measures what other threads may change as soon as it returns.
struct Shared(Arc<Mutex<Vec<Vec<String>>>>);

hand_written!(Shared {
    fn trace(&mut self, _: &mut Tracer) {}

    fn owned_bytes(&self) -> usize {
        let bytes = self.0.lock().unwrap().owned_bytes();
        assert_eq!(bytes, size_of::<Vec<String>>() + size_of::<String>() + 1, "the result is not complete");
        bytes
    }
});

impl Step {
    fn chain(length: usize) -> Self {
        let shared = Arc::new(Mutex::new(vec![vec![String::from("a")]]));
        let step = |rest| Self(rest, Temporary, Shared(shared.clone()));
        (1..length).fold(step(None), |rest, _| step(Some(Box::new(rest))))
    }

    fn clear(&mut self) {
        while let Some(next) = self.0.take() {
            *self = *next;
        }
    }
}

#[test]
fn a_temporary_or_a_locked_value_is_measured_before_its_call_returns() {
    with_stack(SMALL_STACK, || {
        exact_heap("workers=1").enter(|mc| {
            let object = mc.root(mc.alloc(GcRefCell::new(Step::chain(LENGTH))));
            mc.collect();
            let expected = LENGTH * Step::chain(1).owned_bytes() + (LENGTH - 1) * size_of::<Step>();
            assert_eq!(mc.stats().owned_bytes, expected);
            object.get(mc).borrow_mut().clear();
        });
    });
}

#[test]
fn what_is_behind_a_lock_is_measured_while_it_is_locked() {
    #[derive(Trace)]
    struct Locked(Option<Box<Locked>>, Box<GcMutex<Vec<Vec<Probe>>>>);

    /// Counts as one byte if the lock that it is behind is held.
    struct Probe(*const GcMutex<Vec<Vec<Probe>>>);

    impl Drop for Probe {
        fn drop(&mut self) {}
    }

    hand_written!(Probe {
        fn trace(&mut self, _: &mut Tracer) {}

        fn owned_bytes(&self) -> usize {
            // SAFETY: the lock owns the probe, and is in a box that outlives it.
            usize::from(unsafe { &*self.0 }.is_locked())
        }
    });

    fn step(rest: Option<Locked>) -> Locked {
        let step = Locked(rest.map(Box::new), Box::default());
        *step.1.lock() = vec![vec![Probe(&raw const *step.1)]];
        step
    }

    with_stack(SMALL_STACK, || {
        let mut chain = (1..LENGTH).fold(step(None), |rest, _| step(Some(rest)));
        assert_eq!(chain.owned_bytes(), LENGTH * step(None).owned_bytes() + (LENGTH - 1) * size_of::<Locked>());
        while let Some(rest) = chain.0.take() {
            assert!(!chain.1.is_locked());
            chain = *rest;
        }
    });
}
