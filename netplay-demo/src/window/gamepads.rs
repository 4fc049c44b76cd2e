//! Gamepads. The first that is connected is the first person's, and so on.

use eframe::egui::vec2;
use gilrs::{Axis, Button, Gilrs};
use rollgas::{Catalog, Pad};

use super::controls::{angle_of, buttons};

/// For the game's buttons, in order.
const BUTTONS: [Button; 12] = {
    use Button::*;
    [
        West,
        North,
        East,
        South,
        LeftTrigger,
        RightTrigger,
        LeftTrigger2,
        RightTrigger2,
        LeftThumb,
        RightThumb,
        Select,
        Start,
    ]
};
const DEAD_ZONE: f32 = 0.25;
/// A stick that trembles between fine steps would be mispredicted on every frame.
const STEPS: f32 = 8.0;

/// `None` where the system offers no gamepads.
pub struct Gamepads(Option<Gilrs>);

impl Default for Gamepads {
    fn default() -> Self {
        Self(Gilrs::new().ok())
    }
}

impl Gamepads {
    pub fn listen(&mut self) {
        while self.0.as_mut().and_then(Gilrs::next_event).is_some() {}
    }

    /// Adds what the gamepad of `seat` holds to `pad`.
    pub fn add(&self, seat: usize, catalog: &Catalog, pad: &mut Pad) {
        let Some((_, gamepad)) = self.0.as_ref().and_then(|it| it.gamepads().nth(seat)) else {
            return;
        };
        for (button, _) in buttons(catalog).zip(BUTTONS).filter(|it| gamepad.is_pressed(it.1)) {
            pad.buttons.set(button, true);
        }
        let cross = [Button::DPadLeft, Button::DPadRight, Button::DPadDown, Button::DPadUp];
        let cross @ [left, right, down, up] = cross.map(|it| gamepad.is_pressed(it));
        if cross.contains(&true) {
            *pad = pad.keys(left, right, down, up);
        }
        let stick = |x, y| {
            Some(vec2(gamepad.value(x), gamepad.value(y))).filter(|it| it.length() > DEAD_ZONE)
        };
        if let Some(walk) = stick(Axis::LeftStickX, Axis::LeftStickY) {
            let [x, y] = [walk.x, walk.y].map(|it| ((it * STEPS).round() / STEPS * 127.0) as i8);
            *pad = pad.stick(x, y);
        }
        if let Some(aim) = stick(Axis::RightStickX, Axis::RightStickY) {
            pad.aim_yaw = angle_of(aim);
        }
    }
}
