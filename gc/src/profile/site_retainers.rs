//! Retainer sets by allocation site.

use super::{RetainerSet, Tally, output::printable, tally::Table};
use std::fmt;

/// Estimates of the live objects for each pair of a [`Site`](super::Site) and a [`RetainerSet`], from the
/// [samples](super::Sampling). They show where objects were made, and what keeps them alive.
///
/// `Display` prints a table of the [`rows`](Self::rows). A precision, as in `{:.10}`, limits the number of rows.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// mc.start_sampling(Sampling::every_object());
/// mc.set_site(mc.site("main.js:3"));
/// let _kept = mc.root(mc.alloc(GcCell::new(mc.alloc(1u8))));
/// let graph = Graph::capture(mc);
/// let sites: SiteRetainers = graph.retainers().by_site();
/// assert!(sites.to_string().contains("main.js:3 retained by {GcCell<Gc<u8>>}"));
/// # });
/// ```
#[derive(Clone, Debug)]
pub struct SiteRetainers<'g> {
    pub(super) rows: Vec<(&'g str, RetainerSet<'g>, Tally)>,
}

impl<'g> SiteRetainers<'g> {
    /// The rows, biggest first. Each has a site's name, a retainer set, and the estimate for the objects that have
    /// both.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// mc.set_site(mc.site("main.js:3"));
    /// let _pin = mc.pin(mc.alloc(1u8));
    /// let graph = Graph::capture(mc);
    /// let (site, set, tally) = graph.retainers().by_site().rows().next().unwrap();
    /// assert_eq!((site, &*set.to_string(), tally.count), ("main.js:3", "{pin}", 1));
    /// # });
    /// ```
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&'g str, RetainerSet<'g>, Tally)> {
        self.rows.iter().copied()
    }
}

impl fmt::Display for SiteRetainers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows().map(|(site, set, tally)| (format!("{} retained by {set}", printable(site)), tally));
        Table::start(f, "site and retainers (estimated from samples)", false)?.rows(rows)
    }
}
