//! Lists the fields of the game's own types, as serde names them.

use serde::Serialize;
use serde_json::Value;

use super::NamedField;
use crate::api::Plain;

/// Each number or text in a value, under its path, such as `guns[0].ammo`.
pub(crate) fn leaves(value: &impl Serialize) -> Vec<NamedField> {
    fn add(path: &str, value: Value, leaves: &mut Vec<NamedField>) {
        match value {
            Value::Null => {}
            Value::Array(items) => {
                items
                    .into_iter()
                    .enumerate()
                    .for_each(|(index, it)| add(&format!("{path}[{index}]"), it, leaves));
            }
            Value::Object(mut fields) => {
                // Sort, since another crate in the game's build may turn on `serde_json`'s
                // `preserve_order`.
                fields.sort_keys();
                let dot = if path.is_empty() { "" } else { "." };
                fields
                    .into_iter()
                    .for_each(|(name, it)| add(&format!("{path}{dot}{name}"), it, leaves));
            }
            Value::String(text) => leaves.push(NamedField::new(path, text)),
            other => leaves.push(NamedField::new(path, other)),
        }
    }
    let mut leaves = Vec::new();
    add("", serde_json::to_value(value).unwrap_or_default(), &mut leaves);
    leaves
}

/// The leaves of one of the game's values, given as its bytes. A binding's state has no type, so
/// its leaves are 32-bit words, named by where they start.
pub(crate) fn leaves_in<T: Plain>(bytes: &[u8]) -> Vec<NamedField> {
    if let Ok(value) = bytemuck::try_pod_read_unaligned::<T>(bytes) {
        return leaves(&value);
    }
    let word = |(at, word): (usize, &[u8; 4])| {
        NamedField::new(&format!("byte {}", 4 * at), i32::from_le_bytes(*word))
    };
    bytes.as_chunks().0.iter().enumerate().map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ids::Frame;
    use crate::base::math::Num;

    #[test]
    fn nested_fields_get_their_paths() {
        #[derive(Serialize)]
        struct Gun {
            ammo: [u8; 2],
            fired: Frame,
        }
        #[derive(Serialize)]
        struct Own {
            guns: [Gun; 1],
            gold: Num,
        }
        let own = Own { guns: [Gun { ammo: [4, 5], fired: Frame(6) }], gold: (-3).into() };
        let expected =
            [("gold", -3), ("guns[0].ammo[0]", 4), ("guns[0].ammo[1]", 5), ("guns[0].fired", 6)];
        assert_eq!(leaves(&own), expected.map(|(at, it)| NamedField::new(at, it)));
        assert_eq!(leaves(&12), [NamedField::new("", 12)]);
    }
}
