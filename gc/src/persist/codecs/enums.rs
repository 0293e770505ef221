//! Other crates' enums of two variants, which are written as if they derived `Persist`.

use super::use_codec;
use crate::persist::{
    Persist,
    derived::{Chosen, Derived, Fields, Input, Shape, Source, Style, Variant, Visit, Visiting},
    load::Linker,
    modes::Reached,
    progress::Stopped,
};

macro_rules! two_variants {
    ($name:ident { $first:ident, $second:ident }) => {
        use_codec!(Derived: [L: Persist<'gc>, R: Persist<'gc>] $name<L, R>);

        // SAFETY: the one field is read and linked by its own codec, and is only moved in between.
        unsafe impl<'gc, L: Persist<'gc>, R: Persist<'gc>> Fields<'gc> for $name<L, R> {
            type Reach = (Reached<'gc, L>, Reached<'gc, R>);

            const SHAPE: &'static Shape = &Shape {
                name: stringify!($name),
                variant_names: Some(&[stringify!($first), stringify!($second)]),
                variants: &[Variant { style: Style::Newtype, fields: &["#", "0"] }; 2],
            };

            fn variant(&self) -> usize {
                usize::from(matches!(self, Self::$second(_)))
            }

            fn visit<V: Visit<'gc>>(&self, fields: &mut Visiting<'_, V>) -> Result<(), V::Error> {
                match self {
                    Self::$first(value) => fields.field(value, Chosen::own()),
                    Self::$second(value) => fields.field(value, Chosen::own()),
                }
            }

            fn read<S: Source<'gc>>(variant: usize, fields: &mut Input<S>) -> Result<Self, S::Error> {
                if variant == 0 { fields.only_field().map(Self::$first) } else { fields.only_field().map(Self::$second) }
            }

            fn link(&mut self, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
                match self {
                    Self::$first(value) => linker.link(value),
                    Self::$second(value) => linker.link(value),
                }
            }
        }
    };
}

two_variants!(Result { Ok, Err });

#[cfg(feature = "either")]
use either::Either;
#[cfg(feature = "either")]
two_variants!(Either { Left, Right });
