//! Turns keyboard and mouse input into pads.

use std::collections::BTreeSet;

use eframe::egui::{Context, Event, Key, Vec2};
use rollgas::math::{Angle, Num};
use rollgas::rules::{Body, Faces, Rules};
use rollgas::{ActorView, ButtonId, Catalog, Game, Pad, Player, View};

use super::{sessions, sides, space};

/// One person's keys.
pub struct Keys {
    pub name: &'static str,
    /// The keys for left, right, down and up.
    directions: [Key; 4],
    /// The keys for the game's buttons, in order.
    pub buttons: &'static [Key],
}

pub const KEYS: [Keys; 2] = {
    use Key::*;
    [
        Keys {
            name: "WASD",
            directions: [A, D, S, W],
            buttons: &[J, K, L, U, I, O, H, Y, E, Q, F, R, N, M, P, G, T, C, V, X, Z],
        },
        Keys {
            name: "←↑↓→",
            directions: [ArrowLeft, ArrowRight, ArrowDown, ArrowUp],
            buttons: &[Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0, Minus, Equals],
        },
    ]
};

/// The mouse, while it is over the first person's stage.
#[derive(Clone, Copy)]
pub struct Pointer {
    /// The point under the mouse, as world x and z.
    pub ground: Vec2,
    pub down: bool,
}

#[derive(Default)]
pub struct Controls {
    down: BTreeSet<Key>,
    /// Keys pressed since the last tick, so that a tap between two ticks is not lost.
    tapped: BTreeSet<Key>,
    pub pointer: Option<Pointer>,
    #[cfg(feature = "gamepads")]
    gamepads: super::gamepads::Gamepads,
}

impl Controls {
    pub fn listen(&mut self, ctx: &Context) {
        #[cfg(feature = "gamepads")]
        self.gamepads.listen();
        if ctx.text_edit_focused() {
            return self.down.clear();
        }
        for event in ctx.input(|input| input.events.clone()) {
            match event {
                Event::Key { key, physical_key, pressed, repeat, .. } => {
                    let key = position(key, physical_key);
                    _ = if pressed { self.down.insert(key) } else { self.down.remove(&key) };
                    self.tapped.extend((pressed && !repeat).then_some(key));
                }
                // The releases go to the window that has the focus.
                Event::WindowFocused(false) => self.down.clear(),
                _ => {}
            }
        }
    }

    /// Whether a gamepad has just asked for the next tooltip.
    #[cfg(feature = "gamepads")]
    pub fn asks_for_tooltip(&self, catalog: &Catalog) -> bool {
        self.gamepads.has_pressed_spare_select(catalog.rules().game.buttons.len())
    }

    /// Reads the pad of each of `people` for this tick. A lone player may use the arrow keys too.
    pub fn take<G: Game>(&mut self, view: View<'_, G>, people: &[Player]) -> Vec<(Player, Pad)> {
        let tapped = std::mem::take(&mut self.tapped);
        let is_isometric = space::is_isometric(view);
        let is_down = |key: &Key| self.down.contains(key) || tapped.contains(key);
        let pads = people.iter().zip(&KEYS).enumerate().map(|(seat, (&player, keys))| {
            let [left, right, down, up] = std::array::from_fn(|way| {
                is_down(&keys.directions[way])
                    || people.len() == 1 && is_down(&KEYS[1].directions[way])
            });
            let pointer = self.pointer.filter(|_| seat == 0 && aims(view.catalog().rules()));
            let mut pad = directions(Pad::default(), [left, right, down, up], is_isometric);
            for (index, (button, key)) in buttons(view.catalog()).zip(keys.buttons).enumerate() {
                let clicked = index == 0 && pointer.is_some_and(|it| it.down);
                pad.buttons.set(button, is_down(key) || clicked);
            }
            if let Some(actor) = view.player(player).filter(|_| aims(view.catalog().rules())) {
                pad.aim_yaw = aim(view, actor, pointer).unwrap_or(Angle::ZERO);
            }
            #[cfg(feature = "gamepads")]
            {
                let hold = |pad, keys| directions(pad, keys, is_isometric);
                self.gamepads.add(seat, buttons(view.catalog()), hold, &mut pad);
                let turned = |way| if is_isometric { space::along_ground(way) } else { way };
                pad.aim_yaw = self.gamepads.aim(seat).map(turned).map_or(pad.aim_yaw, angle_of);
            }
            (player, if is_isometric { as_on_screen(view, player, pad) } else { pad })
        });
        pads.collect()
    }
}

/// Sets a pad's direction from the keys for left, right, down and up. An isometric view must rotate
/// the direction, so there it sets the stick instead of the keys.
fn directions(pad: Pad, [left, right, down, up]: [bool; 4], is_isometric: bool) -> Pad {
    let axis = |less, more| 127 * (i8::from(more) - i8::from(less));
    match is_isometric {
        true => pad.stick(axis(left, right), axis(down, up)),
        false => pad.keys(left, right, down, up),
    }
}

/// Turns a pad's direction, so that up is up the screen of an isometric view.
fn as_on_screen<G: Game>(view: View<'_, G>, player: Player, mut pad: Pad) -> Pad {
    let (catalog, actor) = (view.catalog(), view.player(player));
    if actor.and_then(|it| sessions::body_rules(catalog, it)).is_some_and(|it| it.stick_follows_aim)
    {
        if !aims(catalog.rules()) {
            pad.aim_yaw = angle_of(space::along_ground(Vec2::Y));
        }
        return pad;
    }
    let stick = Vec2::from(pad.axes().map(Num::to_f32));
    let way = space::along_ground(stick / stick.length().max(1.0)) * 127.0;
    pad.stick(way.x.round() as i8, way.y.round() as i8)
}

/// A key by its place on the keyboard, named as on a US layout, so that WASD is the same shape on all.
pub fn position(label: Key, physical: Option<Key>) -> Key {
    physical.unwrap_or(label)
}

/// The game's buttons, in the order that the rules list them.
pub fn buttons(catalog: &Catalog) -> impl Iterator<Item = ButtonId> {
    catalog.rules().game.buttons.iter().filter_map(|name| catalog.id(name).ok())
}

/// Whether any body faces where its pad aims.
pub fn aims(rules: &Rules) -> bool {
    let of_kinds = rules.actors.values().filter_map(|kind| kind.body.as_ref());
    let faces_aim = |body: &Body| body.faces == Faces::Aim;
    rules.pawns.values().map(|pawn| &pawn.body).chain(of_kinds).any(faces_aim)
}

fn angle_of(way: Vec2) -> Angle {
    Angle::from_bits((way.angle() / std::f32::consts::TAU * 65536.0) as i32 as u16)
}

/// The aim direction: at the mouse, or else at the nearest enemy.
fn aim<G: Game>(
    view: View<'_, G>,
    actor: ActorView<'_, G>,
    pointer: Option<Pointer>,
) -> Option<Angle> {
    let body = actor.body()?;
    if let Some(pointer) = pointer {
        let [x, z] = [body.position.x, body.position.z].map(Num::to_f32);
        return Some(angle_of(pointer.ground - Vec2::new(x, z)));
    }
    let nearest = sides::nearest_enemy(view, actor).and_then(|it| it.body());
    nearest.and_then(|it| (it.position - body.position).heading()).or(Some(body.facing))
}
