//! Gamepad input. Gamepads go to the local players in the order that they were connected.

use eframe::egui::{Vec2, vec2};
use gilrs::{Axis, Button, EventType, Gamepad, Gilrs};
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

pub struct Gamepads {
    /// The connected gamepads, or `None` if the system has no gamepad support.
    gilrs: Option<Gilrs>,
    /// Whether the last `listen` heard Select being pressed.
    select: bool,
}

impl Default for Gamepads {
    fn default() -> Self {
        Self { gilrs: Gilrs::new().ok(), select: false }
    }
}

impl Gamepads {
    pub fn listen(&mut self) {
        self.select = false;
        while let Some(it) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            self.select |= matches!(it.event, EventType::ButtonPressed(Button::Select, _));
        }
    }

    /// Whether Select was just pressed, and is not bound to one of the game's `buttons`.
    pub fn has_pressed_spare_select(&self, buttons: usize) -> bool {
        self.select && !BUTTONS.iter().take(buttons).any(|&it| it == Button::Select)
    }

    /// Adds the buttons and movement held on `seat`'s gamepad to `pad`. `hold` adds direction keys.
    pub fn add(
        &self,
        seat: usize,
        buttons: impl Iterator<Item = ButtonId>,
        hold: impl Fn(Pad, [bool; 4]) -> Pad,
        pad: &mut Pad,
    ) {
        let Some(gamepad) = self.gamepad(seat) else { return };
        for (button, _) in buttons.zip(BUTTONS).filter(|it| gamepad.is_pressed(it.1)) {
            pad.buttons.set(button, true);
        }
        let dpad = [Button::DPadLeft, Button::DPadRight, Button::DPadDown, Button::DPadUp];
        let dpad = dpad.map(|it| gamepad.is_pressed(it));
        if dpad.contains(&true) {
            *pad = hold(*pad, dpad);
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
        Some(self.gilrs.as_ref()?.gamepads().nth(seat)?.1)
    }
}

/// A stick's position, or `None` inside the dead zone.
fn stick(gamepad: &Gamepad<'_>, x: Axis, y: Axis) -> Option<Vec2> {
    Some(vec2(gamepad.value(x), gamepad.value(y))).filter(|it| it.length() > DEAD_ZONE)
}
