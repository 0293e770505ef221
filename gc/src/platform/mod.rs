//! What Tenure needs from the process that it runs in.

pub(crate) mod copies;
