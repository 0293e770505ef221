//! Any bytes load as a sound graph, or give an error and leave the heap usable.
//!
//! The first byte chooses the format and the room in the heap, and the rest is the file. Chance finds few valid files,
//! so start from those that the `persist_model` tests make:
//!
//! ```sh
//! CORPUS=$PWD/fuzz/corpus/persist cargo test -p tenure-feature-tests --test persist_model -- --ignored
//! RUSTC_BOOTSTRAP=1 cargo fuzz run persist -- -dict=fuzz/dictionaries/persist.dict
//! ```

#![no_main]

#[path = "../../tests/features/persist_model/checks.rs"]
mod checks;
#[path = "../../tests/features/persist_model/outline.rs"]
mod outline;
#[path = "../../tests/features/persist_model/types.rs"]
mod types;

use checks::Files;
use postcard::ser_flavors::{AllocVec, Flavor};
use tenure::{
    Mutator,
    persist::{self, ErrorKind},
};
use types::Graph;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, file @ ..] = input else { return };
    let format = if choice & 1 == 0 { Format::Json } else { Format::Postcard };
    let room = (choice & 2 != 0).then(|| usize::from(choice >> 2) * checks::MAX_ROOM / 64);
    _ = checks::check_any_file(format, file, room);
});

#[derive(Clone, Copy, Debug)]
enum Format {
    Json,
    Postcard,
}

impl Files for Format {
    fn write(self, graph: &Graph<'_>) -> Vec<u8> {
        match self {
            Self::Json => {
                let mut file = Vec::new();
                persist::save(graph, &mut serde_json::Serializer::new(&mut file)).unwrap();
                file
            }
            Self::Postcard => {
                let mut serializer = postcard::Serializer { output: AllocVec::new() };
                persist::save(graph, &mut serializer).unwrap();
                serializer.output.finalize().unwrap()
            }
        }
    }

    fn read<'gc>(self, mc: &'gc Mutator, file: &[u8]) -> Result<Graph<'gc>, (ErrorKind, String)> {
        match self {
            Self::Json => persist::load(mc, &mut serde_json::Deserializer::from_slice(file))
                .map_err(|error| (error.kind(), error.to_string())),
            Self::Postcard => persist::load(mc, &mut postcard::Deserializer::from_bytes(file))
                .map_err(|error| (error.kind(), error.to_string())),
        }
    }
}
