//! Lists the fields of the game's own types, by parsing their `Debug` output.

use std::fmt::Write;

use super::NamedField;
use crate::api::Plain;

/// Lists a value's fields, followed by its bytes. Returns `None` for a zero-sized type.
pub(crate) fn game_type_fields<T: Plain>(value: &T) -> Option<Vec<NamedField>> {
    (size_of::<T>() > 0).then(|| {
        let mut facts = leaves(&format!("{value:#?}"));
        // A `Debug` written by hand may leave something out.
        let mut hex = String::new();
        bytemuck::bytes_of(value).iter().for_each(|byte| _ = write!(hex, "{byte:02x}"));
        facts.push(NamedField::minor("(bytes)", hex));
        facts
    })
}

/// A struct, tuple or array whose closing line is still to come.
struct Open {
    path: String,
    is_array: bool,
    items: usize,
    first_field: usize,
}

/// Parses pretty `Debug` output, which has one item to a line. Any other text gives one field for
/// each line.
fn leaves(text: &str) -> Vec<NamedField> {
    let mut facts = Vec::new();
    let mut open = vec![Open { path: String::new(), is_array: false, items: 0, first_field: 0 }];
    for line in text.lines().map(|line| line.trim().trim_end_matches(',')) {
        if matches!(line, "}" | "]" | ")")
            && open.len() > 1
            && let Some(closed) = open.pop()
        {
            // A newtype reads as what it wraps.
            if let ([only], ")") = (&mut facts[closed.first_field..], line) {
                *only = NamedField { field: closed.path, ..NamedField::clone(only) };
            }
            continue;
        }
        let is_root = open.len() == 1;
        let Some(parent) = open.last_mut() else { break };
        let is_name = |name: &str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
        let named = line.split_once(": ").filter(|(name, _)| is_name(name));
        let step = match named {
            Some((name, _)) => format!(".{name}"),
            None if is_root && parent.items == 0 => String::new(),
            None if parent.is_array => format!("[{}]", parent.items),
            None => format!(".{}", parent.items),
        };
        parent.items += 1;
        let path = format!("{}{step}", parent.path).trim_start_matches('.').to_owned();
        let value = named.map_or(line, |(_, value)| value);
        if value.ends_with(['{', '[', '(']) {
            let (is_array, first_field) = (value.ends_with('['), facts.len());
            open.push(Open { path, is_array, items: 0, first_field });
        } else {
            facts.push(NamedField::new(&path, value));
        }
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ids::Frame;

    #[test]
    #[expect(dead_code, reason = "the fields are only printed")]
    fn nested_fields_get_their_paths() {
        #[derive(Debug)]
        struct Gun {
            ammo: [u8; 2],
            fired: Frame,
        }
        #[derive(Debug)]
        struct Own {
            gold: i32,
            guns: [Gun; 1],
            pair: (u8, u8),
        }
        let own = Own { gold: -3, guns: [Gun { ammo: [4, 5], fired: Frame(6) }], pair: (7, 8) };
        let expected = [
            ("gold", -3),
            ("guns[0].ammo[0]", 4),
            ("guns[0].ammo[1]", 5),
            ("guns[0].fired", 6),
            ("pair.0", 7),
            ("pair.1", 8),
        ];
        assert_eq!(leaves(&format!("{own:#?}")), expected.map(|(at, it)| NamedField::new(at, it)));
        assert_eq!(leaves("12"), [NamedField::new("", 12)]);
        assert_eq!(leaves(")\nodd"), [NamedField::new("", ")"), NamedField::new("1", "odd")]);
    }
}
