//! Each public item, used as a program would use it.

#![forbid(unsafe_code)]

mod cells;
mod containers;
mod entering;
mod handles;
mod map;
mod options;
mod pointers;
mod roots;
mod slices;
mod statistics;
