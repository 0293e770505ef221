//! `Box`. Rings cannot be owned, so they use raw pointers and are freed by hand.

pub mod churn;
pub mod gcbench;

use super::like_rc;
use std::boxed::Box;

like_rc::trees::objects!(Box);
