//! Finding the table that minor collections spend their time on.

use std::collections::HashMap;
use tenure::{Gc, GcCell, GcRefCell, Trace, profile::Rescans};
use tenure_tests::exact_heap;

#[derive(Trace, Default)]
struct Globals<'gc>(GcRefCell<HashMap<u32, Gc<'gc, u8>>>);

#[test]
fn objects_are_named_by_type_and_roots_by_line() {
    for options in ["workers=1", "workers=3, force-parallel"] {
        exact_heap(options).enter(|mc| {
            let globals = mc.root(mc.alloc(Globals::default()));
            globals.get(mc).0.borrow_mut().extend((0..20_000).map(|key| (key, mc.alloc(0))));
            let (mut stack, line) = (mc.root(vec![mc.alloc(0u8); 5000]), line!());
            let array = mc.root(mc.alloc_slice(vec![GcCell::new(None::<Gc<u8>>); 10_000]));
            mc.collect();
            for _ in 0..3 {
                globals.get(mc).0.borrow_mut().insert(0, mc.alloc(1));
                stack.get_mut(mc).pop();
                array.get(mc)[5000].set(None);
                mc.collect_minor();
            }

            let rescans = Rescans::capture(mc);
            let [table, root, cards] = rescans.rows() else { panic!("{rescans}") };
            assert_eq!((table.scans, table.root, table.bytes), (3, None, 3 * table.largest_bytes as u64));
            assert!(table.largest_bytes > 20_000 * size_of::<usize>());
            assert_eq!((root.scans, root.root.map(|place| place.line())), (4, Some(line)));
            assert_eq!((cards.scans, cards.bytes), (3, 3 * 256));

            let text = format!("{rescans:.2}");
            let names = Vec::from_iter(text.lines().map(|row| &row[36..]));
            let root = format!("Vec<Gc<u8>> in the root at {}:{line}", file!());
            assert_eq!(names, ["rescanned", "Globals", &root, "(others)", "(total)"]);
        });
    }
}
