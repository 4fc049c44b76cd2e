//! Gameplay tags, from `DefaultGameplayTags.ini` or a file in `Config/Tags`.

use std::collections::{BTreeMap, BTreeSet};

use rollgas::rules::Rules;
use rollgas::{Catalog, Diagnostics};
use toml_writer::ToTomlValue;

use crate::import::report::Omissions;
use crate::import::rules_text::RulesText;
use crate::import::source::Text;

const LISTS: [&str; 2] = ["GameplayTagList", "RestrictedGameplayTagList"];
const MAX_ENTRIES: usize = 30_000;
/// Unreal writes three fields in an entry at most.
const MAX_FIELDS: usize = 64;

/// Imports the tags that the file's lists hold once all its lines have been applied.
pub(in crate::import) fn tags(
    text: &Text,
    omissions: &mut Omissions,
) -> Result<RulesText, Diagnostics> {
    // For each list, the line of each tag.
    let mut lists = LISTS.map(|_| BTreeMap::new());
    let (mut noted, mut entries) = (BTreeSet::new(), 0);
    let mut note_once = |line: usize, what: String, why: &str| {
        if noted.insert(what.clone()) {
            omissions.note(line, what, why);
        }
    };
    for (line, written) in text.lines() {
        if written.is_empty() || written.starts_with([';', '#', '[']) || written.starts_with("//") {
            continue;
        }
        let fault = |why: &str| text.fault_at(line, why);
        let (key, value) = written.split_once('=').ok_or_else(|| fault("expected `Key=Value`"))?;
        entries += 1;
        if entries > MAX_ENTRIES {
            return Err(fault(&format!("a tag list may have at most {MAX_ENTRIES} entries")));
        }
        let name = key.trim_start_matches(['+', '-', '.', '!']).trim();
        let Some(list) = LISTS.iter().position(|it| it.eq_ignore_ascii_case(name)) else {
            note_once(line, format!("`{name}`"), why_not_read(name));
            continue;
        };
        if key.starts_with('!') {
            lists[list].clear();
            continue;
        }
        let fields = fields(value).map_err(fault)?;
        let (tag, others): (Vec<_>, _) =
            fields.into_iter().partition(|it| it.0.eq_ignore_ascii_case("Tag"));
        let [(_, tag)] = tag[..] else { return Err(fault("an entry needs one `Tag=\"Name\"`")) };
        for (field, _) in others.iter().filter(|it| !it.1.is_empty()) {
            note_once(line, format!("each `{field}`"), "only a tag's name is imported");
        }
        text.check_name(line, tag)?;
        match key.starts_with('-') {
            true => _ = lists[list].remove(tag),
            false => _ = lists[list].entry(tag).or_insert(line),
        }
    }

    let mut rules = RulesText::new("tags", "tags = [\n");
    for (tag, line) in lists.into_iter().flatten().collect::<BTreeMap<_, _>>() {
        match why_not_a_tag(tag) {
            Some(why) => omissions.note(line, format!("tag `{tag}`"), why),
            None => rules.define(tag, &format!("  {},\n", tag.to_toml_value())),
        }
    }
    rules.definitions += "]\n";
    if rules.names.is_empty() {
        return Err(
            text.fault("it has no usable line like `+GameplayTagList=(Tag=\"State.Dead\")`")
        );
    }
    Ok(rules)
}

fn why_not_read(key: &str) -> &'static str {
    match key {
        "GameplayTagRedirects" => "redirects are not imported, so use the tag's new name",
        "GameplayTagTableList" | "RestrictedConfigFiles" => "its tags are in another file",
        _ => "it is a setting, and declares no tag",
    }
}

/// Unreal allows more in a tag than the rules do, such as a hyphen, so the library is asked.
fn why_not_a_tag(tag: &str) -> Option<String> {
    let mut rules = Rules::default();
    rules.tags.push(tag.into());
    Catalog::bake(rules).err()?.iter().next().map(|fault| fault.message().to_owned())
}

/// The names and values in `(Tag="A.B",DevComment="...")`, without their quotes.
fn fields(value: &str) -> Result<Vec<(&str, &str)>, &'static str> {
    const EXPECTED: &str = "expected an entry like `(Tag=\"State.Dead\",DevComment=\"\")`";
    let mut rest = value.trim().strip_prefix('(').ok_or(EXPECTED)?;
    let mut fields = Vec::new();
    while !rest.starts_with(')') {
        if fields.len() == MAX_FIELDS {
            return Err(EXPECTED);
        }
        let (name, after) = rest.split_once('=').ok_or(EXPECTED)?;
        let (value, after) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => split_at_closing_quote(quoted).ok_or("a quote is never closed")?,
            None => after.split_at(after.find([',', ')']).ok_or(EXPECTED)?),
        };
        fields.push((name.trim(), value.trim()));
        rest = after.trim_start();
        if !rest.starts_with(')') {
            rest = rest.strip_prefix(',').ok_or(EXPECTED)?.trim_start();
        }
    }
    Ok(fields)
}

fn split_at_closing_quote(text: &str) -> Option<(&str, &str)> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => return Some((&text[..at], &text[at + 1..])),
            '\\' => _ = characters.next(),
            // In Shift-JIS, the second byte of a character can look like a backslash.
            char::REPLACEMENT_CHARACTER if text[at..].ends_with("\\\")") => {
                return Some(text.split_at(text.len() - 1));
            }
            _ => {}
        }
    }
    None
}
