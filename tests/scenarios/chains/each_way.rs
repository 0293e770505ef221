//! The tests for every way to own the next step of a chain. The parent module lists its ways with [`ways`].

use super::{
    Rest, WAYS,
    small_stack::{LENGTH, on_a_small_stack},
};
use std::hash::{Hash, Hasher};
use tenure::{GcCell, Mutator, Trace};
use tenure_tests::{Link, Node};

/// It has a pointer on each side of the rest, so that a chain leans both ways.
#[derive(Trace)]
pub struct Step<'gc> {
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

/// Each way to own the next step, with how to put it in and take it out.
macro_rules! ways {
    ($($way:ident($container:ty): $wrap:expr, $unwrap:expr;)+) => {
        #[derive(Trace)]
        pub enum Rest<'gc> {
            $($way($container),)+
        }

        const WAYS: &[each_way::Way] = &[$(|step| Rest::$way(each_way::apply(step, $wrap)),)+];

        impl<'gc> Rest<'gc> {
            fn into_step(self) -> Step<'gc> {
                match self {
                    $(Self::$way(container) => each_way::apply(container, $unwrap),)+
                }
            }
        }
    };
}
pub(super) use ways;

pub type Way = for<'gc> fn(Step<'gc>) -> Rest<'gc>;

pub fn apply<T, U>(value: T, function: impl FnOnce(T) -> U) -> U {
    function(value)
}

pub fn only<T>(container: impl IntoIterator<Item = T>) -> T {
    container.into_iter().next().unwrap()
}

pub fn chain(mc: &Mutator, way: Way, length: u64) -> Step<'_> {
    let leaf = |value| Box::new(Link::new(Some(Node::leaf(mc, value))));
    let step = |index, rest| Step { before: leaf(2 * index), rest, after: leaf(2 * index + 1) };
    (1..length).fold(step(0, None), |rest, index| step(index, Some(way(rest))))
}

/// Checks every pointer, and drops the chain a step at a time.
pub fn take_apart(chain: Step<'_>, length: u64) {
    let mut next = Some(chain);
    for index in (0..length).rev() {
        let Step { before, rest, after } = next.unwrap();
        assert_eq!([before, after].map(|link| link.get().unwrap().value), [2 * index, 2 * index + 1]);
        next = rest.map(Rest::into_step);
    }
    assert!(next.is_none());
}

pub fn collect_each_way(mc: &mut Mutator) {
    for collect in [Mutator::collect_minor, Mutator::collect_minor, Mutator::collect, Mutator::compact] {
        collect(mc);
    }
}

/// What a chain owns, from two short ones.
pub fn expected_bytes(mc: &Mutator, way: Way, length: u64) -> usize {
    let [one, two] = [1, 2].map(|length| chain(mc, way, length).owned_bytes());
    assert!(two > 2 * one);
    one + (two - one) * (length as usize - 1)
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
