//! Loading reads the objects, links them, checks their cycles, and fills their tables.
//!
//! # Unlinked values
//!
//! An object of a cycle has to exist before its targets do. So each is made with *unlinked* pointers, which hold an id in
//! place of an address, and these are replaced once all objects are there. Following one would crash, and nothing can:
//!
//! - The program's code gets no unlinked value. A field's own `Deserialize` and a default make `'static` values or take
//!   no argument, the format can only move or drop what a visitor returns, and keys are not hashed yet.
//! - Dropping and measuring a value follow no `Gc`, by rules 4 and 6 of `Trace`.
//! - No collection starts while the mutator is borrowed. If the load fails, its objects are garbage that no root and no
//!   older object ever pointed to, so no later collection traces them.
//!
//! For the same reason linking needs no barrier: it stores pointers to new objects in new objects.
//!
//! # Types
//!
//! Two pointers may share an object if their targets' types are the same but for lifetimes. That is enough, as `load`
//! requires `T: Rebind<'gc, Output = T>`: in every type that `T` leads to, the lifetime of each `Gc` is then `'gc`, and any
//! other is `'static`.
//!
//! # Tables
//!
//! A key's `Hash` can read whatever the key leads to, so a table whose keys have pointers is filled when all else is
//! done. Until then it is kept aside, and an empty *stand-in* is in its place. [`tables`] has the order of filling.
//!
//! Putting a table in place writes to an object that `Hash` may have seen, and perhaps not in a cell. That is sound
//! because `Hash` cannot have kept it: meanwhile the heap is [sealed](crate::mutator::nesting::Seal). It can have moved
//! or dropped a stand-in, though, so no address of one is kept. The place is found by walking the owner again.

mod buffered;
mod edges;
mod link;
mod pending;
mod read;
mod tables;

pub use link::Linker;
pub use read::Reader;

use super::{AdmitsGraph, Error, ErrorKind, FILE_FIELDS, Persist, VERSION, derived::Name, progress::Progress};
use crate::{heap::Mutator, object::Rebind};
use serde::{
    Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use std::{fmt, marker::PhantomData, rc::Rc};

/// Reads what [`save`](super::save()) wrote, and makes its objects in this heap.
///
/// Loading never collects, so the whole graph must fit beside what the heap holds already. It reads no input beyond the
/// end of the graph.
///
/// # Errors
/// If the file is damaged or does not fit `T`, or the heap has no room. What was made so far is then garbage.
///
/// # Examples
/// ```
/// use tenure::{Gc, Heap, persist};
///
/// let mut file = serde_json::Deserializer::from_str(r#"{"version": 1, "objects": [[1, 1], "twice"]}"#);
/// Heap::new().enter(|mc| {
///     let [first, second]: [Gc<str>; 2] = persist::load(mc, &mut file).unwrap();
///     assert!(Gc::ptr_eq(first, second));
/// });
/// ```
pub fn load<'gc, 'de, T: Persist<'gc> + Rebind<'gc, Output = T>, M: AdmitsGraph<'gc, T>, D: Deserializer<'de>>(
    mc: &'gc Mutator<M>,
    deserializer: D,
) -> Result<T, Error<D::Error>> {
    let progress = Rc::new(Progress::new());
    // SAFETY: the mode admits all that the codecs of a `T` put in the heap.
    let file = File { mc: unsafe { mc.admitting_all() }, progress: &progress, root: PhantomData };
    let (mut root, linker) = progress.conclude(deserializer.deserialize_struct("Graph", FILE_FIELDS, file))?;
    linker.finish(&mut root).map_err(|stopped| progress.error(stopped))?;
    Ok(root)
}

/// Reads a whole file. The root value that it gives is unlinked.
struct File<'a, 'gc, T> {
    mc: &'gc Mutator,
    progress: &'a Rc<Progress>,
    root: PhantomData<T>,
}

impl<'gc, T> File<'_, 'gc, T> {
    fn objects(&self) -> read::Objects<'gc, T> {
        read::Objects(Linker::new(self.mc, Rc::clone(self.progress)), PhantomData)
    }

    fn check_version<E: de::Error>(&self, version: u32) -> Result<(), E> {
        if version == VERSION {
            return Ok(());
        }
        let message = format_args!("the file has version {version} of the layout, and this release reads {VERSION}");
        Err(self.progress.fail(ErrorKind::Version, message).in_reading())
    }

    fn lacks<E: de::Error>(&self, field: usize) -> E {
        let message = format_args!("this is not a saved graph, as it has no `{}`", FILE_FIELDS[field]);
        self.progress.fail(ErrorKind::Mismatch, message).in_reading()
    }
}

impl<'de, 'gc, T: Persist<'gc>> Visitor<'de> for File<'_, 'gc, T> {
    type Value = <read::Objects<'gc, T> as DeserializeSeed<'de>>::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved graph")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut fields: S) -> Result<Self::Value, S::Error> {
        self.check_version(fields.next_element()?.ok_or_else(|| self.lacks(0))?)?;
        fields.next_element_seed(self.objects())?.ok_or_else(|| self.lacks(1))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<Self::Value, M::Error> {
        let (mut has_version, mut objects) = (false, None);
        while let Some(field) = fields.next_key_seed(Name { names: FILE_FIELDS, first: 0 })? {
            match field {
                Ok(0) => has_version = self.check_version(fields.next_value()?).map(|()| true)?,
                Ok(_) if objects.is_some() => return Err(de::Error::duplicate_field(FILE_FIELDS[1])),
                Ok(_) => objects = Some(fields.next_value_seed(self.objects())?),
                Err(_) => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        if has_version { objects.ok_or_else(|| self.lacks(1)) } else { Err(self.lacks(0)) }
    }
}
