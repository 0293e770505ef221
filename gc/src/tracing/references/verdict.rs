//! The read barrier of weak references, for while they are processed [in slices](super#in-slices).

use crate::{
    object::{Role, WeakCell},
    tracing::outlives_marking,
};

/// What a marking has decided about the cells that it still lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Nothing. A key that the program takes is simply alive.
    Open,
    /// Weak cells with unmarked keys are as good as cleared. Ephemerons wait to hear what is revived.
    Finalizing,
    /// Those weak cells are cleared, and the ephemerons still wait.
    Reviving,
    /// Any cell with an unmarked key is as good as cleared.
    Clearing,
}

impl Verdict {
    /// In the order of their discriminants.
    pub(crate) const ALL: [Self; 4] = [Self::Open, Self::Finalizing, Self::Reviving, Self::Clearing];

    /// Whether the program must not get the key of `cell`, which [is listed](WeakCell::is_listed).
    pub(crate) fn hides(self, cell: &WeakCell) -> bool {
        match self {
            Self::Finalizing | Self::Reviving if cell.role == Role::Ephemeron => true,
            Self::Open | Self::Reviving => false,
            Self::Finalizing | Self::Clearing => {
                if cell.key().is_some_and(|key| !outlives_marking(key)) {
                    cell.condemn();
                }
                cell.is_condemned()
            }
        }
    }
}
