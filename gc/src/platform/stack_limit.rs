//! How much of the thread's stack is left.

use crate::platform::Address;
use std::cell::Cell;

thread_local! {
    // Asking can mean reading a file, so it is done once. It has no destructor.
    static BOUNDS: Cell<Option<(usize, usize)>> = const { Cell::new(None) };
}

/// The bytes of stack below `position`, unless the system cannot tell or it is on a coroutine's stack.
pub(crate) fn room_below(position: Address) -> Option<usize> {
    let (low, high) = BOUNDS.get().or_else(bounds).unwrap_or_default();
    BOUNDS.set(Some((low, high)));
    (low..high).contains(&position.0).then(|| position.0 - low)
}

/// The lowest and highest address of this thread's stack.
fn bounds() -> Option<(usize, usize)> {
    std::cfg_select! {
        all(any(target_os = "linux", target_os = "android"), not(miri)) => {
            let mut attributes = std::mem::MaybeUninit::uninit();
            let (mut low, mut bytes) = (std::ptr::null_mut(), 0);
            // SAFETY: the attributes are read and destroyed only once the first call has filled them in.
            unsafe {
                if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
                    return None;
                }
                let status = libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut low, &raw mut bytes);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
                (status == 0).then(|| (low.addr(), low.addr() + bytes))
            }
        }
        all(target_vendor = "apple", not(miri)) => {
            // SAFETY: both only read the record of the calling thread, which is alive.
            let (high, bytes) = unsafe {
                let thread = libc::pthread_self();
                (libc::pthread_get_stackaddr_np(thread).addr(), libc::pthread_get_stacksize_np(thread))
            };
            Some((high.checked_sub(bytes)?, high))
        }
        all(windows, not(miri)) => {
            let (mut low, mut high) = (0, 0);
            // SAFETY: it writes one word through each pointer.
            unsafe { windows_sys::Win32::System::Threading::GetCurrentThreadStackLimits(&raw mut low, &raw mut high) };
            Some((low, high))
        }
        _ => None,
    }
}
