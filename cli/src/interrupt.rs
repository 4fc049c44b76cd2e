//! Handles Ctrl-C during a recording. The first press ends the match cleanly, so that the file is
//! complete.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C only sets [`is_interrupted`], and a second one ends the program. Only a
/// program's `main` may call this.
pub fn catch_interrupts() {
    #[cfg(not(target_family = "wasm"))]
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        use signal_hook::flag;
        // If a handler cannot be set, the signal ends the program as it did before.
        _ = flag::register_conditional_shutdown(
            signal,
            crate::Status::Interrupted as i32,
            IS_INTERRUPTED.clone(),
        )
        .and_then(|_| flag::register(signal, IS_INTERRUPTED.clone()));
    }
}

/// Whether the user has asked the program to stop.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}
