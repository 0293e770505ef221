//! Where objects live. [`Spaces`] sorts a heap's blocks into the [`Nursery`], the [`OldSpace`] and
//! the [`LargeSpace`], and moves them from one to another.

mod block_run;
mod bump;
mod copy_space;
mod hole_filler;
mod holes;
pub(crate) mod identity;
mod large;
mod nursery;
mod old;
mod old_allocator;
mod poison;
mod spaces;
mod vacated;

pub(crate) use bump::Bump;
pub(crate) use copy_space::CopySpace;
pub(crate) use hole_filler::HoleFiller;
pub(crate) use large::LargeSpace;
use nursery::Nursery;
pub(crate) use old::OldSpace;
pub(crate) use old_allocator::OldAllocator;
pub(crate) use spaces::Spaces;
