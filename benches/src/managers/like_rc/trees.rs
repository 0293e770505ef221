//! The immutable trees of binary-trees, pause and shared-trees.

use crate::workloads::binary_trees::BinaryTrees;
use crate::workloads::shared_trees::SharedTrees;
use std::hint::black_box;
use std::ops::Deref;

pub trait TreeNode {
    type Pointer: Deref<Target = Self>;

    fn create(left: Option<Self::Pointer>, right: Option<Self::Pointer>) -> Self::Pointer;
    fn children(&self) -> [&Option<Self::Pointer>; 2];
}

fn build<N: TreeNode>(depth: u32) -> N::Pointer {
    if depth == 0 {
        return N::create(None, None);
    }
    N::create(Some(build::<N>(depth - 1)), Some(build::<N>(depth - 1)))
}

fn count<N: TreeNode>(node: &N) -> u64 {
    match node.children() {
        [Some(left), Some(right)] => 1 + count::<N>(left) + count::<N>(right),
        _ => 1,
    }
}

fn temporary_tree<N: TreeNode>(depth: u32) -> u64 {
    let tree = black_box(build::<N>(depth));
    count::<N>(&tree)
}

pub struct Peer<N: TreeNode> {
    tree: Option<N::Pointer>,
}

impl<N: TreeNode> Default for Peer<N> {
    fn default() -> Self {
        Peer { tree: None }
    }
}

impl<N: TreeNode> BinaryTrees for Peer<N> {
    fn temporary_tree(&mut self, depth: u32) -> u64 {
        temporary_tree::<N>(depth)
    }

    fn keep_tree(&mut self, depth: u32) {
        self.tree = Some(build::<N>(depth));
    }

    fn count_kept_tree(&self) -> u64 {
        count::<N>(self.tree.as_ref().expect("tree was kept"))
    }
}

impl<N: TreeNode<Pointer: Send + Sync + 'static>> SharedTrees for Peer<N> {
    type Tree = N::Pointer;

    fn temporary_trees(&self, depth: u32, trees: u64) -> u64 {
        (0..trees).map(|_| temporary_tree::<N>(depth)).sum()
    }

    fn lasting_tree(&self, depth: u32) -> N::Pointer {
        build::<N>(depth)
    }

    fn count(&self, tree: &N::Pointer) -> u64 {
        count::<N>(tree)
    }
}

macro_rules! objects {
    ($(#[derive(Trace $(, $also:ident)?)])? $pointer:ident) => {
        pub mod trees {
            use super::*;
            use $crate::managers::like_rc::trees::{self as body, TreeNode};

            pub type Peer = body::Peer<Node>;

            $(#[derive(Trace $(, $also)?)])?
            pub struct Node {
                left: Option<$pointer<Node>>,
                right: Option<$pointer<Node>>,
            }

            impl TreeNode for Node {
                type Pointer = $pointer<Node>;

                #[inline(always)]
                fn create(left: Option<Self::Pointer>, right: Option<Self::Pointer>) -> Self::Pointer {
                    $pointer::new(Node { left, right })
                }

                fn children(&self) -> [&Option<Self::Pointer>; 2] {
                    [&self.left, &self.right]
                }
            }
        }
    };
}
pub(crate) use objects;
