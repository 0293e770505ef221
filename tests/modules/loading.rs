//! Loading the package in `module`.

use crate::library::{Library, built_path};
use native_module::Actions;
use std::{env::consts, fs, path::Path, ptr};

impl Library {
    pub fn load() -> Self {
        Self::open(&built_path("native_module"))
    }

    /// Loads the module from a file of this name, which makes it one more copy.
    pub fn load_as(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let path = folder.join(format!("{name}{}", consts::DLL_SUFFIX));
        fs::create_dir_all(folder).unwrap();
        fs::copy(built_path("native_module"), &path).unwrap();
        Self::open(&path)
    }

    pub fn actions(&self) -> &Actions {
        // SAFETY: that is the static's type.
        let actions = unsafe { self.get(c"ACTIONS") };
        assert!(!ptr::eq(actions, &native_module::ACTIONS), "the module's code is not its own");
        actions
    }
}
