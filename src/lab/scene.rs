//! Where the two fighters are as a combo starts, and what the victim is doing.

use crate::base::ids::AttributeId;
use crate::base::math::Num;
use crate::data::catalog::Catalog;

/// The gaps between the two bodies, in metres, from which every starter is tried.
pub(super) const GAPS: [Num; 4] = [Num::ZERO, Num::HALF, Num::ONE, Num::from_int(2)];

/// What the victim is doing when the first hit comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pose {
    #[default]
    Standing,
    Crouching,
    Airborne,
    /// The victim is in the startup of an attack.
    CounterHit,
    /// The victim stands, with an attribute such as poise about to run out or to fill.
    Worn(AttributeId),
    /// The victim blocks every hit that can be blocked.
    Guarding,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scene {
    pub in_corner: bool,
    pub pose: Pose,
}

/// A scene at one distance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Start {
    pub scene: Scene,
    pub gap: Num,
}

impl Scene {
    /// The scene as a notation writes it before the colon. It is empty for a standing victim at
    /// midscreen.
    pub fn words(self, catalog: &Catalog) -> String {
        let pose = match self.pose {
            Pose::Standing => None,
            Pose::Crouching => Some("crouching".to_owned()),
            Pose::Airborne => Some("airborne".to_owned()),
            Pose::CounterHit => Some("CH".to_owned()),
            Pose::Worn(attribute) => Some(format!("worn {}", catalog.name(attribute))),
            Pose::Guarding => Some("guarding".to_owned()),
        };
        let corner = self.in_corner.then(|| "corner".to_owned());
        corner.into_iter().chain(pose).collect::<Vec<_>>().join(" ")
    }
}
