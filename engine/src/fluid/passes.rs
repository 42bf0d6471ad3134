//! One substep of the fluid: place the particles, weigh them, and push them apart.
//!
//! Pressures here are over the stiffness, so they are small numbers in any unit.

use glam::Vec2;
use rayon::prelude::*;

use super::kernel::{Link, OWN_WEIGHT, rest_weight};
use super::neighbours::Patch;
use super::pace::Pace;
use super::squeeze::{Squeeze, creep};
use super::tuning::{CALMING, CORE, CORE_STIFFNESS, JITTER, PATCH, SUPPORT, VISCOUS_COURANT};
use super::{grain, is_particle};
use crate::bodies::{BodyId, Table};
use crate::buffer;
use crate::math::{LaneOps, Lanes, Record, Records, Rows, Vec2s, WIDTH, Wrap};

/// What stays the same for eight rows throughout a slice. It is zero for those that are not fluid.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    position: Vec2s,
    spacing: Lanes,
    /// Stiffness over density: the square of the speed of sound.
    response: Lanes,
    /// Dynamic viscosity over stiffness, which is a time.
    viscosity: Lanes,
}

/// What neighbours read of each other, packed for gathering. Each has a record for every row.
#[derive(Clone, Debug, Default)]
pub(super) struct Passes {
    blocks: Vec<Block>,
    /// Position and spacing.
    places: Vec<Record>,
    /// Position, spacing, and pressure over density².
    pressures: Vec<Record>,
    /// Velocity, viscosity and the core's stiffness. The last two fade in a crowd, to stay stable.
    flows: Vec<Record>,
    /// Surface tension over stiffness, density and viscosity. Empty if no fluid has tension.
    surfaces: Vec<Record>,
}

/// What a substep is told.
#[derive(Clone, Copy)]
pub(super) struct Substep<'a> {
    pub patches: &'a [Patch],
    pub wrap: Wrap,
    pub dt: f32,
    pub beat: f32,
}

impl Passes {
    /// Reads the first `awake` bodies, for a slice whose substeps last `substep`.
    pub fn load(&mut self, bodies: &Table, awake: usize, pace: Pace, substep: f32) {
        let (rows, stiffness) = (awake.next_multiple_of(WIDTH), pace.stiffness);
        buffer::fit(&mut self.blocks, rows / WIDTH);
        [&mut self.places, &mut self.pressures, &mut self.flows]
            .into_iter()
            .for_each(|it| buffer::fit(it, rows));
        let fluid =
            |row: usize| (row < awake && is_particle(bodies, row)).then(|| bodies.fluid[row]).flatten();
        self.blocks.par_iter_mut().enumerate().with_min_len(PATCH).for_each(|(index, block)| {
            let start = index * WIDTH;
            let lanes = |value: &dyn Fn(usize, crate::Fluid) -> f32| {
                crate::math::lanes_of(|lane| {
                    fluid(start + lane).map_or(0.0, |fluid| value(start + lane, fluid))
                })
            };
            let spacing = lanes(&|row, _| 2.0 * bodies.radius[row]);
            let rate = lanes(&|row, _| (stiffness * f64::from(bodies.inverse_mass[row])) as f32).sqrt();
            let (area, response) = (spacing * spacing, spacing * rate * (spacing * rate));
            let own = lanes(&|_, fluid| fluid.viscosity).lesser(area * (VISCOUS_COURANT / substep));
            let jitter = Vec2s::of(|lane| bodies.id.get(start + lane).map_or(Vec2::ZERO, |&id| jitter(id)));
            *block = Block {
                position: bodies.positions(start) + jitter * spacing,
                spacing,
                response,
                viscosity: (own + area * rate * CALMING) * response.inverse_or_zero(),
            };
        });
        self.surfaces.clear();
        if bodies.fluid.values().iter().flatten().any(|fluid| fluid.surface_tension > 0.0) {
            self.surfaces.extend((0..rows).map(|row| {
                fluid(row).map_or_else(Record::default, |fluid| {
                    // Past the most substeps, tension gives way with the stiffness.
                    let limit = 2.0 * f64::from(bodies.radius[row]) / super::tuning::STIFFNESS_OVER_TENSION;
                    let tension = (f64::from(fluid.surface_tension) / stiffness).min(limit) as f32;
                    Record::new(Vec2::new(fluid.density, fluid.viscosity), tension)
                })
            }));
        }
    }

    /// Moves the particles by their `shifts` since the start of the slice.
    pub fn place(&mut self, shifts: &[Record]) {
        let blocks = (self.places.as_chunks_mut().0, shifts.as_chunks().0, &self.blocks).into_par_iter();
        blocks.with_min_len(4 * PATCH).for_each(|(places, shifts, block)| {
            let linear = block.position + Records::from_array(*shifts).linear;
            *places = Records { linear, angular: block.spacing, inverse: Lanes::ZERO }.to_array();
        });
    }

    /// Finds each particle's density, and from that its pressure.
    pub fn weigh(&mut self, velocities: &[Record], squeeze: &mut Squeeze, substep: Substep) {
        let (places, per_rest, beats) = (&self.places, 1.0 / rest_weight(), substep.dt / substep.beat);
        let [pressures, flows] = [&mut self.pressures, &mut self.flows].map(|it| it.par_chunks_mut(PATCH));
        let [compressions, slacks] =
            [&mut squeeze.compression, &mut squeeze.slack].map(|it| it.par_chunks_mut(PATCH));
        let patches = (substep.patches, pressures, flows, compressions, slacks).into_par_iter().enumerate();
        patches.with_min_len(grain(places.len())).for_each(
            |(index, (patch, pressures, flows, compressions, slacks))| {
                for (at, slots) in patch.blocks().enumerate() {
                    let block = index * (PATCH / WIDTH) + at;
                    let own = records(places, block);
                    let weight = slots.iter().fold(Lanes::splat(OWN_WEIGHT), |sum, rows| {
                        sum + link(&own, &Records::gather(places, rows), substep.wrap).weight()
                    });
                    let compression = (weight * per_rest - 1.0).greater(Lanes::ZERO);
                    let slack = creep(Lanes::from_array(slacks.as_chunks().0[at]), compression, beats);
                    let thinning = Lanes::ONE / (compression + 1.0);
                    let pressure = (compression - slack) * thinning * thinning * per_rest;
                    let flow = Records {
                        linear: records(velocities, block).linear,
                        angular: self.blocks[block].viscosity * thinning,
                        inverse: thinning * thinning * CORE_STIFFNESS,
                    };
                    compressions.as_chunks_mut().0[at] = compression.to_array();
                    slacks.as_chunks_mut().0[at] = slack.to_array();
                    pressures.as_chunks_mut().0[at] = Records { inverse: pressure, ..own }.to_array();
                    flows.as_chunks_mut().0[at] = flow.to_array();
                }
            },
        );
    }

    /// Adds what pressure, viscosity and surface tension do to `velocities`.
    pub fn push(&self, velocities: &mut [Record], substep: Substep) {
        let patches = velocities.par_chunks_mut(PATCH).zip(substep.patches).enumerate();
        patches.with_min_len(grain(self.places.len())).for_each(|(index, (velocities, patch))| {
            let blocks = velocities.as_chunks_mut().0.iter_mut().zip(patch.blocks());
            for ((velocities, slots), block) in blocks.zip(index * (PATCH / WIDTH)..) {
                let mut sum = self.stress(block, slots, substep.wrap);
                if !self.surfaces.is_empty() {
                    sum += self.tension(block, slots, substep.wrap);
                }
                let mut velocity = Records::from_array(*velocities);
                velocity.linear += sum * (self.blocks[block].response * substep.dt);
                *velocities = velocity.to_array();
            }
        });
    }

    /// Each force acts along the line between two particles, and on both alike, so momentum and
    /// angular momentum are kept.
    #[inline(always)]
    fn stress(&self, block: usize, slots: &[Rows], wrap: Wrap) -> Vec2s {
        let (own, own_flow) = (records(&self.pressures, block), records(&self.flows, block));
        slots.iter().fold(Vec2s::default(), |sum, rows| {
            let (other, flow) = (Records::gather(&self.pressures, rows), Records::gather(&self.flows, rows));
            let link = link(&own, &other, wrap);
            let per_distance = Lanes::ONE / (link.distance + 0.1 * JITTER);
            let closing = (flow.linear - own_flow.linear).dot(link.offset) * per_distance;
            // Monaghan's form, where 8 is 2 (dimensions + 2).
            let viscous = own_flow.angular.lesser(flow.angular) * closing * (link.scale * 8.0) * per_distance;
            let overlap = (Lanes::splat(CORE) - link.distance * SUPPORT).greater(Lanes::ZERO);
            let core = own_flow.inverse.lesser(flow.inverse) * overlap * (SUPPORT * SUPPORT * SUPPORT);
            sum + link.apart((own.inverse + other.inverse + viscous) * link.slope() + core * per_distance)
        })
    }

    /// Particles of one fluid hold together. Those of two do not, so their border has both tensions.
    #[inline(always)]
    fn tension(&self, block: usize, slots: &[Rows], wrap: Wrap) -> Vec2s {
        let (own, own_fluid) = (records(&self.pressures, block), records(&self.surfaces, block));
        slots.iter().fold(Vec2s::default(), |sum, rows| {
            let link = link(&own, &Records::gather(&self.pressures, rows), wrap);
            let fluid = Records::gather(&self.surfaces, rows);
            let alike =
                fluid.linear.x.simd_eq(own_fluid.linear.x) & fluid.linear.y.simd_eq(own_fluid.linear.y);
            let tension = alike & own_fluid.angular.lesser(fluid.angular);
            sum - link.apart(tension * link.scale * link.cohesion() / (link.distance + 0.1 * JITTER))
        })
    }
}

#[inline(always)]
fn records(all: &[Record], block: usize) -> Records {
    Records::from_array(all.as_chunks().0[block])
}

#[inline(always)]
fn link(own: &Records, other: &Records, wrap: Wrap) -> Link {
    Link::new(wrap.shortest_lanes(own.linear - other.linear), own.angular, other.angular)
}

/// A body's own offset, in spacings.
#[inline(always)]
fn jitter(id: BodyId) -> Vec2 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9E37_79B1);
    let bits = mix(mix(id.index() as u32 + 1));
    Vec2::new(f32::from((bits >> 16) as i16), f32::from((mix(bits) >> 16) as i16)) * (JITTER / 32768.0)
}
