//! Numbers as spreadsheets write them, in any locale.

use crate::base::math::{Num, ParseNumError};

/// Characters that can only be thousands separators.
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

/// The number in a cell, read without looking at the rest of the table.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum CellNumber {
    /// The cell has one meaning. `mark` is the decimal separator that it implies: `.` for `1.5`,
    /// and also for `1,234,567`.
    Certain { value: Num, mark: Option<char> },
    /// A cell like `1,234`, whose `mark` may be a thousands or a decimal separator. `decimal` is
    /// the value in the second case.
    Ambiguous { decimal: Num, mark: char },
}

pub(super) fn read_number(cell: &str) -> Result<CellNumber, ParseNumError> {
    if !cell.contains(['.', '_'])
        && let Ok(value) = cell.parse()
    {
        return Ok(CellNumber::Certain { value, mark: None });
    }
    let invalid = || ParseNumError::Invalid(cell.to_owned());
    let text = cell.replace(['−', '–'], "-");
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    // A separator that appears twice can only be a thousands separator.
    let last_mark = digits.chars().rfind(|c| matches!(c, '.' | ','));
    let mark = last_mark.filter(|&mark| digits.matches(mark).count() == 1);
    let (whole, fraction) = mark.and_then(|mark| digits.split_once(mark)).unwrap_or((digits, ""));

    let groups: Vec<_> = whole.split(|c| matches!(c, '.' | ',') || GROUPING.contains(&c)).collect();
    if groups.len() > 1 && !(is_leading_group(groups[0]) && groups[1..].iter().all(|g| is_group(g)))
    {
        return Err(invalid());
    }
    let point = if mark.is_some() { "." } else { "" };
    let value = match format!("{sign}{}{point}{fraction}", groups.concat()).parse() {
        Ok(value) => value,
        Err(ParseNumError::Invalid(_)) => return Err(invalid()),
        Err(ParseNumError::OutOfRange(_)) => return Err(ParseNumError::OutOfRange(cell.into())),
    };
    Ok(match mark {
        Some(mark) if is_leading_group(whole) && is_group(fraction) => {
            CellNumber::Ambiguous { decimal: value, mark }
        }
        Some(_) => CellNumber::Certain { value, mark },
        None => CellNumber::Certain { value, mark: last_mark.map(other_mark) },
    })
}

pub(super) fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn is_leading_group(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0') && all_digits(digits)
}

fn is_group(digits: &str) -> bool {
    digits.len() == 3 && all_digits(digits)
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_with_one_meaning_are_read() {
        for (cells, plain) in [
            (&["-5", "−5", "-5.0", "-5,00", "-5E+00"][..], "-5"),
            (&["0,125", "0.125", ",125", "1,25E-01"], "0.125"),
            (&["1,234.5", "1.234,5", "1\u{a0}234,5", "1'234.50", "1234,500"], "1234.5"),
            (&["1,234,567", "1.234.567", "+1 234 567"], "1234567"),
        ] {
            for cell in cells {
                let Ok(CellNumber::Certain { value, .. }) = read_number(cell) else {
                    panic!("{cell}")
                };
                assert_eq!(Ok(value), plain.parse(), "{cell}");
            }
        }
    }

    #[test]
    fn other_forms_are_ambiguous_or_refused() {
        let decimal = Num::ratio(-9, 8);
        assert_eq!(read_number("-1,125"), Ok(CellNumber::Ambiguous { decimal, mark: ',' }));
        for cell in ["", "-", "1,2,3", "1 2", "25.12.2026", "50%", "--1", "#N/A"] {
            assert_eq!(read_number(cell), Err(ParseNumError::Invalid(cell.into())));
        }
    }
}
