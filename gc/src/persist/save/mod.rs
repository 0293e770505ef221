//! Saving takes two passes. The first numbers the objects, as a compact format needs their count before them, and a weak
//! pointer has to know whether its target is saved. The second writes them.
//!
//! Both go breadth first, with a queue and no recursion. So each object comes after one that points to it, and that
//! pointer tells a reader its type.

mod find;
mod ids;
mod write;

pub use find::Finder;
pub use write::Writer;

use super::{Error, FILE_FIELDS, Persist, VERSION};
use serde::{Serializer, ser::SerializeStruct};

/// Writes `value` and every object that it reaches, each once. [`load`](super::load()) reads them back.
///
/// `value` can be a `Gc`, or a struct or a container that holds some. A [`Weak`](crate::Weak) pointer is loaded as
/// cleared unless its target is saved too.
///
/// # Errors
/// If the format fails, or the graph has a skipped variant, a cell that is mutably borrowed or a lock that stays taken.
/// The output is then incomplete, so write to a new file, and rename it over the old one afterwards.
///
/// # Examples
/// ```
/// use tenure::{Heap, persist};
///
/// let json = Heap::new().enter(|mc| {
///     let shared = mc.alloc_str("twice");
///     persist::save(&[shared, shared], serde_json::value::Serializer)
/// })?;
/// assert_eq!(json["objects"], serde_json::json!([[1, 1], "twice"]));
/// # Ok::<(), persist::Error<serde_json::Error>>(())
/// ```
pub fn save<'gc, T: Persist<'gc>, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, Error<S::Error>> {
    let mut finder = Finder::new();
    finder.find_all(value).map_err(|stopped| finder.progress.error(stopped))?;
    let objects = write::Objects::new(value, finder);
    let written = serializer.serialize_struct("Graph", FILE_FIELDS.len()).and_then(|mut file| {
        file.serialize_field(FILE_FIELDS[0], &VERSION)?;
        file.serialize_field(FILE_FIELDS[1], &objects)?;
        file.end()
    });
    objects.progress.conclude(written)
}
