//! Where a path really leads.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

/// More links than this in a row make a loop.
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Place {
    /// The path with every link followed, even one to a file that does not exist yet.
    pub real: PathBuf,
    pub old: Option<Metadata>,
    /// Whether it is a device, a pipe or an open descriptor, which is added to and never replaced.
    pub is_stream: bool,
    pub is_standard_output: bool,
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut real = std::path::absolute(path)?;
        if is_windows_device(&real) {
            return Ok(Self { real, old: None, is_stream: true, is_standard_output: false });
        }
        let old = fs::metadata(path).ok();
        let names_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || old.as_ref().is_some_and(Metadata::is_dir) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        for _ in 0..MAX_LINKS {
            let (folder, name) =
                real.parent().zip(real.file_name()).ok_or(io::ErrorKind::NotFound)?;
            let folder = folder.canonicalize()?;
            real = folder.join(name);
            let is_descriptor = folder.starts_with("/proc") || folder.starts_with("/dev/fd");
            match fs::read_link(&real) {
                Ok(target) if !is_descriptor => real = folder.join(target),
                _ => {
                    let is_standard_output = old.as_ref().is_some_and(is_standard_output);
                    let is_stream = is_descriptor
                        || is_standard_output
                        || old.as_ref().is_some_and(|it| !it.is_file());
                    return Ok(Self { real, old, is_stream, is_standard_output });
                }
            }
        }
        Err(io::Error::other("its links go round in a loop"))
    }

    pub fn folder(&self) -> &Path {
        self.real.parent().unwrap_or(&self.real)
    }

    pub fn is_file(&self) -> bool {
        self.old.as_ref().is_some_and(Metadata::is_file)
    }

    /// Whether writing here would lose anything.
    pub fn would_replace(&self) -> bool {
        !self.is_stream && self.old.as_ref().is_some_and(|it| it.len() > 0)
    }

    /// Whether two places are one file, as two hard links are. Any number may go to `/dev/null`.
    pub fn is(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.old.as_ref().and_then(identity));
        let is_null = |it: &Path| it == Path::new("/dev/null") || it == Path::new(r"\\.\NUL");
        let name = self.name();
        !is_null(&name) && (name == other.name() || (ours.is_some() && ours == theirs))
    }

    /// The path, in one spelling for each file. Windows ignores case, and has short names too.
    fn name(&self) -> PathBuf {
        if !cfg!(windows) {
            return self.real.clone();
        }
        let long = self.old.as_ref().and_then(|_| self.real.canonicalize().ok());
        long.as_ref().unwrap_or(&self.real).to_string_lossy().to_uppercase().into()
    }

    pub fn check_writable(&self) -> io::Result<()> {
        // Opening a pipe would wait for its reader.
        if self.is_stream {
            return Ok(());
        }
        if let Some(old) = &self.old {
            // The superuser could open it all the same.
            if old.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            File::options().append(true).open(&self.real)?;
        }
        tempfile::tempfile_in(self.folder()).map(drop)
    }

    /// Whether `draft` can be renamed over the old file without losing that file's owner or its
    /// other hard links.
    pub fn can_be_replaced_by(&self, draft: &Metadata) -> bool {
        #[cfg(unix)]
        if let Some(old) = &self.old {
            use std::os::unix::fs::MetadataExt;
            return old.nlink() == 1 && (old.uid(), old.gid()) == (draft.uid(), draft.gid());
        }
        draft.is_file()
    }
}

/// Whether an absolute path is `NUL`, a named pipe or the like, which lie in no folder.
fn is_windows_device(path: &Path) -> bool {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

#[cfg(unix)]
fn identity(file: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((file.dev(), file.ino()))
}

/// A terminal or `/dev/null` does not count, since nothing reads it back.
#[cfg(unix)]
fn is_standard_output(file: &Metadata) -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    let output = io::stdout().as_fd().try_clone_to_owned().and_then(|it| File::from(it).metadata());
    !file.file_type().is_char_device() && output.is_ok_and(|it| identity(&it) == identity(file))
}

#[cfg(not(unix))]
fn identity(_: &Metadata) -> Option<(u64, u64)> {
    None
}

#[cfg(not(unix))]
fn is_standard_output(_: &Metadata) -> bool {
    false
}
