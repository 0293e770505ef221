//! Ways to damage a file.

use proptest::{prelude::*, sample::Index};

#[derive(Clone, Copy, Debug)]
pub enum Damage {
    /// Changes a small number, which is often an id, and keeps the syntax.
    Renumber(u8),
    Overwrite(u8),
    Insert(u8),
    Remove(usize),
    Repeat(usize),
    Truncate,
}

/// Each comes with its place in the file.
pub fn damages() -> impl Strategy<Value = (Damage, Index)> {
    let damage = prop_oneof![
        12 => (0..10u8).prop_map(Damage::Renumber),
        2 => any::<u8>().prop_map(Damage::Overwrite),
        1 => any::<u8>().prop_map(Damage::Insert),
        1 => (1..20usize).prop_map(Damage::Remove),
        1 => (1..20usize).prop_map(Damage::Repeat),
        1 => Just(Damage::Truncate),
    ];
    (damage, any::<Index>())
}

impl Damage {
    pub fn apply(self, file: &mut Vec<u8>, place: Index, is_text: bool) {
        if file.is_empty() {
            return;
        }
        let start = place.index(file.len());
        let span = |len: usize| start..file.len().min(start + len);
        match self {
            Self::Renumber(number) => {
                let numbers = if is_text { b'0'..=b'9' } else { 0..=31 };
                if let Some(byte) = file[start..].iter_mut().find(|byte| numbers.contains(byte)) {
                    *byte = numbers.start() + number;
                }
            }
            Self::Overwrite(byte) => file[start] = byte,
            Self::Insert(byte) => file.insert(start, byte),
            Self::Remove(len) => _ = file.drain(span(len)),
            Self::Repeat(len) => _ = file.splice(start..start, file[span(len)].to_vec()),
            Self::Truncate => file.truncate(start),
        }
    }
}
