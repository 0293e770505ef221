//! The rings of churn, for managers that free cycles themselves.

use crate::workloads::churn::{Churn, RING, SLOTS};
use std::ops::Deref;

pub trait RingLink {
    type Pointer: Clone + Deref<Target = Self>;

    fn create(prev: Option<Self::Pointer>, value: u64) -> Self::Pointer;
    fn value(&self) -> u64;
    /// Lends the next link to `read`.
    fn with_next(&self, read: impl FnOnce(Option<&Self>) -> u64) -> u64;
    fn set_next(&self, next: Self::Pointer);
    fn set_prev(&self, prev: Self::Pointer);
}

fn ring<L: RingLink>(base: u64) -> L::Pointer {
    let head = L::create(None, base);
    let mut tail = head.clone();
    for i in 1..RING {
        let link = L::create(Some(tail.clone()), base + i);
        tail.set_next(link.clone());
        tail = link;
    }
    tail.set_next(head.clone());
    head.set_prev(tail);
    head
}

/// Recursive, so that the walk borrows and clones no pointer.
fn sum<L: RingLink>(link: &L, links: u64) -> u64 {
    if links == 1 {
        return link.value();
    }
    link.value() + link.with_next(|next| sum(next.expect("ring is closed"), links - 1))
}

pub struct Peer<L: RingLink> {
    table: Vec<L::Pointer>,
}

impl<L: RingLink> Default for Peer<L> {
    fn default() -> Self {
        Peer { table: Vec::new() }
    }
}

impl<L: RingLink> Churn for Peer<L> {
    fn fill_table(&mut self) {
        self.table = (0..SLOTS as u64).map(ring::<L>).collect();
    }

    fn replace_ring(&mut self, slot: usize, base: u64) -> u64 {
        let sum = sum::<L>(&self.table[slot], RING);
        self.table[slot] = ring::<L>(base);
        sum
    }
}

/// `$cell` is borrowed as a `RefCell` is.
macro_rules! objects {
    ($(#[derive(Trace $(, $also:ident)?)])? $pointer:ident, $cell:ident) => {
        pub mod churn {
            use super::*;
            use $crate::managers::like_rc::churn::{self as body, RingLink};

            pub type Peer = body::Peer<Link>;

            $(#[derive(Trace $(, $also)?)])?
            pub struct Link {
                ends: $cell<Ends>,
                value: u64,
            }

            $(#[derive(Trace $(, $also)?)])?
            struct Ends {
                next: Option<$pointer<Link>>,
                prev: Option<$pointer<Link>>,
            }

            impl RingLink for Link {
                type Pointer = $pointer<Link>;

                fn create(prev: Option<Self::Pointer>, value: u64) -> Self::Pointer {
                    $pointer::new(Link { ends: $cell::new(Ends { next: None, prev }), value })
                }

                fn value(&self) -> u64 {
                    self.value
                }

                #[inline(always)]
                fn with_next(&self, read: impl FnOnce(Option<&Self>) -> u64) -> u64 {
                    read(self.ends.borrow().next.as_deref())
                }

                #[inline(always)]
                fn set_next(&self, next: Self::Pointer) {
                    self.ends.borrow_mut().next = Some(next);
                }

                #[inline(always)]
                fn set_prev(&self, prev: Self::Pointer) {
                    self.ends.borrow_mut().prev = Some(prev);
                }
            }
        }
    };
}
pub(crate) use objects;
