//! Counting the live objects by type and generation.

use super::{
    Generation, Graph, Tally, names,
    tally::{Table, biggest_first},
};
use std::{any, collections::BTreeMap, fmt, sync::Arc};

const GENERATIONS: [(Generation, &str); 2] = [(Generation::Young, "(young)"), (Generation::Old, "(old)")];

/// The live objects of a heap, summed by type and generation, or the difference between two such sums.
///
/// `Display` prints a table with the biggest type first. A precision, as in `{:.10}`, limits the number of types.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root((mc.alloc(1u8), mc.alloc_slice([0u64; 100])));
/// let table = format!("{:.1}", Graph::capture(mc).census());
/// assert!(table.contains("[u64]") && table.contains("(1 more)"));
/// # });
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// By the type's full name. No tally is all zeros.
    tallies: BTreeMap<(&'static str, Generation), Tally>,
    /// From the samples, by the site's name too.
    pub(super) estimates: BTreeMap<(Arc<str>, &'static str, Generation), Tally>,
    pub(super) is_difference: bool,
}

impl Graph {
    /// Sums the objects by type and generation.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _kept = mc.root((mc.alloc(1u64), mc.alloc(2u64), mc.alloc_str("three")));
    ///     let census = tenure::profile::Graph::capture(mc).census();
    ///     assert_eq!((census.total().count, census.of::<u64>().count), (3, 2));
    ///     println!("{census}");
    /// });
    /// ```
    pub fn census(&self) -> Census {
        let mut by_descriptor = vec![[Tally::default(); GENERATIONS.len()]; self.raw.types.len()];
        self.for_each_visit(|visit| {
            if let Some(generation) = visit.node.generation().filter(|_| visit.is_first) {
                by_descriptor[visit.node.raw().type_index as usize][generation as usize].add(Tally::of(visit.node));
            }
        });
        let mut census = Census::default();
        for (info, tallies) in self.raw.types.iter().zip(by_descriptor) {
            for ((generation, _), tally) in GENERATIONS.into_iter().zip(tallies).filter(|(_, tally)| tally.count > 0) {
                census.tallies.entry((info.name(), generation)).or_default().add(tally);
            }
        }
        let estimates = self.estimate(|node, site| Some((site, node.raw().type_index, node.generation()?)));
        for ((site, type_index, generation), tally) in estimates {
            let (site, name) = (&self.raw.sites[site as usize].name, self.raw.types[type_index as usize].name());
            census.estimates.entry((Arc::clone(site), name, generation)).or_default().add(tally);
        }
        census
    }
}

impl Census {
    /// The sum over all types.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root((mc.alloc(1u8), mc.alloc_str("two")));
    /// assert_eq!(Graph::capture(mc).census().total().count, 2);
    /// # });
    /// ```
    pub fn total(&self) -> Tally {
        self.sum(|_| true)
    }

    /// The sum over the objects that were allocated as a `T`.
    ///
    /// Types are told apart by [`std::any::type_name`].
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root((mc.alloc(1u8), mc.alloc_str("two")));
    /// let census = Graph::capture(mc).census();
    /// assert_eq!((census.of::<str>().count, census.of::<String>().count), (1, 0));
    /// # });
    /// ```
    pub fn of<T: ?Sized>(&self) -> Tally {
        self.sum(|name| name == any::type_name::<T>())
    }

    /// Each type's full name and its sum, largest first by `bytes + owned_bytes`.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _kept = mc.root((mc.alloc(1u8), mc.alloc_slice([0u64; 100])));
    ///     let census = tenure::profile::Graph::capture(mc).census();
    ///     assert!(census.types().map(|(name, _)| name).eq(["[u64]", "u8"]));
    /// });
    /// ```
    pub fn types(&self) -> impl ExactSizeIterator<Item = (&'static str, Tally)> + use<> {
        let mut types = BTreeMap::<_, Tally>::new();
        self.tallies.iter().for_each(|(&(name, _), &tally)| types.entry(name).or_default().add(tally));
        biggest_first(types)
    }

    /// The part of this census that is in one generation.
    ///
    /// ```
    /// use tenure::profile::{Generation, Graph};
    ///
    /// tenure::Heap::new().enter(|mc| {
    ///     let _old = mc.root(mc.alloc(1));
    ///     mc.collect();
    ///     let _young = mc.root(mc.alloc(2));
    ///     assert_eq!(Graph::capture(mc).census().generation(Generation::Old).total().count, 1);
    /// });
    /// ```
    #[must_use]
    pub fn generation(&self, generation: Generation) -> Self {
        let mut part = self.clone();
        part.tallies.retain(|key, _| key.1 == generation);
        part.estimates.retain(|key, _| key.2 == generation);
        part
    }

    /// Subtracts an earlier census from this one, to show what has grown and what has shrunk.
    ///
    /// ```
    /// use tenure::profile::Graph;
    ///
    /// tenure::Heap::new().enter(|mc| {
    ///     let number = mc.root(mc.alloc(1u8));
    ///     let before = Graph::capture(mc).census();
    ///     drop(number);
    ///     let _text = mc.root(mc.alloc_str("new"));
    ///     let change = Graph::capture(mc).census().since(&before);
    ///     assert_eq!((change.of::<str>().count, change.of::<u8>().count), (1, -1));
    /// });
    /// ```
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let tallies = difference(&self.tallies, &earlier.tallies);
        Self { tallies, estimates: difference(&self.estimates, &earlier.estimates), is_difference: true }
    }

    fn sum(&self, is_wanted: impl Fn(&str) -> bool) -> Tally {
        Tally::sum(self.tallies.iter().filter(|((name, _), _)| is_wanted(name)).map(|(_, tally)| tally))
    }
}

fn difference<K: Clone + Ord>(later: &BTreeMap<K, Tally>, earlier: &BTreeMap<K, Tally>) -> BTreeMap<K, Tally> {
    let mut tallies = later.clone();
    earlier.iter().for_each(|(key, &tally)| tallies.entry(key.clone()).or_default().subtract(tally));
    tallies.retain(|_, tally| *tally != Tally::default());
    tallies
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::start(f, "type", self.is_difference)?;
        let (full_names, tallies): (Vec<_>, Vec<_>) = self.types().unzip();
        let names: Vec<_> = names::readable(full_names.into_iter()).collect();
        table.rows(names.into_iter().zip(tallies))?;
        for (generation, name) in GENERATIONS {
            table.row(name, self.generation(generation).total())?;
        }
        table.row("(total)", self.total())
    }
}
