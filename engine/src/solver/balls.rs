//! Packs the pairs of plain balls into batches, and runs their kernel.

use std::ops::Range;

use glam::Vec2;
use wide::u32x8;

use super::ball_batch::{Batch, Rebound, Rolling, Spring};
use super::context::{Context, Pass, Softness};
use super::memory::{Key, Memory};
use super::report::{Impulses, Solved};
use super::tally::{Tallies, Tally};
use super::window::{Window, speed_spread};
use crate::bodies::{Material, Table};
use crate::broad::Pair;
use crate::buffer;
use crate::colouring::{Colours, Palette, live_lanes};
use crate::math::{LaneOps, Lanes, Level, Lookup, Record, Records, Simd, pick, set_bits, with_best_simd};
use crate::tuning::{BALL_FREQUENCY, CONTACT_DAMPING};

const ZERO: Lanes = Lanes::ZERO;

/// The ball contacts of one group.
#[derive(Clone, Debug, Default)]
pub struct BallContacts {
    /// The first row of the group's window.
    start: usize,
    batches: Vec<Batch>,
    /// Beside each batch, or one for all if the balls share a material.
    frictions: Vec<Lanes>,
    /// Beside each batch, or empty if no ball bounces.
    rebounds: Vec<Rebound>,
    /// Beside each batch, or empty if no ball resists rolling.
    rollings: Vec<Rolling>,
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
        sources: (&Table, &Memory<Record>),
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
        (bodies, memory): (&Table, &Memory<Record>),
    ) {
        let start = window.start;
        let dealt =
            palette.batches(window.len(), pairs.iter().map(|pair| pair.map(|row| row - start as u32)));
        let materials = bodies.material.values_in(window.clone());
        let room_if = |test: fn(&Material) -> bool| if materials.iter().any(test) { dealt.len() } else { 0 };
        buffer::fit(&mut self.batches, dealt.len());
        buffer::fit(&mut self.frictions, if materials.len() == 1 { 1 } else { dealt.len() });
        buffer::fit(&mut self.rebounds, room_if(|it| it.restitution > 0.0));
        buffer::fit(&mut self.rollings, room_if(|it| it.rolling_resistance > 0.0));
        let (radius, last_row) = (&bodies.radius[window.clone()], &bodies.last_row[window]);
        for (batch, &members) in self.batches.iter_mut().zip(dealt) {
            let [a, b] = Lookup::new(members).read_halves(pairs);
            let local = |rows| Lookup::new((u32x8::from_array(rows) - u32x8::splat(start as u32)).to_array());
            (batch.a, batch.b) = (local(a), local(b));
        }
        // A loop of its own, as the processor overlaps more turns of a short one.
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let last_rows = |rows: &Lookup| u32x8::from_array(rows.read([last_row])[0]);
            let Records { linear, angular, .. } =
                memory.recall_lanes(last_rows(&batch.a), last_rows(&batch.b));
            (batch.normal_impulse, batch.tangent_impulse, batch.total_impulse) =
                (linear.x, linear.y, angular);
            (batch.radius_a, batch.radius_b) = (pick(radius, &batch.a), pick(radius, &batch.b));
            if let Some(friction) = self.frictions.get_mut(index) {
                *friction = batch.mix(materials, Material::friction_with);
            }
            if let Some(rebound) = self.rebounds.get_mut(index) {
                rebound.restitution = batch.mix(materials, Material::restitution_with);
            }
            if let Some(rolling) = self.rollings.get_mut(index) {
                let resistance = batch.mix(materials, Material::rolling_resistance_with);
                rolling.arm = resistance * batch.radius_a.lesser(batch.radius_b);
            }
        }
        (self.start, self.len) = (start, pairs.len());
        palette.note_colours(&mut self.colours);
        self.can_bounce = self.rebounds.iter().any(|rebound| rebound.restitution.simd_gt(ZERO).any());
    }

    /// The normal, tangent and total impulses of the contacts, for each batch that carries any load.
    #[inline]
    pub fn impulses(&self) -> impl Iterator<Item: Iterator<Item = (Key, Record)>> + Clone {
        let start = u32x8::splat(self.start as u32);
        self.batches.iter().filter(|batch| batch.normal_impulse.simd_gt(ZERO).any()).map(
            #[inline(always)]
            move |batch| {
                let (a, b) = (batch.a.rows() + start, batch.b.rows() + start);
                let (low, high) = (a.min(b).to_array(), a.max(b).to_array());
                let [normal, tangent] = [batch.normal_impulse.as_array(), batch.tangent_impulse.as_array()];
                // The total of a contact with no load is [set aside](Self::parted) instead.
                let total = (batch.normal_impulse.simd_gt(ZERO) & batch.total_impulse).to_array();
                live_lanes(&a.to_array()).map(move |lane| {
                    (
                        [low[lane], high[lane]],
                        Record::new(Vec2::new(normal[lane], tangent[lane]), total[lane]),
                    )
                })
            },
        )
    }

    /// The impulses of the contacts that carry load.
    pub fn loads(&self) -> impl Iterator<Item = (Key, Record)> {
        self.impulses().flatten().filter(|(_, impulses)| impulses.linear.x > 0.0)
    }

    /// The contacts of the last slice.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            live_lanes(&batch.a.rows().to_array()).map(move |lane| self.report(index, lane))
        })
    }

    /// Those that have pushed in this step and carry no load now, so that nothing remembers them.
    pub fn parted(&self) -> impl Iterator<Item = Solved> {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            let lanes = (batch.total_impulse.simd_gt(ZERO) & batch.normal_impulse.simd_le(ZERO)).to_bitmask();
            let is_live = move |&lane: &usize| lane == 0 || batch.a.row(lane) != batch.a.row(0);
            set_bits(lanes).filter(is_live).map(move |lane| self.report(index, lane))
        })
    }

    #[inline(always)]
    fn report(&self, index: usize, lane: usize) -> Solved {
        let batch = &self.batches[index];
        let (normal, at) = (batch.normal.lane(lane), |lanes: &Lanes| lanes.as_array()[lane]);
        Solved {
            rows: [batch.a.row(lane), batch.b.row(lane)].map(|row| self.start as u32 + row),
            parts: [0; 2],
            obstacle: None,
            normal,
            arm: normal * at(&batch.radius_a),
            start_gap: at(&batch.start_gap),
            gap: at(&batch.gap),
            thickness: at(&batch.radius_a).min(at(&batch.radius_b)),
            impulses: Impulses {
                total_normal: at(&batch.total_impulse),
                last_tangent: at(&batch.tangent_impulse),
            },
            bounce_speed: self.rebounds.get(index).map_or(0.0, |rebound| at(&rebound.speed)),
            colour: self.colours.of(index),
        }
    }

    /// Returns whether the pass may have more to do.
    #[inline(always)]
    pub fn run<L: Simd>(&mut self, _: Level<L>, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let Window { velocities, shifts, .. } = window;
        match pass {
            Pass::Prepare => self.prepare::<L>(window, context),
            Pass::Bounce => {
                return self.can_bounce && self.bounce(velocities, shifts, L::splat(context.slice.substep));
            }
            Pass::Absorb | Pass::Arrest => {
                let mut any = false;
                let batches = self.batches.iter_mut().zip(self.frictions.iter().cycle());
                for (index, (batch, &friction)) in batches.enumerate() {
                    let reach = pass.reach(self.rebounds.get(index).map_or(ZERO, |it| it.restitution));
                    any |= batch.absorb::<L>(velocities, shifts, (friction.into(), reach.into()), context);
                }
                return any;
            }
            Pass::Solve => {
                let softness = if self.tally.is_unloaded() { Softness::RIGID } else { softness(context) };
                let spring = Spring::<L>::new(softness, context);
                for batch in &mut self.batches {
                    batch.solve(velocities, &spring);
                }
            }
            Pass::Relax => {
                let per_substep = L::splat(1.0 / context.slice.substep);
                for (batch, &friction) in self.batches.iter_mut().zip(self.frictions.iter().cycle()) {
                    batch.relax(velocities, shifts, friction.into(), per_substep);
                }
                for (batch, rolling) in self.batches.iter().zip(&mut self.rollings) {
                    batch.resist_rolling(rolling, velocities, shifts);
                }
            }
            Pass::Part if self.tally.is_unloaded() => {
                for batch in &self.batches {
                    batch.part(velocities, shifts, L::splat(context.slice.parting_share()));
                }
                return true;
            }
            Pass::Part => {}
        }
        false
    }

    #[inline(always)]
    fn prepare<L: Simd>(&mut self, window: &mut Window, context: &Context) {
        let mut tallies = Tallies::<L>::new(softness(context).compliance(), context);
        let mut least = Lanes::splat(f32::INFINITY);
        for batch in &mut self.batches {
            tallies.add(batch.prepare(window, context));
        }
        for (batch, rebound) in self.batches.iter().zip(&mut self.rebounds) {
            let threshold = |rows| context.bounce_threshold(window.start, rows);
            (rebound.threshold, rebound.speed) = (threshold(&batch.a).greater(threshold(&batch.b)), ZERO);
            least = rebound.threshold.lesser(least);
        }
        (self.tally, self.least_threshold) = (tallies.total(), -(-least).largest());
        self.rollings.iter_mut().for_each(|rolling| rolling.impulse = ZERO);
    }

    #[inline(always)]
    fn bounce<L: Simd>(&mut self, velocities: &mut [Record], shifts: &[Record], substep: L) -> bool {
        // In a pile at rest, no two balls differ by enough.
        let is_dense = 8 * self.len > velocities.len();
        if is_dense && self.least_threshold > 0.0 && speed_spread(velocities) < 0.99 * self.least_threshold {
            return false;
        }
        let mut any = false;
        for ((batch, rebound), &friction) in
            self.batches.iter_mut().zip(&mut self.rebounds).zip(self.frictions.iter().cycle())
        {
            any |= batch.bounce(rebound, velocities, shifts, friction.into(), substep);
        }
        any
    }
}

fn softness(context: &Context) -> Softness {
    Softness::new(BALL_FREQUENCY, CONTACT_DAMPING, context)
}
