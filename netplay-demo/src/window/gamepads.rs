//! Gamepad input. Gamepads go to the local players in the order that they were connected.

use eframe::egui::{Vec2, vec2};
use gilrs::{Axis, Button, Gamepad, Gilrs};
use rollgas::{ButtonId, Pad};

/// The gamepad buttons for the game's buttons, in order.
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
/// Steps per stick axis. With finer steps, a trembling stick would be mispredicted on every frame.
const STEPS: f32 = 8.0;

/// The connected gamepads, or `None` if the system has no gamepad support.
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

    /// Adds the buttons and movement held on `seat`'s gamepad to `pad`.
    pub fn add(&self, seat: usize, buttons: impl Iterator<Item = ButtonId>, pad: &mut Pad) {
        let Some(gamepad) = self.gamepad(seat) else { return };
        for (button, _) in buttons.zip(BUTTONS).filter(|it| gamepad.is_pressed(it.1)) {
            pad.buttons.set(button, true);
        }
        let dpad = [Button::DPadLeft, Button::DPadRight, Button::DPadDown, Button::DPadUp];
        let dpad @ [left, right, down, up] = dpad.map(|it| gamepad.is_pressed(it));
        if dpad.contains(&true) {
            *pad = pad.keys(left, right, down, up);
        }
        if let Some(walk) = stick(&gamepad, Axis::LeftStickX, Axis::LeftStickY) {
            let [x, y] = [walk.x, walk.y].map(|it| ((it * STEPS).round() / STEPS * 127.0) as i8);
            *pad = pad.stick(x, y);
        }
    }

    /// The direction of `seat`'s right stick, if it is pushed.
    pub fn aim(&self, seat: usize) -> Option<Vec2> {
        stick(&self.gamepad(seat)?, Axis::RightStickX, Axis::RightStickY)
    }

    fn gamepad(&self, seat: usize) -> Option<Gamepad<'_>> {
        Some(self.0.as_ref()?.gamepads().nth(seat)?.1)
    }
}

/// A stick's position, or `None` inside the dead zone.
fn stick(gamepad: &Gamepad<'_>, x: Axis, y: Axis) -> Option<Vec2> {
    Some(vec2(gamepad.value(x), gamepad.value(y))).filter(|it| it.length() > DEAD_ZONE)
}
