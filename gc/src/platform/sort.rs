//! A sort for lists that are short or seldom sorted. std's takes 8 KiB of code for each type and key.

/// Heapsort, which needs no memory.
#[inline(never)]
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let len = items.len();
    // The first steps build the heap, and each of the rest takes its greatest item off.
    for step in (0..len + len / 2).rev() {
        let (mut parent, end) = if step < len { (0, step) } else { (step - len, len) };
        if step < len {
            items.swap(0, step);
        }
        while let Some(child) = (2 * parent + 1..end.min(2 * parent + 3)).max_by_key(|&child| key(&items[child]))
            && key(&items[parent]) < key(&items[child])
        {
            items.swap(parent, child);
            parent = child;
        }
    }
}

#[test]
fn it_agrees_with_std() {
    for len in 0..200u32 {
        let mut items = Vec::from_iter((0..len).map(|index| index.wrapping_mul(2_654_435_761) % 97));
        let mut expected = items.clone();
        by_key(&mut items, |&item| item);
        expected.sort_unstable();
        assert_eq!(items, expected);
    }
}
