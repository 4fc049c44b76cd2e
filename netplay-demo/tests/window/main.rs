//! The window, driven by keys and clicks.

mod fighters;
mod hud;
mod joining;
mod play;
mod replays;
mod scene;
mod training;

use clap::Parser;
use eframe::egui::accesskit::Role;
use eframe::egui::{Key, Modifiers, Shape, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use netplay_demo::{Window, WindowOptions};
use rollgas::{Player, Simulation};

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/window/rules.toml");
const COOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/demo/coop.toml");

/// A window that is shown four times a second, and so plays 15 frames each time.
struct Screen(Harness<'static, Window>);

impl Screen {
    fn open(arguments: &[&str]) -> Self {
        let options = WindowOptions::parse_from([&["window"], arguments].concat());
        Self::of(Window::new(&options).unwrap())
    }

    fn of(window: Window) -> Self {
        Self::sized(window, vec2(1280.0, 760.0))
    }

    fn sized(window: Window, size: Vec2) -> Self {
        let builder = Harness::builder().with_size(size).with_step_dt(0.25);
        let show = |ui: &mut eframe::egui::Ui, window: &mut Window| {
            window.advance(ui.ctx());
            window.show(ui);
        };
        Self(builder.build_ui_state(show, window))
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(2);
    }

    /// Clicks a button whose name the legend has too.
    #[track_caller]
    fn press(&mut self, label: &str) {
        self.0.get_by_role_and_label(Role::Button, label).click();
        self.0.run_steps(2);
    }

    /// Taps a key, and waits half a second.
    fn tap(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(3);
    }

    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.0.get_by_label(label).focus();
        self.0.step();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.get_by_label(label).type_text(text);
        self.tap(Key::Enter);
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn painted(&self) -> impl Iterator<Item = &Shape> {
        self.0.output().shapes.iter().map(|it| &it.shape)
    }

    fn sim(&self) -> &Simulation {
        self.0.state().simulation().unwrap()
    }

    fn gold(&self, player: u8) -> i32 {
        let gold = self.sim().catalog().id("Gold").unwrap();
        self.sim().view().player(Player(player)).unwrap().attribute(gold).to_int()
    }

    fn health(&self) -> [i32; 2] {
        let health = self.sim().catalog().id("Health").unwrap();
        [0, 1].map(|at| self.sim().view().player(Player(at)).unwrap().attribute(health).to_int())
    }
}
