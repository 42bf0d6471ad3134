//! Lets bodies that were given equal shapes share one. A crowd that was built in a loop then has its corners in a
//! few cache lines, and not in some for each body.

use crate::shape::Shape;

/// How many shapes are remembered.
const SLOTS: usize = 64;

/// Some recent shapes of one part, each in the slot that its size hashes to.
#[derive(Debug, Default)]
pub struct Likenesses(Vec<Option<Shape>>);

impl Likenesses {
    /// A recent shape that is the same bit for bit, or else this one.
    pub fn share(&mut self, shape: Shape) -> Shape {
        let Some(geometry) = shape.geometry().filter(|it| it.parts.len() == 1) else { return shape };
        let hash =
            (geometry.area.to_bits() ^ geometry.reach.to_bits().rotate_left(13)).wrapping_mul(0x9e37_79b9);
        self.0.resize(SLOTS, None);
        let slot = &mut self.0[(hash >> (u32::BITS - SLOTS.ilog2())) as usize];
        // Equal numbers may differ in the sign of a zero.
        let corners = |shape: &Shape| {
            shape
                .geometry()
                .map(|it| bytemuck::cast::<_, [u32; 16]>([it.parts[0].points.x, it.parts[0].points.y]))
        };
        let is_centered_alike = |known: &Shape| {
            known.geometry().is_some_and(|it| it.centroid == geometry.centroid)
                && known.uncentered() == shape.uncentered()
        };
        match slot {
            Some(known)
                if *known == shape && is_centered_alike(known) && corners(known) == corners(&shape) =>
            {
                known.clone()
            }
            _ => slot.insert(shape).clone(),
        }
    }
}
