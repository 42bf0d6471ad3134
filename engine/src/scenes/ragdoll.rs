//! A doll of capsules, 1.8 tall and seen from the side.

use glam::Vec2;

use super::Scene;
use crate::{Body, Filter, Joint, Shape, Stiffness};

pub const LIMBS: usize = 11;

/// A capsule between two heights. It hangs from an earlier limb, by a hinge at the first of them.
struct Limb {
    parent: usize,
    heights: [f32; 2],
    radius: f32,
    limits: [f32; 2],
}

const fn limb(parent: usize, heights: [f32; 2], radius: f32, limits: [f32; 2]) -> Limb {
    Limb { parent, heights, radius, limits }
}

/// The hips, the chest and the head. Then each thigh, shin, upper arm and forearm.
const BODY: [Limb; LIMBS] = [
    limb(0, [1.0, 0.92], 0.1, [0.0, 0.0]),
    limb(0, [1.05, 1.38], 0.1, [-0.8, 0.2]),
    limb(1, [1.52, 1.7], 0.09, [-0.9, 0.4]),
    limb(0, [0.9, 0.52], 0.07, [-0.2, 1.3]),
    limb(3, [0.5, 0.06], 0.06, [-1.6, 0.0]),
    limb(0, [0.9, 0.52], 0.07, [-0.2, 1.3]),
    limb(5, [0.5, 0.06], 0.06, [-1.6, 0.0]),
    limb(1, [1.4, 1.12], 0.05, [-0.4, 2.5]),
    limb(7, [1.1, 0.8], 0.045, [0.0, 1.8]),
    limb(1, [1.4, 1.12], 0.05, [-0.4, 2.5]),
    limb(9, [1.1, 0.8], 0.045, [0.0, 1.8]),
];

/// Adds a doll that stands at `foot`, and whose limbs ignore each other. It tumbles, by its group.
pub fn add(scene: &mut Scene, foot: Vec2, group: u32) {
    let (first, spin) = (scene.bodies.len(), 0.4 * (group % 7) as f32 - 1.3);
    for (index, &Limb { parent, heights: [from, to], radius, limits: [low, high] }) in BODY.iter().enumerate()
    {
        let (middle, half) = (0.5 * (from + to), Vec2::Y * 0.5 * (to - from));
        let body = Body::dynamic(Shape::segment(-half, half).rounded(radius))
            .position(foot + Vec2::new(0.004 * index as f32, middle));
        let body = body.velocity([spin * (1.0 - middle), 0.0]).angular_velocity(spin).friction(0.3);
        scene.add(body.density(100.0).filter(Filter::default().group(group)));
        let hinge = Joint::revolute(foot + Vec2::Y * from).limits(low, high).motor(0.0, 2.0);
        let joint = (first + index, Some(first + parent), hinge.stiffness(Stiffness::frequency(5.0, 0.5)));
        scene.joints.extend((index > 0).then_some(joint));
    }
}
