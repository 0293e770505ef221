//! Variables. A recursive function is in the scope that it closes over, which makes a cycle.

use crate::{
    Error,
    value::{Symbol, Value},
};
use std::iter;
use tenure::{ByIdentity, Gc, GcMap, Mutator, Trace};

// ANCHOR: scope
#[derive(Trace)]
pub struct Scope<'gc> {
    variables: GcMap<'gc, ByIdentity<'gc, str>, Value<'gc>>,
    outer: Option<Gc<'gc, Scope<'gc>>>,
}

impl<'gc> Scope<'gc> {
    pub fn new(mc: &'gc Mutator, outer: Option<Gc<'gc, Self>>) -> Result<Gc<'gc, Self>, Error> {
        Ok(mc.try_alloc(Self { variables: GcMap::new(), outer })?)
    }

    pub fn define(&self, mc: &'gc Mutator, name: Symbol<'gc>, value: Value<'gc>) -> Result<(), Error> {
        self.variables.try_insert(mc, ByIdentity(name), value)?;
        Ok(())
    }

    /// The innermost scope that has the variable, and its value there.
    fn find(&self, name: Symbol<'gc>) -> Result<(&Self, Value<'gc>), Error> {
        let mut scopes = iter::successors(Some(self), |scope| scope.outer.as_deref());
        let found = scopes.find_map(|scope| Some((scope, scope.variables.get(&ByIdentity(name))?)));
        found.ok_or_else(|| format!("{name} is not defined").into())
    }
}
// ANCHOR_END: scope

impl<'gc> Scope<'gc> {
    pub fn get(&self, name: Symbol<'gc>) -> Result<Value<'gc>, Error> {
        Ok(self.find(name)?.1)
    }

    pub fn set(&self, mc: &'gc Mutator, name: Symbol<'gc>, value: Value<'gc>) -> Result<(), Error> {
        self.find(name)?.0.define(mc, name, value)
    }
}
