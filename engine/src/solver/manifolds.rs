//! Packs the narrow phase's contacts into batches, and runs their kernel.

use std::ops::Range;

use educe::Educe;
use wide::u32x8;

use super::batches::{Paired, for_batches, join_alike};
use super::cohesion::Cohesion;
use super::context::{Context, Pass, Softness};
use super::gauge::{Gauge, Stiffnesses, Tallies};
use super::manifold_batch::Batch;
use super::memory::{Entries, Memory, RECALLED_AT_ONCE};
use super::packer::{Gaps, Packer};
use super::recall::{Recall, Remembered};
use super::report::{Impulses, Solved};
use super::sides::{Both, velocities};
use super::window::Window;
use crate::bodies::{BodyId, Table};
use crate::buffer;
use crate::colouring::{Colours, Palette};
use crate::math::{
    LaneOps, Lanes, Level, Lookup, Records, Vector, lanes_of, prefetch, with_best_simd, with_widest_simd,
};
use crate::narrow::{Manifolds, PartContact};
use crate::pace::{Reading, Tally};
use crate::tuning::{CONTACT_DAMPING, FLUSH, OBSTACLE_FREQUENCY, SHAPE_DAMPING, SHAPE_FREQUENCY, SKIN};

/// How many batches ahead a loop asks for, where it is the first to touch them.
const PREFETCH: usize = 2;

/// The contacts of one group: those between bodies, or those with obstacles.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct ManifoldContacts {
    pub contacts: Vec<PartContact>,
    /// The first row of the group's window.
    start: usize,
    /// Whether the batches have the same contacts as in the last slice.
    pub are_kept: bool,
    pub gaps: Gaps,
    pub(super) batches: Vec<Batch>,
    /// Beside each batch.
    pub gauges: Vec<Gauge>,
    /// Beside each batch, the obstacles' velocities at the bodies' centres. Empty between bodies.
    pub(super) driven: Vec<Records>,
    /// The batches in which any contact coheres, each by its index.
    pub(super) cohesions: Vec<(usize, Cohesion<2>)>,
    pub colours: Colours,
    pub can_bounce: bool,
    pub tally: Tally,
}

impl ManifoldContacts {
    /// Decides whether the batches can stay, given what was `found` for the same rows, if those have not been sorted.
    pub fn keep_if_alike(&mut self, found: Option<&Manifolds>) {
        let name = |it: &PartContact| (it.rows, it.ids, it.parts, it.touch.feature);
        self.are_kept = found.is_some_and(|found| {
            !found.are_new || self.contacts.iter().map(name).eq(found.contacts.iter().map(name))
        });
    }

    /// Takes the contacts that were `found`, if they are new, and leaves the last ones there to be filled again.
    /// Unless the batches are kept, it colours them, and they start from the impulses that they last had.
    pub fn pack(
        &mut self,
        (found, against_obstacles): (&mut Manifolds, bool),
        window: Range<usize>,
        (context, memory): (&Context, &Memory<Remembered>),
    ) {
        (self.start, self.gaps.are_resumed, self.tally) = (window.start, found.are_resumed, Tally::default());
        // An edit of a mass makes the manifolds new.
        self.gaps.are_weighed = !std::mem::take(&mut found.are_new);
        if self.gaps.are_weighed {
            return;
        }
        std::mem::swap(&mut self.contacts, &mut found.contacts);
        if !self.are_kept {
            Palette::lend(|palette| self.colour(against_obstacles, window.len(), palette));
        }
        let (contacts, recall) = (&mut *self, &mut Recall::new(&context.bodies.last_row[window], memory));
        with_best_simd!(_, [contacts, recall], contacts.fill(found, recall, context));
        join_alike(&mut self.batches, &self.colours, Batch::runs_like, |it| &mut it.joins_next);
    }

    fn colour(&mut self, against_obstacles: bool, rows: usize, palette: &mut Palette) {
        let (second, start) = (usize::from(!against_obstacles), self.start as u32);
        let dealt = palette
            .batches(rows, self.contacts.iter().map(|it| [it.rows[0] - start, it.rows[second] - start]));
        buffer::fit(&mut self.batches, dealt.len());
        buffer::fit(&mut self.gauges, dealt.len());
        buffer::fit(&mut self.driven, if against_obstacles { dealt.len() } else { 0 });
        self.batches.iter_mut().zip(dealt).for_each(|(batch, members)| batch.members = *members);
        self.colours.copy(palette.colours());
    }

    /// Gives the batches the geometry and the materials of their contacts, and if they are new their impulses.
    #[inline(always)]
    fn fill(&mut self, found: &Manifolds, recall: &mut Recall, context: &Context) {
        let (against_obstacles, amendments) = (!self.driven.is_empty(), &found.screened.amendments[..]);
        let shared = Packer::shared_surface(against_obstacles, context).filter(|_| amendments.is_empty());
        self.cohesions.clear();
        self.can_bounce = false;
        for (chunk, batches) in self.batches.chunks_mut(RECALLED_AT_ONCE).enumerate() {
            for (batch, index) in batches.iter_mut().zip(chunk * RECALLED_AT_ONCE..) {
                prefetch(std::slice::from_ref(batch), PREFETCH, size_of::<Batch>());
                let contacts = std::array::from_fn(|lane| &self.contacts[batch.members[lane] as usize]);
                let packer = Packer { contacts, against_obstacles, amendments, context };
                packer.fill(batch, self.start, shared);
                if found.may_cohere {
                    self.cohesions.extend(packer.cohesion(batch).map(|cohesion| (index, cohesion)));
                }
                if let Some(driven) = self.driven.get_mut(index) {
                    *driven = packer.obstacle_velocities();
                }
                self.can_bounce |= batch.restitution.simd_gt(Lanes::ZERO).any();
            }
            if !self.are_kept {
                recall.fill(batches, against_obstacles);
            }
        }
    }

    /// The impulses of the contacts that have any, batch by batch.
    #[inline(always)]
    pub fn impulses(&self) -> impl Iterator<Item = Entries<Remembered>> + Clone {
        self.batches.iter().map(
            #[inline(always)]
            move |batch| {
                prefetch(std::slice::from_ref(batch), PREFETCH, size_of::<Batch>());
                let is_carried = self.carried(batch);
                let totals = [is_carried & batch.total_impulse, is_carried & batch.total_tangent];
                let load =
                    batch.points[0].impulse + batch.points[1].impulse + totals[0].abs() + totals[1].abs();
                Entries {
                    rows: [batch.sides.a.rows() + u32x8::splat(self.start as u32), batch.partners.into()],
                    lanes: batch.live_mask(load.simd_gt(Lanes::ZERO)),
                    values: batch.remembered(totals),
                }
            },
        )
    }

    /// The mask of the contacts that the next slice is sure to find again. One with an obstacle may
    /// be hidden at a seam, and one that slides may have left its face.
    #[inline(always)]
    fn carried(&self, batch: &Batch) -> Lanes {
        let is_closed = batch.points[0].true_gap().lesser(batch.points[1].true_gap()).simd_le(Lanes::ZERO);
        if self.driven.is_empty() {
            is_closed & batch.slide.simd_lt(batch.thickness * SKIN)
        } else {
            Lanes::ZERO
        }
    }

    /// The contacts in the mask that `choose` gives for each batch and its index.
    #[inline(always)]
    fn reports(&self, choose: impl Fn(usize, &Batch) -> Lanes) -> impl Iterator<Item = Solved> {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            batch.live(choose(index, batch)).map(move |lane| self.report(batch, index, lane))
        })
    }

    /// The contacts of the last slice.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.reports(|_, _| !Lanes::ZERO)
    }

    /// Those of one body.
    pub fn solved_on(&self, id: BodyId) -> impl Iterator<Item = Solved> {
        self.reports(move |_, batch| {
            let is_its = |lane: usize| self.contacts[batch.members[lane] as usize].ids.contains(&id);
            lanes_of(|lane| f32::from(is_its(lane))).simd_gt(Lanes::ZERO)
        })
    }

    /// Those whose dynamic rows are all of interest.
    pub fn solved_among(&self, is_of_interest: impl Fn(u32) -> bool) -> impl Iterator<Item = Solved> {
        self.reports(move |_, batch| {
            let is_chosen = |rows: &Lookup, lane: usize| is_of_interest(self.start as u32 + rows.row(lane));
            lanes_of(|lane| f32::from(is_chosen(&batch.sides.a, lane) & is_chosen(&batch.sides.b, lane)))
                .simd_gt(Lanes::ZERO)
        })
    }

    /// Those that have pushed, and bounced or approached at `speed` or more.
    pub fn struck(&self, speed: f32, bodies: &Table) -> impl Iterator<Item = Solved> {
        let start = self.start;
        self.reports(move |index, batch| {
            let b =
                self.driven.get(index).copied().unwrap_or_else(|| velocities(bodies, start, &batch.sides.b));
            let both = Both { a: velocities(bodies, start, &batch.sides.a), b };
            let [first, second] = batch.axes();
            let fastest = (-both.along(first)).greater((-both.along(second)).greater(batch.bounce_speed));
            // Cohesion may outweigh a push in the total.
            let load = batch.points[0].impulse + batch.points[1].impulse;
            batch.total_impulse.greater(load).greater(batch.bounce_speed).simd_gt(Lanes::ZERO)
                & fastest.simd_ge(speed)
        })
    }

    /// Those that have acted in this step, and whose totals are not remembered.
    pub fn parted(&self) -> impl Iterator<Item = Solved> {
        self.reports(|_, batch| {
            (batch.total_impulse.abs() + batch.total_tangent.abs()).simd_gt(Lanes::ZERO)
                & !self.carried(batch)
        })
    }

    #[inline(always)]
    fn report(&self, batch: &Batch, index: usize, lane: usize) -> Solved {
        let contact = &self.contacts[batch.members[lane] as usize];
        let (touch, at) = (&contact.touch, |lanes: &Lanes| lanes.as_array()[lane]);
        let loads = batch.points.each_ref().map(|point| at(&point.impulse));
        let gaps = batch.points.each_ref().map(|point| at(&point.true_gap()));
        let unloaded = if (gaps[0] - gaps[1]).abs() < FLUSH * touch.thickness {
            0.5
        } else {
            f32::from(gaps[1] < gaps[0])
        };
        let towards_second =
            if loads[0] + loads[1] > 0.0 { loads[1] / (loads[0] + loads[1]) } else { unloaded };
        let arm = touch.arms[0].lerp(touch.arms[1], towards_second);
        Solved {
            rows: contact.rows,
            parts: contact.parts,
            obstacle: (!self.driven.is_empty()).then_some(contact.ids[1]),
            normal: touch.normal,
            arms: [arm, arm - touch.offset],
            start_gap: batch
                .points
                .iter()
                .map(|it| at(&it.start_gap) - at(&it.slack))
                .fold(f32::INFINITY, f32::min),
            gap: gaps[0].min(gaps[1]),
            thickness: touch.thickness,
            impulses: Impulses {
                total_normal: at(&batch.total_impulse),
                total_tangent: at(&batch.total_tangent),
            },
            bounce_speed: at(&batch.bounce_speed),
            colour: self.colours.of(index) as u32,
        }
    }

    /// Adds the contacts that overlap by more than `least`.
    pub fn read_loads(&self, least: f32, readings: &mut Vec<Reading>) {
        let start = self.start;
        for (batch, gauge) in self.batches.iter().zip(&self.gauges).filter(|_| self.tally.deepest > least) {
            readings.extend(
                batch.live(gauge.deeper_than(least)).map(|lane| gauge.reading(lane, start, batch.rows())),
            );
        }
        for (batch, cohesion) in self.cohesions.iter().map(|(index, it)| (&self.batches[*index], it)) {
            let lanes = batch.live(cohesion.crush.simd_gt(least.max(0.0)));
            readings.extend(lanes.map(|lane| cohesion.reading(lane, start, batch.rows())));
        }
    }

    /// The rows of the contacts that are about to be struck hard, counted from the start of their window.
    pub fn hit_rows(&self) -> impl Iterator<Item = u32> {
        self.batches.iter().zip(&self.gauges).flat_map(|(batch, gauge)| gauge.hit_rows(batch.rows()))
    }

    /// Returns whether the pass may have more to do.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        if self.batches.is_empty() {
            return false;
        }
        let contacts = self;
        with_widest_simd!(level, [contacts, window], contacts.run_in(level, pass, window, context))
    }

    #[inline(always)]
    fn run_in<L: Vector>(&mut self, _: Level<L>, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let between_bodies = self.driven.is_empty();
        let softness = if between_bodies {
            Softness::new(SHAPE_FREQUENCY, SHAPE_DAMPING, context.slice.substep)
        } else {
            Softness::new(OBSTACLE_FREQUENCY, CONTACT_DAMPING, context.slice.substep)
        };
        let (is_parting, substep) = (between_bodies && self.tally.is_unloaded(), context.slice.substep);
        let (per_substep, mut any) = (1.0 / substep, false);
        match pass {
            Pass::Prepare => {
                for batch in &mut self.batches {
                    prefetch(std::slice::from_ref(batch), PREFETCH, size_of::<Batch>());
                    batch.restart(self.start, &self.gaps, !between_bodies, context);
                    if self.can_bounce {
                        let threshold = |rows| context.bounce_threshold(self.start, rows);
                        batch.bounce_threshold = threshold(&batch.sides.a).greater(threshold(&batch.sides.b));
                    }
                }
                let stiffnesses =
                    Stiffnesses::new(context.stiffnesses(window, self.contacts.len()), softness, context);
                for (index, cohesion) in &mut self.cohesions {
                    let (batch, driven) = (&mut self.batches[*index], self.driven.get(*index).copied());
                    cohesion.prepare(batch, window, driven, &stiffnesses, context);
                }
                let mut tallies = Tallies::<L::Eight>::new(context);
                for_batches!(&mut self.batches, L, |first, mut batches| {
                    let start = batches.prepare(
                        window,
                        batches.driven(&self.driven, first),
                        &stiffnesses,
                        self.gaps.are_weighed,
                    );
                    for set in 0..batches.0.len() {
                        self.gauges[first + set] = tallies.add(start.eight(set), batches.0[set].rows());
                    }
                });
                self.tally = tallies.total();
                if between_bodies && self.tally.is_unloaded() {
                    self.batches
                        .iter_mut()
                        .zip(&self.gauges)
                        .for_each(|(batch, it)| batch.slacken(it.unloaded()));
                }
            }
            Pass::Bounce if self.can_bounce => {
                for_batches!(&mut self.batches, L::Eight, |first, mut batches| {
                    any |= batches.bounce(window, batches.driven(&self.driven, first), context);
                });
            }
            Pass::Absorb | Pass::Arrest => for_batches!(&mut self.batches, L, |first, mut batches| {
                any |= batches.absorb(window, batches.driven(&self.driven, first), pass, context);
            }),
            Pass::Solve => {
                for (index, cohesion) in &mut self.cohesions {
                    cohesion.solve(&mut self.batches[*index], window, self.driven.get(*index).copied());
                }
                for_batches!(&mut self.batches, L, |first, mut batches| {
                    let driven = batches.driven(&self.driven, first);
                    match batches.0[0].is_single {
                        true => batches.solve::<1>(window, driven, softness, per_substep),
                        false => batches.solve::<2>(window, driven, softness, per_substep),
                    }
                });
            }
            Pass::Relax => for_batches!(&mut self.batches, L, |first, mut batches| {
                let driven = batches.driven(&self.driven, first);
                match batches.0[0].is_single {
                    true => batches.relax::<1>(window, driven, per_substep, context),
                    false => batches.relax::<2>(window, driven, per_substep, context),
                }
            }),
            Pass::Part if is_parting => {
                for_batches!(&mut self.batches, L::Eight, |index, batches| batches.part(
                    window,
                    self.gauges[index].unloaded().into(),
                    context.slice.parting_share()
                ));
                any = true;
            }
            Pass::Bounce | Pass::Part | Pass::Lead | Pass::Idle => {}
        }
        any
    }
}
