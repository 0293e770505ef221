//! Types that the collector never looks inside.

use crate::{
    impls::owned_bytes,
    object::{PointerMap, Rebind, Trace, Tracer, leaves},
};
use std::borrow::Cow;
use std::error::Error;
use std::sync::{atomic, mpsc};
use std::{
    alloc, any, backtrace, cell, char, cmp, convert, env, ffi, fmt, fs, hash, io, marker, mem, net, num, ops, panic,
    path, pin, process, ptr, rc, str, string, sync, task, thread, time,
};

/// Leaves with no parameters and no buffer.
macro_rules! plain {
    ($($leaf:ty),+ $(,)?) => { leaves! { $(for $leaf;)+ } };
}

plain! { (), bool, char, f32, f64, str, convert::Infallible, marker::PhantomPinned, ops::RangeFull }
plain! { crate::config::ConfigError, crate::heap::EnterError, crate::sizing::OutOfMemory }
#[cfg(feature = "profile")]
plain! { crate::profile::Site }
plain! { u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize }
plain! {
    num::NonZeroU8, num::NonZeroU16, num::NonZeroU32, num::NonZeroU64, num::NonZeroU128, num::NonZeroUsize,
    num::NonZeroI8, num::NonZeroI16, num::NonZeroI32, num::NonZeroI64, num::NonZeroI128, num::NonZeroIsize,
    num::FpCategory, num::IntErrorKind, num::ParseFloatError, num::ParseIntError, num::TryFromIntError,
}
plain! {
    atomic::AtomicBool, atomic::Ordering,
    atomic::AtomicU8, atomic::AtomicU16, atomic::AtomicU32, atomic::AtomicUsize,
    atomic::AtomicI8, atomic::AtomicI16, atomic::AtomicI32, atomic::AtomicIsize,
}
#[cfg(target_has_atomic = "64")]
plain! { atomic::AtomicU64, atomic::AtomicI64 }
plain! {
    alloc::Layout, alloc::LayoutError, any::TypeId, backtrace::Backtrace, cmp::Ordering, env::VarError,
    fmt::Alignment, fmt::Error, hash::DefaultHasher, hash::RandomState, task::Waker,
    char::CharTryFromError, char::ParseCharError, str::ParseBoolError, str::Utf8Error,
    string::FromUtf8Error, string::FromUtf16Error, std::array::TryFromSliceError,
    std::collections::TryReserveError, ffi::CStr, ffi::NulError, ffi::OsStr, path::Path,
    time::Duration, time::Instant, time::SystemTime, time::SystemTimeError,
}
plain! {
    cell::BorrowError, cell::BorrowMutError, char::DecodeUtf16Error, char::TryFromCharError, env::JoinPathsError,
    ffi::FromBytesUntilNulError, ffi::FromBytesWithNulError, ffi::FromVecWithNulError, ffi::IntoStringError,
    mpsc::RecvError, mpsc::RecvTimeoutError, mpsc::TryRecvError, path::StripPrefixError, thread::AccessError,
    time::TryFromFloatSecsError,
}
plain! {
    io::Empty, io::Error, io::ErrorKind, io::PipeReader, io::PipeWriter, io::Repeat, io::SeekFrom, io::Sink,
    io::Stderr, io::Stdin, io::Stdout,
    fs::DirEntry, fs::File, fs::FileType, fs::Metadata, fs::OpenOptions, fs::Permissions, fs::ReadDir,
    net::AddrParseError, net::IpAddr, net::Ipv4Addr, net::Ipv6Addr, net::Shutdown, net::SocketAddr,
    net::SocketAddrV4, net::SocketAddrV6, net::TcpListener, net::TcpStream, net::UdpSocket,
    process::Child, process::ChildStderr, process::ChildStdin, process::ChildStdout, process::Command,
    process::ExitCode, process::ExitStatus, process::Output, process::Stdio,
    sync::Barrier, sync::Condvar, sync::Once, thread::Thread, thread::ThreadId,
}
#[cfg(unix)]
plain! {
    std::os::fd::OwnedFd, std::os::unix::net::UnixDatagram, std::os::unix::net::UnixListener,
    std::os::unix::net::UnixStream,
}
#[cfg(windows)]
plain! { std::os::windows::io::OwnedHandle, std::os::windows::io::OwnedSocket }
plain! { dyn any::Any, dyn any::Any + Send, dyn any::Any + Send + Sync }
plain! { dyn Error, dyn Error + Send, dyn Error + Send + Sync }

leaves! {
    for String => |text| text.capacity();
    for ffi::CString => |text| text.as_bytes_with_nul().len();
    for ffi::OsString => |text| text.capacity();
    for path::PathBuf => |path| path.capacity();
    ['a, T: ?Sized + ToOwned] for Cow<'a, T> => |cow| match cow {
        Cow::Borrowed(_) => 0,
        Cow::Owned(owned) => owned_bytes::untraced(owned),
    };
    [T] for io::Cursor<T> => |cursor| owned_bytes::untraced(cursor.get_ref());
    [T: ?Sized] for io::BufReader<T> => |reader| reader.capacity();
    [T: ?Sized + io::Write] for io::BufWriter<T> => |writer| writer.capacity();
    [T: ?Sized + io::Write] for io::LineWriter<T>;
}

// These lend no `&mut` to their content, so the collector could not update a pointer in it.
leaves! {
    ['a, T: ?Sized] for &'a T;
    [T: ?Sized] for *const T;
    [T: ?Sized] for *mut T;
    [T: ?Sized] for ptr::NonNull<T>;
    [T] for atomic::AtomicPtr<T>;
    [T] for pin::Pin<T>;
    [T: ?Sized] for rc::Rc<T>;
    [T: ?Sized] for rc::Weak<T>;
    [T: ?Sized] for sync::Arc<T>;
    [T: ?Sized] for sync::Weak<T>;
    [T] for mpsc::Receiver<T>;
    [T] for mpsc::Sender<T>;
    [T] for mpsc::SyncSender<T>;
    [T] for thread::JoinHandle<T>;
    [T] for ops::RangeInclusive<T>;
    [T] for mem::Discriminant<T>;
    [T] for hash::BuildHasherDefault<T>;
    ['a] for panic::Location<'a>;
}

// A pointer could be stored in these without the write barrier.
leaves! {
    ['a, T: ?Sized] for &'a mut T;
    [T: ?Sized] for cell::Cell<T>;
    [T: ?Sized] for cell::RefCell<T>;
    [T: ?Sized] for cell::UnsafeCell<T>;
    [T] for cell::OnceCell<T>;
    [T, F] for cell::LazyCell<T, F>;
    [T: ?Sized] for sync::Mutex<T>;
    [T: ?Sized] for sync::RwLock<T>;
    [T] for sync::OnceLock<T>;
    [T, F] for sync::LazyLock<T, F>;
}

/// The bound of a second implementation for each function pointer. With only one, rustc would choose it for
/// `fn(&str)`, and later say that it "is not general enough". With two, it rejects both and gives our advice.
trait NoType<'new>: Trace + Rebind<'new> {}

/// Implements both traits for a function pointer, and again under [`NoType`].
macro_rules! function_pointer {
    ([$($param:ident)+] $function:ty) => {
        leaves! { [$($param),+] for $function; }

        // SAFETY: it applies to no type.
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        unsafe impl<$($param),+> Trace for $function
        where
            Self: NoType<'static>,
        {
            const POINTERS: PointerMap = PointerMap::NONE;

            fn trace(&mut self, _: &mut Tracer) {}
        }

        // SAFETY: it applies to no type.
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        unsafe impl<'new, $($param),+> Rebind<'new> for $function
        where
            Self: NoType<'new>,
        {
            type Output = Self;
        }
    };
}

/// Function pointers of every arity up to the given one. One that is generic over a lifetime, such
/// as `fn(&str)`, is a type of its own that no implementation can cover; the derive has a plan for it.
macro_rules! function_pointers {
    ($($first:ident $($rest:ident)*)?) => {
        function_pointer!([R $($first $($rest)*)?] fn($($first $(, $rest)*)?) -> R);
        function_pointer!([R $($first $($rest)*)?] unsafe fn($($first $(, $rest)*)?) -> R);
        function_pointer!([R $($first $($rest)*)?] extern "C" fn($($first $(, $rest)*)?) -> R);
        function_pointer!([R $($first $($rest)*)?] unsafe extern "C" fn($($first $(, $rest)*)?) -> R);
        $(function_pointers!($($rest)*);)?
    };
}

function_pointers!(A B C D E F G H I J K L);

// SAFETY: this object is not `Trace`, so it is only ever stored behind a `Gc`, whose target has a
// concrete type that is. See "Why a trait object can be rebound" in `dyn_trace`.
unsafe impl<'new> Rebind<'new> for dyn fmt::Debug + '_ {
    type Output = dyn fmt::Debug + 'new;
}

// SAFETY: as for `dyn Debug`.
unsafe impl<'new> Rebind<'new> for dyn fmt::Display + '_ {
    type Output = dyn fmt::Display + 'new;
}
