//! The objects that have destructors. Listing them is what lets all other garbage cost nothing.
//!
//! Before a thread makes such objects, it reserves room for them both here and in the list of the
//! dead. So a collection can always hand them out.

use super::by_age::ByAge;
use crate::{
    config::tunables::{COALESCE_OBJECTS, DESTRUCTOR_LOG_LEN, PREFETCH_DISTANCE},
    memory::{Bitmap, Block, BlockKind},
    mutator::{DestructorLog, World},
    object::Object,
    platform::{
        fallible::{Refused, TryPush},
        first_panic::FirstPanic,
        malloc,
    },
};
use std::{cell::Cell, mem, ops::Range};

#[derive(Default)]
pub(in crate::collect) struct Destructors {
    objects: ByAge<Object>,
    /// The room in both lists that is promised to the threads' logs.
    reserved: usize,
    /// While the old objects are being judged, the entries that are used up. Those before it are
    /// alive, and the old ones after it are yet to be judged.
    gap: Range<usize>,
    /// How many of those there were when the marking ended. Any promoted since are alive.
    unjudged: usize,
    dead: Vec<Object>,
    /// The capacity of the list of the dead while their destructors run. It comes back before the next collection.
    lent: usize,
}

impl Destructors {
    /// Empties `log`, and reserves room for as many objects as it holds.
    pub(in crate::collect) fn renew(&mut self, log: &DestructorLog) -> Result<(), Refused> {
        self.take_from(log);
        let objects = self.objects.storage();
        objects.try_reserve(self.reserved + DESTRUCTOR_LOG_LEN)?;
        if self.dead.capacity().max(self.lent) < objects.capacity() {
            // It is empty, so a new buffer saves copying the old one.
            let mut dead = Vec::new();
            dead.try_reserve_exact(objects.capacity())?;
            self.dead = dead;
        }
        self.reserved += DESTRUCTOR_LOG_LEN;
        log.renew();
        Ok(())
    }

    #[inline(never)]
    fn take_from(&mut self, log: &DestructorLog) {
        let (reserved, objects) = log.drain();
        self.reserved -= reserved;
        self.objects.storage().extend(objects);
    }

    #[inline(never)]
    fn take_from_all(&mut self, world: &World<'_>) {
        for log in world.destructor_logs() {
            self.take_from(log);
            log.unreported_bytes.set(0);
        }
    }

    /// See [`Tracked::follow_young`](super::Tracked::follow_young).
    pub(super) fn follow_young(
        &mut self,
        world: &World<'_>,
        survivor: impl Fn(Object) -> Option<Object>,
    ) -> (usize, usize) {
        self.take_from_all(world);
        let (mut aged, mut promoted) = (0usize, 0usize);
        self.objects.follow_young(|object| {
            let Some(now) = survivor(*object) else {
                self.dead.push(*object);
                return false;
            };
            *object = now;
            let total = if Block::of(now).kind() == BlockKind::Survivor { &mut aged } else { &mut promoted };
            // SAFETY: the object is alive, and the world is stopped.
            *total = total.saturating_add(unsafe { now.owned_bytes() });
            true
        });
        (aged, promoted)
    }

    pub(super) fn promote_all(&mut self, world: &World<'_>) {
        self.take_from_all(world);
        self.objects.promote_all();
    }

    pub(super) fn follow_old(&mut self, indices: Option<&[usize]>, relocated: impl Fn(Object) -> Object) {
        match indices {
            Some(indices) => indices.iter().for_each(|&index| self.objects[index] = relocated(self.objects[index])),
            None => self.objects.iter_mut().for_each(|object| *object = relocated(*object)),
        }
    }

    pub(super) fn start_judging(&mut self) {
        (self.gap, self.unjudged) = (0..0, self.objects.old().len());
    }

    /// Finds the dead among up to `count` old objects, and says whether those were the last. Passes
    /// the others to `note_alive`, with the index that the first has until the next cycle judges it.
    pub(in crate::collect) fn judge_old(&mut self, count: usize, note_alive: impl FnOnce(usize, &[Object])) -> bool {
        let (count, Range { start: mut kept, end: first }) = (count.min(self.unjudged), self.gap.clone());
        let objects = Cell::from_mut(&mut self.objects[..first + count]).as_slice_of_cells();
        for object in objects[first..].iter().map(Cell::get) {
            if Bitmap::of_live(Block::of(object)).contains(object) {
                objects[kept].set(object);
                kept += 1;
            } else {
                self.dead.push(object);
            }
        }
        note_alive(self.gap.start, &self.objects[self.gap.start..kept]);
        (self.gap, self.unjudged) = (kept..first + count, self.unjudged - count);
        let is_done = self.unjudged == 0;
        if is_done {
            self.stop_judging();
        }
        is_done
    }

    /// Any dead that are still listed wait for the next cycle.
    #[inline(never)]
    pub(in crate::collect) fn stop_judging(&mut self) {
        self.objects.remove_old(mem::take(&mut self.gap));
        self.unjudged = 0;
    }

    /// For `verify`: the old objects that are known to be alive.
    pub(in crate::collect) fn alive(&self) -> impl Iterator<Item = Object> {
        let old = self.objects.old();
        old[..self.gap.start].iter().chain(&old[self.gap.end + self.unjudged..]).copied()
    }

    pub(in crate::collect) fn dead_count(&self) -> usize {
        self.dead.len()
    }

    pub(in crate::collect) fn take_dead(&mut self) -> Dead {
        self.lent = self.dead.capacity();
        Dead(mem::take(&mut self.dead))
    }

    /// Takes back the room of `dead`, before the next collection. With `shrinks`, gives up what is not needed.
    pub(in crate::collect) fn reuse(&mut self, Dead(mut dead): Dead, shrinks: bool) {
        dead.clear();
        self.lent = 0;
        if dead.capacity() > self.dead.capacity() {
            self.dead = dead;
        }
        let needed = self.objects.len() + self.reserved;
        if shrinks && self.objects.storage().capacity() > 4 * needed {
            self.objects.storage().try_shrink(2 * needed);
            self.dead.try_shrink(2 * needed);
        }
    }

    pub(in crate::collect) fn take_all(&mut self, world: &World<'_>) -> Dead {
        self.take_from_all(world);
        Dead(mem::take(mem::take(&mut self.objects).storage()))
    }
}

/// Unreachable objects whose destructors are yet to run.
#[must_use]
pub(crate) struct Dead(Vec<Object>);

impl Dead {
    pub(in crate::collect) fn len(&self) -> usize {
        self.0.len()
    }

    /// Runs every destructor, even if some panic.
    ///
    /// # Safety
    /// No collection has started, and no memory has been reused, since the objects were found.
    pub(crate) unsafe fn drop_all(&mut self, panic: &mut FirstPanic) {
        let mut objects = self.0.drain(..);
        let mut drop_rest = || {
            while let Some(object) = objects.next() {
                if let Some(later) = objects.as_slice().get(PREFETCH_DISTANCE) {
                    later.prefetch();
                }
                if objects.len() % COALESCE_OBJECTS == COALESCE_OBJECTS - 1 {
                    malloc::coalesce();
                }
                // SAFETY: each object was listed once and is unreachable, and its memory is untouched.
                unsafe { object.drop_in_place() };
            }
        };
        while panic.catch(&mut drop_rest).is_none() {}
    }
}
