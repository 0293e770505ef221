//! Cells and wrappers with no pointers have serde's own `Deserialize`.

use crate::formats::Format;
use serde::{Deserialize, Serialize};
use tenure::{GcCell, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, Leaf, Pack, Packed, Trace};

#[derive(Clone, Copy, Trace, Pack, Serialize, Deserialize)]
enum Number {
    Integer(i32),
    Float(f64),
}

#[derive(Serialize, Deserialize)]
struct Wrappers {
    cell: GcCell<u8>,
    ref_cell: GcRefCell<Vec<String>>,
    locks: (GcMutex<i8>, GcRwLock<bool>),
    once: ([GcOnceCell<u8>; 2], [GcOnceLock<u8>; 2]),
    leaf: Leaf<(u8, char)>,
    packed: [Packed<Number>; 2],
}

const JSON: &str = concat!(
    r#"{"cell":1,"ref_cell":["a"],"locks":[-1,true],"once":[[null,2],[3,null]],"leaf":[4,"b"],"#,
    r#""packed":[{"Integer":5},{"Float":0.5}]}"#
);

#[test]
fn each_is_read_as_its_content_with_no_heap() {
    let read: Wrappers = serde_json::from_str(JSON).unwrap();
    assert_eq!((read.cell.get(), read.once.0[0].get(), read.once.0[1].get()), (1, None, Some(&2)));
    assert_eq!(serde_json::to_string(&read).unwrap(), JSON);
    let compact: Wrappers = postcard::from_bytes(&Format::Postcard.encode(&read)).unwrap();
    assert_eq!(serde_json::to_string(&compact).unwrap(), JSON);
}

#[test]
fn an_error_of_the_content_is_passed_on() {
    let error = serde_json::from_str::<GcCell<u8>>("256").unwrap_err();
    assert!(error.to_string().contains("expected u8"), "{error}");
}
