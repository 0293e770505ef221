//! The collector's fixed settings, each with its trade-off.

mod collector;
mod pauses;
mod program;
mod sizing;

pub(crate) use {collector::*, pauses::*, program::*, sizing::*};
