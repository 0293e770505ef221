//! Naming the place in a script that is allocating.

use crate::{
    heap::{Mode, Mutator},
    memory::HeapId,
};
use std::num::NonZeroU32;

/// A label for the place that allocates an object: a script line, a function, or whatever else you want to count
/// objects by.
///
/// A site belongs to one heap. It holds no pointer, and can be stored in an object, beside the code that it stands for.
///
/// ```
/// use tenure::{Heap, profile::{Graph, Sampling, Site}};
///
/// Heap::new().enter(|mc| {
///     mc.start_sampling(Sampling::every_object());
///     let line: Site = mc.site("main.js:3");
///     mc.set_site(line);
///     let _kept = mc.root(mc.alloc_str("text"));
///     assert_eq!(Graph::capture(mc).census().by_site().of("main.js:3").count, 1);
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    heap: HeapId,
    number: NonZeroU32,
}

impl<M: Mode> Mutator<M> {
    /// Returns the site with this name, and makes it if it is new. The heap keeps every name until the heap is dropped.
    ///
    /// It takes a lock and looks the name up, so call it once for each site and keep the result.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     assert_eq!(mc.site("main.js:3"), mc.site("main.js:3"));
    ///     assert_ne!(mc.site("main.js:3"), mc.site("main.js:4"));
    /// });
    /// ```
    pub fn site(&self, name: &str) -> Site {
        Site { heap: self.heap_id(), number: self.with_collector(|collector| collector.intern_site(name)) }
    }

    /// Sets the site of the objects that this thread allocates in this heap from now on, and returns the previous site.
    ///
    /// It costs a comparison and a store. A thread that enters a heap starts with no site, which reports call
    /// `(no site)`. If the thread enters the same heap again from inside, the two mutators share one current site.
    /// Sites are recorded only while the heap is [sampling](Self::start_sampling).
    ///
    /// # Panics
    /// If the site is of another heap.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let parser = mc.site("parser");
    ///     let outer = mc.set_site(parser);
    ///     mc.alloc_str("token");
    ///     assert_eq!((outer, mc.set_site(outer)), (None, Some(parser)));
    /// });
    /// ```
    #[inline]
    #[track_caller]
    pub fn set_site(&self, site: impl Into<Option<Site>>) -> Option<Site> {
        let (site, heap) = (site.into(), self.heap_id());
        assert!(
            site.is_none_or(|site| site.heap == heap),
            "this site belongs to another heap: get one from this heap's `Mutator::site`"
        );
        self.site_number().replace(site.map(|site| site.number)).map(|number| Site { heap, number })
    }
}
