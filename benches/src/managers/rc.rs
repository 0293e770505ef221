//! `Rc`. In a ring `prev` is weak, and the strong `next` links are cut by hand.
//!
//! All links in the graph and the cache are strong. Removing a node or an entry takes it out of its neighbours, which
//! cuts its cycles. The splay tree has none.

pub mod churn;
pub mod gcbench;

use super::like_rc;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

like_rc::trees::objects!(Rc);
like_rc::splay::objects!(Rc, [Cell<Option<Rc<Node>>>; 2]);
like_rc::graph::objects!(Rc, RefCell);
like_rc::lru::objects!(Rc, Cell);
like_rc::records::objects!(Rc);
