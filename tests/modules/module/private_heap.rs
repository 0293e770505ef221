//! A library that shows nothing of its heap.

use crate::{Slot, verified_heap};
use std::ptr;
use tenure::{GcCell, GcRefCell, Handle, Heap};

pub trait PrivateHeap {
    /// Adds a cell in a box of its own, and returns its address.
    fn add_cell(&self) -> usize;
    /// Enters the heap and runs `inside`. Then gives every cell a new object, collects, and checks the cells.
    fn refill(&self, value: u64, inside: &dyn Fn());
}

struct Library {
    #[expect(clippy::vec_box, reason = "small allocations of two libraries end up on one card")]
    cells: Handle<GcRefCell<Vec<Box<Slot<'static>>>>>,
    heap: Heap,
}

pub(crate) fn new() -> Box<dyn PrivateHeap> {
    let heap = verified_heap();
    let cells = heap.enter(|mc| {
        let cells = mc.handle(mc.alloc(GcRefCell::new(Vec::<Box<Slot>>::new())));
        mc.collect();
        cells
    });
    Box::new(Library { cells, heap })
}

impl PrivateHeap for Library {
    fn add_cell(&self) -> usize {
        self.heap.enter(|mc| {
            let cell = Box::new(GcCell::new(mc.alloc(0)));
            let address = ptr::from_ref(&*cell).addr();
            self.cells.get(mc).borrow_mut().push(cell);
            address
        })
    }

    fn refill(&self, value: u64, inside: &dyn Fn()) {
        self.heap.enter(|mc| {
            inside();
            self.cells.get(mc).borrow().iter().for_each(|cell| cell.set(mc.alloc(value)));
            mc.collect_minor();
            assert!(self.cells.get(mc).borrow().iter().all(|cell| *cell.get() == value));
        });
    }
}
