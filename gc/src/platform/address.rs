//! Addresses as numbers.

use std::{fmt, ops, ptr};

/// The size of a pointer, and the alignment of every object.
pub(crate) const WORD: usize = size_of::<usize>();

/// The size of a cache line, as far as prefetching cares.
pub(crate) const LINE_BYTES: usize = 64;

/// An address that need not point at anything.
///
/// Objects move between mappings, so a pointer cannot keep the provenance that it started with.
/// Each mapping's provenance is exposed when it is made, and [`Address::as_ptr`] picks it up again.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Address(pub(crate) usize);

impl Address {
    /// The address of `pointer`, for comparing, or for memory that is already exposed.
    #[inline(always)]
    pub(crate) fn of<T: ?Sized>(pointer: *const T) -> Self {
        Self(pointer.addr())
    }

    #[inline(always)]
    pub(crate) fn as_ptr<T>(self) -> *mut T {
        ptr::with_exposed_provenance_mut(self.0)
    }

    /// Starts loading this address's line into the cache, on x86-64 and AArch64. Any address will do.
    #[inline(always)]
    pub(crate) fn prefetch(self) {
        std::cfg_select! {
            target_arch = "x86_64" => {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                // SAFETY: a prefetch cannot fault, and SSE is part of x86-64.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(ptr::without_provenance(self.0)) };
            }
            all(target_arch = "aarch64", not(miri)) => {
                // SAFETY: a prefetch cannot fault, and changes nothing that a program can see.
                unsafe { std::arch::asm!("prfm pldl1keep, [{:x}]", in(reg) self.0, options(nomem, nostack, preserves_flags)) };
            }
            _ => {}
        }
    }

    /// Prefetches the first line's worth of what the word at this address points to, if it looks like a pointer.
    ///
    /// The word may be padding, which only assembly may read. A small number is passed over, as the processor
    /// would search the page tables for it each time.
    ///
    /// # Safety
    /// The word is mapped.
    #[inline(always)]
    pub(crate) unsafe fn prefetch_pointee(self) {
        std::cfg_select! {
            all(target_arch = "x86_64", target_pointer_width = "64", not(miri)) => {
                // SAFETY: it reads a mapped word, and nothing depends on what it finds.
                unsafe {
                    std::arch::asm!(
                        "mov {word}, [{at}]",
                        "cmp {word}, {least}",
                        "cmovl {word}, rsp",
                        "prefetcht0 [{word}]",
                        "prefetcht0 [{word} + 63]",
                        at = in(reg) self.as_ptr::<u8>(),
                        word = out(reg) _,
                        least = const 1 << 22,
                        options(readonly, nostack),
                    );
                }
            }
            all(target_arch = "aarch64", target_pointer_width = "64", not(miri)) => {
                // SAFETY: as above.
                unsafe {
                    std::arch::asm!(
                        "ldr {word}, [{at}]",
                        "cmp {word}, {least}",
                        "csel {word}, {at}, {word}, lt",
                        "prfm pldl1keep, [{word}]",
                        "prfm pldl1keep, [{word}, 56]",
                        at = in(reg) self.as_ptr::<u8>(),
                        word = out(reg) _,
                        least = const 1 << 22,
                        options(readonly, nostack),
                    );
                }
            }
            _ => {}
        }
    }

    /// Prefetches the lines at these distances from this address.
    #[inline(always)]
    pub(crate) fn prefetch_around<const N: usize>(self, offsets: [isize; N]) {
        for offset in offsets {
            Self(self.0.wrapping_add_signed(offset)).prefetch();
        }
    }

    /// Prefetches the line that is `bytes` further on.
    #[inline(always)]
    pub(crate) fn prefetch_ahead(self, bytes: usize) {
        Self(self.0.wrapping_add(bytes)).prefetch();
    }

    #[inline(always)]
    pub(crate) fn align_down(self, alignment: usize) -> Self {
        Self(self.0 & !(alignment - 1))
    }

    #[inline(always)]
    pub(crate) fn align_up(self, alignment: usize) -> Self {
        Self((self.0 + alignment - 1) & !(alignment - 1))
    }
}

impl ops::Add<usize> for Address {
    type Output = Self;

    #[inline(always)]
    fn add(self, bytes: usize) -> Self {
        Self(self.0 + bytes)
    }
}

impl ops::Sub<usize> for Address {
    type Output = Self;

    #[inline(always)]
    fn sub(self, bytes: usize) -> Self {
        Self(self.0 - bytes)
    }
}

impl ops::Sub for Address {
    type Output = usize;

    #[inline(always)]
    fn sub(self, lower: Self) -> usize {
        self.0 - lower.0
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
