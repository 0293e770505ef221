//! The second pass of a save, which writes the objects in the order of their ids.
//!
//! Another thread, or the serializer, may have changed the graph since the first pass. The file is still whole if the
//! same objects are reached, each from an earlier one. Otherwise the save fails.

use super::{Finder, ids::Ids};
use crate::persist::{
    ErrorKind, Persist,
    codecs::{Pointer, Raw},
    progress::{Progress, Stopped},
};
use serde::{Serialize, Serializer, ser::SerializeSeq};
use std::{
    any::TypeId,
    cell::{Cell, RefCell},
    collections::HashMap,
    marker::PhantomData,
    rc::Rc,
};

/// The list of a file: the root value, and then each object.
pub(super) struct Objects<'a, 'gc, T> {
    root: &'a T,
    ids: Rc<Ids>,
    pub(super) progress: Rc<Progress>,
    brand: PhantomData<Finder<'gc>>,
}

impl<'a, 'gc, T> Objects<'a, 'gc, T> {
    pub(super) fn new(root: &'a T, finder: Finder<'gc>) -> Self {
        Self { root, ids: Rc::new(finder.ids), progress: Rc::new(finder.progress), brand: PhantomData }
    }
}

impl<'gc, T: Persist<'gc>> Serialize for Objects<'_, 'gc, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let writer = Writer::<S::SerializeSeq> {
            progress: Rc::clone(&self.progress),
            ids: Rc::clone(&self.ids),
            objects: vec![Cell::new(None); self.ids.len()],
            unsaved: RefCell::default(),
        };
        let mut list = out.serialize_seq(Some(self.ids.len() + 1))?;
        self.progress.start_object(0, None);
        list.serialize_element(&writer.of(self.root))?;
        for (id, object) in (1..).zip(&writer.objects) {
            self.progress.place.set(None);
            let object = object.get().ok_or_else(|| writer.changed().in_writing())?;
            // SAFETY: `require_id` paired the two.
            unsafe { (object.write)(object.raw, id, &writer, &mut list) }?;
        }
        self.progress.place.set(None);
        list.end()
    }
}

pub struct Writer<'gc, Q: SerializeSeq> {
    pub(in crate::persist) progress: Rc<Progress>,
    ids: Rc<Ids>,
    /// By id, from one. Each is set by the first pointer to it that is written.
    objects: Vec<Cell<Option<Object<'gc, Q>>>>,
    /// The numbers of the weak pointers' targets that are not saved, by their identities.
    unsaved: RefCell<HashMap<u64, u32>>,
}

type WriteObject<'gc, Q> = unsafe fn(Raw, u32, &Writer<'gc, Q>, &mut Q) -> Result<(), <Q as SerializeSeq>::Error>;

struct Object<'gc, Q: SerializeSeq> {
    raw: Raw,
    target_type: fn() -> TypeId,
    write: WriteObject<'gc, Q>,
}

impl<Q: SerializeSeq> Clone for Object<'_, Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: SerializeSeq> Copy for Object<'_, Q> {}

impl<'gc, Q: SerializeSeq> Writer<'gc, Q> {
    pub(in crate::persist) fn id_of<P: Pointer<'gc>>(&self, pointer: P) -> Option<u32> {
        self.ids.get(pointer.address())
    }

    /// It does not follow the pointer, so that may be a dead key.
    pub(in crate::persist) fn saves<P: Pointer<'gc>>(&self, pointer: P) -> bool {
        self.id_of(pointer).is_some()
    }

    /// The id to write for a pointer. Its target will be written as what this pointer takes it for.
    pub(in crate::persist) fn require_id<P: Pointer<'gc>>(&self, pointer: P) -> Result<u32, Stopped> {
        let id = self.id_of(pointer).ok_or_else(|| self.changed())?;
        let object = &self.objects[id as usize - 1];
        match object.get() {
            None => object.set(Some(Object { raw: pointer.raw(), target_type: P::target_type, write: write::<P, Q> })),
            Some(known) if (known.target_type)() == P::target_type() => {}
            Some(_) => {
                let name = P::target_name();
                let message = format_args!("this points to object {id} as a `{name}`, and another pointer does not");
                return Err(self.progress.fail(ErrorKind::WrongType, message));
            }
        }
        Ok(id)
    }

    pub(in crate::persist) fn number_unsaved(&self, identity: u64) -> Result<u32, Stopped> {
        let mut unsaved = self.unsaved.borrow_mut();
        let next = self.progress.require_id(unsaved.len() as u64 + 1)?;
        Ok(*unsaved.entry(identity).or_insert(next))
    }

    fn changed(&self) -> Stopped {
        self.progress.fail(ErrorKind::Unsavable, "the graph changed while it was being saved")
    }
}

/// # Safety
/// `raw` is that of a `P`.
unsafe fn write<'gc, P: Pointer<'gc>, Q: SerializeSeq>(
    raw: Raw,
    id: u32,
    writer: &Writer<'gc, Q>,
    list: &mut Q,
) -> Result<(), Q::Error> {
    struct Target<'a, 'gc, P, Q: SerializeSeq>(P, &'a Writer<'gc, Q>);

    impl<'gc, P: Pointer<'gc>, Q: SerializeSeq> Serialize for Target<'_, 'gc, P, Q> {
        fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
            self.0.write_target(self.1, out)
        }
    }

    writer.progress.start_object(id, Some(P::target_name));
    // SAFETY: that is the contract.
    list.serialize_element(&Target(unsafe { P::from_raw(raw) }, writer))
}
