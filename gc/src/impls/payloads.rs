//! The library's one-word pointers, which a packed value can hold as it does a `Gc`.

use crate::{
    foreign::Bridge,
    heap::Mode,
    object::packed::pointer_payloads,
    pointer::{AnyGc, ByIdentity, CollectingFn, GcFn},
    weak::{FinalizationQueue, HandleSet, Weak, WeakMap, WeakSet},
};

pointer_payloads! {
    [] AnyGc<'_>;
    [T] ByIdentity<'_, T>;
    [A: ?Sized, R, M: Mode] GcFn<'_, A, R, M>;
    [A: ?Sized, R, M: Mode] CollectingFn<'_, A, R, M>;
    [T: ?Sized] Weak<'_, T>;
    [T: ?Sized, S] WeakSet<'_, T, S>;
    [K: ?Sized, V] WeakMap<'_, K, V>;
    [T: ?Sized, V] FinalizationQueue<'_, T, V>;
    [T: ?Sized] Bridge<'_, T>;
    [] HandleSet<'_>;
}
