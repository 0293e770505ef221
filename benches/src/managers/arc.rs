//! `Arc`.

use super::like_rc;
use std::sync::Arc;

like_rc::trees::objects!(Arc);
