//! Memory from the operating system, cut into blocks, and the tables that describe it.
//!
//! Memory flows from the [system](crate::platform::pages) in chunks to one process-wide [`pool`], and from there to
//! each heap's [`BlockStore`]. Heaps pass free blocks to each other through the [`warm`] pool. Nothing is stored in
//! the blocks but objects: all that is known about an address is in its [`region`]'s tables.
//!
//! Writing to those tables is memory-safe in itself, so it needs no `unsafe`. The collector's unsafe code trusts
//! what they say, so a wrong kind, mark or clean card corrupts the heap.

mod bitmap;
mod block;
mod card;
mod extent;
mod free_extents;
pub(crate) mod list;
mod pool;
mod region;
mod store;
mod tails;
pub(crate) mod warm;

pub(crate) use bitmap::Bitmap;
pub(crate) use block::{BLOCK_BYTES, Block, BlockKind, HeapId};
pub(crate) use card::{CARD_BYTES, Card, CardMap, Words};
pub(crate) use extent::Extent;
pub(crate) use store::{Allowance, BlockStore};
