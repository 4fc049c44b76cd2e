//! Little-endian numbers and length-prefixed bytes, inside a part.

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use super::FileError;

pub(crate) trait Put {
    fn put<T: Pod>(&mut self, value: T) -> &mut Self;
    fn put_counted(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self;
}

impl Put for Vec<u8> {
    fn put<T: Pod>(&mut self, value: T) -> &mut Self {
        self.extend_from_slice(bytes_of(&value));
        self
    }

    fn put_counted(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.put(bytes.len() as u32).extend_from_slice(bytes);
        self
    }
}

/// A cursor over the bytes of a part that are still to be read.
pub(crate) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], FileError> {
        self.0.split_off(..count).ok_or_else(|| FileError::damaged("a part ends too soon"))
    }

    pub fn take<T: Pod>(&mut self) -> Result<T, FileError> {
        self.bytes(size_of::<T>()).map(pod_read_unaligned)
    }

    pub fn counted(&mut self) -> Result<&'a [u8], FileError> {
        let count = self.take::<u32>()?;
        self.bytes(count as usize)
    }

    pub fn text(&mut self) -> Result<&'a str, FileError> {
        str::from_utf8(self.counted()?).map_err(|_| FileError::damaged("a text is not UTF-8"))
    }
}
