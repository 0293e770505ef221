//! Types that hold no `Gc`.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, BinaryHeap, HashSet};
use std::error::Error;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, RwLock, atomic, mpsc};
use std::{ffi, fs, io, net, num, ops, path, time};
use tenure::{Heap, PointerMap, Rootable, Trace, TypeInfo};

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
struct Untraceable(u8);

#[track_caller]
fn assert_leaf<T: Trace + Rootable>() {
    assert_eq!(TypeInfo::of::<T>().pointers(), PointerMap::NONE);
}

#[test]
fn plain_values_are_never_scanned() {
    assert_leaf::<(u128, i8, f64, char, bool, num::NonZeroU8, atomic::AtomicUsize)>();
    assert_leaf::<(String, ffi::CString, ffi::OsString, path::PathBuf, Cow<'static, str>, &'static str)>();
    assert_leaf::<(time::Duration, time::Instant, net::SocketAddr, io::Error, io::BufReader<fs::File>)>();
    assert_leaf::<(ops::Range<u8>, ops::RangeInclusive<u8>, ops::RangeFull)>();
    assert_leaf::<(fn(), fn(u8, Untraceable) -> u8, unsafe extern "C" fn(*mut u8))>();
}

#[test]
fn static_content_needs_no_trace() {
    assert_leaf::<(Rc<Untraceable>, Arc<[Untraceable]>, std::rc::Weak<dyn Fn()>)>();
    assert_leaf::<(Cell<Untraceable>, RefCell<Untraceable>, OnceCell<Untraceable>)>();
    assert_leaf::<(Mutex<Untraceable>, RwLock<Untraceable>, OnceLock<Untraceable>)>();
    assert_leaf::<(mpsc::Sender<Untraceable>, mpsc::Receiver<Untraceable>)>();
    assert_leaf::<(HashSet<Untraceable>, BTreeSet<Untraceable>, BinaryHeap<Untraceable>)>();
    assert_leaf::<hashbrown::HashSet<Untraceable, std::hash::RandomState>>();
}

#[test]
fn leaves_work_after_they_move() {
    #[derive(Trace)]
    struct Host {
        shared: Rc<RefCell<Untraceable>>,
        lock: Mutex<Untraceable>,
        any: Box<dyn Any>,
        error: Box<dyn Error + Send + Sync>,
    }

    let shared = Rc::new(RefCell::new(Untraceable(1)));
    Heap::new().enter(|mc| {
        let host = mc.root(mc.alloc(Host {
            shared: shared.clone(),
            lock: Mutex::new(Untraceable(2)),
            any: Box::new(Untraceable(3)),
            error: "four".into(),
        }));
        mc.collect_minor();
        let moved = host.get(mc);
        assert!(Rc::ptr_eq(&moved.shared, &shared));
        assert_eq!(*moved.lock.lock().unwrap(), Untraceable(2));
        assert_eq!(moved.any.downcast_ref(), Some(&Untraceable(3)));
        assert_eq!(moved.error.to_string(), "four");
        drop(host);
        mc.collect();
        assert_eq!(Rc::strong_count(&shared), 1);
    });
}

#[test]
fn a_leaf_key_is_looked_up_by_its_value() {
    let entries = || (0..100).map(|number| (tenure::Leaf(Untraceable(number)), number));
    let hashed: indexmap::IndexMap<_, _> = entries().collect();
    let ordered: std::collections::BTreeMap<_, _> = entries().collect();
    assert_eq!((hashed.get(&Untraceable(7)), ordered.get(&Untraceable(7))), (Some(&7), Some(&7)));
}

/// A `Leaf<K>` borrows as two types, so these calls have to say which. The changelog lists them.
#[test]
fn a_lookup_can_name_the_type_of_its_key() {
    use std::borrow::Borrow;
    use tenure::Leaf;

    let map = std::collections::BTreeMap::from([(Leaf(7u32), "seven")]);
    assert_eq!(map.get(&Leaf::from(7)), Some(&"seven"));
    assert_eq!(map.range::<Leaf<u32>, _>(..).count(), 1);
    assert_eq!([Leaf(7), Leaf(8)].iter().filter(|key| map.contains_key(*key)).count(), 1);
    Heap::new().enter(|mc| assert_eq!(map.get(&*mc.alloc(Leaf(7))), Some(&"seven")));

    let cell = Leaf(RefCell::new(7));
    assert_eq!(*cell.0.borrow(), 7);
    let same: &Leaf<RefCell<u8>> = cell.borrow();
    assert!(std::ptr::eq(same, &cell));
}
