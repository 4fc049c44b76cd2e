//! Running the window.
//!
//! Wayland never shows a hidden window's frames. Waiting for vertical sync there would block the
//! event loop, and the other peers would drop this one. So on Wayland a timer paces the frames,
//! which is safe because Wayland does not tear.

use std::thread;
use std::time::{Duration, Instant};

use eframe::egui::{self, ViewportBuilder, ViewportCommand};
use rollgas::Game;

use super::{Window, is_set, theme};
use crate::Error;

/// The shortest time between two frames, where vertical sync does not set the pace.
const FRAME_TIME: Duration = Duration::from_micros(1_000_000 / 120);

struct App<G: Game> {
    window: Window<G>,
    /// When the next frame is due, if a timer sets the pace.
    due: Option<Instant>,
}

impl<G: Game> eframe::App for App<G> {
    // Also called while the window is hidden, so a peer stays in its match.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.window.advance(ctx);
        if rollgas_cli::is_interrupted() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        if let Some(due) = &mut self.due {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            *due = (*due + FRAME_TIME).max(Instant::now());
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.window.show(ui);
    }
}

impl<G: Game> Window<G> {
    pub(crate) fn run(self) -> Result<(), Error> {
        let title = self.title.clone();
        let viewport = ViewportBuilder::default()
            .with_inner_size([1280.0, 760.0])
            .with_min_inner_size([1000.0, 600.0]);
        let mut options =
            eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
        let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        options.glow_options.vsync = !is_wayland;
        let create: eframe::AppCreator<'_> = Box::new(move |context| {
            // Install the theme now, or the first frame would be drawn in egui's own style.
            theme::install(&context.egui_ctx);
            Ok(Box::new(App { window: self, due: is_wayland.then(Instant::now) }))
        });
        eframe::run_native(&title, options, create)
            .map_err(|cause| format!("cannot open a window: {cause}").into())
    }
}
