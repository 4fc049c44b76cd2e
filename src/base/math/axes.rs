//! Converts positions and headings to the axes of each engine.

use super::{Angle, Num, Vec3};

const CENTIMETRES_PER_METRE: Num = Num::from_int(100);

/// An engine's coordinate system, for converting to and from this library's.
///
/// The library's axes are left-handed, in metres, with y up. Stick right is +x, and stick up is +z.
///
/// ```
/// use rollgas::math::{Axes, Vec3};
///
/// let point = Vec3::new(1.into(), 2.into(), 3.into());
/// assert_eq!(Axes::RightHanded.position(point).z.to_f32(), -3.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// Unity's axes, which are the same as the library's.
    Unity,
    /// Those of Bevy, Godot and glTF: `(x, y, -z)`.
    RightHanded,
    /// Unreal's, with z up and in centimetres: `(x, -z, y) * 100`.
    Unreal,
}

impl Axes {
    /// Converts a position or a velocity from the library's axes to the engine's axes and units.
    pub fn position(self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        match self {
            Self::Unity => Vec3::new(x, y, z),
            Self::RightHanded => Vec3::new(x, y, -z),
            Self::Unreal => Vec3::new(x, -z, y) * CENTIMETRES_PER_METRE,
        }
    }

    /// Converts a position or a velocity from the engine's axes and units to the library's.
    pub fn to_rollgas(self, point: Vec3) -> Vec3 {
        match self {
            Self::Unity | Self::RightHanded => self.position(point),
            Self::Unreal => Vec3::new(point.x, point.z, -point.y) / CENTIMETRES_PER_METRE,
        }
    }

    /// Converts a heading to a rotation about the engine's up axis, for a model that faces +x.
    pub fn yaw(self, heading: Angle) -> Angle {
        match self {
            Self::RightHanded => heading,
            Self::Unity | Self::Unreal => -heading,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(parts: [i32; 3]) -> Vec3 {
        let [x, y, z] = parts.map(Num::from);
        Vec3::new(x, y, z)
    }

    #[test]
    fn a_point_with_three_different_parts_goes_to_each_engine_and_back() {
        let ours = point([1, 2, 3]);
        for (axes, theirs) in [
            (Axes::Unity, [1, 2, 3]),
            (Axes::RightHanded, [1, 2, -3]),
            (Axes::Unreal, [100, -300, 200]),
        ] {
            assert_eq!(axes.position(ours), point(theirs));
            assert_eq!(axes.to_rollgas(point(theirs)), ours);
        }
    }

    #[test]
    fn a_model_turned_by_the_yaw_faces_where_the_actor_walks() {
        let heading = Angle::from_degrees(30.into());
        let ahead = point([1, 0, 0]).rotated(heading);
        for axes in [Axes::Unity, Axes::RightHanded, Axes::Unreal] {
            let (sin, cos) = (axes.yaw(heading).sin(), axes.yaw(heading).cos());
            // A positive yaw takes +x towards +y in Unreal, and towards -z in the others.
            let model = match axes {
                Axes::Unreal => Vec3::new(cos, sin, Num::ZERO) * CENTIMETRES_PER_METRE,
                _ => Vec3::new(cos, Num::ZERO, -sin),
            };
            assert_eq!(axes.position(ahead), model, "{axes:?}");
        }
    }
}
