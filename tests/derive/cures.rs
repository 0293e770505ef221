//! What the errors in `ui/advice` and `ui/guide` say to do instead. Each test has the name of its case there.

use crate::moving::{Text, assert_survives};
use std::collections::HashMap;
use std::error::Error;
use std::io::{self, Write};
use std::num::ParseIntError;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use tenure::{DynTrace, Gc, GcFn, GcRefCell, Handle, Heap, Leaf, Shared, Trace, trace_dyn};

#[test]
fn pin_and_object_without_bound() {
    trait Task<'gc>: DynTrace + Unpin {
        fn resume(self: Pin<&Self>) -> Text<'gc>;
    }
    trace_dyn!(Task);

    impl<'gc> Task<'gc> for Text<'gc> {
        fn resume(self: Pin<&Self>) -> Text<'gc> {
            *self
        }
    }

    #[derive(Trace)]
    struct Running<'gc>(Box<dyn Task<'gc> + 'gc>);

    assert_survives::<Running>(
        |texts| Running(Box::new(texts.fresh())),
        |_, running| vec![Pin::new(&*running.0).resume()],
    );
}

#[test]
fn pinned_future() {
    #[derive(Trace)]
    struct Task(#[trace(skip)] Pin<Box<dyn Future<Output = Handle<String>>>>);

    Heap::new().enter(|mc| {
        let text = mc.handle(mc.alloc(String::from("done")));
        let task = mc.root(Task(Box::pin(async move { text })));
        mc.collect();
        let polled = task.into_inner(mc).0.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        assert!(matches!(polled, Poll::Ready(text) if *text.get(mc) == "done"));
    });
}

#[test]
fn function_behind_pointer() {
    type Native = fn(&str) -> &str;

    #[derive(Trace)]
    struct Natives<'gc>(Gc<'gc, Leaf<Native>>, Gc<'gc, GcRefCell<HashMap<u8, Leaf<Native>>>>, Text<'gc>);

    assert_survives::<Natives>(
        |texts| {
            let trim = Leaf(str::trim as Native);
            Natives(texts.mc.alloc(trim), texts.mc.alloc(GcRefCell::new(HashMap::from([(0, trim)]))), texts.fresh())
        },
        |_, natives| {
            assert_eq!((natives.0(" a"), natives.1.borrow()[&0]("b ")), ("a", "b"));
            vec![natives.2]
        },
    );
}

#[test]
fn skipped_pointer() {
    struct Foreign<T>(T);

    #[derive(Trace)]
    struct Kept<'gc>(Text<'gc>, #[trace(skip)] Foreign<Handle<String>>);

    assert_survives::<Kept>(
        |texts| Kept(texts.fresh(), Foreign(texts.mc.handle(texts.fresh()))),
        |mc, kept| vec![kept.0, kept.1.0.get(mc)],
    );
}

#[test]
fn function_with_lifetime_and_closure_with_lifetime() {
    #[derive(Trace)]
    struct Calls<'gc> {
        function: for<'a> fn(Text<'a>) -> Text<'a>,
        closure: Box<dyn for<'a> Fn(Text<'a>) -> Text<'a>>,
        captures: GcFn<'gc, (), Text<'gc>>,
    }

    assert_survives::<Calls>(
        |texts| Calls {
            function: |text| text,
            closure: Box::new(|text| text),
            captures: GcFn::new(texts.mc, texts.fresh(), |_, text, _| *text),
        },
        |mc, calls| vec![(calls.function)((calls.closure)(calls.captures.call(mc, &mut ())))],
    );
}

#[test]
fn foreign_object() {
    #[derive(Trace)]
    struct Outputs<'gc>(#[trace(skip)] Box<dyn Write>, Vec<(Text<'gc>, Leaf<Box<dyn Write>>)>);

    assert_survives::<Outputs>(
        |texts| Outputs(Box::new(io::sink()), vec![(texts.fresh(), Leaf(Box::new(io::sink())))]),
        |_, outputs| vec![outputs.1[0].0],
    );
}

#[test]
fn foreign_error() -> Result<(), Box<dyn Error>> {
    type Parser<'gc, E> = GcFn<'gc, Gc<'gc, str>, Result<Gc<'gc, u8>, E>>;
    type Boxed = Box<dyn Error + Send + Sync>;

    Heap::new().enter(|mc| {
        let parsers = mc.root((
            Parser::<ParseIntError>::new(mc, (), |mc, _, text| Ok(mc.alloc(text.parse()?))),
            Parser::<io::Error>::new(mc, (), |mc, _, text| Ok(mc.alloc(text.parse().map_err(io::Error::other)?))),
            Parser::<Boxed>::new(mc, (), |mc, _, text| Ok(mc.alloc(text.parse()?))),
            Parser::<Leaf<proc_macro2::LexError>>::new(mc, (), |mc, _, text| {
                Ok(mc.alloc(text.parse::<proc_macro2::TokenStream>()?.into_iter().count() as u8))
            }),
        ));
        mc.collect();
        let ((number, io, boxed, foreign), bad) = (parsers.get(mc), &mut mc.alloc_str("("));
        assert!(number.call(mc, bad).is_err() && io.call(mc, bad).is_err() && boxed.call(mc, bad).is_err());
        assert!(foreign.call(mc, bad).is_err());
        assert_eq!(*foreign.call(mc, &mut mc.alloc_str("a + b"))?, 3);
        Ok(())
    })
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
fn pointer_to_thread() {
    let heap = Heap::<Shared>::default();
    let numbers = heap.enter(|mc| {
        let numbers = mc.alloc_slice([1u64, 2, 3]);
        let plain: &[u64] = &numbers;
        assert_eq!(std::thread::scope(|scope| scope.spawn(|| plain.iter().sum::<u64>()).join().unwrap()), 6);
        mc.handle(numbers)
    });
    let sum = || heap.enter(|mc| numbers.get(mc).iter().sum::<u64>());
    assert_eq!(std::thread::scope(|scope| scope.spawn(sum).join().unwrap()), 6);
}

/// The advice is only for a type that really has the fault.
#[test]
fn what_only_looks_wrong_is_accepted() {
    trait Bounded<'gc>: DynTrace + 'gc {
        fn text(&self) -> Text<'gc>;
    }
    trace_dyn!(Bounded);

    impl<'gc> Bounded<'gc> for Text<'gc> {
        fn text(&self) -> Text<'gc> {
            *self
        }
    }

    type Count<'gc> = u8;

    #[derive(Trace)]
    struct Fine<'gc>(Box<dyn Bounded<'gc>>, #[trace(skip)] Count<'gc>, fn(Count<'gc>));

    assert_survives::<Fine>(|texts| Fine(Box::new(texts.fresh()), 0, drop), |_, fine| vec![fine.0.text()]);
}
