//! Finding [the meeting place](super#the-loader) through a section of a PE module.
//!
//! A named mapping would be shorter, but another process could make it first and fill it with pointers.

use super::registry::{self, Link};
use std::ptr;
use windows_sys::Win32::{
    Foundation::HMODULE,
    System::{
        LibraryLoader::{GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW},
        ProcessStatus::K32EnumProcessModules,
        Threading::GetCurrentProcess,
    },
};

pub(super) const HAS_CONSTRUCTOR: bool = true;

// In the same module as `WORD`, so that a linker that takes one from a static library takes both.
// A program's own constructors are in `.CRT$XCU`, which comes later.
#[used]
#[unsafe(link_section = ".CRT$XCT")]
static CONSTRUCTOR: extern "C" fn() = registry::join;

#[used]
#[unsafe(link_section = ".tenure")]
static WORD: Link = Link::new();

/// How many modules may have been loaded before the first that has a copy. The list is on the stack,
/// as the global allocator may not be ready.
const MAX_MODULES: usize = 2048;

#[inline(never)]
pub(super) fn meeting_place() -> Option<&'static Link> {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    let (mut modules, mut bytes) = ([ptr::null_mut(); MAX_MODULES], 0);
    // SAFETY: with these flags the name is any address in the module, and the list has the size that is given.
    let is_listed = unsafe {
        GetModuleHandleExW(flags, (&raw const WORD).cast(), &mut ptr::null_mut()) != 0
            && K32EnumProcessModules(
                GetCurrentProcess(),
                modules.as_mut_ptr(),
                size_of_val(&modules) as u32,
                &mut bytes,
            ) != 0
    };
    let count = if is_listed { bytes as usize / size_of::<HMODULE>() } else { 0 };
    // SAFETY: a DLL's constructors run under the loader's lock, so no module is being unloaded. The program's
    // do not, but it is listed first and has a word, which ends the search.
    modules.iter().take(count).find_map(|&module| unsafe { word(module) })
}

/// # Safety
/// The module is loaded, and stays so during the call.
unsafe fn word(module: HMODULE) -> Option<&'static Link> {
    // Offsets in the DOS header, in the PE header and in a section's header.
    const PE_HEADER: usize = 0x3c;
    const SECTION_COUNT: usize = 6;
    const OPTIONAL_HEADER_BYTES: usize = 20;
    const OPTIONAL_HEADER: usize = 24;
    const SECTION_ADDRESS: usize = 12;
    const SECTION_HEADER_BYTES: usize = 40;

    let start = module.cast::<u8>();
    // SAFETY: a module's handle is the address of its headers, which the loader has checked and mapped.
    // The section holds only zeroes and words like `WORD`, and its module's own constructor keeps it loaded.
    unsafe {
        let read_u16 = |at: *mut u8| usize::from(at.cast::<u16>().read_unaligned());
        let read_u32 = |at: *mut u8| at.cast::<u32>().read_unaligned() as usize;
        let header = start.add(read_u32(start.add(PE_HEADER)));
        let first = header.add(OPTIONAL_HEADER + read_u16(header.add(OPTIONAL_HEADER_BYTES)));
        let mut sections =
            (0..read_u16(header.add(SECTION_COUNT))).map(|index| first.add(index * SECTION_HEADER_BYTES));
        let section = sections.find(|section| section.cast::<[u8; 8]>().read() == *b".tenure\0")?;
        start.add(read_u32(section.add(SECTION_ADDRESS))).cast::<Link>().as_ref()
    }
}
