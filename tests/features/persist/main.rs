//! Saving and loading graphs.

#![forbid(unsafe_code)]

mod collections;
mod containers;
mod damage;
mod evolution;
mod exactness;
mod formats;
mod hashing;
mod limits;
mod plain;
mod saving;
mod shapes;
mod situations;
mod tables;
mod version_1;
mod weak;
