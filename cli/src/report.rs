//! Printing what a command found.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rollgas::Diagnostics;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::writer::took_standard_output;

/// How a command ended, and its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// 0: the command succeeded.
    Success = 0,
    /// 1: a check failed, such as a scenario's expectation or a replay's verification.
    Failed = 1,
    /// 2: a file or an argument cannot be used.
    BadInput = 2,
    /// 130: Ctrl-C ended a match that was being recorded.
    Interrupted = 130,
}

/// What a command found. `Display` gives the text that the command prints, and `Serialize` gives
/// its JSON.
pub trait Report: Display + Serialize {
    /// How the command ended.
    fn status(&self) -> Status {
        Status::Success
    }

    /// The errors and warnings to print on standard error.
    fn faults(&self) -> Vec<&Diagnostics> {
        Vec::new()
    }
}

/// Prints a command's result, as text or as one JSON object, and gives its exit status.
///
/// A reader that has closed the pipe is not an error; any other failure to print is.
pub(crate) fn finish(result: Result<impl Report, Diagnostics>, json: bool) -> ExitCode {
    let (mut status, printed) = match &result {
        Ok(report) => {
            report.faults().into_iter().for_each(|faults| print_error(format_args!("{faults}\n")));
            (report.status(), if json { print_json(report) } else { print_text(report) })
        }
        Err(faults) => {
            print_error(faults);
            let object = json!({ "errors": errors(faults) });
            (Status::BadInput, if json { print_json(&object) } else { Ok(()) })
        }
    };
    if let Some(error) = printed.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        print_error(format_args!("error: cannot write to standard output: {error}"));
        status = Status::BadInput;
    }
    ExitCode::from(status as u8)
}

/// Returns a callback that shows progress on standard error: a bar on a terminal, and otherwise a
/// line at every tenth of the work, which suits a log.
pub(crate) fn progress(unit: &'static str) -> impl FnMut(usize, usize) {
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len} {msg}, {eta} left");
    let style = style.expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style).with_message(unit);
    move |done, total| {
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
        if bar.is_hidden() && done * 10 / total > (done - 1) * 10 / total {
            print_error(format_args!("{done} of {total} {unit}"));
        }
        if done == total {
            bar.finish_and_clear();
        }
    }
}

/// Like [`progress`], for work whose total grows as it goes. A log gets a line each time that the
/// count doubles.
pub(crate) fn growing_progress(unit: &'static str) -> impl FnMut(usize, usize) {
    const FIRST_LINE: usize = 4096;
    let style =
        ProgressStyle::with_template("{bar:40} {pos} of {len} {msg} found so far, {elapsed}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let (bar, mut last) = (bar.with_message(unit).with_finish(ProgressFinish::AndClear), 0_usize);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        if bar.is_hidden() && done >= FIRST_LINE && Some(done.ilog2()) > last.checked_ilog2() {
            print_error(format_args!("{done} of {total} {unit} found so far"));
        }
        last = done;
    }
}

/// The name that this program was started with. A studio's own build is not called `rollgas`.
pub fn program_name() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().map_or("rollgas".into(), |it| printable(&it.to_string_lossy()))
}

/// Escapes the characters in a user's text that could control a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    replace_unsafe(text, |character| character.escape_default().to_string())
}

fn replace_unsafe(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match rollgas::is_unprintable(character) {
            true => safe += &escape(character),
            false => safe.push(character),
        }
    }
    safe
}

/// Prints a report. It goes to standard error if a file has been written to standard output.
///
/// # Errors
/// The stream cannot be written to.
pub fn print_text(text: impl Display) -> io::Result<()> {
    if took_standard_output() {
        return writeln!(io::stderr().lock(), "{text}");
    }
    let mut output = io::stdout().lock();
    writeln!(output, "{text}").and_then(|()| output.flush())
}

/// As [`print_text`], as one JSON object.
///
/// # Errors
/// The stream cannot be written to.
pub fn print_json(object: &impl Serialize) -> io::Result<()> {
    // JSON itself escapes only the first 32 control characters.
    let text = serde_json::to_string(object)?;
    print_text(replace_unsafe(&text, |character| format!("\\u{:04x}", u32::from(character))))
}

fn print_error(text: impl Display) {
    // There is nowhere left to report this failure.
    let _ = writeln!(io::stderr().lock(), "{text}");
}

fn errors(faults: &Diagnostics) -> Vec<serde_json::Value> {
    let object = |fault: &rollgas::Diagnostic| {
        json!({
            "message": fault.message(),
            "help": fault.help(),
            "file": fault.file(),
            "line": fault.line(),
            "column": fault.column(),
        })
    };
    faults.iter().map(object).collect()
}

/// For `serialize_with`: faults as a list of objects.
pub(crate) fn as_errors<S: Serializer>(
    faults: &Option<Diagnostics>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(faults.iter().flat_map(errors))
}

/// For `serialize_with`: a value as its text, since JSON's numbers cannot hold 64 bits.
///
/// # Errors
/// Returns the serializer's error.
pub fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
