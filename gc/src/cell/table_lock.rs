//! The lock around a weak table or a set of handles. `GcMutex` would do, but is an optional feature.

use crate::{
    mutator::barrier,
    object::{PointerMap, Trace, Tracer},
};
use std::marker::PhantomData;

// Elsewhere std's lock may own memory, which would give each table a destructor and could not fail cleanly.
cfg_select! {
    any(target_os = "linux", target_os = "android", target_os = "freebsd", windows) => {
        use crate::platform::sync::Mutex as Lock;
        pub(crate) use crate::platform::sync::MutexGuard as TableGuard;
    }
    _ => {
        pub(crate) use crate::platform::spin_lock::SpinGuard as TableGuard;
        use crate::platform::spin_lock::SpinLock as Lock;
    }
}

/// Its content owns nothing that is worth measuring. Like a `GcMutex`, it has no poisoning and so is not unwind safe.
pub(crate) struct TableLock<T>(Lock<T>, PhantomData<&'static (dyn Send + Sync)>);

impl<T> TableLock<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Lock::new(value), PhantomData)
    }

    #[inline]
    pub(crate) fn lock(&self) -> TableGuard<'_, T> {
        let guard = self.0.lock();
        barrier::before_write(self);
        guard
    }
}

// SAFETY: the value is traced in place, and every guard is made with the barrier. A guard borrows the mutator.
// The lock is only ever in an object's own payload, so it has no address outside the heap to report.
unsafe impl<T: Trace> Trace for TableLock<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    fn trace(&mut self, tracer: &mut Tracer) {
        self.0.get_mut().trace(tracer);
    }
}
