//! Checking one kind of container at each length. The tests of the optional containers use it too.

use tenure::{At, Gc, GcOnceCell, GcRefCell, Mutator, Root, Rootable, Trace, Weak};
use tenure_tests::{Link, Node, serial_and_parallel, through_every_collection};

/// Has pointers of each kind that a tracer treats differently.
#[derive(Trace)]
pub struct Element<'gc> {
    inline: Link<'gc>,
    boxed: Box<Link<'gc>>,
    nested: GcRefCell<Vec<Link<'gc>>>,
    once: GcOnceCell<Gc<'gc, str>>,
    weak: Weak<'gc, Node<'gc>>,
}

impl<'gc> Element<'gc> {
    fn new(mc: &'gc Mutator) -> Self {
        let (target, link) = (Node::leaf(mc, 0), || Link::new(Some(Node::leaf(mc, 0))));
        let (inline, boxed, nested) = (link(), Box::new(link()), GcRefCell::new(vec![Link::new(Some(target))]));
        Self { inline, boxed, nested, once: mc.alloc_str("once").into(), weak: Weak::new(mc, target) }
    }

    fn assert_holds(&self, mc: &'gc Mutator, inline: u64, boxed: u64) {
        let nested = self.nested.borrow()[0].get().unwrap();
        assert_eq!((self.inline.get().unwrap().value, self.boxed.get().unwrap().value), (inline, boxed));
        assert!(Gc::ptr_eq(self.weak.upgrade(mc).unwrap(), nested) && nested.value == 0);
        assert_eq!(&**self.once.get().unwrap(), "once");
    }
}

#[track_caller]
pub fn assert_traced<T: Rootable>(
    collect: impl for<'gc> Fn(&'gc Mutator, Vec<Element<'gc>>) -> At<'gc, T>,
    visit: impl for<'gc> Fn(&'gc Mutator, &At<'gc, T>, &mut dyn FnMut(&Element<'gc>)),
) {
    serial_and_parallel(|mc| {
        for len in [0, 1, 15, 16, 17, 32, 33] {
            let container = mc.alloc(collect(mc, (0..len).map(|_| Element::new(mc)).collect()));
            let root = Root::<Gc<'static, T>>::new(mc, container);
            let check = |mc: &Mutator, inline, boxed| {
                let mut count = 0;
                visit(mc, &root.get(mc), &mut |element| {
                    element.assert_holds(mc, inline, boxed);
                    count += 1;
                });
                assert_eq!(count, len);
            };
            // Only minor collections, so that the cells are remembered by the minor pass.
            for _ in 0..2 {
                mc.collect_minor();
                check(mc, 0, 0);
            }
            visit(mc, &root.get(mc), &mut |element| element.inline.set(Some(Node::leaf(mc, 1))));
            mc.collect_minor();
            visit(mc, &root.get(mc), &mut |element| element.boxed.set(Some(Node::leaf(mc, 2))));
            through_every_collection(mc, |mc| check(mc, 1, 2));
        }
    });
}
