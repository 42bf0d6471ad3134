//! Where two convex parts touch, or come closest, for a pair in each lane.

use super::hulls::{Edges, Hulls};
use crate::math::{Vec2s, Vector};

/// The gap of a point that is not there.
const NO_POINT: f32 = f32::INFINITY;

/// One or two points, with a shared normal from the first part to the second.
#[derive(Clone, Copy)]
pub struct Manifolds<L> {
    pub normal: Vec2s<L>,
    /// Midway between the surfaces, in order along the tangent. A single point is there twice.
    pub points: [Vec2s<L>; 2],
    /// Negative for overlap. A single point's second gap is infinite.
    pub gaps: [L; 2],
    /// The two edges that face each other, which names the manifold from step to step.
    pub feature: L,
}

impl<L: Vector> Manifolds<L> {
    #[inline(always)]
    fn single(normal: Vec2s<L>, point: Vec2s<L>, gap: L) -> Self {
        Self { normal, points: [point; 2], gaps: [gap, L::splat(NO_POINT)], feature: -L::one() }
    }

    #[inline(always)]
    fn select(mask: L, yes: Self, no: Self) -> Self {
        Self {
            normal: Vec2s::select(mask, yes.normal, no.normal),
            points: [
                Vec2s::select(mask, yes.points[0], no.points[0]),
                Vec2s::select(mask, yes.points[1], no.points[1]),
            ],
            gaps: [mask.select(yes.gaps[0], no.gaps[0]), mask.select(yes.gaps[1], no.gaps[1])],
            feature: mask.select(yes.feature, no.feature),
        }
    }

    #[inline(always)]
    pub fn gap(&self) -> L {
        self.gaps[1].lesser(self.gaps[0])
    }

    #[inline(always)]
    pub fn of_ball<const N: usize>(part: &Hulls<N, L>, center: Vec2s<L>, radius: L) -> Self {
        let (distance, normal) = part.nearest(center);
        let gap = distance - radius;
        Self::single(normal, center - normal * (radius + gap * 0.5), gap)
    }

    /// The separating-axis test picks a face, and the other part's edge is clipped to it.
    ///
    /// Differences below `flush` do not change which face is used. Parts that are more than `far`
    /// apart may be given a plane that shows only that.
    #[inline(always)]
    pub fn of_polygons<const N: usize>(a: &Hulls<N, L>, b: &Hulls<N, L>, flush: L, far: L) -> Self {
        let ((face_a, height_a), (face_b, height_b)) = (a.best_face(b), b.best_face(a));
        let is_a = height_a.simd_gt(height_b + flush * 0.1);
        let (face, height) = (Edges::select(is_a, face_a, face_b), is_a.select(height_a, height_b));
        let (edge, _) = Edges::best(
            a.len(),
            #[inline(always)]
            |index| {
                let edge = Edges::select(is_a, b.edge(index), a.edge(index));
                (edge, -edge.normal.dot(face.normal))
            },
        );
        let (clipped, is_over_face) = Self::clip(face, edge, [a.radius, b.radius], is_a);

        // If the deepest corner lies beside the face and not over it, two corners are closest.
        let least_gap = height - a.radius - b.radius;
        let is_exact = is_over_face & (height.simd_le(L::zero()) | clipped.gap().simd_le(least_gap + flush));
        let apart = Self::single(clipped.normal, clipped.points[0], least_gap);
        let mut manifolds = Self::select(is_exact, clipped, apart);
        let by_corners = !is_exact & least_gap.simd_le(far);
        if by_corners.any() {
            let (closest, is_closest) = Self::of_edges(
                [a, b],
                Edges::select(is_a, face, edge),
                Edges::select(is_a, edge, face),
                flush,
            );
            manifolds = Self::select(by_corners, closest, manifolds);
            if (by_corners & !is_closest).any() {
                manifolds = Self::select(by_corners & !is_closest, Self::of_corners(a, b), manifolds);
            }
        }
        manifolds
    }

    /// The part of `edge` that is over `face`, and the mask of the lanes where some of it is.
    #[inline(always)]
    fn clip(face: Edges<L>, edge: Edges<L>, [radius_a, radius_b]: [L; 2], face_is_a: L) -> (Self, L) {
        // In the face's frame, x is height and y runs along it. The other edge runs backwards.
        let (normal, level) = (face.normal, face.normal.dot(face.start));
        let start = Vec2s { x: normal.dot(edge.end) - level, y: normal.cross(edge.end) };
        let end = Vec2s { x: normal.dot(edge.start) - level, y: normal.cross(edge.start) };
        let (low, high) = (normal.cross(face.start), normal.cross(face.end));
        let is_over_face = start.y.simd_le(high) & end.y.simd_ge(low);
        let slope =
            Vec2s { x: end.y.simd_gt(start.y) & ((end.x - start.x) / (end.y - start.y)), y: L::one() };
        let (start, end) = (
            start + slope * (low - start.y).greater(L::zero()),
            end - slope * (end.y - high).greater(L::zero()),
        );
        let (one, other) = (Vec2s::select(face_is_a, start, end), Vec2s::select(face_is_a, end, start));
        let lift = face_is_a.select(radius_a - radius_b, radius_b - radius_a);
        let first = Vec2s { x: level + (one.x + lift) * 0.5, y: one.y };
        let second = Vec2s { x: level + (other.x + lift) * 0.5, y: other.y };
        let clipped = Self {
            normal: Vec2s::select(face_is_a, normal, -normal),
            points: [first.rotated(normal), second.rotated(normal)],
            gaps: [one.x - (radius_a + radius_b), other.x - (radius_a + radius_b)],
            feature: face_is_a.select(face.index * 8.0 + edge.index, edge.index * 8.0 + face.index),
        };
        (clipped, is_over_face)
    }

    /// Where one edge of each part comes closest to the other's. Then the mask of the lanes in which the parts come
    /// no closer elsewhere, as is nearly always so.
    #[inline(always)]
    fn of_edges<const N: usize>(
        [a, b]: [&Hulls<N, L>; 2],
        of_a: Edges<L>,
        of_b: Edges<L>,
        flush: L,
    ) -> (Self, L) {
        let (mut apart, mut on_b) = (of_a.towards(of_b.start), of_b.start);
        let (to_start, to_end) = (of_b.towards(of_a.start), of_b.towards(of_a.end));
        for (other, point) in [
            (of_a.towards(of_b.end), of_b.end),
            (-to_start, of_a.start - to_start),
            (-to_end, of_a.end - to_end),
        ] {
            let is_closer = other.length_squared().simd_lt(apart.length_squared());
            (apart, on_b) = (Vec2s::select(is_closer, other, apart), Vec2s::select(is_closer, point, on_b));
        }
        let distance = apart.length();
        let (normal, gap) = (apart * (L::one() / distance), distance - a.radius - b.radius);
        let is_closest =
            (-b.extent(-normal) - a.extent(normal)).simd_gt(distance - flush.lesser(distance) * 0.01);
        (Self::single(normal, on_b - normal * (b.radius + gap * 0.5), gap), is_closest)
    }

    #[inline(always)]
    fn of_corners<const N: usize>(a: &Hulls<N, L>, b: &Hulls<N, L>) -> Self {
        let mut closest = Self::single(Vec2s::zero(), Vec2s::zero(), L::splat(NO_POINT));
        for (corners_of, part, towards_b) in [(a, b, -1.0), (b, a, 1.0)] {
            for &corner in corners_of.corners() {
                let seen = Self::of_ball(part, corner, corners_of.radius);
                let manifolds = Self { normal: seen.normal * towards_b, ..seen };
                closest = Self::select(manifolds.gap().simd_lt(closest.gap()), manifolds, closest);
            }
        }
        closest
    }
}
