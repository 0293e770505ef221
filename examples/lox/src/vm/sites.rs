//! Telling the heap's profiler which line is allocating.

use std::collections::HashMap;

use tenure::profile::Site;
use tenure::{Mutator, Trace};

use super::Vm;
use super::interpreter::Interpreter;

/// The site of each line that has allocated, or `None` if lines are not being named.
#[derive(Trace, Default)]
pub struct Sites(Option<HashMap<u32, Site>>);

impl Vm {
    /// From now on, each instruction that allocates first sets the heap's site to its line, as in `line 12`.
    pub fn name_sites(&mut self, mc: &Mutator) {
        self.state.get_mut(mc).sites.0.get_or_insert_default();
    }
}

impl Interpreter<'_, '_> {
    /// Comes before an instruction allocates.
    #[inline(always)]
    pub(super) fn name_site(&mut self) {
        if let Some(sites) = &mut self.sites.0 {
            std::hint::cold_path();
            set_site(self.mc, sites, self.frame.closure.head.lines[self.frame.ip - 1]);
        }
    }
}

#[inline(never)]
fn set_site(mc: &Mutator, sites: &mut HashMap<u32, Site>, line: u32) {
    mc.set_site(*sites.entry(line).or_insert_with(|| mc.site(&format!("line {line}"))));
}
