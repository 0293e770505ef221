//! either's enum.

use super::{inline::enums, rebind};
use crate::object::{PointerMap, Trace, Tracer, measured};
use either::Either;

enums! {
    Either<L, R> { Left, Right } = PointerMap::NONE.with_traced(L::POINTERS).with_traced(R::POINTERS);
}
