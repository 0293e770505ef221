//! Why saving or loading failed, and where.

use std::fmt;

/// Why [`save`](super::save()) or [`load`](super::load()) failed. `E` is the error of the serde format.
///
/// The message names the field at fault, and the object by its position in the file's list of objects.
///
/// ```
/// use tenure::{Gc, Heap, persist};
///
/// let file = r#"{"version": 1, "objects": [1, [7]]}"#;
/// Heap::new().enter(|mc| {
///     let loaded: Result<Gc<[Gc<str>]>, _> = persist::load(mc, &mut serde_json::Deserializer::from_str(file));
///     let error = loaded.unwrap_err();
///     assert_eq!((error.kind(), error.object()), (persist::ErrorKind::UnknownId, Some(1)));
///     assert!(error.to_string().ends_with("there is no object 7"));
/// });
/// ```
#[derive(Debug)]
pub struct Error<E>(Box<(Option<Place>, Cause<E>)>);

#[derive(Debug)]
enum Cause<E> {
    Format(E),
    Graph(ErrorKind, String),
}

/// The kinds of [`Error`].
///
/// ```
/// use tenure::{Heap, persist};
///
/// let mut file = serde_json::Deserializer::from_str(r#"{"version": 99}"#);
/// let error = Heap::new().enter(|mc| persist::load::<u8, _, _>(mc, &mut file)).unwrap_err();
/// assert_eq!(error.kind(), persist::ErrorKind::Version);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The format, or a field's own serde code, failed. The file may be cut short, or the disk full.
    Format,
    /// The file was written by a later release of this crate, in a layout that this one cannot read.
    Version,
    /// The file does not fit the type: a field is missing, a variant is unknown, or a map has a key twice.
    Mismatch,
    /// A pointer names an object that the file does not have.
    UnknownId,
    /// Pointers of two different types name the same object.
    WrongType,
    /// The file has a cycle that passes through no cell, which no program can make.
    Cycle,
    /// A value is nested too deeply for the stack, or there are too many objects or elements.
    Limit,
    /// There is no room in the heap.
    OutOfMemory,
    /// The graph has a `#[persist(skip)]` variant or a cell that cannot be read, or it changed while it was being
    /// saved.
    Unsavable,
}

/// A place in a file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// Zero is the root value.
    pub(super) object: u32,
    /// Unknown while nothing points to the object.
    pub(super) type_name: Option<fn() -> &'static str>,
    /// The innermost field of a derived type.
    pub(super) field: Option<&'static str>,
}

/// A failure that is not the format's.
pub(super) struct Fault {
    pub(super) place: Option<Place>,
    pub(super) kind: ErrorKind,
    pub(super) message: String,
}

impl<E> Error<E> {
    pub(super) fn of_format(place: Option<Place>, error: E) -> Self {
        Self(Box::new((place, Cause::Format(error))))
    }

    pub(super) fn of_graph(Fault { place, kind, message }: Fault) -> Self {
        Self(Box::new((place, Cause::Graph(kind, message))))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        match self.0.1 {
            Cause::Format(_) => ErrorKind::Format,
            Cause::Graph(kind, _) => kind,
        }
    }

    /// The position of the object at fault in the file's list of objects. Zero is the value that was passed to `save`,
    /// and `None` means that the error concerns the file as a whole.
    pub fn object(&self) -> Option<usize> {
        self.0.0.map(|place| place.object as usize)
    }

    /// The format's own error, if the kind is [`Format`](ErrorKind::Format).
    pub fn format_error(&self) -> Option<&E> {
        match &self.0.1 {
            Cause::Format(error) => Some(error),
            Cause::Graph(..) => None,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.object, self.type_name) {
            (0, _) => f.write_str("the root value")?,
            (object, Some(name)) => write!(f, "object {object} (`{}`)", name())?,
            (object, None) => write!(f, "object {object}, to which no earlier object points")?,
        }
        self.field.map_or(Ok(()), |field| write!(f, ", field `{field}`"))
    }
}

impl<E: fmt::Display> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (place, cause) = &*self.0;
        if let Some(place) = place {
            write!(f, "{place}: ")?;
        }
        match cause {
            Cause::Format(error) => error.fmt(f),
            Cause::Graph(_, message) => f.write_str(message),
        }
    }
}

impl<E: std::error::Error> std::error::Error for Error<E> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        // The format's error is in the message already.
        self.format_error()?.source()
    }
}
