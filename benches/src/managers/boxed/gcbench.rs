//! GCBench's mutable trees. A `Box` is unique, so a node needs no cell.

use crate::managers::like_rc::gcbench::{self as body, MutableNode};

pub type Peer = body::Peer<Node>;

pub struct Node {
    left: Option<Box<Node>>,
    right: Option<Box<Node>>,
    _i: i32,
    _j: i32,
}

impl Node {
    fn populate(&mut self, depth: u32) {
        if depth > 0 {
            let left = self.left.insert(Node::create(None, None));
            let right = self.right.insert(Node::create(None, None));
            left.populate(depth - 1);
            right.populate(depth - 1);
        }
    }
}

impl MutableNode for Node {
    type Pointer = Box<Node>;

    fn create(left: Option<Box<Node>>, right: Option<Box<Node>>) -> Box<Node> {
        Box::new(Node { left, right, _i: 0, _j: 0 })
    }

    fn top_down(depth: u32) -> Box<Node> {
        let mut root = Node::create(None, None);
        root.populate(depth);
        root
    }

    fn count(&self) -> u64 {
        match (&self.left, &self.right) {
            (Some(left), Some(right)) => 1 + left.count() + right.count(),
            _ => 1,
        }
    }
}
