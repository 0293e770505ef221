//! Saving and loading graphs.

#![forbid(unsafe_code)]

mod exactness;
mod formats;
mod shapes;
mod version_1;
