//! Derives that are pointed at something other than the library. Most such attempts do not compile: see `ui/imitation`.

use tenure::{Gc, Trace};

#[test]
fn offsets_do_not_come_from_the_crates_path_or_a_name_in_scope() {
    #[expect(unused_imports, unused_macros, reason = "the derive must not use them")]
    mod imitation {
        pub use tenure::*;

        pub mod macro_support {
            macro_rules! always_zero {
                ($($any:tt)*) => {
                    0
                };
            }
            pub(crate) use always_zero as offset_of;
            pub use tenure::macro_support::*;
        }

        pub mod mem {
            pub(crate) use super::macro_support::offset_of;
        }
    }
    #[expect(unused_imports, reason = "the derive must not use them")]
    use {imitation as core, imitation as __core};

    #[derive(Trace)]
    #[trace(crate = imitation)]
    #[repr(C)]
    struct Second<'gc>(usize, Gc<'gc, u8>);

    assert_eq!(Second::POINTERS.bitmap(), Some(0b10));
}
