//! The flags that profile the heap.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lox::Vm;
use tenure::Mutator;
use tenure::profile::{Graph, Node, Sampling, Timeline};

use crate::failure::{Failure, tell};

/// The least that the program runs between two samples.
const MIN_INTERVAL: Duration = Duration::from_millis(2);
/// Samples also come no closer than this fraction of the run so far, which keeps a long run's chart small.
const RESOLUTION: u32 = 100;
/// The most rows in a table.
const ROWS: usize = 12;

#[derive(clap::Args)]
#[command(next_help_heading = "Profiling what is alive when the program ends")]
pub struct Reports {
    /// Print the objects by type on standard error
    #[arg(long)]
    census: bool,
    /// Print what holds the objects of a type that the census names, and paths to them from a root
    #[arg(long, value_name = "TYPE")]
    retainers: Option<String>,
    /// Sample the heap while the program runs, and draw it by type in an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Write a .heapsnapshot file, for the Memory panel of Chrome DevTools
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// Print estimates of the objects by the line that made them, and show lines in the other reports
    #[arg(long)]
    lines: bool,
    /// Note the line once in so many allocated bytes, on average. 0 notes it for every object [default: 8192]
    #[arg(long, value_name = "BYTES", requires = "lines")]
    sample_interval: Option<usize>,
}

impl Reports {
    /// Comes before the first allocation, so that the estimates cover the whole heap.
    pub fn start_sampling(&self, mc: &Mutator) {
        if self.lines {
            mc.start_sampling(self.sample_interval.map_or_else(Sampling::default, Sampling::every_bytes));
        }
    }
}

pub struct Profiler<'a> {
    reports: &'a Reports,
    timeline: Timeline,
    /// `None` if there is to be no chart.
    next_sample: Option<Instant>,
}

impl<'a> Profiler<'a> {
    pub fn new(mc: &mut Mutator, vm: &mut Vm, reports: &'a Reports) -> Self {
        if reports.lines {
            vm.name_sites(mc);
        }
        let next_sample = reports.chart.is_some().then(Instant::now);
        let mut profiler = Self { reports, timeline: Timeline::new(), next_sample };
        profiler.watch(mc);
        profiler
    }

    /// Takes a sample if one is due.
    pub fn watch(&mut self, mc: &mut Mutator) {
        if self.next_sample.is_some_and(|due| due <= Instant::now()) {
            let start = Instant::now();
            self.timeline.sample(mc);
            let run = self.timeline.samples().next_back().map_or(Duration::ZERO, |(time, _)| time);
            // Waiting as long as the sample took leaves the program at least half of the time.
            self.next_sample = Some(Instant::now() + start.elapsed().max(run / RESOLUTION).max(MIN_INTERVAL));
        }
    }

    /// Makes every report that was asked for, even if one cannot be written.
    pub fn finish(mut self, mc: &mut Mutator, program: Option<&Path>) -> Vec<Failure> {
        let Reports { census, retainers, chart, snapshot, lines, .. } = self.reports;
        let mut failures = Vec::new();
        // First, so that the other reports' time is not in it.
        if let Some(path) = chart {
            self.timeline.sample(mc);
            let title = program.and_then(Path::file_name).map_or("lox".into(), |name| name.to_string_lossy());
            let draw = if *lines { Timeline::write_svg_by_site } else { Timeline::write_svg };
            failures.extend(save(path, |file| draw(&self.timeline, &title, file)));
        }
        if *census || *lines || retainers.is_some() {
            let graph = Graph::capture(mc);
            if *census {
                tell(format_args!("{:.ROWS$}", graph.census()));
            }
            if *lines {
                tell(format_args!("{:.ROWS$}", graph.census().by_site()));
            }
            if let Some(name) = retainers {
                explain(&graph, name, *lines);
            }
        }
        if let Some(path) = snapshot {
            failures.extend(save(path, |file| mc.write_snapshot(file)));
        }
        failures
    }
}

fn explain(graph: &Graph, name: &str, shows_lines: bool) {
    let is_wanted = |node: Node<'_>| node.name() == name;
    let farthest_first = || graph.objects().rev().filter(|&node| is_wanted(node));
    let Some((farthest, biggest)) =
        farthest_first().next().zip(farthest_first().max_by_key(|node| node.retained_bytes()))
    else {
        return tell(format_args!("No live object has the type \"{name}\". --census lists the types."));
    };
    let retainers = graph.retainers().filter(is_wanted);
    tell(format_args!("{retainers:.ROWS$}"));
    if shows_lines {
        tell(format_args!("{:.ROWS$}", retainers.by_site()));
    }
    tell(format_args!("The one that retains most, {} bytes:\n  {}", biggest.retained_bytes(), biggest.path()));
    tell(format_args!("The one farthest from a root:\n  {}", farthest.path()));
}

fn save(path: &Path, write: impl FnOnce(File) -> io::Result<()>) -> Option<Failure> {
    File::create(path).and_then(write).err().map(|cause| Failure::Profile(path.into(), cause))
}
