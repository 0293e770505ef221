//! The check that every kind of cell must pass.

/// Checks that a young object survives if only an old `$cell` points to it, wherever the cell lies.
///
/// The writes are made one at a time, so that none has the holder scanned for another.
#[macro_export]
macro_rules! assert_barrier {
    ($empty:expr, |$cell:ident, $young:ident| $write:expr, $read:expr) => {
        $crate::with_each_collection(|mc, collect| {
            let holder = mc.alloc(($empty, Box::new($empty), (0..200).map(|_| $empty).collect::<Vec<_>>()));
            let places = mc.root((holder, mc.alloc_slice((0..5000).map(|_| $empty)), $empty));
            mc.collect();
            for place in 0..5 {
                let (holder, large, rooted) = places.get_ref(mc);
                let $cell = [&holder.0, &*holder.1, &holder.2[199], &large[4321], rooted][place];
                let $young = $crate::Node::leaf(mc, place as u64);
                $write;
                for _ in 0..3 {
                    collect(mc);
                    $crate::Node::list(mc, 500);
                }
                let (holder, large, rooted) = places.get_ref(mc);
                let $cell = [&holder.0, &*holder.1, &holder.2[199], &large[4321], rooted][place];
                assert_eq!($read.value, place as u64);
            }
        })
    };
}
