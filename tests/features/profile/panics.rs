//! The closures and writers that the profiler calls panic at each point in turn.

use crate::trial::{Trial, at_each_point};
use std::io::{self, Write};
use tenure::profile::{Graph, Timeline};
use tenure_tests::Node;

struct FaultyWriter(&'static Trial);

impl Write for FaultyWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.pass(Ok(bytes.len().min(4096)))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.pass(Ok(()))
    }
}

#[test]
fn of_the_profiler() {
    at_each_point(|trial| {
        trial.in_heap("", |mc| {
            let _kept = mc.root((Node::list(mc, 2), mc.alloc(trial.ledger.token())));
            trial.catch(|| mc.write_snapshot(FaultyWriter(trial)).unwrap());
            let graph = Graph::capture(mc);
            trial.catch(|| graph.write_dot(FaultyWriter(trial)).unwrap());
            trial.catch(|| Timeline::new().write_svg("", FaultyWriter(trial)).unwrap());
            trial.catch(|| graph.walk((), |_| trial.point(), |_, (), ()| ()));
            trial.catch(|| graph.retainers_by(|_| trial.pass(true)));
            assert_eq!(Graph::capture(mc).objects().len(), graph.objects().len());
        });
    });
}
