//! What the minor collections have rescanned, by type.

use super::names;
use crate::{
    config::Bytes,
    heap::{Mode, Mutator},
};
use std::{cmp::Reverse, fmt, panic::Location};

/// A breakdown of a heap's [`bytes_rescanned`](crate::Stats::bytes_rescanned), which shows what makes minor collections
/// slow. Objects are grouped by type, and roots by the line that made them.
///
/// `Display` prints a table with the costliest row first. A precision, as in `{:.10}`, limits the number of rows.
/// Values that have at most 4 KiB to scan are summed in the row `(others)`, unless they are parts of a large array.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let table = mc.root(mc.alloc(GcRefCell::new(vec![mc.alloc(0u8); 10_000])));
/// mc.collect();
/// table.get(mc).borrow_mut().push(mc.alloc(1));
/// mc.collect_minor();
/// assert!(Rescans::capture(mc).to_string().contains("GcRefCell<Vec<Gc<u8>>>"));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rescans {
    rows: Vec<Rescan>,
    total_bytes: u64,
}

/// One row of [`Rescans`].
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let _stack = mc.root(vec![mc.alloc(0u8); 10_000]);
/// mc.collect_minor();
/// let worst: Rescan = Rescans::capture(mc).rows()[0].clone();
/// assert!(worst.root.is_some() && worst.largest_bytes >= 10_000);
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rescan {
    /// The type of the objects or the rooted values, as [`std::any::type_name`] gives it.
    pub type_name: &'static str,
    /// Where the program made the roots, if they are roots.
    pub root: Option<&'static Location<'static>>,
    /// How many times these values were scanned. In a large array, each [card](crate::Stats#terms) that was written to
    /// counts as one scan.
    pub scans: u64,
    /// The bytes of all those scans.
    pub bytes: u64,
    /// The bytes of the largest single scan.
    pub largest_bytes: usize,
}

impl Rescans {
    /// Reads the heap's totals so far, without stopping any thread.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// Heap::new().enter(|mc| println!("{:.10}", Rescans::capture(mc)));
    /// ```
    pub fn capture<M: Mode>(mc: &Mutator<M>) -> Self {
        let blame = mc.with_collector(|collector| collector.blame().clone());
        let mut rows = Vec::from_iter(blame.iter().map(|(source, scans)| Rescan {
            type_name: source.type_name,
            root: source.root,
            scans: scans.count,
            bytes: scans.bytes,
            largest_bytes: scans.largest,
        }));
        rows.sort_unstable_by_key(|row| (Reverse(row.bytes), row.type_name, row.root));
        Self { rows, total_bytes: mc.stats().bytes_rescanned }
    }

    /// The rows, with the most bytes first.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// Heap::new().enter(|mc| assert!(Rescans::capture(mc).rows().is_empty()));
    /// ```
    pub fn rows(&self) -> &[Rescan] {
        &self.rows
    }
}

impl fmt::Display for Rescans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>10}{:>12}{:>12}  rescanned", "scans", "bytes", "largest")?;
        let names = names::readable(self.rows.iter().map(|row| row.type_name));
        let mut others = self.total_bytes;
        for (row, name) in self.rows.iter().zip(names).take(f.precision().unwrap_or(usize::MAX)) {
            write!(f, "\n{:>10}{:>12}{:>12}  {name}", row.scans, Bytes(row.bytes), Bytes::from(row.largest_bytes))?;
            if let Some(place) = row.root {
                write!(f, " in the root at {}:{}", place.file(), place.line())?;
            }
            others = others.saturating_sub(row.bytes);
        }
        write!(f, "\n{:>22}{:12}  (others)", Bytes(others), "")?;
        write!(f, "\n{:>22}{:12}  (total)", Bytes(self.total_bytes), "")
    }
}
