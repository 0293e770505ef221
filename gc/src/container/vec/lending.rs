//! Access to the elements in place, for saving and loading.

use super::GcVec;
use crate::{
    container::buffer::Buffer,
    object::{Gc, Trace},
};

impl<'gc, T: Trace> GcVec<'gc, T> {
    /// Lends the elements. The vector is empty meanwhile, so that the program's code in `read` cannot change them.
    ///
    /// # Panics
    /// If that code has added to it.
    pub(crate) fn lend<R>(&self, read: impl FnOnce(&[T]) -> R) -> R {
        struct PutBack<'a, 'gc, T>(&'a GcVec<'gc, T>, Gc<'gc, Buffer<T>>);

        impl<T> Drop for PutBack<'_, '_, T> {
            fn drop(&mut self) {
                // SAFETY: the cell is not `Sync`, and lends no reference. It needs no barrier to get back what it had,
                // as no collection has come between.
                unsafe { self.0.0.as_ptr().write(Some(self.1)) };
            }
        }

        // SAFETY: as above, and storing `None` needs no barrier.
        let Some(buffer) = (unsafe { self.0.as_ptr().replace(None) }) else { return read(&[]) };
        let _put_back = PutBack(self, buffer);
        // SAFETY: only the vector led to the buffer. A method of it that is running holds no slot while it calls out.
        let result = read(unsafe { &*buffer.filled() });
        assert!(self.is_empty(), "a GcVec cannot be changed while it is being saved");
        result
    }

    /// # Safety
    /// The buffer was made since the last collection, and the elements get only pointers to objects that were too.
    pub(crate) unsafe fn elements_mut(&mut self) -> &mut [T] {
        // SAFETY: only the vector leads to the buffer, and such writes need no barrier.
        self.0.get().map_or(&mut [], |buffer| unsafe { &mut *buffer.filled() })
    }
}
