//! Censuses taken over a run.

use super::{
    Census, Graph,
    chart::{self, Column, Subject},
    output,
};
use crate::{
    heap::{Mode, Mutator},
    platform::clock::{HAS_CLOCK, Stopwatch},
};
use std::{
    io::{self, Write},
    time::Duration,
};

/// Censuses taken over a run, to be drawn as a chart.
///
/// The timeline's clock starts when the timeline is made, and stands still during each [`sample`](Self::sample). On
/// `wasm32-unknown-unknown`, which has no clock, each sample counts as a second after the last.
///
/// ```
/// use tenure::{Gc, Heap, profile::Timeline};
///
/// Heap::new().enter(|mc| {
///     let mut timeline = Timeline::new();
///     let mut leak = mc.root(Vec::<Gc<u64>>::new());
///     for count in 1..=10 {
///         leak.get_mut(mc).push(mc.alloc(0));
///         assert_eq!(timeline.sample(mc).total().count, count);
///     }
///     assert_eq!(timeline.samples().len(), 10);
///
///     let mut svg = Vec::new();
///     timeline.write_svg("A leak", &mut svg).unwrap();
///     assert!(svg.starts_with(b"<svg"));
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Timeline {
    samples: Vec<(Duration, Census)>,
    resumed: Stopwatch,
}

impl Timeline {
    /// A timeline with no samples.
    ///
    /// ```
    /// assert_eq!(tenure::profile::Timeline::new().samples().len(), 0);
    /// ```
    pub fn new() -> Self {
        Self { samples: Vec::new(), resumed: Stopwatch::start() }
    }

    /// Takes a census of the heap, and adds it. It costs a [`Graph::capture`].
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let mut timeline = Timeline::new();
    /// let _kept = mc.root(mc.alloc_str("text"));
    /// assert_eq!(timeline.sample(mc).of::<str>().count, 1);
    /// # });
    /// ```
    pub fn sample<M: Mode>(&mut self, mc: &mut Mutator<M>) -> &Census {
        let since_last = if HAS_CLOCK { self.resumed.elapsed() } else { Duration::from_secs(1) };
        let time = self.samples.last().map_or(Duration::ZERO, |(time, _)| *time) + since_last;
        self.samples.push((time, Graph::capture(mc).census()));
        self.resumed = Stopwatch::start();
        &self.samples[self.samples.len() - 1].1
    }

    /// Each census with its time, oldest first.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let mut timeline = Timeline::new();
    /// timeline.sample(mc);
    /// let _kept = mc.root(mc.alloc_str("text"));
    /// timeline.sample(mc);
    /// assert!(timeline.samples().map(|(_, census)| census.total().count).eq([0, 1]));
    /// # });
    /// ```
    pub fn samples(&self) -> impl ExactSizeIterator<Item = (Duration, &Census)> + DoubleEndedIterator {
        self.samples.iter().map(|(time, census)| (*time, census))
    }

    /// Draws bytes and owned bytes over time as a stacked chart, in SVG.
    ///
    /// The nine types that reach the greatest sizes have a band each, and the rest share one.
    ///
    /// # Errors
    /// If the writer fails.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let (mut timeline, mut svg) = (Timeline::new(), Vec::new());
    /// let _kept = mc.root(mc.alloc(String::new()));
    /// timeline.sample(mc);
    /// timeline.write_svg("Start-up", &mut svg).unwrap();
    /// let svg = String::from_utf8(svg).unwrap();
    /// assert!(svg.contains("Start-up") && svg.contains("String"));
    /// # });
    /// ```
    pub fn write_svg(&self, title: &str, writer: impl Write) -> io::Result<()> {
        let samples = Vec::from_iter(self.samples().map(|(time, census)| (time, census.types().collect())));
        Self::write_chart(title, Subject::Types, &samples, writer)
    }

    /// Like [`write_svg`](Self::write_svg), with bands for the [sites](Census::by_site). Their sizes are estimates.
    ///
    /// # Errors
    /// If the writer fails.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let (mut timeline, mut svg) = (Timeline::new(), Vec::new());
    /// mc.start_sampling(Sampling::every_object());
    /// mc.set_site(mc.site("main.js:3"));
    /// let _kept = mc.root(mc.alloc(String::new()));
    /// timeline.sample(mc);
    /// timeline.write_svg_by_site("Start-up", &mut svg).unwrap();
    /// assert!(String::from_utf8(svg).unwrap().contains("main.js:3"));
    /// # });
    /// ```
    pub fn write_svg_by_site(&self, title: &str, writer: impl Write) -> io::Result<()> {
        let censuses = Vec::from_iter(self.samples().map(|(time, census)| (time, census.by_site())));
        let samples = Vec::from_iter(censuses.iter().map(|(time, census)| (*time, census.sites().collect())));
        Self::write_chart(title, Subject::Sites, &samples, writer)
    }

    fn write_chart(title: &str, subject: Subject, samples: &[Column<'_>], writer: impl Write) -> io::Result<()> {
        let svg = chart::draw(title, subject, samples).map_err(io::Error::other)?;
        output::buffered(writer, |out| out.write_all(svg.as_bytes()))
    }
}

impl Default for Timeline {
    fn default() -> Self {
        Self::new()
    }
}
