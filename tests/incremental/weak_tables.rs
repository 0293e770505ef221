//! Weak tables that grow and shrink during cycles.

use crate::{in_tiny_slices, run_markings};
use tenure::{Gc, WeakMap};

#[test]
fn a_cycle_in_slices_frees_entries_and_slots_and_the_rest_can_move() {
    in_tiny_slices(|mc| {
        let map = mc.root(WeakMap::<u32, u32>::new(mc));
        let mut keys = mc.root((0..600).map(|number| mc.alloc(number)).collect::<Vec<Gc<u32>>>());
        keys.get_ref(mc).iter().for_each(|&key| _ = map.get(mc).insert(mc, key, *key));
        mc.collect();
        keys.get_mut(mc).retain(|key| **key % 100 == 0);
        keys.get_mut(mc).shrink_to_fit();
        run_markings(mc, 4, |_| ());
        assert!(mc.stats().live_bytes < 4 << 10, "{}", mc.stats());
        assert!(keys.get_ref(mc).iter().all(|&key| map.get(mc).get(mc, key) == Some(*key)));
    });
}

#[test]
fn no_entry_is_lost_while_bursts_of_keys_pass_through() {
    in_tiny_slices(|mc| {
        let (map, mut keys) = (mc.root(WeakMap::<u32, u32>::new(mc)), mc.root(Vec::<Gc<u32>>::new()));
        let mut random = fastrand::Rng::with_seed(1);
        for cycle in 0..24 {
            let mut to_add = if cycle % 4 == 0 { 300 } else { 0 };
            run_markings(mc, 2, |mc| {
                let (map, keys) = (map.get(mc), keys.get_mut(mc));
                assert!(keys.iter().all(|&key| map.get(mc, key) == Some(*key)));
                keys.retain(|&key| random.u8(..8) != 0 || random.bool() && map.remove(mc, key).is_none());
                for _ in 0..to_add.clamp(1, 40) {
                    let key = mc.alloc(random.u32(..));
                    map.insert(mc, key, *key);
                    keys.push(key);
                }
                to_add -= 40;
            });
        }
        mc.collect();
        assert_eq!(map.get(mc).len(mc), keys.get_ref(mc).len());
    });
}
