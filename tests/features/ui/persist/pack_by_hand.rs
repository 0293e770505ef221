//! During a load, `Pack` is given pointers that cannot be followed yet.

use tenure::{Gc, Pack, Trace, macro_support};

#[derive(Clone, Copy, Trace)]
struct Value<'gc>(Gc<'gc, u8>);

impl<'gc> macro_support::HasVariants for Value<'gc> {
    type Variants = macro_support::Only<Gc<'gc, u8>>;
}

impl Pack for Value<'_> {
    fn __into_variants(self) -> Self::Variants {
        println!("{}", self.0);
        macro_support::Only(self.0)
    }

    fn __from_variants(variants: Self::Variants) -> Self {
        Self(variants.0)
    }
}

fn main() {}
