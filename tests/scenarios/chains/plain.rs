//! A chain of boxes that can be walked without taking it apart.

use super::small_stack::LENGTH;
use std::iter;
use tenure::{Mutator, Trace};
use tenure_tests::{Link, Node};

#[derive(Trace)]
pub struct Plain<'gc>(Option<Box<Plain<'gc>>>, pub Link<'gc>);

impl Plain<'_> {
    pub fn new(mc: &Mutator) -> Plain<'_> {
        let link = || Link::new(Some(Node::leaf(mc, 0)));
        (1..LENGTH).fold(Plain(None, link()), |rest, _| Plain(Some(Box::new(rest)), link()))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |step| step.0.as_deref())
    }

    pub fn clear(&mut self) {
        while let Some(next) = self.0.take() {
            *self = *next;
        }
    }
}
