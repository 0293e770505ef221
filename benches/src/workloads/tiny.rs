//! Many collections of very little live data. Waking a second worker would cost more than it saves.

use super::list::List;

const LINKS: u32 = 100;

pub fn run(peer: &mut impl List, collections: u32) {
    let mut checksum = 0u64;
    for step in 1..=collections {
        peer.clear();
        (0..LINKS).for_each(|link| peer.push(step ^ link));
        if step.is_multiple_of(10) {
            peer.full_collection();
        } else {
            peer.minor_collection();
        }
        checksum = checksum.wrapping_add(peer.sum());
    }
    println!("checksum: {checksum}");
}
