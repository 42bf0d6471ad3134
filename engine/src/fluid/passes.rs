//! One substep of the fluid: place the particles, weigh them, and push them apart.
//!
//! Lengths here are in the reach of the largest particles, and pressures are over the stiffness, so
//! they are modest numbers in any unit.

use bytemuck::{cast, cast_mut, cast_slice_mut};
use glam::Vec2;
use rayon::prelude::*;

use super::Substep;
use super::cells::Midway;
use super::kernel::{OWN_WEIGHT, SLOPE, rest_weight};
use super::links::Links;
use super::neighbours::nobody;
use super::relief;
use super::squeeze::{Squeezes, creep};
use super::tuning::{CALMING, CROWDED, HUSH, JITTER, PATCH, SUPPORT, VISCOUS_COURANT, WALL_DRAG};
use super::walls::Wall;
use crate::bodies::BodyId;
use crate::buffer;
use crate::math::{
    LaneOps, Lanes, Level, Record, Records, Simd, Vec2s, WIDTH, lanes_of, load, with_best_simd,
};
use crate::parallel;
use crate::solver::Motions;

/// No particle is further from the origin, not even one that is not finite. So squares stay finite.
const FAR: f32 = 1e18;

/// What stays the same for eight rows throughout a slice. Both are zero for other bodies.
#[derive(Clone, Copy, Debug, Default)]
struct Constants {
    /// Stiffness over density: the square of the speed of sound.
    response: Lanes,
    /// The fluid's own viscosity over spacing², which is a rate.
    drag: Lanes,
}

/// What neighbours read of each other, packed for gathering. Each has a record for every row, and
/// one for [`nobody`].
#[derive(Debug, Default)]
pub(super) struct Passes {
    constants: Vec<Constants>,
    /// The places at the start of the slice.
    origins: Vec<Record>,
    /// Position, spacing over the largest, and dynamic viscosity over stiffness, which is a time.
    pub places: Vec<Record>,
    /// Position, pressure over density², and the share of viscosity that is stable in its crowd.
    pressures: Vec<Record>,
    /// Position, and the velocity in the middle of the push.
    flows: Vec<Record>,
    /// Position, and the shear stress of the [relief].
    stresses: Vec<Record>,
    /// One for each patch.
    links: Vec<Links>,
    slopes: Vec<Slopes>,
}

/// How steeply pressure falls at each row of a patch.
#[derive(Clone, Debug, Default)]
struct Slopes {
    /// What the [relief] adds in every substep of the slice.
    relief: [Vec2s; PATCH / WIDTH],
    /// The whole, in this substep.
    all: [Vec2s; PATCH / WIDTH],
}

impl Slopes {
    #[inline(always)]
    fn of(&self, row: usize) -> Vec2 {
        self.all[row % PATCH / WIDTH].lane(row % WIDTH)
    }
}

/// Runs a kernel at the best [`Level`], with a constant that holds a flag.
macro_rules! specialised {
    ($level:ident, $FLAG:ident = $flag:expr, $moved:tt, $kernel:expr) => {
        if $flag {
            const $FLAG: bool = true;
            with_best_simd!($level, $moved, $kernel)
        } else {
            const $FLAG: bool = false;
            with_best_simd!($level, $moved, $kernel)
        }
    };
}

impl Passes {
    /// Reads the awake bodies, for a slice whose substeps last `substep`.
    pub fn load(&mut self, midway: Midway, stiffness: f64, substep: f32) {
        let (Midway { bodies, awake, census, .. }, rows) = (midway, nobody(midway.awake));
        buffer::fit(&mut self.constants, rows / WIDTH);
        buffer::fit(&mut self.origins, rows);
        self.links.resize_with(awake.div_ceil(PATCH), Links::default);
        self.slopes.resize_with(awake.div_ceil(PATCH), Slopes::default);
        for records in [&mut self.places, &mut self.pressures, &mut self.flows, &mut self.stresses] {
            buffer::fit(records, rows + 1);
            records[rows] = Record::new(Vec2::splat(3.0 * FAR), 0.0);
        }
        let patches = self.constants.par_chunks_mut(PATCH / WIDTH).zip(self.origins.par_chunks_mut(PATCH));
        parallel::each(patches.enumerate(), |(patch, (constants, origins))| {
            let blocks = constants.iter_mut().zip(origins.as_chunks_mut().0);
            for ((constants, origins), start) in blocks.zip((patch * PATCH..).step_by(WIDTH)) {
                let (last, particles) =
                    (|lane: usize| (start + lane).min(awake - 1), midway.particles(start));
                let spacing =
                    particles.select(load(&bodies.radius, start) * 2.0, Lanes::splat(census.spacings[1]));
                let rate = particles & (load(&bodies.inverse_mass, start).sqrt() * stiffness.sqrt() as f32);
                let viscosity = match bodies.fluid.uniform() {
                    Some(fluid) => Lanes::splat(fluid.unwrap_or_default().viscosity),
                    None => lanes_of(|lane| bodies.fluid[last(lane)].map_or(0.0, |fluid| fluid.viscosity)),
                };
                let drag = (viscosity / (spacing * spacing)).lesser(Lanes::splat(VISCOUS_COURANT / substep));
                *constants = Constants { response: spacing * rate * (spacing * rate), drag };
                let position = bodies.positions(start) + jitter(|lane| bodies.id[last(lane)]) * spacing;
                *origins = Records {
                    linear: position * (1.0 / (SUPPORT * census.spacings[1])),
                    angular: spacing / census.spacings[1],
                    inverse: (drag + rate * CALMING) * (rate * rate).inverse_or_zero(),
                }
                .to_array();
            }
        });
    }

    /// Changes the velocities in `motions` by what pressure and viscosity do in one substep.
    pub fn run(&mut self, motions: &mut Motions, squeezes: &mut Squeezes, substep: &Substep) {
        self.place(&motions.shifts, substep.per_reach);
        let is_crowded = self.weigh(&motions.shifts, squeezes, substep);
        let is_plain = substep.is_even && substep.has_one_kind && !is_crowded;
        self.push(motions, substep);
        if substep.shear_time > 0.0 {
            parallel::each(motions.velocities.par_chunks_mut(PATCH).enumerate(), |(patch, velocities)| {
                specialised!(
                    level,
                    PLAIN = is_plain,
                    [velocities],
                    self.shear_patch::<_, PLAIN>(level, patch, velocities, substep)
                );
            });
        }
    }

    /// Moves the particles by their `shifts` since the start of the slice.
    fn place(&mut self, shifts: &[Record], per_reach: f32) {
        #[inline(always)]
        fn by<L: Simd>(_: Level<L>, places: &mut [Record], [origins, shifts]: [&[Record]; 2], scale: f32) {
            let (linear, two) =
                (Record::new(Vec2::ONE, 0.0), |records| L::from(cast::<[Record; 2], Lanes>(records)));
            let (linear, moves) =
                (two([linear; 2]).is_positive(), origins.as_chunks().0.iter().zip(shifts.as_chunks().0));
            for (places, (&origins, &shifts)) in places.as_chunks_mut::<2>().0.iter_mut().zip(moves) {
                let moved = two(origins) + (linear & two(shifts)) * scale;
                *places = cast::<Lanes, _>(moved.within(L::splat(-FAR), L::splat(FAR)).into());
            }
        }
        let length = 4 * PATCH;
        let tasks =
            (self.places.par_chunks_mut(length), self.origins.par_chunks(length), shifts.par_chunks(length));
        parallel::each(tasks, |(places, origins, shifts)| {
            with_best_simd!(level, [places], by(level, places, [origins, shifts], per_reach));
        });
    }

    /// Finds each particle's density, and from that its pressure. Returns whether any is in a crowd.
    fn weigh(&mut self, shifts: &[Record], squeezes: &mut Squeezes, substep: &Substep) -> bool {
        let (places, per_rest) = (self.places.as_slice(), 1.0 / rest_weight());
        let [compressions, slacks] =
            [&mut squeezes.compression, &mut squeezes.slack].map(|it| it.par_chunks_mut(PATCH));
        let [pressures, stresses] =
            [&mut self.pressures, &mut self.stresses].map(|it| it.par_chunks_mut(PATCH));
        let patches = (pressures, stresses, compressions, slacks, &mut self.links).into_par_iter();
        let crowded = parallel::map(
            patches.enumerate(),
            |(patch, (pressures, stresses, compressions, slacks, links))| {
                let walls = substep.wall_weights(patch, shifts);
                let scales = Scales {
                    patch,
                    places,
                    walls: &walls,
                    per_rest,
                    pressures,
                    stresses,
                    compressions,
                    slacks,
                    links,
                };
                specialised!(level, EVEN = substep.is_even, [scales], scales.weigh::<_, EVEN>(level, substep))
            },
        );
        crowded.contains(&true)
    }

    /// Adds what pressure does to the velocities.
    fn push(&mut self, motions: &mut Motions, substep: &Substep) {
        let (Motions { velocities, shifts, .. }, shears) = (motions, substep.shear_time > 0.0);
        let (mut flows, mut slopes) = (std::mem::take(&mut self.flows), std::mem::take(&mut self.slopes));
        let patches = (velocities.par_chunks_mut(PATCH), flows.par_chunks_mut(PATCH), &mut slopes);
        parallel::each(patches.into_par_iter().enumerate(), |(patch, (velocities, flows, slopes))| {
            // Damping the velocity from either end of the push could feed the shortest waves.
            let flows = if shears { cast_slice_mut::<_, [Vec2; 2]>(flows) } else { &mut [] };
            for ((flow, velocity), place) in
                flows.iter_mut().zip(&*velocities).zip(&self.places[patch * PATCH..])
            {
                *flow = [place.linear, velocity.linear];
            }
            let lent = (&mut *velocities, &mut *slopes);
            specialised!(
                level,
                EVEN = substep.is_even,
                [lent],
                self.push_patch::<_, EVEN>(level, patch, lent, substep)
            );
            for wall in substep.walls.of_patch(patch).iter().filter(|wall| !wall.is_dynamic()) {
                let velocity = &mut velocities[wall.row % PATCH].linear;
                *velocity += self.push_off(wall, slopes, wall.slip(*velocity, &[]), shifts, substep);
            }
            flows.iter_mut().zip(&*velocities).for_each(|(flow, it)| flow[1] = 0.5 * (flow[1] + it.linear));
            for wall in substep.walls.of_patch(patch).iter().filter(|wall| shears && !wall.is_dynamic()) {
                let velocity = &mut flows[wall.row % PATCH][1];
                *velocity = wall.stop(*velocity, &[], shifts, substep.elapsed);
            }
        });
        (self.flows, self.slopes) = (flows, slopes);
        for wall in &substep.walls.dynamic {
            let slip = wall.slip(velocities[wall.row].linear, velocities);
            let gain = self.push_off(wall, &self.slopes[wall.row / PATCH], slip, shifts, substep);
            velocities[wall.row].linear += gain;
            wall.react(gain / velocities[wall.row].inverse, velocities, shifts);
            let velocity = &mut cast_mut::<_, [Vec2; 2]>(&mut self.flows[wall.row])[1];
            *velocity = wall.stop(*velocity + 0.5 * gain, velocities, shifts, substep.elapsed);
        }
    }

    #[inline(always)]
    fn push_patch<L: Simd, const EVEN: bool>(
        &self,
        _: Level<L>,
        patch: usize,
        (velocities, Slopes { relief, all }): (&mut [Record], &mut Slopes),
        substep: &Substep,
    ) {
        let links = &self.links[patch];
        for (eight, relief) in substep.eights(patch).zip(&mut *relief).filter(|_| substep.is_first) {
            *relief = links.relieve::<L, EVEN>(&eight, &self.stresses).eight(0);
        }
        for ((eight, slope), relief) in substep.eights(patch).zip(&mut *all).zip(&*relief) {
            *slope = (links.push::<L, EVEN>(&eight, &self.pressures) + relief.to()).eight(0);
        }
        for (eight, slope) in
            substep.eights(patch).zip(&mut *all).filter(|(eight, _)| links.has_close(eight.block))
        {
            *slope = (slope.to() + links.part::<L, EVEN>(&eight, &self.places, &self.pressures)).eight(0);
        }
        self.accelerate::<L>(patch, all, [substep.per_reach, substep.dt], velocities);
    }

    #[inline(always)]
    fn shear_patch<L: Simd, const PLAIN: bool>(
        &self,
        _: Level<L>,
        patch: usize,
        velocities: &mut [Record],
        substep: &Substep,
    ) {
        let mut slopes = [Vec2s::zero(); PATCH / WIDTH];
        for (eight, slope) in substep.eights(patch).zip(&mut slopes) {
            *slope = self.links[patch]
                .shear::<L, PLAIN>(&eight, [&self.flows, &self.places, &self.pressures])
                .eight(0);
        }
        self.accelerate::<L>(patch, &slopes, [substep.per_reach, substep.shear_time], velocities);
    }

    /// Adds what `slopes` of pressure do in `time` to the `velocities` of a patch.
    #[inline(always)]
    fn accelerate<L: Simd>(
        &self,
        patch: usize,
        slopes: &[Vec2s],
        [per_reach, time]: [f32; 2],
        velocities: &mut [Record],
    ) {
        let blocks = velocities.as_chunks_mut().0.iter_mut().zip(&self.constants[patch * PATCH / WIDTH..]);
        for ((velocities, constants), &slope) in blocks.zip(slopes) {
            let mut velocity = Records::<L>::from_array(*velocities);
            velocity.linear += slope.to::<L>() * (SLOPE * per_reach) * (L::from(constants.response) * time);
            *velocities = velocity.to_array();
        }
    }

    /// The velocity that a wall gives: the push of the fluid that it stands for, and its drag on a `slip`.
    ///
    /// That fluid has the particle's pressure, so the two push as any pair does. With the particle's own half alone, a
    /// layer would be pressed onto every solid and stay there. Its pressure also falls along the wall as that of the
    /// neighbours does, or else the layer would lack buoyancy and run down the walls for ever.
    #[inline(always)]
    fn push_off(
        &self,
        wall: &Wall,
        slopes: &Slopes,
        slip: Vec2,
        shifts: &[Record],
        substep: &Substep,
    ) -> Vec2 {
        let (constants, lane) = (&self.constants[wall.row / WIDTH], wall.row % WIDTH);
        let (weight, slope) = wall.weight(shifts, substep.elapsed);
        let across = wall.normal * (2.0 * self.pressures[wall.row].angular * slope);
        let along = slopes.of(wall.row).reject_from_normalized(wall.normal)
            * (SLOPE * substep.per_reach * weight / (1.0 - weight));
        let drag = slip * (constants.drag.as_array()[lane] * weight * WALL_DRAG);
        ((across + along) * constants.response.as_array()[lane] - drag) * substep.dt
    }
}

/// What weighs one patch, and that patch's part of the results.
struct Scales<'a> {
    patch: usize,
    places: &'a [Record],
    walls: &'a [f32; PATCH],
    per_rest: f32,
    pressures: &'a mut [Record],
    stresses: &'a mut [Record],
    compressions: &'a mut [f32],
    slacks: &'a mut [f32],
    links: &'a mut Links,
}

impl Scales<'_> {
    #[inline(always)]
    fn weigh<L: Simd, const EVEN: bool>(self, _: Level<L>, substep: &Substep) -> bool {
        let (mut weights, mut least_share) = ([L::zero(); PATCH / WIDTH], L::one());
        self.links.fit(&substep.patches[self.patch].slots);
        let mut moments = [Vec2s::zero(); PATCH / WIDTH];
        for ((eight, weight), moments) in substep.eights(self.patch).zip(&mut weights).zip(&mut moments) {
            if substep.is_first {
                (*weight, *moments) = self.links.weigh::<L, EVEN, true>(&eight, self.places);
            } else {
                (*weight, _) = self.links.weigh::<L, EVEN, false>(&eight, self.places);
            }
        }
        // In a loop of their own, the long chains of these blocks overlap.
        for (at, &places) in
            self.places[self.patch * PATCH..].as_chunks().0.iter().take(PATCH / WIDTH).enumerate()
        {
            let (own, weight) = (Records::<L>::from_array(places), weights[at] + L::one());
            let density = ((weight * OWN_WEIGHT + load(self.walls, at * WIDTH).into()) * self.per_rest)
                .greater(L::one());
            let (compression, thinning) = (density - L::one(), L::one() / density);
            let slack = creep(load(self.slacks, at * WIDTH).into(), compression, substep);
            let (strain, last) = (compression - slack, L::from(load(self.compressions, at * WIDTH)));
            let hush = ((compression - last) * HUSH).within(-strain, strain);
            let pressure = (strain + hush) * thinning * thinning * self.per_rest;
            let share = (thinning * CROWDED).lesser(L::one());
            least_share = least_share.lesser(share);
            self.compressions.as_chunks_mut().0[at] = Into::<Lanes>::into(compression).to_array();
            self.slacks.as_chunks_mut().0[at] = Into::<Lanes>::into(slack).to_array();
            self.pressures.as_chunks_mut().0[at] =
                Records { linear: own.linear, angular: pressure, inverse: share }.to_array();
        }
        if substep.is_first {
            relief::find_stresses(self.patch, &moments, self.pressures, self.stresses, substep);
        }
        least_share.simd_lt(L::one()).any()
    }
}

/// Each body's own offset, in spacings.
#[inline(always)]
fn jitter(id: impl Fn(usize) -> BodyId) -> Vec2s {
    let mix = |bits: wide::u32x8| (bits ^ bits >> 15) * wide::u32x8::splat(0x9E37_79B1);
    let offset = |bits| Lanes::from_i32x8(cast::<_, wide::i32x8>(bits) >> 16) * (JITTER / 32768.0);
    let bits = mix(mix(wide::u32x8::from_array(std::array::from_fn(|lane| id(lane).index() as u32 + 1))));
    Vec2s { x: offset(bits), y: offset(mix(bits)) }
}
