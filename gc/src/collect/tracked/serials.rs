//! The ids of the objects [whose seeds may not be theirs alone](crate::space::identity#ids).
//!
//! All of them are old, so a minor collection never looks here.

use crate::{
    object::Object,
    platform::fallible::Refused,
    space::identity::{self, Id, SpareIds},
    tracing::{outlives_marking, relocate::relocated},
};
use std::{
    cell::Cell,
    collections::HashMap,
    hash::{BuildHasherDefault, Hash, Hasher},
};

/// It is filed by what does not change when the object moves, so following a move needs no memory.
#[derive(PartialEq, Eq)]
struct Key {
    hash: u64,
    object: Cell<Object>,
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// An identity hash is well distributed as it is.
#[derive(Default)]
struct Unmixed(u64);

impl Hasher for Unmixed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key writes one `u64`");
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
pub(in crate::collect) struct Serials {
    ids: HashMap<Key, Id, BuildHasherDefault<Unmixed>>,
    spare: SpareIds,
    /// Set with the first id, so that a program that asks for none does not link it.
    prune: Option<fn(&mut Self)>,
}

impl Serials {
    /// The id of an old object of this heap, which is the same at every call.
    pub(in crate::collect) fn id_of(&mut self, object: Object) -> Result<Id, Refused> {
        let key = Key { hash: identity::hash(object), object: Cell::new(object) };
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        self.ids.try_reserve(1)?;
        self.prune = Some(Self::prune);
        let id = self.spare.take();
        self.ids.insert(key, id);
        Ok(id)
    }

    pub(super) fn follow_marking(&mut self) {
        if let Some(prune) = self.prune {
            prune(self);
        }
    }

    #[expect(clippy::mutable_key_type, reason = "the cell is no part of the hash")]
    fn prune(&mut self) {
        self.ids.retain(|key, _| outlives_marking(key.object.get()));
        // Going through a table takes time for its capacity.
        let mut smaller = HashMap::default();
        if self.ids.len() < self.ids.capacity() / 8 && smaller.try_reserve(self.ids.len()).is_ok() {
            smaller.extend(self.ids.drain());
            self.ids = smaller;
        }
    }

    pub(super) fn follow_compaction(&mut self) {
        self.ids.keys().for_each(|key| key.object.update(relocated));
    }
}
