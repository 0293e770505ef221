//! Saving a document as JSON, and opening it.

use crate::{Document, State};
use anyhow::Result;
use encoding_rs_io::DecodeReaderBytes;
use std::{
    fs::File,
    io::{BufReader, BufWriter},
    path::{self, Path},
};
use tempfile::NamedTempFile;
use tenure::{Heap, persist};

// ANCHOR: file
impl Document {
    /// It writes a new file and renames that, so a failure leaves the old one as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        let file = NamedTempFile::new_in(path::absolute(path)?.parent().unwrap_or(path))?;
        let mut writer = BufWriter::new(file.as_file());
        let mut json = serde_json::Serializer::pretty(&mut writer);
        self.heap.enter(|mc| persist::save(self.state.get_ref(mc), &mut json))?;
        writer.into_inner().map_err(|error| error.into_error())?.sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    pub fn open(path: &Path) -> Result<Self> {
        // An editor may have added a byte-order mark.
        let text = BufReader::new(DecodeReaderBytes::new(File::open(path)?));
        let mut json = serde_json::Deserializer::from_reader(text);
        let heap = Heap::new();
        let state = heap.enter(|mc| {
            let state: State = persist::load(mc, &mut json)?;
            state.observe_body(mc); // closures are not saved
            anyhow::Ok(mc.root(state))
        })?;
        json.end()?;
        Ok(Self { heap, state })
    }
}
// ANCHOR_END: file
