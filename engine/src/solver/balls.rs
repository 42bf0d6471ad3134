//! Packs the pairs of plain balls into batches, and runs their kernel.

use std::mem::offset_of;
use std::ops::Range;

use educe::Educe;
use wide::u32x8;

use super::ball_batch::{Batch, Batches, Rebound, Surface};
use super::ball_kernel::Spring;
use super::ball_rolling::Rolling;
use super::batches::Paired;
use super::cohesion::BallCohesion;
use super::context::{Context, Pass, Softness};
use super::gauge::{Gauge, Stiffnesses, Tallies};
use super::memory::{Entries, Key, Memory, RECALLED_AT_ONCE};
use super::window::{Window, speed_spread};
use crate::bodies::Table;
use crate::broad::Pair;
use crate::buffer;
use crate::colouring::{Colours, Palette, live_mask};
use crate::math::{
    LaneOps, Lanes, Level, Lookup, Record, Records, Simd, Vec2s, Vector, pick, prefetch, with_best_simd,
};
use crate::pace::{Crowd, Tally};
use crate::surface::Material;
use crate::tuning::{BALL_FREQUENCY, CONTACT_DAMPING};

const ZERO: Lanes = Lanes::ZERO;

/// How many batches ahead a pass asks for. The processor does not foresee that it skips part of each.
const PREFETCH: usize = 4;

/// Runs a kernel on each colour, in the registers `L` while they can be filled, and gives it the
/// first batch's index. It reads so many bytes of a batch. A macro, as a closure cannot be generic.
macro_rules! for_batches {
    ($contacts:ident, $bytes:expr, |$first:pat_param, $batches:pat_param| $kernel:block) => {
        let all = $contacts.batches.as_mut_slice();
        for colour in $contacts.colours.ranges() {
            let mut index = colour.start;
            while index + L::EIGHTS <= colour.end {
                (0..L::EIGHTS).for_each(|set| prefetch(all, index + set + PREFETCH, $bytes));
                let ($first, $batches) = (index, Batches::<L>::at(all, index));
                $kernel
                index += L::EIGHTS;
            }
            if L::EIGHTS > 1 && index < colour.end {
                let ($first, $batches) = (index, Batches::<L::Eight>::at(all, index));
                $kernel
            }
        }
    };
}

/// The ball contacts of one group.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct BallContacts {
    /// The first row of the group's window.
    pub(super) start: usize,
    pub(super) batches: Vec<Batch>,
    /// Beside each batch.
    pub gauges: Vec<Gauge>,
    /// Beside each batch, or one for all if the balls share a material.
    pub(super) frictions: Vec<Lanes>,
    /// The same, and one for all if no surface runs.
    pub(super) surface_speeds: Vec<Lanes>,
    /// Beside each batch, or empty if no ball bounces.
    pub(super) rebounds: Vec<Rebound>,
    /// Beside each batch, or empty if no ball resists rolling.
    pub(super) rollings: Vec<Rolling>,
    /// Beside each batch, or empty if no ball coheres.
    pub(super) cohesions: Vec<BallCohesion>,
    pub len: usize,
    pub can_bounce: bool,
    /// The slowest approach that any contact bounces at.
    least_threshold: f32,
    pub colours: Colours,
    pub tally: Tally,
}

impl BallContacts {
    /// Colours the pairs into batches, which start from the impulses that they last had.
    pub fn pack(
        &mut self,
        pairs: &[Pair],
        window: Range<usize>,
        palette: &mut Palette,
        sources: (&Table, &Memory<Record>, &Memory<f32>),
    ) {
        let contacts = self;
        with_best_simd!(_, [contacts, window, palette], contacts.deal(pairs, window, palette, sources));
    }

    #[inline(always)]
    fn deal(
        &mut self,
        pairs: &[Pair],
        window: Range<usize>,
        palette: &mut Palette,
        (bodies, memory, rolling_memory): (&Table, &Memory<Record>, &Memory<f32>),
    ) {
        let start = window.start;
        let dealt =
            palette.batches(window.len(), pairs.iter().map(|pair| pair.map(|row| row - start as u32)));
        let materials = bodies.material.values_in(window.clone());
        let (materials, needs) = survey(materials, pairs, start);
        let room_if = |is_needed: bool| if is_needed { dealt.len() } else { 0 };
        buffer::fit(&mut self.batches, dealt.len());
        buffer::fit(&mut self.gauges, dealt.len());
        let is_mixed = materials.len() > 1;
        buffer::fit(&mut self.frictions, room_if(is_mixed).max(1));
        buffer::fit(&mut self.surface_speeds, room_if(is_mixed && needs.has_surface_speed).max(1));
        buffer::fit(&mut self.rebounds, room_if(needs.bounces));
        buffer::fit(&mut self.rollings, room_if(needs.resists_rolling));
        buffer::fit(&mut self.cohesions, room_if(needs.coheres));
        let (radius, last_row) = (&bodies.radius[window.clone()], &bodies.last_row[window.clone()]);
        for (index, &members) in dealt.iter().enumerate() {
            prefetch(&self.batches, index + PREFETCH, size_of::<Batch>());
            let batch = &mut self.batches[index];
            let [a, b] = Lookup::new(members).read_halves(pairs);
            let local = |rows| Lookup::new((u32x8::from_array(rows) - u32x8::splat(start as u32)).to_array());
            (batch.a, batch.b) = (local(a), local(b));
        }
        // Each loop is short, so that the processor overlaps many turns of it.
        for batches in self.batches.chunks_mut(RECALLED_AT_ONCE) {
            let mut keys = [[u32x8::ZERO; 2]; RECALLED_AT_ONCE];
            for (batch, key) in batches.iter_mut().zip(&mut keys) {
                let last_rows = |rows: &Lookup| u32x8::from_array(rows.read([last_row])[0]);
                *key = [last_rows(&batch.a), last_rows(&batch.b)];
                (batch.radius_a, batch.radius_b) = (pick(radius, &batch.a), pick(radius, &batch.b));
            }
            memory.recall_all(
                &keys[..batches.len()],
                #[inline(always)]
                |index, Records { linear, angular, inverse }| {
                    let batch = &mut batches[index];
                    (batch.normal_impulse, batch.tangent_impulse) = (linear.x, linear.y);
                    (batch.total_impulse, batch.total_tangent) = (angular, inverse);
                },
            );
        }
        for (index, batch) in self.batches.iter().enumerate() {
            if let Some(friction) = self.frictions.get_mut(index) {
                *friction = batch.mix(materials, Material::friction_with);
            }
            if let Some(speed) = self.surface_speeds.get_mut(index) {
                *speed = batch.mix(materials, Material::surface_speed_with);
            }
            if let Some(rebound) = self.rebounds.get_mut(index) {
                rebound.restitution = batch.mix(materials, Material::restitution_with);
            }
            if let Some(rolling) = self.rollings.get_mut(index) {
                let arm = batch.mix(materials, Material::rolling_resistance_with)
                    * batch.radius_a.lesser(batch.radius_b);
                *rolling = Rolling::recall(batch, arm, &bodies.id[window.clone()], last_row, rolling_memory);
            }
            if let Some(cohesion) = self.cohesions.get_mut(index) {
                let range =
                    batch.mix(materials, Material::reach_with) * batch.radius_a.lesser(batch.radius_b);
                *cohesion = BallCohesion::new(batch.mix(materials, Material::cohesion_with), range, batch);
            }
        }
        (self.start, self.len, self.tally) = (start, pairs.len(), Tally::default());
        self.colours.copy(palette.colours());
        self.can_bounce = self.rebounds.iter().any(|rebound| rebound.restitution.simd_gt(ZERO).any());
    }

    /// The normal and tangent impulses of the contacts and then their totals, for each batch that carries any load.
    #[inline]
    pub fn impulses(&self) -> impl Iterator<Item = Entries<Record>> + Clone {
        let start = u32x8::splat(self.start as u32);
        let fetch = |batch: &&Batch| prefetch(std::slice::from_ref(*batch), PREFETCH, size_of::<Batch>());
        self.batches.iter().inspect(fetch).filter(|batch| batch.normal_impulse.simd_gt(ZERO).any()).map(
            #[inline(always)]
            move |batch| {
                // The total of a contact with no load is [set aside](Self::parted) instead.
                let is_loaded = batch.normal_impulse.simd_gt(ZERO);
                let values = Records {
                    linear: Vec2s { x: batch.normal_impulse, y: batch.tangent_impulse },
                    angular: is_loaded & batch.total_impulse,
                    inverse: is_loaded & batch.total_tangent,
                };
                let rows = [batch.a.rows() + start, batch.b.rows() + start];
                Entries { rows, lanes: live_mask(rows[0]), values: values.to_array() }
            },
        )
    }

    /// The impulses of the contacts that carry load.
    pub fn loads(&self) -> impl Iterator<Item = (Key, Record)> {
        self.impulses().flat_map(Entries::each).filter(|(_, impulses)| impulses.linear.x > 0.0)
    }

    pub fn resists_rolling(&self) -> bool {
        !self.rollings.is_empty()
    }

    /// The impulses against rolling, batch by batch.
    #[inline]
    pub fn rolling_impulses(&self) -> impl Iterator<Item = Entries<f32>> + Clone {
        self.rollings
            .iter()
            .zip(&self.batches)
            .map(|(rolling, batch)| rolling.impulses(batch, self.start as u32))
    }

    /// Returns whether the pass may have more to do.
    #[inline(always)]
    pub fn run<L: Vector>(
        &mut self,
        _: Level<L>,
        pass: Pass,
        window: &mut Window,
        context: &Context,
    ) -> bool {
        match pass {
            Pass::Prepare => self.prepare::<L>(window, context),
            Pass::Bounce => return self.can_bounce && self.bounce::<L::Eight>(window, context),
            Pass::Absorb | Pass::Arrest => return self.absorb::<L::Eight>(pass, window, context),
            Pass::Solve => self.solve::<L>(window, context),
            Pass::Relax => self.relax::<L>(window, context),
            Pass::Part if self.tally.is_unloaded() => {
                let share = L::Eight::splat(context.slice.parting_share());
                for index in 0..self.batches.len() {
                    let is_in_lanes = self.batches[index].start_gap.is_finite();
                    let (mask, start) =
                        (self.gauges[index].unloaded() & is_in_lanes, self.true_start_gaps(index));
                    Batches::at(&mut self.batches, index).part(window, mask.into(), start.into(), share);
                }
                return true;
            }
            Pass::Part | Pass::Lead | Pass::Idle => {}
        }
        false
    }

    #[inline(always)]
    fn prepare<L: Vector>(&mut self, window: &mut Window, context: &Context) {
        let stiffnesses = Stiffnesses::new(context.stiffnesses(window, self.len), softness(context), context);
        for (cohesion, batch) in self.cohesions.iter_mut().zip(&mut self.batches) {
            cohesion.prepare(batch, window, &stiffnesses, context);
        }
        let coheres = !self.cohesions.is_empty();
        let mut tallies = Tallies::<L::Eight>::new(context);
        for_batches!(self, size_of::<Batch>(), |first, mut batches| {
            let (sets, start) = (batches.0.len(), batches.prepare(window, &stiffnesses, coheres, context));
            for set in 0..sets {
                self.gauges[first + set] = tallies.add(start.eight(set), batches.0[set].rows());
            }
        });
        let mut least = Lanes::splat(f32::INFINITY);
        for (batch, rebound) in self.batches.iter().zip(&mut self.rebounds) {
            let threshold = |rows| context.bounce_threshold(window.start, rows);
            (rebound.threshold, rebound.speed) = (threshold(&batch.a).greater(threshold(&batch.b)), ZERO);
            least = rebound.threshold.lesser(least);
        }
        (self.tally, self.least_threshold) = (tallies.total(), -(-least).largest());
        // A crowd is parted instead. Its springs would leave it with the speed of parting.
        for (batch, gauge) in self.batches.iter_mut().zip(&self.gauges).filter(|_| self.tally.is_unloaded()) {
            batch.start_gap = gauge.unloaded().select(batch.start_gap.greater(ZERO), batch.start_gap);
            batch.gap = batch.start_gap;
        }
        for (rolling, batch) in self.rollings.iter_mut().zip(&self.batches) {
            rolling.warm_start(batch, window, context.time_scale);
        }
        for (rebound, cohesion) in self.rebounds.iter_mut().zip(&self.cohesions) {
            rebound.threshold = cohesion.bounce_threshold.greater(rebound.threshold);
        }
    }

    #[inline(always)]
    fn solve<L: Vector>(&mut self, window: &mut Window, context: &Context) {
        for (index, cohesion) in self.cohesions.iter_mut().enumerate() {
            cohesion.solve(Batches::<L::Eight>::at(&mut self.batches, index), window);
        }
        let softness = softness(context);
        let (velocities, substep) = (&mut *window.velocities, context.slice.substep);
        for_batches!(self, offset_of!(Batch, start_gap), |_, mut batches| {
            batches.solve(velocities, &Spring::new(softness, substep));
        });
    }

    #[inline(always)]
    fn relax<L: Vector>(&mut self, window: &mut Window, context: &Context) {
        let (velocities, shifts) = (&mut *window.velocities, &*window.shifts);
        let (surfaces, per_substep) =
            ([&self.frictions[..], &self.surface_speeds], 1.0 / context.slice.substep);
        let (coheres, is_timed) = (!self.cohesions.is_empty(), self.is_timed(context));
        // The usual case has a loop of its own, which looks nothing up.
        if let ([&[friction], &[speed]], false) = (surfaces, coheres) {
            for_batches!(self, size_of::<Batch>(), |_, mut batches| {
                let surface = Surface {
                    friction: Vector::of_lanes(|_| friction),
                    speed: Vector::of_lanes(|_| speed),
                    coheres: false,
                };
                batches.relax(velocities, shifts, surface, (Vector::splat(per_substep), is_timed));
            });
        } else {
            for_batches!(self, size_of::<Batch>(), |first, mut batches| {
                batches.relax(
                    velocities,
                    shifts,
                    surface_at(surfaces, coheres, first),
                    (Vector::splat(per_substep), is_timed),
                );
            });
        }
        for (index, rolling) in self.rollings.iter_mut().enumerate() {
            rolling.resist(Batches::<L::Eight>::at(&mut self.batches, index), window);
        }
    }

    /// Whether its balls [bounce](Batches::bounce) at the true time of each hit.
    #[inline(always)]
    fn is_timed(&self, context: &Context) -> bool {
        self.can_bounce && context.slice.crowd == Crowd::Gas
    }

    #[inline(always)]
    fn bounce<L: Simd>(&mut self, window: &mut Window, context: &Context) -> bool {
        // In a pile at rest, no two balls differ by enough.
        let is_dense = 8 * self.len > window.velocities.len();
        if is_dense
            && self.least_threshold > 0.0
            && speed_spread::<L>(window.velocities) < 0.99 * self.least_threshold
        {
            return false;
        }
        let (mut any, timing) = (false, (self.is_timed(context), context));
        for (index, rebound) in self.rebounds.iter_mut().enumerate() {
            let surface =
                surface_at([&self.frictions, &self.surface_speeds], !self.cohesions.is_empty(), index);
            any |= Batches::<L>::at(&mut self.batches, index).bounce(rebound, window, surface, timing);
        }
        any
    }

    #[inline(always)]
    fn absorb<L: Simd>(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let mut any = false;
        for index in 0..self.batches.len() {
            let reach = pass.reach(self.rebounds.get(index).map_or(ZERO, |it| it.restitution));
            let surface =
                surface_at::<L>([&self.frictions, &self.surface_speeds], !self.cohesions.is_empty(), index);
            any |= Batches::at(&mut self.batches, index).absorb(window, surface, reach.into(), context);
        }
        any
    }
}

/// What any of some materials calls for.
#[derive(Clone, Copy)]
struct Needs {
    bounces: bool,
    resists_rolling: bool,
    coheres: bool,
    has_surface_speed: bool,
}

impl Needs {
    const NONE: Self =
        Self { bounces: false, resists_rolling: false, coheres: false, has_surface_speed: false };

    #[inline(always)]
    fn and(self, material: &Material) -> Self {
        Self {
            bounces: self.bounces | (material.restitution > 0.0),
            resists_rolling: self.resists_rolling | (material.rolling_resistance > 0.0),
            coheres: self.coheres | (material.cohesion > 0.0),
            has_surface_speed: self.has_surface_speed | (material.surface_speed != 0.0),
        }
    }
}

/// The materials of a window, or just one if that serves all its pairs, and what they need. A body of
/// another material then slows only its own strips.
fn survey<'a>(materials: &'a [Material], pairs: &[Pair], start: usize) -> (&'a [Material], Needs) {
    let index = |row: u32| (row as usize - start).min(materials.len() - 1);
    let one = pairs.first().map_or(0, |pair| index(pair[0]));
    let (mut is_alike, mut needs) = (true, Needs::NONE.and(&materials[one]));
    let mut note = |it: &Material| {
        if *it != materials[one] {
            (is_alike, needs) = (false, needs.and(it));
        }
    };
    if materials.len() < 2 * pairs.len() {
        materials.iter().for_each(note);
    } else {
        pairs.as_flattened().iter().for_each(|&row| note(&materials[index(row)]));
    }
    (if is_alike { &materials[one..=one] } else { materials }, needs)
}

/// The surfaces of the batches from `first` on. Each list has an entry for each batch, or one for all.
#[inline(always)]
fn surface_at<L: Vector>([frictions, speeds]: [&[Lanes]; 2], coheres: bool, first: usize) -> Surface<L> {
    Surface {
        friction: L::of_lanes(|set| frictions[(first + set).min(frictions.len() - 1)]),
        speed: L::of_lanes(|set| speeds[(first + set).min(speeds.len() - 1)]),
        coheres,
    }
}

fn softness(context: &Context) -> Softness {
    Softness::new(BALL_FREQUENCY, CONTACT_DAMPING, context.slice.substep)
}
