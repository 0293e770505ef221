//! Finding [the meeting place](super#the-loader) through a note, which the loader maps and `strip` keeps.

use super::registry::{self, Link};
use std::{
    arch::global_asm,
    ffi::{c_char, c_int, c_void},
    ptr, slice,
};

pub(super) const HAS_CONSTRUCTOR: bool = true;

// A linker takes from a static library only the object files that something refers to. The constructor and the
// note are in the same one as `WORD`, because they are in the same module. The priority comes before any of a program's.
#[used]
#[unsafe(link_section = ".init_array.00100")]
static CONSTRUCTOR: extern "C" fn() = registry::join;

static WORD: Link = Link::new();

/// The note's sizes, type and name. The distance from their end to the word follows.
const SIGNATURE: [u32; 6] =
    [12, 4, 1, u32::from_ne_bytes(*b"tenu"), u32::from_ne_bytes(*b"re-c"), u32::from_ne_bytes(*b"opy\0")];

// A distance to a hidden symbol needs no relocation, so the note can be read-only.
global_asm!(
    ".hidden {word}",
    ".pushsection .note.tenure, \"a\", %note",
    ".balign 4",
    ".long {}, {}, {}, {}, {}, {}",
    ".long {word} - .",
    ".popsection",
    const SIGNATURE[0],
    const SIGNATURE[1],
    const SIGNATURE[2],
    const SIGNATURE[3],
    const SIGNATURE[4],
    const SIGNATURE[5],
    word = sym WORD,
);

/// The flag of a readable segment, which the `libc` crate has only for Linux.
const PF_R: u32 = 4;

/// A walk through the loaded binaries, in the order of their loading, as far as this one.
#[derive(Default)]
struct Search {
    binaries_passed: usize,
    first_word: Option<*const Link>,
    own_name: Option<*const c_char>,
}

// Inlined into another binary, it could not reach the hidden symbol.
#[inline(never)]
pub(super) fn meeting_place() -> Option<&'static Link> {
    let mut search = Search::default();
    // SAFETY: `visit` takes its last argument for a `Search`.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    // SAFETY: the loader keeps a binary's name while the binary runs.
    let is_kept = unsafe { keep_loaded(search.own_name?) };
    // The program is listed first, and stays even if the loader does not know it by that name.
    if !is_kept && search.binaries_passed > 0 {
        return None;
    }
    // SAFETY: the word is a static of a binary whose own constructor keeps it loaded.
    search.first_word.map(|word| unsafe { &*word })
}

/// # Safety
/// `binary` comes from `dl_iterate_phdr`, and `search` is a `Search` that nothing else is using.
unsafe extern "C" fn visit(binary: *mut libc::dl_phdr_info, _size: usize, search: *mut c_void) -> c_int {
    // SAFETY: the loader's description is valid during this call, and `meeting_place` has lent its search.
    let (binary, search) = unsafe { (&*binary, &mut *search.cast::<Search>()) };
    // SAFETY: the loader keeps the binary mapped during this call.
    for word in unsafe { words(binary) } {
        search.first_word.get_or_insert(word);
        if ptr::eq(word, &WORD) {
            search.own_name = Some(binary.dlpi_name);
            return 1;
        }
    }
    search.binaries_passed += 1;
    0
}

/// The word of each copy in `binary`.
///
/// # Safety
/// It describes a binary that stays mapped while the iterator is used.
unsafe fn words(binary: &libc::dl_phdr_info) -> impl Iterator<Item = *const Link> {
    let segments = match binary.dlpi_phdr.is_null() {
        true => &[],
        // SAFETY: a mapped binary has so many program headers there.
        false => unsafe { slice::from_raw_parts(binary.dlpi_phdr, binary.dlpi_phnum.into()) },
    };
    let of_type = move |wanted| segments.iter().filter(move |segment| segment.p_type == wanted);
    let notes = of_type(libc::PT_NOTE).filter_map(move |notes| {
        let is_mapped = of_type(libc::PT_LOAD)
            .filter(|load| load.p_flags & PF_R != 0)
            .any(|load| load.p_vaddr <= notes.p_vaddr && notes.p_vaddr + notes.p_memsz <= load.p_vaddr + load.p_memsz);
        let start = ptr::with_exposed_provenance::<u32>(binary.dlpi_addr.wrapping_add(notes.p_vaddr) as usize);
        let is_readable = is_mapped && start.is_aligned() && !start.is_null();
        // SAFETY: the range is aligned and lies in a readable segment, and nothing writes to notes.
        is_readable.then(|| unsafe { slice::from_raw_parts(start, notes.p_memsz as usize / size_of::<u32>()) })
    });
    // Searching for the signature needs no knowledge of how other notes are padded.
    notes.flat_map(<[u32]>::array_windows::<7>).filter(|note| note.starts_with(&SIGNATURE)).map(|[.., distance]| {
        let word = ptr::from_ref(distance).addr().wrapping_add_signed(distance.cast_signed() as isize);
        ptr::with_exposed_provenance(word)
    })
}

/// Returns whether the binary now stays loaded for good.
///
/// # Safety
/// `name` is null or a C string.
#[cfg(not(any(target_env = "musl", target_feature = "crt-static")))]
unsafe fn keep_loaded(name: *const c_char) -> bool {
    // SAFETY: a C string has at least its final zero. With `RTLD_NOLOAD`, no binary is loaded and no code runs.
    unsafe {
        let is_program = name.is_null() || name.read() == 0;
        is_program || !libc::dlopen(name, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE).is_null()
    }
}

/// musl unloads nothing, and a static program cannot be unloaded.
///
/// # Safety
/// None here: the signature matches the other one's.
#[cfg(any(target_env = "musl", target_feature = "crt-static"))]
unsafe fn keep_loaded(_name: *const c_char) -> bool {
    true
}
