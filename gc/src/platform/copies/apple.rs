//! Finding [the meeting place](super#the-loader) through a section of a Mach-O image.

use super::registry::{self, Link};
use std::{
    ffi::{c_char, c_ulong, c_void},
    mem::MaybeUninit,
};

pub(super) const HAS_CONSTRUCTOR: bool = true;

// In the same module as `WORD`, so that a linker that takes one from a static library takes both.
#[used]
#[unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")]
static CONSTRUCTOR: extern "C" fn() = registry::join;

#[used]
#[unsafe(link_section = "__DATA,__tenure")]
static WORD: Link = Link::new();

/// The start of an image.
#[repr(C)]
struct Header {
    _magic_and_processor: [u32; 3],
    file_type: u32,
}

const MH_EXECUTE: u32 = 2;

// The `libc` crate has deprecated the first two, and lacks the third.
unsafe extern "C" {
    safe fn _dyld_image_count() -> u32;
    safe fn _dyld_get_image_header(index: u32) -> *const Header;
    fn getsectiondata(
        image: *const Header,
        segment: *const c_char,
        section: *const c_char,
        bytes: *mut c_ulong,
    ) -> *mut c_void;
}

#[inline(never)]
pub(super) fn meeting_place() -> Option<&'static Link> {
    if !keep_loaded() {
        return None;
    }
    let images = (0.._dyld_image_count()).map(|index| _dyld_get_image_header(index));
    images.filter(|image| !image.is_null()).find_map(|image| {
        // SAFETY: constructors run under dyld's lock, so no image is being unloaded. The section holds only
        // words like `WORD`, and its image's own constructor keeps it loaded.
        unsafe { getsectiondata(image, c"__DATA".as_ptr(), c"__tenure".as_ptr(), &mut 0).cast::<Link>().as_ref() }
    })
}

/// Returns whether this image now stays loaded for good.
fn keep_loaded() -> bool {
    let mut image = MaybeUninit::uninit();
    // SAFETY: `dladdr` takes any address, and has room for its answer.
    if unsafe { libc::dladdr((&raw const WORD).cast(), image.as_mut_ptr()) } == 0 {
        return false;
    }
    // SAFETY: `dladdr` succeeded, so these are the header and the name of this image, which is running.
    // With `RTLD_NOLOAD`, no image is loaded and no code runs.
    unsafe {
        let libc::Dl_info { dli_fname: name, dli_fbase: header, .. } = image.assume_init();
        (*header.cast::<Header>()).file_type == MH_EXECUTE
            || !libc::dlopen(name, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE).is_null()
    }
}
