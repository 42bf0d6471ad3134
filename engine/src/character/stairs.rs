//! Steps. A round foot meets their edges at angles far too steep for ground, so they are told by their tops.

use glam::Vec2;

use super::terrain::Stop;
use super::walker::{Gait, Walker};

/// How often a character is moved out from an edge, to see what lies below it.
const MAX_LOOKS: usize = 4;

impl Walker<'_> {
    /// Goes up, ahead and down, if that ends on a step above the height `floor`. Returns how far ahead it came, and what it landed on.
    pub fn step_up(&mut self, gait: Gait, ahead: Vec2, floor: f32) -> Option<(f32, Stop)> {
        let (terrain, counts) = (self.terrain, self.counts(gait));
        let room =
            |from: Vec2, way: Vec2| terrain.cast(from, way, &counts).map_or(way.length(), |it| it.distance);
        let rise = room(self.at, gait.up * gait.step);
        let gone = room(self.at + gait.up * rise, ahead);
        (rise > 0.0 && gone > terrain.slack().min(0.5 * ahead.length())).then_some(())?;
        let above = self.at + gait.up * rise + ahead.normalize() * gone;
        let landing = terrain.cast(above, -gait.up * (rise + terrain.clearance), &counts)?;
        let top =
            if gait.bears(landing.normal) { landing.point.dot(gait.up) } else { self.ledge(gait, landing)? };
        (top - floor <= gait.step + terrain.clearance).then(|| {
            self.at = above - gait.up * landing.distance;
            (gone, landing)
        })
    }

    /// Whether the steep surface that holds it at a place is the edge of a step, and not of a cliff.
    pub fn is_on_stairs(&self, gait: Gait, mut at: Vec2, edge: Stop) -> bool {
        let (terrain, counts) = (self.terrain, self.counts(gait));
        let Some(top) = self.ledge(gait, edge) else { return false };
        let (out, mut held) = (edge.normal.reject_from_normalized(gait.up).normalize_or_zero(), edge);
        for _ in 0..MAX_LOOKS {
            let overhang = terrain.extent(-out) - (at - held.point).dot(out) + 2.0 * terrain.clearance;
            at += out * terrain.cast(at, out * overhang, &counts).map_or(overhang, |it| it.distance);
            let Some(below) = terrain.cast(at, -gait.up * (gait.step + terrain.clearance), &counts) else {
                break;
            };
            let tread = if gait.bears(below.normal) {
                Some(below.point.dot(gait.up))
            } else {
                self.ledge(gait, below)
            };
            if let Some(tread) = tread.filter(|&tread| tread < top - terrain.clearance) {
                return top - tread <= gait.step + terrain.clearance;
            }
            (at, held) = (at - gait.up * below.distance, below);
        }
        false
    }

    /// The height of the lowest open ground that starts within a step above a stop.
    fn ledge(&self, gait: Gait, stop: Stop) -> Option<f32> {
        let (blocks, clearance) = (&self.terrain.blocks, self.terrain.clearance);
        let is_open = |point: Vec2| {
            blocks
                .iter()
                .all(|it| it.one_way.is_some() || it.is_passed || it.shape.nearest(point).distance > 0.0)
        };
        let ends = blocks.iter().map(|block| &block.shape).flat_map(|shape| {
            let faces = (0..shape.count).map(move |face| match shape.count {
                1 => (gait.up, [shape.center; 2]),
                _ => (shape.normals.lane(face), shape.edge(face)),
            });
            let faces = faces.filter(move |&(normal, _)| gait.bears(normal));
            faces.flat_map(move |(normal, [a, b])| {
                [(a, b), (b, a)].map(|(end, other)| (end, other, normal, shape.radius))
            })
        });
        let tops = ends.filter_map(|(end, other, normal, radius)| {
            let (offset, inwards) = (end + gait.up * radius - stop.point, (other - end).normalize_or_zero());
            let is_near = (-2.0 * clearance..=gait.step + clearance).contains(&offset.dot(gait.up))
                && offset.perp_dot(gait.up).abs() <= gait.step + radius;
            // A slope that is built of tiles has tops that the next tile covers.
            (is_near && is_open(end + normal * (radius + clearance) + inwards * (8.0 * clearance)))
                .then(|| end.dot(gait.up) + radius)
        });
        tops.reduce(f32::min)
    }
}
