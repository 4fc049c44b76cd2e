//! Showing how far an import has come.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// A line on standard error, if that is a terminal. It is cleared when dropped.
pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn start(stage: &'static str) -> Self {
        let progress = Self(ProgressBar::no_length());
        progress.stage(stage);
        if !progress.0.is_hidden() {
            progress.0.enable_steady_tick(Duration::from_millis(100));
        }
        progress
    }

    /// Starts work whose size is not known.
    pub fn stage(&self, name: &'static str) {
        self.show("{spinner} {msg}", name);
    }

    /// Starts work on `total` things, which [`Self::advance`] counts.
    pub fn count(&self, total: usize, unit: &'static str) {
        self.0.set_length(total as u64);
        self.0.reset();
        self.show("{bar:40} {pos} of {len} {msg}, {eta} left", unit);
    }

    pub fn advance(&self, done: usize) {
        self.0.inc(done as u64);
    }

    fn show(&self, template: &str, message: &'static str) {
        self.0.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.0.set_message(message);
    }
}
