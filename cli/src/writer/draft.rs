//! A file while it is being written.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rollgas::Diagnostics;

use super::{Claim, cannot_write, unused_name};

static TOOK_STANDARD_OUTPUT: AtomicBool = AtomicBool::new(false);

/// Whether a file has been written to standard output, so that the command's report must not be.
pub fn took_standard_output() -> bool {
    TOOK_STANDARD_OUTPUT.load(Ordering::Relaxed)
}

/// The new content of a claimed path. Dropping it leaves the path as it was.
#[derive(Debug)]
pub struct Draft {
    claim: Claim,
    /// `None` for standard output.
    file: Option<File>,
    /// The file that has been made for the draft, unless it goes to a stream.
    temporary: Option<PathBuf>,
    keep: Keep,
}

/// A shared flag. Once it is set, the draft stays on disk even if it is never finished.
#[derive(Clone, Debug, Default)]
pub struct Keep(Arc<AtomicBool>);

impl Keep {
    /// Turns the switch on.
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the switch is on.
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Claim {
    /// A hidden draft, for a file that is written in one go.
    pub(super) fn draft(&self) -> Result<Draft, Diagnostics> {
        let hidden = self.place.real.with_file_name(format!(".rollgas-{}", std::process::id()));
        self.open(&unused_name(&hidden, "draft"))
    }

    /// Starts a draft that survives a crash. It is written to the path itself if that is new, and
    /// otherwise to `NAME.partial`.
    ///
    /// # Errors
    /// The file cannot be made.
    pub fn live_draft(&self) -> Result<Draft, Diagnostics> {
        match self.place.old {
            None => self.open(&self.place.real),
            Some(_) => self.open(&unused_name(&self.place.real, "partial")),
        }
    }

    fn open(&self, temporary: &Path) -> Result<Draft, Diagnostics> {
        let (place, failed) = (&self.place, |why| cannot_write(&self.path, why));
        let mut draft =
            Draft { claim: self.clone(), file: None, temporary: None, keep: Keep::default() };
        if place.is_standard_output {
            TOOK_STANDARD_OUTPUT.store(true, Ordering::Relaxed);
        } else if place.is_stream {
            draft.file = Some(File::options().append(true).open(&self.path).map_err(failed)?);
        } else {
            let file = draft.file.insert(File::create_new(temporary).map_err(failed)?);
            draft.temporary = Some(temporary.to_owned());
            place
                .old
                .iter()
                .try_for_each(|old| file.set_permissions(old.permissions()))
                .map_err(failed)?;
        }
        Ok(draft)
    }
}

impl Draft {
    /// The draft's switch, for when a recorder owns the draft.
    pub fn keeper(&self) -> Keep {
        self.keep.clone()
    }

    /// Puts the draft in its place.
    ///
    /// # Errors
    /// Names the file, and the cause.
    pub fn finish(mut self) -> Result<(), Diagnostics> {
        self.put_in_place().map_err(|why| cannot_write(&self.claim.path, why))
    }

    fn put_in_place(&mut self) -> io::Result<()> {
        self.flush()?;
        let (Some(file), Some(temporary)) = (&mut self.file, &self.temporary) else {
            return Ok(());
        };
        let place = &self.claim.place;
        file.sync_all()?;
        if place.can_be_replaced_by(&file.metadata()?) {
            fs::rename(temporary, &place.real)?;
            self.temporary = None;
            return Ok(());
        }
        // From here on the draft is the only whole copy.
        self.keep.set();
        file.rewind()?;
        let mut old = File::create(&place.real)?;
        io::copy(file, &mut old).and_then(|_| old.sync_all())?;
        self.keep = Keep::default();
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_mut().map_or_else(|| io::stdout().write(bytes), |it| it.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or_else(|| io::stdout().flush(), File::flush)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(temporary) = self.temporary.as_ref().filter(|_| !self.keep.is_set()) {
            // A drop cannot report a failure.
            _ = fs::remove_file(temporary);
        }
    }
}
