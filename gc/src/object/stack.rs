//! Where the running code is on its stack.

use crate::{config::tunables::RECURSION_BYTES, platform::Address};

/// An address at the top of the stack.
#[inline(always)]
pub(crate) fn position() -> Address {
    let address: usize;
    // The register is read where it can be, as AddressSanitizer keeps locals off the stack.
    std::cfg_select! {
        all(target_arch = "x86_64", not(miri)) => {
            // SAFETY: it copies a register, and touches no memory.
            unsafe { std::arch::asm!("mov {:r}, rsp", out(reg) address, options(nomem, nostack, preserves_flags)) };
        }
        all(target_arch = "aarch64", not(miri)) => {
            // SAFETY: it copies a register, and touches no memory.
            unsafe { std::arch::asm!("mov {:x}, sp", out(reg) address, options(nomem, nostack, preserves_flags)) };
        }
        _ => {
            let local = 0u8;
            address = std::hint::black_box(&raw const local).addr();
        }
    }
    Address(address)
}

/// Whether the calls since the frame that holds `local` have used up [`RECURSION_BYTES`].
///
/// Counting bytes and not levels allows for frames of any size, and needs no counter. If `local` is
/// not on this stack the answer is yes, which only costs time.
#[inline(always)]
pub(super) fn is_far_from<T>(local: &T) -> bool {
    Address::of(local).0.wrapping_sub(position().0) > RECURSION_BYTES
}
