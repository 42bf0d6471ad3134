//! Fills a batch of manifolds with the geometry and the materials of its contacts.

use bytemuck::cast;
use educe::Educe;
use wide::u32x8;

use super::cohesion::Cohesion;
use super::context::Context;
use super::manifold_batch::{Batch, Point};
use super::recall::{OBSTACLE, name_of};
use super::sides::{Axis, Both, Inertias, Sides};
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
    /// The surface of every contact between bodies, or of every one with obstacles, if they all have the same.
    pub fn shared_surface(
        against_obstacles: bool,
        Context { bodies, obstacles, .. }: &Context,
    ) -> Option<Record> {
        let others = if against_obstacles { obstacles } else { bodies };
        let materials = bodies.material.uniform().zip(others.material.uniform());
        materials.filter(|_| !bodies.has_surfaces() && !others.has_surfaces()).map(|(a, b)| surface(a, b))
    }

    /// Fills in what stays true of a batch for as long as its manifolds are kept. Its window starts at row `start`.
    #[inline(always)]
    pub fn fill(&self, batch: &mut Batch, start: usize, shared_surface: Option<Record>) {
        let Touches { normal, arms, offset, gaps, thickness, feature } =
            Touches::<Lanes>::of(|lane| &self.contacts[lane].touch);
        let [mut a, mut b] = [Rows::default(); 2];
        for (lane, contact) in self.contacts.iter().enumerate() {
            (a[lane], b[lane]) = (contact.rows[0], contact.rows[usize::from(!self.against_obstacles)]);
            batch.partners[lane] =
                if self.against_obstacles { OBSTACLE | contact.ids[1].0.slot } else { b[lane] };
            batch.names[lane] = name_of(contact);
        }
        let local = |rows: Rows| Lookup::new((u32x8::from(rows) - u32x8::splat(start as u32)).to_array());
        (batch.sides.a, batch.sides.b) = (local(a), local(b));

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
        (batch.normal, batch.thickness, batch.feature) = (normal, thickness, feature);
        batch.tangent_levers = [middle.dot(normal), (middle - offset).dot(normal)];
        batch.is_single = feature.simd_lt(Lanes::ZERO).all();

        let surfaces = shared_surface.map_or_else(|| self.surfaces(), |surface| [surface; WIDTH]);
        let Records {
            linear: Vec2s { x: friction, y: restitution },
            angular: surface_speed,
            inverse: rolling,
        } = <Records>::from_array(surfaces);
        (batch.friction, batch.restitution, batch.surface_speed) = (friction, restitution, surface_speed);
        batch.rolling_arm = rolling * batch.tangent_levers[0].abs().lesser(batch.tangent_levers[1].abs());
        batch.resists_rolling = batch.rolling_arm.simd_gt(Lanes::ZERO).any();
    }

    /// The [surface] of each contact, or what a hook has made of that.
    fn surfaces(&self) -> [Record; WIDTH] {
        self.contacts.map(|contact| {
            match contact.amendment.checked_sub(1).and_then(|index| self.amendments.get(index as usize)) {
                Some(it) => cast([it.friction, it.restitution, it.surface_speed, it.rolling_resistance]),
                None => self.mix(contact, surface),
            }
        })
    }

    /// That of a batch that has just been filled, if it has any. Friction then acts across the film,
    /// so its levers reach to the middle of the gap.
    pub fn cohesion(&self, batch: &mut Batch) -> Option<Cohesion<2>> {
        let force = lanes_of(|lane| self.mix(self.contacts[lane], Material::cohesion_with));
        force.simd_gt(Lanes::ZERO).any().then(|| {
            let range =
                lanes_of(|lane| self.mix(self.contacts[lane], Material::reach_with)) * batch.thickness;
            let gap = batch.points[0].found_gap.lesser(batch.points[1].found_gap);
            let half = (force.simd_gt(Lanes::ZERO) & gap.within(Lanes::ZERO, range)) * 0.5;
            batch.tangent_levers = [batch.tangent_levers[0] + half, batch.tangent_levers[1] - half];
            Cohesion::new(force, range)
        })
    }

    /// What `combine` makes of a contact's two materials.
    #[inline(always)]
    fn mix<T>(&self, contact: &PartContact, combine: impl Fn(&Material, &Material) -> T) -> T {
        let Context { bodies, obstacles, .. } = self.context;
        let [a, b] = contact.sides(bodies, if self.against_obstacles { obstacles } else { bodies });
        combine(a.material(), b.material())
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

/// The friction, the restitution, the surface speed and the rolling resistance between two materials.
#[inline(always)]
fn surface(a: &Material, b: &Material) -> Record {
    cast([a.friction_with(b), a.restitution_with(b), a.surface_speed_with(b), a.rolling_resistance_with(b)])
}

/// What some manifolds start a slice from.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Gaps {
    /// From the end of the last slice. Otherwise they are as they were found, and then moved.
    pub are_resumed: bool,
    /// Whether the batches still have their inertias and masses.
    pub are_weighed: bool,
    /// How far their window has moved since they were found. Empty if they are new.
    pub shifts: Vec<Record>,
}

impl Batch {
    /// Readies it for a slice. Its window starts at row `start`.
    #[inline(always)]
    pub fn restart(&mut self, start: usize, gaps: &Gaps, against_obstacles: bool, context: &Context) {
        let (Sides { a, b, .. }, inertias) = (&self.sides, &context.bodies.inverse_inertia[start..]);
        if !gaps.are_weighed {
            let of_b = if against_obstacles { Lanes::ZERO } else { pick(inertias, b) };
            self.sides.inertias = Inertias { a: pick(inertias, a), b: of_b };
        }
        let has_moved = !gaps.are_resumed && !gaps.shifts.is_empty();
        let moved = if has_moved {
            self.sides.gather(&gaps.shifts, against_obstacles.then(Records::default))
        } else {
            Both::default()
        };
        // One with no load is not remembered, and must start the same if its batch is kept.
        let is_loaded = (self.points[0].impulse + self.points[1].impulse).simd_gt(Lanes::ZERO);
        let scaled = |impulse: Lanes| is_loaded & (impulse * context.time_scale);
        for point in &mut self.points {
            let axis = Axis { direction: self.normal, lever_a: point.lever_a, lever_b: point.lever_b };
            let gap = point.found_gap + moved.along(axis);
            (point.gap, point.impulse) =
                (if gaps.are_resumed { point.true_gap() } else { gap }, scaled(point.impulse));
        }
        self.tangent_impulse = scaled(self.tangent_impulse);
        self.rolling_impulse = self.rolling_arm.simd_gt(Lanes::ZERO) & scaled(self.rolling_impulse);
        (self.bounce_speed, self.slide) =
            (Lanes::ZERO, if gaps.are_resumed { self.slide } else { Lanes::ZERO });
        if !context.slice.resumes {
            (self.total_impulse, self.total_tangent) = (Lanes::ZERO, Lanes::ZERO);
        }
    }
}
