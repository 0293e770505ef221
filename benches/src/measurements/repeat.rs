//! The loop in which single operations are counted.

use crate::callgrind;
use std::hint::black_box;

/// Few enough that the nodes fit the nursery.
pub const REPEATS: u32 = 100_000;

/// The count, the input and the result are hidden from the optimizer. So it unrolls no loop, hoists
/// nothing that depends on the input, and leaves the same overhead for any one-word `T`.
pub fn repeat<T: Copy>(input: T, mut operation: impl FnMut(T) -> T) {
    callgrind::counted(move || {
        let mut left = REPEATS;
        while black_box(left) != 0 {
            black_box(operation(black_box(input)));
            left -= 1;
        }
    });
}
