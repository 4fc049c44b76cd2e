//! The contents of a file that the library has made.

use crate::memory::{put, required};
use crate::reentry::free;
use crate::status::{RollgasStatus, guard};

/// A replay, a save, a character or a report, for the caller to store.
pub struct RollgasBytes(pub(crate) Vec<u8>);

pub(crate) fn file_error(why: rollgas::FileError) -> RollgasStatus {
    RollgasStatus::File.because(why)
}

/// Gets a pointer to the bytes, and their length. They have no NUL terminator, and stay valid until
/// you free the RollgasBytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_bytes_data(
    bytes: Option<&RollgasBytes>,
    data: *mut *const u8,
    length: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let bytes = &required(bytes, "bytes")?.0;
        // An empty `Vec` may point nowhere, which C's functions do not allow.
        let first = if bytes.is_empty() { c"".as_ptr().cast() } else { bytes.as_ptr() };
        unsafe { put(data, first).and_then(|()| put(length, bytes.len())) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_bytes_free(bytes: Option<Box<RollgasBytes>>) {
    free(bytes);
}
