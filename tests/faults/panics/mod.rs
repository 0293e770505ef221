//! The program's own code panics at each point in turn.

mod bodies;
mod callbacks;
mod destructors;
mod iterators;
mod tables;
mod trial;

use trial::{Fragile, Trial, at_and_after_each_point, at_each_point};
