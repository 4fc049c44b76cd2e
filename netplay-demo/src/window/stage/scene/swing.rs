//! The path of a weapon's tip through a move, worked out from the shape of its hit.

use std::f32::consts::{PI, TAU};

use rollgas::rules::{Hit, Section, Shape, Value};
use rollgas::views::Animation;

use crate::window::sessions;
use crate::window::space::{Point, UP, xyz};

/// The blade starts to move this many frames before its hit is active.
const LEAD: f32 = 3.0;

/// Points are in metres forward, up and sideways from the feet.
enum Path {
    /// The tip on each active frame.
    Track(Vec<Point>),
    /// A level arc that ends `spread` radians to the left, and starts as far to the right.
    Sweep {
        reach: f32,
        height: f32,
        spread: f32,
    },
    /// From overhead, down to a point.
    Chop(Point),
    Thrust(Point),
}

pub struct Swing {
    path: Path,
    /// The section's present frame, and the hit's first and last.
    now: f32,
    frames: [f32; 2],
    length: f32,
    /// Whether the attack is a grab, made with the empty hand.
    pub is_grab: bool,
}

impl Swing {
    /// The hit that is coming or active, or else the last. `is_backhand` mirrors a sweep.
    pub fn of(section: &Section, playing: &Animation<'_>, is_backhand: bool) -> Option<Self> {
        let hits = sessions::main_hits(section).filter_map(|it| Some((it.frames?, it)));
        let coming = hits.clone().filter(|it| it.0[1] >= playing.frame).min_by_key(|it| it.0);
        let (frames, hit) = coming.or(hits.max_by_key(|it| it.0))?;
        Some(Self {
            path: path(section, hit, frames, if is_backhand { -1.0 } else { 1.0 })?,
            now: playing.frame.into(),
            frames: frames.map(f32::from),
            length: playing.length.0 as f32,
            is_grab: hit.grab.is_some(),
        })
    }

    /// How far along its path the tip is: 0 as the hit starts, and 1 as it ends.
    pub fn progress(&self) -> f32 {
        let [first, last] = self.frames;
        if self.now < first {
            -0.35 * ((first - self.now) / LEAD).min(1.0)
        } else {
            ((self.now - first + 0.5) / (last - first + 1.0)).min(1.0)
        }
    }

    /// How much the swing has taken over from the pose at rest, from 0 to 1.
    pub fn weight(&self) -> f32 {
        let [first, last] = self.frames;
        let rising = self.now / ((first - LEAD) * 0.7).max(1.0);
        let falling = (self.length - self.now) / ((self.length - last) * 0.65).max(1.0);
        let share = if self.now <= last { rising } else { falling }.clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    }

    /// How strongly its trail shows, from 0 to 1.
    pub fn trail(&self) -> f32 {
        let [first, last] = self.frames;
        if self.now < first || self.is_grab {
            0.0
        } else {
            (1.0 - (self.now - last) / 6.0).clamp(0.0, 1.0)
        }
    }

    pub fn tip(&self, progress: f32) -> Point {
        match self.path {
            Path::Track(ref tips) => {
                let place =
                    (progress * tips.len() as f32 - 0.5).clamp(0.0, tips.len() as f32 - 1.0);
                let [from, to] = [place.floor(), place.ceil()].map(|it| tips[it as usize]);
                // The tip goes round the body, and not along the chord.
                let reach = from.length() + (to.length() - from.length()) * place.fract();
                from.lerp(to, place.fract()).unit() * reach - UP * progress.min(0.0) * 2.0
            }
            Path::Sweep { reach, height, spread } => {
                let angle = spread * (2.0 * progress.max(0.0) - 1.0)
                    + spread.signum() * progress.min(0.0) * 3.0;
                xyz(reach, height + 0.2 - 0.4 * progress - progress.min(0.0) * 2.0, 0.0)
                    .turned(angle)
            }
            Path::Chop(end) => {
                let pivot = UP * (end.x * 0.6);
                pivot + (end - pivot).tipped(0.6 * (progress - 1.0) + 5.0 * progress.min(0.0))
            }
            Path::Thrust(end) => Point { x: end.x * (1.0 + 1.6 * progress.min(0.0)), ..end },
        }
    }

    /// How far the body turns with a sweep that goes all round, in radians.
    pub fn spin(&self) -> f32 {
        match self.path {
            Path::Sweep { spread, .. } if spread.abs() > PI => {
                spread.signum() * TAU * self.progress().max(0.0)
            }
            _ => 0.0,
        }
    }
}

fn path(section: &Section, hit: &Hit, [first, last]: [u16; 2], side: f32) -> Option<Path> {
    let bone = hit.capsule.as_ref().and_then(|it| section.bones.get(it.bone.as_ref()?));
    let active = bone.and_then(|it| it.get(usize::from(first.saturating_sub(1))..last.into()));
    let tips: Vec<Point> = match active {
        Some(ends) => ends.iter().map(|it| it[1].into()).collect(),
        None => hit.track.iter().filter_map(far_end).collect(),
    };
    if !tips.is_empty() {
        return Some(Path::Track(tips));
    }
    if let Some(cuboid) = &hit.cuboid {
        let (centre, size) = (Point::from(cuboid.offset), Point::from(cuboid.size));
        let reach = centre.x + size.x / 2.0;
        return Some(match size.y > size.z {
            true => Path::Chop(xyz(reach, centre.y - size.y * 0.35, centre.z)),
            false => Path::Sweep {
                reach,
                height: centre.y,
                spread: side * (size.z / 2.0).atan2(centre.x),
            },
        });
    }
    let Some(sphere) = &hit.sphere else {
        return Some(Path::Thrust(hit.capsule.as_ref()?.to.into()));
    };
    let centre = Point::from(sphere.offset);
    let radius = if let Value::Number(it) = sphere.radius { it.to_f32() } else { 1.0 };
    Some(if hit.grab.is_some() {
        Path::Thrust(centre)
    } else if centre.x > radius / 2.0 {
        Path::Chop(centre + xyz(radius / 2.0, -centre.y / 2.0, 0.0))
    } else {
        let spread = hit.arc.map_or(PI * 1.05, |it| it.to_f32().to_radians() / 2.0);
        Path::Sweep { reach: centre.x + radius, height: centre.y, spread: side * spread }
    })
}

fn far_end(shape: &Shape) -> Option<Point> {
    let centre =
        shape.sphere.as_ref().map(|it| it.offset).or(shape.cuboid.as_ref().map(|it| it.offset));
    shape.capsule.as_ref().map(|it| it.to).or(centre).map(Point::from)
}
