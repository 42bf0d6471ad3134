//! Filling a region with bodies that do not overlap.

use std::f32::consts::TAU;

use glam::Vec2;

use super::mixer::Mixer;
use super::region::bounds_of;
use super::{Effort, Region, check_template, copy_of};
use crate::bodies::Body;
use crate::error::{Error, check};
use crate::math::{Aabb, Random, Tree, Wrap, rotation};
use crate::shape::{Convex, turned_parts};

/// Overlaps below this share of a body's size are rounding, so bodies may be laid flush.
const FLUSH: f32 = 1e-3;

/// How the places of a [`Fill`] are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Rows and columns.
    Square,
    /// Every other row is shifted by half a place, and balls nest between those of the last row.
    Hexagonal,
}

/// Copies of a body on a lattice, for [`World::fill`](crate::World::fill).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Fill {
    pub(crate) region: Region,
    /// Each with its share.
    pub(crate) templates: Vec<(Body, f32)>,
    pub(crate) lattice: Lattice,
    pub(crate) gap: f32,
    pub(crate) jitter: f32,
    pub(crate) radii: Option<[f32; 2]>,
    pub(crate) limit: Option<usize>,
    pub(crate) seed: u64,
}

impl Fill {
    /// The most places of the lattice in the box around the region.
    pub const MAX_PLACES: usize = 1 << 26;

    /// The most templates in one fill.
    pub const MAX_TEMPLATES: usize = 256;

    /// As many copies of `template` as fit. Its position is ignored.
    ///
    /// Solid balls are packed hexagonally, and fluid and other shapes in rows and columns.
    pub fn new(region: Region, template: Body) -> Self {
        Self::mixed(region, [(template, 1.0)])
    }

    /// As many copies of several templates as fit, mixed at random. Their numbers are in the given shares, to within a few
    /// bodies. Each place of the lattice has room for the largest.
    pub fn mixed(region: Region, templates: impl IntoIterator<Item = (Body, f32)>) -> Self {
        let templates: Vec<_> = templates.into_iter().take(Self::MAX_TEMPLATES + 1).collect();
        let nests = templates.iter().all(|(it, _)| it.shape.as_ball().is_some() && it.fluid.is_none());
        let lattice = if nests { Lattice::Hexagonal } else { Lattice::Square };
        Self { region, templates, lattice, gap: 0.0, jitter: 0.0, radii: None, limit: None, seed: 0 }
    }

    /// Another arrangement.
    pub fn lattice(self, lattice: Lattice) -> Self {
        Self { lattice, ..self }
    }

    /// The room between neighbours. Points have no size, so they need one.
    pub fn gap(self, gap: f32) -> Self {
        Self { gap, ..self }
    }

    /// Moves each body at random, by up to this share of the room that it has, from 0 to 1.
    pub fn jitter(self, jitter: f32) -> Self {
        Self { jitter, ..self }
    }

    /// Gives each ball a random radius in this range.
    pub fn radii(self, smallest: f32, largest: f32) -> Self {
        Self { radii: Some([smallest, largest]), ..self }
    }

    /// Stops at this many bodies. Rows are filled from the end that gravity points to.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Chooses the random numbers. The same seed gives the same bodies.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The box that holds any of its bodies.
    fn room(&self) -> Aabb {
        let parts = self.templates.iter().flat_map(|(it, _)| turned_parts(&it.shape, it.angle));
        self.radii.map_or_else(
            || bounds_of(&parts.collect::<Vec<_>>()),
            |[_, largest]| Aabb::around(Vec2::ZERO, largest),
        )
    }

    /// The places to try. Counting them costs nothing, however many there are.
    pub(crate) fn places(&self, wrap: Wrap, effort: &Effort) -> Result<Places, Error> {
        let parts: usize = self.templates.iter().map(|(it, _)| it.shape.part_count()).sum();
        effort.spend(8 * Effort::PART * (parts + self.region.shape.part_count()));
        effort.check()?;
        self.region.validate()?;
        check::count("templates in a fill", self.templates.len(), Self::MAX_TEMPLATES)?;
        for (template, share) in &self.templates {
            check_template(template, self.radii)?;
            check::non_negative("share", *share)?;
        }
        check::positive("the sum of the shares", self.templates.iter().map(|it| it.1).sum())?;
        check::non_negative("gap", self.gap)?;
        check::that((0.0..=1.0).contains(&self.jitter), "jitter", self.jitter, "from 0 to 1")?;
        let body = self.room();
        let mut pitch = body.max - body.min + self.gap;
        check::size("a body's size with its gap", pitch.min_element())?;
        let is_shifted = self.lattice == Lattice::Hexagonal;
        if is_shifted && self.templates.iter().all(|(it, _)| it.shape.geometry().is_none()) {
            pitch.y *= 0.75f32.sqrt();
        }
        // In a region that is wider than a wrapping world, the lattice would come round and meet itself.
        let wrap = Wrap { origin: wrap.origin - self.region.position(), ..wrap };
        let region = wrap.one_lap_of(bounds_of(&self.region.parts().collect::<Vec<_>>()));
        let (first, last) = (region.min - body.min + 0.5 * self.gap, region.max - body.max - 0.5 * self.gap);
        let spans = (last - first) / pitch;
        let counts = (spans + FLUSH + 1.0).floor().max(Vec2::ZERO);
        let [columns, rows] = counts.to_array().map(|count| count as usize);
        check::count("places to fill", columns.saturating_mul(rows), Self::MAX_PLACES)?;
        let shift = if is_shifted { 0.5 } else { 0.0 };
        let lap = Wrap { origin: region.min, ..wrap }.area(0.0);
        Ok(Places { first, last, pitch, shift, columns, rows, lap })
    }
}

/// A lattice, about the region's position.
pub(crate) struct Places {
    first: Vec2,
    last: Vec2,
    pitch: Vec2,
    shift: f32,
    columns: usize,
    rows: usize,
    /// One period from the low end, on the axes that wrap. A shifted row can reach past it.
    lap: Aabb,
}

impl Places {
    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// Row by row, from the high end on the axes that are `reversed`.
    fn iter(&self, reversed: glam::BVec2) -> impl Iterator<Item = Vec2> {
        let start = Vec2::select(reversed, self.last, self.first);
        let pitch = Vec2::select(reversed, -self.pitch, self.pitch);
        (0..self.len()).map(move |place| {
            let (row, column) = (place / self.columns, place % self.columns);
            start + pitch * Vec2::new(column as f32 + self.shift * (row % 2) as f32, row as f32)
        })
    }
}

/// A region, ready to be asked about very many discs.
struct Interior<'a> {
    parts: Vec<Convex>,
    tree: Tree,
    effort: &'a Effort,
}

impl<'a> Interior<'a> {
    fn new(region: &Region, effort: &'a Effort) -> Self {
        let (parts, mut tree): (Vec<Convex>, _) = (region.parts().collect(), Tree::default());
        tree.rebuild(parts.iter().map(Convex::bounds));
        Self { parts, tree, effort }
    }

    fn one_part_holds(&self, center: Vec2, radius: f32, slack: f32) -> bool {
        let (area, mut boxes, mut parts) = (Aabb::around(center, slack), 0, 0);
        let meets = |bounds: &Aabb| {
            boxes += 1;
            u32::from(bounds.overlaps(&area))
        };
        let holds = self.tree.search(meets).any(|(part, _)| {
            parts += 1;
            self.parts[part].nearest(center).distance + radius <= slack
        });
        self.effort.spend(boxes + Effort::PART * parts);
        holds
    }

    /// A disc across the seam of two parts is judged by points on its rim.
    fn holds(&self, center: Vec2, radius: f32, slack: f32) -> bool {
        let rim = (0..32).map(|point| center + radius * rotation(TAU / 32.0 * point as f32));
        self.one_part_holds(center, radius, slack)
            || self.parts.len() > 1
                && std::iter::once(center).chain(rim).all(|point| self.one_part_holds(point, 0.0, slack))
    }
}

/// One body of a fill.
pub(crate) struct Planned {
    pub template: usize,
    pub position: Vec2,
    /// If it is a ball.
    pub radius: Option<f32>,
}

impl Fill {
    /// `is_clear` tells whether a part of a template fits at a position.
    pub(crate) fn plan(
        &self,
        gravity: Vec2,
        wrap: Wrap,
        most: usize,
        effort: &Effort,
        is_clear: impl Fn(&Body, &Convex, Vec2) -> bool,
    ) -> Result<Vec<Planned>, Error> {
        let (places, interior, origin) =
            (self.places(wrap, effort)?, Interior::new(&self.region, effort), self.region.position());
        let (mut random, mut mixer) =
            (Random { state: self.seed }, Mixer::new(self.templates.iter().map(|it| it.1)));
        let mut parts: Vec<Vec<Convex>> =
            self.templates.iter().map(|(it, _)| turned_parts(&it.shape, it.angle).collect()).collect();
        let (slack, room) = (FLUSH * places.pitch.min_element(), self.room());
        let (lap, largest) = (places.lap.grown(slack), room.max.min(-room.min).min_element());
        let plan = |place: Vec2| {
            let index = mixer.draw(&mut random);
            let (template, parts) = (&self.templates[index].0, &mut parts[index]);
            let radius = copy_of(template, self.radii, &mut random).shape.as_ball();
            let mut leeway = 0.5 * self.gap;
            if let Some(radius) = radius {
                parts[0] = Convex::ball(Vec2::ZERO, radius);
                leeway += largest - radius;
            }
            let place = match self.jitter * leeway {
                0.0 => place,
                leeway => place + leeway * random.fraction().sqrt() * rotation(TAU * random.fraction()),
            };
            let fits = |part: &Convex| {
                !effort.is_spent()
                    && lap.contains(&part.bounds().moved(place))
                    && part.corners().all(|corner| interior.holds(place + corner, part.radius, slack))
                    && is_clear(template, &shrunk(part), origin + place)
            };
            parts.iter().all(fits).then(|| {
                mixer.count(index);
                Planned { template: index, position: wrap.point_inside(origin + place), radius }
            })
        };
        let planned =
            places.iter(gravity.cmpgt(Vec2::ZERO)).take_while(|_| !effort.is_spent()).filter_map(plan);
        let planned = planned.take(self.limit.unwrap_or(usize::MAX).min(most)).collect();
        effort.check().map(|()| planned)
    }
}

/// A part, less [`FLUSH`] of its size.
fn shrunk(part: &Convex) -> Convex {
    let mut part = *part;
    let center = crate::math::Vec2s::splat(part.center);
    part.points = center + (part.points - center) * (1.0 - FLUSH);
    part.radius *= 1.0 - FLUSH;
    part
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Shape;

    #[test]
    fn a_fill_gives_up_once_its_effort_is_spent() {
        let thin_vanes = Region::new(Shape::agitator(64, 4000.0, 0.001), Vec2::ZERO, 0.0);
        let fills = [thin_vanes, Region::circle(Vec2::ZERO, 5.0)].map(|region| {
            let fill = Fill::new(region, Body::dynamic(Shape::ball(0.6)));
            fill.plan(Vec2::ZERO, Wrap::default(), usize::MAX, &Effort::up_to(100_000), |_, _, _| true)
        });
        assert!(matches!(&fills, [Err(Error::Unsupported(_)), Ok(bodies)] if bodies.len() > 40));
    }
}
