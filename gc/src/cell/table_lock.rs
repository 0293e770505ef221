//! The lock around a weak table or a set of handles. `GcMutex` would do, but is an optional feature.

use crate::{
    mutator::barrier,
    object::{PointerMap, Trace, Tracer},
    platform::sync::{Mutex, MutexGuard},
};

/// It is only ever a part of an object's own payload, and its content owns nothing that is worth measuring.
pub(crate) struct TableLock<T>(Mutex<T>);

impl<T> TableLock<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        let guard = self.0.lock();
        barrier::before_write(self);
        guard
    }
}

// SAFETY: the value is traced in place, and every guard is made with the barrier. A guard borrows the mutator.
unsafe impl<T: Trace> Trace for TableLock<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    fn trace(&mut self, tracer: &mut Tracer) {
        self.0.get_mut().trace(tracer);
    }
}
