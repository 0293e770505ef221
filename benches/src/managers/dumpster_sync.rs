//! `dumpster::sync`: atomic reference counting with cycle detection, on its default schedule.

use super::like_rc;
use dumpster::{Trace, sync::Gc};

like_rc::trees::objects! { #[derive(Trace)] Gc }
