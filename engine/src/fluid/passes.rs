//! One substep of the fluid: place the particles, weigh them, and push them apart.
//!
//! Pressures here are over the stiffness, so they are small numbers in any unit.

use glam::Vec2;
use rayon::prelude::*;

use super::kernel::{Link, OWN_WEIGHT, rest_weight};
use super::neighbours::Block;
use super::squeeze::{Squeezes, creep};
use super::tension::Tension;
use super::tuning::{
    CALMING, CORE, CORE_STIFFNESS, JITTER, PATCH, SHEAR, SUPPORT, VISCOUS_COURANT, WALL_DRAG,
};
use super::{Substep, is_particle};
use crate::bodies::{BodyId, Table};
use crate::buffer;
use crate::math::{LaneOps, Lanes, Lookup, Record, Records, Vec2s, WIDTH, Wrap, lanes_of, load};
use crate::parallel;
use crate::solver::Motions;

/// What stays the same for eight rows throughout a slice. Only `position` is set for other bodies.
#[derive(Clone, Copy, Debug, Default)]
struct Constants {
    position: Vec2s,
    spacing: Lanes,
    /// Stiffness over density: the square of the speed of sound.
    response: Lanes,
    /// Dynamic viscosity over stiffness, which is a time.
    viscosity: Lanes,
    /// The fluid's own viscosity over spacing², which is a rate.
    drag: Lanes,
}

impl Constants {
    fn new(bodies: &Table, awake: usize, start: usize, stiffness: f64, substep: f32) -> Self {
        let last = |lane: usize| (start + lane).min(awake - 1);
        let fluid = lanes_of(|lane| f32::from(start + lane < awake && is_particle(bodies, start + lane)));
        let spacing = fluid * 2.0 * load(&bodies.radius, start);
        let rate = lanes_of(|lane| (stiffness * f64::from(bodies.inverse_mass[last(lane)])) as f32).sqrt();
        let rate = fluid.simd_gt(Lanes::ZERO) & rate;
        let viscosity = lanes_of(|lane| bodies.fluid[last(lane)].map_or(0.0, |fluid| fluid.viscosity));
        let drag = (viscosity * (spacing * spacing).inverse_or_zero())
            .lesser(Lanes::splat(VISCOUS_COURANT / substep));
        Self {
            position: bodies.positions(start) + Vec2s::of(|lane| jitter(bodies.id[last(lane)])) * spacing,
            spacing,
            response: spacing * rate * (spacing * rate),
            viscosity: (drag + rate * CALMING) * (rate * rate).inverse_or_zero(),
            drag,
        }
    }
}

/// A body's own offset, in spacings.
#[inline(always)]
fn jitter(id: BodyId) -> Vec2 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9E37_79B1);
    let bits = mix(mix(id.index() as u32 + 1));
    Vec2::new(f32::from((bits >> 16) as i16), f32::from((mix(bits) >> 16) as i16)) * (JITTER / 32768.0)
}

/// What neighbours read of each other, packed for gathering. Each has a record for every row.
#[derive(Clone, Debug, Default)]
pub(super) struct Passes {
    constants: Vec<Constants>,
    /// Position, spacing, and the weight of walls.
    places: Vec<Record>,
    /// Position, spacing, and pressure over density².
    pressures: Vec<Record>,
    /// Velocity, viscosity and the core's stiffness. The last two fade in a crowd, to stay stable.
    flows: Vec<Record>,
    tension: Tension,
}

impl Passes {
    /// Reads the first `awake` bodies, for a slice whose substeps last `substep`.
    pub fn load(&mut self, bodies: &Table, awake: usize, stiffness: f64, substep: f32) {
        buffer::fit(&mut self.constants, awake.div_ceil(WIDTH));
        for records in [&mut self.places, &mut self.pressures, &mut self.flows] {
            buffer::fit(records, awake.next_multiple_of(WIDTH));
        }
        parallel::each(self.constants.par_chunks_mut(PATCH / WIDTH).enumerate(), |(patch, constants)| {
            for (constants, start) in constants.iter_mut().zip((patch * PATCH..).step_by(WIDTH)) {
                *constants = Constants::new(bodies, awake, start, stiffness, substep);
            }
        });
        self.tension.load(bodies, awake, stiffness);
    }

    /// Changes the velocities in `motions` by what the fluid does in one substep.
    pub fn run(&mut self, motions: &mut Motions, squeeze: &mut Squeezes, substep: Substep) {
        self.place(&motions.shifts, substep);
        self.weigh(&motions.velocities, squeeze, substep);
        if self.tension.is_on() {
            self.tension.find_surfaces(&self.places, substep);
        }
        self.push(&mut motions.velocities, substep);
        self.push_off_walls(motions, substep);
    }

    /// Moves the particles by their `shifts` since the start of the slice.
    fn place(&mut self, shifts: &[Record], substep: Substep) {
        let patches = (
            self.places.par_chunks_mut(PATCH),
            shifts.par_chunks(PATCH),
            self.constants.par_chunks(PATCH / WIDTH),
        );
        parallel::each(patches, |(places, shifts, constants)| {
            for ((places, shifts), constants) in
                places.as_chunks_mut().0.iter_mut().zip(shifts.as_chunks().0).zip(constants)
            {
                let linear = constants.position + Records::from_array(*shifts).linear;
                *places = Records { linear, angular: constants.spacing, inverse: Lanes::ZERO }.to_array();
            }
        });
        for wall in substep.walls {
            self.places[wall.row].inverse += wall.weight(shifts, substep.elapsed).0;
        }
    }

    /// Finds each particle's density, and from that its pressure.
    fn weigh(&mut self, velocities: &[Record], squeeze: &mut Squeezes, substep: Substep) {
        let (places, per_rest) = (self.places.as_slice(), 1.0 / rest_weight());
        let [pressures, flows] = [&mut self.pressures, &mut self.flows].map(|it| it.par_chunks_mut(PATCH));
        let [compressions, slacks] =
            [&mut squeeze.compression, &mut squeeze.slack].map(|it| it.par_chunks_mut(PATCH));
        let patches = (substep.patches, pressures, flows, compressions, slacks).into_par_iter();
        parallel::each(patches.enumerate(), |(index, (patch, pressures, flows, compressions, slacks))| {
            for (at, (block, slots)) in patch.blocks(index).enumerate() {
                let own = block.of(places);
                let mut weight = own.inverse + OWN_WEIGHT;
                for rows in slots {
                    weight += Link::between(&own, &Records::gather(places, rows), substep.wrap).weight();
                }
                let compression = (weight * per_rest - 1.0).greater(Lanes::ZERO);
                let slack = creep(Lanes::from_array(slacks.as_chunks().0[at]), compression, substep.beats);
                let thinning = Lanes::ONE / (compression + 1.0);
                let pressure = (compression - slack) * thinning * thinning * per_rest;
                let flow = Records {
                    linear: block.of(velocities).linear,
                    angular: self.constants[block.0].viscosity * thinning,
                    inverse: thinning * thinning * (CORE_STIFFNESS * SUPPORT * SUPPORT * SUPPORT),
                };
                compressions.as_chunks_mut().0[at] = compression.to_array();
                slacks.as_chunks_mut().0[at] = slack.to_array();
                pressures.as_chunks_mut().0[at] = Records { inverse: pressure, ..own }.to_array();
                flows.as_chunks_mut().0[at] = flow.to_array();
            }
        });
    }

    /// Adds what pressure, viscosity and surface tension do to `velocities`.
    fn push(&self, velocities: &mut [Record], substep: Substep) {
        let patches = velocities.par_chunks_mut(PATCH).zip(substep.patches).enumerate();
        parallel::each(patches, |(index, (velocities, patch))| {
            for (velocities, (block, slots)) in
                velocities.as_chunks_mut().0.iter_mut().zip(patch.blocks(index))
            {
                let mut sum = self.stress(block, slots, substep.wrap);
                if self.tension.is_on() {
                    sum += self.tension.pull(block, slots, &self.places, substep.wrap);
                }
                let mut velocity = Records::from_array(*velocities);
                velocity.linear += sum * (self.constants[block.0].response * substep.dt);
                *velocities = velocity.to_array();
            }
        });
    }

    /// Each force acts along the line between two particles, and on both alike, so momentum and
    /// angular momentum are kept.
    #[inline(always)]
    fn stress(&self, block: Block, slots: &[Lookup], wrap: Wrap) -> Vec2s {
        let (pressures, flows) = (self.pressures.as_slice(), &self.flows[..self.pressures.len()]);
        let (own, own_flow, mut sum) = (block.of(pressures), block.of(flows), Vec2s::default());
        for rows in slots {
            let (other, flow) = (Records::gather(pressures, rows), Records::gather(flows, rows));
            let link = Link::between(&own, &other, wrap);
            let per_distance = Lanes::ONE / (link.distance + 0.1 * JITTER);
            let closing = (flow.linear - own_flow.linear).dot(link.offset) * per_distance;
            // Monaghan's form.
            let viscous =
                own_flow.angular.lesser(flow.angular) * (link.scale * SHEAR) * closing * per_distance;
            let overlap = (Lanes::splat(CORE) - link.distance * SUPPORT).greater(Lanes::ZERO);
            let core = own_flow.inverse.lesser(flow.inverse) * overlap * per_distance;
            sum += link.apart((own.inverse + other.inverse + viscous) * link.slope() + core);
        }
        sum
    }

    /// Gives the push that belongs to the weight of walls, and their drag.
    fn push_off_walls(&self, Motions { velocities, shifts, .. }: &mut Motions, substep: Substep) {
        for wall in substep.walls {
            let (constants, lane) = (&self.constants[wall.row / WIDTH], wall.row % WIDTH);
            let (weight, slope) = wall.weight(shifts, substep.elapsed);
            let pressure = self.pressures[wall.row].inverse - self.tension.pull_on_walls(wall.row);
            let push = pressure * slope * constants.response.as_array()[lane];
            let drag = constants.drag.as_array()[lane] * weight * WALL_DRAG;
            wall.kick((wall.normal * push - wall.slip(velocities) * drag) * substep.dt, velocities, shifts);
        }
    }
}
