//! Printing ends on any graph.

use crate::edges::each_kind_of_edge;
use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug, Display, Write};
use std::sync::mpsc;
use std::thread;
use tenure::{ByIdentity, Gc, GcMutex, GcOnceCell, GcRefCell, Mutator, Trace, unsize};
use tenure_tests::{exact_heap, heap, panic_message, with_stack};

#[derive(Trace, Debug)]
struct Vertex<'gc>(GcRefCell<Vec<Gc<'gc, Vertex<'gc>>>>);

impl Display for Vertex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('(')?;
        self.0.borrow().iter().try_for_each(|next| Display::fmt(next, f))?;
        f.write_char(')')
    }
}

fn vertex<'gc>(mc: &'gc Mutator, edges: &[Gc<'gc, Vertex<'gc>>]) -> Gc<'gc, Vertex<'gc>> {
    mc.alloc(Vertex(edges.to_vec().into()))
}

fn ring(mc: &Mutator) -> Gc<'_, Vertex<'_>> {
    let ring = vertex(mc, &[]);
    ring.0.borrow_mut().push(ring);
    ring
}

/// Each of `levels` objects has `width` pointers to the next.
fn ladder<'gc>(mc: &'gc Mutator, bottom: Gc<'gc, Vertex<'gc>>, levels: usize, width: usize) -> Gc<'gc, Vertex<'gc>> {
    (0..levels).fold(bottom, |below, _| vertex(mc, &vec![below; width]))
}

/// Fails where unbounded output would hang.
fn bounded(arguments: fmt::Arguments<'_>) -> String {
    struct Bounded(String);

    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            if self.0.len() > 20 << 20 { Err(fmt::Error) } else { self.0.write_str(text) }
        }
    }

    let mut output = Bounded(String::new());
    output.write_fmt(arguments).expect("the output is too long");
    output.0
}

#[test]
fn a_cycle_through_each_kind_of_edge_is_marked() {
    macro_rules! check {
        ($($edge:ty: |$mc:pat_param, $cell:ident, $node:ident| $tie:expr;)+) => {$({
            #[derive(Trace, Debug, Default)]
            struct Node<'gc>($edge);

            heap("").enter(|mc| {
                let $node = mc.alloc(Node::default());
                let ($mc, $cell) = (&*mc, &$node.0);
                let _ = $tie;
                for printed in [format!("{:?}", $node), format!("{:#?}", $node), format!("{:?}", *$node)] {
                    assert_eq!(printed.matches("<cycle>").count(), 1, "{printed}");
                }
            });
        })+};
    }

    each_kind_of_edge!(check);
}

#[test]
fn an_object_is_recognized_behind_a_pointer_of_another_type() {
    #[derive(Trace, Debug)]
    struct Node<'gc>(GcOnceCell<Gc<'gc, dyn Debug + 'gc>>);

    heap("").enter(|mc| {
        let node = mc.alloc(Node(GcOnceCell::new()));
        node.0.get_or_init(|| unsize!(node => dyn Debug));
        assert_eq!(format!("{node:?}"), "Node(GcOnceCell(<cycle>))");
    });
}

#[test]
fn acyclic_data_is_written_in_full_with_its_shared_objects() {
    heap("").enter(|mc| {
        let shared = ladder(mc, vertex(mc, &[]), 2, 2);
        assert_eq!(shared.to_string(), "((()())(()()))");
        assert_eq!(format!("{shared:?}").matches("Vertex").count(), 7);

        let list = ladder(mc, vertex(mc, &[]), 200, 1);
        assert_eq!(format!("{list:?}").matches("Vertex").count(), 201);

        let nested = mc.alloc(GcMutex::new(GcMutex::new(mc.alloc(255))));
        assert_eq!(format!("{nested:x?}"), "GcMutex { data: GcMutex { data: ff } }");
    });
}

#[test]
fn a_dense_graph_prints_each_object_once() {
    const OBJECTS: usize = 60;
    heap("").enter(|mc| {
        let all = Vec::from_iter((0..OBJECTS).map(|_| vertex(mc, &[])));
        all.iter().for_each(|vertex| vertex.0.borrow_mut().extend(&all));
        assert_eq!(bounded(format_args!("{:?}", all[0])).matches("Vertex").count(), OBJECTS);
        assert_eq!(bounded(format_args!("{:?}", *all[0])).matches("Vertex").count(), OBJECTS + 1);
        assert_eq!(bounded(format_args!("{}", all[0])).matches('(').count(), OBJECTS);
    });
}

#[test]
fn sharing_does_not_multiply_the_output_after_a_marker() {
    exact_heap("").enter(|mc| {
        let printed = bounded(format_args!("{:?}", ladder(mc, ring(mc), 100, 2)));
        assert_eq!(["Vertex", "<cycle>", "<repeated>"].map(|text| printed.matches(text).count()), [101, 1, 100]);

        let printed = bounded(format_args!("{:?}", ladder(mc, vertex(mc, &[]), 100_000, 2)));
        assert!(printed.contains("<too deep>") && printed.contains("<repeated>"));

        let (short, long) = (mc.alloc_str("short"), mc.alloc_str(&"long".repeat(100)));
        let printed = format!("{:?}", mc.alloc((ring(mc), [short; 3], [long; 3])));
        assert_eq!(["short", "long", "<repeated>"].map(|text| printed.matches(text).count()), [3, 100, 2]);
    });
}

#[test]
fn a_long_list_is_cut_short_on_any_stack() {
    for stack in [64 << 10, 2 << 20] {
        with_stack(stack, || {
            exact_heap("").enter(|mc| {
                let list = ladder(mc, vertex(mc, &[]), 100_000, 1);
                for printed in [format!("{list:?}"), format!("{list:#?}"), format!("{list}")] {
                    assert_eq!(printed.matches("<too deep>").count(), 1);
                }
            });
        });
    }
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn a_long_list_is_cut_short_on_a_coroutines_stack() {
    let stack = corosensei::stack::DefaultStack::new(64 << 10).unwrap();
    exact_heap("").enter(|mc| {
        let list = ladder(mc, vertex(mc, &[]), 10_000, 1);
        assert!(corosensei::on_stack(stack, || format!("{list:#?}")).contains("<too deep>"));
    });
}

#[test]
fn a_panic_or_an_error_leaves_nothing_behind() {
    #[derive(Trace)]
    struct Faulty<'gc>(Gc<'gc, Vertex<'gc>>, Cell<Option<bool>>);

    impl Debug for Faulty<'_> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            Debug::fmt(&self.0, f)?;
            match self.1.take() {
                Some(true) => panic!("faulty"),
                Some(false) => Err(fmt::Error),
                None => Ok(()),
            }
        }
    }

    heap("").enter(|mc| {
        let (faulty, shared) = (mc.alloc(Faulty(ring(mc), Cell::new(None))), ladder(mc, vertex(mc, &[]), 2, 2));
        let print = || format!("{shared:?} {faulty:?}");
        let expected = print();
        faulty.1.set(Some(false));
        assert!(write!(String::new(), "{faulty:?}").is_err());
        assert_eq!(print(), expected);
        faulty.1.set(Some(true));
        assert_eq!(panic_message(print), "faulty");
        assert_eq!(print(), expected);
    });
}

#[test]
fn a_thread_locals_destructor_can_print_a_cycle() {
    struct PrintsLast(mpsc::Sender<String>);

    impl Drop for PrintsLast {
        fn drop(&mut self) {
            self.0.send(heap("").enter(|mc| ring(mc).to_string())).unwrap();
        }
    }

    thread_local!(static LAST: RefCell<Option<PrintsLast>> = const { RefCell::new(None) });
    let (sender, printed) = mpsc::channel();
    let prints_twice = move || {
        LAST.set(Some(PrintsLast(sender.clone())));
        drop(PrintsLast(sender));
    };
    thread::spawn(prints_twice).join().unwrap();
    assert_eq!(Vec::from_iter(printed), ["(<cycle>)"; 2]);
}

#[test]
fn it_ends_if_the_pointer_that_leads_back_is_left_out() {
    #[derive(Trace, Debug)]
    struct Family<'gc> {
        child: GcOnceCell<Gc<'gc, Family<'gc>>>,
        parent: Option<ByIdentity<'gc, Family<'gc>>>,
    }

    heap("").enter(|mc| {
        let parent = mc.alloc(Family { child: GcOnceCell::new(), parent: None });
        parent.child.get_or_init(|| mc.alloc(Family { child: GcOnceCell::new(), parent: Some(ByIdentity(parent)) }));
        let printed = format!("{parent:?}");
        assert_eq!((printed.matches("Family").count(), printed.matches("ByIdentity(0x").count()), (2, 1));
    });
}
