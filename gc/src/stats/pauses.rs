//! The distribution of pause times, in constant memory.

use std::time::Duration;

/// Times that agree in this many leading bits are counted together.
const SIGNIFICANT_BITS: u32 = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Histogram {
    /// The longest time, in nanoseconds, that falls in each bucket, and its count. They are in order.
    buckets: Vec<(u64, u64)>,
    /// A pause for whose bucket there was no memory is in none, and so counts as the longest.
    len: u64,
    pub(super) max: Duration,
}

impl Histogram {
    pub(super) fn add(&mut self, pause: Duration) {
        let nanos = u64::try_from(pause.as_nanos()).unwrap_or(u64::MAX);
        let ignored = u64::MAX.checked_shr(nanos.leading_zeros() + SIGNIFICANT_BITS).unwrap_or(0);
        self.add_to_bucket(nanos | ignored, 1);
        self.len += 1;
        self.max = self.max.max(pause);
    }

    fn add_to_bucket(&mut self, nanos: u64, count: u64) {
        match self.buckets.binary_search_by_key(&nanos, |&(nanos, _)| nanos) {
            Ok(index) => self.buckets[index].1 += count,
            Err(index) => _ = self.buckets.try_reserve(1).map(|()| self.buckets.insert(index, (nanos, count))),
        }
    }

    pub(super) fn merged<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            part.buckets.iter().for_each(|&(nanos, count)| all.add_to_bucket(nanos, count));
            all.len += part.len;
            all.max = all.max.max(part.max);
        }
        all
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn percentile(&self, percent: f64) -> Duration {
        let rank = (self.len() as f64 * percent / 100.0).ceil() as u64;
        let mut seen = 0;
        let bucket = self.buckets.iter().find(|&(_, count)| {
            seen += count;
            seen >= rank
        });
        bucket.map_or(self.max, |&(nanos, _)| Duration::from_nanos(nanos).min(self.max))
    }
}
