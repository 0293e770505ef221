//! Naming the place in a script that is allocating.

use crate::{
    heap::{Mode, Mutator},
    memory::HeapId,
};
use std::num::NonZeroU32;

/// An allocation site of one heap: a script line, a function, or whatever else the program wants objects counted by.
///
/// It holds no pointer, and can be kept in an object, beside the code that it stands for.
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
    /// The site with this name. The heap keeps each name until it is dropped.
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

    /// Sets the site of the objects that this thread makes in this heap from now on, and returns the one before.
    ///
    /// It costs a comparison and a store. A thread enters a heap with no site, which reports call `(no site)`. If it
    /// enters again from inside, both mutators have one site between them. Sites are recorded only while the heap
    /// [samples](Self::start_sampling).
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
