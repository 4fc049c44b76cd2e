//! The level in Rapier, which shares no code with ours.

use rapier3d::prelude::*;
use rollgas::math::Vec3;

use crate::stage::Stage;

/// The default body.
pub const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;
/// How far a body may be in the mesh, or a grounded one above it, in metres.
const TOLERANCE: f32 = 0.002;

pub fn float(point: Vec3) -> Vector {
    Vector::new(point.x.to_f32(), point.y.to_f32(), point.z.to_f32())
}

pub fn middle(feet: Vec3) -> Vector {
    float(feet) + Vector::Y * HEIGHT / 2.0
}

pub struct Judge(pub PhysicsWorld);

impl Judge {
    /// Reads the triangles from the text of the rules, and not from what we baked.
    pub fn new(stage: &Stage) -> Self {
        let level = stage.catalog.rules().levels.values().next().expect("there is a level");
        let numbers: Vec<f32> =
            level.vertices.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let corners = level.meshes.iter().flat_map(|it| it.triangles.split_whitespace());
        let corners: Vec<u32> = corners.map(|it| it.parse().unwrap()).collect();
        let vertices = numbers.as_chunks().0.iter().map(|&it| Vector::from_array(it)).collect();
        let mut world = PhysicsWorld::new();
        world.insert_collider(
            ColliderBuilder::trimesh(vertices, corners.as_chunks().0.to_vec()).unwrap(),
            None,
        );
        world.step();
        Self(world)
    }

    fn touches(&self, feet: Vec3, margin: f32) -> bool {
        let shape = Cylinder::new(HEIGHT / 2.0 + margin, RADIUS + margin);
        self.0
            .query_pipeline()
            .intersect_shape(Pose::from_translation(middle(feet)), &shape)
            .next()
            .is_some()
    }

    pub fn is_inside(&self, feet: Vec3) -> bool {
        self.touches(feet, -TOLERANCE)
    }

    pub fn is_afloat(&self, feet: Vec3) -> bool {
        !self.touches(feet, TOLERANCE)
    }

    /// Whether a body's middle has gone through a triangle.
    pub fn has_crossed(&self, from: Vec3, to: Vec3) -> bool {
        let ray = Ray::new(middle(from), middle(to) - middle(from));
        from != to && self.0.query_pipeline().cast_ray(&ray, 1.0, true).is_some()
    }
}
