//! A spreadsheet library. Each sheet has a private heap, and its API shows no lifetime and no mutator.

use std::{cell::RefCell, rc::Rc};
use tenure::{Gc, GcCell, GcRefCell, Handle, Heap, Trace, WrongHeap};

// ANCHOR: types
#[derive(Default)]
pub struct Sheet {
    heap: Heap,
}

/// It can be cloned, compared, and used as a key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cell(Handle<Node<'static>>);

/// A sum and its terms point to each other.
#[derive(Default, Trace)]
struct Node<'gc> {
    value: GcCell<i64>,
    terms: Vec<Gc<'gc, Node<'gc>>>,
    sums: GcRefCell<Vec<Gc<'gc, Node<'gc>>>>,
    #[trace(skip)]
    observers: RefCell<Vec<Observer>>,
}

type Observer = Rc<dyn Fn(&Sheet, i64)>;
// ANCHOR_END: types

/// A method that takes a cell fails if that is another sheet's.
impl Sheet {
    // ANCHOR: methods
    /// A new cell, which starts at zero.
    pub fn input(&self) -> Cell {
        self.heap.enter(|mc| Cell(mc.handle(mc.alloc(Node::default()))))
    }

    pub fn get(&self, cell: &Cell) -> Result<i64, WrongHeap> {
        self.heap.enter(|mc| Ok(cell.0.try_get(mc)?.value.get()))
    }
    // ANCHOR_END: methods

    /// A new cell that follows the sum of `terms`.
    pub fn sum<'a>(&self, terms: impl IntoIterator<Item = &'a Cell>) -> Result<Cell, WrongHeap> {
        self.heap.enter(|mc| {
            let terms = terms.into_iter().map(|term| term.0.try_get(mc)).collect::<Result<_, _>>()?;
            let sum = mc.alloc(Node { terms, ..Node::default() });
            sum.value.set(sum.total());
            sum.terms.iter().for_each(|term| term.sums.borrow_mut().push(sum));
            Ok(Cell(mc.handle(sum)))
        })
    }

    /// Calls `observer` with each new value of the cell. It may use this sheet, or another one.
    pub fn observe(&self, cell: &Cell, observer: impl Fn(&Self, i64) + 'static) -> Result<(), WrongHeap> {
        self.heap.enter(|mc| {
            cell.0.try_get(mc)?.observers.borrow_mut().push(Rc::new(observer));
            Ok(())
        })
    }

    // ANCHOR: set
    pub fn set(&self, cell: &Cell, value: i64) -> Result<(), WrongHeap> {
        self.heap.enter(|mc| {
            let mut changes = vec![(cell.0.try_get(mc)?, Some(value))];
            while let Some((node, value)) = changes.pop() {
                let value = value.unwrap_or_else(|| node.total());
                if node.value.replace(value) != value {
                    changes.extend(node.sums.borrow().iter().map(|&sum| (sum, None)));
                    // A copy, so that no borrow is open while an observer runs.
                    let observers = node.observers.borrow().clone();
                    observers.iter().for_each(|observer| observer(self, value));
                }
            }
            Ok(())
        })
    }
    // ANCHOR_END: set

    /// The bytes that the sheet has in use.
    pub fn size(&self) -> usize {
        self.heap.stats().used_bytes
    }
}

impl Node<'_> {
    fn total(&self) -> i64 {
        self.terms.iter().map(|term| term.value.get()).sum()
    }
}
