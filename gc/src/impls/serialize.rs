//! serde's `Serialize` for the pointers, containers and cells. Each is written as its content is.

use crate::{
    cell::{AtomicGc, GcCell, GcOnceCell, GcOnceLock, GcRefCell},
    container::{GcMap, GcVec, Sequence, Thin, WithTail},
    object::{Gc, Leaf, Pack, Packed, Scan, Trace},
    pointer::{
        ByIdentity,
        walk::{Purpose, Stop},
    },
};
#[cfg(feature = "locks")]
use crate::{
    cell::{GcMutex, GcRwLock},
    config::tunables::SERIALIZE_LOCK_WAIT,
};
use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

macro_rules! serialize_as {
    ($($(#[$docs:meta])* [$($generics:tt)*] $wrapper:ty => |$this:ident| $content:expr;)+) => {$(
        $(#[$docs])*
        impl<$($generics)*> Serialize for $wrapper {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $this = self;
                Serialize::serialize($content, serializer)
            }
        }
    )+};
}

/// Writes the target, once for each pointer to it.
///
/// It fails on a cycle. Mark the pointers that lead back `#[serde(skip)]`, or write a number in their
/// place with `#[serde(serialize_with)]`. To write any graph and read it back, use
/// [`persist`](crate::persist).
///
/// It also fails on data so deep that it has used half of the stack that was left. The size of the stack is
/// known on Linux, Android, Windows and Apple's systems. Elsewhere, and in a stackful coroutine, the limit is 32 KiB.
///
/// ```
/// use tenure::{Gc, GcOnceCell, Heap, Trace};
///
/// #[derive(Trace, serde::Serialize)]
/// struct Folder<'gc> {
///     child: Option<Gc<'gc, Folder<'gc>>>,
///     #[serde(skip)]
///     parent: GcOnceCell<Gc<'gc, Folder<'gc>>>,
/// }
///
/// Heap::new().enter(|mc| {
///     let child = mc.alloc(Folder { child: None, parent: GcOnceCell::new() });
///     let top = mc.alloc(Folder { child: Some(child), parent: GcOnceCell::new() });
///     child.parent.get_or_init(|| top);
///     assert_eq!(serde_json::to_string(&top).unwrap(), r#"{"child":{"child":null}}"#);
/// });
/// ```
impl<T: ?Sized + Serialize> Serialize for Gc<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = Self::object(*self);
        if object.info().scan == Scan::Never {
            return (**self).serialize(serializer);
        }
        let entered = Purpose::Serialize.enter_object(object, usize::MAX);
        let _step = entered.map_err(|stop| refusal::<S::Error>(stop, object.info().name()))?;
        (**self).serialize(serializer)
    }
}

#[cold]
fn refusal<E: Error>(stop: Stop, name: &str) -> E {
    match stop {
        Stop::Cycle | Stop::Repeated => E::custom(format_args!(
            "cannot serialize a cycle: a `{name}` leads back to itself; skip the pointer that closes the cycle"
        )),
        Stop::TooDeep => E::custom(format_args!(
            "cannot serialize data this deep: reaching a `{name}` took half of the stack; write it as a flat list"
        )),
    }
}

#[cfg(feature = "locks")]
macro_rules! serialize_locked {
    ($($lock:ident: $wait:ident, $wait_for:ident;)+) => {$(
        /// Waits for the lock, and fails if the value leads back to it.
        ///
        /// If the lock is reached through a `Gc` or through another lock, this waits for five seconds at most, and then
        /// fails. A longer wait could deadlock: the holder may be the caller, or a thread that is serializing the same
        /// cycle from another starting point.
        impl<T: ?Sized + Serialize> Serialize for $lock<T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let name = std::any::type_name::<Self>();
                let step = Purpose::Serialize.enter_cell(self).map_err(|stop| refusal::<S::Error>(stop, name))?;
                // It only reads, so it can do without the barrier.
                let lock = &self.0;
                let guard = if step.is_outermost() { Some(lock.$wait()) } else { lock.$wait_for(SERIALIZE_LOCK_WAIT) };
                match guard {
                    Some(value) => (*value).serialize(serializer),
                    None => Err(S::Error::custom(format_args!(
                        "cannot serialize a `{name}` that stays locked: a cycle may lead back to a lock that is held"
                    ))),
                }
            }
        }
    )+};
}

#[cfg(feature = "locks")]
serialize_locked! {
    GcMutex: lock, try_lock_for;
    GcRwLock: read, try_read_for;
}

serialize_as! {
    /// Writes the target and not its identity, so like a [`Gc`] it fails on a cycle.
    [T: ?Sized + Serialize] ByIdentity<'_, T> => |pointer| &pointer.0;
    [T: ?Sized + Sequence + Serialize] Thin<T> => |thin| &**thin;
    [T: ?Sized + Serialize] Leaf<T> => |leaf| &leaf.0;
    /// Writes a copy, as some formats need the length first and an element's code could change it.
    [T: Trace + Copy + Serialize] GcVec<'_, T> => |vec| &vec.to_vec();
    [T: Pack + Serialize] Packed<T> => |packed| &packed.get();
    [T: Copy + Serialize] GcCell<T> => |cell| &cell.get();
    /// Writes an `Option`.
    [T: Serialize] GcOnceCell<T> => |cell| &cell.get();
    /// Writes an `Option`.
    [T: Serialize] GcOnceLock<T> => |cell| &cell.get();
    /// Writes an `Option`.
    [T: Serialize] AtomicGc<'_, T> => |cell| &cell.load();
}

/// Writes a copy of the entries, in order. Some formats need the length first, and an entry's `Serialize` could change
/// the map.
impl<K: Trace + Clone + Serialize, V: Trace + Clone + Serialize, H> Serialize for GcMap<'_, K, V, H> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Vec::from_iter(self.iter()))
    }
}

/// Fails if the value is mutably borrowed.
impl<T: ?Sized + Serialize> Serialize for GcRefCell<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.try_borrow().map_err(S::Error::custom)?.serialize(serializer)
    }
}

impl<H: Serialize, T: Serialize> Serialize for WithTail<H, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("WithTail", 2)?;
        fields.serialize_field("head", &self.head)?;
        fields.serialize_field("tail", &self.tail)?;
        fields.end()
    }
}
