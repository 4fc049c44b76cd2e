//! The isometric view of a level, judged by its pixels. `level.toml` sets the scene.

#![expect(
    clippy::float_arithmetic,
    clippy::disallowed_types,
    reason = "floats only judge a picture"
)]

use eframe::egui::{Color32, ImageData};

use super::*;

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/window/level.toml");
const GOLD: Color32 = Color32::from_rgb(0xff, 0xd1, 0x66);

/// A paused window. It is small, since a debug build draws slowly.
fn open(game: &str, mode: &str, frame: &str) -> Screen {
    let arguments = ["window", "--game", game, "--mode", mode, "--view", "play", "--frame", frame];
    Screen::sized(Window::new(&WindowOptions::parse_from(arguments)).unwrap(), vec2(640.0, 560.0))
}

impl Screen {
    fn pixels(&mut self) -> Vec<Color32> {
        self.0.step();
        let mut textures = self.0.output().textures_delta.set.iter();
        let (_, scene) = textures.rfind(|it| it.0 != Default::default()).unwrap();
        let ImageData::Color(image) = &scene.image;
        image.pixels.clone()
    }

    /// How many pixels have much more of the chosen channels, of red, green and blue, than of the others.
    fn count(&mut self, chosen: [bool; 3], factor: f32) -> usize {
        let has_hue = |it: &&Color32| {
            let channels = [it.r(), it.g(), it.b()].map(f32::from).into_iter().zip(chosen);
            let least = channels.clone().filter(|it| it.1).fold(255.0, |all, it| it.0.min(all));
            least > 40.0 && channels.filter(|it| !it.1).all(|it| it.0 * factor < least)
        };
        self.pixels().iter().filter(has_hue).count()
    }

    fn hero(&self) -> [f32; 2] {
        let feet = self.sim().view().player(Player(0)).unwrap().body().unwrap().position;
        [feet.x, feet.z].map(|it| it.to_f32())
    }

    fn step_holding(&mut self, key: Key) {
        self.0.key_down(key);
        self.tap(Key::Period);
        self.0.key_up(key);
    }
}

/// The window's bot plays the first frames, so these tests start before it can move.
fn yard() -> Screen {
    open(LEVEL, "Only", "0")
}

#[test]
fn up_and_right_on_the_keys_are_up_and_right_on_the_screen() {
    let mut screen = yard();
    // A frame's walk is 0.05 m, which is 0.0354 along each of two axes.
    let is_near = |[x, z]: [f32; 2], to: [f32; 2]| (x - to[0]).hypot(z - to[1]) < 0.001;
    screen.step_holding(Key::W);
    assert!(is_near(screen.hero(), [0.0354, 0.0354]), "{:?}", screen.hero());
    screen.step_holding(Key::D);
    assert!(is_near(screen.hero(), [0.0707, 0.0]), "{:?}", screen.hero());
}

#[test]
fn a_wall_hides_others_but_is_cut_away_before_the_player() {
    let mut screen = yard();
    let [hero, lurker, hunter] = [[true, false, true], [false, true, false], [true, true, false]]
        .map(|hue| screen.count(hue, 4.0));
    assert!(hero > 40 && hunter > 40 && lurker == 0, "{hero}, {hunter}, {lurker}");
}

#[test]
fn a_door_is_drawn_until_it_opens() {
    let mut screen = yard();
    let shut = screen.count([false, false, true], 1.5);
    screen.step_holding(Key::J);
    // The figures have a little blue of their own.
    let open = screen.count([false, false, true], 1.5);
    assert!(shut > 1000 && open < shut / 10, "{shut}, {open}");
}

#[test]
fn the_navmesh_and_the_paths_are_overlays() {
    let mut screen = yard();
    screen.step_holding(Key::W);
    let plain = screen.pixels();
    screen.tap(Key::F3);
    let changed = screen.pixels().iter().zip(&plain).filter(|(now, before)| now != before).count();
    assert!(changed > plain.len() / 10, "{changed}");
    screen.press("Navmesh");
    assert!(screen.pixels() == plain);

    let is_leg =
        |it: &Shape| matches!(it, Shape::LineSegment { stroke, .. } if stroke.color == GOLD);
    assert!(!screen.painted().any(is_leg));
    screen.tap(Key::F4);
    assert_eq!(screen.painted().filter(|it| is_leg(it)).count(), 1);
}

#[test]
fn a_flat_game_has_no_such_overlays() {
    let screen = Screen::open(&["--game", RULES, "--view", "training"]);
    assert!(screen.shows("Boxes") && !screen.shows("Navmesh"));
}

#[test]
fn a_boss_that_fights_has_a_bar_with_its_name() {
    let is_named = |frame| {
        let screen = open("viking", "Raid", frame);
        screen.painted().any(|it| matches!(it, Shape::Text(it) if it.galley.text() == "Jotunn"))
    };
    // It first looks for an enemy within 30 frames.
    assert!(!is_named("0") && is_named("31"));
}
