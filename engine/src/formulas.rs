//! Closed forms, for predicting motion without a world.

use glam::Vec2;

/// The position after `time` under a constant acceleration: p + v · t + a · t² / 2.
///
/// In length, length / time, length / time² and time. A world's substeps of length h carry a body
/// a · t · h / 2 further.
pub fn position_after(
    position: impl Into<Vec2>,
    velocity: impl Into<Vec2>,
    acceleration: impl Into<Vec2>,
    time: f32,
) -> Vec2 {
    position.into() + (velocity.into() + acceleration.into() * (0.5 * time)) * time
}

/// The velocity after `time` under a constant acceleration: v + a · t, in length / time.
pub fn velocity_after(velocity: impl Into<Vec2>, acceleration: impl Into<Vec2>, time: f32) -> Vec2 {
    velocity.into() + acceleration.into() * time
}

/// The size of the drag at a velocity: k₁ · |v| + k₂ · |v|², in mass · length / time².
///
/// `linear` is k₁, in mass / time, and `quadratic` is k₂, in mass / length.
pub fn drag_coefficient(velocity: impl Into<Vec2>, linear: f32, quadratic: f32) -> f32 {
    let speed = velocity.into().length();
    (linear + quadratic * speed) * speed
}

/// The drag at a velocity: a force of [`drag_coefficient`] against the motion.
pub fn drag_force(velocity: impl Into<Vec2>, linear: f32, quadratic: f32) -> Vec2 {
    let velocity = velocity.into();
    velocity * -(linear + quadratic * velocity.length())
}

/// The damping, in 1 / time, that leaves `factor` of a velocity in each step at this many steps
/// for each unit of time. A factor outside (0, 1] gives a rate that bodies refuse.
///
/// ```
/// # use shingle::{Body, Shape, formulas::damping_rate};
/// let ball = Body::dynamic(Shape::ball(0.5)).linear_damping(damping_rate(0.99, 60.0));
/// ```
pub fn damping_rate(factor: f32, steps_per_time: f32) -> f32 {
    0.0 - libm::logf(factor) * steps_per_time
}
