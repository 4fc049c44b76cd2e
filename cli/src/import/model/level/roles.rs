//! What the names of nodes and materials mean.

use crate::import::model::name::tidy;

/// Leaves room for `Event.Enter` within the parts that a tag may have.
const MAX_TAG_PARTS: usize = 14;
const SEPARATORS: [char; 5] = ['_', '.', ' ', '-', ':'];

/// What a node is, if it is not plain solid ground. Doors and volumes hold the end of their tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Spawn(Option<String>),
    Volume(String),
    Door(String),
}

impl Role {
    pub fn of(name: &str) -> Option<Self> {
        let name = tidy(name);
        let name = without_copy_number(&name);
        let (word, rest) = name.split_once(SEPARATORS).unwrap_or((name, ""));
        let rest = rest.trim_matches(SEPARATORS);
        let tag = || as_tag(rest).unwrap_or_else(|| "Unnamed".into());
        let is_digit = |it: char| it.is_ascii_digit();
        match word.to_lowercase().trim_end_matches(is_digit) {
            "spawn" | "spawnpoint" | "playerstart" => {
                let name = Some(rest).filter(|it| !it.eq_ignore_ascii_case("point"));
                Some(Self::Spawn(name.filter(|it| !it.chars().all(is_digit)).map(String::from)))
            }
            _ if word.eq_ignore_ascii_case("volume") => Some(Self::Volume(tag())),
            _ if word.eq_ignore_ascii_case("door") => Some(Self::Door(tag())),
            _ => None,
        }
    }
}

/// The tag of a material.
pub(super) fn surface(material: &str) -> Option<String> {
    // Blender writes these for a face with no material.
    if matches!(material, "(null)" | "None") {
        return None;
    }
    Some(format!("Surface.{}", as_tag(without_copy_number(&tidy(material)))?))
}

/// Takes off the `.001` that Blender gives a copy, or the ` (1)` that Unity does.
fn without_copy_number(name: &str) -> &str {
    let unity = name.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
    let blender = name.rsplit_once('.').filter(|it| it.1.len() >= 3);
    match unity.or(blender) {
        Some((stem, number)) if number.bytes().all(|it| it.is_ascii_digit()) => stem,
        _ => name,
    }
}

/// Turns a name into a tag. Dots stay, and each run of other punctuation becomes one `_`.
fn as_tag(name: &str) -> Option<String> {
    let is_gap = |it: char| !it.is_alphanumeric() && !unicode_ident::is_xid_continue(it);
    let joined = |part: &str| {
        let words: Vec<_> = part.split(is_gap).filter(|it| !it.is_empty()).collect();
        (!words.is_empty()).then(|| words.join("_"))
    };
    let parts: Vec<_> = name.splitn(MAX_TAG_PARTS, '.').filter_map(joined).collect();
    (!parts.is_empty()).then(|| parts.join("."))
}
