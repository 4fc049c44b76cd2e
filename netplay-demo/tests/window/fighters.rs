//! Boxes and partners on the stage. The values follow from the rules of `duel`.

use eframe::egui::Color32;

use super::*;

/// The edges of hurtboxes, pushboxes and throw boxes.
const BOX_COLOURS: [Color32; 3] = [
    Color32::from_rgb(0x4f, 0xdc, 0x9a),
    Color32::from_rgb(0xff, 0xd1, 0x66),
    Color32::from_rgb(0x55, 0xb0, 0xff),
];

fn tag_match() -> Screen {
    let mut screen = Screen::open(&["--game", "duel", "--mode", "Tag", "--view", "training"]);
    screen.0.run_steps(6);
    screen
}

impl Screen {
    fn boxes(&self) -> [usize; 3] {
        BOX_COLOURS.map(|colour| {
            let edge = eframe::epaint::ColorMode::Solid(colour);
            self.painted()
                .filter(|it| matches!(it, Shape::Path(it) if it.stroke.color == edge))
                .count()
        })
    }

    /// The health above each bar, in painting order.
    fn health_labels(&self) -> Vec<&str> {
        let labels = (self.painted())
            .filter_map(|it| if let Shape::Text(it) = it { Some(it.galley.text()) } else { None })
            .filter_map(|it| it.strip_prefix("Health "));
        // Each is painted twice, once as its shadow.
        labels.step_by(2).collect()
    }
}

#[test]
fn every_kind_of_box_is_drawn_and_none_for_the_benched() {
    let mut screen = tag_match();
    // Two standing fighters have a trunk and a head each.
    assert_eq!(screen.boxes(), [4, 2, 2]);
    screen.tap(Key::B);
    assert_eq!(screen.boxes(), [0, 0, 0]);
}

#[test]
fn the_fighter_in_play_has_the_first_bar_and_the_legend() {
    let mut screen = tag_match();
    assert_eq!(screen.health_labels(), ["1000", "1100", "1100", "1000"]);
    assert!(screen.shows("Uppercut") && !screen.shows("Piledriver"));
    screen.0.key_down(Key::S);
    screen.tap(Key::O);
    assert_eq!(screen.health_labels(), ["1100", "1000", "1100", "1000"]);
    assert!(screen.shows("Piledriver") && !screen.shows("Uppercut"));
}
