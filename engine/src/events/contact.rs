//! A contact, as users see it.

use glam::Vec2;

use crate::bodies::BodyId;

/// Two bodies that touched in the last step, or that cohesion drew together. Bodies of several parts can have several.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Contact {
    /// The two bodies. If one is an obstacle, it is the second.
    pub bodies: [BodyId; 2],
    /// Which [piece](crate::Shape::compound) of each. Any other shape is piece 0.
    #[doc(alias("parts", "shapeId", "collider"))]
    pub pieces: [u32; 2],
    /// Where the force acts.
    pub point: Vec2,
    /// The unit normal, from the first body to the second.
    pub normal: Vec2,
    /// The force along the normal, averaged over the step. Negative where cohesion pulls more than they push.
    pub normal_force: f32,
    /// The friction on the second body, along `normal.perp()`, averaged over the step.
    pub friction_force: f32,
    /// How deep the bodies overlap.
    pub overlap: f32,
    /// The graph colour that it was solved in, for debug drawing. Any version may colour differently.
    #[doc(alias = "color")]
    pub colour: usize,
}

impl Contact {
    /// The same contact with `body` first, so that the normal points away from it.
    #[must_use]
    pub fn seen_from(self, body: BodyId) -> Self {
        let (Self { bodies: [a, b], pieces: [on_a, on_b], .. }, normal) = (self, -self.normal);
        if b == body { Self { bodies: [b, a], pieces: [on_b, on_a], normal, ..self } } else { self }
    }

    /// The whole force on the second body, averaged over the step. The first takes its opposite.
    pub fn force(&self) -> Vec2 {
        self.normal * self.normal_force + self.normal.perp() * self.friction_force
    }
}
