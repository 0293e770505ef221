// A hasher is not traced, so it cannot hold a Gc.
#![forbid(unsafe_code)]
use tenure::*;
struct Seeded<'gc>(Gc<'gc, u64>);
impl std::hash::BuildHasher for Seeded<'_> {
    type Hasher = std::hash::DefaultHasher;
    fn build_hasher(&self) -> Self::Hasher {
        Self::Hasher::new()
    }
}
fn store<'gc>(mc: &'gc Mutator, map: slotmap::SparseSecondaryMap<slotmap::DefaultKey, u8, Seeded<'gc>>) {
    mc.alloc(map);
}
fn main() {}
