//! serde's `Deserialize` for the cells and wrappers. Each is read as its content is.
//!
//! `Gc` has no such implementation, as the caller could choose its lifetime. So these hold no pointers.

#[cfg(feature = "locks")]
use crate::cell::{GcMutex, GcRwLock};
use crate::{
    cell::{GcCell, GcOnceCell, GcOnceLock, GcRefCell},
    object::{Leaf, Pack, Packed},
};
use serde::{Deserialize, Deserializer};

macro_rules! deserialize_as {
    ($($(#[$docs:meta])* $wrapper:ident<T $(: $bound:ident)?> from $content:ty => $make:expr;)+) => {$(
        $(#[$docs])*
        impl<'de, T: Deserialize<'de> $(+ $bound)?> Deserialize<'de> for $wrapper<T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$content>::deserialize(deserializer).map($make)
            }
        }
    )+};
}

deserialize_as! {
    Leaf<T> from T => Self;
    Packed<T: Pack> from T => Self::new;
    GcCell<T> from T => Self::new;
    GcRefCell<T> from T => Self::new;
    /// Reads an `Option`.
    GcOnceCell<T> from Option<T> => |content| content.map_or_else(Self::new, Self::from);
    /// Reads an `Option`.
    GcOnceLock<T> from Option<T> => |content| content.map_or_else(Self::new, Self::from);
}

#[cfg(feature = "locks")]
deserialize_as! {
    GcMutex<T> from T => Self::new;
    GcRwLock<T> from T => Self::new;
}
