//! The codecs of this crate's types and of other crates'. What they write is part of the stored layout.
//!
//! A field whose type has no codec here is saved by serde. So a codec that is added for a type with serde's traits must
//! write what those do, or old files would change their meaning.

mod enums;
mod float;
#[cfg(feature = "indexmap")]
mod indexmap;
mod maps;
mod null;
mod options;
mod plain;
mod pointers;
mod sequences;
mod tables;
mod tuples;
mod weak;
mod wrappers;

pub use plain::Serde;
pub(super) use pointers::{Pointer, Raw};
pub(super) use tables::Table;

/// Gives types their codec, each written as `[generics] Type`. The generics follow `'gc`.
macro_rules! use_codec {
    ($codec:ty: $([$($generics:tt)*] $type:ty $(where [$($bounds:tt)*])?),+ $(,)?) => {$(
        impl<'gc, $($generics)*> $crate::persist::Persist<'gc> for $type $(where $($bounds)*)? {
            type __Codec = $codec;
        }
    )+};
}
use use_codec;
