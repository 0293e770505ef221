//! The splay tree.

use crate::workloads::splay::{self, Links, Splay};
use std::cell::{Cell, RefCell};
use std::mem;

/// A pointer to a node.
pub trait SplayNode: Sized {
    fn create(key: u64, text: &str) -> Self;
    fn key(&self) -> u64;
    fn replace_child(&self, side: usize, child: Option<Self>) -> Option<Self>;
    /// The digest of the payload's first leaf.
    fn digest(&self) -> u64;
}

pub struct Peer<N> {
    root: Option<N>,
}

impl<N> Default for Peer<N> {
    fn default() -> Self {
        Peer { root: None }
    }
}

struct Direct;

impl<N: SplayNode> Links<N> for Direct {
    fn key(&self, node: &N) -> u64 {
        node.key()
    }

    fn replace(&mut self, node: &N, side: usize, child: Option<N>) -> Option<N> {
        node.replace_child(side, child)
    }
}

impl<N: SplayNode> Splay for Peer<N> {
    fn insert(&mut self, key: u64, text: &str) {
        let node = N::create(key, text);
        splay::insert(&mut Direct, self.root.take(), &node);
        self.root = Some(node);
    }

    fn remove_neighbour(&mut self) -> u64 {
        splay::remove_neighbour(&mut Direct, self.root.as_ref().expect("a node was inserted")).digest()
    }
}

/// The cell or cells that hold a node's two children.
pub trait Children<P>: Default {
    fn replace_side(&self, side: usize, child: Option<P>) -> Option<P>;
}

impl<P> Children<P> for [Cell<Option<P>>; 2] {
    #[inline(always)]
    fn replace_side(&self, side: usize, child: Option<P>) -> Option<P> {
        self[side].replace(child)
    }
}

impl<P> Children<P> for RefCell<[Option<P>; 2]> {
    #[inline(always)]
    fn replace_side(&self, side: usize, child: Option<P>) -> Option<P> {
        mem::replace(&mut self.borrow_mut()[side], child)
    }
}

/// `$children` implements [`Children`], and may name `Node`. A leaf owns its text as a `Box<str>`.
macro_rules! objects {
    ($(#[derive(Trace $(, $also:ident)?)])? $pointer:ident, $children:ty) => {
        pub mod splay {
            use super::*;
            use $crate::managers::like_rc::splay::{self as body, Children, SplayNode};
            use $crate::workloads::splay::{NUMBERS, Numbers, PAYLOAD_DEPTH, digest};

            pub type Peer = body::Peer<$pointer<Node>>;

            $(#[derive(Trace $(, $also)?)])?
            pub struct Node {
                key: u64,
                children: $children,
                payload: $pointer<Payload>,
            }

            $(#[derive(Trace $(, $also)?)])?
            enum Payload {
                Branch([$pointer<Payload>; 2]),
                Leaf(Numbers, Box<str>),
            }

            impl Payload {
                fn build(depth: u32, text: &str) -> $pointer<Payload> {
                    if depth == 0 {
                        return $pointer::new(Payload::Leaf(NUMBERS, text.into()));
                    }
                    $pointer::new(Payload::Branch([Payload::build(depth - 1, text), Payload::build(depth - 1, text)]))
                }

                fn digest(&self) -> u64 {
                    match self {
                        Payload::Branch([first, _]) => first.digest(),
                        Payload::Leaf(numbers, text) => digest(numbers, text),
                    }
                }
            }

            impl SplayNode for $pointer<Node> {
                fn create(key: u64, text: &str) -> Self {
                    let (children, payload) = (Default::default(), Payload::build(PAYLOAD_DEPTH, text));
                    $pointer::new(Node { key, children, payload })
                }

                fn key(&self) -> u64 {
                    self.key
                }

                fn replace_child(&self, side: usize, child: Option<Self>) -> Option<Self> {
                    self.children.replace_side(side, child)
                }

                fn digest(&self) -> u64 {
                    self.payload.digest()
                }
            }
        }
    };
}
pub(crate) use objects;
