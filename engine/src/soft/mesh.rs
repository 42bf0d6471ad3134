//! Where the points of each kind of soft body lie, and which are linked.

use std::f32::consts::TAU;

use glam::Vec2;

use super::description::SoftForm;
use super::{SoftBody, solid};
use crate::error::{Error, check};
use crate::math::rotation;

/// Points and links. The skin comes first in both: link `i` of it joins point `i` to the next.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub points: Vec<Vec2>,
    pub links: Vec<[u32; 2]>,
    /// How many of the links are skin.
    pub skin: usize,
    /// The usual length of a link.
    pub spacing: f32,
}

impl Mesh {
    pub fn of(form: &SoftForm) -> Result<Self, Error> {
        match *form {
            SoftForm::Rope { from, to, segments } => Self::rope(from, to, segments),
            SoftForm::Cloth { corner, columns, rows, spacing } => {
                Self::cloth(corner, [columns, rows], spacing)
            }
            SoftForm::Solid { ref outline, spacing } => solid::fill(outline, spacing),
            SoftForm::Blob { center, radius, points } => Self::blob(center, radius, points),
        }
    }

    /// Points with the first `skin` of them each linked to the next, or the last to the first.
    pub fn skinned(points: Vec<Vec2>, skin: usize, closed: bool, spacing: f32) -> Self {
        let next = |point: u32| if closed { (point + 1) % skin as u32 } else { point + 1 };
        Self { points, links: (0..skin as u32).map(|point| [point, next(point)]).collect(), skin, spacing }
    }

    fn rope(from: Vec2, to: Vec2, segments: usize) -> Result<Self, Error> {
        check::vector("rope start", from)?;
        check::vector("rope end", to)?;
        check::size("rope length", from.distance(to))?;
        check::that(segments >= 1, "rope segments", segments as f32, "at least 1")?;
        check_count(segments.saturating_add(1))?;
        let points = (0..=segments).map(|point| from.lerp(to, point as f32 / segments as f32)).collect();
        Ok(Self::skinned(points, segments, false, from.distance(to) / segments as f32))
    }

    fn blob(center: Vec2, radius: f32, count: usize) -> Result<Self, Error> {
        check::vector("blob centre", center)?;
        check::size("blob radius", radius)?;
        check::that(count >= 3, "blob points", count as f32, "at least 3")?;
        check_count(count)?;
        let spoke = |point: usize| rotation(TAU * point as f32 / count as f32) * radius;
        let points = (0..count).map(|point| center + spoke(point)).collect();
        Ok(Self::skinned(points, count, true, spoke(0).distance(spoke(1))))
    }

    fn cloth(corner: Vec2, [columns, rows]: [usize; 2], spacing: f32) -> Result<Self, Error> {
        check::vector("cloth corner", corner)?;
        check::size("spacing", spacing)?;
        check::that(columns >= 2, "cloth columns", columns as f32, "at least 2")?;
        check::that(rows >= 2, "cloth rows", rows as f32, "at least 2")?;
        check_count(columns.saturating_mul(rows))?;
        let (right, top) = (columns - 1, rows - 1);
        let hem = ((0..right).map(|x| (x, 0)).chain((0..top).map(|y| (right, y))))
            .chain((1..=right).rev().map(|x| (x, top)).chain((1..=top).rev().map(|y| (0, y))));
        let cells: Vec<_> = hem.chain((1..top).flat_map(|y| (1..right).map(move |x| (x, y)))).collect();
        let mut numbers = vec![0; cells.len()];
        cells.iter().zip(0..).for_each(|(&(x, y), number)| numbers[y * columns + x] = number);

        let points = cells.iter().map(|&(x, y)| corner + Vec2::new(x as f32, y as f32) * spacing).collect();
        let mut mesh = Self::skinned(points, 2 * (right + top), true, spacing);
        let weft = (1..top).flat_map(|y| (0..right).map(move |x| (y * columns + x, 1)));
        let warp = (0..top).flat_map(|y| (1..right).map(move |x| (y * columns + x, columns)));
        mesh.links.extend(weft.chain(warp).map(|(cell, step)| [numbers[cell], numbers[cell + step]]));
        Ok(mesh)
    }

    /// What the skin encloses: nothing, if it is open.
    pub fn area(&self) -> f32 {
        let closed = self.links[self.skin - 1][1] == 0;
        if closed { enclosed(self.points[..self.skin].iter().copied()) } else { 0.0 }
    }

    pub fn length(&self, link: [u32; 2]) -> f32 {
        self.points[link[0] as usize].distance(self.points[link[1] as usize])
    }

    pub fn nearest(&self, position: Vec2) -> usize {
        let distance = |point: &usize| self.points[*point].distance_squared(position);
        (0..self.points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }
}

pub fn check_count(points: usize) -> Result<(), Error> {
    check::count("points in a soft body", points, SoftBody::MAX_POINTS)
}

/// The area inside a ring of points: positive if it runs from x towards y.
#[inline]
pub fn enclosed(mut ring: impl Iterator<Item = Vec2>) -> f32 {
    let first = ring.next().unwrap_or_default();
    let fan = ring.map(|point| point - first);
    0.5 * fan.fold((0.0, Vec2::ZERO), |(sum, last), spoke| (sum + last.perp_dot(spoke), spoke)).0
}
