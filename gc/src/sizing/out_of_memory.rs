//! The error of an allocation that failed.

use crate::config::Bytes;
use std::{error::Error, fmt};

/// The error of an allocation for which the heap has no room.
///
/// The heap is at its limit, or the system refused to give it memory, or the object's size overflows. The message gives
/// the sizes.
///
/// The heap stays usable. After a failed allocation, the next safepoint collects the whole heap, unless the size
/// overflowed.
///
/// ```
/// # use tenure::*;
/// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
///     let error: OutOfMemory = mc.try_alloc_slice(vec![0u8; 2 << 20]).unwrap_err();
///     assert!(error.to_string().ends_with("of its limit of 1.0 MiB"));
///     assert!(mc.try_alloc(0u8).is_ok());
/// });
/// # Ok::<(), ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutOfMemory(Cause);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Limit { requested: usize, used: usize, limit: usize },
    Refused { requested: usize, used: usize },
    Overflow { len: usize, element: usize },
}

impl OutOfMemory {
    /// `limit` is given if it is what stood in the way.
    pub(super) fn no_room(requested: usize, used: usize, limit: Option<usize>) -> Self {
        Self(limit.map_or(Cause::Refused { requested, used }, |limit| Cause::Limit { requested, used, limit }))
    }

    pub(crate) fn overflow(len: usize, element: usize) -> Self {
        Self(Cause::Overflow { len, element })
    }
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Cause::Limit { requested, used, limit } => {
                let [requested, used, limit] = [requested, used, limit].map(Bytes::from);
                write!(f, "out of memory: no room for {requested} in a heap that uses {used} of its limit of {limit}")
            }
            Cause::Refused { requested, used } => {
                let [requested, used] = [requested, used].map(Bytes::from);
                write!(f, "out of memory: the system refused room for {requested} in a heap that uses {used}")
            }
            Cause::Overflow { len, element } => {
                write!(f, "out of memory: {len} elements of {element} bytes exceed the address space")
            }
        }
    }
}

impl Error for OutOfMemory {}
