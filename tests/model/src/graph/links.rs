//! Weak references and registrations, and whether what the heap shows of them is possible.
//!
//! The model does not know which objects are old or marked, so it cannot say whether a partial
//! collection noticed a death. It keeps bounds instead, and narrows them whenever the program looks.

use super::{Graph, Id};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Weak,
    Set,
    Map,
    Queue,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub key: Id,
    pub value: Option<Id>,
    /// Numbers the registrations in the order that they were made.
    pub serial: usize,
    /// The first pause that may have cleared or queued it.
    pub(super) earliest: Option<u64>,
    /// The pause by which it was queued for certain. A link that is cleared for certain is removed.
    pub(super) latest: Option<u64>,
    /// Whether a pause since it was last seen may have found its key unreachable, if only until it was revived.
    pub(super) was_unreachable: bool,
}

impl Link {
    pub fn new(key: Id, value: Option<Id>) -> Self {
        Self { key, value, ..Self::default() }
    }

    pub fn registered(key: Id, value: Option<Id>, serial: usize) -> Self {
        Self { serial, ..Self::new(key, value) }
    }
}

impl Graph {
    /// Learns that `table` shows just these `keys`, which are sorted, and has `withheld` more entries that wait to
    /// hear what finalizers revive. Its first links then match the keys one for one.
    pub fn note_keys(&mut self, table: Id, keys: &[Id], withheld: usize) {
        let links = std::mem::take(&mut self[table].links);
        let (mut present, mut cleared): (Vec<_>, _) =
            links.into_iter().partition(|link| keys.binary_search(&link.key).is_ok());
        assert!(withheld <= cleared.len(), "table {table} counts an entry that should be gone");
        // Which of them are only withheld shows later.
        let unknown = if withheld > 0 { std::mem::take(&mut cleared) } else { Vec::new() };
        for Link { key, was_unreachable, .. } in &unknown {
            assert!(was_unreachable, "table {table} hides object {key}, which was reachable at every pause");
        }
        for Link { key, earliest, .. } in cleared {
            assert!(earliest.is_some(), "table {table} lost object {key}, which was reachable at every pause");
            // Unlike a weak pointer, a map keeps a key that is revived.
            self[key].is_dead |= self[table].role == Some(Role::Map);
        }
        present.sort_unstable_by_key(|link| link.key);
        present.iter_mut().for_each(|link| (link.earliest, link.was_unreachable) = (None, false));
        let expected: Vec<_> = present.iter().map(|link| link.key).collect();
        assert_eq!(keys, expected, "table {table} has an entry that should be gone");
        self[table].links = [present, unknown].concat();
    }

    /// Learns that `queue` handed out a registration, and returns that.
    pub fn note_popped(&mut self, queue: Id, serial: usize) -> Link {
        let links = &mut self[queue].links;
        let index = links.iter().position(|link| link.serial == serial);
        let popped = links.remove(index.unwrap_or_else(|| panic!("queue {queue} has no registration {serial}")));
        let Some(earliest) = popped.earliest else {
            panic!("object {} was finalized, but was reachable at every pause", popped.key)
        };
        let is_ahead = |link: &&Link| link.latest.is_some_and(|latest| (latest, link.serial) < (earliest, serial));
        assert!(links.iter().find(is_ahead).is_none(), "queue {queue} handed out {popped:?} too soon: {links:?}");
        popped
    }

    /// Learns that `queue` has nothing to hand out.
    pub fn note_nothing_queued(&mut self, queue: Id) {
        for link in &mut self[queue].links {
            assert_eq!(link.latest, None, "object {} was not finalized", link.key);
            link.earliest = None;
        }
    }

    pub fn queue_all(&mut self, queue: Id) {
        self.clock += 1;
        for link in &mut self.nodes[queue].links {
            link.earliest.get_or_insert(self.clock);
            link.latest.get_or_insert(self.clock);
        }
    }
}
