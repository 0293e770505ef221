//! The summary that `Stats` prints. It is all `#[inline]`, so that only a program that prints it compiles it.

use super::{SpaceStats, Stats};
use crate::{
    config::Bytes,
    sizing::{CollectionCause, CollectionKind},
};
use std::fmt;

impl fmt::Display for Stats {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_totals(f)?;
        self.write_spaces(f)?;
        self.write_pauses(f)?;
        self.write_time(f)
    }
}

impl Stats {
    #[inline]
    fn write_totals(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let totals = [
            (self.bytes_allocated, "allocated"),
            (self.bytes_copied, "copied"),
            (self.bytes_promoted, "promoted"),
            (self.bytes_rescanned, "rescanned in roots and old objects"),
            (self.live_bytes as u64, "live at the last major collection"),
            (self.mapped_bytes as u64, "mapped now"),
            (self.bytes_returned, "given back"),
            (self.external_bytes as u64, "external"),
        ];
        totals.into_iter().try_for_each(|(bytes, what)| writeln!(f, "{:>12} {what}", Bytes(bytes)))
    }

    #[inline]
    fn write_spaces(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{:12}{:>12}{:>12}{:>12}", "space", "live", "mapped", "owned")?;
        for (name, space) in [("young", self.young), ("old", self.old), ("large", self.large)] {
            let SpaceStats { live_bytes, mapped_bytes, owned_bytes } = space;
            let [live, mapped, owned] = [live_bytes, mapped_bytes, owned_bytes].map(Bytes::from);
            write!(f, "{name:12}{live:>12}{mapped:>12}{owned:>12}")?;
            if name == "old" {
                write!(f, "  {:.1}% holes", self.fragmentation() * 100.0)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }

    #[inline]
    fn write_pauses(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heads = ["count", "total", "median", "99%", "longest"].map(|head| format!("{head:>10}"));
        writeln!(f, "\n{:12}{}  causes", "collections", heads.concat())?;
        for (kind, stats) in CollectionKind::ALL.iter().zip(&self.kinds).filter(|(_, stats)| stats.pauses.len() > 0) {
            let pauses = &stats.pauses;
            let times = [stats.total_pause, pauses.percentile(50.0), pauses.percentile(99.0), pauses.max];
            let causes = CollectionCause::ALL.iter().zip(stats.by_cause).filter(|&(_, count)| count > 0);
            let causes: Vec<_> = causes.map(|(cause, count)| format!("{count} {cause}")).collect();
            let times = times.map(|time| format!("{time:>10.2?}"));
            writeln!(f, "{kind:12}{:>10}{}  {}", pauses.len(), times.concat(), causes.join(", "))?;
        }
        Ok(())
    }

    #[inline]
    fn write_time(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = |scanned: &u64| format!("{:.0}%", *scanned as f64 * 100.0 / self.objects_scanned.max(1) as f64);
        let shares: Vec<_> = self.objects_scanned_by_worker.iter().map(share).collect();
        writeln!(f, "\n{} parallel collections; work by worker: [{}]", self.parallel_collections, shares.join(", "))?;
        let paused = self.total_pause.as_secs_f64() * 100.0 / self.elapsed.as_secs_f64().max(f64::MIN_POSITIVE);
        if let Some(goal) = self.raised_pause_goal {
            writeln!(f, "max-pause is raised to {goal:.2?}, as every pause scans values that cannot be split")?;
        }
        if !self.total_wait.is_zero() {
            writeln!(f, "{:.2?} waiting for threads to stop, {:.2?} at most", self.total_wait, self.longest_wait)?;
        }
        write!(f, "{:.2?} elapsed, of which {:.2?} paused ({paused:.1}%)", self.elapsed, self.total_pause)
    }
}
