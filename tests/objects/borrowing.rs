//! A `GcFn` whose argument borrows something.

use crate::Target;
use tenure::{Borrowing, GcFn, Lend, Mutator, Shared, Trace};
use tenure_tests::{DropCounter, Link, Node, exact_heap, exact_shared_heap, with_each_collection};

#[derive(Clone, Copy, Trace)]
enum Value<'gc> {
    Node(Target<'gc>),
    Native(Native<'gc>),
}

struct Stack<'gc, 'a> {
    values: &'a mut Vec<Value<'gc>>,
    base: usize,
}

struct OnStack;

impl<'gc, 'a> Lend<'gc, 'a> for OnStack {
    type Argument = Stack<'gc, 'a>;
}

type Native<'gc> = GcFn<'gc, Borrowing<OnStack>, Option<Target<'gc>>>;

fn sum<'gc>(mc: &'gc Mutator, start: &Target<'gc>, stack: Stack<'gc, '_>) -> Option<Target<'gc>> {
    let number = |value| if let Value::Node(node) = value { Some(node.value) } else { None };
    Some(Node::leaf(mc, start.value + stack.values.drain(stack.base..).map(number).sum::<Option<u64>>()?))
}

#[test]
fn a_native_calls_one_on_the_stack_with_a_smaller_window() {
    with_each_collection(|mc, collect| {
        let apply = mc.root(Native::new_borrowing(mc, (), |mc, _, Stack { values, base }| {
            let Value::Native(callee) = values[base] else { return None };
            let result = callee.call_borrowing(mc, Stack { values, base: base + 1 });
            values.truncate(base);
            result
        }));
        let sum = mc.root(Value::Native(Native::new_borrowing(mc, Node::leaf(mc, 100), sum)));
        let mut values = mc.root(vec![Value::Node(Node::leaf(mc, 1000))]);
        for round in 0..3 {
            let arguments = [round, 10].map(|number| Value::Node(Node::leaf(mc, number)));
            values.get_mut(mc).extend([sum.get(mc)].into_iter().chain(arguments));
            collect(mc);
            let result = apply.get(mc).call_borrowing(mc, Stack { values: values.get_mut(mc), base: 1 });
            assert_eq!((result.unwrap().value, values.get_ref(mc).len()), (110 + round, 1));
        }
    });
}

#[test]
fn the_captures_keep_a_value_from_the_stack_and_are_dropped_once() {
    with_each_collection(|mc, collect| {
        let drops = DropCounter::default();
        let delay = mc.root(Native::new_borrowing(mc, (Link::default(), drops.track()), |_, (last, _), stack| {
            let Value::Node(node) = stack.values.pop()? else { return None };
            last.replace(Some(node))
        }));
        mc.collect();
        for round in 0..3 {
            let values = &mut vec![Value::Node(Node::leaf(mc, round))];
            let last = delay.get(mc).call_borrowing(mc, Stack { values, base: 0 });
            assert_eq!(last.map(|node| node.value), round.checked_sub(1));
            collect(mc);
        }
        assert_eq!(drops.count(), 0);
        drop(delay);
        mc.collect();
        assert_eq!(drops.count(), 1);
    });
}

#[test]
fn it_is_one_object_of_a_header_an_entry_and_the_captures() {
    exact_heap("").enter(|mc| {
        let (start, before) = (Node::leaf(mc, 0), mc.stats().bytes_allocated);
        Native::new_borrowing(mc, start, sum);
        assert_eq!(mc.stats().bytes_allocated - before, 3 * size_of::<usize>() as u64);
    });
}

#[test]
fn a_shared_heap_need_not_admit_the_argument() {
    struct Counter;

    impl<'a> Lend<'_, 'a> for Counter {
        type Argument = &'a std::cell::Cell<u8>;
    }

    exact_shared_heap("").enter(|mc| {
        let set = GcFn::<Borrowing<Counter>, (), Shared>::new_borrowing(mc, 7u8, |_, seven, cell| cell.set(*seven));
        let cell = std::cell::Cell::new(0);
        set.call_borrowing(mc, &cell);
        assert_eq!(cell.get(), 7);
    });
}
