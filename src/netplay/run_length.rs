//! The run-length coding of GGRS's input payloads, which our own inputs use too. GGRS's decoder
//! trusts its input, and this one does not.

/// Run-length encodes `bytes`. Each run has a varint header: `length << 2 | 1` for zeros, `length
/// << 2 | 3` for 0xFF bytes, and `length << 1` for literal bytes, which follow.
pub(super) fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::with_capacity(bytes.len() / 2);
    for run in bytes.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        let zeros = run[0] == 0;
        let mut header = if zeros { run.len() << 2 | 1 } else { run.len() << 1 };
        while header > 0x7F {
            packed.push(header as u8 | 0x80);
            header >>= 7;
        }
        packed.push(header as u8);
        if !zeros {
            packed.extend(run);
        }
    }
    packed
}

/// Reverses [`pack`]. Returns `None` if `packed` is truncated or holds more than `limit` bytes.
pub(super) fn unpack(mut packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while !packed.is_empty() {
        let digits = packed.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
        let header = packed.split_off(..digits)?;
        let header = header.iter().rfold(0, |high, byte| high << 7 | usize::from(byte & 0x7F));
        let repeats = header & 1 == 1;
        let length = if repeats { header >> 2 } else { header >> 1 };
        if bytes.len() + length > limit {
            return None;
        }
        if repeats {
            bytes.resize(bytes.len() + length, if header & 2 == 0 { 0 } else { 0xFF });
        } else {
            bytes.extend(packed.split_off(..length)?);
        }
    }
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn runs_read_as_their_headers_say() {
        assert_eq!(unpack(&[0b1101, 0b100, 7, 8, 0b1011], 7), Some(vec![0, 0, 0, 7, 8, 255, 255]));
        assert_eq!(unpack(&[0b1101], 2), None);
        assert_eq!(unpack(&[0x80], 100), None);
        assert_eq!(unpack(&[0b100, 7], 100), None);
    }

    proptest! {
        #[test]
        fn packing_round_trips(bytes in prop::collection::vec(prop_oneof![Just(0), any::<u8>()], 0..400)) {
            prop_assert_eq!(unpack(&pack(&bytes), bytes.len()), Some(bytes));
        }

        #[test]
        fn any_bytes_unpack_within_the_limit_or_not_at_all(bytes: Vec<u8>) {
            prop_assert!(unpack(&bytes, 300).is_none_or(|bytes| bytes.len() <= 300));
        }
    }
}
