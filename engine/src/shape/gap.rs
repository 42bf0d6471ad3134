//! How far apart two convex parts are, one pair at a time. The narrow phase has its own, in lanes.

use glam::Vec2;

use super::Convex;

/// Where two parts are closest, or overlap most.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Negative for overlap.
    pub distance: f32,
    /// On the first part's surface, with the outward normal there.
    pub point: Vec2,
    pub normal: Vec2,
}

impl Convex {
    /// The gap from this part to another.
    pub fn gap_to(&self, other: &Self) -> Gap {
        let turned =
            |gap: Gap| Gap { point: gap.point + gap.normal * gap.distance, normal: -gap.normal, ..gap };
        let faces = self.gaps_at_faces(other).chain(other.gaps_at_faces(self).map(turned));
        let face = faces.reduce(|best, gap| if gap.distance > best.distance { gap } else { best });
        let radii = self.radius + other.radius;
        if let Some(face) = face.filter(|face| face.distance + radii < 0.0) {
            return face;
        }
        // Cores that are apart are closest at a corner of one of them.
        let corners = self.gaps_to_corners(other).chain(other.gaps_to_corners(self).map(turned));
        let closest = corners.reduce(|best, gap| if gap.distance < best.distance { gap } else { best });
        let closest = closest.expect("a part has a corner");
        // A face that is as close knows the normal better.
        let face = face.filter(|face| face.distance + radii >= 0.9999 * (closest.distance + radii));
        Gap { normal: face.map_or(closest.normal, |face| face.normal), ..closest }
    }

    /// How far its surface reaches along a unit vector.
    pub fn extent(&self, direction: Vec2) -> f32 {
        self.corners().map(|corner| corner.dot(direction)).fold(f32::MIN, f32::max) + self.radius
    }

    /// From the line of each face to the other's lowest corner.
    fn gaps_at_faces(&self, other: &Self) -> impl Iterator<Item = Gap> {
        let faces = (0..if self.count > 1 { self.count } else { 0 })
            .map(|it| (self.points.lane(it), self.normals.lane(it)));
        // A segment's ends count as faces, or what lies along its line would seem to touch it.
        let ends = faces.clone().filter(|_| self.count == 2).map(|(start, normal)| (start, -normal.perp()));
        faces.chain(ends).filter_map(|(start, normal)| {
            let lowest = other.corners().min_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)))?;
            let height = (lowest - start).dot(normal) - self.radius;
            Some(Gap { distance: height - other.radius, point: lowest - normal * height, normal })
        })
    }

    fn gaps_to_corners(&self, other: &Self) -> impl Iterator<Item = Gap> {
        other.corners().map(|corner| {
            let nearest = self.nearest(corner);
            let point = corner - nearest.normal * nearest.distance;
            Gap { distance: nearest.distance - other.radius, point, normal: nearest.normal }
        })
    }
}
