//! Models of what does not fight: things to use, by their `data.shape`, and projectiles.

use std::f32::consts::TAU;

use eframe::egui::Color32;
use rollgas::views::{Projectile, Shape};
use rollgas::{Game, View};

use super::materials::random;
use super::model::{BRONZE, IRON, Lamp, Model, STEEL, WOOD};
use crate::window::space::{Point, UP, radians, xyz};
use crate::window::stage::actors::{self, DrawnActor};
use crate::window::theme;

const FLAME: [Color32; 2] = [Color32::from_rgb(255, 232, 150), Color32::from_rgb(240, 84, 30)];

pub fn thing<G: Game>(view: View<'_, G>, drawn: &DrawnActor<'_, G>) -> Model {
    let (body, kind) = (&drawn.body, drawn.actor.kind());
    let (feet, radius, height) = (body.position.into(), body.radius.to_f32(), body.height.to_f32());
    let mut model = Model::on(feet);
    match kind.and_then(|it| view.catalog().data(it, "shape")) {
        Some("none") => {}
        Some("fire") => fire(&mut model, radius, height, drawn.seconds),
        Some("cask") => cask(&mut model, radius, height),
        Some("chest") => chest(&mut model, radius, height),
        Some("rack") => rack(&mut model, radius, height, drawn.spent),
        _ if drawn.spent => {}
        _ => {
            let colour = actors::own_colour(view.catalog(), drawn.actor).unwrap_or(theme::GOLD);
            wisp(&mut model, height, colour, drawn.seconds);
        }
    }
    model.place(1.0, |at| feet + at.turned(radians(body.facing)));
    if drawn.spent {
        model.tint(theme::INK, 0.45);
    }
    model
}

fn fire(model: &mut Model, radius: f32, height: f32, seconds: f32) {
    let round = |step: u8, of: f32, out: f32| xyz(out, 0.0, 0.0).turned(f32::from(step) / of * TAU);
    for stone in 0..10 {
        model.ball(
            round(stone, 10.0, radius) + UP * 0.05,
            0.1 + 0.04 * random(stone.into(), 0),
            IRON.lerp_to_gamma(theme::INK, 0.45),
        );
    }
    for log in 0..5 {
        let colour = WOOD.lerp_to_gamma(theme::INK, 0.4);
        model.limb([round(log, 5.0, radius * 0.75) + UP * 0.06, UP * 0.3], [0.06, 0.04], colour);
    }
    for tongue in 0..16 {
        let age = (seconds * 1.4 + random(tongue.into(), 1)).fract();
        let base =
            round(tongue, 6.3, radius * 0.45 * (1.0 - age)) + UP * (0.18 + age * height * 0.7);
        let tip = base + xyz((seconds * 7.0 + f32::from(tongue)).sin() * 0.06, 0.3, 0.0);
        model.glow(
            [base, tip],
            [0.15 * (1.0 - age), 0.01],
            FLAME[0].lerp_to_gamma(FLAME[1], age.sqrt()),
        );
    }
    for ember in 0..7 {
        let age = (seconds * 0.45 + random(ember.into(), 2)).fract();
        let at =
            round(ember, 7.0, radius * age).turned(age * 3.0) + UP * (height * (0.6 + 1.6 * age));
        model.glow([at; 2], [0.025 * (1.0 - age); 2], FLAME[0]);
    }
    let reach = 4.4 + 0.15 * (seconds * 11.0).sin() + 0.1 * (seconds * 17.0).sin();
    model.lamp = Some(Lamp { at: UP * (height * 0.6), colour: theme::ORANGE, reach });
}

fn cask(model: &mut Model, radius: f32, height: f32) {
    // A limb inside it casts its shadow, which plates do not.
    model.limb([UP * radius, UP * (height - radius)], [radius * 0.9; 2], WOOD);
    for hoop in [0.2, 0.72] {
        model.drum(UP * (height * hoop), radius * 1.05, height * 0.08, IRON);
    }
    model.drum(Point::default(), radius, height, WOOD);
}

fn chest(model: &mut Model, radius: f32, height: f32) {
    let (depth, side) = (radius * 0.6, xyz(0.0, 0.0, radius * 0.45));
    model.limb([UP * depth - side, UP * depth + side], [depth * 0.9; 2], WOOD);
    model.cuboid(xyz(-depth, 0.0, -radius), xyz(depth, height, radius), WOOD);
    for band in [-0.6 * radius, 0.6 * radius] {
        let half = xyz(depth + 0.02, 0.0, 0.05);
        model.cuboid(xyz(0.0, 0.0, band) - half, xyz(0.0, height + 0.02, band) + half, BRONZE);
    }
    model.ball(xyz(depth, height * 0.65, 0.0), 0.06, BRONZE);
}

fn rack(model: &mut Model, radius: f32, height: f32, is_empty: bool) {
    let ends = [-1.3 * radius, 1.3 * radius];
    for z in ends {
        model.limb([xyz(0.0, 0.0, z), xyz(0.0, height, z)], [0.045; 2], WOOD);
    }
    for y in [0.3 * height, 0.9 * height] {
        model.limb(ends.map(|z| xyz(0.0, y, z)), [0.035; 2], WOOD);
    }
    for z in [-0.8 * radius, 0.0, 0.8 * radius].into_iter().filter(|_| !is_empty) {
        let top = xyz(0.06, height * 0.85, z);
        model.limb([top, top - UP * 0.5], [0.02; 2], BRONZE);
        model.limb([top, top + xyz(0.12, -0.04, 0.06)], [0.035, 0.07], STEEL);
    }
}

fn wisp(model: &mut Model, height: f32, colour: Color32, seconds: f32) {
    let at = UP * (height * 0.7 + 0.06 * (seconds * 3.0).sin());
    model.glow([at, at + UP * 0.22], [0.12, 0.01], colour.lerp_to_gamma(Color32::WHITE, 0.5));
    for mote in [0.0, 2.1, 4.2] {
        let at =
            at + xyz(0.26, 0.1 * (seconds * 2.0 + mote).sin(), 0.0).turned(seconds * 2.5 + mote);
        model.glow([at; 2], [0.035; 2], colour);
    }
    model.lamp = Some(Lamp { at, colour, reach: 1.6 });
}

/// A glowing ball with a tail, or for an area, motes that rise from it.
pub fn projectile<G: Game>(view: View<'_, G>, it: &Projectile) -> Model {
    let (at, catalog) = (Point::from(it.position), view.catalog());
    let colour = actors::colour_of(view, it.owner);
    let (centre, radius) = match it.shape {
        Shape::Capsule { from, to, radius, .. } => {
            (Point::from(from).lerp(to.into(), 0.5), radius.to_f32())
        }
        Shape::Cuboid { centre, size, .. } => (centre.into(), Point::from(size).length() / 3.0),
        _ => (at, 0.2),
    };
    let (mut model, bright) = (Model::on(at), colour.lerp_to_gamma(Color32::WHITE, 0.7));
    let is_area =
        catalog.rules().hits.get(catalog.name(it.hit)).is_some_and(|it| it.area.is_some());
    if is_area {
        for mote in 0..40 {
            let age = (it.age.0 as f32 / 50.0 + random(mote, 3)).fract();
            let base =
                centre + xyz(radius * random(mote, 4).sqrt(), 0.0, 0.0).turned(mote as f32 * 2.4);
            model.glow([base, base + UP * (0.3 * age)], [0.05 * (1.0 - age), 0.005], bright);
        }
    } else {
        let step = at - it.previous.into();
        let tail = at - step * it.age.0.min(7) as f32;
        model.glow([at.lerp(tail, 0.25), tail], [radius * 0.65, 0.01], colour);
        model.glow([at; 2], [radius * 0.85; 2], bright);
    }
    model.lamp = Some(Lamp { at: centre, colour, reach: (radius + 1.4).min(5.0) });
    model
}
