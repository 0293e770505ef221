//! The states of a heap in which a load has to work, or to fail cleanly.

use crate::formats::Failure;
use serde::{Deserialize, Deserializer, Serialize};
use std::cell::Cell;
use tenure::{Mutator, Persist, Trace};
use tenure_tests::{Node, exact_heap, through_every_collection};

thread_local! {
    static ALIVE: Cell<isize> = const { Cell::new(0) };
}

/// Counts its values on this thread, which shows a destructor that runs twice or never.
#[derive(Trace, Persist, Serialize, PartialEq, Eq, Hash, Debug)]
#[persist(serde)]
#[serde(transparent)]
pub struct Counted(pub u32);

impl Counted {
    pub fn new(number: u32) -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self(number)
    }

    pub fn alive() -> isize {
        ALIVE.get()
    }
}

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        u32::deserialize(input).map(Self::new)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
    }
}

/// Options, and how many safepoints take such a heap through its states. `stress=major` pretenures after two of every
/// four, and `stress=incremental` is mostly in the middle of a marking.
const SITUATIONS: [(&str, usize); 7] = [
    ("workers=1", 1),
    ("workers=4, force-parallel", 1),
    ("max-pause=100us", 2),
    ("stress=minor", 2),
    ("stress=major", 4),
    ("stress=compact", 2),
    ("stress=incremental", 12),
];

/// Runs `step` in each state of a verified heap. Afterwards the heap must be whole, and each [`Counted`] dropped once.
pub fn in_each_situation(options: &str, mut step: impl FnMut(&mut Mutator)) {
    for (situation, safepoints) in SITUATIONS {
        let alive = Counted::alive();
        exact_heap(&format!("verify, {situation}, {options}")).enter(|mc| {
            let bystander = mc.root(Node::list(mc, 300));
            for _ in 0..safepoints {
                step(mc);
                mc.safepoint();
            }
            through_every_collection(mc, |mc| {
                assert!(Node::values(bystander.get(mc)).eq(0..300));
                assert_eq!(Node::sum(Node::tree(mc, 3)), 15);
            });
            assert_eq!(Counted::alive(), alive, "{situation}");
        });
        assert_eq!(Counted::alive(), alive, "{situation}");
    }
}

/// The failure that `load` must give in each situation.
pub fn refusal(load: impl Fn(&Mutator) -> Option<Failure>) -> Failure {
    let mut first = None::<Failure>;
    in_each_situation("", |mc| {
        let failure = load(mc).expect("the file was accepted");
        let message = failure.message.clone();
        assert_eq!(first.get_or_insert(failure).message, message);
    });
    first.unwrap()
}

/// The [`refusal`] of a file that is loaded as a type.
macro_rules! refused {
    ($type:ty, $format:expr, $file:expr) => {{
        let file = $file;
        $crate::situations::refusal(|mc| $format.load::<$type, _>(mc, file.as_ref()).err())
    }};
}
pub(crate) use refused;
