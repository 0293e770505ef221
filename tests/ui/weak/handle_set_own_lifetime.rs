// What a set gives back has the set's own lifetime, and so cannot outlast a collection.
#![forbid(unsafe_code)]
use tenure::*;
fn other<'gc, 'other>(set: HandleSet<'gc>, token: &HandleToken<u8>) -> Gc<'other, u8> {
    set.get(token)
}
fn collects(mc: &mut Mutator) -> u8 {
    let set = HandleSet::new(mc);
    let target = set.get(&set.insert(mc, mc.alloc(7u8)));
    mc.collect();
    *target
}
fn main() {}
