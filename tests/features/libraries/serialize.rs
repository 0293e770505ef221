//! serde's `Serialize`.

use indexmap::IndexSet;
use serde::Serialize;
use tenure::{
    AtomicGc, ByIdentity, Gc, GcCell, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, GcVec, Leaf, Pack, Packed,
    Trace,
};
use tenure_tests::{Node, heap};

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap()
}

#[test]
fn a_map_is_written_in_its_order() {
    heap("verify").enter(|mc| {
        let map = tenure::GcMap::new();
        map.extend(mc, [("c", 1), ("b", 2), ("a", 3)].map(|(key, value)| (mc.alloc_str(key), mc.alloc(value))));
        map.remove("b");
        assert_eq!(json(map), r#"{"c":1,"a":3}"#);
    });
}

#[test]
fn pointers_and_containers_are_written_as_their_content() {
    heap("verify").enter(|mc| {
        let (one, vec) = (mc.alloc(1), GcVec::new());
        vec.extend(mc, [one, one]);
        assert_eq!(json((one, ByIdentity(one), Leaf(2), vec)), "[1,1,2,[1,1]]");
        assert_eq!(json((mc.alloc_str("a"), Gc::thin(mc.alloc_slice([one])))), r#"["a",[1]]"#);
        assert_eq!(json(mc.alloc_with_tail(one, [2, 3])), r#"{"head":1,"tail":[2,3]}"#);
    });
}

#[test]
fn cells_are_written_as_their_content() {
    heap("verify").enter(|mc| {
        let one = mc.alloc(1);
        assert_eq!(json((GcCell::new(one), GcRefCell::new(one), GcMutex::new(one), GcRwLock::new(one))), "[1,1,1,1]");
        assert_eq!(json((GcOnceCell::from(one), GcOnceLock::from(one), AtomicGc::from(one))), "[1,1,1]");
        let empty = (GcOnceCell::<u8>::new(), GcOnceLock::<u8>::new(), AtomicGc::<u8>::default());
        assert_eq!(json(empty), "[null,null,null]");
    });
}

#[test]
fn a_packed_value_is_written_as_its_enum() {
    #[derive(Clone, Copy, Serialize, Trace, Pack)]
    enum Value<'gc> {
        Nil,
        Float(f64),
        Cell(Gc<'gc, GcCell<Packed<Self>>>),
    }

    heap("verify").enter(|mc| {
        let cell = mc.alloc(GcCell::new(Packed::new(Value::Float(1.5))));
        assert_eq!(json([Value::Nil, Value::Cell(cell)].map(Packed::new)), r#"["Nil",{"Cell":{"Float":1.5}}]"#);
        cell.set(Value::Cell(cell).into());
        assert!(serde_json::to_string(&cell).unwrap_err().to_string().contains("cycle"));
    });
}

#[test]
fn a_mutably_borrowed_cell_is_an_error() {
    let cell = GcRefCell::new(1);
    let _guard = cell.borrow_mut();
    assert!(serde_json::to_string(&cell).unwrap_err().to_string().contains("borrowed"));
}

#[test]
fn a_cycle_is_written_by_numbering_its_objects() {
    heap("verify").enter(|mc| {
        let head = Node::list(mc, 2);
        head.left.get().unwrap().left.set(Some(head));
        let (mut numbers, mut rows) = (IndexSet::from([ByIdentity(head)]), Vec::new());
        while let Some(&node) = numbers.get_index(rows.len()) {
            rows.push((node.value, node.left.get().map(|next| numbers.insert_full(ByIdentity(next)).0)));
        }
        assert_eq!(json(rows), "[[0,1],[1,0]]");
    });
}
