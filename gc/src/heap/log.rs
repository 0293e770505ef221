//! The lines of the `log` option. A program that cannot turn it on links none of their formatting.

use crate::{
    platform::{abort::warn, on_demand::OnDemand},
    stats::Collection,
};

static ENABLED: OnDemand<fn(&Collection)> = OnDemand::new();

/// Comes before a heap is made with the option.
pub(super) fn enable() {
    static WRITE: fn(&Collection) = |collection| warn(format_args!("{collection}"));
    ENABLED.enable(&WRITE);
}

pub(super) fn write(collection: &Collection) {
    // Text can turn the option on in any program.
    if cfg!(feature = "options") {
        enable();
    }
    ENABLED.get().expect("the builder enables it")(collection);
}
