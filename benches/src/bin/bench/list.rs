//! The `list` subcommand.

use crate::contenders;
use tenure_benches::{catalog, job::Job, measurements};

pub fn run() {
    let contenders = contenders::all();
    println!("Workloads (* is compared by default):");
    for workload in catalog::ALL {
        let mark = if workload.compared_by_default { '*' } else { ' ' };
        let implementers = contenders.iter().filter(|c| c.implements(workload));
        let names: Vec<_> = implementers.map(|c| c.name()).collect();
        println!("{mark} {} ({})", Job::at_default_size(workload), workload.size_unit);
        println!("    {}", names.join(" "));
    }
    println!("\nMeasurements:");
    for measurement in measurements::ALL {
        println!("  {}\n    {}", measurement.name, measurement.about);
    }
}
