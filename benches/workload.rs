//! The workload that every peer plays: `workload.toml` as Rust data, and its seeded input.

use crate::peer::Peer;

/// Every peer counts in I32F32, as rollgas does.
pub type Fixed = i64;

/// An actor's attributes, in the order of [`ATTRIBUTES`], and its tags, one bit each.
pub type Values = ([Fixed; 8], u8);

/// A peer that plays the workload. It starts on frame 1, its actors having come on frame 0.
pub trait WorkloadPeer: Peer {
    /// Each actor's values, in order.
    fn values(&mut self) -> Vec<Values>;
}

/// The product of two numbers.
pub fn times(a: Fixed, b: Fixed) -> Fixed {
    ((i128::from(a) * i128::from(b)) >> 32) as Fixed
}

/// Converts a count of hundredths to a fixed-point number.
pub const fn hundredths(count: i64) -> Fixed {
    (count << 32) / 100
}

/// The attributes' names and starting values. The first [`POOLS`] are pools, and the next [`POOLS`]
/// are their maximums.
pub const ATTRIBUTES: [(&str, Fixed); 8] = [
    ("Health", hundredths(10_000)),
    ("Stamina", hundredths(10_000)),
    ("Mana", hundredths(10_000)),
    ("MaxHealth", hundredths(10_000)),
    ("MaxStamina", hundredths(10_000)),
    ("MaxMana", hundredths(10_000)),
    ("Speed", hundredths(500)),
    ("Armor", hundredths(1000)),
];
pub const POOLS: usize = 3;
pub const HEALTH: usize = 0;
pub const STAMINA: usize = 1;
pub const MANA: usize = 2;
pub const SPEED: usize = 6;
pub const ARMOR: usize = 7;

pub const TAGS: [&str; 5] =
    ["State.Acting", "State.Rolling", "State.Poisoned", "State.Hasted", "State.Fortified"];
pub const ACTING: u8 = 0;
pub const ROLLING: u8 = 1;
pub const POISONED: u8 = 2;
pub const HASTED: u8 = 3;
pub const FORTIFIED: u8 = 4;

/// Frames to play before timing, by which the numbers of effects and cooldowns have levelled off.
pub const WARM_UP_FRAMES: u32 = 600;

pub const NEVER: u32 = u32::MAX;

/// What an effect does.
pub enum Change {
    /// Adds to base values, once.
    Instant(&'static [(usize, Fixed)]),
    /// Adds to base values at the end of each period.
    Periodic(u32, &'static [(usize, Fixed)]),
    /// Adds to a current value while it lasts.
    Add(usize, Fixed),
    /// Multiplies a current value while it lasts.
    Multiply(usize, Fixed),
}

/// An effect's definition. Applying an effect that is already active restarts it.
pub struct Effect {
    pub duration: u32,
    pub tag: Option<u8>,
    pub change: Change,
}

pub const EFFECTS: [Effect; 5] = [
    Effect {
        duration: NEVER,
        tag: None,
        change: Change::Periodic(20, &[(STAMINA, hundredths(450)), (MANA, hundredths(300))]),
    },
    Effect {
        duration: 180,
        tag: Some(POISONED),
        change: Change::Periodic(30, &[(HEALTH, hundredths(-250))]),
    },
    Effect { duration: 240, tag: Some(HASTED), change: Change::Multiply(SPEED, hundredths(125)) },
    Effect { duration: 300, tag: Some(FORTIFIED), change: Change::Add(ARMOR, hundredths(500)) },
    Effect { duration: 0, tag: None, change: Change::Instant(&[(HEALTH, hundredths(1500))]) },
];
pub const REGENERATION: u8 = 0;
pub const POISON: u8 = 1;
pub const HASTE: u8 = 2;
pub const FORTIFY: u8 = 3;
pub const MEND: u8 = 4;

/// An ability's definition. Every ability is blocked by [`ACTING`], and ability N is on button N.
pub struct Ability {
    pub name: &'static str,
    pub duration: u32,
    pub cooldown: u32,
    pub cost: (usize, Fixed),
    pub owned_tags: &'static [u8],
    pub requires: Option<u8>,
    pub applies: Option<u8>,
}

const fn plain(name: &'static str, duration: u32, cooldown: u32, cost: (usize, i64)) -> Ability {
    let cost = (cost.0, hundredths(100 * cost.1));
    Ability { name, duration, cooldown, cost, owned_tags: &[ACTING], requires: None, applies: None }
}

pub const ABILITIES: [Ability; 8] = [
    plain("Jab", 8, 20, (STAMINA, 5)),
    plain("Slash", 20, 45, (STAMINA, 15)),
    Ability { owned_tags: &[ACTING, ROLLING], ..plain("Roll", 24, 60, (STAMINA, 20)) },
    Ability { requires: Some(HASTED), ..plain("Smite", 12, 90, (MANA, 20)) },
    Ability { applies: Some(FORTIFY), ..plain("Guard", 12, 150, (STAMINA, 10)) },
    Ability { applies: Some(HASTE), ..plain("Sprint", 8, 120, (STAMINA, 10)) },
    Ability { applies: Some(POISON), ..plain("Frenzy", 12, 90, (MANA, 10)) },
    Ability { applies: Some(MEND), ..plain("Heal", 20, 120, (MANA, 25)) },
];

/// The button that an actor holds: a seeded one, for 4 frames in every 16.
#[inline]
pub fn button(frame: u32, actor: u32) -> Option<u8> {
    let time = frame + actor;
    (time % 16 < 4).then(|| {
        let mixed = ((u64::from(actor) << 32) | u64::from(time / 16)).wrapping_mul(SEED);
        ((mixed ^ (mixed >> 32)).wrapping_mul(SEED) >> 61) as u8
    })
}

const SEED: u64 = 0x9E37_79B9_7F4A_7C15;
