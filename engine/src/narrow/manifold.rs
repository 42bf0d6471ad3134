//! Where two convex parts touch, or come closest.

use std::hint::select_unpredictable;

use glam::Vec2;

use crate::math::{LaneOps, Lanes, Vec2s};
use crate::shape::Convex;

/// One or two points, with a shared normal from the first part to the second.
#[derive(Clone, Copy, Debug)]
pub struct Manifold {
    pub normal: Vec2,
    /// Midway between the surfaces, in order along the tangent. A single point is there twice.
    pub points: [Vec2; 2],
    /// Negative for overlap. A single point's second gap is [`NO_POINT`].
    pub gaps: [f32; 2],
    /// The two edges that face each other, which names the manifold from step to step.
    pub feature: u32,
}

/// The gap of a point that is not there.
pub const NO_POINT: f32 = f32::INFINITY;

impl Manifold {
    fn single(normal: Vec2, point: Vec2, gap: f32) -> Self {
        Self { normal, points: [point; 2], gaps: [gap, NO_POINT], feature: u32::MAX }
    }

    #[inline]
    pub fn gap(&self) -> f32 {
        if self.gaps[1] < self.gaps[0] { self.gaps[1] } else { self.gaps[0] }
    }

    /// The manifold of two parts. Differences below `flush` do not change which face is used.
    #[inline]
    pub fn between(a: &Convex, b: &Convex, flush: f32) -> Self {
        Self::at(a, b, Vec2::ZERO, flush)
    }

    /// The same, with `b` moved by `offset`.
    #[inline(always)]
    fn at(a: &Convex, b: &Convex, offset: Vec2, flush: f32) -> Self {
        if b.count == 1 {
            Self::of_ball(a, b.center + offset, b.radius)
        } else if a.count == 1 {
            let seen_from_b = Self::of_ball(b, a.center - offset, a.radius);
            Self::single(-seen_from_b.normal, seen_from_b.points[0] + offset, seen_from_b.gaps[0])
        } else {
            Self::of_polygons(a, &b.moved(offset), flush)
        }
    }

    /// A single point, from the other part.
    #[inline]
    fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    #[inline(always)]
    fn of_ball(part: &Convex, center: Vec2, radius: f32) -> Self {
        let nearest = part.nearest(center);
        let gap = nearest.distance - radius;
        Self::single(nearest.normal, center - nearest.normal * (radius + 0.5 * gap), gap)
    }

    /// The separating-axis test picks a face, and the other part's edge is clipped to it.
    fn of_polygons(a: &Convex, b: &Convex, flush: f32) -> Self {
        let ((face_a, height_a), (face_b, height_b)) = (best_face(a, b), best_face(b, a));
        // Between flush faces the choice is a coin toss, so nothing here branches on it.
        let is_a = height_a > height_b + 0.1 * flush;
        let (reference, face, incident, height) =
            select_unpredictable(is_a, (a, face_a, b, height_a), (b, face_b, a, height_b));
        let clipped = Self::clip(reference, face, incident, is_a);
        // If the deepest corner lies beside the face and not over it, two corners are closest.
        clipped
            .filter(|clipped| height <= 0.0 || clipped.gap() + a.radius + b.radius <= height + flush)
            .unwrap_or_else(|| Self::of_corners(a, b))
    }

    #[inline(always)]
    fn clip(reference: &Convex, face: usize, incident: &Convex, reference_is_first: bool) -> Option<Self> {
        let (normal, [face_start, face_end]) = (reference.normals.lane(face), reference.edge(face));
        let (edge, _) = incident.best_edge(-incident.normals.dot(Vec2s::splat(normal)));
        // In the face's frame, x is height and y runs along it. The incident edge runs backwards.
        let level = normal.dot(face_start);
        let framed = |corner: Vec2| Vec2::new(normal.dot(corner) - level, normal.perp_dot(corner));
        let (end, start) = (framed(incident.edge(edge)[0]), framed(incident.edge(edge)[1]));
        let (low, high) = (normal.perp_dot(face_start), normal.perp_dot(face_end));
        if start.y > high || end.y < low {
            return None;
        }
        let slope = Vec2::new(if end.y > start.y { (end.x - start.x) / (end.y - start.y) } else { 0.0 }, 1.0);
        let (start, end) = (start + slope * (low - start.y).max(0.0), end - slope * (end.y - high).max(0.0));
        let [one, other] = select_unpredictable(reference_is_first, [start, end], [end, start]);
        let point = |at: Vec2| {
            normal.rotate(Vec2::new(level + 0.5 * (at.x + reference.radius - incident.radius), at.y))
        };
        let radii = reference.radius + incident.radius;
        Some(Self {
            normal: select_unpredictable(reference_is_first, normal, -normal),
            points: [point(one), point(other)],
            gaps: [one.x - radii, other.x - radii],
            feature: select_unpredictable(reference_is_first, face << 16 | edge, edge << 16 | face) as u32,
        })
    }

    #[cold]
    fn of_corners(a: &Convex, b: &Convex) -> Self {
        let of_a = a.corners().map(|corner| Self::of_ball(b, corner, a.radius).reversed());
        let of_b = b.corners().map(|corner| Self::of_ball(a, corner, b.radius));
        of_a.chain(of_b).min_by(|one, other| one.gap().total_cmp(&other.gap())).expect("parts have corners")
    }
}

/// The face of `part` that the core of `other` stands highest above, and that height.
#[inline(always)]
fn best_face(part: &Convex, other: &Convex) -> (usize, f32) {
    let height = |corner| (Vec2s::splat(corner) - part.points).dot(part.normals);
    part.best_edge(other.corners().map(height).fold(Lanes::splat(f32::INFINITY), Lanes::lesser))
}

/// Where `b`, moving from `offset` by `travel`, first touches `a`: the manifold there and the share travelled.
///
/// If it does not touch, the manifold is one whose plane keeps the two apart all the way, or there
/// is none. So an open contact never stops a body that would have missed.
#[inline(always)]
pub fn approach(a: &Convex, b: &Convex, offset: Vec2, travel: Vec2, flush: f32) -> Option<(Manifold, f32)> {
    let (mut share, mut tries) = (0.0, 0);
    // Distance is convex along the way, so Newton's method closes in from the near side.
    loop {
        let manifold = Manifold::at(a, b, offset + travel * share, flush);
        let (gap, closing) = (manifold.gap(), -travel.dot(manifold.normal));
        if share > 0.0 && closing <= 0.0 {
            return None;
        }
        if (gap <= 0.25 * flush) | (gap >= closing * (1.0 - share)) | (tries == 16) {
            return Some((manifold, share));
        }
        (share, tries) = (share + gap / closing, tries + 1);
    }
}
