//! What a search finds, and the exact tests of it.

use glam::Vec2;

use crate::bodies::{BodyId, Store, Table};
use crate::narrow::overlap;
use crate::shape::Convex;

/// Directions that differ by less than this sine are the same.
const ALIGNED: f32 = 4.0 * f32::EPSILON;

/// Which of a body's outline a candidate stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// The body is its disc: a plain ball, or a point.
    Disc,
    AllParts,
    Part(u32),
}

/// A body, or one part of it, that passed the rough test. A disc needs no visit to the store.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub id: BodyId,
    pub center: Vec2,
    pub radius: f32,
    pub extent: Extent,
    pub is_dynamic: bool,
}

impl Candidate {
    #[inline]
    pub fn of(table: &Table, row: usize) -> Self {
        Self {
            id: table.id[row],
            center: table.position(row),
            radius: table.radius[row],
            extent: if table.is_shaped(row) { Extent::AllParts } else { Extent::Disc },
            is_dynamic: table.kind[row] == crate::bodies::BodyKind::Dynamic,
        }
    }

    /// Which parts it stands for, given its body's place.
    #[inline]
    pub fn parts(&self, table: &Table, row: usize) -> std::ops::Range<usize> {
        match self.extent {
            Extent::Part(part) => part as usize..part as usize + 1,
            _ => 0..table.part_count(row),
        }
    }

    /// Calls `visit` with each part and its number, with `viewpoint` as the origin.
    #[inline]
    pub fn for_parts(&self, store: &Store, viewpoint: Vec2, mut visit: impl FnMut(usize, &Convex)) {
        if self.extent == Extent::Disc {
            return visit(0, &Convex::ball(self.center - viewpoint, self.radius));
        }
        let place = store.place(self.id);
        let table = store.table(place.home);
        let parts = self.parts(table, place.row);
        let pose = table.pose_from(place.row, viewpoint);
        parts.for_each(|part| visit(part, &table.part(place.row, part, pose)));
    }

    /// Whether it touches `other`, which is given with `viewpoint` as the origin.
    #[inline]
    pub fn touches(&self, store: &Store, viewpoint: Vec2, other: &Convex) -> bool {
        let mut touches = false;
        self.for_parts(store, viewpoint, |_, part| touches = touches || touch(part, other));
        touches
    }

    #[inline]
    pub fn touches_disc(&self, store: &Store, center: Vec2, radius: f32) -> bool {
        match self.extent {
            Extent::Disc => within(self.center - center, self.radius + radius),
            _ => self.touches(store, center, &Convex::ball(Vec2::ZERO, radius)),
        }
    }
}

/// Whether `offset` is no longer than `reach`. Squares are taken where they cannot overflow.
#[inline]
pub fn within(offset: Vec2, reach: f32) -> bool {
    offset.as_dvec2().length_squared() <= f64::from(reach) * f64::from(reach)
}

#[inline]
fn touch(a: &Convex, b: &Convex) -> bool {
    within(a.center - b.center, 1.001 * (a.reach + b.reach))
        && match (a.count, b.count) {
            (_, 1) => a.nearest(b.center).distance <= b.radius,
            (1, _) => b.nearest(a.center).distance <= a.radius,
            _ => overlap(a, b).is_some(),
        }
}

/// Where something that travels first meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub distance: f32,
    pub point: Vec2,
    /// The outward normal of the surface that was met.
    pub normal: Vec2,
}

impl Impact {
    fn earlier(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(first), Some(second)) if second.distance < first.distance => other,
            _ => one.or(other),
        }
    }

    /// Of a ray from the origin on a disc.
    #[inline]
    pub fn on_disc(center: Vec2, radius: f32, direction: Vec2) -> Option<Self> {
        let (along, side) = (direction.dot(center), direction.perp_dot(center));
        // Working from the side distance keeps small, far discs precise.
        let half_chord = ((radius - side) * (radius + side)).sqrt();
        if radius == 0.0 || half_chord.is_nan() || along + half_chord < 0.0 {
            return None;
        }
        let distance = along - half_chord;
        Some(if distance <= 0.0 {
            Self { distance: 0.0, point: Vec2::ZERO, normal: (-center).normalize_or(-direction) }
        } else {
            let normal = -direction.rotate(Vec2::new(half_chord, side)) / radius;
            Self { distance, point: direction * distance, normal }
        })
    }

    /// Of a ray from the origin on a point, to within rounding.
    fn on_point(point: Vec2, direction: Vec2) -> Option<Self> {
        let distance = direction.dot(point);
        (direction.perp_dot(point).abs() <= ALIGNED * distance).then_some(Self {
            distance,
            point,
            normal: -direction,
        })
    }

    /// Of a ray from the origin on a part.
    pub fn on_part(part: &Convex, direction: Vec2) -> Option<Self> {
        let nearest = part.nearest(Vec2::ZERO);
        if nearest.distance <= 0.0 {
            return Some(Self { distance: 0.0, point: Vec2::ZERO, normal: nearest.normal });
        }
        Self::of_ball(part, Vec2::ZERO, 0.0, direction)
    }

    /// Of a ball that starts clear of a part: a ray on the part's grown faces and corners.
    fn of_ball(part: &Convex, center: Vec2, radius: f32, direction: Vec2) -> Option<Self> {
        let grown = part.radius + radius;
        let on_face = |index: usize| {
            let normal = part.normals.lane(index);
            let [from, to] = part.edge(index).map(|corner| corner - center + normal * grown);
            let (closing, height) = (-direction.dot(normal), -from.dot(normal));
            // Faces that share a corner agree on which side of the ray it is, so none slips between.
            let crosses = direction.perp_dot(from) >= 0.0 && direction.perp_dot(to) <= 0.0;
            let distance = height / closing;
            (part.count > 1 && crosses && closing > 0.0 && height >= 0.0).then(|| {
                let ends = [from, to].map(|end| direction.dot(end));
                // `max` picks either zero, by processor, and hits are sorted by their bits.
                let distance = distance.max(ends[0].min(ends[1])).min(ends[0].max(ends[1])).max(0.0) + 0.0;
                Self { distance, point: direction * distance, normal }
            })
        };
        // A bare segment has no face or cap for what runs along its line.
        let is_end_on =
            grown == 0.0 && part.count == 2 && direction.dot(part.normals.lane(0)).abs() <= ALIGNED;
        let on_corners = part.corners().map(|corner| match is_end_on {
            true => Self::on_point(corner - center, direction),
            false => Self::on_disc(corner - center, grown, direction),
        });
        let first = (0..part.count).map(on_face).chain(on_corners).fold(None, Self::earlier)?;
        Some(Self { point: center + first.point - first.normal * radius, ..first })
    }

    /// Of `mover` on `part`. Convex shapes first meet at a corner of one or of the other.
    pub fn between(mover: &Convex, part: &Convex, direction: Vec2) -> Option<Self> {
        let reach = 1.001 * (mover.reach + part.reach);
        if direction.perp_dot(part.center - mover.center).abs() > reach {
            return None;
        }
        if within(part.center - mover.center, reach)
            && let Some((point, normal)) = overlap(part, mover)
        {
            return Some(Self { distance: 0.0, point, normal });
        }
        let forwards = mover.corners().map(|corner| Self::of_ball(part, corner, mover.radius, direction));
        let backwards = part.corners().map(|corner| {
            let Self { distance, normal, .. } = Self::of_ball(mover, corner, part.radius, -direction)?;
            Some(Self { distance, point: corner - normal * part.radius, normal: -normal })
        });
        forwards.chain(backwards).fold(None, Self::earlier)
    }
}
