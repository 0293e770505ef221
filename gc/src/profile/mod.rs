//! A heap profiler, which says where the memory went and why an object is still alive.
//!
//! [`Graph::capture`] copies the shape of the live heap in one pause. The tools work on that copy,
//! so the program can go on meanwhile.
//!
//! | Question | Tool |
//! |---|---|
//! | What fills the heap? | [`Graph::census`] |
//! | What grows? | [`Census::since`], [`Timeline`] |
//! | Which script line made it? | [`Site`], [`Sampling`], [`Census::by_site`] |
//! | What kinds of thing hold it? | [`Graph::retainers`] |
//! | How much would letting go of this free? | [`Node::retained_bytes`] |
//! | Why is this alive? | [`Node::path`] |
//! | Which object has the handle that keeps it? | [`Node::holders`] |
//! | Why are minor collections slow? | [`Rescans`] |
//! | Can I browse it? | [`Mutator::write_snapshot`](crate::Mutator::write_snapshot), [`Graph::write_dot`] |
//! | Something else | [`Graph::walk`], [`Graph::walk_from`] |
//!
//! No tool recurses, and each takes time and memory about linear in the objects and pointers.
//!
//! ```
//! use tenure::{Gc, Heap, Trace, profile::Graph};
//!
//! #[derive(Trace)]
//! struct Cache<'gc> {
//!     pages: Vec<Gc<'gc, str>>,
//! }
//!
//! Heap::new().enter(|mc| {
//!     let _cache = mc.root(mc.alloc(Cache { pages: vec![mc.alloc_str("forgotten")] }));
//!     let graph = Graph::capture(mc);
//!     assert_eq!(graph.census().of::<str>().count, 1);
//!
//!     let page = graph.objects().find(|node| node.name() == "str").unwrap();
//!     assert!(page.path().to_string().ends_with(" -> Cache.pages -> str"));
//! });
//! ```

#![forbid(unsafe_code)]

mod census;
mod chart;
mod dominators;
mod dot;
mod estimate;
mod graph;
mod names;
mod node;
mod output;
mod path;
mod rescans;
mod retainers;
mod sampling;
mod site;
mod site_census;
mod site_retainers;
mod snapshot;
mod tally;
mod timeline;
mod walk;

pub use census::Census;
pub use graph::{FindError, Graph};
pub use node::{Edge, Generation, Node};
pub use path::Path;
pub use rescans::{Rescan, Rescans};
pub use retainers::{RetainerSet, Retainers};
pub use sampling::Sampling;
pub use site::Site;
pub use site_census::SiteCensus;
pub use site_retainers::SiteRetainers;
pub use tally::Tally;
pub use timeline::Timeline;
pub use walk::Visit;
