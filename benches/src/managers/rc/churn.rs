//! The rings of churn.

use crate::workloads::churn::{Churn, RING, SLOTS};
use std::cell::Cell;
use std::rc::{Rc, Weak};

struct Link {
    next: Cell<Option<Rc<Link>>>,
    prev: Cell<Weak<Link>>,
    value: u64,
}

impl Link {
    fn new(prev: Weak<Link>, value: u64) -> Rc<Link> {
        Rc::new(Link { next: Cell::new(None), prev: Cell::new(prev), value })
    }

    fn ring(base: u64) -> Rc<Link> {
        let head = Link::new(Weak::new(), base);
        let mut tail = head.clone();
        for i in 1..RING {
            let link = Link::new(Rc::downgrade(&tail), base + i);
            tail.next.set(Some(link.clone()));
            tail = link;
        }
        tail.next.set(Some(head.clone()));
        head.prev.set(Rc::downgrade(&tail));
        head
    }
}

#[derive(Default)]
pub struct Peer {
    table: Vec<Rc<Link>>,
}

impl Churn for Peer {
    fn fill_table(&mut self) {
        self.table = (0..SLOTS as u64).map(Link::ring).collect();
    }

    fn replace_ring(&mut self, slot: usize, base: u64) -> u64 {
        let (mut link, mut sum) = (self.table[slot].clone(), 0);
        for _ in 0..RING {
            sum += link.value;
            link = link.next.take().expect("ring is closed");
        }
        self.table[slot] = Link::ring(base);
        sum
    }
}
