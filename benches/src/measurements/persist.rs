//! How the costs of saving and loading grow with a list's length.

use super::tenfold::{self, NODES};
use super::{MIB, Measurement, NODE_BYTES, Node, Profile, build_list, peak_resident_mib};
use crate::{callgrind, figure};
use anyhow::Result;
use postcard::ser_flavors::{AllocVec, Flavor};
use std::{iter, time::Instant};
use tenure::{Gc, Heap, Mutator, persist};

pub const MEASUREMENT: Measurement = Measurement {
    name: "persist",
    about: "Ten times as long a list: save it to memory, and load it into another heap",
    profile: Profile::Release,
    run,
};

#[derive(Clone, Copy, Debug)]
enum Format {
    Postcard,
    Json,
}

const CASES: [(usize, Format); 4] =
    [(NODES[0], Format::Postcard), (NODES[1], Format::Postcard), (NODES[0], Format::Json), (NODES[1], Format::Json)];

fn labels(format: Format) -> [String; 4] {
    ["save (ms)", "load (ms)", "file (MiB)", "peak memory (MiB)"].map(|figure| format!("{format:?}: {figure}"))
}

fn run() -> Result<()> {
    callgrind::run_if_case(&CASES, |&(length, format)| {
        let (first, second) = (Heap::new(), Heap::new());
        let list = first.enter(|mc| build_list(mc, length * NODE_BYTES));
        callgrind::counted(|| {
            let (file, save_ms) = first.enter(|mc| timed(|| save(list.get(mc), format)));
            second.enter(|mc| {
                let (head, load_ms) = timed(|| load(mc, &file, format));
                let values = iter::successors(head, |node| node.next.get()).map(|node| node.values[1]);
                assert!(values.eq((0..length).rev()));
                let figures = [save_ms, load_ms, file.len() as f64 / MIB as f64, peak_resident_mib()];
                labels(format).iter().zip(figures).for_each(|(label, value)| figure::report(label, value));
            });
        });
    })?;
    tenfold::print_header();
    tenfold::print_instructions("Postcard: instructions for both (millions)", [0, 1])?;
    tenfold::print_figures(&labels(Format::Postcard), [0, 1])?;
    tenfold::print_figures(&labels(Format::Json), [2, 3])
}

fn timed<R>(body: impl FnOnce() -> R) -> (R, f64) {
    let start = Instant::now();
    (body(), start.elapsed().as_secs_f64() * 1e3)
}

fn save<'gc>(head: Option<Gc<'gc, Node<'gc>>>, format: Format) -> Vec<u8> {
    match format {
        Format::Postcard => {
            let mut out = postcard::Serializer { output: AllocVec::new() };
            persist::save(&head, &mut out).expect("the list can be saved");
            out.output.finalize().expect("a vector has room")
        }
        Format::Json => {
            let mut file = Vec::new();
            persist::save(&head, &mut serde_json::Serializer::new(&mut file)).expect("the list can be saved");
            file
        }
    }
}

fn load<'gc>(mc: &'gc Mutator, file: &[u8], format: Format) -> Option<Gc<'gc, Node<'gc>>> {
    match format {
        Format::Postcard => persist::load(mc, &mut postcard::Deserializer::from_bytes(file)).expect("it is whole"),
        Format::Json => persist::load(mc, &mut serde_json::Deserializer::from_slice(file)).expect("it is whole"),
    }
}
