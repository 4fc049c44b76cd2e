//! Turns the C library's comments into XML documentation that uses the C# names.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use syn::{Attribute, Expr, ExprLit, Lit};

use crate::pascal_case;

/// Words in capitals that are not the names of enum values.
const ACRONYMS: [&str; 9] = ["AI", "CSV", "GGRS", "HUD", "IP", "NUL", "TOML", "UDP", "UTF"];

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"`([^`]+)`|\b[A-Z][A-Z_]+\b").expect("the pattern is valid"));

/// The text of a doc comment, on one line.
pub fn text(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join(" ")
}

/// A `<summary>` line, or nothing if there is no text. `fields` are the names that become properties.
pub fn summary(text: &str, fields: &[String], indent: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let renamed = NAME.replace_all(&escaped, |found: &Captures<'_>| {
        let name = found.get(1).map_or(&found[0], |it| it.as_str());
        if ACRONYMS.contains(&name) {
            name.to_owned()
        } else if fields.iter().any(|it| it == name) || name == name.to_uppercase() {
            format!("<c>{}</c>", pascal_case(name))
        } else {
            format!("<c>{name}</c>")
        }
    });
    format!("{indent}/// <summary>{renamed}</summary>\n")
}
