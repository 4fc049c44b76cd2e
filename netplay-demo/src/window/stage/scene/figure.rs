//! Builds a fighter's model round its pose.

use eframe::egui::Color32;
use rollgas::Game;
use rollgas::rules::{BodyBox, Value};

use super::model::{BONE, BRONZE, IRON, Model, STEEL, WOOD};
use super::outfit::{Outfit, Part};
use super::pose::{ARM, LEFT, Pose, RIGHT};
use crate::window::space::{Point, UP, radians, xyz};
use crate::window::stage::actors::DrawnActor;
use crate::window::theme;

const SKIN: Color32 = Color32::from_rgb(238, 190, 156);
const HAIR: Color32 = Color32::from_rgb(196, 120, 58);
const LEATHER: Color32 = Color32::from_rgb(88, 64, 50);
const THIGH: f32 = 0.235;

/// A model in the pose's own units.
struct Figure<'a> {
    model: Model,
    pose: &'a Pose,
    outfit: &'a Outfit<'a>,
    cloth: Color32,
    skin: Color32,
    /// How stout it is, where 1 is a person.
    bulk: f32,
}

/// The height of a body that stands up straight.
pub fn height<G: Game>(drawn: &DrawnActor<'_, G>) -> f32 {
    (drawn.body.height.to_f32() * if drawn.body.crouching { 1.5 } else { 1.0 }).max(0.1)
}

pub fn model<G: Game>(
    drawn: &DrawnActor<'_, G>,
    pose: &Pose,
    outfit: &Outfit<'_>,
    ground: Point,
) -> Model {
    let (body, height) = (&drawn.body, height(drawn));
    let is_person =
        drawn.actor.life().is_some_and(|it| it.seat.is_some()) || drawn.actor.player().is_some();
    let mut figure = Figure {
        model: Model::on(ground),
        pose,
        outfit,
        cloth: if is_person { drawn.colour } else { drawn.colour.lerp_to_gamma(theme::INK, 0.35) },
        skin: if is_person { SKIN } else { drawn.colour.lerp_to_gamma(BONE, 0.35) },
        bulk: (body.radius.to_f32() / height * 4.5).clamp(0.7, 1.5)
            * if height > 2.5 { 1.2 } else { 1.0 },
    };
    figure.trunk(is_person);
    let is_awake = body.lock.is_some() && !drawn.actor.is_dead();
    figure.head(is_person, if is_awake { theme::RED } else { theme::BLUE });
    for side in [RIGHT, LEFT] {
        figure.leg(side);
        figure.arm(side);
    }
    figure.weapon();
    figure.shield(drawn.colour);

    let (mut model, feet, facing) =
        (figure.model, Point::from(body.position), radians(body.facing));
    outfit.others.iter().for_each(|it| other_part(&mut model, it, 1.0 / height));
    model.place(height, |at| feet + (pose.turn(at) * height).turned(facing));
    if drawn.actor.is_dead() {
        model.tint(theme::INK, 0.3);
    } else if drawn.invulnerable {
        model.tint(Color32::WHITE, 0.2);
    }
    model
}

/// The knee or elbow between two ends, bent toward a direction. A limb that is too short stretches.
fn joint(from: Point, to: Point, bone: f32, toward: Point) -> Point {
    let (half, along) = ((to - from) * 0.5, (to - from).unit());
    let bend = (toward - along * toward.dot(along)).unit();
    from + half + bend * (bone * bone - half.dot(half)).max(0.0).sqrt()
}

impl Figure<'_> {
    fn trunk(&mut self, has_cloak: bool) {
        let (hip, neck, bulk) = (self.pose.hip, self.pose.neck, self.bulk);
        let shoulders = [RIGHT, LEFT].map(|side| self.pose.shoulder(side, 0.085 * bulk));
        self.model.limb(
            [hip.lerp(neck, 0.2), hip.lerp(neck, 0.68)],
            [0.082 * bulk, 0.105 * bulk],
            self.cloth,
        );
        self.model.limb(
            shoulders,
            [0.058 * bulk; 2],
            if has_cloak { BONE.lerp_to_gamma(LEATHER, 0.45) } else { IRON },
        );
        self.model.limb(
            [hip.lerp(neck, 0.1), hip.lerp(neck, -0.06)],
            [0.088 * bulk, 0.094 * bulk],
            LEATHER,
        );
        if has_cloak {
            let back = xyz(-0.075 * bulk, 0.0, 0.0).turned(self.pose.twist);
            let hem = |z| hip + (hip - neck) * 0.35 + xyz(-0.14 * bulk, 0.0, z);
            let colour = self.cloth.lerp_to_gamma(theme::INK, 0.22);
            self.model
                .quad([shoulders[0] + back, shoulders[1] + back, hem(0.12), hem(-0.12)], colour);
        }
    }

    fn head(&mut self, is_person: bool, eyes: Color32) {
        let up = (self.pose.neck - self.pose.hip).unit().lerp(UP, 0.3).unit();
        let (centre, left) = (self.pose.neck + up * 0.095, xyz(0.0, 0.0, 1.0));
        let at = |ahead, above, aside| centre + up.cross(left) * ahead + up * above + left * aside;
        self.model.ball(centre, 0.072, self.skin);
        if is_person {
            self.model.limb([at(0.04, -0.04, 0.0), at(0.075, -0.11, 0.0)], [0.046, 0.018], HAIR);
        }
        let metal = if self.outfit.head == Part::Whole { BRONZE } else { STEEL };
        let helmet = self.outfit.helmet.filter(|_| self.outfit.head != Part::Broken);
        if helmet.is_some() || self.outfit.head == Part::Whole {
            self.model.limb([at(-0.012, 0.022, 0.0), at(-0.01, 0.06, 0.0)], [0.072, 0.04], metal);
        }
        for side in [-1.0, 1.0] {
            if !is_person {
                self.model.glow([at(0.064, 0.0, 0.028 * side); 2], [0.014; 2], eyes);
            }
            if helmet == Some("horned") {
                let bend = at(0.0, 0.065, 0.125 * side);
                self.model.limb([at(0.0, 0.04, 0.06 * side), bend], [0.022, 0.017], BONE);
                self.model.limb([bend, at(0.015, 0.145, 0.135 * side)], [0.017, 0.004], BONE);
            }
        }
    }

    fn leg(&mut self, side: usize) {
        let (bulk, aside) = (self.bulk, if side == LEFT { 1.0 } else { -1.0 });
        let hip = self.pose.hip + xyz(0.0, -0.02, 0.055 * bulk * aside);
        let ankle = self.pose.feet[side] + UP * 0.035;
        let knee = joint(hip, ankle, THIGH, xyz(1.0, 0.2, 0.2 * aside));
        let (thigh, shin, girth) = match self.outfit.legs[side] {
            Part::Plain => (self.cloth.lerp_to_gamma(theme::INK, 0.5), LEATHER, bulk),
            Part::Whole => (BRONZE, BRONZE, bulk * 1.2),
            Part::Broken => (theme::RED.lerp_to_gamma(theme::INK, 0.5), BONE, bulk * 0.6),
        };
        self.model.limb([hip, knee], [0.054 * girth, 0.043 * girth], thigh);
        self.model.limb([knee, ankle], [0.043 * girth, 0.034 * girth], shin);
        self.model.limb(
            [ankle, ankle + xyz(0.06, -0.008, 0.0)],
            [0.035 * bulk, 0.027 * bulk],
            LEATHER,
        );
    }

    fn arm(&mut self, side: usize) {
        let (bulk, aside) = (self.bulk, if side == LEFT { 1.0 } else { -1.0 });
        let shoulder = self.pose.shoulder(side, 0.125 * bulk);
        let is_two_handed = side == LEFT && self.outfit.weapon == Some("greataxe");
        let hand = match is_two_handed {
            true => self.pose.hands[RIGHT] + self.pose.blade * 0.13,
            false => self.pose.hands[side],
        };
        let elbow = joint(shoulder, hand, ARM / 2.0, xyz(-0.6, -0.6, 0.6 * aside));
        let (sleeve, forearm, girth) = match self.outfit.arms[side] {
            Part::Plain => (self.cloth, self.skin, bulk),
            Part::Whole => (BRONZE, BRONZE, bulk * 1.3),
            Part::Broken => {
                let stump = [shoulder, shoulder.lerp(elbow, 0.4)];
                return self.model.limb(stump, [0.045 * bulk, 0.03 * bulk], theme::RED);
            }
        };
        self.model.limb([shoulder, elbow], [0.046 * girth, 0.035 * girth], sleeve);
        self.model.limb([elbow, hand], [0.035 * girth, 0.028 * girth], forearm);
        self.model.ball(hand, 0.034 * girth, self.skin);
    }

    fn weapon(&mut self) {
        let Some(weapon) = self.outfit.weapon.filter(|_| self.outfit.arms[RIGHT] != Part::Broken)
        else {
            return;
        };
        let (hand, way) = (self.pose.hands[RIGHT], self.pose.blade.unit());
        // Tilt the blade's edge toward the ground, so that the camera sees its flat side.
        let edge = (way.across().cross(way) + way.across() * 0.4).unit();
        let at = |along, out| hand + way * along + edge * out;
        match weapon {
            "axe" => axe(&mut self.model, &at, 0.48, &[1.0]),
            "greataxe" => axe(&mut self.model, &at, 0.66, &[1.25, -1.25]),
            "club" => {
                self.model.limb([at(-0.07, 0.0), at(0.46, 0.0)], [0.014, 0.05], WOOD);
                for (along, out) in [(0.34, 0.08), (0.4, -0.085), (0.47, 0.09)] {
                    self.model.limb([at(along, 0.0), at(along, out)], [0.025, 0.004], STEEL);
                }
            }
            _ => {
                self.model.limb([at(0.04, 0.0), at(0.5, 0.0)], [0.02, 0.008], STEEL);
                self.model.limb([at(0.04, -0.055), at(0.04, 0.055)], [0.012; 2], IRON);
            }
        }
    }

    fn shield(&mut self, colour: Color32) {
        if self.outfit.has_shield && self.outfit.arms[LEFT] != Part::Broken {
            let normal = self.pose.shield.unit();
            let centre = self.pose.hands[LEFT] + normal * 0.045;
            for pair in self.model.disc(centre, normal, 0.17, [colour, BONE]).windows(2) {
                self.model.limb([pair[0], pair[1]], [0.013; 2], IRON);
            }
            self.model.ball(centre + normal * 0.005, 0.036, STEEL);
        }
    }
}

/// Each of `blades` is a blade's size, on one side of the haft or the other.
fn axe(model: &mut Model, at: &impl Fn(f32, f32) -> Point, length: f32, blades: &[f32]) {
    model.limb([at(-0.08, 0.0), at(length, 0.0)], [0.014; 2], WOOD);
    for size in blades {
        let corner = |back: f32, out: f32| at(length - back * size.abs(), out * size);
        let [heel, toe] = [corner(0.16, 0.12), corner(-0.02, 0.13)];
        model.quad([corner(0.02, 0.0), corner(0.08, 0.0), heel, toe], STEEL);
        model.limb([heel, toe], [0.009; 2], Color32::WHITE);
    }
}

/// Draws a part that is no head, arm or leg, such as a tail, as its hurtbox.
fn other_part(model: &mut Model, part: &BodyBox, scale: f32) {
    let radius = |it: &Value| if let Value::Number(it) = it { it.to_f32() * scale } else { 0.1 };
    let point = |it| Point::from(it) * scale;
    if let Some(it) = &part.capsule {
        model.limb([point(it.from), point(it.to)], [radius(&it.radius); 2], BRONZE);
    } else if let Some(it) = &part.sphere {
        model.ball(point(it.offset), radius(&it.radius), BRONZE);
    } else if let Some(it) = &part.cuboid {
        let (centre, half) = (point(it.offset), point(it.size) * 0.5);
        model.cuboid(centre - half, centre + half, BRONZE);
    }
}
