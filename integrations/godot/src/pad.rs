//! What a local player is holding.

use godot::prelude::*;
use rollgas::math::Angle;
use rollgas::{ButtonId, Catalog, Pad};

use crate::convert::{from_vector, id};

/// One local player's sticks and buttons. Each keeps its value until it is set again.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct RollgasPad {
    catalog: Catalog,
    held: Pad,
    /// The buttons that have gone down since the last tick.
    tapped: Vec<ButtonId>,
}

#[godot_api]
impl RollgasPad {
    /// Presses or releases one of the rules' buttons. If it is pressed and released between two
    /// ticks, the next tick still sees the press.
    #[func]
    fn set_button(&mut self, button: StringName, down: bool) {
        let Some(button) = id(&self.catalog, &button) else { return };
        if down && !self.held.buttons.contains(button) && !self.tapped.contains(&button) {
            self.tapped.push(button);
        }
        self.held.buttons.set(button, down);
    }

    /// Sets the stick, in the form that `Input.get_vector(left, right, up, down)` returns. Its x
    /// walks along +x, and its y along +z. So up walks along -z, away from an unrotated camera.
    #[func]
    fn set_stick(&mut self, stick: Vector2) {
        let axis = |value: f32| (value.clamp(-1.0, 1.0) * 127.0).round() as i8;
        self.held = self.held.stick(axis(stick.x), axis(-stick.y));
    }

    /// Sets direction keys in place of a stick. The rules' `socd` decides what opposite keys do.
    #[func]
    fn set_keys(&mut self, left: bool, right: bool, up: bool, down: bool) {
        self.held = self.held.keys(left, right, down, up);
    }

    /// Aims along a direction in the world, such as a camera's `-global_basis.z`.
    #[func]
    fn set_aim(&mut self, direction: Vector3) {
        let direction = from_vector(direction.normalized_or_zero());
        self.held.aim_yaw = direction.heading().unwrap_or(self.held.aim_yaw);
        self.held.aim_pitch = Angle::atan2(direction.y, direction.flat().length());
    }

    /// Releases every button and key, and resets the stick and the aim.
    #[func]
    fn clear(&mut self) {
        self.held = Pad::default();
        self.tapped.clear();
    }
}

impl RollgasPad {
    pub fn new(catalog: &Catalog) -> Gd<Self> {
        Gd::from_object(Self { catalog: catalog.clone(), held: Pad::default(), tapped: Vec::new() })
    }

    /// The pad for one tick.
    pub fn take(&mut self) -> Pad {
        self.tapped.drain(..).fold(self.held, Pad::holding)
    }
}
