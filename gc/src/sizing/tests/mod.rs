//! The sizer's rules, against the histories of a made-up [heap](replay).

mod backstop;
mod compaction;
mod growth;
mod in_place;
mod limit;
mod nepotism;
mod nursery;
mod pacer;
mod pretenuring;
mod replay;
mod scavenger;
mod staleness;
mod trigger;
mod trimming;

const MIB: usize = 1 << 20;
