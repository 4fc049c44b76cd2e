//! Fixed-point numbers, vectors, angles, curves and random streams.
//!
//! Use these in place of floats in any code that runs inside the simulation. They use only integer
//! arithmetic, so they give the same bits on every platform and in every build profile. No
//! arithmetic panics or allocates.

mod angle;
mod axes;
mod curve;
mod flat;
mod num;
mod num_text;
mod random;
mod vec3;
mod wide;

pub use angle::Angle;
pub use axes::Axes;
pub use curve::{Curve, CurveError};
pub(crate) use flat::Flat;
pub use num::Num;
pub use num_text::ParseNumError;
pub use random::RandomStream;
pub use vec3::Vec3;
pub(crate) use wide::Wide;
