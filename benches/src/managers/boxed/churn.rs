//! The rings of churn.

use crate::workloads::churn::{Churn, RING, SLOTS};
use std::ptr::null_mut;

struct Link {
    next: *mut Link,
    prev: *mut Link,
    value: u64,
}

/// Sole owner of a closed ring of `RING` links from `Box::into_raw`.
struct Ring(*mut Link);

impl Ring {
    fn new(base: u64) -> Ring {
        let new = |prev, value| Box::into_raw(Box::new(Link { next: null_mut(), prev, value }));
        let head = new(null_mut(), base);
        let mut tail = head;
        // SAFETY: every pointer written through was just allocated and is not shared.
        unsafe {
            for i in 1..RING {
                let link = new(tail, base + i);
                (*tail).next = link;
                tail = link;
            }
            (*tail).next = head;
            (*head).prev = tail;
        }
        Ring(head)
    }

    fn sum(&self) -> u64 {
        let (mut link, mut sum) = (self.0, 0);
        for _ in 0..RING {
            // SAFETY: the ring is closed and `self` keeps its links alive.
            let current = unsafe { &*link };
            sum += current.value;
            link = current.next;
        }
        sum
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        let mut link = self.0;
        for _ in 0..RING {
            // SAFETY: each of the `RING` links is visited, and so freed, exactly once.
            link = unsafe { Box::from_raw(link) }.next;
        }
    }
}

#[derive(Default)]
pub struct Peer {
    table: Vec<Ring>,
}

impl Churn for Peer {
    fn fill_table(&mut self) {
        self.table = (0..SLOTS as u64).map(Ring::new).collect();
    }

    fn replace_ring(&mut self, slot: usize, base: u64) -> u64 {
        let sum = self.table[slot].sum();
        self.table[slot] = Ring::new(base);
        sum
    }
}
