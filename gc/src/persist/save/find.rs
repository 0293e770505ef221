//! The first pass of a save, which numbers the objects.

use super::ids::Ids;
use crate::{
    object::Gc,
    persist::{
        Persist,
        codec::{Codec, Own},
        codecs::{Pointer, Raw},
        error::Place,
        progress::{Progress, Stopped},
    },
    platform::{Address, hash::AddressMap},
};
use std::collections::VecDeque;

pub struct Finder<'gc> {
    pub(in crate::persist) progress: Progress,
    pub(super) ids: Ids,
    queue: VecDeque<Search<'gc>>,
    /// The values of weak maps, under keys that have not been found yet.
    ephemerons: AddressMap<Address, Vec<Search<'gc>>>,
}

/// An object to look into.
struct Search<'gc> {
    place: Option<Place>,
    raw: Raw,
    find: unsafe fn(Raw, &mut Finder<'gc>) -> Result<(), Stopped>,
}

impl<'gc> Search<'gc> {
    fn new<P: Pointer<'gc>>(pointer: P, place: Option<Place>) -> Self {
        // SAFETY: it is only called with the `raw` beside it.
        Self { place, raw: pointer.raw(), find: |raw, finder| unsafe { P::from_raw(raw) }.find_in_target(finder) }
    }
}

impl<'gc> Finder<'gc> {
    pub(super) fn new() -> Self {
        let (ids, queue, ephemerons) = Default::default();
        Self { progress: Progress::new(), ids, queue, ephemerons }
    }

    pub(super) fn find_all<T: Persist<'gc>>(&mut self, root: &T) -> Result<(), Stopped> {
        self.progress.start_object(0, None);
        self.find_in(root)?;
        while let Some(Search { place, raw, find }) = self.queue.pop_front() {
            self.progress.place.set(place);
            // SAFETY: `Search::new` paired the two.
            unsafe { find(raw, self) }?;
        }
        self.progress.place.set(None);
        Ok(())
    }

    #[inline]
    pub(in crate::persist) fn find_in<T: Persist<'gc>>(&mut self, value: &T) -> Result<(), Stopped> {
        Own::<T>::find(value, self)
    }

    pub(in crate::persist) fn id_of<P: Pointer<'gc>>(&self, pointer: P) -> Option<u32> {
        self.ids.get(pointer.address())
    }

    pub(in crate::persist) fn add_object<P: Pointer<'gc>>(&mut self, pointer: P) -> Result<(), Stopped> {
        let object = self.progress.require_id(self.ids.len() as u64 + 1)?;
        if !self.ids.insert(pointer.address(), object) {
            return Ok(());
        }
        let place = Place { object, type_name: Some(P::target_name), field: None };
        self.queue.push_back(Search::new(pointer, Some(place)));
        if !self.ephemerons.is_empty() {
            self.queue.extend(self.ephemerons.remove(&pointer.address()).into_iter().flatten());
        }
        Ok(())
    }

    /// Looks into a weak map's value once its key is found. The value is written as a part of the map.
    pub(in crate::persist) fn add_ephemeron<V: Persist<'gc>>(&mut self, key: Address, value: Gc<'gc, V>) {
        let search = Search::new(value, self.progress.place.get());
        if self.ids.get(key).is_some() {
            self.queue.push_back(search);
        } else {
            self.ephemerons.entry(key).or_default().push(search);
        }
    }
}
