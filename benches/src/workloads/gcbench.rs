//! GCBench, by Ellis, Kovac and Boehm: mutable trees of many lifetimes beside long-lived data.

/// How a GCBench tree is built.
#[derive(Clone, Copy)]
pub enum Order {
    /// Parents first; children are stored into them afterwards.
    TopDown,
    /// Children first; no stores after construction.
    BottomUp,
}

/// Trees whose nodes are two mutable pointers and two `i32`.
pub trait GcBench {
    /// Builds a tree and lets it die. Returns its node count if `count`, else 0.
    fn construct(&mut self, order: Order, depth: u32, count: bool) -> u64;
    /// Builds the long-lived tree top-down, then keeps a [`new_array`].
    fn keep_data(&mut self, depth: u32);
    /// Lets the long-lived data die. Returns the tree's node count and `array[1000]`.
    fn release_data(&mut self) -> (u64, f64);
}

/// GCBench's long-lived array, of which the first half is filled.
pub fn new_array() -> Vec<f64> {
    let mut array = vec![0.0; 500_000];
    for (i, x) in array[..250_000].iter_mut().enumerate() {
        *x = 1.0 / i as f64;
    }
    array
}

/// The original never walks its temporary trees; this walks the first of each batch.
pub fn run(peer: &mut impl GcBench, repeats: u32) {
    let tree_size = |depth: u32| (2u64 << depth) - 1;
    for _ in 0..repeats {
        println!("stretch 18: {}", peer.construct(Order::BottomUp, 18, true));
        peer.keep_data(16);
        for depth in (4..=16).step_by(2) {
            let trees = 2 * tree_size(18) / tree_size(depth);
            let [top, bottom] = [Order::TopDown, Order::BottomUp]
                .map(|order| (0..trees).map(|i| peer.construct(order, depth, i == 0)).sum::<u64>());
            println!("depth {depth}: {trees} trees, top-down {top}, bottom-up {bottom}");
        }
        let (nodes, element) = peer.release_data();
        println!("long-lived: {nodes}, array {}", (1.0 / element).round() as u64);
    }
}
