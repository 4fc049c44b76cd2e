//! Turning errors and panics into codes and messages.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The result of a call. Errors are negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum RollgasStatus {
    /// The call succeeded.
    Ok = 0,
    /// Not an error: there is nothing to read now, such as when an actor has no animation. The
    /// record is zeroed.
    Absent = 1,
    /// A pointer is null, text is not UTF-8, or a number is out of range.
    Argument = -1,
    /// A list has more records than there is room for.
    TooSmall = -2,
    /// Rules or an input log cannot be read. The message lists each error, with its file and line.
    Source = -3,
    /// The rules have no such name or id.
    UnknownName = -4,
    /// The actor is not in the match. It may have been despawned.
    UnknownActor = -5,
    /// The set-up is not valid for the rules.
    Setup = -6,
    /// The snapshot is damaged, or is from another game. The match has not changed.
    Snapshot = -7,
    /// A bug in rollgas caused a panic. Free every object that the call could have changed.
    Panic = -8,
    /// A replay, a save or a character is damaged, exceeds a limit, or is from another game.
    File = -9,
    /// A socket or a transport failed, or a session cannot go on.
    Network = -10,
    /// Another peer is set up for a different match. The message names the difference.
    Refused = -11,
    /// This peer asked to join or to watch, and was turned away.
    NotAdmitted = -12,
    /// Other peers did not answer in time.
    NoAnswer = -13,
    /// A sync test played one frame twice, and got different results.
    NotDeterministic = -14,
}

pub(crate) type Fallible<T = ()> = Result<T, RollgasStatus>;

const MESSAGE_BYTES: usize = 16 * 1024;

/// Text that always ends in a NUL. It has no destructor, which would keep an editor from
/// unloading the library.
struct Message {
    bytes: [u8; MESSAGE_BYTES],
    length: usize,
}

thread_local! {
    static MESSAGE: RefCell<Message> =
        const { RefCell::new(Message { bytes: [0; MESSAGE_BYTES], length: 0 }) };
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(MESSAGE_BYTES - 1 - self.length);
        self.bytes[self.length..][..fits].copy_from_slice(&text.as_bytes()[..fits]);
        self.length += fits;
        self.bytes[self.length] = 0;
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl RollgasStatus {
    /// Stores `why` as this thread's error message.
    pub(crate) fn because(self, why: impl fmt::Display) -> Self {
        MESSAGE.with_borrow_mut(|message| {
            (message.length, message.bytes[0]) = (0, 0);
            // Too long a message is cut short.
            let _ = write!(message, "{why}");
        });
        self
    }
}

/// Runs the body of an exported function, and turns its error or panic into a status.
pub(crate) fn guard(body: impl FnOnce() -> Fallible) -> RollgasStatus {
    let body = || {
        let result = body();
        crate::reentry::finish_freeing();
        result
    };
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => RollgasStatus::Ok,
        Ok(Err(status)) => status,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            RollgasStatus::Panic.because(format_args!("a bug in rollgas: {text}"))
        }
    }
}

/// The message of this thread's last error, in up to 16 KiB of UTF-8. It is never null, and stays
/// valid until this thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_error_message() -> *const c_char {
    MESSAGE.with_borrow(|message| message.bytes.as_ptr().cast())
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn message() -> String {
        unsafe { CStr::from_ptr(rollgas_error_message()) }.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("plain")), RollgasStatus::Panic);
        assert_eq!(message(), "a bug in rollgas: plain");
        assert_eq!(guard(|| panic!("row {}", message().len())), RollgasStatus::Panic);
        assert_eq!(message(), "a bug in rollgas: row 23");
    }

    #[test]
    fn a_long_message_is_cut_between_characters_and_stays_on_its_thread() {
        RollgasStatus::Source.because("é".repeat(MESSAGE_BYTES));
        assert_eq!(message(), "é".repeat(MESSAGE_BYTES / 2 - 1));
        assert_eq!(std::thread::spawn(message).join().unwrap(), "");
    }
}
