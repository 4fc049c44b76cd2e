//! A fighter from the side: a jointed figure, posed from its state and its move's hits.

use std::f32::consts::{FRAC_PI_2, PI};

use eframe::egui::emath::Rot2;
use eframe::egui::{Color32, Shape, Stroke, Vec2, vec2};
use rollgas::Game;
use rollgas::math::Num;
use rollgas::views::Stun;

use super::actors::{AttackPose, DrawnActor};
use super::canvas::Canvas;
use crate::window::theme;

/// Half a leg and half an arm, as shares of the standing height.
const THIGH: f32 = 0.26;
const FOREARM: f32 = 0.18;

/// Joint positions, forward and up from the feet, as fractions of the standing height. The leading
/// limb is first.
struct Pose {
    hip: Vec2,
    neck: Vec2,
    hands: [Vec2; 2],
    feet: [Vec2; 2],
}

pub fn paint<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>) {
    let body = &drawn.body;
    let height = body.height.to_f32() * if body.crouching { 1.5 } else { 1.0 };
    let forward = if body.facing.cos() < Num::ZERO { -1.0 } else { 1.0 };
    let pose = pose(drawn, height);
    let (feet, size) = (canvas.flatten(body.position), height * canvas.scale);
    let at = |it: Vec2| canvas.project(feet + vec2(it.x * forward, it.y) * height);
    let bulk = (body.radius.to_f32() / height * 5.0).clamp(0.7, 1.3) * size;

    let shadow = vec2(0.3, 0.035) * size / (1.0 + feet.y.abs() * 0.4);
    let ground = canvas.project(vec2(feet.x, 0.0));
    canvas.painter.add(Shape::ellipse_filled(ground, shadow, Color32::from_black_alpha(110)));
    if drawn.invulnerable {
        canvas.glow(at(pose.hip), size * 0.75, Color32::from_white_alpha(90));
    }

    let near =
        drawn.colour.lerp_to_gamma(theme::INK, if drawn.actor.is_dead() { 0.4 } else { 0.0 });
    let far = near.lerp_to_gamma(theme::INK, 0.35);
    let spine = (pose.neck - pose.hip).normalized();
    let shoulder = pose.neck - spine * 0.04;
    let leg = |side: usize, colour| {
        let foot = pose.feet[side] + vec2(0.0, 0.035);
        let joints = [pose.hip, joint(pose.hip, foot, THIGH, -1.0), foot];
        canvas.limb(&joints.map(at), bulk * 0.078, colour);
    };
    let arm = |side: usize, colour: Color32| {
        let joints = [shoulder, joint(shoulder, pose.hands[side], FOREARM, 1.0), pose.hands[side]];
        canvas.limb(&joints.map(at), bulk * 0.06, colour);
        canvas.painter.circle_filled(at(joints[2]), bulk * 0.046, colour);
    };
    arm(1, far);
    leg(1, far);
    leg(0, near.lerp_to_gamma(theme::INK, 0.12));
    canvas.limb(&[at(pose.hip + spine * 0.02), at(shoulder - spine * 0.02)], bulk * 0.15, near);
    let head = pose.neck + spine * 0.115;
    canvas.painter.circle_filled(at(head), size * 0.078, near);
    let visor = [0.018, 0.062].map(|along| at(head + spine.rot90() * along + spine * 0.008));
    canvas.limb(&visor, size * 0.024, theme::INK);
    arm(0, near.lerp_to_gamma(Color32::WHITE, 0.25));

    if let Some(attack) = drawn.attack.filter(|it| it.extension == 1.0) {
        canvas.glow(at(attack.reach / height), size * 0.2, Color32::from_white_alpha(110));
    }
    if drawn.guarding || body.stun == Some(Stun::Block) {
        let middle = if forward > 0.0 { 0.0 } else { PI };
        let shield = Stroke::new(size * 0.02, theme::TEXT.gamma_multiply(0.7));
        canvas.arc(at(pose.hip + vec2(-0.1, 0.15)), size * 0.44, middle, 0.8, shield);
    }
}

/// The knee or elbow between two ends. A limb that is too short stretches.
fn joint(from: Vec2, to: Vec2, bone: f32, bend: f32) -> Vec2 {
    let half = (to - from) / 2.0;
    from + half
        + half.normalized().rot90() * bend * (bone * bone - half.length_sq()).max(0.0).sqrt()
}

fn pose<G: Game>(drawn: &DrawnActor<'_, G>, height: f32) -> Pose {
    let body = &drawn.body;
    let breath = (drawn.seconds * 5.0).sin() * 0.008;
    let mut pose = match body.crouching {
        true => Pose::upright(vec2(-0.08, 0.22), vec2(0.12, 0.25), [0.2, -0.08]),
        false => Pose::upright(vec2(-0.02, 0.49 + breath), vec2(0.04, 0.3), [0.16, -0.16]),
    };
    if body.airborne {
        pose.feet = [vec2(0.14, 0.2), vec2(-0.14, 0.1)];
    } else if body.position != body.previous && body.stun.is_none() && drawn.attack.is_none() {
        let forward = body.facing.cos().to_f32();
        let cycle = Vec2::angled(body.position.x.to_f32() * forward / height * -7.0);
        pose.feet = [cycle, -cycle].map(|it| vec2(it.x * 0.18, it.y.max(0.0) * 0.07));
    }
    let is_down = drawn.actor.is_dead() || body.stun == Some(Stun::Down);
    match body.stun {
        _ if is_down && !body.airborne => return Pose::thrown(FRAC_PI_2, 0.08),
        _ if is_down => return Pose::thrown(1.2, 0.35),
        Some(Stun::Launched) => return Pose::thrown(0.9, 0.45),
        Some(Stun::Hit) => {
            pose.neck = pose.hip + vec2(-0.13, 0.26);
            pose.hands = [pose.neck + vec2(0.26, -0.12), pose.neck + vec2(-0.12, -0.26)];
        }
        stun if stun.is_some() || drawn.guarding => {
            pose.neck.x -= 0.05;
            pose.hands = [pose.neck + vec2(0.17, 0.12), pose.neck + vec2(0.2, 0.02)];
        }
        _ => {}
    }
    if let Some(attack) = drawn.attack {
        pose.attack(AttackPose { reach: attack.reach / height, ..attack });
    }
    pose
}

impl Pose {
    fn upright(hip: Vec2, spine: Vec2, stance: [f32; 2]) -> Self {
        let neck = hip + spine;
        let hands = [neck + vec2(0.23, -0.03), neck + vec2(0.14, -0.1)];
        Self { hip, neck, hands, feet: stance.map(|x| vec2(x, 0.0)) }
    }

    /// A pose tipped backward by `angle`, with the hip at `height`.
    fn thrown(angle: f32, height: f32) -> Self {
        let hip = vec2(0.0, height);
        let at = |x, y| hip + Rot2::from_angle(angle) * vec2(x, y);
        let (hands, feet) = ([at(0.1, 0.0), at(0.02, 0.55)], [at(-0.06, -0.42), at(-0.07, -0.51)]);
        Self { hip, neck: at(0.0, 0.3), hands, feet }
    }

    /// Poses an attack: a kick for a low or distant target, and otherwise a punch.
    fn attack(&mut self, AttackPose { reach, extension }: AttackPose) {
        let (out, back) = (extension.max(0.0), (-extension).max(0.0));
        if reach.y < 0.45 || reach.x > 0.72 {
            self.hip.x += (reach.x - 0.52).clamp(0.0, 0.2) * out;
            self.neck += vec2(-0.1, -0.02) * out + vec2(-0.04, 0.0) * back;
            self.hands[1] += vec2(-0.36, -0.08) * out;
            self.hands[0].x -= 0.1 * out;
            let chamber = self.hip + vec2(0.12, -0.18);
            self.feet[0] += (reach - self.feet[0]) * out + (chamber - self.feet[0]) * back;
        } else {
            let lunge = (reach.x - 0.36).clamp(0.04, 0.22) * out - 0.05 * back;
            self.hip.x += lunge * 0.5;
            self.neck.x += lunge;
            self.feet[0].x += lunge.max(0.0) * 0.6;
            self.hands[0] += (reach - self.hands[0]) * out + vec2(-0.24, -0.08) * back;
        }
    }
}
