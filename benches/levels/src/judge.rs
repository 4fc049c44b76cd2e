//! The level in Parry, which shares no code with ours. Single precision is too coarse to judge
//! millimetres on triangles that are 70 m long.

use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::{self, Ray, RayCast};
use parry3d_f64::shape::{Cylinder, TriMesh};
use rollgas::math::Vec3;

use crate::stage::{HEIGHT, RADIUS, Stage};

/// How far a body may be in the mesh, or a grounded one above it, in metres.
const TOLERANCE: f64 = 0.001;

fn middle(feet: Vec3) -> Vector {
    Vector::new(feet.x.to_f64(), feet.y.to_f64() + HEIGHT / 2.0, feet.z.to_f64())
}

pub struct Judge(TriMesh);

impl Judge {
    pub fn new(stage: &Stage) -> Self {
        let (vertices, triangles) = stage.mesh();
        Self(
            TriMesh::new(vertices.into_iter().map(Vector::from_array).collect(), triangles)
                .unwrap(),
        )
    }

    fn touches(&self, feet: Vec3, margin: f64) -> bool {
        let shape = Cylinder::new(HEIGHT / 2.0 + margin, RADIUS + margin);
        query::intersection_test(
            &Pose::IDENTITY,
            &self.0,
            &Pose::from_translation(middle(feet)),
            &shape,
        )
        .unwrap()
        .intersecting
    }

    pub fn is_inside(&self, feet: Vec3) -> bool {
        self.touches(feet, -TOLERANCE)
    }

    pub fn is_afloat(&self, feet: Vec3) -> bool {
        !self.touches(feet, TOLERANCE)
    }

    /// Whether a body's middle has gone through a triangle.
    pub fn has_crossed(&self, from: Vec3, to: Vec3) -> bool {
        from != to
            && self.0.intersects_local_ray(&Ray::new(middle(from), middle(to) - middle(from)), 1.0)
    }
}
