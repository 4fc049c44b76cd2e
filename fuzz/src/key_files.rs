//! The demo's key files.

use crate::play::accepted;
use crate::texts::{mutate_text, saved_forms};
use crate::{Target, keys, scratch};

pub const KEYS: Target = Target {
    seeds: || saved_forms(&("0123456789abcDEF".repeat(4) + "\n")),
    mutate: mutate_text,
    run: |input, _| {
        let key = accepted(keys::read(&scratch::file("a.key", input)))?;
        let written = input.iter().filter(|it| it.is_ascii_hexdigit()).take(64);
        let written: String = written.map(|&it| char::from(it.to_ascii_lowercase())).collect();
        assert_eq!(key.map(|byte| format!("{byte:02x}")).concat(), written);
        Some(())
    },
};
