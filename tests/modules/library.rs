//! Loading a dynamic library.

use std::{
    env::{self, consts},
    ffi::{CStr, CString, c_void},
    path::{Path, PathBuf},
};

#[cfg(unix)]
use libc::{dlclose, dlsym};

#[cfg(windows)]
unsafe extern "system" {
    fn LoadLibraryA(path: *const std::ffi::c_char) -> *mut c_void;
    #[link_name = "GetProcAddress"]
    fn dlsym(library: *mut c_void, name: *const std::ffi::c_char) -> *mut c_void;
    #[link_name = "FreeLibrary"]
    fn dlclose(library: *mut c_void) -> i32;
}

pub struct Library(*mut c_void);

impl Library {
    pub fn open(path: &Path) -> Self {
        let name = CString::new(path.to_str().unwrap()).unwrap();
        // SAFETY: the file is a module of the tests, whose only constructors are std's and Tenure's.
        let library = unsafe {
            cfg_select! {
                unix => libc::dlopen(name.as_ptr(), libc::RTLD_NOW),
                windows => LoadLibraryA(name.as_ptr()),
            }
        };
        assert!(!library.is_null(), "{} does not load", path.display());
        Self(library)
    }

    /// # Safety
    /// The module has a static of type `T` by that name.
    pub unsafe fn get<T>(&self, name: &CStr) -> &T {
        // SAFETY: the library is open, and one build made both sides' `T`.
        unsafe { dlsym(self.0, name.as_ptr()).cast::<T>().as_ref() }.expect("the module has the symbol")
    }

    pub fn unload(self) {
        // SAFETY: the handle is open, and nothing borrows from it.
        unsafe { dlclose(self.0) };
    }
}

/// Where cargo put the `cdylib` of the crate `name`.
pub fn built_path(name: &str) -> PathBuf {
    env::current_exe().unwrap().with_file_name(format!("{}{name}{}", consts::DLL_PREFIX, consts::DLL_SUFFIX))
}
