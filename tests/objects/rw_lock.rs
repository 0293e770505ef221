//! `GcRwLock`.

use crate::{Target, assert_barrier};
use std::{
    mem,
    time::{Duration, Instant},
};
use tenure::{GcRwLock, GcRwLockReadGuard, GcRwLockUpgradableReadGuard as Upgradable, GcRwLockWriteGuard, Trace};
use tenure_tests::{Link, Node, with_each_collection};

#[test]
fn every_way_to_a_write_guard_is_noticed() {
    fn guard<T: Trace>(lock: &GcRwLock<T>, way: u8) -> Option<GcRwLockWriteGuard<'_, T>> {
        match way {
            0 => Some(lock.write()),
            1 => lock.try_write(),
            2 => lock.try_write_for(Duration::ZERO),
            3 => lock.try_write_until(Instant::now()),
            4 => Some(Upgradable::upgrade(lock.upgradable_read())),
            _ => Upgradable::try_upgrade(lock.try_upgradable_read()?).ok(),
        }
    }
    for way in 0..6 {
        assert_barrier!(
            GcRwLock::new(None::<Target>),
            |lock, young| *guard(lock, way).unwrap() = Some(young),
            lock.read().unwrap()
        );
    }
}

#[test]
fn a_write_to_a_cell_behind_a_read_guard_is_noticed() {
    assert_barrier!(
        GcRwLock::new(Link::default()),
        |lock, young| lock.read().set(Some(young)),
        lock.read().get().unwrap()
    );
    assert_barrier!(
        GcRwLock::new(vec![Link::default()]),
        |lock, young| GcRwLockReadGuard::map(lock.read(), |links| &links[0]).set(Some(young)),
        lock.read()[0].get().unwrap()
    );
}

#[test]
fn a_leaked_guard_does_not_hide_the_value() {
    with_each_collection(|mc, collect| {
        let lock = mc.root(mc.alloc(GcRwLock::new(None::<Target>)));
        mc.collect();
        let old = lock.get(mc);
        let mut guard = old.write();
        *guard = Some(Node::leaf(mc, 7));
        mem::forget(GcRwLockWriteGuard::downgrade(guard));
        collect(mc);
        assert!(lock.get(mc).try_write().is_none());
        assert_eq!(lock.get(mc).read().unwrap().value, 7);
    });
}

#[test]
fn guards_exclude_each_other_as_they_should() {
    let lock = GcRwLock::from(vec![1u8]);
    let (reader, upgradable) = (lock.read(), lock.upgradable_read());
    assert!(lock.try_write().is_none() && lock.try_upgradable_read().is_none());
    assert!(lock.is_locked() && !lock.is_locked_exclusive());
    let mut upgradable = Upgradable::try_upgrade(upgradable).unwrap_err();
    GcRwLockReadGuard::unlock_fair(GcRwLockReadGuard::try_map(reader, |bytes| bytes.get(1)).unwrap_err());
    upgradable = GcRwLockWriteGuard::downgrade_to_upgradable(Upgradable::upgrade(upgradable));

    let mut writer = Upgradable::upgrade(upgradable);
    assert!(lock.try_read_for(Duration::from_millis(1)).is_none() && lock.try_read_until(Instant::now()).is_none());
    assert_eq!(format!("{lock:?}"), "GcRwLock { data: <locked> }");
    assert_eq!(GcRwLockWriteGuard::unlocked(&mut writer, || lock.owned_bytes()), 1);
    *GcRwLockWriteGuard::try_map(writer, |bytes| bytes.first_mut()).unwrap() = 2;
    assert_eq!(format!("{lock:?}"), "GcRwLock { data: [2] }");
    assert_eq!(lock.into_inner(), [2]);
}
