//! The traits that describe a type to the collector, and what their derive needs.

mod advice;
mod derive_support;
mod dyn_trace;
mod leaf;
mod macros;
mod marker;
mod marker_advice;
mod plan;
mod rebind;
mod trace;

pub use dyn_trace::DynTrace;
pub use leaf::Leaf;
pub(crate) use macros::{leaves, measured};
pub use rebind::{At, Erase, PointerFree, Rebind, Rootable};
pub use trace::Trace;

#[doc = include_str!("derive.md")]
pub use tenure_derive::Trace;

/// What the macros' expansions call. It is not part of the API, and changes without notice.
///
/// Compile errors show the name under which the crate exports it, `macro_support`.
#[doc(hidden)]
pub mod macro_support {
    pub use super::advice::{Compare, Differ, NoAdvice, Part, Probe};
    pub use super::derive_support::*;
    pub use super::marker::{Brand, Marker};
    pub use super::marker_advice::{Kind, Marked, OtherKind, TraceInMarker};
    pub use super::plan::*;
    pub use crate::object::Meter;
    pub use crate::object::packed::{CheckedPayload, Choice, Counts, HasVariants, Only, Payload, Repack};
    pub use tenure_derive::trace_dyn;
}
