//! GCBench's mutable trees. The array is a plain `Vec` outside any collected heap.

use crate::workloads::gcbench::{self, GcBench, Order};
use std::hint::black_box;
use std::ops::Deref;

/// What depends on how a node holds its children.
pub trait MutableNode {
    type Pointer: Deref<Target = Self>;

    fn create(left: Option<Self::Pointer>, right: Option<Self::Pointer>) -> Self::Pointer;
    /// Builds a tree in [`Order::TopDown`].
    fn top_down(depth: u32) -> Self::Pointer;
    fn count(&self) -> u64;
}

fn bottom_up<N: MutableNode>(depth: u32) -> N::Pointer {
    if depth == 0 {
        return N::create(None, None);
    }
    N::create(Some(bottom_up::<N>(depth - 1)), Some(bottom_up::<N>(depth - 1)))
}

pub struct Peer<N: MutableNode> {
    data: Option<(N::Pointer, Vec<f64>)>,
}

impl<N: MutableNode> Default for Peer<N> {
    fn default() -> Self {
        Peer { data: None }
    }
}

impl<N: MutableNode> GcBench for Peer<N> {
    fn construct(&mut self, order: Order, depth: u32, count: bool) -> u64 {
        let tree = black_box(match order {
            Order::TopDown => N::top_down(depth),
            Order::BottomUp => bottom_up::<N>(depth),
        });
        if count { tree.count() } else { 0 }
    }

    fn keep_data(&mut self, depth: u32) {
        self.data = Some((N::top_down(depth), gcbench::new_array()));
    }

    fn release_data(&mut self) -> (u64, f64) {
        let (tree, array) = self.data.take().expect("data was kept");
        (tree.count(), array[1000])
    }
}

/// `$cell` is borrowed as a `RefCell` is.
macro_rules! objects {
    ($(#[derive(Trace $(, $also:ident)?)])? $pointer:ident, $cell:ident) => {
        pub mod gcbench {
            use super::*;
            use $crate::managers::like_rc::gcbench::{self as body, MutableNode};

            pub type Peer = body::Peer<Node>;

            /// Both children share one cell, so that a node pays for one borrow flag.
            $(#[derive(Trace $(, $also)?)])?
            pub struct Node {
                children: $cell<[Option<$pointer<Node>>; 2]>,
                _i: i32,
                _j: i32,
            }

            impl Node {
                fn populate(&self, depth: u32) {
                    if depth > 0 {
                        let children = [Some(Node::create(None, None)), Some(Node::create(None, None))];
                        *self.children.borrow_mut() = children;
                        for child in self.children.borrow().iter().flatten() {
                            child.populate(depth - 1);
                        }
                    }
                }
            }

            impl MutableNode for Node {
                type Pointer = $pointer<Node>;

                fn create(left: Option<Self::Pointer>, right: Option<Self::Pointer>) -> Self::Pointer {
                    $pointer::new(Node { children: $cell::new([left, right]), _i: 0, _j: 0 })
                }

                fn top_down(depth: u32) -> Self::Pointer {
                    let root = Node::create(None, None);
                    root.populate(depth);
                    root
                }

                fn count(&self) -> u64 {
                    1 + self.children.borrow().iter().flatten().map(|child| child.count()).sum::<u64>()
                }
            }
        }
    };
}
pub(crate) use objects;
