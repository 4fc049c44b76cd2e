//! Ctrl-C while a match is being recorded: the first ends the match, so that its file is whole.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Status;

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C only sets [`is_interrupted`], and a second one ends the program. Only a
/// program's `main` may call this.
pub fn catch_interrupts() {
    for signal in [SIGINT, SIGTERM] {
        // If a handler cannot be set, the signal ends the program as it did before.
        _ = flag::register_conditional_shutdown(
            signal,
            Status::Interrupted as i32,
            IS_INTERRUPTED.clone(),
        )
        .and_then(|_| flag::register(signal, IS_INTERRUPTED.clone()));
    }
}

/// Whether the user has asked the program to stop.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}
