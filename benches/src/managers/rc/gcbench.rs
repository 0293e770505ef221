//! GCBench's mutable trees. A `Cell` has no borrow flag, and cannot lend its child.

use crate::managers::like_rc::gcbench::{self as body, MutableNode};
use std::cell::Cell;
use std::rc::Rc;

pub type Peer = body::Peer<Node>;

pub struct Node {
    left: Cell<Option<Rc<Node>>>,
    right: Cell<Option<Rc<Node>>>,
    _i: i32,
    _j: i32,
}

impl Node {
    fn populate(&self, depth: u32) {
        if depth > 0 {
            let (left, right) = (Node::create(None, None), Node::create(None, None));
            self.left.set(Some(left.clone()));
            self.right.set(Some(right.clone()));
            left.populate(depth - 1);
            right.populate(depth - 1);
        }
    }
}

impl MutableNode for Node {
    type Pointer = Rc<Node>;

    fn create(left: Option<Rc<Node>>, right: Option<Rc<Node>>) -> Rc<Node> {
        Rc::new(Node { left: Cell::new(left), right: Cell::new(right), _i: 0, _j: 0 })
    }

    fn top_down(depth: u32) -> Rc<Node> {
        let root = Node::create(None, None);
        root.populate(depth);
        root
    }

    fn count(&self) -> u64 {
        let below = |cell: &Cell<Option<Rc<Node>>>| {
            let child = cell.take();
            let count = child.as_ref().map_or(0, |child| child.count());
            cell.set(child);
            count
        };
        1 + below(&self.left) + below(&self.right)
    }
}
