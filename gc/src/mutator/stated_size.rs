//! Calling the function of `#[trace(skip, owned_bytes = path)]`.
//!
//! It is the only safe code of the program that runs inside a measurement, and so in a collection. It
//! has not promised to keep rule 4 of [`Trace`](crate::object::Trace), so it is made to:
//!
//! | It could | What stops it |
//! |---|---|
//! | Use its field on a worker | The field is `Sync`. |
//! | Follow a `Gc` | The field is `'static`, a `fn` captures nothing, and a collection has the only mutator. |
//! | Change what is being measured | It is [not called](Meter::stated) under a cell that it could write to. |
//! | Enter a heap, free a root, or run the barrier | Its thread is [barred](Context::barred) from every heap. |
//! | Unwind | The process aborts. |

use super::Context;
use crate::{
    object::{
        Meter,
        macro_support::{Is, Support},
    },
    platform::abort::abort,
};
use std::panic::{self, AssertUnwindSafe};

impl Support {
    /// What `size` says that a skipped field owns.
    #[inline]
    pub fn stated_bytes<Seen: ?Sized + Sync + 'static, Real: ?Sized + Is<Seen>>(
        field: &Real,
        size: fn(&Seen) -> usize,
    ) -> usize {
        Meter::stated(|| {
            Context::barred(|| {
                // The payload is not dropped, as that could panic again.
                panic::catch_unwind(AssertUnwindSafe(|| size(Real::as_expected(field))))
                    .unwrap_or_else(|_payload| abort(format_args!("an `owned_bytes` function panicked")))
            })
        })
    }
}
