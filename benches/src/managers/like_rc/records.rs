//! The records.

use crate::workloads::records::{Map, Records};

/// A pointer to a record.
pub trait RecordPointer {
    fn create(name: String, scores: Vec<u64>) -> Self;
    fn digest(&self) -> u64;
}

pub struct Peer<R>(Map<R>);

impl<R> Default for Peer<R> {
    fn default() -> Self {
        Peer(Map::default())
    }
}

impl<R: RecordPointer> Records for Peer<R> {
    fn replace(&mut self, key: u64, name: String, scores: Vec<u64>) -> u64 {
        self.0.insert(key, R::create(name, scores)).map_or(0, |old| old.digest())
    }
}

/// The fields hold no pointers, and get the `$leaf` attribute.
macro_rules! objects {
    ($(#[derive(Trace $(, $also:ident)?)])? $pointer:ident $(, #[$leaf:meta] fields)?) => {
        pub mod records {
            use super::*;
            use $crate::managers::like_rc::records::{self as body, RecordPointer};

            pub type Peer = body::Peer<$pointer<Record>>;

            $(#[derive(Trace $(, $also)?)])?
            pub struct Record {
                $(#[$leaf])?
                name: String,
                $(#[$leaf])?
                scores: Vec<u64>,
            }

            impl RecordPointer for $pointer<Record> {
                fn create(name: String, scores: Vec<u64>) -> Self {
                    $pointer::new(Record { name, scores })
                }

                fn digest(&self) -> u64 {
                    $crate::workloads::records::digest(&self.name, &self.scores)
                }
            }
        }
    };
}
pub(crate) use objects;
