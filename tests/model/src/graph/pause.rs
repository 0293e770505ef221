//! What a collection may do to the graph, and what it must.

use super::{Graph, Id, Link, Node, Role};
use std::mem;

/// What the pauses since the last change to the graph are sure to have done.
#[derive(Clone, Copy, PartialEq)]
pub enum Thoroughness {
    /// Nothing.
    Partial,
    /// They found all that is dead. A first one that was not exact may have queued only some objects.
    Eventual,
    /// One exact collection of the whole heap.
    Full,
}

impl Graph {
    /// Accounts for one or more pauses, whose destructors have been noted.
    pub fn note_pause(&mut self, roots: &[Id], thoroughness: Thoroughness) {
        self.clock += 1;
        // A queue keeps a registered object in any case, but only a queued one counts as reachable.
        let kept = self.reach(roots, |_| true);
        let reachable = self.reach(roots, |link| link.latest.is_some());
        if thoroughness == Thoroughness::Full {
            let maybe_reachable = self.reach(roots, |link| link.earliest.is_some());
            self.settle_links(&reachable, &maybe_reachable);
        }
        self.doubt_links(&reachable, &kept);
        if thoroughness != Thoroughness::Partial {
            self.bury_all_but(&kept);
        }
    }

    /// Which nodes the roots lead to, through those registrations that `holds_object`.
    fn reach(&self, roots: &[Id], holds_object: impl Fn(&Link) -> bool) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.nodes.len()], roots.to_vec());
        let mut ephemerons: Vec<&Link> = Vec::new();
        while !pending.is_empty() {
            while let Some(id) = pending.pop() {
                if mem::replace(&mut reached[id], true) {
                    continue;
                }
                let node = &self[id];
                assert!(!node.is_dead, "object {id} was freed while it was reachable");
                pending.extend(node.targets());
                match node.role {
                    Some(Role::Map) => ephemerons.extend(&node.links),
                    Some(Role::Queue) => {
                        pending.extend(node.links.iter().filter_map(|link| link.value));
                        pending.extend(node.links.iter().filter(|link| holds_object(link)).map(|link| link.key));
                    }
                    Some(Role::Weak | Role::Set) | None => {}
                }
            }
            pending.extend(ephemerons.extract_if(.., |link| reached[link.key]).filter_map(|link| link.value));
        }
        reached
    }

    /// Clears and queues what an exact collection has to. It makes no promise for a table that is only revived.
    fn settle_links(&mut self, reachable: &[bool], maybe_reachable: &[bool]) {
        for &table in self.tables.iter().filter(|&&table| reachable[table]) {
            let Node { role, links, .. } = &mut self.nodes[table];
            match role {
                Some(Role::Weak | Role::Set) => links.retain(|link| maybe_reachable[link.key]),
                Some(Role::Queue) => {
                    for link in links.iter_mut().filter(|link| !maybe_reachable[link.key]) {
                        link.latest.get_or_insert(self.clock);
                    }
                }
                Some(Role::Map) | None => {}
            }
        }
    }

    /// Notes the links that any collection may clear or queue.
    fn doubt_links(&mut self, reachable: &[bool], kept: &[bool]) {
        for &table in &self.tables {
            let Node { role, links, .. } = &mut self.nodes[table];
            let is_safe = if *role == Some(Role::Map) { kept } else { reachable };
            links.iter_mut().for_each(|link| link.was_unreachable |= !reachable[link.key]);
            for link in links.iter_mut().filter(|link| !is_safe[link.key]) {
                link.earliest.get_or_insert(self.clock);
            }
        }
    }

    fn bury_all_but(&mut self, kept: &[bool]) {
        for (id, node) in self.nodes.iter_mut().enumerate() {
            node.links.retain(|link| kept[link.key]);
            if !kept[id] {
                assert_eq!(node.trackers, 0, "object {id} is unreachable, but was not dropped");
                node.is_dead = true;
            }
        }
        self.tables.retain(|&table| kept[table]);
    }
}
