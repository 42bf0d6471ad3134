//! Fills a batch of manifolds with the geometry and the materials of its contacts.

use super::cohesion::Cohesion;
use super::context::Context;
use super::manifold_batch::{Batch, Point};
use super::sides::{Axis, Inertias, Sides};
use crate::bodies::Table;
use crate::math::{LaneOps, Lanes, Lookup, Record, Records, Rows, Vec2s, WIDTH, lanes_of, pick};
use crate::narrow::{Amendment, PartContact, Touches};
use crate::surface::Material;

/// Turns eight contacts into lanes.
pub struct Packer<'a> {
    pub contacts: [&'a PartContact; WIDTH],
    pub against_obstacles: bool,
    pub amendments: &'a [Amendment],
    pub context: &'a Context<'a>,
}

impl Packer<'_> {
    /// Fills in what stays true of a batch for as long as its manifolds are kept.
    #[inline(always)]
    pub fn fill(&self, batch: &mut Batch, start: usize) {
        let Touches { normal, arms, offset, gaps, thickness, feature } =
            Touches::<Lanes>::of(|lane| &self.contacts[lane].touch);
        let rows = |side: usize| -> Rows { std::array::from_fn(|lane| self.contacts[lane].rows[side]) };
        let (rows_a, rows_b) = (rows(0), rows(usize::from(!self.against_obstacles)));
        let [a, b] = [rows_a, rows_b].map(|rows| Lookup::new(rows.map(|row| row - start as u32)));
        batch.sides = Sides { a, b, ..batch.sides };

        let mut middle = Vec2s::default();
        for ((point, arm), found_gap) in batch.points.iter_mut().zip(arms).zip(gaps) {
            middle += arm * 0.5;
            *point = Point {
                lever_a: arm.cross(normal),
                lever_b: (arm - offset).cross(normal),
                found_gap,
                ..*point
            };
        }
        (batch.normal, batch.thickness) = (normal, thickness);
        batch.tangent_levers = [middle.dot(normal), (middle - offset).dot(normal)];
        batch.is_single = feature.simd_lt(Lanes::ZERO).all();

        let rolling_radius = batch.tangent_levers[0].abs().lesser(batch.tangent_levers[1].abs());
        batch.rolling_arm = self
            .amend(self.mix(Material::rolling_resistance_with), |it| it.rolling_resistance)
            * rolling_radius;
        batch.resists_rolling = batch.rolling_arm.simd_gt(Lanes::ZERO).any();
        batch.friction = self.amend(self.mix(Material::friction_with), |it| it.friction);
        batch.surface_speed = self.amend(self.mix(Material::surface_speed_with), |it| it.surface_speed);
        batch.restitution = self.amend(self.mix(Material::restitution_with), |it| it.restitution);
    }

    /// That of a batch that has just been filled, if it has any. Friction then acts across the film,
    /// so its levers reach to the middle of the gap.
    pub fn cohesion(&self, batch: &mut Batch) -> Option<Cohesion<2>> {
        let force = self.mix(Material::cohesion_with);
        force.simd_gt(Lanes::ZERO).any().then(|| {
            let range = self.mix(Material::reach_with) * batch.thickness;
            let gap = batch.points[0].found_gap.lesser(batch.points[1].found_gap);
            let half = (force.simd_gt(Lanes::ZERO) & gap.within(Lanes::ZERO, range)) * 0.5;
            batch.tangent_levers = [batch.tangent_levers[0] + half, batch.tangent_levers[1] - half];
            Cohesion::new(force, range)
        })
    }

    #[inline(always)]
    fn mix(&self, combine: impl Fn(&Material, &Material) -> f32) -> Lanes {
        let Context { bodies, obstacles, .. } = self.context;
        let others = if self.against_obstacles { obstacles } else { bodies };
        if bodies.has_surfaces() || others.has_surfaces() {
            return self.mix_pieces(others, &combine);
        }
        if let (Some(a), Some(b)) = (bodies.material.uniform(), others.material.uniform()) {
            return Lanes::splat(combine(a, b));
        }
        lanes_of(|lane| {
            let [a, b] = self.contacts[lane].rows;
            combine(&bodies.material[a as usize], &others.material[b as usize])
        })
    }

    #[inline(never)]
    fn mix_pieces(&self, others: &Table, combine: &dyn Fn(&Material, &Material) -> f32) -> Lanes {
        lanes_of(|lane| {
            let [a, b] = self.contacts[lane].sides(self.context.bodies, others);
            combine(a.material(), b.material())
        })
    }

    /// Replaces the values that a hook has changed.
    #[inline(always)]
    fn amend(&self, values: Lanes, field: fn(&Amendment) -> f32) -> Lanes {
        if self.amendments.is_empty() {
            return values;
        }
        let amendment =
            |lane: usize| self.amendments.get(self.contacts[lane].amendment.checked_sub(1)? as usize);
        lanes_of(|lane| amendment(lane).map_or(values.as_array()[lane], field))
    }

    pub fn obstacle_velocities(&self) -> Records {
        let (Context { bodies, obstacles, .. }, rows) =
            (self.context, |lane: usize| self.contacts[lane].rows.map(|row| row as usize));
        let center = |lane| bodies.position(rows(lane)[0]) + self.contacts[lane].image(self.context.wrap);
        Records {
            linear: Vec2s::of(|lane| obstacles.velocity_at(rows(lane)[1], center(lane))),
            angular: lanes_of(|lane| obstacles.spin[rows(lane)[1]]),
            inverse: Lanes::ZERO,
        }
    }
}

impl Batch {
    /// Readies it for a slice. Its window starts at row `start`, and has moved by `shifts`, if any,
    /// since the manifolds were found.
    #[inline(always)]
    pub fn restart(&mut self, start: usize, shifts: &[Record], against_obstacles: bool, context: &Context) {
        let (Sides { a, b, .. }, inertias) = (self.sides, &context.bodies.inverse_inertia[start..]);
        self.sides.inertias = Inertias {
            a: pick(inertias, &a),
            b: if against_obstacles { Lanes::ZERO } else { pick(inertias, &b) },
        };
        let moved = (!shifts.is_empty()).then(|| self.sides.gather(shifts, None));
        // One with no load is not remembered, and must start the same if its batch is kept.
        let is_loaded = (self.points[0].impulse + self.points[1].impulse).simd_gt(Lanes::ZERO);
        let scaled = |impulse: Lanes| is_loaded & (impulse * context.time_scale);
        for point in &mut self.points {
            let axis = Axis { direction: self.normal, lever_a: point.lever_a, lever_b: point.lever_b };
            let gap = moved.map_or(point.found_gap, |moved| point.found_gap + moved.along(axis));
            (point.gap, point.impulse) = (gap, scaled(point.impulse));
        }
        self.tangent_impulse = scaled(self.tangent_impulse);
        self.rolling_impulse = self.rolling_arm.simd_gt(Lanes::ZERO) & scaled(self.rolling_impulse);
        self.bounce_threshold =
            context.bounce_threshold(start, &a).greater(context.bounce_threshold(start, &b));
        self.bounce_speed = Lanes::ZERO;
        if !context.slice.resumes {
            (self.total_impulse, self.total_tangent) = (Lanes::ZERO, Lanes::ZERO);
        }
    }
}
