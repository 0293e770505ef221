//! Saving and loading graphs.

#![forbid(unsafe_code)]

mod formats;
mod shapes;
