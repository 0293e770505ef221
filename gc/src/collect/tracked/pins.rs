//! The objects that `Pinned` guards hold in place. Each is a root too.

use super::by_age::ByAge;
use crate::{
    memory::{Block, BlockKind},
    object::{Flags, Object},
};
use std::sync::Arc;

/// The guard has the other count, so it can be dropped on any thread without a lock.
type Pin = (Object, Arc<()>);

#[derive(Default)]
pub(in crate::collect) struct Pins {
    /// A pin counts as young until its first collection, after which its object is old.
    pub(super) objects: ByAge<Pin>,
}

fn is_held((_, token): &mut Pin) -> bool {
    Arc::get_mut(token).is_none()
}

impl Pins {
    /// Holds `object` until the token is dropped.
    pub(in crate::collect) fn add(&mut self, object: Object) -> Arc<()> {
        // Pruning before the list grows keeps it near the number of guards, at a constant cost per pin.
        if self.objects.len() == self.objects.storage().capacity() {
            self.objects.retain(is_held);
            let len = self.objects.len();
            self.objects.storage().reserve(len);
        }
        let token = Arc::new(());
        self.objects.storage().push((object, Arc::clone(&token)));
        token
    }

    /// For a marking that starts with no minor collection before it.
    pub(in crate::collect) fn promote_all(&mut self) {
        self.objects.promote_all();
    }

    /// Keeps a minor collection from moving the pinned objects.
    pub(in crate::collect) fn flag_young(&mut self) {
        let would_move = |object: &Object| matches!(Block::of(*object).kind(), BlockKind::Eden | BlockKind::Aged);
        self.held_young().filter(would_move).for_each(|object| object.add_flags(Flags::KEPT));
    }

    /// Forgets the young pins whose guards are gone, and returns the objects of the others.
    pub(in crate::collect) fn held_young(&mut self) -> impl Iterator<Item = Object> {
        self.objects.retain_young(is_held);
        self.young()
    }

    /// The objects that a minor collection must visit.
    pub(in crate::collect) fn young(&self) -> impl Iterator<Item = Object> {
        self.objects.young().iter().map(|&(object, _)| object)
    }

    /// The pinned objects, after a minor collection.
    pub(in crate::collect) fn old(&mut self) -> impl Iterator<Item = Object> {
        self.objects.retain(is_held);
        self.objects.old().iter().map(|&(object, _)| object)
    }

    /// The objects, of any age, whose guards exist.
    #[cfg(feature = "profile")]
    pub(in crate::collect) fn held(&self) -> impl Iterator<Item = Object> {
        self.objects.iter().filter(|(_, token)| Arc::strong_count(token) > 1).map(|&(object, _)| object)
    }

    /// Keeps a compaction from moving the pinned objects.
    pub(in crate::collect) fn flag_old(&mut self) {
        self.old().for_each(|object| object.add_flags(Flags::KEPT));
    }

    pub(in crate::collect) fn unflag_old(&self) {
        self.objects.old().iter().for_each(|(object, _)| object.remove_flags(Flags::KEPT));
    }
}
