//! Every kind of edge that can close a cycle, for the tests of printing and of serializing.

/// Calls `$check!` with each type of edge to a `Node`, and the way to tie it.
macro_rules! each_kind_of_edge {
    ($check:ident) => {
        use tenure::{AtomicGc, Gc, GcCell, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, GcVec, Thin};

        $check! {
            GcCell<Option<Gc<'gc, Node<'gc>>>>: |_, cell, node| cell.replace(Some(node));
            GcRefCell<Option<Gc<'gc, Node<'gc>>>>: |_, cell, node| cell.replace(Some(node));
            GcMutex<Option<Gc<'gc, Node<'gc>>>>: |_, cell, node| cell.lock().replace(node);
            GcRwLock<Option<Gc<'gc, Node<'gc>>>>: |_, cell, node| cell.write().replace(node);
            GcOnceCell<Gc<'gc, Node<'gc>>>: |_, cell, node| cell.set(node);
            GcOnceLock<Gc<'gc, Node<'gc>>>: |_, cell, node| cell.set(node);
            AtomicGc<'gc, Node<'gc>>: |_, cell, node| cell.swap(Some(node));
            GcVec<'gc, Gc<'gc, Node<'gc>>>: |mc, cell, node| Some(node).map(|node| (cell.push(mc, node), node));
            GcOnceCell<Gc<'gc, Thin<[Gc<'gc, Node<'gc>>]>>>: |mc, cell, node| cell.set(Gc::thin(mc.alloc_slice([node])));
        }
    };
}
pub(crate) use each_kind_of_edge;
