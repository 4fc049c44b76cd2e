//! How values become the bytes of a packet.

use serde::{Serialize, de::DeserializeOwned};

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

/// Returns `None` unless `bytes` hold exactly one `T`.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trailing_bytes_and_false_lengths_are_rejected() {
        assert_eq!(decode::<Vec<u8>>(&[1, 7]), Some(vec![7]));
        assert_eq!(decode::<Vec<u8>>(&[1, 7, 0]), None);
        assert_eq!(decode::<Vec<u8>>(&[0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 7]), None);
    }
}
