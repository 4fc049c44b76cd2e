//! Where a figure's joints are, from its body's state and the move that it plays.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use rollgas::views::{Animation, Stun};
use rollgas::{Game, View};

use super::swing::Swing;
use crate::window::sessions;
use crate::window::space::{Point, UP, radians, xyz};
use crate::window::stage::actors::DrawnActor;

pub const RIGHT: usize = 0;
pub const LEFT: usize = 1;
/// An arm's length, and how far the weapon reaches beyond it.
pub const ARM: f32 = 0.34;
const WEAPON: f32 = 0.5;
/// How long the dead take to fall, in seconds.
const FALL_TIME: f32 = 0.45;

/// A move that has no hit of its own.
#[derive(Clone, Copy)]
enum Gesture {
    Roll,
    Reel,
    Parry,
    Drink,
    Raise,
    Throw,
    Stab,
}

/// An animation gets the first gesture that has a word which its name contains.
const GESTURES: [(&[&str], Gesture); 7] = [
    (&["roll", "dodge"], Gesture::Roll),
    (&["stagger", "reel", "seized", "stun"], Gesture::Reel),
    (&["parry"], Gesture::Parry),
    (&["drink"], Gesture::Drink),
    (&["raise", "charge"], Gesture::Raise),
    (&["throw", "hurl", "cast", "conjure"], Gesture::Throw),
    (&["stab", "riposte"], Gesture::Stab),
];

/// Points are forward, up and to the left of the feet, as shares of the standing height.
pub struct Pose {
    pub hip: Point,
    pub neck: Point,
    pub hands: [Point; 2],
    pub feet: [Point; 2],
    /// The way that the weapon points, and the way that the shield faces.
    pub blade: Point,
    pub shield: Point,
    /// How far the shoulders are turned to the left, in radians.
    pub twist: f32,
    /// How far the whole figure is tipped forward about `pivot`, and then turned to the left.
    tumble: f32,
    pivot: Point,
    spin: f32,
    pub swing: Option<Swing>,
}

impl Pose {
    pub fn of<G: Game>(view: View<'_, G>, drawn: &DrawnActor<'_, G>, height: f32) -> Self {
        let (body, rate) = (&drawn.body, view.catalog().ticks_per_second().0 as f32);
        let local = |way: Point| way.turned(-radians(body.facing)) * (1.0 / height);
        // Each actor keeps its own time, so that a crowd does not march in step.
        let seconds = drawn.seconds + (drawn.actor.id().to_bits() % 17) as f32 * 0.37;
        let mut pose = Self::standing((seconds * 2.5).sin() * 0.006, body.crouching);
        if body.airborne {
            pose.feet = [xyz(0.12, 0.16, -0.07), xyz(-0.1, 0.06, 0.07)];
            pose.hands = [xyz(0.1, 0.72, -0.3), xyz(0.1, 0.72, 0.3)];
        } else if !body.teleported {
            let velocity = local(Point::from(body.position - body.previous) * rate);
            pose.walk(Point { y: 0.0, ..velocity }, seconds * TAU * 2.7 / height.sqrt());
        }
        if drawn.guarding || body.stun == Some(Stun::Block) {
            pose.guard(1.0);
        }
        if let Some(playing) = drawn.actor.animation() {
            pose.play(view, &playing, height);
        }
        let mut bodies = view.actors().filter_map(|it| it.body());
        if let Some(held) = bodies.find(|it| it.held_by == Some(drawn.actor.id())) {
            let chest =
                Point::from(held.position - body.position) + UP * held.height.to_f32() * 0.6;
            pose.hands[LEFT] = local(chest);
        }
        match body.stun {
            _ if drawn.actor.is_dead() => pose.fall(time_dead(view, drawn) / rate / FALL_TIME),
            Some(Stun::Down) => pose.fall(1.0),
            Some(Stun::Launched) => pose.fall(0.8),
            Some(Stun::Hit) => pose.reel(0.8),
            _ => {}
        }
        pose
    }

    /// A point of the pose, after the whole figure's tumble and spin.
    pub fn turn(&self, at: Point) -> Point {
        (self.pivot + (at - self.pivot).tipped(self.tumble)).turned(self.spin)
    }

    pub fn shoulder(&self, side: usize, width: f32) -> Point {
        let aside = xyz(0.0, 0.0, if side == LEFT { width } else { -width });
        self.neck.lerp(self.hip, 0.14) + aside.turned(self.twist)
    }

    fn standing(breath: f32, is_crouching: bool) -> Self {
        let hip = xyz(0.0, if is_crouching { 0.25 } else { 0.47 + breath }, 0.0);
        Self {
            hip,
            neck: hip + xyz(0.03, 0.32, 0.0),
            hands: [hip + xyz(0.13, 0.06, -0.19), hip + xyz(0.11, 0.1, 0.19)],
            feet: [xyz(-0.06, 0.0, -0.09), xyz(0.07, 0.0, 0.09)],
            blade: xyz(0.5, 0.78, -0.38),
            shield: xyz(0.55, 0.05, 0.83),
            twist: 0.0,
            tumble: 0.0,
            pivot: Point::default(),
            spin: 0.0,
            swing: None,
        }
    }

    /// `velocity` is in heights a second, and `cycle` in radians.
    fn walk(&mut self, velocity: Point, cycle: f32) {
        let pace = (velocity.length() * 0.8).min(1.0);
        for (side, phase) in [(RIGHT, cycle), (LEFT, cycle + PI)] {
            let step = velocity.unit() * (0.22 * pace * phase.sin());
            self.feet[side].x *= 1.0 - pace;
            self.feet[side] += step + UP * (0.1 * pace * phase.cos().max(0.0));
            self.hands[side] += step * -0.3;
        }
        let bob = UP * (0.02 * pace * ((2.0 * cycle).cos() - 0.5));
        self.hip += bob;
        self.neck += bob + velocity.unit() * (0.05 * pace);
    }

    fn guard(&mut self, share: f32) {
        self.hands[LEFT] = self.hands[LEFT].lerp(self.neck + xyz(0.22, -0.12, 0.03), share);
        self.shield = self.shield.lerp(xyz(1.0, 0.15, 0.0), share);
        self.twist -= 0.4 * share;
        self.lean(xyz(0.02, -0.04, 0.0) * share);
    }

    fn lean(&mut self, by: Point) {
        self.hip += xyz(by.x * 0.4, by.y, 0.0);
        self.neck += by;
    }

    fn reel(&mut self, share: f32) {
        self.lean(xyz(-0.17, -0.05, 0.0) * share);
        self.wield(xyz(-0.08, 0.7, -0.33), xyz(-0.2, 0.7, -0.7), share);
        self.hands[LEFT] = self.hands[LEFT].lerp(xyz(-0.05, 0.66, 0.33), share);
        self.feet[RIGHT].x -= 0.14 * share;
    }

    fn fall(&mut self, progress: f32) {
        let share = progress.min(1.0);
        self.reel(1.0 - share);
        self.wield(xyz(0.0, 0.62, -0.38), xyz(0.0, -0.4, -0.9), share);
        self.hands[LEFT] = self.hands[LEFT].lerp(xyz(0.03, 0.7, 0.36), share);
        self.shield = self.shield.lerp(xyz(1.0, 0.0, 0.1), share);
        (self.tumble, self.pivot) = (-FRAC_PI_2 * share * share, xyz(0.08, 0.16, 0.0));
    }

    fn wield(&mut self, hand: Point, blade: Point, share: f32) {
        self.hands[RIGHT] = self.hands[RIGHT].lerp(hand, share);
        self.blade = self.blade.lerp(blade.unit(), share).unit();
    }

    fn play<G: Game>(&mut self, view: View<'_, G>, playing: &Animation<'_>, height: f32) {
        let catalog = view.catalog();
        let timeline = catalog.rules().timelines.get(catalog.name(playing.timeline));
        let place =
            timeline.and_then(|it| it.sections.iter().position(|it| it.name == playing.section));
        let is_backhand = place.is_some_and(|it| it % 2 == 1);
        let swing =
            sessions::section(catalog, playing).and_then(|it| Swing::of(it, playing, is_backhand));
        if let Some(swing) = swing {
            self.strike(&swing, height);
            self.swing = Some(swing);
        } else {
            let name = playing.animation.to_lowercase();
            let known = GESTURES.iter().find(|it| it.0.iter().any(|word| name.contains(word)));
            self.gesture(
                known.map(|it| it.1),
                f32::from(playing.frame) / playing.length.0.max(1) as f32,
            );
        }
    }

    fn strike(&mut self, swing: &Swing, height: f32) {
        let (progress, weight) = (swing.progress(), swing.weight());
        self.spin = swing.spin();
        let tip = swing.tip(progress).turned(-self.spin) * (1.0 / height);
        let lunge = if progress < 0.0 { progress * 0.5 } else { 0.5 + 0.5 * progress } * weight;
        self.lean(xyz(0.15 * lunge, -0.06 * lunge.abs(), 0.0));
        self.feet[LEFT].x += 0.16 * lunge.max(0.0);
        self.feet[RIGHT].x -= 0.1 * lunge.abs();
        if swing.is_grab {
            self.twist = -0.7 * lunge;
            let shoulder = self.shoulder(LEFT, 0.12);
            let reach = (tip - shoulder).unit() * (ARM * (1.0 + 0.3 * lunge));
            let hand =
                if progress < 0.0 { shoulder + xyz(-0.05, 0.14, 0.25) } else { shoulder + reach };
            self.hands[LEFT] = self.hands[LEFT].lerp(hand, weight);
            return;
        }
        self.twist = (tip.z.atan2(tip.x).clamp(-1.6, 1.6) * 0.5 + 0.3 * lunge) * weight;
        let shoulder = self.shoulder(RIGHT, 0.12);
        let (way, spare) = ((tip - shoulder).unit(), (tip - shoulder).length() - WEAPON);
        let hand = shoulder + way * spare.clamp(0.12, ARM);
        self.wield(hand, way, weight);
    }

    /// `progress` goes from 0 to 1. With no gesture, the figure reaches for something.
    fn gesture(&mut self, gesture: Option<Gesture>, progress: f32) {
        let held = (progress * 6.0).min((1.0 - progress) * 4.0).clamp(0.0, 1.0);
        let forward = ((progress - 0.32) * 8.0).clamp(0.0, 1.0);
        match gesture {
            Some(Gesture::Roll) => {
                self.hip = self.hip.lerp(xyz(-0.1, 0.24, 0.0), held);
                self.neck = self.neck.lerp(xyz(0.08, 0.38, 0.0), held);
                for (side, z) in [(RIGHT, -0.1), (LEFT, 0.1)] {
                    self.feet[side] = self.feet[side].lerp(xyz(-0.02, 0.03, z), held);
                }
                self.hands[LEFT] = self.hands[LEFT].lerp(xyz(0.1, 0.2, 0.17), held);
                self.wield(xyz(0.14, 0.2, -0.14), xyz(-0.3, 0.0, -1.0), held);
                (self.tumble, self.pivot) = (TAU * (progress / 0.72).min(1.0), UP * 0.25);
            }
            Some(Gesture::Reel) => self.reel(held),
            Some(Gesture::Parry) => {
                self.guard(held);
                let outward = (progress * 4.0).min(1.0) * held;
                self.hands[LEFT] += xyz(-0.04, 0.08, 0.26) * outward;
                self.shield = self.shield.turned(outward);
            }
            Some(Gesture::Drink) => {
                self.lean(xyz(-0.06, 0.0, 0.0) * held);
                self.wield(self.neck + xyz(0.13, 0.1, -0.03), xyz(0.0, -0.3, -1.0), held);
            }
            Some(Gesture::Raise) => {
                let raised = (progress * 1.5).min(1.0);
                self.lean(xyz(-0.05, -0.03, 0.0) * raised);
                self.wield(xyz(-0.1, 1.0, -0.13), xyz(-0.7, 0.7, 0.0), raised);
            }
            Some(Gesture::Throw) => {
                self.lean(xyz(0.16 * forward - 0.06, 0.0, 0.0) * held);
                let hand = xyz(-0.16, 0.98, -0.18).lerp(xyz(0.42, 0.76, -0.08), forward);
                self.wield(hand, xyz(forward - 0.4, 0.7, 0.0), held);
            }
            Some(Gesture::Stab) => {
                self.lean(xyz(0.18 * forward - 0.05, -0.05, 0.0) * held);
                self.wield(xyz(0.46 * forward - 0.14, 0.6, -0.12), xyz(1.0, 0.0, 0.1), held);
            }
            None => {
                self.lean(xyz(0.1, -0.06, 0.0) * held);
                self.hands[LEFT] = self.hands[LEFT].lerp(xyz(0.36, 0.55, 0.08), held);
            }
        }
    }
}

/// The frames since an actor's death began. Without a death ability, it began long ago.
fn time_dead<G: Game>(view: View<'_, G>, drawn: &DrawnActor<'_, G>) -> f32 {
    let catalog = view.catalog();
    let death = catalog.rules().death.as_ref().map(|it| it.ability.as_str());
    let dying = drawn.actor.executions().find(|it| Some(catalog.name(it.ability)) == death);
    dying.map_or(f32::MAX, |it| view.frame().0.saturating_sub(it.started.0) as f32)
}
