//! Choosing which objects to sample.
//!
//! *Sample points* fall on the allocated bytes as a Poisson process, and an object is sampled if any falls on it. So
//! its chance depends on its size alone, and no rhythm of the program can match the sampler's. The process is
//! memoryless: a thread that has not reached its next point may forget it and draw another, so nothing counts bytes.

pub(in crate::collect) struct Sampler {
    /// The mean number of bytes between two points. With zero, there is a point on every byte.
    interval: f64,
    state: u64,
}

impl Sampler {
    pub(in crate::collect) fn new(interval: usize, seed: u64) -> Self {
        Self { interval: interval as f64, state: seed }
    }

    /// Draws the number of bytes before the next point.
    pub(in crate::collect) fn gap(&mut self) -> usize {
        (-self.uniform().ln() * self.interval) as usize
    }

    /// How many objects a sample of this size stands for: the inverse of its chance.
    pub(in crate::collect) fn weight(&self, bytes: usize) -> f32 {
        -(-(bytes as f64) / self.interval).exp_m1().recip() as f32
    }

    /// A number above zero and at most one, by SplitMix64.
    fn uniform(&mut self) -> f64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((bits ^ bits >> 31) >> 11) + 1) as f64 / (1u64 << 53) as f64
    }
}
