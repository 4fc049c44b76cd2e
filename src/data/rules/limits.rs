//! Caps on the sizes of the state's tables.

use serde::{Deserialize, Serialize};

/// The `[limits]` table: optional hard caps on how much a match can hold. Most games need none.
/// Anything that has no cap grows as needed, up to a built-in ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    /// The most actors in the match, not counting the game actor. The ceiling is 60,000.
    #[serde(skip_serializing_if = "is_unset")]
    pub actors: u16,
    /// The most lasting effects on one actor. The ceiling is 1,024.
    #[serde(skip_serializing_if = "is_unset")]
    pub effects: u16,
    /// The most abilities running on one actor at once. The ceiling is 256.
    #[serde(skip_serializing_if = "is_unset")]
    pub executions: u16,
    /// The most abilities granted to one actor. It also caps the actor's ability sets, and its
    /// running cooldowns. The ceiling is 4,096.
    #[serde(skip_serializing_if = "is_unset")]
    pub grants: u16,
    /// The most projectiles and areas in the match. The ceiling is 16,384.
    #[serde(skip_serializing_if = "is_unset")]
    pub projectiles: u16,
    /// The most victims of one timeline section's hits. It also caps the attackers that have a
    /// combo on one body. The ceiling is 1,024.
    #[serde(skip_serializing_if = "is_unset")]
    pub victims: u16,
    /// The most requests of one kind, such as to apply an effect, that can be queued at once. The
    /// ceiling is 65,536, but you can set a cap of up to 1,000,000.
    pub requests: Option<u32>,
    /// The most outputs that one frame can report. The ceiling is 1,048,576, but you can set a cap
    /// of up to 8,000,000.
    pub outputs: Option<u32>,
}

fn is_unset(cap: &u16) -> bool {
    *cap == Limits::UNSET
}

impl Default for Limits {
    fn default() -> Self {
        Self::of([Self::UNSET; 6])
    }
}

impl Limits {
    /// The value of a field that sets no cap, which is every field's default.
    pub const UNSET: u16 = u16::MAX;

    pub(crate) const CEILINGS: Self = Self::of([60_000, 1024, 256, 4096, 16_384, 1024]);

    /// The room that is reserved for each uncapped table, if the rules cap any other table.
    const USUAL: Self = Self::of([64, 32, 8, 64, 256, 64]);

    const fn of([actors, effects, executions, grants, projectiles, victims]: [u16; 6]) -> Self {
        let (requests, outputs) = (None, None);
        Self { actors, effects, executions, grants, projectiles, victims, requests, outputs }
    }

    /// Combines each of the six `u16` caps with the matching cap of `other`.
    fn zip(self, other: Self, pick: impl Fn(u16, u16) -> u16) -> Self {
        Self {
            actors: pick(self.actors, other.actors),
            effects: pick(self.effects, other.effects),
            executions: pick(self.executions, other.executions),
            grants: pick(self.grants, other.grants),
            projectiles: pick(self.projectiles, other.projectiles),
            victims: pick(self.victims, other.victims),
            ..self
        }
    }

    fn or(self, fallback: Self) -> Self {
        self.zip(fallback, |own, fallback| if is_unset(&own) { fallback } else { own })
    }

    /// These caps, with the ceiling for each that is not set.
    pub(crate) fn or_ceilings(self) -> Self {
        let usual = self.or(Self::USUAL);
        let requests = self.requests.unwrap_or(usual.request_capacity().max(1 << 16) as u32);
        let outputs = self.outputs.unwrap_or(usual.output_capacity().max(1 << 20) as u32);
        Self { requests: Some(requests), outputs: Some(outputs), ..self.or(Self::CEILINGS) }
    }

    /// How much room to reserve in each table as a match starts, or `None` if nothing is capped.
    pub(crate) fn reserved(self) -> Option<Self> {
        (self != Self::default()).then(|| self.or(Self::USUAL))
    }

    /// These caps as they are hashed into the fingerprint, where a cap of the usual size counts as
    /// unset. Stored files depend on that, so peers compare their caps separately.
    pub(crate) fn for_fingerprint(self) -> Self {
        self.zip(Self::USUAL, |own, usual| if own == usual { Self::UNSET } else { own })
    }

    #[inline]
    pub(crate) fn request_capacity(&self) -> usize {
        self.requests.unwrap_or(256 + 8 * u32::from(self.actors)) as usize
    }

    #[inline]
    pub(crate) fn output_capacity(&self) -> usize {
        self.outputs.unwrap_or(1024 + 64 * u32::from(self.actors)) as usize
    }
}
