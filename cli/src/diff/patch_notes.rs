//! The changes between two sets of rules, as text or as Markdown.

use std::fmt;

use rollgas::inspect::Difference;

use crate::printable;

pub(super) fn write_text(f: &mut fmt::Formatter<'_>, changes: &[Difference]) -> fmt::Result {
    for group in changes.chunk_by(|a, b| a.subject == b.subject) {
        writeln!(f, "{}", printable(&group[0].subject))?;
        group.iter().try_for_each(|it| writeln!(f, "  {}", line(it, "->", printable)))?;
    }
    match changes.len() {
        0 => f.write_str("the rules are the same"),
        1 => f.write_str("1 change"),
        count => write!(f, "{count} changes"),
    }
}

pub(super) fn write_markdown(f: &mut fmt::Formatter<'_>, changes: &[Difference]) -> fmt::Result {
    if changes.is_empty() {
        return f.write_str("No changes.");
    }
    for (index, group) in changes.chunk_by(|a, b| a.subject == b.subject).enumerate() {
        let gap = if index == 0 { "" } else { "\n\n" };
        writeln!(f, "{gap}### {}", escape(&group[0].subject))?;
        group.iter().try_for_each(|it| write!(f, "\n- {}", line(it, "→", escape)))?;
    }
    Ok(())
}

fn line(change: &Difference, arrow: &str, show: fn(&str) -> String) -> String {
    let Difference { field, first, second, .. } = change;
    match (&field[..], &first[..], &second[..]) {
        ("", "none", "defined") => "added".to_owned(),
        ("", "defined", "none") => "removed".to_owned(),
        ("", ..) => format!("{} {arrow} {}", show(first), show(second)),
        _ => format!("{}: {} {arrow} {}", show(field), show(first), show(second)),
    }
}

/// Keeps a name or a formula from being read as Markdown or HTML.
fn escape(text: &str) -> String {
    let is_markup = |it| "\\`*_[]<>|#~&$".contains(it);
    printable(text)
        .chars()
        .flat_map(|it| is_markup(it).then_some('\\').into_iter().chain([it]))
        .collect()
}
