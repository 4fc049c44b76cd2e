//! The bytes of a glTF file's buffers, each loaded when it is first needed.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::{Document, item};
use crate::import::report::shortened;

/// The limit on a file and the files of its buffers, together.
pub(super) const MAX_MIB: u64 = 256;

pub(super) struct Buffers {
    file: Vec<u8>,
    binary_chunk: Option<Range<usize>>,
    folder: PathBuf,
    loaded: Vec<OnceCell<Vec<u8>>>,
    bytes_read: Cell<u64>,
}

impl Buffers {
    pub fn new(
        path: &Path,
        file: Vec<u8>,
        binary_chunk: Option<Range<usize>>,
        document: &Document,
    ) -> Self {
        Self {
            bytes_read: Cell::new(file.len() as u64),
            file,
            binary_chunk,
            folder: Path::new(".").join(path.parent().unwrap_or(path)),
            loaded: vec![OnceCell::new(); document.buffers.len()],
        }
    }

    /// The bytes of a buffer view.
    pub fn view(&self, document: &Document, index: usize) -> Result<&[u8], String> {
        let view = item(&document.buffer_views, "buffer view", index)?;
        let number = view.buffer.value();
        let uri = item(&document.buffers, "buffer", number)?.uri.as_deref();
        let buffer = self.buffer(number, uri).map_err(|why| format!("buffer {number}: {why}"))?;
        slice(buffer, view.byte_offset.map_or(0, |it| it.0), view.byte_length.0).ok_or_else(|| {
            let size = buffer.len();
            format!("buffer view {index} reaches past the {size} bytes of buffer {number}")
        })
    }

    fn buffer(&self, index: usize, uri: Option<&str>) -> Result<&[u8], String> {
        let Some(uri) = uri else {
            let chunk = self.binary_chunk.clone().filter(|_| index == 0);
            return Ok(&self.file[chunk.ok_or("it has neither a `uri` nor a binary chunk")?]);
        };
        if let Some(bytes) = self.loaded[index].get() {
            return Ok(bytes);
        }
        let bytes = match uri.strip_prefix("data:") {
            Some(data) => decode(data)?,
            None => self.read(uri).map_err(|why| format!("`{}` {why}", shortened(uri.into())))?,
        };
        Ok(self.loaded[index].get_or_init(|| bytes))
    }

    /// A model may come from a stranger, and its numbers end up in rules that are shared. So it
    /// may read only what lies in its own folder.
    fn read(&self, uri: &str) -> Result<Vec<u8>, String> {
        const OUTSIDE: &str = "is outside the file's folder, and nothing is read from there";
        let unreadable = |why: io::Error| format!("cannot be read: {why}");
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let goes_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if uri.contains(':') || !Path::new(&name).components().all(goes_down) {
            return Err(OUTSIDE.into());
        }
        let folder = self.folder.canonicalize().map_err(unreadable)?;
        let path = self.folder.join(name).canonicalize().map_err(unreadable)?;
        if !path.starts_with(folder) {
            return Err(OUTSIDE.into());
        }
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err("is not a file".into());
        }
        self.bytes_read.set(self.bytes_read.get().saturating_add(metadata.len()));
        if self.bytes_read.get() > MAX_MIB << 20 {
            return Err(format!(
                "is too large: a file and its buffers may have at most {MAX_MIB} MiB"
            ));
        }
        fs::read(path).map_err(unreadable)
    }
}

fn decode(data_uri: &str) -> Result<Vec<u8>, String> {
    let (_, text) = data_uri.split_once(";base64,").ok_or("its data URI is not in base64")?;
    let bytes = STANDARD_NO_PAD.decode(text.trim_end_matches('='));
    bytes.map_err(|why| format!("its data URI is damaged: {why}"))
}

pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}
