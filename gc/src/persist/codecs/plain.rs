//! Types with no `Gc`, which serde's own traits write and read.

use super::{null::Null, use_codec};
use crate::{
    object::Leaf,
    persist::{
        codec::{Codec, Form, Plain},
        load::{Linker, Reader},
        progress::Stopped,
        save::{Finder, Writer},
    },
};
use serde::{Deserializer, Serializer, de::SeqAccess, ser::SerializeSeq};
use std::{borrow::Cow, cell, collections, ffi, net, num, ops, path, rc, sync, sync::atomic, time};

#[derive(Debug)]
pub struct Serde;

// SAFETY: a `'static` type has no pointers.
unsafe impl<'gc, T: Plain> Codec<'gc, T> for Serde {
    type Reach = ();

    fn form() -> Form {
        Form { is_blank: size_of::<T>() == 0, is_nullable: T::deserialize(Null).is_ok(), ..Form::ORDINARY }
    }

    fn absent() -> Option<T> {
        T::deserialize(Null).ok()
    }

    #[inline]
    fn find(_: &T, _: &mut Finder<'gc>) -> Result<(), Stopped> {
        Ok(())
    }

    fn write<Q: SerializeSeq, S: Serializer>(value: &T, _: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        value.serialize(out)
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        _: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<T, D::Error> {
        T::deserialize(input)
    }

    #[inline]
    fn link(_: &mut T, _: &mut Linker<'gc>) -> Result<(), Stopped> {
        Ok(())
    }
}

macro_rules! plain {
    ($($type:ty),+ $(,)?) => { use_codec!(Serde: $([] $type),+); };
}

plain! { bool, char, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize }
plain! {
    num::NonZeroU8, num::NonZeroU16, num::NonZeroU32, num::NonZeroU64, num::NonZeroU128, num::NonZeroUsize,
    num::NonZeroI8, num::NonZeroI16, num::NonZeroI32, num::NonZeroI64, num::NonZeroI128, num::NonZeroIsize,
}
plain! {
    atomic::AtomicBool, atomic::AtomicU8, atomic::AtomicU16, atomic::AtomicU32, atomic::AtomicUsize,
    atomic::AtomicI8, atomic::AtomicI16, atomic::AtomicI32, atomic::AtomicIsize,
}
#[cfg(target_has_atomic = "64")]
plain! { atomic::AtomicU64, atomic::AtomicI64 }
plain! {
    String, Box<str>, ffi::CString, path::PathBuf, time::Duration, time::SystemTime,
    net::IpAddr, net::Ipv4Addr, net::Ipv6Addr, net::SocketAddr, net::SocketAddrV4, net::SocketAddrV6,
}
#[cfg(any(unix, windows))]
plain! { ffi::OsString }

/// The same for generic types, some of which have serde's traits only with a feature of their crate's or of serde's.
macro_rules! plain_where_possible {
    ($([$($generics:tt)*] $type:ty),+ $(,)?) => {
        use_codec!(Serde: $([$($generics)*] $type where [Self: Plain + crate::object::Trace]),+);
    };
}

plain_where_possible! {
    [T] Leaf<T>,
    [T: ?Sized + ToOwned] Cow<'static, T>,
    [T: ?Sized] rc::Rc<T>,
    [T: ?Sized] sync::Arc<T>,
    [T] cell::Cell<T>,
    [T] cell::RefCell<T>,
    [T] sync::Mutex<T>,
    [T] sync::RwLock<T>,
    [T, S] collections::HashSet<T, S>,
    [T] collections::BTreeSet<T>,
    [T] collections::BinaryHeap<T>,
    [T] num::Saturating<T>,
    [T] num::Wrapping<T>,
    [T] ops::Bound<T>,
    [T] ops::Range<T>,
    [T] ops::RangeFrom<T>,
    [T] ops::RangeInclusive<T>,
    [T] ops::RangeTo<T>,
}
#[cfg(feature = "arrayvec")]
plain_where_possible! { [const N: usize] arrayvec::ArrayString<N> }
#[cfg(feature = "hashbrown")]
plain_where_possible! { [T, S] hashbrown::HashSet<T, S> }
