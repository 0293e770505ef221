//! A census by allocation site.

use super::{
    Census, Tally,
    output::printable,
    tally::{Table, biggest_first},
};
use std::{collections::BTreeMap, fmt, sync::Arc};

/// Estimates of the live objects that each [`Site`](super::Site) made, from the [samples](super::Sampling).
///
/// `Display` prints a table with the biggest site first. A precision, as in `{:.10}`, limits the number of sites. The
/// last two rows are the sum of the estimates and the real total, which includes the objects that were made while
/// sampling was off.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// mc.start_sampling(Sampling::every_object());
/// mc.set_site(mc.site("main.js:3"));
/// let _kept = mc.root(mc.alloc_str("text"));
/// let sites: SiteCensus = Graph::capture(mc).census().by_site();
/// assert!(sites.to_string().contains("main.js:3"));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteCensus {
    /// By the site's name, and then by the type's full name.
    sites: BTreeMap<Arc<str>, BTreeMap<&'static str, Tally>>,
    real_total: Tally,
    is_difference: bool,
}

impl Census {
    /// Groups this census's objects by the site that made them. The result has no sites unless the heap has been
    /// [sampling](crate::Mutator::start_sampling).
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// mc.set_site(mc.site("main.js:3"));
    /// let _first = mc.root(mc.alloc(1u8));
    /// let before = Graph::capture(mc).census();
    /// let _second = mc.root(mc.alloc(2u8));
    /// assert_eq!(Graph::capture(mc).census().since(&before).by_site().of("main.js:3").count, 1);
    /// # });
    /// ```
    pub fn by_site(&self) -> SiteCensus {
        let mut sites = BTreeMap::<_, BTreeMap<_, Tally>>::new();
        for ((site, name, _), &tally) in &self.estimates {
            sites.entry(Arc::clone(site)).or_default().entry(*name).or_default().add(tally);
        }
        SiteCensus { sites, real_total: self.total(), is_difference: self.is_difference }
    }
}

impl SiteCensus {
    /// The sum of the estimates.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// let _kept = mc.root((mc.alloc(1u8), mc.alloc_str("two")));
    /// assert_eq!(Graph::capture(mc).census().by_site().total().count, 2);
    /// # });
    /// ```
    pub fn total(&self) -> Tally {
        Tally::sum(self.sites.values().flat_map(BTreeMap::values))
    }

    /// The estimate for the site with this name.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// let _kept = mc.root(mc.alloc(1u8));
    /// let sites = Graph::capture(mc).census().by_site();
    /// assert_eq!((sites.of("(no site)").count, sites.of("main.js:3").count), (1, 0));
    /// # });
    /// ```
    pub fn of(&self, site: &str) -> Tally {
        Tally::sum(self.sites.get(site).into_iter().flat_map(BTreeMap::values))
    }

    /// Each site's name and its estimate, largest first by `bytes + owned_bytes`.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// let _small = mc.root(mc.alloc(1u8));
    /// mc.set_site(mc.site("table"));
    /// let _big = mc.root(mc.alloc([0u8; 100]));
    /// assert!(Graph::capture(mc).census().by_site().sites().map(|(name, _)| name).eq(["table", "(no site)"]));
    /// # });
    /// ```
    pub fn sites(&self) -> impl ExactSizeIterator<Item = (&str, Tally)> {
        biggest_first(self.sites.iter().map(|(site, types)| (&**site, Tally::sum(types.values()))))
    }

    /// The types that `site` made: each type's full name and its estimate, largest first by `bytes + owned_bytes`.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// mc.set_site(mc.site("main.js:3"));
    /// let _kept = mc.root((mc.alloc(1u8), mc.alloc_slice([0u64; 100])));
    /// assert!(Graph::capture(mc).census().by_site().types("main.js:3").map(|(name, _)| name).eq(["[u64]", "u8"]));
    /// # });
    /// ```
    pub fn types(&self, site: &str) -> impl ExactSizeIterator<Item = (&'static str, Tally)> + use<> {
        biggest_first(self.sites.get(site).into_iter().flatten().map(|(&name, &tally)| (name, tally)))
    }
}

impl fmt::Display for SiteCensus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::start(f, "site (estimated from samples)", self.is_difference)?;
        table.rows(self.sites().map(|(site, tally)| (printable(site), tally)))?;
        table.row("(estimated total)", self.total())?;
        table.row("(real total)", self.real_total)
    }
}
